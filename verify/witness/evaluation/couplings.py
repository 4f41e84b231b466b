"""Quantifiers and suprema over the couplings of two finite laws."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from verify.kernel.errors import Undecided
from verify.kernel.numbers import ONE, ZERO, Number, between, enclose, is_exact
from verify.logic.terms import conjuncts, is_op
from verify.witness.evaluation import laws
from verify.witness.evaluation.forms import Coordinate, Monomial, terms_of
from verify.witness.evaluation.scopes import Closure
from verify.witness.evaluation.transport import transport
from verify.witness.evaluation.values import Law, Pair, Value


class Couplings:
    """`generic` has an unknown weight on each pair of atoms, so it stands for every coupling."""

    def __init__(self, first: Law, second: Law) -> None:
        if any(type(weight) is not Fraction for _, weight in (*first.atoms, *second.atoms)):
            raise Undecided("transport needs rational weights")
        self.first, self.second = first, second
        self._weights = [[Coordinate((ZERO, ONE)) for _ in second.atoms] for _ in first.atoms]
        self.generic = laws.law(
            (Pair(x, y), weight.form)
            for (x, _), row in zip(first.atoms, self._weights, strict=True)
            for (y, _), weight in zip(second.atoms, row, strict=True)
        )

    def maximise(self, form: Number) -> tuple[Number, Law]:
        """An upper bound on an affine form of the weights, and a coupling at or near it."""
        terms = dict(terms_of(form))

        def cost(monomial: Monomial) -> Fraction:
            gain = terms.pop(monomial, ZERO)
            return -(gain if type(gain) is Fraction else enclose(gain).ends()[1])

        costs = [[cost((weight,)) for weight in row] for row in self._weights]
        if any(terms):
            raise Undecided("the function is not affine in the coupling")
        supply, demand = ([w for _, w in law.atoms] for law in (self.first, self.second))
        least, plan = transport(supply, demand, costs)
        atoms = (
            (Pair(self.first.atoms[i][0], self.second.atoms[j][0]), plan[i, j]) for i, j in plan
        )
        return terms.get((), ZERO) - least, laws.law(atoms)

    def sup(self, predicate: Value, function: Value) -> Number:
        bound, best = self.maximise(function(self.generic))
        if not predicate(best):
            raise Undecided("the best coupling is not in the set")
        attained = function(best)
        if is_exact(attained) and attained == bound:
            return bound
        return between(attained, bound)

    def probes(self, predicate: Value) -> Iterator[Law]:
        """The independent coupling, and the extreme ones for each inequality of the predicate."""
        yield laws.product(self.first, self.second)
        if isinstance(predicate, Closure):
            scope, body = (
                predicate.scope.bind(predicate.term.variable, self.generic),
                predicate.term.body,
            )
            for part in conjuncts(body.args[1] if is_op(body, "implies") else body):
                if is_op(part, "le", "lt", "ge", "gt"):
                    with suppress(Undecided):
                        gap = scope.value(part.args[0]) - scope.value(part.args[1])
                        yield from (self.maximise(gap)[1], self.maximise(-gap)[1])
