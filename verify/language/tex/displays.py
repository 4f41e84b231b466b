"""A display, which may be typed as several in a row."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from verify.language.tex.commands import RELATIONS, STRAY
from verify.language.tex.symbols import symbols_of
from verify.language.tex.tokens import Token

T = TypeVar("T")

_NO_WORDS = re.compile(
    r"(\s|%.*|\\(newpage|clearpage|pagebreak|noindent|(small|med|big)skip|vspace\*?\{[^}]*\}))*+"
)
MAX_TAIL = 80  # the tokens that are looked at, at the end of a display


@dataclass(frozen=True)
class Math:
    """A display, with the tokens that open and close it."""

    environment: str
    opening: Token
    body: list[Token]
    closing: Token


def with_displays_joined(parts: Iterable[T | Math]) -> list[T | Math]:
    """Some authors break a long formula by closing its display and opening another."""
    joined: list[T | Math] = []
    for part in parts:
        last = joined[-1] if joined else None
        if isinstance(last, Math) and isinstance(part, Math) and _goes_on(last, part):
            last.body.extend((last.closing.saying("\\\\"), *part.body))
            joined[-1] = replace(last, closing=part.closing)
        else:
            joined.append(part)
    return joined


def _goes_on(first: Math, second: Math) -> bool:
    source = first.closing.source
    if source is not second.opening.source or STRAY in (first.environment, second.environment):
        return False
    if not _NO_WORDS.fullmatch(source.text, first.closing.end, second.opening.start):
        return False
    before, following = (
        [symbol.text for symbol in symbols if not (symbol.is_blank or symbol.kind == "label")]
        for symbols in (
            symbols_of(first.body[-MAX_TAIL:]),
            symbols_of(second.body, second.environment),
        )
    )
    if not (before and following):
        return False
    last = before[-1]
    joining = RELATIONS - {"<", ">"} | {"+", "×"}
    is_a_term = following[0] == "-" and RELATIONS.isdisjoint(following)
    return last in joining | {"-"} or following[0] in joining or is_a_term
