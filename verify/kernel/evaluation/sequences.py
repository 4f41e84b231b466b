"""Sums, recursions, limits and integrals."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce

from verify.kernel.evaluation import numbers, points, profiles
from verify.kernel.evaluation.algebra import total
from verify.kernel.evaluation.forms import (
    Atom,
    Coordinate,
    Form,
    Generator,
    Monomial,
    generators,
    is_integer,
    line,
    polynomial,
    terms_of,
)
from verify.kernel.evaluation.jets import Jet
from verify.kernel.evaluation.numbers import ONE, ZERO, Number, at_most, is_exact, less, reciprocal
from verify.kernel.evaluation.points import coordinates, shaped
from verify.kernel.evaluation.regions import MAX_STEPS
from verify.kernel.evaluation.scopes import Closure
from verify.kernel.evaluation.truth import Undecided, attempt
from verify.kernel.evaluation.values import Pair, Point, Value

RIEMANN_STRIPS = 512  # encloses a tame integral to about three digits


def summation(zero: Value, low: Number, high: Number, term: Value) -> Value:
    if not (is_integer(low) and is_integer(high) and at_most(low, high + ONE)):
        raise Undecided("a sum has limits outside its domain")
    if type(low) is type(high) is Fraction and high - low < MAX_STEPS:
        terms = [term(Fraction(n)) for n in range(int(low), int(high) + 1)]
        return reduce(points.plus, terms) if terms else zero
    n = Coordinate((low if type(low) is Fraction else None, None), whole=True)
    sums = [_geometric_sum(entry, n, low, high) for entry in coordinates(term(n.form))]
    return shaped(sums, zero)


def _geometric_sum(form: Number, n: Coordinate, low: Number, high: Number) -> Number:
    parts = []
    for monomial, c in terms_of(form).items():
        varying, factor = _split(monomial, c, n)
        match varying:
            case []:
                parts.append(factor * (high + ONE - low))
            case [Atom() as atom] if atom.profile.name == "exponential":
                slope, intercept = _affine_in(atom, n)
                first, beyond = (atom.profile(slope * at + intercept) for at in (low, high + ONE))
                parts.append(factor * (first - beyond) * reciprocal(ONE - atom.profile(slope)))
            case _:
                raise Undecided("the sum is long, and neither constant nor geometric")
    return total(parts)


def recurse(step: Value, count: Number, start: Value) -> Value:
    if not (is_integer(count) and at_most(ZERO, count)):
        raise Undecided("a recursion has a count outside its domain")
    if type(count) is not Fraction or count > MAX_STEPS:
        if attempt(points.equal, step(Coordinate((ZERO, None), whole=True).form)(start), start):
            return start
        raise Undecided("the recursion is long, and does not start at a fixed point")
    orbit = step.orbits.setdefault(start, [start]) if isinstance(step, Closure) else [start]
    while len(orbit) <= count:
        orbit.append(step(Fraction(len(orbit) - 1))(orbit[-1]))
    return orbit[int(count)]


def limit(sequence: Value) -> Value:
    """Of a sequence that is in the end a constant plus geometric and power terms that vanish."""
    n = Coordinate((ONE, None), whole=True, exceptions=set())

    def settle(x: Value) -> Value:
        if type(x) is Pair:
            return Pair(settle(x.first), settle(x.second))
        if type(x) is tuple:
            return tuple(map(settle, x))
        if not isinstance(x, Form):
            return x
        varying = {monomial: _split(monomial, ONE, n)[0] for monomial in x.terms}
        if not all(_vanishes(generator, n) for part in varying.values() for generator in part):
            raise Undecided("the limit is not plain from the formula")
        return polynomial({m: c for m, c in x.terms.items() if not varying[m]})

    return settle(sequence(n.form))


def _vanishes(generator: Generator, n: Coordinate) -> bool:
    if not isinstance(generator, Atom):
        return False
    slope, profile = _affine_in(generator, n)[0], generator.profile
    if profile.name == "exponential":
        return less(profile(slope), ONE)
    return profile.name == "power" and less(profile.parameter, ZERO) and less(ZERO, slope)


def limit_from_left(function: Value, at: Number) -> Value:
    """Of a formula that is continuous there."""
    t = Coordinate((_exact(at) - ONE, at), (True, True), exceptions=set())
    value, jet = function(t.form), Jet({t: at})
    if type(value) in (Pair, Point):
        raise Undecided("only numbers and vectors have a limit here")
    return shaped([jet.value(entry) for entry in coordinates(value)], value)


def integrable_on(low: Number, high: Number, function: Value) -> bool:
    _integrand(low, high, function)  # a form is continuous
    return True


def integral(low: Number, high: Number, function: Value) -> Number:
    t, form = _integrand(low, high, function)
    primitive = attempt(_antiderivative, form, t)
    if primitive is not None:
        return Jet({t: high}).value(primitive) - Jet({t: low}).value(primitive)
    from verify.kernel.evaluation.enclosures import Interval

    width = (high - low) * Fraction(1, RIEMANN_STRIPS)
    strips = (
        Interval.between(low + k * width, low + (k + 1) * width) for k in range(RIEMANN_STRIPS)
    )
    return width * total(Jet({t: strip}).value(form) for strip in strips)


def _integrand(low: Number, high: Number, function: Value) -> tuple[Coordinate, Number]:
    if not at_most(_exact(low), _exact(high)):
        raise Undecided("an integral runs backwards")
    t = Coordinate((low, high))
    return t, function(t.form)


def _antiderivative(form: Number, t: Coordinate) -> Number:
    parts = []
    for monomial, c in terms_of(form).items():
        varying, factor = _split(monomial, c, t)
        match varying:
            case _ if all(generator is t for generator in varying):
                order = Fraction(len(varying) + 1)
                parts.append(factor * profiles.power(t.form, order) / order)
            case [Atom() as atom] if atom.profile.name in ("power", "whole power"):
                order, slope = atom.profile.parameter + ONE, _affine_in(atom, t)[0]
                raised = (
                    profiles.log(atom.inner)
                    if numbers.same(order, ZERO)
                    else profiles.power(atom.inner, order) / order
                )
                parts.append(factor * raised * reciprocal(slope))
            case [Atom() as atom] if atom.profile.name == "exponential":
                rate = atom.profile.derivative(ZERO) * _affine_in(atom, t)[0]
                parts.append(factor * atom.profile(atom.inner) * reciprocal(rate))
            case _:
                raise Undecided("no antiderivative is known")
    return total(parts)


def _split(monomial: Monomial, c: Number, x: Coordinate) -> tuple[list[Generator], Number]:
    """The factors that depend on x, and the product of the rest."""
    varying = [g for g in monomial if g is x or (isinstance(g, Atom) and x in generators(g.inner))]
    return varying, polynomial({tuple(g for g in monomial if g not in varying): c})


def _affine_in(atom: Atom, x: Coordinate) -> tuple[Number, Number]:
    affine = line(atom.inner)
    if affine is None or affine[0] is not x:
        raise Undecided("the argument is not affine")
    return affine[1:]


def _exact(x: Number) -> Number:
    if not is_exact(x):
        raise Undecided("the end of a range has to be exact")
    return x
