"""The tree of case splits. A split that a contradiction does not need is left out of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from verify.kernel.branch import Literal
from verify.kernel.certificate import Cases, Certificate, Clash
from verify.logic.terms import Term
from verify.prove.arithmetic import rows
from verify.prove.arithmetic.laurent import Algebra
from verify.prove.arithmetic.linear import Linear
from verify.prove.arithmetic.rows import Conflict
from verify.prove.atoms.hints import Hint
from verify.prove.case import Case, Reasons, is_comparison

GOAL: Reasons = 1  # the negated goal


@dataclass(frozen=True, eq=False)
class Closed:
    certificate: Certificate
    reasons: Reasons


@dataclass(frozen=True, eq=False)
class Decide:
    """Try the literal, then its opposite. `reasons` are those of the clause that it serves."""

    literal: Literal
    reasons: Reasons = 0


@dataclass(frozen=True, eq=False)
class Imply:
    """Literals, each with what closes the case of its opposite.

    The `redundant` formulas among them would add nothing to the arithmetic.
    """

    literals: Sequence[tuple[Literal, Closed]]
    redundant: frozenset[Term] = frozenset()


Move: TypeAlias = Closed | Conflict | Decide | Imply


@dataclass(frozen=True, eq=False)
class Node:
    """One open case. `stage` and `probed` say what has been tried on the way to it."""

    case: Case
    linear: Linear
    hints: int = 0  # how many of the tree's hints the case has been told
    decided: Reasons = 0  # the decisions, and what was found to follow from them or the goal
    central: Reasons = GOAL  # the goal, and the decisions that took it apart
    stage: int = 0
    probed: frozenset[tuple[Literal, bool]] = frozenset()


@dataclass(frozen=True, eq=False)
class _Step:
    literal: Literal
    bit: Reasons
    otherwise: Closed | None  # None while the opposite case is still to do
    before: Node


class Tree:
    """Depth-first search with backjumping. `hints` are the premises, and may grow at any time."""

    def __init__(self, negated_goal: Literal, premises: Sequence[Hint]) -> None:
        self.algebra = Algebra()
        self.hints: list[tuple[Hint, Reasons]] = []
        self.conflicts: list[Conflict] = []
        self.splits = 0
        self.conditional: Reasons = 0  # the hints that are not worth splitting on
        self._told: set[object] = set()
        self._last_bit = GOAL
        self._trail: list[_Step] = []
        self.tell(premises)
        self.node = Node(Case([]), Linear(self.algebra))
        self._assume([(negated_goal, GOAL)])

    def tell(self, hints: Sequence[Hint]) -> bool:
        """Add theorems to every case. Says whether any was new."""
        before = len(self.hints)
        for hint in hints:
            if hint.formula not in self._told:
                self._told.add(hint.formula)
                self.hints.append((hint, self._new_bit()))
                self.conditional |= 0 if hint.has_cases else self._last_bit
        return len(self.hints) > before

    def search(self, choose: Callable[[], Move | None]) -> Closed | None:
        """Close every case, or stop at the first for which `choose` has no move."""
        while True:
            if self.node.hints < len(self.hints) and self.node.case.clash is None:
                self._assume([])
            move = self._obvious() or choose()
            if isinstance(move, Conflict):
                self.conflicts.append(move)
                move = self._apply(move)
            match move:
                case None:
                    return None
                case Closed():
                    if (closed := self._backjump(move)) is not None:
                        return closed
                case Imply(literals, redundant):
                    steps = [_Step(one, self._new_bit(), why, self.node) for one, why in literals]
                    self._trail += steps
                    live = self.node.central | self.node.decided
                    near = sum(s.bit for s in steps if s.otherwise and s.otherwise.reasons & live)
                    self.node = replace(self.node, decided=self.node.decided | near)
                    self._assume([(step.literal, step.bit) for step in steps], redundant)
                case Decide(literal, reasons):
                    self.splits += 1
                    bit, node = self._new_bit(), self.node
                    central = node.central | (bit if reasons & node.central else 0)
                    self.node = replace(node, decided=node.decided | bit, central=central)
                    self._trail.append(_Step(literal, bit, None, self.node))
                    self._assume([(literal, bit)])

    def closing(self, conflict: Conflict, supposing: Literal | None = None) -> Closed | None:
        """The conflict with its reasons, if its literals hold, apart from one that is supposed."""
        reasons = 0
        for formula, truth in conflict.literals:
            if supposing is None or formula is not supposing[0] or truth != supposing[1]:
                known = self.node.case.holds(formula, truth)
                if known is None or not known[0]:
                    return None
                reasons |= known[1]
        return Closed(conflict.certificate, reasons)

    def _new_bit(self) -> Reasons:
        self._last_bit <<= 1
        return self._last_bit

    def _obvious(self) -> Move | None:
        if self.node.case.clash is not None:
            return Closed(Clash(), self.node.case.clash)
        for conflict in reversed(self.conflicts):
            if (closed := self.closing(conflict)) is not None:
                return closed
        return None

    def _apply(self, conflict: Conflict) -> Move | None:
        """A new conflict may take for granted that divisors are not zero. Those become splits."""
        for literal in conflict.literals:
            if self.node.case.holds(*literal) is None:
                return Decide((literal[0], not literal[1]), self.node.central)
        return self.closing(conflict)

    def _assume(
        self, literals: Sequence[tuple[Literal, Reasons]], redundant: frozenset[Term] = frozenset()
    ) -> None:
        node = self.node
        told = [((hint.formula, True), bit) for hint, bit in self.hints[node.hints :]]
        case, linear = Case([*literals, *told], node.case), node.linear
        if case.clash is None:
            news = [(f, truth) for f, truth in case.news if is_comparison(f) and f not in redundant]
            linear = linear.extended(news) if news else linear
            divisors = sorted(self.algebra.inverted)
            zero = frozenset(a for a in divisors if case.is_true(rows.vanishes(self.algebra, a)))
            if zero != linear.vanishing:
                known = [literal for literal in case.literals() if is_comparison(literal[0])]
                linear = Linear(self.algebra, zero).extended(known)
        self.node = replace(node, case=case, linear=linear, hints=len(self.hints))

    def _backjump(self, closed: Closed) -> Closed | None:
        """Go on to the next open case. If there is none, return what closes the whole tree."""
        while self._trail:
            step = self._trail.pop()
            if not closed.reasons & step.bit:
                continue
            formula, truth = step.literal
            if step.otherwise is None:
                self._trail.append(_Step((formula, not truth), step.bit, closed, step.before))
                self.node = step.before
                self._assume([((formula, not truth), step.bit)])
                return None
            yes, no = (closed, step.otherwise) if truth else (step.otherwise, closed)
            reasons = (yes.reasons | no.reasons) & ~step.bit
            closed = Closed(Cases(formula, yes.certificate, no.certificate), reasons)
        return closed
