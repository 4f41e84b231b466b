"""Whether a conclusion holds at one instance."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from verify.kernel import definedness
from verify.kernel.normal import normal
from verify.logic.substitution import apply, fresh
from verify.logic.terms import Term, conjuncts, is_op
from verify.logic.vocabulary.logic import all_of
from verify.models.construction import patterns
from verify.models.construction.constructors import recipe_for
from verify.models.construction.draft import Draft, Unmet
from verify.models.goals import Goal, asserted
from verify.witness.evaluation import Tie, Undecided
from verify.witness.evaluation.scopes import within_limits

CANDIDATES = 24  # values tried for a variable that is said to exist
PROBING_EFFORT = 150  # steps spent on looking for a point at which a function is undefined


@dataclass(frozen=True)
class Ruling:
    """What is undefined fails. An ∃ for which no value was found is unconfirmed."""

    status: Literal["holds", "fails", "tie", "undecided", "costly", "unconfirmed"]
    reason: str = ""


def ruling(goal: Goal, draft: Draft, effort: int) -> Ruling:
    formula, everywhere = _meaning(goal.conclusion)
    try:
        # Like any ∀, that a function is defined everywhere can only be sampled. The value of the
        # formula is known only if it is defined wherever the formula applies it.
        holds = (
            draft.value(formula, effort) and draft.truth(everywhere, PROBING_EFFORT) is not False
        )
        return Ruling("holds" if holds else "fails")
    except Undecided as doubt:
        if draft.evaluator.effort.left < 0:
            return Ruling("costly", str(doubt))
        if draft.truth(everywhere, effort) is False:
            return Ruling("fails")
        if isinstance(doubt, Tie):
            return Ruling("tie", "the enclosures of the two sides overlap")
        parts = conjuncts(goal.conclusion)
        if not any(is_op(part, "exists") for part in parts):
            return Ruling("undecided", str(doubt))
    if len(parts) == 1:
        return _existence(goal, parts[0].args[0], draft, effort)
    rulings = [ruling(replace(goal, conclusion=part), draft, effort) for part in parts]
    return next((each for each in rulings if each.status != "holds"), rulings[0])


@lru_cache(maxsize=256)
def _meaning(conclusion: Term) -> tuple[Term, Term]:
    """That the conclusion is defined and true, with the quantified conditions for that apart."""
    parts = conjuncts(definedness.holds(conclusion))
    asserts_forall = any(is_op(part, "forall") for part in asserted(conclusion))
    apart = {part: None for part in parts if is_op(part, "forall") and not asserts_forall}
    return all_of(*(part for part in parts if part not in apart)), all_of(*apart)


def _existence(goal: Goal, predicate: Term, draft: Draft, effort: int) -> Ruling:
    """Construct the value as if the body were assumed of it. That can confirm, and never deny."""
    variable = fresh("%found", predicate.sort.parts[0], draft.values)
    body = apply(predicate, variable)
    conditions = (c for c in patterns.split(normal(body)) if variable in c.free)
    recipe, tape = recipe_for(variable, frozenset(conditions)), draft.tape
    answer = Ruling("unconfirmed")
    for _ in range(CANDIDATES):
        trial = draft.copy()
        trial.tape = tape = tape.copy()
        try:
            with within_limits():
                trial.assign(variable, recipe.make(trial))
        except (Unmet, Undecided):
            return Ruling("undecided", "what the conclusion says exists could not be constructed")
        changed = trial.changed_since(draft)  # then this is another instance, if it is one at all
        affected = (
            definedness.holds(formula) for formula in goal.assumptions if formula.free & changed
        )
        if trial.vouched != draft.vouched or not all(map(trial.truth, affected)):
            return Ruling("undecided", "what the conclusion says exists is not known exactly")
        found = ruling(replace(goal, conclusion=body), trial, effort)
        if found.status == "holds":
            return found
        answer = answer if found.status == "fails" else found
    return answer
