"""The words in a display: those that join formulas, and the reasons that change nothing."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from verify.language.tex.commands import GAP, OPERATOR_WORDS
from verify.language.tex.runs import (
    Symbols,
    ends_an_operand,
    is_relation,
    relates,
    starts_an_operand,
)
from verify.language.tex.symbols import Symbol, written

Lead = Literal["and", "then", "for", "if", "where", "surely"]

_LEADS: dict[Lead, re.Pattern[str]] = {
    "and": re.compile("and|as well as"),
    "then": re.compile("(and )?(then|hence|thus|so|therefore|we have)"),
    "for": re.compile("((and|holds) )?for|((and |holds )?for )?(all|every|each|any|arbitrary)"),
    "if": re.compile("(and )?if|when(ever)?|(provided|assuming)( that)?|as (long|soon) as"),
    "where": re.compile("where|with"),
    "surely": re.compile(r"\(?(a\. ?s\.?|almost surely)\)?"),
}
_REASON = re.compile(r"(by|since|because|as(?! long| soon)|using|use|from|via|due|see|cf)\b")
# A remark with one of these may change what is claimed.
_QUALIFYING = re.compile(
    r"\b(for|iff?|implies|when\w*|provided|where|^\W*with|probability|otherwise|else|unless"
    r"|assum(e|ing)|suppose|only|or|not|except|long|large|small|sufficiently|some|exists?|such"
    r"|subject|s\.t|w\.p|w\.h\.p|in expectation|up to|false|fails?|strictly|approximately"
    r"|eventually|asymptotically|infinitely|i\.o|impossible|cannot|never|mod|resp|(high|low)er.order"
    r"|^\W*(at|on|in|near|under|given|until|after))\b"
)
# After one of these, a formula is a condition.
_SUPPOSING = re.compile(r"\b(if|when(ever)?|(provided|assuming)( that)?|long as|unless|case)$")
# After one of these, it is a conclusion.
_CONCLUDING = re.compile(
    r"\b(so|hence|thus|therefore|then|implies|follows|get|obtain|gives|yields|conclude)\b"
)
# After one of these, a formula is the reason itself.
_BEFORE_A_REASON = re.compile(r"\b(by|since|because|as|using|use|from|that|fact|to|and|with)$")
_NAME = re.compile(r"\(\S{1,4}\)|by reference")  # of a formula, or of a term
_MARK = re.compile(r"\((\*+|†)\)")  # a formula's name, set by hand


def _words(symbol: Symbol) -> str:
    return symbol.text.lower().strip(" ,.;:") if symbol.kind == "text" else ""


def lead(symbol: Symbol) -> Lead | None:
    if symbol.is_("∀"):
        return "for"
    return next((word for word, said in _LEADS.items() if said.fullmatch(_words(symbol))), None)


def is_prose(symbol: Symbol) -> bool:
    """Other text is one word, and may be a name."""
    words = _words(symbol)
    return bool(words and (not words.isalnum() or _QUALIFYING.fullmatch(words)))


def qualifies(symbol: Symbol) -> bool:
    """Whether its words may limit a formula, if they are no reason."""
    words = _words(symbol).lstrip("([ ")
    return bool(_QUALIFYING.search(words) or re.search(r"\bcase\b", words)) and not _REASON.match(
        words
    )


def without_notes(row: Symbols, is_known: Callable[[Symbol], bool]) -> list[Symbol]:
    kept: list[Symbol] = []
    rest, place, position = list(row), _Place(), 0
    while position < len(rest):
        symbol = rest[position]
        if place.admits(rest[position : position + 2]):
            end = _end(rest, position, place)
            note, is_last = (
                rest[position:end],
                all(_is_filler(rest[k]) for k in range(end, len(rest))),
            )
            if condition := _unwrapped(note):
                rest[position:end] = condition
                continue
            words = [s for s in note if _words(s) and not is_known(s) and not _is_operator(s)]
            is_a_note = _is_reason(note, place) or _is_remark(note, words, place, is_last)
            if is_a_note and not (_supposes(note) or _may_be_a_term(note, place, rest[end:])):
                position = end
                continue
        kept.append(symbol)
        place, position = place.after(symbol), position + 1
    return kept


@dataclass(frozen=True)
class _Place:
    """In a row: the last symbol that shows, and the blanks since."""

    last: Symbol | None = None
    gap: int = 0
    is_in_a_column: bool = False  # of its own, to the right of a formula

    @property
    def is_apart(self) -> bool:
        return self.gap >= GAP

    def after(self, symbol: Symbol) -> _Place:
        if not symbol.is_blank:
            return _Place(symbol)
        is_new = symbol.kind == "column" and self.last is not None
        return _Place(self.last, self.gap + symbol.width, self.is_in_a_column or is_new)

    def admits(self, start: Symbols) -> bool:
        """A note starts only where an operand has ended, or at the start of the row."""
        is_after = self.last is None or ends_an_operand(self.last) or _is_filler(self.last)
        symbol, first = start[0], start[-1] if start[0].is_("(", "[") else start[0]
        may_start = first.kind == "text" or first.is_("∀") or self.is_apart
        return is_after and may_start and starts_an_operand(symbol) and not symbol.is_blank


def _is_operator(word: Symbol) -> bool:
    return word.text.lower() in OPERATOR_WORDS


def _is_filler(symbol: Symbol) -> bool:
    return symbol.is_blank or symbol.is_(",", ".", ";")


def _opened(symbol: Symbol) -> int:
    """How many more brackets it opens than it closes."""
    text = symbol.text if symbol.kind in ("text", "sign") else ""
    return sum(map(text.count, "([")) - sum(map(text.count, ")]"))


def _is_bracketed(first: Symbol) -> bool:
    return first.kind in ("text", "sign") and first.text[0] in "(["


def _end(row: Symbols, start: int, place: _Place) -> int:
    """A note runs to where the display visibly goes on, or to the end of the row.

    Unless it has a column, it also stops at its closing bracket, and at a comma after words.
    """
    depth, has_a_relation = 0, False
    for end in range(start + 1, len(row)):
        last, following = row[end - 1], row[min(end + 1, len(row) - 1)]
        depth += _opened(last)
        has_a_relation |= is_relation(last)
        if depth > 0:
            continue
        is_gap = row[end].width >= GAP
        resumes = is_relation(following) or following.is_("+", "-") or lead(following)
        stops = is_gap and not has_a_relation and last.text.endswith((",", ";"))
        is_closed = _is_bracketed(row[start]) or stops
        is_cut = is_gap and (row[end].kind == "column" or not place.is_in_a_column)
        is_next = is_cut and not has_a_relation and _opens_a_formula(row[end:])
        if (is_gap and resumes) or is_next or (is_closed and not place.is_in_a_column):
            return end
    return len(row)


def _opens_a_formula(rest: Symbols) -> bool:
    shown = [symbol for symbol in rest if not symbol.is_blank]
    return relates(shown) and starts_an_operand(shown[0]) and shown[0].kind != "text"


def _unwrapped(note: Symbols) -> list[Symbol]:
    """A condition in brackets, without them."""
    first, *inside = note
    if first.kind == "text" and first.text.startswith("("):
        inside.insert(0, replace(first, text=first.text[1:].strip()))
    elif not first.is_("("):
        return []
    is_one = inside[1:] and lead(inside[0]) in ("if", "for") and inside[-1].is_(")")
    return inside[:-1] if is_one else []


def _supposes(note: Symbols) -> bool:
    """Whether a condition stands inside it."""
    places = (place for place, word in enumerate(note) if _SUPPOSING.search(_words(word)))
    return any(is_relation(symbol) for place in places for symbol in note[place:])


def _may_be_a_term(note: Symbols, place: _Place, rest: Symbols) -> bool:
    """As (I) or a reference may, where no gap sets it apart from the formula."""
    if place.last is None or not place.is_apart:
        following = next((s for s in rest if s.width >= GAP or not s.is_blank), None)
        is_a_name = _NAME.fullmatch(written(note))
        is_remark = not _REASON.match(_words(note[0]).lstrip("([ "))
        goes_on = following is not None and following.is_("+", "-", "·", "×", "/")
        return bool((is_a_name and place.last) or ((is_a_name or is_remark) and goes_on))
    return False


def _is_reason(note: Symbols, place: _Place) -> bool:
    """`as k → ∞` is none, and a sign right after the words may belong to the chain."""
    first = note[note[0].is_("(", "[") and len(note) > 1]
    if not _REASON.match(_words(first).lstrip("([ ")) or lead(first):
        return False
    is_open = any(word.kind == "text" and is_relation(sign) for word, sign in pairwise(note))
    is_enclosed = place.is_in_a_column or _is_bracketed(note[0])
    is_a_limit = _words(first).endswith("as") and any(s.is_("\\to", "\\rightarrow") for s in note)
    return (is_enclosed or not (is_open or _runs_on(note, place))) and not is_a_limit


def _runs_on(note: Symbols, place: _Place) -> bool:
    """Whether what follows its last words may be a claim, or the left side of one."""
    last = max(position for position, symbol in enumerate(note) if symbol.kind == "text")
    after = [symbol for symbol in note[last + 1 :] if not _is_filler(symbol)]
    if place.last is None:
        return bool(after) and not after[0].is_("(", "[")
    words = note[last].text.lower()
    is_announced = _BEFORE_A_REASON.search(words) and not _CONCLUDING.search(words)
    return (relates(after) or any(s.is_("+", "-") for s in after[:1])) and not is_announced


def _is_remark(note: Symbols, words: Symbols, place: _Place, is_last: bool) -> bool:
    """`words` are those of the note that name nothing."""
    if place.is_apart and _MARK.fullmatch(written(note)):
        return True
    if not words or lead(note[0]) or any(_QUALIFYING.search(_words(word)) for word in words):
        return False
    has_prose, ends_a_formula = any(map(is_prose, words)), is_last and place.last is not None
    is_only_words = all(s in words or _is_filler(s) or s.is_(*"()[]") for s in note)
    if _is_bracketed(note[0]):
        stands_alone = place.is_apart and (ends_a_formula or is_only_words)
        return note[0].kind == "text" or has_prose or stands_alone
    signs = ("+",) if has_prose else ("+", "^", "_")
    if not place.is_apart or any(is_relation(symbol) or symbol.is_(*signs) for symbol in note):
        return False
    return ends_a_formula or (has_prose and is_only_words)
