"""The functions that a file can call, and the checks on their arguments."""

from __future__ import annotations

from collections.abc import Sequence

from verify.language.reader.context import Context
from verify.logic.classes import CLASSES
from verify.logic.errors import InputError
from verify.logic.sorts import BOOL, REAL, VEC, Fun, Sort
from verify.logic.terms import App, Lam, Num, Op, Term
from verify.logic.vocabulary.arithmetic import ZERO

FUNCTION, SET = Fun(VEC, REAL), Fun(VEC, BOOL)
NOUNS = {
    REAL: "a number",
    VEC: "a vector",
    BOOL: "a statement",
    FUNCTION: "a function",
    SET: "a set",
}
SIGNATURES: dict[str, tuple[str, tuple[Sort, ...]]] = {
    "dot": ("x, y", (VEC, VEC)),
    "norm": ("x", (VEC,)),
    **dict.fromkeys(("abs", "sqrt", "exp", "log"), ("a", (REAL,))),
    **dict.fromkeys(("min", "max"), ("a, b, …", (REAL, REAL))),
    "grad": ("f, x", (FUNCTION, VEC)),
    "argmin": ("f", (FUNCTION,)),
    "prox": ("f, t, x", (FUNCTION, REAL, VEC)),
    "project": ("C, x", (SET, VEC)),
}
_INSTEAD = {
    ("abs", VEC): "write norm(x) for a vector",
    ("norm", REAL): "write abs(a) for a number",
    ("dot", REAL): "write a*b to multiply by a number",
}


def fitted(term: Term, sort: Sort) -> Term:
    """The term, or the zero vector for a 0 that stands where a vector does."""
    return ZERO if sort == VEC and isinstance(term, Num) and term.value == 0 else term


def checked(name: str, usage: str, sorts: Sequence[Sort], arguments: Sequence[Term]) -> list[Term]:
    if len(arguments) != len(sorts):
        count = f"{len(sorts)} argument{'' if len(sorts) == 1 else 's'}"
        raise InputError(f"{name} takes {count}, not {len(arguments)}; write {name}({usage})")
    terms = [fitted(term, sort) for term, sort in zip(arguments, sorts, strict=True)]
    for term, sort in zip(terms, sorts, strict=True):
        if term.sort != sort:
            advice = _INSTEAD.get((name, term.sort), f"write {name}({usage})")
            raise InputError(f"{name} needs {NOUNS[sort]} here, not {NOUNS[term.sort]}; {advice}")
    return terms


def applied(name: str, function: Term, arguments: Sequence[Term]) -> Term:
    """A declared function at a point, or membership of a declared set."""
    if function.sort.kind != "Fun":
        noun = NOUNS[function.sort]
        raise InputError(f"{name} is {noun}, not a function; for a product write {name}*(…)")
    return App(function, *checked(name, "x", [VEC], arguments))


def built_in(name: str, arguments: Sequence[Term], context: Context) -> Term:
    terms = checked(name, *SIGNATURES[name], arguments)
    if name not in ("grad", "prox"):
        return Op(name, *terms)
    function, classes = terms[0].name, [CLASSES[word] for word in context.classes[terms[0]]]
    if name == "grad" and any(record.has_gradient for record in classes):
        return Op(name, *terms)
    if not any(record.is_convex for record in classes):
        wanted = "convex or smooth(L)" if name == "grad" else "convex"
        raise InputError(f"{name} needs {function} to be declared {wanted}")
    if name == "grad" and context.draws(terms[1]):
        cause = f"a subgradient at a random point is not supported; declare {function} smooth(L)"
        raise InputError(cause)
    return Op("subgrad" if name == "grad" else name, *terms)


def expectation(arguments: Sequence[Term], context: Context) -> Term:
    """The mean over all the random vectors in the argument, which are independent."""
    if len(arguments) != 1 or arguments[0].sort not in (REAL, VEC):
        raise InputError("E takes one number or vector; write E(norm(g)^2) <= s")
    term = arguments[0]
    for draw in reversed(context.draws(term)):
        term = Op("E", context.laws[draw], Lam(draw, term))
    return term
