"""The normal form in which theorems hold their terms.

Terms that differ only by β, η, the names of bound variables, notation or arithmetic on numerals
have the same normal form, so the rules compare formulas with `is`.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction

from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply, fresh, substitute
from verify.logic.terms import App, Lam, Num, Op, Term, operands, rebuild, subterms

NOTATION = frozenset({"ne", "ge", "gt", "natural", "between"})
_ARITHMETIC: dict[str, Callable[..., Fraction]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
}


def normal(term: Term) -> Term:
    if not term.args:
        return term
    known: Term | None = term.memo.get("normal")
    if known is None:
        if isinstance(term, Lam):
            known = _function(term)
        else:
            if not all(map(_is_known, term.args)):
                for part in operands(term, _is_known):
                    normal(part)
            known = _head(rebuild(term, tuple([normal(arg) for arg in term.args])))
        term.memo["normal"] = known.memo["normal"] = known
    return known


def _is_known(term: Term) -> bool:
    return not term.args or "normal" in term.memo


def _head(term: Term) -> Term:
    """Normalise a term whose children are normal."""
    match term:
        case App(Lam() as function, argument):
            return normal(apply(function, argument))
        case Op(name, args) if name in NOTATION and term.symbol.meaning is not None:
            return normal(term.symbol.at(term.symbol.meaning, args))
        case Op("dist", (x, y)) if x.sort in (REAL, VEC):
            return normal(Op("norm", x - y))
        case Op("norm", (x,)) if x.sort == REAL:
            return abs(x)
        case Op("dot", (x, y)) if x.sort == REAL:
            return _head(x * y)
        case Op("mul", (vector, number)) if vector.sort == VEC:
            return number * vector
        case Op("fst", (Op("pair", (part, _)),)) | Op("snd", (Op("pair", (_, part)),)):
            return part
        case Op(name, args) if name in _ARITHMETIC:
            values = [arg.value for arg in args if isinstance(arg, Num)]
            if len(values) == len(args) and not (name == "div" and values[1] == 0):
                return Num(_ARITHMETIC[name](*values))
    return term


def _function(term: Lam) -> Term:
    """A bound variable is named after the number of binders nested below it."""
    variable = term.variable
    if variable.name.startswith("#"):  # β may nest more binders, and they would want this name
        variable = fresh("%", variable.sort, term.free)
    body = normal(apply(term, variable))
    if isinstance(body, App) and body.argument is variable and variable not in body.function.free:
        return body.function
    bound = fresh(f"#{_binders(body)}", variable.sort, body.free)
    return Lam(bound, substitute(body, {variable: bound}))


def _binders(term: Term) -> int:
    for part in subterms(term, skip=lambda part: "binders" in part.memo):
        below = max([arg.memo["binders"] for arg in part.args], default=0)
        part.memo["binders"] = below + isinstance(part, Lam)
    return int(term.memo["binders"])
