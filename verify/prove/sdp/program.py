"""The identity Σ z·row + Σ squares = 0 as a matrix and linear conditions on the multipliers z."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement as multisets, islice

from verify.kernel.certificate import Value
from verify.kernel.polynomials import Monomial
from verify.logic.terms import Term
from verify.prove.sdp.algebra import Form, Poly, mix, pair, product
from verify.prove.sdp.problem import Problem, Row
from verify.prove.sdp.scaling import live_parameters
from verify.prove.simplex import Sign

# Limits on what non-linear unknowns may add. Past them one solve takes seconds.
MAX_PRODUCTS = 300
MAX_MONOMIALS = 45
# Rows times entries of the matrix. Beyond the first the dense algebra needs gigabytes. The second
# is for programmes that are solved at many samples, or on many faces.
MAX_CELLS, MAX_REPEATED_CELLS = 8_000_000, 250_000


@dataclass(frozen=True, eq=False)
class Element:
    """A vector or a monomial that may occur in a square. `factor` multiplies that square."""

    term: Term
    monomial: Monomial
    factor: Row | None = None

    @property
    def is_vector(self) -> bool:
        return bool(self.monomial) and self.monomial[0] < 0


@dataclass(frozen=True, eq=False)
class Program:
    """z has one column for each row. The squares are bᵀM(z)b for the `basis` b.

    `entries` is the upper triangle of M, and the `conditions` cancel every other monomial.
    """

    problem: Problem
    rows: tuple[Row, ...]
    basis: tuple[Element, ...]
    entries: Mapping[tuple[int, int], Form]
    conditions: tuple[Form, ...]

    @property
    def is_affordable(self) -> bool:
        """One dense factorisation cannot be interrupted, so its size is limited beforehand."""
        cells = len(self.rows) * max(len(self.rows), len(self.basis) ** 2 // 2)
        once = is_linear(self.problem) and not live_parameters(self.problem)
        return cells <= (MAX_CELLS if once else MAX_REPEATED_CELLS)

    def entry(self, i: int, j: int) -> Form:
        return self.entries.get((min(i, j), max(i, j)), {})

    def matrix(self, multipliers: Form) -> dict[tuple[int, int], Poly]:
        """The upper triangle of M(z)."""
        ring = self.problem.region.ring
        return {at: pair(form, multipliers, ring) for at, form in self.entries.items()}

    def annihilating(self, vector: Form) -> list[Form]:
        """The conditions that say M(z)·vector = 0."""
        rows = range(len(self.basis))
        forms = (mix((c, self.entry(i, j)) for j, c in vector.items()) for i in rows)
        return [form for form in forms if form]


def with_products(problem: Problem) -> Problem:
    """Add the products of rows in the non-linear unknowns, up to the degree of the problem."""
    curved, degree = _curved(problem)
    if not curved:
        return problem
    small = [row for row in problem.rows if 0 < _degree(row) < degree and _within(row, curved)]
    small.sort(key=_degree)
    added: list[Row] = []
    level = list(enumerate(row for row in small if row.sign is not Sign.ZERO))
    factors = [row for _, row in level]
    while level and len(added) < MAX_PRODUCTS:
        level = [
            (position, row * factors[position])
            for first, row in level
            for position in range(first, len(factors))
            if _degree(row) + _degree(factors[position]) <= degree
        ]
        added += [row for _, row in level]
    one = problem.region.ring.constant(1)
    multiples = [
        row * Row({m: one}, Sign.ZERO, (), Value(_name(problem, m)))
        for row in small
        if row.sign is Sign.ZERO
        for m in _monomials(curved, degree - _degree(row))[1:]
    ]
    return replace(problem, rows=(*problem.rows, *added[:MAX_PRODUCTS], *multiples[:MAX_PRODUCTS]))


def relevant(problem: Problem) -> Problem:
    """Without the rows that have a linear unknown which no other row can cancel."""
    curved, _ = _curved(problem)
    squares = {n for n, (i, j) in problem.gram.items() if i == j}
    pairs = {n: {*pair} for n, pair in problem.gram.items() if {*pair} <= {*problem.basis}}
    rows, basis = list(problem.rows), set(problem.basis)
    while True:
        offers: dict[int, list[tuple[Row, int]]] = defaultdict(list)
        for row in rows:
            for monomial, c in row.terms.items():
                if len({*monomial}) == 1 and monomial[0] not in curved:
                    known = row.sign is not Sign.ZERO and c.is_constant()
                    direction = (1 if c.leading_coefficient() > 0 else -1) if known else 0
                    offers[monomial[0]].append((row, direction))
        bounded = {
            problem.gram[n][0]
            for n in squares
            if n in curved or any(direction <= 0 for _, direction in offers.get(n, ()))
        }
        useless = {
            row
            for n, found in offers.items()
            if not (n in pairs and pairs[n] <= basis)
            and (len(found) == 1 or abs(sum(direction for _, direction in found)) == len(found))
            for row, _ in found
        }
        if not useless and basis <= bounded:
            kept = tuple(n for n in problem.basis if n in basis)
            return replace(problem, rows=tuple(rows), basis=kept)
        rows, basis = [row for row in rows if row not in useless], basis & bounded


def programme(problem: Problem) -> Program:
    basis = [Element(problem.names[n], (n,)) for n in problem.basis]
    basis += list(_scalar_basis(problem))[:MAX_MONOMIALS]
    one, rows = problem.region.ring.constant(1), list(problem.rows)
    gram = {frozenset(pair): n for n, pair in problem.gram.items()}
    owners: dict[Monomial, tuple[int, int]] = {}
    entries: dict[tuple[int, int], Form] = {}
    for (i, left), (j, right) in multisets(enumerate(basis), 2):
        if left.factor is not right.factor or left.is_vector != right.is_vector:
            continue
        monomial = tuple(sorted(left.monomial + right.monomial))
        if left.is_vector:
            if frozenset(monomial) not in gram:
                continue
            monomial = (gram[frozenset(monomial)],)
        if left.factor is None and monomial not in owners:
            owners[monomial] = i, j
            continue
        entries[i, j] = {len(rows): one}  # other entries reach its monomials, so it is free
        free = Row({monomial: one * (1 + (i != j))}, Sign.ZERO)
        rows.append(Row((free * left.factor).terms, Sign.ZERO) if left.factor else free)
    forms: dict[Monomial, Form] = defaultdict(dict)
    for column, row in enumerate(rows):
        for monomial, c in row.terms.items():
            forms[monomial][column] = c
    for monomial, (i, j) in owners.items():
        if form := forms.pop(monomial, None):
            entries[i, j] = {column: -c if i == j else c / -2 for column, c in form.items()}
    return Program(problem, tuple(rows), tuple(basis), entries, tuple(forms.values()))


def _scalar_basis(problem: Problem) -> Iterator[Element]:
    curved, degree = _curved(problem)
    if not curved:
        return
    factors = [
        row
        for row in problem.rows
        if row.sign is not Sign.ZERO
        and len(row.hypotheses) == 1
        and 0 < _degree(row) <= degree - 2
        and _within(row, curved)
    ]
    monomials = _monomials(curved, degree // 2)
    if not factors:  # a monomial is of no use unless something else can cancel its square
        present = {monomial for row in problem.rows for monomial in row.terms}
        while True:
            crossed = {tuple(sorted(m + n)) for m, n in multisets(monomials, 2) if m != n}
            kept = [m for m in monomials if tuple(sorted(m + m)) in present | crossed]
            if len(kept) == len(monomials):
                break
            monomials = kept
    yield from (Element(_name(problem, m), m) for m in monomials)
    for row in factors:
        for monomial in _monomials(curved, (degree - _degree(row)) // 2):
            yield Element(_name(problem, monomial), monomial, row)


def is_linear(problem: Problem) -> bool:
    return not _curved(problem)[0]


def _curved(problem: Problem) -> tuple[set[int], int]:
    """The unknowns that occur non-linearly, and the highest degree. A root's square is linear."""
    squares = {(n, n) for n in problem.roots}
    monomials = {m for row in problem.rows for m in row.terms if len(m) > 1} - squares
    return {n for monomial in monomials for n in monomial}, max(map(len, monomials), default=1)


def _degree(row: Row) -> int:
    return max(map(len, row.terms))


def _within(row: Row, unknowns: set[int]) -> bool:
    return all(unknowns.issuperset(monomial) for monomial in row.terms)


def _monomials(unknowns: set[int], degree: int) -> list[Monomial]:
    every = (m for size in range(degree + 1) for m in multisets(sorted(unknowns), size))
    return list(islice(every, MAX_PRODUCTS))


def _name(problem: Problem, monomial: Monomial) -> Term:
    return product(problem.names[n] for n in monomial)
