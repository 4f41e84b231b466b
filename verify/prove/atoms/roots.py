"""Square roots."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import isqrt

from verify.kernel.facts import reals
from verify.logic.terms import Term
from verify.models.rationals import as_fraction
from verify.prove.arithmetic import laurent
from verify.prove.atoms.factors import products
from verify.prove.atoms.hints import Hint, at
from verify.prove.atoms.inventory import Inventory

# The root of a numeral is enclosed to three digits, and to many only if those do not serve.
ROUGH, FINE = 10**3, 10**30


def _basics(inventory: Inventory) -> Iterator[Hint]:
    for atom in inventory.named("sqrt"):
        yield from at(reals.root, *atom.args)
        yield from at("reals.root_positive", *atom.args)


def _laws(inventory: Inventory) -> Iterator[Hint]:
    radicands = [atom.args[0] for atom in inventory.named("sqrt")]
    yield from _enclosures(inventory, ROUGH)
    for atom in inventory.named("sqrt", 1):
        if poly := inventory.poly(atom.args[0]):
            yield from _perfect_square(inventory, atom.args[0], poly)
    for first, second in inventory.pairs("sqrt"):
        yield from at("reals.root_order", *first.args, *second.args)
    for triple in products(inventory, radicands) if len(inventory.named("sqrt", 0)) > 1 else ():
        yield from at("reals.root_product", *triple)


def _bounds(inventory: Inventory) -> Iterator[Hint]:
    yield from _enclosures(inventory, FINE)
    for atom in inventory.named("sqrt", 0):
        yield from at("reals.root_order", *atom.args, 1) if atom.free else ()


def _enclosures(inventory: Inventory, scale: int) -> Iterator[Hint]:
    for atom in inventory.named("sqrt"):
        if (value := inventory.constant(atom.args[0])) is not None and value >= 0:
            below = value.denominator * scale
            low = Fraction(isqrt(int(value * below**2)), below)
            high = low if low**2 == value else low + Fraction(1, below)
            yield from at("reals.root_between", *atom.args, low, high)


def _perfect_square(inventory: Inventory, radicand: Term, poly: laurent.Poly) -> Iterator[Hint]:
    single, sums = laurent.factored(poly)
    ((monomial, coefficient),) = single.items()
    value = as_fraction(coefficient)
    exponents = [*laurent.powers(monomial).values(), *(k for _, k in sums)]
    if value > 0 and exponents and not any(k % 2 for k in exponents):
        root = laurent.UNIT * isqrt(value.numerator) / isqrt(value.denominator)
        if root**2 == coefficient:
            base = {monomial // 2: root}
            for factor, k in sums:
                base = laurent.times(base, laurent.raised(factor, k // 2))
            yield from at("reals.root_of_square", radicand, inventory.algebra.term(base))


RULES = (_basics, _laws, _bounds)
