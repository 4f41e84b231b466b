"""Points: those that an equation determines, and those in balls, half-spaces and convex sets."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verify.kernel import numbers
from verify.kernel.normal import normal
from verify.logic.sorts import BOOL, REAL, VEC
from verify.logic.terms import App, Num, Op, Term, Var, is_op, subterms
from verify.logic.vocabulary.functions import project
from verify.models import scalars, vectors
from verify.models.construction import patterns
from verify.models.construction.draft import Draft, Unmet
from verify.models.construction.numbers import Limit, limit_of, narrowed, rounded
from verify.models.construction.recipes import Recipe, Request
from verify.models.linear import RELATIONS, Bound, excess, linear_parts
from verify.models.scalars import ZERO
from verify.witness.evaluation import FiniteSpace, Formula, Value
from verify.witness.evaluation.points import coordinates, shaped


def determined(request: Request) -> tuple[Term, Term] | None:
    """An equation among the conditions, and the value that it gives the variable."""
    unknown = request.variable
    for condition in request.conditions:
        if is_op(condition, "eq"):
            for this, other in (condition.args, condition.args[::-1]):
                if this is unknown and unknown not in other.free:
                    return condition, other
            bound = patterns.bound_on(condition, unknown)
            # A number whose coefficient may vanish is better left to its bounds.
            if bound and (unknown.sort == VEC or isinstance(bound.slope, Num)):
                return condition, normal(bound.edge)
    return None


def solution(request: Request) -> Recipe | None:
    found = determined(request)
    if found is None:
        return None
    equation, term = found

    def make(draft: Draft) -> Value:
        if term.sort.kind != "Fun":
            value = draft.value(term)
            if term.sort not in (REAL, VEC) or all(map(numbers.is_exact, coordinates(value))):
                return value
            draft.vouch(equation)  # enclosures cannot confirm it
        return Formula(term, {variable: draft.values[variable] for variable in term.free})

    return Recipe(make, [equation], every=lambda draft: [make(draft)])


def point(request: Request) -> Recipe | None:
    unknown, conditions = request.variable, request.conditions
    if unknown.sort.kind in ("Dist", "Fun"):
        return None
    ball = _ball(unknown, conditions)
    sets = [c for c in conditions if isinstance(c, App) and c.argument is unknown]
    planes = [c for c in conditions if _is_plane(c, unknown)]
    read = [*(ball[1] if ball else ()), *sets, *planes]

    def listed(draft: Draft) -> list[Value] | None:
        meaning = draft.meaning(unknown.sort)
        if isinstance(meaning, FiniteSpace) or meaning == BOOL:
            everything = meaning.points if isinstance(meaning, FiniteSpace) else (False, True)
            return [x for x in everything if _meets(draft, unknown, x, conditions)]
        return None

    def make(draft: Draft) -> Value:
        if (options := listed(draft)) is not None:
            if not options:
                raise Unmet
            return draft.tape.pick(options)
        euclidean = draft.meaning(unknown.sort) in (REAL, VEC)
        x = ball[0](draft) if ball and euclidean else draft.point(unknown.sort)
        for plane in planes:
            x = _onto(draft, unknown, x, plane)
        for member in sets if unknown.sort == VEC else ():
            with draft.letting(unknown, x):
                x = draft.value(project(member.function, unknown))
        return x

    # One correction can undo another, so several are only an attempt.
    served = read if bool(ball) + len(sets) + len(planes) == 1 else []
    return Recipe(make, served, every=listed if unknown.sort == BOOL else lambda _: None)


def _meets(draft: Draft, unknown: Var, value: Value, conditions: Sequence[Term]) -> bool:
    if not conditions:
        return True
    with draft.letting(unknown, value):
        return all(draft.truth(condition) for condition in conditions)


def _radial(term: Term, unknown: Var) -> tuple[Bound | None, bool]:
    """The term as ‖slope·unknown + offset‖, and whether it is the square of that."""
    match term:
        case Op("pow", (Op("norm", (inner,)), Num(2))):
            return patterns.affine(inner, unknown), True
        case Op("dot", (inner, same)) if inner is same:
            return patterns.affine(inner, unknown), True
        case Op("norm", (inner,)):
            return patterns.affine(inner, unknown), False
        case Op("dist", (x, y)) if (x is unknown) != (y is unknown):
            centre = y if x is unknown else x
            return None if unknown in centre.free else Bound("eq", Num(-1), centre), False
    return None, False


def _ball(
    unknown: Var, conditions: Sequence[Term]
) -> tuple[Callable[[Draft], Value], list[Term]] | None:
    """How to draw a point from the first bounds on its distance from a centre, and those bounds."""
    candidates = (
        term for term in subterms(*conditions, under_binders=False) if unknown in term.free
    )
    for size in candidates:
        radial, squared = _radial(size, unknown)
        bounds = {c: patterns.bound_through(c, unknown, size) for c in conditions} if radial else {}
        limits = {condition: limit_of(bound) for condition, bound in bounds.items() if bound}
        if radial and limits:
            return _in_shell(radial, squared, list(limits.values())), list(limits)
    return None


def _in_shell(radial: Bound, squared: bool, limits: list[Limit]) -> Callable[[Draft], Value]:
    def draw(draft: Draft) -> Value:
        factor, offset = draft.value(radial.slope), draft.value(radial.offset)
        allowed = narrowed(draft, limits, least=ZERO)[0]
        if numbers.is_zero(factor):
            raise Unmet
        radius = scalars.real_in(draft.tape, allowed)
        if squared:
            radius = numbers.sqrt(radius)
            radius = radius if allowed.low == allowed.high else rounded(radius, -1)
        centre = coordinates(offset)
        aligned = len(centre) == draft.dimension and draft.tape.one_in(2)
        heading = draft.axis if aligned else vectors.direction(draft.tape, len(centre))
        image = vectors.scaled(radius * draft.tape.pick((1, -1)), heading)
        return shaped(vectors.scaled(1 / factor, vectors.minus(image, centre)), offset)

    return draw


def _is_plane(condition: Term, unknown: Var) -> bool:
    """Whether the condition compares two numbers that are affine in a vector."""
    is_numeric = is_op(condition, *RELATIONS) and condition.args[0].sort == REAL
    return unknown.sort == VEC and is_numeric and bool(linear_parts(excess(condition), unknown))


def _onto(draft: Draft, unknown: Var, x: Value, plane: Term) -> Value:
    """The point if it is on the right side, and else its projection or its mirror image."""

    def slack(at: Value) -> Value:
        with draft.letting(unknown, at):
            return draft.value(excess(plane))

    if plane.name != "eq" and numbers.sign(slack(x)) > 0:
        return x
    offset = slack(vectors.zero(len(x)))
    slope = tuple(slack(vectors.axis(len(x), index)) - offset for index in range(len(x)))
    foot = vectors.onto(x, [(slope, offset)])
    mirrored = plane.name == "lt" or (plane.name == "le" and not draft.tape.one_in(4))
    return vectors.plus(foot, vectors.minus(foot, x)) if mirrored else foot
