"""Textbook bounds of stochastic gradient descent, each with a constant that is too good."""

from fractions import Fraction
from types import SimpleNamespace

import pytest

from verify import (
    REAL,
    VEC,
    Fun,
    Section,
    Var,
    between,
    convex,
    drawn,
    expected,
    forall,
    function,
    grad,
    minimises,
    norm,
    recurse,
    smooth,
    strongly_convex,
    summation,
)
from verify.models import tester
from verify.witness.verdicts import Refutation


def descent(each, *, start_first=False):
    """`each(s, loss)` is what is assumed of one loss."""
    t = Section("").context()
    s = SimpleNamespace(t=t, m=t.integer("m", at_least=1), T=t.integer("T", at_least=0))
    s.L, s.mu, s.eta = (t.real(name, positive=True) for name in ("L", "mu", "eta"))
    s.f, i = t.variable("f", Fun(REAL, VEC, REAL)), Var("i", REAL)
    for name in ("x0", "xs") if start_first else ("xs", "x0"):
        setattr(s, name, t.vector(name))

    def mean(term):
        return 1 / s.m * summation(1, s.m, term)

    def iterate(n, steps):
        step = function(lambda k, w: w - s.eta * grad(s.f(drawn(s.m, n, k + 1)), w), REAL, VEC)
        return recurse(step, steps, s.x0)

    s.F = function(lambda w: mean(lambda i: s.f(i, w)), VEC)
    t.assume(forall(i, each(s, s.f(i)), where=between(i, 1, s.m)), minimises(s.F, s.xs))
    s.noise, s.start = mean(lambda i: norm(grad(s.f(i), s.xs)) ** 2), norm(s.x0 - s.xs) ** 2
    s.distance = expected(s.m, s.T, lambda n: norm(iterate(n, s.T) - s.xs) ** 2)
    s.gap = expected(s.m, s.T, lambda n: s.F(iterate(n, s.T)) - s.F(s.xs))
    s.gaps = expected(
        s.m, s.T, lambda n: summation(0, s.T - 1, lambda k: s.F(iterate(n, k)) - s.F(s.xs))
    )
    s.claim = lambda formula: t.claim("c", formula).entry.claim
    return s


def smooth_and_convex(s, loss):
    return convex(loss) & smooth(loss, s.L)


def distance(factor, start_first=False):
    s = descent(smooth_and_convex, start_first=start_first)
    s.t.assume(strongly_convex(s.F, s.mu) & (s.eta <= 1 / (2 * s.L)))
    return s.claim(
        s.distance <= (1 - s.eta * s.mu) ** s.T * s.start + factor * s.eta * s.noise / s.mu
    )


def distance_with_the_start_declared_first(factor):
    return distance(factor, start_first=True)


def distance_with_strongly_convex_losses(factor):
    s = descent(lambda s, loss: strongly_convex(loss, s.mu) & smooth(loss, s.L))
    s.t.assume(s.eta <= 1 / (2 * s.L))
    return s.claim(
        s.distance <= (1 - s.eta * s.mu) ** s.T * s.start + factor * s.eta * s.noise / s.mu
    )


def rate(factor):
    s = descent(smooth_and_convex)
    s.t.assume(strongly_convex(s.F, s.mu), s.eta <= 1 / (2 * s.L))
    contraction = (1 - factor * s.eta * s.mu) ** s.T
    return s.claim(s.distance <= contraction * s.start + 2 * s.eta * s.noise / s.mu)


def last_value(factor):
    s = descent(smooth_and_convex)
    s.t.assume(strongly_convex(s.F, s.mu), s.eta <= s.mu / s.L**2 / 2)
    floor = factor * s.eta * s.L * s.noise / s.mu
    return s.claim(s.gap <= s.L / 2 * (1 - s.eta * s.mu) ** s.T * s.start + floor)


def mean_value(factor):
    s = descent(smooth_and_convex)
    s.t.assume(s.eta <= 1 / (4 * s.L))
    return s.claim(s.gaps <= s.start / s.eta + factor * s.eta * s.T * s.noise)


# The constant of the textbook, and one for which the bound is false.
BOUNDS = {
    distance: (2, "1/4"),
    distance_with_the_start_declared_first: (2, "1/4"),
    distance_with_strongly_convex_losses: (2, "49/100"),
    rate: (1, "8/5"),
    last_value: (1, "1/5"),
    mean_value: (2, "1/20"),
}


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
@pytest.mark.parametrize("bound", BOUNDS)
def test_a_false_bound_is_refuted(bound, seed):
    false = bound(Fraction(BOUNDS[bound][1]))
    witness = tester.test(false, seed=seed, shrinking=False).witness
    assert Refutation(false, witness).link is not None


@pytest.mark.slow
@pytest.mark.parametrize("bound", BOUNDS)
def test_the_true_bound_passes(bound):
    trial = tester.test(bound(Fraction(BOUNDS[bound][0])))
    assert trial.passed, trial.summary
