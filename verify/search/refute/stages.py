"""The order of the searches: cheapest first, then all of them again with more effort."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from random import Random
from typing import TYPE_CHECKING

from flint import ctx

from verify.kernel.errors import KernelError
from verify.kernel.evaluation import check
from verify.kernel.evaluation.values import Witness
from verify.language.claims import Claim
from verify.language.sorts import REAL
from verify.language.terms import Num
from verify.search.deadline import Deadline
from verify.search.refute.data import as_data
from verify.search.refute.diophantine import solutions
from verify.search.refute.formulas import Unsupported
from verify.search.refute.genes import EXTREME, MODERATE, WIDE
from verify.search.refute.judge import Judge
from verify.search.refute.problem import Problem, Reading
from verify.search.refute.program import Program
from verify.search.refute.sampling import sample

if TYPE_CHECKING:
    from verify.search.refute import semidefinite

# Work is counted in steps of a program, about a microsecond each, so that results are reproducible.
QUICK_WORK, ROUND_WORK = 20_000, 100_000
MIN_TRIES = 8
# The quick stage looks at so many ways to fail.
QUICK_CASES = 12
# Each round has this many times the effort of the one before.
ROUNDS, GROWTH = 4, 4
PROGRAMME_TRIES, SMT_SECONDS = 40, 0.25
# Bits for exp, log and roots; the second is enough to see a second-order term at 10^-500.
PRECISION, HIGH_PRECISION = 192, 4096
MAX_SMT_DIMENSION = 4


@dataclass(frozen=True, eq=False)
class Cases:
    """The problems of which one has to be solved. The `likely` ones get most of the effort."""

    likely: Sequence[Problem]
    others: Sequence[Problem] = ()
    edges: Sequence[Problem] = ()


def refute(
    claim: Claim, deadline: Deadline, *, quick: bool = False, seed: int = 0
) -> Witness | None:
    """A witness that meets the assumptions, and at which the conclusion is false or undefined.

    With `quick`, only small exact values and concrete functions are tried, without any solver.
    """

    def cases(reading: Reading) -> Cases:
        failures = reading.failures()
        return Cases(failures.false, failures.undefined, failures.edges)

    verdict = partial(_accepted, claim, lambda status: status in ("fails", "undefined"))
    return _search(claim, cases, Judge(verdict, deadline, Random(seed)), quick)


def find_instance(
    claim: Claim, deadline: Deadline, *, quick: bool = False, seed: int = 0
) -> Witness | None:
    """A witness that meets the assumptions."""
    verdict = partial(_accepted, claim, None)
    judge = Judge(verdict, deadline, Random(seed), shrinks=False)
    return _search(claim, lambda reading: Cases([reading.instance]), judge, quick)


def _accepted(
    claim: Claim, wanted: Callable[[str], bool] | None, witness: Witness
) -> Witness | None:
    try:
        finding = check(claim, witness)
    except KernelError:
        return None
    return finding.witness if finding.met and (wanted is None or wanted(finding.status)) else None


def _search(
    claim: Claim, cases_of: Callable[[Reading], Cases], judge: Judge, quick: bool
) -> Witness | None:
    try:
        search = _Search(cases_of(Reading(claim, atoms=2)), judge)
    except Unsupported:
        return None
    attempts = search.quick() if quick else search.thorough()
    with ctx.workprec(PRECISION):
        for attempt in attempts:
            if judge.deadline.passed:
                break
            with suppress(Unsupported):
                if witness := attempt():
                    return witness
    return None


class _Search:
    def __init__(self, cases: Cases, judge: Judge) -> None:
        self._cases, self._judge = cases, judge
        self._programs: dict[tuple[Problem, int], Program] = {}
        self._data: dict[Problem, Problem] = {}
        self._programmes: dict[Problem, semidefinite.Search] = {}
        self._exhausted: set[tuple[Problem, int]] = set()

    def quick(self) -> Iterator[Callable[[], Witness | None]]:
        cases = self._cases
        likely, others = cases.likely[:QUICK_CASES], [*cases.edges, *cases.others][:QUICK_CASES]
        for problem in likely:
            yield partial(self._sample, problem, 1, QUICK_WORK // len(likely), (1, MODERATE))
        for problem in others:
            yield partial(self._sample, problem, 1, QUICK_WORK // 4 // len(others), (1,))
        for problem in likely:
            if problem.has_vectors:
                yield partial(self._sample, problem, 2, QUICK_WORK // 2 // len(likely), (1,))

    def thorough(self) -> Iterator[Callable[[], Witness | None]]:
        yield from self.quick()
        cases = self._cases
        for level in range(ROUNDS):
            effort = GROWTH**level
            for problem in cases.likely:
                yield from self._concrete(problem, ROUND_WORK * effort // len(cases.likely))
            for problem in (rest := [*cases.edges, *cases.others]):
                yield from self._concrete(problem, ROUND_WORK * effort // 4 // len(rest))
            for problem in cases.likely:
                if problem.has_vectors:
                    yield partial(self._semidefinite, problem, PROGRAMME_TRIES * effort)
            for problem in (*cases.likely, *cases.others):
                if level == 0:
                    yield partial(self._diophantine, problem)
                for dimension in range(1, min(level + 2, MAX_SMT_DIMENSION) + 1):
                    if dimension == 1 or problem.has_vectors:
                        yield partial(self._smt, problem, dimension, SMT_SECONDS * 2**level)
            for problem in cases.others:
                if problem.has_vectors:
                    yield partial(self._semidefinite, problem, PROGRAMME_TRIES // 4 * effort)

    def _concrete(self, problem: Problem, work: int) -> Iterator[Callable[[], Witness | None]]:
        yield partial(self._sample, problem, 1, work // 2, (1, MODERATE, WIDE))
        if problem.has_vectors:
            yield partial(self._sample, problem, 2, work // 3, (1, MODERATE))
            yield partial(self._sample, problem, 3, work // 6, (1, MODERATE))
        yield partial(self._at_all_scales, problem, work // 8)

    def _at_all_scales(self, problem: Problem, work: int) -> Witness | None:
        with ctx.workprec(HIGH_PRECISION):
            return self._sample(problem, 1, work, (WIDE, EXTREME, 60))

    def _sample(
        self, problem: Problem, dimension: int, work: int, decades: Sequence[int]
    ) -> Witness | None:
        if (problem, dimension) not in self._programs:
            self._programs[problem, dimension] = Program(problem, dimension)
        program = self._programs[problem, dimension]
        return sample(program, self._judge, max(MIN_TRIES, work // (1 + program.size)), decades)

    def _as_data(self, problem: Problem) -> Problem:
        if problem not in self._data:
            self._data[problem] = as_data(problem)
        return self._data[problem]

    def _semidefinite(self, problem: Problem, tries: int) -> Witness | None:
        from verify.search.refute import semidefinite

        if problem not in self._programmes:
            self._programmes[problem] = semidefinite.Search(self._as_data(problem), self._judge)
        return self._made_concrete(problem, self._programmes[problem].run(tries))

    def _smt(self, problem: Problem, dimension: int, seconds: float) -> Witness | None:
        from verify.search.refute import smt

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
