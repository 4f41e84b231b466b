"""The value of a rational expression at a point, in fractions. A vector is a tuple of them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from verify.logic.sorts import VEC
from verify.logic.terms import Lam, Num, Op, Term, Var, is_op, subterms

Value: TypeAlias = Any
DIMENSION = 3
# Larger powers and longer sums are not multiplied out.
MAX_EXPONENT = MAX_TERMS = 10_000

_POINTWISE: dict[str, Callable[..., Fraction]] = {
    "add": operator.add,
    "sub": operator.sub,
    "neg": operator.neg,
    "mul": operator.mul,
    "div": operator.truediv,
}


def dot(u: Value, v: Value) -> Fraction:
    return sum(map(operator.mul, u, v), Fraction(0))


def value(root: Term, point: Mapping[Var, Value]) -> Value:
    """Raises `ArithmeticError` where the term is undefined, or is no such expression."""
    values: dict[Term, Value] = {}
    for term in subterms(root, into=lambda part: is_op(part, *_POINTWISE, "dot", "pow")):
        match term:
            case Num(number):
                values[term] = number
            case Var():
                values[term] = point[term]
            case Op("zero"):
                values[term] = (Fraction(0),) * DIMENSION
            case Op("dot", (u, v)):
                values[term] = dot(values[u], values[v])
            case Op(name, parts) if name in _POINTWISE:
                values[term] = _pointwise(name, *(values[part] for part in parts))
            case Op("pow", (base, exponent)):
                values[term] = values[base] ** _whole(values[exponent], MAX_EXPONENT)
            case Op("sum", (low, high, Lam(index, body))):
                first, last = (_whole(value(end, point), MAX_TERMS) for end in (low, high))
                if first > last + 1:
                    raise ArithmeticError
                total = (Fraction(0),) * DIMENSION if term.sort == VEC else Fraction(0)
                for k in range(first, last + 1):
                    total = _pointwise("add", total, value(body, {**point, index: Fraction(k)}))
                values[term] = total
            case _:
                raise ArithmeticError
    return values[root]


def _pointwise(name: str, *values: Value) -> Value:
    if not any(isinstance(x, tuple) for x in values):
        return _POINTWISE[name](*values)
    spread = (x if isinstance(x, tuple) else (x,) * DIMENSION for x in values)
    return tuple(map(_POINTWISE[name], *spread))


def _whole(number: Fraction, limit: int) -> int:
    if number.denominator != 1 or abs(number) > limit:
        raise ArithmeticError
    return number.numerator
