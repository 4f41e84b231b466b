"""From subspaces in floating point to vectors of polynomials with small rational coefficients."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement as multisets
from math import floor

import numpy as np

from verify.search.sdp.algebra import Array, Form, monomial_values, rational
from verify.search.sdp.region import Region

MAX_DEGREE = 8
# The least-squares problem has at most this many coefficients, which keeps it to milliseconds.
MAX_COEFFICIENTS = 600
# A residual above this is no fit, and one below that is as good as exact.
MISFIT, EXACT = 1e-6, 1e-11
# Rounded coefficients may fit this many times worse than the least-squares ones.
ROUNDING_LOSS = 300
TOLERANCES = (1e-2, 1e-3, 1e-5, 1e-7, 1e-9)


def simplest(value: float, tolerance: float) -> Fraction:
    """The first convergent of the continued fraction that is within the tolerance."""
    (p, q), (old_p, old_q), rest = (floor(value), 1), (1, 0), value - floor(value)
    while abs(value - p / q) > tolerance and rest:
        whole, rest = divmod(1 / rest, 1)
        (p, q), (old_p, old_q) = (int(whole) * p + old_p, int(whole) * q + old_q), (p, q)
    return Fraction(p, q)


def polynomial_vectors(
    normals: Array, points: Array, variables: set[int], region: Region
) -> list[Form]:
    """Independent vectors of low degree that are orthogonal to the rows of `normals[s]` at
    `points[s]`. There are fewer than the subspace's dimension if the rest cannot be recognised.
    """
    samples, count, size = normals.shape
    if count == 0:
        return [{index: region.ring.constant(1)} for index in range(size)]
    found: list[Form] = []
    values = np.zeros((0, size))  # of the vectors found, at the first point
    for monomials in _monomial_sets(variables, region):
        unknowns = size * len(monomials)
        if len(monomials) > 1 and (unknowns > MAX_COEFFICIENTS or 1.2 * unknowns > samples * count):
            break
        table = monomial_values(points, np.array(monomials))
        system = normals[:, :, None, :] * table[:, None, :, None]
        system = system.reshape(samples, count, unknowns)
        system /= np.linalg.norm(system, axis=(1, 2), keepdims=True)
        for exact in _rational_kernel(system.reshape(-1, unknowns) / np.sqrt(samples)):
            grid = np.array(exact, dtype=object).reshape(len(monomials), size)
            wider = np.vstack([values, table[0] @ grid.astype(float)])
            if np.linalg.matrix_rank(wider, rtol=MISFIT) > len(values):
                values = wider
                polys = (
                    {m: rational(c) for m, c in zip(monomials, column, strict=True) if c}
                    for column in grid.T
                )
                found.append({i: region.ring.from_dict(p) for i, p in enumerate(polys) if p})
        if len(found) >= size - count:
            break
    return found


def _monomial_sets(variables: set[int], region: Region) -> Iterator[list[tuple[int, ...]]]:
    """The monomials up to each degree, without those that the region's equations rewrite."""
    monomials: list[tuple[int, ...]] = []
    for degree in range(MAX_DEGREE + 1 if variables else 1):
        for chosen in multisets(sorted(variables), degree):
            powers = tuple(chosen.count(index) for index in range(region.ring.nvars()))
            monomial = region.ring.from_dict({powers: 1})
            if region.simplify(monomial) == monomial:
                monomials.append(powers)
        yield list(monomials)


def _rational_kernel(system: Array) -> Iterator[list[Fraction]]:
    """Those rows of the null space's echelon form that round to fractions."""
    square = np.linalg.qr(system, mode="r")
    _, spectrum, axes = np.linalg.svd(square)
    spectrum = np.pad(spectrum, (0, len(axes) - len(spectrum)))
    nullity = int((spectrum < MISFIT).sum())
    if not nullity:
        return
    levels = np.log(np.maximum([1, *spectrum][-nullity - 1 :], EXACT / 100))
    for row in _echelon(axes[-nullity:][int(np.diff(levels).argmin()) :]):
        allowed = ROUNDING_LOSS * np.linalg.norm(square @ row) + EXACT * np.linalg.norm(row)
        allowed = min(allowed, MISFIT * np.linalg.norm(row))
        for tolerance in TOLERANCES:
            rounded = [simplest(value, tolerance) for value in row.tolist()]
            if np.linalg.norm(square @ np.array(rounded, dtype=float)) <= allowed:
                yield rounded
                break


def _echelon(rows: Array) -> Array:
    """Reduced echelon form with the pivots as far right as they are safe: high degrees go first."""
    rows = rows.copy()
    for done in range(len(rows)):
        sizes = np.abs(rows[done:]).max(axis=0)
        column = np.flatnonzero(sizes > 1e-3 * sizes.max())[-1]
        best = done + np.abs(rows[done:, column]).argmax()
        rows[[done, best]] = rows[[best, done]]
        pivot = rows[done] / rows[done, column]
        rows -= rows[:, column, None] * pivot
        rows[done] = pivot
    return rows[::-1]
