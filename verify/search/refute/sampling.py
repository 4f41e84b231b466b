"""Search among concrete numbers, functions and sets: random draws, then climbing on the margin."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from itertools import count, islice
from random import Random
from typing import TypeAlias

from flint import fmpq

from verify.kernel.evaluation.values import Witness
from verify.search.refute.genes import Gene, Genome, simpler, stretched
from verify.search.refute.judge import Judge
from verify.search.refute.program import HOPELESS, Program, Score

# Yields genomes, and is sent the score of each.
Proposals: TypeAlias = Generator[Genome, Score, None]

DRAWS_PER_START = 12
# A climb ends after this many moves for each gene without real progress, which is to shrink the
# margin by this share. Creeping towards a tie would otherwise never end.
PATIENCE, PROGRESS = 8, 0.03
# A climb that ends this near to a tie has found an optimum; a violation would have shown.
SMALLEST_MARGIN = 1e-40
# The step grows on success and shrinks on failure, which balances at about one success in five.
GROWTH, DECAY, LARGEST_STEP = 2.0, 0.84, 4.0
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
    proposals = _proposals(genes, judge.random, decades)
    genome = next(proposals)
    for _ in range(tries if genes else 1):
        if judge.deadline.passed:
            break
        if not isinstance(result := attempt(genome), Score):
            return result
        genome = proposals.send(result)
    return None


def _proposals(genes: Sequence[Gene], random: Random, decades: Sequence[int]) -> Proposals:
    yield [gene.plain for gene in genes]
    for start in count():
        reach = decades[start % len(decades)]
        drawn = []
        for _ in range(DRAWS_PER_START):
            genome = [gene.draw(random, reach) for gene in genes]
            drawn.append(((yield genome), genome))
        score, genome = max(drawn, key=lambda pair: pair[0])
        if score.margin > HOPELESS:
            # Moving few genes leaves the others simple, so that an exact optimum can be hit.
            every = range(len(genes))
            free = every if start % 3 != 1 else random.sample(every, min(len(genes), 2))
            yield from _climb(genes, genome, score, free, random, reach)


def _climb(
    genes: Sequence[Gene],
    genome: Genome,
    score: Score,
    free: Sequence[int],
    random: Random,
    decades: int,
) -> Proposals:
    steps = dict.fromkeys(free, 0.5)
    anchor, milestone, idle = genome, score, 0
    while idle < PATIENCE * (len(free) + 1) and score.margin < -SMALLEST_MARGIN:
        idle += 1
        kind, trial = random.random(), list(genome)
        moving = [k for k in free if genome[k] and not genes[k].options]
        changes: dict[int, float] = {}
        if kind < 0.2 or not moving:
            k = random.choice(free)
            trial[k] = genes[k].draw(random, decades)
        elif kind < 0.27:
            k = random.choice(moving)
            trial[k] = random.choice([-genome[k], *islice(simpler(genome[k]), 2, None)])
        elif kind < 0.37 and anchor is not genome:  # onward along a valley
            changes = {k: _change(anchor[k], genome[k]) for k in moving}
        else:
            chosen = random.sample(moving, min(len(moving), random.choice((1, 1, 1, 2, 3))))
            changes = {k: random.gauss(0, steps[k]) for k in chosen}
        for k, change in changes.items():
            trial[k] = stretched(genome[k], change) if change else genome[k]
        result = yield trial
        if 0 < len(changes) <= 2:
            for k in changes:
                steps[k] = min(LARGEST_STEP, steps[k] * (GROWTH if result > score else DECAY))
        if result > score:
            if random.random() < 0.2:
                anchor = genome
            genome, score = trial, result
            if score.met > milestone.met or _progress(milestone.margin, score.margin):
                milestone, idle = score, 0


def _progress(before: float, after: float) -> bool:
    return after - before > PROGRESS * min(1.0, -before)


def _change(before: fmpq, after: fmpq) -> float:
    """The argument of `stretched` that leads from one number to the other."""
    if before * after <= 0 or not 1 / fmpq(1000) < after / before < 1000:
        return 0.0
    return float(after / before - 1) if abs(after) > abs(before) else float(1 - before / after)
