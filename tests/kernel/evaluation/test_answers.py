"""Formulas whose truth is known, at the edges of what the evaluator can tell."""

from fractions import Fraction

import mpmath
import pytest

from verify.kernel.evaluation import Evaluator, FiniteSpace, Formula, Table, Witness
from verify.language.sorts import BOOL, REAL, VEC, Dist, Fun, Pair, Space
from verify.language.symbols import variables
from verify.language.terms import Lam, Num, Op, Var
from verify.language.vocabulary.analysis import (
    bounded,
    complete,
    converges,
    has_sup,
    iterate,
    lim,
    lim_left,
    recurse,
    summation,
    sup,
    tends,
    tends_left,
)
from verify.language.vocabulary.arithmetic import (
    between,
    ceil,
    dist,
    dot,
    exp,
    integer,
    log,
    maximum,
    natural,
    norm,
    sqrt,
)
from verify.language.vocabulary.decisions import expected_reward
from verify.language.vocabulary.functions import (
    argmin,
    closed,
    convex,
    convex_set,
    differentiable,
    grad,
    holder,
    huber,
    integral,
    is_subgradient,
    lipschitz,
    project,
    prox,
    smooth,
    subgrad,
)
from verify.language.vocabulary.logic import TRUE, choose, exists, forall, fst, ite, pair, snd
from verify.language.vocabulary.probability import (
    E,
    W,
    coupling,
    dirac,
    finite,
    integrable,
    moment,
    push,
    uniform,
)

M = Space("M")
SPACE = FiniteSpace(((0, 1, 3), (1, 0, 2), (3, 2, 0)))
s, t, n = variables("s t n", REAL)
w, e1, e2 = variables("w e1 e2", VEC)
p, q, start = variables("p q start", M)
P, ends, z = Var("P", BOOL), Var("ends", Pair(M, M)), Var("z", Pair(REAL, REAL))
spike, rooted = variables("spike rooted", Fun(REAL, REAL))
gamma = Var("gamma", Dist(Pair(REAL, REAL)))
VALUES = {
    e1: (1, 0),
    e2: (0, 1),
    start: SPACE.points[0],
    spike: Table(((7, 5), (7, 6)), 1),
    rooted: Table(((Formula(exp(log(2))), 5),), 1),
}
x, y = dot(e1, w), dot(e2, w)
zero, one, two, half = map(Num, (0, 1, 2, Fraction(1, 2)))
coin, die = uniform(2), uniform(6)
gap = E(gamma, Lam(z, abs(fst(z) - snd(z))))
clip = Lam(t, grad(Lam(s, huber(s)), t))
flip = Lam(t, dirac(1 - t))
MILLION = 10**6

TRUTHS = [
    choose(Lam(t, between(t, 1, 3) & (t * t == 4))) == 2,
    choose(Lam(t, (t == 2) | (t == two * 1))) == 2,
    forall(P, P | ~P),
    ~forall(P, P),
    forall(ends, dist(fst(ends), snd(ends)) <= 3),
    ~forall(ends, dist(fst(ends), snd(ends)) <= 2),
    forall([p, q], (p == q) == (dist(p, q) == 0)),
    exists(p, p != start),
    forall(z, fst(z) ** 2 + snd(z) ** 2 >= 0),
    ~forall(z, fst(z) == snd(z)),
    ~forall(w, x == y),
    dist(pair(one, e1), pair(-two, -e1)) == 5,
    pair(one, two) != pair(one, one),
    Lam(t, t + t) == Lam(s, 2 * s),
    Lam(t, t) != Lam(t, t * t),
    spike(7) == 5,
    spike(sqrt(2)) == 1,
    ~forall(t, spike(2 * t + 3) == 1),
    forall(t, spike(2 * t + 3) == 1, where=t > 2),
    rooted(3) == 1,
    sup(t, spike(t), where=t < 7) == 1,
    sup(t, t, where=t <= 1) == 1,
    has_sup(Lam(t, t < 1), Lam(t, t)),
    ~has_sup(Lam(t, between(t, 1, 0)), Lam(t, t)),
    bounded(spike),
    ~bounded(Lam(t, t * t)),
    ~bounded(Lam(t, -(t * t))),
    ~complete(Lam(t, between(t, 1, 0)), lambda a, b: abs(a - b)),
    ~complete(Lam(t, between(t, 1, 2)), lambda a, b: 0 * a),
    ~complete(Lam(t, between(t, 1, 2)), lambda a, b: 1 + abs(a - b)),
    ~complete(Lam(t, between(t, 1, 2)), lambda a, b: abs(a - b) * a),
    summation(3, MILLION, Lam(t, two)) == 2 * MILLION - 4,
    summation(3, MILLION, Lam(t, 2 * e1)) == (2 * MILLION - 4) * e1,
    abs(summation(3, MILLION, Lam(t, 5 * half ** (2 * t - 1))) - Fraction(5, 24)) < 1e-12,
    iterate(Lam(t, t * t), MILLION, one) == 1,
    lim(Lam(n, (2 * n + 1) ** 3 * (n + 1) ** -3)) == 8,
    lim(Lam(n, sqrt(4 * n + 1) / sqrt(n))) == 2,
    lim(Lam(n, pair(1 / n, e1 + e2 / n))) == pair(zero, e1),
    ~converges(Lam(n, expected_reward(flip, Lam(t, t), n, zero))),
    lim_left(Lam(t, abs(t - 2) / 2 + spike(t + 5)), 2) == 1,
    lim_left(Lam(t, ite(t < 2, t, 7)), 2) == 2,
    ~tends_left(Lam(t, t), 2, one),
    ~integrable(coin, Lam(t, t), 0),
    ~moment(coin, 0),
    W(2, dirac(zero), coin) == sqrt(2.5),
    W(0.5, coin, push(coin, Lam(t, t + 1))) < 0.51,
    push(coin, Lam(t, sqrt(2) * t)) == push(coin, Lam(t, sqrt(2) * (3 - t))),
    push(die, Lam(t, sqrt(2) * maximum(t, 5))) != push(coin, Lam(t, sqrt(2) * (t + 4))),
    sup(gamma, 3 + 2 * gap, where=coupling(gamma, coin, coin)) == 5,
    ~forall(gamma, gap < 1, where=coupling(gamma, coin, coin)),
    subgrad(Lam(t, abs(t) + t / 2), zero) == 0.5,
    is_subgradient(Lam(t, 2 * maximum(t, 0)), zero, two),
    ~is_subgradient(Lam(t, 2 * maximum(t, 0)), zero, -half),
    ~is_subgradient(Lam(w, abs(x)), 0 * e1, e2),
    ~is_subgradient(Lam(w, x * x + y * y), e1, e1),
    argmin(Lam(t, (t - 3) ** 2 + abs(t))) == 2.5,
    holder(Lam(t, 3 * t), 1, 3),
    holder(clip, 0.5, 1.42),
    ~differentiable(Lam(t, abs(t - 5))),
    project(Lam(w, x + y == 2), 0 * e1) == e1 + e2,
    project(Lam(w, x + y == 2), 4 * e1) == 3 * e1 - e2,
    project(Lam(w, 2 * norm(w - e1) <= 6), e1 + 7 * e2) == e1 + 3 * e2,
    project(Lam(w, 3 * norm(w - e1) ** 2 <= 12), 7 * e1) == 3 * e1,
    project(Lam(w, norm(w) <= 2), e1) == e1,
    project(Lam(t, 2 * abs(t - 1) <= 6), Num(-9)) == -2,
    project(Lam(t, Lam(s, s >= 4)(2 * t)), zero) == 2,
    convex_set(Lam(t, exp(t) <= 0.5)),
]
# Each is false, and may be beyond the evaluator.
FALSEHOODS = [
    rooted(2) == 1,
    forall(t, rooted(t) == 1),
    forall([s, t], spike(s + t) == 1),
    forall(t, spike(t * t) == 1),
    forall(t, spike(exp(1) * t) == 1),
    forall(t, integer(t / 2), where=integer(t)),
    forall(t, integer(t), where=t > 0),
    forall(spike, spike(0) == 1),
    forall(t, t != 12345, where=natural(t)),
    ~exists(t, t * t == 2),
    exists(t, TRUE, where=(t > 1) & (t < 1)),
    sup(t, -((t - 3) ** 2), where=t <= 1) == 0,
    sup(t, t * (10 - t), where=(t >= 0) & (t <= 9)) < 25,
    has_sup(Lam(t, t > 1), Lam(t, t)),
    bounded(Lam(t, exp(t))),
    bounded(Lam(t, -exp(t))),
    ~bounded(Lam(t, 1 / (1 + t * t) + t - maximum(t, 0) + maximum(-t, 0))),
    ~bounded(Lam(t, (exp(log(2)) - 2) * t + 0 * t)),
    forall(s, ~bounded(Lam(t, s * t))),
    complete(Lam(t, t >= 0), lambda a, b: abs(exp(-a) - exp(-b))),
    summation(1, MILLION, Lam(t, t)) == MILLION,
    iterate(Lam(t, t + 1), MILLION, one) == 1,
    recurse(Lam(n, Lam(t, t + n)), MILLION, one) == 1,
    converges(Lam(n, sqrt(n))),
    converges(Lam(n, log(n))),
    converges(Lam(n, exp(n) / n)),
    converges(Lam(n, sqrt(2) * n)),
    ~converges(Lam(n, sqrt(half) ** n)),
    ~converges(Lam(n, expected_reward(flip, Lam(t, t), 2 * n, zero) + 1 / n)),
    converges(Lam(n, expected_reward(flip, Lam(t, t), ceil(n / 50) - 1, zero))),
    converges(Lam(n, expected_reward(flip, Lam(t, t * maximum(n, 50)), 2 * n + 1, zero))),
    converges(Lam(n, summation(1, n, Lam(t, maximum(n - 50, 0))))),
    converges(Lam(n, summation(0, ceil(n / 50), Lam(t, one)))),
    converges(Lam(n, (-one) ** ceil(n / 50))),
    converges(Lam(n, E(dirac(maximum(n, 50)), Lam(t, t)))),
    tends(Lam(n, 1 / maximum(n, 50)), Num(Fraction(1, 50))),
    tends(Lam(n, (n - 1) * (n - 2) * (n - 3) * (n - 4)), zero),
    tends_left(Lam(t, ite(t < 2, t, 7)), 2, Num(7)),
    sup(gamma, gap, where=coupling(gamma, coin, coin) & (gap <= 0.5)) == 1,
    sup(gamma, gap - gap * gap, where=coupling(gamma, coin, coin)) == 0,
    is_subgradient(Lam(w, 3 * abs(x) - abs(y)), 0 * e1, 0 * e1),
    ~is_subgradient(Lam(w, abs(x) + abs(x + y) + abs(y)), 0 * e1, 2 * e1 + 2 * e2),
    ~is_subgradient(Lam(w, norm(w) + abs(x)), 0 * e1, 2 * e1),
    ~differentiable(Lam(t, abs(t) - 2 * maximum(t, 0))),
    ~differentiable(Lam(t, t * abs(t))),
    ~differentiable(Lam(t, abs(t**3))),
    differentiable(Lam(t, sqrt(t * t))),
    holder(clip, 0.5, 1.41),
    holder(clip, 2, 100),
    holder(clip, 0.5, -2),
    holder(Lam(t, t), 0.5, 100),
    holder(Lam(t, clip(t) * e1 + t * e2), 0.5, 2),
    holder(spike, 0.5, 2),
    convex(Lam(t, exp(-(t * t)))),
    convex(Lam(t, huber(t * t - 4))),
    convex(Lam(w, sqrt(1 + abs(x)))),
    convex(Lam(w, log(1 + x * x))),
    convex(Lam(w, x * x * y)),
    smooth(Lam(w, sqrt(4 + 4 * x * x)), 1.99),
    lipschitz(Lam(w, norm(3 * x * e1 + y * e2)), 2.99),
    lipschitz(Lam(w, -2 * abs(3 * x) + 8 * y), 9.99),
    lipschitz(Lam(w, x * e1 + 9 * y * e2), 8.99),
    lipschitz(Lam(w, (clip(x) + 9 * y) * e2 + clip(y) * e1), 9),
    lipschitz(Lam(w, clip(x) * e1 + 9 * clip(y) * e1), 9),
    lipschitz(Lam(w, (x * x + clip(x)) * e1 + clip(y) * e2), 9),
    lipschitz(Lam(w, -9 * clip(x) * e1 + clip(y) * e2), 8.99),
    lipschitz(Lam(w, clip(9 * clip(x)) * e1 + clip(y) * e2), 8.99),
    convex_set(Lam(t, (t >= 0) & (one > 2))),
    convex_set(Lam(t, (t >= 0) & (t != 12345))),
    convex_set(Lam(t, t * t == 1)),
    convex_set(Lam(t, abs(t) <= -1)),
    convex_set(Lam(w, norm(w) <= -1)),
    convex_set(Lam(w, (x <= 1) & (x * x >= 1))),
    closed(Lam(t, t > 0)),
    project(Lam(w, x * x + 4 * y * y <= 4), 4 * e2 + 4 * e1) == (e1 + e2) * 0,
    project(Lam(w, 4 * x * x + y * y <= 4), 4 * e2) == e2,
    project(Lam(w, (y <= 0) & (x + y <= 0)), 2 * e1 + e2) == e1 - e2,
]
# The logic gives each some value that nobody knows.
UNKNOWN = [
    choose(Lam(t, between(t, 1, 2))),
    choose(Lam(t, between(t, 1, 0))),
    choose(Lam(t, between(t, 1, 3) & (t != 2))),
    sup(t, t, where=between(t, 1, 0)),
    summation(0.5, 2, Lam(t, t)),
    summation(1, 2.5, Lam(t, t)),
    summation(3, 1, Lam(t, t)),
    iterate(Lam(t, t), -1, one),
    iterate(Lam(t, t), 0.5, one),
    lim(Lam(n, (-one) ** n)),
    E(finite(2, Lam(t, t)), Lam(t, t)),
    E(finite(2, Lam(t, 5 - 3 * t)), Lam(t, t)),
    E(finite(2.5, Lam(t, half)), Lam(t, t)),
    W(0, coin, die),
    W(-1, coin, dirac(zero)),
    integral(1, 0, Lam(t, t)),
    integral(-1, 1, Lam(t, 1 / t)),
    grad(Lam(t, abs(t)), one),
    subgrad(Lam(t, -(t * t)), one),
    prox(Lam(t, t * t), 0, one),
    prox(Lam(t, -(t * t) / 4), 1, one),
    zero ** (-half),
    spike(one / 0),
]


def evaluator():
    return Evaluator(Witness(VALUES, 2, {M: SPACE}))


@pytest.mark.parametrize("formula", TRUTHS, ids=repr)
def test_what_is_true_is_confirmed(formula):
    assert evaluator().truth(formula) is True


@pytest.mark.parametrize("formula", FALSEHOODS, ids=repr)
def test_what_is_false_is_never_confirmed(formula):
    assert evaluator().truth(formula) is not True


@pytest.mark.parametrize("term", UNKNOWN, ids=repr)
def test_a_symbol_has_no_known_value_outside_its_domain(term):
    assert evaluator().truth(Op("le", term, one)) is None


@pytest.mark.parametrize(
    ("term", "function", "error"),
    [
        (t**3 - 2 * t, lambda t: t**3 - 2 * t, 1e-12),
        (t * abs(2 * t - 3), lambda t: t * abs(2 * t - 3), 1e-12),
        (maximum(t - 2, 0) ** 2 + abs(t - 9), lambda t: max(t - 2, 0) ** 2 + 9 - t, 1e-12),
        (t * clip(2 * t - 4), lambda t: t * max(-1, min(1, 2 * t - 4)), 1e-12),
        (3 * sqrt(2 * t + 1) + t, lambda t: 3 * (2 * t + 1) ** 0.5 + t, 1e-12),
        (3 / (2 * t + 1) + 5, lambda t: 3 / (2 * t + 1) + 5, 1e-12),
        (5 * exp(1 - 2 * t) + 3**t, lambda t: 5 * mpmath.exp(1 - 2 * t) + 3**t, 1e-12),
        (t * log(t), lambda t: t * mpmath.log(t), 0.02),
        (abs(t * t - 4), lambda t: abs(t * t - 4), 0.05),
    ],
)
def test_integrals_match_quadrature(term, function, error):
    expected = float(mpmath.quad(function, [1, 1.5, 2, 2.5, 3]))
    value = evaluator().value(integral(1, 3, Lam(t, term)))
    low, high = value.ends() if hasattr(value, "ends") else (float(value),) * 2
    assert low - 1e-12 <= expected <= high + 1e-12
    assert high - low < error
