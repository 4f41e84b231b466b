"""Two different variables never print alike."""

import re
from html import unescape
from pathlib import Path

import pytest

from verify.language.reader import parse_claims
from verify.logic.claims import Claim
from verify.logic.sorts import REAL
from verify.logic.symbols import variables
from verify.logic.terms import Lam
from verify.logic.vocabulary.analysis import summation
from verify.logic.vocabulary.logic import forall
from verify.notation.latex import latex
from verify.outcomes import describing


@pytest.mark.parametrize(
    ("keeps", "look", "gives_way"),
    [
        ("lambda", r"\lambda", "lam"),
        ("varepsilon", r"\varepsilon", "eps"),
        ("x_1", "x_{1}", "x1"),
        ("x_lambda", r"x_{\lambda}", "x_lam"),
        ("w_1_star", "{w_{1}^{*}}", "w_star_1"),
    ],
)
def test_a_name_is_spelt_the_same_in_every_formula_of_a_claim(keeps, look, gives_way):
    source = f"real {keeps}, {gives_way}\nassume {keeps} > 0\nclaim c: {gives_way} > 0"
    stated = describing.statement(parse_claims(source)[0].claim)
    upright = rf"\mathrm{{{gives_way}}}".replace("_", r"\_")
    assert [stated.conditions[0].latex, stated.conclusion.latex] == [
        f"{look} > 0",
        f"{upright} > 0",
    ]
    assert rf"{look}, {upright} \in" in stated.latex


def test_a_let_and_a_bound_variable_give_way_too():
    claim = parse_claims("real lambda\nlet lam = 2*lambda\nclaim c: lam > 0")[0].claim
    assert describing.statement(claim).definitions[0].latex == r"\mathrm{lam} = 2 \, \lambda"
    free, bound = variables("lam lambda", REAL)
    assert latex(forall(bound, bound < free)).endswith(r"\mathrm{lambda} < \lambda")


def test_a_definition_keeps_the_name_of_a_variable_that_it_binds():
    t, n = variables("t n", REAL)
    total = summation(1, n, Lam(t, t))
    claim = Claim((t, n), (), total >= t, (("S", total),))
    assert describing.statement(claim).definitions[0].text == "S = sum(t for t in 1..n)"


def test_a_name_is_not_taken_for_an_element_of_a_sequence():
    source = "integer T\nreal x_k, x_best\nreal x[k] for k in 0..T\n"
    claim = parse_claims(source + "claim c: x[k] <= x_k + x_best for k in 0..T")[0].claim
    typeset = describing.statement(claim).conclusion.latex
    assert typeset.startswith(r"x_{k} \leq \mathrm{x\_k} + x_{\mathrm{best}}")


def test_the_page_tells_them_apart_in_formulas_and_witnesses(cli, write):
    cli("report", write("a.claims", "real lam, lambda\nclaim c: lam <= lambda"), "--out", "out")
    page = unescape(Path("out/report.html").read_text())
    assert "<mtext>lam</mtext></mrow></math><wbr><math><mo form=infix>≤</mo><mi>λ</mi>" in page
    assert re.findall(r"<code>(\w+) = ", page) == ["lam", "lambda"]


def test_a_derivation_keeps_names_that_would_become_one_letter(cli, module, write):
    stated = """
        with paper.lemma(1, "Small") as lemma:
            a, b = lemma.real("eps", positive=True), lemma.real("varepsilon", positive=True)
            lemma.states(1, a + 1 > 0)
    """
    derived = """
        from verify import proves

        @proves("lemma-1")
        def small(p):
            p.qed([p.have(p["eps"] + 1 > 0)])
    """
    file = module("m.py", stated)
    write("proofs/m.py", derived)
    assert "real eps, varepsilon\n" in cli("explain", "lemma-1", file).out
    proof = cli("explain", "lemma-1", file, "--latex").out.partition("Proof.")[2]
    assert r"(1) $\displaystyle \mathrm{eps} + 1 > 0$" in proof


@pytest.mark.slow
def test_the_subgradients_of_two_functions_have_two_names(cli, write):
    source = """
        integer T
        vector x[k] for k in 0..T
        function f: convex
        function h: convex
        assume T >= 1
        claim c: f(x[k]) + h(x[k]) - f(x[0]) - h(x[0])
            <= dot(grad(f, x[k]) + grad(h, x[k]), x[k] - x[0]) for k in 0..T
    """
    proof = cli("explain", "c", write("a.claims", source)).out.partition("Proof:")[2]
    assert set(re.findall(r"(subgrad\w*)\[", proof)) == {"subgrad_1", "subgrad_2"}


@pytest.mark.slow
def test_a_potential_gets_a_name_that_the_claim_does_not_have(cli, write):
    source = """
        real V
        integer T
        vector x[0]
        function Phi: convex, smooth(V)
        assume V > 0 and T >= 1
        let best = argmin(Phi)
        let x[k+1] = x[k] - grad(Phi, x[k])/V for k in 0..T-1
        claim c: Phi(x[T]) - Phi(best) <= V*norm(x[0] - best)^2/(2*T)
    """
    assert "Take the potential Phi'[k] ==" in cli("explain", "c", write("a.claims", source)).out
