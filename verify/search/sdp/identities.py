"""The numerical search for an identity whose weights are non-negative on the region."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from verify.language.terms import Term
from verify.search.deadline import Deadline
from verify.search.sdp.algebra import Array, linear_term
from verify.search.sdp.assembly import Identity
from verify.search.sdp.faces import Face, Solved
from verify.search.sdp.pinning import Pinner
from verify.search.sdp.program import Program
from verify.search.sdp.reduction import Reducer
from verify.search.sdp.rounding import NumberField
from verify.search.sdp.sampling import Samples
from verify.search.sdp.scaling import live_parameters

# Samples of each kind, inner and outer, at which every condition is tried.
SAMPLES = 6
ATTEMPTS = 6
# How many points at which an identity failed join the samples.
LESSONS = 3
# Shares of the pool, nearest to one point, on which to look for an identity that holds locally.
NEIGHBOURHOODS = (1.0, 0.15)


@dataclass(frozen=True, eq=False)
class Candidate:
    """An identity whose weights are non-negative at `anchor`, and at all samples if `whole`."""

    identity: Identity
    anchor: Array
    whole: bool


class IdentitySearch:
    def __init__(self, program: Program, samples: Samples, deadline: Deadline) -> None:
        self.program, self.samples, self.deadline = program, samples, deadline
        live = live_parameters(program.problem)
        variables = live & samples.varying
        field = NumberField(program.problem.region, live - variables, samples.inner[0])
        self.reducer = Reducer(samples.inner, variables, field, deadline)
        self.points = samples.inner[:1]
        if variables:
            self.points = np.concatenate([samples.inner[:SAMPLES], samples.outer[:SAMPLES]])
        self.face = Face.whole(program, self.points)
        self.weaker = self.face.sampled.dominated()
        self.first = self.face.without(self.weaker).solve(deadline)

    @property
    def is_feasible(self) -> bool:
        return bool(self.first and self.first.feasible.all())

    def vanishing_vectors(self) -> list[Term]:
        """Vectors that have to be zero. No sum of squares can use that until it is said."""
        if not (self.first and self.first.nonnegative.all()):
            return []
        basis, names = self.program.basis, self.program.problem.region.names
        return [
            linear_term([(c, basis[index].term) for index, c in vector.items()], names)
            for vector in self.reducer.vanishing_vectors(self.first)
        ]

    def candidates(self) -> Iterator[Candidate]:
        """Identities for the whole region first, then the best of those for a part of it."""
        partial: list[tuple[float, Candidate]] = []
        pool, points, solved = self.samples.all, self.points, self.first
        for attempt in range(ATTEMPTS if self.reducer.variables else 1):
            if attempt:
                face = self.face.without(self.weaker if attempt % 2 else ())
                solved = face.at(points).solve(self.deadline)
            if not (solved and solved.feasible.all()):
                return
            if not (settled := self.reducer.settled(solved)):
                break
            pinner = Pinner(self.reducer, Random(attempt) if attempt > 1 else None, local=False)
            if identity := _identity(pinner.ray(settled)):
                holds = identity.holds_at(pool)
                if holds.all():
                    yield Candidate(identity, pool[0], whole=True)
                elif holds.any():
                    partial.append((holds.mean(), Candidate(identity, pool[holds][0], whole=False)))
                    points = np.concatenate([points, pool[~holds][:LESSONS]])
        yield from (candidate for _, candidate in sorted(partial, key=lambda found: -found[0])[:1])
        if self.reducer.variables:
            yield from self._local_candidates()

    def _local_candidates(self) -> Iterator[Candidate]:
        inner = self.samples.inner
        live = inner[:, sorted(self.reducer.variables)]
        distances = np.linalg.norm((live - live[0]) / (live.std(axis=0) + 1e-9), axis=1)
        for share in NEIGHBOURHOODS:
            near = inner[distances <= np.quantile(distances, share)]
            reducer = replace(self.reducer, pool=near)
            face = self.face.without(self.weaker).at(near[: 2 * SAMPLES])
            settled = reducer.settled(face.solve(self.deadline))
            ray = Pinner(reducer, None, local=True).ray(settled) if settled else None
            if (identity := _identity(ray)) and (holds := identity.holds_at(near)).any():
                yield Candidate(identity, near[holds][0], whole=False)


def _identity(ray: Solved | None) -> Identity | None:
    return Identity.on(ray.face) if ray else None
