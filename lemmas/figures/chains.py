"""Many runs of stochastic gradient descent at once, in floating point. Never part of a verdict.

The problem is that of `sgd`: example i costs λ/2·‖w‖² + loss(yⁱ·⟨w, xⁱ⟩).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import ceil, log
from statistics import NormalDist
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]

RESOLUTION = 1e-15  # the share of its first distance that is left when the minimiser is returned


@dataclass(frozen=True)
class Loss:
    """A convex function of the margin. `curvature` bounds its second derivative."""

    value: Callable[[Array], Array]
    slope: Callable[[Array], Array]
    curvature: float


SQUARED_HINGE = Loss(lambda z: np.maximum(1 - z, 0) ** 2 / 2, lambda z: np.minimum(z - 1, 0), 1)
LOGISTIC = Loss(lambda z: np.logaddexp(0, -z), lambda z: (np.tanh(z / 2) - 1) / 2, 1 / 4)
HUBER = Loss(
    lambda z: np.where(abs(z) <= 1, z**2 / 2, abs(z) - 1 / 2), lambda z: np.clip(z, -1, 1), 1
)


@dataclass(frozen=True, eq=False)
class Chains:
    """States are arrays with a row for each run."""

    features: Array  # a row for each example
    labels: Array
    regularisation: float
    rate: float
    loss: Loss = SQUARED_HINGE

    @cached_property
    def _signed(self) -> Array:
        return self.labels[:, None] * self.features

    @property
    def largest_rate(self) -> float:
        """η* = 1/(λ + H), up to which a step contracts by 1 − ηλ."""
        longest = float(np.max(np.sum(self.features**2, axis=1)))
        return 1 / (self.regularisation + self.loss.curvature * longest)

    def cost(self, states: Array) -> Array:
        """The mean cost of the examples, at each state."""
        losses = self.loss.value(states @ self._signed.T).mean(axis=-1)
        costs: Array = self.regularisation / 2 * np.sum(states**2, axis=-1) + losses
        return costs

    def minimiser(self) -> Array:
        """By descent on the mean cost, for as many steps as its contraction rate asks."""
        rate, w = self.largest_rate, np.zeros(self.features.shape[1])
        for _ in range(ceil(-log(RESOLUTION) / (rate * self.regularisation))):
            pull = self.loss.slope(self._signed @ w) @ self._signed / len(self._signed)
            w = w - rate * (self.regularisation * w + pull)
        return w

    def states(self, runs: int, seed: int, start: Array | None = None) -> Iterator[Array]:
        """The states after 0, 1, 2, … steps. With equal seeds, runs draw the same examples."""
        generator = np.random.default_rng(seed)
        states = np.zeros((runs, self.features.shape[1])) + (0 if start is None else start)
        while True:
            yield states
            drawn = self._signed[generator.integers(len(self._signed), size=runs)]
            slopes = self.loss.slope(np.einsum("ij,ij->i", states, drawn))
            states = states - self.rate * (self.regularisation * states + slopes[:, None] * drawn)

    def after(self, steps: int, runs: int, seed: int) -> Array:
        return next(islice(self.states(runs, seed), steps, None))

    def stationary(self, runs: int, seed: int, remaining: float = 1e-6) -> Array:
        """Draws from a law whose distance to the stationary one is this share of that of 0."""
        if self.rate > self.largest_rate:
            raise ValueError("above the largest rate, descent need not settle")
        return self.after(ceil(-log(remaining) / (self.rate * self.regularisation)), runs, seed)

    def averaged(self, machines: int, steps: int, runs: int, seed: int) -> Array:
        """Draws of the mean of the states of independent machines."""
        means: Array = self.after(steps, runs * machines, seed).reshape(runs, machines, -1).mean(1)
        return means


@dataclass(frozen=True)
class Estimate:
    """A mean with its interval, which rests on the normal approximation."""

    mean: float
    margin: float
    confidence: float

    def __contains__(self, value: float) -> bool:
        return abs(value - self.mean) <= self.margin


def estimate(draws: Array, confidence: float) -> Estimate:
    """From independent draws."""
    error = float(np.std(draws, ddof=1)) / len(draws) ** 0.5
    margin = NormalDist().inv_cdf((1 + confidence) / 2) * error
    return Estimate(float(np.mean(draws)), margin, confidence)
