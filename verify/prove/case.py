"""The kernel's propositional reasoning again, but remembering what each literal rests on."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from verify.kernel.branch import Clause, Literal
from verify.logic.sorts import BOOL, REAL, VEC
from verify.logic.terms import Num, Op, Term

# A set of premises and decisions, one bit for each.
Reasons: TypeAlias = int
Known: TypeAlias = tuple[bool, Reasons]


def is_comparison(formula: Term) -> bool:
    return (
        isinstance(formula, Op)
        and formula.name in ("le", "eq")
        and formula.args[0].sort in (REAL, VEC)
    )


def parts_of(formula: Term, truth: bool) -> tuple[bool, Clause] | None:
    """Whether a compound literal needs all of some literals or just one, and those literals."""
    key = "parts if true" if truth else "parts if false"
    if key not in formula.memo:
        formula.memo[key] = _parts_of(formula, truth)
    parts: tuple[bool, Clause] | None = formula.memo[key]
    return parts


def _parts_of(formula: Term, truth: bool) -> tuple[bool, Clause] | None:
    match formula:
        case Op("true" | "false" as name):
            return truth == (name == "true"), ()
        case Op("not", (inner,)):
            return True, ((inner, not truth),)
        case Op("lt", (a, b)):
            return True, ((b <= a, not truth),)
        case Op("and" | "or" as name, parts):
            return truth == (name == "and"), tuple((part, truth) for part in parts)
        case Op("implies", (premise, conclusion)):
            return not truth, ((premise, not truth), (conclusion, truth))
        case Op("le" | "eq", (a, b)) if a is b:
            return truth, ()
        case Op("le" | "eq" as name, (Num(a), Num(b))):
            return truth == (name == "le" and a < b), ()
        case Op("integer", (Num(number),)):
            return truth == (number.denominator == 1), ()
    return None


class Case:
    """A branch of the search. `clash` holds the reasons once its literals contradict each other.

    It derives no more than the kernel's `Branch` does, so what closes a case closes that branch.
    """

    def __init__(self, literals: Iterable[tuple[Literal, Reasons]], parent: Case | None = None):
        self.truth: dict[Term, Known] = dict(parent.truth) if parent else {}
        self.clauses: list[tuple[Clause, Reasons]] = list(parent.clauses) if parent else []
        self.clash: Reasons | None = None
        self.news: list[Literal] = []  # the atomic literals that the parent lacks
        pending = deque(literals)
        while pending and self.clash is None:
            while pending and self.clash is None:
                pending.extend(self._record(*pending.popleft()))
            pending.extend(self._units())

    def holds(self, formula: Term, truth: bool = True) -> Known | None:
        """Whether the formula has this truth value, if that is settled, and why."""
        if (known := self.truth.get(formula)) is not None:
            return known[0] == truth, known[1]
        if (compound := parts_of(formula, truth)) is None:
            return None
        needs_all, parts = compound
        together, settled = 0, True
        for part in parts:
            if (known := self.holds(*part)) is None:
                settled = False
            elif known[0] != needs_all:
                return known
            else:
                together |= known[1]
        return (needs_all, together) if settled else None

    def is_true(self, formula: Term) -> bool:
        known = self.holds(formula)
        return known is not None and known[0]

    def literals(self) -> Iterator[Literal]:
        """The atomic ones."""
        for formula, (truth, _) in self.truth.items():
            if parts_of(formula, truth) is None:
                yield formula, truth

    def open_atoms(self, literal: Literal) -> Iterator[Literal]:
        """The unsettled atomic literals that would help to make this one hold."""
        if self.holds(*literal) is None:
            if (compound := parts_of(*literal)) is None:
                yield literal
            else:
                for part in compound[1]:
                    yield from self.open_atoms(part)

    def _record(self, literal: Literal, reasons: Reasons) -> list[tuple[Literal, Reasons]]:
        formula, truth = literal
        if (known := self.holds(formula, truth)) is not None:
            if not known[0]:
                self.clash = reasons | known[1]
            return []
        self.truth[formula] = truth, reasons
        if (compound := parts_of(formula, truth)) is not None:
            if compound[0]:
                return [(part, reasons) for part in compound[1]]
            self.clauses.append((compound[1], reasons))
        elif isinstance(formula, Op) and formula.name == "eq" and formula.args[0].sort == BOOL:
            a, b = formula.args
            self.clauses.append((((a, False), (b, truth)), reasons))
            self.clauses.append((((a, True), (b, not truth)), reasons))
        else:
            self.news.append(literal)
        return []

    def _units(self) -> list[tuple[Literal, Reasons]]:
        units: list[tuple[Literal, Reasons]] = []
        clauses, self.clauses = self.clauses, []
        for clause, given in clauses if self.clash is None else ():
            left, reasons = [], given
            for literal in clause:
                if (known := self.holds(*literal)) is None:
                    left.append(literal)
                elif known[0]:
                    break
                else:
                    reasons |= known[1]
            else:
                if len(left) > 1:
                    self.clauses.append((tuple(left), reasons))
                elif left:
                    units.append((left[0], reasons))
                else:
                    self.clash = reasons
                    return []
        return units
