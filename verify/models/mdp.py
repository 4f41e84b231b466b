"""Finite Markov decision processes, with exact values. States and actions are numbered from 0."""

from __future__ import annotations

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
        matrix = [
            [(state == target) - discount * chance for target, chance in enumerate(rows[action])]
            for state, (rows, action) in enumerate(zip(self.actions, policy, strict=True))
        ]
        if (solution := algebra.solve(matrix, self.rewards)) is None:
            raise ValueError("the rows have to be probabilities, and a discount has to be below 1")
        return tuple(solution)

    def optimal_value(self, discount: Fraction) -> Values:
        """The fixed point of the Bellman operator, by policy iteration."""
        values = self.rewards
        while self.bellman(discount, values) != values:
            values = self.discounted_value(self.greedy(values), discount)
        return values

    def greedy(self, values: Values) -> Policy:
        means = [[algebra.dot(row, values) for row in rows] for rows in self.actions]
        return tuple(options.index(max(options)) for options in means)
