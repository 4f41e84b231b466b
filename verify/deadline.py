"""A time budget that searches consult. The runner enforces the hard limit from outside.

Only the budget and its shares are on the clock. A fixed limit within it is one of work, so a busy
machine does not end an attempt while time is left.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from math import inf
from time import monotonic, process_time


@dataclass(frozen=True)
class Deadline:
    at: float
    clock: Callable[[], float] = monotonic
    processor: float = inf  # the processor time at which it passes too

    @staticmethod
    def after(seconds: float, clock: Callable[[], float] = monotonic) -> Deadline:
        return Deadline(clock() + seconds, clock)

    @property
    def left(self) -> float:
        return max(0.0, min(self.at - self.clock(), self.processor - process_time()))

    @property
    def passed(self) -> bool:
        is_used_up = self.processor < inf and process_time() >= self.processor
        return is_used_up or self.clock() >= self.at

    def share(self, fraction: float, at_most: float = inf) -> Deadline:
        """A deadline for one attempt, which leaves time for others. `at_most` is processor time."""
        now, used = self.clock(), process_time()
        work = min((self.processor - used) * fraction, at_most)
        return Deadline(now + max(0.0, self.at - now) * fraction, self.clock, used + work)

    def within(self, steps: int) -> Deadline:
        """It also passes once a search has consulted it so often."""
        taken = count()
        return replace(self, clock=lambda: self.clock() if next(taken) < steps else inf)
