"""The formulas of a display: the links of each, and its conditions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from verify.language.tex.clauses import Clause, clauses_of, is_range
from verify.language.tex.displays import Math
from verify.language.tex.doubts import Doubts
from verify.language.tex.layout import Layout
from verify.language.tex.names import Names
from verify.language.tex.notes import lead, qualifies
from verify.language.tex.runs import (
    Symbols,
    is_a_number,
    split,
    subject,
    unbracketed,
)
from verify.language.tex.symbols import Symbol, within


@dataclass(frozen=True)
class Link:
    left: Symbols
    sign: Symbol
    right: Symbols
    label: str
    typed: str


class Chains:
    """What is declared tells a range from a claim, and a name from a word."""

    def __init__(self, math: Math, names: Names) -> None:
        self._names, self._layout = names, Layout(math, names.is_known)
        clauses = clauses_of(self._layout, names.is_declared)
        _recover_formulas(clauses)
        for clause in clauses[1:]:
            self._recognise_a_range(clause, clauses)
        self._attach_conditions(clauses)
        self.qualifying_notes = [*filter(qualifies, self._layout.notes)]
        formulas = [clause for clause in clauses if not clause.is_condition]
        self.formulas = [*formulas[:1], *(other for other in formulas[1:] if not other.is_aside)]
        doubts = Doubts(self._layout, names, clauses)
        shared = next(doubts.about_all(), None)
        for formula, following in pairwise([*formulas, None]):
            if formula:
                formula.fault = shared or next(doubts.about(formula, following), None)

    def links(self, formula: Clause) -> Iterator[Link]:
        sides, signs = split(formula.symbols)
        for (left, right), sign in zip(pairwise(sides), signs, strict=True):
            label = self._layout.label([*(left if sign is signs[0] else ()), sign, *right])
            typed = self._layout.typed((left or [sign])[0], sign, (right or [sign])[-1])
            yield Link(left, sign, right, label, typed)

    def suppose(self, where: Clause) -> None:
        """A `where` that is neither a definition nor a claim may be a condition on the others."""
        for formula in self.formulas:
            is_new = all(known.symbols is not where.symbols for known in formula.conditions)
            if formula.lead != "where" and is_new:
                formula.conditions.append(Clause("if", where.symbols))

    def _recognise_a_range(self, clause: Clause, clauses: Sequence[Clause]) -> None:
        """A range that no word announces has to be that of a letter of the display."""
        if clause.lead not in ("and", "where") or not subject(unbracketed(clause.symbols)):
            return
        symbols = unbracketed(clause.symbols)
        others = [symbol for other in clauses if other is not clause for symbol in other.symbols]
        if {letter.text for letter in subject(symbols)}.isdisjoint(s.text for s in within(others)):
            return
        if any(a.text == subject(symbols)[0].text and b.is_(":=") for a, b in pairwise(others)):
            return
        if is_range(symbols, self._names.is_declared):
            clause.lead, clause.symbols = "for", list(symbols)
        elif not clause.is_announced and self._limits_an_index(symbols, others):
            clause.lead, clause.symbols = "if", list(symbols)
        elif not (clause.is_announced or clause.is_aside) and self._limits_a_free_name(symbols):
            clause.lead = "where"

    def _limits_a_free_name(self, symbols: Symbols) -> bool:
        """`x ∈ C` or `0 < c < 1`, where nothing is assumed of the letter, is hardly a claim."""
        sides, signs = split(symbols)
        has_a_number = any(map(is_a_number, sides))
        terms = self._names.terms(letter.text for letter in subject(symbols))
        is_free = bool(terms) and all(map(self._names.is_free, terms))
        return is_free and any(has_a_number or sign.is_("in") for sign in signs)

    def _limits_an_index(self, symbols: Symbols, others: Symbols) -> bool:
        """`k ≥ 1` or `0 ≤ k < T`, where k is a declared integer that stands in a script."""
        sides, signs = split(symbols)
        scripts = [symbol for symbol in within(others) if symbol.kind == "script"]
        letter = subject(symbols)[0]
        return (
            self._names.is_integer(letter.text)
            and any(symbol.text == letter.text for symbol in within(scripts))
            and all(sign.is_("<=", "<", ">=", ">") for sign in signs)
            and any(map(is_a_number, sides))
        )

    def _attach_conditions(self, clauses: Sequence[Clause]) -> None:
        """A condition is on the formulas before it in its row, or on all that it stands before."""
        leading: list[Clause] = []
        waiting: list[Clause] = []  # the formulas since the last condition
        for place, clause in enumerate(clauses):
            is_first_of_its_kind = (
                place == 0 or clauses[place - 1].is_condition != clause.is_condition
            )
            if not clause.is_condition:
                waiting = [clause] if is_first_of_its_kind else [*waiting, clause]
                clause.conditions += leading
            elif not waiting or self._opens_a_row(clause, waiting[-1], clauses[place:]):
                leading, waiting = [clause] if waiting else [*leading, clause], []
            else:
                row = self._layout.rows(clause.symbols[:1])
                for formula in waiting:
                    is_own = formula is waiting[-1] or row <= self._layout.rows(formula.symbols)
                    (formula.conditions if is_own else formula.nearby).append(clause)

    def _opens_a_row(self, condition: Clause, before: Clause, rest: Sequence[Clause]) -> bool:
        """Whether the only formula in its row comes after it."""
        row = self._layout.rows(condition.symbols[:1])
        after = next((clause for clause in rest if not clause.is_condition), None)
        if after is None:
            return False
        is_before = row == self._layout.rows(after.symbols[:1])
        return is_before and (after.lead == "then" or not row <= self._layout.rows(before.symbols))


def _recover_formulas(clauses: Sequence[Clause]) -> None:
    """A clause that was taken for one more condition is none if it has an `if` of its own.

    Nor is the last one, if the display or its first row would be left with no formula.
    """
    is_leading = True
    for clause, following in pairwise(clauses):
        is_conditioned = following.lead == "if" and following.is_announced
        is_leading &= clause.is_condition
        ends_its_row = following.lead == "and" and any(s.kind == "row" for s in following.joint)
        is_one = is_conditioned or (
            is_leading and ends_its_row and not any(map(lead, clause.joint))
        )
        if clause.lead == "if" and not clause.is_announced and is_one:
            clause.lead, is_leading = "and", False
    if clauses and all(c.is_condition for c in clauses) and not clauses[-1].is_announced:
        clauses[-1].lead = "and"
