"""Minimisers, subgradients and stationary laws.

Solving for a minimiser would give irrational numbers. Instead a point is chosen, and the functions
are moved sideways until it is the minimiser.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from verify.kernel import numbers
from verify.kernel.normal import normal
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.terms import Lam, Op, Term, Var, is_op
from verify.models import markov, measures, vectors
from verify.models.construction import patterns
from verify.models.construction.draft import Draft, Unmet
from verify.models.construction.laws import automatic
from verify.models.construction.points import determined
from verify.models.construction.recipes import Recipe, Request
from verify.models.functions import moved, tilted
from verify.witness.evaluation import Formula, Law, Table, Undecided, Value, points
from verify.witness.evaluation.classes import shape
from verify.witness.evaluation.laws import dirac
from verify.witness.evaluation.truth import attempt

NUDGE = Fraction(1, 10**12)  # a step off a kink that passes no other


def minimiser(request: Request) -> Recipe | None:
    unknown = request.variable
    own = [c for c in request.about("minimises", at=1) if unknown not in c.args[0].free]
    if not own:
        return None
    objective, pinned = own[0].args[0], determined(request)
    if isinstance(objective, Var):  # this serves nothing, so that the function is made to fit
        return None if pinned else Recipe(lambda draft: shape(draft.value(objective)).minimiser)

    def slope(draft: Draft, at: Value) -> Value:
        analysed = shape(draft.value(objective))
        return analysed.gradient(at) if analysed.differentiable else analysed.subgradient(at)

    def make(draft: Draft) -> Value:
        start = draft.value(pinned[1]) if pinned else _start(draft, unknown.sort)
        if not _models(objective):
            return start if pinned else shape(draft.value(objective)).minimiser
        stays = pinned or (draft.tape.corner.together and not draft.tape.one_in(2))
        found = None if stays else _balance(draft, objective, slope, start)
        if found is None:
            _tilt(draft, objective, slope, start)
        draft.anchor = start if found is None else found
        return draft.anchor

    return Recipe(make, [own[0], *(pinned or ())[:1]])


def subgradient(request: Request) -> Recipe | None:
    for condition in request.about("is_subgradient", at=2):
        function, point, unknown = condition.args
        if unknown not in function.free | point.free:
            return Recipe(partial(_subgradient, function, point), [condition])
    return None


def _subgradient(function: Term, point: Term, draft: Draft) -> Value:
    """At a kink, often the slope on one side of it."""
    analysed, x = shape(draft.value(function)), draft.value(point)
    if not attempt(lambda: analysed.differentiable) and draft.tape.one_in(2):
        heading = vectors.direction(draft.tape, len(points.coordinates(x)))
        near = points.plus(x, points.shaped(vectors.scaled(NUDGE, heading), x))
        one_sided = attempt(analysed.subgradient, near)
        if one_sided is not None and attempt(analysed.is_subgradient, x, one_sided):
            return one_sided
    return analysed.subgradient(x)


def stationary_law(request: Request) -> Recipe | None:
    """A finite law where the chain reaches one, and else an enclosure from Banach's theorem."""
    unknown = request.variable
    equations = [
        (c, step)
        for c in request.conditions
        if unknown.sort.kind == "Dist" and is_op(c, "eq")
        for this, step in (c.args, c.args[::-1])
        if this is unknown and unknown in step.free
    ]
    if not equations:
        return None
    (equation, step), sort = equations[0], unknown.sort.parts[0]
    operator = normal(Lam(unknown, step))

    def drift(draft: Draft, at: Value) -> Value:
        after = draft.value(operator)(dirac(at))
        return points.minus(measures.mean(after), at)

    def make(draft: Draft) -> Value:
        start, euclidean = draft.anchor, draft.meaning(sort) in (REAL, VEC)
        if not euclidean:
            return _finite(draft, operator, sort)
        if start is None:
            start = _start(draft, sort)
            balanced = attempt(_balance, draft, operator, drift, start)
            draft.anchor = start = start if balanced is None else balanced
        apply = draft.value(operator)
        if (exact := markov.settled(apply, dirac(start))) is not None:
            return exact
        if not _is_markov(step, unknown):
            raise Unmet
        enclosed = markov.enclosure(apply, start)
        draft.vouch(equation)
        return enclosed

    return Recipe(make, [equation, *automatic(request)])


def _start(draft: Draft, sort: Sort) -> Value:
    """Tight models are curved about the origin, unless the point is to repeat an earlier one."""
    corner, space = draft.tape.corner, draft.meaning(sort)
    repeats = corner.together and isinstance(space, Sort) and draft.points.get(space)
    if corner.tight and not repeats:
        return vectors.zero(draft.dimension) if space == VEC else Fraction(0)
    return draft.point(sort)


def _finite(draft: Draft, operator: Term, sort: Sort) -> Law:
    space = draft.meaning(sort)
    if isinstance(space, Sort):
        raise Unmet
    return markov.invariant_law(draft.value(operator), space.points)


def _is_markov(step: Term, law: Var) -> bool:
    """Whether the step treats each point of the law on its own."""
    match step:
        case Op("push" | "bind", (inner, function)) if law not in function.free:
            return _is_markov(inner, law)
        case Op("bind" | "mixture", (*choice, family)) if all(law not in c.free for c in choice):
            return _is_markov(patterns.opened(family)[1], law)
    return step is law


def _models(term: Term) -> list[Var]:
    """The variables that are real functions, or families of them."""

    def is_model(sort: Sort) -> bool:
        if sort.kind != "Fun":
            return False
        return (sort.parts[0] in (VEC, REAL) and sort.parts[1] == REAL) or is_model(sort.parts[1])

    return sorted((variable for variable in term.free if is_model(variable.sort)), key=hash)


def _each(value: Value, change: Callable[[Formula], Formula]) -> Value:
    if isinstance(value, Table):
        entries = tuple((at, _each(member, change)) for at, member in value.entries)
        return Table(entries, _each(value.default, change))
    return change(value) if isinstance(value, Formula) else value


def _balance(
    draft: Draft, term: Term, residual: Callable[[Draft, Value], Value], start: Value
) -> Value | None:
    """Move the point and the models in the term together, until the residual there is 0.

    The models' part of the residual stays as it is, and the rest is taken to be a·point + b.
    """
    originals = {variable: draft.values[variable] for variable in _models(term)}

    def move(target: Draft, by: vectors.Vector) -> Value:
        for variable, value in originals.items():
            target.assign(variable, _each(value, lambda model: moved(model, by)))
        return points.plus(start, points.shaped(by, start))

    here = points.coordinates(residual(draft, start))
    if not all(type(part) is Fraction for part in here):
        raise Undecided("the point of balance is irrational")
    if not any(here):
        return start
    probe = draft.copy()
    there = points.coordinates(residual(probe, move(probe, vectors.axis(len(here)))))
    stiffness = there[0] - here[0]
    return move(draft, vectors.scaled(-1 / stiffness, here)) if stiffness else None


def _tilt(draft: Draft, objective: Term, slope: Callable[[Draft, Value], Value], at: Value) -> None:
    """Add a linear function to one model, so that the objective is level at the point."""
    variable = _models(objective)[0]
    original = draft.values[variable]

    def tilt(target: Draft, by: Value) -> None:
        target.assign(variable, _each(original, lambda model: tilted(model, by)))

    here = points.coordinates(slope(draft, at))
    if any(here):
        probe = draft.copy()
        tilt(probe, vectors.axis(len(here)))
        weight = points.coordinates(slope(probe, at))[0] - here[0]
        tilt(draft, vectors.scaled(-numbers.reciprocal(weight), here))
