"""Limits of linearly recurrent sequences."""

import itertools
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from tests.models.long_run import average_value
from verify import REAL, Dist, E, Fun, Space, Var, converges, lim, series, summation, tends
from verify.logic.terms import Lam, Num
from verify.logic.vocabulary.decisions import discounted_value, expected_reward
from verify.logic.vocabulary.probability import dirac
from verify.models.mdp import Process
from verify.witness.evaluation import Evaluator, FiniteSpace, Law, Table, Undecided, Witness
from verify.witness.evaluation.recurrences import is_stable, limit, shortest_recurrence

S = Space("S")
c, x = Var("c", REAL), Var("x", S)
K, R = Var("K", Fun(S, Dist(S))), Var("R", Fun(S, REAL))
HALF = Fraction(1, 2)


def at(rate: Fraction) -> Evaluator:
    return Evaluator(Witness({c: rate}))


def on_chain(rows, rewards, discount=HALF) -> Evaluator:
    space = FiniteSpace.discrete(len(rows))
    laws = [Law(tuple(zip(space.points, row, strict=True))) for row in rows]
    tables = {
        variable: Table(tuple(zip(space.points, values, strict=True)), values[0])
        for variable, values in ((K, laws), (R, rewards))
    }
    return Evaluator(Witness({**tables, x: space.points[0], c: discount}, spaces={S: space}))


@pytest.mark.parametrize("rate", [Fraction(0), HALF, Fraction(-9, 10), Fraction(999, 1000)])
def test_geometric_series(rate):
    assert at(rate).value(series(0, lambda t: c**t)) == 1 / (1 - rate)
    assert at(rate).value(series(3, lambda t: c ** (t - 1))) == rate**2 / (1 - rate)
    assert at(rate).value(series(1, lambda t: t * c**t)) == rate / (1 - rate) ** 2


@pytest.mark.parametrize("rate", [Fraction(1), Fraction(-1), Fraction(1001, 1000)])
def test_a_series_that_diverges_is_undefined(rate):
    assert at(rate).truth(converges(lambda n: summation(0, n, lambda t: c**t))) is False
    assert at(rate).holds(series(0, lambda t: c**t) == HALF) is False


def test_terms_that_diverge_may_cancel():
    assert at(Fraction(2)).value(lim(lambda n: c ** (n + 1) - 2 * c**n + 7)) == 7
    assert at(HALF).truth(tends(lambda n: c**n, 1)) is False


def test_the_order_of_a_product_is_the_product_of_the_orders():
    def powers(n, bases):
        return sum(Num(Fraction(1, base)) ** n for base in bases)

    product = lim(lambda n: powers(n, (1, 2, 3, 5)) * powers(n, (1, 7, 11, 13)))
    assert at(HALF).value(product) == 1


@pytest.mark.parametrize(
    "sequence",
    [
        lambda n: expected_reward(lambda y: dirac(n), lambda y: y, n, c),
        lambda n: expected_reward(lambda y: dirac(y), lambda y: y, n, n),
        lambda n: expected_reward(lambda y: dirac(y), lambda y: n, n, c),
        lambda n: n**n,
    ],
)
def test_a_chain_or_a_base_that_changes_with_time_has_no_recurrence(sequence):
    with pytest.raises(Undecided, match="no linear recurrence"):
        limit(at(HALF).value(lim(sequence).args[0]))


@pytest.mark.parametrize("sequence", [lambda n: 1 / n, lambda n: c ** (n * n), lambda n: n**c])
def test_other_sequences_are_left_alone(sequence):
    with pytest.raises(Undecided):
        limit(at(HALF).value(lim(sequence).args[0]))


def test_a_periodic_chain_has_no_limit_but_has_a_value():
    swapping = on_chain([(0, 1), (1, 0)], (1, 0))
    assert swapping.truth(converges(lambda t: expected_reward(K, R, t, x))) is False
    assert swapping.value(discounted_value(K, R, c, x)) == Fraction(4, 3)


def test_a_reward_that_comes_late_is_not_missed():
    size = 7
    rows = [[int(j == min(i + 1, size - 1)) for j in range(size)] for i in range(size)]
    ladder = on_chain(rows, (0,) * (size - 1) + (1,))
    assert ladder.value(lim(lambda t: expected_reward(K, R, t, x))) == 1


@pytest.mark.parametrize("seed", range(10))
def test_chains_agree_with_linear_algebra(seed):
    random = Random(seed)
    size, discount = random.randint(1, 4), Fraction(random.randrange(10), 10)
    masses = [[random.randrange(3) + (i == j) for j in range(size)] for i in range(size)]
    rows = [tuple(Fraction(mass, sum(row)) for mass in row) for row in masses]
    rewards = tuple(Fraction(random.randint(-5, 5)) for _ in rows)
    process, policy = Process(rewards, tuple((row,) for row in rows)), (0,) * size
    chain, average = on_chain(rows, rewards, discount), average_value(rows, rewards)[0]
    value = process.discounted_value(policy, discount)[0]
    assert chain.value(discounted_value(K, R, c, x)) == value
    assert chain.value(lim(lambda t: expected_reward(K, R, t, x))) == average
    assert chain.value(lim(lambda t: E(K(x), lambda y: expected_reward(K, R, t, y)))) == average


def test_the_shortest_recurrence():
    assert shortest_recurrence([Fraction(n) for n in (1, 1, 2, 3, 5, 8)]) == [1, -1, -1]
    assert shortest_recurrence([Fraction(n) for n in (0, 0, 1, 0, 0, 0)]) == [1, 0, 0, 0]
    assert shortest_recurrence([Fraction(0)] * 4) == [1]


@pytest.mark.parametrize("seed", range(30))
def test_stability_is_that_of_the_roots(seed):
    random = Random(seed)
    tail = [Fraction(random.randint(-70, 70), 101) for _ in range(random.randint(1, 5))]
    roots = np.roots([1, *map(float, tail)])
    assert is_stable([Fraction(1), *tail]) == (max(abs(roots), default=0) < 1)


@pytest.mark.parametrize("seed", range(30))
def test_a_sum_of_geometric_terms_tends_to_the_weight_of_its_constant_one(seed):
    random = Random(seed)
    rates = random.sample([Fraction(k, 4) for k in range(-4, 6)], random.randint(1, 4))
    weights = {rate: random.choice([-2, -1, 1, 3]) for rate in rates}
    first, *others = (weight * Num(rate) ** c for rate, weight in weights.items())
    settles = all(-1 < rate <= 1 for rate in rates)
    sequence = at(HALF).value(Lam(c, sum(others, first)))
    assert limit(sequence) == (weights.get(1, 0) if settles else None)


def test_the_shortest_recurrence_is_no_longer_than_one_that_the_terms_obey():
    for a, b, first, second in itertools.product(map(Fraction, (-1, 0, 1, 2)), repeat=4):
        terms = [first, second]
        while len(terms) < 8:
            terms.append(a * terms[-1] + b * terms[-2])
        found = shortest_recurrence(terms[:4])
        assert len(found) <= 3
        assert not any(np.convolve(found, terms)[len(found) - 1 : len(terms)])


def test_a_walk_that_never_returns_has_no_recurrence():
    walk = lim(lambda n: expected_reward(lambda y: dirac(y + 1), lambda y: y, n, c))
    with pytest.raises(Undecided, match="a few known states"):
        limit(at(HALF).value(walk.args[0]))
