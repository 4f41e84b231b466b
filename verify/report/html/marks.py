"""The one word, sign and shape that stand for an outcome all over the page."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from verify.outcomes.results import PASSING, Outcome

Shape = Literal["box", "pill", "hexagon", "slant"]

_NUMBERED = re.compile(r"([a-z]+)-(\d+)")


@dataclass(frozen=True)
class Mark:
    """`tone` is a colour of the style sheet; the sign and the words say the same without it."""

    key: str
    sign: str
    words: str
    tone: Literal["good", "fair", "mended", "bad", "plain"]
    shape: Shape


MARKS = {
    mark.key: mark
    for mark in (
        Mark("proved", "✓", "proved", "good", "box"),
        Mark("cited", "§", "cited", "good", "pill"),
        Mark("tested", "≈", "tested", "fair", "pill"),
        Mark("amended", "+", "needs a hypothesis", "mended", "slant"),
        Mark("partial", "◐", "proved in part", "mended", "slant"),
        Mark("erratum", "!", "wrong as printed, repaired", "bad", "hexagon"),
        Mark("refuted", "✗", "refuted", "bad", "hexagon"),
        Mark("undefined", "∅", "undefined", "bad", "hexagon"),
        Mark("vacuous", "⊥", "vacuous", "bad", "hexagon"),
        Mark("unreadable", "⁇", "unreadable", "bad", "slant"),
        Mark("unknown", "?", "unknown", "plain", "slant"),
        Mark("fails", "✗", "fails its check", "bad", "hexagon"),
        Mark("unchecked", "–", "nothing to check", "plain", "box"),
    )
}


def mark(outcome: Outcome) -> Mark:
    """A passing verdict is shown bare only for what is true as it is printed."""
    verdict = outcome.standing.verdict
    if outcome.verdict is None:
        return MARKS["unchecked"]
    if not outcome.passed:
        return MARKS["fails" if outcome.erratum or verdict in PASSING else verdict]
    return MARKS["partial" if outcome.caveat == "in part" else outcome.caveat or verdict]


def number(outcome: Outcome) -> int:
    """Of a numbered result; otherwise 0."""
    numbered = _NUMBERED.fullmatch(outcome.id)
    return int(numbered[2]) if numbered and outcome.kind == "result" else 0
