"""Homogeneity. If rescaling a positive parameter only changes units, the search sets it to 1.

The scaled problem names its parameters and unknowns by terms such as mu/L and g/L, so whatever is
found for it is at once a certificate for the original.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np
from flint import fmpz_mat
from numpy.typing import NDArray

from verify.kernel.certificate import Signed
from verify.kernel.polynomials import Monomial
from verify.language.holes import is_hole
from verify.logic.terms import Op, Term
from verify.prove.sdp.algebra import Poly, complexity, product, quotient, variables_of
from verify.prove.sdp.bounds import Bound, over, times
from verify.prove.sdp.problem import Problem, Row
from verify.prove.sdp.region import Region

Terms = Mapping[Monomial, Poly]


def live_parameters(problem: Problem) -> set[int]:
    return variables_of(c for row in problem.rows for c in row.terms.values())


def scalings(problem: Problem) -> Iterator[Problem]:
    """The problem in its simplest units. First without the bounds that stand in their way."""
    region, live = problem.region, live_parameters(problem)
    grading = _Grading(problem)
    grading.require(row.terms for row in problem.rows)
    grading.require({(): equation} for equation in region.equations)
    grading.require({(): b.poly} for b in region.bounds if variables_of([b.poly]) - live)
    loose = grading.units()
    grading.require({(): bound.poly} for bound in region.bounds)
    faithful = grading.units()
    if len(loose.keys() & live) > len(faithful.keys() & live):
        yield grading.scaled(loose)
    yield grading.scaled(faithful) if faithful else problem


class _Grading:
    """Weights for the atoms under which the required polynomials are homogeneous."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        bounds = [b for b in problem.region.reduced_bounds if complexity(b.poly) == (1, 1)]
        self.positive = {
            index: bound
            for index in variables_of(b.poly for b in bounds if b.strict)
            if not is_hole(problem.region.names[index])
            and (bound := problem.region.sign(problem.region.ring.gen(index), strict=True))
            and bound.poly.leading_coefficient() > 0
        }
        uses = Counter(i for row in problem.rows for i in variables_of(row.terms.values()))
        # Elimination leaves the last columns free, and a free parameter can serve as a unit.
        unknowns = sorted(problem.names.keys() - problem.gram.keys(), reverse=True)
        unknowns.sort(key=lambda number: number if number < 0 else -len(problem.names))
        parameters = sorted(
            range(problem.region.ring.nvars()), key=lambda i: (i in self.positive, uses[i])
        )
        self.unknown = {number: column for column, number in enumerate(unknowns)}
        self.parameter = {index: len(unknowns) + at for at, index in enumerate(parameters)}
        self.size = len(unknowns) + len(parameters)
        self.normal = np.zeros((self.size, self.size))

    def columns(self, monomial: Monomial, powers: Iterable[int]) -> list[int]:
        """The atoms of a product, with repeats."""
        gram = self.problem.gram
        columns = [self.unknown[part] for n in monomial for part in gram.get(n, (n,))]
        return columns + [self.parameter[i] for i, n in enumerate(powers) for _ in range(n)]

    def require(self, polynomials: Iterable[Terms]) -> None:
        for terms in polynomials:
            products = [self.columns(m, powers) for m, c in terms.items() for powers in c.monoms()]
            degrees = np.zeros((len(products), self.size))
            places = [at for at, columns in enumerate(products) for _ in columns]
            np.add.at(degrees, (places, [c for columns in products for c in columns]), 1)
            used = np.flatnonzero(degrees.any(axis=0))
            differences = (degrees - degrees[0])[:, used]
            self.normal[np.ix_(used, used)] += differences.T @ differences

    def units(self) -> dict[int, NDArray[np.int64]]:
        """For each parameter that can be set to 1, its power in the unit of every atom."""
        echelon, denominator, rank = fmpz_mat(self.normal.astype(int).tolist()).rref()
        rows = echelon.tolist()[:rank]
        pivots = [next(column for column, entry in enumerate(row) if entry) for row in rows]
        units = {}
        for index in sorted(self.positive):
            free = self.parameter[index]
            if free not in pivots and all(row[free] % denominator == 0 for row in rows):
                units[index] = np.zeros(self.size, dtype=np.int64)
                units[index][pivots] = [int(-row[free] // denominator) for row in rows]
                units[index][free] = 1
        return units

    def scaled(self, units: Mapping[int, NDArray[np.int64]]) -> Problem:
        problem, region = self.problem, self.problem.region
        ones: dict[str | int, int] = dict.fromkeys(units, 1)

        def unit(columns: list[int]) -> dict[int, int]:
            return {index: int(weights[columns].sum()) for index, weights in units.items()}

        def name(term: Term, column: int) -> Term:
            powers = unit([column]).items()
            above = product(region.names[i] for i, n in powers for _ in range(-n))
            below = product(region.names[i] for i, n in powers for _ in range(n))
            return quotient(product([above, term]), below)

        def rescaled(proof: Signed, terms: Terms) -> Signed:
            monomial, coefficient = next(iter(terms.items()))
            powers = unit(self.columns(monomial, coefficient.monomial(0))).items()
            above = [self.positive[i].proof for i, n in powers for _ in range(-n)]
            below = [self.positive[i].proof for i, n in powers for _ in range(n)]
            return over(times(proof, *above), times(*below))

        def is_homogeneous(poly: Poly) -> bool:
            return len({(*unit(self.columns((), m)).values(),) for m in poly.monoms()}) == 1

        def row(old: Row) -> Row:
            terms = {m: c if c.is_constant() else c.subs(ones) for m, c in old.terms.items()}
            return replace(old, terms=terms, scale=rescaled(old.scale, old.terms))

        bounds = [
            Bound(poly, rescaled(bound.proof, {(): bound.poly}), bound.strict)
            for bound in region.bounds
            if is_homogeneous(bound.poly) and not (poly := bound.poly.subs(ones)).is_constant()
        ]
        names = [name(term, self.parameter[i]) for i, term in enumerate(region.names)]
        equations = [equation.subs(ones) for equation in region.equations]
        unknowns = {n: name(problem.names[n], column) for n, column in self.unknown.items()}
        for n in problem.gram.keys() & problem.names.keys():
            unknowns[n] = Op("dot", *(unknowns[part] for part in problem.gram[n]))
        return replace(
            problem,
            region=Region(region.ring, tuple(names), region.deadline, (), tuple(equations)).given(
                *bounds
            ),
            rows=tuple(map(row, problem.rows)),
            names=unknowns,
            units=frozenset(units),
            nonzero=(*problem.nonzero, *(self.positive[index].proof for index in units)),
        )
