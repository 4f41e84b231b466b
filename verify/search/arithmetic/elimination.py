"""Other forms of the same rows: without denominators, and with equations solved for an atom."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from verify.search.arithmetic import laurent, rows
from verify.search.arithmetic.laurent import UNIT, Algebra, Poly, atoms_of, powers, variable
from verify.search.arithmetic.linear import Linear
from verify.search.arithmetic.rows import Row
from verify.search.simplex import Sign


@dataclass(frozen=True, eq=False)
class Solution:
    """`equation` is worth the atom minus its `value`."""

    atom: int
    value: Poly
    equation: Row


def solutions(linear: Linear, equations: Sequence[Row], keep: Collection[int]) -> list[Solution]:
    """Solve each equation in turn for an atom, if it can be, and use that in the later ones.

    An atom in `keep` is only replaced by a single term, as it has to be if it divides.
    """
    algebra, nonzero = linear.algebra, linear.nonzero
    found: list[Solution] = []
    for stated in sorted(equations, key=lambda row: len(row.poly)):
        row = reduced(algebra, stated, found)
        options = []
        for monomial in row.poly:
            for atom, exponent in powers(monomial).items():
                cofactor = monomial - variable(atom)
                if (
                    exponent == 1
                    and all(other in nonzero for other in powers(cofactor))
                    and sum(atom in powers(m) for m in row.poly) == 1
                    and (atom not in keep or (len(row.poly) == 2 and atom in nonzero))
                ):
                    rank = (laurent.degree(cofactor), atom in linear.signs, -algebra.atoms[atom].depth)
                    options.append((rank, atom, cofactor))
        if options:
            _, atom, cofactor = min(options)
            scale = {-cofactor: 1 / row.poly[cofactor + variable(atom)]}
            equation = rows.multiple(algebra, scale, row)
            value = laurent.minus({variable(atom): UNIT}, equation.poly)
            found.append(Solution(atom, value, equation))
    return found


def reduced(algebra: Algebra, row: Row, solved: Sequence[Solution]) -> Row:
    for solution in solved:
        exponents = {powers(m).get(solution.atom, 0) for m in row.poly}
        if exponents - {0} and (min(exponents) >= 0 or len(solution.value) == 1):
            change = rows.multiple(algebra, _divided_difference(row.poly, solution), solution.equation)
            row = rows.combination([(UNIT, row), (-UNIT, change)])
    return row


def _divided_difference(poly: Poly, solution: Solution) -> Poly:
    """(p(atom) - p(value)) / (atom - value)."""
    x, parts = variable(solution.atom), []
    for monomial, c in poly.items():
        k = powers(monomial).get(solution.atom, 0)
        for i in range(min(k, 0), max(k, 0)):
            power = laurent.raised(solution.value, i)
            parts.append(laurent.scaled(power, c if k > 0 else -c, monomial - (i + 1) * x))
    return laurent.total(parts)


def cleared(linear: Linear, row: Row) -> Row:
    """The row times its denominators that are sums, and with those written out."""
    algebra = linear.algebra
    if not any(atom in algebra.definitions for atom in atoms_of(row.poly)):
        return row
    numerator, below = algebra.expanded(row.poly)
    if row.sign is Sign.ZERO:
        scaled = rows.multiple(algebra, {below: UNIT}, row)
    elif (found := linear.sign_of(below)) is not None and found[1] is Sign.POSITIVE:
        scaled = rows.product([linear.magnitude(below), row])
        numerator = laurent.scaled(numerator, found[0])
    else:
        return row
    return Row(numerator, scaled.sign, lambda same: same, (scaled,))


def identity(linear: Linear, unequal: Row, *, using_equations: bool) -> Row | None:
    """A row that is zero though it comes from two unequal numbers."""
    algebra = linear.algebra
    if not algebra.expanded(unequal.poly)[0]:
        return unequal
    if not using_equations:
        return None
    equations = [row for row in linear.stated.values() if row.sign is Sign.ZERO]
    equations += [row for row in linear.rows if row.sign is Sign.ZERO and row.literal is not None]
    solved = solutions(linear, list(dict.fromkeys(equations)), divisors(linear, [unequal]))
    row = reduced(algebra, unequal, solved)
    return None if algebra.expanded(row.poly)[0] else row


def divisors(linear: Linear, more: Sequence[Row] = ()) -> set[int]:
    monomials = (monomial for row in (*linear.rows, *more) for monomial in row.poly)
    return {atom for m in monomials for atom, exponent in powers(m).items() if exponent < 0}
