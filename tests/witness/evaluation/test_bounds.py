"""Linear algebra and bounds on derivatives, against matrices that are written out."""

from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest

from verify.witness.evaluation import Undecided, algebra, bounds
from verify.witness.evaluation.forms import Coordinate
from verify.witness.evaluation.profiles import CLIP, SIGMOID, absolute, huber

UNKNOWNS = [Coordinate() for _ in range(3)]
x, y, z = POINT = [unknown.form for unknown in UNKNOWNS]
SLIGHTLY = Fraction(1, 10**9)


def test_the_curvature_of_a_quadratic_and_a_ridge():
    lower, upper = bounds.curvature(x * x + 3 * x * y - 2 * huber(y - 2 * z), UNKNOWNS)
    assert lower == [[2, 3, 0], [3, -2, 4], [0, 4, -8]]
    assert upper == [[2, 3, 0], [3, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize(
    ("form", "slope"),
    [(-2 * absolute(3 * x + 4 * y), 10), (SIGMOID(8 * x), 2), (x + huber(3 * absolute(x) - 1), 4)],
)
def test_the_steepest_slope(form, slope):
    assert bounds.steepness(form, UNKNOWNS) == slope


@pytest.mark.parametrize("symmetric_lines", [False, True])
@pytest.mark.parametrize("symmetric_ridges", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_the_norm_of_a_jacobian_is_that_of_its_worst_corner(
    seed, symmetric_ridges, symmetric_lines
):
    """The map is Aw + Σ b·clip(a·w), and each clip has slope 0 or 1."""
    rng = Random(seed)

    def row():
        return [Fraction(rng.choice([-2, -1, 0, 0, 1, 2])) for _ in UNKNOWNS]

    linear = np.array([row() for _ in UNKNOWNS])
    linear = linear + linear.T if symmetric_lines else linear
    inners = [np.array([Fraction(size), *row()[1:]]) for size in (1, 2)]
    outers = [rng.choice([-1, 1]) * a if symmetric_ridges else np.array(row()) for a in inners]
    ridges = [CLIP(algebra.dot(a, POINT)) for a in inners]
    forms = [
        algebra.dot(line, POINT) + algebra.dot(weights, ridges)
        for line, *weights in zip(linear, *outers, strict=True)
    ]
    first, second = map(np.outer, outers, inners)
    corners = (linear + s * first + t * second for s, t in product((0, 1), repeat=2))
    norm = Fraction(max(np.linalg.norm(corner.astype(float), 2) for corner in corners))
    assert bounds.jacobians_within(forms, UNKNOWNS, norm + SLIGHTLY) is True
    assert bounds.jacobians_within(forms, UNKNOWNS, norm - SLIGHTLY) is False


@pytest.mark.parametrize("seed", range(40))
def test_a_system_is_solved_just_if_its_right_side_adds_no_rank(seed):
    rng = Random(seed)
    width, height = rng.randint(1, 3), rng.randint(1, 4)
    rows = np.array([[rng.randint(-1, 1) for _ in range(width + 1)] for _ in range(height)])
    exact = rows.astype(object) * Fraction(1)
    matrix, right = exact[:, :-1], exact[:, -1]
    solution = algebra.solve(matrix, right)
    if np.linalg.matrix_rank(rows) > np.linalg.matrix_rank(rows[:, :-1]):
        assert solution is None
    else:
        assert list(matrix @ solution) == list(right)


def test_an_empty_sum_is_zero():
    assert algebra.total([]) == 0


@pytest.mark.parametrize("known", [0, 1])
def test_a_coefficient_may_not_depend_on_another_unknown(known):
    with pytest.raises(Undecided):
        bounds.Parts(x * y, [UNKNOWNS[known]])


def test_many_ridges_are_bounded_only_in_a_gradient_map():
    ridges = algebra.total(CLIP(x + Fraction(k)) for k in range(9))
    assert bounds.jacobians_within([ridges], UNKNOWNS[:1], Fraction(9)) is True
    assert bounds.jacobians_within([ridges], UNKNOWNS, Fraction(9)) is False
