"""Functions on ℝⁿ with known constants, as formulas that the kernel can analyse.

A member of a class is `fitted` from a few numbers. The tester reads them from its tape, and the
refuter varies them as genes. Most worst cases are among these functions.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from operator import add

from verify.kernel.normal import normal
from verify.kernel.numbers import Real
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.substitution import apply, fresh, substitute_sorts
from verify.logic.terms import Lam, Num, Op, Term, Var, as_term
from verify.logic.vocabulary.arithmetic import dot, maximum, norm
from verify.logic.vocabulary.functions import huber, logistic, squared_hinge
from verify.models import vectors
from verify.models.ranges import Rational, between
from verify.models.rationals import as_fraction
from verify.models.scalars import ONE, ZERO, coordinate, magnitude, proportion, share
from verify.models.tape import Tape
from verify.models.vectors import Vector
from verify.witness.evaluation import Formula, Value, points

W = Var("w", VEC)


@dataclass(frozen=True, eq=False)
class Profile:
    """A convex function on the line, whose greatest curvature and slope are 1 where they exist."""

    name: str
    formula: Callable[[Term], Term]
    has_kink: bool = False
    is_steep: bool = False  # its slope has no bound
    has_bottom: bool = True  # it is least at 0


HUBER = Profile("huber", huber)
ABSOLUTE = Profile("absolute value", abs, has_kink=True)
HINGE = Profile("hinge", lambda t: maximum(t, 0), has_kink=True)
SQUARED_HINGE = Profile("squared hinge", lambda t: squared_hinge(1 - t), is_steep=True)
LOGISTIC = Profile("logistic", lambda t: logistic(4 * t) / 4, has_bottom=False)

# The logistic loss has irrational values, which are slow and cannot confirm an equation.
_PROFILES = (None, HUBER, ABSOLUTE, SQUARED_HINGE, HINGE, HUBER) * 5 + (LOGISTIC,)


@dataclass(frozen=True, slots=True)
class Shape:
    """Σ curvatures[i]·tᵢ²/2 + slope·t₁ + rise·bend(t₁) + level, where t = x − centre.

    The bend is width·profile(t/width). A profile with a kink is its own bend, and has the width 0.
    """

    curvatures: Vector
    centre: Vector
    slope: Rational
    level: Rational
    profile: Profile | None = None
    rise: Rational = 0
    width: Rational = 0


def fitted(
    constants: Sequence[Rational | None],
    profile: Profile | None,
    sizes: Vector,
    centre: Vector,
    *,
    width: Rational,
    slack: Rational,
    tilt: Rational,
    level: Rational,
    flipped: bool,
) -> Shape:
    """A function with curvatures from `low` to `high` and slopes up to G; None is no bound.

    Any numbers give one. The `sizes` are the positions of the curvatures in their range, and
    `slack` is the part of its allowance that the bend leaves unused. A `flipped` function is
    curved the other way along the first axis.
    """
    low, high, G = constants
    curvatures = [0 if G is not None else between(size, low, high) for size in sizes]
    slope = tilt if G is None else G * max(-1, min(1, tilt))
    rise = 0
    if profile:
        curvatures[0] = 0 if G is not None or low is None else low
        limits = [] if G is None else [G - abs(slope)]
        if high is not None:
            limits.append((high - curvatures[0]) * width)
        rise = min(limits) * (1 - between(slack, 0, 1)) if limits else abs(sizes[0])
    if flipped:
        curvatures[0], rise = -curvatures[0], -rise
    width = width if profile and not profile.has_kink else 0
    return Shape(tuple(curvatures), centre, slope, level, profile, rise, width)


def function_in(
    tape: Tape,
    constants: Sequence[Fraction | None],
    axis: Vector,
    on: Sort = VEC,
    *,
    differentiable: bool = False,
    minimiser: Vector | None = None,
) -> Formula:
    """One with this convexity, smoothness and Lipschitz constant, and mostly with no better.

    Most vary along the unit vector `axis`, so that they interact.
    """
    (mu, L, G), dimension, flat = constants, len(axis), minimiser is not None
    tight, shared = tape.corner.tight, tape.corner.shape
    count = 1 if tight else tape.pick((1, 1, 1, 1, 2), plain=1)
    low = (mu or ZERO) / count
    curvature = None if L is None else (L / count - low) * share(tape)
    steepness = None if G is None else G / count * share(tape)
    parts: list[tuple[Shape, Vector]] = []
    for _ in range(count):
        along = vectors.direction(tape, dimension) if not tight and tape.one_in(3) else axis
        along = vectors.scaled(tape.pick((1, -1)), along)
        bend = magnitude(tape) if curvature is None else curvature
        rise = magnitude(tape) if steepness is None else steepness
        kind = shared or tape.pick(("bowl", "linear", "ridge", "ridge", "ridge"))
        profile, sizes, tilt = None, [ZERO] * dimension, ZERO
        reach = None  # how far from the centre the function keeps its full curvature
        if tight and curvature and steepness and shared != "linear" and not tape.one_in(8):
            profile, reach = HUBER, rise / bend
        elif kind == "bowl" and G is None:
            sizes = [ONE] * dimension
        elif kind == "ridge" and bend and rise:
            profile = tape.pick(_usable(L is None and not differentiable, G is None, flat))
            sizes[0] = rise if profile and profile.has_kink else ONE
        elif not flat:
            tilt = rise if G is None else ONE
        shape = fitted(
            (low, None if profile and profile.has_kink else low + bend, steepness),
            profile,
            tuple(sizes),
            minimiser or _centre(tape, axis, reach),
            width=rise / bend if profile else ZERO,
            slack=ZERO,
            tilt=ZERO if low else tilt,  # a parabola with a slope is one with another centre
            level=coordinate(tape) if not parts and tape.one_in(2) else ZERO,
            flipped=mu is None and not flat and tape.one_in(3),
        )
        parts.append((shape, along))
    function = model(*parts, on=on)
    if G is None and not flat and kind != "bowl" and tape.one_in(3):
        return tilted(function, vectors.vector(tape, dimension))
    return function


@cache
def _usable(kinks: bool, steep: bool, flat: bool) -> tuple[Profile | None, ...]:
    """None is a parabola along one axis."""

    def fits(profile: Profile | None) -> bool:
        if profile is None or profile.is_steep:
            return steep
        return (kinks or not profile.has_kink) and (profile.has_bottom or not flat)

    return tuple(filter(fits, _PROFILES))


def _centre(tape: Tape, axis: Vector, reach: Fraction | None) -> Vector:
    if tape.corner.small:
        return vectors.scaled(coordinate(tape) * (reach or ONE), axis)
    if reach:  # near enough to the others for their curved parts to overlap
        return vectors.scaled(reach * proportion(tape) * tape.pick((1, -1)) * 2 / 3, axis)
    if tape.one_in(3):
        return vectors.vector(tape, len(axis))
    return vectors.scaled(coordinate(tape) * proportion(tape) * 2, axis)


def model(*parts: tuple[Shape, Vector], on: Sort = VEC) -> Formula:
    """The sum of shapes, each with the unit vector that its first axis is turned to.

    One that is turned has the same curvature along all its other axes.
    """
    values: dict[Var, Value] = {}

    def named(name: str, vector: Vector) -> Var:
        vector = tuple(map(exact, vector))
        known = (v for v, value in values.items() if value == vector and v.name.startswith(name))
        variable = next(known, fresh(name, VEC, values))
        values[variable] = vector
        return variable

    summands = [term for part in parts for term in _summands(*part, named)]
    term = Lam(W, reduce(add, summands or [as_term(0)]))
    return instance_of(term, on, **{variable.name: value for variable, value in values.items()})


def _summands(shape: Shape, first: Vector, named: Callable[[str, Vector], Var]) -> list[Term]:
    t, size = W - named("centre", shape.centre), len(first)
    is_turned = first != vectors.axis(size)

    def along(index: int) -> Term:
        if is_turned:
            return dot(named("axis", first), t)
        return dot(named(f"e{index + 1}", vectors.axis(size, index)), t)

    curvatures = list(map(exact, shape.curvatures))
    bowl = curvatures[-1] if is_turned else min(curvatures, key=abs)
    weighted = [(bowl / 2, norm(t) ** 2)] if bowl else []
    weighted += [((c - bowl) / 2, along(k) ** 2) for k, c in enumerate(curvatures) if c != bowl]
    if shape.profile and shape.rise:
        width = exact(shape.width or 1)
        ratio = along(0) if width == 1 else along(0) / as_term(width)
        weighted.append((exact(shape.rise) * width, shape.profile.formula(ratio)))
    if shape.slope:
        weighted.append((exact(shape.slope), along(0)))
    terms = [term if weight == 1 else as_term(weight) * term for weight, term in weighted]
    return [*terms, as_term(exact(shape.level))] if shape.level else terms


def exact(number: Rational) -> Value:
    """As the kernel takes it."""
    return number if isinstance(number, Fraction | Real) else as_fraction(number)


def instance_of(template: Term, on: Sort, **values: Value) -> Formula:
    """A term about vectors as a value. With `on=REAL` the vectors have one coordinate."""
    term = substitute_sorts(template, {VEC: on})
    if on == REAL:
        values = {name: points.coordinates(value)[0] for name, value in values.items()}
    return Formula(term, {variable: values[variable.name] for variable in term.free})


def moved(function: Formula, by: Vector) -> Formula:
    """The model with its graph moved sideways, which keeps it in every class."""
    values = dict(function.values)
    for variable, value in values.items():
        if variable.name.startswith("centre") and len(here := points.coordinates(value)) <= len(by):
            values[variable] = points.shaped(vectors.plus(here, by), value)
    return Formula(function.term, values)


def tilted(function: Formula, by: Vector) -> Formula:
    """The function plus an affine one with this slope. A parabola is moved sideways for it."""
    on, values = function.term.sort.parts[0], dict(function.values)
    if values.keys() == {Var("centre", on)} and (bowl := _bowl(normal(function.term).args[-1])):
        return moved(function, vectors.scaled(-1 / bowl, by))
    match function.term:
        case Lam(_, Op("add", (rest, Op("dot", (Var() as tilt, _))))) if tilt in values:
            if tilt.name.startswith("slope") and tilt not in rest.free:
                values[tilt] = points.plus(values[tilt], points.shaped(by, values[tilt]))
                return Formula(function.term, values)
    w, slope = Var("w", on), fresh("slope", on, values)
    values[slope] = by if on == VEC else by[0]
    return Formula(Lam(w, apply(function.term, w) + dot(slope, w)), values)


def _bowl(body: Term) -> Fraction:
    """The curvature of a model that is a parabola, and 0 for any other."""
    match body:
        case Op("add", (rest, Num())):
            return _bowl(rest)
        case Op("mul", (Num(weight), rest)):
            return weight * _bowl(rest)
        case Op("pow", (Op("norm" | "abs", _), Num(2))):
            return Fraction(2)
    return ZERO
