"""Points worth a look. Nothing here is trusted: whoever takes a point checks it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from verify.kernel.errors import Undecided
from verify.kernel.numbers import HALF, ONE, ZERO, Number, reciprocal, sqrt
from verify.witness.evaluation import algebra
from verify.witness.evaluation.algebra import Row
from verify.witness.evaluation.bounds import Parts, Unknowns, is_radial
from verify.witness.evaluation.forms import Atom, generators
from verify.witness.evaluation.profiles import ABS, HALF_SQUARE, HUBER, RAMP, SOFTPLUS

# At, near and far from the places where the profiles change.
LEVELS = (ZERO, *(s * Fraction(n) for n in (HALF, 2, 10**3, 10**12) for s in (1, -1)))
STEPS = (HALF, Fraction(2))  # of the chords that test convexity
MAX_PIECES = 256  # each costs a linear solve

# Each piece of a profile's derivative is a line a·slope + b·argument = c.
_FLAT, _RISING, _FALLING, _DIAGONAL, _KINK = (1, 0, 0), (1, 0, 1), (1, 0, -1), (1, -1, 0), (0, 1, 0)
_PIECES = {
    HUBER: (_DIAGONAL, _RISING, _FALLING),
    HALF_SQUARE: (_DIAGONAL, _FLAT),
    RAMP: (_KINK, _FLAT, _RISING),
    ABS: (_KINK, _RISING, _FALLING),
    SOFTPLUS: ((2, 0, 1),),  # its one point with a rational slope
}


def landmarks(forms: tuple[Number, ...], unknowns: Unknowns) -> Iterator[Row]:
    """Points where the derivatives are likely to be extreme, or not to exist."""
    yield [ZERO] * len(unknowns)
    for atom in generators(*forms):
        with suppress(Undecided):
            if isinstance(atom, Atom) and (inner := Parts(atom.inner, unknowns)).is_affine:
                scale = reciprocal(algebra.dot(inner.linear, inner.linear))
                for level in LEVELS:
                    yield [a * scale * (level - inner.constant) for a in inner.linear]
            elif isinstance(atom, Atom):
                yield _centre(inner)
    for level in LEVELS[1:]:
        yield from algebra.diagonal(level, len(unknowns))


def minimisers(form: Number, unknowns: Unknowns) -> Iterator[Row]:
    with suppress(Undecided):
        parts = Parts(form, unknowns)
        inners = {atom: Parts(atom.inner, unknowns) for atom in parts.atoms}
        if all(inner.is_affine and atom.profile in _PIECES for atom, inner in inners.items()):
            choices = itertools.product(*(_PIECES[atom.profile] for atom in inners))
            for pieces in itertools.islice(choices, MAX_PIECES):
                yield from _stationary(parts, list(inners.values()), pieces)
        for atom, inner in inners.items():
            if is_radial(atom, inner):
                yield from _shrunk(parts, parts.atoms[atom], inner)
    yield [ZERO] * len(unknowns)


def _centre(parts: Parts) -> Row:
    centre = algebra.solve(parts.hessian, [-a for a in parts.linear])
    if centre is None:
        raise Undecided("the quadratic has no centre")
    return centre


def _stationary(
    parts: Parts, inners: list[Parts], pieces: tuple[tuple[int, int, int], ...]
) -> Iterator[Row]:
    """Solve for the point and the slopes together, with each profile on the given piece."""
    pulls = [(c, inner.linear) for c, inner in zip(parts.atoms.values(), inners, strict=True)]
    matrix = [[*row, *(c * pull[i] for c, pull in pulls)] for i, row in enumerate(parts.hessian)]
    right = [-a for a in parts.linear]
    for unit, inner, (a, b, c) in zip(
        algebra.diagonal(ONE, len(inners)), inners, pieces, strict=True
    ):
        matrix.append([*(b * entry for entry in inner.linear), *(a * entry for entry in unit)])
        right.append(c - b * inner.constant)
    if (solution := algebra.solve(matrix, right)) is not None:
        yield solution[: len(parts.linear)]


def _shrunk(parts: Parts, weight: Number, inner: Parts) -> Iterator[Row]:
    """A round quadratic plus a round radial term is least between their centres."""
    yield (centre := _centre(inner))
    away = algebra.minus(_centre(parts), centre)
    stiffness, scale = parts.hessian[0][0], inner.hessian[0][0] * HALF
    yield algebra.plus(centre, stiffness * reciprocal(stiffness + weight * scale), away)
    pull = weight * sqrt(scale * reciprocal(algebra.dot(away, away)))
    yield algebra.plus(centre, ONE - pull * reciprocal(stiffness), away)
