"""Function models against formulas written out in floating point, and maps against their rates."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice, product

import numpy as np
import pytest

from verify import REAL, VEC, Fun, Var
from verify.kernel.numbers import at_most
from verify.models import functions, vectors
from verify.models.functions import Shape, function_in, model, moved, tilted
from verify.models.maps import lipschitz_map
from verify.models.tape import Tape, seeds
from verify.witness.evaluation import Evaluator, Witness
from verify.witness.evaluation.classes import shape

WRITTEN_OUT = {
    functions.HUBER: lambda t: t * t / 2 if abs(t) <= 1 else abs(t) - 1 / 2,
    functions.SQUARED_HINGE: lambda t: max(t, 0) ** 2 / 2,
    functions.LOGISTIC: lambda t: np.logaddexp(0, -4 * t) / 4,
    functions.ABSOLUTE: abs,
    functions.HINGE: lambda t: max(t, 0),
}


def evaluated(formula, dimension, result=REAL):
    f = Var("f", Fun(VEC, result))
    return Evaluator(Witness({f: formula}, dimension)).value(f)


def some_tapes(count):
    return map(Tape, islice(seeds(0), count))


def square(vector):
    return vectors.inner(vector, vector)


@pytest.mark.parametrize("profile", WRITTEN_OUT, ids=lambda profile: profile.name)
def test_a_profile_has_its_values_and_constants(profile):
    f = evaluated(model((Shape((0,), (0,), 0, 0, profile, rise=1, width=1), (1,))), 1)
    step = Fraction(1, 32)
    grid = [k * step for k in range(-192, 193)]
    values = np.array([WRITTEN_OUT[profile](float(t)) for t in grid])
    np.testing.assert_allclose([float(f((t,))) for t in grid], values)
    slopes = np.diff(values) / float(step)
    bends = np.diff(slopes) / float(step)
    assert bends.min() >= 0
    # A finite constant is nearly reached on the grid, and an infinite one is plainly exceeded.
    for constant, seen in (
        (None if profile.is_steep else 1, abs(slopes).max()),
        (None if profile.has_kink else 1, bends.max()),
    ):
        assert seen > 5 if constant is None else 0.99 * constant < seen <= constant
    assert profile.has_bottom == (WRITTEN_OUT[profile](0) == values.min())


@pytest.mark.parametrize(("convexity", "steepness"), [(0, None), (1, None), (0, 2), (None, 2)])
def test_members_meet_the_definition_of_their_class_and_some_attain_it(convexity, steepness):
    smoothness, attained = Fraction(3), set()
    wanted = (convexity and Fraction(convexity), smoothness, steepness and Fraction(steepness))
    for tape in some_tapes(30):
        f = evaluated(function_in(tape, wanted, vectors.direction(tape, 2)), 2)
        for x, y in combinations([vectors.vector(tape, 2) for _ in range(3)], 2):
            step, slope = vectors.minus(y, x), shape(f).gradient(x)
            above = f(y) - f(x) - vectors.inner(slope, step)
            if type(above) is Fraction and any(step):
                least = -smoothness if convexity is None else convexity
                assert least <= 2 * above / square(step) <= smoothness
                assert not steepness or square(slope) <= steepness**2
                attained |= {2 * above / square(step), square(slope)}
    assert steepness**2 in attained if steepness else {convexity, smoothness} <= attained


def test_a_member_is_least_at_the_minimiser_asked_for():
    for tape in some_tapes(30):
        best = vectors.vector(tape, 2)
        f = evaluated(function_in(tape, [None] * 3, vectors.axis(2), minimiser=best), 2)
        assert all(
            at_most(f(best), f(vectors.plus(best, d))) for d in product((-1, 0, 1), repeat=2)
        )


def test_moving_and_tilting():
    bent = Shape((2, 1), (1, 0), 3, 0, functions.HUBER, rise=1, width=2)
    formula = model(
        (bent, (Fraction(3, 5), Fraction(4, 5))), (replace(bent, centre=(0, 2)), (1, 0))
    )
    x, by = (Fraction(5), Fraction(-2)), (Fraction(1, 2), Fraction(3))
    value = evaluated(formula, 2)(x)
    assert evaluated(moved(formula, by), 2)(vectors.plus(x, by)) == value
    slanted, plain, y = evaluated(tilted(formula, by), 2), evaluated(formula, 2), vectors.zero(2)
    assert slanted(x) - slanted(y) == value - plain(y) + vectors.inner(by, x)


def test_a_tilted_parabola_is_one_with_another_centre():
    parabola = model((Shape((3, 3), (1, 0), 0, 5), (1, 0)))
    slanted = tilted(parabola, (Fraction(6), Fraction(-3)))
    assert slanted.term is parabola.term and list(slanted.values.values()) == [(-1, 1)]


def test_a_map_has_its_constant_as_its_largest_singular_value():
    constant, norms = Fraction(2, 3), []
    for tape in some_tapes(30):
        phi = evaluated(lipschitz_map(tape, constant, 3), 3, VEC)
        columns = [vectors.minus(phi(vectors.axis(3, k)), phi(vectors.zero(3))) for k in range(3)]
        norms.append(np.linalg.norm(np.array(columns, dtype=float), 2))
    np.testing.assert_allclose(max(norms), float(constant))


def test_directions_have_length_one():
    assert {square(vectors.direction(tape, 4)) for tape in some_tapes(50)} == {1}
