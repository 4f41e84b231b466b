"""Exact linear programming: a point that meets homogeneous constraints, or Farkas' multipliers.

Small problems never leave the rationals. For a large one HiGHS only picks the constraints that
matter, and the exact method is run on those, so no float reaches a result.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from itertools import count
from math import inf
from typing import Any, TypeAlias

from flint import fmpq

Form: TypeAlias = Mapping[Any, fmpq]  # a linear form: a coefficient for each hashable unknown
Weights: TypeAlias = dict[int, fmpq]  # a multiplier for some constraints, by position

# Beyond this many constraints, importing and calling HiGHS is quicker than exact pivots.
MAX_EXACT_CONSTRAINTS = 180
# Bland's rule always ends, but on a degenerate problem it may take too long. The first limit is
# where HiGHS takes over, and the second where the search gives up.
QUICK_PIVOTS, MAX_PIVOTS = 150, 3000
# More multipliers than this are rounding errors, or too many to solve for exactly.
MAX_SUPPORT = 300
# HiGHS' own feasibility tolerance is 1e-7, but true multipliers can be far smaller.
NEGLIGIBLE_WEIGHT = 1e-13

_ZERO, _ONE = fmpq(0), fmpq(1)


class Sign(IntEnum):
    """What is known of a value. The sign of a sum is the greatest of its parts' signs."""

    ZERO = 0
    NONNEGATIVE = 1
    POSITIVE = 2


Constraint: TypeAlias = tuple[Form, Sign]


class Stalled(Exception):
    """The exact method needs too many pivots."""


class Tableau:
    """The dual simplex method with Bland's rule. Constraints can be added after a solution.

    The constraints are homogeneous, so "positive" may be read as "at least 1". Unknowns are
    numbered 0, 1, … and the slack of constraint i is numbered ~i.
    """

    def __init__(self, constraints: Iterable[Constraint] = ()) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._constraints: list[tuple[list[tuple[int, fmpq]], Sign]] = []
        self._solved: dict[int, dict[int, fmpq]] = {}
        self._point: list[fmpq] = []
        self._met = 0  # the constraints before this one hold at the point
        for form, sign in constraints:
            self.add(form, sign)

    def copy(self) -> Tableau:
        other = Tableau()
        other._numbers, other._constraints = dict(self._numbers), list(self._constraints)
        other._solved, other._point, other._met = dict(self._solved), list(self._point), self._met
        return other

    def add(self, form: Form, sign: Sign) -> None:
        numbers = self._numbers
        terms = [(numbers.setdefault(key, len(numbers)), c) for key, c in form.items()]
        self._point += [_ZERO] * (len(numbers) - len(self._point))
        self._constraints.append((terms, sign))

    def value(self, form: Form) -> fmpq:
        """The form at the point that `conflict` found. An unknown never seen counts as zero."""
        numbers, point = self._numbers, self._point
        return sum((c * point[numbers[key]] for key, c in form.items() if key in numbers), _ZERO)

    def conflict(self, max_pivots: int = MAX_PIVOTS) -> Weights | None:
        """Multipliers under which the forms cancel though their sum is positive, if any exist."""
        pivots = count()
        while (violation := self._violation()) is not None:
            if next(pivots) == max_pivots:
                raise Stalled
            index, deficit = violation
            form = self._in_nonbasic(index)
            direction = 1 if deficit > 0 else -1
            movable = [
                key
                for key, c in form.items()
                if key >= 0 or (c * direction > 0 and self._constraints[~key][1] != Sign.ZERO)
            ]
            if not movable:
                return {index: fmpq(direction)} | {~key: -c * direction for key, c in form.items()}
            self._pivot(index, form, max(movable), deficit)
        return None

    def _violation(self) -> tuple[int, fmpq] | None:
        point = self._point
        for index in range(self._met, len(self._constraints)):
            terms, sign = self._constraints[index]
            deficit = _ONE if sign is Sign.POSITIVE else _ZERO
            for number, c in terms:
                if point[number]:
                    deficit -= c * point[number]
            if deficit and (sign is Sign.ZERO or deficit > 0):
                return index, deficit
        self._met = len(self._constraints)
        return None

    def _in_nonbasic(self, index: int) -> dict[int, fmpq]:
        form: dict[int, fmpq] = {}
        for number, c in self._constraints[index][0]:
            _add_multiple(form, c, self._solved.get(number, {number: _ONE}))
        return form

    def _pivot(self, index: int, form: dict[int, fmpq], leaving: int, deficit: fmpq) -> None:
        scale = 1 / form.pop(leaving)
        solution = {key: -c * scale for key, c in form.items()} | {~index: scale}
        if leaving >= 0:
            self._solved[leaving] = {leaving: _ONE}
        for number, row in self._solved.items():
            if leaving in row:
                changed = self._solved[number] = dict(row)  # copies of the tableau share rows
                c = changed.pop(leaving)
                _add_multiple(changed, c, solution)
                self._point[number] += c * scale * deficit
        self._met = 0


def _add_multiple(total: dict[int, fmpq], factor: fmpq, form: Mapping[int, fmpq]) -> None:
    for key, c in form.items():
        if key not in total:
            total[key] = factor * c
        elif value := total[key] + factor * c:
            total[key] = value
        else:
            del total[key]


def conflict(constraints: Sequence[Constraint], seconds: float = inf) -> Weights | None:
    """Farkas' multipliers, if no point meets the constraints. Only equations get negative ones."""
    chosen = _cancellable(constraints)

    def exactly(part: Sequence[int], max_pivots: int) -> Weights | None:
        weights = Tableau(constraints[i] for i in part).conflict(max_pivots)
        return None if weights is None else {part[i]: weight for i, weight in weights.items()}

    if len(chosen) <= MAX_EXACT_CONSTRAINTS:
        with suppress(Stalled):
            return exactly(chosen, QUICK_PIVOTS)
    support = [chosen[i] for i in _support([constraints[i] for i in chosen], seconds)]
    with suppress(Stalled):
        return exactly(support, 2 * len(support)) if len(support) <= MAX_SUPPORT else None
    return None


def _cancellable(constraints: Sequence[Constraint]) -> list[int]:
    """Drop each constraint with a term that no other one can cancel, for as long as any goes."""
    offers = [
        [(key, up) for key in form for up in (True, False)]
        if sign is Sign.ZERO
        else [(key, c > 0) for key, c in form.items()]
        for form, sign in constraints
    ]
    supply = Counter(offer for row in offers for offer in row)
    alive, before = list(range(len(constraints))), -1
    while len(alive) != before:
        before, kept = len(alive), []
        for index in reversed(alive):
            form, sign = constraints[index]
            if sign is Sign.ZERO:  # it offers both signs itself, and can take either
                matched = all(supply[key, True] + supply[key, False] > 2 for key in form)
            else:
                matched = all(supply[key, not up] for key, up in offers[index])
            if matched:
                kept.append(index)
            else:
                supply.subtract(offers[index])
        alive = kept[::-1]
    return alive if any(constraints[i][1] is Sign.POSITIVE for i in alive) else []


def _support(constraints: Sequence[Constraint], seconds: float) -> list[int]:
    """The constraints that have a multiplier in floating point."""
    import highspy

    numbers: dict[Hashable, int] = {}
    starts, rows, values, origins = [0], list[int](), list[float](), list[int]()
    for index, (form, sign) in enumerate(constraints):
        largest = max(map(abs, form.values()), default=_ONE)
        for direction in (1, -1) if sign is Sign.ZERO else (1,):
            rows += [numbers.setdefault(key, len(numbers) + 1) for key in form]
            values += [direction * float(c / largest) for c in form.values()]
            if sign is Sign.POSITIVE:
                rows.append(0)
                values.append(1.0)
            starts.append(len(rows))
            origins.append(index)
    problem = highspy.HighsLp()
    problem.num_col_, problem.num_row_ = len(origins), len(numbers) + 1
    problem.col_cost_ = [1.0] * len(origins)
    problem.col_lower_, problem.col_upper_ = (
        [0.0] * len(origins),
        [highspy.kHighsInf] * len(origins),
    )
    problem.row_lower_ = problem.row_upper_ = [1.0] + [0.0] * len(numbers)
    matrix = problem.a_matrix_
    matrix.start_, matrix.index_, matrix.value_ = starts, rows, values
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("simplex_iteration_limit", 4 * len(origins))
    solver.setOptionValue("time_limit", seconds)
    solver.passModel(problem)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return []
    weights = solver.getSolution().col_value
    return sorted({i for i, w in zip(origins, weights, strict=True) if w > NEGLIGIBLE_WEIGHT})
