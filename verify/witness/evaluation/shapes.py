"""What the formula of a function on ℝⁿ shows about its class, gradients and minimisers.

A yes comes from a bound that holds everywhere, and a no from a point that breaks it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from verify.kernel.errors import Undecided
from verify.kernel.numbers import HALF, ONE, ZERO, Number, at_most, less, reciprocal, same, sign
from verify.witness.evaluation import algebra, bounds, guesses, points
from verify.witness.evaluation.algebra import Matrix, Row, combined, diagonal, outer
from verify.witness.evaluation.forms import Atom, Coordinate, generators, greatest, least
from verify.witness.evaluation.jets import Jet
from verify.witness.evaluation.points import coordinates, shaped
from verify.witness.evaluation.profiles import ROOT, is_smooth
from verify.witness.evaluation.truth import attempt, every
from verify.witness.evaluation.values import Value


class Shape:
    """A function to numbers or vectors, as its `result` at an `argument` made of the unknowns."""

    def __init__(self, unknowns: Sequence[Coordinate], argument: Value, result: Value) -> None:
        self.unknowns, self.argument, self.result = unknowns, argument, result

    def with_result(self, result: Value) -> Shape:
        return Shape(self.unknowns, self.argument, result)

    @cached_property
    def differentiable(self) -> bool:
        if all(is_smooth(atom) for atom in generators(self.result) if isinstance(atom, Atom)):
            return True
        return self._unless_broken(lambda at: not self._has_corner(at), "differentiable")

    def convex(self, modulus: Number) -> bool:
        lower = self._curvature[0]
        if lower is not None and attempt(algebra.spectrum_above, lower, modulus):
            return True

        def bends_up(at: Row) -> bool:
            hessian = attempt(self._slope._jacobian, at) if is_differentiable else None
            if hessian is not None:
                return algebra.spectrum_above(hessian, modulus)
            steps = (step for size in guesses.STEPS for step in diagonal(size, len(at)))
            return all(
                at_most(modulus * algebra.dot(step, step), self._second_difference(at, step))
                for step in steps
            )

        is_differentiable = attempt(lambda: self._slope) is not None
        return self._unless_broken(bends_up, "convex")

    def smooth(self, constant: Number) -> bool:
        if not self.differentiable:
            return False
        lower, upper = self._curvature
        if (
            lower is not None
            and upper is not None
            and attempt(algebra.spectrum_above, lower, -constant)
            and attempt(algebra.spectrum_below, upper, constant)
        ):
            return True
        return self._slope.lipschitz(constant)

    def lipschitz(self, constant: Number) -> bool:
        forms, unknowns = coordinates(self.result), self.unknowns
        tests: list[Callable[[], bool]] = [
            lambda: len(forms) == 1 and at_most(bounds.steepness(forms[0], unknowns), constant),
            lambda: bounds.jacobians_within(forms, unknowns, constant),
            lambda: len(forms) == 1 and self.with_result(forms[0])._slope_within(constant),
        ]
        if any(attempt(test) for test in tests):
            return True
        return self._unless_broken(
            lambda at: algebra.norm_at_most(self._jacobian(at), constant), "Lipschitz"
        )

    def gradient(self, x: Value) -> Value:
        if not self.differentiable:
            raise Undecided("the function is not differentiable")
        return shaped(self._jacobian(coordinates(x))[0], x)

    def subgradient(self, x: Value) -> Value:
        """Some subgradient: at a kink, the one for which the profile has slope 0."""
        regular, kinks = self._first_order(self._jet(coordinates(x)), self.result)
        if not self.convex(ZERO) or (kinks and not self.is_subgradient(x, shaped(regular, x))):
            raise Undecided("no subgradient is known here")
        return shaped(regular, x)

    def is_subgradient(self, x: Value, g: Value) -> bool:
        jet = self._jet(coordinates(x))
        regular, kinks = self._first_order(jet, self.result)
        rest = algebra.minus(coordinates(g), regular)
        if not self._kinks_give(rest, kinks, jet):
            return False
        if not self.convex(ZERO):
            raise Undecided("the function is not convex, so a local test does not serve")
        return True

    @cached_property
    def minimiser(self) -> Value:
        zero = shaped([ZERO] * len(self.unknowns), self.argument)
        for guess in guesses.minimisers(self.result, self.unknowns):
            if attempt(self.is_subgradient, shaped(guess, zero), zero):
                return shaped(guess, zero)
        raise Undecided("no minimiser is known exactly")

    def prox(self, step: Number, x: Value) -> Value:
        lower, upper = self._curvature
        if lower is not None and upper is not None and attempt(lambda: self.differentiable):
            a = lower[0][0]  # a round quadratic has a formula, which also serves an inexact x
            if attempt(algebra.spectrum_above, lower, a) and attempt(
                algebra.spectrum_below, upper, a
            ):
                pull = points.times(step, self.gradient(points.times(ZERO, self.argument)))
                return points.times(reciprocal(ONE + step * a), points.minus(x, pull))
        penalty = points.square(points.minus(self.argument, x)) * HALF
        return self.with_result(step * self.result + penalty).minimiser

    @cached_property
    def _curvature(self) -> bounds.Bracket:
        bracket = attempt(bounds.curvature, self.result, self.unknowns) or (None, None)
        if bracket[0] is None and len(self.unknowns) == 1:
            second = attempt(self._second_derivative)
            if second is not None:
                low, high = least(second), greatest(second)
                return None if low is None else [[low]], None if high is None else [[high]]
        return bracket

    def _second_difference(self, middle: Row, step: Row) -> Number:
        places = (algebra.plus(middle, side, step) for side in (-ONE, ZERO, ONE))
        a, b, c = (self._jet(at).value(self.result) for at in places)
        return a - b - b + c

    def _second_derivative(self) -> Number:
        first = self.with_result(coordinates(self._slope.result)[0])
        return coordinates(first._slope.result)[0]

    @cached_property
    def _slope(self) -> Shape:
        """The gradient, as a function."""
        return self.with_result(self.gradient(self.argument))

    def _slope_within(self, constant: Number) -> bool:
        return at_most(points.square(self._slope.result), constant * constant)

    def _jet(self, at: Row) -> Jet:
        return Jet(dict(zip(self.unknowns, at, strict=True)))

    def _first_order(self, jet: Jet, form: Number) -> tuple[Row, dict[Atom, Number]]:
        """The gradient of all that has one, and the weights of the atoms that are at a kink."""
        gradient = jet.gradient(form)
        kinks = {atom: c for atom, c in gradient.items() if isinstance(atom, Atom) and sign(c)}
        return [gradient.get(unknown, ZERO) for unknown in self.unknowns], kinks

    def _jacobian(self, at: Row) -> Matrix:
        jet = self._jet(at)
        rows = [self._first_order(jet, form) for form in coordinates(self.result)]
        if any(kinks for _, kinks in rows):
            raise Undecided("the function has a kink here")
        return [row for row, _ in rows]

    def _unless_broken(self, holds_at: Callable[[Row], bool], name: str) -> bool:
        landmarks = guesses.landmarks(coordinates(self.result), self.unknowns)
        if any(attempt(holds_at, at) is False for at in landmarks):
            return False
        raise Undecided(f"the formula does not show whether the function is {name}")

    def _has_corner(self, at: Row) -> bool:
        jet = self._jet(at)
        atoms = list(self._first_order(jet, self.result)[1])
        if len(atoms) != 1:
            return False
        if atoms[0].profile == ROOT:
            return any(sign(entry) for row in self._cone(atoms[0]) for entry in row)
        return any(sign(entry) for entry in self._first_order(jet, atoms[0].inner)[0])

    def _cone(self, atom: Atom) -> Matrix:
        """The matrix Q for which a root is √(dᵀQd) at the offset d from its kink."""
        inner = bounds.Parts(atom.inner, self.unknowns)
        if inner.atoms:
            raise Undecided("the root is not of a quadratic")
        return combined(diagonal(ZERO, len(self.unknowns)), HALF, inner.hessian)

    def _kinks_give(self, rest: Row, kinks: dict[Atom, Number], jet: Jet) -> bool:
        """Whether `rest` is a subgradient of the kinks' part of the directional derivative."""
        if not kinks:
            return every(lambda entry: same(entry, ZERO), rest)
        if not all(less(ZERO, weight) for weight in kinks.values()):
            raise Undecided("a kink points downwards")
        (first, weight), *others = kinks.items()
        if first.profile == ROOT and not others:
            scaled = combined(outer(rest, rest), -weight * weight, self._cone(first))
            return algebra.spectrum_below(scaled, ZERO)
        if any(atom.profile == ROOT for atom in kinks):
            raise Undecided("a norm has its kink at the same point as another term")
        pulls = [[c * a for a in self._first_order(jet, k.inner)[0]] for k, c in kinks.items()]
        slopes = algebra.solve(list(zip(*pulls, strict=True)), rest)
        if slopes is None:
            return False
        ranges = (atom.profile.slopes for atom in kinks)
        pairs = zip(slopes, ranges, strict=True)
        within = all(at_most(low, slope) and at_most(slope, high) for slope, (low, high) in pairs)
        if others and not within:
            raise Undecided("other slopes at the kinks may give this subgradient")
        return within
