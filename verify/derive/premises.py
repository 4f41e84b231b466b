"""A premise gives its formula only where that is defined. Mostly it is, for routine reasons."""

from __future__ import annotations

from verify.kernel import theorem as kernel
from verify.kernel.definedness import defined
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.terms import Op, Term, conjuncts
from verify.logic.vocabulary.logic import all_of
from verify.prove.rules import by_logic
from verify.prove.tactics.knowledge import Knowledge
from verify.prove.tactics.leaf import Tactic


def in_force(premise: Theorem, known: Knowledge, tactic: Tactic) -> Theorem:
    """From `possible(p)` to `holds(p)`, as far as the conditions of p can be shown."""
    formula = premise.conclusion
    match formula:
        case Op("implies", (guard, inner)):
            if _are_conditions(guard, inner) and (shown := tactic.side_condition(guard, known)):
                return by_logic(all_of(*conjuncts(guard), inner), shown, premise)
            assumed = kernel.assume(guard)
            conclusion = kernel.modus_ponens(premise, assumed)
            if (better := in_force(conclusion, known.plus(assumed), tactic)) is not conclusion:
                return kernel.discharge(guard, better)
        case Op("forall", _):
            x, known = known.under(formula)
            at_x = kernel.specialise(premise, x)
            if (better := in_force(at_x, known, tactic)) is not at_x:
                return kernel.generalise(x, better)
        case Op("and", parts):
            given = [by_logic(part, premise) for part in parts]
            known = known.plus(*given)
            found = [in_force(part, known, tactic) for part in given]
            if any(new is not old for new, old in zip(found, given, strict=True)):
                return by_logic(all_of(*(part.conclusion for part in found)), *found)
    return premise


def _are_conditions(conditions: Term, formula: Term) -> bool:
    own = {part for condition in defined(formula) for part in conjuncts(normal(condition))}
    return own.issuperset(conjuncts(conditions))
