"""Between Python's fractions, which terms and witnesses hold, and flint's, which are faster."""

from __future__ import annotations

from fractions import Fraction

from flint import fmpq


def rational(number: Fraction | float) -> fmpq:
    return fmpq(*number.as_integer_ratio())


def as_fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))
