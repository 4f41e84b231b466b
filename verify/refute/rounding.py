"""From a solver's Gram matrix to exact vectors."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

import numpy as np
from flint import fmpq, fmpq_mat

from verify.cones import Array
from verify.logic.terms import Var
from verify.models.rationals import rational
from verify.models.vectors import with_gram_matrix
from verify.refute import numbers
from verify.refute.conic import Programme
from verify.refute.gram import Linearisation, symmetric
from verify.witness.evaluation.values import Value

# An eigenvalue this far below the largest is the solver's residue.
NEGLIGIBLE = 1e-10
# Where the scale is free, the first coordinate that reaches this part of its usual size becomes 1.
LEADING = 0.01
MAX_DIGITS = 10
# Where there is no room to round, the solution is often a vertex with small denominators.
DENOMINATORS = (12, 100, 2000)
# The coefficients of an equation are taken to be fractions with denominators up to this.
COEFFICIENT_DENOMINATOR = 10**7


def rounded_vectors(
    linear: Linearisation, programme: Programme, point: Array
) -> Iterator[tuple[int, dict[Var, numbers.Number]]]:
    """Rational values near a solution, in rising dimension and then with ever more digits."""
    count, order = len(linear.scalars), len(linear.vectors)
    sizes = np.sqrt(symmetric(programme.scales[linear.start :], order).diagonal())
    gram = symmetric(point[linear.start :], order)
    scalars, scalar_sizes = point[1 : 1 + count], programme.scales[1 : 1 + count]
    eigenvalues, basis = np.linalg.eigh(gram / np.outer(sizes, sizes))
    factor = (basis * np.sqrt(np.maximum(eigenvalues, 0.0)) * sizes[:, None])[:, ::-1]
    rank = int((eigenvalues > NEGLIGIBLE * eigenvalues.max(initial=1.0)).sum())
    for dimension in range(1, max(1, rank) + 1):
        vectors = _triangular(factor[:, :dimension]) if rank else np.zeros((len(sizes), 1))
        entries = (vectors @ vectors.T)[linear.first, linear.second]
        if not programme.nearly_meets(np.append(point[: linear.start], entries)):
            continue
        leading = vectors[abs(vectors[:, 0]) > LEADING * sizes, 0]
        zoom = 1 / leading[0] if programme.homogeneous and len(leading) else 1.0
        for rounded in _rounders():
            values: dict[Var, numbers.Number] = {
                v: tuple(rounded(x * zoom, size * abs(zoom)) for x in row)
                for v, row, size in zip(linear.vectors, vectors, sizes, strict=True)
            }
            for v, x, size in zip(linear.scalars, scalars, scalar_sizes, strict=True):
                values[v] = rounded(x * zoom**2, size * zoom**2)
            yield dimension, values


def rounded_gram(
    linear: Linearisation, programme: Programme, point: Array
) -> Iterator[tuple[int, dict[Var, Value]]]:
    """Values with square roots, whose Gram matrix is rational and meets the equations exactly.

    This is for equations that no rational vectors nearby solve, such as those of unit vectors.
    """
    forms = [row.form / abs(row.form).max() for row in programme.rows if row.relation == "eq"]
    equations = [[_to_fraction(COEFFICIENT_DENOMINATOR, c, 1) for c in f[::-1]] for f in forms]
    if not equations:
        return
    reduced, rank = fmpq_mat(equations).rref()
    seen = set()
    for rounded in _rounders():
        entries = [rounded(x, size) for x, size in zip(point, programme.scales, strict=True)]
        for row in (row[::-1] for row in reduced.tolist()[:rank]):
            pivot = max(k for k, c in enumerate(row) if c)
            entries[pivot] -= sum(c * x for c, x in zip(row, entries, strict=True))
        if entries[0] != 1 or tuple(entries) in seen:
            continue
        seen.add(tuple(entries))
        if programme.nearly_meets(np.array([float(x) for x in entries])):
            exact = np.array([numbers.fraction(x) for x in entries])
            gram = symmetric(exact[linear.start :], len(linear.vectors))
            if vectors := with_gram_matrix(gram.tolist()):
                values: dict[Var, Value] = dict(zip(linear.scalars, exact[1:], strict=False))
                yield len(vectors[0]), values | dict(zip(linear.vectors, vectors, strict=True))


def _triangular(factor: Array) -> Array:
    """The same vectors, turned so that the first lies on an axis, the next in a plane, etc."""
    lengths = np.linalg.norm(factor, axis=1)
    rotation, corner = np.linalg.qr(factor[lengths > NEGLIGIBLE * lengths.max()].T, mode="complete")
    signs = np.ones(len(rotation))
    signs[: min(corner.shape)] = np.where(corner.diagonal() < 0, -1.0, 1.0)
    turned: Array = factor @ rotation * signs
    return turned


def _rounders() -> Iterator[Callable[[float, float], fmpq]]:
    yield from (partial(_to_digits, digits) for digits in range(2))
    yield from (partial(_to_fraction, limit) for limit in DENOMINATORS)
    yield from (partial(_to_digits, digits) for digits in range(2, MAX_DIGITS))


def _to_digits(digits: int, value: float, size: float) -> fmpq:
    unit = fmpq(10) ** (math.floor(math.log10(size)) - digits)
    return numbers.nearest(rational(value), unit)


def _to_fraction(limit: int, value: float, _: float) -> fmpq:
    return rational(Fraction(value).limit_denominator(limit))
