"""Real numbers: fractions, sums of square roots, and enclosures where neither will do.

An operation outside its domain is undecided: the logic gives it a value that nobody knows.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import singledispatch
from typing import Any, TypeAlias

from verify.kernel import intervals
from verify.kernel.errors import Imprecise, Tie, Undecided

# A Fraction or a `Real`. They mix freely under + - * /, in ways that mypy cannot follow.
Number: TypeAlias = Any

ZERO, HALF, ONE = Fraction(0), Fraction(1, 2), Fraction(1)
# Longer fractions become enclosures, because repeated squaring would exhaust any memory.
MAX_BITS = 1 << 16
# Products multiply the number of roots in a sum.
MAX_ROOTS = 16


class Real:
    """A number that is not a Fraction. Subclasses give +, *, the reciprocal and the signs."""

    __slots__ = ()

    def __add__(self, other: Number) -> Number:
        raise NotImplementedError

    def __mul__(self, other: Number) -> Number:
        raise NotImplementedError

    def reciprocal(self) -> Number:
        raise NotImplementedError

    def signs(self) -> tuple[int, int]:
        raise NotImplementedError

    def doubt(self, *, tie: bool = False) -> Undecided:
        """What to raise when the signs leave a question open."""
        return (Tie if tie else Imprecise)("the enclosures overlap")

    def __radd__(self, other: Number) -> Number:
        return self + other

    def __rmul__(self, other: Number) -> Number:
        return self * other

    def __neg__(self) -> Number:
        return self * -ONE

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    def __truediv__(self, other: Number) -> Number:
        return self * reciprocal(other)

    def __rtruediv__(self, other: Number) -> Number:
        return reciprocal(self) * other


@dataclass(frozen=True, slots=True)
class Surd(Real):
    """An irrational sum of coefficient·√radicand, as (radicand, coefficient) pairs.

    No two radicands have a square product, so their roots are linearly independent over the
    rationals (Besicovitch) and the sum is not 0. Only `surd` should make one.
    """

    roots: tuple[tuple[int, Fraction], ...]

    def __add__(self, other: Number) -> Number:
        if not is_exact(other):
            return NotImplemented
        return surd([*self.roots, *_roots(other)])

    def __mul__(self, other: Number) -> Number:
        if not is_exact(other):
            return NotImplemented
        products = []
        for a, c in self.roots:
            for b, d in _roots(other):
                common = math.gcd(a, b)
                products.append((a // common * (b // common), c * d * common))
        return surd(products)

    def reciprocal(self) -> Number:
        if len(self.roots) > 2:
            return enclose(self).reciprocal()
        (a, c), *rest = self.roots
        conjugate = surd([(a, c), *((b, -d) for b, d in rest)])
        return conjugate * (ONE / (a * c * c - sum(b * d * d for b, d in rest)))

    def signs(self) -> tuple[int, int]:
        error, bits = sum((abs(c) for _, c in self.roots), ZERO), 32
        while True:  # each scaled root is off by less than 1, and the sum is not 0
            scaled = sum((c * math.isqrt(a << 2 * bits) for a, c in self.roots), ZERO)
            if abs(scaled) > error:
                return signs(scaled)
            bits *= 2

    def __float__(self) -> float:
        return float(enclose(self))


def surd(roots: Iterable[tuple[int, Fraction]]) -> Number:
    """The sum of coefficient·√radicand, for positive radicands."""
    merged = {1: ZERO}
    for radicand, coefficient in roots:
        for known in merged:
            root = math.isqrt(known * radicand)
            if root * root == known * radicand:
                merged[known] += coefficient * Fraction(root, known)
                break
        else:
            merged[radicand] = coefficient
    kept = tuple(sorted((a, c) for a, c in merged.items() if c))
    if all(a == 1 for a, _ in kept):
        return merged[1]
    short = len(kept) <= MAX_ROOTS and all(
        a.bit_length() + intervals.bits(c) <= MAX_BITS for a, c in kept
    )
    return Surd(kept) if short else enclose(Surd(kept))


def _roots(x: Number) -> tuple[tuple[int, Fraction], ...]:
    return x.roots if type(x) is Surd else ((1, Fraction(x)),)


def is_exact(x: object) -> bool:
    return type(x) in (Fraction, int, Surd)


def is_zero(x: Number) -> bool:
    """Whether the number is plainly 0."""
    return not isinstance(x, Real) and not x


@dataclass(frozen=True, eq=False, slots=True)
class Interval(Real):
    """Some real number in a rigorous enclosure."""

    bounds: intervals.Bounds

    def ends(self) -> tuple[Fraction, Fraction]:
        if (ends := intervals.ends(self.bounds, MAX_BITS)) is None:
            raise Undecided("the number is too large or too small to write out")
        return ends

    def signs(self) -> tuple[int, int]:
        return intervals.signs(self.bounds)

    def __add__(self, other: Number) -> Number:
        if not (isinstance(other, Interval) or is_exact(other)):
            return NotImplemented
        return Interval(intervals.add(self.bounds, enclose(other).bounds))

    def __mul__(self, other: Number) -> Number:
        if not (isinstance(other, Interval) or is_exact(other)):
            return NotImplemented
        return ZERO if other == 0 else Interval(intervals.times(self.bounds, enclose(other).bounds))

    def reciprocal(self) -> Interval:
        return Interval(intervals.reciprocal(self.bounds))

    def maximum(self, other: Interval) -> Interval:
        return Interval(intervals.maximum(self.bounds, other.bounds))

    def sqrt(self) -> Interval:
        return Interval(intervals.sqrt(self.bounds))

    def whole_power(self, exponent: int) -> Interval:
        if exponent.bit_length() > intervals.MAX_EXP_BITS:
            raise Undecided("the exponent is too large")
        return Interval(intervals.whole_power(self.bounds, exponent))

    def power_from_zero(self, exponent: Number) -> Number:
        """Of a number that is not negative, to a positive power."""
        top = Interval((self.bounds[1], self.bounds[1]))
        return top if top.signs() == (0, 0) else between(0, enclose(top.log() * exponent).exp())

    def exp(self) -> Interval:
        return Interval(intervals.exp(self.bounds))

    def log(self) -> Interval:
        if self.signs()[0] <= 0:
            raise Imprecise("the enclosure under a logarithm holds 0")
        return Interval(intervals.log(self.bounds))

    def __float__(self) -> float:
        return float(intervals.libmp().to_float(intervals.middle(self.bounds)))

    def approximately(self, digits: int) -> str:
        return str(intervals.libmp().to_str(intervals.middle(self.bounds), digits))


def enclose(x: Number) -> Interval:
    if isinstance(x, Interval):
        return x
    if isinstance(x, Surd):
        first, *others = (enclose(radicand).sqrt() * c for radicand, c in x.roots)
        return enclose(sum(others, first))
    if not is_exact(x):
        raise Undecided("a number is needed, and this depends on a bound variable")
    return Interval(intervals.around(x))


def between(low: Number, high: Number) -> Number:
    """Some number from `low` to `high`."""
    return Interval((enclose(low).bounds[0], enclose(high).bounds[1]))


def tame(x: Number) -> Number:
    return enclose(x) if type(x) is Fraction and intervals.bits(x) > MAX_BITS else x


def signs(x: Number) -> tuple[int, int]:
    """The least and the greatest sign that the number may have."""
    if isinstance(x, Real):
        return x.signs()
    numerator = x.numerator
    return (1, 1) if numerator > 0 else (-1, -1) if numerator else (0, 0)


def sign(x: Number) -> int:
    least, greatest = signs(x)
    if least != greatest:
        raise x.doubt()
    return least


def at_most(a: Number, b: Number) -> bool:
    if type(a) is type(b) is Fraction:
        return a <= b
    least, greatest = signs(gap := b - a)
    if least < 0 <= greatest:
        raise gap.doubt(tie=True)
    return least >= 0


def less(a: Number, b: Number) -> bool:
    if type(a) is type(b) is Fraction:
        return a < b
    least, greatest = signs(gap := b - a)
    if least <= 0 < greatest:
        raise gap.doubt()
    return least > 0


def same(a: Number, b: Number) -> bool:
    if type(a) is type(b) is Fraction:
        return a == b
    least, greatest = signs(gap := b - a)
    if least <= 0 <= greatest and least != greatest:
        raise gap.doubt(tie=True)
    return least == greatest == 0


def reciprocal(x: Number) -> Number:
    if same(x, ZERO):
        raise Undecided("a division by 0")
    return inverse(x)


@singledispatch
def inverse(x: Number) -> Number:
    """Of a number that is not 0. The evaluator adds its forms, whose inverses are powers."""
    return x.reciprocal() if isinstance(x, Real) else ONE / x


def maximum(a: Number, b: Number) -> Number:
    if is_exact(a) and is_exact(b):
        return b if at_most(a, b) else a
    least, greatest = signs(a - b)
    return a if least >= 0 else b if greatest <= 0 else enclose(a).maximum(enclose(b))


def absolute(x: Number) -> Number:
    return abs(x) if type(x) is Fraction else maximum(maximum(x, -x), ZERO)


def sqrt(x: Number) -> Number:
    if not at_most(ZERO, x):
        raise Undecided("the root of a negative number")
    if isinstance(x, Real):
        return enclose(x).sqrt()
    return surd([(x.numerator * x.denominator, Fraction(1, x.denominator))]) if x else ZERO


def exp(x: Number) -> Number:
    return ONE if is_zero(x) else enclose(x).exp()


def log(x: Number) -> Number:
    if not less(ZERO, x):
        raise Undecided("the logarithm of a number that is not positive")
    return ZERO if x == 1 else enclose(x).log()


def power(base: Number, exponent: Number) -> Number:
    rational = not isinstance(exponent, Real)
    if rational and exponent.denominator == 1:
        return _whole_power(base, exponent.numerator)
    if not at_most(ZERO, base):
        raise Undecided("a negative base with an exponent that may be no integer")
    if exponent == HALF:
        return sqrt(base)
    if signs(base)[0] == 0:
        if not less(ZERO, exponent):
            raise Undecided("0 to a negative power")
        return ZERO if is_zero(base) else enclose(base).power_from_zero(exponent)
    if rational and type(base) is Surd and len(base.roots) == 1:
        return power(base * base, exponent * HALF)
    if rational and type(base) is Fraction:
        if (root := _exact_root(base, exponent.denominator)) is not None:
            return _whole_power(root, exponent.numerator)
        if exponent.denominator % 2 == 0 and (root := _exact_root(base, exponent.denominator // 2)):
            return _whole_power(sqrt(root), exponent.numerator)
    return exp(exponent * log(base))


def _whole_power(base: Number, exponent: int) -> Number:
    if exponent <= 0:
        return _whole_power(reciprocal(base), -exponent) if exponent else ONE
    if type(base) is Fraction and (
        base in (0, 1, -1) or intervals.bits(base) * exponent <= MAX_BITS
    ):
        return base ** (exponent if abs(base) != 1 else exponent % 2)
    if type(base) is Surd and exponent <= MAX_BITS:
        return _whole_power(base * base, exponent // 2) * (base if exponent % 2 else ONE)
    return enclose(base).whole_power(exponent)


def _exact_root(x: Fraction, degree: int) -> Fraction | None:
    roots = []
    for whole in (x.numerator, x.denominator):
        if whole > 1 and degree > whole.bit_length():
            return None
        root = 1 if whole == 1 else 1 << -(-whole.bit_length() // degree)
        while root**degree > whole:  # Newton's method, from above
            root = ((degree - 1) * root + whole // root ** (degree - 1)) // degree
        if root**degree != whole:
            return None
        roots.append(root)
    return Fraction(*roots)


def ceil(x: Number) -> Fraction:
    if not isinstance(x, Real):
        return Fraction(math.ceil(x))
    low, high = enclose(x).ends()
    if math.ceil(low) != math.ceil(high):
        raise Imprecise("the enclosure holds an integer")
    return Fraction(math.ceil(low))


def is_integer(x: Number) -> bool:
    if not isinstance(x, Real):
        return bool(x.denominator == 1)
    return type(x) is not Surd and same(x, ceil(x))
