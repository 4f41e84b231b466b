"""Functions in a class, Lipschitz maps, and convex sets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from verify.kernel import numbers
from verify.kernel.normal import normal
from verify.logic.classes import CLASSES
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.terms import Lam, Op, Term, Var, is_op
from verify.logic.vocabulary.arithmetic import ZERO, dot, maximum, minimum, norm
from verify.models import scalars, vectors
from verify.models.classes import Demands
from verify.models.construction import tables
from verify.models.construction.draft import Draft, Unmet
from verify.models.construction.numbers import rounded
from verify.models.construction.recipes import Recipe, Request
from verify.models.functions import W, function_in, instance_of
from verify.models.maps import lipschitz_map
from verify.models.spaces import compatible_images
from verify.witness.evaluation import FiniteSpace, Formula, Point, Table, Value, points

ONE = Fraction(1)

_centre, _normal = Var("centre", VEC), Var("normal", VEC)
_radius, _height, _slope = (Var(name, REAL) for name in ("radius", "height", "slope"))
_BALL = Lam(W, norm(W - _centre) <= _radius)
_HALF_SPACE = Lam(W, dot(_normal, W - _centre) <= 0)
_RAMP = Lam(W, minimum(maximum(_slope * dot(_normal, W - _centre), 0), _height))


def _axis(draft: Draft, sort: Sort) -> vectors.Vector:
    return draft.axis if sort == VEC else vectors.axis(1)


def convex_set(request: Request) -> Recipe | None:
    domain, own = request.variable.sort.parts[0], request.about("convex_set", "closed")
    if not own:
        return None

    def make(draft: Draft) -> Value:
        tape, dimension = draft.tape, len(_axis(draft, domain))
        return instance_of(
            tape.pick((_HALF_SPACE, _HALF_SPACE, _BALL)),
            domain,
            centre=vectors.vector(tape, dimension),
            normal=vectors.direction(tape, dimension),
            radius=scalars.ZERO if tape.one_in(8) else scalars.magnitude(tape),
        )

    return Recipe(make, own)


def function(request: Request) -> Recipe | None:
    """A formula between Euclidean spaces, and a table on a finite one."""
    unknown = request.variable
    domain, codomain = unknown.sort.parts
    if not (domain.is_metric and codomain.is_metric) or "Pair" in (domain.kind, codomain.kind):
        return None
    classes = [c for c in request.about(*CLASSES, "holder") if _only_first(c, unknown)]
    lowest = {c: at for c in request.conditions if (at := _minimiser(c, unknown)) is not None}
    rest = tuple(c for c in request.conditions if c not in {*classes, *lowest})
    as_table = tables.table(replace(request, conditions=rest, is_exponent=False))
    pointwise = [c for c in as_table.serves if not is_op(c, "measurable", "integrable")]
    if not classes and not lowest and pointwise:
        return as_table

    demands = Demands(tuple(c for c in classes if c.name in CLASSES), bool(lowest))
    holders = [c for c in classes if c.name not in CLASSES]

    def make(draft: Draft) -> Value:
        source, target = draft.meaning(domain), draft.meaning(codomain)
        if isinstance(source, FiniteSpace):
            return _on_finite(draft, source, target, classes, as_table, bool(pointwise))
        if isinstance(target, FiniteSpace):  # a continuous map to a finite space is constant
            return Table((), draft.point(codomain)) if classes else as_table.make(draft)
        if not classes and not lowest and domain == REAL and not draft.tape.one_in(3):
            return as_table.make(draft)
        return _between_euclidean(draft, source, target, demands, holders, list(lowest.values()))

    hints = [*demands.conditions(), *(c.args[-1] >= 0 for c in holders)]
    return Recipe(make, [*classes, *lowest, *as_table.serves], hints=list(map(normal, hints)))


def _only_first(condition: Term, unknown: Var) -> bool:
    return all(unknown not in arg.free for arg in condition.args[1:])


def _minimiser(condition: Term, unknown: Var) -> Term | None:
    match condition:
        case Op("minimises", (f, at)) if f is unknown and unknown not in at.free:
            return at
        case Op("eq", (Op("grad", (f, at)), zero)) if f is unknown and zero is ZERO:
            return None if unknown in at.free else at
    return None


def _between_euclidean(
    draft: Draft,
    source: Sort,
    target: Sort,
    demands: Demands,
    holders: Sequence[Term],
    lowest: Sequence[Term],
) -> Value:
    tape, axis = draft.tape, _axis(draft, source)
    mu, L, steepness = (
        None if constant is None else rounded(draft.value(constant), side)
        for constant, side in zip(demands.constants, (1, -1, -1), strict=True)
    )
    if min(mu or 0, steepness or 0) < 0 or (L is not None and L < (mu or 0)):
        raise Unmet
    for condition in holders:
        order, constant = (rounded(draft.value(arg), -1) for arg in condition.args[1:])
        if order < 1 and target == REAL and steepness is None:
            centre = vectors.vector(tape, len(axis))
            return instance_of(
                _RAMP, source, slope=constant, height=constant, normal=axis, centre=centre
            )
        allowed = constant if order == 1 else scalars.ZERO  # above order 1 only constants are left
        steepness = allowed if steepness is None else min(steepness, allowed)
    if target == VEC and source == REAL:
        t = Var("t", REAL)
        speed = scalars.magnitude(tape) if steepness is None else steepness
        velocity = vectors.scaled(speed, vectors.direction(tape, draft.dimension))
        return Formula(
            Lam(t, _centre + t * _normal), {_centre: draft.point(VEC), _normal: velocity}
        )
    if target == VEC:
        constant = scalars.magnitude(tape) if steepness is None else steepness
        return lipschitz_map(tape, constant, draft.dimension)
    minimiser = points.coordinates(draft.value(lowest[0])) if lowest else None
    return function_in(
        tape,
        (mu, L, steepness),
        axis,
        source,
        differentiable=demands.differentiable,
        minimiser=minimiser,
    )


def _on_finite(
    draft: Draft,
    source: FiniteSpace,
    target: FiniteSpace | Sort,
    classes: Sequence[Term],
    as_table: Recipe,
    constrained: bool,
) -> Value:
    moduli = [
        (draft.value(c.args[-1]), draft.value(c.args[1]) if c.name == "holder" else ONE)
        for c in classes
    ]
    if not moduli:
        return as_table.make(draft)

    def allowance(x: Point, y: Point) -> Fraction:
        apart = points.distance(x, y)
        return min(rounded(c * numbers.power(apart, order), -1) for c, order in moduli)

    if isinstance(target, FiniteSpace):
        images = compatible_images(
            draft.tape,
            source.points,
            target.points,
            lambda x, u, y, v: bool(points.distance(u, v) <= allowance(x, y)),
        )
    else:
        if target == REAL and not constrained and draft.tape.one_in(2):
            apex = draft.tape.pick(source.points)  # a cone is steepest along every path from it
            images = [points.distance(apex, x) for x in source.points]
        else:
            drawn = as_table.make(draft)
            images = [dict(drawn.entries).get(x, drawn.default) for x in source.points]
        ratios = [
            allowance(x, y) / rounded(points.distance(u, v), 1)
            for (x, u), (y, v) in combinations(zip(source.points, images, strict=True), 2)
            if u != v
        ]
        # Shrinking the values towards one of them keeps them in any convex set.
        factor = min([*ratios, ONE] if constrained else ratios, default=ONE)
        base = images[0]
        images = [points.plus(base, points.times(factor, points.minus(u, base))) for u in images]
    return Table(tuple(zip(source.points, images, strict=True))[1:], images[0])
