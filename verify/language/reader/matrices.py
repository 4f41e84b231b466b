"""Arithmetic with matrices. A sum or a product of them is a map that is written out."""

from __future__ import annotations

from collections.abc import Callable

from verify.language.reader.context import Context
from verify.logic.errors import InputError
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply, fresh
from verify.logic.terms import Lam, Op, Term


def combined(name: str, left: Term, right: Term, context: Context) -> Term | None:
    """The result of an operation, or None if neither side is a matrix."""
    transposes = context.transposes
    if left not in transposes and right not in transposes:
        return None
    both = left in transposes and right in transposes

    def matrix(action: Callable[[Term, Term, Term], Term], *, swap: bool = False) -> Term:
        x = fresh("x", VEC, left.free | right.free)
        turned = [transposes.get(side, side) for side in (left, right)]
        result = Lam(x, action(left, right, x))
        first, second = turned[::-1] if swap else turned
        transposes[result] = Lam(x, action(first, second, x))
        transposes[transposes[result]] = result
        return result

    if name == "mul" and right.sort == VEC:
        return apply(left, right)
    if name == "mul" and both:
        return matrix(lambda a, b, x: apply(a, apply(b, x)), swap=True)
    if name in ("add", "sub") and both:
        return matrix(lambda a, b, x: Op(name, apply(a, x), apply(b, x)))
    if name == "mul" and left.sort == REAL:
        return matrix(lambda a, b, x: a * apply(b, x))
    if name in ("mul", "div") and right.sort == REAL:
        return matrix(lambda a, b, x: Op(name, apply(a, x), b))
    raise InputError("a matrix can multiply a vector or a matrix, be scaled, and be added to one")
