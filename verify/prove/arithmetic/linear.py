"""What a branch says in linear arithmetic, with every monomial as an unknown of its own."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy

from flint import fmpq

from verify.deadline import Deadline
from verify.kernel.branch import Literal
from verify.logic.sorts import VEC
from verify.logic.terms import Num, Op, Term, is_op, subterms
from verify.prove.arithmetic import laurent, rows
from verify.prove.arithmetic.laurent import UNIT, Algebra, Poly, Unliftable, powers, variable
from verify.prove.arithmetic.rows import TRIVIAL, Row
from verify.prove.simplex import Sign, Tableau, Weights

_ARITHMETIC = frozenset({"add", "sub", "neg", "mul", "div", "dot", "pow"})
# The base of a higher power is too far from it for its square to help.
MAX_NOTED_POWER = 8


class Linear:
    """Rows, a point that meets them, and the signs of atoms. `extended` leaves it unchanged.

    `signs[atom]` is a row worth the atom or its negative. `absurd` is set once the rows clash.
    """

    def __init__(self, algebra: Algebra, vanishing: frozenset[int] = frozenset()) -> None:
        self.algebra = algebra
        self.vanishing = vanishing  # what divides by one of these atoms says nothing
        self.rows: list[Row] = []
        self.stated: dict[Term, Row] = {}
        self.unequal: list[Row] = []
        self.signs: dict[int, Row] = {}
        self.absurd: Row | None = None
        self.searched = 0  # the most products that have been tried on just these rows
        self.compared = 0  # how many equations and unequal pairs have been tried on each other
        self._tableau = Tableau()
        self._monomials: dict[int, Sign | None] = {}  # with the sign that a row already gives
        self._seen: set[Term] = set()
        self._directions: dict[Term, None] = {}
        self._vector_equations: dict[Term, int] = {}  # with the number of directions done
        self._defined: set[int] = set()
        self._unsigned: list[int] = []  # the monomials whose sign may have changed
        self.add(TRIVIAL)
        self.settle()

    def extended(self, literals: Iterable[Literal] = (), more: Iterable[Row] = ()) -> Linear:
        other = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, list | dict | set | Tableau):
                setattr(other, name, value.copy())
        other.searched = 0
        for relation, truth in literals:
            other._state(relation, truth)
        for row in more:
            other.add(row)
        other._project()
        other.settle()
        return other

    def afresh(self, replacements: Iterable[Row]) -> Linear:
        """Other rows in place of these, with the signs of the atoms that still occur."""
        other = Linear(self.algebra, self.vanishing).extended(more=replacements)
        atoms = laurent.atoms_of(other._monomials)
        other = other.extended(more=[self.signs[atom] for atom in atoms if atom in self.signs])
        other.find_signs()
        return other

    def add(self, row: Row) -> None:
        self.rows.append(row)
        self._tableau.add(row.poly, row.sign)
        if len(row.poly) == 1 and row.sign is not Sign.ZERO:
            ((monomial, coefficient),) = row.poly.items()
            if list(powers(monomial).values()) == [1]:
                (atom,) = powers(monomial)
                if atom not in self.signs or self.signs[atom].sign < row.sign:
                    self.signs[atom] = rows.combination([(1 / abs(coefficient), row)])
                    self._unsigned += [m for m in self._monomials if atom in powers(m)]
        for monomial in row.poly:
            if monomial not in self._monomials:
                self._monomials[monomial] = None
                self._unsigned.append(monomial)
                for atom in powers(monomial):
                    self._meet(atom)

    def settle(self) -> None:
        """Give each monomial the sign that its atoms imply, and solve."""
        while self._unsigned:
            monomial = self._unsigned.pop()
            known = self._monomials[monomial]
            if known is not Sign.POSITIVE and laurent.degree(monomial) + (monomial < 0) > 1:
                found = self.sign_of(monomial)
                if found is not None and (known is None or known < found[1]):
                    self._monomials[monomial] = found[1]
                    self.add(self.magnitude(monomial))
        if self.absurd is None and (weights := self._tableau.conflict()) is not None:
            self.absurd = self._combined(weights)

    def find_signs(self, deadline: Deadline | None = None) -> bool:
        """Look for the signs of the atoms in products. Says whether there was a new one."""
        products = [m for m in self._monomials if m < 0 or laurent.degree(m) > 1]
        found = False
        for atom in laurent.atoms_of(products):
            if deadline is not None and deadline.passed:
                break
            known = self.signs.get(atom)
            if self.absurd is not None or (known is not None and known.sign is Sign.POSITIVE):
                continue
            for poly in [known.poly] if known else [{variable(atom): c} for c in (UNIT, -UNIT)]:
                row = self.implied(poly, Sign.POSITIVE)
                row = row or (None if known else self.implied(poly, Sign.NONNEGATIVE))
                if row is not None:
                    self.add(row)
                    found = True
                    break
        if found:
            self.settle()
        return found

    def implied(self, poly: Poly, sign: Sign) -> Row | None:
        """A row worth `poly`, if it is a combination of the rows that has at least this sign."""
        value = self._tableau.value(poly)
        if value < 0 or (value == 0 and sign is Sign.POSITIVE):
            return None
        if not all(monomial in self._monomials for monomial in poly):
            return None
        trial = self._tableau.copy()
        opposite = Sign.NONNEGATIVE if sign is Sign.POSITIVE else Sign.POSITIVE
        trial.add(laurent.scaled(poly, -1), opposite)
        weights = trial.conflict()
        if weights is None or len(self.rows) not in weights:
            return None
        unit = weights.pop(len(self.rows))
        row = self._combined({index: weight / unit for index, weight in weights.items()})
        return Row(row.poly, max(row.sign, Sign.NONNEGATIVE), row.build, row.parents)

    def evident(self, poly: Poly, sign: Sign) -> Row | None:
        """Like `implied`, but for a polynomial whose monomials the rows need not have."""
        unseen = [m for m in poly if m not in self._monomials]
        if not unseen:
            return self.implied(poly, sign)
        if any((found := self.sign_of(m)) is None or found[0] * poly[m] < 0 for m in unseen):
            return None
        return self.extended(more=map(self.magnitude, unseen)).implied(poly, sign)

    def value(self, poly: Poly) -> fmpq:
        """At the point."""
        return self._tableau.value(poly) / self._tableau.value(laurent.ONE)

    def is_nonlinear(self) -> bool:
        return any(m < 0 or laurent.degree(m) > 1 for m in self._monomials)

    def is_linear_in_variables(self, relation: Term) -> bool:
        row = self.algebra.comparisons.get((relation, True))
        return row is not None and all(
            k == 1 == laurent.degree(m) and not self.algebra.atoms[atom].args
            for m in row.poly
            for atom, k in powers(m).items()
        )

    def knows(self, relation: Term) -> bool:
        """Whether the point has a value for every monomial of a comparison."""
        row = self.algebra.comparisons.get((relation, True))
        return row is not None and all(monomial in self._monomials for monomial in row.poly)

    @property
    def has_vectors(self) -> bool:
        return bool(self._directions)

    @property
    def has_vector_equations(self) -> bool:
        return bool(self._vector_equations)

    def guess(self, relation: Term) -> bool | None:
        """Whether a comparison holds at the point."""
        try:
            row = rows.given(self.algebra, relation, True)
        except Unliftable:
            return None
        value = self._tableau.value(row.poly)
        return bool(value == 0 if row.sign is Sign.ZERO else value >= 0)

    def sign_of(self, monomial: int) -> tuple[int, Sign] | None:
        """±1 and the sign of that multiple of the monomial, if its atoms settle them."""
        direction, sign = 1, Sign.POSITIVE
        for atom, exponent in powers(monomial).items():
            known = self.signs.get(atom)
            if known is None or known.sign is not Sign.POSITIVE:
                sign = Sign.NONNEGATIVE
            if exponent % 2:
                if known is None:
                    return None
                direction *= 1 if known.poly[variable(atom)] > 0 else -1
        return direction, sign

    def magnitude(self, monomial: int) -> Row:
        """The absolute value of a monomial that has a sign."""
        above, below, root = list[Row](), list[Row](), 0
        for atom, exponent in powers(monomial).items():
            known = self.signs.get(atom)
            if known is not None and known.sign is Sign.POSITIVE:
                (above if exponent > 0 else below).extend([known] * abs(exponent))
            else:
                above += [self.signs[atom]] if exponent % 2 else []
                root += exponent // 2 * variable(atom)
        row = rows.product([*above, rows.square(self.algebra, {root: UNIT}) if root else TRIVIAL])
        if not below:
            return row
        divisor = rows.product(below)
        return rows.quotient(
            row, divisor, laurent.times(row.poly, laurent.raised(divisor.poly, -1))
        )

    @property
    def nonzero(self) -> dict[int, Row]:
        return {atom: row for atom, row in self.signs.items() if row.sign is Sign.POSITIVE}

    def _combined(self, weights: Weights) -> Row:
        return rows.combination([(weights[index], self.rows[index]) for index in sorted(weights)])

    def _state(self, relation: Term, truth: bool) -> None:
        a, b = relation.args
        try:
            row = rows.given(self.algebra, relation, truth)
        except Unliftable:
            return
        if not self.vanishing.isdisjoint(self.algebra.divisors[a] | self.algebra.divisors[b]):
            return
        self.stated[relation] = row
        if relation.name == "eq" and not truth and a.sort != VEC:
            self.unequal.append(row)
        else:
            self.add(row)
        if a.sort == VEC and truth:
            self._vector_equations[relation] = 0
        self._note_squares(a, b)

    def _meet(self, atom: int) -> None:
        term = self.algebra.atoms[atom]
        if atom in self.algebra.definitions:
            if atom not in self._defined:
                self._defined.add(atom)
                self.add(rows.definition(self.algebra, atom))
        elif is_op(term, "dot"):
            for vector in term.args:
                if vector not in self._directions:
                    self._directions[vector] = None
                    self.add(rows.square_of_term(self.algebra, vector))

    def _project(self) -> None:
        """An equation of vectors holds in the direction of every vector atom."""
        while behind := [e for e, n in self._vector_equations.items() if n < len(self._directions)]:
            for equation in behind:
                directions = list(self._directions)
                for direction in directions[self._vector_equations[equation] :]:
                    self.add(rows.along(self.algebra, equation, direction))
                self._vector_equations[equation] = len(directions)

    def _note_squares(self, *sides: Term) -> None:
        """A square that is written as one is not negative, however it multiplies out."""
        for term in subterms(*sides, skip=self._seen.__contains__, into=laurent.is_operation):
            self._seen.add(term)
            match term:
                case Op("pow", (_, Num(n))) if (
                    n.denominator == 1 and 2 <= abs(n) <= MAX_NOTED_POWER
                ):
                    (base,) = laurent.operands(term)
                    self._note_squares(base)
                case Op("mul" | "dot", (a, b)) if a is b:
                    base = a
                case _:
                    continue
            if base.name in _ARITHMETIC:
                self.add(rows.square_of_term(self.algebra, base))
