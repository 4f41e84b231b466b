"""Declarations to paste into a paper that has none, guessed from how each letter is used.

A guess is only ever text in a message.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from verify.language.reader import parse_claims
from verify.language.tex.clauses import clauses_of
from verify.language.tex.displays import Math
from verify.language.tex.document import Document
from verify.language.tex.layout import Layout
from verify.language.tex.runs import Symbols
from verify.language.tex.symbols import written
from verify.language.tex.tokens import COMMENT
from verify.language.tex.usage import Kind, Name, Usage
from verify.logic.errors import InputError

MAX_GUESSES = 60  # the names that occur most
MAX_FORMULAS = 500  # the first of the paper
_PROPERTIES = {"function": ": differentiable", "convex": ": convex", "set": ": convex"}
_FUNCTIONS = ("function", "convex")
_ORDER = ("integer", "real", "vector", "matrix", "operator", "set", *_FUNCTIONS)
_EXPECTATION = re.compile(r"𝔼|E(_\([^)]*\))?[‖\[]")
_INDICES = (*"ijklpqst", "ell")
_NOISE = ("g", "xi", "zeta", "G", "v", "nabla", "epsilon")  # the likeliest to be drawn first


def offer(document: Document) -> str:
    formulas = list(islice(_formulas(document), MAX_FORMULAS))
    lines = "\n".join(f"{COMMENT} {line}" for line in _Guess(formulas).lines())
    if not lines:
        return f"this paper has no {COMMENT} comment, and no display to check"
    return (
        f"this paper has no {COMMENT} comment, so nothing in it is checked. These declarations "
        "are guessed from its displays.\nCorrect them, add what the prose assumes, and paste them "
        f"above the first display to check:\n\n{lines}\n"
    )


def _formulas(document: Document) -> Iterator[Symbols]:
    for part in document.parts:
        if isinstance(part, Math):
            clauses = clauses_of(Layout(part, lambda _: False), lambda _: True)
            yield from (clause.symbols for clause in clauses if not clause.is_condition)


class _Guess:
    def __init__(self, formulas: Sequence[Symbols]) -> None:
        usage = self._usage = Usage(formulas)
        common = sorted(usage.votes, key=lambda name: -usage.votes[name].total())
        self._kinds: dict[Name, Kind] = {}
        for name in common[:MAX_GUESSES]:
            if self._is_its_own(name, common) and _can_be_declared(name.text):
                self._kinds[name] = usage.kind(name)
        self._is_random = any(_EXPECTATION.search(written(formula)) for formula in formulas)
        self._step, self._last = self._fresh("kt"), self._end("kts", "TNK")
        self._member, self._size = self._fresh("ij"), self._end("ij", "nNm")

    def _is_its_own(self, name: Name, common: Sequence[Name]) -> bool:
        """Not x0 beside x[k], nor x[k] beside a more common x[k, i]."""
        sequences = [other for other in common if other.indices]
        if name.indices:
            return name == next(other for other in sequences if other.text == name.text)
        stem = name.text.rstrip("0123456789")
        return stem == name.text or all(other.text != stem for other in sequences)

    def _end(self, indices: str, usual: str) -> str:
        """The integer up to which these indices run."""
        ends = sum((self._usage.ends[index] for index in indices), Counter[str]())
        integers = [name.text for name, kind in self._kinds.items() if kind == "integer"]
        summed = [end for end, _ in ends.most_common() if end in integers and end not in _INDICES]
        return self._fresh([*summed, *(end for end in usual if end in integers), *usual])

    def _fresh(self, letters: Sequence[str]) -> str:
        """The first of them that is an integer, or not declared."""
        choices = (*letters, *(f"{letters[-1]}_{number}" for number in range(MAX_GUESSES)))
        return next(c for c in choices if self._kinds.get(Name(c, 0), "integer") == "integer")

    def lines(self) -> Iterator[str]:
        """The indices come last, since a range cannot hide a declared name."""
        kinds = {name: kind for name, kind in self._kinds.items() if kind != "defined"}
        if not kinds:
            return
        indices = [
            name.text
            for name, kind in kinds.items()
            if kind == "integer" and not name.indices and name.text in _INDICES
        ]
        draws = self._draws(kinds)
        stepped = [n for n, kind in kinds.items() if draws and (kind, n.indices) == ("vector", 1)]
        stepped = [name for name in stepped if name not in draws and not self._is_a_family(name)]
        minimum = dict(self._minimum(kinds))
        apart = {*draws, *stepped, *minimum, *(Name(index, 0) for index in indices)}
        groups = self._grouped({name: kind for name, kind in kinds.items() if name not in apart})
        block = list(self._block(draws, stepped))
        ranges = " ".join([*(ranges for _, ranges in groups), *block, *map(self._within, indices)])
        for end in (self._last, self._size):
            if re.search(rf"\b{end}\b", ranges) and end not in groups["integer", ""]:
                groups["integer", ""].append(end)
        for (kind, over), names in sorted(groups.items(), key=lambda g: _ORDER.index(g[0][0])):
            if names:
                word = "function" if kind == "convex" else kind
                yield f"{word} {', '.join(sorted(names))}{_PROPERTIES.get(kind, '')}{over}"
        yield from (*minimum.values(), *block)
        if indices:
            yield f"integer {', '.join(sorted(indices))}"
            yield f"assume {' and '.join(map(self._within, sorted(indices)))}"

    def _grouped(self, kinds: Mapping[Name, Kind]) -> defaultdict[tuple[Kind, str], list[str]]:
        """The names that can share a line, by their kind and their ranges."""
        groups: defaultdict[tuple[Kind, str], list[str]] = defaultdict(list, {("integer", ""): []})
        step, member = self._step, self._member
        for name, kind in kinds.items():
            own = [member] if self._is_a_family(name) else [step, member][: name.indices]
            over = "".join(f" for {i} in {self._range(i == member)}" for i in own)
            if name.indices <= 2 and not (own and kind in ("set", "matrix", "integer")):
                groups[kind, over].append(f"{name.text}[{', '.join(own)}]" if own else name.text)
        return groups

    def _is_a_family(self, name: Name) -> bool:
        """Whether its one index counts functions or samples, and no steps."""
        letters = {index for indices in self._usage.letters[name] for index in indices}
        is_function = self._kinds.get(name) in _FUNCTIONS
        is_counted = letters <= {*"ijpq"} and any(self._usage.ends[i] for i in letters)
        has_steps = Name(f"{name.text}0", 0) in self._usage.votes
        return name.indices == 1 and (is_function or (is_counted and not has_steps))

    def _range(self, is_member: bool) -> str:
        return f"1..{self._size}" if is_member else f"0..{self._last}"

    def _within(self, index: str) -> str:
        owners = [name for name in self._kinds if (index,) in self._usage.letters[name]]
        is_member = all(map(self._is_a_family, owners)) if owners else index in "ij"
        return f"1 <= {index} <= {self._size}" if is_member else f"0 <= {index} < {self._last}"

    def _minimum(self, kinds: Mapping[Name, Kind]) -> Iterator[tuple[Name, str]]:
        """A starred point is a minimiser, and a starred function its value there."""
        functions = [n.text for n, kind in kinds.items() if kind in _FUNCTIONS and not n.indices]
        stars = [name for name in kinds if name.text.endswith("_star") and not name.indices]
        sets = [name.text for name, kind in kinds.items() if kind == "set" and not name.indices]
        for function in functions[:1]:
            point = f"argmin({', '.join([function, *sets[:1]])})"
            for name in [star for star in stars if kinds[star] == "vector"][:1]:
                yield name, f"let {name.text} = {point}"
            if (name := Name(f"{function}_star", 0)) in stars and kinds[name] == "real":
                yield name, f"let {name.text} = {function}({point})"

    def _draws(self, kinds: Mapping[Name, Kind]) -> list[Name]:
        """An expectation needs something random: an index such as i_k, or else a vector."""
        if not self._is_random:
            return []
        indices = [name for name, kind in kinds.items() if (kind, name.indices) == ("integer", 1)]
        noises = (Name(text, count) for text in _NOISE for count in (1, 0))
        vectors = [name for name in noises if kinds.get(name) == "vector"]
        unused = [Name(text, 1) for text in _NOISE[1:] if Name(text, 1) not in self._kinds]
        return indices or vectors[:1] or unused[:1]

    def _block(self, draws: Sequence[Name], stepped: Sequence[Name]) -> Iterator[str]:
        """What is declared below a draw may depend on it."""
        step, member = self._step, self._member
        in_steps = [draw for draw in draws if draw.indices and not self._is_a_family(draw)]
        for draw in (draw for draw in draws if draw not in in_steps):
            over = f"[{member}] for {member} in 1..{self._size}"
            yield f"random {draw.text}{over * draw.indices}"
        starts = ", ".join(f"{name.text}[{0 if in_steps else step}]" for name in stepped)
        if starts:
            yield f"vector {starts}" + f" for {step} in 0..{self._last}" * (not in_steps)
        if in_steps:
            yield f"for {step} in 0..{self._last}-1:"
        for draw in in_steps:
            law = f": uniform(1..{self._size})" * (self._kinds.get(draw) == "integer")
            yield f"    random {draw.text}[{step}]{law}"
        if in_steps and stepped:
            yield f"    vector {', '.join(f'{name.text}[{step}+1]' for name in stepped)}"


def _can_be_declared(name: str) -> bool:
    """Not a reserved word, for one."""
    try:
        return name.isascii() and bool(parse_claims(f"real {name}\nclaim c: {name} >= 0"))
    except InputError:
        return False
