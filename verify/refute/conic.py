"""The semidefinite programmes of one linearisation, scaled and free of symmetries."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from verify.cones import Array, Cone, minimise
from verify.deadline import Deadline
from verify.refute.gram import Linearisation, symmetric

# A pivot this small, against its diagonal entry, shows a direction that no row depends on.
DEPENDENT = 1e-11
# Keeps the scaling determined where the rows are homogeneous.
RIDGE = 1e-4
# The numbers are bounded by this multiple of the bound on the trace.
NUMBER_RANGE = 100.0
# Rounds of the log-determinant heuristic (Fazel, Hindi and Boyd 2003), and its regulariser.
REWEIGHTINGS, REGULARISER = 4, 1e-3
# A row that fails by more than this fails after rounding too.
NEARLY = 1e-5


@dataclass(frozen=True, eq=False)
class Solution:
    """`point` is in the columns of the linearisation, and starts with the constant 1."""

    slack: float
    point: Array


class Programme:
    """`size` bounds the trace of the scaled Gram matrix, unless the rows are homogeneous."""

    def __init__(self, linear: Linearisation, size: float, deadline: Deadline) -> None:
        self._linear, self._deadline = linear, deadline
        rows = [*linear.rows, *linear.tangents()]
        self.rows = [row for row in rows if row.form.any() or row.relation == "lt"]
        forms = np.array([np.zeros(linear.width), *(row.form for row in self.rows)])[1:]
        squares = [root.square for root in linear.capped]
        if not np.isfinite(forms).all():
            raise OverflowError
        self.homogeneous = not forms[:, 0].any() and not squares
        self.scales = self._scales(forms)
        vectors, self._kept = self._essential(
            _normalised(np.vstack([forms, *squares]) * self.scales)
        )
        self._order = len(vectors)
        self._forms = _normalised(forms * self.scales)
        self._is_target = np.array([row.is_target for row in self.rows], dtype=bool)
        self._is_equation = np.array([row.relation == "eq" for row in self.rows], dtype=bool)
        self._is_edge = np.array([row.relation == "edge" for row in self.rows], dtype=bool)
        self._size = (1.0 if self.homogeneous else size) * max(1, self._order)
        first, second = np.tril_indices(self._order)
        self._diagonal, self._entries = first == second, (first, second)

    def nearly_meets(self, point: Array) -> bool:
        """Whether it is worth rounding this point."""
        slacks = (self._forms @ (point / self.scales))[~self._is_edge & ~self._is_equation]
        return bool((slacks > -NEARLY).all())

    def violation(self) -> Solution | None:
        """The largest common slack of the target's rows."""
        return self._solve(np.zeros(len(self.rows)), self._is_target)

    def interior(self, violation: float) -> Iterator[Solution]:
        """Points with room to round, which keep half of the violation. The last has most rank."""
        floor = self._is_target * max(0.0, violation / 2)
        roomy = ~self._is_target & ~self._is_edge
        if (centre := self._solve(floor, roomy)) is None:
            return
        floor = floor / 2 + roomy * max(0.0, centre.slack / 4)
        solutions = [centre]
        for _ in range(REWEIGHTINGS if self._order > 1 else 0):
            entries = (solutions[-1].point / self.scales)[self._kept][-len(self._diagonal) :]
            gram = symmetric(entries, self._order)
            weights = np.linalg.inv(gram + REGULARISER * (1e-9 + gram.max()) * np.eye(self._order))
            cost = weights[self._entries] * (2 - self._diagonal) / weights.max()
            if (flatter := self._solve(floor, roomy, cost)) is None:
                break
            solutions.append(flatter)
        yield from solutions[1:][-1:]
        yield centre

    def _scales(self, forms: Array) -> Array:
        """Sizes of the unknowns that bring each row's coefficients together, in least squares."""
        linear = self._linear
        count = linear.start - 1
        powers = np.zeros((linear.width, count + len(linear.vectors)))
        powers[1 : linear.start, :count] = np.eye(count)
        for factor in (linear.first, linear.second):
            powers[np.arange(linear.start, linear.width), count + factor] += 1
        present = (forms != 0).astype(float)
        logs = np.log(np.where(forms != 0, abs(forms), 1.0))
        lengths, shared = np.maximum(1.0, present.sum(axis=1)), present @ powers
        normal = (powers.T * present.sum(axis=0)) @ powers - (shared.T / lengths) @ shared
        pull = powers.T @ logs.sum(axis=0) - shared.T @ (logs.sum(axis=1) / lengths)
        exponents = np.linalg.solve(normal + RIDGE * np.eye(len(normal)), -pull)
        scales: Array = np.exp(powers @ exponents)
        return scales

    def _essential(self, forms: Array) -> tuple[list[int], list[int]]:
        """The vectors and columns that remain once each symmetry has put an unknown at zero."""
        linear = self._linear
        count = len(linear.vectors)
        entries = forms[:, linear.start :] * np.where(linear.first == linear.second, 1.0, 0.5)
        vectors = _independent(symmetric(entries, count).reshape(len(forms) * count, count))
        columns = [1 + k for k in _independent(forms[:, 1 : 1 + len(linear.scalars)])]
        columns += [k for k in range(1 + len(linear.scalars), linear.start) if forms[:, k].any()]
        inside = np.isin(linear.first, vectors) & np.isin(linear.second, vectors)
        return vectors, [0, *columns, *(linear.start + np.flatnonzero(inside))]

    def _solve(self, floor: Array, slackened: Array, cost: Array | None = None) -> Solution | None:
        """Maximise the slack t of some rows above their floors, or minimise a cost with t ≥ 0."""
        entries = len(self._diagonal)
        numbers = len(self._kept) - 1 - entries
        unit = np.eye(len(self._kept) + 1)  # the constant, the numbers, the entries and t
        forms = np.column_stack(
            [self._forms[:, self._kept], -1.0 * (slackened & ~self._is_equation)]
        )
        forms[:, 0] -= floor * ~self._is_equation
        gram = unit[1 + numbers : -1]
        trace = self._size * unit[:1] - gram[self._diagonal].sum(axis=0)
        fixed_trace = self.homogeneous and entries > 0
        limit = NUMBER_RANGE * self._size * unit[0]
        zero = [forms[self._is_equation], *[trace] * fixed_trace]
        positive = [forms[~self._is_equation], *[trace] * (not fixed_trace)]
        positive += [limit + unit[1 : 1 + numbers], limit - unit[1 : 1 + numbers]]
        positive += [unit[:1] - unit[-1], *[unit[-1:]] * (cost is not None)]
        roots = list(self._roots(unit[0]))
        blocks = [np.vstack(zero), np.vstack(positive), *roots]
        cones: list[Cone] = [("Zero", len(blocks[0])), ("Nonnegative", len(blocks[1]))]
        cones += [("SecondOrder", len(root)) for root in roots]
        cones += [("PSDTriangle", self._order)] if entries else []
        triangle = gram * np.where(self._diagonal, 1.0, np.sqrt(2))[:, None]
        matrix = np.vstack([*blocks, triangle])
        objective = -unit[-1] if cost is None else cost @ gram
        result = minimise(objective[1:], -matrix[:, 1:], matrix[:, 0], cones, self._deadline)
        if result is None or not result.is_optimal:
            return None
        point = np.zeros(self._linear.width)
        point[self._kept] = [1.0, *result.x[:-1]]
        return Solution(result.x[-1], point * self.scales)

    def _roots(self, one: Array) -> Iterator[Array]:
        """r² ≤ q as the cone ‖(q − 1, 2r)‖ ≤ q + 1."""
        for root in self._linear.capped:
            square = root.square * self.scales / self.scales[root.column] ** 2
            q = np.append(square[self._kept], 0.0)
            r = np.append(np.equal(self._kept, root.column), 0.0)
            yield np.array([q + one, q - one, 2 * r])


def _normalised(forms: Array) -> Array:
    lengths = abs(forms).max(axis=1, keepdims=True)
    normalised: Array = forms / np.where(lengths > 0, lengths, 1.0)
    return normalised


def _independent(matrix: Array) -> list[int]:
    """The columns that are no combination of earlier ones."""
    rest = matrix.T @ matrix
    sizes, kept = rest.diagonal().copy(), []
    for k, size in enumerate(sizes):
        if rest[k, k] > DEPENDENT * size:
            kept.append(k)
            rest = rest - np.outer(rest[k], rest[k]) / rest[k, k]
    return kept
