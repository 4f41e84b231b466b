"""Functions in a class, Lipschitz maps, and convex sets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from verify.kernel.normal import normal
from verify.logic.classes import CLASSES, for_instances
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.substitution import substitute_sorts
from verify.logic.terms import Lam, Op, Term, Var, is_op
from verify.logic.vocabulary.arithmetic import ZERO, dot, maximum, minimum, norm
from verify.models import scalars, vectors
from verify.models.construction import tables
from verify.models.construction.draft import Draft, Unmet
from verify.models.construction.numbers import rounded
from verify.models.construction.recipes import Recipe, Request
from verify.models.functions import FunctionClass, function_in
from verify.models.maps import lipschitz_map
from verify.models.spaces import compatible_images
from verify.witness.evaluation import FiniteSpace, Formula, Point, Table, Value, numbers, points

ONE = Fraction(1)

_w, _centre, _normal = (Var(name, VEC) for name in ("w", "centre", "normal"))
_radius, _height, _slope = (Var(name, REAL) for name in ("radius", "height", "slope"))
_BALL = Lam(_w, norm(_w - _centre) <= _radius)
_HALF_SPACE = Lam(_w, dot(_normal, _w - _centre) <= 0)
_RAMP = Lam(_w, minimum(maximum(_slope * dot(_normal, _w - _centre), 0), _height))


def _on(template: Term, sort: Sort, **values: Value) -> Formula:
    """A template for vectors as a value, on the line if that is the sort."""
    term = substitute_sorts(template, {VEC: sort})
    if sort == REAL:
        values = {name: points.coordinates(value)[0] for name, value in values.items()}
    return Formula(term, {variable: values[variable.name] for variable in term.free})


def _axis(draft: Draft, sort: Sort) -> vectors.Vector:
    return draft.axis if sort == VEC else vectors.axis(1)


def convex_set(request: Request) -> Recipe | None:
    domain, own = request.variable.sort.parts[0], request.about("convex_set", "closed")
    if not own:
        return None

    def make(draft: Draft) -> Value:
        tape, dimension = draft.tape, len(_axis(draft, domain))
        return _on(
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
    classes = [
        c
        for c in request.conditions
        if is_op(c, *CLASSES, "holder", "differentiable")
        and c.args[0] is unknown
        and _only_first(c, unknown)
    ]
    lowest = {c: at for c in request.conditions if (at := _minimiser(c, unknown)) is not None}
    rest = tuple(c for c in request.conditions if c not in {*classes, *lowest})
    as_table = tables.table(replace(request, conditions=rest, is_exponent=False))
    pointwise = [c for c in as_table.serves if not is_op(c, "measurable", "integrable")]
    if not classes and not lowest and pointwise:
        return as_table

    served, classes = classes, [for_instances(c) for c in classes]

    def make(draft: Draft) -> Value:
        source, target = draft.meaning(domain), draft.meaning(codomain)
        if isinstance(source, FiniteSpace):
            return _on_finite(draft, source, target, classes, as_table, bool(pointwise))
        if isinstance(target, FiniteSpace):  # a continuous map to a finite space is constant
            return Table((), draft.point(codomain)) if classes else as_table.make(draft)
        if not classes and not lowest and domain == REAL and not draft.tape.one_in(3):
            return as_table.make(draft)
        return _between_euclidean(draft, source, target, classes, list(lowest.values()))

    hints = [
        normal(low.args[1] <= high.args[1])
        for low in classes
        for high in classes
        if (low.name, high.name) == ("strongly_convex", "smooth")
    ]
    hints += [normal(c.args[-1] >= 0) for c in classes if len(c.args) > 1]
    return Recipe(make, [*served, *lowest, *as_table.serves], hints=hints)


def _only_first(condition: Term, unknown: Var) -> bool:
    return all(unknown not in arg.free for arg in condition.args[1:])


def _minimiser(condition: Term, unknown: Var) -> Term | None:
    match condition:
        case Op("minimises", (f, at)) if f is unknown and unknown not in at.free:
            return at
        case Op("eq", (Op("grad", (f, at)), zero)) if f is unknown and zero is ZERO:
            return None if unknown in at.free else at
    return None


def _constant(draft: Draft, classes: Sequence[Term], name: str, side: int) -> Fraction | None:
    """The strictest constant that the conditions of this name give."""
    given = [rounded(draft.value(c.args[-1]), side) for c in classes if c.name == name]
    if any(constant < 0 for constant in given):
        raise Unmet
    return (min if side < 0 else max)(given, default=None)


def _between_euclidean(
    draft: Draft, source: Sort, target: Sort, classes: Sequence[Term], lowest: Sequence[Term]
) -> Value:
    tape, axis, names = draft.tape, _axis(draft, source), {c.name for c in classes}
    steepness = _constant(draft, classes, "lipschitz", -1)
    for condition in (c for c in classes if c.name == "holder"):
        order, constant = (rounded(draft.value(arg), -1) for arg in condition.args[1:])
        if order < 1 and target == REAL and steepness is None:
            centre = vectors.vector(tape, len(axis))
            return _on(_RAMP, source, slope=constant, height=constant, normal=axis, centre=centre)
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
    convexity = _constant(draft, classes, "strongly_convex", 1)
    wanted = FunctionClass(
        scalars.ZERO if convexity is None and "convex" in names else convexity,
        _constant(draft, classes, "smooth", -1),
        steepness,
        "differentiable" in names,
        points.coordinates(draft.value(lowest[0])) if lowest else None,
    )
    if wanted.smoothness is not None and wanted.smoothness < (wanted.convexity or 0):
        raise Unmet
    return function_in(tape, wanted, axis, source)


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
