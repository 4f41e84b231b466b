"""Which genomes to try: a few random draws, then a climb from the best of them, and so on."""

from __future__ import annotations

import math
from collections.abc import Generator, Mapping, Sequence
from itertools import count
from random import Random
from typing import TypeAlias

from verify.refute import numbers
from verify.refute.genes import Gene, Genome, nearby, stretched
from verify.refute.program import HOPELESS, Score

# Yields genomes, and is sent the score of each.
Proposals: TypeAlias = Generator[Genome, Score, None]

DRAWS_PER_START = 8
# A climb ends after this many moves for each gene without real progress, which is to shrink the
# margin by this share. Creeping towards a tie would otherwise never end.
PATIENCE, PROGRESS = 2, 0.1
# A climb that ends this near to a tie has found an optimum; a violation would have shown.
SMALLEST_MARGIN = 1e-45
# Steps are changes of a logarithm. One line search changes its step by at most this factor.
FIRST_STEP, REACH = 0.7, 4.0
# A climb stays within this many doublings of 1, or one that shrinks everything would never end.
BASE_BITS, BITS_PER_DECADE = 24, 8
# The kinds of move, and how often each is made.
_MOVES = {"redraw": 5, "simplify": 2, "one gene": 8, "two genes": 2, "onward": 2}


def proposals(genes: Sequence[Gene], random: Random, decades: Sequence[int]) -> Proposals:
    """Successive starts draw numbers up to these powers of ten."""
    yield [gene.plain for gene in genes]
    free = [k for k, gene in enumerate(genes) if gene.options != 1]
    for start in count():
        reach = decades[start % len(decades)]
        # Draws of one start share their alternatives, or those with the widest basin would win.
        shared = [g.draw(random, reach) if g.options and g.shared else None for g in genes]
        drawn = []
        for _ in range(DRAWS_PER_START):
            pairs = zip(genes, shared, strict=True)
            genome = [gene.draw(random, reach) if same is None else same for gene, same in pairs]
            drawn.append(((yield genome), genome))
        score, genome = max(drawn, key=lambda pair: pair[0])
        if score.margin > HOPELESS:
            yield from Climb(genes, genome, score, random, reach).moves(free)


class Climb:
    """Keeps the best genome so far, and proposes changes to it."""

    def __init__(
        self, genes: Sequence[Gene], genome: Genome, score: Score, random: Random, decades: int
    ) -> None:
        self._genes, self._random, self._decades = genes, random, decades
        self._genome = self._anchor = genome
        self._score = score
        self._steps = [FIRST_STEP] * len(genes)

    def moves(self, free: list[int]) -> Proposals:
        milestone, idle = self._score, 0
        while idle < PATIENCE * (len(free) + 3) and self._score.margin < -SMALLEST_MARGIN:
            yield from self._move(free)
            idle += 1
            gain = self._score.margin - milestone.margin
            if self._score.met > milestone.met or gain > PROGRESS * min(1.0, -milestone.margin):
                milestone, idle = self._score, 0

    def _move(self, free: list[int]) -> Proposals:
        random, genome = self._random, self._genome
        moving = [k for k in free if genome[k] and not self._genes[k].options]
        (kind,) = random.choices(list(_MOVES), list(_MOVES.values())) if moving else ("redraw",)
        k = random.choice(free if kind == "redraw" else moving)
        if kind == "redraw":
            yield from self._replace(k, self._genes[k].draw(random, self._decades))
        elif kind == "simplify":  # an exact optimum is mostly a simple fraction nearby
            yield from self._replace(k, random.choice([-genome[k], *nearby(genome[k])]))
        elif kind == "onward":  # along a valley, which no single gene can follow
            ratios = {k: genome[k] / self._anchor[k] for k in moving if self._anchor[k]}
            direction = {k: float(numbers.logarithm(r)) for k, r in ratios.items() if 0 < r != 1}
            self._anchor = genome
            if len(direction) > 1:
                yield from self._line(direction)
        elif kind == "two genes":
            yield from self._line(
                {j: random.gauss(0, self._steps[j]) for j in (k, random.choice(moving))}
            )
        else:
            moved = yield from self._line({k: random.choice((1, -1)) * self._steps[k]})
            self._steps[k] = min(self._steps[k] * max(abs(moved), 1 / REACH), 1.0 + self._decades)

    def _replace(self, k: int, value: numbers.Number) -> Proposals:
        if value != self._genome[k]:
            yield from self._try([*self._genome[:k], value, *self._genome[k + 1 :]])

    def _try(self, genome: Genome) -> Generator[Genome, Score, Score]:
        score = yield genome
        if score > self._score:
            self._genome, self._score = genome, score
        return score

    def _line(self, direction: Mapping[int, float]) -> Generator[Genome, Score, float]:
        """Try two points of a line and the top of their parabola. Returns the best multiple."""
        origin, scores = self._genome, {0.0: self._score}

        def visit(t: float) -> Proposals:
            genome = list(origin)
            for k, change in direction.items():
                value = stretched(origin[k], t * change)
                if abs(numbers.magnitude(value)) <= BASE_BITS + BITS_PER_DECADE * self._decades:
                    genome[k] = value
            scores[t] = yield from self._try(genome)

        yield from visit(1.0)
        yield from visit(other := REACH - 1 if scores[1.0] > scores[0.0] else -1.0)
        if len({score.met for score in scores.values()}) == 1:
            near, far = ((scores[t].margin - scores[0.0].margin) / t for t in (1.0, other))
            if (bend := (far - near) / (other - 1)) < 0:
                top = max(-REACH, min(REACH, (bend - near) / (2 * bend)))
                if math.isfinite(top) and top not in scores:
                    yield from visit(top)
        return max(scores, key=scores.__getitem__)
