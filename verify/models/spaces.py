"""Finite metric spaces, and Lipschitz maps on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import TypeVar

from verify.models.scalars import ONE, ZERO, magnitude, proportion
from verify.models.tape import Tape
from verify.witness.evaluation.values import FiniteSpace, Point

T = TypeVar("T")


def shortest_paths(size: int, length: Callable[[int, int], Fraction]) -> FiniteSpace:
    """The metric of a complete graph with these positive edge lengths."""
    table = [[ZERO] * size for _ in range(size)]
    for i, j in combinations(range(size), 2):
        table[i][j] = table[j][i] = length(i, j)
    for via, i, j in product(range(size), repeat=3):
        table[i][j] = min(table[i][j], table[i][via] + table[via][j])
    return FiniteSpace(tuple(map(tuple, table)))


def finite_space(tape: Tape) -> FiniteSpace:
    """A discrete space, the metric of a graph, or an ultrametric with room for contractions."""
    size = tape.pick((2, 1, 2, 3, 3, 3, 4, 4, 5), plain=4)
    kind = tape.pick(("discrete", "graph", "graph", "ultrametric"))
    if kind == "discrete":
        return FiniteSpace.discrete(size)
    if kind == "graph":
        return shortest_paths(size, lambda i, j: magnitude(tape))
    ratio = proportion(tape)
    return shortest_paths(size, lambda i, j: ONE * ratio**i)


def compatible_images(
    tape: Tape,
    points: Sequence[Point],
    images: Sequence[T],
    fits: Callable[[Point, T, Point, T], bool],
) -> list[T]:
    """An image for each point such that every two fit; a constant map if the search is stuck."""
    chosen: list[T] = []
    for point in points:
        options = [
            image
            for image in images
            if all(fits(point, image, *earlier) for earlier in zip(points, chosen, strict=False))
        ]
        if not options:
            return [chosen[0]] * len(points)
        chosen.append(tape.pick(options))
    return chosen
