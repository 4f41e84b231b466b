"""The parts of report.html that need no browser."""

import re
from dataclasses import replace
from itertools import combinations
from xml.etree.ElementTree import fromstring

import pytest
from markupsafe import Markup

from verify.logic.errors import Location
from verify.outcomes import describing
from verify.outcomes.plots import Plot, Series
from verify.outcomes.results import Check, Correction, Formula, Line, Outcome, Run, Statement
from verify.report.errata import checked_uses
from verify.report.html import drawing, graph, marks, mathml, page
from verify.runner.loading import load

PROVED = Check(Statement(conclusion=Formula("a <= b", r"a \leq b")), "proved", "certificate")
PLOT = Plot("Decay", "t", (1, 2), Series("seen", (1, 0.1), (0.1, 0.01)), (Series("most", (2, 1)),))


def outcome(id, *depends_on, result="", **more):
    check = replace(PROVED, depends_on=depends_on, **more)
    return Outcome(id, "step" if result else "result", Location("a.py"), check, result=result)


def unpacked(parts, number):
    part = parts[number]
    return part if isinstance(part, str) else "".join(unpacked(parts, n) for n in part)


@pytest.mark.slow
def test_every_formula_of_the_paper_is_typeset_and_survives_packing():
    results = [e for e in load([]).entries.values() if e.kind == "result" and e.standing]
    statements = [describing.statement(entry.standing) for entry in results]
    formulas = {
        formula
        for s in statements
        for formula in (*s.declarations, *s.definitions, *s.conditions, s.conclusion)
    }
    packer = mathml.Packer()
    numbers = {f: int(re.search(r"data-f=(\d+)", packer(f))[1]) for f in formulas}
    parts = packer.parts
    for formula, number in numbers.items():
        assert unpacked(parts, number) == mathml.mathml(formula.latex)
        assert "\\" not in mathml.mathml(formula.latex), formula.latex


def test_a_formula_breaks_before_relations_but_not_before_a_sign():
    pieces = mathml.mathml(r"-a \leq \frac{b + c}{2} = -d").split(Markup("<wbr>"))
    assert [piece.striptags() for piece in pieces] == ["−a", "≤b+c2", "=−d"]


@pytest.mark.parametrize("latex", ["", r"\left( a", "a + " * 2000 + "a"])
def test_what_cannot_be_typeset_is_shown_as_text(latex):
    assert mathml.typeset(Formula("a < b", latex)) == "<code>a &lt; b</code>"


def test_only_what_is_true_as_printed_gets_a_passing_mark():
    true = outcome("a")
    repaired = replace(true, erratum=Correction("", "misprint", "refuted", PROVED))
    failing = replace(true, failures=("a step is wrong",))
    assert [marks.mark(o).key for o in (true, repaired, failing)] == ["proved", "erratum", "fails"]


def test_the_graph_follows_the_checks_and_not_the_citations():
    results = [
        outcome("base"),
        outcome("lender"),
        replace(outcome("top", "own", "base"), uses=("lender",)),
    ]
    steps = [outcome("own", "lent", result="top"), outcome("lent", "base", result="lender")]
    run = Run((*results, *steps))
    drawn = graph.graph(run, results, checked_uses(run), {})
    assert {(e.user.id, e.used.id) for e in drawn.edges} == {("top", "lent"), ("lent", "base")}
    assert all(edge.user.y < edge.used.y for edge in drawn.edges)
    assert {node.id for node in drawn.nodes} == {"top", "lent", "base", "lender"}


def test_the_nodes_of_a_wide_graph_do_not_overlap():
    results = [outcome("base"), *(outcome("x" * count, "base") for count in range(1, 50))]
    drawn = graph.graph(run := Run(tuple(results)), results, checked_uses(run), {})
    nodes = drawn.nodes
    assert all(n.width / 2 <= n.x <= drawn.width - n.width / 2 for n in nodes)
    for a, b in combinations(nodes, 2):
        assert a.y != b.y or abs(a.x - b.x) >= (a.width + b.width) / 2


def test_a_drawing_is_one_line_with_no_id_date_or_fixed_colour():
    svg = drawing.svg(replace(PLOT, log_y=True), str)
    assert svg == drawing.svg(replace(PLOT, log_y=True), str)
    assert not re.search(r"\n| id=|#\w|http|\d\.\d\d+ ", svg)
    assert {"t", "0.1"} <= {text.text for text in fromstring(svg).iter("text")}


@pytest.mark.slow
def test_proofs_give_way_when_the_page_is_too_large(monkeypatch):
    proof = (Line(0, "Indeed " * 2000),)
    run = Run((outcome("whole", proof=proof), outcome("part", result="whole", proof=proof)))
    for proofs in (2, 1, 0):
        written = page.report(run)
        assert written.count("<ol class=proof>") == proofs
        assert ("To keep this page small" in written) == (proofs < 2)
        monkeypatch.setattr(page, "MOST_BYTES", len(written.encode()))
