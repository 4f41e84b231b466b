"""What testing reports, and how long it goes on."""

from __future__ import annotations

from collections.abc import Iterator, Sized
from dataclasses import dataclass

from verify.deadline import Deadline
from verify.models.tape import Seed, seeds
from verify.witness.evaluation import Witness

EXAMPLES = 100
# The search ends when, after this many attempts, fewer than one in `PATIENCE` has counted.
FIRST_LOOK, PATIENCE = 256, 25


@dataclass(frozen=True, eq=False)
class Trial:
    """`held` counts distinct instances, for the least tested part of the claim.

    `failure` describes an instance that broke the claim. It comes with a `witness` that the kernel
    accepts, unless the instance has enclosures in it or broke the claim only under a quantifier.
    """

    held: int
    required: int
    exhaustive: bool = False
    failure: str = ""
    witness: Witness | None = None
    undefined: bool = False
    obstacle: str = ""  # the commonest reason why an attempt did not count

    @property
    def passed(self) -> bool:
        enough = self.held >= self.required or (self.exhaustive and self.held > 0)
        return enough and not self.failure

    @property
    def summary(self) -> str:
        instances = f"{self.held} instance" if self.held == 1 else f"{self.held} instances"
        if self.failure:
            return self.failure
        if not self.passed:
            return f"held on only {instances}: {self.obstacle}"
        return f"held on {instances}" + (", and there are no others" if self.exhaustive else "")


def attempts(seed: int, counted: Sized, wanted: int, deadline: Deadline | None) -> Iterator[Seed]:
    """Seeds, until the caller has counted enough or it is plain that it will not."""
    for spent, drawn in enumerate(seeds(seed)):
        hopeless = spent >= max(FIRST_LOOK, PATIENCE * len(counted))
        if hopeless or (deadline and deadline.passed):
            return
        yield drawn
        if len(counted) >= wanted:
            return
