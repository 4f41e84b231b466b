"""Where a bound variable can lie, as far as its conditions plainly say.

A region may be too large, but never too small: the conditions are evaluated again on it.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

from verify.kernel.errors import Undecided
from verify.kernel.numbers import Number, enclose
from verify.logic.terms import App, Lam, Op, Term, Var, conjuncts
from verify.witness.evaluation.couplings import Couplings
from verify.witness.evaluation.forms import Coordinate
from verify.witness.evaluation.scopes import Closure, Lookup, Scope, unfolded
from verify.witness.evaluation.values import Value

MAX_STEPS = 100_000  # of one enumeration, sum or recursion; about a second


class Region:
    def __init__(self) -> None:
        self._listed: list[Value] | None = None
        self.whole = False
        self.couplings: Couplings | None = None
        self.lows: list[tuple[Fraction, bool]] = []  # each with whether it is strict
        self.highs: list[tuple[Fraction, bool]] = []  # negated, so that the greatest is the best

    @classmethod
    def of(cls, predicate: Value) -> Region:
        """Holds every point at which the predicate is true."""
        region = cls()
        region._restrict_to(predicate)
        return region

    @classmethod
    def of_premises(cls, predicate: Value) -> Region:
        """Holds every point at which the predicate is false."""
        region = cls()
        if isinstance(predicate, Closure):
            region._restrict(
                _premises(predicate.term.body), predicate.term.variable, predicate.scope
            )
        return region

    @property
    def members(self) -> list[Value] | None:
        if self._listed is not None:
            return self._listed
        low, high = self.unknown().range
        if low is None or high is None:
            return None
        if self.whole and high - low < MAX_STEPS:
            return [Fraction(n) for n in range(int(low), int(high) + 1)]
        return [low] if high <= low else None

    def unknown(self) -> Coordinate:
        ends: list[Number | None] = []
        strict = []
        for bounds, direction in ((self.lows, 1), (self.highs, -1)):
            end, is_strict = max(bounds, default=(None, False))
            if self.whole and end is not None:
                end, is_strict = (
                    Fraction(math.floor(end) + 1 if is_strict else math.ceil(end)),
                    False,
                )
            ends.append(None if end is None else direction * end)
            strict.append(is_strict)
        return Coordinate((ends[0], ends[1]), (strict[0], strict[1]), self.whole, set())

    def _restrict_to(self, predicate: Value) -> None:
        if isinstance(predicate, Closure):
            self._restrict([predicate.term.body], predicate.term.variable, predicate.scope)
        elif isinstance(predicate, Lookup) and predicate.default is False:
            self._listed = [key for key, _ in predicate.entries]

    def _restrict(self, conditions: Iterable[Term], x: Var, scope: Scope) -> Region:
        for condition in conditions:
            for part in conjuncts(condition):
                with suppress(Undecided):
                    self._read(part, x, scope)
        return self

    def _read(self, condition: Term, x: Var, scope: Scope) -> None:
        if x not in condition.free:
            self._listed = self._listed if scope.value(condition) else []
            return
        match condition:
            case Op("integer", (a,)) if a is x:
                self.whole = True
            case Op("eq", (a, b)) if (a is x and x not in b.free) or (b is x and x not in a.free):
                self._listed = [scope.value(b if a is x else a)]
            case Op("le" | "lt" as order, (a, b)) if b is x and x not in a.free:
                self.lows.append((_below(scope.value(a)), order == "lt"))
            case Op("le" | "lt" as order, (a, b)) if a is x and x not in b.free:
                self.highs.append((_below(-scope.value(b)), order == "lt"))
            case Op("is_subgradient", (f, at, g)) if g is x and x not in f.free | at.free:
                if scope.value(Op("differentiable", f)):
                    self._listed = [scope.value(Op("grad", f, at))]
            case Op("coupling", (joint, a, b)) if joint is x and x not in a.free | b.free:
                self.couplings = Couplings(scope.value(a), scope.value(b))
            case Op("tends" | "tends_left" as name, (*about, limit)) if limit is x:
                if not any(x in part.free for part in about):
                    self._listed = [scope.value(Op(name.replace("tends", "lim"), *about))]
            case Op("or", parts):
                self._unite(Region()._restrict([part], x, scope) for part in parts)
            case Op("exists", (Lam(index, body),)):
                about_index = [part for part in conjuncts(body) if x not in part.free]
                indices = Region()._restrict(about_index, index, scope).members
                if indices is not None:
                    inner = (scope.bind(index, value) for value in indices)
                    self._unite(Region()._restrict([body], x, each) for each in inner)
            case App(predicate, argument) if argument is x and x not in predicate.free:
                self._restrict_to(scope.value(predicate))
            case Op() if condition.symbol.meaning is not None:
                self._restrict([unfolded(condition)], x, scope)

    def _unite(self, regions: Iterable[Region]) -> None:
        united = []
        for region in regions:
            if (members := region.members) is None:
                return
            united.extend(members)
        self._listed = united


def _below(x: Number) -> Fraction:
    return x if type(x) is Fraction else enclose(x).ends()[0]


def _premises(formula: Term) -> Iterator[Term]:
    """Conditions without which the formula is true."""
    match formula:
        case Op("implies", (premise, conclusion)):
            yield from (*conjuncts(premise), *_premises(conclusion))
        case Op("forall", (Lam(variable, body),)):
            yield from (premise for premise in _premises(body) if variable not in premise.free)
