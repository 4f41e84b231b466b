"""Other forms of the same rows: without denominators, and with equations solved for an atom."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product

from verify.prove.arithmetic import laurent, rows
from verify.prove.arithmetic.laurent import UNIT, Algebra, Poly, atoms_of, powers, variable
from verify.prove.arithmetic.linear import Linear
from verify.prove.arithmetic.rows import Row
from verify.prove.simplex import Sign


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
                    rank = (
                        laurent.degree(cofactor),
                        atom in linear.signs,
                        -algebra.atoms[atom].depth,
                    )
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
        if _applies(solution, row.poly):
            change = rows.multiple(
                algebra, _divided_difference(row.poly, solution), solution.equation
            )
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


def identities(linear: Linear) -> Row | None:
    """`identity` for all the unequal pairs, unless there is no new pair and no new equation."""
    stated = [row for relation, row in linear.stated.items() if relation.name == "eq"]
    unequal = [row for row in stated if row.sign is not Sign.ZERO]
    if not unequal or linear.compared == len(stated):
        return None
    linear.compared = len(stated)
    return identity(linear, *unequal)


def identity(linear: Linear, *unequal: Row) -> Row | None:
    """The row of two unequal numbers or vectors, if the equations reduce it to nothing."""
    algebra = linear.algebra
    for row in unequal:
        if not algebra.expanded(row.poly)[0]:
            return row
    solved = solved_equations(linear, unequal)
    for row in unequal if solved else ():
        if not algebra.expanded(value_of(row.poly, solved))[0]:
            return reduced(algebra, row, solved)
    equations = [row for row in linear.stated.values() if row.sign is Sign.ZERO and row.poly]
    invertible = divisors(linear, unequal) | linear.nonzero.keys() if equations else set()
    for row, equation in product(unequal, equations):
        factor = laurent.divided(row.poly, equation.poly)
        if factor and all(k > 0 or a in invertible for m in factor for a, k in powers(m).items()):
            return rows.combination(
                [(UNIT, row), (-UNIT, rows.multiple(algebra, factor, equation))]
            )
    return None


def solved_equations(linear: Linear, more: Sequence[Row] = ()) -> list[Solution]:
    """The solutions of the equations that the branch states."""
    equations = [row for row in linear.rows if row.sign is Sign.ZERO and row.literal is not None]
    return solutions(linear, equations, divisors(linear, more)) if equations else []


def value_of(poly: Poly, solved: Sequence[Solution]) -> Poly:
    """What `reduced` would make of a polynomial, without the work that a certificate needs."""
    for solution in solved:
        if _applies(solution, poly):
            poly = laurent.substituted(poly, solution.atom, solution.value)
    return poly


def _applies(solution: Solution, poly: Poly) -> bool:
    exponents = {powers(m).get(solution.atom, 0) for m in poly}
    return bool(exponents - {0}) and (min(exponents) >= 0 or len(solution.value) == 1)


def divisors(linear: Linear, more: Sequence[Row] = ()) -> set[int]:
    monomials = (monomial for row in (*linear.rows, *more) for monomial in row.poly)
    return {atom for m in monomials for atom, exponent in powers(m).items() if exponent < 0}
