"""Finite Markov decision processes, with exact values. States and actions are numbered from 0."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from verify.witness.evaluation import algebra

Values: TypeAlias = tuple[Fraction, ...]  # a number for each state
Row: TypeAlias = tuple[Fraction, ...]  # the probability of each next state
Policy: TypeAlias = tuple[int, ...]  # an action for each state


@dataclass(frozen=True)
class Process:
    """A reward for each state, and the rows among which an action chooses there."""

    rewards: Values
    actions: tuple[tuple[Row, ...], ...]

    def bellman(self, discount: Fraction, values: Values) -> Values:
        """The supremum Bellman operator."""
        return tuple(
            reward + discount * max(algebra.dot(row, values) for row in rows)
            for reward, rows in zip(self.rewards, self.actions, strict=True)
        )

    def discounted_value(self, policy: Policy, discount: Fraction) -> Values:
        """The solution of V = R + γPV, for 0 ≤ γ < 1."""
        return _solved(self._identity_minus(policy, discount), self.rewards)

    def average_value(self, policy: Policy) -> Values:
        """The long-run mean reward from each state: the g of g = Pg and g + h = R + Ph."""
        size = len(self.rewards)
        leaving, identity = (self._identity_minus(policy, Fraction(k)) for k in (1, 0))
        zeros = [Fraction(0)] * size
        rows = [row + zeros for row in leaving]
        rows += [unit + row for unit, row in zip(identity, leaving, strict=True)]
        return _solved(rows, [*zeros, *self.rewards])[:size]

    def optimal_value(self, discount: Fraction) -> Values:
        """The fixed point of the Bellman operator, by policy iteration."""
        values = self.rewards
        while self.bellman(discount, values) != values:
            values = self.discounted_value(self.greedy(values), discount)
        return values

    def greedy(self, values: Values) -> Policy:
        means = [[algebra.dot(row, values) for row in rows] for rows in self.actions]
        return tuple(options.index(max(options)) for options in means)

    def _identity_minus(self, policy: Policy, factor: Fraction) -> list[list[Fraction]]:
        return [
            [(state == target) - factor * chance for target, chance in enumerate(rows[action])]
            for state, (rows, action) in enumerate(zip(self.actions, policy, strict=True))
        ]


def _solved(matrix: Sequence[Sequence[Fraction]], right: Sequence[Fraction]) -> Values:
    solution = algebra.solve(matrix, right)
    if solution is None:
        raise ValueError("the rows have to be probabilities, and a discount has to be below 1")
    return tuple(solution)
