"""Comparisons of numbers without variables, decided exactly or by mpmath's enclosures."""

from __future__ import annotations

import operator
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any

from verify.kernel import intervals, numbers
from verify.kernel.errors import Imprecise, Undecided
from verify.kernel.normal import normal
from verify.logic.sorts import BOOL, REAL
from verify.logic.terms import Num, Op, Term, is_op, subterms

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "and": lambda *truths: all(truths),
    "or": lambda *truths: any(truths),
    "not": operator.not_,
    "implies": lambda premise, conclusion: conclusion or not premise,
    "integer": numbers.is_integer,
    "le": numbers.at_most,
    "lt": numbers.less,
    "eq": numbers.same,
    "add": operator.add,
    "sub": operator.sub,
    "neg": operator.neg,
    "mul": lambda a, b: numbers.tame(a * b),
    "div": lambda a, b: numbers.tame(a * numbers.reciprocal(b)),
    "pow": numbers.power,
    "sqrt": numbers.sqrt,
    "exp": numbers.exp,
    "log": numbers.log,
    "abs": numbers.absolute,
    "min": lambda a, b: -numbers.maximum(-a, -b),
    "max": numbers.maximum,
    "ceil": numbers.ceil,
}


def confirms(formula: Term) -> bool:
    """Whether a formula that compares numbers is defined and true."""
    for bits in intervals.PRECISIONS:
        try:
            with intervals.at_precision(bits):
                return _value(formula) is True
        except Undecided as doubt:
            if not isinstance(doubt, Imprecise):
                break
    return False


def enclosure(term: Term) -> tuple[Fraction, Fraction]:
    """Raises `ArithmeticError` unless the term is sure to be defined, and of a size to write."""
    with suppress(Undecided):
        value = _value(term)
        return (value, value) if type(value) is Fraction else numbers.enclose(value).ends()
    raise ArithmeticError


def _value(root: Term) -> Any:
    """A number or a truth value. Raises `Undecided` unless that of each part is sure."""
    values: dict[Term, Any] = {}
    for term in subterms(root, into=lambda part: is_op(part, *_OPERATIONS)):
        match term:
            case Num(value):
                values[term] = value
            case Op("eq", (left, _)) if left.sort == BOOL:
                raise Undecided("only numbers are compared")
            case Op("pow", (Op("sqrt", (square,)), Num(2))):  # which stays exact
                values[term] = values[square]
            case Op(name, parts) if name in _OPERATIONS:
                values[term] = _OPERATIONS[name](*(values[part] for part in parts))
            case Op("ite", (test, then, otherwise)):
                values[term] = _value(then if _value(test) else otherwise)
            case Op(_, parts) if term.symbol.meaning is not None and term.sort in (BOOL, REAL):
                values[term] = _value(normal(term.symbol.at(term.symbol.meaning, parts)))
            case _:
                raise Undecided("this is no number without variables")
    return values[root]
