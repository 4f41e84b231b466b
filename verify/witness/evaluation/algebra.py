"""Exact linear algebra on small dense matrices of numbers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from verify.kernel.numbers import ZERO, Number, is_zero, reciprocal, sign

Row: TypeAlias = Sequence[Number]
Matrix: TypeAlias = Sequence[Row]


def total(numbers: Iterable[Number]) -> Number:
    rest = iter(numbers)
    return sum(rest, next(rest, ZERO))


def dot(u: Row, v: Row) -> Number:
    return total(a * b for a, b in zip(u, v, strict=True))


def plus(u: Row, scale: Number, v: Row) -> list[Number]:
    """u + scale·v."""
    return [a if is_zero(b) else a + scale * b for a, b in zip(u, v, strict=True)]


def minus(u: Row, v: Row) -> list[Number]:
    return [a - b for a, b in zip(u, v, strict=True)]


def combined(first: Matrix, scale: Number, second: Matrix) -> Matrix:
    return [plus(u, scale, v) for u, v in zip(first, second, strict=True)]


def outer(u: Row, v: Row) -> Matrix:
    return [[a * b for b in v] for a in u]


def diagonal(entry: Number, size: int) -> Matrix:
    return [[entry if i == j else ZERO for j in range(size)] for i in range(size)]


def eliminated(matrix: Matrix, count: int) -> Matrix | None:
    """What is left of a symmetric form after minimising over its first `count` variables.

    None if there is no minimum.
    """
    for _ in range(count):
        (pivot, *row), *others = matrix
        direction = sign(pivot)
        if direction < 0 or (direction == 0 and any(sign(entry) for entry in row)):
            return None
        scale = -reciprocal(pivot) if direction else ZERO
        matrix = [
            rest if is_zero(first) else plus(rest, first * scale, row) for first, *rest in others
        ]
    return matrix


def is_semidefinite(matrix: Matrix) -> bool:
    return eliminated(matrix, len(matrix)) is not None


def spectrum_above(matrix: Matrix, bound: Number) -> bool:
    shifted = [
        [entry - bound if i == j else entry for j, entry in enumerate(row)]
        for i, row in enumerate(matrix)
    ]
    return is_semidefinite(shifted)


def spectrum_below(matrix: Matrix, bound: Number) -> bool:
    return spectrum_above([[-entry for entry in row] for row in matrix], -bound)


def norm_at_most(matrix: Matrix, bound: Number) -> bool:
    """Whether the operator norm is at most a bound that is not negative."""
    return spectrum_below([[dot(u, v) for v in matrix] for u in matrix], bound * bound)


def solve(matrix: Matrix, right: Row) -> list[Number] | None:
    """A solution, whose free unknowns are 0, or None if there is none."""
    rows = [[*row, entry] for row, entry in zip(matrix, right, strict=True)]
    pivots: dict[int, list[Number]] = {}
    for column in range(len(matrix[0])):
        found = next((index for index, row in enumerate(rows) if sign(row[column])), None)
        if found is not None:
            row = rows.pop(found)
            scale = reciprocal(row[column])
            row = [entry * scale for entry in row]
            rows = [plus(other, -other[column], row) for other in rows]
            pivots = {at: plus(other, -other[column], row) for at, other in pivots.items()}
            pivots[column] = row
    if any(sign(row[-1]) for row in rows):
        return None
    return [pivots[column][-1] if column in pivots else ZERO for column in range(len(matrix[0]))]
