"""Parsing one statement, and saying what to write instead of one that does not parse."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import Any, Protocol

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from verify.language.reader.source import KEYWORDS, Statement
from verify.logic.errors import InputError

# Longer words are no slips of the finger, and comparing them takes quadratic time.
MAX_SUGGESTED_LENGTH = 60

_STARTS = (*KEYWORDS, "set", "random", "erratum")
_LATEX = {
    **dict.fromkeys(("le", "leq", "leqslant"), "<="),
    **dict.fromkeys(("ge", "geq", "geqslant"), ">="),
    **dict.fromkeys(("ne", "neq"), "!="),
    **dict.fromkeys(("cdot", "times"), "*"),
    **dict.fromkeys(("frac", "dfrac", "tfrac"), "(a)/(b)"),
    **dict.fromkeys(("|", "lVert", "rVert", "Vert"), "norm(x)"),
    **dict.fromkeys(("langle", "rangle", "top"), "dot(x, y)"),
    **dict.fromkeys(("left", "right", "big", "Big"), "a plain bracket"),
    **dict.fromkeys(("mathbb", "mathbf", "mathrm", "text", "operatorname"), "the plain name"),
    "nabla": "grad(f, x)",
    "sqrt": "sqrt(x)",
    "sum": "sum(a[k] for k in 1..5)",
}
# What the text before the error ends with, what the rest starts with, and the advice.
_HABITS = (
    (r"\d", r",\d", "a comma does not belong in a number; write 0.5 for 0,5 and 1000 for 1,000"),
    (r"\d", r"(\s+|_|')\d", "write a number without gaps, or put an operator between two numbers"),
    (r"", r"=<", "write <= for at most"),
    (r"", r"=>|==>|⇒|⟹|→", "write >= for at least; for an implication, assume its premise"),
    (r"-", r">", "for an implication, assume its premise"),
    (r"<", r">", "write != for not equal"),
    (r"", r"~=", "write != for not equal"),
    (r"/", r"=", "write != for not equal"),
    (r"", r"&", "write and"),
    (r"", r"\|\| ", "write or"),
    (r"\d", r"\.\d", "a number has one decimal point, and no mark between thousands"),
    (r"", r"[{}$]", "LaTeX is not read; use round brackets, as in x^(n + 1), and no $"),
    (r"", r"[ᵀ⊤]", "write dot(x, y) for an inner product"),
    (r"", r"<[^<>,=]+,[^<>=]+>", "write dot(x, y) or ⟨x, y⟩ for an inner product"),
    (r"\^", r"\*", "a name cannot hold a star; write x_star"),
    (r"", r"[¼-¾⅐-⅞]", "write a fraction with a slash, as in 1/2"),
    (r"", r"[²³¹⁰-ⁿʰ-˿ᴬ-ᵡ]", "write this power with ^ and brackets, as in x^(n + 1)"),
    (r"", r"%", "write a percentage as a number, as in 0.05; a comment starts with #"),
    (r"/", r"/", "a comment starts with #, and division is a single /"),
    (r"", r";", "write one statement on each line, with no semicolon"),
)
_EXPECTED = {
    "NUMBER": "a number, a name or a bracket",
    "LABEL": "the name of a claim, made of letters, digits, -, _ and .",
    "STRING": 'an explanation in quotes, "like this"',
    "NAME": "a name",
    "_DEFINE": "=",
    "SIGN": "an operator",
    "_COLON": ":",
    "_IN": "in",
    "_LPAR": "(",
}
_OPERAND = re.compile(r"[\w.']+|[(‖⟨∇√]")


class Node(Protocol):
    """A syntax tree. The rule named in `data` fixes which children are tokens, trees or None."""

    data: str
    children: list[Any]

    def scan_values(self, pred: Callable[[Any], bool]) -> Iterator[Any]: ...


class Refusal(Exception):
    """A cause at an offset in the statement that is being read."""

    def __init__(self, cause: str, at: Node | Token) -> None:
        super().__init__(cause)
        while not isinstance(at, Token):
            at = at.children[0]
        self.cause, self.offset = cause, at.start_pos or 0


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("claims.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", maybe_placeholders=True)


def parse(statement: Statement) -> Node:
    try:
        return _parser().parse(statement.text)
    except (UnexpectedToken, UnexpectedCharacters) as error:
        ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        offset = len(statement.text) if ended else error.pos_in_stream or 0
        expected = error.interactive_parser.accepts()  # type: ignore[no-untyped-call]
    cause = _diagnosis(statement.text[:offset], statement.text[offset:], expected)
    raise InputError(cause, statement.location(offset))


def nearest(name: str, known: Iterable[str]) -> str:
    """The clause that suggests the nearest of the known names, if any is near."""
    if len(name) > MAX_SUGGESTED_LENGTH:
        return ""
    folded = {other.casefold(): other for other in known}
    close = get_close_matches(name.casefold(), folded, n=1)
    return f"; did you mean {folded[close[0]]}?" if close else ""


def _diagnosis(before: str, rest: str, expected: set[str]) -> str:
    last, gap = before.rstrip()[-1:], before[len(before.rstrip()) :]
    if command := re.match(r"\\([A-Za-z]+|.?)", rest):
        plain = _LATEX.get(command[1], command[1] if command[1].isalpha() else "plain text")
        return f"LaTeX commands are not read; write {plain} for {command[0]}"
    word = _OPERAND.match(rest)
    if not last:
        starts = f"a line starts with one of {', '.join(_STARTS)}"
        if word and word[0] in ("repair", "assuming"):
            return f"{word[0]} continues an erratum; indent this line"
        hint = nearest(word[0], _STARTS) if word else ""
        return starts + (hint or "; indent a line to continue the one above")
    if word and "\n" in gap and word[0] in _STARTS:
        return f"an indented line continues the one above; unindent this {word[0]} line"
    for ending, start, advice in _HABITS:
        if re.match(ending, last) and (re.match(start, rest) or re.match(start, gap + rest)):
            return advice
    if rest.startswith("=") and "RELATION" in expected:
        return "a single = only defines a let; write == for an equation"
    if word and "TIMES" in expected:
        left = re.split(r"[^\w.']", before.rstrip()[-MAX_SUGGESTED_LENGTH:])[-1] or f"…{last}"
        right = word[0] if word[0][0].isalnum() else f"{word[0]}…"
        if left in ("grad", "norm", "abs", "sqrt", "exp", "log", "argmin"):
            return f"write {left}({'f, x' if left == 'grad' else right}), with brackets"
        return f"an operator is missing; for a product write {left}*{right}"
    wanted = next((words for kind, words in _EXPECTED.items() if kind in expected), "")
    if "_COMMA" in expected and "SIGN" not in expected:
        wanted = "a comma or a colon" if "_COLON" in expected else "a comma"
    if not rest:
        return f"the statement ends too early; expected {wanted or 'more'}"
    return f"unexpected {_shown(word[0] if word else rest[0])}" + (
        f"; expected {wanted}" if wanted else ""
    )


def _shown(found: str) -> str:
    if len(found) > 1 or (found.isascii() and found.isprintable()):
        return f"'{found[:MAX_SUGGESTED_LENGTH]}'"
    return f"character U+{ord(found):04X} {unicodedata.name(found, '')}".rstrip()
