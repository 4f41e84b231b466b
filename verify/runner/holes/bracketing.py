"""Closing in on a hole's best value from the side of the witnesses, for any claim that has them.

Values are signed by the opening's direction here, so that a greater one is always weaker.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from math import floor

from verify.deadline import Deadline
from verify.logic.terms import Num, Term, as_term
from verify.prove.sdp.rounding import simplest_between
from verify.refute import probe
from verify.runner.holes.opening import Opening
from verify.witness.evaluation import Witness, check

# Bisection ends at this relative width, which is about what a semidefinite solver resolves.
RESOLUTION = Fraction(1, 2 * 10**6)
MAX_PROBES = 48
# A value beyond this is taken as a sign that the values go on without end.
ENORMOUS = 10**30
_SIZES = [Fraction(n) for n in (2, 4, 16, 256, 10**6, 10**12, ENORMOUS)]
# From 1, the search walks along these until the claim changes from false to true.
RUNGS = sorted(
    [*_SIZES, *(1 / n for n in _SIZES[:5]), *(-n for n in _SIZES), *map(Fraction, (1, 0, -1))]
)
# A fraction p/q is taken for the limit of the witnesses if p·q times its relative distance from
# them is below this: chance would rarely put one so simple so close.
COINCIDENCE = Fraction(1, 100)
LIMIT_DIGITS = 14  # the distance counts as at least 10 to the minus this
# How far from the witnesses a value is tried when there is no such limit, or no proof of it.
ALLOWANCES = (RESOLUTION, Fraction(1, 10**4), Fraction(1, 100), Fraction(1, 4))
# A fraction p/q is round if p·q is at most this. So many powers of 2 are tried after it.
ROUND, MOST_ROUND_VALUES = 100, 4


class Bracket:
    """Every value below `low` has a witness against it."""

    def __init__(self, opening: Opening) -> None:
        self._opening, self._probes = opening, 0
        self.low: Fraction | None = None
        self.undefined: Witness | None = None  # where a bound is undefined for every value

    def value(self, signed: Fraction) -> Term:
        return as_term(signed * self._opening.direction)

    @property
    def is_endless(self) -> bool:
        return self.low is not None and self.low >= ENORMOUS

    def close_in(self, deadline: Deadline) -> None:
        """With the quick search, and with the solvers where they can do better."""
        self._narrow(deadline, rounds=0)
        if self.low is None:
            self._narrow(deadline, rounds=1)
        while self.low is not None and not self.is_endless:
            if not self._fails(next(self.candidates()), deadline, rounds=1):
                break
            self._narrow(deadline, rounds=1)

    def candidates(self) -> Iterator[Fraction]:
        """Values to try to prove, the best first."""
        if (low := self.low) is not None:
            above = [simplest_between(low, low + _size(low) * share) for share in ALLOWANCES]
            first = above[0] if (limit := self.limit) is None else limit
            yield first
            whole = Fraction(self._opening.direction), Fraction(floor(low) + 1)
            yield from sorted({value for value in (*above, *whole) if value > first})

    def round_values(self) -> Iterator[Fraction]:
        """For an induction, whose constant is seldom the witnesses' own but mostly a power of 2."""
        if (low := self.low) is not None:
            if (limit := self.limit) and abs(limit.numerator) * limit.denominator <= ROUND:
                yield limit
            powers = (Fraction(2) ** n * self._opening.direction for n in range(-8, 9))
            yield from sorted(power for power in powers if power >= low)[:MOST_ROUND_VALUES]

    @property
    def limit(self) -> Fraction | None:
        """The simple fraction to which the witnesses seem to rise."""
        for digits in range(LIMIT_DIGITS, 1, -1):
            if (low := self.low) is None:
                break
            near = simplest_between(low, low + _size(low) / 10**digits)
            distance = max((near - low) / _size(low), Fraction(1, 10**LIMIT_DIGITS))
            is_open = near > low or self._opening.bound
            if is_open and max(1, abs(near.numerator)) * near.denominator * distance <= COINCIDENCE:
                return near
        return None

    def _narrow(self, deadline: Deadline, rounds: int) -> None:
        """Probes are simple fractions: once one is the answer, the later ones all succeed soon."""
        direction, high = self._opening.direction, None
        rungs = sorted(rung * direction for rung in RUNGS)
        stronger = [rung for rung in rungs[::-1] if rung <= direction]
        for rung in stronger if not rounds else (stronger[0], Fraction(0), stronger[-1]):
            if self.low is None and not self._fails(rung, deadline, rounds):
                high = rung
        for _ in range(MAX_PROBES):
            if (low := self.low) is None or deadline.passed or self.is_endless:
                break
            if high is None or high <= low:
                beyond = (rung for rung in rungs if rung > low + abs(low) / 8)
                high, trial = None, next(beyond, rungs[-1])
            elif high - low <= RESOLUTION * max(abs(high), RESOLUTION):
                break
            else:
                trial = simplest_between(low + (high - low) / 4, high - (high - low) / 8)
            if not self._fails(trial, deadline, rounds):
                high = trial

    def _fails(self, signed: Fraction, deadline: Deadline, rounds: int) -> bool:
        self._probes += 1
        claim, bound = self._opening.at(self.value(signed)), self._opening.bound
        if bound:  # only where a weaker value would help
            claim = replace(
                claim, conclusion=claim.conclusion | (bound[0] * self._opening.direction <= 0)
            )
        if (witness := probe(claim, deadline, rounds, seed=self._probes)) is None:
            return False
        if bound and check(claim, witness).status == "undefined":
            self.undefined, signed = witness, Fraction(ENORMOUS)
        self.low = max(
            signed, self._reach(witness) or signed, signed if self.low is None else self.low
        )
        return True

    def _reach(self, witness: Witness) -> Fraction | None:
        """The value from which a bound that is linear in the hole holds at this witness."""
        opening = self._opening
        if opening.bound is None:
            return None
        (slope, offset), claim = opening.bound, opening.at(Num(0))
        ratio = -offset / (slope * opening.direction)
        # The bound comes first, so that the choices keep their names.
        asked = replace(claim, conclusion=(claim.conclusion | ~claim.conclusion) & (ratio != ratio))
        match check(asked, witness).sides:
            case (Fraction() as exact, _):
                return exact
            case (number, _):
                rough = Fraction(max(-2.0 * ENORMOUS, min(float(number), 2.0 * ENORMOUS)))
                return rough - abs(rough) * RESOLUTION**2
        return None


def _size(value: Fraction) -> Fraction:
    """What distances are relative to. Negative values may be on their way up to 0."""
    return value if value > 0 else -value if value < -RESOLUTION * 10 else Fraction(1)
