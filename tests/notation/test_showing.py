"""Witnesses and declarations read as a person would write them, and still mean the same."""

from fractions import Fraction
from random import Random

import pytest

from verify import REAL, VEC, Dist, Fun, Space, Var, dot, huber, norm, variables
from verify.logic.claims import Claim
from verify.logic.terms import Lam, Num
from verify.notation.showing import describe, show
from verify.notation.text import claim_text
from verify.notation.tidying import tidied
from verify.outcomes import wording
from verify.outcomes.results import Instance
from verify.report import latex
from verify.witness.evaluation import Evaluator, Formula, Table, Witness

w, slope, centre = variables("w slope centre", VEC)
AFFINE = Lam(w, 0 + 1 * dot(slope, w - centre))


@pytest.mark.parametrize(
    ("value", "dimension", "line"),
    [
        (Formula(AFFINE, {slope: (Fraction(1, 2),), centre: (-1,)}), 1, "f(w) = 1/2*(w + 1)"),
        (
            Formula(AFFINE, {slope: (1, 2), centre: (0, 0)}),
            2,
            "f(w) = dot(slope, w), where slope = (1, 2)",
        ),
        (Table((), Formula(Lam(w, norm(w) ** 2))), 1, "f(_, w) = w^2"),
        (Table(((1, 0), (2, 5)), 0), 1, "f = {2 ↦ 5; otherwise 0}"),
        (
            Formula(Lam(w, huber(norm(w)))),
            2,
            "f(w) = huber(norm(w)), where huber(t) = t^2/2 if abs(t) <= 1 else abs(t) - 1/2",
        ),
    ],
)
def test_a_function_is_an_equation(value, dimension, line):
    values = describe(Witness({Var("f", Fun(VEC, REAL)): value}, dimension))
    assert wording.values(Instance(values, None, (), {})) == [line]


def test_tidying_keeps_the_value():
    random, (a, b) = Random(0), variables("a b", REAL)

    def term(depth):
        if depth == 0:
            return random.choice([a, b, *map(Num, (0, 1, -1, 2, -3))])
        x, y = term(depth - 1), term(random.randrange(depth))
        return random.choice([x + y, x - y, x * y, -x, abs(x), norm(x), dot(x, y), x**2, x / 2])

    at = Evaluator(Witness({a: Fraction(-3, 7), b: Fraction(5, 2)}))
    terms = [term(3) for _ in range(300)]
    assert sum(tidied(t) is not t for t in terms) > 100
    assert [t for t in terms if at.value(tidied(t)) != at.value(t)] == []


def test_every_sort_is_declared_as_a_set():
    M = Space("M")
    loss, D, p = Var("loss", Fun(REAL, VEC, REAL)), Var("D", Dist(M)), Var("p", M)
    claim = Claim((loss, D, p), (), (loss == loss) & (D == D) & (p == p))
    assert claim_text(claim).splitlines()[:3] == [
        "function loss: ℝ → (ℝⁿ → ℝ)",
        "distribution D on M",
        "point p in M",
    ]


def test_latex_holds_no_mathematics_in_unicode():
    assert latex.escaped("λ‖x‖² ≤ δ") == r"$\lambda$$\|$x$\|$\textsuperscript{2} $\leq$ $\delta$"


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (Fraction(-2, 3), "-2/3"),
        (5 * 10**9000, "5e+9000"),
        (Fraction(-25, 10**401), "-2.5e-400"),
        (10**400 + 1, "≈ 1.0e+400"),
    ],
    ids=["short", "vast", "tiny", "long"],
)
def test_a_number_is_exact_or_marked_as_rounded(value, shown):
    assert show(value) == shown
