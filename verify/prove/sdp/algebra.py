"""Polynomials in the parameters: factors, terms, values at sample points and linear systems."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import add, mul
from typing import TypeAlias

import numpy as np
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx
from numpy.typing import NDArray

from verify.logic.terms import Num, Term, is_op
from verify.models.rationals import as_fraction

Poly: TypeAlias = fmpq_mpoly
Ring: TypeAlias = fmpq_mpoly_ctx
Array: TypeAlias = NDArray[np.float64]
# A sparse vector or linear form, without zero entries.
Form: TypeAlias = dict[int, Poly]


def coefficients(poly: Poly) -> list[tuple[tuple[int, ...], fmpq]]:
    return [(tuple(map(int, powers)), value) for powers, value in poly.terms()]


def variables_of(polys: Iterable[Poly]) -> set[int]:
    varying = (poly for poly in polys if not poly.is_constant())
    return {index for poly in varying for index, degree in enumerate(poly.degrees()) if degree > 0}


def by_powers(poly: Poly, index: int) -> list[Poly]:
    """The coefficients of 1, x, x², … for the variable x of this index."""
    parts = []
    while not poly.is_zero():
        poly, constant = divmod(poly, poly.context().gen(index))
        parts.append(constant)
    return parts


def complexity(poly: Poly) -> tuple[int, int]:
    return int(poly.total_degree()), len(poly)


def product(factors: Iterable[Term]) -> Term:
    parts = [factor for factor in factors if factor is not Num(1)]
    return reduce(mul, parts) if parts else Num(1)


def quotient(above: Term, below: Term) -> Term:
    return above if below is Num(1) else above / below


def linear_term(parts: Iterable[tuple[Poly, Term]], names: Sequence[Term]) -> Term:
    """Σ coefficient·term as a person would write it. `names` are the ring's generators."""
    signed: list[tuple[bool, Term]] = []
    for poly, term in parts:
        if len(poly) > 1:
            signed.append((True, product([as_term(poly, names), term])))
            continue
        for powers, value in coefficients(poly):
            factors = [_power(name, n) for name, n in zip(names, powers, strict=False) if n]
            signed.append((value > 0, product([Num(abs(as_fraction(value))), *factors, term])))
    added = [term for positive, term in signed if positive]
    taken = [term for positive, term in signed if not positive]
    total = reduce(add, added) if added else -taken.pop(0) if taken else Num(0)
    return reduce(lambda left, right: left - right, taken, total)


def monomials_of(poly: Poly) -> list[tuple[Poly, Term]]:
    """As the parts of a `linear_term`."""
    return [(poly.context().from_dict({m: c}), Num(1)) for m, c in poly.terms()]


def as_term(poly: Poly, names: Sequence[Term]) -> Term:
    return linear_term(monomials_of(poly), names)


def _power(base: Term, exponent: int) -> Term:
    if exponent == 1 or is_op(base, "norm", "abs"):  # the kernel lifts their squares another way
        return product([base] * exponent)
    return base**exponent


class Table:
    """Evaluates many polynomials at many points."""

    def __init__(self, polys: Sequence[Poly]) -> None:
        monomials = {(0,) * poly.context().nvars(): 0 for poly in polys[:1]}
        starts, columns, values = [], list[int](), list[float]()
        for poly in polys:
            starts.append(len(values))
            if poly.is_constant():
                columns.append(0)
                values.append(float(poly.leading_coefficient()))
                continue
            for powers, value in coefficients(poly):
                columns.append(monomials.setdefault(powers, len(monomials)))
                values.append(float(value))
        self._powers = np.array(list(monomials))
        self._starts, self._columns = np.array(starts, dtype=int), np.array(columns, dtype=int)
        self._values = np.array(values)

    def __call__(self, points: Array) -> Array:
        """One row for each point, one column for each polynomial."""
        if not len(self._starts):
            return np.zeros((len(points), 0))
        terms = monomial_values(points, self._powers)[:, self._columns] * self._values
        return np.add.reduceat(terms, self._starts, axis=1)


def values_at(poly: Poly, points: Array) -> Array:
    return Table([poly])(points)[:, 0]


def monomial_values(points: Array, powers: NDArray[np.int64]) -> Array:
    values = np.ones((len(points), len(powers)))
    for index in np.flatnonzero(powers.any(axis=0)):
        ladder = np.vander(points[:, index], powers[:, index].max() + 1, increasing=True)
        values *= ladder[:, powers[:, index]]
    return values


def common_factor(polys: Iterable[Poly], ring: Ring) -> Poly:
    """Monic, or 0 if there are none."""
    common = ring.constant(0)
    for poly in polys:
        if (common := common.gcd(poly)).is_one():
            break
    return common


def primitive(form: Form) -> Form:
    """The form without the common factor of its entries."""
    if not (entries := sorted(form.values(), key=len)):
        return form
    common = common_factor(entries, entries[0].context()) * entries[0].leading_coefficient()
    return form if common.is_one() else {index: entry / common for index, entry in form.items()}


def pair(form: Form, vector: Form, ring: Ring) -> Poly:
    return sum((form[i] * vector[i] for i in form.keys() & vector.keys()), ring.constant(0))


def mix(parts: Iterable[tuple[Poly, Form]]) -> Form:
    """Σ coefficient·form."""
    total: Form = {}
    for coefficient, form in parts:
        for index, entry in form.items():
            value = coefficient * entry
            total[index] = total[index] + value if index in total else value
    return {index: entry for index, entry in total.items() if not entry.is_zero()}


def null_space(
    conditions: Iterable[Form], columns: Sequence[int], ring: Ring, simplify: Callable[[Poly], Poly]
) -> dict[int, Form]:
    """Solutions on these columns, one for each free column: of those it uses only its own.

    The first column stays free if it can.
    """
    basis = {column: {column: ring.constant(1)} for column in columns}
    for condition in sorted(conditions, key=len):
        touched = (
            free for free, vector in basis.items() if not vector.keys().isdisjoint(condition)
        )
        values = {free: simplify(pair(condition, basis[free], ring)) for free in touched}
        values = {free: value for free, value in values.items() if not value.is_zero()}
        if not values:
            continue
        pivot = min(
            reversed(values),
            key=lambda free: (free == columns[0], complexity(values[free]), len(basis[free])),
        )
        lead, vector = values.pop(pivot), basis.pop(pivot)
        for free, value in values.items():
            common = lead.gcd(value)
            mixed = mix([(lead / common, basis[free]), (-value / common, vector)])
            simplified = ((index, simplify(entry)) for index, entry in mixed.items())
            basis[free] = primitive({i: entry for i, entry in simplified if not entry.is_zero()})
    return basis
