"""Formulas in the shape that the searches read: and/or over le, lt, eq, ne and `integer`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from verify.logic.sorts import BOOL, VEC
from verify.logic.terms import Num, Op, Term, Var, is_op, subterms
from verify.logic.vocabulary.arithmetic import ZERO, dot
from verify.logic.vocabulary.logic import FALSE, TRUE, all_of, any_of

# slope·v + offset, or ⟨slope, v⟩ + offset for a number that depends on a vector. None is zero.
Affine: TypeAlias = tuple[Term, Term | None]

ONE = Num(1)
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


def excess(atom: Term) -> Term:
    """The right side minus the left."""
    left, right = atom.args
    return right if left is Num(0) else right - left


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


def affine(term: Term, variable: Var) -> Affine | None:
    """`term` as an affine function of `variable`, if it is written as one."""
    parts = [part for part in subterms(term) if variable in part.free]
    if not parts or not all(part is variable or _is_linear(part, variable) for part in parts):
        return None
    known: dict[Term, tuple[Term | None, Term | None]] = {variable: (ONE, None)}
    for part in parts:
        if part is variable:
            continue
        slopes, offsets = zip(*(known.get(arg, (None, arg)) for arg in part.args), strict=True)
        if is_op(part, "add", "sub", "neg"):
            known[part] = _sum(part.name, slopes), _sum(part.name, offsets)
            continue
        moving = 0 if variable in part.args[0].free else 1
        slope, offset, other = slopes[moving], offsets[moving], part.args[1 - moving]
        if variable.sort == VEC and part.sort == VEC and part.args[moving].sort != VEC:
            return None  # such as ⟨u, v⟩·w, whose slope is a matrix
        name = "mul" if part.name == "dot" and variable.sort == VEC else part.name
        known[part] = (
            Op(name, slope, other),
            None if offset is None else Op(part.name, offset, other),
        )
    slope, offset = known[term]
    return None if slope is None else (slope, offset)


def _is_linear(term: Term, variable: Var) -> bool:
    if is_op(term, "mul", "dot"):
        return not all(variable in arg.free for arg in term.args)
    if is_op(term, "div"):
        return variable not in term.args[1].free
    return is_op(term, "add", "sub", "neg")


def _sum(name: str, parts: tuple[Term | None, ...]) -> Term | None:
    first, last = (None, *parts)[-2:]
    if last is None:
        return first
    if first is None:
        return last if name == "add" else -last
    return Op(name, first, last)
