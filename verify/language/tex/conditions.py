"""What stands after a formula and limits it: a range, a ∀, or an if."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import pairwise, product
from typing import TypeVar

from verify.language.reader.calls import SET
from verify.language.reader.syntax import Node
from verify.language.tex.chains import Link
from verify.language.tex.clauses import Clause
from verify.language.tex.names import Names
from verify.language.tex.operators import Notation
from verify.language.tex.pieces import Unreadable, Value, is_a, plain, token, tree
from verify.language.tex.ranges import Range, range_of, require_whole_numbers
from verify.language.tex.runs import (
    Symbols,
    interval,
    letters_of,
    relates,
    split,
    subject,
)
from verify.language.tex.symbols import Symbol, within, written
from verify.logic.programs import arity
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.terms import Var

T = TypeVar("T")

KINDS = {REAL: "real", VEC: "vector"}
COUNTERS = frozenset("ijklmntKNT")  # letters that may well stand for whole numbers
MAX_UNSORTED = 4  # variables of one ∀ whose sorts have to be worked out
_SPACE = re.compile(r"ℝ\^\([A-Za-z]\w*\)|𝔼")  # of all vectors, in any dimension
_RELATIONS = {sign: sign for sign in ("<=", ">=", "!=", "<", ">")}
_RELATIONS |= dict.fromkeys(("=", ":=", "=:"), "==")


@dataclass
class Quantified:
    """What the conditions of a formula come to."""

    ranges: list[Node] = field(default_factory=list)
    premises: list[Node] = field(default_factory=list)  # about what the ranges bind
    assumed: list[Node] = field(default_factory=list)  # about declared names alone
    declared: list[Symbol] = field(default_factory=list)  # those of them that a ∀ gives a range

    def around(self, formula: Node, *, with_assumed: bool) -> Node:
        for premise in reversed(self.assumed * with_assumed + self.premises):
            formula = tree("implication", premise, formula)
        return formula


def compared(left: Symbols, sign: Symbol, right: Symbols, names: Names) -> Node:
    if sign.text not in (*_RELATIONS, "in"):
        raise Unreadable(f"{sign.text} is no relation that can be checked", sign)
    if sign.is_("in") and (ends := interval(right)):
        return _in_an_interval(left, right, ends, Notation((), sign, names))
    first, second = (Notation(side, sign, names).whole() for side in (left, right))
    if sign.is_("in"):
        return tree("membership", plain(first, VEC).node, plain(second, SET).node)
    if isinstance(first, Value) and isinstance(second, Value) and first.is_row == second.is_row:
        first, second = (replace(side, is_row=False) for side in (first, second))
    are_vectors = is_a(first, VEC) or is_a(second, VEC)
    if are_vectors and _RELATIONS[sign.text] not in ("==", "!="):
        raise Unreadable("vectors have no order; compare their norms", sign)
    nodes = [plain(side, VEC if are_vectors else REAL).node for side in (first, second)]
    return tree("comparison", nodes[0], token(_RELATIONS[sign.text], sign), nodes[1])


def _in_an_interval(
    member: Symbols, whole: Symbols, ends: Sequence[Symbols], notation: Notation
) -> Node:
    opening, closing = whole[0], whole[-1]
    low, own = (notation.number(side, opening) for side in (ends[0], member))
    parts = [low, token("<" if opening.is_("(") else "<=", opening), own]
    if written(ends[1]) not in ("∞", "+∞"):
        parts += (
            token("<" if closing.is_(")") else "<=", closing),
            notation.number(ends[1], closing),
        )
    return tree("comparison", *parts)


def under_conditions(
    formula: Clause, link: Link, names: Names, read: Callable[[], T], *, is_assumed: bool
) -> tuple[T, Quantified]:
    """A variable of no stated sort has the one at which the link can be read."""
    if formula.fault:
        raise Unreadable(formula.fault.text, formula.fault)
    conditions = list(_conditions(formula, link, names))
    bare = (letter for condition in conditions for letter in letters_of(condition.symbols))
    unsorted = [letter for letter in bare if not names.single(letter.text)]
    if len(unsorted) > MAX_UNSORTED:
        raise Unreadable(r"say what these range over, as in x \in \mathbb{R}^n", unsorted[0])
    readings, errors = list[tuple[T, Quantified]](), list[Unreadable]()
    for sorts in product((VEC, REAL), repeat=len(unsorted)):
        tried = {letter.text: sort for letter, sort in zip(unsorted, sorts, strict=True)}
        try:
            with ExitStack() as stack:
                binder = _Binder(link, names, tried, stack, is_assumed)
                for condition in conditions:
                    binder.add(condition)
                readings.append((read(), binder.over))
        except Unreadable as error:
            errors.append(error)
    if readings[1:] and not all(_is_an_index(letter, link, names) for letter in unsorted):
        cause = rf"{unsorted[0].text} may be a number or a vector; add \in \mathbb{{R}} or ^n"
        raise Unreadable(cause, unsorted[0])
    if not readings:
        raise errors[0]
    return readings[0]


@dataclass
class _Binder:
    """Takes the conditions in turn. The names that they bind last as long as the `stack`."""

    link: Link
    names: Names
    sorts: Mapping[str, Sort]
    stack: ExitStack
    is_assumed: bool
    over: Quantified = field(default_factory=Quantified)

    def add(self, condition: Clause) -> None:
        symbols, names = condition.symbols, self.names
        sides, signs = split(symbols)
        letters = subject(symbols) if condition.lead == "for" else ()
        region = written(sides[1]) if signs and signs[0].is_("in") else ""
        is_listed = any(s.is_("…") for s in symbols) or (region[:1] == "[" and "," not in region)
        if not letters or (signs and signs[0].is_("=") and not is_listed):
            self._premises(symbols)
        elif any(letter.text in names.bound for letter in letters):
            self._narrow(symbols, letters, region)
        elif not (signs or self.is_assumed) and all(names.is_integer(s.text) for s in letters):
            pass  # a link is claimed for every value of a declared integer anyway
        elif not all(map(self._is_tied, letters)):
            if is_listed or any(_is_an_index(letter, self.link, names) for letter in letters):
                whole = [*self.link.left, self.link.sign, *self.link.right]
                require_whole_numbers(letters, symbols, whole, names)
                steps = self._range(symbols, letters)
                bound = self._bind({letter.text: REAL for letter in letters})
                self.over.ranges += map(steps.node, bound)
            else:
                is_a_space = bool(region) and not interval(sides[1])
                self._quantify(letters, sides[1] if is_a_space else (), is_bare=not signs)
                self._premises(symbols if signs and not is_a_space else ())
        elif is_listed:
            steps = self._range(symbols, letters)
            self.over.assumed += (self._between(steps, letter) for letter in letters)
            self.over.declared += letters
        elif signs and not (region == "ℝ" or _SPACE.fullmatch(region)):
            self._premises(symbols)
            self.over.declared += letters
        else:
            self._require_unrestricted(letters)

    def _narrow(self, symbols: Symbols, letters: Symbols, region: str) -> None:
        """On letters that the comment above or an earlier condition binds, it is a premise."""
        for letter in letters:
            if (meaning := self.names.bound.get(letter.text)) is None:
                raise Unreadable(f"give {letter.text} its range in the comment too", letter)
            if meaning.ends and relates(symbols) and region not in ("ℕ", "ℤ"):
                steps = self._range(symbols, letters)
                if not steps.covers(*meaning.ends):
                    self.over.premises.append(self._between(steps, letter))
        is_a_space = region in ("ℝ", "ℤ") or _SPACE.fullmatch(region)
        if relates(symbols) and not (is_a_space or self.names.bound[letters[0].text].ends):
            self._premises(symbols)

    def _between(self, steps: Range, letter: Symbol) -> Node:
        own = Notation((), letter, self.names).number([letter], letter)
        above = [token("<=", letter), steps.high] if steps.high else []
        return tree("comparison", steps.low, token("<=", letter), own, *above)

    def _require_unrestricted(self, letters: Symbols) -> None:
        """A ∀ over a declared name adds nothing to the claim, unless an assumption limits it."""
        for letter in letters:
            if not all(map(self.names.is_free, self.names.terms([letter.text]))):
                cause = f"this may be the declared {letter.text}, with its assumptions, or any"
                raise Unreadable(f"{cause}; use another letter, or leave out the ∀", letter)

    def _bind(self, sorts: Mapping[str, Sort]) -> list[str]:
        return [meaning.name for meaning in self.stack.enter_context(self.names.binding(sorts))]

    def _range(self, symbols: Symbols, letters: Symbols) -> Range:
        first = letters[0]
        if steps := range_of(symbols, first, Notation((), first, self.names)):
            return steps
        raise Unreadable(
            rf"give the range of {first.text}, as in {first.text} = 0, \dots, T", first
        )

    def _quantify(self, letters: Symbols, region: Symbols, *, is_bare: bool) -> None:
        space, inside = written(region), None
        if region and not (space in ("ℝ", "ℤ") or _SPACE.fullmatch(space)):
            inside = plain(Notation(region, region[0], self.names).whole(), SET).node
        for letter in letters:
            declared = self.names.single(letter.text)
            sort = self.sorts.get(letter.text, declared.sort if declared and is_bare else REAL)
            sort = VEC if inside or _SPACE.fullmatch(space) else sort
            if sort not in KINDS:
                raise Unreadable(f"cannot quantify over {letter.text}", letter)
            if sort == REAL and not (declared or region) and letter.text in COUNTERS:
                cause = f"{letter.text} may be any number or a whole one; declare it above"
                raise Unreadable(cause, letter)
            kind = token("integer" if space == "ℤ" else KINDS[sort], letter)
            bound = (token(name, letter) for name in self._bind({letter.text: sort}))
            self.over.ranges.append(tree("quantifier", kind, tree("names", *bound), inside))

    def _premises(self, symbols: Symbols) -> None:
        sides, signs = split(symbols)
        if symbols and not signs:
            raise Unreadable("this condition has no relation sign", symbols[0])
        for pair, sign in zip(pairwise(sides), signs, strict=True):
            lists = ([[letter] for letter in letters_of(side)] or [[*side]] for side in pair)
            for left, right in product(*lists):
                since = len(self.names.used)
                node = compared(left, sign, right, self.names)
                is_bound = any(m in self.names.bound.values() for m in self.names.used[since:])
                (self.over.premises if is_bound else self.over.assumed).append(node)

    def _is_tied(self, letter: Symbol) -> bool:
        """Whether other objects depend on a declared name, so that no new one is meant."""
        context, terms = self.names.context, self.names.terms([letter.text])
        if not terms or (
            self.is_assumed and (terms[0].sort != REAL or terms[0] in context.integers)
        ):
            return False
        own = terms[0]

        def is_another(variable: Var) -> bool:
            is_moving = own.sort == REAL or variable.sort == VEC or bool(arity(variable))
            return variable is not own and variable.sort != REAL and is_moving

        lets = (term for name, term in context.names.items() if name != letter.text)
        lines = (a for a in context.assumptions if any(map(is_another, a.free)))
        return isinstance(own, Var) and any(own in term.free for term in (*lets, *lines))


def _is_an_index(letter: Symbol, link: Link, names: Names) -> bool:
    if names.single(letter.text):
        return names.is_integer(letter.text)
    return names.indexes(letter, [*link.left, link.sign, *link.right])


def _conditions(formula: Clause, link: Link, names: Names) -> Iterator[Clause]:
    """Those of the formula, and the ranges from other rows that bind one of the link's letters."""
    mentioned = _letters([*link.left, *link.right])
    for clause in (*formula.conditions, *formula.nearby):
        for part in _parts(clause):
            letters = subject(part.symbols)
            if clause in formula.conditions:
                yield part
            elif mentioned & _letters(letters or part.symbols):
                if all(map(names.is_known, letters)):
                    cause = "this condition may be on one formula or on all; give each its own"
                    raise Unreadable(cause, part.symbols[0])
                yield part


def _letters(symbols: Symbols) -> set[str]:
    return {symbol.text for symbol in within(symbols) if symbol.kind == "name"}


def _parts(clause: Clause) -> Iterator[Clause]:
    """`x ∈ C, k ≥ 0` is two conditions, and `i, j = 1, …, n` is one."""
    items, commas = split(clause.symbols, ",")
    symbols = list(items[0])
    for place, (comma, item) in enumerate(zip(commas, items[1:], strict=True), start=1):
        nearby = (symbol for other in items[place : place + 3] for symbol in other)
        is_listed = not relates(item) and any(s.is_("…") for s in (*symbols[-1:], *nearby))
        if relates(symbols) and any(map(relates, items[place:])) and not is_listed:
            _refuse_a_shared_bound(symbols, comma, item)
            yield Clause(clause.lead, symbols)
            symbols = list(item)
        else:
            symbols += [comma, *item]
    yield Clause(clause.lead, symbols)


def _refuse_a_shared_bound(before: Symbols, comma: Symbol, after: Symbols) -> None:
    """As in `0 < a, b < 1`."""
    sides, signs = split([*before, comma, *after])
    is_rising = len(signs) == 2 and all(sign.is_("<", "<=") for sign in signs)
    if is_rising and letters_of(sides[1]) and not letters_of(sides[0]):
        cause = "each bound may be on one letter or on both"
        raise Unreadable(f"{cause}; give each letter its own condition", comma)
