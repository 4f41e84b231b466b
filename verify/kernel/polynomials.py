"""Polynomials in many unknowns whose coefficients are rational functions of a few parameters."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from flint import fmpq_mpoly

from verify.kernel.errors import require

# The unknowns of a product, by number, in rising order and with repeats.
Monomial: TypeAlias = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Polynomial:
    """Σ terms[m]·m / denominator. No coefficient is zero."""

    terms: dict[Monomial, fmpq_mpoly]
    denominator: fmpq_mpoly

    @staticmethod
    def collect(
        terms: Iterable[tuple[Monomial, fmpq_mpoly]], denominator: fmpq_mpoly
    ) -> Polynomial:
        """Add up like terms, and cancel what all of them share with the denominator."""
        total: dict[Monomial, fmpq_mpoly] = {}
        for monomial, coefficient in terms:
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
        total = {monomial: c for monomial, c in total.items() if not c.is_zero()}
        common = denominator
        for coefficient in total.values():
            if common.is_constant():
                break
            common = common.gcd(coefficient)
        if common.is_one():
            return Polynomial(total, denominator)
        return Polynomial({m: c / common for m, c in total.items()}, denominator / common)

    @staticmethod
    def total(parts: list[Polynomial]) -> Polynomial:
        common = parts[0].denominator
        for part in parts[1:]:
            if part.denominator != common:
                common = common * (part.denominator / common.gcd(part.denominator))
        terms: list[tuple[Monomial, fmpq_mpoly]] = []
        for part in parts:
            if part.denominator == common:
                terms += part.terms.items()
            else:
                scale = common / part.denominator
                terms += [(monomial, c * scale) for monomial, c in part.terms.items()]
        return Polynomial.collect(terms, common)

    @property
    def has_unknowns(self) -> bool:
        return any(self.terms)

    @property
    def numerator(self) -> fmpq_mpoly:
        """The numerator of a rational function of the parameters alone."""
        require(not self.has_unknowns, "a divisor may only depend on the parameters")
        return self.terms.get((), self.denominator * 0)

    def sign(self) -> int | None:
        """The sign of a constant; None for anything else."""
        if self.has_unknowns or not (
            self.numerator.is_constant() and self.denominator.is_constant()
        ):
            return None
        if not self.terms:
            return 0
        return 1 if (self.numerator / self.denominator).leading_coefficient() > 0 else -1

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial.total([self, other])

    def __neg__(self) -> Polynomial:
        return Polynomial({m: -c for m, c in self.terms.items()}, self.denominator)

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + -other

    def __mul__(self, other: Polynomial) -> Polynomial:
        products = (
            (tuple(sorted(m + n)) if m and n else m or n, c * d)
            for m, c in self.terms.items()
            for n, d in other.terms.items()
        )
        return Polynomial.collect(products, self.denominator * other.denominator)

    def __truediv__(self, other: Polynomial) -> Polynomial:
        require(not other.numerator.is_zero(), "division by zero")
        return self * Polynomial({(): other.denominator}, other.numerator)
