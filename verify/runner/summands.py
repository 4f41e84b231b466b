"""The arithmetic of a certificate as a flat sum: a weight times inequalities, or times a square."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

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
from verify.kernel.normal import normal
from verify.kernel.polynomials import Polynomial
from verify.language.sorts import VEC
from verify.language.terms import Num, Op, Term, is_op


@dataclass(frozen=True, eq=False)
class Summand:
    """`weight` is None for 1. `relations` are the known comparisons among the `factors`."""

    weight: Term | None
    factors: tuple[Term, ...]
    relations: tuple[Term, ...]
    kind: str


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


def summands(
    arithmetic: Arithmetic, absurd: Signed, goals: Sequence[Term]
) -> tuple[Term | None, list[Summand]]:
    """The terms of the sum. If they can be scaled to add up to one of the goals, that goal too."""
    lift, branch = arithmetic.lift, arithmetic.branch
    total = arithmetic.evaluate(absurd)[0]
    # Weights are what depends on the parameters alone, unless that is all there is.
    symbolic = any(arithmetic.evaluate(leaf)[0].has_unknowns for leaf in _leaves(absurd))
    terms = list(_Flattening(arithmetic, symbolic).terms(absurd, lift.constant(1)))
    terms = [(weight, factors) for weight, factors in terms if weight.terms]
    if total.sign() != 0:
        terms.append((-total, ()))
    target, scale = None, lift.constant(1)
    for index, (weight, factors) in enumerate(terms):
        if len(factors) == 1 and isinstance(factors[0], Given):
            relation = normal(factors[0].relation)
            truth, others = branch.value(relation), terms[:index] + terms[index + 1 :]
            alone = not any(relation in set(_given(other)) for _, other in others)
            if relation in set(goals) and alone and relation.args[0].sort != VEC:
                # weight·(b − a) + others = 0, and a true relation is the negation of a strict goal
                target, terms = stated(relation, not truth), others
                scale = lift.constant(1 if truth else -1) / weight
                break
    if target is None and total.sign() != 0:
        terms.pop()
    return target, [_summand(arithmetic, weight * scale, factors) for weight, factors in terms]


class _Flattening:
    def __init__(self, arithmetic: Arithmetic, symbolic: bool) -> None:
        self._arithmetic, self._symbolic = arithmetic, symbolic

    def terms(
        self, part: Signed, weight: Polynomial
    ) -> Iterator[tuple[Polynomial, tuple[Signed, ...]]]:
        if self._is_weight(part):
            yield weight * self._value(part), ()
            return
        match part:
            case Sum(parts):
                for each in parts:
                    yield from self.terms(each, weight)
            case Quotient(dividend, divisor):
                yield from self.terms(dividend, weight / self._value(divisor))
            case Product(parts):
                products: list[tuple[Polynomial, tuple[Signed, ...]]] = [(weight, ())]
                for each in parts:
                    products = [
                        (scaled, factors + more)
                        for so_far, factors in products
                        for scaled, more in self.terms(each, so_far)
                    ]
                yield from products
            case _:
                yield weight, (part,)

    def _value(self, part: Signed) -> Polynomial:
        return self._arithmetic.evaluate(part)[0]

    def _is_weight(self, part: Signed) -> bool:
        def is_scalar(leaf: Signed) -> bool:
            value = self._value(leaf)
            if self._symbolic:
                return not value.has_unknowns and (bool(value.terms) or isinstance(leaf, Value))
            return isinstance(leaf, Value | Square) and value.sign() is not None

        return all(map(is_scalar, _leaves(part)))


def _leaves(part: Signed) -> Iterator[Signed]:
    if isinstance(part, Sum | Product):
        for each in part.parts:
            yield from _leaves(each)
    else:
        yield from _leaves(part.dividend) if isinstance(part, Quotient) else [part]


def _given(factors: Sequence[Signed]) -> Iterator[Term]:
    for factor in factors:
        if isinstance(factor, Given | Along):
            yield normal(factor.relation if isinstance(factor, Given) else factor.equation)


def _summand(arithmetic: Arithmetic, weight: Polynomial, factors: Sequence[Signed]) -> Summand:
    shown: list[Term] = []
    for factor in factors:
        match factor:
            case Given(relation):
                relation = normal(relation)
                truth = bool(arithmetic.branch.value(relation))
                if relation.args[0].sort == VEC:
                    length = Op("norm", relation.args[1] - relation.args[0]) ** 2
                    shown.append(Num(0) == length if truth else Num(0) < length)
                else:
                    shown.append(stated(relation, truth))
                    weight = -weight if is_op(relation, "le") and not truth else weight
            case Along(equation, direction):
                left, right = normal(equation).args
                shown.append(Op("dot", left, direction) == Op("dot", right, direction))
            case Square(term):
                shown.append((Op("norm", term) if term.sort == VEC else term) ** 2)
            case Value(term):
                shown.append(term)
    kind = "a square" if factors and all(isinstance(f, Square) for f in factors) else ""
    return Summand(
        _weight(weight, arithmetic.lift.parameters), (*shown,), (*_given(factors),), kind
    )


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
    number, terms = Fraction(int(content.p), int(content.q)), []
    for factor, power in factors:
        monomials = list(zip(factor.monoms(), factor.coeffs(), strict=True))
        if monomials[-1][1] < 0:  # 1 - x reads better than x - 1, and is more often positive
            monomials, number = [(m, -c) for m, c in monomials], number * (-1) ** power
        total: Term | None = None
        for exponents, coefficient in reversed(monomials):
            powers = [_power(p, int(n)) for p, n in zip(parameters, exponents, strict=False) if n]
            term = _product(abs(Fraction(int(coefficient.p), int(coefficient.q))), powers)
            total = term if total is None else total + term if coefficient > 0 else total - term
        if total is not None:
            terms.append(_power(total, power))
    return number, terms


def _power(base: Term, exponent: int) -> Term:
    return base if exponent == 1 else base**exponent


def _product(number: Fraction | int, factors: Sequence[Term]) -> Term:
    first: list[Term] = [] if number == 1 and factors else [Num(number)]
    return reduce(operator.mul, [*first, *factors])
