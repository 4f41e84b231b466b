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
from verify.logic.terms import App, Lam, Num, Op, Term, Var, is_op, rebuild, subterms

NOTATION = frozenset({"ne", "ge", "gt", "natural", "between"})
_ARITHMETIC: dict[str, Callable[..., Fraction]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
}


def normal(term: Term) -> Term:
    if not _is_known(term):
        for part in subterms(term, under_binders=False, skip=_is_known):
            if isinstance(part, Lam):
                known = _function(part)
            else:
                known = _head(rebuild(part, tuple([normal(arg) for arg in part.args])))
            part.memo["normal"] = known.memo["normal"] = known
    result: Term = term.memo.get("normal", term)
    return result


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
    if (whole := _chain(term)) is not None:
        return whole
    variable = term.variable
    if variable.name.startswith("#"):  # β may nest more binders, and they would want this name
        variable = fresh("%", variable.sort, term.free)
    body = normal(apply(term, variable))
    if isinstance(body, App) and body.argument is variable and variable not in body.function.free:
        return body.function
    bound = fresh(f"#{_binders(body)}", variable.sort, body.free)
    return Lam(bound, substitute(body, {variable: bound}))


def _chain(term: Lam) -> Term | None:
    """x ↦ ∀y. ∀z. …, with the outer variables renamed together, which is only quicker.

    None unless there are several, and no name of a bound variable can be in the way.
    """
    outer: dict[Var, None] = {}
    while is_op(term.body, "forall") and isinstance(inner := term.body.args[0], Lam):
        if term.variable in outer or _is_known(inner):
            break
        outer[term.variable], term = None, inner
    if len(outer) < 2 or any(variable.name.startswith("#") for variable in (*outer, *term.free)):
        return None
    result = normal(term)
    numbered = enumerate(reversed(outer), start=_binders(result))
    bound = {variable: Var(f"#{number}", variable.sort) for number, variable in numbered}
    result = substitute(result, bound)
    for variable in bound.values():
        result = Lam(variable, Op("forall", result))
    return result


def _binders(term: Term) -> int:
    for part in subterms(term, skip=lambda part: "binders" in part.memo):
        below = max([arg.memo["binders"] for arg in part.args], default=0)
        part.memo["binders"] = below + isinstance(part, Lam)
    return int(term.memo["binders"])
