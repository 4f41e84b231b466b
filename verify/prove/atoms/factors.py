"""Which of some numbers are products of others: what the laws of roots, logs and powers act on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

from verify.logic.terms import Num, Op, Term
from verify.prove.atoms.inventory import MAX_RELATED, Inventory

# Numerals are split at these factors only.
SMALL_PRIMES = (2, 3, 5, 7)


def products(inventory: Inventory, numbers: Sequence[Term]) -> Iterator[tuple[Term, Term, Term]]:
    """Triples with c == a*b, as written or among the numbers and numerals."""
    numerals = [number for number in numbers if isinstance(number, Num)]
    for number in numbers:
        match number:
            case Op("mul", (a, b)):
                yield number, a, b
            case Op("div", (a, b)):
                yield a, number, b
            case Num(value) if len(numerals) > 1 and value > 0:
                yield from _split(value)
    varying = [n for n in numbers if not isinstance(n, Num) and inventory.sample(n)][:MAX_RELATED]
    for a, b in combinations(varying, 2):
        if (ratio := inventory.constant_of(a, b, -1)) is not None and ratio > 0 and ratio != 1:
            yield (a, Num(ratio), b) if ratio > 1 else (b, Num(1 / ratio), a)
    for a, b in combinations_with_replacement(varying, 2):
        if (constant := inventory.constant_of(a, b, 1)) is not None and constant > 0:
            yield Num(constant), a, b
        yield from ((c, a, b) for c in varying if inventory.same(c, a * b))


def _split(value: Fraction) -> Iterator[tuple[Term, Term, Term]]:
    if value.denominator != 1:
        yield Num(value.numerator), Num(value), Num(value.denominator)
    elif factor := next((p for p in SMALL_PRIMES if value > p and value % p == 0), None):
        yield Num(value), Num(factor), Num(value / factor)
