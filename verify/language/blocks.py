"""Building the lines of an algorithm, for the reader and for Python alike."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from verify.logic.claims import Claim
from verify.logic.programs import Loop
from verify.logic.substitution import apply, fresh
from verify.logic.terms import Lam, Term, Var, rebuild, subterms
from verify.logic.vocabulary.algorithms import each, onward
from verify.logic.vocabulary.logic import all_of


def repeated(loop: Loop, lines: Iterable[Term]) -> Term:
    body = Lam(loop.index, all_of(*lines))
    return onward(loop.low, body) if loop.high is None else each(loop.low, loop.high, body)


def apart(claim: Claim) -> Claim:
    """With a new name for each bound variable that is called as a declared one is."""
    declared = {variable.name for variable in claim.variables}
    roots = [*claim.assumptions, claim.conclusion, *(term for _, term in claim.lets)]
    parts = list(subterms(*roots))
    if not any(isinstance(part, Lam) and part.variable.name in declared for part in parts):
        return claim
    taken = [*claim.variables, *(part for part in parts if isinstance(part, Var))]
    done: dict[Term, Term] = {}
    for part in parts:
        done[part] = new = rebuild(part, tuple([done[arg] for arg in part.args]))
        if isinstance(new, Lam) and new.variable.name in declared:
            bound = fresh(new.variable.name, new.variable.sort, taken)
            done[part] = Lam(bound, apply(new, bound))
    return replace(
        claim,
        assumptions=tuple(done[formula] for formula in claim.assumptions),
        conclusion=done[claim.conclusion],
        lets=tuple((name, done[term]) for name, term in claim.lets),
    )
