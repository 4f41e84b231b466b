"""Integrals of continuous formulas: exact for piecewise polynomials, else enclosed."""

from __future__ import annotations

import itertools
from fractions import Fraction

from verify.kernel.errors import Undecided
from verify.kernel.numbers import ONE, ZERO, Number, at_most, between, enclose, reciprocal, same
from verify.witness.evaluation import algebra, profiles
from verify.witness.evaluation.algebra import total
from verify.witness.evaluation.forms import Atom, Coordinate, Generator, generators, terms_of
from verify.witness.evaluation.jets import Jet
from verify.witness.evaluation.profiles import ABS, CLIP, HALF_SQUARE, HUBER, RAMP
from verify.witness.evaluation.sequences import affine_in, exact, split
from verify.witness.evaluation.truth import attempt
from verify.witness.evaluation.values import Value

RIEMANN_STRIPS = 512  # encloses a tame integral to about three digits
# The degree of each piecewise polynomial profile, and where its pieces meet.
_PIECEWISE = {
    RAMP: (1, [ZERO]),
    ABS: (1, [ZERO]),
    CLIP: (1, [-ONE, ONE]),
    HALF_SQUARE: (2, [ZERO]),
    HUBER: (2, [-ONE, ONE]),
}


def integrable_on(low: Number, high: Number, function: Value) -> bool:
    _integrand(low, high, function)  # a form is continuous
    return True


def integral(low: Number, high: Number, function: Value) -> Number:
    t, form = _integrand(low, high, function)
    for method in (_piece_by_piece, _by_antiderivative):
        if (value := attempt(method, form, t)) is not None:
            return value
    width = (high - low) * Fraction(1, RIEMANN_STRIPS)
    strips = (between(low + k * width, low + (k + 1) * width) for k in range(RIEMANN_STRIPS))
    return width * total(enclose(Jet({t: strip}).value(form)) for strip in strips)


def _integrand(low: Number, high: Number, function: Value) -> tuple[Coordinate, Number]:
    if not at_most(exact(low), exact(high)):
        raise Undecided("an integral runs backwards")
    t = Coordinate((low, high))
    return t, function(t.form)


def _piece_by_piece(form: Number, t: Coordinate) -> Number:
    """On each piece, the Newton–Cotes rule that is exact for its degree."""
    joints: list[Number] = list(t.range)
    degrees: dict[Generator, int] = {t: 1}
    for atom in generators(form):
        if isinstance(atom, Atom):
            if atom.profile not in _PIECEWISE:
                raise Undecided("the integrand is not piecewise polynomial")
            slope, intercept = affine_in(atom, t)
            degrees[atom], levels = _PIECEWISE[atom.profile]
            joints += [(level - intercept) / slope for level in levels]
    if any(type(joint) is not Fraction for joint in joints):
        raise Undecided("a piece has an irrational end")
    order = 1 + max(sum(degrees.get(g, 0) for g in monomial) for monomial in terms_of(form))
    nodes = [Fraction(k, order) for k in range(order)]
    moments = [Fraction(1, k + 1) for k in range(order)]
    weights = algebra.solve([[node**k for node in nodes] for k in range(order)], moments) or ()
    ends = sorted({joint for joint in joints if joints[0] <= joint <= joints[1]})
    return total(
        (b - a) * algebra.dot(weights, [Jet({t: a + (b - a) * x}).value(form) for x in nodes])
        for a, b in itertools.pairwise(ends)
    )


def _by_antiderivative(form: Number, t: Coordinate) -> Number:
    parts = []
    for monomial, c in terms_of(form).items():
        varying, factor = split(monomial, c, t)
        match varying:
            case _ if all(generator is t for generator in varying):
                order = Fraction(len(varying) + 1)
                parts.append(factor * profiles.power(t.form, order) / order)
            case [Atom() as atom] if atom.profile.name in ("power", "whole power"):
                order, slope = atom.profile.parameter + ONE, affine_in(atom, t)[0]
                raised = (
                    profiles.log(atom.inner)
                    if same(order, ZERO)
                    else profiles.power(atom.inner, order) / order
                )
                parts.append(factor * raised * reciprocal(slope))
            case [Atom() as atom] if atom.profile.name == "exponential":
                rate = atom.profile.derivative(ZERO) * affine_in(atom, t)[0]
                parts.append(factor * atom.profile(atom.inner) * reciprocal(rate))
            case _:
                raise Undecided("no antiderivative is known")
    start, end = (Jet({t: at}).value(total(parts)) for at in t.range)
    return end - start
