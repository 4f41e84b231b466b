"""The atoms of a problem, nearest to the goal first, and quick guesses about their arguments."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, combinations, islice
from math import prod

from flint import fmpq

from verify.logic.sorts import REAL
from verify.logic.terms import App, Lam, Op, Term, is_op, subterms
from verify.models.rationals import as_fraction
from verify.prove.arithmetic.laurent import (
    UNIT,
    Algebra,
    Poly,
    Unliftable,
    is_expanded,
    operands,
    powers,
)

TRANSPARENT = frozenset(
    {"add", "sub", "neg", "mul", "div", "dot", "zero", "le", "lt", "eq"}
    | {"true", "false", "not", "and", "or", "implies"}
)
# Facts bring new atoms, which get facts of their own. This many generations are followed.
MAX_GENERATION = 4
# Facts about two or three atoms are only stated for this many of one kind.
MAX_RELATED = 7
# Sample values come from a range so large that chance agreements do not matter.
SAMPLE_RANGE = 1_000_003


def atoms_in(formula: Term) -> tuple[Term, ...]:
    """The compound terms outside binders that lifting does not look into, outer ones first."""
    if "atoms" not in formula.memo:
        for term in subterms(formula, skip=lambda part: "atoms" in part.memo, under_binders=False):
            is_own = isinstance(term, App | Op) and term.args and term.name not in TRANSPARENT
            own = [term] if is_own and not is_expanded(term) else []
            inner = (part.memo["atoms"] for part in _inside(term))
            term.memo["atoms"] = tuple(dict.fromkeys(chain(own, *inner)))
    found: tuple[Term, ...] = formula.memo["atoms"]
    return found


def _inside(term: Term) -> tuple[Term, ...]:
    return () if isinstance(term, Lam) else operands(term) or term.args


class Inventory:
    """`generation[atom]` is 0 for an atom of the problem, and more for one that a fact brought."""

    def __init__(self, algebra: Algebra, goal: Term, premises: Sequence[Term]) -> None:
        self.algebra, self.formulas = algebra, [goal, *premises]
        self.generation: dict[Term, int] = {}
        self._by_head: dict[str, list[Term]] = defaultdict(list)
        self._samples: dict[Term, tuple[fmpq, fmpq] | None] = {}
        self.note([goal], 0)
        near = [p for p in premises if not self.generation.keys().isdisjoint(atoms_in(p))]
        self.note([*near, *reversed(premises)], 0)

    def note(self, formulas: Iterable[Term], generation: int) -> None:
        for formula in formulas:
            for atom in atoms_in(formula):
                if atom not in self.generation:
                    self.generation[atom] = generation
                    self._by_head[atom.name].append(atom)

    def promote(self, *terms: Term) -> None:
        """Treat the atoms of these terms as the problem's own."""
        self.note(terms, 0)
        self.generation.update((atom, 0) for term in terms for atom in atoms_in(term))

    def goal_sides(self) -> Iterator[tuple[Term, Term]]:
        """The two sides of each comparison of numbers in the goal."""
        for part in subterms(self.formulas[0], under_binders=False):
            if is_op(part, "le", "lt", "eq") and part.args[0].sort == REAL:
                yield part.args[0], part.args[1]

    def named(self, head: str, generation: int = MAX_GENERATION) -> list[Term]:
        return [atom for atom in self._by_head[head] if self.generation[atom] <= generation]

    def pairs(self, head: str, generation: int = 0) -> Iterator[tuple[Term, Term]]:
        return combinations(islice(self.named(head, generation), MAX_RELATED), 2)

    def poly(self, term: Term) -> Poly | None:
        try:
            return self.algebra.scalar(term)
        except Unliftable:
            return None

    def constant(self, term: Term) -> Fraction | None:
        """The number to which a term seems to simplify."""
        values = self.sample(term)
        return as_fraction(values[0]) if values and values[0] == values[1] else None

    def constant_of(self, left: Term, right: Term, exponent: int) -> Fraction | None:
        """The number to which left·right^exponent seems to simplify."""
        a, b = self.sample(left), self.sample(right)
        if (
            a is None
            or b is None
            or not all(b)
            or a[0] * b[0] ** exponent != a[1] * b[1] ** exponent
        ):
            return None
        return as_fraction(a[0] * b[0] ** exponent)

    def slope(self, left: Term, right: Term) -> Fraction | None:
        """k, if left might be k·right plus a constant. Only a small k is evidence of that."""
        a, b = self.sample(left), self.sample(right)
        return as_fraction((a[0] - a[1]) / (b[0] - b[1])) if a and b and b[0] != b[1] else None

    def same(self, left: Term, right: Term) -> bool:
        return left is right or (self.sample(left) or 0) == self.sample(right)

    def sample(self, term: Term) -> tuple[fmpq, fmpq] | None:
        """The values of a number at two arbitrary points."""
        if term not in self._samples:
            poly = self.poly(term)
            try:
                values = None if poly is None else (self._at(poly, 0), self._at(poly, 1))
            except ZeroDivisionError:
                values = None
            self._samples[term] = values
        return self._samples[term]

    def _at(self, poly: Poly, point: int) -> fmpq:
        def value(atom: int) -> fmpq:
            if atom in self.algebra.definitions:
                return self._at(self.algebra.definitions[atom], point)
            return fmpq(1 + self.algebra.atoms[atom].digest // SAMPLE_RANGE**point % SAMPLE_RANGE)

        terms = (
            prod((value(a) ** k for a, k in powers(m).items()), start=c) for m, c in poly.items()
        )
        return sum(terms, 0 * UNIT)
