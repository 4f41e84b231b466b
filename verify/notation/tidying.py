"""A term without the clutter that substitution leaves, such as `0 + 1*x`. For display only."""

from __future__ import annotations

from verify.logic.affine import tidy
from verify.logic.programs import arity, spine
from verify.logic.sorts import REAL
from verify.logic.terms import App, Num, Op, Term, is_op, rebuild, subterms
from verify.logic.vocabulary.arithmetic import ZERO


def tidied(term: Term, kept: frozenset[Term] = frozenset()) -> Term:
    """An equal term, wherever the given one is defined. Parts in `kept` stay as they are."""
    done: dict[Term, Term] = {}
    for part in subterms(term, skip=kept.__contains__):
        whole = rebuild(part, tuple(done.get(arg, arg) for arg in part.args))
        done[part] = _element(whole) if isinstance(whole, App) else _operation(whole)
    return done.get(term, term)


def _element(term: App) -> Term:
    """`x[k]` for `x[k + 1 - 1]`."""
    family, indices = spine(term)
    is_index = len(indices) <= arity(family) and term.argument.sort == REAL
    return App(term.function, tidy(term.argument)) if is_index else term


def _operation(term: Term) -> Term:
    match term:
        case Op("add" | "sub", (a, b)) if _is_zero(b):
            return a
        case Op("add", (a, b)) if _is_zero(a):
            return b
        case Op("sub", (a, b)) if _is_zero(a):
            return _negated(b)
        case Op("add" | "sub" as name, (a, b)) if _is_negative(b):
            return a - _negated(b) if name == "add" else a + _negated(b)
        case Op("mul" | "dot", args) if any(map(_is_zero, args)):
            return Num(0) if term.sort == REAL else ZERO
        case Op("dot", (a, b)) if a.sort == REAL:
            return a**2 if a is b else _operation(a * b)
        case Op("neg", (Num() as a,)):
            return _negated(a)
        case Op("div", (Num(a), Num(b))) if b:
            return Num(a / b)
        case Op("mul", (Num(a), Num(b))):
            return Num(a * b)
        case Op("mul", (a, Num() as b)) if a.sort == REAL:
            return _operation(b * a)
        case Op("mul", (Num(1), a)) | Op("div" | "pow", (a, Num(1))):
            return a
        case Op("mul", (Num(-1), a)):
            return _negated(a)
        case Op("mul", (Num(a), Op("mul", (Num(b), rest)))):
            return _operation(Num(a * b) * rest)
        case Op("mul", (a, b)) if a is b:
            return a**2
        case Op("norm" | "abs" as name, (Op("neg", (a,)),)):
            return _operation(Op(name, a))
        case Op("norm", (a,)) if a.sort == REAL:
            return abs(a)
        case Op("pow", (Op("abs", (a,)), Num(2))):
            return a**2
        case Op("not", (Op("eq", (a, b)),)):
            return a != b
    return term


def _is_zero(term: Term) -> bool:
    return is_op(term, "zero") or term is Num(0)


def _is_negative(term: Term) -> bool:
    """Whether the term is written with a leading minus sign."""
    first = term.args[0] if is_op(term, "mul") else term
    return is_op(term, "neg") or (isinstance(first, Num) and first.value < 0)


def _negated(term: Term) -> Term:
    match term:
        case Op("neg", (a,)):
            return a
        case Num(value):
            return Num(-value)
        case Op("mul", (Num(value), rest)):
            return _operation(Num(-value) * rest)
    return -term
