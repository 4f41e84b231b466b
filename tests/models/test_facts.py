"""Every cited fact holds on models. Finite models cannot show that a guard is missing."""

from dataclasses import replace

import pytest

from verify import VEC, all_of, function, grad, smooth
from verify.kernel.facts import calculus, everything
from verify.logic.substitution import substitute
from verify.models import duality, tester
from verify.models.properties import test_property as run_property

FACTS = dict(everything())
EXAMPLES = 30

NO_FINITE_MODEL = {
    "measure.wasserstein_space": "completeness is about all Cauchy sequences of laws",
    "decisions.uniform_metric": "completeness is about all Cauchy sequences of functions",
    "decisions.laws_on_a_closed_set": "completeness is about all Cauchy sequences of laws",
    "measure.determined": "it assumes something of all bounded Lipschitz functions",
}
OWN_TESTS = {
    "measure.kantorovich_rubinstein",
    "calculus.unit_vector",
    "calculus.linear_approximation",
    "analysis.reversed_sum",  # outside the domain of `sum`; see tests/soundness/test_algorithms.py
}


@pytest.mark.parametrize("name", [n for n in FACTS if n not in {*NO_FINITE_MODEL, *OWN_TESTS}])
@pytest.mark.slow
def test_a_fact_holds(name):
    # An identity in exp or log can only show as an overlap of 200-bit enclosures.
    trial = tester.test(FACTS[name].claim, examples=EXAMPLES, ties=True)
    assert trial.passed, trial.summary


@pytest.mark.slow
@pytest.mark.parametrize("name", NO_FINITE_MODEL)
def test_an_exception_is_needed_and_does_not_fail(name):
    trial = tester.test(FACTS[name].claim, examples=EXAMPLES, ties=True)
    assert not trial.failure and not trial.passed


def test_kantorovich_rubinstein():
    assert run_property(duality.kantorovich_rubinstein).passed


def test_a_unit_vector_exists_in_each_of_five_dimensions():
    assert tester.test(calculus.unit_vector.claim, examples=5).passed


def test_linear_approximation():
    """No constructor reads the assumption, so it is offered a slope that meets it."""
    fact, (f, slope, L, x) = calculus.linear_approximation, calculus.linear_approximation.variables
    offered = {slope: function(lambda w: grad(f, w), VEC)}
    claim = replace(
        fact.claim,
        variables=(f, L, x),
        assumptions=(smooth(f, 2 * L),),
        conclusion=substitute(all_of(*fact.given, fact.then), offered),
    )
    assert tester.test(claim, examples=EXAMPLES).passed
