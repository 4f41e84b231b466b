"""Sums, recursions and limits."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce

from verify.kernel.errors import Undecided
from verify.kernel.numbers import ONE, ZERO, Number, at_most, is_exact, less, reciprocal, same
from verify.witness.evaluation import points
from verify.witness.evaluation.algebra import total
from verify.witness.evaluation.forms import (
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
from verify.witness.evaluation.jets import Jet
from verify.witness.evaluation.points import coordinates, shaped
from verify.witness.evaluation.regions import MAX_STEPS
from verify.witness.evaluation.scopes import Closure
from verify.witness.evaluation.truth import attempt
from verify.witness.evaluation.values import Pair, Point, Value


def summation(zero: Value, low: Number, high: Number, term: Value) -> Value:
    if is_integer(low) and is_integer(high) and attempt(less, high, low):
        return zero
    if not (is_integer(low) and is_integer(high) and at_most(low, high + ONE)):
        raise Undecided("a sum has limits outside its domain")
    if type(low) is type(high) is Fraction and high - low < MAX_STEPS:
        return reduce(points.plus, (term(Fraction(n)) for n in range(int(low), int(high) + 1)))
    n = Coordinate((low if type(low) is Fraction else None, None), whole=True)
    sums = [_geometric_sum(entry, n, low, high) for entry in coordinates(term(n.form))]
    return shaped(sums, zero)


def _geometric_sum(form: Number, n: Coordinate, low: Number, high: Number) -> Number:
    parts = []
    for monomial, c in terms_of(form).items():
        varying, factor = split(monomial, c, n)
        ratio, at_zero, first, beyond = ONE, factor, factor, factor
        for atom in varying:
            if not (isinstance(atom, Atom) and atom.profile.name == "exponential"):
                raise Undecided("the sum is long, and neither constant nor geometric")
            slope, intercept = affine_in(atom, n)
            ratio, at_zero = ratio * atom.profile(slope), at_zero * atom.profile(intercept)
            first = first * atom.profile(slope * low + intercept)
            beyond = beyond * atom.profile(slope * (high + ONE) + intercept)
        if same(ratio, ONE):
            parts.append(at_zero * (high + ONE - low))
        else:
            parts.append((first - beyond) * reciprocal(ONE - ratio))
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
    """Of a sequence that is in the end a sum of products of powers and geometric terms."""
    n = Coordinate((ONE, None), whole=True, exceptions=set())

    def settle(x: Value) -> Value:
        if type(x) is Pair:
            return Pair(settle(x.first), settle(x.second))
        if type(x) is tuple:
            return tuple(map(settle, x))
        if not isinstance(x, Form):
            return x
        parts = (split(monomial, c, n) for monomial, c in x.terms.items())
        return total(factor * _limit_of_product(varying, n) for varying, factor in parts)

    return settle(sequence(n.form))


def _limit_of_product(factors: list[Generator], n: Coordinate) -> Number:
    """The product behaves as leading·ratioⁿ·n^degree."""
    leading, ratio, degree = ONE, ONE, ZERO
    for factor in factors:
        if not isinstance(factor, Atom):
            degree += ONE
            continue
        (slope, intercept), profile = affine_in(factor, n), factor.profile
        if profile.name == "exponential":
            leading, ratio = leading * profile(intercept), ratio * profile(slope)
        elif profile.name in ("power", "whole power"):
            leading, degree = leading * profile(slope), degree + profile.parameter
        else:
            raise Undecided("the limit is not plain from the formula")
    if less(ratio, ONE) or (same(ratio, ONE) and less(degree, ZERO)):
        return ZERO
    if same(ratio, ONE) and same(degree, ZERO):
        return leading
    raise Undecided("a term of the sequence grows without bound")


def limit_from_left(function: Value, at: Number) -> Value:
    """Of a formula that is continuous there."""
    t = Coordinate((exact(at) - ONE, at), (True, True), exceptions=set())
    value, jet = function(t.form), Jet({t: at})
    if type(value) in (Pair, Point):
        raise Undecided("only numbers and vectors have a limit here")
    if any(isinstance(g, Coordinate) and g is not t for g in generators(*coordinates(value))):
        raise Undecided("the limit depends on another unknown")
    return shaped([jet.value(entry) for entry in coordinates(value)], value)


def split(monomial: Monomial, c: Number, x: Coordinate) -> tuple[list[Generator], Number]:
    """The factors that depend on x, and the product of the rest."""
    varying = [g for g in monomial if g is x or (isinstance(g, Atom) and x in generators(g.inner))]
    return varying, polynomial({tuple(g for g in monomial if g not in varying): c})


def affine_in(atom: Atom, x: Coordinate) -> tuple[Number, Number]:
    affine = line(atom.inner)
    if affine is None or affine[0] is not x:
        raise Undecided("the argument is not affine")
    return affine[1:]


def exact(x: Number) -> Number:
    if not is_exact(x):
        raise Undecided("the end of a range has to be exact")
    return x
