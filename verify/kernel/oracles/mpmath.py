"""Closed formulas, decided by exact arithmetic and by mpmath's enclosures."""

from __future__ import annotations

from verify.logic.claims import Claim
from verify.logic.sorts import BOOL, REAL
from verify.logic.terms import Term, subterms
from verify.witness.evaluation import Witness, check


def confirms(formula: Term) -> bool:
    """Whether a formula about numbers, without variables or binders, is defined and true."""
    arithmetic = all(p.sort in (BOOL, REAL) for p in subterms(formula))
    if formula.free or formula.sort != BOOL or not arithmetic:
        return False
    # In a claim an undefined premise fails, but in a theorem its truth is unknown. Under the double
    # negation, the whole formula has to be defined.
    return check(Claim((), (), ~~formula), Witness({})).status == "holds"
