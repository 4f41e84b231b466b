"""Whether a conclusion holds at one instance."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from verify.kernel.evaluation import Tie, Undecided
from verify.kernel.evaluation.evaluator import meant
from verify.kernel.evaluation.scopes import within_limits
from verify.kernel.normal import normal
from verify.language.substitution import apply, fresh
from verify.language.terms import Term, conjuncts, is_op
from verify.models.construction import patterns
from verify.models.construction.constructors import recipe_for
from verify.models.construction.draft import EFFORT, Draft, Unmet

CANDIDATES = 24  # values tried for a variable that is said to exist


@dataclass(frozen=True)
class Ruling:
    """What is undefined fails. An ∃ for which no value was found is unconfirmed."""

    status: Literal["holds", "fails", "tie", "undecided", "costly", "unconfirmed"]
    reason: str = ""


def ruling(conclusion: Term, draft: Draft, effort: int = EFFORT) -> Ruling:
    try:
        return Ruling("holds" if draft.value(meant(conclusion), effort) else "fails")
    except Tie:
        return Ruling("tie", "the enclosures of the two sides overlap")
    except Undecided as doubt:
        if draft.evaluator.effort.left < 0:
            return Ruling("costly", str(doubt))
        if _true_where_evaluated(conclusion, draft):
            return Ruling("holds")
        parts = conjuncts(conclusion)
        if not any(is_op(part, "exists") for part in parts):
            return Ruling("undecided", str(doubt))
    if len(parts) == 1:
        return _existence(parts[0].args[0], draft)
    rulings = [ruling(part, draft) for part in parts]
    return next((each for each in rulings if each.status != "holds"), rulings[0])


def _true_where_evaluated(conclusion: Term, draft: Draft) -> bool:
    """Whether all that is left open is that a function is defined at infinitely many points.

    Like any ∀, that can only be sampled: the evaluator has found it so at its probes, and wherever
    the conclusion applies the function.
    """
    stated = set(conjuncts(conclusion))
    left_open = (part for part in conjuncts(meant(conclusion)) if not draft.truth(part))
    sampled = all(is_op(part, "forall") and part not in stated for part in left_open)
    return sampled and draft.truth(conclusion) is True


def _existence(predicate: Term, draft: Draft) -> Ruling:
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
        if trial.vouched != draft.vouched or any(
            trial.values[v] is not value for v, value in draft.values.items()
        ):
            return Ruling("undecided", "what the conclusion says exists is not known exactly")
        found = ruling(body, trial)
        if found.status == "holds":
            return found
        answer = answer if found.status == "fails" else found
    return answer
