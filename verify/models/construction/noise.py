"""Bounded noise that does not drift outwards, and Markov chains whose steps are of that kind."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from verify.logic.sorts import VEC, Fun
from verify.logic.terms import App, Lam, Op, Term, Var, is_op, subterms
from verify.logic.vocabulary.probability import bind
from verify.models import markov, measures, scalars, vectors
from verify.models.construction.draft import Draft, Unmet
from verify.models.construction.laws import automatic
from verify.models.construction.recipes import Recipe, Request
from verify.models.scalars import ONE, ZERO
from verify.models.vectors import Vector
from verify.witness.evaluation import Formula, Law, Table, Value, laws

HALVINGS = 6  # of the noise, until it also meets the other conditions; after that there is none
GRID_STEPS = 3  # at most, on either side of the origin


def _sizes(largest: Fraction) -> Iterator[Fraction]:
    yield from (largest / 2**k for k in range(HALVINGS))
    yield ZERO


def scattered_law(request: Request) -> Recipe | None:
    """Opposite displacements from the centre, and some that point inwards."""
    unknown, own = request.variable, request.about("scatters")
    if not own:
        return None
    sure = [c for c in request.conditions if is_op(c, "almost_surely")]

    def make(draft: Draft) -> Value:
        tape, (centre, radius, outwards) = draft.tape, map(draft.value, own[0].args[1:])
        displacements = []
        for weight in measures.weights(tape, tape.pick((1, 1, 2, 3))):
            step = vectors.scaled(scalars.share(tape), vectors.direction(tape, draft.dimension))
            step = vectors.scaled(-ONE if vectors.inner(step, outwards) > 0 else ONE, step)
            back = scalars.share(tape) * weight / 2
            displacements += [(step, weight - back), (vectors.scaled(-ONE, step), back)]
        for size in _sizes(radius):
            made = laws.law(
                (vectors.plus(centre, vectors.scaled(size, step)), weight)
                for step, weight in displacements
            )
            with draft.letting(unknown, made):
                if all(map(draft.truth, sure)):
                    return made
        raise Unmet

    return Recipe(make, [own[0], *sure, *automatic(request)])


def scattering_chain(request: Request) -> Recipe | None:
    """A map p of laws such that p(δ_v) scatters, for almost every v under a law.

    The chain lives on a grid along a line, and jumps as far as it may in both directions. The law
    is replaced by its stationary one.
    """
    unknown = request.variable
    for condition in request.conditions:
        match condition:
            case Op("almost_surely", (Var() as law, Lam(point, body))):
                for term in subterms(body):
                    step = term.args[0] if is_op(term, "scatters") else None
                    if isinstance(step, App) and step.function is unknown:
                        return _chain(request, law, Lam(point, term.args[1]), term.args[2])
    return None


def _chain(request: Request, law: Var, centre: Term, radius: Term) -> Recipe:
    kernel, D = Var("kernel", Fun(VEC, law.sort)), Var("D", law.sort)

    def make(draft: Draft) -> Value:
        tape, reach = draft.tape, draft.value(radius)
        count = 1 + tape.below(GRID_STEPS)
        for spacing in _sizes(reach / tape.pick((1, 1, 2))):
            grid = sorted({spacing * k for k in range(-count, count + 1)})
            states = [vectors.scaled(position, draft.axis) for position in grid]
            steps = {v: _widest(draft.value(centre)(v), reach, grid, draft.axis) for v in states}
            stationary = markov.invariant_law(
                lambda X, steps=steps: laws.bind(X, steps.__getitem__),  # type: ignore[misc]
                states,
            )
            draft.assign(law, stationary)
            table = Table(tuple(steps.items()), stationary)
            made = Formula(Lam(D, bind(D, kernel)), {kernel: table})
            with draft.letting(request.variable, made):
                if all(map(draft.truth, request.conditions)):
                    return made
        raise Unmet

    return Recipe(make, request.conditions)


def _widest(centre: Vector, reach: Fraction, grid: Sequence[Fraction], axis: Vector) -> Law:
    """The law on the two farthest grid points in reach that has the centre as its mean."""
    middle = vectors.inner(centre, axis)
    near = [position for position in grid if abs(position - middle) <= reach]
    if not near or not near[0] <= middle <= near[-1]:
        raise Unmet
    low, high = near[0], near[-1]
    up = (middle - low) / (high - low) if high > low else ONE
    return laws.law([(vectors.scaled(low, axis), 1 - up), (vectors.scaled(high, axis), up)])
