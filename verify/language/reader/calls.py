"""The functions that a file can call, and the checks on their arguments."""

from __future__ import annotations

from collections.abc import Sequence

from verify.language.reader.context import Context, Symbolic
from verify.logic.classes import CLASSES
from verify.logic.errors import InputError
from verify.logic.programs import spine
from verify.logic.sorts import BOOL, REAL, VEC, Fun, Sort
from verify.logic.symbols import domains
from verify.logic.terms import App, Lam, Num, Op, Term, is_op, subterms
from verify.logic.vocabulary.arithmetic import ZERO
from verify.logic.vocabulary.operators import OPERATOR

FUNCTION, SET = Fun(VEC, REAL), Fun(VEC, BOOL)
_NOUNS = {
    REAL: "a number",
    VEC: "a vector",
    BOOL: "a statement",
    FUNCTION: "a function",
    SET: "a set",
    OPERATOR: "an operator",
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
    "transpose": ("A", (OPERATOR,)),
}
_INSTEAD = {
    ("abs", VEC): "write norm(x) for a vector",
    ("norm", REAL): "write abs(a) for a number",
    ("dot", REAL): "write a*b to multiply by a number",
}


def noun(sort: Sort) -> str:
    return _NOUNS.get(sort, "a function of other arguments")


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
            raise InputError(f"{name} needs {noun(sort)} here, not {noun(term.sort)}; {advice}")
    return terms


def applied(name: str, function: Term, arguments: Sequence[Term]) -> Term:
    """A function or an operator at its arguments, or membership of a set."""
    if function.sort.kind != "Fun":
        kind = noun(function.sort)
        raise InputError(f"{name} is {kind}, not a function; for a product write {name}*(…)")
    sorts = domains(function.sort)
    usage = ", ".join("x" if sort == VEC else "t" for sort in sorts)
    return function(*checked(name, usage, sorts, arguments))


def built_in(name: str, arguments: Sequence[Term], context: Context) -> Term:
    if name == "argmin" and len(arguments) == 2 and arguments[1].sort == SET:
        return Op("argmin_on", *checked(name, "f, C", (FUNCTION, SET), arguments))
    terms = checked(name, *SIGNATURES[name], arguments)
    if name == "transpose":
        if terms[0] not in context.transposes:
            raise InputError("transpose needs a matrix; declare one with matrix A")
        return context.transposes[terms[0]]
    if name not in ("grad", "prox"):
        return Op(name, *terms)
    if name == "grad" and has_gradient(terms[0], context):
        return Op(name, *terms)
    head = spine(terms[0])[0]
    is_defined = isinstance(head, Lam) or "defined" in context.classes[head]
    if not (is_defined or has(head, "is_convex", context)):
        wanted = "convex or smooth(L)" if name == "grad" else "convex"
        raise InputError(f"{name} needs {head.name.removesuffix('[]')} to be declared {wanted}")
    if name == "grad" and context.draws(terms[1]):
        raise Symbolic
    return Op("subgrad" if name == "grad" else name, *terms)


def choice(arguments: Sequence[Term]) -> Term:
    """`if(condition, a, b)`."""
    sort = next((term.sort for term in arguments[1:] if term.sort != REAL), REAL)
    sorts = (BOOL, sort, sort) if sort in (REAL, VEC, BOOL) else (BOOL, REAL, REAL)
    return Op("ite", *checked("if", "condition, a, b", sorts, arguments))


def has(function: Term, quality: str, context: Context) -> bool:
    words = context.classes[function] & CLASSES.keys()
    return any(getattr(CLASSES[word], quality) for word in words)


def has_gradient(function: Term, context: Context) -> bool:
    """Whether `grad` means the gradient: by a property, or since a formula has no kink."""
    pending, seen = [function], {function}
    while pending:
        function = pending.pop()
        if not isinstance(function, Lam) or has(function, "has_gradient", context):
            if not has(spine(function)[0], "has_gradient", context):
                return False
            continue
        varying = _varying(function)
        if is_op(function.body, "norm") or any(_is_a_kink(p, function.variable) for p in varying):
            return False
        called = {p.function for p in varying if isinstance(p, App) and p.function.sort == FUNCTION}
        pending += called - seen
        seen |= called
    return True


def _varying(function: Lam) -> list[Term]:
    return list(subterms(function.body, skip=lambda part: function.variable not in part.free))


def _is_a_kink(part: Term, variable: Term) -> bool:
    is_a_square = is_op(part, "pow") and part.args[1] is Num(2)
    has_a_norm = any(is_op(arg, "norm") and variable in arg.free for arg in part.args)
    is_piecewise = is_op(part, "abs", "min", "max", "least", "greatest", "ite")
    return is_piecewise or (has_a_norm and not is_a_square)
