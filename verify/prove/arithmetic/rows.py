"""Polynomials of known sign, each with the recipe for its part of a certificate."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from flint import fmpq

from verify.kernel.branch import Literal
from verify.kernel.certificate import (
    Along,
    Certificate,
    Contradiction,
    Given,
    Product,
    Quotient,
    Signed,
    Square,
    Sum,
    Value,
)
from verify.logic.sorts import VEC
from verify.logic.terms import Num, Op, Term
from verify.models.rationals import as_fraction
from verify.prove.arithmetic import laurent
from verify.prove.arithmetic.laurent import ONE, Algebra, Poly, atoms_of, powers
from verify.prove.simplex import Sign


@dataclass(frozen=True, eq=False, slots=True)
class Row:
    """`build` makes a signed expression worth `poly` from those of the `parents`.

    Few rows end up in a proof, so terms are only built then. `literal` is what the row itself
    reads from the branch, and `divisors` are the atoms by which its own terms divide.
    """

    poly: Poly
    sign: Sign
    build: Callable[..., Signed]
    parents: tuple[Row, ...] = ()
    literal: Literal | None = None
    divisors: frozenset[int] = frozenset()


@dataclass(frozen=True, eq=False)
class Conflict:
    """The certificate closes every branch on which the literals hold."""

    certificate: Certificate
    literals: tuple[Literal, ...]


TRIVIAL = Row(ONE, Sign.POSITIVE, lambda: Value(Num(1)))


def given(algebra: Algebra, relation: Term, truth: bool) -> Row:
    """A comparison as a row. Unequal numbers have no sign: that row counts as non-negative, and
    is of use only if equations reduce it to nothing."""
    if (relation, truth) not in algebra.comparisons:
        algebra.comparisons[relation, truth] = _given(algebra, relation, truth)
    row: Row = algebra.comparisons[relation, truth]
    return row


def _given(algebra: Algebra, relation: Term, truth: bool) -> Row:
    a, b = relation.args
    if a.sort == VEC:
        gap = algebra.vector(b - a)
        poly, sign = algebra.dot(gap, gap), Sign.ZERO if truth else Sign.POSITIVE
    else:
        poly = laurent.minus(algebra.scalar(b), algebra.scalar(a))
        sign = Sign.ZERO if truth and relation.name == "eq" else Sign.NONNEGATIVE
    divisors = algebra.divisors[a] | algebra.divisors[b]
    row = Row(poly, sign, lambda: Given(relation), (), (relation, truth), divisors)
    if relation.name == "le" and not truth:
        return Row(laurent.scaled(poly, -1), Sign.POSITIVE, _scaling(fmpq(-1)), (row,))
    return row


def along(algebra: Algebra, equation: Term, direction: Term) -> Row:
    gap = equation.args[1] - equation.args[0]
    poly = algebra.dot(algebra.vector(gap), {direction: ONE})
    literal = (equation, True)
    return Row(
        poly, Sign.ZERO, lambda: Along(equation, direction), (), literal, algebra.divisors[gap]
    )


def definition(algebra: Algebra, atom: int) -> Row:
    """A divisor's atom minus the sum that it stands for. To the kernel that is plainly zero."""
    poly = laurent.minus({laurent.variable(atom): laurent.UNIT}, algebra.definitions[atom])
    return Row(poly, Sign.ZERO, lambda: _NOTHING)


def square_of_term(algebra: Algebra, term: Term) -> Row:
    if term.sort == VEC:
        poly = algebra.dot(algebra.vector(term), algebra.vector(term))
    else:
        poly = laurent.raised(algebra.scalar(term), 2)
    return Row(poly, Sign.NONNEGATIVE, lambda: Square(term), divisors=algebra.divisors[term])


def square(algebra: Algebra, base: Poly) -> Row:
    poly, divisors = laurent.raised(base, 2), _inverted(base)
    return Row(poly, Sign.NONNEGATIVE, lambda: Square(algebra.term(base)), divisors=divisors)


def multiple(algebra: Algebra, factor: Poly, equation: Row) -> Row:
    def build(zero: Signed) -> Signed:
        return zero if zero is _NOTHING else _product(Value(algebra.term(factor)), zero)

    poly = laurent.times(factor, equation.poly)
    return Row(poly, Sign.ZERO, build, (equation,), divisors=_inverted(factor))


def product(factors: Iterable[Row]) -> Row:
    parts = tuple(factor for factor in factors if factor is not TRIVIAL)
    if len(parts) <= 1:
        return parts[0] if parts else TRIVIAL
    poly = reduce(laurent.times, [part.poly for part in parts])
    return Row(poly, min(part.sign for part in parts), _product, parts)


def quotient(dividend: Row, divisor: Row, value: Poly) -> Row:
    """`value` is the exact quotient by a positive row."""
    return Row(value, dividend.sign, Quotient, (dividend, divisor))


def combination(parts: Sequence[tuple[fmpq, Row]]) -> Row:
    """Only an equation may have a negative weight."""

    def build(*signed: Signed) -> Signed:
        return _sum(*(_scaling(w)(part) for (w, _), part in zip(parts, signed, strict=True)))

    poly = laurent.total(laurent.scaled(row.poly, weight) for weight, row in parts)
    sign = max((row.sign for _, row in parts), default=Sign.ZERO)
    return Row(poly, sign, build, tuple(row for _, row in parts))


def conclude(algebra: Algebra, absurd: Row, nonzero: Mapping[int, Row]) -> Conflict:
    """The conflict of a row whose value belies its sign.

    `nonzero` has a positive row for ± some atoms. That any other divisor is not zero becomes one
    more literal of the conflict.
    """
    built: dict[Row, Signed] = {}
    signed = _built(absurd, built)
    cleared, assumed = list[Signed](), list[Literal]()
    divisors = sorted({atom for row in built for atom in row.divisors})
    for atom in divisors:
        support: dict[Row, Signed] = {}
        shown = _built(nonzero[atom], support) if atom in nonzero else None
        if shown is not None and not any(row.divisors for row in support):
            built |= support
            cleared.append(shown)
        else:
            assumed.append((vanishes(algebra, atom), False))
            cleared.append(Given(vanishes(algebra, atom)))
    below = [row.parents[1].poly for row in built if row.build is Quotient]
    inverted = {*divisors, *(atom for poly in below for atom in atoms_of(poly))}
    plain = {a for atom in inverted for a in atoms_of(algebra.definitions.get(atom, ())) or [atom]}
    parameters = tuple(algebra.atoms[atom] for atom in sorted(plain))
    literals = [row.literal for row in built if row.literal is not None]
    certificate = Contradiction(parameters, tuple(cleared), signed)
    return Conflict(certificate, tuple(dict([*assumed, *literals]).items()))


def vanishes(algebra: Algebra, atom: int) -> Term:
    return Op("eq", algebra.atoms[atom], Num(0))


_NOTHING = Sum(())


def _built(row: Row, built: dict[Row, Signed]) -> Signed:
    pending = [row]
    while pending:
        if missing := [parent for parent in pending[-1].parents if parent not in built]:
            pending += reversed(missing)
        elif (last := pending.pop()) not in built:
            built[last] = last.build(*[built[parent] for parent in last.parents])
    return built[row]


def _inverted(poly: Poly) -> frozenset[int]:
    return frozenset(atom for m in poly for atom, exponent in powers(m).items() if exponent < 0)


def _scaling(weight: fmpq) -> Callable[[Signed], Signed]:
    return lambda signed: _product(Value(Num(as_fraction(weight))), signed)


def _sum(*parts: Signed) -> Signed:
    flat = [inner for part in parts for inner in (part.parts if isinstance(part, Sum) else [part])]
    return _NOTHING if not flat else flat[0] if len(flat) == 1 else Sum(tuple(flat))


def _product(*parts: Signed) -> Signed:
    """One flat product with its constants multiplied together, as a person would write it."""
    constant, rest = Fraction(1), list[Signed]()
    for part in parts:
        for factor in part.parts if isinstance(part, Product) else [part]:
            if factor is _NOTHING:
                return _NOTHING
            if isinstance(factor, Value) and isinstance(factor.term, Num):
                constant *= factor.term.value
            else:
                rest.append(factor)
    if constant != 1 or not rest:
        rest.insert(0, Value(Num(constant)))
    return rest[0] if len(rest) == 1 else Product(tuple(rest))
