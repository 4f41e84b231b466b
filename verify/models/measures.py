"""Laws with finitely many atoms: weights, mixtures and couplings."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from verify.kernel import numbers
from verify.models.scalars import ZERO
from verify.models.tape import Tape
from verify.witness.evaluation import Law, Pair, Value, points
from verify.witness.evaluation.laws import expectation, law
from verify.witness.evaluation.transport import transport

# A mass of 1000 beside small ones makes a rare outlier, which is what tells the orders of W apart.
_MASSES = (1, 1, 1, 1, 2, 2, 3, 5, 9, 1000)


def weights(tape: Tape, count: int, *, with_zeros: bool = False) -> list[Fraction]:
    """Numbers that add up to 1."""
    masses = [
        0 if with_zeros and tape.one_in(6) else tape.pick(_MASSES, plain=5) for _ in range(count)
    ]
    masses[0] += not any(masses)
    return [Fraction(mass, sum(masses)) for mass in masses]


def finite_law(tape: Tape, point: Callable[[], Value]) -> Law:
    count = tape.pick((1, 2, 2, 2, 2, 3, 3, 4), plain=4)
    return law((point(), weight) for weight in weights(tape, count))


def mixture(parts: Iterable[tuple[Law, Fraction]]) -> Law:
    return law((point, share * weight) for part, share in parts for point, weight in part.atoms)


def corner_coupling(first: Sequence[tuple[Value, Fraction]], second: Law) -> Law:
    """Match the atoms in the order given. The result is a vertex of the set of couplings."""
    atoms, waiting, (target, room) = [], list(second.atoms), (None, ZERO)
    for point, mass in first:
        while mass:
            if not room:
                target, room = waiting.pop(0)
            moved = min(mass, room)
            atoms.append((Pair(point, target), moved))
            mass, room = mass - moved, room - moved
    return law(atoms)


def shuffled(tape: Tape, measure: Law) -> list[tuple[Value, Fraction]]:
    rest = list(measure.atoms)
    return [rest.pop(tape.below(len(rest))) for _ in measure.atoms]


def best_coupling(first: Law, second: Law, order: Value) -> Law:
    """An optimal coupling; where the costs are irrational, optimal for their upper bounds."""

    def cost(x: Value, y: Value) -> Fraction:
        exact = points.distance_power(x, y, order)
        return exact if type(exact) is Fraction else numbers.enclose(exact).ends()[1]

    (sources, supply), (sinks, demand) = (zip(*each.atoms, strict=True) for each in (first, second))
    plan = transport(supply, demand, [[cost(x, y) for y in sinks] for x in sources])[1]
    return law((Pair(sources[i], sinks[j]), mass) for (i, j), mass in plan.items())


def mean(measure: Law) -> Value:
    return expectation(measure, lambda x: x)


def affine_image(measure: Law, factor: Value, centre: Value) -> Law:
    """The law stretched about its mean, and moved so that the centre is its mean."""
    old = mean(measure)
    return law(
        (points.plus(centre, points.times(factor, points.minus(x, old))), weight)
        for x, weight in measure.atoms
    )
