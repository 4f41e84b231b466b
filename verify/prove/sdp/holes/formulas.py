"""A formula for a best value that depends on the parameters: rational functions, case by case."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import numpy as np

from verify.logic.terms import Num, Op, Term
from verify.logic.vocabulary.arithmetic import maximum, minimum, sqrt
from verify.models.rationals import as_fraction
from verify.prove.sdp.algebra import (
    Array,
    Poly,
    Table,
    linear_term,
    monomials_of,
    product,
    quotient,
    values_at,
    variables_of,
)
from verify.prove.sdp.faces import Mask
from verify.prove.sdp.fitting import polynomial_vectors
from verify.prove.sdp.holes.estimate import Estimate
from verify.prove.sdp.problem import Problem
from verify.prove.sdp.solver import check_time

MAX_CASES = 3
# The value may be one of these powers of a rational function, which then has a lower degree.
POWERS = (1, 2, 4, 6, 8, 10, 3, 5, 0.5)
# A case is looked for among these shares of the points left, nearest to a few of them.
NEIGHBOURHOODS, ANCHORS = (0.5, 0.25), 3
LEAST_POINTS = 7
# A formula agrees with a value within this many errors, or this share of it.
DOUBT, AGREEMENT = 30, 1e-7
# The solver may have failed at this share of the points.
OUTLIERS = 0.04


@dataclass(frozen=True, eq=False)
class Case:
    """(above/below)^power, in the scaled parameters."""

    above: Poly
    below: Poly
    power: float

    def __call__(self, points: Array) -> Array:
        above, below = Table([self.above, self.below])(points).T
        values: Array = (above / below) ** self.power
        return values

    def term(self, estimate: Estimate) -> Term:
        region, power = estimate.problem.region, math.ceil(self.power)
        ratio = region.term(self.above**power) / region.term(self.below**power)
        if power != self.power:
            return in_units(estimate, sqrt(written(ratio, estimate.problem)))
        return written(in_units(estimate, ratio), estimate.problem)


def formula(estimate: Estimate) -> tuple[Term, list[tuple[Case, Array]]] | None:
    """With its cases, and for each the points at which it alone gives the value."""
    left, cases = np.ones(len(estimate.points), dtype=bool), list[Case]()
    while left.mean() > OUTLIERS:
        if len(cases) == MAX_CASES or (case := _case(estimate, left)) is None:
            return None
        cases.append(case)
        left &= ~_agrees(estimate, case(estimate.points))
    table = np.array([case(estimate.points) for case in cases])
    fits = np.array([_agrees(estimate, values) for values in table])
    own = [
        (c, estimate.points[fit & (fits.sum(axis=0) == 1)])
        for c, fit in zip(cases, fits, strict=True)
    ]
    terms = [case.term(estimate) for case in cases]
    for join, pick in ((maximum, np.max), (minimum, np.min)):
        if _agrees(estimate, pick(table, axis=0))[~left].all():
            return reduce(join, terms), own
    test = _boundary(estimate, *own) if len(cases) == 2 else None
    return None if test is None else (Op("ite", test, *terms), own)


def _agrees(estimate: Estimate, values: Array) -> Mask:
    return abs(values - estimate.values) <= DOUBT * estimate.errors + AGREEMENT * abs(values)


def _case(estimate: Estimate, left: Mask) -> Case | None:
    field, variables = estimate.search.reducer.field, estimate.variables
    for chosen in _neighbourhoods(estimate, left):
        points, values = estimate.points[chosen], estimate.values[chosen]
        for power in POWERS if (values >= 0).all() else (1,):
            check_time(estimate.search.deadline)
            normals = np.stack([np.ones(len(values)), -(values ** (1 / power))], axis=1)
            for vector in polynomial_vectors(normals[:, None], points, variables, field):
                if 1 in vector:
                    case = Case(vector.get(0, vector[1] * 0), vector[1], power)
                    if _agrees(estimate, case(estimate.points))[chosen].all():
                        return case
    return None


def _neighbourhoods(estimate: Estimate, left: Mask) -> Iterator[Sequence[int]]:
    """Among the points that are left and exact, all, and then those around the far ones."""
    is_exact = estimate.errors <= AGREEMENT * np.maximum(abs(estimate.values), AGREEMENT)
    places = np.flatnonzero(left & is_exact)
    if len(places) < LEAST_POINTS:
        return
    yield places.tolist()
    ranks = estimate.points[places][:, sorted(estimate.variables)].argsort(axis=0).argsort(axis=0)
    for share in NEIGHBOURHOODS:
        apart = np.linalg.norm(ranks - ranks.mean(axis=0), axis=1)
        for _ in range(ANCHORS):
            distances = np.linalg.norm(ranks - ranks[apart.argmax()], axis=1)
            apart = np.minimum(apart, distances)
            count = max(LEAST_POINTS, int(share * len(places)))
            yield places[distances.argsort()[:count]].tolist()


def _boundary(
    estimate: Estimate, one: tuple[Case, Array], other: tuple[Case, Array]
) -> Term | None:
    """The condition for the first case. The value is continuous, so the two agree at its edge."""
    (a, here), (b, there) = one, other
    region, (m, n) = estimate.problem.region, (int(2 * a.power), int(2 * b.power))
    for factor, _ in (a.above**m * b.below**n - b.above**n * a.below**m).factor()[1]:
        for low in (factor, -factor):
            if (values_at(low, here) < 0).all() and (values_at(low, there) > 0).all():
                return written(region.term(low), estimate.problem) <= 0
    return None


def in_units(estimate: Estimate, value: Term) -> Term:
    """The hole's value, from that of the parameter that scaling has put in its place."""
    problem = estimate.problem
    name, hole = problem.region.names[estimate.hole], problem.lift.parameters[estimate.hole]
    if name is hole:
        return value
    unit = written(hole / name, problem)
    is_fraction = not value.free and (
        isinstance(value, Num) or (value.name, value.depth) == ("div", 2)
    )
    return written(value * unit, problem) if is_fraction else value * unit


def written(term: Term, problem: Problem) -> Term:
    """A rational function of the parameters in factors, each positive if it can be."""
    value, names = problem.lift(term), problem.lift.parameters
    (above, rising), (below, falling) = value.numerator.factor(), value.denominator.factor()
    number, powers = as_fraction(above / below), list[tuple[Term, int]]()
    points = np.array(problem.region.samples.inner if problem.region.samples else [])
    points[:, [*problem.units]] = 1

    def by_degree_and_name(part: tuple[Poly, Term]) -> tuple[int, list[str]]:
        return int(part[0].total_degree()), [names[i].name for i in sorted(variables_of(part[:1]))]

    for factor, power in (*rising, *((f, -n) for f, n in falling)):
        if np.median(values_at(factor, points)) < 0:
            factor, number = -factor, number * (-1) ** abs(power)
        parts = sorted(monomials_of(factor), key=by_degree_and_name)
        powers.append((linear_term(parts, names), int(power)))
    shared = math.gcd(*(power for _, power in powers))
    root = Fraction(*(round(abs(n) ** (1 / max(shared, 1))) for n in number.as_integer_ratio()))
    if shared > 1 and len(powers) > 1 and root**shared == number:
        return _of_powers(root, [(base, power // shared) for base, power in powers]) ** shared
    return _of_powers(number, powers)


def _of_powers(number: Fraction, powers: Sequence[tuple[Term, int]]) -> Term:
    def side(count: int, sign: int) -> Term:
        own = sorted(((b, n * sign) for b, n in powers if n * sign > 0), key=lambda p: p[0].depth)
        return product([Num(count), *(base if n == 1 else base**n for base, n in own)])

    above, below = side(abs(number.numerator), 1), side(number.denominator, -1)
    return quotient(-above if number < 0 else above, below)
