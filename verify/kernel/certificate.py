"""Certificates that a set of formulas is contradictory, and their checker.

A certificate splits into cases until each is closed by logic alone or by a `Contradiction`: an
expression whose sign follows from the branch, but which multiplies out to a constant of another
sign. For a bound that is Σ multiplier·hypothesis + Σ weight·square + (the violation) = 0.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

from verify.kernel.branch import Branch
from verify.kernel.errors import KernelError, require
from verify.kernel.lifting import Lifting
from verify.kernel.normal import normal
from verify.kernel.polynomials import Polynomial
from verify.logic.sorts import BOOL, REAL, VEC
from verify.logic.terms import Term, is_op


@dataclass(frozen=True, eq=False)
class Given:
    """For `a <= b` or `a == b`, true or false on the branch: b - a, or ‖b - a‖² for vectors."""

    relation: Term


@dataclass(frozen=True, eq=False)
class Along:
    """For vectors with `a == b` on the branch: ⟨b - a, direction⟩, which is zero."""

    equation: Term
    direction: Term


@dataclass(frozen=True, eq=False)
class Value:
    """Any number. Its sign is known only if it is a constant."""

    term: Term


@dataclass(frozen=True, eq=False)
class Square:
    """The square of a number, or the squared norm of a vector."""

    term: Term


@dataclass(frozen=True, eq=False)
class Sum:
    parts: tuple[Signed, ...]


@dataclass(frozen=True, eq=False)
class Product:
    parts: tuple[Signed, ...]


@dataclass(frozen=True, eq=False)
class Quotient:
    """The divisor depends on the parameters alone, and its sign excludes zero."""

    dividend: Signed
    divisor: Signed


Signed: TypeAlias = Given | Along | Value | Square | Sum | Product | Quotient


@dataclass(frozen=True, eq=False)
class Clash:
    """The branch is closed by logic alone."""


@dataclass(frozen=True, eq=False)
class Cases:
    formula: Term
    if_true: Certificate
    if_false: Certificate


@dataclass(frozen=True, eq=False)
class Rewrite:
    """`atom == term` holds on the branch: from here on, lift the term in place of the atom."""

    equation: Term
    then: Certificate


@dataclass(frozen=True, eq=False)
class Contradiction:
    """`nonzero` clears the divisors, in order: each entry may only divide by earlier ones."""

    parameters: tuple[Term, ...]
    nonzero: tuple[Signed, ...]
    absurd: Signed


Certificate: TypeAlias = Clash | Cases | Rewrite | Contradiction

# The signs that a value may have.
Signs: TypeAlias = frozenset[int]
ANY, NONNEGATIVE, ZERO = Signs({-1, 0, 1}), Signs({0, 1}), Signs({0})


def check(certificate: Certificate, branch: Branch, rewrites: Mapping[Term, Term]) -> None:
    """Return only if the branch is contradictory."""
    pending = [(certificate, branch, rewrites)]
    while pending:
        certificate, branch, rewrites = pending.pop()
        match certificate:
            case _ if branch.closed:
                pass
            case Cases(formula, if_true, if_false):
                require(formula.sort == BOOL, "only a formula has cases")
                pending.append((if_false, branch.given(normal(formula), False), rewrites))
                pending.append((if_true, branch.given(normal(formula), True), rewrites))
            case Rewrite(equation, then):
                atom, term = _equation(equation, branch)
                pending.append((then, branch, {**rewrites, atom: term}))
            case Contradiction(parameters, nonzero, absurd):
                arithmetic = Arithmetic(branch, Lifting(tuple(map(normal, parameters)), rewrites))
                for expression in nonzero:
                    arithmetic.learn_nonzero(expression)
                value, signs = arithmetic.checked(absurd)
                sign = value.sign()
                require(sign is not None, "the certificate does not multiply out to a constant")
                require(sign not in signs, "the certificate shows nothing absurd")
            case _:
                raise KernelError("a case is left open")


def _equation(equation: Term, branch: Branch) -> tuple[Term, ...]:
    equation = normal(equation)
    require(is_op(equation, "eq") and branch.value(equation) is True, "the equation is not known")
    return equation.args


class Arithmetic:
    """Evaluates signed expressions on a branch."""

    def __init__(self, branch: Branch, lift: Lifting) -> None:
        self.branch, self.lift = branch, lift
        self._nonzero: list[Polynomial] = []
        self._cleared = 0
        self._values: dict[Signed, tuple[Polynomial, Signs]] = {}

    def learn_nonzero(self, expression: Signed) -> None:
        value, signs = self.checked(expression)
        require(0 not in signs and not value.numerator.is_zero(), "a divisor may be zero")
        self._nonzero.append(value)

    def checked(self, expression: Signed) -> tuple[Polynomial, Signs]:
        """`evaluate`, once every divisor met so far divides a product of non-zero values."""
        result = self.evaluate(expression)
        for divisor in self.lift.divisors[self._cleared :]:
            for known in self._nonzero:
                while not (shared := divisor.gcd(known.numerator)).is_constant():
                    divisor = divisor / shared
            require(divisor.is_constant(), "a divisor is not shown to be non-zero")
        self._cleared = len(self.lift.divisors)
        return result

    def evaluate(self, expression: Signed) -> tuple[Polynomial, Signs]:
        if expression not in self._values:
            self._values[expression] = self._evaluate(expression)
        return self._values[expression]

    def _evaluate(self, expression: Signed) -> tuple[Polynomial, Signs]:
        lift = self.lift
        match expression:
            case Given(relation):
                return self._given(normal(relation))
            case Along(equation, direction):
                a, b = _equation(equation, self.branch)
                require(a.sort == direction.sort == VEC, "only vectors have directions")
                return lift.dot(lift(b) - lift(a), lift(normal(direction))), ZERO
            case Value(term):
                require(term.sort == REAL, "a value has to be a number")
                value = lift(normal(term))
                sign = value.sign()
                return value, ANY if sign is None else Signs({sign})
            case Square(term):
                value = lift(normal(term))
                return lift.dot(value, value) if term.sort == VEC else value * value, NONNEGATIVE
            case Sum(parts):
                values = [(lift.constant(0), ZERO), *map(self.evaluate, parts)]
                signs = reduce(_sum_signs, (signs for _, signs in values))
                return Polynomial.total([value for value, _ in values]), signs
            case Product(parts):
                value, signs = lift.constant(1), Signs({1})
                for factor, factor_signs in map(self.evaluate, parts):
                    value, signs = value * factor, _product_signs(signs, factor_signs)
                return value, signs
            case Quotient(dividend, divisor):
                (value, signs), (below, below_signs) = map(self.evaluate, (dividend, divisor))
                require(0 not in below_signs, "a divisor may be zero")
                return value / below, _product_signs(signs, below_signs)
        raise KernelError("not a signed expression")

    def _given(self, relation: Term) -> tuple[Polynomial, Signs]:
        truth = self.branch.value(relation)
        require(is_op(relation, "le", "eq") and truth is not None, "the relation is not known")
        a, b = relation.args
        gap = self.lift(b) - self.lift(a)
        if a.sort == VEC:
            return self.lift.dot(gap, gap), ZERO if truth else Signs({1})
        signs = NONNEGATIVE if relation.name == "le" else ZERO
        return gap, signs if truth else ANY - signs


def _sum_signs(left: Signs, right: Signs) -> Signs:
    if {-1, 1} <= left | right and ZERO not in (left, right):
        return ANY
    return Signs(a or b for a in left for b in right)


def _product_signs(left: Signs, right: Signs) -> Signs:
    return Signs(a * b for a in left for b in right)
