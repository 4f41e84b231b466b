"""A claim as goals that instances can decide: ∀ and ⇒ become variables and assumptions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from verify.kernel.obligation import choices
from verify.logic.claims import Claim
from verify.logic.sorts import REAL, Sort
from verify.logic.substitution import apply, fresh, reduced, replaced
from verify.logic.terms import Lam, Op, Term, Var, conjuncts, is_op, subterms
from verify.logic.vocabulary.functions import property_of
from verify.logic.vocabulary.logic import all_of
from verify.models.construction.plans import Stage, plan

# How far from their bounds integers are drawn where numbers are all that can vary.
WIDE_SPREAD = 256
_EXPONENT_AT = {"pow": 1, "W": 0, "moment": 1, "integrable": 2, "holder": 1, "average": 1}


@dataclass(frozen=True, eq=False)
class Goal:
    """Minimisers and subgradients are variables here, with their conditions as assumptions."""

    variables: tuple[Var, ...]
    assumptions: tuple[Term, ...]
    conclusion: Term

    @cached_property
    def stage(self) -> Stage:
        parts = list(subterms(*self.variables, *self.assumptions, self.conclusion))
        sorts = frozenset[Sort]().union(*(sort.variables() for sort in {p.sort for p in parts}))
        powers = [p.args[_EXPONENT_AT[p.name]] for p in parts if is_op(p, *_EXPONENT_AT)]
        powers += [p.args[1] for p in parts if is_op(p, "iterate") and p.sort.kind == "Dist"]
        exponents = frozenset[Var]().union(*(power.free for power in powers))
        only_numbers = not sorts and all(variable.sort == REAL for variable in self.variables)
        spread = WIDE_SPREAD if only_numbers else 0
        return plan(self.variables, self.assumptions, sorts, exponents, spread)


def context(claim: Claim) -> Goal:
    """The claim with its choices as variables, each right after the variables it depends on."""
    chosen = choices(claim)
    variables = list(claim.variables)
    assumptions = [replaced(part, chosen) for a in claim.assumptions for part in conjuncts(a)]
    for term, variable in chosen.items():
        args = [replaced(arg, chosen) for arg in term.args]
        assumptions.append(property_of(term.name, args, variable))
        needed = frozenset[Var]().union(*(arg.free for arg in args))
        after = [position for position, earlier in enumerate(variables, 1) if earlier in needed]
        variables.insert(max(after, default=0), variable)
    return Goal(tuple(variables), tuple(assumptions), replaced(claim.conclusion, chosen))


def goals(claim: Claim) -> list[Goal]:
    """The claim holds if and only if all of them do."""
    return list(_opened(context(claim)))


def _opened(goal: Goal) -> Iterator[Goal]:
    variables, assumptions = goal.variables, goal.assumptions
    parts = asserted(goal.conclusion)
    plain = [part for part in parts if not is_op(part, "implies", "forall")]
    if plain or not parts:
        yield Goal(variables, assumptions, all_of(*plain))
    for part in parts:
        match part:
            case Op("implies", (premise, conclusion)):
                yield from _opened(Goal(variables, (*assumptions, *asserted(premise)), conclusion))
            case Op("forall", (predicate,)):
                name = predicate.variable.name if isinstance(predicate, Lam) else "x"
                variable = fresh(name, predicate.sort.parts[0], variables)
                body = apply(predicate, variable)
                yield from _opened(Goal((*variables, variable), assumptions, body))


def asserted(formula: Term) -> list[Term]:
    """The conjuncts, also those behind an applied abbreviation."""
    formula = reduced(formula)
    if is_op(formula, "and", "true"):
        return [piece for part in formula.args for piece in asserted(part)]
    return [formula]
