"""An exact certificate for a rational value just short of the best, by rounding the solver's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from verify.kernel.certificate import Product, Signed
from verify.models.rationals import rational
from verify.prove.sdp import solver
from verify.prove.sdp.algebra import Array, Form, Table, mix, variables_of
from verify.prove.sdp.assembly import Identity, WrongSign
from verify.prove.sdp.bounds import number
from verify.prove.sdp.holes.enclosing import Enclosed
from verify.prove.sdp.holes.optimum import Optimum
from verify.prove.sdp.region import Undecided
from verify.prove.sdp.rounding import simplest_between, to_digits
from verify.prove.sdp.squares import WeightedSquare, decomposed

# Distances from the best value, tried in turn. They are relative for a value below 1.
ALLOWANCES = (1e-6, 1e-5, 1e-4, 1e-2)
# A value nearer to 0 than this is treated as if it had this size.
LEAST_SIZE = 1e-9
# Decimal digits of the multipliers. The fewer, the shorter the proof.
DIGITS = range(7, 17, 2)


def nearby(optimum: Optimum) -> Iterator[tuple[Fraction, Signed]]:
    """Values, the best first, each with a positive sum that vanishes when the hole has it."""
    value, power = float(optimum.values[0]), optimum.split.power
    error = float(optimum.errors[0])
    for allowance in ALLOWANCES:
        width = allowance * min(1.0, max(abs(value), LEAST_SIZE))
        width = optimum.direction * max(width, min(allowance, 30 * error))
        ends = sorted(Fraction(value + share * width) for share in (0.5, 0.95))
        near = simplest_between(*ends)
        if (member := _member(optimum, float(near**power))) is None:
            continue
        for vector in _rounded(optimum, member, near**power):
            if absurd := _absurdity(optimum, vector, near):
                yield near, absurd
                break


def _member(optimum: Optimum, ratio: float) -> Array | None:
    """The point of the solver's path that has this ratio."""
    excess = optimum.direction * (optimum.ratios[:, 0] - ratio)
    members = optimum.descent.members[:, 0]
    if excess[-1] > 0:
        return None
    if not len(before := np.flatnonzero(excess > 0)):
        return None
    k = before[-1]
    share = excess[k] / (excess[k] - excess[k + 1])
    member: Array = members[k] + share * (members[k + 1] - members[k])
    return member


def _rounded(optimum: Optimum, member: Array, ratio: Fraction) -> Iterator[Form]:
    """Exact multipliers near the member's, at which floating point still sees slack."""
    face, (own, free) = optimum.face, optimum.split.columns
    sampled, span = face.sampled, face.span
    ring = face.program.problem.region.ring
    one, scale = ring.constant(1), sampled.column_scale[0]
    scaled = span.members[0] @ member @ span.multipliers[0]
    unit = scaled[own] * scale[own]
    basis = face.imposing([mix([(one, {free: one}), (-rational(ratio) * one, {own: one})])]).exact
    pivots = Table([vector[column] for column, vector in basis.items()])(sampled.points)[0]
    sizes = scale[list(basis)] / unit / pivots
    places = np.floor(np.log10(abs(sizes))).astype(int).tolist()
    for digits in DIGITS:
        pairs = zip(scaled[list(basis)] * sizes, places, strict=True)
        weights = [to_digits(Fraction(weight), digits - place) for weight, place in pairs]
        vector = mix((rational(w) * one, v) for w, v in zip(weights, basis.values(), strict=True))
        values = np.zeros(len(scale))
        values[list(vector)] = Table(list(vector.values()))(sampled.points)[0]
        matrix, _ = solver.unpack(values / scale @ sampled.images[0], sampled.size)
        spectrum = np.linalg.eigvalsh(matrix[span.elements][:, span.elements])
        if (spectrum > 0).all() and (values[span.signed] > 0).all():
            yield vector


def _basis(optimum: Optimum) -> dict[int, Form] | None:
    """The combinations on which every matrix of the face is definite, if they are recognised."""
    sampled, span = optimum.face.sampled, optimum.face.span
    multipliers = span.members[0] @ optimum.descent.members[0, 0] @ span.multipliers[0]
    matrix, _ = solver.unpack(multipliers @ sampled.images[0], sampled.size)
    rows, scale = matrix[span.elements], sampled.basis_scale[0]
    mixes = np.linalg.solve(rows[:, span.elements], rows) * scale[span.elements, None] / scale
    forms = [optimum.search.reducer.field.recognised(row) for row in mixes]
    found = {i: form for i, form in zip(span.elements, forms, strict=True) if form}
    return found if len(found) == len(forms) else None


def _absurdity(optimum: Optimum, vector: Form, value: Fraction) -> Signed | None:
    program, split = optimum.face.program, optimum.split
    region, (own, _) = program.problem.region, split.columns
    matrix = program.matrix(vector)
    squares: Sequence[WeightedSquare] | None
    if variables_of(matrix.values()):
        region = Enclosed.of(program.problem, optimum.points[0])
        squares = region.squares(matrix, basis) if (basis := _basis(optimum)) else None
    else:
        squares = decomposed(matrix, region)
    if squares is None or (split.shift and value <= 0):
        return None
    rows = list(program.rows)
    if split.shift:
        scale = Product((rows[own].scale, number(value**-split.shift)))
        rows[own] = replace(rows[own], scale=scale)
    try:
        identity = Identity(replace(program, rows=tuple(rows)), vector, tuple(squares))
        return identity.absurdity(region)
    except (Undecided, WrongSign):
        return None
