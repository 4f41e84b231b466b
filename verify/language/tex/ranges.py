"""The ways to write a range of whole numbers, under a sum or after a formula."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal

from verify.language.reader.syntax import Node, tokens_of
from verify.language.tex import pieces
from verify.language.tex.formulas import Formula
from verify.language.tex.names import Names
from verify.language.tex.pieces import Unreadable
from verify.language.tex.runs import Symbols, interval, letters_of, split
from verify.language.tex.symbols import Symbol, written


@dataclass(frozen=True)
class Range:
    """`high` is None for a range without end."""

    letters: Symbols
    low: Node
    high: Node | None = None

    def __post_init__(self) -> None:
        """One from T down to 1 would be read as empty."""
        is_falling = self.high and _text(self.high) in ("0", "1") and self.low.data != "number"
        if is_falling and not _text(self.low).startswith("-"):
            cause = "this range may run downwards or be empty; write its lower end first"
            raise Unreadable(cause, self.letters[0])

    def node(self, name: str) -> Node:
        ends = (end for end in (self.low, self.high) if end)
        return pieces.tree("range", pieces.token(name, self.letters[0]), *ends)

    def covers(self, low: Node, high: Node | None = None) -> bool:
        """Whether the way in which they are written puts those ends within its own."""
        return _is_at_most(self.low, low) and not (
            self.high and not (high and _is_at_most(high, self.high))
        )


def _text(end: Node) -> str:
    return "".join(tokens_of(end))


def _is_at_most(first: Node, second: Node) -> bool:
    low, high = _text(first), _text(second)
    if first.data == second.data == "number":
        return Decimal(low) <= Decimal(high)
    return bool(re.fullmatch(rf"{re.escape(high)}(-\d+)?", low))


def range_of(symbols: Symbols, at: Symbol, formula: Formula) -> Range | None:
    """`k = 0`, `k = 0, …, T`, `0 ≤ k < T`, `k ≥ 1`, `k ∈ [n]` or `k ∈ {1, …, n}`."""
    sides, signs = split(symbols)

    def end(side: Symbols, sign: str = "", inwards: str = "") -> Node:
        node = formula.number(side, at)
        one = pieces.number("1", at).node
        return pieces.combined(node, inwards, one, at) if sign in ("<", ">") else node

    match [sign.text for sign in signs], sides:
        case ["<=" | "<" as first, "<=" | "<" as second], (low, middle, high) if letters_of(middle):
            return Range(letters_of(middle), end(low, first, "+"), end(high, second, "-"))
        case [">=" | ">" as sign], (left, low) if letters_of(left):
            return Range(letters_of(left), end(low, sign, "+"))
        case ["=" | "in" as sign], (left, right) if letters_of(left) and right:
            is_set = right[0].is_("{") and right[-1].is_("}")
            listed = split(right[is_set : len(right) - is_set], ",", "…")
            if any(cut.is_("…") for cut in listed[1]):
                low, high = _enumerated(*listed, at)
                return Range(letters_of(left), end(low), end(high) if high else None)
            if sign == "=" and not listed[1]:
                return Range(letters_of(left), end(right))
            if (ends := interval(right)) and right[0].is_("[") and right[-1].is_("]"):
                return Range(letters_of(left), end(ends[0]), end(ends[1]))
            if right[0].is_("[") and right[-1].is_("]") and not any(s.is_(",") for s in right):
                return Range(letters_of(left), pieces.number("1", at).node, end(right[1:-1]))
    return None


def require_whole_numbers(letters: Symbols, said: Symbols, body: Symbols, names: Names) -> None:
    """`0 ≤ t ≤ 1` may as well be an interval, unless t is an index."""
    if not any(s.is_("<=", "<", ">=", ">", ",") for s in said) or any(s.is_("…") for s in said):
        return
    has_a_size = any(s.kind == "name" and s not in letters for s in said)
    is_open = sum(symbol.kind == "number" for symbol in said) == 1
    for index in letters:
        is_counted = names.is_integer(index.text) and (has_a_size or is_open)
        if not (is_counted or names.indexes(index, body)):
            cause = f"{index.text} may run over whole numbers or over an interval"
            raise Unreadable(rf"{cause}; list them, as in {index.text} = 0, \dots, T", index)


def _enumerated(parts: list[Symbols], cuts: list[Symbol], at: Symbol) -> tuple[Symbols, Symbols]:
    """The first and the last of a list with dots, which has to go up in steps of 1."""
    dots = next(place for place, cut in enumerate(cuts) if cut.is_("…")) + 1
    before, after = ([part for part in side if part] for side in (parts[:dots], parts[dots:]))
    first = written(before[0]) if before else ""
    for step, part in enumerate(before[1:], start=1):
        counted = str(int(first) + step) if first.isdecimal() and len(first) < 9 else ""
        first = first if written(part) in (counted, f"{first}+{step}") else ""
    last = written(after[0]) if after else ""
    is_falling = last.startswith(f"{first}-") or (
        (first + last).isdecimal() and last and Decimal(last) < Decimal(first or 0)
    )
    if not first or len(after) > 1 or is_falling:
        raise Unreadable("a range has to go up in steps of 1, as in k = 0, \\dots, T", at)
    return before[0], after[0] if after else ()
