"""Formulas in the shape that the searches read: and/or over le, lt, eq, ne and `integer`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

from verify.logic.sorts import BOOL, VEC
from verify.logic.terms import Num, Op, Term, is_op, subterms
from verify.logic.vocabulary.arithmetic import ZERO, dot
from verify.logic.vocabulary.logic import FALSE, TRUE, all_of, any_of

T = TypeVar("T")

# Enough to see the terms of a written sum; all of them could be exponentially many.
SUMMAND_DEPTH = 6


class Unsupported(Exception):
    """The claim is outside the fragment that a search understands."""


def polarised(formula: Term, truth: bool = True) -> Term:
    """A formula without negation that says that `formula` has this truth value."""
    match formula:
        case Op("true" | "false" as name, ()):
            return TRUE if (name == "true") == truth else FALSE
        case Op("not", (part,)):
            return polarised(part, not truth)
        case Op("and" | "or" as name, parts):
            join = all_of if (name == "and") == truth else any_of
            return join(*(polarised(part, truth) for part in parts))
        case Op("implies", (premise, conclusion)):
            return polarised(~premise | conclusion, truth)
        case Op("eq" | "ne" as name, (a, b)) if a.sort == BOOL:
            return polarised((a & b) | (~a & ~b), truth == (name == "eq"))
        case Op("eq" | "ne" as name, (a, b)):
            if (name == "eq") == truth:
                return a == b
            return Num(0) < dot(a - b, a - b) if a.sort == VEC else a != b
        case Op("le", (a, b)) | Op("ge", (b, a)):
            return a <= b if truth else b < a
        case Op("lt", (a, b)) | Op("gt", (b, a)):
            return a < b if truth else b <= a
        case Op("integer", _):
            return formula if truth else ~formula
    raise Unsupported(formula.name)


def bottom_up(term: Term, known: dict[Term, T], step: Callable[[Term], T]) -> T:
    """What `step` gives for a term, once `known` has it for each part that is no formula."""
    if term not in known:
        for part in subterms(term, skip=known.__contains__):
            if part not in known and part.sort != BOOL:
                known[part] = step(part)
    return known[term]


def summands(term: Term, sign: int = 1, depth: int = SUMMAND_DEPTH) -> Iterator[tuple[int, Term]]:
    if depth and is_op(term, "add", "sub", "neg"):
        *first, last = term.args
        for part in first:
            yield from summands(part, sign, depth - 1)
        yield from summands(last, sign if term.name == "add" else -sign, depth - 1)
    else:
        yield sign, term


def factors(term: Term) -> list[Term]:
    """Terms, one of which has to vanish for `term` to vanish."""
    found: dict[Term, None] = {}
    pending = [term]
    for part in pending:
        if is_op(part, "mul"):
            pending += [arg for arg in part.args if not any(arg is seen for seen in pending)]
        elif is_op(part, "pow", "sqrt", "abs", "neg", "div", "norm"):
            pending.append(part.args[0])
        elif is_op(part, "log"):
            pending.append(part.args[0] - 1)
        elif part.free:
            found[part] = None
    return list(found)


def is_zero(term: Term) -> Term:
    return term == (ZERO if term.sort == VEC else 0)
