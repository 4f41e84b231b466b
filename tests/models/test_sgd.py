"""The exact laws and the simulated chains share no code, so each checks the other."""

from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize

from lemmas.figures import chains
from lemmas.figures.chains import Chains, estimate
from tests.models.exact_descent import Descent
from verify.logic.vocabulary import functions
from verify.witness.evaluation import laws

SEED, RUNS, CONFIDENCE = 7, 20_000, 0.9999
EXAMPLES = (((Fraction(3, 5), Fraction(4, 5)), 1), ((Fraction(1), Fraction(0)), -1))
LAM, ETA = Fraction(2), Fraction(1, 3)
LOSSES = [
    (functions.squared_hinge, chains.SQUARED_HINGE),
    (functions.huber, chains.HUBER),
    (functions.logistic, chains.LOGISTIC),
]


def simulated(loss=chains.SQUARED_HINGE, rate=ETA):
    features, labels = (np.array(column, dtype=float) for column in zip(*EXAMPLES, strict=True))
    return Chains(features, labels, float(LAM), float(rate), loss)


def test_the_law_is_that_of_all_the_paths():
    def path(drawn):
        w = np.array([Fraction(0), Fraction(0)])
        for x, y in drawn:
            w = w - ETA * (LAM * w - max(1 - y * (w @ x), 0) * y * np.array(x))
        return tuple(w)

    counts = Counter(map(path, product(EXAMPLES, repeat=4)))
    law = Descent(EXAMPLES, LAM, ETA).law(4)
    assert dict(law.atoms) == {w: Fraction(count, 16) for w, count in counts.items()}


@pytest.mark.parametrize(("profile", "loss"), LOSSES, ids=[profile.name for profile, _ in LOSSES])
def test_chains_have_the_exact_mean_cost(profile, loss):
    exact, floating, start = Descent(EXAMPLES, LAM, ETA, profile), simulated(loss), (3, -2)
    law = exact.law(1, tuple(map(Fraction, start)))
    states = floating.states(RUNS, SEED, np.array(start))
    next(states)
    costs = floating.cost(next(states))
    np.testing.assert_allclose(np.unique(costs), sorted(float(exact.cost(w)) for w, _ in law.atoms))
    assert float(laws.expectation(law, exact.cost)) in estimate(costs, CONFIDENCE)


def test_the_average_of_machines():
    exact, floating = Descent(EXAMPLES, LAM, ETA), simulated()
    costs = estimate(floating.cost(floating.averaged(3, 2, RUNS, SEED)), CONFIDENCE)
    assert float(laws.expectation(exact.averaged(3, 2), exact.cost)) in costs
    assert float(laws.expectation(exact.law(2), exact.cost)) not in costs


def test_a_stationary_law_that_is_finite():
    line = (((Fraction(1),), 1), ((Fraction(1),), -1))
    law = Descent(line, Fraction(1), Fraction(1, 2)).stationary_law()
    assert dict(law.atoms) == {(Fraction(1, 2),): 0.5, (Fraction(-1, 2),): 0.5}


def test_the_enclosed_stationary_law_holds_the_simulated_cost():
    exact, floating = Descent(EXAMPLES, LAM, ETA), simulated()
    low, high = laws.expectation(exact.stationary_law(atoms=128), exact.cost).ends()
    costs = estimate(floating.cost(floating.stationary(RUNS, SEED)), CONFIDENCE)
    assert low - costs.margin < costs.mean < high + costs.margin
    assert high - low < (low - floating.cost(floating.minimiser())) / 10


def test_long_steps_have_no_simulated_stationary_law():
    with pytest.raises(ValueError, match="largest rate"):
        simulated(rate=1).stationary(1, SEED)


@pytest.mark.parametrize("loss", [chains.SQUARED_HINGE, chains.LOGISTIC])
def test_the_minimiser_is_at_least_as_good_as_scipys(loss):
    generator = np.random.default_rng(SEED)
    problem = Chains(
        generator.normal(size=(40, 5)), generator.choice([-1.0, 1.0], 40), 0.3, 0, loss
    )
    theirs = minimize(problem.cost, np.zeros(5), tol=1e-12).fun
    np.testing.assert_allclose(problem.cost(problem.minimiser()), theirs)
