"""Which facts the search is told, and when."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from fractions import Fraction
from itertools import islice
from typing import TypeAlias

from verify.logic.terms import Num, Term
from verify.prove.arithmetic.linear import Linear
from verify.prove.atoms import exponentials, lengths, piecewise, powers, roots
from verify.prove.atoms.equality import Equalities, congruence
from verify.prove.atoms.hints import Hint
from verify.prove.atoms.inventory import MAX_GENERATION, Inventory, atoms_in
from verify.prove.case import Case


class Tier(IntEnum):
    BASIC = 0  # definitions and signs
    LAWS = 1  # identities and monotonicity
    BOUNDS = 2  # tangents and the classical inequalities
    SHARP = 3  # bounds of higher order


Rule: TypeAlias = Callable[[Inventory], Iterator[Hint]]

# A module has a rule for each tier. They are asked once one of these symbols occurs.
RULES: dict[tuple[str, ...], Sequence[Rule]] = {
    piecewise.SYMBOLS: piecewise.RULES,
    ("norm", "dist"): lengths.RULES,
    ("sqrt",): roots.RULES,
    ("pow",): powers.RULES,
    ("exp", "log"): exponentials.RULES,
}
# More facts of one tier and one kind than this only slow the search down.
MAX_HINTS = 90
MAX_SUPPOSED_CONGRUENCES = 10
MAX_EDGES = 3


class Catalogue:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self._done: set[Tier] = set()
        self._own: frozenset[Term] = frozenset()
        self._supposed = False
        self._points: dict[Term, list[Fraction]] = {}

    def hints(self, tier: Tier) -> list[Hint]:
        """The facts of this tier, and the earlier tiers' about the atoms that they bring. Once."""
        found: list[Hint] = []
        for generation in range(1, MAX_GENERATION + 2) if tier not in self._done else ():
            before = dict(self.inventory.generation)
            for rule in self._rules(tier if generation <= MAX_GENERATION else Tier.BASIC):
                found += islice(rule(self.inventory), MAX_HINTS)
            self.inventory.note([hint.formula for hint in found], generation)
            if self.inventory.generation == before:
                break
        if tier is Tier.BASIC and tier not in self._done:
            self._own = frozenset(self.inventory.generation)
        self._done.add(tier)
        return found

    def is_own(self, formula: Term) -> bool:
        """Whether a formula is free of the atoms that only laws and bounds have brought."""
        return all(a in self._own or a not in self.inventory.generation for a in atoms_in(formula))

    def edges(self) -> list[Term]:
        """That the base of a power is at most zero, or a vector under a norm is zero."""
        bases = [atom.args[0] <= Num(0) for atom in self.inventory.named("pow", 0)]
        vectors = [atom.args[0] == 0 for atom in self.inventory.named("norm", 0)]
        return [*bases, *vectors][:MAX_EDGES]

    def supposed_congruences(self, case: Case, linear: Linear) -> list[Hint]:
        """Once, for the atoms nearest to the goal that no other fact is about."""
        pairs = () if self._supposed else Equalities(self.inventory, case, linear).similar()
        self._supposed = True
        known = {head for heads in RULES for head in heads}
        opaque = (pair for pair in pairs if pair[0].name not in known)
        return [congruence(*pair) for pair in islice(opaque, MAX_SUPPOSED_CONGRUENCES)]

    def refinements(self, linear: Linear) -> list[Hint]:
        """Bounds at numerical points, chosen to cut off the point of the linear programme."""
        if not any(map(self.inventory.named, ("exp", "log"))):
            return []
        from verify.prove.atoms import numerical

        return list(numerical.refinements(self.inventory, linear, self._points))

    def _rules(self, tier: Tier) -> Iterator[Rule]:
        for heads, rules in RULES.items():
            if any(map(self.inventory.named, heads)):
                yield from rules[: tier + 1]
