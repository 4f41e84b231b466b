"""Errata, added hypotheses, citations and printed proofs, on a small paper."""

import shutil
from pathlib import Path

import pytest

from verify.runner.files import bundled_paper

SQUARE = """
with paper.lemma(1, "A square") as lemma:
    x = lemma.real("x")
    lemma.states(1, x**2 + 1 >= 2 * x)
"""
DERIVATION = """
from verify.derive.run import proves

@proves("lemma-2")
def second(p):
    y = p["y"]
    {step}
"""
CITING = """
with paper.lemma(2, "Another", uses={uses}) as lemma:
    y = lemma.real("y")
    lemma.states(None, 4 * y**2 + 1 >= 4 * y)
"""


@pytest.fixture
def check(cli, module, brief_refuter):
    return lambda text, *flags: cli("check", module("a.py", text), "--json", "--jobs", 1, *flags)


def test_an_equation_shares_its_results_check(check):
    entries = check(SQUARE + "    lemma.blank(2)\n    lemma.defines(3, 'y', x + 1)\n").entries
    assert {id: (e["kind"], e["verdict"], e["passed"]) for id, e in entries.items()} == {
        "lemma-1": ("result", "proved", True),
        "eq-1": ("step", "proved", True),
        "eq-2": ("blank", None, True),
        "eq-3": ("definition", None, True),
    }
    assert check(SQUARE, "--only", "eq-1").verdicts == {"eq-1": "proved"}


def test_an_erratum_passes_only_as_corrected(check):
    text = SQUARE + "    lemma.step(2, x**2 >= x).erratum('Sign.', repair=x**2 >= x - 1)\n"
    run = check(text)
    step = run.entries["eq-2"]
    assert (run.status, step["verdict"], step["repair"]["verdict"]) == (0, "refuted", "proved")
    assert run.entries["lemma-1"]["printed_proof"] == "repaired"
    assert check(text, "--as-printed").status == 1


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("x**2 >= 0).erratum('No', repair=x**2 >= -1)", "recorded as refuted, but is"),
        ("x**2 >= x).erratum('No', repair=x**2 >= 2 * x)", "its repair is refuted"),
        (
            "x / x == 1).erratum('No', assuming=[x > 0])",
            "recorded as refuted, but is undefined",
        ),
    ],
)
def test_an_erratum_that_is_not_as_recorded_fails(check, step, reason):
    run = check(f"{SQUARE}    lemma.step(2, {step}\n")
    assert run.status == 1
    assert reason in run.entries["eq-2"]["failures"][0]
    assert run.entries["lemma-1"]["printed_proof"] == "fails"


def test_an_unreadable_line_stands_on_its_repair(check):
    run = check(SQUARE + "    lemma.unreadable(2, 'x² 0', 'No relation.', repair=x**2 >= 0)\n")
    assert (run.status, run.verdicts["eq-2"]) == (0, "unreadable")
    assert run.entries["lemma-1"]["printed_proof"] == "misprints"


@pytest.mark.parametrize(("statement", "status"), [("x**2 >= x", 0), ("x**2 >= 0", 1)])
def test_an_added_hypothesis_has_to_be_needed(check, statement, status):
    text = f"""
    with paper.lemma(1, "") as lemma:
        x = lemma.real("x")
        lemma.needs(x >= 1, "Small numbers shrink.")
        lemma.states(None, {statement})
    """
    run = check(text)
    assert (run.status, run.entries["lemma-1"]["added_hypotheses"]) == (status, ["x >= 1"])


@pytest.mark.parametrize(("x", "status"), [(1, 0), (2, 1)])
def test_an_attaining_example_is_checked(check, x, status):
    assert check(f"{SQUARE.rstrip()}.example('attains', x={x})\n").status == status


def test_an_offered_witness_is_used_but_not_believed(check):
    step = "    lemma.step(2, x**2 >= x).erratum('No', repair=x**2 >= 0).example('printed', x={})\n"
    assert check(SQUARE + step.format(0.375)).entries["eq-2"]["witness"] == {"x": "3/8"}
    (failure,) = check(SQUARE + step.format(7)).entries["eq-2"]["failures"]
    assert failure.startswith('the example "printed" is refused')


def test_a_derivation_records_what_it_really_used(check, write):
    write("proofs/a.py", DERIVATION.format(step="p.qed(using=[p.cite('lemma-1', x=2 * y)])"))
    entry = check(SQUARE + CITING.format(uses=[])).entries["lemma-2"]
    assert (entry["verdict"], entry["method"]) == ("proved", "derivation")
    assert entry["route"] == {"only_ours": ["lemma-1"], "only_printed": []}


def test_a_wrong_step_fails_where_it_stands(check, write):
    write("proofs/a.py", DERIVATION.format(step="p.have(y >= 0)"))
    run = check(SQUARE + CITING.format(uses=[1]), "--only", "lemma-2")
    (failure,) = run.entries["lemma-2"]["failures"]
    assert run.status == 1
    assert failure.startswith("proofs/a.py:6:")
    assert "0 <= y" in failure or "y >= 0" in failure


@pytest.mark.slow
def test_a_derivation_that_does_not_finish_is_pointed_out(check, write):
    write("proofs/a.py", DERIVATION.format(step="__import__('time').sleep(600)"))
    run = check(SQUARE + CITING.format(uses=[]), "--only", "lemma-2", "--timeout", 2)
    shown = run.err + run.out
    assert "derivation: stopped at the time limit; a larger --timeout" in shown


def test_an_edited_derivation_runs_again(check, write):
    paper = SQUARE + CITING.format(uses=[])
    script = DERIVATION.format(step="p.qed([p.have(helper(y))])") + "def helper(y): return {}\n"
    file = write("proofs/a.py", script.format("y**2 >= 0"))
    assert check(paper, "--store").entries["lemma-2"]["method"] == "derivation"
    write(file, "raise SystemExit('unrelated code is not even loaded')\n" + file.read_text())
    assert check(paper).status == 0
    write(file, script.format("y >= 0"))
    assert check(paper).entries["lemma-2"]["failures"][0].startswith("proofs/a.py:6:")
    stored = file.parents[1] / "certificates" / "lemma-2.json"
    stored.write_text(stored.read_text().replace('"source"', '"unknown"'))
    assert check(paper).status == 1


def test_a_derivation_runs_again_when_a_helper_in_another_file_is_edited(check, write):
    paper = SQUARE + CITING.format(uses=[])
    write("proofs/a.py", "from .b import helper" + DERIVATION.format(step="helper(p, y)"))
    write("proofs/b.py", "def helper(p, y): p.have(y**2 >= 0)")
    assert check(paper, "--store").status == 0
    write("proofs/b.py", "def helper(p, y): p.have(y >= 0)")
    assert check(paper).entries["lemma-2"]["failures"][0].startswith("proofs/a.py:7:")


def test_a_derivation_runs_although_a_search_has_stored_a_proof(check, write):
    paper = SQUARE + CITING.format(uses=[])
    assert check(paper, "--store").status == 0
    write("proofs/a.py", DERIVATION.format(step="p.have(y >= 0)"))
    assert check(paper).status == 1


def test_a_derivation_that_cannot_be_used_does_not_go_unnoticed(check, write):
    write("proofs/a.py", DERIVATION.format(step="p.qed("))
    run = check(SQUARE + CITING.format(uses=[]))
    assert (run.status, run.err[:14]) == (2, "proofs/a.py:6:")
    write("proofs/a.py", DERIVATION.format(step="p.qed()"))
    assert "no entry called lemma-2; did you mean lemma-1?" in check(SQUARE).err


def test_a_derivation_from_a_false_claim_proves_nothing(check, write, monkeypatch):
    monkeypatch.setattr("verify.prove.search.prove", lambda *_: None)
    write("proofs/a.py", DERIVATION.format(step="p.qed(using=[p.cite('lemma-1', x=2 * y)])"))
    text = SQUARE.replace("+ 1 >=", ">=") + CITING.format(uses=[1])
    run = check(text)
    assert (run.verdicts["lemma-1"], run.verdicts["lemma-2"]) == ("refuted", "tested")
    assert "lemma-1 is not proved" in run.entries["lemma-2"]["missing"]


def test_a_quoted_fact_is_cited_only_if_the_statement_follows(check):
    text = """
    from verify.logic.vocabulary.functions import convex, differentiable, grad
    from verify.logic.vocabulary.arithmetic import dot
    for number, slack in enumerate([0, 1]):
        with paper.fact(number, "") as fact:
            f, x, y = fact.function("f", convex, differentiable), fact.vector("x"), fact.vector("y")
            bound = f(y) >= f(x) + dot(grad(f, x), y - x) + slack
            fact.states(None, bound).quotes("calculus.gradient_inequality")
    """
    assert check(text).verdicts == {"fact-0": "cited", "fact-1": "refuted"}


@pytest.mark.parametrize(("statement", "status"), [("implies(large, x**2 >= x)", 0), ("x >= x", 2)])
def test_an_added_premise_is_shown_and_has_to_be_in_the_statement(check, statement, status):
    text = f"""
    from verify import implies
    with paper.lemma(1, "") as lemma:
        x = lemma.real("x")
        large = lemma.needs_premise(x >= 1, "Small numbers shrink.")
        lemma.states(None, {statement})
    """
    run = check(text)
    assert run.status == status
    if status == 0:
        assert run.entries["lemma-1"]["added_hypotheses"] == ["x >= 1"]
        assert check(text, "--as-printed").status == 1


def test_a_statement_with_an_added_premise_is_not_called_printed(cli, module):
    text = """
    from verify import implies
    with paper.lemma(1, "") as lemma:
        x = lemma.real("x")
        lemma.states(None, implies(lemma.needs_premise(x >= 1, "Small ones shrink."), x**2 >= x))
    """
    assert cli("report", module("a.py", text), "--out", "out").status == 0
    assert "- Amended: `x >= 1 implies" in Path("out/report.md").read_text("utf-8")
    assert "<dt>Amended" in Path("out/report.html").read_text("utf-8")


def test_a_wrong_step_does_not_end_the_search_for_a_witness(cli, module, write):
    paper = module(
        "paper.py",
        """
        from verify import E
        with paper.context() as text:
            X = text.distribution("X", order=2)
            text.claim("false", E(X, lambda x: norm(x) ** 2) <= norm(E(X, lambda x: x)) ** 2)
    """,
    )
    write("proofs/a.py", "from verify import proves\n@proves('false')\ndef wrong(p): p.qed()\n")
    assert cli("check", paper, "--json").verdicts == {"false": "refuted"}


@pytest.mark.slow
def test_theorem_42_with_half_its_constant_gets_a_plain_witness(cli, tmp_path):
    copy = shutil.copytree(bundled_paper(), tmp_path / "paper")
    file = copy / "appendix_e" / "gradient_descent.py"
    printed = "states(157, norm(gradient - lam * (w - w_star)) <= "
    file.write_text(file.read_text().replace(f"{printed}2 * G", f"{printed}G"))
    out = cli("check", copy, "--only", "theorem-42").out
    assert "theorem-42 fails" in out
    assert "\n    m = 3\n    λ = 1\n    G = 1\n" in out  # it holds for two linear losses
