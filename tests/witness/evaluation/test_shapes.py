import random
from fractions import Fraction

import pytest

from verify.logic.sorts import REAL, VEC
from verify.logic.symbols import function, variables
from verify.logic.vocabulary.analysis import bounded, inf, summation
from verify.logic.vocabulary.arithmetic import ZERO, dot, exp, log, maximum, minimum, norm, sqrt
from verify.logic.vocabulary.functions import (
    argmin,
    closed,
    convex,
    convex_set,
    differentiable,
    grad,
    holder,
    huber,
    is_subgradient,
    lipschitz,
    logistic,
    minimises,
    project,
    prox,
    smooth,
    squared_hinge,
    strongly_convex,
)
from verify.logic.vocabulary.logic import forall, ite
from verify.witness.evaluation import Evaluator, Witness

u, e1, e2, x, y = variables("u e1 e2 x y", VEC)
BASE = {u: (3, 4), e1: (1, 0), e2: (0, 1)}
SLIGHTLY = Fraction(1, 10**9)


def on_vectors(body):
    return function(body, VEC)


def on_numbers(body):
    return function(body, REAL)


def holds(formula):
    return Evaluator(Witness(BASE, 2)).holds(formula)


ridge = on_vectors(lambda w: huber(dot(u, w) - 1))
bowl = on_vectors(lambda w: dot(e1, w) ** 2 + 3 * dot(e2, w) ** 2 + dot(u, w))
cost = on_vectors(lambda w: norm(w) ** 2 / 2 + summation(1, 2, lambda i: i * ridge(w)) / 3)
cone = on_vectors(lambda w: 2 * norm(w - u))
vee = on_vectors(lambda w: abs(dot(e1, w)) + abs(dot(e2, w)))
roof = on_vectors(lambda w: maximum(dot(e1, w), maximum(dot(e2, w), -dot(e1, w))))
log_loss = on_vectors(lambda w: logistic(dot(u, w)))
round_huber = on_vectors(lambda w: huber(norm(w - u) / 2))

LEAST_CONSTANTS = [
    (smooth, ridge, 25),
    (smooth, bowl, 6),
    (smooth, on_vectors(lambda w: dot(u, w) ** 2), 50),
    (smooth, cost, 26),
    (smooth, log_loss, Fraction(25, 4)),
    (smooth, round_huber, Fraction(1, 4)),
    (smooth, on_vectors(lambda w: squared_hinge(dot(u, w))), 25),
    (smooth, on_vectors(lambda w: cost(w) - norm(w - u) ** 2 / 2), 25),
    (smooth, on_numbers(lambda t: maximum(t, 0) ** 2), 2),
    (smooth, on_numbers(lambda t: log(1 + exp(t))), Fraction(1, 4)),
    (smooth, on_numbers(lambda t: sqrt(1 + t**2)), 1),
    (smooth, on_numbers(lambda t: t**2 / 2 - 3 * huber(t)), 2),
    (lipschitz, ridge, 5),
    (lipschitz, log_loss, 5),
    (lipschitz, cone, 2),
    (lipschitz, roof, 1),
    (lipschitz, round_huber, Fraction(1, 2)),
    (lipschitz, on_vectors(lambda w: dot(e1, w) * u + e2), 5),
    (lipschitz, on_vectors(lambda w: w - grad(cost, w) / 26), Fraction(25, 26)),
    (lipschitz, on_vectors(lambda w: w - grad(cost, w) / 2), 12),
]


@pytest.mark.parametrize(("member", "f", "constant"), LEAST_CONSTANTS)
def test_constants_are_tight(member, f, constant):
    assert holds(member(f, constant)) is True
    assert holds(member(f, constant - SLIGHTLY)) is False


@pytest.mark.parametrize(("f", "modulus"), [(bowl, 2), (cost, 1), (ridge, 0), (vee, 0), (cone, 0)])
def test_moduli_are_tight(f, modulus):
    assert holds(strongly_convex(f, modulus)) is True
    assert holds(strongly_convex(f, modulus + SLIGHTLY)) is False


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (convex(roof), True),
        (convex(on_numbers(lambda t: (t - 1) ** 4 + exp(-t))), True),
        (convex(on_numbers(lambda t: t**3)), False),
        (convex(on_numbers(lambda t: -abs(t))), False),
        (convex(on_numbers(lambda t: minimum(t**2, 1))), False),
        (convex(on_numbers(lambda t: sqrt(abs(t)))), False),
        (convex(on_numbers(lambda t: abs(t**2 - 1))), False),
        (convex(on_numbers(lambda t: 1 / t**2)), False),
        (convex(on_vectors(lambda w: dot(e1, w) * dot(e2, w))), False),
        (differentiable(cone), False),
        (differentiable(on_numbers(lambda t: abs(t) ** 2)), True),
        (smooth(on_numbers(lambda t: abs(t)), 100), False),
        (smooth(on_numbers(lambda t: exp(t)), 100), False),
        (smooth(ridge, -1), False),
        (lipschitz(bowl, 10**6), False),
        (holder(on_numbers(lambda t: grad(on_numbers(lambda s: huber(s)), t)), 0.5, 2), True),
        (holder(on_numbers(lambda t: t), 2, 5), False),
        (bounded(on_vectors(lambda w: grad(ridge, w))), True),
        (bounded(bowl), False),
        (forall(x, norm(grad(ridge, x)) <= 5), True),
        (forall(x, norm(grad(log_loss, x)) <= 5), True),
        (forall(x, norm(grad(ridge, x)) <= 4.99), False),
        (is_subgradient(vee, ZERO, e1 - e2 / 2), True),
        (is_subgradient(vee, ZERO, 1.01 * e1), False),
        (is_subgradient(vee, e1, e1 + e2), True),
        (is_subgradient(vee, e1, e2), False),
        (is_subgradient(cone, u, 2 * u / 5), True),
        (is_subgradient(cone, u, 2.01 * u / 5), False),
        (is_subgradient(roof, e1 + e2, (e1 + e2) / 2), True),
        (minimises(on_numbers(lambda t: -(t**2)), 0), False),
        (minimises(on_numbers(lambda t: t**3), 0), False),
        (grad(cost, argmin(cost)) == 0, True),
        (inf(x, bowl(x)) == -Fraction(43, 12), True),
        (prox(vee, 3.5, u) == e2 / 2, True),
        (prox(cone, 1, ZERO) == 2 * u / 5, True),
        (prox(cost, 2, u) + 2 * grad(cost, prox(cost, 2, u)) == u, True),
        (prox(cost, 0, u) == u, False),
        (project(on_vectors(lambda w: norm(w) <= 1), e1 + e2) == (e1 + e2) / sqrt(2), True),
        (project(on_vectors(lambda w: dot(u, w) <= 0), u) == 0, True),
        (
            project(on_vectors(lambda w: (dot(e1, w) <= 1) & (abs(dot(e2, w)) <= 1)), u) == e1 + e2,
            True,
        ),
        (convex_set(on_vectors(lambda w: norm(w) >= 1)), False),
        (convex_set(on_numbers(lambda t: (t >= 1) & (t <= 0))), False),
        (convex(on_numbers(lambda t: (t - 1) ** 4 + abs(t))), True),
        (closed(on_numbers(lambda t: t >= 1)), True),
        (squared_hinge(-2) == 4.5, True),
        (abs(logistic(2) - log(1 + exp(-2))) < SLIGHTLY, True),
        (project(on_numbers(lambda t: 4 * t <= 1), 0.375) == 0.25, True),
    ],
)
def test_known_answers(formula, expected):
    assert holds(formula) is expected


@pytest.mark.parametrize(
    "formula",
    [
        convex_set(on_vectors(lambda w: norm(w) < 1)),
        convex(on_numbers(lambda t: ite(t == 12345, 1, 0))),
        differentiable(on_numbers(lambda t: abs(abs(t) - 7))),
        smooth(on_numbers(lambda t: huber(abs(t) + 1)), 10),
        minimises(on_numbers(lambda t: t**2 - t**4 / 10**30), 0),
        lipschitz(on_numbers(lambda t: t**2 / 10**30), 1),
        minimises(on_numbers(lambda t: abs(t) - 2 * abs(abs(t) + t)), 0),
        forall(x, convex(on_vectors(lambda w: dot(w, w) - dot(e1, x) * dot(e1, w) ** 2))),
        convex(on_vectors(lambda w: exp(-huber(dot(e1, w)) - abs(dot(e2, w))))),
        holder(on_numbers(lambda t: minimum(t, 0)), 0.5, 100),
        lipschitz(on_vectors(lambda w: huber(dot(e1, w)) * e1 + huber(9 * dot(e2, w)) * e2), 8.9),
        lipschitz(on_vectors(lambda w: abs(dot(e1, w)) * e1 - 9 * abs(dot(e2, w)) * e2), 8.9),
        ~lipschitz(
            on_numbers(lambda t: (5 * t - 5 * maximum(t, 0)) * e1 - 5 * minimum(t, 0) * e1), 1
        ),
    ],
)
def test_what_is_false_is_never_confirmed(formula):
    assert holds(formula) is not True


def random_function(rng):
    def small():
        return Fraction(rng.randint(-4, 4), 2)

    def term(w):
        z = small() * dot(e1, w) + small() * dot(e2, w) + small()
        terms = [z, z**2, huber(z), squared_hinge(z), logistic(z), abs(z), huber(norm(w - u))]
        terms += [maximum(z, dot(e1, w)), norm(w), sqrt(1 + z**2), huber(huber(z) - 1)]
        return Fraction(rng.randint(-1, 4), 2) * rng.choice(terms)

    return on_vectors(lambda w: term(w) + term(w))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_a_confirmed_class_meets_its_definition_at_random_points(seed):
    rng = random.Random(seed)
    f, L = random_function(rng), rng.choice([1, 3, 9])
    step = on_vectors(lambda w: w - grad(f, w) / 4)
    definitions = {
        convex(f): f((x + y) / 2) <= (f(x) + f(y)) / 2,
        strongly_convex(f, 0.5): f((x + y) / 2) <= (f(x) + f(y)) / 2 - norm(x - y) ** 2 / 16,
        lipschitz(f, L): abs(f(x) - f(y)) <= L * norm(x - y),
        smooth(f, L): norm(grad(f, x) - grad(f, y)) <= L * norm(x - y),
        lipschitz(step, 1): norm(step(x) - step(y)) <= norm(x - y),
        minimises(f, ZERO): f(ZERO) <= f(x),
    }
    confirmed = [meaning for member, meaning in definitions.items() if holds(member)]
    for _ in range(10):
        at = {v: tuple(Fraction(rng.randint(-30, 30), 8) for _ in range(2)) for v in (x, y)}
        evaluator = Evaluator(Witness(BASE | at, 2))
        assert all(evaluator.truth(meaning) is not False for meaning in confirmed)


@pytest.mark.parametrize(
    "f",
    [
        cost,
        log_loss,
        round_huber,
        on_vectors(lambda w: exp(dot(e1, w) * dot(e2, w)) / (1 + norm(w) ** 2)),
        on_vectors(lambda w: log(2 + dot(u, w) ** 4) + (1 + norm(w) ** 2) ** 0.3 + 2 ** dot(e1, w)),
    ],
)
@pytest.mark.parametrize("point", [(Fraction(1, 7), Fraction(-1, 9)), (2, 3), (-1, Fraction(1, 3))])
def test_gradients_match_finite_differences(f, point):
    evaluator = Evaluator(Witness({**BASE, x: point}, 2))
    for unit in (e1, e2):
        difference = (f(x + SLIGHTLY * unit) - f(x - SLIGHTLY * unit)) / (2 * SLIGHTLY)
        assert evaluator.holds(abs(dot(grad(f, x), unit) - difference) < 10 * SLIGHTLY)
