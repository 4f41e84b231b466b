"""`verify export`, as far as it needs no Coq."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from verify.deadline import Deadline
from verify.export import statement
from verify.export.limits import DEADLINE, Uncovered
from verify.export.printing import Names
from verify.export.project import _Exporter
from verify.kernel.theorem import assume
from verify.language.reader import parse_claims
from verify.outcomes import describing
from verify.outcomes.explaining import explanation
from verify.outcomes.results import Run
from verify.runner.loading import load
from verify.runner.stack import with_deep_stack

SQUARE = "real a\nclaim square: a^2 >= 0\n"
DESCENT = """
    real eta, L
    vector x
    function f: convex, smooth(L)
    assume L > 0 and 0 < eta <= 1/L
    let best = argmin(f)
    let next = x - eta*grad(f, x)
    claim closer: norm(next - best) <= norm(x - best)
"""


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_statement_reads_as_it_was_written(cli, write, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert cli("export", write("gd.claims", DESCENT), "--coq", "out").status == 0
    assert """Theorem closer :
  forall E : Space,
  forall (eta L : real) (x : E) (f : E -> real) (best : E),
  convex f ->
  smooth f L ->
  L > 0 ->
  0 < eta ->
  L <> 0 ->  (* side condition *)
  eta <= 1 / L ->
  minimises f best ->
  let next := x - eta * grad f x in
  norm (next - best) <= norm (x - best).
""" in Path("out/Theorems.v").read_text()


def test_finite_dimension_is_assumed_only_where_no_defining_property_serves(cli, write):
    text = """
        vector x, y
        set C: convex
        function f: convex
        claim nearer: norm(project(C, x) - project(C, y)) <= norm(x - y)
        claim midpoint: f((x + y)/2) <= (f(x) + f(y))/2
    """
    assert cli("export", write("a.claims", text), "--coq", "out").status == 0
    _, nearer, midpoint = Path("out/Theorems.v").read_text().split("\nTheorem ")
    assert "minimises_on (fun (w : E) => norm (w - u)) C (project C u)" in nearer
    assert ["finite_dimensional E" in theorem for theorem in (nearer, midpoint)] == [False, True]


def test_what_is_not_covered_is_listed_with_its_reason(cli, write):
    more = """claim wrong: a^2 >= a
claim nested: exp(sqrt(2)) < 4.12
random g: mean(0)
claim noise: E(g) == 0
"""
    done = cli("export", write("a.claims", SQUARE + more), "--coq", "out")
    assert done.status == 1
    assert done.out.splitlines()[:4] == [
        "wrong: not covered: it is refuted, not proved",
        "nested: not covered: it needs mpmath for more than exp or log of a rational number",
        "noise: not covered: it needs probability",
        f"Exported 1 of 4 entries to {Path('out/Theorems.v')}",
    ]
    assert Path("out/Theorems.v").read_text().count("\nTheorem ") == 1
    assert [path.name for path in Path("out/Proofs").iterdir()] == ["square.v"]


@pytest.mark.parametrize("fault", ["adds an assumption", "drops a part", "drops a condition"])
def test_a_faulty_obligation_does_not_give_the_statement(fault):
    claim = parse_claims("real a\nassume a > 0\nclaim c: 1/a > 0 and a != 2")[0].claim
    true = statement.obligation(claim)
    defined, first, second = true.conclusion.args
    faulty = {
        "adds an assumption": replace(true, assumptions=(*true.assumptions, second)),
        "drops a part": replace(true, conclusion=defined & first),
        "drops a condition": replace(true, conclusion=first & second),
    }[fault]
    statement.Statement(claim).theorem(assume(true.formula))
    with pytest.raises(Uncovered, match="not follow"):
        statement.Statement(claim).theorem(assume(faulty.formula))


def test_the_report_marks_what_is_covered(cli, write):
    cli("report", write("a.claims", SQUARE + "claim wrong: a^2 >= a"), "--out", "out")
    entries = json.loads(Path("out/report.json").read_text())["entries"]
    assert [entry.get("coq") for entry in entries] == [True, None]
    assert "that they cite: `square`.\n" in Path("out/report.md").read_text()
    assert Path("out/report.html").read_text().count("exports to Coq") == 1


def test_a_fault_or_the_time_limit_costs_only_its_entry(cli, write, monkeypatch):
    def slow_or_broken(claim):
        if len(claim.variables) == 2:
            DEADLINE.set(Deadline.after(-1))
        return statement.Statement(claim) if len(claim.variables) < 3 else 1 / 0

    monkeypatch.setattr("verify.export.project.Statement", slow_or_broken)
    more = "real b\nclaim slow: (a*b)^2 >= 0\nreal c\nclaim broken: (a*b*c)^2 >= 0"
    slow, broken, total, _ = cli(
        "export", write("a.claims", SQUARE + more), "--coq", "o"
    ).out.splitlines()
    assert slow == "slow: not covered: translating it takes longer than --timeout"
    assert broken.startswith("broken: not covered: the exporter broke: ZeroDivisionError")
    assert total.startswith("Exported 1 of 3")


def test_names_become_distinct_identifiers():
    wanted = ["x[1]", "x_1", "λ", "fun", "convex", "H'", "1", "a*) Admitted. (*", "", "$(shell x)"]
    names = Names()
    assert [names.new(name) for name in wanted] == [
        *("x_1", "x_1_2", "lambda", "fun_2", "convex_2", "H'", "x1", "a_Admitted", "x", "shell_x")
    ]


def test_no_text_of_a_user_leaves_its_comment(cli, module):
    title = '*) Axiom no : False. (* " \n $(shell x)'
    stated = f"""
        with paper.lemma(1, {title!r}) as lemma:
            lemma.states(1, lemma.real("a") ** 2 >= 0)
    """
    assert cli("export", module("m.py", stated), "--coq", "out").status == 0
    lines = {line for line in Path("out/Theorems.v").read_text().splitlines() if "Axiom" in line}
    assert "(* lemma-1: ?? Axiom no : False. ?? ? ? ??shell x? *)" in lines
    assert all(line.count("*") == 2 and line.endswith("*)") for line in lines)
    assert "shell" not in Path("out/Makefile").read_text()


def test_a_second_export_replaces_the_first_and_nothing_else(cli, write):
    mine = {write("out/notes.txt", "mine"), write("out/Proofs/mine.v", "(* mine *)")}
    cli("export", write("a.claims", SQUARE), "--coq", "out")
    first = contents("out")
    cli("export", "a.claims", "--coq", "out")
    assert contents("out") == first
    assert (
        cli("export", write("a.claims", SQUARE.replace("square", "b")), "--coq", "out").status == 0
    )
    assert set(first) - set(contents("out")) == {Path("out/Proofs/square.v")}
    assert all(path.read_bytes() == first[path] for path in mine)


@pytest.mark.parametrize("name", ["Makefile", "GNUmakefile", "Proofs/square.v", "Verify"])
def test_a_file_in_the_way_stops_the_export(cli, write, name):
    before = {write(f"out/{name}", "mine"): b"mine"}
    done = cli("export", write("a.claims", SQUARE), "--coq", "out")
    assert (done.status, contents("out")) == (2, before)
    assert done.err.startswith(str(Path("out", name)))


def test_an_edited_file_is_kept(cli, write):
    cli("export", write("a.claims", SQUARE), "--coq", "out")
    theorems = Path("out/Theorems.v")
    theorems.write_text(f"(* my note *)\n{theorems.read_text()}")
    before = contents("out")
    assert (cli("export", "a.claims", "--coq", "out").status, contents("out")) == (2, before)


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [
        f"real a\nassume a >= 0\nclaim c: {' + '.join(['2*a'] * 1000)} >= a",
        "real a\nlet x[0] = a\nlet x[k+1] = x[k] + a - a for k in 0..499\nclaim c: x[500] >= a",
    ],
    ids=["long", "deep"],
)
def test_a_deep_term_is_exported_and_explained_on_an_ordinary_stack(source, write, engines):
    paper = load([write("a.claims", source)])
    exporter, entry = _Exporter(paper, Run(())), paper["c"]
    claim, theorem = with_deep_stack(
        lambda: exporter._library.cited("c", entry, Deadline.after(60))
    )
    exported = exporter._export(entry, Deadline.after(60))
    assert exported.statement.count(" a") >= 1000
    assert describing.statement(claim).text.count("a") >= 1000
    assert explanation(claim, theorem.inputs[1], None)
