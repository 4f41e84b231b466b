"""Special cases of a run, in which many unknowns are tied together and few are left to vary."""

from __future__ import annotations

import re
from dataclasses import replace

from verify.kernel.obligation import choices
from verify.logic.claims import Claim
from verify.logic.sorts import VEC
from verify.logic.terms import Op, Term, Var, conjuncts, is_op
from verify.logic.vocabulary.arithmetic import ZERO, norm
from verify.refute.templates import Candidate
from verify.witness.steps import SETTLED

FEW_ERRORS = 3  # fewer are varied one by one as easily


def corners(candidate: Candidate) -> list[Candidate]:
    """Where noise does most harm: the run starts at a minimiser, and all its errors are one.

    And where a set is of least help: it is a ball about the minimiser, with the start on its edge.
    """
    error, claim, equations = Var("common.error", VEC), candidate.claim, list[Term]()
    for formula in claim.assumptions:
        match formula:
            case Op("le", (Op("norm", (Op("sub", (Var() as own, centre)),)), _)) if "[" in own.name:
                equations.append(own == centre + error)
            case Op("le", (Op("norm", (Var() as own,)), _)) if "[" in own.name:
                equations.append(own == error)
    equations = equations if len(equations) >= FEW_ERRORS else []
    starts = [v for v in claim.variables if v.sort == VEC and re.fullmatch(r"\w+\[[01]\]", v.name)]
    minimisers = [*(term for term in choices(claim) if term.name == "argmin"), *candidate.least]
    is_noisy = any(v.name.startswith("noise of ") or v is SETTLED for v in claim.variables)
    if starts and minimisers and (equations or is_noisy):
        equations.insert(0, starts[0] == minimisers[0])
    on_the_edge = [
        equation
        for (centre, radius), start, best in zip(candidate.balls, starts, minimisers, strict=False)
        for equation in (centre == best, radius == norm(start - centre))
    ]
    return [_tied(candidate, each, error) for each in (on_the_edge, equations) if each]


def at_rest(candidate: Candidate) -> list[Candidate]:
    """Steps that are given by equations are easily met by a run that never leaves the origin."""
    claim = candidate.claim
    facts = (part for formula in claim.assumptions for part in conjuncts(formula))
    if not any(is_op(part, "eq") and part.args[0].sort == VEC for part in facts):
        return []
    declared = set(candidate.real.variables)
    points = [v for v in claim.variables if v.sort == VEC and v in declared]
    return [_tied(candidate, [point == ZERO for point in points])]


def _tied(candidate: Candidate, equations: list[Term], *variables: Var) -> Candidate:
    claim = candidate.claim
    assumptions = (*equations, *claim.assumptions)
    tied = Claim((*claim.variables, *variables), assumptions, claim.conclusion, claim.lets)
    before, after = choices(claim), choices(tied)
    renamed = {before[term]: after[term] for term in before}
    images = {v: renamed.get(image, image) for v, image in candidate.images.items()}
    return replace(candidate, claim=tied, images=images)
