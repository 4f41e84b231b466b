"""Vectors of any kind of number.

Directions are rational and have length exactly 1, so that a bound on a norm can be attained.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from operator import add, mul, sub
from typing import TypeAlias

from verify.kernel import numbers
from verify.models.scalars import ONE, ZERO, coordinate
from verify.models.tape import Tape
from verify.witness.evaluation import algebra
from verify.witness.evaluation.values import Value

Vector: TypeAlias = tuple[Value, ...]

_LATTICE = (0, 1, -1, 2, -2, 3)


def zero(dimension: int) -> Vector:
    return (ZERO,) * dimension


def axis(dimension: int, index: int = 0) -> Vector:
    return tuple(ONE if position == index else ZERO for position in range(dimension))


def scaled(factor: Value, vector: Vector) -> Vector:
    return tuple([factor * part for part in vector])


def plus(first: Vector, second: Vector) -> Vector:
    return tuple(map(add, first, second))


def minus(first: Vector, second: Vector) -> Vector:
    return tuple(map(sub, first, second))


def inner(first: Vector, second: Vector) -> Value:
    return first[0] * second[0] if len(first) == 1 else sum(map(mul, first, second))


def onto(point: Vector, planes: Iterable[tuple[Vector, Value]]) -> Vector:
    """The nearest x with ⟨normal, x⟩ + offset = 0 for each plane that the earlier ones allow."""
    directions: list[Vector] = []
    for normal, offset in planes:
        free = normal
        for earlier in directions:
            free = minus(free, scaled(inner(free, earlier) / inner(earlier, earlier), earlier))
        if (length := inner(free, free)) != 0:
            point = minus(point, scaled((inner(normal, point) + offset) / length, free))
            directions.append(free)
    return point


def with_gram_matrix(gram: Sequence[Sequence[Value]]) -> list[Vector] | None:
    """Exact vectors with these inner products, if there are any, by Cholesky's method."""
    axes = []
    for k in range(len(gram)):
        row, pivot = gram[k], gram[k][k]
        if numbers.sign(pivot) > 0:
            shares = scaled(numbers.reciprocal(pivot), tuple(row))
            axes.append(scaled(numbers.sqrt(pivot), shares))
            gram = [algebra.plus(own, -c, row) for own, c in zip(gram, shares, strict=True)]
        elif not all(map(numbers.is_zero, row)):
            return None
    return list(zip(*axes, strict=True)) if axes else None


def vector(tape: Tape, dimension: int) -> Vector:
    return tuple(coordinate(tape) for _ in range(dimension))


def direction(tape: Tape, dimension: int) -> Vector:
    """A unit vector: an axis, or the stereographic image of a lattice point."""
    sign = tape.pick((1, -1))
    if dimension == 1 or not tape.one_in(2):
        return scaled(sign, axis(dimension, tape.below(dimension)))
    lattice = [tape.pick(_LATTICE) for _ in range(dimension - 1)]
    square = sum(part * part for part in lattice)
    parts = (square - 1, *(2 * part for part in lattice))
    return tuple(Fraction(sign * part, square + 1) for part in parts)
