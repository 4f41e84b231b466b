"""Reading normal formulas for what they ask of one variable."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from verify.kernel.normal import normal
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply, fresh
from verify.logic.terms import Lam, Num, Op, Term, Var, conjuncts, is_op
from verify.logic.vocabulary.arithmetic import ZERO

RELATIONS = ("le", "lt", "eq")
# A coefficient, which is a number, and a remainder of the same sort as the variable.
Affine: TypeAlias = tuple[Term, Term]


@dataclass(frozen=True, eq=False)
class Bound:
    """coefficient·unknown + rest ⋈ 0, where ⋈ is one of `RELATIONS`."""

    relation: str
    coefficient: Term
    rest: Term


def nothing(like: Term) -> Term:
    return ZERO if like.sort == VEC else Num(0)


@lru_cache(maxsize=4096)
def affine(term: Term, unknown: Term) -> Affine | None:
    """The term as coefficient·unknown + rest, with neither part depending on the unknown."""
    if term is unknown:
        return Num(1), nothing(term)
    if not unknown.free <= term.free or not _contains(term, unknown):
        return Num(0), term
    if term.sort != unknown.sort or not is_op(term, "add", "sub", "neg", "mul", "div"):
        return None
    parts = [affine(arg, unknown) for arg in term.args]
    if None in parts:
        return None
    (a, b), (c, d) = (part for part in (parts[0], parts[-1]) if part)
    if term.name == "neg":
        return normal(-a), normal(-b)
    if term.name in ("add", "sub"):
        return normal(Op(term.name, a, c)), normal(Op(term.name, b, d))
    if not _contains(term.args[1], unknown):
        return normal(Op(term.name, a, d)), normal(Op(term.name, b, d))
    if term.name == "mul" and not _contains(term.args[0], unknown):
        return normal(b * c), normal(b * d)
    return None


@lru_cache(maxsize=4096)
def _contains(term: Term, part: Term) -> bool:
    if term is part or not part.free <= term.free:
        return term is part
    return isinstance(part, Var) or any(_contains(arg, part) for arg in term.args)


def positive(condition: Term) -> Term:
    """A negated inequality as the opposite one."""
    match condition:
        case Op("not", (Op("le" | "lt" as relation, (left, right)),)):
            return Op("lt" if relation == "le" else "le", right, left)
    return condition


def bound_on(condition: Term, unknown: Term) -> Bound | None:
    """The condition as an affine constraint on a variable or on any other subterm."""
    condition = positive(condition)
    if not is_op(condition, *RELATIONS) or condition.args[0].sort != unknown.sort:
        return None
    left, right = condition.args
    parts = affine(left - right, unknown) if unknown.sort in (REAL, VEC) else None
    return Bound(condition.name, *parts) if parts and parts[0] is not Num(0) else None


def bound_through(condition: Term, unknown: Var, through: Term | None) -> Bound | None:
    """An affine constraint on the subterm `through`, if that is all it says of the unknown."""
    bound = None if through is None else bound_on(condition, through)
    return bound if bound and unknown not in bound.coefficient.free | bound.rest.free else None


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


def quantified(condition: Term) -> tuple[Var, Term] | None:
    """The variable and the body of a universal statement."""
    return opened(condition.args[0]) if is_op(condition, "forall") else None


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
