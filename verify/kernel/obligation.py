"""What a claim asks to be proved: defined(H) ∧ H ⇒ defined(C) ∧ C, for all its variables."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

from verify.kernel.algorithms import meaning
from verify.kernel.definedness import holds
from verify.kernel.normal import normal
from verify.logic.claims import Claim
from verify.logic.errors import InputError
from verify.logic.programs import program_of
from verify.logic.substitution import fresh, replaced
from verify.logic.terms import Lam, Term, Var, conjuncts, is_op, subterms
from verify.logic.vocabulary.functions import CHOICES, convex, property_of
from verify.logic.vocabulary.logic import FALSE, all_of, forall, implies

_total: WeakKeyDictionary[Claim, Claim] = WeakKeyDictionary()
_chosen: WeakKeyDictionary[Claim, dict[Term, Var]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Obligation:
    """Normal formulas of the total logic. `variables` are the claim's, then its `choices`."""

    variables: tuple[Var, ...]
    assumptions: tuple[Term, ...]
    conclusion: Term

    @cached_property
    def formula(self) -> Term:
        """The closed formula that a proof of the claim has to conclude."""
        return normal(forall(self.variables, implies(all_of(*self.assumptions), self.conclusion)))

    def absurd(self) -> Obligation:
        """The obligation to show that the assumptions contradict each other."""
        return replace(self, conclusion=FALSE)


def choices(claim: Claim) -> dict[Term, Var]:
    """A variable for each minimiser and each subgradient as written, inner ones first.

    They are arbitrary choices, not functions of their arguments: equal points that are written
    differently may have different subgradients.
    """
    if claim not in _chosen:
        _chosen[claim] = _choices(in_total_logic(claim) if program_of(claim) else claim)
    return dict(_chosen[claim])


def _choices(claim: Claim) -> dict[Term, Var]:
    parts = list(subterms(*claim.assumptions, claim.conclusion))
    names = {term: name for name, term in claim.lets}
    binders = [part for part in parts if isinstance(part, Lam)]
    taken = [*claim.variables, *(binder.variable for binder in binders)]
    chosen: dict[Term, Var] = {}
    for term in parts:
        if is_op(term, *CHOICES):
            name = names.get(term, f"{term.name}{len(chosen) + 1}")
            chosen[term] = fresh(name, term.sort, [*taken, *chosen.values()])
    for binder in binders if chosen else ():
        if any(term in chosen and binder.variable in term.free for term in subterms(binder.body)):
            raise InputError("a minimiser or subgradient cannot depend on a bound variable")
    return chosen


def _property(choice: Term, known_convex: set[Term]) -> Term:
    """What is assumed of a choice. It is not that the choice is defined, nor anything about f.

    The one exception is part of what a claim means: to use `argmin(f)` assumes a minimiser.
    """
    f, fits = choice.args[0], property_of(choice.name, choice.args, choice)
    return fits if choice.name != "subgrad" or f in known_convex else implies(convex(f), fits)


def in_total_logic(claim: Claim) -> Claim:
    """The claim with the conditions for being defined written into each of its formulas."""
    if claim not in _total:
        if program := program_of(claim):
            _total[claim] = meaning(claim, program)
        else:
            assumed = tuple(map(holds, claim.assumptions))
            _total[claim] = replace(claim, assumptions=assumed, conclusion=holds(claim.conclusion))
    return _total[claim]


def obligation(claim: Claim) -> Obligation:
    total = in_total_logic(claim)
    chosen, assumed = choices(claim), list(total.assumptions)
    declared = conjuncts(all_of(*assumed))
    known_convex = {part.args[0] for part in declared if is_op(part, "convex", "strongly_convex")}
    assumed += [_property(choice, known_convex) for choice in chosen]
    assumptions, goals = (
        dict.fromkeys(conjuncts(normal(replaced(formula, chosen))))
        for formula in (all_of(*assumed), total.conclusion)
    )
    return Obligation((*total.variables, *chosen.values()), tuple(assumptions), all_of(*goals))
