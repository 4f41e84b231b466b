"""Functions on ℝⁿ with known constants, as formulas that the kernel can analyse.

A model is  level + ⟨slope, u⟩ + bowl/2·‖u‖² + Σ weight·profile(⟨normal, u⟩ + offset)  with
u = w − centre. Its constants are rational and add up, and a single part attains them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce

from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.substitution import apply, fresh, substitute_sorts
from verify.logic.terms import Lam, Op, Term, Var
from verify.logic.vocabulary.arithmetic import dot, maximum, norm
from verify.logic.vocabulary.functions import huber, logistic, squared_hinge
from verify.models import vectors
from verify.models.scalars import ONE, ZERO, coordinate, magnitude, proportion, share
from verify.models.tape import Tape
from verify.models.vectors import Vector
from verify.witness.evaluation import Formula, Undecided, Value, bounds, numbers, points
from verify.witness.evaluation.classes import shape
from verify.witness.evaluation.shapes import Shape


@dataclass(frozen=True, eq=False)
class Profile:
    """A convex function on the line. None stands for a constant that is not finite."""

    name: str
    formula: Callable[[Term], Term]
    curvature: Fraction | None
    steepness: Fraction | None
    bottom: Fraction | None  # a minimiser


SQUARE = Profile("square", lambda t: t**2 / 2, ONE, None, ZERO)
HUBER = Profile("huber", huber, ONE, ONE, ZERO)
SQUARED_HINGE = Profile("squared hinge", squared_hinge, ONE, None, ONE)
LOGISTIC = Profile("logistic", logistic, Fraction(1, 4), ONE, None)
ABSOLUTE = Profile("absolute value", abs, None, ONE, ZERO)
HINGE = Profile("hinge", lambda t: maximum(t, 0), None, ONE, ZERO)

# The logistic loss has irrational values, which are slow and cannot confirm an equation.
_PROFILES = (SQUARE, HUBER, ABSOLUTE, SQUARED_HINGE, HINGE, HUBER) * 5 + (LOGISTIC,)


@dataclass(frozen=True)
class Ridge:
    """weight·profile(⟨normal, u⟩ + offset)."""

    profile: Profile
    normal: Vector
    weight: Fraction = ONE
    offset: Fraction = ZERO


@dataclass(frozen=True)
class FunctionClass:
    """What a function has to be. None leaves a constant unbounded."""

    convexity: Fraction | None = None  # 0 is plain convexity
    smoothness: Fraction | None = None
    lipschitz: Fraction | None = None
    differentiable: bool = False
    minimiser: Vector | None = None


def model(
    centre: Vector,
    ridges: Sequence[Ridge] = (),
    *,
    level: Fraction = ZERO,
    slope: Vector | None = None,
    bowl: Fraction = ZERO,
    on: Sort = VEC,
) -> Formula:
    """The function as a value. With `on=REAL` the vectors have one coordinate."""
    values: dict[str, Value] = {"centre": centre, "level": level}
    if slope and any(slope):
        values["slope"] = slope
    if bowl:
        values["bowl"] = bowl
    for k, ridge in enumerate(ridges):
        values |= {f"normal{k}": ridge.normal, f"weight{k}": ridge.weight}
        values[f"offset{k}"] = ridge.offset
    profiles = tuple(ridge.profile for ridge in ridges)
    term = _template(profiles, "slope" in values, "bowl" in values, on)
    if on == REAL:
        values = {name: v[0] if isinstance(v, tuple) else v for name, v in values.items()}
    return Formula(term, {variable: values[variable.name] for variable in term.free})


@cache
def _template(profiles: tuple[Profile, ...], sloped: bool, curved: bool, on: Sort) -> Term:
    w = Var("w", VEC)
    u = w - Var("centre", VEC)
    total: Term = Var("level", REAL)
    if sloped:
        total += dot(Var("slope", VEC), u)
    if curved:
        total += Var("bowl", REAL) / 2 * norm(u) ** 2
    for k, profile in enumerate(profiles):
        argument = dot(Var(f"normal{k}", VEC), u) + Var(f"offset{k}", REAL)
        total += Var(f"weight{k}", REAL) * profile.formula(argument)
    return substitute_sorts(Lam(w, total), {VEC: on})


def moved(function: Formula, by: Vector) -> Formula:
    """The model with its graph moved sideways, which keeps it in every class."""
    values = dict(function.values)
    if (centre := Var("centre", VEC)) in values and len(by) == len(values[centre]):
        values[centre] = vectors.plus(values[centre], by)
    elif (centre := Var("centre", REAL)) in values:
        values[centre] += by[0]
    return Formula(function.term, values)


def tilted(function: Formula, by: Vector) -> Formula:
    """The function plus an affine one with this slope. A parabola is moved sideways for it."""
    on, values = function.term.sort.parts[0], dict(function.values)
    named = {variable.name: value for variable, value in values.items()}
    if named.keys() == {"centre", "level", "bowl"}:
        return moved(function, vectors.scaled(-1 / named["bowl"], by))
    w, slope = Var("w", on), Var("slope", on)
    if "level" in named and slope in values:
        values[slope] = points.plus(values[slope], points.shaped(by, values[slope]))
        return Formula(function.term, values)
    match function.term:
        case Lam(_, Op("add", (rest, Op("dot", (Var() as tilt, _))))) if tilt in values:
            if tilt.name.startswith("slope") and tilt not in rest.free:
                values[tilt] = points.plus(values[tilt], points.shaped(by, values[tilt]))
                return Formula(function.term, values)
    slope = fresh("slope", on, values)
    values[slope] = by if on == VEC else by[0]
    return Formula(Lam(w, apply(function.term, w) + dot(slope, w)), values)


def function_in(tape: Tape, wanted: FunctionClass, axis: Vector, on: Sort = VEC) -> Formula:
    """A member of the class. Most vary along the unit vector `axis`, so that they interact."""
    dimension, flat = len(axis), wanted.minimiser is not None
    bowl = wanted.convexity or ZERO
    curvature = None if wanted.smoothness is None else (wanted.smoothness - bowl) * share(tape)
    steepness = None if wanted.lipschitz is None else wanted.lipschitz * share(tape)
    kinks = curvature is None and not wanted.differentiable
    slope, ridges = vectors.zero(dimension), []

    tight, shared = tape.corner.tight, tape.corner.shape
    count = 1 if tight else tape.pick((1, 1, 1, 1, 2), plain=1)
    reach = None  # how far from the centre the function keeps its full curvature
    for _ in range(count):
        along = vectors.direction(tape, dimension) if not tight and tape.one_in(3) else axis
        along = vectors.scaled(tape.pick((1, -1)), along)
        bend = magnitude(tape) if curvature is None else curvature / count
        rise = magnitude(tape) if steepness is None else steepness / count
        sign = -1 if wanted.convexity is None and not flat and tape.one_in(3) else 1
        kind = shared or tape.pick(("bowl", "linear", "ridge", "ridge", "ridge"))
        if tight and curvature and steepness and shared != "linear" and not tape.one_in(8):
            ridges.append(Ridge(HUBER, vectors.scaled(bend / rise, along), rise**2 / bend))
            reach = rise / bend
        elif kind == "bowl" and steepness is None:
            bowl += sign * bend
        elif kind != "ridge" or not (bend or kinks) or not rise:
            slope = slope if flat else vectors.plus(slope, vectors.scaled(rise, along))
        else:
            profile = tape.pick(_usable(kinks, steepness is None, flat))
            weight, stretch = _fitted(profile, bend, rise)
            offset = (profile.bottom or ZERO) if flat or not tape.one_in(2) else coordinate(tape)
            ridges.append(Ridge(profile, vectors.scaled(stretch, along), sign * weight, offset))

    if steepness is None and not flat and tape.one_in(3):
        slope = vectors.plus(slope, vectors.vector(tape, dimension))
    if bowl and not ridges:  # a parabola with a slope is one with another centre
        slope = vectors.zero(dimension)
    centre = wanted.minimiser or _centre(tape, axis, reach)
    level = coordinate(tape) if tape.one_in(2) else ZERO
    return model(centre, ridges, level=level, slope=slope, bowl=bowl, on=on)


@cache
def _usable(kinks: bool, steep: bool, flat: bool) -> tuple[Profile, ...]:
    return tuple(
        profile
        for profile in _PROFILES
        if (kinks or profile.curvature is not None)
        and (steep or profile.steepness is not None)
        and not (flat and profile.bottom is None)
    )


def _fitted(profile: Profile, bend: Fraction, rise: Fraction) -> tuple[Fraction, Fraction]:
    """The weight and the length of the normal that give a ridge exactly these constants."""
    if profile.curvature is None:
        return rise / (profile.steepness or ONE), ONE
    if profile.steepness is None:
        return bend / profile.curvature, ONE
    stretch = bend / profile.curvature * profile.steepness / rise
    return rise / profile.steepness / stretch, stretch


def _centre(tape: Tape, axis: Vector, reach: Fraction | None) -> Vector:
    if tape.corner.small:
        return vectors.scaled(coordinate(tape) * (reach or ONE), axis)
    if reach:  # near enough to the others for their curved parts to overlap
        return vectors.scaled(reach * proportion(tape) * tape.pick((1, -1)) * 2 / 3, axis)
    if tape.one_in(3):
        return vectors.vector(tape, len(axis))
    return vectors.scaled(coordinate(tape) * proportion(tape) * 2, axis)


def proved_constant(name: str, function: Value) -> Value:
    """A constant of the class of this name that the kernel accepts for a function it evaluated."""
    analysed = shape(function)
    if not isinstance(analysed, Shape) or isinstance(analysed.result, tuple):
        raise Undecided("only the formula of a real function shows its constants")
    if name == "lipschitz":
        return bounds.steepness(analysed.result, analysed.unknowns)
    lower, upper = bounds.curvature(analysed.result, analysed.unknowns)
    if name == "strongly_convex" and lower is not None:
        negated = (_length(row) - 2 * row[k] for k, row in enumerate(lower))
        return -reduce(numbers.maximum, negated)
    if lower is None or upper is None:
        raise Undecided("the formula shows no bound on the curvature")
    return reduce(numbers.maximum, map(_length, (*lower, *upper)))


def _length(row: Sequence[Value]) -> Value:
    """By Gershgorin's theorem, these sums bound the eigenvalues."""
    return sum(numbers.maximum(entry, -entry) for entry in row)
