"""Reading normal formulas for what they ask of one variable."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from verify.kernel.normal import normal
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply, fresh
from verify.logic.terms import Lam, Num, Op, Term, Var, conjuncts, is_op
from verify.models.linear import RELATIONS, Bound, bound_of, excess, linear_parts


@lru_cache(maxsize=4096)
def affine(term: Term, unknown: Term, relation: str = "eq") -> Bound | None:
    """With normal parts, and only through terms of the unknown's own sort.

    A step size that also served the conditions on the points that it gives would be made after
    them, when they seldom leave it a value.
    """
    sorts = {part.sort for part in linear_parts(term, unknown)}
    bound = bound_of(relation, term, unknown) if sorts in ({REAL}, {VEC}) else None
    return bound and Bound(relation, normal(bound.slope), normal(bound.offset))


def positive(condition: Term) -> Term:
    """A negated inequality as the opposite one."""
    match condition:
        case Op("not", (Op("le" | "lt" as relation, (left, right)),)):
            return Op("lt" if relation == "le" else "le", right, left)
    return condition


def bound_on(condition: Term, unknown: Term) -> Bound | None:
    """The condition as an affine constraint on a variable or on any other subterm."""
    condition = positive(condition)
    if not is_op(condition, *RELATIONS) or condition.args[0].sort not in (REAL, VEC):
        return None
    bound = affine(excess(condition), unknown, condition.name)
    return bound if bound and bound.slope is not Num(0) else None


def bound_through(condition: Term, unknown: Var, through: Term) -> Bound | None:
    """An affine constraint on the subterm `through`, if that is all it says of the unknown."""
    bound = bound_on(condition, through)
    return bound if bound and unknown not in bound.slope.free | bound.offset.free else None


def opened(function: Term, avoid: frozenset[Var] = frozenset()) -> tuple[Var, Term]:
    """A variable that no claim can have, and the function at it."""
    variable = fresh("@", function.sort.parts[0], function.free | avoid)
    return variable, normal(apply(function, variable))


def guarded(body: Term) -> Iterator[tuple[tuple[Term, ...], Term]]:
    """The conjuncts of a formula, each with the premises that stand before it."""
    for part in conjuncts(body):
        if is_op(part, "implies"):
            premises = tuple(conjuncts(part.args[0]))
            yield from ((premises + more, inner) for more, inner in guarded(part.args[1]))
        else:
            yield (), part


def inside(condition: Term) -> Term:
    """What a condition says under its quantifiers and premises."""
    while is_op(condition, "forall", "exists", "implies"):
        last = condition.args[-1]
        condition = last if condition.name == "implies" else opened(last, condition.free)[1]
    return condition


def split(condition: Term) -> list[Term]:
    """Conjuncts, also those under a universal quantifier and its premises."""
    match condition:
        case Op("and" | "true", parts):
            return [piece for part in parts for piece in split(part)]
        case Op("implies", (premise, conclusion)):
            return [Op("implies", premise, piece) for piece in split(conclusion)]
        case Op("forall", (Lam(variable, body),)):
            return [normal(Op("forall", Lam(variable, piece))) for piece in split(body)]
    return [condition]
