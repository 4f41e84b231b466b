"""The rows and columns of a display, without its notes, and the source of each part of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from verify.language.tex.commands import CASES, GAP, ONE_NUMBER, PUNCTUATION
from verify.language.tex.displays import Math
from verify.language.tex.limits import MAX_PARTS
from verify.language.tex.notes import without_notes
from verify.language.tex.pieces import Unreadable
from verify.language.tex.runs import Symbols, is_relation, outermost
from verify.language.tex.symbols import Symbol, symbols_of
from verify.language.tex.tokens import Token

_LAYOUT = re.compile(
    r"\\\\(\[[^\]]*\])?|(?<!\\)&|\$\$|\\[][]"
    r"|\\(nonumber|notag|q?quad)\b|\\(label|begin|end)\s*\{[^}]*\}"
)
_COMMENT = re.compile(r"(\\.)|[^\S\n]*%.*")
_TEXT = re.compile(r"\\(text\w*|mbox)\s*\{[^{}$]*[}$]|\\\w*intertext\s*\{([^{}]|\{[^{}]*\})*\}")


class Cell(NamedTuple):
    row: int
    column: int


class Layout:
    """`is_known` says whether a letter or a word is declared."""

    def __init__(self, math: Math, is_known: Callable[[Symbol], bool]) -> None:
        self.environment, self._body = math.environment, math.body
        self.cells: dict[Symbol, Cell] = {}
        self._labels: dict[int, str] = {}
        self.has_cases = any(token.text[7:].strip("*}") in CASES for token in math.body)
        rows = list(self._rows(symbols_of(math.body, math.environment)))
        is_a_derivation = any(map(_carries_on, rows[1:]))
        for number, row in enumerate(rows):
            _require_few_parts(row)
            if is_a_derivation or number == 0:
                row = _with_hence(row)
            column = 0
            for symbol in without_notes(row, is_known):
                column += symbol.kind == "column"
                self.cells[symbol] = Cell(number, column)
        self.symbols = list(self.cells)
        self.notes = [symbol for row in rows for symbol in row if symbol not in self.cells]
        self._places = {symbol: place for place, symbol in enumerate(self.symbols)}

    def _rows(self, symbols: Symbols) -> Iterator[list[Symbol]]:
        """Each but the first starts with the symbol that breaks the row."""
        row, number = list[Symbol](), 0
        for symbol in symbols:
            if symbol.kind == "label":
                self._labels.setdefault(number, symbol.text)
            elif symbol.kind == "row":
                yield row
                row, number = [symbol], number + 1
            else:
                row.append(symbol)
        yield row

    def rows(self, symbols: Symbols) -> set[int]:
        return {self.cells[symbol].row for symbol in symbols if symbol in self.cells}

    def label(self, symbols: Symbols) -> str:
        """That of the last of their rows which has one, or the one of the whole display."""
        if self.environment in ONE_NUMBER:
            return next(iter(self._labels.values()), "")
        rows = self.rows(symbols)
        upwards = range(max(rows), min(rows) - 1, -1)
        return next((self._labels[row] for row in upwards if row in self._labels), "")

    def typed(self, first: Symbol, sign: Symbol, last: Symbol) -> str:
        """The source between the symbols on either side, which has what they left out."""
        source = sign.at.source
        before = self.symbols[: self._places.get(first, 0)][-1:]
        after = self.symbols[self._places.get(last, len(self.symbols)) + 1 :][:1]
        own = [token for token in self._body if token.source is source]
        start = _end(before[0]) if before else min(token.start for token in own)
        end = (after[0].note or after[0].at).start if after else _span(own)[1]
        start, end = (start, end) if start <= sign.at.start < end else _span(own)
        text = _without_comments(source.text[start:end])
        return " ".join(_LAYOUT.sub(" ", text).split()).lstrip("} ")


def typed(tokens: Sequence[Token]) -> str:
    start, end = _span(tokens)
    return _without_comments(tokens[0].source.text[start:end])


def _span(tokens: Sequence[Token]) -> tuple[int, int]:
    """From the first token to the last, with the braces that they open."""
    source = tokens[0].source
    own = [token for token in tokens if token.source is source]
    start, end = min(token.start for token in own), max(token.end for token in own)
    for _ in range(source.text.count("{", start, end) - source.text.count("}", start, end)):
        if closing := re.match(r"\s*\}", source.text[end : end + 80]):
            end += len(closing[0])
    return start, end


def _without_comments(text: str) -> str:
    return _COMMENT.sub(r"\1", text)


def _end(symbol: Symbol) -> int:
    """Where its source ends. The token of a text is only its command."""
    text = _TEXT.match(symbol.at.source.text, symbol.at.start)
    return text.end() if text else symbol.at.end


def _require_few_parts(row: Symbols) -> None:
    """Each is looked at with all that follows it."""
    parts = [
        symbol
        for symbol, is_outer in zip(row, outermost(row), strict=True)
        if symbol.width >= GAP or symbol.kind == "text" or (is_outer and symbol.is_(*PUNCTUATION))
    ]
    for symbol in parts[MAX_PARTS:]:
        raise Unreadable(f"a row may have at most {MAX_PARTS} gaps, words and commas", symbol)


def _first(row: Symbols) -> Symbol | None:
    return next((symbol for symbol in row if not symbol.is_blank), None)


def _carries_on(row: Symbols) -> bool:
    """Whether the row goes on with a chain, or comes after a sentence."""
    first = _first(row)
    return row[0].text == "intertext" or (first is not None and is_relation(first))


def _with_hence(row: list[Symbol]) -> list[Symbol]:
    """In a derivation, an arrow that opens a row draws a conclusion."""
    first = _first(row)
    return [replace(s, kind="text", text="hence") if s is first and s.is_("⇒") else s for s in row]
