"""Identities, closed sums and limits, decided by cancelling rational functions in sympy.

Dot products are symbols, so an answer holds in every dimension. So are powers such as cⁿ, which
leaves sympy no branch to choose. `identities.py` has the guards that an answer needs.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeAlias

import sympy
from sympy.concrete.gosper import gosper_term

from verify.kernel.branch import Branch
from verify.kernel.oracles.exact import Value, dot
from verify.kernel.oracles.identities import Reading, Unreadable
from verify.logic.sorts import VEC
from verify.logic.terms import Lam, Num, Op, Term, Var, is_op, subterms

Expression: TypeAlias = Any


def confirms(formula: Term) -> bool:
    """Whether `guards ⇒ a == b`, or `guards ⇒ tends(a, b)`, holds for all values.

    The guards have to state every condition of the `Reading`; nothing is inferred from them.
    """
    guards, statement = formula.args if is_op(formula, "implies") else (Op("true"), formula)
    given = Branch([(guards, True)])
    for closed_forms in (False, True):
        with suppress(Unreadable):
            reading = Reading(statement, closed_forms=closed_forms)
            if all(given.value(condition) for condition in reading.conditions) and _holds(reading):
                return True
    return False


def _holds(reading: Reading) -> bool:
    algebra = _Algebra()
    difference = sympy.cancel(algebra.of(reading.difference))
    if reading.time is None:
        return difference == 0 and reading.vanishes_at_samples()
    divisors = [sympy.cancel(algebra.of(divisor)) for divisor in reading.divisors]
    return algebra.fades(difference, sympy.Symbol(reading.time.name), divisors) and all(
        algebra.at(difference, point) == _number(value) for point, value in reading.samples()
    )


def _number(value: Value) -> Expression:
    return sympy.Rational(value.numerator, value.denominator)


def _factors(polynomial: Expression) -> set[Expression]:
    return {factor for factor, _ in sympy.factor_list(polynomial)[1]}


class _Algebra:
    """A vector is a linear form in the symbols of `vectors`."""

    def __init__(self) -> None:
        self.vectors: dict[Expression, Var] = {}
        self.dots: dict[tuple[Var, Var], Expression] = {}
        self.powers: dict[tuple[Expression, Expression], Expression] = {}  # by base and counter

    def of(self, root: Term) -> Expression:
        done: dict[Term, Expression] = {}
        for term in subterms(root, into=lambda part: not is_op(part, "sum")):
            done[term] = self._from_its_parts(term, done)
        return done[root]

    def _from_its_parts(self, term: Term, done: Mapping[Term, Expression]) -> Expression:
        match term:
            case Num(value):
                return _number(value)
            case Var():
                if term.sort == VEC:
                    self.vectors[sympy.Symbol(term.name)] = term
                return sympy.Symbol(term.name)
            case Op("sum", (low, high, Lam(index, body))):
                return self._sum(self.of(index), *map(self.of, (low, high, body)))
        match term.name, [done[part] for part in term.args]:
            case "zero", []:
                return sympy.Integer(0)
            case "add", [a, b]:
                return a + b
            case "sub", [a, b]:
                return a - b
            case "neg", [a]:
                return -a
            case "mul", [a, b]:
                return a * b
            case "div", [a, b]:
                return a * self._power(b, sympy.Integer(-1))
            case "pow", [a, k]:
                return self._power(a, k)
            case "dot", [u, v]:
                return self._dot(u, v)
        raise Unreadable

    def _dot(self, u: Expression, v: Expression) -> Expression:
        total = sympy.Integer(0)
        for x in u.free_symbols & self.vectors.keys():
            for y in v.free_symbols & self.vectors.keys():
                first, second = (self.vectors[z] for z in sorted((x, y), key=str))
                total += (
                    u.diff(x) * v.diff(y) * self.dots.setdefault((first, second), sympy.Dummy())
                )
        return total

    def _power(self, base: Expression, exponent: Expression) -> Expression:
        if exponent.is_Integer and exponent >= 0:
            return base**exponent
        if (base := sympy.cancel(base)) == 0:
            raise Unreadable
        result = sympy.Integer(1)
        for counter, times in sympy.expand(exponent).as_coefficients_dict().items():
            if counter == 1:
                result *= base**times
            elif base.is_Rational and abs(base) > 1:  # so that every symbol of a power fades
                result /= self.powers.setdefault((1 / base, counter), sympy.Dummy()) ** times
            elif base != 1:
                result *= self.powers.setdefault((base, counter), sympy.Dummy()) ** times
        return result

    def _powers_in(self, counter: Expression) -> dict[Expression, Expression]:
        """The symbols of the powers with this exponent, and their bases."""
        return {symbol: base for (base, k), symbol in self.powers.items() if k == counter}

    def _sum(
        self, i: Expression, low: Expression, high: Expression, body: Expression
    ) -> Expression:
        """Each term of the body is a constant times iᵏ times ratioⁱ."""
        bases, total, x = self._powers_in(i), sympy.Integer(0), sympy.Dummy()
        for term in sympy.Add.make_args(sympy.expand(body, deep=True, denom=False)):
            constant, varying = sympy.factor(term).as_independent(i, *bases, as_Add=False)
            exponents = varying.as_powers_dict() if varying != 1 else {}
            if not exponents.keys() <= {i, *bases} or exponents.get(i, 0) < 0:
                raise Unreadable
            monomial = i ** exponents.pop(i, 0)
            parts = [(bases[symbol], times) for symbol, times in exponents.items()]
            ratio = sympy.cancel(sympy.Mul(*(base**times for base, times in parts)))
            if ratio == 1:
                total += constant * sympy.summation(monomial, (i, 0, x)).subs(x, high)
                total -= constant * sympy.summation(monomial, (i, 0, x)).subs(x, low - 1)
                continue
            primitive = sympy.cancel(gosper_term(monomial * x**i, i) * monomial)
            for sign, end in ((1, high + 1), (-1, low)):
                power = sympy.Mul(*(self._power(base, times * end) for base, times in parts))
                total += sign * constant * power * primitive.xreplace({x: ratio, i: end})
        return total

    def fades(self, sequence: Expression, n: Expression, divisors: list[Expression]) -> bool:
        """Whether it tends to 0. Powers fade faster than polynomials grow, so degrees decide."""
        bases = self._powers_in(n)
        if any(base == -1 for base in bases.values()):
            return False
        top, bottom = (
            sympy.Poly(part.xreplace(dict.fromkeys(bases, sympy.Integer(0))), n)
            for part in sympy.fraction(sequence)
        )
        not_zero = [*divisors, *(sympy.cancel(base**2 - 1) for base in bases.values())]
        known = set().union(*(_factors(d) for d in not_zero if d.is_polynomial()))
        leads = not bottom.is_zero and _factors(bottom.LC()) <= known
        return leads and bool(top.degree() < bottom.degree())

    def at(self, expression: Expression, point: Mapping[Var, Value]) -> Expression:
        values = {sympy.Symbol(v.name): _number(x) for v, x in point.items() if v.sort != VEC}
        values |= {s: _number(dot(point[u], point[v])) for (u, v), s in self.dots.items()}
        values |= {s: (base**k).xreplace(values) for (base, k), s in self.powers.items()}
        return expression.xreplace(values)
