"""The order of the searches: cheapest first, then all of them again with more effort."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property, partial
from heapq import heappop, heappush
from itertools import chain, islice
from random import Random
from typing import TYPE_CHECKING, TypeAlias

from flint import ctx

from verify.deadline import Deadline
from verify.logic.claims import Claim
from verify.logic.programs import program_of
from verify.logic.sorts import REAL
from verify.logic.terms import Num, Var, subterms
from verify.refute.corners import at_rest, corners
from verify.refute.data import as_data
from verify.refute.diophantine import solutions
from verify.refute.formulas import Unsupported
from verify.refute.genes import EXTREME, MODERATE, VAST, WIDE
from verify.refute.judge import Judge
from verify.refute.problem import Cases, Problem, Reading
from verify.refute.program import Program
from verify.refute.sampling import sample
from verify.refute.sizes import Run, runs
from verify.refute.templates import Candidate, candidates
from verify.witness.evaluation import check
from verify.witness.evaluation.values import Witness

if TYPE_CHECKING:
    from verify.refute import semidefinite

# Work is counted in steps of a program, a few microseconds each, so that results are reproducible.
QUICK_WORK, ROUND_WORK = 8_000, 60_000
MIN_TRIES = 8
# The quick stage looks at so many ways to fail.
QUICK_CASES = 12
# Each round has this many times the effort of the one before.
ROUNDS, GROWTH = 4, 4
PROGRAMME_TRIES, SMT_SECONDS = 40, 0.25
# Bits for exp, log and roots; the second is enough to see a second-order term at 10^-500.
PRECISION, HIGH_PRECISION = 192, 4096
MAX_SMT_DIMENSION = 4
# Two atoms give any mean and variance. Later rounds allow a distribution more.
TWO_ATOM_ROUNDS, MORE_ATOMS = 2, 3

# The quick stage looks at so many runs of an algorithm, and an instance has so many steps.
QUICK_RUNS, INSTANCE_STEPS = 12, 2
# A new run is opened after each turn. An attempt costs more than the one before, as the rounds do,
# and one with a solver much more, above all on a run of many terms.
TURN, TERMS_PER_TURN, LATER = 1.5, 150, 1.12

SOLVERS, SOLVER_COST = ("_semidefinite", "_smt"), 6

Attempt: TypeAlias = partial[Witness | None]
Attempts: TypeAlias = Iterator[tuple[float, Witness | None]]


def refute(
    claim: Claim,
    deadline: Deadline,
    *,
    quick: bool = False,
    reached: dict[Var, int] | None = None,
) -> Witness | None:
    """A simple witness that meets the assumptions, where the conclusion is false or undefined.

    With `quick`, only small exact values and concrete functions are tried, without any solver.
    `reached` gets the greatest value at which each size of an algorithm was searched.
    """
    hunt = _Hunt(claim, _breaking, Reading.failures, Random(0), shrinks=True)
    witness = hunt.run(deadline, 0 if quick else ROUNDS)
    if reached is not None:
        reached.update(hunt.reached)
    return witness


def probe(claim: Claim, deadline: Deadline, rounds: int, seed: int) -> Witness | None:
    """As `refute`, with so many rounds after the quick stage, and the witness as it was found."""
    return _Hunt(claim, _breaking, Reading.failures, Random(seed)).run(deadline, rounds)


def find_instance(claim: Claim, deadline: Deadline, *, quick: bool = False) -> Witness | None:
    """A witness that meets the assumptions."""
    hunt = _Hunt(claim, _meeting, lambda reading: Cases((reading.instance,)), Random(0))
    return hunt.run(deadline, 0 if quick else ROUNDS, least=INSTANCE_STEPS)


@dataclass(eq=False)
class _Hunt:
    """The searches of all the runs of a claim. They take turns, the smaller ones more often."""

    claim: Claim
    verdict: Callable[[Claim, Witness], Witness | None]
    cases_of: Callable[[Reading], Cases]
    random: Random
    shrinks: bool = False
    reached: dict[Var, int] = field(default_factory=dict)

    def run(self, deadline: Deadline, rounds: int, least: int = 0) -> Witness | None:
        fresh = self._searches(deadline, rounds, least)
        if program_of(self.claim) and not rounds:
            fresh = islice(fresh, QUICK_RUNS)
        # Each waits with the cost of its attempts so far, on top of how late it came.
        waiting: list[tuple[float, int, Attempts]] = []
        opened = 0
        with ctx.workprec(PRECISION):
            while not deadline.passed:
                is_due = not waiting or waiting[0][0] >= opened * TURN
                if is_due and (search := next(fresh, None)):
                    heappush(waiting, (opened * TURN, opened, search))
                    opened += 1
                if not waiting:
                    return None
                waited, number, search = heappop(waiting)
                for cost, witness in islice(search, 1):
                    if witness:
                        return witness
                    heappush(waiting, (waited + cost, number, search))
        return None

    def _searches(self, deadline: Deadline, rounds: int, least: int) -> Iterator[Attempts]:
        found = runs(self.claim)
        # An instance in which no step is made would say nothing of the assumptions on the steps.
        first: list[Run] = []
        for run in islice(found, least and QUICK_RUNS):
            is_long = all(n >= least for size, n in run[0].items() if size in self._declared)
            first.insert(0 if is_long else len(first), run)
            if is_long:
                break
        for sizes, written in chain(first, found):
            for candidate in candidates(written):
                still = at_rest(candidate) if least and not sizes else ()
                for each in (*(corners(candidate) if sizes else ()), candidate, *still):
                    yield self._search(each, sizes, deadline, rounds)

    @cached_property
    def _declared(self) -> frozenset[Var]:
        return frozenset(self.claim.variables)

    def _search(
        self, candidate: Candidate, sizes: dict[Var, int], deadline: Deadline, rounds: int
    ) -> Attempts:
        """The cost of each attempt before it is made, and any witness that it finds."""

        def verdict(found: Witness) -> Witness | None:
            return found if self.verdict(self.claim, candidate.witness(found)) else None

        claim, is_own = candidate.claim, candidate.claim is self.claim
        judge = Judge(
            partial(self.verdict, claim) if is_own else verdict, deadline, self.random, self.shrinks
        )
        size = 1 + sum(1 for _ in subterms(*claim.assumptions, claim.conclusion)) / TERMS_PER_TURN
        with suppress(Unsupported):
            for number, attempt in enumerate(_attempts(claim, self.cases_of, judge, rounds)):
                is_solver = attempt.func.__name__ in SOLVERS
                if is_solver and candidate.has_ball:
                    continue

                yield LATER**number * (SOLVER_COST * size if is_solver else 1), None
                try:
                    found = attempt()
                except Unsupported:
                    continue
                for own in sizes.keys() & self._declared:
                    self.reached[own] = max(sizes[own], self.reached.get(own, sizes[own]))
                if found:
                    yield 0, found if is_own else self.verdict(self.claim, candidate.witness(found))


def covers(claim: Claim) -> bool:
    """Whether the searches can read the claim. If not, they find nothing."""
    try:
        Reading(claim, atoms=2).failures()
    except Unsupported:
        return False
    return True


def _breaking(claim: Claim, witness: Witness) -> Witness | None:
    finding = check(claim, witness)
    return finding.witness if finding.status in ("fails", "undefined") else None


def _meeting(claim: Claim, witness: Witness) -> Witness | None:
    finding = check(claim, witness, assumptions_only=True)
    return finding.witness if finding.met else None


def _attempts(
    claim: Claim, cases_of: Callable[[Reading], Cases], judge: Judge, rounds: int
) -> Iterator[Attempt]:
    has_laws = any(v.sort.kind == "Dist" for v in claim.variables)
    first = min(rounds, TWO_ATOM_ROUNDS) if has_laws else rounds
    yield from _Search(cases_of(Reading(claim, atoms=2)), judge).attempts(first)
    if rounds > first:
        yield from _Search(cases_of(Reading(claim, MORE_ATOMS)), judge).attempts(rounds)


class _Search:
    def __init__(self, cases: Cases, judge: Judge) -> None:
        self._cases, self._judge = cases, judge
        self._program, self._as_data = cache(Program), cache(as_data)
        self._programmes: dict[Problem, semidefinite.Search] = {}
        self._exhausted: set[tuple[Problem, int]] = set()

    def _quick(self) -> Iterator[Attempt]:
        cases = self._cases
        likely, others = cases.likely[:QUICK_CASES], [*cases.edges, *cases.others][:QUICK_CASES]
        for problem in likely:
            yield partial(self._sample, problem, 1, QUICK_WORK // len(likely), (1, MODERATE))
        for problem in others:
            yield partial(self._sample, problem, 1, QUICK_WORK // 4 // len(others), (1,))
        for problem in likely:
            if problem.has_vectors:
                yield partial(self._sample, problem, 2, QUICK_WORK // 2 // len(likely), (1,))

    def attempts(self, rounds: int) -> Iterator[Attempt]:
        yield from self._quick()
        cases = self._cases
        for level in range(rounds):
            effort = GROWTH**level
            work = ROUND_WORK * effort // max(1, len(cases.likely))
            for problem in cases.likely:
                yield partial(self._sample, problem, 1, work // 2, (1, MODERATE, WIDE))
            for problem in cases.likely:
                if problem.has_vectors:
                    yield partial(self._semidefinite, problem, PROGRAMME_TRIES * effort)
                yield from self._further_afield(problem, work)
            for problem in (rest := [*cases.edges, *cases.others]):
                work = ROUND_WORK * effort // 4 // len(rest)
                yield partial(self._sample, problem, 1, work // 2, (1, MODERATE, WIDE))
                yield from self._further_afield(problem, work)
            for problem in (*cases.likely, *cases.others):
                if level == 0:
                    yield partial(self._diophantine, problem)
                for dimension in range(1, min(level + 2, MAX_SMT_DIMENSION) + 1):
                    if dimension == 1 or problem.has_vectors:
                        yield partial(self._smt, problem, dimension, SMT_SECONDS * 2**level)
            for problem in cases.others:
                if problem.has_vectors:
                    yield partial(self._semidefinite, problem, PROGRAMME_TRIES // 4 * effort)

    def _further_afield(self, problem: Problem, work: int) -> Iterator[Attempt]:
        if problem.has_vectors:
            yield partial(self._sample, problem, 2, work // 3, (1, MODERATE))
            yield partial(self._sample, problem, 3, work // 6, (1, MODERATE))
        yield partial(self._at_all_scales, problem, work // 8)

    def _at_all_scales(self, problem: Problem, work: int) -> Witness | None:
        with ctx.workprec(HIGH_PRECISION):
            return self._sample(problem, 1, work, (WIDE, EXTREME, 60, VAST))

    def _sample(
        self, problem: Problem, dimension: int, work: int, decades: Sequence[int]
    ) -> Witness | None:
        program = self._program(problem, dimension)
        return sample(program, self._judge, max(MIN_TRIES, work // program.size), decades)

    def _semidefinite(self, problem: Problem, tries: int) -> Witness | None:
        from verify.refute import semidefinite

        if problem not in self._programmes:
            self._programmes[problem] = semidefinite.Search(self._as_data(problem), self._judge)
        return self._made_concrete(problem, self._programmes[problem].run(tries))

    def _smt(self, problem: Problem, dimension: int, seconds: float) -> Witness | None:
        from verify.refute import smt

        if (problem, dimension) in self._exhausted:
            return None
        search = smt.Search(self._as_data(problem), dimension, self._judge)
        witness = search.run(self._judge.deadline.share(0.3, seconds))
        if search.exhausted:
            self._exhausted.add((problem, dimension))
        return self._made_concrete(problem, witness)

    def _diophantine(self, problem: Problem) -> Witness | None:
        found = (self._sample(case, 1, 0, (1,)) for case in solutions(problem))
        return next(filter(None, found), None)

    def _made_concrete(self, problem: Problem, witness: Witness | None) -> Witness | None:
        """A witness with formulas in place of data, if the same numbers have one."""
        if witness is None or not (problem.functions and self._judge.shrinks):
            return witness
        same = [
            v == Num(value)
            for v in problem.unknowns
            if v.sort == REAL and isinstance(value := witness.values.get(v), Fraction)
        ]
        pinned = problem.given(*same)
        for dimension in range(1, min(witness.dimension, 2) + 1):
            if concrete := self._sample(pinned, dimension, ROUND_WORK, (1, MODERATE)):
                return concrete
        return witness
