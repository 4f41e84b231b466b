"""Closed convex sets that a formula cuts out, and projections on half-spaces, balls and boxes."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel.errors import Undecided
from verify.kernel.numbers import ZERO, Number, at_most, less, reciprocal, same, sign, sqrt
from verify.logic.sorts import REAL, VEC
from verify.logic.terms import App, Op, conjuncts
from verify.witness.evaluation import algebra, guesses, points
from verify.witness.evaluation.algebra import Row
from verify.witness.evaluation.bounds import Parts
from verify.witness.evaluation.forms import Form, terms_of
from verify.witness.evaluation.points import coordinates, shaped
from verify.witness.evaluation.profiles import ABS, ROOT
from verify.witness.evaluation.scopes import Closure
from verify.witness.evaluation.shapes import Shape
from verify.witness.evaluation.truth import attempt
from verify.witness.evaluation.values import Value


class Sublevel:
    """The set where some convex functions are all ≤ 0. Making one shows that it is not empty."""

    def __init__(self, predicate: Closure) -> None:
        self.contains = predicate
        self.unknowns, x = predicate.scope.world.unknown(predicate.term.variable.sort)
        self.constraints = [part for form in _constraints(predicate, x) for part in _plain(form)]
        if not all(Shape(self.unknowns, x, form).convex(ZERO) for form in self.constraints):
            raise Undecided("a constraint of the set is not convex")
        origin = shaped([ZERO] * len(self.unknowns), x)
        marks = guesses.landmarks(tuple(self.constraints), self.unknowns)
        if attempt(self.project, origin) is None and not any(
            attempt(predicate, shaped(mark, x)) for mark in marks
        ):
            raise Undecided("no point of the set is known")

    def project(self, x: Value) -> Value:
        if self.contains(x):
            return x
        constraints = [Parts(form, self.unknowns) for form in self.constraints]
        # A nearest point of a larger set is nearest here too, if it lies here.
        nearest = [attempt(_project, parts, coordinates(x)) for parts in constraints]
        if all(p.is_affine and sum(abs(sign(a)) for a in p.linear) <= 1 for p in constraints):
            corner: Row = coordinates(x)  # a box, whose coordinates are independent
            for parts in constraints:
                corner = _project(parts, corner)
            nearest.append(corner)
        for point in nearest:
            if point is not None and attempt(self.contains, shaped(point, x)):
                return shaped(point, x)
        raise Undecided("the projection is not known exactly")


def _constraints(predicate: Value, x: Value) -> Iterator[Number]:
    if not isinstance(predicate, Closure):
        raise Undecided("the set has no formula")
    scope = predicate.scope.bind(predicate.term.variable, x)
    for condition in conjuncts(predicate.term.body):
        match condition:
            case Op("le", (a, b)) | Op("ge", (b, a)):
                yield scope.value(a) - scope.value(b)
            case Op("eq", (a, b)) if scope.world.resolve(a.sort) in (REAL, VEC):
                for gap in coordinates(points.minus(scope.value(a), scope.value(b))):
                    yield from (gap, -gap)
            case App(inner, argument) if predicate.term.variable not in inner.free:
                yield from _constraints(scope.value(inner), scope.value(argument))
            case _ if not scope.value(condition):
                raise Undecided("the set is empty")


def _plain(form: Number) -> list[Number]:
    """Polynomial constraints in place of a bound on a norm or an absolute value."""
    rest = form - (constant := terms_of(form).get((), ZERO))
    single = rest.single() if isinstance(rest, Form) else None
    if single and less(ZERO, single[0]) and at_most(constant, ZERO):
        radius, atom = -constant * reciprocal(single[0]), single[1]
        if atom.profile == ROOT:
            return [atom.inner - radius * radius]
        if atom.profile == ABS:
            return [atom.inner - radius, -atom.inner - radius]
    return [form]


def _project(parts: Parts, x: Row) -> Row:
    """On the half-space or ball where a polynomial is ≤ 0."""
    if parts.is_affine:
        excess = algebra.dot(parts.linear, x) + parts.constant
        if at_most(excess, ZERO):
            return x
        return algebra.plus(
            x, -excess * reciprocal(points.square(tuple(parts.linear))), parts.linear
        )
    scale = parts.hessian[0][0]
    is_round = all(
        same(entry, scale if i == j else ZERO)
        for i, row in enumerate(parts.hessian)
        for j, entry in enumerate(row)
    )
    if parts.atoms or not is_round:
        raise Undecided("the constraint is neither a half-space nor a ball")
    centre = tuple(-a * reciprocal(scale) for a in parts.linear)
    away = tuple(algebra.minus(x, centre))
    radius_squared = points.square(centre) - 2 * parts.constant * reciprocal(scale)
    if at_most(points.square(away), radius_squared):
        return x
    return algebra.plus(centre, sqrt(radius_squared * reciprocal(points.square(away))), away)
