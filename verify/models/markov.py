"""Stationary laws of a step that maps laws to laws: exact where they are finite, else enclosed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeAlias

from verify.kernel import numbers
from verify.models.measures import mixture
from verify.witness.evaluation import Law, Undecided, Value, algebra, bounds, points
from verify.witness.evaluation.forms import Coordinate
from verify.witness.evaluation.laws import dirac, law
from verify.witness.evaluation.truth import attempt

Step: TypeAlias = Callable[[Law], Law]

MAX_STEPS = 8
ENCLOSED_ATOMS = 9
# Above the last rate an enclosure with few atoms is too wide to decide anything.
RATES = tuple(map(Fraction, ["1/64", "1/16", "1/8", "1/4", "1/3", "1/2"]))


def settled(step: Step, start: Law) -> Law | None:
    """The mean of the cycle that the laws run into, if they do so soon and hardly grow."""
    orbit = [start]
    for _ in range(MAX_STEPS):
        following = step(orbit[-1])
        growing = len(orbit) > 1 and len(following.atoms) > len(orbit[1].atoms) + 1
        if growing or not all(points.is_plain(point) for point, _ in following.atoms):
            break
        for position, earlier in enumerate(orbit):
            if dict(earlier.atoms) == dict(following.atoms):
                cycle = orbit[position:]
                return mixture((member, Fraction(1, len(cycle))) for member in cycle)
        orbit.append(following)
    return None


def invariant_law(step: Step, states: Sequence[Value]) -> Law:
    """A stationary law of a Markov chain on finitely many states."""
    rows = [dict(step(dirac(state)).atoms) for state in states]
    zero = Fraction(0)
    balance = [
        [
            row.get(target, zero) - (source == target)
            for source, row in zip(states, rows, strict=True)
        ]
        for target in states
    ]
    masses = algebra.solve(
        [*balance, [Fraction(1)] * len(states)], [*[zero] * len(states), zero + 1]
    )
    if masses is None or min(masses) < 0:
        raise Undecided("the chain has several stationary laws")
    return law(zip(states, masses, strict=True))


def enclosure(step: Step, start: Value, atoms: int = ENCLOSED_ATOMS) -> Law:
    """The stationary law of a random choice among contractions, as a mixture of laws on boxes.

    If each map has the rate q and moves the start by at most d, the ball of radius d/(1 − q) about
    it is invariant and carries the stationary law. A composition of t maps takes that ball to
    within qᵗ·d/(1 − q) of its image of the start.
    """
    rate = _rate(step, start)
    current = step(dirac(start))
    moves = [numbers.enclose(points.distance(start, x)).ends()[1] for x, _ in current.atoms]
    radius = rate * max(moves) / (1 - rate)
    for _ in range(MAX_STEPS):
        if len(current.atoms) * len(moves) > atoms:
            break
        current, radius = step(current), radius * rate

    def box(x: Value) -> Value:
        sides = [numbers.between(c - radius, c + radius) for c in points.coordinates(x)]
        return points.shaped(sides, x)

    return Law(tuple((box(x), weight) for x, weight in current.atoms))


def _rate(step: Step, like: Value) -> Fraction:
    """A Lipschitz constant of all the maps, which the step shows when it acts on an unknown."""
    unknowns = [Coordinate() for _ in points.coordinates(like)]
    maps = step(dirac(points.shaped([unknown.form for unknown in unknowns], like))).atoms
    if all(type(weight) is Fraction for _, weight in maps):
        for rate in RATES:
            images = (points.coordinates(image) for image, _ in maps)
            if all(attempt(bounds.jacobians_within, image, unknowns, rate) for image in images):
                return rate
    raise Undecided("the step is not shown to contract fast enough")
