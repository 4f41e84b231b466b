"""A time budget that searches consult. The runner enforces the hard limit from outside."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from math import inf
from time import monotonic


@dataclass(frozen=True)
class Deadline:
    at: float
    clock: Callable[[], float] = monotonic

    @staticmethod
    def after(seconds: float, clock: Callable[[], float] = monotonic) -> Deadline:
        return Deadline(clock() + seconds, clock)

    @property
    def left(self) -> float:
        return max(0.0, self.at - self.clock())

    @property
    def passed(self) -> bool:
        return self.clock() >= self.at

    def share(self, fraction: float, at_most: float = inf) -> Deadline:
        """A deadline for one attempt, which leaves time for others."""
        return Deadline.after(min(self.left * fraction, at_most), self.clock)

    def within(self, steps: int) -> Deadline:
        """It also passes once a search has consulted it so often, however busy the machine is."""
        taken = count()
        return Deadline(self.at, lambda: self.clock() if next(taken) < steps else inf)
