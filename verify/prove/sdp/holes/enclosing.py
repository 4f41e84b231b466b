"""Signs of polynomials in irrational constants, such as √2, from narrow enclosures of those.

Squares over such numbers would have weights whose signs no small linear programme shows. So the
matrix is split into a rational one, and a tiny rest that is diagonally dominant.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from flint import fmpq

from verify.kernel.certificate import Sum
from verify.models.rationals import as_fraction, rational
from verify.prove.sdp.algebra import Array, Form, Poly, mix, variables_of
from verify.prove.sdp.bounds import Bound, number, over, times
from verify.prove.sdp.problem import Equation, Problem
from verify.prove.sdp.radicals import End, Radicals, Root
from verify.prove.sdp.region import Region, Undecided
from verify.prove.sdp.rounding import to_digits
from verify.prove.sdp.squares import Upper, WeightedSquare, decomposed

# Decimal digits of the constants, and of the rational matrix.
CONSTANT_DIGITS, ENTRY_DIGITS = 96, 18


@dataclass(frozen=True, eq=False)
class _Solution(Root):
    """The solution of an equation that is `near` a number. The `region` knows no more of it."""

    equation: Equation
    near: float
    region: Region

    def value(self, inner: Sequence[fmpq], digits: int) -> fmpq:
        poly, point = self.equation.poly, list(inner)
        x = rational(self.near)
        for _ in range(digits.bit_length()):  # each of Newton's steps doubles the digits
            point[self.index] = x
            x = _rounded(x - poly(*point) / poly.derivative(self.index)(*point), digits)
        return x

    def ends(self, radicals: Radicals, digits: int) -> tuple[End, End] | None:
        x = _rounded(radicals.values(2 * digits + 10)[self.index], digits + 1)
        below, above = (self._end(radicals, x + fmpq(s, 10**digits), digits) for s in (-1, 1))
        return below and above and (below, above)

    def _end(self, radicals: Radicals, end: fmpq, digits: int) -> End | None:
        """|x − end|, from e(x) − e(end) = (x − end)·q, where e(x) = 0 and q has a sign."""
        poly, ring = self.equation.poly, self.region.ring
        there = poly.subs({self.index: end})
        slope = self.region.signed((poly - there) / (ring.gen(self.index) - end), strict=True)
        for sign in (1, -1):
            if size := radicals.positive(sign * there, 2 * digits):
                gap = Sum((size, times(number(-sign), self.equation.proof)))
                return End(ring.constant(end), over(gap, slope.proof))
        return None


@dataclass(frozen=True, eq=False)
class Enclosed(Region):
    """A region that knows its positive constants to many digits."""

    solution: Callable[[int, Poly], Root | None] = lambda *_: None

    @staticmethod
    def of(problem: Problem, point: Array) -> Enclosed:
        plain = problem.region

        def solution(index: int, poly: Poly) -> Root | None:
            own = (each for each in problem.equations if each.poly == poly and point[index] > 0)
            return next((_Solution(index, equation, point[index], plain) for equation in own), None)

        known = plain.ring, plain.names, plain.deadline, plain.bounds, plain.equations
        return Enclosed(*known, solution)

    @cached_property
    def radicals(self) -> Radicals:
        return Radicals(self.equations, self.bounds, self.names, self.simplify, self.solution)

    def never_zero(self, poly: Poly) -> bool:
        return not poly.is_zero()

    def signed(self, poly: Poly, *, strict: bool) -> Bound:
        if poly.is_constant() or not variables_of([poly]) <= self.radicals.roots.keys():
            return super().signed(poly, strict=strict)
        if (bound := self.radicals.sign(poly)) is None:
            raise Undecided(poly, strict=strict)
        return bound

    def squares(self, upper: Upper, basis: Mapping[int, Form]) -> Sequence[WeightedSquare] | None:
        """For a positive definite matrix in the `basis`, whose members are combinations."""
        one = self.ring.constant(1)
        upper = {at: self.simplify(entry) for at, entry in upper.items() if {*at} <= basis.keys()}
        if not variables_of(upper.values()) <= self.radicals.roots.keys():
            return None
        values = self.radicals.values(CONSTANT_DIGITS)
        least = min((upper.get((i, i), one)(*values) for i in basis), default=fmpq(1))
        digits = ENTRY_DIGITS + len(str(int(least.q) // max(int(least.p), 1)))
        rounded = {at: _rounded(entry(*values), digits) * one for at, entry in upper.items()}
        main = dict(rounded)
        room, squares = fmpq(1, 10**digits) * one, list[WeightedSquare]()
        for (i, j), entry in upper.items():
            if not (rest := entry - rounded[i, j]).is_zero():
                for k in {i, j}:
                    main[k, k] -= room
                for sign in (1, -1) if i != j else (1,):
                    weight = (room + sign * rest) / (1 + (i != j))
                    squares.append(WeightedSquare(weight, one, {i: one, j: sign * one}))
        if (large := decomposed(main, self)) is None:
            return None
        return [
            replace(square, combination=mix((c, basis[i]) for i, c in square.combination.items()))
            for square in (*large, *squares)
        ]


def _rounded(value: fmpq, digits: int) -> fmpq:
    return rational(to_digits(as_fraction(value), digits))
