"""Closed forms that a float may stand for: fractions, their powers and roots, and surds."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import fmpz

from verify.logic.terms import Num, Term, as_term
from verify.logic.vocabulary.arithmetic import sqrt
from verify.models.rationals import as_fraction
from verify.prove.sdp.algebra import Poly, linear_term, monomials_of, quotient
from verify.prove.sdp.rounding import NumberField, relations, simplest_between

# A closed form is worth a proof if one so close is less likely than this to be chance.
COINCIDENCE = 0.02
# Rates are often powers, with one factor or two for each step.
MAX_POWER = 40
# Fractions with a greater denominator are easier to read as powers.
LONG = 1000


def closed_forms(value: float, error: float, field: NumberField) -> Iterator[Term]:
    """The likeliest first. `field` has the irrational constants of the claim."""
    if abs(value) <= error:
        yield from [Num(0)] * (error <= COINCIDENCE**3)
        return
    plain = _recognised(value, error)
    found = [*_powers(value, error, plain)] if plain is None or plain.denominator > LONG else []
    if plain is not None:
        yield from found or [as_term(plain)]
        return
    roots = [*_in_the_field(value, error, field)] or [*_surds(value, error), *_root(value, error)]
    yield from (*found, *sorted(roots, key=lambda term: len(repr(term)))[:1])


def _recognised(value: float, error: float, rivals: int = 1) -> Fraction | None:
    near = simplest_between(Fraction(value - error), Fraction(value + error))
    return near if rivals * error * near.denominator**2 <= COINCIDENCE else None


def _powers(value: float, error: float, plain: Fraction | None) -> Iterator[Term]:
    found = []
    for power in range(2, MAX_POWER + 1) if value > 0 else ():
        root = value ** (1 / power)
        base = _recognised(root, root * max(error / value / power, 1e-15), MAX_POWER)
        if base is not None and plain in (None, base**power) and base != 1:
            found.append((base.denominator, power, base))
    for _, power, base in sorted(found)[:1]:
        yield as_term(base) ** power


def _root(value: float, error: float) -> Iterator[Term]:
    if (square := _recognised(value**2, 2 * abs(value) * error)) is not None:
        yield sqrt(as_term(square)) if value > 0 else -sqrt(as_term(square))


def _in_the_field(value: float, error: float, field: NumberField) -> Iterator[Term]:
    for power in (1, -1) if field.has_constants else ():
        exact = field.recognised(np.array([value**power]), error * abs(value) ** (power - 1))
        if exact and not exact[0].is_constant():
            above, below = _cleared(exact[0], field)
            yield quotient(above, below) if power == 1 else quotient(below, above)


def _cleared(poly: Poly, field: NumberField) -> tuple[Term, Term]:
    below = math.lcm(*(as_fraction(c).denominator for c in poly.coeffs()))
    return linear_term(monomials_of(poly * below)[::-1], field.region.names), Num(below)


def _surds(value: float, error: float) -> Iterator[Term]:
    """A root of a quadratic with small integer coefficients, as itself and as a reciprocal."""
    tolerance = error * max(1.0, 2 * abs(value))
    c, b, a, _ = relations([[value**i / tolerance] for i in range(3)])[0]
    slope, discriminant = 2 * a * value + b, b * b - 4 * a * c
    is_root = (
        a and c and discriminant > 0 and abs((a * value + b) * value + c) <= abs(slope) * error
    )
    if not is_root or error * 8 * abs(a * c) * max(abs(b), 1) > COINCIDENCE * abs(value):
        return
    outside = math.prod(int(p) ** (n // 2) for p, n in fmpz(discriminant).factor())
    inside, sign = discriminant // outside**2, 1 if slope > 0 else -1
    if inside > 1:
        yield quotient(*_surd(-b, sign * outside, inside, 2 * a))
        yield quotient(*_surd(-b, -sign * outside, inside, 2 * c)[::-1])


def _surd(whole: int, times: int, inside: int, below: int) -> tuple[Term, Term]:
    """(whole + times·√inside)/below in lowest terms."""
    common = math.gcd(whole, times, below) * (1 if below > 0 else -1)
    whole, times, below = whole // common, times // common, below // common
    root = sqrt(Num(inside)) if abs(times) == 1 else abs(times) * sqrt(Num(inside))
    if times < 0:
        return as_term(whole) - root if whole else -root, Num(below)
    return Num(whole) + root if whole > 0 else root - Num(-whole) if whole else root, Num(below)
