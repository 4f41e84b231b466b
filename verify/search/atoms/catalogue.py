"""Which facts the search is told, and when."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import IntEnum
from fractions import Fraction
from importlib import import_module
from itertools import islice
from typing import TypeAlias

from verify.language.terms import Term
from verify.search.arithmetic.linear import Linear
from verify.search.atoms.equality import Equalities, congruence
from verify.search.atoms.hints import Hint
from verify.search.atoms.inventory import MAX_GENERATION, Inventory
from verify.search.case import Case


class Tier(IntEnum):
    BASIC = 0  # definitions and signs
    LAWS = 1  # identities and monotonicity
    BOUNDS = 2  # tangents and the classical inequalities
    SHARP = 3  # bounds of higher order


Rule: TypeAlias = Callable[[Inventory], Iterator[Hint]]

# A module's `RULES` has a rule for each tier. It is imported, with its lemmas, once one of these
# symbols occurs.
MODULES = {
    "piecewise": (
        "abs",
        "min",
        "max",
        "ite",
        "ceil",
        "integer",
        "huber",
        "squared_hinge",
        "logistic",
    ),
    "lengths": ("norm", "dist"),
    "roots": ("sqrt",),
    "powers": ("pow",),
    "exponentials": ("exp", "log"),
}
# More facts of one tier and one kind than this only slow the search down.
MAX_HINTS = 90
MAX_SUPPOSED_CONGRUENCES = 10


class Catalogue:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self._given: dict[object, Tier] = {}
        self._done: set[Tier] = set()
        self._supposed = False
        self._points: dict[Term, list[Fraction]] = {}

    def hints(self, tier: Tier) -> list[Hint]:
        """The facts of this tier, and the earlier tiers' about the atoms that they bring. Once."""
        found: list[Hint] = []
        for generation in range(1, MAX_GENERATION + 2) if tier not in self._done else ():
            atoms = len(self.inventory.generation)
            for rule in self._rules(tier if generation <= MAX_GENERATION else Tier.BASIC):
                found += self._new(list(islice(rule(self.inventory), MAX_HINTS)), tier)
            self.inventory.note([hint.formula for hint in found], generation)
            if len(self.inventory.generation) == atoms:
                break
        self._done.add(tier)
        return found

    def tier_of(self, hint: Hint) -> Tier:
        return self._given.get(hint.formula, Tier.BASIC)

    def supposed_congruences(self, case: Case, linear: Linear) -> list[Hint]:
        pairs = () if self._supposed else Equalities(self.inventory, case, linear).similar()
        self._supposed = True
        opaque = (
            pair for pair in pairs if pair[0].name not in ("pow", "exp", "log", "sqrt", "norm")
        )
        hints = [congruence(*pair) for pair in islice(opaque, MAX_SUPPOSED_CONGRUENCES)]
        return self._new(hints, Tier.BOUNDS)

    def refinements(self, linear: Linear) -> list[Hint]:
        """Bounds at numerical points, chosen to cut off the point of the linear programme."""
        if not any(map(self.inventory.named, ("exp", "log"))):
            return []
        from verify.search.atoms import numerical

        return self._new(
            list(numerical.refinements(self.inventory, linear, self._points)), Tier.SHARP
        )

    def _new(self, hints: list[Hint], tier: Tier) -> list[Hint]:
        fresh = {hint.formula: hint for hint in hints if hint.formula not in self._given}
        self._given.update(dict.fromkeys(fresh, tier))
        return list(fresh.values())

    def _rules(self, tier: Tier) -> Iterator[Rule]:
        for name, heads in MODULES.items():
            if any(map(self.inventory.named, heads)):
                yield from import_module(f"{__package__}.{name}").RULES[: tier + 1]
