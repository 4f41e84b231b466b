"""What puts the meaning of a whole formula in doubt, once a display is cut into clauses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from verify.language.tex.clauses import Clause
from verify.language.tex.commands import OPERATOR_WORDS, PUNCTUATION
from verify.language.tex.layout import Layout
from verify.language.tex.names import Names
from verify.language.tex.notes import is_prose, lead
from verify.language.tex.runs import is_relation, relates, split
from verify.language.tex.symbols import Symbol, fault


class Doubts:
    def __init__(self, layout: Layout, names: Names, clauses: Sequence[Clause]) -> None:
        self._layout, self._names, self._clauses = layout, names, clauses

    def about_all(self) -> Iterator[Symbol]:
        """What may change the meaning of every formula in the display."""
        yield from self._about_conditions()
        for clause in self._clauses:
            signs = split(clause.symbols)[1]
            for arrow in signs[1:-1]:
                if arrow.is_("\\to", "\\rightarrow", "\\longrightarrow"):
                    cause = "this arrow may be a limit or an implication"
                    yield fault(f"{cause}; give each side a display of its own", arrow.at)
            for symbol in clause.symbols:
                if symbol.is_("⇒", "⇔"):
                    cause = "an arrow may assert both sides or neither"
                    yield fault(f"{cause}; give each side a display of its own", symbol.at)
                elif symbol.is_("∃", "∨", "¬", "mod"):
                    yield fault(f"a display with {symbol.text} cannot be read", symbol.at)
                elif is_prose(symbol) or self._is_a_joining_word(symbol, clause):
                    cause = f'the words "{symbol.text}" may qualify this formula'
                    yield fault(f"{cause}; move them to the prose", symbol.at)

    def _about_conditions(self) -> Iterator[Symbol]:
        cells = self._layout.cells
        shown = [s for s in self._layout.symbols if not (s.is_blank or s.is_(*PUNCTUATION))]
        if shown and lead(shown[-1]) in ("if", "for"):
            yield fault("the condition that this announces is not in the display", shown[-1].at)
        for before, clause in pairwise(self._clauses):
            first, is_trailing = (
                clause.symbols[0],
                any(before in c.conditions for c in self._clauses),
            )
            is_trailing &= before not in clause.conditions
            is_such_that = is_trailing and any(symbol.is_(":") for symbol in clause.joint)
            is_beside = cells[first].row == cells[before.symbols[0]].row
            is_a_case = self._layout.has_cases and any(s.kind == "column" for s in clause.joint)
            is_bare = clause.lead in ("and", "where") and not clause.is_announced
            if is_bare and (is_such_that or (is_a_case and is_beside)):
                cause = "this may be a condition or a formula"
                yield fault(rf"{cause}; start it with \text{{if}} or \text{{and}}", first.at)

    def _is_a_joining_word(self, word: Symbol, clause: Clause) -> bool:
        """One that we do not know, between two formulas."""
        if word.kind != "text" or word is not clause.symbols[0] or clause is self._clauses[0]:
            return False
        is_a_name = self._names.is_known(word) or word.text.lower() in OPERATOR_WORDS
        is_used_as_one = any(is_relation(s) or s.is_("_", "^", "(") for s in clause.symbols[1:2])
        return not (is_a_name or is_used_as_one)

    def about(self, formula: Clause, following: Clause | None) -> Iterator[Symbol]:
        """What may change the meaning of every link of one formula."""
        for mark in split(formula.symbols, *PUNCTUATION)[1]:
            cause = f"this {mark.text} may join terms or formulas"
            yield fault(rf"{cause}; between formulas add \quad", mark.at)
        cases = [c.symbols[0] for c in formula.conditions if c.lead == "if" and c.is_announced]
        if len(self._layout.rows(cases) & self._layout.rows(formula.symbols)) > 1:
            cause = "these rows may be cases or one chain"
            yield fault(f"{cause}; give each case a left side of its own", cases[-1].at)
        if following is None:
            return
        first = following.symbols[0]
        if following.is_aside:
            cause = "the formula in brackets may be a condition or a reason"
            yield fault(rf"{cause}; start it with \text{{if}} or \text{{since}}", first.at)
        elif not relates(following.symbols):
            cause = "this may go on with the formula before it"
            yield fault(rf"{cause}; start it with + or \times, or end the display", first.at)
        elif formula.conditions and not (following.conditions or following.is_announced):
            last = formula.conditions[-1]
            if last.lead == "if" and self._layout.rows([first]) <= self._layout.rows(last.symbols):
                cause = "this may be one more condition or a new formula"
                yield fault(rf"{cause}; write \text{{and if}}, or start a new row", first.at)
