"""The sizes at which the steps of an algorithm are written out, the smallest first."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from itertools import islice, product

from verify.kernel.errors import KernelError
from verify.logic.claims import Claim
from verify.logic.programs import program_of
from verify.logic.sorts import REAL
from verify.logic.substitution import substitute
from verify.logic.terms import Num, Term, Var, conjuncts, subterms
from verify.witness.steps import DRIFTS, NOISE, SETTLED, STEPS, TooLarge, decided
from verify.witness.unrolling import sizes, unrolled

# How far a size goes past its least value, and how far from 0 that value is looked for.
MAX_GROWTH, MAX_LEAST = 24, 200
# A claim with more distinct terms than this is too slow to search.
MAX_TERMS = 4_000
# A law at each node has many unknowns, so it is tried only this far past the least sizes.
MAX_TREE_GROWTH = 2
# With a tail, a run that is noisy or settled costs much more, and comes so many times later.
LAG = 5
_WAYS = {NOISE: (1, 0, 2), SETTLED: (0, 1, *DRIFTS)}

Run = tuple[dict[Var, int], Claim]


def runs(claim: Claim) -> Iterator[Run]:
    """The claim itself, if it is about no algorithm."""
    if program_of(claim) is None:
        yield {}, claim
        return
    too_large: list[tuple[int, ...]] = []
    for place, values in _choices(claim):
        if any(all(map(operator.ge, place, known)) for known in too_large):
            continue
        try:
            written = unrolled(claim, tuple(values.values()))
        except KernelError as error:
            too_large += [place] * isinstance(error, TooLarge)
            continue
        if sum(1 for _ in subterms(*written.assumptions, written.conclusion)) > MAX_TERMS:
            too_large.append(place)
        else:
            yield values, written


def _choices(claim: Claim) -> Iterator[tuple[tuple[int, ...], dict[Var, int]]]:
    """The value of each size, after a tuple that grows with the work that they make."""
    every = sizes(claim)
    facts = [part for formula in claim.assumptions for part in conjuncts(formula)]
    allowed = {s: _allowed(s, facts) for s in every if s not in _WAYS and s is not STEPS}
    is_endless = any(part.name == "onward" for part in subterms(claim.conclusion))
    if STEPS in set(every) and (is_endless or not allowed):
        allowed[STEPS] = list(range(MAX_GROWTH + 1))
    spare = int(_has_endless_numbers(claim))  # a step in which those can come to rest
    for growth, way in _levels(claim, [size for size in every if size in _WAYS]):
        for extra in _spread(growth, [len(values) for values in allowed.values()]):
            chosen = {size: allowed[size][k] for size, k in zip(allowed, extra, strict=True)}
            numbers = {size: Num(value) for size, value in chosen.items()}
            own = (substitute(fact, numbers) for fact in facts if fact.free <= {*chosen})
            if all(decided(fact) is not False for fact in own):
                # Every other quiet run is all tail, which has far fewer unknowns.
                is_tail = SETTLED in way and not any(way.values()) and growth % 2
                free = 0 if is_tail else max([0, *chosen.values()]) + spare
                values = {STEPS: free, **chosen, **way}
                yield (*extra, way.get(NOISE, 0)), {size: values[size] for size in every}


def _levels(claim: Claim, kinds: list[Var]) -> list[tuple[int, dict[Var, int]]]:
    """How far the sizes are past their least, and the way in which the steps are written out."""
    has_mean = any(part.name == "has_mean" for part in subterms(*claim.assumptions))
    ways = [dict(zip(kinds, way, strict=True)) for way in product(*map(_WAYS.__getitem__, kinds))]
    if not _has_endless_numbers(claim):
        ways = [way for way in ways if way.get(SETTLED) not in DRIFTS]
    levels = [
        (growth, way)
        for growth, way in product(range(MAX_GROWTH + 1), ways)
        if growth <= MAX_TREE_GROWTH or way.get(NOISE, 0) <= has_mean
    ]

    def lateness(level: tuple[int, dict[Var, int]]) -> int:
        growth, way = level
        return (growth + 1) * LAG if SETTLED in way and any(way.values()) else growth

    return sorted(levels, key=lateness)


def _has_endless_numbers(claim: Claim) -> bool:
    program = program_of(claim)
    declared = (line for line in program.lines if line.kind == "declares") if program else ()
    return any(
        line.target.sort == REAL and line.loops and line.loops[0].high is None for line in declared
    )


def _allowed(size: Var, facts: list[Term]) -> list[int]:
    """The least values that the assumptions on this size alone allow, and one below 0."""
    own = [fact for fact in facts if fact.free == {size}]

    def fits(value: int) -> bool:
        return all(decided(substitute(fact, {size: Num(value)})) is not False for fact in own)

    values = list(islice(filter(fits, range(MAX_LEAST)), MAX_GROWTH + 1))
    return [*values[:2], *filter(fits, [-1]), *values[2:]]


def _spread(total: int, lengths: list[int]) -> Iterator[tuple[int, ...]]:
    """The positions in lists of these lengths that add up to the total."""
    if not lengths:
        yield from [()] * (total == 0)
        return
    for first in range(min(total + 1, lengths[0])):
        yield from ((first, *rest) for rest in _spread(total - first, lengths[1:]))
