"""Narrow a face with slack to one ray, by linear conditions that leave a certificate."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations
from random import Random

import numpy as np

from verify.models.rationals import rational
from verify.prove.sdp.algebra import Form, Poly, mix
from verify.prove.sdp.faces import Face, Solved
from verify.prove.sdp.minors import from_minors
from verify.prove.sdp.reduction import Reducer
from verify.prove.sdp.rounding import simplest

# Relative errors to allow when multipliers are rounded, coarsest first.
ROUNDINGS = (0.3, 0.03, 3e-3, 3e-4, 1e-5, 1e-7, 1e-9)
# From this dimension on, one more solve for many rows beats trying them in batches. A multiplier
# within this factor of the least counts as unused.
BULK_DIMENSION, UNUSED = 10, 20
# With numbers for parameters, rounding always succeeds and sparsity is a luxury. It is given up
# once the faces of the failed attempts have had this many entries in all.
SPARSITY_BUDGET = 200_000


class Pinner:
    """Prefers conditions that shorten the proof: an unused hypothesis, then an unused vector.

    With `local`, if no condition suits every sample, the samples that lose least are kept.
    """

    def __init__(self, reducer: Reducer, random: Random | None, *, local: bool) -> None:
        self.reducer, self.random, self.local = reducer, random, local
        self.failed: dict[str, list[Form]] = {}

    def ray(self, solved: Solved) -> Solved | None:
        for family in (_balanced, _unused_elements, _uncoupled):
            if self.random and self.random.random() < 0.5:
                for conditions in self._shuffled(family(solved.face)):
                    solved = self._narrowed(solved.face, conditions) or solved
        solved = self._sparse(solved)
        while solved.face.dimension > 1:
            narrower = self._pinned(solved) or (self._retreat(solved) if self.local else None)
            if narrower is None:
                return None
            solved = narrower
        return solved

    def _shuffled(self, family: Iterable[list[Form]]) -> Iterable[list[Form]]:
        if not self.random:
            return family
        members = list(family)
        return self.random.sample(members, len(members))

    def _try(self, face: Face) -> Solved | None:
        return self.reducer.settled(face.solve(self.reducer.deadline))

    def _in_bulk(self, face: Face) -> Solved | None:
        """Drop at once the rows that the thriftiest member hardly uses."""
        use = face.thriftiest(self.reducer.deadline)
        unused = (use < UNUSED * use.min(axis=1, keepdims=True)).all(axis=0)
        return self._try(face.without(np.array(face.span.signed)[unused].tolist()))

    def _sparse(self, solved: Solved) -> Solved:
        """Drop rows, least used first, in batches that double while they succeed."""
        if solved.face.dimension >= BULK_DIMENSION and not self.random:
            solved = self._in_bulk(solved.face) or solved
        needed: set[int] = set()
        batch, budget = max(1, solved.face.dimension // 3), SPARSITY_BUDGET
        while solved.face.dimension > 1 and (budget > 0 or self.reducer.variables):
            use = np.abs(solved.multipliers)
            use = (use / use.max(axis=1, keepdims=True)).mean(axis=0)
            if self.random:
                use *= [self.random.lognormvariate(0, 1.5) for _ in use]
            if len(solved.face.strict) == 1:
                needed.update(solved.face.strict)
            candidates = [c for c in solved.face.span.signed if c not in needed]
            if not candidates:
                break
            batch = min(batch, len(candidates), solved.face.dimension - 1)
            chosen = sorted(candidates, key=lambda column: use[column])[:batch]
            if narrower := self._try(solved.face.without(chosen)):
                solved, batch = narrower, 2 * batch
                continue
            budget -= solved.face.span.members.size
            if batch == 1:
                needed.update(chosen)
                self.failed[f"row {chosen[0]}"] = [{chosen[0]: _one(solved.face)}]
            batch = max(1, batch // 2)
        return solved

    def _pinned(self, solved: Solved) -> Solved | None:
        tries = (self._narrowed(solved.face, conditions) for conditions in self._candidates(solved))
        return next(filter(None, tries), None)

    def _narrowed(self, face: Face, conditions: list[Form]) -> Solved | None:
        """A condition that fails on a face fails on every part of it, so it is tried once."""
        if (key := str(conditions)) in self.failed:
            return None
        narrower = face.imposing(conditions)
        if narrower.dimension < face.dimension and (found := self._try(narrower)):
            return found
        self.failed[key] = conditions
        return None

    def _retreat(self, solved: Solved) -> Solved | None:
        face, options = solved.face, []
        for conditions in self.failed.values():
            narrower = face.imposing(conditions)
            if narrower.dimension < face.dimension:
                found = narrower.solve(self.reducer.deadline, every=True)
                if found and found.feasible.any():
                    options.append((narrower, face.sampled.points[found.feasible]))
        self.failed.clear()
        for narrower, points in sorted(options, key=lambda option: -len(option[1])):
            if found := self._try(narrower.at(points)):
                return self._sparse(found)
        return None

    def _candidates(self, solved: Solved) -> Iterator[list[Form]]:
        face = solved.face
        if not self.reducer.variables:
            yield from _rounded(solved)
        for family in (_balanced, _unused_elements, _uncoupled):
            yield from self._shuffled(family(face))
        yield from ([form] for form in from_minors(face))
        for conditions in list(_rounded(solved))[:2]:
            yield from ([form] for form in conditions)


def _one(face: Face) -> Poly:
    return face.program.problem.region.ring.constant(1)


def _unused_elements(face: Face) -> Iterator[list[Form]]:
    return (face.program.annihilating({index: _one(face)}) for index in face.span.elements)


def _uncoupled(face: Face) -> Iterator[list[Form]]:
    return ([form] for (i, j), form in face.program.entries.items() if i != j)


def _balanced(face: Face) -> Iterator[list[Form]]:
    """Two rows cancel each other outside the squares, as an inequality and its mirror image do."""
    signed = set(face.span.signed) - set(face.strict)
    for condition in face.program.conditions:
        for a, b in combinations(sorted(signed & condition.keys()), 2):
            if (condition[a] + condition[b]).is_zero() and all(
                (a in other) == (b in other) for other in face.program.conditions
            ):
                yield [{a: _one(face), b: -_one(face)}]


def _rounded(solved: Solved) -> Iterator[list[Form]]:
    """Conditions that fix the ratios of the free multipliers at simple fractions."""
    face, one = solved.face, _one(solved.face)
    unit, *others = face.exact
    values = solved.multipliers * face.sampled.column_scale
    if not values[:, unit].all():
        return
    ratios = np.median(values / values[:, unit, None], axis=0)
    for error in ROUNDINGS:
        fractions = {c: simplest(ratios[c], error * (abs(ratios[c]) + error)) for c in others}
        yield [
            mix([(one, {column: one}), (-rational(value) * one, {unit: one})])
            for column, value in fractions.items()
        ]
