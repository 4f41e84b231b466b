"""An instance under construction, with the kernel's evaluator at the values that it has so far."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from verify.logic.sorts import BOOL, REAL, VEC, Sort
from verify.logic.terms import Num, Term, Var
from verify.models import vectors
from verify.models.scalars import coordinate
from verify.models.spaces import finite_space
from verify.models.tape import Tape
from verify.models.vectors import Vector
from verify.witness.evaluation import (
    Evaluator,
    FiniteSpace,
    Formula,
    Law,
    Pair,
    Table,
    Value,
    Witness,
)
from verify.witness.evaluation.points import is_plain
from verify.witness.evaluation.scopes import Scope

_DIMENSIONS = (1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5)
_SCALES = (1,) * 9 + tuple(map(Fraction, ["1/10", "10", "1/1000", "1000", "1e-9", "1e9"]))
# Steps of the evaluator for one formula: about a second at the very most.
EFFORT = 40_000


class Unmet(Exception):
    """The values so far leave no way to go on."""


class _Branching(Evaluator):
    """An evaluator that can be copied with all that it knows."""

    def branch(self) -> _Branching:
        twin = copy(self)
        twin._assigned = dict(self._assigned)
        twin._root = Scope(self._root.world, dict(self._root.memo))
        return twin

    def retract(self, variable: Var) -> None:
        """Leave the old scope to the functions that were made in it."""
        memo = self._root.memo
        if variable in memo:
            self._assigned.pop(variable, None)
            kept = {term: value for term, value in memo.items() if variable not in term.free}
            self._root = Scope(self._root.world, kept)


@dataclass(eq=False)
class Draft:
    """Constructors read the tape and the values, and may replace values that came before."""

    tape: Tape
    spaces: Mapping[Sort, FiniteSpace | Sort]
    axis: Vector  # the direction in which most functions vary
    scale: Fraction | int  # of most points
    spread: int  # how far integers may be from their bounds, beyond a few steps
    evaluator: _Branching
    values: dict[Var, Value] = field(default_factory=dict)
    points: dict[Sort, tuple[Value, ...]] = field(default_factory=dict)
    largest_count: int = 0
    anchor: Value = None  # where the functions have been moved to balance each other
    vouched: frozenset[Term] = frozenset()

    @staticmethod
    def blank(tape: Tape, sorts: frozenset[Sort], spread: int = 0) -> Draft:
        """Choose a meaning for each sort variable."""
        spaces: dict[Sort, FiniteSpace | Sort] = {}
        for sort in sorted(sorts - {VEC}):
            euclidean = tape.pick((None, None, REAL, VEC)) if sort.kind == "Space" else None
            spaces[sort] = euclidean or finite_space(tape)
        dimension = tape.pick(_DIMENSIONS, plain=7) if VEC in (*sorts, *spaces.values()) else 1
        evaluator = _Branching(Witness({}, dimension, spaces), lenient=True)
        axis = vectors.direction(tape, dimension) if dimension > 1 else vectors.axis(1)
        return Draft(tape, spaces, axis, tape.pick(_SCALES, plain=1), spread, evaluator)

    def copy(self) -> Draft:
        return replace(
            self,
            tape=self.tape.copy(),
            evaluator=self.evaluator.branch(),
            values=dict(self.values),
            points=dict(self.points),
        )

    @property
    def dimension(self) -> int:
        return len(self.axis)

    @cached_property
    def fingerprint(self) -> int:
        """Equal for equal instances; ask for it only when the instance is complete."""
        return hash(
            (self.dimension, *self.spaces.values(), *map(_fingerprint, self.values.values()))
        )

    def meaning(self, sort: Sort) -> FiniteSpace | Sort:
        """The finite space that the sort stands for, or else a sort without free spaces at top."""
        return self.spaces.get(sort, sort)

    def value(self, term: Term, effort: int = EFFORT) -> Value:
        """Raises `Undecided` if it cannot be found."""
        if isinstance(term, Num):
            return term.value
        self.evaluator.effort.left = effort
        return self.evaluator.value(term)

    def truth(self, formula: Term, effort: int = EFFORT) -> bool | None:
        self.evaluator.effort.left = effort
        return self.evaluator.truth(formula)

    def assign(self, variable: Var, value: Value) -> None:
        self.evaluator.effort.left = EFFORT
        self.evaluator.retract(variable)
        self.evaluator.assign(variable, value)
        self.values[variable] = value

    @contextmanager
    def letting(self, variable: Var, value: Value) -> Iterator[None]:
        """Give a value for a while to a variable that is not the claim's."""
        self.assign(variable, value)
        try:
            yield
        finally:
            self.evaluator.retract(variable)
            del self.values[variable]

    def changed_since(self, earlier: Draft) -> set[Var]:
        return {v for v, value in earlier.values.items() if self.values[v] is not value}

    def vouch(self, condition: Term) -> None:
        """Take a condition as met by construction. The instance then is no witness."""
        self.vouched |= {condition}

    def counted(self, number: Fraction) -> Fraction:
        """Note an integer, since sequences have to be long enough to be read at it."""
        self.largest_count = max(self.largest_count, int(number))
        return number

    def point(self, sort: Sort) -> Value:
        """Any point. Some repeat an earlier one or lie in line with it, where bounds are tight."""
        tape, meaning = self.tape, self.meaning(sort)
        if isinstance(meaning, FiniteSpace):
            return tape.pick(meaning.points)
        if meaning == BOOL:
            return tape.one_in(2)
        if meaning.kind == "Pair":
            return Pair(*map(self.point, meaning.parts))
        earlier = self.points.get(meaning, ())
        if earlier and (not tape.one_in(4) if tape.corner.together else tape.one_in(10)):
            return tape.pick(earlier)
        if meaning == REAL:
            point: Value = self.scale * coordinate(tape)
        elif tape.one_in(3):
            line = tape.pick((self.axis, *earlier))
            point = vectors.scaled(
                coordinate(tape) * (self.scale if line is self.axis else 1), line
            )
        else:
            point = vectors.scaled(self.scale, vectors.vector(tape, self.dimension))
        self.visited(meaning, point)
        return point

    def visited(self, sort: Sort, point: Value) -> None:
        """Note a point, which later ones may repeat."""
        earlier = self.points.get(sort, ())
        if is_plain(point) and point not in earlier:
            self.points[sort] = (*earlier, point)


def _fingerprint(value: Value) -> Hashable:
    if isinstance(value, Formula):
        return value.term, frozenset((v, _fingerprint(x)) for v, x in value.values.items())
    if isinstance(value, Table):
        entries = frozenset((at, _fingerprint(result)) for at, result in value.entries)
        return entries, _fingerprint(value.default)
    if isinstance(value, Law):
        return frozenset((repr(x) if not is_plain(x) else x, mass) for x, mass in value.atoms)
    return value  # type: ignore[no-any-return]
