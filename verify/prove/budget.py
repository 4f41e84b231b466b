"""Trying strategies in turn, on one budget of time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from verify.deadline import Deadline
from verify.kernel.theorem import Theorem

G = TypeVar("G")


@dataclass(frozen=True)
class Strategy(Generic[G]):
    """One way to prove a goal. `share` is of what is left of the budget when its turn comes."""

    name: str
    share: float
    applies: Callable[[G], object]
    attempt: Callable[[G, Deadline], Theorem | None]


def first_proof(strategies: Sequence[Strategy[G]], goal: G, budget: Deadline) -> Theorem | None:
    """The last strategy that applies gets all that is left, whatever its share."""
    for position, strategy in enumerate(strategies):
        if budget.passed:
            break
        if strategy.applies(goal):
            # From the end, where a last resort that always applies spares asking the others.
            is_last = not any(later.applies(goal) for later in strategies[:position:-1])
            if found := strategy.attempt(goal, budget if is_last else budget.share(strategy.share)):
                return found
    return None
