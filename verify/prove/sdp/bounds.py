"""Polynomials in the parameters that come with a proof of their sign."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq

from verify.kernel.certificate import Product, Quotient, Signed, Sum, Value
from verify.logic.terms import Num
from verify.models.rationals import as_fraction
from verify.prove.sdp.algebra import Poly, coefficients
from verify.prove.simplex import Form, Sign, conflict

ONE = Value(Num(1))


@dataclass(frozen=True, eq=False)
class Bound:
    """`poly` is at least zero, or above it if `strict`. `proof` has that value and that sign."""

    poly: Poly
    proof: Signed
    strict: bool


def times(*parts: Signed) -> Signed:
    factors = tuple(part for part in parts if part is not ONE)
    return factors[0] if len(factors) == 1 else Product(factors) if factors else ONE


def over(dividend: Signed, divisor: Signed) -> Signed:
    return dividend if divisor is ONE else Quotient(dividend, divisor)


def number(value: Fraction | int) -> Signed:
    return ONE if value == 1 else Value(Num(value))


def _total(parts: Sequence[Signed]) -> Signed:
    return parts[0] if len(parts) == 1 else Sum(tuple(parts))


def distinct(bounds: Iterable[Bound]) -> tuple[Bound, ...]:
    """The strongest bound on each polynomial, up to a constant factor."""
    strongest: dict[str, Bound] = {}
    for bound in sorted(bounds, key=lambda bound: not bound.strict):
        strongest.setdefault(str(bound.poly / abs(bound.poly.leading_coefficient())), bound)
    return tuple(strongest.values())


def vanishing(columns: Sequence[tuple[Poly, bool]]) -> dict[int, Fraction] | None:
    """Non-negative weights under which the polynomials cancel and the marked ones sum to 1."""
    mark = {"marked": fmpq(1)}
    forms: list[Form] = [dict(coefficients(p)) | (mark if marked else {}) for p, marked in columns]
    total = {"marked": fmpq(-1)}, Sign.POSITIVE
    if (weights := conflict([*((form, Sign.NONNEGATIVE) for form in forms), total])) is None:
        return None
    unit = weights.pop(len(columns))
    return {index: as_fraction(weight / unit) for index, weight in sorted(weights.items())}


def weighted(bounds: Sequence[Bound], weights: dict[int, Fraction]) -> Bound:
    used = [(bounds[index], weight) for index, weight in sorted(weights.items()) if weight]
    poly = sum((b.poly * w.numerator / w.denominator for b, w in used), bounds[0].poly * 0)
    proof = _total([times(number(weight), bound.proof) for bound, weight in used])
    return Bound(poly, proof, any(bound.strict for bound, _ in used))
