"""From subspaces in floating point to vectors of polynomials with small rational coefficients."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from verify.prove.sdp.algebra import Array, Form, mix, monomial_values
from verify.prove.sdp.rounding import EXACT, NumberField, relations

MAX_DEGREE = 8
# The least-squares problem has at most this many coefficients, which keeps it to milliseconds.
MAX_COEFFICIENTS = 600
# A residual above this is no fit.
MISFIT = 1e-5
# Fitted vectors are independent if they are this far from dependent.
INDEPENDENT = 1e-4
# A smaller pivot, beside the largest entry, would cost more than three digits.
SAFE_PIVOT = 1e-3
# Lattice reduction is tried on this many coefficients, and believed for integers of this size whose
# residual is within this factor of the least.
MAX_LATTICE, MAX_WHOLE, NOISE_MARGIN = 80, 30, 30


def polynomial_vectors(
    normals: Array, points: Array, variables: set[int], field: NumberField
) -> list[Form]:
    """Independent vectors of low degree that are orthogonal to the rows of `normals[s]` at
    `points[s]`. There are fewer than the subspace's dimension if the rest cannot be recognised.
    """
    (samples, count, size), region = normals.shape, field.region
    if count == 0:
        return [{index: region.ring.constant(1)} for index in range(size)]
    found: list[Form] = []
    values = np.zeros((0, size))  # of the vectors found, at the first point
    for monomials in region.monomials(variables, MAX_DEGREE):
        unknowns = size * len(monomials)
        if len(monomials) > 1 and (unknowns > MAX_COEFFICIENTS or 1.2 * unknowns > samples * count):
            break
        table = monomial_values(points, np.array(monomials))
        system = normals[:, :, None, :] * table[:, None, :, None]
        system = system.reshape(samples, count, unknowns)
        system /= np.linalg.norm(system, axis=(1, 2), keepdims=True)
        terms = [region.ring.from_dict({powers: 1}) for powers in monomials]
        system = system.reshape(-1, unknowns) / np.sqrt(samples)
        is_small = variables and unknowns <= MAX_LATTICE and len(system) >= 2 * unknowns
        for row in _kernel(system, whole=bool(is_small), field=field):
            wider = np.vstack([values, table[0] @ row.reshape(len(monomials), size)])
            is_new = np.linalg.matrix_rank(wider, rtol=INDEPENDENT) > len(values)
            if is_new and (
                exact := field.recognised(row) or field.recognised(_in_least_units(row))
            ):
                values = wider
                parts = ((terms[at // size], {at % size: c}) for at, c in exact.items())
                found.append(mix(parts))
        if len(found) >= size - count:
            break
    return found


def _in_least_units(row: Array) -> Array:
    """The row with its least significant entry as 1, which makes integers of many fractions."""
    sizes = np.abs(row)
    scaled: Array = row / sizes[sizes > INDEPENDENT * sizes.max()].min()
    return scaled


def _kernel(system: Array, *, whole: bool, field: NumberField) -> Iterator[Array]:
    """The null space in echelon form. It ends at the widest gap among the small singular values.

    With `whole`, rows of small integers follow, unless all of that was recognised.
    """
    triangle = np.asarray(np.linalg.qr(system, mode="r"))
    _, spectrum, axes = np.linalg.svd(triangle)
    spectrum = np.pad(spectrum, (0, len(axes) - len(spectrum)))
    nullity = int((spectrum < MISFIT).sum())
    if not nullity:
        return
    levels = np.log(np.maximum([1, *spectrum][-nullity - 1 :], EXACT))
    yield from (rows := _echelon(axes[-nullity:][int(np.diff(levels).argmin()) :]))
    if whole and not all(map(field.recognised, rows)):
        yield from _whole_rows(triangle, max(spectrum[-1], EXACT))


def _whole_rows(triangle: Array, noise: float) -> Iterator[Array]:
    """Null vectors of small integers, by lattice reduction.

    Monomials in several variables are so nearly dependent that a fit loses most of its digits.
    Integers are far apart, and are found all the same.
    """
    size, weight = triangle.shape[1], 1 / (NOISE_MARGIN * noise)
    for entries in relations((triangle.T * weight).tolist()):
        if max(map(abs, entries)) <= MAX_WHOLE:
            row = np.array(entries[:size], dtype=float)
            if np.linalg.norm(triangle @ row) * weight <= np.linalg.norm(row):
                yield row


def _echelon(rows: Array) -> Array:
    """Reduced echelon form with the pivots as far right as they are safe: high degrees go first."""
    rows = rows.copy()
    for done in range(len(rows)):
        sizes = np.abs(rows[done:]).max(axis=0)
        column = np.flatnonzero(sizes > SAFE_PIVOT * sizes.max())[-1]
        best = done + int(np.abs(rows[done:, column]).argmax())
        rows[[done, best]] = rows[[best, done]]
        pivot = rows[done] / rows[done, column]
        rows -= rows[:, column, None] * pivot
        rows[done] = pivot
    return rows[::-1]
