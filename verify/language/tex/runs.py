"""Looking into a run of symbols, without reading it: its brackets, relations and lists."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise

from verify.language.tex.commands import BRACKETS
from verify.language.tex.symbols import Symbol

Symbols = Sequence[Symbol]


def outermost(symbols: Symbols) -> list[bool]:
    """Whether each symbol stands in no pair of brackets. One that is never closed hides nothing."""
    opened, steps = list[int](), [0] * len(symbols)
    for position, symbol in enumerate(symbols):
        if symbol.is_(*BRACKETS):
            opened.append(position)
        elif symbol.is_(*BRACKETS.values()) and opened:
            steps[opened.pop() + 1] += 1
            steps[position] -= 1
    return [depth == 0 for depth in accumulate(steps)]


def split(symbols: Symbols, *signs: str) -> tuple[list[Symbols], list[Symbol]]:
    """The parts between these signs, or else between relations, that stand in no bracket.

    The signs come second.
    """
    places = [
        place
        for place, (symbol, is_outer) in enumerate(zip(symbols, outermost(symbols), strict=True))
        if is_outer and (symbol.is_(*signs) if signs else is_relation(symbol))
    ]
    parts = [symbols[start + 1 : end] for start, end in pairwise([-1, *places, len(symbols)])]
    return parts, [symbols[place] for place in places]


def is_a_number(symbols: Symbols) -> bool:
    return [symbol.kind for symbol in symbols] == ["number"]


def is_relation(symbol: Symbol) -> bool:
    return symbol.kind == "relation"


def starts_an_operand(symbol: Symbol) -> bool:
    operators = ("+", "-", "×", "·", "*", "/", "^", "_", "|)", "‖)", "⇒", "⇔", *BRACKETS.values())
    return not (is_relation(symbol) or symbol.is_(*operators))


def ends_an_operand(symbol: Symbol) -> bool:
    closes = symbol.is_(*BRACKETS.values(), "|", "‖", "|)", "‖)", "…", "∞", "ℝ", "ℕ", "ℤ")
    return closes or symbol.kind not in ("sign", "relation")


def relates(symbols: Symbols) -> bool:
    return bool(split(symbols)[1])


def unbracketed(symbols: Symbols) -> Symbols:
    while symbols[1:] and symbols[-1].is_(",", ".", ";"):
        symbols = symbols[:-1]
    is_one = symbols[2:] and symbols[0].is_("(", "[") and not any(outermost(symbols)[1:-1])
    return symbols[1:-1] if is_one and symbols[-1].is_(")", "]") else symbols


def interval(symbols: Symbols) -> list[Symbols]:
    """The two ends of `[a, b]` or `(a, b]`; nothing if it is no interval."""
    if not (symbols[2:] and symbols[0].is_("(", "[") and symbols[-1].is_(")", "]")):
        return []
    ends, _ = split(symbols[1:-1], ",")
    return ends if len(ends) == 2 and not any(outermost(symbols)[1:-1]) else []


def letters_of(symbols: Symbols) -> Symbols:
    """The letters of a list such as `i, j`; nothing if it is no such list."""
    is_list = all(s.is_(",") if k % 2 else s.kind == "name" for k, s in enumerate(symbols))
    return symbols[::2] if is_list and len(symbols) % 2 else ()


def subject(symbols: Symbols) -> Symbols:
    """The letters that a simple condition is about, as in `x, y ∈ C` or `0 ≤ k < T`."""
    sides, _ = split(symbols)
    return letters_of(sides[len(sides) > 2])
