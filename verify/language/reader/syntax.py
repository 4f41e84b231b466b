"""Parsing one statement, and saying what to write instead of one that does not parse."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from itertools import islice
from typing import Any, Protocol

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from verify.language.reader import habits
from verify.language.reader.characters import plain_name
from verify.language.reader.limits import MAX_ERRORS
from verify.language.reader.source import KEYWORDS, Statement
from verify.logic.errors import InputError

# Longer words are no slips of the finger, and comparing them takes quadratic time.
MAX_SUGGESTED_LENGTH = 60

_STARTS = (*KEYWORDS, "set", "operator", "matrix", "random", "for", "erratum")
# Where a statement could start inside the title of a context.
_WITHIN_A_TITLE = re.compile(r"(?<=[;\n])|(?<=\s)(?=claim\s)")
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
_OPERAND = re.compile(r"(\w|\.\d)[\w']*(\.\d+)?|[(‖⟨∇√]")


class Node(Protocol):
    """A syntax tree. The rule named in `data` fixes which children are tokens, trees or None."""

    data: str
    children: list[Any]


def tokens_of(node: Node) -> Iterator[Token]:
    """From left to right."""
    pending: list[object] = [node]
    while pending:
        if isinstance(part := pending.pop(), Token):
            yield part
        elif isinstance(part, Tree):
            pending += reversed(part.children)


def rename(node: Node, names: Mapping[str, str]) -> None:
    pending = [node]
    while pending:
        children = pending.pop().children
        for place, child in enumerate(children):
            if isinstance(child, Tree):
                pending.append(child)
            elif isinstance(child, Token) and child.type == "NAME":
                children[place] = child.update(value=names.get(plain_name(child), str(child)))


class Refusal(Exception):
    """A cause at an offset in the statement that is being read."""

    def __init__(self, cause: str, at: Node | Token) -> None:
        super().__init__(cause)
        first = at if isinstance(at, Token) else next(tokens_of(at))
        self.cause, self.offset = cause, first.start_pos or 0


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("claims.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", maybe_placeholders=True)


def parse(statement: Statement) -> Node:
    if statement.keyword == "context":
        return _title(statement)
    if part := habits.signed_part(statement.text):
        raise InputError(part[1], statement.location(part[0]))
    try:
        return _parser().parse(statement.text)
    except (UnexpectedToken, UnexpectedCharacters) as error:
        ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        offset = len(statement.text) if ended else error.pos_in_stream or 0
        expected = error.interactive_parser.accepts()  # type: ignore[no-untyped-call]
    cause = _diagnosis(statement.text[:offset], statement.text[offset:], expected)
    raise InputError(cause, statement.location(offset))


def _title(statement: Statement) -> Node:
    text = statement.text
    for start in islice(_WITHIN_A_TITLE.finditer(text), MAX_ERRORS):
        with suppress(UnexpectedInput):
            _parser().parse(re.split("[;\n]", text[start.end() :])[0])
            cause = "the title of a context would swallow this statement; give it a line of its own"
            raise InputError(cause, statement.location(start.end()))
    return Tree("context", [" ".join(text.lstrip().removeprefix("context").split())])


def nearest(name: str, known: Iterable[str]) -> str:
    """The clause that suggests the nearest of the known names, if any is near."""
    if len(name) > MAX_SUGGESTED_LENGTH:
        return ""
    folded = {other.casefold(): other for other in known}
    close = get_close_matches(name.casefold(), folded, n=1)
    return f"; did you mean {folded[close[0]]}?" if close else ""


def _diagnosis(before: str, rest: str, expected: set[str]) -> str:
    last, gap = before.rstrip()[-1:], before[len(before.rstrip()) :]
    if advice := habits.latex_command(rest):
        return advice
    word = _OPERAND.match(rest)
    if not last:
        starts = f"a line starts with one of {', '.join(_STARTS)}"
        if word and word[0] in ("repair", "assuming"):
            return f"{word[0]} continues an erratum; indent this line"
        hint = nearest(word[0], _STARTS) if word else ""
        return starts + (hint or "; indent a line to continue the one above")
    if word and "\n" in gap and word[0] in _STARTS:
        return f"an indented line continues the one above; unindent this {word[0]} line"
    if advice := habits.advice(before, rest):
        return advice
    if rest.startswith(",") and re.match(r"\s*(assume|(main\s+)?claim.*:).*[\w)\]]\s*$", before):
        return habits.listed(before, rest)
    if rest.startswith("=") and "RELATION" in expected:
        return "a single = only defines a let; write == for an equation"
    if word and "TIMES" in expected:
        left = re.split(r"[^\w.']", before.rstrip()[-MAX_SUGGESTED_LENGTH:])[-1] or f"…{last}"
        right = word[0] if word[0][0].isalnum() else f"{word[0]}…"
        if left in ("grad", "norm", "abs", "sqrt", "exp", "log", "argmin"):
            return f"write {left}({'f, x' if left == 'grad' else right}), with brackets"
        goes_on = right.endswith("…") or bool(re.match(r"\s*(\^|\*\*|[(\[²³])", rest[word.end() :]))
        return f"an operator is missing; {habits.product(before, left, right, goes_on)}"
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
