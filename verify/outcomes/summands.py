"""The arithmetic of a certificate as a flat sum: a weight times inequalities, or times a square."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from flint import fmpq_mpoly

from verify.kernel.certificate import (
    Along,
    Arithmetic,
    Given,
    Product,
    Quotient,
    Signed,
    Square,
    Sum,
    Value,
)
from verify.kernel.lifting import Lifting
from verify.kernel.normal import normal
from verify.kernel.polynomials import Polynomial
from verify.logic.sorts import VEC
from verify.logic.terms import Num, Op, Term, is_op
from verify.models.rationals import as_fraction

# A weight, and the other factors of one term of the sum.
_Weighted: TypeAlias = tuple[Polynomial, tuple[Signed, ...]]


@dataclass(frozen=True, eq=False)
class Summand:
    """`weight` is None for 1. `relations` are the known comparisons among the `factors`."""

    weight: Term | None
    factors: tuple[Term, ...]
    relations: tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Addition:
    """Given the `equations`, the summands add up to `goal`; without one, to the absurd `total`."""

    equations: tuple[Term, ...]
    summands: tuple[Summand, ...]
    goal: Term | None
    total: Term


def stated(formula: Term, truth: bool) -> Term:
    """The formula, or its negation as one would write it."""
    if truth:
        return formula
    match formula:
        case Op("le", (a, b)):
            return b < a
        case Op("lt", (a, b)):
            return b <= a
        case Op("eq", (a, b)):
            return a != b
    return ~formula


def addition(arithmetic: Arithmetic, absurd: Signed, goals: Set[Term]) -> Addition:
    """`goals` are the relations that the branch knows only from the negated goal."""
    lift, branch = arithmetic.lift, arithmetic.branch
    merged: dict[tuple[object, ...], _Weighted] = {}
    for weight, factors in _Flattening(arithmetic, goals).terms(absurd, lift.constant(1), False):
        key = tuple(sorted(map(_identity, factors)))
        merged[key] = (merged[key][0] + weight if key in merged else weight, factors)
    equations, terms = dict[Term, None](), list[_Weighted]()
    for weight, factors in merged.values():
        zeros = [r for r in _relations(factors) if is_op(r, "eq") and branch.value(r)]
        if weight.terms and zeros:
            equations[zeros[0]] = None
        elif weight.terms:
            terms.append((weight, factors))
    total, goal = arithmetic.evaluate(absurd)[0], None
    supposing = [term for term in terms if goals & set(_relations(term[1]))]
    if len(supposing) == 1 and len(supposing[0][1]) == 1 and not goals & set(equations):
        weight, factors = supposing[0]
        (relation,) = _relations(factors)
        if is_op(relation, "le"):
            # weight·(b − a) + the others = total; a true relation negates a strict goal
            truth = bool(branch.value(relation))
            others = [term for term in terms if term is not supposing[0]]
            others += [(-total, ())] if total.terms else []
            scale = lift.constant(1 if truth else -1) / weight
            goal, terms = stated(relation, not truth), [(w * scale, f) for w, f in others]
    summands = tuple(_summand(arithmetic, weight, factors) for weight, factors in terms)
    constant = _weight(total, lift.parameters) if total.terms else Num(0)
    return Addition((*equations,), summands, goal, Num(1) if constant is None else constant)


class _Flattening:
    """Multiplies out. Beside a factor with unknowns, all that has none is part of the weight."""

    def __init__(self, arithmetic: Arithmetic, goals: Set[Term]) -> None:
        self._arithmetic, self._goals = arithmetic, goals

    def terms(self, part: Signed, weight: Polynomial, beside: bool) -> Iterator[_Weighted]:
        if self._is_weight(part, beside):
            yield weight * self._value(part), ()
            return
        match part:
            case Sum(parts):
                for each in parts:
                    yield from self.terms(each, weight, beside)
            case Quotient(dividend, divisor):
                yield from self.terms(dividend, weight / self._value(divisor), beside)
            case Product(parts):
                unknown = [self._value(each).has_unknowns for each in parts]
                products: list[_Weighted] = [(weight, ())]
                for each, own in zip(parts, unknown, strict=True):
                    products = [
                        (scaled, factors + more)
                        for so_far, factors in products
                        for scaled, more in self.terms(each, so_far, beside or sum(unknown) > own)
                    ]
                yield from products
            case _:
                yield weight, (part,)

    def _value(self, part: Signed) -> Polynomial:
        return self._arithmetic.evaluate(part)[0]

    def _is_weight(self, part: Signed, beside: bool) -> bool:
        def is_scalar(leaf: Signed) -> bool:
            value = self._value(leaf)
            if isinstance(leaf, Value):
                return not value.has_unknowns
            if isinstance(leaf, Square):
                return not value.has_unknowns and (beside or value.sign() is not None)
            kept = any(is_op(r, "eq") or r in self._goals for r in _relations([leaf]))
            return beside and not (kept or value.has_unknowns)

        return all(map(is_scalar, _leaves(part)))


def _leaves(part: Signed) -> Iterator[Signed]:
    if isinstance(part, Sum | Product):
        for each in part.parts:
            yield from _leaves(each)
    else:
        yield from _leaves(part.dividend) if isinstance(part, Quotient) else [part]


def _identity(leaf: Signed) -> tuple[str, *tuple[int, ...]]:
    return type(leaf).__name__, *(normal(term).digest for term in vars(leaf).values())


def _relations(factors: Sequence[Signed]) -> Iterator[Term]:
    for factor in factors:
        if isinstance(factor, Given | Along):
            yield normal(factor.relation if isinstance(factor, Given) else factor.equation)


def _summand(arithmetic: Arithmetic, weight: Polynomial, factors: Sequence[Signed]) -> Summand:
    """Each relation is written so that its right side minus its left is the factor."""
    shown: list[Term] = []
    for factor in factors:
        match factor:
            case Given(relation):
                relation = normal(relation)
                truth = bool(arithmetic.branch.value(relation))
                if relation.args[0].sort == VEC:
                    shown.append(Num(0) < Op("norm", relation.args[1] - relation.args[0]) ** 2)
                else:
                    shown.append(stated(relation, truth))
                    weight = -weight if is_op(relation, "le") and not truth else weight
            case Square(term):
                term, scale = _collected(term, arithmetic.lift)
                shown.append((Op("norm", term) if term.sort == VEC else term) ** 2)
                weight = weight * scale * scale
            case Value(term):
                shown.append(term)
    relations = tuple(_relations(factors))
    return Summand(_weight(weight, arithmetic.lift.parameters), tuple(shown), relations)


def _collected(term: Term, lift: Lifting) -> tuple[Term, Polynomial]:
    """A vector with like terms collected, and the factor taken out to leave one of them bare."""
    value = lift(normal(term))
    if term.sort != VEC or not value.terms or any(len(monomial) > 1 for monomial in value.terms):
        return term, lift.constant(1)
    coefficients = {
        lift.atoms[number]: Polynomial.collect([((), coefficient)], value.denominator)
        for (number,), coefficient in value.terms.items()
    }
    # Dividing by a coefficient that may vanish would make the weighted square undefined there.
    bare = (c for c in coefficients.values() if c.numerator.is_constant())
    scale = next(bare, lift.constant(1))
    parts = []
    for atom, coefficient in coefficients.items():
        factor = _weight(coefficient / scale, lift.parameters)
        negative = factor is not None and is_op(factor, "neg")
        size = _weight((-coefficient if negative else coefficient) / scale, lift.parameters)
        parts.append((negative, atom if size is None else size * atom))
    parts.sort(key=operator.itemgetter(0))
    total = -parts[0][1] if parts[0][0] else parts[0][1]
    for negative, part in parts[1:]:
        total = total - part if negative else total + part
    return total, scale


def _weight(weight: Polynomial, parameters: Sequence[Term]) -> Term | None:
    """A rational function of the parameters, in factors; None for 1."""
    top, above = _factored(weight.numerator, parameters)
    bottom, below = _factored(weight.denominator, parameters)
    number = top / bottom
    if number == 1 and not above and not below:
        return None
    term = _product(abs(number.numerator), above)
    if number.denominator != 1 or below:
        term = term / _product(number.denominator, below)
    return -term if number < 0 else term


def _factored(polynomial: fmpq_mpoly, parameters: Sequence[Term]) -> tuple[Fraction, list[Term]]:
    content, factors = polynomial.factor()
    number, terms = as_fraction(content), []
    for factor, power in factors:
        monomials = list(zip(factor.monoms(), factor.coeffs(), strict=True))
        if monomials[-1][1] < 0:  # 1 - x reads better than x - 1, and is more often positive
            monomials, number = [(m, -c) for m, c in monomials], number * (-1) ** power
        total: Term | None = None
        for exponents, coefficient in reversed(monomials):
            powers = [_power(p, int(n)) for p, n in zip(parameters, exponents, strict=False) if n]
            term = _product(abs(as_fraction(coefficient)), powers)
            total = term if total is None else total + term if coefficient > 0 else total - term
        if total is not None:
            terms.append(_power(total, power))
    return number, terms


def _power(base: Term, exponent: int) -> Term:
    return base if exponent == 1 else base**exponent


def _product(number: Fraction | int, factors: Sequence[Term]) -> Term:
    first: list[Term] = [] if number == 1 and factors else [Num(number)]
    return reduce(operator.mul, [*first, *factors])
