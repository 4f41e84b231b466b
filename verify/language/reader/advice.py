"""What to tell a user whose statement parses but has no meaning."""

from __future__ import annotations

from collections.abc import Sequence

from lark import Token

from verify.language.reader.calls import SIGNATURES, noun
from verify.language.reader.context import FUNCTIONS, RESERVED
from verify.language.reader.syntax import MAX_SUGGESTED_LENGTH, Node, nearest, tokens_of
from verify.logic.sorts import BOOL
from verify.logic.terms import Term

_LACKING = "a .claims file does not have it"
_ELSEWHERE = {
    "E": "an expectation needs a random vector, as in random g: mean(m), variance(s)",
    "sum": "a sum needs a range, as in sum(a[k] for k in 1..5)",
    "ln": "write log for the natural logarithm",
    "pow": "write a^b",
    "exp2": "write 2^a",
    "log2": "write log(a)/log(2)",
    "log10": "write log(a)/log(10)",
    "log1p": "write log(1 + a)",
    "expm1": "write exp(a) - 1",
    "sqr": "write a^2 for a square, or sqrt(a) for a root",
    **dict.fromkeys(("sinh", "cosh", "tanh"), "write it with exp"),
    **dict.fromkeys(("sin", "cos", "tan", "arcsin", "arccos", "arctan"), _LACKING),
    **dict.fromkeys(("asin", "acos", "atan"), _LACKING),
    **dict.fromkeys(("sign", "sgn", "floor", "ceil", "det", "trace"), _LACKING),
    "argmax": "write argmin of the negated function",
}
# Declared as a variable, one of these would stand for any number.
_CONSTANTS = {
    "pi": "π is not built in; declare it with bounds: real pi, assume 3.14159 < pi < 3.1416",
    "e": "write exp(a) for e^a, and exp(1) for the number; declare it only if it is a variable",
    **dict.fromkeys(("inf", "infty", "infinity"), "every number is finite"),
}
# Each is near the name of a property, and means something else.
OTHER_PROPERTIES = {
    **dict.fromkeys(
        ("concave", "strongly_concave"), "declare the negative as convex, and write -f(x)"
    ),
    **dict.fromkeys(("nonconvex", "non_convex"), "without convex, a function need not be convex"),
    **dict.fromkeys(("nonsmooth", "non_smooth"), "without smooth, a function need not be smooth"),
    **dict.fromkeys(
        ("strictly_convex", "quasiconvex", "quasi_convex", "star_convex", "pseudoconvex"),
        "assume its inequality, with for all vector u, v at the end of the line",
    ),
    **dict.fromkeys(
        ("lipschitz_gradient", "lipschitz_smooth", "lipschitz_grad"), "write smooth(L)"
    ),
}


def unknown_name(name: str, known: set[str], *, called: bool = False) -> str:
    if name in FUNCTIONS:
        return f"{name} needs arguments; write {name}({SIGNATURES[name][0]})"
    if name in RESERVED:
        return f"{name} is a reserved word and cannot stand here"
    if called and name in _ELSEWHERE:
        return f"unknown function {name}; {_ELSEWHERE[name]}"
    if not called and name in _CONSTANTS:
        return f"unknown name {name}; {_CONSTANTS[name]}"
    if name.endswith("_") and name[:-1] in known:
        return f"unknown name {name}; write max({name[:-1]}, 0) for the positive part {name}+"
    for cut in range(1, min(len(name), MAX_SUGGESTED_LENGTH)):
        if name[:cut] in known and name[cut:] in known:
            return f"unknown name {name}; for a product write {name[:cut]}*{name[cut:]}"
    hint = nearest(name, [*sorted(known), *(FUNCTIONS if called else ())])
    example = f"function {name}: convex" if called else f"real {name} or vector {name}"
    return f"unknown name {name}" + (hint or f"; declare it first, as in {example}")


def no_operand(operand: Term, sign: Token) -> str:
    if operand.sort == BOOL:
        return f"{sign} needs numbers or vectors, not a statement; join statements with and, or"
    name = operand.name or "F"
    return f"{operand.name or 'this'} is {noun(operand.sort)}; write {name}(x)"


def comma_advice(arguments: Sequence[Node]) -> str:
    """A further clause for an error in a call that has a comma right between two digits."""
    tokens = (token for argument in arguments for token in tokens_of(argument))
    numbers = [token for token in tokens if token.type == "NUMBER" and token[0].isdigit()]
    starts, ends = {(n.start_pos or 0) - 1 for n in numbers}, {n.end_pos for n in numbers}
    return ". A decimal has a point, not a comma: write 0.5 for 0,5" if starts & ends else ""
