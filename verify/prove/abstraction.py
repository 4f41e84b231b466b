"""Proving a goal with variables in the place of some of its terms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

from verify.kernel import theorem as kernel
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.substitution import fresh, replaced
from verify.logic.terms import Term, Var
from verify.prove import rules

Prover: TypeAlias = Callable[[Sequence[Theorem], Term], Theorem | None]


def for_any(
    quotients: Sequence[Term], premises: Sequence[Theorem], goal: Term, prover: Prover
) -> Theorem | None:
    """The goal, from a proof that knows of the quotients only what the premises say."""
    taken = set(goal.free).union(*(premise.conclusion.free for premise in premises))
    names: dict[Term, Var] = {}
    for quotient in quotients:
        names[quotient] = fresh(f"quotient{len(names)}", quotient.sort, taken)
    general = {normal(replaced(premise.conclusion, names)): premise for premise in premises}
    found = prover([*map(kernel.assume, general)], replaced(goal, names))
    if found is None:
        return None
    used = [formula for formula in general if formula in found.hypotheses]
    found = rules.for_all(found, *names.values(), *used)
    return rules.by_logic(goal, kernel.specialise(found, *names), *(general[f] for f in used))
