"""Spaces, couplings and mixtures, with POT and scipy as second opinions."""

from collections import Counter
from fractions import Fraction
from itertools import islice

import numpy as np
import ot
import pytest
from scipy.sparse.csgraph import shortest_path

from verify.models import duality, markov, measures, vectors
from verify.models.properties import test_property as run_property
from verify.models.spaces import finite_space
from verify.models.tape import Tape, seeds
from verify.witness.evaluation import Law, laws, points


def some_tapes(count=40):
    return map(Tape, islice(seeds(1), count))


def two_laws(tape):
    return [measures.finite_law(tape, lambda: vectors.vector(tape, 2)) for _ in range(2)]


def marginals(coupling):
    first, second = Counter(), Counter()
    for pair, mass in coupling.atoms:
        first[pair.first] += mass
        second[pair.second] += mass
    return [dict(first), dict(second)]


def as_arrays(law):
    return [np.array(column, dtype=float) for column in zip(*law.atoms, strict=True)]


def test_a_finite_space_is_its_own_shortest_path_metric():
    for tape in some_tapes():
        table = np.array(finite_space(tape).distances, dtype=float)
        assert np.count_nonzero(table) == len(table) * (len(table) - 1)
        np.testing.assert_allclose(shortest_path(table), table)


@pytest.mark.parametrize("order", [Fraction(1), Fraction(2), Fraction(3), Fraction(1, 2)], ids=str)
def test_the_best_coupling_and_the_distance_agree_with_pot(order):
    for tape in some_tapes():
        first, second = two_laws(tape)
        (xs, a), (ys, b) = as_arrays(first), as_arrays(second)
        costs = np.linalg.norm(xs[:, None] - ys[None], axis=2) ** float(order)
        least = ot.emd2(a, b, costs)
        best = measures.best_coupling(first, second, order)
        assert marginals(best) == [dict(first.atoms), dict(second.atoms)]
        cost = laws.expectation(best, lambda z: points.distance_power(z.first, z.second, order))
        np.testing.assert_allclose(float(cost), least)
        np.testing.assert_allclose(float(laws.wasserstein(order, first, second)) ** order, least)


def test_corner_couplings_have_their_marginals():
    for tape in some_tapes():
        first, second = two_laws(tape)
        coupling = measures.corner_coupling(measures.shuffled(tape, first), second)
        assert marginals(coupling) == [dict(first.atoms), dict(second.atoms)]


def test_mixtures_and_affine_images_have_their_moments():
    third = Fraction(1, 3)
    for tape in some_tapes():
        first, second = two_laws(tape)
        mixed = measures.mixture([(first, third), (second, 1 - third)])
        means = [np.array(measures.mean(law)) for law in (first, second, mixed)]
        assert list(means[0] + 2 * means[1]) == list(3 * means[2])
        image = measures.affine_image(mixed, Fraction(3), (Fraction(1), Fraction(2)))
        assert measures.mean(image) == (1, 2)
        second_moment = [laws.expectation(law, points.square) for law in (mixed, image)]
        assert second_moment[1] - 5 == 9 * (second_moment[0] - means[2] @ means[2])


def test_duality_holds_and_needs_all_the_steepest_functions(monkeypatch):
    assert run_property(duality.kantorovich_rubinstein).passed
    every = duality.steepest_functions
    monkeypatch.setattr(duality, "steepest_functions", lambda space: every(space)[:1])
    assert run_property(duality.kantorovich_rubinstein).failure


def test_the_invariant_law_of_a_finite_chain():
    zero, one, half = Fraction(0), Fraction(1), Fraction(1, 2)
    kernel = {zero: laws.dirac(one), one: Law(((zero, half), (one, half)))}
    law = markov.invariant_law(lambda start: laws.bind(start, kernel.get), [zero, one])
    assert dict(law.atoms) == {zero: Fraction(1, 3), one: Fraction(2, 3)}


def test_an_enclosure_holds_the_moments_of_the_uniform_law():
    """Halving and adding a fair bit leaves the uniform law on [0, 1] unchanged."""
    half = Fraction(1, 2)

    def step(law):
        return laws.bind(law, lambda x: Law(((x * half, half), ((x + 1) * half, half))))

    assert markov.settled(step, laws.dirac(half)) is None
    enclosed = markov.enclosure(step, half, atoms=64)
    for power in (1, 2, 3):
        low, high = laws.expectation(enclosed, lambda x, n=power: x.whole_power(n)).ends()
        assert low < Fraction(1, power + 1) < high < low + Fraction(1, 50)


def test_a_cycle_gives_a_stationary_law():
    law = markov.settled(lambda law: laws.push(law, lambda x: -x), laws.dirac(Fraction(5)))
    assert dict(law.atoms) == {5: Fraction(1, 2), -5: Fraction(1, 2)}
