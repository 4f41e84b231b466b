"""What a constructor is given, and what it answers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from verify.logic.terms import Term, Var, is_op
from verify.models.construction.draft import Draft
from verify.witness.evaluation.values import Value

MAX_LISTED = 2000  # the most values that are gone through one by one


@dataclass(frozen=True, eq=False)
class Request:
    """A variable, and normal formulas in it and in variables that will have their values.

    A constructor of compound values may `ask` for the recipes of their parts.
    """

    variable: Var
    conditions: tuple[Term, ...]
    is_exponent: bool
    ask: Callable[[Var, frozenset[Term]], Recipe]

    def about(self, *names: str, at: int = 0) -> list[Term]:
        """The conditions of these names that have the variable as their argument `at`."""
        return [c for c in self.conditions if is_op(c, *names) and c.args[at] is self.variable]


@dataclass(frozen=True, eq=False)
class Recipe:
    """How to make a value. Nothing here is believed, except what `make` passes to `Draft.vouch`.

    `serves` are the conditions that the value is made to meet; the others are met by retrying.
    `hints` are what earlier variables should meet so that a value exists.
    `every` lists all the values that meet the conditions, or gives None if they are too many.
    """

    make: Callable[[Draft], Value]
    serves: Sequence[Term] = ()
    hints: Sequence[Term] = field(default=(), kw_only=True)
    every: Callable[[Draft], Sequence[Value] | None] = field(default=lambda _: None, kw_only=True)


Constructor: TypeAlias = Callable[[Request], Recipe | None]
