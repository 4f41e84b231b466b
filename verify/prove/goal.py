"""A goal with all that is known, and the choices among those facts that the strategies make."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import final

from verify.deadline import Deadline
from verify.kernel.theorem import Theorem
from verify.language.holes import holes_in
from verify.logic.claims import Claim
from verify.logic.sorts import REAL
from verify.logic.terms import Lam, Term, is_op, subterms
from verify.prove import handover, induction, interpolation, quotients
from verify.prove.atoms.inventory import atoms_in
from verify.prove.ground import Effort, prove_from
from verify.store.lemmas import in_use

# Arithmetic alone knows nothing about these.
NEEDS_FACTS = ("abs", "min", "max", "ite", "norm", "sqrt", "pow", "exp", "log")
# The normal form of E(f(g)) has no bound variable left.
MEANS = ("E", "integrable")


@final
@dataclass(frozen=True, eq=False)
class Setting:
    """The claim of whose `conclusion` a goal is a part.

    `cited` are those of its `lemmas` that speak only of its own variables, about those.
    `by_tactic` proves a formula as a step of a derivation, with all the lemmas as hints.
    """

    conclusion: Term
    lemmas: Sequence[tuple[Claim, Theorem]]
    cited: Sequence[Theorem]
    by_tactic: Callable[[Term, Deadline], Theorem | None]


@final
@dataclass(frozen=True, eq=False)
class Goal:
    """A part of a `claim`, a step of a derivation, or a step of a theorem about an algorithm.

    A step of a derivation has `named` facts: those that its author gave, and what bears on them.
    `gather` gives all that is known, and is asked only if a strategy needs more than those.
    """

    formula: Term
    gather: Callable[[], Sequence[Theorem]]
    claim: Setting | None = None
    named: Sequence[Theorem] | None = None
    _spent: dict[object, float] = field(default_factory=dict)  # in vain; inf if it ran to its end

    def prove_from(
        self, facts: Sequence[Theorem], effort: Effort, time: Deadline
    ) -> Theorem | None:
        """A search that has failed on the same facts is repeated only with more time."""
        key, seconds = (effort, frozenset(fact.conclusion for fact in facts)), time.left
        if self._spent.get(key, -inf) >= seconds:
            return None
        if effort == "squares" and self._is_polynomial:
            found = handover.directly(facts, self.formula, time)
        else:
            found = prove_from(facts, self.formula, time, effort=effort)
        self._spent[key] = seconds if time.passed else inf
        return found

    @property
    def is_a_step(self) -> bool:
        """Of a derivation."""
        return self.named is not None

    @cached_property
    def known(self) -> Sequence[Theorem]:
        return self.gather()

    @cached_property
    def narrow(self) -> Sequence[Theorem]:
        """The facts that have no variable but the goal's."""
        return [fact for fact in self.known if fact.conclusion.free <= self.formula.free]

    @cached_property
    def few_pairs(self) -> Sequence[Theorem]:
        """With the inequalities of the classes between neighbouring points."""
        if not in_use().has_all_of("convexity"):
            return self.known
        return self.with_classes("few")

    @cached_property
    def all_pairs(self) -> Sequence[Theorem]:
        return self.with_classes("all") if self.has_classes else self.known

    def with_classes(self, pairs: interpolation.Pairs) -> Sequence[Theorem]:
        return interpolation.with_classes(self.known, self.formula, pairs)

    @property
    def has_classes(self) -> bool:
        return len(self.few_pairs) > len(self.known)

    @cached_property
    def joins_classes(self) -> bool:
        return self.has_classes and interpolation.joins_classes(self.known)

    @cached_property
    def quotients(self) -> list[Term]:
        return quotients.among(*self._formulas)

    @cached_property
    def counters(self) -> list[induction.Counter]:
        return induction.counters(self.known, self.formula) if self.claim else []

    @cached_property
    def has_binders(self) -> bool:
        return any(isinstance(t, Lam) or is_op(t, *MEANS) for t in subterms(*self._formulas))

    @property
    def is_about_numbers(self) -> bool:
        return all(variable.sort == REAL for variable in self.formula.free)

    @cached_property
    def with_step_sizes(self) -> Goal | None:
        """With those of line searches as parameters, no programme gives the value of a hole."""
        is_wanted = self.claim and not holes_in(self.formula)
        return self._plus(interpolation.displacements(self.known) if is_wanted else ())

    @cached_property
    def with_cited(self) -> Goal | None:
        return self._plus(self.claim.cited if self.claim else ())

    def _plus(self, more: Sequence[Theorem]) -> Goal | None:
        return replace(self, gather=lambda: [*self.known, *more]) if more else None

    @property
    def _formulas(self) -> list[Term]:
        return [self.formula, *(fact.conclusion for fact in self.known)]

    @cached_property
    def _is_polynomial(self) -> bool:
        formulas = (self.formula, *(fact.conclusion for fact in self.few_pairs))
        atoms = (atom for formula in formulas for atom in atoms_in(formula))
        return is_op(self.formula, "le", "lt") and not any(is_op(a, *NEEDS_FACTS) for a in atoms)
