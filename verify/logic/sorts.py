"""The simple types of the logic. Every sort is a non-empty set.

Integers are the reals that satisfy `integer`, so there is one sort of numbers and no coercion.
`VEC` is ℝⁿ for an arbitrary n ≥ 1. It behaves as a sort variable whose only other instance is
`REAL` (n = 1), so whatever is stated for vectors also serves for numbers.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from verify.logic.errors import SortError


class Sort(NamedTuple):
    """`kind` is Bool, Real, Vec, Fun, Pair, Dist, Space (Polish) or Set (any set)."""

    kind: str
    parts: tuple[Sort, ...] = ()
    name: str = ""

    def __str__(self) -> str:
        if self.parts:
            return f"{self.kind}({', '.join(map(str, self.parts))})"
        return f"{self.kind}({self.name})" if self.name else self.kind

    @property
    def is_metric(self) -> bool:
        """Whether the sort is a complete separable metric space. Pairs add their distances."""
        if self.kind == "Pair":
            return all(part.is_metric for part in self.parts)
        return self.kind in ("Real", "Vec", "Space")

    @property
    def is_variable(self) -> bool:
        return self.kind in ("Vec", "Space", "Set")

    def admits(self, instance: Sort) -> bool:
        """Whether this sort variable may stand for `instance`."""
        if self.kind == "Vec":
            return instance in (REAL, VEC)
        return self.kind == "Set" or (self.kind == "Space" and instance.is_metric)

    def variables(self) -> frozenset[Sort]:
        if self.is_variable:
            return frozenset([self])
        return frozenset().union(*(part.variables() for part in self.parts))

    def replace(self, instances: Mapping[Sort, Sort]) -> Sort:
        if not self.parts:
            return instances.get(self, self)
        return Sort(self.kind, tuple(part.replace(instances) for part in self.parts))

    def match(self, actual: Sort, instances: dict[Sort, Sort]) -> bool:
        """Extend `instances` so that they turn this sort into `actual`, if that can be done."""
        if self.is_variable:
            return self.admits(actual) and instances.setdefault(self, actual) == actual
        return self.kind == actual.kind and all(
            mine.match(theirs, instances)
            for mine, theirs in zip(self.parts, actual.parts, strict=True)
        )


BOOL = Sort("Bool")
REAL = Sort("Real")
VEC = Sort("Vec")


def Fun(*sorts: Sort) -> Sort:
    """Curried functions from all but the last sort to the last."""
    return sorts[0] if len(sorts) == 1 else Sort("Fun", (sorts[0], Fun(*sorts[1:])))


def Pair(first: Sort, second: Sort) -> Sort:
    """The sort of the pairs whose parts have these two sorts."""
    return Sort("Pair", (first, second))


def Dist(points: Sort) -> Sort:
    """The Borel probability measures on a Polish space."""
    if not points.is_metric:
        raise SortError(f"a distribution needs a metric space, and {points} is none")
    return Sort("Dist", (points,))


def Space(name: str) -> Sort:
    """An arbitrary complete separable metric space."""
    return Sort("Space", name=name)


def Set(name: str) -> Sort:
    """An arbitrary non-empty set."""
    return Sort("Set", name=name)
