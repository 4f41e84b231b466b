"""Placing a number between its bounds. The tester's tape and the refuter's genes say where."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil, floor
from typing import Any, NamedTuple, TypeAlias

# A Fraction for the tester, an fmpq for the refuter. The two do not mix, but each mixes with int.
Rational: TypeAlias = Any

ABOVE, BELOW = 1, -1


class End(NamedTuple):
    at: Rational
    excluded: bool = False


@dataclass(frozen=True, slots=True)
class Range:
    """An interval. A missing end is infinite."""

    low: End | None = None
    high: End | None = None

    @property
    def is_empty(self) -> bool:
        low, high = self.low, self.high
        if low is None or high is None:
            return False
        return bool(low.at >= high.at if low.excluded or high.excluded else low.at > high.at)

    def __contains__(self, x: Rational) -> bool:
        return not self.beyond(End(x), ABOVE).beyond(End(x), BELOW).is_empty

    def beyond(self, end: End, side: int) -> Range:
        """The part that is `ABOVE` or `BELOW` the end."""
        known = self.low if side == ABOVE else self.high
        if known and (side * known.at, known.excluded) >= (side * end.at, end.excluded):
            return self
        return Range(end, self.high) if side == ABOVE else Range(self.low, end)

    def integers(self) -> Range:
        """The range from its least integer to its greatest."""
        return Range(self.low and _whole(self.low, ABOVE), self.high and _whole(self.high, BELOW))

    def at(self, position: Rational) -> Rational:
        """As `between`, but the middle, or a step inwards, stands in for an excluded end."""
        low, high = self.low and self.low.at, self.high and self.high.at
        value = between(position, low, high)
        if (value, True) not in (self.low, self.high):
            return value
        return between(1, low, high) if low is None or high is None else (low + high) / 2


def between(position: Rational, low: Rational | None, high: Rational | None) -> Rational:
    """The point of an interval that any number stands for. 0 and ±1 are the ends."""
    if low is None:
        return position if high is None else high - abs(position)
    if high is None:
        return low + abs(position)
    share = abs(position) if abs(position) <= 1 else 1 / abs(position)
    return low + (high - low) * (share if position >= 0 else 1 - share)


def _whole(end: End, side: int) -> End:
    step = floor(side * end.at) + 1 if end.excluded else ceil(side * end.at)
    return End(type(end.at)(side * step))
