"""Points of the parameter region, in floating point: inside it, and close to its boundary."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from verify.prove.sdp.algebra import Array, Poly, Table, by_powers, variables_of

POOL = 400
# Standard deviations of the logarithm of a coordinate, tried in turn until points are found.
SPREADS = (0.8, 2.0, 5.0)
# How far towards the boundary an outer point lies.
NEAR = 0.96
BISECTIONS = 10
# A point is inside if each bound holds by this much, relatively, which is more than rounding error.
LEAST_DEPTH = 1e-9
# This share of the inner points, nearest the boundary, is discarded: fits are less exact there.
SHALLOW_SHARE = 0.3
# Steps of the random walks that find a small region, and that spread over it.
SEARCH_STEPS, WALK_STEPS = 25, 12


@dataclass(frozen=True)
class Samples:
    """`inner` points are of moderate size, `outer` ones are large or near the boundary."""

    inner: Array
    outwards: Callable[[Array], Array]

    @cached_property
    def outer(self) -> Array:
        with np.errstate(all="ignore"):
            return self.outwards(self.inner)

    @property
    def varying(self) -> set[int]:
        """The coordinates that the equations do not fix."""
        return set(np.flatnonzero(~np.isclose(self.inner, self.inner[0]).all(axis=0)).tolist())

    @property
    def all(self) -> Array:
        return np.concatenate([self.inner, self.outer])


def sample(bounds: Sequence[Poly], equations: Sequence[Poly], size: int) -> Samples | None:
    """None if no point is found at which every bound is positive."""
    if not bounds and not equations:
        inner = np.random.default_rng(0).normal(size=(POOL, size))
        return Samples(inner, lambda points: 10 * points)
    sampler = _Sampler(bounds, equations, size)
    with np.errstate(all="ignore"):  # a point at which a value overflows counts as outside
        found = sampler.first_points()
        return None if found is None else Samples(sampler.spread(found), sampler.towards_boundary)


class _Sampler:
    def __init__(self, bounds: Sequence[Poly], equations: Sequence[Poly], size: int) -> None:
        ring = [*bounds, *equations][0].context()
        self.random, self.size = np.random.default_rng(0), size
        self.values = Table(bounds)
        self.sizes = Table([_absolute(bound) for bound in bounds])
        self.positive = np.full(size, 0.6)  # how often a coordinate is drawn positive
        for index, generator in enumerate(ring.gens()):
            if any(bound == generator * abs(bound.leading_coefficient()) for bound in bounds):
                self.positive[index] = 1
        self.solved = [
            (index, Table(by_powers(equation, index))) for index, equation in _triangular(equations)
        ]

    def draw(self, count: int, spread: float) -> Array:
        shape = count, self.size
        signs = np.where(self.random.random(shape) < self.positive, 1, -1)
        return self.settle(signs * np.exp(self.random.normal(-0.2, spread, shape)))

    def settle(self, points: Array) -> Array:
        """Move one coordinate for each equation to its nearest real root."""
        for index, table in self.solved:
            values = table(points)
            degree = values.shape[1] - 1
            companion = np.tile(np.eye(degree, k=-1), (len(points), 1, 1))
            companion[:, :, -1] = np.nan_to_num(-values[:, :-1] / values[:, -1:])
            roots = np.linalg.eigvals(companion)
            real = np.where((roots.imag == 0) & np.isfinite(values[:, :1]), roots.real, np.inf)
            nearest = np.abs(real - points[:, index, None]).argmin(axis=1)
            points[:, index] = real[np.arange(len(points)), nearest]
        return points

    def depth(self, points: Array) -> Array:
        """The least relative slack of a bound: positive inside."""
        slack = (self.values(points) / self.sizes(np.abs(points))).min(axis=1, initial=1)
        return np.where(np.isfinite(points).all(axis=1), np.nan_to_num(slack, nan=-1), -2)

    def inside(self, points: Array) -> NDArray[np.bool_]:
        return self.depth(points) > LEAST_DEPTH

    def first_points(self) -> Array | None:
        for spread in SPREADS:
            points = self.draw(4 * POOL, spread)
            if (inside := self.inside(points)).any():
                return points[inside]
        for _ in range(SEARCH_STEPS):
            best = points[np.argsort(-self.depth(points))[: POOL // 20]]
            points = np.concatenate([best, self.nudged(np.repeat(best, 20, axis=0))])
            if (inside := self.inside(points)).any():
                return points[inside]
        return None

    def nudged(self, points: Array) -> Array:
        """Each point moved a random way: along the cloud, and by a share of its own size."""
        count = len(points)
        along = self.random.permutation(points) - self.random.permutation(points)
        shares = 10 ** self.random.uniform(-4, -0.3, (count, 1))
        noise = self.random.normal(size=points.shape) * shares * points
        return self.settle(points + along * self.random.random((count, 1)) + noise)

    def spread(self, found: Array) -> Array:
        if len(found) < POOL:
            found = np.resize(found, (POOL, self.size))
            for _ in range(WALK_STEPS):
                moved = self.nudged(found)
                found = np.where(self.inside(moved)[:, None], moved, found)
        depth = self.depth(found)
        return found[depth >= np.quantile(depth, SHALLOW_SHARE)][:POOL]

    def towards_boundary(self, inner: Array) -> Array:
        """Two moves, each to a far point or to the boundary on the way, so corners are met."""
        points = inner
        for _ in range(2):
            moving = self.random.random(points.shape) < 0.6
            far = self.random.normal(size=points.shape) * np.abs(inner).mean(axis=0)
            way = moving * far * 10 ** self.random.uniform(0, 1, (len(points), 1))
            low, step = np.zeros((len(points), 1)), 1.0
            for _ in range(BISECTIONS):
                step /= 2
                low += step * self.inside(self.settle(points + (low + step) * way))[:, None]
            moved = self.settle(points + NEAR * low * way)
            points = np.where(self.inside(moved)[:, None], moved, points)
        return points


def _absolute(poly: Poly) -> Poly:
    return poly.context().from_dict({powers: abs(value) for powers, value in poly.terms()})


def _triangular(equations: Sequence[Poly]) -> list[tuple[int, Poly]]:
    """A variable to solve each equation for, in an order that keeps earlier equations true."""
    left, order = list(equations), list[tuple[int, Poly]]()
    while left:
        for position, equation in enumerate(left):
            others = left[:position] + left[position + 1 :]
            if own := variables_of([equation]) - variables_of(others):
                order.insert(0, (max(own), equation))
                left = others
                break
        else:
            left.pop()  # sampling a larger region is safe
    return order
