"""Exact values of decision processes, against linear programming and matrix powers."""

from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest
from scipy.optimize import linprog

from tests.models.long_run import average_value
from verify.models.mdp import Process

SEEDS = range(12)


def random_process(seed: int) -> tuple[Process, Fraction]:
    """Half the entries are 0, so that some chains are periodic or fall apart."""
    random = Random(seed)
    size = random.randint(1, 4)

    def row() -> tuple[Fraction, ...]:
        masses = [random.choice((0, 0, 1, 3)) for _ in range(size)]
        masses[random.randrange(size)] += not any(masses)
        return tuple(Fraction(mass, sum(masses)) for mass in masses)

    rewards = tuple(Fraction(random.randint(-5, 5)) for _ in range(size))
    actions = tuple(tuple(row() for _ in range(random.randint(1, 3))) for _ in range(size))
    return Process(rewards, actions), Fraction(random.randrange(10), 10)


def policies(process: Process) -> list[tuple[int, ...]]:
    return list(product(*(range(len(rows)) for rows in process.actions)))


def floats(values: object) -> np.ndarray:
    return np.array(values, dtype=float)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_optimal_value_solves_the_linear_programme(seed):
    process, discount = random_process(seed)
    size = len(process.rewards)
    pairs = [(state, row) for state, rows in enumerate(process.actions) for row in rows]
    solution = linprog(
        np.ones(size),
        A_ub=[float(discount) * floats(row) - np.eye(size)[state] for state, row in pairs],
        b_ub=[-float(process.rewards[state]) for state, _ in pairs],
        bounds=(None, None),
    )
    assert floats(process.optimal_value(discount)) == pytest.approx(solution.x, abs=1e-7)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_optimal_value_is_the_best_of_all_policies(seed):
    process, discount = random_process(seed)
    values = [process.discounted_value(policy, discount) for policy in policies(process)]
    assert process.optimal_value(discount) == tuple(map(max, zip(*values, strict=True)))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_values_of_a_policy_agree_with_matrix_powers(seed):
    process, discount = random_process(seed)
    policy, rewards = policies(process)[-1], floats(process.rewards)
    chain = [rows[action] for rows, action in zip(process.actions, policy, strict=True)]
    step = floats(chain)
    summed = sum(np.linalg.matrix_power(float(discount) * step, t) @ rewards for t in range(300))
    assert floats(process.discounted_value(policy, discount)) == pytest.approx(summed, abs=1e-9)
    # The lazy chain has the same average value, and its powers converge.
    settled = np.linalg.matrix_power((np.eye(len(step)) + step) / 2, 4096) @ rewards
    assert floats(average_value(chain, process.rewards)) == pytest.approx(settled, abs=1e-9)


def test_a_discount_of_one_is_refused():
    process = Process((Fraction(1),), (((Fraction(1),),),))
    with pytest.raises(ValueError, match="below 1"):
        process.discounted_value((0,), Fraction(1))
