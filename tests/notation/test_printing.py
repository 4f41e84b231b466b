"""Terms and claims as text and as LaTeX."""

from fractions import Fraction

import pytest
from latex2mathml.converter import convert

from verify.kernel.normal import normal
from verify.language.reader import parse_claims
from verify.logic.sorts import REAL, VEC, Dist, Fun
from verify.logic.terms import SYMBOLS, Lam, Num, Op, Var
from verify.logic.vocabulary.analysis import summation, sup
from verify.logic.vocabulary.arithmetic import dot, norm
from verify.logic.vocabulary.functions import grad
from verify.logic.vocabulary.logic import exists, forall
from verify.logic.vocabulary.probability import E, sigma
from verify.notation.latex import claim_latex, claim_parts, latex
from verify.notation.text import claim_text, text
from verify.notation.typography import name_latex

a, b, i = (Var(name, REAL) for name in "abi")
x, w, f, D = Var("x", VEC), Var("w", VEC), Var("f", Fun(VEC, REAL)), Var("D", Dist(VEC))
DESCENT = """real eta, L
vector x
function f: convex, smooth(L)
let next = x - eta*grad(f, x)
assume 0 < eta <= 1/L
claim: f(next) <= f(x)"""


@pytest.mark.parametrize(
    ("term", "plain", "typeset"),
    [
        (a - (b - 1), "a - (b - 1)", "a - (b - 1)"),
        (-(a**2) * (-a) ** b, "-a^2*(-a)^b", r"-a^{2} \, (-a)^{b}"),
        (2 * (1 / a), "2*(1/a)", r"2 \cdot \frac{1}{a}"),
        (Num(Fraction(-1, 3)) ** 2, "(-1/3)^2", r"(-\frac{1}{3})^{2}"),
        (a + Num(Fraction(25, 10**9)), "a + 2.5e-8", r"a + 2.5 \cdot 10^{-8}"),
        (summation(1, b, Lam(i, i + a)), "sum(i + a for i in 1..b)", r"\sum_{i = 1}^{b} (i + a)"),
        (
            sup(a, -a, where=a > 0),
            "sup(-a for real a if a > 0)",
            r"\sup_{a \in \mathbb{R} \,:\, a > 0} (-a)",
        ),
        (E(D, f), "E(f(x) for x ~ D)", r"\mathbb{E}_{x \sim D}[f(x)]"),
        (sigma(D) ** 2, "sigma(D)^2", r"\sigma_{D}^{2}"),
        (
            forall([a, b], a < b),
            "forall real a, b: a < b",
            r"\forall a, b \in \mathbb{R} :\; a < b",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_notation(term, plain, typeset):
    assert text(term) == plain
    assert latex(term).replace(r"\left", "").replace(r"\right", "") == typeset


def test_every_symbol_prints_and_converts():
    for symbol in SYMBOLS.values():
        for term in (Op(symbol.name, *symbol.parameters), symbol.meaning, symbol.domain):
            if term is not None:
                assert "#" not in text(normal(term)) + latex(normal(term)), symbol.name
                assert "\\" not in convert(latex(term)), symbol.name


def test_a_bound_variable_hides_no_other():
    assert text(normal(forall(w, dot(w, x) > 0))) == "forall vector y: 0 < dot(y, x)"
    assert text((a > 0) & exists(a, a < 0)) == "a > 0 and (exists real a': a' < 0)"


def test_names_stand_for_terms_functions_and_normal_forms():
    cost, step = Lam(w, norm(w) ** 2), x * a
    assert text(cost(step), {cost: "c", step: "s"}) == "c(s)"
    assert text(normal(f(step)), {step: "s"}) == "f(s)"


def test_a_name_is_not_used_under_a_binder_of_its_variable():
    assert text(forall(a, a + 1 > b), {a + 1: "s"}) == "forall real a: a + 1 > b"


@pytest.mark.parametrize("show", [text, latex])
def test_a_term_that_is_exponential_as_a_tree_prints_small(show):
    point = x
    for _ in range(600):
        point = point - a * grad(f, point)
    assert len(show(point)) < 100 * 600
    assert len(show(forall(x, f(point) > 0))) < 100 * 600


def test_a_deep_term_and_a_long_number_print():
    total = a
    for _ in range(3_000):
        total = total + b
    assert text(total).count("b") == 3_000
    assert text(Num(10**5_000 + 1)) == "1" + "0" * 4_999 + "1"


def test_a_claim_shows_only_what_it_uses():
    source = "real idle\nlet unused = 1/idle\n" + DESCENT.replace("claim:", "claim it:")
    claim = parse_claims(source)[0].claim
    assert claim_text(claim) == DESCENT
    parts = claim_parts(claim)
    assert parts.hypotheses == (r"0 < \eta \leq \frac{1}{L}",)
    assert parts.definitions == (r"\mathrm{next} = x - \eta \, \nabla f\left(x\right)",)
    assert convert(claim_latex(claim)).count("<mtr>") == 6


def test_an_expectation_prints_as_it_was_written():
    claim = parse_claims("random g, h\nlet z = g - h\nclaim it: E(norm(z)^2) >= 0")[0].claim
    assert claim_text(claim).endswith("let z = g - h\nclaim: E(norm(z)^2) >= 0")


@pytest.mark.parametrize(
    ("name", "typeset"),
    [
        ("lam", r"\lambda"),
        ("eta1", r"\eta_{1}"),
        ("x[12]", "x_{12}"),
        ("w_star", "{w^{*}}"),
        ("x_bar_t", r"\bar{x}_{t}"),
        ("H'", r"{H^{\prime}}"),
        ("input", r"\mathrm{input}"),
        ("step_size", r"\mathrm{step\_size}"),
        ("}\\a", r"\mathrm{(U+007D)(U+005C)a}"),
    ],
)
def test_names_in_latex(name, typeset):
    assert name_latex(name) == typeset


def test_a_function_without_a_name_is_shown_at_its_argument():
    difference = Lam(a, Lam(b, a - b))
    assert text(2 * difference(b, a)) == "2*(b - a)"
    assert text(difference(b, a), {difference: "d"}) == "d(b, a)"
    assert text(Lam(a, b)(1 / i)) == "(a ↦ b)(1/i)"
