"""Each command on a paper in LaTeX, as a user runs it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from verify.language.tex import expansion
from verify.runner import pool
from verify.runner.checking import check_paper
from verify.runner.loading import load
from verify.runner.memory import Memory
from verify.runner.tasks import Settings

ROOT = Path(__file__).parents[3]
PAPER = r"""\title{Squares <script>alert(1)</script>}
% verify: real a, b
\begin{lemma}\label{lem:mean}
\[ 2ab \le a^2 + b^2 \]
\end{lemma}
\begin{proof}
\input{steps}
\end{proof}
% verify: skip <b>later</b>
\[ a </pre><img src=x> b \]
"""
STEPS = r"""% verify: real c
\begin{align}
  0 &\le (a - b)^2 \\
    &= a^2 - ab + b^2 \\
    &\le 1/2a
\end{align}
"""
VERDICTS = [
    ("main.tex", 4, "proved"),
    ("steps.tex", 3, "proved"),
    ("steps.tex", 4, "refuted"),
    ("steps.tex", 5, "unreadable"),
]


@pytest.fixture
def paper(write):
    write("steps.tex", STEPS)
    write("slides.tex", r"\[ 1 = 2 \]")
    return write("main.tex", PAPER)


@pytest.mark.parametrize("paths", [["main.tex"], ["."], [], ["steps.tex", "main.tex"]])
def test_each_link_is_answered_once_at_its_line(cli, paper, paths):
    finished = cli("check", *paths, "--json")
    found = [(e["file"], e["line"], e["verdict"]) for e in finished.entries.values()]
    assert (finished.status, found) == (1, VERDICTS)
    assert finished.entries["lem:mean"]["printed_proof"] == "fails"


@pytest.mark.parametrize("paths", [["a.tex", "b.tex"], ["."]])
@pytest.mark.parametrize(
    ("line", "count"),
    [
        (r"\iffalse \input{b} \fi", 1),
        (r"\end{document} \input{b}", 1),
        (r"\newcommand{\unused}{\input{b}}", 1),
        (r"\InputIfFileExists{b}{}{}", 2),
        (r"\includestandalone{b}", 2),
        (r"\def\part#1{\input{#1}} \part b", 2),
    ],
)
def test_a_file_is_a_part_just_if_its_input_is_reached(write, paths, line, count):
    write("a.tex", "% verify: real a\n\\[ a^2 \\ge 0 \\]\n" + line)
    write("b.tex", "% verify: real b\n\\[ b > 0 \\]")
    assert [len(entry.claim.variables) for entry in load(paths).entries.values()] == [1, count]


def test_a_file_that_its_part_reads_only_when_alone_is_checked(write):
    write("a.tex", r"\def\short{} \input{b}")
    write("b.tex", "% verify: real b\n\\[ b > 0 \\] \\ifdefined\\short \\else \\input{c} \\fi")
    write("c.tex", "% verify: real c\n\\[ c > 0 \\]")
    assert [entry.typed for entry in load(["."]).entries.values()] == ["b > 0", "c > 0"]


@pytest.mark.parametrize("name", ["setting.inc", "deeper/setting.tex"])
def test_the_comments_may_stand_in_any_input(write, name):
    write("a.tex", rf"\input{{{name}}} \[ a > 0 \]")
    write(name, "% verify: real a")
    assert len(load(["."]).entries) == 1


def test_a_fault_before_the_input_with_the_comments_is_reported(cli, write):
    write("a.tex", r"\input{absent} \input{b}")
    write("b.tex", "% verify: real b\n\\[ b^2 \\ge 0 \\]")
    assert "a.tex:1:1: there is no file absent" in cli("check", ".").err


def test_other_tex_files_are_silent_and_expanded_only_above_a_comment(write, monkeypatch):
    expanded, real = [], expansion.files_read
    monkeypatch.setattr(expansion, "files_read", lambda f: expanded.append(f.name) or real(f))
    write("thesis/thesis.tex", r"\input{absent}")
    write("paper/slides.tex", r"\input{absent} \input{slides} \def\me{\me} \me")
    write("paper/a.tex", "% verify: real a\n\\[ a > 0 \\]")
    assert len(load(["."]).entries) == 1
    assert expanded == ["a.tex", "slides.tex"]


def test_a_failure_is_a_line_that_an_editor_understands(cli, paper):
    lines = cli("check", paper).out.splitlines()
    refuted, unreadable = (line for line in lines if " fails: " in line)
    assert refuted.startswith("steps.tex:4:6: link-")
    assert unreadable.startswith("steps.tex:5:6: ") and "(1/2)·a or 1/(2·a)" in unreadable
    assert "3 displays: 2 checked, 1 skipped." in lines
    assert not any(line.startswith("::") for line in lines)


def test_github_gets_an_annotation_on_one_line(cli, write, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    paper = write("a,b.tex", "% verify: real a\n\\[ a > 0 \\label{eq:100%}\n} \\]")
    (line,) = (line for line in cli("check", paper).out.splitlines() if line.startswith("::"))
    assert line.startswith("::error file=a%2Cb.tex,line=2,col=6,title=eq%3A100::")
    assert "%0A" in line and "a = " in line
    assert json.loads(cli("check", paper, "--json").out)["entries"]
    assert "::error file=bad.tex,line=1," in cli("check", write("bad.tex", "% verify: real")).err


def test_two_papers_may_share_their_labels(cli, write):
    for name in "ab":
        write(f"{name}/main.tex", PAPER)
        write(f"{name}/steps.tex", r"\[ 0 \le (a - b)^2 \label{square} \]")
    entries = cli("check", "--json", ".").entries
    assert entries["b/main.tex:square"]["result"] == "b/main.tex:lem:mean"
    assert [entry["verdict"] for entry in entries.values()] == ["proved"] * 4


def test_the_report_shows_each_display_as_text(cli, paper):
    assert cli("report", paper, "--out", "out").status == 1
    page, text = (Path(f"out/report.{kind}").read_text("utf-8") for kind in ("html", "md"))
    places = [
        page.index(f"<p class=place>{at}") for at in ("main.tex:4", "steps.tex:2", "main.tex:10")
    ]
    assert places == sorted(places)
    assert "&lt;/pre&gt;&lt;img src=x&gt;" in page
    assert not any(markup in page for markup in ("<img src=x", "<b>later", "<script>alert"))
    assert "Line 4, **refuted**: `(a - b)^2 == a^2 - a*b + b^2`" in text


def test_explain_shows_the_formula_as_typed(cli, paper):
    out = cli("explain", "lem:mean", paper).out
    assert "2ab \\le a^2 + b^2" in out and "claim: 2*a*b <= a^2 + b^2" in out


def test_a_stored_proof_is_replayed(cli, paper, monkeypatch):
    from verify.prove import search

    cli("check", paper, "--store")
    monkeypatch.setattr(search, "prove", lambda *_: None)
    assert list(cli("check", paper, "--json").verdicts.values()) == [v for *_, v in VERDICTS]


def test_diff_knows_an_edited_link_by_its_place(cli, paper, write):
    write("old.json", cli("check", paper, "--json").out)
    write("steps.tex", "A new line.\n" + STEPS.replace(r"0 &\le", r"1 &\le"))
    write("new.json", cli("check", paper, "--json").out)
    finished = cli("diff", "old.json", "new.json")
    assert finished.status == 1
    assert "proved -> refuted" in finished.out and "vanished" not in finished.out


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        ("", "% verify: skip\n\\[ a < a \\]", ["WEAKER skipped"]),
        ("", "% verify: assume\n\\[ a < a \\]", ["WEAKER assumed"]),
        ("", "% verify: off\n\\[ a < a \\]", ["WEAKER off"]),
        ("", "% verify: skip\n\\[ a \\to b \\]", ["WEAKER skipped"]),
        ("\\[ a < a \\]", "", ["changed off"]),
        ("Moved.\n", "", []),
    ],
)
def test_diff_shows_each_display_that_is_newly_not_checked(cli, write, before, after, shown):
    text = "% verify: real a, b\n\\[ a = a \\]\n% verify: skip\n\\[ a \\to b \\]\n"
    for name, paper in {"old": text, "new": f"{before}\n{text}{after}"}.items():
        write(f"{name}.json", cli("check", write("a.tex", paper), "--json").out)
    finished = cli("diff", "old.json", "new.json")
    found = re.findall(r"(\w+) +(display-[\w.]+): newly (\w+) at a.tex", finished.out)
    assert [f"{mark} {treatment}" for mark, _, treatment in found] == shown
    assert finished.status == ("WEAKER" in "".join(shown))
    assert (
        cli("diff", "old.json", "new.json", *(f"--accept={id}" for _, id, _ in found)).status == 0
    )


def test_a_link_may_use_an_earlier_one_only_if_that_is_proved(cli, write, monkeypatch):
    from verify.prove import search

    def only_if_offered_the_first(claim, lemmas, deadline, notes=None, offered=None):
        given = [repr(other.conclusion) for other, _ in offered()] if offered else []
        is_last = "3" in repr(claim.conclusion)
        return None if is_last and given != ["a^2 >= 0"] else real(claim, lemmas, deadline)

    real = search.prove
    monkeypatch.setattr(search, "prove", only_if_offered_the_first)
    paper = write(
        "p.tex", "% verify: real a\n\\[ a^2 \\ge 0 \\] \\[ a \\ge 0 \\] \\[ 3a^2 \\ge 0 \\]"
    )
    assert list(cli("check", paper, "--json").verdicts.values()) == ["proved", "refuted", "proved"]


@pytest.mark.slow
@pytest.mark.parametrize("words", [["main.tex"], []])
def test_pytest_has_an_item_for_each_link(pytester, words):
    pytester.makefile(".tex", main=PAPER, steps=STEPS, slides=r"\[ 1 = 2 \]")
    result = pytester.runpytest_subprocess("-p", "no:hypothesispytest", *words)
    result.assert_outcomes(passed=2, failed=2)


@pytest.mark.slow
def test_after_a_save_only_what_changed_is_decided_again(engines, paper, write, monkeypatch):
    def verdicts():
        asked.clear()
        return [o.verdict for o in check_paper(load([paper]), Settings(jobs=1), memory=memory)]

    def counted(self, tasks):
        asked.extend(tasks := list(tasks))
        return real(self, tasks)

    memory, asked, real = Memory(), [], pool.Pool.run
    monkeypatch.setattr(pool.Pool, "run", counted)
    assert (verdicts(), len(asked)) == ([v for *_, v in VERDICTS], 3)
    write("steps.tex", "\n" + STEPS.replace("- ab", "- 2ab"))
    assert (verdicts(), len(asked)) == (["proved", "proved", "proved", "unreadable"], 1)
    write("main.tex", PAPER.replace("real a, b", "real a, b\n% verify: assume a > 0 and a < 0"))
    assert (verdicts(), len(asked)) == (["vacuous", "vacuous", "vacuous", "unreadable"], 3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text"),
    [("a.tex", "% verify: real a\n\\[ a^2 >= 0 \\]"), ("a.claims", "real a\nclaim c: a^2 >= 0")],
)
def test_watch_checks_again_on_each_save(write, name, text):
    def until_it_waits():
        lines = iter(watcher.stdout.readline, "")
        return "".join(iter(lambda: next(lines), "Waiting for a save. Ctrl-C stops.\n"))

    command = [sys.executable, "-m", "verify", "check", "--watch", write(name, text)]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(
        command, env={**os.environ, "PYTHONPATH": str(ROOT)}, **streams
    ) as watcher:
        try:
            assert "All pass." in until_it_waits()
            for edit, shown in (("real", f"{name}:1:"), ("real a", "refuted")):
                write("saving", text.replace("real a", edit).replace("0", "1")).replace(name)
                assert shown in until_it_waits()
        finally:
            watcher.kill()
