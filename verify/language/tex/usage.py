"""How a paper uses each letter, read without declarations. Only the guess relies on this."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, NamedTuple

from verify.language.tex.commands import BRACKETS, OPERATOR_WORDS, WORDS
from verify.language.tex.names import Letter, letter_of, new_name
from verify.language.tex.pieces import Unreadable
from verify.language.tex.runs import Symbols, is_relation, split, subject
from verify.language.tex.symbols import Symbol, within, written

# A function is `convex` if it has a prox. What a display has `defined` needs no declaration.
Kind = Literal[
    "real", "integer", "vector", "function", "convex", "operator", "matrix", "set", "defined", ""
]  # fmt: skip

ROUNDS = 3  # each may use the kinds that the one before has found
MAX_DEPTH = 12  # of brackets that are looked into
_INDEX = re.compile(r"\(?(\d*[ijklmnpqrstKNT]|ell)(_\(.*\))?([-+].*|,.*)?\)?")
_FUNCTIONS = frozenset((*"fghF", "phi", "Phi", "psi", "ell"))
_BUILT_IN = frozenset("EIOoe")
_MATRICES = frozenset("ABHMQW")
_PROJECTIONS = ("Pi", "P", "proj", "Proj")
_CLOSERS = {**BRACKETS, "‖": "‖", "‖(": "‖)", "|": "|", "|(": "|)"}


class Name(NamedTuple):
    text: str
    indices: int


@dataclass(frozen=True)
class _Factor:
    """A symbol with its scripts. `inside` is what it encloses, or what it is applied to."""

    head: Symbol
    scripts: Symbols = ()
    inside: Symbols = ()

    @property
    def letter(self) -> Letter | None:
        text = self.head.text
        is_built_in = text.lower() in OPERATOR_WORDS or f"\\{text}" in WORDS or text in _BUILT_IN
        is_history = text == "F" and self.head.is_curly
        is_gradient = self.head.is_("∇") and not any(script.is_("_") for script in self.scripts)
        if is_built_in or is_history or is_gradient:
            return None
        return letter_of([self.head, *self.scripts])

    def has_power(self, *words: str) -> bool:
        return any(s.is_("^") and written(s.parts[0]) in words for s in self.scripts)


class Usage:
    """`votes` has, for each name, how often it was used as each kind."""

    def __init__(self, formulas: Sequence[Symbols]) -> None:
        self.votes: defaultdict[Name, Counter[Kind]] = defaultdict(Counter)
        self.letters: defaultdict[Name, Counter[tuple[str, ...]]] = defaultdict(Counter)  # indices
        self.ends: defaultdict[str, Counter[str]] = defaultdict(Counter)  # of the sums over each
        self._bound: set[str] = set()
        self._depth = 0
        for _ in range(ROUNDS):
            self._known = {name: self.kind(name) for name in self.votes}
            self._vectors: dict[tuple[Symbol, ...], bool] = {}
            self.votes.clear()
            for formula in formulas:
                self._formula(formula)

    def kind(self, name: Name) -> Kind:
        """A number is the weakest guess, since every letter that is not understood looks so."""
        votes = self.votes[name]
        for sure in ("defined", "convex"):
            if votes[sure]:
                return sure
        best = max(votes, key=lambda kind: votes[kind] * {"": 0, "real": 1}.get(kind, 2))
        return "integer" if best in ("real", "") and votes["integer"] else best or "real"

    def _formula(self, symbols: Symbols) -> None:
        sides, signs = split(symbols)
        for (left, right), sign in zip(pairwise(sides), signs, strict=True):
            self._bound.clear()
            if sign.is_("in"):
                is_space = written(right).startswith("ℝ^")
                is_set = letter_of(right) is not None
                self._sum(left, "vector" if is_space or is_set else "")
                self._sum(right, "set" if is_set else "")
                continue
            are_vectors = self._is_vector(left) or self._is_vector(right)
            kind: Kind = "vector" if are_vectors else ""
            for side in (left, right):
                self._sum(side, "real" if sign.is_("<=", "<", ">=", ">") else kind)
            if sign.is_(":=") and left is sides[0]:
                self._define(_factors(left), kind)

    def _define(self, head: Sequence[_Factor], kind: Kind) -> None:
        """Only a new name is defined by its display. An update has k + 1 in its index."""
        is_one = len(head) == 1 or (len(head) == 2 and head[1].head.is_("("))
        if is_one and not any(s.is_("+") or s.kind == "number" for s in within(head[0].scripts)):
            self._vote(head[0], kind, "defined")

    def _sum(self, symbols: Symbols, kind: Kind) -> None:
        if self._depth < MAX_DEPTH:
            self._depth += 1
            kind = kind or ("vector" if self._is_vector(symbols) else "")
            for term in self._terms(symbols):
                self._term(term, kind)
            self._depth -= 1

    def _terms(self, symbols: Symbols) -> Iterator[list[_Factor]]:
        """With each function, gradient or projection and its argument as one factor."""
        term: list[_Factor] = []
        for factor in _factors(symbols):
            if factor.head.is_("+", "-", ",", ";", "given") or is_relation(factor.head):
                yield term
                term = []
            elif term and factor.head.is_("(", "[") and self._applies(term, factor):
                last = term.pop()
                term.append(replace(last, inside=[factor.head, *factor.inside]))
                if factor.has_power("T", "⊤"):
                    term.append(_Factor(Symbol("sign", "·", factor.head.at)))
            else:
                term.append(factor)
        yield term

    def _applies(self, term: Sequence[_Factor], argument: _Factor) -> bool:
        last, letter = term[-1], term[-1].letter
        if last.inside or last.head.kind not in ("name", "text", "accent"):
            return False
        if _is_a_map(last) or (term[1:] and term[-2].head.is_("∇")):
            return True
        if letter is None or "_star" in letter.suffix or last.has_power("T", "⊤"):
            return False
        is_usual = letter.base in _FUNCTIONS and self._was(last) != "vector"
        is_known = self._was(last) in ("function", "convex", "operator")
        return letter.base == "f" or is_known or (is_usual and self._is_vector(argument.inside))

    def _was(self, factor: _Factor) -> Kind:
        name = _name(factor, "vector")
        return self._known.get(name, "") if name else ""

    def _is_vector(self, symbols: Symbols) -> bool:
        """Two vectors in one product make a number."""
        key = tuple(symbols)
        if key not in self._vectors and self._depth < MAX_DEPTH:
            self._depth += 1
            counts = (sum(map(self._gives_a_vector, term)) for term in self._terms(symbols))
            self._vectors[key] = any(count % 2 for count in counts)
            self._depth -= 1
        return self._vectors.get(key, False)

    def _gives_a_vector(self, factor: _Factor) -> bool:
        head = factor.head
        if head.is_("∇") or (factor.inside and _is_a_map(factor)):
            return True
        if head.is_("(", "[", "{") or head.kind in ("fraction", "braces"):
            return self._is_vector(head.parts[0] if head.parts else factor.inside)
        if factor.letter and factor.inside:
            return factor.letter.suffix.endswith("'") or self._was(factor) == "operator"
        return self._was(factor) == "vector"

    def _term(self, term: Sequence[_Factor], kind: Kind) -> None:
        for factor, found in zip(term, self._kinds(term, kind), strict=True):
            self._factor(factor, found)
        for before, factor in pairwise(term):
            if before.head.is_("∇") and factor.inside:
                self._vote(factor, "function")

    def _kinds(self, term: Sequence[_Factor], kind: Kind) -> list[Kind]:
        """Of a product that is a vector, one factor is; of an inner product, two are."""
        if kind in ("set", "integer", ""):
            return [kind] * len(term)
        for place, factor in enumerate(term):
            rest = term[place + 1 :]
            is_row = factor.has_power("⊤") or (
                factor.has_power("T")
                and (self._gives_a_vector(factor) or any(map(self._gives_a_vector, rest)))
            )
            is_dot = factor.head.is_("·") and any(map(self._gives_a_vector, term[:place]))
            if (is_row or is_dot) and rest and not _may_be_a_matrix(factor):
                return self._vector_kinds(term[: place + 1]) + self._vector_kinds(rest)
        return self._vector_kinds(term) if kind == "vector" else ["real"] * len(term)

    def _vector_kinds(self, term: Sequence[_Factor]) -> list[Kind]:
        stop = next((k for k, factor in enumerate(term) if factor.head.is_("/")), len(term))
        sure = [k for k, factor in enumerate(term) if self._gives_a_vector(factor)]
        places = sure or [k for k in range(stop) if term[k].letter or term[k].head.is_("(", "[")]
        places = places or [k for k in range(stop) if term[k].head.kind == "fraction"]
        kinds: list[Kind] = ["real"] * len(term)
        for place in places[-1:]:
            kinds[place] = "vector"
            while place and _may_be_a_matrix(term[place - 1]):
                place -= 1
                kinds[place] = "matrix"
        return kinds

    def _factor(self, factor: _Factor, kind: Kind) -> None:
        head = factor.head
        if head.is_("∑", "∏") or head.text in ("min", "max"):
            self._range(factor.scripts)
        elif factor.inside and not head.is_(*_CLOSERS):
            self._application(factor, kind)
        elif factor.letter:
            is_a_number = kind == "matrix" and not _may_be_a_matrix(factor)
            self._vote(factor, "real" if is_a_number else kind)
        elif head.is_("‖", "‖(", "⟨"):
            self._sum(factor.inside, "vector")
        elif kind == "matrix":
            for part in _factors(factor.inside):
                self._factor(part, "matrix" if part.letter else "real")
        else:
            first, *others = head.parts or [factor.inside]
            self._sum(first, "real" if head.is_("|", "|(") or head.kind == "root" else kind)
            for other in others:
                self._sum(other, "real")

    def _application(self, factor: _Factor, kind: Kind) -> None:
        point, *others = split(factor.inside[1:], ",", ";")[0]
        self._sum(point, "vector")
        for other in others:
            self._sum(other, "vector" if self._is_vector(other) else "integer")
        below = [s for script in factor.scripts if script.is_("_") for s in script.parts[0]]
        if not _is_a_map(factor):
            is_operator = kind == "vector" and not written(factor.scripts).endswith("(')")
            letter = factor.letter
            is_operator &= letter is not None and letter.base != "f" and "'" not in letter.suffix
            self._vote(factor, "operator" if is_operator else "function")
        elif factor.head.text.lower() == "prox":
            for part in _factors(below):
                self._factor(part, "convex" if part.head.text in (*_FUNCTIONS, *"rR") else "real")
        else:
            self._sum(below, "set")

    def _range(self, scripts: Symbols) -> None:
        below, above = ([p for s in scripts if s.is_(side) for p in s.parts[0]] for side in "_^")
        indices = [letter.text for letter in subject(below)]
        if not (indices and all(map(_INDEX.fullmatch, indices))):
            return
        self._bound.update(indices)
        for end in (symbol for symbol in (*below, *above) if symbol.kind == "name"):
            if end.text not in indices and not end.is_curly:
                self._vote(_Factor(end), "integer")
                for index in indices:
                    self.ends[index][end.text] += 1

    def _vote(self, factor: _Factor, kind: Kind, vote: Kind = "") -> None:
        name = _name(factor, kind)
        if name is None or (name.text in self._bound and not name.indices):
            return
        self.votes[name][vote or kind] += 1
        indices = _indices(factor, kind)
        self.letters[name][tuple(index[0].text for index in indices)] += 1
        for index in indices:
            self._sum(index, "integer")
        for script in factor.scripts if kind == "real" else ():
            if script.is_("^") and not _is_an_index(script, kind):
                self._sum(script.parts[0], "real")


def _factors(symbols: Symbols) -> list[_Factor]:
    rest, factors = _with_double_bars(symbols)[::-1], list[_Factor]()
    while rest:
        head, inside, scripts = rest.pop(), list[Symbol](), list[Symbol]()
        closers = [_CLOSERS[head.text]] if head.is_(*_CLOSERS) else []
        while closers and rest:
            inside.append(symbol := rest.pop())
            if symbol.is_(closers[-1]):
                closers.pop()
            elif symbol.is_(*_CLOSERS) and not symbol.is_("|"):
                closers.append(_CLOSERS[symbol.text])
        while rest and rest[-1].kind == "script":
            scripts.append(rest.pop())
        factors.append(_Factor(head, scripts, inside if closers else inside[:-1]))
    return factors


def _with_double_bars(symbols: Symbols) -> list[Symbol]:
    joined: list[Symbol] = []
    for symbol in symbols:
        if joined and symbol.is_("|", "|(", "|)") and joined[-1].is_(symbol.text):
            joined.append(replace(joined.pop(), text=symbol.text.replace("|", "‖")))
        elif not symbol.is_blank:
            joined.append(symbol)
    return joined


def _is_a_map(factor: _Factor) -> bool:
    """A projection or a proximal map."""
    text = factor.head.text
    return text.lower() == "prox" or (text in _PROJECTIONS and bool(factor.scripts))


def _may_be_a_matrix(factor: _Factor) -> bool:
    if factor.head.is_("("):
        return any(symbol.text == "I" for symbol in factor.inside)
    return factor.head.text in _MATRICES and not (factor.inside or _indices(factor, "real"))


def _is_an_index(script: Symbol, kind: Kind) -> bool:
    """A superscript of a number is a power, unless it is in brackets."""
    text = written(script.parts[0])
    is_possible = script.is_("_") or text.startswith("(") or (kind == "vector" and text != "T")
    return is_possible and bool(_INDEX.fullmatch(text))


def _indices(factor: _Factor, kind: Kind) -> list[Symbols]:
    """The superscript comes first."""
    letter, found = factor.letter, list[Symbols]()
    for script in sorted(letter.scripts if letter else (), key=lambda script: script.text):
        if _is_an_index(script, kind):
            inside = script.parts[0][1:-1] if script.parts[0][0].is_("(") else script.parts[0]
            found += filter(None, split(inside, ",")[0])
    return found


def _name(factor: _Factor, kind: Kind) -> Name | None:
    if (letter := factor.letter) is None:
        return None
    own = [
        script
        for script in letter.scripts
        if not _is_an_index(script, kind)
        and (script.is_("_") or (kind == "vector" and written(script.parts[0]).strip("()") == "0"))
    ]
    suffix = letter.suffix.removesuffix("'") if factor.inside else letter.suffix
    try:
        text = new_name(replace(letter, suffix=suffix, scripts=tuple(own)))
    except Unreadable:
        return None
    return Name(text, len(_indices(factor, kind)))
