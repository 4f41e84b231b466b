"""Search among concrete numbers, functions and sets."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verify.refute.climbing import proposals
from verify.refute.genes import Gene, Genome
from verify.refute.judge import Judge
from verify.refute.program import HOPELESS, Program, Score
from verify.witness.evaluation.values import Witness

# Each rejection by the kernel is slow, and one is mostly followed by more of the same.
MAX_REJECTIONS = 8


def sample(program: Program, judge: Judge, tries: int, decades: Sequence[int]) -> Witness | None:
    """Try so many genomes. Successive starts draw numbers up to these powers of ten."""
    rejections = 0

    def attempt(genome: Genome) -> Score | Witness | None:
        nonlocal rejections
        score = program.score(genome)
        if score is not program.solved:
            return score
        rejections += 1
        return judge.submit(program, genome) or (
            Score(0, HOPELESS) if rejections < MAX_REJECTIONS else None
        )

    return explore(program.genes, attempt, judge, tries, decades)


def explore(
    genes: Sequence[Gene],
    attempt: Callable[[Genome], Score | Witness | None],
    judge: Judge,
    tries: int,
    decades: Sequence[int],
) -> Witness | None:
    """Call `attempt` on ever better genomes, until it answers with something other than a score."""
    genomes = proposals(genes, judge.random, decades)
    genome = next(genomes)
    for _ in range(tries if genes else 1):
        if judge.deadline.passed:
            break
        if not isinstance(result := attempt(genome), Score):
            return result
        genome = genomes.send(result)
    return None
