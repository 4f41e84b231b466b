"""Rational numbers: small ones, extreme ones, and those at the edges of a range."""

from __future__ import annotations

from fractions import Fraction

from verify.models.ranges import Range
from verify.models.tape import Tape

ZERO, ONE = Fraction(0), Fraction(1)


def fractions(text: str) -> tuple[Fraction, ...]:
    return tuple(map(Fraction, text.split()))


_ORDINARY = fractions("1 1 2 1/2 3 1/3 4 1/4 3/2 2/3 5 3/4 5/2 1/5 7 10 1/10")
_MAGNITUDES = _ORDINARY + fractions(
    "100 1/100 1e6 1e-6 0 0 0"
)  # 0 stands for an irregular fraction
_COORDINATES = fractions("0 1 -1 2 -2 1/2 -1/2 3 -3 1/3 -1/3 3/2 -3/2 5 -4 1/4 -2/3 7/2 -7 10")
_INSIDE = fractions("1/2 1/4 3/4 1/3 2/3 1/5 4/5 1/10 9/10 2/5 3/5 1/8 7/8 0 0")
_PLACES = ("inside", "inside", "inside", "high", "high", "inside", "low")
# How near an excluded end is approached: enough to expose a bound that is off by one percent.
_HAIRS = fractions("1/1000 1/1000 1e-9")
# Counts stay small, because the work on an instance can be exponential in them.
_STEPS = (0, 0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4)
_FEW_STEPS = (0, 0, 1, 1, 1, 2)
# Most bounds are trivial with no step or one loss, and first say something at the next size.
_CORNER_STEPS = (0, 1, 1, 1, 1, 2)


def magnitude(tape: Tape) -> Fraction:
    """A positive number, now and then a very large or a very small one."""
    return tape.pick(_MAGNITUDES, plain=4) or Fraction(1 + tape.below(60), 1 + tape.below(24))


def coordinate(tape: Tape) -> Fraction:
    return tape.pick(_COORDINATES, plain=5)


def proportion(tape: Tape) -> Fraction:
    """A number strictly between 0 and 1."""
    return tape.pick(_INSIDE, plain=3) or Fraction(1 + tape.below(256), 257)


def share(tape: Tape) -> Fraction:
    """How much of an allowance to use: mostly all of it, since that is where bounds are tight."""
    return proportion(tape) if not tape.corner.tight and tape.one_in(3) else ONE


def real_in(tape: Tape, allowed: Range) -> Fraction:
    """A member, often at or next to an end."""
    member: Fraction = allowed.at(_position(tape, allowed))
    return member


def _position(tape: Tape, allowed: Range) -> Fraction:
    low, high = allowed.low, allowed.high
    if low and high:
        place = "high" if tape.corner.tight else tape.pick(_PLACES)
        if place == "inside":
            return proportion(tape)
        hair = tape.pick(_HAIRS) if (high if place == "high" else low).excluded else ZERO
        return 1 - hair if place == "high" else hair
    if end := low or high:
        # A bound other than 0 was put there for a reason, and deserves more visits.
        attained = tape.corner.small and tape.corner.tight and end.at and not tape.one_in(4)
        if not attained and not tape.one_in(3 if end.at else 8):
            return magnitude(tape)
        return tape.pick(_HAIRS) * Fraction(abs(end.at) or 1) if end.excluded else ZERO
    return coordinate(tape) * (magnitude(tape) if tape.one_in(3) else 1)


def integer_in(tape: Tape, allowed: Range, spread: int = 0, *, few: bool = False) -> Fraction:
    """An integer near an end of the range; up to `spread` further off if that is given."""
    allowed = allowed.integers()
    if tape.corner.small:
        step = tape.pick(_CORNER_STEPS)
    else:
        step = tape.pick(_FEW_STEPS if few else _STEPS)
        step += tape.below(spread) if spread and tape.one_in(2) else 0
    if allowed.low and allowed.high:
        size = max(int(allowed.high.at - allowed.low.at) + 1, 1)
        if size <= len(_STEPS):
            return Fraction(allowed.low.at + tape.below(size))
        step %= size
        return Fraction(allowed.high.at - step if tape.one_in(3) else allowed.low.at + step)
    is_free = not (allowed.low or allowed.high)
    return Fraction(allowed.at(-step if is_free and tape.one_in(2) else step))
