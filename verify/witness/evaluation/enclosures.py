"""Rigorous enclosures of real numbers, on mpmath's intervals with outward rounding."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from mpmath import libmp

from verify.witness.evaluation.numbers import MAX_BITS, ONE, Number, Real, Surd, is_exact, precision
from verify.witness.evaluation.truth import Imprecise, Undecided

# exp takes time and memory in proportion to the length of its argument; beyond 2^this it saturates.
MAX_EXP_BITS = 4096
# mpmath rounds exp and log from a few guard bits, which is not proved to be on the safe side.
# They are computed with this many more bits, and then moved outwards by one part in 2^precision.
SAFETY_BITS = 32


@dataclass(frozen=True, eq=False, slots=True)
class Interval(Real):
    """Some real number between two binary floating-point bounds, which may be infinite."""

    bounds: tuple[Any, Any]

    @classmethod
    def around(cls, x: Number) -> Interval:
        if isinstance(x, Interval):
            return x
        if isinstance(x, Surd):
            first, *others = (cls.around(radicand).sqrt() * c for radicand, c in x.roots)
            return cls.around(sum(others, first))
        if not is_exact(x):
            raise Undecided("a number is needed, and this depends on a bound variable")
        low, high = (
            libmp.from_rational(x.numerator, x.denominator, precision.get(), rounding)
            for rounding in (libmp.round_floor, libmp.round_ceiling)
        )
        return cls((low, high))

    @classmethod
    def between(cls, low: Number, high: Number) -> Interval:
        return cls((cls.around(low).bounds[0], cls.around(high).bounds[1]))

    def ends(self) -> tuple[Fraction, Fraction]:
        for bound in self.bounds:
            if bound in (libmp.finf, libmp.fninf) or abs(bound[2]) > MAX_BITS:
                raise Undecided("the number is too large or too small to write out")
        low, high = (Fraction(*map(int, libmp.to_rational(bound))) for bound in self.bounds)
        return low, high

    def signs(self) -> tuple[int, int]:
        if libmp.fnan in self.bounds:
            return -1, 1
        return libmp.mpf_sign(self.bounds[0]), libmp.mpf_sign(self.bounds[1])

    def __add__(self, other: Number) -> Number:
        if not (isinstance(other, Interval) or is_exact(other)):
            return NotImplemented
        return Interval(libmp.mpi_add(self.bounds, self.around(other).bounds, precision.get()))

    def __mul__(self, other: Number) -> Number:
        if not (isinstance(other, Interval) or is_exact(other)):
            return NotImplemented
        if other == 0:
            return Fraction(0)
        return Interval(libmp.mpi_mul(self.bounds, self.around(other).bounds, precision.get()))

    def reciprocal(self) -> Interval:
        return Interval(libmp.mpi_div(self.around(ONE).bounds, self.bounds, precision.get()))

    def maximum(self, other: Interval) -> Interval:
        pairs = zip(self.bounds, other.bounds, strict=True)
        low, high = (b if libmp.mpf_le(a, b) else a for a, b in pairs)
        return Interval((low, high))

    def sqrt(self) -> Interval:
        """Of a number that is known not to be negative."""
        bounds = self.maximum(self.around(0)).bounds
        return Interval(libmp.mpi_sqrt(bounds, precision.get()))

    def whole_power(self, exponent: int) -> Interval:
        if exponent.bit_length() > MAX_EXP_BITS:
            raise Undecided("the exponent is too large")
        return Interval(libmp.libmpi.mpi_pow_int(self.bounds, exponent, precision.get()))

    def power_from_zero(self, exponent: Number) -> Interval:
        """Of a number that is not negative, to a positive power."""
        top = Interval((self.bounds[1], self.bounds[1]))
        if top.signs() == (0, 0):
            return top
        return self.between(0, self.around(top.log() * exponent).exp())

    def exp(self) -> Interval:
        limit = libmp.from_man_exp(1, MAX_EXP_BITS)
        floor = libmp.mpf_neg(limit)
        low, high = self.bounds
        if libmp.mpf_lt(low, floor):
            low = libmp.fninf
        if libmp.mpf_gt(high, limit):
            high = libmp.finf
        low = limit if libmp.mpf_gt(low, limit) else low
        high = floor if libmp.mpf_lt(high, floor) else high
        return _widened(libmp.mpi_exp((low, high), precision.get() + SAFETY_BITS))

    def log(self) -> Interval:
        if self.signs()[0] <= 0:
            raise Imprecise("the enclosure under a logarithm holds 0")
        return _widened(libmp.mpi_log(self.bounds, precision.get() + SAFETY_BITS))

    def __float__(self) -> float:
        return float(libmp.to_float(libmp.mpi_mid(self.bounds, precision.get())))

    def approximately(self, digits: int) -> str:
        return str(libmp.to_str(libmp.mpi_mid(self.bounds, precision.get()), digits))

    def __repr__(self) -> str:
        digits = 20
        return f"[{', '.join(libmp.to_str(bound, digits) for bound in self.bounds)}]"


def _widened(bounds: tuple[Any, Any]) -> Interval:
    bits = precision.get()
    margin = tuple(libmp.from_man_exp((1 << bits) + step, -bits) for step in (-1, 1))
    return Interval(libmp.mpi_mul(bounds, margin, bits))
