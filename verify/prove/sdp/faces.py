"""The certificates that meet some exact linear conditions, as seen at sample points."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from verify.deadline import Deadline
from verify.prove.sdp import solver
from verify.prove.sdp.algebra import Array, Form, Table, null_space
from verify.prove.sdp.program import Program
from verify.prove.simplex import Sign

# A singular value this small, relative to the largest, is rounding error.
RANK_TOLERANCE = 1e-10
# The same for an eigenvalue of a Gram matrix, which has half the digits.
GRAM_TOLERANCE = 1e-13
# A value that keeps this share of its size along the end of the path does not tend to zero.
STAYS = 0.5
BALANCING_ROUNDS = 3
# When sparsity is sought: a multiplier's price beside the matrix's trace, and the accuracy.
MULTIPLIER_PRICE, THRIFTY_GAP = 100, 1e-3

Mask = NDArray[np.bool_]


class Sampled:
    """A programme at sample points, with its rows and its basis scaled to like sizes.

    `images[s, c]` is the packed matrix of column c at sample s. A scaled multiplier or null vector
    times `column_scale` or `basis_scale` is the true one.
    """

    def __init__(self, program: Program, points: Array) -> None:
        self.program, self.points = program, points
        self.size = size = len(program.basis)
        count = len(program.rows)
        cells = [(i, j, column) for (i, j), form in program.entries.items() for column in form]
        first, second, columns = np.array(cells, dtype=int).reshape(-1, 3).T
        values = Table([c for form in program.entries.values() for c in form.values()])(points)
        self.column_scale = np.ones((len(points), count))
        self.basis_scale = np.ones((len(points), size))
        linear = np.linalg.norm(self._evaluate(program.conditions), axis=1)
        for round in range(BALANCING_ROUNDS + 1):
            scaled = values * self.basis_scale[:, first] * self.basis_scale[:, second]
            sizes = np.sqrt(_sums(scaled**2, columns, count) + linear**2)
            self.column_scale = 1 / np.where(sizes > 0, sizes, 1)
            scaled *= self.column_scale[:, columns]
            if round < BALANCING_ROUNDS:
                sizes = _sums(scaled**2, first, size) + _sums(scaled**2, second, size)
                self.basis_scale /= np.where(sizes > 0, sizes, 1) ** 0.25
        self.images = np.zeros((len(points), count, size * (size + 1) // 2))
        weights = np.where(first == second, 1, np.sqrt(2))
        self.images[:, columns, solver.places(size)[first, second]] = scaled * weights
        self._conditions: dict[int, tuple[Form, Array]] = {}

    def _evaluate(self, forms: Sequence[Form]) -> Array:
        values = Table([c for form in forms for c in form.values()])(self.points)
        dense = np.zeros((len(self.points), len(forms), len(self.program.rows)))
        rows = [row for row, form in enumerate(forms) for _ in form]
        dense[:, rows, [column for form in forms for column in form]] = values
        return dense * self.column_scale[:, None]

    def conditions(self, forms: Sequence[Form]) -> Array:
        """Linear forms in the scaled multipliers, with axes (sample, form, column)."""
        new = [form for form in forms if id(form) not in self._conditions]
        for form, values in zip(new, self._evaluate(new).swapaxes(0, 1), strict=True):
            self._conditions[id(form)] = form, values
        rows = [self._conditions[id(form)][1] for form in forms]
        return np.stack(rows, axis=1) if rows else self._evaluate([])

    def dominated(self, kept: Collection[int]) -> set[int]:
        """Columns whose row is another row plus squares, so that the other can stand in."""
        linear = self.conditions(self.program.conditions)
        sizes = np.linalg.norm(linear, axis=1)
        groups: dict[bytes, list[int]] = defaultdict(list)
        for column, row in enumerate(self.program.rows):
            if row.sign is Sign.NONNEGATIVE and sizes[:, column].all() and column not in kept:
                direction = linear[:, :, column] / sizes[:, column, None]
                groups[(direction.round(8) + 0.0).tobytes()].append(column)
        weaker: set[int] = set()
        for group in groups.values():
            for strong, weak in permutations(group, 2):
                if not {strong, weak} & weaker:
                    pair = self.images[:, [strong, weak]] / sizes[:, [strong, weak], None]
                    gain, _ = solver.unpack(pair[:, 0] - pair[:, 1], self.size)
                    gain[np.abs(gain) < RANK_TOLERANCE] = 0
                    used = np.flatnonzero(gain.any(axis=(0, 1)))
                    spectrum = np.linalg.eigvalsh(gain[:, used][:, :, used])
                    if spectrum.min(initial=0) > -RANK_TOLERANCE:
                        weaker.add(weak)
        return weaker


@dataclass(frozen=True, eq=False)
class Span:
    """An orthonormal basis of a face: packed `members`, and their scaled `multipliers`.

    A member keeps only the `elements` of the basis and the `signed` columns that are not
    redundant, so that a strictly positive one can exist.
    """

    members: Array
    multipliers: Array
    elements: list[int]
    signed: list[int]


@dataclass(frozen=True, eq=False)
class Face:
    """The multipliers that use only these `columns` and meet these `conditions`."""

    sampled: Sampled
    columns: tuple[int, ...]
    conditions: tuple[Form, ...]

    @staticmethod
    def whole(program: Program, points: Array) -> Face:
        return Face(Sampled(program, points), tuple(range(len(program.rows))), program.conditions)

    @property
    def program(self) -> Program:
        return self.sampled.program

    @property
    def dimension(self) -> int:
        return int(self.span.members.shape[1])

    @property
    def strict(self) -> list[int]:
        return [c for c in self.span.signed if self.program.rows[c].sign is Sign.POSITIVE]

    def without(self, columns: Iterable[int]) -> Face:
        dropped = set(columns)
        return replace(self, columns=tuple(c for c in self.columns if c not in dropped))

    def imposing(self, conditions: Iterable[Form]) -> Face:
        return replace(self, conditions=(*self.conditions, *conditions))

    def at(self, points: Array) -> Face:
        return replace(self, sampled=Sampled(self.program, points))

    @cached_property
    def exact(self) -> dict[int, Form]:
        """An exact basis, by free column. A strict column is free if one can be."""
        region, rows = self.program.problem.region, self.program.rows
        columns = sorted(self.columns, key=lambda c: -rows[c].sign)
        return null_space(self.conditions, columns, region.ring, region.simplify)

    @cached_property
    def span(self) -> Span:
        sampled, columns = self.sampled, list(self.columns)
        conditions = sampled.conditions(self.conditions)
        sizes = np.linalg.norm(conditions, axis=2, keepdims=True)
        solutions = _kernel(conditions[:, :, columns] / np.where(sizes > 0, sizes, 1))
        multipliers = np.zeros((*solutions.shape[:2], len(self.program.rows)))
        multipliers[:, :, columns] = solutions
        in_use = np.median(np.linalg.norm(multipliers, axis=1), axis=0) > RANK_TOLERANCE
        signed = [c for c in columns if in_use[c] and self.program.rows[c].sign is not Sign.ZERO]
        matrices, _ = solver.unpack(multipliers @ sampled.images, sampled.size)
        elements = _independent(matrices)
        members = solver.pack(matrices[:, :, elements][:, :, :, elements], multipliers[..., signed])
        spectrum, axes = np.linalg.eigh(members @ members.swapaxes(1, 2))
        kept = np.median(spectrum, axis=0) > GRAM_TOLERANCE
        lengths = np.sqrt(np.maximum(spectrum[:, None, kept], GRAM_TOLERANCE**2))
        change = (axes[:, :, kept] / lengths).swapaxes(1, 2)
        return Span(change @ members, change @ multipliers, elements, signed)

    def solve(self, deadline: Deadline, *, every: bool = False) -> Solved | None:
        """None if no strict row or no member is left, so that nothing here could be absurd."""
        solvable = self.strict and self.dimension
        return self.most_positive(deadline, every=every) if solvable else None

    def most_positive(self, deadline: Deadline, *, every: bool = False) -> Solved:
        size = len(self.span.elements)
        return Solved(self, solver.maximise_margin(self.span.members, size, deadline, every=every))

    def thriftiest(self, deadline: Deadline) -> Array:
        """The signed multipliers of the member with most slack for their sum. Many are near 0."""
        size, members = len(self.span.elements), self.span.members.copy()
        first = size * (size + 1) // 2
        members[:, :, first:] *= MULTIPLIER_PRICE
        spectrum, axes = np.linalg.eigh(members @ members.swapaxes(1, 2))
        basis = (axes / np.sqrt(spectrum.clip(GRAM_TOLERANCE))[:, None]).swapaxes(1, 2) @ members
        solution = solver.maximise_margin(basis, size, deadline, every=True, gap=THRIFTY_GAP)
        return solution.final.member[:, first:]


@dataclass(frozen=True, eq=False)
class Solved:
    """A face with its most positive member at each sample."""

    face: Face
    solution: solver.Solution

    @property
    def interior(self) -> Mask:
        return self.solution.lower > solver.TIGHT

    @property
    def nonnegative(self) -> Mask:
        return self.solution.upper > -solver.VIOLATED

    @property
    def feasible(self) -> Mask:
        """Where a certificate exists: a member that is non-negative and uses a strict row."""
        early = self.multipliers_of(self.solution.early.member)[:, self.face.strict]
        final = self.multipliers[:, self.face.strict]
        stays = ((final > STAYS * early) & (final > solver.TIGHT)).any(axis=1)
        return self.nonnegative & (self.interior | stays)

    @cached_property
    def multipliers(self) -> Array:
        return self.multipliers_of(self.solution.final.member)

    def multipliers_of(self, member: Array) -> Array:
        span = self.face.span
        return ((span.members @ member[:, :, None]).swapaxes(1, 2) @ span.multipliers)[:, 0]

    def worst_case(self) -> tuple[Array, NDArray[np.int64], Mask]:
        """The dual's eigenvectors and rank, and which signed columns it forces to zero."""
        size = len(self.face.span.elements)
        early, before = solver.unpack(self.solution.early.dual, size)
        final, after = solver.unpack(self.solution.final.dual, size)
        return *lasting_range(early, final), (after > STAYS * before) & (after > solver.VIOLATED)


def lasting_range(early: Array, final: Array) -> tuple[Array, NDArray[np.int64]]:
    """Eigenvectors, largest last, and how many eigenvalues do not tend to zero."""
    spectrum, axes = np.linalg.eigh(final)
    stays = (spectrum > STAYS * np.linalg.eigvalsh(early)) & (spectrum > solver.VIOLATED)
    return axes, np.cumprod(stays[:, ::-1], axis=1).sum(axis=1)


def _sums(values: Array, groups: NDArray[np.int64], count: int) -> Array:
    return np.array([np.bincount(groups, row, count) for row in values], dtype=float)


def _kernel(matrices: Array) -> Array:
    """Orthonormal rows that span each null space, of the dimension that most samples show."""
    if matrices.shape[1] > matrices.shape[2]:
        matrices = np.asarray(np.linalg.qr(matrices, mode="r"))
    _, spectrum, axes = np.linalg.svd(matrices)
    kernel: Array = axes[:, (np.median(spectrum, axis=0) > RANK_TOLERANCE).sum() :]
    return kernel


def _independent(matrices: Array) -> list[int]:
    """Coordinates that are left once each direction that all the matrices kill has cost one."""
    samples, count, size, _ = matrices.shape
    killed, kept = _kernel(matrices.reshape(samples, count * size, size)), list(range(size))
    for _ in range(killed.shape[1]):
        index = int(np.linalg.norm(killed, axis=1).min(axis=0).argmax())
        pivot = killed[:, :, index, None]
        share = pivot.swapaxes(1, 2) @ killed / (pivot**2).sum(axis=1, keepdims=True).clip(1e-300)
        killed = killed - pivot * share
        kept = [other for other in kept if other != index]
    return kept
