"""The notation of an entry, and the paper's own letters for the names that Python needs."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable
from difflib import SequenceMatcher
from functools import cache

from verify.logic.glossary import SPECIAL
from verify.logic.terms import SYMBOLS, Op
from verify.notation.typography import LETTERS
from verify.outcomes import describing
from verify.outcomes.results import Formula, Outcome

_SUFFIXES = {
    "_star": "⋆",
    "_bar": "\N{COMBINING MACRON}",
    "_hat": "\N{COMBINING CIRCUMFLEX ACCENT}",
}
_NAME = re.compile(rf"(?<![\w.-])({'|'.join(LETTERS)})(?![a-zA-Z])|({'|'.join(_SUFFIXES)})\b")
_WORD = re.compile(r"[\w'⋆\u0300-\u036f]+")
_TOKEN = re.compile(r"[\w'.]+|[<>=!]=|\S")


def in_symbols(text: str) -> str:
    """λ for `lam`, and w⋆ for `w_star`."""
    spaced = re.sub(r"(?<![\w])-", "-\0", text)  # a minus sign, and not the hyphen of an id
    return _NAME.sub(lambda m: LETTERS.get(m[0]) or _SUFFIXES[m[0]], spaced).replace("\0", "")


def lettering(outcomes: Iterable[Outcome]) -> Callable[[str], str]:
    """`in_symbols`, unless it would write two names of an entry alike, as lam and lambda."""
    for outcome in outcomes:
        statements = (outcome.check.statement, outcome.standing.statement)
        texts = [statement.text for statement in statements if statement.latex]
        texts += [line.formula.text for line in outcome.standing.proof if line.formula]
        words = set(_WORD.findall(" ".join(texts)))
        if len(set(in_symbols(" ".join(words)).split())) < len(words):
            return str
    return in_symbols


def as_written(outcome: Outcome) -> Callable[[str], str]:
    """The names of a `.claims` file are its author's choice, and stay."""
    return lettering([outcome]) if outcome.from_module else str


def notation(outcome: Outcome, *, in_proof: bool = True) -> list[tuple[Formula, str]]:
    """Each special symbol of the statement and the proof, with its meaning."""
    texts = [outcome.check.statement.text, outcome.standing.statement.text]
    texts += [line.formula.text for line in outcome.standing.proof if line.formula and in_proof]
    own = re.findall(r"^\w+ (\w+)", outcome.standing.statement.text, re.MULTILINE)
    return symbols_in(texts, own)


def symbols_in(texts: Iterable[str], own: Container[str] = ()) -> list[tuple[Formula, str]]:
    called = dict.fromkeys(re.findall(r"\b(\w+)\(", " ".join(texts)))
    return [_explained(name) for name in called if name in SPECIAL and name not in own]


@cache
def _explained(name: str) -> tuple[Formula, str]:
    return describing.formula(Op(name, *SYMBOLS[name].parameters), {}), SPECIAL[name]


def changes(printed: str, repaired: str) -> list[tuple[str, str]]:
    """The pieces in which a repair differs from the print. Empty if little is left in common."""
    old, new = (list(_TOKEN.finditer(text)) for text in (printed, repaired))
    matcher = SequenceMatcher(None, [t[0] for t in old], [t[0] for t in new], autojunk=False)

    def piece(text: str, tokens: list[re.Match[str]]) -> str:
        return text[tokens[0].start() : tokens[-1].end()] if tokens else ""

    differing = [code for code in matcher.get_opcodes() if code[0] != "equal"]
    pairs = [(piece(printed, old[a:b]), piece(repaired, new[c:d])) for _, a, b, c, d in differing]
    pairs = [pair for pair in pairs if "".join(pair).strip("() ")]
    return list(dict.fromkeys(pairs)) if matcher.ratio() > 0.5 else []


def listed(changed: Iterable[tuple[str, str]], quoted: Callable[[str], str]) -> str:
    def change(old: str, new: str) -> str:
        if old and new:
            return f"{quoted(old)} becomes {quoted(new)}"
        return f"{quoted(new)} is added" if new else f"{quoted(old)} goes"

    return "; ".join(change(*pair) for pair in changed)
