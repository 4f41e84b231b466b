"""A second opinion, from sympy, on the identities in a statement that is already proved."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verify.kernel.normal import normal
from verify.kernel.obligation import obligation
from verify.kernel.oracles.identities import Reading, Unreadable
from verify.logic.claims import Claim
from verify.logic.terms import Term, conjuncts, is_op
from verify.logic.vocabulary.logic import all_of, implies


def opinions(claim: Claim) -> Iterator[tuple[Term, bool]]:
    """Each rational identity of the conclusion, and whether sympy confirms it where it is defined.

    An identity is told by its exact values at random points, so sympy can disagree, and is not
    loaded for the many equations that rest on the assumptions.
    """
    for equation in _equations(obligation(claim).conclusion):
        with suppress(Unreadable):
            reading = Reading(equation, closed_forms=False)
            if reading.vanishes_at_samples():
                from verify.kernel.oracles.sympy import confirms

                yield equation, confirms(normal(implies(all_of(*reading.conditions), equation)))


def _equations(formula: Term) -> Iterator[Term]:
    for part in conjuncts(formula):
        if is_op(part, "implies"):
            yield from _equations(part.args[1])
        elif is_op(part, "eq") and part.args[0] is not part.args[1]:
            yield part
