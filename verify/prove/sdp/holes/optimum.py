"""The best value of a hole, in floating point.

A row A + c^k·B becomes the two rows A and B. The certificates for all values of c then form one
cone, and c^k is the ratio of two multipliers, which one programme makes least or greatest.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from verify.kernel.polynomials import Monomial
from verify.prove.sdp import solver
from verify.prove.sdp.algebra import Array, Poly, by_powers, variables_of
from verify.prove.sdp.faces import Face, Solved
from verify.prove.sdp.holes.estimate import Estimate
from verify.prove.sdp.identities import IdentitySearch
from verify.prove.sdp.problem import Problem, Row
from verify.prove.simplex import Sign

# The solver's members stay on their subspace to about this, relative to their length.
DRIFT = 3e-14


@dataclass(frozen=True, eq=False)
class Split:
    """`whole` is c^shift·(rows[-2] + c^power·rows[-1]) for the last two rows of `problem`."""

    problem: Problem
    whole: Row
    hole: int
    shift: int
    power: int

    @staticmethod
    def of(problem: Problem, hole: int) -> Split | None:
        """None unless the hole is in one row, and there in two powers."""
        own = [row for row in problem.rows if hole in variables_of(row.terms.values())]
        if len(own) != 1 or hole in variables_of(problem.region.equations):
            return None
        (whole,) = own
        parts: dict[int, dict[Monomial, Poly]] = defaultdict(dict)
        for monomial, poly in whole.terms.items():
            for power, part in enumerate(by_powers(poly, hole)):
                if not part.is_zero():
                    parts[power][monomial] = part
        if len(parts) != 2 or whole.sign is Sign.ZERO:
            return None
        low, high = sorted(parts)
        others = (row for row in problem.rows if row is not whole)
        rows = (*others, replace(whole, terms=parts[low]), Row(parts[high], Sign.ZERO))
        return Split(replace(problem, rows=rows), whole, hole, low, high - low)

    @property
    def columns(self) -> tuple[int, int]:
        return len(self.problem.rows) - 2, len(self.problem.rows) - 1


@dataclass(frozen=True, eq=False)
class Optimum(Estimate):
    """`ratios` are those of c^k along the solver's path, with axes (step, point)."""

    split: Split
    face: Face
    descent: solver.Descent
    ratios: Array

    @staticmethod
    def of(split: Split, search: IdentitySearch, direction: int) -> Optimum | None:
        """None if no value has a certificate."""
        settled = search.reducer.settled(search.first)
        return Optimum._from(split, settled, search, direction)

    def at(self, points: Array) -> Optimum | None:
        solved = self.face.at(points).solve(self.search.deadline, every=True)
        return Optimum._from(self.split, solved, self.search, self.direction)

    @staticmethod
    def _from(
        split: Split, solved: Solved | None, search: IdentitySearch, sign: int
    ) -> Optimum | None:
        own, free = split.columns
        if not solved or own not in solved.face.span.signed or not solved.interior.any():
            return None
        face = solved.face
        span, scale, points = face.span, face.sampled.column_scale, face.sampled.points
        if not solved.interior.all():
            inner = face.at(points[solved.interior]).solve(search.deadline, every=True)
            return Optimum._from(split, inner, search, sign)
        start = solved.solution.final.member
        start = start / np.linalg.norm(start, axis=1, keepdims=True)
        below, above = (span.multipliers[:, :, column] for column in (own, free))
        lengths = np.linalg.norm(above, axis=1).clip(DRIFT)
        cost = (above[:, None] @ span.members)[:, 0] / lengths[:, None]
        weight = ((below[:, None] @ span.members)[:, 0] * start).sum(axis=1)
        level = solver.turned(span.members, below / np.linalg.norm(below, axis=1, keepdims=True))
        size = len(span.elements)
        descent = solver.minimise(sign * cost, start, level[:, 1:], size, search.deadline)
        units = lengths * scale[:, free] / (weight * scale[:, own])
        ratios = (descent.members * cost).sum(axis=2) * units
        drift = DRIFT * np.linalg.norm(descent.members[-1], axis=1)
        errors = (descent.gap / 2 + drift) * units
        values = ratios[-1] - sign * descent.gap * units / 2  # the path ends on the safe side
        if split.power > 1:
            values, most = (np.maximum(values, 0) + [[0], [1]] * errors) ** (1 / split.power)
            errors = most - values
        found = points, values, errors, split, face, descent, ratios
        return Optimum(search, split.hole, sign, *found)
