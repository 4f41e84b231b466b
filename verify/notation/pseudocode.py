"""The lines of an algorithm as a `.claims` file has them, with its blocks indented."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from verify.logic.programs import Loop, stem
from verify.logic.sorts import BOOL, REAL, VEC, Fun
from verify.logic.terms import Lam, Op, Term, conjuncts, is_op
from verify.logic.vocabulary.algorithms import LOOPS, PIECES

KEYWORDS = {
    REAL: "real",
    VEC: "vector",
    Fun(VEC, REAL): "function",
    Fun(VEC, BOOL): "set",
    Fun(VEC, VEC): "operator",
}


class Row(NamedTuple):
    """A loop, or a line. A declaration has the `properties` that the next lines give it."""

    depth: int
    term: Term
    loop: Loop | None = None
    properties: tuple[Term, ...] = ()


def is_line(term: Term) -> bool:
    return is_op(term, *PIECES) or (is_op(term, *LOOPS) and isinstance(term.args[-1], Lam))


def rows(term: Term, depth: int = 0) -> Iterator[Row]:
    if not (is_op(term, *LOOPS) and is_line(term)):
        yield Row(depth, term, None, tuple(conjuncts(term.args[1])) if is_op(term, "draws") else ())
        return
    loop, body = Loop.opened(term)
    yield Row(depth, term, loop)
    parts = conjuncts(body)
    while parts:
        part, has = parts.pop(0), list[Term]()
        while is_op(part, "declares") and parts and _describes(parts[0], part.args[0]):
            has.append(parts.pop(0))
        yield from [Row(depth + 1, part, None, tuple(has))] if has else rows(part, depth + 1)


def _describes(formula: Term, subject: Term) -> bool:
    is_about = isinstance(formula, Op) and bool(formula.args) and formula.args[0] is subject
    return (
        is_about
        and subject.sort.kind == "Fun"
        and not is_line(formula)
        and formula.name != "adjoint"
    )


def property_name(has: Term) -> str:
    return "convex" if has.name == "convex_set" else has.name.removeprefix("has_")


def family_name(variable: Term) -> str:
    """A sequence of choices has a name that no user could have taken."""
    return stem(variable).partition("@")[0]


def parameters(value: Term) -> tuple[list[Term], Term]:
    found: list[Term] = []
    while isinstance(value, Lam):
        found, value = [*found, value.variable], value.body
    return found, value
