"""Where candidates meet the kernel."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

from verify.deadline import Deadline
from verify.kernel.errors import KernelError
from verify.kernel.numbers import ZERO, is_exact
from verify.logic.sorts import REAL
from verify.logic.terms import Term, Var
from verify.refute.genes import Genome
from verify.refute.problem import Problem
from verify.refute.program import Program
from verify.refute.shrinking import simplified
from verify.witness.evaluation import Evaluator, Undecided, Value, Witness
from verify.witness.evaluation.points import coordinates
from verify.witness.evaluation.truth import attempt

# Simplifying a witness is a courtesy, and gets no more than this part of the time that is left.
SHRINKING_SHARE, SHRINKING_SECONDS = 0.5, 1.0


@dataclass(eq=False)
class Judge:
    """One search's use of the kernel, of chance and of time.

    `verdict` gives the kernel's completed form of a witness that it accepts, and None otherwise.
    """

    verdict: Callable[[Witness], Witness | None]
    deadline: Deadline
    random: Random
    shrinks: bool

    def submit(self, program: Program, genome: Genome) -> Witness | None:
        """The simplest accepted witness near a genome that solves its program."""
        if self.shrinks:
            program.trusts_ties = False
            program.trusts_ties = not program.solves(genome)
            time = self.deadline.share(SHRINKING_SHARE, SHRINKING_SECONDS)
            simple = self._checked(*simplified(program, genome, self.random, time))
            if simple is not None:
                return simple
        program.trusts_ties = False  # the search only goes on if the kernel has disagreed
        return self._checked(program, genome)

    def _checked(self, program: Program, genome: Genome) -> Witness | None:
        try:
            values, definitions = program.candidate(genome)
        except (ArithmeticError, KeyError):  # an unknown has no value
            return None
        return self.submit_values(program.problem, values, definitions, program.dimension)

    def submit_values(
        self,
        problem: Problem,
        values: Mapping[Any, Value],
        definitions: Mapping[Var, Term],
        dimension: int,
    ) -> Witness | None:
        try:
            found = _completed(problem, values, definitions, dimension)
            return self.verdict(problem.witness(found, dimension))
        except (KernelError, Undecided):
            return None


def _completed(
    problem: Problem, values: Mapping[Any, Value], definitions: Mapping[Var, Term], dimension: int
) -> dict[Term, Value]:
    """The missing values may have square roots, with which only the kernel computes exactly."""
    found: dict[Term, Value] = {
        v: ZERO if v.sort == REAL else (ZERO,) * dimension
        for v in problem.unknowns
        if v not in definitions
    }
    found.update(values)
    if missing := [term for term in (*definitions, *problem.reported) if term not in found]:
        known = {v: value for v, value in found.items() if isinstance(v, Var)}
        evaluator = Evaluator(Witness(known, dimension))
        for v, definition in definitions.items():
            evaluator.set(v, found.setdefault(v, evaluator.value(definition)))
        for term in missing:
            value = attempt(evaluator.value, term)
            if value is not None and all(map(is_exact, coordinates(value))):
                found[term] = value
    return found
