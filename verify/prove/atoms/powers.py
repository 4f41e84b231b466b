"""Powers whose exponent is not a small whole numeral."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, permutations

from verify.kernel.facts import reals
from verify.logic.terms import Num, Op, Term, is_op
from verify.logic.vocabulary.arithmetic import exp, log
from verify.prove.arithmetic import laurent
from verify.prove.atoms.factors import products
from verify.prove.atoms.hints import Hint, at, cases
from verify.prove.atoms.inventory import MAX_GENERATION, MAX_RELATED, Inventory

# a^(k·p) is written as a power of a^p, and a^(m/k) is raised to the k, for whole k up to this.
MAX_MULTIPLE = 12


def _basics(inventory: Inventory) -> Iterator[Hint]:
    for atom in inventory.named("pow"):
        base, exponent = atom.args
        if inventory.constant(base) == -1:
            yield from cases("powers.alternating", base, exponent)
            yield from _term_by_term(inventory, base, exponent)
        else:
            yield from at("powers.power_signs", base, exponent)


def _laws(inventory: Inventory) -> Iterator[Hint]:
    yield from _raised_goal(inventory)
    for atom in inventory.named("pow"):
        yield from _nested(inventory, *atom.args)
    for atom in inventory.named("pow", 0):
        yield from _parity(inventory, *atom.args)
    for base, exponents in _grouped(inventory, by=0):
        yield from _sums(inventory, base, exponents)
    for exponent, bases in _grouped(inventory, by=1):
        for triple in products(inventory, bases):
            yield from at("powers.power_product", *triple, exponent)
    for atom in inventory.named("pow", 1):
        yield from at("powers.against_one", *atom.args)
    for exponent, bases in _grouped(inventory, by=1, generation=1):
        for a, b in combinations(bases, 2):
            yield from at("powers.base_order", a, b, exponent)
    for base, exponents in _grouped(inventory, by=0, generation=1):
        for p, q in permutations(exponents, 2):
            if (inventory.constant(q - p) or 1) > 0:
                yield from at("powers.exponent_order", base, p, q)


def _term_by_term(inventory: Inventory, base: Term, exponent: Term) -> Iterator[Hint]:
    poly = inventory.poly(exponent) or {}
    if (monomial := max(poly, default=0)) and (len(poly) > 1 or poly[monomial] != 1):
        first = {monomial: laurent.UNIT}
        parts = map(inventory.algebra.term, (first, laurent.minus(poly, first)))
        if 0 < poly[monomial] <= MAX_GENERATION:
            yield from at("powers.power_sum", base, exponent, *parts)


def _parity(inventory: Inventory, base: Term, exponent: Term) -> Iterator[Hint]:
    """a^(2p + k) is the square of a^p times a^k, which gives its sign when a may be negative."""
    poly = inventory.poly(exponent) or {}
    half = {monomial: weight / 2 for monomial, weight in poly.items() if monomial}
    if half and all(weight.q == 1 for weight in half.values()):
        even = inventory.algebra.term(laurent.scaled(half, 2)) if 0 in poly else exponent
        p = inventory.algebra.term(half)
        yield from at("powers.power_sum", base, even, p, p)
        yield from at("powers.power_sum", base, 0, p, -p)
        if rest := inventory.constant(exponent - even):
            yield from at("powers.power_sum", base, exponent, even, rest)


def _raised_goal(inventory: Inventory) -> Iterator[Hint]:
    """Where a side of the goal is a p-th root: both sides to the power p."""
    for left, right in inventory.goal_sides():
        for side in (left, right):
            match side:
                case Op("pow", (_, Op("div", (Num(1), degree)))):
                    inventory.promote(left**degree, right**degree)
                    yield from at("powers.base_order", left, right, degree)
                case Op("pow", (_, Num(root))) if (
                    root.numerator == 1 < root.denominator <= MAX_MULTIPLE
                ):
                    yield from at("powers.base_order", left, right, root.denominator)


def _grouped(
    inventory: Inventory, by: int, generation: int = 2
) -> Iterator[tuple[Term, list[Term]]]:
    """The bases (0) or exponents (1) that occur, each with the other arguments that go with it."""
    groups: dict[Term, dict[Term, None]] = {}
    for atom in inventory.named("pow", generation):
        key = next((k for k in groups if inventory.same(k, atom.args[by])), atom.args[by])
        groups.setdefault(key, {})[atom.args[1 - by]] = None
    return ((key, list(others)[:MAX_RELATED]) for key, others in groups.items())


def _simplified(inventory: Inventory, term: Term) -> Term:
    value, poly = inventory.constant(term), inventory.poly(term)
    return (
        Num(value) if value is not None else term if poly is None else inventory.algebra.term(poly)
    )


def _nested(inventory: Inventory, base: Term, exponent: Term) -> Iterator[Hint]:
    match base:
        case Op("pow", (a, p)):
            yield from at(
                "powers.power_power", a, _simplified(inventory, p * exponent), p, exponent
            )
        case Op("sqrt", (a,)):
            yield from at("powers.power_of_root", a, exponent)
        case Op("exp", (a,)):
            yield from at("powers.power_of_exp", a, exponent)
        case Op("abs", (a,)) if any(p.args[0] is a for p in inventory.named("pow", 0)):
            yield from at("powers.absolute_power", a, exponent)
    if isinstance(exponent, Num) and 1 < (k := exponent.value.denominator) <= MAX_MULTIPLE:
        part, count = Fraction(1, k), exponent.value.numerator
        yield from at("powers.power_power", base, 1, part, k)
        yield from at("powers.power_power", base, exponent, part, count) if count != 1 else ()
    elif isinstance(exponent, Num) and exponent.value % 2 == 0:
        yield from at("powers.power_power", base, exponent, exponent.value / 2, 2)
    if inventory.generation.get(base**exponent) == 0:
        for other in inventory.named("pow", 0):
            undoes = inventory.constant(exponent * other.args[1]) == 1
            if undoes and not is_op(base, "pow") and not is_op(other.args[0], "pow"):
                yield from at("powers.power_power", base, 1, exponent, other.args[1])
        for root in inventory.named("sqrt", 0):
            if root.args[0] is base**exponent or inventory.same(root.args[0], base):
                yield from at("powers.root_as_power", *root.args)


def _sums(inventory: Inventory, base: Term, exponents: list[Term]) -> Iterator[Hint]:
    for r, p in permutations(exponents, 2):
        if (gap := inventory.constant(r - p)) is not None:
            yield from at("powers.power_sum", base, r, p, gap) if gap > 0 else ()
        elif (
            (k := inventory.slope(r, p)) is not None
            and k.denominator == 1
            and 1 < abs(k) <= MAX_MULTIPLE
        ):
            multiple = r if inventory.same(r, k * p) else _simplified(inventory, k * p)
            yield from at("powers.power_power", base, multiple, p, k)
    for p, q in combinations(exponents, 2):
        if (total := inventory.constant(p + q)) is not None and total.denominator == 1:
            yield from at("powers.power_sum", base, total, p, q)
        for r in exponents:
            if (
                inventory.constant(r - p - q) is not None
                and r is not p
                and r is not q
                and p.free
                and q.free
            ):
                yield from at(
                    "powers.power_sum", base, r if inventory.same(r, p + q) else p + q, p, q
                )


def _bounds(inventory: Inventory) -> Iterator[Hint]:
    own = inventory.named("pow", 0)
    for atom in own:
        base, exponent = atom.args
        if not atom.free:
            from verify.prove.atoms import numerical

            yield from numerical.enclosure(atom)
            continue
        yield from at("powers.bernoulli", base, exponent)
        yield from at("powers.exponent_order", base, exponent, 1)
        yield from at("powers.exponent_order", base, 1, exponent)
        if inventory.named("exp", 0) or inventory.named("log", 0):
            inventory.promote(exp(exponent * log(base)))
            yield from at(reals.power_positive, base, exponent)
        if any(other.args[0] is atom for other in inventory.named("abs", 0)):
            yield from at("powers.absolute_power", base, exponent)
    for exponent, bases in _grouped(inventory, by=1, generation=0):
        for a, b in combinations(bases, 2):
            for c in bases:
                if c is not a and c is not b and (len(bases) == 3 or inventory.same(c, a + b)):
                    yield from at("powers.additivity", c, a, b, exponent)
    for first, second in inventory.pairs("pow"):
        (a, p), (b, q) = first.args, second.args
        if inventory.constant(p + q) == 1:
            yield from at("powers.weighted_means", a, b, p, q)
        elif inventory.same(p * q, p + q):
            yield from at("powers.young", a, b, p, q)
        elif not inventory.same(a, b) and not inventory.same(p, q) and len(own) <= 3:
            if p.free and q.free:
                yield from at("powers.weighted_means", a, b, p, q)
                yield from at("powers.young", a, b, p, q)
            yield from at("powers.base_order", a, b, q)
            yield from at("powers.exponent_order", a, p, q)
            yield from at("powers.exponent_order", a, q, p)


def _sharp_bounds(inventory: Inventory) -> Iterator[Hint]:
    for exponent, bases in _grouped(inventory, by=1, generation=0):
        for a, b in permutations(bases, 2):
            yield from at("powers.power_tangent", a, b, exponent)
        if len(bases) == 3:
            for c, a, b in permutations(bases):
                if a.digest < b.digest and inventory.constant_of(c, a + b, -1) not in (None, 1):
                    yield from at("powers.additivity", a + b, a, b, exponent)
                elif a.digest < b.digest and inventory.same(c, a + b):
                    yield from at("powers.power_of_sum", c, a, b, exponent)
    for atom in inventory.named("pow", 0):
        base, exponent = atom.args
        if exponent.free:
            inventory.promote(exp(exponent * log(base)))
        yield from at(reals.power_positive, base, exponent)


RULES = (_basics, _laws, _bounds, _sharp_bounds)
