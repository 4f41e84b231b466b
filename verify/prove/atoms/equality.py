"""Equality at every sort: symmetry, transitivity, and equal values at equal arguments."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, reduce
from itertools import combinations

from verify.kernel import theorem as kernel
from verify.kernel.certificate import Cases, Clash, Contradiction, Given, Product, Square
from verify.kernel.facts import logic
from verify.kernel.theorem import Theorem
from verify.logic.programs import spine
from verify.logic.sorts import BOOL, REAL, VEC
from verify.logic.substitution import fresh
from verify.logic.terms import App, Lam, Num, Op, Term, Var, is_op
from verify.models.rationals import as_fraction
from verify.prove.arithmetic import elimination, laurent, rows
from verify.prove.arithmetic.laurent import Unliftable, is_expanded
from verify.prove.arithmetic.linear import Linear
from verify.prove.atoms.hints import Hint, guarded
from verify.prove.atoms.inventory import Inventory
from verify.prove.case import Case
from verify.prove.rules import by_logic, detach, for_all, instance
from verify.prove.simplex import Sign

# Atoms of one kind are compared in pairs; those furthest from the goal are left out.
MAX_COMPARED = 24
# Without equations, vectors that differ in more atoms than this are taken to differ.
MAX_DIFFERENCES = 3


def trichotomy(equation: Term) -> Hint:
    a, b = equation.args
    return Hint((a < b) | (b < a) | equation, lambda: kernel.specialise(_trichotomy(), a, b))


@cache
def _trichotomy() -> Theorem:
    """If a ≤ b ≤ a but a ≠ b, then (b - a)(a - b)/(b - a)² is -1, and yet not negative."""
    a, b = Var("a", REAL), Var("b", REAL)
    absurd = Product((Given(a <= b), Given(b <= a), Square(1 / (b - a))))
    certificate = Contradiction((a, b), (Given(a == b),), absurd)
    theorem = kernel.certify([], (a < b) | (b < a) | (a == b), certificate)
    return for_all(theorem, a, b)


def congruence(left: Term, right: Term) -> Hint:
    """For two terms with one head: if their arguments are equal, so are they."""
    before, after = _arguments(left), _arguments(right)
    changed = [k for k in range(len(before)) if before[k] is not after[k]]

    def prove(*equations: Theorem) -> Theorem:
        result, current = by_logic(left == left), list(before)
        for position, equation in zip(changed, equations, strict=True):
            current[position] = gap = fresh("gap", before[position].sort, left.free | right.free)
            changing = Lam(gap, _rebuilt(left, current))
            step = detach(instance(logic.congruence, changing, *equation.conclusion.args), equation)
            result = step if position == changed[0] else _chained(result, step)
            current[position] = after[position]
        return result

    return guarded([before[k] == after[k] for k in changed], left == right, prove)


def _arguments(term: Term) -> tuple[Term, ...]:
    head, arguments = spine(term)
    return (head, *arguments) if arguments else term.args


def _rebuilt(term: Term, arguments: Sequence[Term]) -> Term:
    return reduce(App, arguments) if isinstance(term, App) else Op(term.name, *arguments)


def _chained(first: Theorem, second: Theorem) -> Theorem:
    """From a == b, and b == c or c == b, to a == c."""
    a, b = first.conclusion.args
    left, right = second.conclusion.args
    gap = fresh("gap", a.sort, a.free)
    same = detach(instance(logic.congruence, Lam(gap, a == gap), left, right), second)
    goal = a == (right if left is b else left)
    return kernel.certify([first, same], goal, Cases(a == b, Clash(), Clash()))


class Equalities:
    """Which terms one case shows to be equal."""

    def __init__(self, inventory: Inventory, case: Case, linear: Linear) -> None:
        self.inventory, self.case, self.linear = inventory, case, linear
        self._links: dict[Term, list[Term]] = defaultdict(list)
        self._squeezed: set[tuple[Term, Term]] = set()  # numbers shown equal by two inequalities
        self._equal: dict[tuple[Term, Term], bool] = {}
        for formula, truth in case.literals():
            if truth and is_op(formula, "eq") and _is_opaque(formula.args[0]):
                for side in formula.args:
                    self._links[side].append(formula)

    def hints(self) -> Iterator[Hint]:
        unequal = [formula for formula, truth in self.case.literals() if not truth]
        open_ = [
            a for clause, _ in self.case.clauses for c in clause for a, _ in self.case.open_atoms(c)
        ]
        for formula in (*unequal, *open_) if self._links else ():
            if is_op(formula, "eq") and (path := self._path(*formula.args)):
                yield self._transitivity(formula, path)
        for left, right in (*self.similar(), *self._numeral_powers()):
            pairs = list(zip(_arguments(left), _arguments(right), strict=True))
            if all(
                self._are_equal(a, b) for a, b in sorted(pairs, key=lambda p: not _is_opaque(p[0]))
            ):
                yield replace(congruence(left, right), has_cases=True)
                yield from (trichotomy(a == b) for a, b in pairs if (a, b) in self._squeezed)

    def similar(self) -> Iterator[tuple[Term, Term]]:
        """The pairs of atoms with one head, except those whose equality would be no news."""
        groups: dict[object, list[Term]] = defaultdict(list)
        for atom in self.inventory.generation:
            if atom.name not in ("forall", "exists", "abs", "min", "max"):
                groups[atom.name, tuple(part.sort for part in _arguments(atom))].append(atom)
        for group in groups.values():
            for left, right in combinations(group[:MAX_COMPARED], 2):
                if left.sort != BOOL or self._truth(left) != self._truth(right):
                    yield left, right

    def _truth(self, formula: Term) -> bool | None:
        known = self.case.holds(formula)
        return None if known is None else known[0]

    def _numeral_powers(self) -> Iterator[tuple[Term, Term]]:
        """Each power with the one that arithmetic understands, if its exponent may be a numeral."""
        for atom in self.inventory.named("pow"):
            base, exponent = atom.args
            poly = self.inventory.poly(exponent)
            value = None if poly is None else self.linear.value(poly)
            if value is not None and is_expanded(known := base ** Num(as_fraction(value))):
                yield atom, known

    @cached_property
    def _solved(self) -> list[elimination.Solution]:
        return elimination.solved_equations(self.linear)

    def _are_equal(self, a: Term, b: Term) -> bool:
        if a is b or self.case.is_true(a == b):
            return True
        if _is_opaque(a):
            return bool(self._path(a, b))
        if a.sort == BOOL:
            return self._truth(a) is not None and self._truth(a) == self._truth(b)
        if (a, b) not in self._equal:
            try:
                self._equal[a, b] = not self._plainly_differ(a, b) and self._coincide(a, b)
            except Unliftable:
                self._equal[a, b] = False
        return self._equal[a, b]

    def _plainly_differ(self, a: Term, b: Term) -> bool:
        """Spares multiplying out the distances between the many iterates of a method."""
        if a.sort != VEC or self.linear.has_vector_equations:
            return False
        left, right = map(self.linear.algebra.vector, (a, b))
        return len(left.keys() ^ right.keys()) > MAX_DIFFERENCES

    def _coincide(self, a: Term, b: Term) -> bool:
        linear = self.linear
        gap = rows.given(linear.algebra, a == b, False).poly  # for vectors, its squared norm
        if not linear.algebra.expanded(elimination.value_of(gap, self._solved))[0]:
            return True
        squeezed = not linear.value(gap) and all(
            linear.implied(laurent.scaled(gap, direction), Sign.NONNEGATIVE)
            for direction in ((-1,) if a.sort == VEC else (-1, 1))
        )
        if squeezed and a.sort == REAL:
            self._squeezed.add((a, b))
        return squeezed

    def _path(self, start: Term, end: Term) -> list[Term]:
        """The fewest known equations that lead from one term to the other."""
        paths: dict[Term, list[Term]] = {start: []}
        frontier = [start]
        for term in frontier:
            for equation in self._links.get(term, ()):
                for side in equation.args:
                    if side not in paths:
                        paths[side] = [*paths[term], equation]
                        frontier.append(side)
        return paths.get(end, [])

    def _transitivity(self, equation: Term, path: list[Term]) -> Hint:
        start = equation.args[0]
        return guarded(
            path, equation, lambda *links: reduce(_chained, links, by_logic(start == start))
        )


def _is_opaque(term: Term) -> bool:
    return term.sort not in (REAL, VEC, BOOL)
