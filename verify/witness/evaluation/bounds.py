"""Bounds on the derivatives of forms that hold at every point."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import TypeAlias

from verify.kernel import numbers
from verify.kernel.errors import Undecided
from verify.kernel.numbers import HALF, ONE, ZERO, Number, at_most, less, same, sign
from verify.witness.evaluation import algebra
from verify.witness.evaluation.algebra import Matrix, Row, combined, diagonal, outer, total
from verify.witness.evaluation.forms import (
    MAX_CORNER_SIDES,
    Atom,
    Coordinate,
    corners,
    generators,
    least,
    terms_of,
)
from verify.witness.evaluation.profiles import RADIAL_HUBER, ROOT, absolute, root_of_squares
from verify.witness.evaluation.truth import attempt

Unknowns: TypeAlias = Sequence[Coordinate]
Bracket: TypeAlias = tuple[Matrix | None, Matrix | None]


class Parts:
    """A form as ½·wᵀ·hessian·w + linear·w + constant + Σ weight·atom."""

    def __init__(self, form: Number, unknowns: Unknowns) -> None:
        index = {unknown: i for i, unknown in enumerate(unknowns)}
        self.hessian = [[ZERO] * len(index) for _ in index]
        self.linear = [ZERO] * len(index)
        self.constant = ZERO
        self.atoms: dict[Atom, Number] = {}
        self.curved = False
        for monomial, c in terms_of(form).items():
            match monomial:
                case ():
                    self.constant = c
                case (Atom() as atom,):
                    self.atoms[atom] = c
                case (Coordinate() as x,) if x in index:
                    self.linear[index[x]] = c
                case (Coordinate() as x, Coordinate() as y) if x in index and y in index:
                    i, j, self.curved = index[x], index[y], True
                    self.hessian[i][j] = self.hessian[j][i] = c + c if i == j else c
                case _:
                    raise Undecided("the formula is no quadratic plus simple terms")

    @property
    def is_affine(self) -> bool:
        return not self.atoms and not self.curved


def is_radial(atom: Atom, inner: Parts) -> bool:
    """Whether the atom is ‖Aw + b‖ or huber of that, as the root of any quadratic ≥ 0 is."""
    return atom.profile in (ROOT, RADIAL_HUBER) and not inner.atoms


def curvature(form: Number, unknowns: Unknowns) -> Bracket:
    """Matrices A and B such that f − ½·wᵀAw and ½·wᵀBw − f are convex."""
    parts = Parts(form, unknowns)
    lower: Matrix | None = parts.hessian
    upper: Matrix | None = parts.hessian
    for atom, weight in parts.atoms.items():
        below, above = _atom_curvature(atom, unknowns)[:: -1 if sign(weight) < 0 else 1]
        lower = None if lower is None or below is None else combined(lower, weight, below)
        upper = None if upper is None or above is None else combined(upper, weight, above)
    return lower, upper


def _atom_curvature(atom: Atom, unknowns: Unknowns) -> Bracket:
    inner, flat = Parts(atom.inner, unknowns), diagonal(ZERO, len(unknowns))
    low, high = atom.profile.curvature
    if inner.is_affine:
        square = outer(inner.linear, inner.linear)
        below, above = (None if c is None else combined(flat, c, square) for c in (low, high))
        return below, above
    if is_radial(atom, inner):
        floor = ONE if atom.profile == RADIAL_HUBER else least(atom.inner)
        if floor is None or not less(ZERO, floor):
            return flat, None
        return flat, combined(flat, HALF / numbers.sqrt(floor), inner.hessian)
    if atom.profile.rises and low is not None and at_most(ZERO, low):
        below = curvature(atom.inner, unknowns)[0]
        if below is not None and algebra.is_semidefinite(below):
            return flat, None
    return None, None


def steepness(form: Number, unknowns: Unknowns) -> Number:
    """A Lipschitz constant, by the triangle inequality."""
    parts = Parts(form, unknowns)
    if parts.curved:
        raise Undecided("the formula has a quadratic part")
    bound = root_of_squares(algebra.dot(parts.linear, parts.linear))
    for atom, weight in parts.atoms.items():
        inner = Parts(atom.inner, unknowns)
        if is_radial(atom, inner):  # no eigenvalue exceeds the largest sum of a row
            widest = reduce(numbers.maximum, (total(map(absolute, row)) for row in inner.hessian))
            slope = numbers.sqrt(widest * HALF)
        else:
            slope = numbers.maximum(*map(abs, _slopes(atom))) * steepness(atom.inner, unknowns)
        bound += absolute(weight) * slope
    return bound


def jacobians_within(forms: Sequence[Number], unknowns: Unknowns, bound: Number) -> bool:
    """Whether the Jacobian has at most this norm, whatever slope each profile takes.

    The norm is convex in each slope, so the extreme slopes suffice.
    """
    slopes = {atom: _slopes(atom) for atom in generators(*forms) if isinstance(atom, Atom)}
    if len(slopes) > 1 and attempt(_symmetric_within, forms, unknowns, bound):
        return True
    return len(slopes) <= MAX_CORNER_SIDES and all(
        algebra.norm_at_most([_row(form, unknowns, corner) for form in forms], bound)
        for corner in corners(slopes)
    )


def _slopes(atom: Atom) -> tuple[Number, Number]:
    if None in atom.profile.slopes:
        raise Undecided("a term has no bound on its slope")
    return atom.profile.slopes


def _row(form: Number, unknowns: Unknowns, slopes: Mapping[Atom, Number]) -> Row:
    parts = Parts(form, unknowns)
    if parts.curved:
        raise Undecided("the formula has a quadratic part")
    row = parts.linear
    for atom, weight in parts.atoms.items():
        row = algebra.plus(row, weight * slopes[atom], _row(atom.inner, unknowns, slopes))
    return row


def _symmetric_within(forms: Sequence[Number], unknowns: Unknowns, bound: Number) -> bool:
    """The same for a gradient map, where two corners bound all the others."""
    rows = [Parts(form, unknowns) for form in forms]
    lower: Matrix = [row.linear for row in rows]
    if len(rows) != len(unknowns) or any(row.curved for row in rows) or not _symmetric(lower):
        return False
    upper = lower
    for atom in dict.fromkeys(atom for row in rows for atom in row.atoms):
        inner, weights = Parts(atom.inner, unknowns), [row.atoms.get(atom, ZERO) for row in rows]
        piece = outer(weights, inner.linear)  # of rank one, so its trace gives its sign
        if not inner.is_affine or not _symmetric(piece):
            return False
        low, high = _slopes(atom)[:: -1 if sign(algebra.dot(weights, inner.linear)) < 0 else 1]
        lower, upper = combined(lower, low, piece), combined(upper, high, piece)
    return algebra.spectrum_above(lower, -bound) and algebra.spectrum_below(upper, bound)


def _symmetric(matrix: Matrix) -> bool:
    return all(same(matrix[i][j], matrix[j][i]) for i in range(len(matrix)) for j in range(i))
