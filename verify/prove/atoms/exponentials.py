"""Exponentials and logarithms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce

from flint import fmpq

from verify.kernel.facts import reals
from verify.logic.terms import Num, Op, is_op
from verify.models.rationals import as_fraction
from verify.prove.arithmetic import laurent
from verify.prove.arithmetic.laurent import Poly, powers
from verify.prove.atoms.equality import trichotomy
from verify.prove.atoms.factors import products
from verify.prove.atoms.hints import Hint, at
from verify.prove.atoms.inventory import Inventory

# exp(k·a) is written as a power of exp(a) for whole k up to this size.
MAX_MULTIPLE = 12


def _basics(inventory: Inventory) -> Iterator[Hint]:
    for atom in inventory.named("exp"):
        yield from at("exponentials.exp_signs", *atom.args)
        if inventory.constant(atom.args[0]) == 0:
            yield trichotomy(atom == 1)
        if is_op(atom.args[0], "log"):
            yield from at(reals.exp_log, *atom.args[0].args)
    for atom in inventory.named("log"):
        yield from at("exponentials.log_signs", *atom.args)
        if inventory.constant(atom.args[0]) == 1:
            yield trichotomy(atom == 0)
        if is_op(atom.args[0], "exp"):
            yield from at("exponentials.log_exp", *atom.args[0].args)


def _laws(inventory: Inventory) -> Iterator[Hint]:
    yield from _laws_of_exp(inventory)
    arguments = [atom.args[0] for atom in inventory.named("log")]
    for argument in arguments:
        if is_op(argument, "pow"):
            yield from at("exponentials.log_power", *argument.args)
        elif is_op(argument, "sqrt"):
            yield from at("exponentials.log_root", *argument.args)
    for triple in products(inventory, arguments):
        yield from at("exponentials.log_product", *triple)
    for first, second in inventory.pairs("exp"):
        yield from at("exponentials.exp_order", *first.args, *second.args)
    for first, second in inventory.pairs("log"):
        yield from at("exponentials.log_order", *first.args, *second.args)
    for log in inventory.named("log", 0):
        for power in inventory.named("exp", 0):
            yield from at("exponentials.log_against_exp", *log.args, *power.args)


def _laws_of_exp(inventory: Inventory) -> Iterator[Hint]:
    """Write exponentials whose arguments share a monomial as products of the same few."""
    term = inventory.algebra.term
    polys = {e.args[0]: p for e in inventory.named("exp") if (p := inventory.poly(e.args[0]))}
    shared: dict[int, list[fmpq]] = defaultdict(list)
    for poly in polys.values():
        for monomial, coefficient in poly.items():
            shared[monomial].append(coefficient)
    for argument, poly in polys.items():
        movable = [m for m in poly if _logarithm(inventory, m) is not None]
        if not movable and all(len(shared[m]) > 1 for m in poly if m):
            movable = [m for m in poly if len(shared[m]) > 1]
        if not movable:
            continue
        first: Poly = {movable[0]: poly[movable[0]]}
        if len(poly) > 1:
            yield from at(
                "exponentials.exp_split", argument, term(first), term(laurent.minus(poly, first))
            )
        elif (log := _logarithm(inventory, movable[0])) is not None:
            exponent = term(laurent.scaled(poly, 1, -laurent.variable(log)))
            yield from at(
                "exponentials.exp_as_power", argument, exponent, *inventory.algebra.atoms[log].args
            )
        else:
            coefficients = shared[movable[0]]
            unit = reduce(fmpq.gcd, map(abs, coefficients)) * (1 if max(coefficients) > 0 else -1)
            if (k := as_fraction(first[movable[0]] / unit)) != 1 and abs(k) <= MAX_MULTIPLE:
                yield from at("exponentials.exp_multiple", argument, k, term({movable[0]: unit}))


def _logarithm(inventory: Inventory, monomial: int) -> int | None:
    atoms = inventory.algebra.atoms
    return next((a for a, k in powers(monomial).items() if k == 1 and is_op(atoms[a], "log")), None)


def _bounds(inventory: Inventory) -> Iterator[Hint]:
    for atom in inventory.named("exp", 0):
        if isinstance(point := atom.args[0], Num):
            inventory.promote(Op("exp", Num(-point.value)))
    for atom in inventory.named("log", 0):
        if isinstance(point := atom.args[0], Num) and point.value > 0:
            inventory.promote(Op("log", Num(1 / point.value)))
    yield from _constants(inventory)
    yield from _exponentiated(inventory)
    yield from _logarithms_taken(inventory) if inventory.named("log", 0) else ()
    for head, order in (("exp", "exponentials.exp_order"), ("log", "exponentials.log_order")):
        for first, second in inventory.pairs(head, 1):
            yield from at(order, *first.args, *second.args)
    for atom in inventory.named("exp", 1):
        yield from at("exponentials.exp_near_zero", *atom.args)
    for atom in inventory.named("log", 1):
        yield from at("exponentials.log_near_one", *atom.args)
    for head, tangent in (("exp", "exponentials.exp_tangent"), ("log", "exponentials.log_tangent")):
        for first, second in inventory.pairs(head):
            yield from at(tangent, *first.args, *second.args)
            yield from at(tangent, *second.args, *first.args)
    for log in inventory.named("log", 0):
        for power in inventory.named("exp", 0):
            yield from at("exponentials.fenchel", *log.args, *power.args)
        for root in inventory.named("sqrt", 0):
            if inventory.same(root.args[0], log.args[0]):
                yield from at("exponentials.log_root", *root.args)
        for power in inventory.named("pow", 0):
            if inventory.same(power.args[0], log.args[0]):
                yield from at("exponentials.log_power", *power.args)


def _exponentiated(inventory: Inventory) -> Iterator[Hint]:
    """Where the goal has logarithms as plain terms: exp of those against exp of the rest."""
    for left, right in inventory.goal_sides():
        gap = inventory.poly(right - left) or {}
        logs = {m: c for m, c in gap.items() if _logarithm(inventory, m) is not None}
        if (
            logs
            and all(laurent.degree(m) == 1 for m in logs)
            and (len(logs) > 1 or inventory.named("exp", 0))
        ):
            rest = laurent.minus(logs, gap)
            sign = -1 if rest and rest[max(rest)] < 0 else 1  # exp(a) has more facts than exp(-a)
            sides = (inventory.algebra.term(laurent.scaled(side, sign)) for side in (logs, rest))
            yield from at("exponentials.exp_order", *sides)


def _logarithms_taken(inventory: Inventory) -> Iterator[Hint]:
    """Where the goal has one term with an exponential: solved for that, then log of both sides."""
    algebra = inventory.algebra
    for left, right in inventory.goal_sides():
        gap = inventory.poly(right - left) or {}
        found = [(m, a) for m in gap for a in powers(m) if is_op(algebra.atoms[a], "exp")]
        if len(found) == 1 < len(gap) and powers(found[0][0])[found[0][1]] == 1:
            ((monomial, atom),) = found
            rest = {m: c for m, c in gap.items() if m != monomial}
            bound = algebra.term(
                laurent.scaled(rest, -1 / gap[monomial], laurent.variable(atom) - monomial)
            )
            inventory.promote(Op("log", bound))
            yield from at("exponentials.log_against_exp", bound, *algebra.atoms[atom].args)


def _constants(inventory: Inventory, *, fine: bool = False) -> Iterator[Hint]:
    closed = [a for head in ("exp", "log", "pow") for a in inventory.named(head, 1) if not a.free]
    if closed:
        from verify.prove.atoms import numerical

        for atom in closed:
            yield from numerical.enclosure(atom, numerical.FINE if fine else numerical.ROUGH)


def _sharp_bounds(inventory: Inventory) -> Iterator[Hint]:
    yield from _constants(inventory, fine=True)
    for atom in inventory.named("exp", 0):
        if atom.free:
            yield from at("exponentials.exp_taylor", *atom.args)
    logarithms = inventory.named("log", 0)
    for atom in logarithms + [a for a in inventory.named("log", 1) if is_op(a.args[0], "sqrt")]:
        if atom.free:
            yield from at("exponentials.log_pade", *atom.args)
            yield from at(reals.log_taylor, *atom.args)


RULES = (_basics, _laws, _bounds, _sharp_bounds)
