"""An equation or limit read as plain algebra, with the conditions under which that is sound.

Every part that is no arithmetic becomes a variable. Once the `counters` have integer values, each
side is a rational function of the other variables, and the `conditions` put the point away from its
poles. So what holds at almost every point holds at that one, even where a closed form has a pole.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import NamedTuple

from verify.kernel.normal import normal
from verify.kernel.oracles.exact import DIMENSION, Value, value
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.substitution import fresh
from verify.logic.terms import Lam, Num, Op, Term, Var, is_op, rebuild, subterms
from verify.logic.vocabulary.arithmetic import between, integer
from verify.logic.vocabulary.logic import forall

# A sample counts if both sides are defined at it, which a few ranges in order make rare.
MIN_SAMPLES, MAX_TRIES = 3, 60
MAX_COUNTER, DENOMINATOR = 7, 1009


class Unreadable(Exception):
    """The statement is outside what is read here. That says nothing about its truth."""


class Index(NamedTuple):
    variable: Var
    range: Term


class Reading:
    """Of `a == b`, or of `tends(a, b)` with `a` at the index `time`. `difference` is a − b.

    Without `closed_forms`, sums and powers with a variable exponent become variables too.
    """

    def __init__(self, statement: Term, *, closed_forms: bool) -> None:
        self._closed_forms, self._taken = closed_forms, set(statement.free)
        self._variables: dict[Term, Var] = {}
        self._in_bases: set[Var] = set()
        self._bases: list[Term] = []
        self.conditions: list[Term] = []
        self.counters: set[Var] = set()
        self.divisors: list[Term] = []
        self.time: Var | None = None
        match statement:
            case Op("eq", (a, b)) if a.sort in (REAL, VEC):
                self.difference = self._read(a, ()) - self._read(b, ())
            case Op("tends", (a, b)) if b.sort == REAL and closed_forms:
                self.time = n = self._fresh(REAL)
                late = Index(n, integer(n) & (n >= 1))
                self.difference = self._read(normal(a(n)), (late,)) - self._read(b, ())
                self._keep_powers_finite()
            case _:
                raise Unreadable
        if self._in_bases & self.counters:
            raise Unreadable

    def samples(self) -> Iterator[tuple[dict[Var, Value], Value]]:
        """Points at which the difference is defined, with its exact value there."""
        random, found = Random(0), 0

        def draw(variable: Var) -> Value:
            if variable in self.counters or variable is self.time:
                return Fraction(random.randint(1, MAX_COUNTER))
            entries = [
                Fraction(random.randrange(1, DENOMINATOR), DENOMINATOR) for _ in range(DIMENSION)
            ]
            return tuple(entries) if variable.sort == VEC else entries[0]

        for _ in range(MAX_TRIES):
            point = {v: draw(v) for v in sorted(self.difference.free, key=lambda v: v.name)}
            try:
                yield point, value(self.difference, point)
            except ArithmeticError:
                continue
            if (found := found + 1) == MIN_SAMPLES:
                return
        raise Unreadable

    def vanishes_at_samples(self) -> bool:
        return all(gap in (0, (0,) * DIMENSION) for _, gap in self.samples())

    def _fresh(self, sort: Sort) -> Var:
        variable = fresh(f"x{len(self._taken)}", sort, self._taken)
        self._taken.add(variable)
        return variable

    def _need(self, condition: Term, scope: tuple[Index, ...]) -> None:
        for index in reversed(scope):
            if index.variable in condition.free:
                condition = forall(index.variable, condition, where=index.range)
        self.conditions.append(normal(condition))

    def _keep_powers_finite(self) -> None:
        """A limit is read off at the point itself, where cᵐ⁺¹ may be defined and c·cᵐ not."""
        for term, variable in self._variables.items():
            for base in self._bases if variable in self.counters else ():
                self._need((base != 0) | (term >= 0), ())

    def _read(self, root: Term, scope: tuple[Index, ...]) -> Term:
        done: dict[Term, Term] = {}
        for term in subterms(root, into=_is_polynomial):
            if _is_polynomial(term):
                done[term] = rebuild(term, tuple([done[part] for part in term.args]))
            else:
                done[term] = self._factor(term, scope)
        return done[root]

    def _factor(self, term: Term, scope: tuple[Index, ...]) -> Term:
        match term:
            case Num() | Op("zero"):
                return term
            case Op("div", (a, b)):
                return self._read(a, scope) / self._divisor(b, scope)
            case Op("pow", (Op("norm", (v,)), Num(k))) if k > 0 and k % 2 == 0:
                return self._read(Op("dot", v, v), scope) ** (k / 2)
            case Op("pow", (Op("abs", (a,)), Num(k))) if k > 0 and k % 2 == 0:
                return self._read(a, scope) ** k
            case Op("pow", (a, Num(k))) if k.denominator == 1:
                return (self._read(a, scope) if k >= 0 else self._divisor(a, scope)) ** k
            case Op("pow", (a, k)) if k.free and self._closed_forms:
                return self._power(a, k, scope)
            case Op("sum", (low, high, terms)) if self._closed_forms:
                self._need(low <= high + 1, scope)
                i = self._fresh(REAL)
                body = self._read(normal(terms(i)), (*scope, Index(i, between(i, low, high))))
                return Op("sum", self._whole(low, scope), self._whole(high, scope), Lam(i, body))
        return self._variable(term, scope)

    def _variable(self, term: Term, scope: tuple[Index, ...]) -> Var:
        for index in scope:
            if term is index.variable:
                return index.variable
        if any(index.variable in term.free for index in scope):
            raise Unreadable
        if term not in self._variables:
            self._variables[term] = self._fresh(term.sort)
        return self._variables[term]

    def _divisor(self, term: Term, scope: tuple[Index, ...]) -> Term:
        """It must not vanish even in an empty sum, whose closed form would still divide by it."""
        if any(i.variable in term.free and i.variable is not self.time for i in scope):
            raise Unreadable
        self._need(term != 0, scope)
        self.divisors.append(self._read(term, scope))
        return self.divisors[-1]

    def _power(self, base: Term, exponent: Term, scope: tuple[Index, ...]) -> Term:
        indices = {index.variable for index in scope}
        if indices & base.free:
            raise Unreadable
        self._need((base != 0) | (exponent >= 0), scope)
        if self.time is not None and indices & exponent.free and not isinstance(base, Num):
            self._need(abs(base) < 1, ())
        read = self._read(base, ())
        self._in_bases |= read.free
        self._bases.append(base)
        return read ** self._whole(exponent, scope)

    def _whole(self, term: Term, scope: tuple[Index, ...]) -> Term:
        """An integer combination of counters and indices."""
        if isinstance(term, Num):
            if term.value.denominator != 1:
                raise Unreadable
            return term
        scaled = is_op(term, "mul") and any(isinstance(part, Num) for part in term.args)
        if scaled or is_op(term, "add", "sub", "neg"):
            return rebuild(term, tuple(self._whole(part, scope) for part in term.args))
        variable = self._variable(term, scope)
        if variable is not term:
            self._need(integer(term), ())
            self.counters.add(variable)
        return variable


def _is_polynomial(term: Term) -> bool:
    return is_op(term, "add", "sub", "neg", "mul", "dot")
