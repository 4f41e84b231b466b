"""A time budget that searches consult. The runner enforces the hard limit from outside."""

from __future__ import annotations

from dataclasses import dataclass
from time import monotonic


@dataclass(frozen=True)
class Deadline:
    at: float

    @staticmethod
    def after(seconds: float) -> Deadline:
        return Deadline(monotonic() + seconds)

    @property
    def left(self) -> float:
        return max(0.0, self.at - monotonic())

    @property
    def passed(self) -> bool:
        return monotonic() >= self.at

    def share(self, fraction: float, at_most: float = float("inf")) -> Deadline:
        """A deadline for one attempt, which leaves time for others."""
        return Deadline.after(min(self.left * fraction, at_most))
