"""The examples in the docs run, and say what the docs say they say."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import verify

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]


def blocks(page, *kinds):
    found = re.findall(r"^```(\S+)\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S)
    return [(kind, text) for kind, text in found if kind in kinds]


@pytest.mark.slow
def test_the_tutorial(cli, write):
    paper = write("descent.tex", (DOCS / "examples" / "descent.tex").read_text("utf-8"))
    for kind, text in blocks("tutorial.md", "console", "claims-append", "latex"):
        if kind == "latex":
            write(paper, paper.read_text("utf-8").replace("\\[", f"{text}\\[", 1))
            continue
        if kind == "claims-append":
            with Path("draft/paper.claims").open("a", encoding="utf-8") as file:
                file.write(text)
            continue
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.M):
            program, *words = shlex.split(command)
            if program == "pytest":
                output = subprocess.check_output([sys.executable, "-m", program, *words], text=True)
            else:
                finished = cli(*words)
                fails = "FAIL" in shown or "Witness" in shown
                assert finished.status == (2 if "nothing in it" in shown else fails), finished
                output = finished.out + finished.err
            for line in shown.splitlines():
                assert " ".join(line.split()) in " ".join(output.split())
    assert Path("draft/reports/report.html").is_file()


@pytest.mark.parametrize("block", blocks("python.md", "python"), ids=lambda _: "")
def test_the_python_page(engines, block):
    exec(block[1], {})


def test_the_latex_page(cli, write):
    ((_, text),) = blocks("latex.md", "latex")
    assert [*cli("check", write("a.tex", text), "--json").verdicts.values()] == ["proved"] * 2


@pytest.mark.slow
@pytest.mark.parametrize("block", blocks("claims.md", "claims"), ids=lambda _: "")
def test_the_claims_page(engines, block):
    for outcome in verify.check(verify.claims(block[1])).outcomes:
        assert outcome.passed and outcome.standing.verdict == "proved", outcome.standing


@pytest.mark.slow
@pytest.mark.parametrize("file", sorted((DOCS / "examples").glob("*.claims")), ids=lambda f: f.stem)
def test_a_worked_example_is_proved(cli, file):
    finished = cli("check", file, "--json", "--fresh", "--require", "proved")
    assert finished.status == 0
    assert set(finished.verdicts.values()) == {"refuted" if file.stem == "adam" else "proved"}


def test_the_derivation_example(cli, write):
    for (_, text), name in zip(
        blocks("derivations.md", "python"),
        ["paper/shrinking.py", "paper/proofs/shrinking.py"],
        strict=False,
    ):
        write(name, text)
    assert cli("check", "paper", "--json").entries["shrinks"]["method"] == "derivation"


def test_every_public_name_is_documented():
    page = (DOCS / "python.md").read_text("utf-8")
    assert [name for name in verify.__all__ if not re.search(rf"`{name}\b", page)] == []


def test_every_documented_name_can_be_imported():
    rows = (DOCS / "python.md").read_text("utf-8").partition("| Topic | Names |")[2]
    names = re.findall(r"(?<!of )(?<!outcomes )`(\w+)[`(]", rows)
    assert len(names) > 90
    assert [name for name in names if not hasattr(verify, name)] == []
    for page in DOCS.glob("*.md"):
        for line in re.findall(r"^from verify\S* import .*", page.read_text("utf-8"), re.M):
            exec(line, {})


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", page.read_text("utf-8"))
    for name, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", prose):
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (name, anchor)


@pytest.mark.parametrize("page", ["internals.md", "kernel.md", "soundness.md", "witnesses.md"])
def test_the_source_files_that_a_page_names_exist(page):
    files = [file for top in ("verify", "tests") for file in (ROOT / top).rglob("*.py")]
    named = re.findall(r"`([\w/]+\.py)`", (DOCS / page).read_text("utf-8"))
    assert named
    assert [name for name in named if not any(file.match(name) for file in files)] == []


def test_init_overwrites_nothing(cli, write):
    mine = write("draft/README.md", "mine")
    finished = cli("init", "draft")
    assert (finished.status, mine.read_text()) == (2, "mine")
    assert "exists already" in finished.err
    assert not Path("draft/paper.claims").exists()


def test_claims_and_outcomes_display_as_mathematics(engines):
    section = verify.claims("real eta\nclaim square: eta^2 >= 0")
    run = verify.check(section)
    for shown in (section._repr_latex_(), run._repr_markdown_(), run["square"]._repr_markdown_()):
        assert r"\eta" in shown


def test_a_run_is_true_only_if_all_pass_and_reads_well(engines):
    run = verify.check(verify.claims("real a\nclaim square: a^2 >= 0\nclaim sign: a >= 0"))
    assert not run
    assert [outcome.id for outcome in run] == ["square", "sign"]
    assert repr(run) == "Run(<square: pass, proved>, <sign: FAIL, refuted>)"
    assert repr(run["sign"].witness) == "{'a': '-1'}"


@pytest.mark.parametrize(
    ("source", "timeout", "advice"),
    [
        ("real a\nclaim c: a == a", 1, "check.claims"),
        (["a"], 1, "not a list"),
        ("a", 0, "positive"),
    ],
)
def test_a_slip_in_a_call_says_what_to_write(source, timeout, advice):
    with pytest.raises(verify.InputError, match=advice):
        verify.check(source, timeout=timeout)


def shown_in(output, excerpt):
    lines = [" ".join(line.split()) for line in excerpt.splitlines() if line[0] not in "$…"]
    return all(line in " ".join(output.split()) for line in lines)


def test_the_readme_shows_real_output(cli, write):
    (_, table), (_, claims), (_, session) = blocks("../README.md", "text", "claims", "console")
    write("step.claims", claims)
    assert shown_in(cli("check", "step.claims").out, session)
    report = " ".join(
        re.sub("[|*]", " ", (ROOT / "reports" / "report.md").read_text("utf-8")).split()
    )
    assert [
        piece
        for piece in re.split("…|\n", table.partition("\n")[2])
        if not in_report(piece, report)
    ] == []


def in_report(piece, report):
    """The table of report.md has the same cells, with titles in full."""
    return " ".join(piece.split()) in report
