"""The tester on the neighbours of a claim."""

from verify.models import tester
from verify.models.neighbours import neighbours

# Most neighbours fail at once, so all get a glance before any gets the full number of instances.
GLANCE = 12


def refuted_neighbour(claim):
    """The first that the tester finds false, with a witness that the kernel has accepted."""
    for examples in (GLANCE, tester.EXAMPLES):
        for neighbour in neighbours(claim):
            trial = tester.test(neighbour.claim, examples=examples, shrinking=False)
            if trial.witness and not trial.undefined:
                return neighbour, trial.witness
    return None
