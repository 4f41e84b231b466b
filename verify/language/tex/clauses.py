"""Where one formula of a display ends and the next starts, and which of them a row continues."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from verify.language.tex.commands import GAP, PUNCTUATION
from verify.language.tex.layout import Layout
from verify.language.tex.limits import MAX_PARTS
from verify.language.tex.notes import Lead, lead
from verify.language.tex.runs import (
    Symbols,
    ends_an_operand,
    is_relation,
    outermost,
    relates,
    split,
    starts_an_operand,
    subject,
    unbracketed,
)
from verify.language.tex.symbols import Symbol, fault, written


@dataclass(eq=False)
class Clause:
    """A formula, or with the lead `for` or `if` a condition on the formulas beside it."""

    lead: Lead
    symbols: list[Symbol] = field(default_factory=list)
    is_announced: bool = False  # whether a word stands before it
    joint: Symbols = ()  # all that stands before it
    conditions: list[Clause] = field(default_factory=list)
    nearby: list[Clause] = field(default_factory=list)  # conditions on another row's formula
    fault: Symbol | None = None  # spoils every link

    @property
    def is_condition(self) -> bool:
        return self.lead in ("for", "if")

    @property
    def is_aside(self) -> bool:
        """Whether it is a formula in brackets."""
        return not relates(self.symbols) and relates(unbracketed(self.symbols))


@dataclass(frozen=True)
class _Phrase:
    """Symbols that hold together, and the `joint` before them: space, punctuation and words."""

    joint: Symbols
    symbols: list[Symbol]

    @property
    def is_slight(self) -> bool:
        """Whether its joint is only a thin space."""
        return not self.is_apart and all(symbol.kind == "space" for symbol in self.joint)

    @property
    def opens_a_row(self) -> bool:
        return any(symbol.kind == "row" for symbol in self.joint)

    @property
    def opens_a_column(self) -> bool:
        return any(symbol.kind == "column" for symbol in self.joint)

    @property
    def is_apart(self) -> bool:
        return sum(symbol.width for symbol in self.joint) >= GAP

    @property
    def is_indented(self) -> bool:
        """Whether its row starts to the right of a column's edge, as a continuation does."""
        start = max(place for place, symbol in enumerate(self.joint) if symbol.kind == "row")
        space = sum(symbol.width for symbol in self.joint[start:] if symbol.kind == "space")
        return space >= GAP and any(symbol.kind == "column" for symbol in self.joint[start:])

    @property
    def marks(self) -> list[Symbol]:
        return [symbol for symbol in self.joint if symbol.is_(*PUNCTUATION)]

    @property
    def lead(self) -> Lead | None:
        words = filter(None, map(lead, reversed(self.joint)))
        return next((word for word in words if word != "surely"), None)


def clauses_of(layout: Layout, is_known: Callable[[Symbol], bool]) -> list[Clause]:
    return _Cutter(layout, is_known).cut()


def is_range(symbols: Symbols, is_known: Callable[[Symbol], bool]) -> bool:
    """`k = 0, …, T`, or a bound on a letter that is not declared."""
    symbols = unbracketed(symbols)
    sides, signs = split(symbols)
    if not (signs and (letters := subject(symbols))):
        return False
    if signs[0].is_("=", "in") and any(s.is_("…", "ℝ", "ℕ", "ℤ") for s in sides[1]):
        return not any(a.is_("+", "·", "×") and b.is_("…") for a, b in pairwise(sides[1]))
    return not is_known(letters[0]) and not signs[0].is_("=", ":=")


def _is_simple(symbols: Symbols) -> bool:
    """Whether it says of a letter only where it lies, as `0 < η ≤ 1/L` and `x ∈ C` do."""
    is_a_member = any(symbol.is_("in") for symbol in symbols)
    is_plain = not any(symbol.is_("_", "‖", "‖(", "⟨", "∇", "𝔼", "∑") for symbol in symbols)
    return bool(subject(symbols)) and (is_a_member or is_plain)


class _Cutter:
    def __init__(self, layout: Layout, is_known: Callable[[Symbol], bool]) -> None:
        self._layout, self._is_known = layout, is_known
        self._phrases = _phrases(layout.symbols)
        self._clauses: list[Clause] = []
        self._abreast: list[Clause] = []  # the formulas since the last one that opened a row

    def cut(self) -> list[Clause]:
        clause: Clause | None = None
        for place, phrase in enumerate(self._phrases):
            ahead = self._ahead(place)
            if clause and not phrase.lead:
                clause = self._continued(clause, phrase)
            if not clause or phrase.lead or self._is_end(clause, phrase, ahead):
                clause = self._start(clause, phrase, self._ahead(place, is_one=True))
            else:
                clause.symbols += self._between(clause, phrase, ahead)
                if phrase.opens_a_row and _repeats(clause.symbols[-1], phrase.symbols[0]):
                    clause.symbols.pop()
            clause.symbols += phrase.symbols
        return self._clauses

    def _ahead(self, place: int, *, is_one: bool = False) -> list[Symbol]:
        """From this phrase to the end of its row or the next joining word, or of one formula."""
        ahead = list(self._phrases[place].symbols)
        for phrase in self._phrases[place + 1 : place + 1 + MAX_PARTS]:
            if phrase.opens_a_row or any(map(lead, phrase.joint)):
                break
            if is_one and phrase.is_apart and phrase.marks and relates(ahead):
                break
            ahead += [*phrase.marks, *phrase.symbols]
        return ahead

    def _start(self, before: Clause | None, phrase: _Phrase, own: Symbols) -> Clause:
        """After a condition, a clause with no word of its own may be one more."""
        word = phrase.lead or "and"
        is_announced = phrase.lead is not None
        if before and word == "and" and not phrase.opens_a_row:
            if self._may_be_a_formula(before, phrase, own):
                is_announced = False
            elif self._is_one_more(before, phrase, own):
                word, is_announced = before.lead, False
        clause = Clause(word, is_announced=is_announced, joint=phrase.joint)
        self._clauses.append(clause)
        if not clause.is_condition:
            self._abreast = [clause] if phrase.opens_a_row else [*self._abreast, clause]
        return clause

    def _may_be_a_formula(self, condition: Clause, phrase: _Phrase, own: Symbols) -> bool:
        """As B in `A if C, and B`, where the `and` is set off more than the `if` is."""
        is_set_off = phrase.marks or (phrase.is_apart and not _Phrase(condition.joint, []).is_apart)
        is_trailing = condition.lead == "if" and self._abreast
        return bool(is_trailing and phrase.lead and is_set_off) and not _is_simple(own)

    def _is_one_more(self, condition: Clause, phrase: _Phrase, ahead: Symbols) -> bool:
        if condition.lead == "where":
            known = written(subject(condition.symbols))
            return _is_simple(ahead) and known != written(subject(ahead))
        if not condition.is_condition:
            return False
        if condition.lead == "if":
            return _is_simple(ahead) or phrase.lead == "and"
        if not _is_simple(ahead):
            return False
        is_new = not all(map(self._is_known, subject(ahead)))
        return is_new or not phrase.is_apart or any(symbol.is_("in") for symbol in ahead)

    def _continued(self, last: Clause, phrase: _Phrase) -> Clause:
        """Of formulas side by side, a sign that opens a row or a column continues the one above."""
        first, cells = phrase.symbols[0], self._layout.cells
        if starts_an_operand(first) or not (phrase.opens_a_row or phrase.opens_a_column):
            return last
        if self._abreast == [last]:
            return last
        above = self._above(first)
        if not phrase.opens_a_row:
            own = [cells[symbol] for symbol in last.symbols if symbol in cells]
            is_beyond = above and cells[above.symbols[0]].column > own[-1].column
            return above if above and is_beyond else last
        formulas = [
            formula
            for formula in self._abreast
            if not (formula.is_aside or is_range(formula.symbols, self._is_known))
        ]
        if not ends_an_operand(last.symbols[-1]) or not formulas:
            return last
        return above if above in formulas and above else formulas[0 if cells[first].column else -1]

    def _above(self, symbol: Symbol) -> Clause | None:
        """The formula that starts this column in the nearest row above."""
        cells = self._layout.cells
        row, column = cells[symbol]
        owners: dict[int, Clause] = {}
        for formula in self._abreast if column else ():
            for cell in filter(None, map(cells.get, formula.symbols)):
                if cell.column == column and cell.row < row:
                    owners.setdefault(cell.row, formula)
        return owners[max(owners)] if owners else None

    def _is_end(self, clause: Clause, phrase: _Phrase, ahead: Symbols) -> bool:
        """Whether a formula that is complete stops before this phrase, and another starts."""
        first, is_stop = ahead[0], bool(phrase.marks)
        if not ends_an_operand(clause.symbols[-1]):
            return False
        if not (starts_an_operand(first) or is_stop or clause.is_condition):
            return False
        if not (clause.is_condition or clause.is_aside or relates(clause.symbols)):
            return False
        if phrase.opens_a_row:
            if first.is_("-"):
                return is_stop and relates(ahead) and not phrase.is_indented
            is_indented = phrase.is_indented or self._layout.environment == "multline"
            return starts_an_operand(first) and (is_stop or not is_indented)
        if clause.is_condition:
            is_first = is_stop and not self._abreast and relates(phrase.symbols)
            if is_first and not _is_simple(phrase.symbols):
                return True
            return (phrase.is_apart and relates(ahead)) or any(s.is_(":") for s in phrase.marks)
        if is_stop and is_range(ahead, self._is_known):
            return True
        starts = starts_an_operand(first) or (is_stop and first.is_("-"))
        return phrase.is_apart and starts and relates(unbracketed(ahead))

    def _between(self, clause: Clause, phrase: _Phrase, ahead: Symbols) -> list[Symbol]:
        """What a joint inside a formula leaves there: its commas, or a doubt."""
        first = ahead[0]
        if not (phrase.opens_a_row or phrase.is_apart):
            return phrase.marks
        is_closed = ends_an_operand(clause.symbols[-1])
        if is_closed and starts_an_operand(first) and (phrase.opens_a_row or not phrase.marks):
            cause = r"this may be a factor or a new formula; put \times before it, or a comma"
            return [fault(cause, first.at)]
        may_start = relates(ahead) or (phrase.opens_a_row and phrase.marks)
        is_a_minus = is_closed and first.is_("-") and may_start and relates(clause.symbols)
        if is_a_minus and not (phrase.opens_a_row and self._stands_further_right(clause, phrase)):
            cause = "this - may go on with the formula or start a new one"
            return [fault(f"{cause}; end that with a comma", first.at)]
        return [] if phrase.opens_a_row or is_relation(first) else phrase.marks

    def _stands_further_right(self, clause: Clause, row: _Phrase) -> bool:
        """Than the formula does, so that the row cannot be the start of another."""
        cells = self._layout.cells
        is_beyond = cells[row.symbols[0]].column > cells[clause.symbols[0]].column
        is_new = any(symbol.text == "intertext" for symbol in row.joint)
        return not is_new and (
            is_beyond or row.is_indented or self._layout.environment == "multline"
        )


def _phrases(symbols: Sequence[Symbol]) -> list[_Phrase]:
    """Nothing in brackets is a joint."""
    shown = [
        (symbol, is_outer and _joins(symbol))
        for symbol, is_outer in zip(symbols, outermost(symbols), strict=True)
        if is_outer or not symbol.is_blank
    ]
    phrases, joint = list[_Phrase](), list[Symbol]()
    for is_joint, run in groupby(shown, lambda pair: pair[1]):
        own = [symbol for symbol, _ in run]
        if is_joint:
            joint = own
        elif phrases and _Phrase(joint, own).is_slight:
            phrases[-1].symbols.extend([*_doubt(phrases[-1].symbols, joint, own), *own])
        else:
            phrases.append(_Phrase(joint, own))
    return phrases


def _doubt(before: Symbols, space: Symbols, after: Symbols) -> Iterator[Symbol]:
    """As in `a ≤ b k ≥ 1`, with a thick space before k."""
    is_lone = after[1:] and after[0].kind in ("name", "number") and is_relation(after[1])
    if is_lone and sum(s.width for s in space) > 1 and ends_an_operand(before[-1]):
        cause = r"this may be a factor or a new formula; put \cdot or \quad before it"
        yield from [fault(cause, after[0].at)] * any(map(is_relation, before))


def _joins(symbol: Symbol) -> bool:
    return symbol.is_blank or symbol.is_(*PUNCTUATION) or lead(symbol) is not None


def _repeats(last: Symbol, first: Symbol) -> bool:
    """Some authors start a row with the sign that ends the one before."""
    return first.is_(last.text) and (is_relation(last) or last.is_("+", "×", "·"))
