import random
from fractions import Fraction

import pytest

from verify.kernel import numbers
from verify.logic.sorts import REAL, VEC, Dist, Fun, Pair, Space
from verify.logic.symbols import variables
from verify.logic.terms import Var
from verify.logic.vocabulary.analysis import inf, sup
from verify.logic.vocabulary.arithmetic import dist, norm, sqrt
from verify.logic.vocabulary.functions import lipschitz
from verify.logic.vocabulary.logic import exists, fst, snd
from verify.logic.vocabulary.probability import (
    E,
    W,
    almost_surely,
    average,
    coupling,
    dirac,
    finite,
    mean,
    mixture,
    product,
    push,
    sigma,
    uniform,
)
from verify.witness.evaluation import (
    Evaluator,
    FiniteSpace,
    Law,
    Table,
    Undecided,
    Witness,
    transport,
)

X, Y = variables("X Y", Dist(VEC))
HALF = Fraction(1, 2)
die, coin = uniform(6), uniform(2)
gamma = Var("gamma", Dist(Pair(REAL, REAL)))
gap = E(gamma, lambda z: abs(fst(z) - snd(z)))


def random_law(rng, dimension):
    weights = [rng.randint(1, 9) for _ in range(rng.randint(1, 9))]
    points = [tuple(rng.randint(-9, 9) for _ in range(dimension)) for _ in weights]
    return Law(tuple((p, Fraction(w, sum(weights))) for p, w in zip(points, weights, strict=True)))


@pytest.mark.parametrize("order", [0.5, 1, 2, 3])
@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_wasserstein_distances_match_pot(order, dimension):
    import numpy as np
    import ot

    rng = random.Random(f"{order} {dimension}")
    for _ in range(8):
        first, second = random_law(rng, dimension), random_law(rng, dimension)
        costs = [
            [np.linalg.norm(np.subtract(x, y)) for y, _ in second.atoms] for x, _ in first.atoms
        ]
        weights = (np.array([float(w) for _, w in law.atoms]) for law in (first, second))
        expected = ot.emd2(*weights, np.array(costs) ** order) ** (1 / order)
        value = Evaluator(Witness({X: first, Y: second}, dimension)).value(W(order, X, Y))
        assert float(value) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (mean(die) == 3.5, True),
        (sigma(die) == sqrt(Fraction(35, 12)), True),
        (sigma(average(die, 3)) ** 2 == sigma(die) ** 2 / 3, True),
        (mixture(2, lambda i: HALF, lambda i: dirac(i)) == coin, True),
        (push(die, lambda i: 7 - i) == die, True),
        (push(coin, lambda i: sqrt(i)) == coin, False),
        (coupling(product(die, coin), die, coin), True),
        (coupling(product(die, coin), coin, die), False),
        (almost_surely(die, lambda i: i <= 6), True),
        (almost_surely(die, lambda i: i <= 5), False),
        (finite(2, lambda i: i) == finite(2, lambda i: i), False),
        (E(die, lambda i: 1 / i) > 0, True),  # the function is undefined only on a null set
        (E(die, lambda i: 1 / (i - 1)) > 0, False),
        (W(0, die, coin) >= 0, False),
        (dirac(sqrt(2)) == push(coin, lambda i: sqrt(2) + 0 * i), True),
        (dirac(sqrt(2)) == dirac(sqrt(3)), False),
        (inf(gamma, gap, where=coupling(gamma, die, coin)) == W(1, die, coin), True),
        (sup(gamma, gap, where=coupling(gamma, coin, coin)) == 1, True),
        (exists(gamma, gap <= 2, where=coupling(gamma, die, coin)), True),
    ],
)
def test_known_answers(formula, expected):
    assert Evaluator(Witness({})).holds(formula) is expected


def test_a_finite_space_is_enumerated():
    M = Space("M")
    space = FiniteSpace(((0, 1, 3), (1, 0, 2), (3, 2, 0)))
    a, b, c = space.points
    phi, D, x = Var("phi", Fun(M, M)), Var("D", Dist(M)), Var("x", M)
    values = {phi: Table(((c, b),), a), D: Law(((a, HALF), (c, HALF)))}
    evaluator = Evaluator(Witness(values, spaces={M: space}))
    assert evaluator.holds(exists(x, phi(x) == x, where=dist(x, phi(x)) > 0)) is False
    assert evaluator.holds(lipschitz(phi, HALF)) is True
    assert evaluator.holds(lipschitz(phi, 0.49)) is False
    assert evaluator.value(W(1, D, push(D, phi))) == 1
    assert evaluator.value(sup(x, dist(x, phi(x)))) == 2


def test_boxes_give_enclosures():
    boxes = Law((((numbers.between(0, 1),), HALF), ((numbers.between(4, 5),), HALF)))
    evaluator = Evaluator(Witness({X: boxes, Y: Law((((0,), HALF), ((2,), HALF)))}), lenient=True)
    assert evaluator.value(norm(mean(X))).ends() == (2, 3)
    assert evaluator.value(W(1, X, Y)).ends() == (1, 2)
    assert evaluator.truth(W(1, X, Y) <= 1.5) is None


@pytest.mark.parametrize(
    ("flow", "sources", "sinks"),
    [
        pytest.param([{1: 1}, {0: 1}], [0, 0], [1, 1], id="dearer than the dual"),
        pytest.param([{1: 1}, {0: 1}], [0, 0], [2, 2], id="the dual is infeasible"),
        pytest.param([{0: 2, 1: -1}, {0: -1, 1: 2}], [0, 0], [0, 0], id="a negative amount"),
        pytest.param([{0: 1}, {}], [0, 0], [1, 0], id="mass is lost"),
    ],
)
def test_the_solver_of_a_transport_problem_is_not_believed(monkeypatch, flow, sources, sinks):
    halves, costs = [HALF, HALF], [[Fraction(1), Fraction(2)], [Fraction(2), Fraction(1)]]
    assert transport.transport(halves, halves, costs)[0] == 1
    monkeypatch.setattr(transport, "_solve", lambda *_: (flow, sources, sinks))
    with pytest.raises(Undecided, match="not shown to be optimal"):
        transport.transport(halves, halves, costs)


@pytest.mark.parametrize(
    ("costs", "flow"),
    [
        pytest.param([[0, 2], [0, 2]], [{0: 1, 1: 1}, {}], id="one sink takes all"),
        pytest.param([[0, 0], [2, 2]], [{0: 1}, {0: 1}], id="one source gives all"),
    ],
)
def test_a_plan_that_is_free_has_to_have_both_marginals(monkeypatch, costs, flow):
    halves = [HALF, HALF]
    assert transport.transport(halves, halves, costs)[0] == 1
    monkeypatch.setattr(transport, "_solve", lambda *_: (flow, [0, 0], [0, 0]))
    with pytest.raises(Undecided, match="not shown to be optimal"):
        transport.transport(halves, halves, costs)
