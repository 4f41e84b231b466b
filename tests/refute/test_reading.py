"""Claims that the refuter reads only by writing something out, each with a constant 1% too good."""

import inspect
import sys
from fractions import Fraction

import pytest

from verify import (
    REAL,
    VEC,
    Dist,
    E,
    Fun,
    Var,
    almost_surely,
    convex,
    dirac,
    dist,
    dot,
    exp,
    fst,
    function,
    grad,
    iterate,
    log,
    minimises,
    norm,
    product,
    push,
    smooth,
    snd,
    summation,
    variables,
)
from verify.deadline import Deadline
from verify.language.reader import parse_claims
from verify.logic.claims import Claim
from verify.logic.substitution import substitute
from verify.logic.terms import as_term
from verify.logic.vocabulary.functions import is_subgradient
from verify.refute import probe, smt
from verify.refute.gradients import gradient
from verify.refute.problem import Reading
from verify.witness.evaluation import Evaluator, Witness
from verify.witness.verdicts import Refutation

c = Var("c", REAL)
x, y, g, w = variables("x y g w", VEC)
f, D = Var("f", Fun(VEC, REAL)), Var("D", Dist(VEC))
spread = E(D, lambda v: norm(v) ** 2)

# The assumptions, a bound in c, and the least c for which it holds.
BOUNDS = {
    "a sum": ([], summation(1, 3, lambda k: k * norm(x)) <= c * norm(x), 6),
    "an iterate": ([], dist(iterate(function(lambda v: 2 * v, VEC), 3, x), x) <= c * norm(x), 7),
    "almost surely": ([almost_surely(D, lambda v: norm(v) <= 2)], spread <= c, 4),
    "a point mass": ([], E(dirac(2 * x), lambda v: norm(v)) <= c * norm(x), 2),
    "an image": ([], E(push(D, lambda v: 3 * v), lambda v: norm(v) ** 2) <= c * spread, 9),
    "a product": ([], E(product(D, D), lambda z: dot(fst(z), snd(z))) <= c * spread, 1),
    "a minimiser": (
        [convex(f), smooth(f, 1), minimises(f, y)],
        norm(grad(f, x)) ** 2 <= c * (f(x) - f(y)),
        2,
    ),
    "a subgradient": (
        [convex(f), is_subgradient(f, x, g), dot(g, x - y) <= 1],
        f(x) - f(y) <= c,
        1,
    ),
}

TEXTS = {
    "a diameter": (
        "vector x, y; set C: convex, diameter(2); "
        "claim a: norm(project(C, x) - project(C, y)) <= {}",
        2,
    ),
    "two constants of one class": (
        "vector x, y; function f: smooth(3), smooth(2); "
        "claim a: norm(grad(f, x) - grad(f, y)) <= {}*norm(x - y)",
        2,
    ),
    "the minimiser of a sum": (
        "vector x; function f, g: convex, smooth(1); let F(w) = f(w) + g(w); "
        "claim a: F(x) - F(argmin(F)) <= {}*norm(x - argmin(F))^2",
        1,
    ),
    "a sum whose worst case is no quadratic": (
        "vector x; function f: convex, smooth(1); function g: convex, smooth(0); "
        "let F(w) = f(w) + g(w); let best = argmin(F); "
        "claim a: 6*(F(x - grad(F, x)) - F(best)) <= {}*norm(x - best)^2",
        1,
    ),
    "a sum whose worst case has a kink": (
        "vector x; function f: convex, smooth(1); function h: convex; "
        "let F(w) = f(w) + h(w); let best = argmin(F); "
        "claim a: 4*(F(prox(h, 1, x - grad(f, x))) - F(best)) <= {}*norm(x - best)^2",
        1,
    ),
    "a class that is like another": (
        "vector x, y; function f: weakly_convex(2), differentiable; "
        "claim a: dot(grad(f, y) - grad(f, x), x - y) <= {}*norm(x - y)^2",
        2,
    ),
}


def bound(name, constant):
    if name in TEXTS:
        return parse_claims(TEXTS[name][0].format(constant).replace("; ", "\n"))[0].claim
    assumptions, conclusion, _ = BOUNDS[name]
    free = conclusion.free.union(*(each.free for each in assumptions))
    return Claim(
        tuple(v for v in (f, D, x, y, g) if v in free),
        tuple(assumptions),
        substitute(conclusion, {c: as_term(constant)}),
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", [*BOUNDS, *TEXTS])
def test_a_constant_just_below_the_least_is_refuted(name):
    least = (BOUNDS | TEXTS)[name][-1]
    false = bound(name, least * Fraction(99, 100))
    assert Refutation(false, probe(false, Deadline.after(120), rounds=2, seed=0)).link is not None
    assert probe(bound(name, least), Deadline.after(120), rounds=0, seed=0) is None


@pytest.mark.parametrize(
    "body",
    [-dot(x, w) / (1 + norm(w) ** 2), norm(w - x) ** 3, log(1 + exp(dot(x, w)))],
    ids=["quotient", "power of a norm", "exp and log"],
)
def test_a_gradient_agrees_with_a_difference_quotient(body):
    step = Fraction(1, 10**9)

    def at(term, point):
        return Evaluator(Witness({x: (1, 2), w: point}, 2)).value(term)

    quotients = [
        (at(body, near) - at(body, (3, 1))) / step for near in [(3 + step, 1), (3, 1 + step)]
    ]
    slope = at(gradient(body, w), (3, 1))
    assert list(map(float, slope)) == pytest.approx(list(map(float, quotients)))


@pytest.mark.parametrize("step", ["y[k] + 1", "if(y[k] > 0, y[k] - 1, x)", "sqrt(y[k]^2 + 1)"])
def test_a_long_run_is_read_for_z3_in_few_frames(step):
    (entry,) = parse_claims(
        f"real x\nlet y[0] = x\nlet y[k+1] = {step} for k in 0..59\nclaim c: y[60] < x"
    )
    (problem,) = Reading(entry.claim, atoms=2).failures().likely
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + 60)
    try:
        smt.Search(problem, 1, judge=None)
    finally:
        sys.setrecursionlimit(limit)
