"""The sizes at which the steps of an algorithm are written out, the smallest first."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from verify.kernel.errors import KernelError
from verify.logic.claims import Claim
from verify.logic.programs import program_of
from verify.logic.substitution import substitute
from verify.logic.terms import Num, Term, Var, conjuncts, subterms
from verify.witness.steps import NOISE, STEPS, TooLarge, decided
from verify.witness.unrolling import SETTLED, sizes, unrolled

# How far a size goes past its least value, and how far from 0 that value is looked for.
MAX_GROWTH, MAX_LEAST = 24, 100
# A claim with more distinct terms than this is too slow to search.
MAX_TERMS = 4_000
# A law at each node has many unknowns, so it is tried only this far past the least sizes.
MAX_TREE_GROWTH = 2
_WAYS = {NOISE: (1, 0, 2), SETTLED: (0, 1)}

Run = tuple[dict[Var, int], Claim]


def runs(claim: Claim) -> Iterator[Run]:
    """The claim itself, if it is about no algorithm."""
    if program_of(claim) is None:
        yield {}, claim
        return
    every = sizes(claim)
    counts = [size for size in every if size not in _WAYS and size is not STEPS]
    facts = [part for formula in claim.assumptions for part in conjuncts(formula)]
    allowed = {size: _allowed(size, facts) for size in counts}
    if STEPS in set(every) and (
        not counts or any(p.name == "onward" for p in subterms(claim.conclusion))
    ):
        allowed[STEPS] = list(range(MAX_GROWTH + 1))
    has_mean = any(part.name == "has_mean" for part in subterms(*claim.assumptions))
    too_large: list[tuple[int, ...]] = []
    for growth in range(MAX_GROWTH + 1):
        for extra in _spread(growth, [len(values) for values in allowed.values()]):
            chosen = {size: allowed[size][k] for size, k in zip(allowed, extra, strict=True)}
            numbers = {size: Num(value) for size, value in chosen.items()}
            if any(
                decided(substitute(fact, numbers)) is False
                for fact in facts
                if fact.free <= {*chosen}
            ):
                continue
            for way in product(*(_WAYS[size] for size in every if size in _WAYS)):
                values = {STEPS: max([0, *chosen.values()]), **chosen}
                values |= zip((size for size in every if size in _WAYS), way, strict=True)
                if growth > MAX_TREE_GROWTH and values.get(NOISE, 0) > has_mean:
                    continue
                place = (*extra, values.get(NOISE, 0))
                if any(
                    all(a >= b for a, b in zip(place, known, strict=True)) for known in too_large
                ):
                    continue
                try:
                    written = unrolled(claim, tuple(values[size] for size in every))
                except KernelError as error:
                    too_large += [place] * isinstance(error, TooLarge)
                    continue
                if sum(1 for _ in subterms(*written.assumptions, written.conclusion)) > MAX_TERMS:
                    too_large.append(place)
                else:
                    yield {size: values[size] for size in every}, written


def _allowed(size: Var, facts: list[Term]) -> list[int]:
    """The least values that the assumptions on this size alone allow, and one below 0."""
    own = [fact for fact in facts if fact.free == {size}]

    def fits(value: int) -> bool:
        return all(decided(substitute(fact, {size: Num(value)})) is not False for fact in own)

    values = list(filter(fits, range(MAX_LEAST)))
    return [*values[:2], *filter(fits, [-1]), *values[2 : MAX_GROWTH + 1]]


def _spread(total: int, lengths: list[int]) -> Iterator[tuple[int, ...]]:
    """The positions in lists of these lengths that add up to the total."""
    if not lengths:
        yield from [()] * (total == 0)
        return
    for first in range(min(total + 1, lengths[0])):
        yield from ((first, *rest) for rest in _spread(total - first, lengths[1:]))
