"""Functions and sets that are known only at a few points.

Data is accepted only if some function of the stated class passes through it. The conditions are
those of Taylor, Hendrickx and Glineur (smooth strongly convex interpolation; a function that is
only L-smooth is the case μ = −L), of Drori and Shamir (its least value) and of McShane (Lipschitz).
The value stands for one such function, so what the class and the data do not fix is undecided.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable

from verify.kernel.errors import Undecided, require
from verify.kernel.numbers import HALF, ZERO, Number, at_most, is_zero, same
from verify.witness.evaluation.points import coordinates, dot, equal, minus, plus, square, times
from verify.witness.evaluation.truth import attempt
from verify.witness.evaluation.values import Hull, Interpolant, Sample, Value


class Sampled:
    """A function through the samples of an `Interpolant`. It answers the questions of a `Shape`."""

    def __init__(self, data: Interpolant) -> None:
        self.samples = data.samples
        self.mu, self.L, self.G = mu, L, G = data.convexity, data.smoothness, data.lipschitz
        require(bool(self.samples), "interpolation data needs a sample")
        stated = (constant for constant in (mu, L, G) if constant is not None)
        require(all(at_most(ZERO, c) for c in stated), "a class has a negative constant")
        require(mu is None or L is None or at_most(mu, L), "no function has μ > L")
        if G is not None and mu is not None:
            require(is_zero(mu), "no strongly convex function is Lipschitz")
            small = all(at_most(square(s.gradient), G * G) for s in self.samples)
            require(small, "a subgradient is longer than the Lipschitz constant")
        require(
            G is None or L is None or mu is not None,
            "pairwise conditions do not suffice for a smooth Lipschitz function that is not convex",
        )
        require(
            all(self._compatible(*pair) for pair in itertools.permutations(self.samples, 2)),
            "no function of the stated class passes through the samples",
        )

    def _compatible(self, here: Sample, there: Sample) -> bool:
        step, rise = minus(there.point, here.point), there.value - here.value
        if self.mu is None and self.L is None:
            if self.G is None:
                return not equal(here.point, there.point) or same(rise, ZERO)
            return at_most(rise * rise, self.G * self.G * square(step))
        mu = -self.L if self.mu is None else self.mu
        gap = rise - dot(here.gradient, step) - mu * HALF * square(step)
        if self.L is None:
            return at_most(ZERO, gap)
        turn = square(minus(minus(there.gradient, here.gradient), times(mu, step)))
        return at_most(ZERO, gap) and at_most(turn, 2 * (self.L - mu) * gap)

    def __call__(self, x: Value) -> Number:
        return self._at(x).value

    @property
    def differentiable(self) -> bool:
        return _stated(self.L is not None)

    def convex(self, modulus: Number) -> bool:
        return _stated(self.mu is not None and at_most(modulus, self.mu))

    def smooth(self, constant: Number) -> bool:
        return _stated(self.L is not None and at_most(self.L, constant))

    def lipschitz(self, constant: Number) -> bool:
        return _stated(self.G is not None and at_most(self.G, constant))

    def gradient(self, x: Value) -> Value:
        _stated(self.L is not None)
        return self._at(x).gradient

    def subgradient(self, x: Value) -> Value:
        _stated(self.mu is not None)
        return self._at(x).gradient

    def is_subgradient(self, x: Value, g: Value) -> bool:
        if self.mu is not None:
            self._find(lambda s: equal(s.point, x) and equal(s.gradient, g))
            return True
        return _stated(_vanishes(g) and self._is_least(self._at(x)))

    @property
    def minimiser(self) -> Value:
        if self.mu is not None:
            return self._find(lambda s: _vanishes(s.gradient)).point
        return self._find(self._is_least).point

    def prox(self, step: Number, x: Value) -> Value:
        return self._find(lambda s: equal(plus(s.point, times(step, s.gradient)), x)).point

    def _is_least(self, best: Sample) -> bool:
        """Without convexity. The function is one that goes no lower than the data force it to."""
        if self.L is None:
            return all(at_most(best.value, s.value) for s in self.samples)
        return all(
            at_most(best.value, s.value)
            and at_most(square(s.gradient), 2 * self.L * (s.value - best.value))
            for s in self.samples
        )

    def _at(self, x: Value) -> Sample:
        return self._find(lambda s: equal(s.point, x))

    def _find(self, wanted: Callable[[Sample], bool]) -> Sample:
        for sample in self.samples:
            if attempt(wanted, sample):
                return sample
        raise Undecided("the interpolation data has no sample for this point")


def _vanishes(v: Value) -> bool:
    return all(map(is_zero, coordinates(v)))


def _stated(known: bool) -> bool:
    if not known:
        raise Undecided("the class of the interpolation data does not settle this")
    return True


class Polytope:
    """The convex hull of the points of a `Hull`."""

    def __init__(self, data: Hull) -> None:
        require(bool(data.points), "a convex hull needs a point")
        self.points = data.points

    def __call__(self, x: Value) -> bool:
        return equal(self.project(x), x)

    def is_within(self, diameter: Number) -> bool:
        """The distance is convex, so it is greatest between two of the points."""
        gaps = (square(minus(p, q)) for p, q in itertools.combinations(self.points, 2))
        return at_most(ZERO, diameter) and all(at_most(gap, diameter * diameter) for gap in gaps)

    def project(self, x: Value) -> Value:
        for p in self.points:
            if all(at_most(dot(minus(x, p), minus(q, p)), ZERO) for q in self.points):
                return p
        raise Undecided("the projection is none of the listed points")
