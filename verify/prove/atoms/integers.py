"""Integers: which terms are integers, and that none lies between two neighbours."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from math import floor

from flint import fmpq

from verify.kernel.facts import reals
from verify.logic.terms import Num, Term, is_op
from verify.logic.vocabulary.arithmetic import integer
from verify.models.rationals import as_fraction
from verify.prove.arithmetic import laurent, nonlinear
from verify.prove.arithmetic.laurent import UNIT, Poly, is_expanded, powers
from verify.prove.arithmetic.linear import Linear
from verify.prove.atoms.equality import congruence
from verify.prove.atoms.hints import Hint, at, cases, guarded
from verify.prove.atoms.inventory import Inventory
from verify.prove.case import Case
from verify.prove.rules import by_logic
from verify.prove.simplex import Sign
from verify.prove.walks import leaves

_RING = ("add", "sub", "mul", "neg")
# Irrational roots are looked for among numbers up to this size.
MAX_ROOT = 40


def closure(atom: Term, inventory: Inventory) -> Iterator[Hint]:
    """When `integer(…)` holds of a compound."""
    (number,) = atom.args
    ends = leaves(lambda term: is_op(term, *_RING), number)
    if is_op(number, *_RING):
        guards = [integer(part) for part in ends]
        yield guarded(guards, atom, lambda *parts: by_logic(atom, *parts))
    if is_expanded(number) or is_op(number, "div", *_RING):
        plain = _written_out(inventory, inventory.poly(number))
        if plain is not None and not all(isinstance(p, Num) or not p.args for p in ends):
            yield congruence(integer(plain), atom)
    if is_op(number, "abs", "min", "max"):
        yield from at(f"reals.integer_{number.name}", *number.args)
    elif is_op(number, "pow") and not is_expanded(number):
        yield from at("powers.integer_power", *number.args)


def cuts(inventory: Inventory, case: Case, linear: Linear) -> Iterator[Hint]:
    """Round each bound on a whole number."""
    whole = _whole_atoms(case, linear)
    for row in linear.stated.values() if whole else ():
        if (found := _primitive(row.poly, whole)) is not None and row not in linear.unequal:
            poly, bound = found
            if bound.denominator != 1 or row.sign is Sign.POSITIVE:
                yield from _cut(inventory, poly, bound)


def branchings(inventory: Inventory, case: Case, linear: Linear) -> Iterator[Hint]:
    """Cut off the point where an integer is fractional, and the gaps at the roots of factors."""
    whole = _whole_atoms(case, linear)
    for atom in sorted(whole):
        poly = {laurent.variable(atom): UNIT}
        if (value := linear.value(poly)).denominator != 1:
            yield from _cut(inventory, poly, value)
    for row in linear.stated.values() if whole else ():
        products = [m for m in row.poly if laurent.degree(m) > 1]
        atoms = [{laurent.variable(atom): UNIT} for atom in laurent.atoms_of(products)]
        if len(atoms) == 1 and laurent.atoms_of(row.poly) == laurent.atoms_of(products):
            for bound in _sign_changes(row.poly) if _primitive(row.poly, whole) else ():
                yield from _cut(inventory, atoms[0], bound * UNIT)
        for factor in (*nonlinear.factors(linear, row), *atoms):
            if (found := _primitive(factor, whole)) is not None:
                poly, root = found
                yield from _cut(inventory, poly, root)
                yield from _cut(inventory, poly, root - 1) if root.denominator == 1 else ()


def _sign_changes(poly: Poly) -> Iterator[int]:
    """The small n between which and n + 1 a polynomial in one atom has a root."""

    def value(n: int) -> fmpq:
        return sum((c * n ** laurent.degree(m) for m, c in poly.items()), 0 * UNIT)

    return (n for n in range(-MAX_ROOT, MAX_ROOT) if value(n) * value(n + 1) < 0)


def _whole_atoms(case: Case, linear: Linear) -> set[int]:
    known = (
        formula.args[0] for formula, truth in case.literals() if truth and formula.name == "integer"
    )
    return {
        linear.algebra.number(n)
        for n in known
        if not is_op(n, "div", *_RING) and not is_expanded(n)
    }


def _primitive(poly: Poly, whole: set[int]) -> tuple[Poly, fmpq] | None:
    """p with coprime whole coefficients and b, such that `poly` is a positive multiple of p - b."""
    varying = {m: c for m, c in poly.items() if m}
    if not varying or any(a not in whole or k < 0 for m in varying for a, k in powers(m).items()):
        return None
    unit = reduce(fmpq.gcd, map(abs, varying.values()))
    return laurent.scaled(varying, 1 / unit), -poly.get(0, 0 * UNIT) / unit


def _cut(inventory: Inventory, poly: Poly, bound: fmpq) -> Iterator[Hint]:
    if (number := _written_out(inventory, poly)) is not None:
        yield from cases(reals.discrete, floor(as_fraction(bound)), number)
        yield from closure(integer(number), inventory)


def _written_out(inventory: Inventory, poly: Poly | None) -> Term | None:
    """The polynomial in sums and products alone, which is how the kernel knows integers."""
    parts: list[Term] = []
    for monomial, c in (poly or {}).items():
        if c.denominator != 1 or min(powers(monomial).values(), default=0) < 0:
            return None
        factors = [
            inventory.algebra.atoms[a] for a, k in powers(monomial).items() for _ in range(k)
        ]
        parts.append(
            reduce(Term.__mul__, factors if c == 1 and factors else [Num(int(c)), *factors])
        )
    return None if poly is None else reduce(Term.__add__, parts) if parts else Num(0)
