"""Recognise floats as fractions, or as combinations of algebraic constants such as √2."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from flint import fmpq, fmpz_mat

from verify.models.rationals import rational
from verify.prove.sdp.algebra import Array, Form, Poly, monomial_values
from verify.prove.sdp.region import Region

# No float is taken to be more exact than this.
EXACT = 1e-13
# A match is believed if one so good is less likely than this to be chance.
COINCIDENCE = 3e-3
TOLERANCES = (1e-3, 1e-5, 1e-7, 1e-9, 1e-11)
# Products of more constants than this need more digits than a float has.
MAX_CONSTANT_DEGREE = 3


def simplest(value: float, tolerance: float) -> Fraction:
    """The first convergent of the continued fraction that is within the tolerance."""
    # In integers: with rounding, the convergents may tend to another number and never come close.
    above, below = float(value).as_integer_ratio()
    (p, q), (old_p, old_q), rest = (above // below, 1), (1, 0), above % below
    while abs(value - p / q) > tolerance and rest:
        (whole, rest), below = divmod(below, rest), rest
        (p, q), (old_p, old_q) = (whole * p + old_p, whole * q + old_q), (p, q)
    return Fraction(p, q)


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator in a closed interval."""
    if low <= 0:
        return Fraction(0) if high >= 0 else -simplest_between(-high, -low)
    if math.ceil(low) <= high:
        return Fraction(math.ceil(low))
    whole = math.floor(low)
    return whole + 1 / simplest_between(1 / (high - whole), 1 / (low - whole))


def to_digits(value: Fraction, digits: int) -> Fraction:
    """Rounded to so many decimal places."""
    unit = Fraction(10) ** digits
    return round(value * unit) / unit


def relations(images: Sequence[Sequence[float]]) -> list[list[int]]:
    """Short integer combinations of the images, by lattice reduction, the shortest first.

    A row has the coefficients, and then what they leave of the images, in whole units.
    """
    units = np.eye(len(images), dtype=int).tolist()
    lattice = [[*unit, *map(round, image)] for unit, image in zip(units, images, strict=True)]
    return [[*map(int, row)] for row in fmpz_mat(lattice).lll().tolist()]


class NumberField:
    """The rationals, with the parameters that the region fixes at their values at `point`."""

    def __init__(self, region: Region, constants: set[int], point: Array) -> None:
        self.region, self.has_constants = region, bool(constants)
        *_, self._monomials = region.monomials(constants, MAX_CONSTANT_DEGREE)
        self._values = monomial_values(point[None], np.array(self._monomials))[0]

    def recognised(self, numbers: Array, error: float = EXACT) -> Form | None:
        """Exact values for all the numbers, if each is too close to a simple one for chance."""
        exact: Form = {}
        for index, value in enumerate(numbers.tolist()):
            matches = [self._fraction(value, tolerance, error) for tolerance in TOLERANCES]
            if len(self._monomials) > 1:
                matches += [self._combination(value, tolerance, error) for tolerance in TOLERANCES]
            chance, match = min(matches, key=lambda found: found[0])
            if chance > COINCIDENCE:
                return None
            if not match.is_zero():
                exact[index] = match
        return exact

    def _fraction(self, value: float, tolerance: float, error: float) -> tuple[float, Poly]:
        match = simplest(value, tolerance)
        chance = max(abs(value - match), error) * match.denominator**2
        return chance, self.region.ring.constant(rational(match))

    def _combination(self, value: float, tolerance: float, error: float) -> tuple[float, Poly]:
        """A short integer relation between the value and the constants, by lattice reduction."""
        values = np.array([-value, *self._values])
        below, *above, _ = relations([[x / tolerance] for x in values])[0]
        if not below:
            return 1.0, self.region.ring.constant(0)
        error = max(abs(float(values @ [below, *above])), error)
        terms = {m: fmpq(n, below) for m, n in zip(self._monomials, above, strict=True)}
        chance = error * (2 * max(map(abs, [below, *above]))) ** len(above)
        return chance, self.region.ring.from_dict(terms)
