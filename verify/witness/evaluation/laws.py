"""Distributions with finitely many atoms. Every function is measurable and integrable for them."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce

from verify.kernel.errors import Undecided
from verify.kernel.numbers import (
    ONE,
    ZERO,
    Number,
    at_most,
    between,
    enclose,
    is_zero,
    less,
    reciprocal,
    same,
)
from verify.witness.evaluation import points, profiles
from verify.witness.evaluation.algebra import total
from verify.witness.evaluation.forms import is_integer
from verify.witness.evaluation.transport import transport
from verify.witness.evaluation.values import Law, Pair, Value

MAX_ATOMS = 20_000  # the law of a random process doubles with every step
MAX_ROUTES = 40_000  # pairs of atoms in one transportation problem; a few seconds


def law(atoms: Iterable[tuple[Value, Number]]) -> Law:
    merged: dict[Value, Number] = {}
    for point, weight in atoms:
        if not is_zero(weight):
            known = merged.get(point)
            merged[point] = weight if known is None else known + weight
            if len(merged) > MAX_ATOMS:
                raise Undecided("the law has too many atoms")
    return Law(tuple(merged.items()))


def dirac(point: Value) -> Law:
    return Law(((point, ONE),))


def expectation(of: Law, function: Value) -> Value:
    return reduce(points.plus, (points.times(weight, function(x)) for x, weight in of.atoms))


def push(of: Law, function: Value) -> Law:
    return law((function(x), weight) for x, weight in of.atoms)


def bind(of: Law, kernel: Value) -> Law:
    return law((y, p * q) for x, p in of.atoms for y, q in kernel(x).atoms)


def product(first: Law, second: Law) -> Law:
    return law((Pair(x, y), p * q) for x, p in first.atoms for y, q in second.atoms)


def finite(size: Number, weight: Value) -> Law:
    if type(size) is not Fraction or not is_integer(size) or size > MAX_ATOMS:
        raise Undecided("a finite law needs a known, small number of atoms")
    atoms = [(Fraction(i), weight(Fraction(i))) for i in range(1, int(size) + 1)]
    if not (all(at_most(ZERO, w) for _, w in atoms) and same(total(w for _, w in atoms), ONE)):
        raise Undecided("the weights are not those of a law")
    return law(atoms)


def wasserstein(order: Number, first: Law, second: Law) -> Number:
    if not less(ZERO, order):
        raise Undecided("a Wasserstein distance needs a positive order")
    return profiles.power(_least_cost(order, first, second), reciprocal(order))


def _least_cost(order: Number, first: Law, second: Law) -> Number:
    if len(first.atoms) == 1 or len(second.atoms) == 1:  # there is only one coupling
        pairs = product(first, second)
        return expectation(pairs, lambda z: points.distance_power(z.first, z.second, order))
    (sources, supply), (sinks, demand) = (zip(*each.atoms, strict=True) for each in (first, second))
    if any(type(weight) is not Fraction for weight in (*supply, *demand)):
        raise Undecided("transport needs rational weights")
    if _is_monotone(order, first, second):
        return _monotone_cost(order, first, second)
    if len(sources) * len(sinks) > MAX_ROUTES:
        raise Undecided("the transportation problem is too large")
    costs = [[points.distance_power(x, y, order) for y in sinks] for x in sources]
    if all(type(cost) is Fraction for row in costs for cost in row):
        return transport(supply, demand, costs)[0]
    # The least cost rises with each single cost.
    ends = [[enclose(cost).ends() for cost in row] for row in costs]
    low, high = (
        transport(supply, demand, [[pair[side] for pair in row] for row in ends])[0]
        for side in (0, 1)
    )
    return low if low == high else between(low, high)


def routes(order: Number, first: Law, second: Law) -> int:
    """How many distances it takes to find the Wasserstein distance."""
    sizes = len(first.atoms), len(second.atoms)
    return sum(sizes) if _is_monotone(order, first, second) else sizes[0] * sizes[1]


def _is_monotone(order: Number, first: Law, second: Law) -> bool:
    places = (points.coordinates(x) for x, _ in (*first.atoms, *second.atoms))
    return all(len(x) == 1 and type(x[0]) is Fraction for x in places) and at_most(ONE, order)


def _monotone_cost(order: Number, first: Law, second: Law) -> Number:
    """On the line and for a convex cost, matching the quantiles is optimal."""
    sources, sinks = sorted(first.atoms), sorted(second.atoms)
    costs = []
    while sources:
        (x, supply), (y, demand) = sources.pop(), sinks.pop()
        moved = min(supply, demand)
        costs.append(moved * points.distance_power(x, y, order))
        sources += [(x, supply - moved)] if supply > moved else []
        sinks += [(y, demand - moved)] if demand > moved else []
    return total(costs)
