"""Proving a goal with variables in the place of some of its terms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

from verify.kernel import theorem as kernel
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import fresh, replaced
from verify.logic.terms import Term, Var, subterms
from verify.prove import rules

Prover: TypeAlias = Callable[[Sequence[Theorem], Term], Theorem | None]

# A gradient step adds two or three to the depth of a vector.
LONG_RUN, LAST_STEPS = 150, 8


def early_points(goal: Term) -> list[Term]:
    """Of a long run that is written out, the vectors that its last few steps start from."""
    if goal.depth <= LONG_RUN:
        return []
    vectors = [part for part in subterms(goal, under_binders=False) if part.sort == VEC]
    last = max((vector.depth for vector in vectors), default=0)
    early = {v for v in vectors if v.args and v.depth <= last - LAST_STEPS}
    inside = subterms(goal, under_binders=False, into=lambda part: part not in early)
    return [part for part in inside if part in early]


def for_any(
    terms: Sequence[Term], premises: Sequence[Theorem], goal: Term, prover: Prover
) -> Theorem | None:
    """The goal, from a proof that knows of the terms only what the premises say."""
    taken = set(goal.free).union(*(premise.conclusion.free for premise in premises))
    names: dict[Term, Var] = {}
    for term in terms:
        word = "quotient" if term.sort == REAL else "point"
        names[term] = fresh(f"{word}{len(names)}", term.sort, taken)
    general = {normal(replaced(premise.conclusion, names)): premise for premise in premises}
    found = prover([*map(kernel.assume, general)], replaced(goal, names))
    if found is None:
        return None
    used = [formula for formula in general if formula in found.hypotheses]
    found = rules.for_all(found, *names.values(), *used)
    return rules.by_logic(goal, kernel.specialise(found, *names), *(general[f] for f in used))
