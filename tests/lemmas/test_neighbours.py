"""Every check can fail: each statement of the paper has a close neighbour that is refuted."""

import pytest

from tests.models.false_neighbours import refuted_neighbour
from verify.runner.loading import load
from verify.witness.verdicts import Refutation

# A limit is tested through its rate, so it is the rate that has to be able to fail.
CHECKED = {
    id: entry.rate or entry.standing for id, entry in load([]).entries.items() if entry.standing
}

WITHOUT_NEIGHBOUR = {
    "theorem-22": "No instance evaluates a supremum over all Lipschitz functions. Its property "
    "is shown to fail on too few functions in tests/models/test_measures.py.",
    "theorem-52": "It says only that a limit exists. Scaling keeps that true, and the evaluator "
    "can confirm convergence but never deny it.",
}


@pytest.mark.parametrize("id", [id for id in CHECKED if id not in WITHOUT_NEIGHBOUR])
@pytest.mark.slow
def test_a_neighbour_is_refuted(id):
    found = refuted_neighbour(CHECKED[id])
    assert found is not None, "no neighbour of this statement is refuted"
    neighbour, witness = found
    Refutation(neighbour.claim, witness)


def test_the_exceptions_are_statements():
    assert WITHOUT_NEIGHBOUR.keys() <= CHECKED.keys()
