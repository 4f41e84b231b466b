"""The worst case behind a best value, made exact.

The range of its Gram matrix is recognised. Within that range, the rows that hold with equality are
linear equations, which are solved exactly; what they leave free is rounded.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from verify.kernel import numbers
from verify.kernel.numbers import ZERO, Number
from verify.kernel.polynomials import Monomial
from verify.logic.terms import Term
from verify.models.rationals import as_fraction
from verify.models.vectors import with_gram_matrix
from verify.prove.sdp import solver
from verify.prove.sdp.algebra import Array, Poly, Table, coefficients
from verify.prove.sdp.faces import STAYS, lasting_range
from verify.prove.sdp.holes.optimum import Optimum
from verify.prove.sdp.problem import Row
from verify.prove.sdp.rounding import simplest
from verify.witness.evaluation import Value

# What the equations leave free is rounded to this share of its size.
ROUNDING = 1e-6
# A number this small beside the largest of its kind is zero.
NEGLIGIBLE = 1e-7

# A linear form in the scalar unknowns, and in the entries (i, j) of a small Gram matrix.
Key = tuple[str, tuple[int, ...]]
Linear = dict[Key, Number]
CONSTANT: Key = "number", ()


class Inexact(Exception):
    """The worst case is not recognised."""


def worst_case(optimum: Optimum, point: Sequence[Number]) -> tuple[dict[Term, Value], int]:
    """Values of the atoms, and their dimension, at the only sample. Raises `Inexact`.

    `point` has the exact parameters there, with the hole.
    """
    problem = optimum.split.problem
    gram, slacks = _dual(optimum)
    scalars = _scalars(optimum, gram, slacks)
    ranges, weights = _range(optimum, point, *_factor(optimum, gram, scalars))
    guesses = {("number", m): x for m, x in scalars.items()} | weights
    active = [row for row, slack in slacks.items() if not slack]
    equations = [_linear(row, point, problem.gram, ranges) for row in active]
    exact = _solved(equations, guesses, homogeneous=not any(CONSTANT in e for e in equations))
    rank = len(next(iter(ranges.values()), ()))
    small = [[exact["gram", (min(i, j), max(i, j))] for j in range(rank)] for i in range(rank)]
    if (basis := with_gram_matrix(small) if rank else []) is None:
        raise Inexact
    axes = [*zip(*basis, strict=True)]
    values: dict[Term, Value] = dict(zip(problem.lift.parameters, point, strict=False))
    for number, atom in problem.lift.atoms.items():
        if number < 0:
            parts = ranges.get(number, ())
            values[atom] = tuple(_dot(parts, axis) for axis in axes) or (ZERO,)
        elif ("number", (number,)) in exact:
            values[atom] = exact["number", (number,)]
    return values, max(1, len(axes))


def evaluated(poly: Poly, point: Sequence[Number]) -> Number:
    if poly.is_constant():
        return as_fraction(poly.leading_coefficient())
    terms = (
        math.prod(
            (x for x, n in zip(point, powers, strict=True) for _ in range(n)), start=as_fraction(c)
        )
        for powers, c in coefficients(poly)
    )
    return sum(terms, ZERO)


def _dot(left: Iterable[Number], right: Iterable[Number]) -> Number:
    return sum((a * b for a, b in zip(left, right, strict=False) if a and b), ZERO)


def _dual(optimum: Optimum) -> tuple[Array, dict[Row, float]]:
    """A factor of the Gram matrix of the basis, and the value of each row in use."""
    face, descent = optimum.face, optimum.descent
    span, sampled, size = face.span, face.sampled, len(face.span.elements)
    early, before = solver.unpack(descent.early_dual, size)
    final, after = solver.unpack(descent.dual, size)
    (axes,), (rank,) = lasting_range(early, final)
    axes = axes[:, size - rank :]
    factor = np.zeros((sampled.size, rank))
    factor[span.elements] = axes * np.sqrt(((final[0] @ axes) * axes).sum(axis=0))
    lasting = np.where((after > STAYS * before) & (after > solver.VIOLATED), after, 0)[0]
    rows, (own, free) = face.program.rows, optimum.split.columns
    slacks = {rows[c]: 0.0 for c in face.columns if rows[c].hypotheses and not rows[c].sign}
    for column, slack in zip(span.signed, lasting, strict=True):
        if column not in (own, free):
            slacks[rows[column]] = slack / sampled.column_scale[0, column]
    return factor * sampled.basis_scale[0, :, None], {**slacks, optimum.split.whole: 0.0}


def _scalars(optimum: Optimum, factor: Array, slacks: Mapping[Row, float]) -> dict[Monomial, float]:
    """The other monomials, by least squares."""
    problem, basis = optimum.split.problem, optimum.face.program.basis
    places = {element.monomial[0]: k for k, element in enumerate(basis) if element.is_vector}
    if len(places) < len(basis):
        raise Inexact
    gram = factor @ factor.T
    known = {
        (n,): gram[places[i], places[j]]
        for n, (i, j) in problem.gram.items()
        if i in places and j in places
    }
    point = optimum.face.sampled.points.copy()
    point[:, optimum.split.hole] = optimum.values
    cells = [(k, m) for k, row in enumerate(slacks) for m in row.terms]
    values = Table([c for row in slacks for c in row.terms.values()])(point)
    columns = {m: k for k, m in enumerate(dict.fromkeys(m for _, m in cells if m not in known))}
    system, wanted = np.zeros((len(slacks), len(columns))), np.array([*slacks.values()])
    for (k, monomial), value in zip(cells, values[0], strict=True):
        if monomial in known:
            wanted[k] -= value * known[monomial]
        else:
            system[k, columns[monomial]] = value
    return dict(zip(columns, np.linalg.lstsq(system, wanted)[0].tolist(), strict=True))


def _factor(
    optimum: Optimum, factor: Array, scalars: dict[Monomial, float]
) -> tuple[list[int], Array]:
    """Coordinates of all the vectors, also of those that equations determine."""
    problem = optimum.split.problem
    vectors = [element.monomial[0] for element in optimum.face.program.basis]
    places = {n: k for k, n in enumerate(vectors)}
    products: dict[int, dict[int, float]] = {}
    for n, pair in problem.gram.items():
        for i, j in (pair, pair[::-1]):
            if (n,) in scalars and i not in places and j in places:
                products.setdefault(i, {})[places[j]] = scalars[n,]
    more = [np.linalg.lstsq(factor[[*own]], [*own.values()])[0] for own in products.values()]
    return [*vectors, *products], np.vstack([factor, *more])


def _range(
    optimum: Optimum, point: Sequence[Number], vectors: list[int], factor: Array
) -> tuple[dict[int, list[Number]], dict[Key, float]]:
    """Each vector as an exact combination of a few of them, and the Gram matrix of those."""
    rest, chosen = factor.copy(), list[int]()
    for _ in range(factor.shape[1]):
        lengths = np.linalg.norm(rest, axis=1)
        chosen.append(int(np.flatnonzero(lengths > 0.3 * lengths.max())[0]))
        rest -= np.outer(rest @ rest[chosen[-1]], rest[chosen[-1]]) / lengths[chosen[-1]] ** 2
    mixes = np.linalg.solve(factor[chosen].T, factor.T).T
    exact = optimum.search.reducer.field.recognised(
        np.where(abs(mixes) < NEGLIGIBLE, 0, mixes).ravel()
    )
    if exact is None:
        raise Inexact
    rank, gram = len(chosen), factor[chosen] @ factor[chosen].T
    entries = [evaluated(exact[k], point) if k in exact else ZERO for k in range(mixes.size)]
    pairs = combinations_with_replacement(range(rank), 2)
    return (
        {n: entries[k * rank : (k + 1) * rank] for k, n in enumerate(vectors)},
        {("gram", (i, j)): float(gram[i, j]) for i, j in pairs},
    )


def _linear(
    row: Row,
    point: Sequence[Number],
    gram: Mapping[int, tuple[int, int]],
    ranges: Mapping[int, list[Number]],
) -> Linear:
    form: Linear = {}
    for monomial, poly in row.terms.items():
        parts: list[tuple[Key, Number]] = [(("number", monomial), Fraction(1))]
        if len(monomial) == 1 and monomial[0] in gram:
            u, v = ([*enumerate(ranges.get(n, ()))] for n in gram[monomial[0]])
            parts = [(("gram", (min(i, j), max(i, j))), a * b) for i, a in u for j, b in v]
        c = evaluated(poly, point)
        for key, weight in parts:
            form[key] = form.get(key, ZERO) + c * weight
    return {key: c for key, c in form.items() if not numbers.is_zero(c)}


def _solved(
    equations: Sequence[Linear], guesses: Mapping[Key, float], *, homogeneous: bool
) -> dict[Key, Number]:
    """A solution near the guesses, in the scale in which the constant or the first square is 1."""
    order = sorted(
        guesses, key=lambda key: (key == CONSTANT, key[0] == "gram", key == ("gram", (0, 0)))
    )
    unit = ("gram", (0, 0)) if homogeneous else CONSTANT
    if not guesses.get(unit, 0) > 0:
        raise Inexact
    rank = {key: k for k, key in enumerate(order)}
    pivots: dict[Key, Linear] = {}
    for form in map(dict, equations):
        while form and (key := min(form, key=rank.__getitem__)) in pivots:
            c = form.pop(key)
            for other, weight in pivots[key].items():
                if numbers.is_zero(total := form.pop(other, ZERO) + c * weight) is False:
                    form[other] = total
        if form:
            inverse = numbers.reciprocal(-form.pop(key))
            pivots[key] = {other: c * inverse for other, c in form.items()}
    if unit in pivots:
        raise Inexact
    size = max(map(abs, guesses.values())) / guesses[unit]
    exact: dict[Key, Number] = {}
    for key in reversed(order):
        if key in pivots:
            exact[key] = _dot(pivots[key].values(), [exact[other] for other in pivots[key]])
        else:
            guess = guesses[key] / guesses[unit]
            exact[key] = simplest(guess, ROUNDING * (abs(guess) + NEGLIGIBLE * size))
    return exact
