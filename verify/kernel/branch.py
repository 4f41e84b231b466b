"""Propositional reasoning: what is known on one branch of a proof by contradiction."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from verify.logic.sorts import BOOL, REAL, VEC
from verify.logic.terms import Num, Op, Term, is_op, subterms

# A normal formula and the truth value that it has.
Literal: TypeAlias = tuple[Term, bool]
Clause: TypeAlias = tuple[Literal, ...]


class Branch:
    """Literals, closed under the connectives and unit propagation. A branch never changes.

    `clauses` are the disjunctions still open, and `closed` says that the literals clash.
    """

    def __init__(self, literals: Iterable[Literal] = (), parent: Branch | None = None) -> None:
        self.truth: dict[Term, bool] = dict(parent.truth) if parent else {}
        self.clauses: list[Clause] = list(parent.clauses) if parent else []
        self.closed: bool = parent.closed if parent else False
        pending = deque(literals)
        while pending and not self.closed:
            while pending:
                pending.extend(self._record(*pending.popleft()))
            pending.extend(self._units())
        # A sum may be denied to be an integer before its parts are known to be integers.
        denied = [f for f, truth in self.truth.items() if not truth and is_op(f, "integer")]
        self.closed = self.closed or any(self._is_integer(f.args[0]) for f in denied)

    def given(self, formula: Term, truth: bool) -> Branch:
        return Branch([(formula, truth)], self)

    def relations(self) -> Iterator[Literal]:
        """The known comparisons of numbers and of vectors. `a < b` is kept as `b <= a`, false."""
        for formula, truth in self.truth.items():
            if is_op(formula, "le", "eq") and formula.args[0].sort in (REAL, VEC):
                yield formula, truth

    def value(self, formula: Term) -> bool | None:
        """The truth value of a formula, if the known literals settle it."""
        if formula in self.truth:
            return self.truth[formula]
        match formula:
            case Op("true" | "false" as name):
                return name == "true"
            case Op("not", (inner,)):
                return self._holds(inner, False)
            case Op("lt", (a, b)):
                return self._holds(b <= a, False)
            case Op("and", parts):
                some_false = self._any([(part, False) for part in parts])
                return None if some_false is None else not some_false
            case Op("or", parts):
                return self._any([(part, True) for part in parts])
            case Op("implies", (premise, conclusion)):
                return self._any([(premise, False), (conclusion, True)])
            case Op("le" | "eq", (a, b)) if a is b:
                return True
            case Op("le" | "eq" as name, (Num(a), Num(b))):
                return name == "le" and a < b
            case Op("integer", (Num(value),)):
                return value.denominator == 1
            case Op("integer", (number,)):
                return self._is_integer(number) or None
        return None

    def _is_integer(self, number: Term) -> bool:
        """Whether it is made of integers by the operations of a ring."""

        def is_open(part: Term) -> bool:
            is_known = part is not number and Op("integer", part) in self.truth
            return is_op(part, "add", "sub", "mul", "neg") and not is_known

        leaves = (part for part in subterms(number, into=is_open) if not is_open(part))
        return is_open(number) and all(self.value(Op("integer", part)) for part in leaves)

    def _holds(self, formula: Term, truth: bool) -> bool | None:
        value = self.value(formula)
        return None if value is None else value == truth

    def _any(self, literals: Iterable[Literal]) -> bool | None:
        values = [self._holds(*literal) for literal in literals]
        return True if True in values else None if None in values else False

    def _record(self, formula: Term, truth: bool) -> list[Literal]:
        """Note one literal, and return those that it implies outright."""
        known = self.value(formula)
        if known is not None:
            self.closed = self.closed or known != truth
            return []
        self.truth[formula] = truth
        match formula:
            case Op("not", (inner,)):
                return [(inner, not truth)]
            case Op("lt", (a, b)):
                return [(b <= a, not truth)]
            case Op("and" | "or" as name, parts):
                literals = [(part, truth) for part in parts]
                if truth == (name == "and"):
                    return literals
                self.clauses.append(tuple(literals))
            case Op("implies", (premise, conclusion)):
                if not truth:
                    return [(premise, True), (conclusion, False)]
                self.clauses.append(((premise, False), (conclusion, True)))
            case Op("eq", (a, b)) if a.sort == BOOL:
                self.clauses += [((a, False), (b, truth)), ((a, True), (b, not truth))]
        return []

    def _units(self) -> list[Literal]:
        """Drop what is settled from the clauses, and return the literals that are left alone."""
        units: list[Literal] = []
        clauses, self.clauses = self.clauses, []
        for clause in clauses:
            values = [self._holds(*literal) for literal in clause]
            if True in values:
                continue
            left = tuple(lit for lit, value in zip(clause, values, strict=True) if value is None)
            if len(left) > 1:
                self.clauses.append(left)
            elif left:
                units += left
            else:
                self.closed = True
        return units
