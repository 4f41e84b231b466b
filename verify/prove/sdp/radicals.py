"""Signs of numbers that are written with roots, such as square roots within square roots.

A root s has a number just below it and one just above, in the roots inside it. So a + b·s is
positive if it is with one of those in the place of s, and that has one root less.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import isqrt
from typing import NamedTuple

from flint import fmpq

from verify.kernel.certificate import Signed, Square, Sum
from verify.logic.terms import Term
from verify.models.rationals import as_fraction
from verify.prove.sdp.algebra import Poly, as_term, variables_of
from verify.prove.sdp.bounds import Bound, number, times

# Decimal places of the fractions, tried in turn. A pivot of a nearly singular matrix needs many.
DIGITS = (4, 12, 30, 80, 200)
SHORT = 20  # bits


class End(NamedTuple):
    """A number next to a root. `gap` is their distance, and is not negative."""

    value: Poly
    gap: Signed


@dataclass(frozen=True, eq=False)
class Root(ABC):
    """The parameter of this index, which an equation fixes once the inner roots are known."""

    index: int

    @abstractmethod
    def value(self, inner: Sequence[fmpq], digits: int) -> fmpq:
        """To so many decimal places, from the values of the other parameters."""

    @abstractmethod
    def ends(self, radicals: Radicals, digits: int) -> tuple[End, End] | None:
        """Below it and above it."""


@dataclass(frozen=True, eq=False)
class _SquareRoot(Root):
    """With s² = r, s ≥ 0 and a fraction h just above s, both h − s = ((h − s)² + h² − r)/2h and
    s − r/h = s·(h − s)/h are small and not negative.
    """

    radicand: Poly
    sign: Signed

    def value(self, inner: Sequence[fmpq], digits: int) -> fmpq:
        square = int((self.radicand(*inner) * 100**digits).floor())
        return fmpq(isqrt(max(square, 0)), 10**digits)

    def ends(self, radicals: Radicals, digits: int) -> tuple[End, End] | None:
        ring, unit = self.radicand.context(), 10**digits
        high = fmpq((radicals.values(2 * digits + 10)[self.index] * unit).floor() + 2, unit)
        if (inner := radicals.positive(high**2 - self.radicand, 2 * digits)) is None:
            return None
        square = Square(as_term(high - ring.gen(self.index), radicals.names))
        gap = times(number(as_fraction(1 / (2 * high))), Sum((square, inner)))
        below = End(self.radicand / high, times(number(as_fraction(1 / high)), self.sign, gap))
        return below, End(ring.constant(high), gap)


class Radicals:
    """The parameters that equations fix as square roots of numbers, the inner ones first.

    `other` is asked about a parameter that is fixed by an equation of another kind.
    """

    def __init__(
        self,
        equations: Sequence[Poly],
        bounds: Sequence[Bound],
        names: Sequence[Term],
        simplify: Callable[[Poly], Poly],
        other: Callable[[int, Poly], Root | None] = lambda *_: None,
    ) -> None:
        self.names, self._simplify = names, simplify
        self.roots: dict[int, Root] = {}
        self._ends = cache(lambda root, digits: root.ends(self, digits))
        for equation in [*equations] * len(equations):
            if len(new := variables_of([equation]) - self.roots.keys()) == 1:
                (index,) = new
                if root := _square_root(index, equation, bounds) or other(index, equation):
                    self.roots[index] = root

    def suits(self, poly: Poly) -> bool:
        """Products of bounds give a short number with a single root a shorter proof."""
        own = variables_of([poly])
        if not own <= self.roots.keys():
            return False
        roots = (self.roots[index] for index in own)
        is_nested = not all(isinstance(r, _SquareRoot) and r.radicand.is_constant() for r in roots)
        return is_nested or len(own) > 1 or max(c.height_bits() for c in poly.coeffs()) > SHORT

    def sign(self, poly: Poly) -> Bound | None:
        """A strict bound on a polynomial in the roots, or on its negative."""
        for digits in DIGITS:
            for turned in (poly, -poly):
                if proof := self.positive(turned, digits):
                    return Bound(turned, proof, True)
        return None

    def inverse(self, poly: Poly) -> Poly | None:
        """Modulo the equations, by conjugates. None unless the polynomial is one in the roots."""
        poly = self._simplify(poly)
        if poly.is_zero() or not variables_of([poly]) <= self.roots.keys():
            return None
        if poly.is_constant():
            return poly**0 / poly
        index = [index for index in self.roots if poly.degrees()[index]][-1]
        conjugate = 2 * (poly % poly.context().gen(index)) - poly
        norm = self._simplify(poly * conjugate)
        rest = None if norm.degrees()[index] > 0 else self.inverse(norm)
        return None if rest is None else self._simplify(conjugate * rest)

    def positive(self, poly: Poly, digits: int) -> Signed | None:
        def degrees(each: Poly) -> list[int]:
            return [each.degrees()[index] for index in reversed(self.roots)]

        poly = min(self._simplify(poly), poly, key=degrees)
        if poly.is_constant():
            value = poly.leading_coefficient()
            return number(as_fraction(value)) if value > 0 else None
        index = [index for index in self.roots if poly.degrees()[index]][-1]
        slope, rest = divmod(poly, poly.context().gen(index))
        for end, sign in zip(self._ends(self.roots[index], digits) or (), (1, -1), strict=False):
            if size := self.positive(sign * slope, digits):
                large = self.positive(rest + slope * end.value, digits)
                return large and Sum((large, times(size, end.gap)))
        return None

    def values(self, digits: int) -> list[fmpq]:
        """Of all the parameters, with 0 for those that are no roots."""
        values = [fmpq(0)] * len(self.names)
        for index, root in self.roots.items():
            values[index] = root.value(values, digits)
        return values


def _square_root(index: int, equation: Poly, bounds: Sequence[Bound]) -> Root | None:
    root = equation.context().gen(index)
    lead, rest = divmod(equation, root**2)
    signs = [bound.proof for bound in bounds if bound.poly == root]
    is_square = lead.is_constant() and not lead.is_zero() and not rest.degrees()[index] > 0
    return _SquareRoot(index, -rest / lead, signs[0]) if signs and is_square else None
