"""The supremum over all 1-Lipschitz functions on a finite space, found without any transport."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from verify.models.measures import finite_law
from verify.models.properties import Case
from verify.models.scalars import ONE, ZERO
from verify.models.spaces import finite_space
from verify.models.tape import Tape
from verify.witness.evaluation import FiniteSpace, Law
from verify.witness.evaluation.laws import wasserstein

Partial = frozenset[tuple[int, Fraction]]  # a function on some of the points, by their indices


def steepest_functions(space: FiniteSpace) -> list[dict[int, Fraction]]:
    """The vertices of the set of 1-Lipschitz functions that vanish at the first point.

    At a vertex, the pairs on which the slope is exactly 1 connect all the points.
    """
    apart = space.distances

    def extensions(known: Partial) -> Iterator[Partial]:
        for x in set(range(len(apart))) - dict(known).keys():
            yield known | {(x, max(value - apart[x][y] for y, value in known))}
            yield known | {(x, min(value + apart[x][y] for y, value in known))}

    layer = {frozenset([(0, ZERO)])}
    for _ in apart[1:]:
        layer = {longer for known in layer for longer in extensions(known)}
    return [dict(function) for function in layer]


def lipschitz_distance(space: FiniteSpace, first: Law, second: Law) -> Fraction:
    """The most by which a 1-Lipschitz function's means differ."""
    signed = [*first.atoms, *((x, -mass) for x, mass in second.atoms)]
    gaps = (sum(mass * f[x.index] for x, mass in signed) for f in steepest_functions(space))
    return Fraction(max(map(abs, gaps)))


def kantorovich_rubinstein(tape: Tape) -> Case:
    """A property: that distance is W₁."""
    space = finite_space(tape)
    first, second = (finite_law(tape, lambda: tape.pick(space.points)) for _ in range(2))
    agree = lipschitz_distance(space, first, second) == wasserstein(ONE, first, second)
    return Case((space, first, second), agree)
