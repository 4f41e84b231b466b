"""The constants of a function: those that its classes demand, and those that its formula shows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product

from verify.kernel import numbers
from verify.logic.classes import CLASSES, Constant, for_instances
from verify.logic.terms import Num, Term
from verify.logic.vocabulary.arithmetic import maximum, minimum
from verify.witness.evaluation import Undecided, Value, bounds
from verify.witness.evaluation.classes import shape
from verify.witness.evaluation.shapes import Shape


@dataclass(frozen=True, eq=False)
class Demands:
    """Each of the `memberships` is a class's symbol at the function."""

    memberships: tuple[Term, ...] = ()
    has_minimiser: bool = False

    @cached_property
    def constants(self) -> tuple[Term | None, Term | None, Term | None]:
        """The strictest convexity, smoothness and Lipschitz constant, or None where there is none.

        A convexity of 0 is plain convexity.
        """
        convexity = self._given("convexity")
        moduli = [mu for mu in convexity if mu is not Num(0)] or convexity[:1]
        L, G = (
            reduce(minimum, given) if given else None
            for given in (self._given("smoothness"), self._given("lipschitz"))
        )
        return reduce(maximum, moduli) if moduli else None, L, G

    @cached_property
    def differentiable(self) -> bool:
        return any(CLASSES[for_instances(each).name].has_gradient for each in self.memberships)

    def conditions(self) -> Iterator[Term]:
        """Together they say that some function is in all the classes."""
        yield from (Num(0) <= c for membership in self.memberships for c in membership.args[1:])
        moduli = [mu for mu in self._given("convexity") if mu is not Num(0)]
        yield from (mu <= L for mu, L in product(moduli, self._given("smoothness")))
        yield from (mu == 0 for mu in moduli if self._given("lipschitz"))

    def _given(self, constant: Constant) -> list[Term]:
        own = (
            m for m in map(for_instances, self.memberships) if CLASSES[m.name].bounds == constant
        )
        return [membership.args[1] if membership.args[1:] else Num(0) for membership in own]


def proved_constant(constant: Constant, function: Value) -> Value:
    """A value of it that the kernel accepts for a function that it evaluated."""
    analysed = shape(function)
    if not isinstance(analysed, Shape) or isinstance(analysed.result, tuple):
        raise Undecided("only the formula of a real function shows its constants")
    if constant == "lipschitz":
        return bounds.steepness(analysed.result, analysed.unknowns)
    lower, upper = bounds.curvature(analysed.result, analysed.unknowns)
    if constant == "convexity" and lower is not None:
        negated = (_length(row) - 2 * row[k] for k, row in enumerate(lower))
        return -reduce(numbers.maximum, negated)
    if lower is None or upper is None:
        raise Undecided("the formula shows no bound on the curvature")
    return reduce(numbers.maximum, map(_length, (*lower, *upper)))


def _length(row: Sequence[Value]) -> Value:
    """By Gershgorin's theorem, these sums bound the eigenvalues."""
    return sum(numbers.maximum(entry, -entry) for entry in row)
