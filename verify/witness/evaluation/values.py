"""What a witness is made of. These classes only hold data; `loading` checks it before any use.

Sort          Value
Bool          bool
Real          Fraction or int, Surd (from `numbers.sqrt`), Formula
Vec           a tuple of `dimension` numbers
Pair          Pair
Space, Set    Point of a FiniteSpace, or a value of the sort that this one stands for
Dist          Law
Fun           Formula, Table, Interpolant (to numbers), Hull (to truth values)
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from types import MappingProxyType
from typing import Any, TypeAlias

from verify.logic.sorts import Sort
from verify.logic.terms import Term, Var

# The sort of a term fixes the Python type of its value, which is more than mypy can follow.
Value: TypeAlias = Any


@dataclass(frozen=True)
class Pair:
    first: Value
    second: Value


@dataclass(frozen=True)
class FiniteSpace:
    """A metric space, given by its table of distances."""

    distances: tuple[tuple[Fraction, ...], ...]

    @classmethod
    def discrete(cls, size: int) -> FiniteSpace:
        return cls(tuple(tuple(Fraction(i != j) for j in range(size)) for i in range(size)))

    @property
    def points(self) -> tuple[Point, ...]:
        return tuple(Point(self, index) for index in range(len(self.distances)))


@dataclass(frozen=True)
class Point:
    space: FiniteSpace = field(compare=False, repr=False)
    index: int


@dataclass(frozen=True)
class Law:
    """A distribution with finitely many atoms, each a (point, weight)."""

    atoms: tuple[tuple[Value, Value], ...]


@dataclass(frozen=True, eq=False)
class Formula:
    """The value of a term, usually a function, whose free variables have the given values."""

    term: Term
    values: Mapping[Var, Value] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", MappingProxyType(dict(self.values)))


@dataclass(frozen=True, eq=False)
class Table:
    """The function with these (argument, result) entries, and the default everywhere else."""

    entries: tuple[tuple[Value, Value], ...]
    default: Value


@dataclass(frozen=True)
class Sample:
    """A point, a gradient or subgradient there, and the value there."""

    point: Value
    gradient: Value
    value: Value


@dataclass(frozen=True, eq=False)
class Interpolant:
    """Some function through the samples, in the class that the three constants describe.

    None means that the property is not claimed; `convexity` 0 is plain convexity.
    """

    samples: tuple[Sample, ...]
    convexity: Value = None
    smoothness: Value = None
    lipschitz: Value = None


@dataclass(frozen=True, eq=False)
class Hull:
    """The convex hull of the points. A projection on it is known if it is one of them."""

    points: tuple[Value, ...]


@dataclass(frozen=True, eq=False)
class Witness:
    """A value for each variable of a claim, and perhaps for each of its `choices`.

    `spaces` interprets each Space and Set sort, as a finite space or as Real or Vec.
    """

    values: Mapping[Var, Value]
    dimension: int = 1
    spaces: Mapping[Sort, FiniteSpace | Sort] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", MappingProxyType(dict(self.values)))
        object.__setattr__(self, "spaces", MappingProxyType(dict(self.spaces)))
