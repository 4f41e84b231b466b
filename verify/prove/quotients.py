"""Quotients of quantities that depend on vectors, such as Polyak's step or a Rayleigh quotient.

With a name q for a/b and the equation q·b = a, a problem is linear in the Gram matrix again, and
has one parameter in place of every dot product and function value in a and b.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.deadline import Deadline
from verify.kernel.theorem import Theorem
from verify.logic.sorts import REAL, VEC
from verify.logic.terms import App, Num, Term, is_op, subterms
from verify.prove import abstraction
from verify.prove.ground import prove_from
from verify.prove.walks import leaves

MAX_QUOTIENTS = 3


def among(goal: Term, *premises: Term) -> list[Term]:
    """The quotients to name: none unless the goal has one, and none if there are too many."""
    found = list(filter(_is_quotient, subterms(goal, *premises, under_binders=False)))
    matter = any(map(_is_quotient, subterms(goal, under_binders=False)))
    return found if matter and len(found) <= MAX_QUOTIENTS else []


def prove(
    quotients: Sequence[Term], premises: Sequence[Theorem], goal: Term, deadline: Deadline
) -> Theorem | None:
    facts = [fact for quotient in quotients for fact in _facts(quotient, premises, deadline)]
    return abstraction.for_any(
        quotients,
        [*premises, *facts],
        goal,
        lambda known, wanted: prove_from(known, wanted, deadline, effort="squares"),
    )


def _is_quotient(term: Term) -> bool:
    """A divisor that is a plain norm makes a good parameter as it is."""
    if not (is_op(term, "div") and term.sort == REAL):
        return False
    inside = leaves(lambda part: is_op(part, "add", "sub", "neg", "mul"), term.args[1])
    return any(map(_is_quadratic, inside))


def _is_quadratic(term: Term) -> bool:
    if is_op(term, "pow"):
        return is_op(term.args[0], "norm") and term.args[1] is Num(2)
    return is_op(term, "dot") or (isinstance(term, App) and term.argument.sort == VEC)


def _facts(quotient: Term, premises: Sequence[Theorem], deadline: Deadline) -> Iterator[Theorem]:
    """The sign of the divisor, and the equation."""
    dividend, divisor = quotient.args
    inner = [p for p in premises if quotient not in set(subterms(p.conclusion))]
    signs = (
        prove_from(inner, sign, deadline, effort=effort)
        for effort in ("quick", "squares")
        for sign in (Num(0) < divisor, divisor < Num(0))
    )
    if sign := next(filter(None, signs), None):
        yield sign
        if equation := prove_from([sign], quotient * divisor == dividend, deadline, effort="quick"):
            yield equation
