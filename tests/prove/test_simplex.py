"""Exact linear programming, checked against its own certificates."""

import random

import pytest
from flint import fmpq

from verify.prove import simplex
from verify.prove.simplex import Sign, Tableau


def random_constraints(seed, unknowns, count):
    rng = random.Random(seed)
    return [
        (
            {k: fmpq(rng.choice([-3, -2, -1, 1, 2, 3])) for k in rng.sample(range(unknowns), 3)},
            rng.choice([Sign.POSITIVE, Sign.NONNEGATIVE, Sign.NONNEGATIVE]) if i else Sign.ZERO,
        )
        for i in range(count)
    ]


def is_farkas(constraints, weights):
    total = {}
    for index, weight in weights.items():
        for key, c in constraints[index][0].items():
            total[key] = total.get(key, 0) + weight * c
    signs = [(constraints[index][1], weight) for index, weight in weights.items()]
    return (
        not any(total.values())
        and all(weight > 0 for sign, weight in signs if sign is not Sign.ZERO)
        and any(sign is Sign.POSITIVE for sign, _ in signs)
    )


def test_every_answer_is_a_point_or_a_certificate():
    answers = set()
    for seed in range(60):
        constraints = random_constraints(seed, unknowns=6, count=10)
        tableau = Tableau(constraints)
        weights = tableau.conflict()
        answers.add(weights is None)
        assert (simplex.conflict(constraints) is None) == (weights is None)
        if weights is not None:
            assert is_farkas(constraints, weights)
            continue
        for form, sign in constraints:
            value = tableau.value(form)
            assert (value == 0, value >= 0, value > 0)[sign]
    assert answers == {True, False}


def test_a_large_problem_still_gets_exact_multipliers():
    constraints = random_constraints(0, unknowns=40, count=2 * simplex.MAX_EXACT_CONSTRAINTS)
    assert is_farkas(constraints, simplex.conflict(constraints))


def test_a_copy_leaves_the_original_alone():
    original = Tableau([({"x": fmpq(1)}, Sign.POSITIVE)])
    assert original.conflict() is None
    copy = original.copy()
    copy.add({"x": fmpq(-1)}, Sign.NONNEGATIVE)
    assert copy.conflict() == {0: 1, 1: 1}
    assert original.conflict() is None


def test_the_number_of_pivots_can_be_limited():
    with pytest.raises(simplex.Stalled):
        Tableau(random_constraints(1, unknowns=6, count=10)).conflict(max_pivots=1)


def test_only_equations_get_negative_weights():
    x, target = ({"x": fmpq(2)}, Sign.NONNEGATIVE), ({"x": fmpq(-1), "y": fmpq(1)}, Sign.POSITIVE)
    both = {"x": fmpq(1), "y": fmpq(1)}
    assert simplex.conflict([x, (both, Sign.NONNEGATIVE), target]) is None
    weights = simplex.conflict([x, (both, Sign.ZERO), target])
    assert weights[0] == -weights[1] == weights[2] > 0
