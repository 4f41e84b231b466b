"""The views, on outcomes that are written out here."""

from dataclasses import replace

import pytest
from markdown_it import MarkdownIt
from rich.text import Text

from verify.logic.errors import Location
from verify.outcomes.results import (
    Check,
    Correction,
    Formula,
    Hole,
    Instance,
    Line,
    Need,
    Outcome,
    Run,
    Statement,
)
from verify.report import latex, markdown, plain, terminal
from verify.report.errata import errata
from verify.report.html import page

STATEMENT = Statement("claim: a <= b", r"a \le b", conclusion=Formula("a <= b", r"a \le b"))
PROVED = Check(STATEMENT, "proved", "certificate")
WITNESS = Instance({"a": "1/2", "b": "0"}, STATEMENT.conclusion, ("1/2", "0"))
REFUTED = Check(STATEMENT, "refuted", "witness", WITNESS)
AWKWARD = "[bold]x[/] <b>y</b> | *z* `w` [a](b) :smile: $1$ \x1b[2J\n# no heading"


def outcome(id, kind="result", check=PROVED, **more):
    return Outcome(id, kind, Location("a.py"), check, **more)


def wrong(id, severity, kind="step", **more):
    return outcome(
        id, kind, REFUTED, erratum=Correction("Why.", severity, "refuted", PROVED), **more
    )


RUN = Run(
    (
        outcome("first"),
        wrong("slip", "misprint", result="first"),
        wrong("leap", "false step", result="first"),
        outcome("second", uses=("first",)),
        outcome("third", check=replace(PROVED, depends_on=("second",))),
        wrong("fourth", "false result", "result"),
        outcome("fifth", check=Check(STATEMENT, "tested", "test", held=100), gap="Needs Fubini."),
    )
)


def test_errata_come_most_serious_first_with_what_rests_on_them():
    found = [(effect, f.outcome.id, f.printed) for effect, of in errata(RUN).items() for f in of]
    later = ("first", "second")  # only the checked proof of the third uses the second
    assert found == [
        ("conclusions", "fourth", ()),
        ("proofs", "leap", later),
        ("misprints", "slip", later),
    ]


UNKNOWN = Check(STATEMENT, "unknown")


@pytest.mark.parametrize(
    ("main", "holds", "danger"),
    [
        (
            outcome("theorem-9", uses=("fourth",)),
            "holds as printed: it is proved.",
            "No error endangers it. Its printed proof passes through 1 error (fourth); "
            "the checked proof uses none.",
        ),
        (
            outcome("theorem-9", check=replace(PROVED, depends_on=("fourth",))),
            "holds as printed: it is proved.",
            "No error endangers it. Its printed proof passes through none; "
            "the checked proof uses fourth only as corrected.",
        ),
        (
            outcome("theorem-9", check=UNKNOWN, uses=("second",), failures=("it is unknown",)),
            "is neither proved nor refuted.",
            "Its printed proof passes through 1 error (leap), "
            "and no checked proof shows that it survives.",
        ),
        (outcome("theorem-9", check=REFUTED, failures=("it is refuted",)), "is false.", ""),
        (
            wrong("theorem-9", "false result", "result"),
            "is false as printed; its repair is proved.",
            "No other error endangers its repair. Its printed proof passes through none; "
            "the checked proof uses none.",
        ),
    ],
)
def test_every_view_opens_with_the_main_result(main, holds, danger, capsys):
    run = Run((*RUN.outcomes, replace(main, main=True)))
    opening = f"**The main result, Theorem 9, {holds}** {danger}".strip()
    assert markdown.report(run).split("\n\n")[1] == opening
    terminal.show(run)
    assert opening.replace("**", "") in " ".join(capsys.readouterr().out.split())


def test_an_erratum_without_a_witness_is_not_reported_as_an_error(capsys):
    claimed = Correction("Why.", "false result", "refuted", PROVED)
    run = Run((outcome("theorem-2", check=UNKNOWN, erratum=claimed, main=True, failures=("no",)),))
    assert errata(run) == {}
    terminal.show(run)
    for view in (" ".join(capsys.readouterr().out.split()), markdown.report(run)):
        assert "carries a correction, but no witness shows that it needs one." in view
        assert "1 result: 1 with a correction that is not confirmed." in view
        assert "changes a conclusion" not in view


def test_the_short_table_has_a_row_for_each_result_and_fits(capsys):
    slips = (wrong(f"slip-{k}", "misprint", result="first") for k in range(12))
    long = outcome("long", title="word " * 50)
    run = Run((*RUN.outcomes, long, outcome("aside", "claim"), *slips))
    terminal.show(run)
    table, errors, others, _ = (brief := capsys.readouterr().out).split("\n\n")
    rows = [row.split()[0] for row in table.splitlines()[2:]]
    assert rows == ["first", "second", "third", "fourth", "fifth", "long"]
    assert errors == "Errors that change a conclusion:\n  fourth (false result): Why."
    assert others.endswith("errors in a step or a remark (1) and misprints (13).")
    terminal.show(run, every_entry=True)
    assert "slip-11 in first (misprint)" in (full := capsys.readouterr().out)
    assert max(map(len, (brief + full).splitlines())) <= 100


def test_a_passing_erratum_does_not_look_true(capsys):
    terminal.show(RUN)
    for view in (capsys.readouterr().out, markdown.report(RUN)):
        row = next(line for line in view.splitlines() if line.lstrip("| ").startswith("fourth"))
        assert "pass (erratum)" in row
        assert "FALSE as printed" in row
        assert "5 results: 3 proved, 1 tested, 1 proved only after repair." in view


def test_a_narrow_terminal_loses_no_column_of_the_full_table(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "50")
    terminal.show(
        Run((outcome("first", title="A title of some length", printed_proof="holds"),)),
        every_entry=True,
    )
    row, below = Text.from_ansi(capsys.readouterr().out).plain.splitlines()[2:4]
    assert row.split() == ["first", "pass", "proved", "certificate", "steps", "hold"]
    assert below == "  A title of some length"


def test_the_report_gives_witness_repair_and_gaps():
    report = markdown.report(RUN)
    assert "- Witness: `a = 1/2`, `b = 0`. The two sides are `1/2` and `0`." in report
    assert "- Repair (proved): `a <= b`" in report
    assert "- `fifth`: Needs Fubini." in report


def test_a_users_text_stays_text(capsys):
    run = Run((outcome("a", title=AWKWARD),), notes=(AWKWARD,))
    terminal.show(run, every_entry=True)
    assert AWKWARD.replace("\x1b", r"\x1b").replace("\n", " ") in capsys.readouterr().out
    rendered = MarkdownIt().enable("table").render(markdown.report(run))
    assert rendered.count("[bold]x[/] &lt;b&gt;y&lt;/b&gt; | *z* `w` [a](b)") == 2
    assert rendered.count("<h1>") == 1
    assert r"\$1\$ \textbackslash{}x1b[2J \# no heading" in latex.explanation(run, "a")


def test_an_outcome_displays_as_mathematics():
    assert r"$$a \le b$$" in RUN["fourth"]._repr_markdown_()


@pytest.mark.parametrize(
    ("check", "said"),
    [
        (replace(PROVED, hole=Hole("c", Formula("1/4"), (WITNESS,))), "c = 1/4, tight"),
        (replace(PROVED, hole=Hole("c", Formula("1/4"), (WITNESS,))), "No better value holds at"),
        (replace(REFUTED, witness=replace(WITNESS, run=(("k", "x"), ("0", "271")))), "271"),
        (replace(REFUTED, verdict="undefined"), "o be defined it needs"),
        (Check(STATEMENT, "vacuous", proof=(Line(0, "So."),)), "contradict each other"),
        (Check(STATEMENT, "tested", "test"), "Missing for a proof"),
    ],
)
def test_every_full_view_of_an_entry_says(check, said):
    run = Run((outcome("a", check=check),))
    for view in (plain.explanation(run, "a"), latex.explanation(run, "a"), page.report(run)):
        assert said in view


@pytest.mark.parametrize("caveat", ["added", "unproved"])
def test_only_what_holds_as_printed_is_green(capsys, monkeypatch, caveat):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    green, need = "\x1b[32m", Need(STATEMENT.conclusion, "Why.", None)
    terminal.show(Run((outcome("whole"),)))
    assert green in capsys.readouterr().out
    terminal.show(Run((outcome("less", **{caveat: (need,)}),)))
    assert green not in capsys.readouterr().out
