"""Contradictions that take multiplication: signs of factors, squaring both sides, products."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from verify.deadline import Deadline
from verify.logic.terms import is_op
from verify.prove.arithmetic import elimination, laurent, rows
from verify.prove.arithmetic.laurent import UNIT, Poly, Unliftable, powers
from verify.prove.arithmetic.linear import Linear
from verify.prove.arithmetic.products import ASIDE_PRICE, Products
from verify.prove.arithmetic.rows import Row
from verify.prove.simplex import Sign

# Longer rows are hardly ever products, and squaring them swamps the linear programme.
MAX_FACTORED_TERMS = 60
MAX_SQUARED_TERMS = 10
# Two rounds of squaring remove the roots from √a + √b ≤ √c.
SQUARINGS = 2
# Each split on a sign doubles the work.
MAX_SIGN_SPLITS = 4


def refute(linear: Linear, focus: Mapping[Row, int], size: int, deadline: Deadline) -> Row | None:
    """An absurd row among about `size` products. `focus` prices the rows to start from."""
    try:
        for row in linear.rows:
            if (absurd := by_factors(linear, row)) is not None:
                return absurd
        for variant, prices in _variants(linear, dict(focus)):
            if deadline.passed:
                break
            if (
                absurd := variant.absurd or Products(variant, prices).refute(size, deadline)
            ) is not None:
                return absurd
    except Unliftable:
        pass
    return None


def factors(linear: Linear, row: Row) -> list[Poly]:
    """The factors whose signs settle the sign of a row that is a product; else none."""
    single, sums = _factorisation(linear, row)
    (monomial,) = single
    odd = [{laurent.variable(atom): UNIT} for atom, k in powers(monomial).items() if k % 2]
    if not sums or len(sums) + len(powers(monomial)) + sums[0][1] <= 2:
        return []
    return odd + [factor for factor, multiplicity in sums if multiplicity % 2]


def unsigned_atoms(linear: Linear, central: Sequence[Row]) -> list[Poly]:
    """The scalar atoms of no known sign in these rows, if they are few enough to split on."""
    atoms = [
        atom
        for atom in laurent.atoms_of(m for row in central for m in row.poly)
        if atom not in linear.signs and not is_op(linear.algebra.atoms[atom], "dot")
    ]
    few = len(atoms) <= MAX_SIGN_SPLITS and linear.is_nonlinear()
    return [{laurent.variable(atom): UNIT} for atom in atoms] if few else []


def differences(linear: Linear, central: Sequence[Row]) -> list[Poly]:
    """x - y for the variables of a polynomial of high degree, if they are few and have signs.

    Once they are in order, many symmetric inequalities have only positive terms in the gaps.
    """
    monomials = [m for row in central for m in row.poly]
    atoms = [a for a in laurent.atoms_of(monomials) if not linear.algebra.atoms[a].args]
    if not set(atoms) <= linear.signs.keys() or len(atoms) > MAX_SIGN_SPLITS:
        return []
    pairs = combinations(atoms, 2) if max(map(laurent.degree, monomials), default=0) > 2 else ()
    return [{laurent.variable(a): UNIT, laurent.variable(b): -UNIT} for a, b in pairs]


def _factorisation(linear: Linear, row: Row) -> tuple[Poly, list[tuple[Poly, int]]]:
    known = linear.algebra.factorisations
    if row not in known:
        known[row] = laurent.ONE, []
        if 1 < len(row.poly) <= MAX_FACTORED_TERMS and any(
            laurent.degree(m) > 1 or m < 0 for m in row.poly
        ):
            numerator, below = linear.algebra.expanded(row.poly)
            if numerator:
                single, sums = laurent.factored(numerator)
                known[row] = laurent.scaled(single, 1, -below), sums
    return known[row]


def by_factors(linear: Linear, row: Row) -> Row | None:
    single, sums = _factorisation(linear, row)
    ((monomial, coefficient),) = single.items()
    if not sums or (not monomial and [k for _, k in sums] == [1]):
        return None
    if (found := linear.sign_of(monomial)) is None:
        return None
    parts, weight = [linear.magnitude(monomial)], coefficient * found[0]
    for factor, multiplicity in sums:
        known = signed(linear, factor)
        if known is None or (known[1].sign is not Sign.POSITIVE and multiplicity % 2 == 0):
            if multiplicity % 2:
                return None
            parts += [rows.square(linear.algebra, factor)] * (multiplicity // 2)
        else:
            parts += [known[1]] * multiplicity
            weight *= known[0] ** multiplicity
    whole = rows.product(parts)
    if max(row.sign, whole.sign) is not Sign.POSITIVE or (weight > 0 and row.sign):
        return None
    return rows.combination([(UNIT, whole), (-1 / weight, row)])


def signed(linear: Linear, poly: Poly) -> tuple[int, Row] | None:
    for sign in (Sign.POSITIVE, Sign.NONNEGATIVE):
        for direction in (1, -1):
            if (row := linear.evident(laurent.scaled(poly, direction), sign)) is not None:
                return direction, row
    return None


def _variants(linear: Linear, focus: dict[Row, int]) -> Iterator[tuple[Linear, dict[Row, int]]]:
    """The rows as they are; then without denominators and roots; then with equations solved."""
    yield linear, focus
    central = [row for row, price in focus.items() if not price and row.sign]
    more = {
        plain: focus.get(row, ASIDE_PRICE)
        for row in linear.rows
        if (plain := elimination.cleared(linear, row)) is not row and (plain.poly or plain.sign)
    }
    more |= {squared: 0 for row in central for squared in _squared(linear, row)}
    if more:
        linear, focus = linear.extended(more=more), focus | more
        yield linear, focus
    equations = [row for row in linear.rows if row.sign is Sign.ZERO]
    if solved := elimination.solutions(linear, equations, elimination.divisors(linear)):
        images = {row: elimination.reduced(linear.algebra, row, solved) for row in linear.rows}
        kept = [row for row in images.values() if row.poly or row.sign is Sign.POSITIVE]
        smaller = linear.afresh(kept)
        for row in kept:
            smaller.absurd = smaller.absurd or by_factors(smaller, row)
        yield smaller, {images[row]: price for row, price in focus.items() if row in images}


def _squared(linear: Linear, row: Row) -> Iterator[Row]:
    """From p > q ≥ 0 to p² > q², where that gets rid of a root."""
    roots = {
        atom: equation
        for equation in linear.rows
        if equation.sign is Sign.ZERO
        for monomial in equation.poly
        for atom, exponent in powers(monomial).items()
        if exponent == 2
        and monomial == 2 * laurent.variable(atom)
        and is_op(linear.algebra.atoms[atom], "sqrt", "norm", "abs")
        and sum(atom in powers(m) for m in equation.poly) == 1
    }
    for _ in range(SQUARINGS if roots else 0):
        lowest = powers(laurent.content(row.poly)).items()
        if below := sum(
            -k * laurent.variable(a) for a, k in lowest if k < 0 and a in linear.nonzero
        ):
            row = rows.product([linear.magnitude(below), row])
        rooted = {m: c for m, c in row.poly.items() if not roots.keys().isdisjoint(powers(m))}
        if not rooted or len(row.poly) > MAX_SQUARED_TERMS:
            return
        candidates = [
            {m: -c for m, c in rooted.items() if c < 0},
            laurent.minus({m: c for m, c in rooted.items() if c > 0}, row.poly),
            {m: -c for m, c in row.poly.items() if c < 0},
        ]
        found = (linear.evident(q, Sign.NONNEGATIVE) for q in candidates if q)
        if (smaller := next(filter(None, found), None)) is None:
            return
        row = rows.product([row, rows.combination([(UNIT, row), (2 * UNIT, smaller)])])
        for atom, equation in sorted(
            roots.items(), key=lambda r: -linear.algebra.atoms[r[0]].depth
        ):
            square = 2 * laurent.variable(atom)
            while even := {
                m - square: c for m, c in row.poly.items() if powers(m).get(atom, 0) > 1
            }:
                change = rows.multiple(linear.algebra, even, equation)
                row = rows.combination([(UNIT, row), (-1 / equation.poly[square], change)])
        yield row
        yield elimination.cleared(linear, row)
