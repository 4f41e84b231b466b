"""The symbols about functions and sets, put to a formula or to data, whichever the value is."""

from __future__ import annotations

from verify.kernel.errors import Undecided
from verify.kernel.numbers import ONE, ZERO, Number, at_most, less, reciprocal, same
from verify.witness.evaluation import profiles
from verify.witness.evaluation.forms import greatest, least
from verify.witness.evaluation.interpolation import Polytope, Sampled
from verify.witness.evaluation.points import coordinates, equal, minus, times
from verify.witness.evaluation.scopes import Closure
from verify.witness.evaluation.sets import Sublevel
from verify.witness.evaluation.shapes import Shape
from verify.witness.evaluation.truth import attempt
from verify.witness.evaluation.values import Value


def shape(function: Value) -> Shape | Sampled:
    if isinstance(function, Closure):
        return function.shape
    if isinstance(function, Sampled):
        return function
    raise Undecided("a table has no formula")


def strongly_convex(function: Value, modulus: Number) -> bool:
    return at_most(ZERO, modulus) and shape(function).convex(modulus)


def smooth(function: Value, constant: Number) -> bool:
    return at_most(ZERO, constant) and shape(function).smooth(constant)


def lipschitz(function: Value, constant: Number) -> bool:
    return at_most(ZERO, constant) and shape(function).lipschitz(constant)


def holder(function: Value, order: Number, constant: Number) -> bool:
    """Of order p < 1: min(K·d, R) ≤ Kᵖ·R¹⁻ᵖ·dᵖ for a K-Lipschitz function with oscillation R."""
    if same(order, ONE):
        return lipschitz(function, constant)
    if isinstance(function, Closure) and less(ZERO, order) and less(order, ONE):
        form, *others = coordinates(function.shape.result)
        low, high = least(form), greatest(form)
        if not others and low is not None and high is not None and less(low, high):
            power = profiles.power(constant * reciprocal(high - low), reciprocal(order))
            if at_most(ZERO, constant) and lipschitz(function, power * (high - low)):
                return True
    raise Undecided("the formula does not show whether the function is Hölder")


def minimises(function: Value, x: Value) -> bool:
    return shape(function).is_subgradient(x, times(ZERO, x))


def minimises_on(function: Value, region: Value, x: Value) -> bool:
    """For a convex function: a step from x against a subgradient is projected back onto x."""
    if not region(x):
        return False
    if attempt(minimises, function, x):
        return True
    moved = minus(x, shape(function).subgradient(x))
    if equal(convex_set(region).project(moved), x):
        return True
    raise Undecided("the subgradient at hand does not show that the point is a minimiser")


def minimiser_on(function: Value, region: Value) -> Value:
    nearest = convex_set(region).project(shape(function).minimiser)
    minimises_on(function, region, nearest)
    return nearest


def prox(function: Value, step: Number, x: Value) -> Value:
    if not (less(ZERO, step) and shape(function).convex(ZERO)):
        raise Undecided("prox needs a convex function and a positive step")
    return shape(function).prox(step, x)


def convex_set(predicate: Value) -> Sublevel | Polytope:
    if isinstance(predicate, Closure):
        return Sublevel(predicate)
    if isinstance(predicate, Polytope):
        return predicate
    raise Undecided("a table has no formula")
