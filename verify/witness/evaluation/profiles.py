"""The real functions of the language, on numbers and on forms, with bounds on their derivatives."""

from __future__ import annotations

from fractions import Fraction

from verify.kernel import numbers
from verify.kernel.errors import Undecided
from verify.kernel.numbers import HALF, ONE, ZERO, Number, at_most, less, sign, signs
from verify.witness.evaluation.forms import Atom, Form, Profile, generators

TWO = Fraction(2)
POSITIVE, UNIT, SYMMETRIC = (ZERO, None), (ZERO, ONE), (-ONE, ONE)


def _step(t: Number) -> Number:
    if sign(t) == 0:
        raise Undecided("the function has a kink here")
    return Fraction(sign(t) > 0)


def _clip(t: Number) -> Number:
    return numbers.maximum(-ONE, -numbers.maximum(-ONE, -t))


def _huber(t: Number) -> Number:
    slope = _clip(t)
    return slope * (t - slope * HALF)


def _sigmoid(t: Number) -> Number:
    return numbers.reciprocal(ONE + numbers.exp(-t))


def _radial_slope(square: Number) -> Number:
    return HALF * power(maximum(square, ONE), -HALF)


RAMP = Profile("ramp", None, lambda t: numbers.maximum(t, ZERO), _step, POSITIVE, UNIT, POSITIVE)
ABS = Profile(
    "abs",
    None,
    lambda t: absolute(t),
    lambda t: TWO * _step(t) - ONE,
    POSITIVE,
    SYMMETRIC,
    POSITIVE,
)
HALF_SQUARE = Profile(  # ramp²/2
    "half square", None, lambda t: power(RAMP(t), TWO) * HALF, RAMP, POSITIVE, POSITIVE, UNIT
)
CLIP = Profile("clip", None, _clip, lambda t: _step(ONE - t * t), SYMMETRIC, UNIT)
HUBER = Profile("huber", None, _huber, CLIP, POSITIVE, SYMMETRIC, UNIT)
RADIAL_HUBER = Profile(  # huber(√t)
    "radial huber", None, lambda t: _huber(numbers.sqrt(t)), _radial_slope, POSITIVE, (ZERO, HALF)
)
SIGMOID: Profile = Profile(
    "sigmoid", None, _sigmoid, lambda t: SIGMOID(t) * SIGMOID(-t), UNIT, (ZERO, HALF * HALF)
)
SOFTPLUS = Profile(  # log(1 + eᵗ)
    "softplus",
    None,
    lambda t: numbers.log(ONE + numbers.exp(t)),
    SIGMOID,
    POSITIVE,
    UNIT,
    (ZERO, HALF * HALF),
)
EXP: Profile = Profile(
    "exponential", None, numbers.exp, lambda t: EXP(t), POSITIVE, POSITIVE, POSITIVE
)
LOG = Profile("log", None, numbers.log, numbers.reciprocal, slopes=POSITIVE, curvature=(None, ZERO))


def _exponential(base: Number) -> Profile:
    return Profile(
        "exponential",
        base,
        lambda t: numbers.power(base, t),
        lambda t: power(base, t) * numbers.log(base),
        POSITIVE,
        POSITIVE if less(ONE, base) else (None, ZERO),
        POSITIVE,
    )


def _power(exponent: Number, *, signed: bool) -> Profile:
    """tᵖ on t ≥ 0 (t > 0 if p < 0), or if `signed` on all the reals, for an integer p > 2."""
    odd = signed and exponent % 2 == 1
    convex = not odd and not (less(ZERO, exponent) and less(exponent, ONE))
    rises = odd or (not signed and less(ZERO, exponent))
    return Profile(
        "whole power" if signed else "power",
        exponent,
        lambda t: numbers.power(t, exponent),
        lambda t: exponent * power(t, exponent - ONE),
        (None, None) if odd else POSITIVE,
        POSITIVE if rises else (None, None),
        POSITIVE if convex else (None, None),
    )


ROOT = _power(HALF, signed=False)


def maximum(a: Number, b: Number) -> Number:
    if not (isinstance(a, Form) or isinstance(b, Form)):
        return numbers.maximum(a, b)
    least, greatest = signs(a - b)
    if least >= 0 or greatest <= 0:
        return a if least >= 0 else b
    if any(isinstance(generator, Atom) for generator in generators(b)):
        a, b = b, a  # with the affine one subtracted, a maximum of convex forms is plainly convex
    return b + RAMP(a - b)


def minimum(a: Number, b: Number) -> Number:
    return -maximum(-a, -b)


def absolute(x: Number) -> Number:
    if not isinstance(x, Form):
        return numbers.absolute(x)
    least, greatest = signs(x)
    return x if least >= 0 else -x if greatest <= 0 else ABS(x)


def huber(x: Number) -> Number:
    if isinstance(x, Form) and (single := x.single()):
        scale, atom = single
        if atom.profile == ROOT:
            return RADIAL_HUBER(scale * scale * atom.inner)
        if atom.profile == ABS:
            return HUBER(scale * atom.inner)
    return HUBER(x)


def log(x: Number) -> Number:
    if not isinstance(x, Form):
        return numbers.log(x)
    if (single := (x - ONE).single()) and single[0] == 1 and single[1].profile == EXP:
        return SOFTPLUS(single[1].inner)
    if not less(ZERO, x):
        raise Undecided("the logarithm of a number that is not positive")
    return LOG(x)


def power(base: Number, exponent: Number) -> Number:
    if isinstance(exponent, Form):
        if numbers.is_zero(base) and less(ZERO, exponent):
            return ZERO
        if isinstance(base, Form) or not less(ZERO, base):
            return EXP(exponent * log(base))
        return ONE if base == 1 else _exponential(base)(exponent)
    if not isinstance(base, Form):
        return numbers.power(base, exponent)
    if exponent in (0, 1):
        return base if exponent else ONE
    if (single := base.single()) and signs(single[0])[0] > 0:
        scale, atom = single
        if atom.profile.name == "power":
            return power(scale, exponent) * power(atom.inner, atom.profile.parameter * exponent)
        if atom.profile.name == "exponential":
            return power(scale, exponent) * atom.profile(exponent * atom.inner)
        if atom.profile == RAMP and exponent == 2:
            return TWO * scale * scale * HALF_SQUARE(atom.inner)
        if atom.profile == ABS and exponent == 2:
            return power(scale * atom.inner, exponent)
    if exponent == 2:
        return base * base
    whole = type(exponent) is Fraction and exponent.denominator == 1
    if whole and exponent > 2:
        return _power(exponent, signed=True)(base)
    if at_most(ZERO, base) if less(ZERO, exponent) else less(ZERO, base):
        return _power(exponent, signed=False)(base)
    if whole and less(base, ZERO):
        return numbers.power(-ONE, exponent) * power(-base, exponent)
    raise Undecided("a power outside its domain")


numbers.inverse.register(Form, lambda form: power(form, -ONE))


def root_of_squares(x: Number) -> Number:
    """The square root of a number that is known not to be negative."""
    if isinstance(x, Form):
        return ROOT(x)
    return numbers.sqrt(x if numbers.is_exact(x) else numbers.maximum(x, ZERO))


def is_smooth(atom: Atom) -> bool:
    """Whether the profile is differentiable at every value of the inner form."""
    if atom.profile.name == "power":
        return signs(atom.inner)[0] > 0 or less(ONE, atom.profile.parameter)
    return atom.profile not in (RAMP, ABS, CLIP)
