"""An inequality for all vectors, decided at the points where it is nearest to failing."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from fractions import Fraction

from verify.kernel.errors import Undecided
from verify.kernel.numbers import ZERO, less, same
from verify.logic.sorts import VEC
from verify.logic.terms import App, Lam, Op, Term, Var, conjuncts, is_op
from verify.witness.evaluation import classes
from verify.witness.evaluation.interpolation import Polytope
from verify.witness.evaluation.points import dot, minus
from verify.witness.evaluation.scopes import Closure, Scope
from verify.witness.evaluation.shapes import Shape
from verify.witness.evaluation.truth import every
from verify.witness.evaluation.values import Value

# A point so far out is projected onto an end of the interval, if it has one.
FAR = Fraction(10**30)


def at_the_minimiser(predicate: Closure) -> bool:
    """Of ∀u: a ≤ f(u)."""
    u = predicate.term.variable
    match predicate.term.body:
        case Op("le", (bound, App(f, point))) | Op("ge", (App(f, point), bound)):
            if point is u and u not in bound.free | f.free:
                return bool(predicate(classes.shape(predicate.scope.value(f)).minimiser))
    raise Undecided("this is no lower bound on a function")


def by_tangents(predicate: Closure) -> bool:
    """Of ∀u, v: a ≤ b, where b − a is how far a convex function is above its tangent at v."""
    scope, u, body = predicate.scope, predicate.term.variable, predicate.term.body
    if not (is_op(body, "forall") and isinstance(inner := body.args[0], Lam)):
        raise Undecided("this is not about two points")
    bound, (*conditions, last) = [u, inner.variable], conjuncts(inner.body)
    if inner.variable.sort == VEC:
        match last:
            case Op("le", (small, large)) | Op("ge", (large, small)):
                (unknowns, x), (_, y) = (scope.world.unknown(VEC) for _ in bound)
                origin, gap = scope.world.origin(VEC), large - small
                here, there = (_at(scope, bound, (point, origin), gap) for point in (x, y))
                function = Shape(unknowns, x, here)
                above = here - there - dot(function.gradient(y), minus(x, y))
                if (
                    all(_at(scope, bound, (x, y), condition) for condition in conditions)
                    and function.convex(ZERO)
                    and same(_at(scope, bound, (x, y), gap), above)
                ):
                    return True
    raise Undecided("the two sides do not touch where the points meet")


def at_corners(predicate: Closure) -> bool:
    """Of ∀u, v, …: u ∈ C and v ∈ D and … imply a ≤ b, where a − b is convex."""
    scope, bound, body = predicate.scope, [predicate.term.variable], predicate.term.body
    regions: dict[Term, Term] = {}
    while True:
        if is_op(body, "forall") and isinstance(inner := body.args[0], Lam):
            bound, body = [*bound, inner.variable], inner.body
        elif is_op(body, "implies", "or"):
            *premises, last = body.args
            outside = body.name == "or"
            for premise in (part for whole in premises for part in _parts(whole, outside)):
                if not isinstance(premise, App) or not premise.function.free.isdisjoint(bound):
                    raise Undecided("a premise is not membership of a set")
                if premise.argument not in set(bound):  # a later quantifier may bind the same name
                    raise Undecided("a premise is not about a variable that is bound so far")
                if regions.setdefault(premise.argument, premise.function) is not premise.function:
                    raise Undecided("a variable ranges over two sets")
            body = last
        else:
            break
    if len(regions) < len(bound) or any(variable.sort != VEC for variable in bound):
        raise Undecided("not each variable ranges over one set")

    lists = [_corners(scope, scope.value(regions[variable])) for variable in bound]
    return every(lambda link: _holds(scope, bound, lists, link), conjuncts(body))


def _parts(premise: Term, denied: bool) -> list[Term]:
    if denied and not is_op(premise, "not"):
        raise Undecided("a part of the disjunction is no premise")
    return conjuncts(premise.args[0] if denied else premise)


def _corners(scope: Scope, member: Value) -> Sequence[Value]:
    region = classes.convex_set(member)
    if isinstance(region, Polytope):
        return region.points
    if scope.world.dimension == 1:
        ends = [region.project((far,)) for far in (-FAR, FAR)]
        if less(-FAR, ends[0][0]) and less(ends[1][0], FAR):
            return ends
    raise Undecided("the corners of the set are not known")


def _at(scope: Scope, bound: Sequence[Var], points: Sequence[Value], term: Term) -> Value:
    for variable, point in zip(bound, points, strict=True):
        scope = scope.bind(variable, point)
    return scope.value(term)


def _holds(scope: Scope, bound: list[Var], lists: list[Sequence[Value]], link: Term) -> bool:
    if link.free.isdisjoint(bound):
        return bool(scope.value(link))
    if not all(_at(scope, bound, corner, link) for corner in itertools.product(*lists)):
        return False
    match link:
        case Op("le", (small, large)) | Op("ge", (large, small)):
            unknowns, points = zip(*(scope.world.unknown(VEC) for _ in bound), strict=True)
            excess = _at(scope, bound, points, small - large)
            coordinates = [unknown for group in unknowns for unknown in group]
            if Shape(coordinates, tuple(x.form for x in coordinates), excess).convex(ZERO):
                return True
    raise Undecided("the inequality holds at the corners, but is not convex")
