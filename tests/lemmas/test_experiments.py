"""The paper's bounds on real data, and the constants that those experiments rest on."""

from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
import pytest

from verify.runner.figures import Bench, Series, experiments
from verify.runner.files import bundled_paper
from verify.runner.importing import import_file
from verify.runner.loading import load

pytestmark = pytest.mark.slow


@cache
def measured(id):
    paper = load([])
    (experiment,) = [found for found in experiments(paper) if id in found.about]
    return experiment(Bench(paper))


@pytest.fixture(scope="module")
def data():
    return import_file(bundled_paper() / "figures/problems.py", bundled_paper()).breast_cancer()


def scaled(series, factor):
    return Series(series.label, tuple(factor * value for value in series.values))


@pytest.mark.parametrize("id", ["theorem-8", "theorem-9", "theorem-10", "theorem-57", "theorem-72"])
def test_the_measurements_respect_the_bound_and_would_break_a_smaller_one(id):
    figure = measured(id)
    assert figure.passed
    for plot in figure.plots:
        for bound in plot.bounds:
            too_small = scaled(bound, 0.5 / plot.against(bound).least_slack)
            assert not replace(figure, plots=(replace(plot, bounds=(too_small,)),)).passed


def test_linear_losses_attain_the_sharper_bound_on_the_distance():
    plot = measured("theorem-10").plots[-1]
    printed, sharper = plot.bounds
    assert (plot.against(printed).agreement, plot.against(sharper).agreement) == (
        "below",
        "attained",
    )
    assert not plot.against(scaled(sharper, 0.99)).passed


def test_the_estimates_of_the_wasserstein_distance_enclose_it():
    real, linear = measured("theorem-8").plots
    assert all(np.less_equal(real.others[0].values, real.measured.values))
    # Every run lies below 0, at a mean of -3/4, so that W₁ is the distance between the means.
    exact = 0.75 * 0.75 ** np.array(linear.xs)
    assert all(abs(linear.measured.values - exact) <= linear.measured.margins)


def test_a_hundred_machines_are_far_better_than_one():
    plot = measured("theorem-72").plots[0]
    assert (plot.xs[0], plot.xs[-1]) == (1, 100)
    assert 0 < plot.measured.values[-1] < plot.measured.values[0] / 50


def test_the_minimiser_is_that_of_another_solver(data):
    from scipy.optimize import minimize

    signed = data.chains.labels[:, None] * data.chains.features
    weight = data.chains.regularisation

    def cost(w):
        hinge = np.maximum(1 - signed @ w, 0)
        value = weight / 2 * w @ w + hinge @ hinge / (2 * len(hinge))
        return value, weight * w - hinge @ signed / len(hinge)

    found = minimize(cost, np.zeros(30), jac=True, method="BFGS", options={"gtol": 1e-12})
    assert data.w_star == pytest.approx(found.x, abs=1e-6)


def test_the_constants_are_valid_for_the_data(data):
    rows, signed = data.chains.features, data.chains.labels[:, None] * data.chains.features
    assert rows.shape == (569, 30)
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1)
    for states in islice(data.at(data.chains.largest_rate).states(100, seed=0), 100):
        assert np.linalg.norm(states, axis=1).max() <= data.G - 1
        assert abs(data.chains.loss.slope(states @ signed.T)).max() <= data.G
    # At 0 every hinge is active, so the curvature of c along the first principal axis is H_c.
    step = np.linalg.svd(rows, full_matrices=False)[2][0] / 10
    ahead, here, behind = data.chains.cost(np.array([step, 0 * step, -step]))
    assert (ahead - 2 * here + behind) * 100 == pytest.approx(data.constants["H_c"])
