"""Making a solution simple: few dimensions, then plain genes, then small fractions."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from random import Random

from flint import fmpq

from verify.deadline import Deadline
from verify.models.shrinking import shrunk
from verify.refute.climbing import Climb
from verify.refute.genes import Genome, simpler
from verify.refute.program import HOPELESS, Program

# Steps of the program that one attempt to make up for a change may take.
REPAIR_WORK = 6000


def simplified(
    program: Program, genome: Genome, random: Random, deadline: Deadline
) -> tuple[Program, Genome]:
    for dimension in range(1, program.dimension):
        flatter = program.variant(dimension, literal=program.literal)
        found = _repaired(flatter, flatter.adopted(program, genome), (), random, deadline)
        if found is not None:
            program, genome = flatter, found
            break
    if not program.literal:
        genome = _plainer(program, genome, random, deadline)
        genome = _in_small_fractions(program, genome, deadline)
        literal = program.variant(program.dimension, literal=True)
        if literal.solves(same := literal.adopted(program, genome)):
            program, genome = literal, same
    return program, _in_small_fractions(program, genome, deadline)


def _plainer(program: Program, genome: Genome, random: Random, deadline: Deadline) -> Genome:
    """Make each gene 0 or 1 where the remaining ones can make up for it."""
    settled = {k for k, gene in enumerate(program.genes) if gene.options or genome[k] == 0}
    for k, gene in sorted(enumerate(program.genes), key=lambda pair: not pair[1].rare):
        if k in settled:
            continue
        trial = [*genome[:k], gene.plain, *genome[k + 1 :]]
        if (found := _repaired(program, trial, {*settled, k}, random, deadline)) is not None:
            genome = found
            settled.add(k)
    return genome


def _repaired(
    program: Program, genome: Genome, settled: Collection[int], random: Random, deadline: Deadline
) -> Genome | None:
    """A solution that a short climb reaches without moving the settled genes."""
    if deadline.passed:
        return None
    score = program.score(genome)
    if score is program.solved:
        return genome
    free = [k for k in range(len(genome)) if k not in settled]
    if not free or score.margin <= HOPELESS:
        return None
    moves = Climb(program.genes, genome, score, random, decades=1).moves(free)
    try:
        genome = next(moves)
        for _ in range(REPAIR_WORK // program.size + len(free)):
            if (score := program.score(genome)) is program.solved:
                return genome
            genome = moves.send(score)
    except StopIteration:
        pass
    return None


def _in_small_fractions(program: Program, genome: Genome, deadline: Deadline) -> Genome:
    def admitted(position: int, value: fmpq) -> Iterable[fmpq]:
        return filter(program.genes[position].admits, simpler(value))

    return shrunk(genome, admitted, program.solves, deadline)
