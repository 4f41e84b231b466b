"""From a letter with its accents and scripts to a declared name, its indices and its power."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import pairwise

from verify.language.reader.context import Context
from verify.language.reader.syntax import Node, nearest
from verify.language.tex.pieces import Unreadable, Value
from verify.language.tex.runs import Symbols, split
from verify.language.tex.symbols import Symbol, within, written
from verify.logic.programs import arity, lines_of
from verify.logic.sorts import REAL, Sort
from verify.logic.terms import Term, Var

_MARKS = {"*": "_star", "+": "_plus", "-": "_minus", "†": "_dagger", "'": "'"}
# How else a letter may be declared.
_SPELLINGS = {"lambda": ("lam",), "epsilon": ("eps",), "varepsilon": ("eps",), "ell": ("l",)}


@dataclass(frozen=True, eq=False)
class Meaning:
    """`name` is the elaborator's. A `formula` with its `parameters` stands for a sequence."""

    name: str
    sort: Sort
    indices: int = 0
    is_matrix: bool = False
    term: Term | None = None
    formula: Value | None = None
    parameters: tuple[str, ...] = ()
    ends: tuple[Node, ...] = ()  # of the range that a comment gives it
    rests_on: frozenset[Var] = frozenset()  # the variables that it is defined from


@dataclass(frozen=True)
class Letter:
    """A name as it is printed. `suffix` has its accents and marks."""

    at: Symbol
    base: str
    suffix: str = ""
    scripts: tuple[Symbol, ...] = ()


@dataclass(frozen=True)
class Reference:
    """What a letter names, and the scripts that are left to be read as powers."""

    meaning: Meaning
    indices: Sequence[Symbols] = ()
    powers: Sequence[Symbol] = ()


@dataclass
class Names:
    """The names in force. One that is `bound` hides a declared one."""

    context: Context
    defined: Mapping[str, Meaning] = field(default_factory=dict)
    bound: dict[str, Meaning] = field(default_factory=dict)
    is_assumed: bool = False  # the display
    used: list[Meaning] = field(default_factory=list)
    held: set[Term | None] = field(default_factory=set)  # by expectations; None is all the past
    work: int = 0  # factors read, some of them more than once

    def __post_init__(self) -> None:
        self._single: dict[str, Meaning] = {}
        self._sequences = dict(self.defined)
        self._fonts: dict[Meaning, str] = {}  # the letter as which each was first met
        for name, term in self.context.names.items():
            own, bracket, indices = name.partition("[")
            sort = term.sort
            for _ in range(arity(term) if term.name == name else 0):
                sort = sort.parts[1]
            count = indices.count(",") + len(bracket)
            is_matrix = term in self.context.transposes
            rests_on = term.free - {term} if term.name == name else term.free
            meaning = Meaning(own, sort, count, is_matrix, term, rests_on=rests_on)
            (self._sequences if bracket else self._single).setdefault(own, meaning)

    def single(self, name: str) -> Meaning | None:
        return self.bound.get(name) or self._single.get(name)

    def terms(self, letters: Iterable[str]) -> list[Term]:
        """What those of them stand for that are declared."""
        meanings = filter(None, map(self.single, letters))
        return [meaning.term for meaning in meanings if meaning.term is not None]

    def is_taken(self, name: str) -> bool:
        return bool(self.single(name) or name in self._sequences)

    def is_integer(self, name: str) -> bool:
        return any(term in self.context.integers for term in self.terms([name]))

    def is_free(self, term: Term) -> bool:
        """Whether it is a variable of which nothing is assumed."""
        lines = (line for whole in self.context.assumptions for line in lines_of(whole))
        said = (line.formula for line in lines if line.kind != "declares")
        return isinstance(term, Var) and not any(term in formula.free for formula in said)

    def indexes(self, letter: Symbol, symbols: Symbols) -> bool:
        """Whether the letter stands in a subscript there, or in a script of a sequence."""
        runs = [symbols, *(part for symbol in within(symbols) for part in symbol.parts)]
        return any(
            self._is_a_sequence(owner) or (script.is_("_") and owner.text.lower() != "prox")
            for run in runs
            for owner, script in pairwise(run)
            if script.kind == "script" and any(s.text == letter.text for s in within([script]))
        )

    def _is_a_sequence(self, owner: Symbol) -> bool:
        letter = letter_of([owner])
        return owner.is_("_") or (letter is not None and self.sequence(letter) is not None)

    def is_known(self, symbol: Symbol) -> bool:
        return any(map(self.is_taken, spellings(symbol.text)))

    def is_declared(self, symbol: Symbol) -> bool:
        """Not bound by the comment above, so a bound on it need be no range."""
        return self.is_known(symbol) and symbol.text not in self.bound

    def sequence(self, letter: Letter) -> Meaning | None:
        """The sequence that a letter would be an element of, if it had an index."""
        names = (base + letter.suffix for base in spellings(letter.base))
        return next(filter(None, map(self._sequences.get, names)), None)

    def sequences(self) -> Iterator[Meaning]:
        return iter(self._sequences.values())

    @contextmanager
    def binding(self, sorts: Mapping[str, Sort]) -> Iterator[list[Meaning]]:
        """A letter that hides another gets a prime, since the elaborator allows no hiding."""
        before = self.bound
        self.bound = dict(before)
        for letter, sort in sorts.items():
            name = self.bound[letter].name if letter in self.bound else letter
            taken = {meaning.name for meaning in self.bound.values()}
            while name in taken or name in self.context.names:
                name += "'"
            self.bound[letter] = Meaning(name, sort)
        try:
            yield [self.bound[letter] for letter in sorts]
        finally:
            self.bound = before

    def find(self, letter: Letter, *, is_operand_next: bool) -> Reference | None:
        """None if nothing of this name is declared."""
        for base in [f"{letter.base}_cal"] * letter.at.is_curly + spellings(letter.base):
            for suffix in dict.fromkeys((letter.suffix, _primes_last(letter.suffix))):
                if found := self._find(replace(letter, base=base, suffix=suffix), is_operand_next):
                    self._require_one_font(found.meaning, letter)
                    self._require_independent(found.meaning, letter)
                    self.used.append(found.meaning)
                    return found
        return None

    def _require_one_font(self, meaning: Meaning, letter: Letter) -> None:
        own = letter.base + "_cal" * letter.at.is_curly
        if (first := self._fonts.setdefault(meaning, own)) != own:
            cause = f"{first} and {own} may be one thing or two"
            raise Unreadable(f"{cause}; use one letter and font, or declare both", letter.at)

    def _require_independent(self, meaning: Meaning, letter: Letter) -> None:
        """A name that is defined from a hidden variable would not follow the new one."""
        for hidden in filter(None, map(self._single.get, self.bound)):
            if hidden.term in meaning.rests_on:
                cause = f"{meaning.name} is defined from the declared {hidden.name}"
                raise Unreadable(f"{cause}, which is hidden here; use another letter", letter.at)

    def unknown(self, letter: Letter) -> Unreadable:
        name, below = letter.base + letter.suffix, _word(letter.scripts[:1], "_")
        if name in self._sequences:
            count = self._sequences[name].indices
            return Unreadable(f"{name} is a sequence, and needs {_INDICES[count > 1]}", letter.at)
        if self.single(name):
            declared = f"{name}{below}" if below.isdecimal() else f"{name}_{below or 'k'}"
            cause = f"{name} is no sequence; declare {declared}, or {name}[k] for a range of k"
            return Unreadable(cause, letter.at)
        hint = nearest(name, [*self._single, *self._sequences]) if len(name) > 1 else ""
        example = f"{name}[k] for k in 0..T" if below else name
        advice = f"; declare it above, as in % verify: real {example}"
        return Unreadable(f"unknown name {name}{hint or advice}", letter.at)

    def _find(self, letter: Letter, is_operand_next: bool) -> Reference | None:
        name, scripts = letter.base + letter.suffix, letter.scripts
        if f"{name}_half" in self._sequences and (whole := _without_a_half(scripts)):
            name, scripts = f"{name}_half", whole
        element = None if name in self.bound else self._element(name, scripts, is_operand_next)
        is_bound = any(s.text in self.bound for script in scripts for s in script.parts[0])
        if element and (is_bound or all(map(self._is_index, element.indices))):
            return element
        for position, script in enumerate(scripts):
            word, rest = (
                _word([script], script.text),
                (*scripts[:position], *scripts[position + 1 :]),
            )
            own = self.single(name) or self._sequences.get(name)
            is_power = script.text == "^" and own and own.sort == REAL and not _is_text(script)
            for longer in _longer(letter, word) if word and not is_power else ():
                if found := self._find(Letter(letter.at, longer, "", rest), is_operand_next):
                    return found
        if element or any(script.text == "_" for script in scripts):
            return element
        return Reference(single, (), scripts) if (single := self.single(name)) else None

    def _is_index(self, symbols: Symbols) -> bool:
        """Not a word, as in L_max beside L_i."""
        letters = (symbol for symbol in symbols if symbol.kind in ("name", "text"))
        return all(map(self.is_known, letters))

    def _element(self, name: str, scripts: Symbols, is_operand_next: bool) -> Reference | None:
        if (meaning := self._sequences.get(name)) is None:
            return None
        below = [
            i for script in scripts if script.text == "_" for i in split(script.parts[0], ",")[0]
        ]
        is_run_together = len(below) == 1 < meaning.indices == len(below[0])
        if is_run_together and all(symbol.kind == "name" for symbol in below[0]):
            below = [[symbol] for symbol in below[0]]
        powers = [script for script in scripts if script.text == "^"]
        if len(below) >= meaning.indices or not powers:
            return Reference(meaning, below, powers) if len(below) == meaning.indices else None
        first, *powers = powers
        above = list(first.parts[0])
        if above[1:] and (above[-1].is_("⊤") or (above[-1].text == "T" and above[-2].is_(")"))):
            powers.insert(0, replace(first, parts=([above.pop()],)))
        is_marked = bool(above) and above[0].is_("(") and above[-1].is_(")")
        is_marked = is_marked and not any(symbol.is_(")") for symbol in above[:-1])
        if written(above) == "⊤" or (
            written(above) == "T" and is_operand_next and self.single(name)
        ):
            return None
        if meaning.sort == REAL and not (is_marked or below):
            if written(above) == "2" and self.single(name):
                return None  # a square, as of σ beside the σ_i
            shown = written(above)
            cause = f"{name}^{shown} may be the element {name}[{shown}] or a power"
            raise Unreadable(f"{cause}; write {name}_{{{shown}}} or {name}^{{({shown})}}", first)
        indices = [*split(above[1:-1] if is_marked else above, ",")[0], *below]
        return Reference(meaning, indices, powers) if len(indices) == meaning.indices else None


_INDICES = ("one index", "all its indices")


def letter_of(symbols: Symbols) -> Letter | None:
    """The symbols as one name with its scripts, if they are that."""
    match symbols:
        case [first, *scripts] if all(script.kind == "script" for script in scripts):
            pass
        case _:
            return None
    if first.kind == "accent" and (inner := letter_of(first.parts[0])):
        letter = replace(inner, suffix=f"_{first.text}{inner.suffix}")
    elif first.kind == "name" or (first.kind == "text" and first.text.isalnum()):
        letter = Letter(first, first.text)
    elif first.is_("∇"):
        letter = Letter(first, "nabla")
    else:
        return None
    for script in scripts:
        inside = list(script.parts[0])
        while inside and _is_mark(inside):
            letter = replace(letter, suffix=letter.suffix + _MARKS[inside.pop(0).text])
        if inside:
            letter = replace(letter, scripts=(*letter.scripts, replace(script, parts=(inside,))))
    return letter


def spellings(base: str) -> list[str]:
    usual = base.removeprefix("var") or base
    return [*dict.fromkeys((base, usual, *_SPELLINGS.get(base, ())))]


def new_name(letter: Letter) -> str:
    """What a letter is called once it is defined. Its scripts are part of the name."""
    name = spellings(letter.base)[: 1 + letter.base.startswith("var")][-1] + letter.suffix
    for script in letter.scripts:
        if not (word := _word([script], script.text)):
            raise Unreadable("this script can be no part of a new name", script)
        name = next(_longer(Letter(letter.at, name), word))
    return name


def _is_mark(inside: Symbols) -> bool:
    """In a^{-1} the minus is no mark, but the star in x^{*T} is."""
    first, *rest = inside
    if first.is_("*") and all(s.is_("⊤", "'") or s.text in ("T", "2") for s in rest):
        return True
    return first.is_("'") or (first.is_(*_MARKS) and not rest)


def _without_a_half(scripts: Symbols) -> tuple[Symbol, ...]:
    """With k for an index k + 1/2, and k - 1 for k - 1/2; nothing if the first is neither."""
    inside = scripts[0].parts[0] if scripts else ()
    for place, sign in enumerate(inside):
        if place and sign.is_("+", "-") and written(inside[place + 1 :]) in ("1/2", "(1)(2)"):
            rest = [sign, Symbol("number", "1", sign.at)] if sign.is_("-") else []
            return replace(scripts[0], parts=([*inside[:place], *rest],)), *scripts[1:]
    return ()


def _primes_last(suffix: str) -> str:
    return suffix.replace("'", "") + "'" * suffix.count("'")


def _is_text(script: Symbol) -> bool:
    return all(symbol.kind == "text" for symbol in script.parts[0])


def _word(scripts: Symbols, side: str) -> str:
    """The script as a part of a name, if it is only letters or only digits."""
    inside = [s for script in scripts if script.text == side for s in script.parts[0]]
    if side == "^" and inside[2:] and inside[0].is_("(") and inside[-1].is_(")"):
        inside = inside[1:-1]
    word = "".join(symbol.text for symbol in inside)
    return (
        word if word.isalnum() and all(s.kind in ("name", "number", "text") for s in inside) else ""
    )


def _longer(letter: Letter, word: str) -> Iterator[str]:
    for joint in ("", "_") if word.isdecimal() else ("_",):
        yield f"{letter.base}{joint}{word}{letter.suffix}"
        yield f"{letter.base}{letter.suffix}{joint}{word}"
