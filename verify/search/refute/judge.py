"""Where candidates meet the kernel."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from verify.kernel.evaluation.values import Witness
from verify.search.deadline import Deadline
from verify.search.refute.genes import Genome, shrunk
from verify.search.refute.program import Program

# Simplifying a witness is a courtesy, and gets no more than this part of the time that is left.
SHRINKING_SHARE, SHRINKING_SECONDS = 0.5, 1.0


@dataclass(eq=False)
class Judge:
    """One search's use of the kernel, of chance and of time.

    `verdict` gives the kernel's completed form of a witness that it accepts, and None otherwise.
    """

    verdict: Callable[[Witness], Witness | None]
    deadline: Deadline
    random: Random = field(default_factory=lambda: Random(0))
    shrinks: bool = True

    def submit(self, program: Program, genome: Genome) -> Witness | None:
        """The simplest accepted witness near a genome that solves its program."""
        found = self._checked(program, genome)
        if found is None:
            program.trusts_ties = False
            return None
        if not self.shrinks:
            return found
        time = self.deadline.share(SHRINKING_SHARE, SHRINKING_SECONDS)
        simple = shrunk(genome, lambda trial: program.score(trial) is program.solved, time)
        if simple == genome:
            return found
        if better := self._checked(program, simple):
            return better
        program.trusts_ties = False
        simple = shrunk(genome, lambda trial: program.score(trial) is program.solved, time)
        return self._checked(program, simple) or found

    def _checked(self, program: Program, genome: Genome) -> Witness | None:
        try:
            return self.verdict(program.witness(genome))
        except (ArithmeticError, KeyError):  # a part of the witness has no value
            return None
