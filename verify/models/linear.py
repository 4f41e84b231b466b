"""Reading a comparison as an affine bound on one unknown, which may be any subterm."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from verify.logic.sorts import VEC
from verify.logic.terms import Num, Op, Term, is_op, subterms
from verify.logic.vocabulary.arithmetic import ZERO

RELATIONS = ("eq", "le", "lt")
# slope·v + offset, or ⟨slope, v⟩ + offset for a number that depends on a vector. None is zero.
Affine: TypeAlias = tuple[Term, Term | None]


@dataclass(frozen=True, eq=False)
class Bound:
    """0 ≤ slope·v + offset, or with < or == as `relation` says."""

    relation: str
    slope: Term
    offset: Term

    @property
    def edge(self) -> Term:
        """The value of the unknown at which the two sides are equal."""
        return -self.offset / self.slope


def excess(comparison: Term) -> Term:
    """The right side minus the left."""
    left, right = comparison.args
    return right if left is Num(0) else right - left


def bound_of(relation: str, term: Term, unknown: Term) -> Bound | None:
    """What it says of the unknown that 0 stands in this relation to the term."""
    if (parts := affine(term, unknown)) is None:
        return None
    nothing = ZERO if term.sort == VEC else Num(0)
    return Bound(relation, parts[0], nothing if parts[1] is None else parts[1])


def linear_parts(term: Term, unknown: Term) -> list[Term]:
    """The unknown and all that holds it, from the inside out; none if one of them is not linear."""
    moving: dict[Term, None] = {}
    for part in subterms(term, skip=lambda part: not unknown.free <= part.free):
        moves = [arg in moving for arg in part.args]
        if any(moves) and not _is_linear(part, moves):
            return []
        if any(moves) or part is unknown:
            moving[part] = None
    return list(moving)


def affine(term: Term, unknown: Term) -> Affine | None:
    """The term as an affine function of an unknown that it holds, if it is written as one."""
    if not (parts := linear_parts(term, unknown)):
        return None
    known: dict[Term, tuple[Term | None, Term | None]] = {unknown: (Num(1), None)}
    for part in parts[1:]:
        slopes, offsets = zip(*(known.get(arg, (None, arg)) for arg in part.args), strict=True)
        if is_op(part, "add", "sub", "neg"):
            known[part] = _sum(part.name, slopes), _sum(part.name, offsets)
            continue
        moving = 0 if part.args[0] in known else 1
        slope, offset, other = slopes[moving], offsets[moving], part.args[1 - moving]
        if unknown.sort == VEC and part.sort == VEC and part.args[moving].sort != VEC:
            return None  # such as ⟨u, v⟩·w, whose slope is a matrix
        name = "mul" if part.name == "dot" and unknown.sort == VEC else part.name
        known[part] = (
            Op(name, slope, other),
            None if offset is None else Op(part.name, offset, other),
        )
    slope, offset = known[term]
    return None if slope is None else (slope, offset)


def _is_linear(term: Term, moves: list[bool]) -> bool:
    if is_op(term, "mul", "dot"):
        return not all(moves)
    return not moves[1] if is_op(term, "div") else is_op(term, "add", "sub", "neg")


def _sum(name: str, parts: tuple[Term | None, ...]) -> Term | None:
    first, last = (None, *parts)[-2:]
    if last is None:
        return first
    if first is None:
        return last if name == "add" else -last
    return Op(name, first, last)
