"""Bounds on optimisation methods, proved from their statements alone."""

from pathlib import Path

import pytest

from verify.deadline import Deadline
from verify.kernel.obligation import obligation
from verify.language.reader import read_claims
from verify.prove.search import prove

FILE = Path(__file__).parents[2] / "claims" / "methods" / "true.claims"
# One for each way in which the search can be hard.
CHOSEN = [
    "accelerated-proximal",
    "convex-five-steps",
    "descent-value",
    "extragradient-residual",
    "fista-potential",
    "heavy-ball-strong",
    "inexact-line-search",
    "long-step",
    "nesterov-potential",
    "not-convex-tight",
    "optimised-gradient",
    "proximal-gradient-value",
    "regularised-contracts",
    "silver-three",
    "strong-huber",
    "three-operators",
    "triple-momentum",
]


@pytest.fixture(scope="module")
def claims():
    return {entry.id: entry.claim for entry in read_claims(FILE)}


@pytest.mark.parametrize("name", CHOSEN)
@pytest.mark.slow
def test_a_bound_is_proved(claims, name):
    theorem = prove(claims[name], [], Deadline.after(120))
    assert theorem is not None
    assert theorem.conclusion is obligation(claims[name]).formula
