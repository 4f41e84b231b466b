"""The numbers from which a candidate is built: drawing them, varying them, simplifying them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import TypeAlias

from flint import fmpq

from verify.models.rationals import rational
from verify.refute.numbers import ONE, ZERO, convergents, magnitude, nearest

Genome: TypeAlias = list[fmpq]

_SMALL = [fmpq(p, q) for p, q in [(2, 1), (1, 2)] * 3 + [(3, 1), (1, 3), (3, 2), (2, 3), (4, 1)]]
# The largest powers of ten that a draw uses. Doubles end at 10^308, and some claims fail later.
MODERATE, WIDE, EXTREME, VAST = 2, 16, 500, 12_000
# Bits that a varied number keeps beyond those of the step.
GUARD_BITS = 10
MAX_CHANGE = 700.0  # exp overflows soon after
# More convergents than this are no longer simple.
MAX_CONVERGENTS = 12


@dataclass(frozen=True)
class Gene:
    """A rational number, or one of `options` alternatives. A `rare` one is mostly zero."""

    options: int = 0
    rare: bool = False
    shared: bool = True  # whether the draws of one start take the same alternative

    @property
    def plain(self) -> fmpq:
        return ZERO if self.options or self.rare else ONE

    def admits(self, value: fmpq) -> bool:
        return not self.options or (value.q == 1 and 0 <= value < self.options)

    def draw(self, random: Random, decades: int) -> fmpq:
        if self.options:
            return fmpq(random.randrange(self.options))
        if random.random() < (0.75 if self.rare else 0.15):
            return ZERO
        kind = random.random()
        if kind < 0.3:
            size = ONE
        elif kind < 0.5:
            size = random.choice(_SMALL)
        elif kind < 0.7:
            size = fmpq(random.randint(1, 12), random.choice((1, 1, 2, 3, 4, 5, 8, 10)))
        else:
            size = random.randint(1, 9) * fmpq(10) ** random.randint(-decades - 1, decades - 1)
        return size if random.random() < 0.6 else -size


def stretched(value: fmpq, change: float) -> fmpq:
    """About value·exp(change), in few digits."""
    step = rational(math.expm1(min(abs(change), MAX_CHANGE)))
    result = value * (1 + step) if change > 0 else value / (1 + step)
    kept = GUARD_BITS + max(0, -magnitude(step))
    unit = fmpq(2) ** (magnitude(result) - kept)
    return nearest(result, unit)


def nearby(value: fmpq) -> list[fmpq]:
    """Its best approximations by simple fractions."""
    return list(islice(convergents(value), MAX_CONVERGENTS))


def simpler(value: fmpq) -> list[fmpq]:
    """Numbers to try in place of this one, simplest first."""
    near = {ZERO, ONE, -ONE, abs(value), *_SMALL[:2], *_round_numbers(value)}
    ranked = sorted({value, *near, *nearby(value)}, key=_size)
    return ranked[: ranked.index(value)]


def _round_numbers(value: fmpq) -> Iterator[fmpq]:
    if value:
        decade = int(magnitude(value) * math.log10(2))
        for unit in (fmpq(10) ** (decade + shift) for shift in (1, 0, -1, -2)):
            yield from (fmpq((value / unit).floor()) * unit, fmpq((value / unit).ceil()) * unit)
        yield from (nearest(value / 2), nearest(value) - 1)


def _size(value: fmpq) -> tuple[int, int, bool, fmpq]:
    """Significant digits count most, so that 10^-12 is simpler than its neighbours."""
    digits = sum(len(part.str().lstrip("-").rstrip("0")) for part in (value.p, value.q))
    return digits, int(abs(value.p) + value.q), value < 0, value
