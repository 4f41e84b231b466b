"""What to tell a user whose statement parses but has no meaning."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lark import Token

from verify.language.reader.calls import NOUNS, SIGNATURES
from verify.language.reader.context import FUNCTIONS, RESERVED
from verify.language.reader.syntax import MAX_SUGGESTED_LENGTH, Node, nearest
from verify.logic.sorts import BOOL
from verify.logic.terms import Term

_ELSEWHERE = {
    "E": "an expectation needs a random vector, as in random g: mean(m), variance(s)",
    "sum": "a sum needs a range, as in sum(a[k] for k in 1..5)",
    "ln": "write log for the natural logarithm",
    "pow": "write a^b",
}


def unknown_name(name: str, known: set[str], *, called: bool = False) -> str:
    if name in FUNCTIONS:
        return f"{name} needs arguments; write {name}({SIGNATURES[name][0]})"
    if name in RESERVED:
        return f"{name} is a reserved word and cannot stand here"
    if called and name in _ELSEWHERE:
        return f"unknown function {name}; {_ELSEWHERE[name]}"
    for cut in range(1, min(len(name), MAX_SUGGESTED_LENGTH)):
        if name[:cut] in known and name[cut:] in known:
            return f"unknown name {name}; for a product write {name[:cut]}*{name[cut:]}"
    hint = nearest(name, [*sorted(known), *(FUNCTIONS if called else ())])
    example = f"function {name}: convex" if called else f"real {name} or vector {name}"
    return f"unknown name {name}" + (hint or f"; declare it first, as in {example}")


def no_operand(operand: Term, sign: Token) -> str:
    if operand.sort == BOOL:
        return f"{sign} needs numbers or vectors, not a statement; join statements with and, or"
    return f"{operand.name} is {NOUNS[operand.sort]}; write {operand.name}(x)"


def comma_advice(arguments: Sequence[Node]) -> str:
    """A further clause for an error in a call that has a comma right between two digits."""
    starts, ends = set(), set()
    for argument in arguments:
        for token in argument.scan_values(lambda value: getattr(value, "type", "") == "NUMBER"):
            if re.match(r"\d", token):
                starts.add(token.start_pos - 1)
                ends.add(token.end_pos)
    return ". A decimal has a point, not a comma: write 0.5 for 0,5" if starts & ends else ""
