"""Fast arithmetic for the searches: rationals where possible, balls of any magnitude otherwise."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, fmpq

from verify.models.rationals import as_fraction
from verify.models.vectors import Vector, inner, minus, plus, scaled

# An fmpq or an arb. They mix freely, which their stubs do not say.
Number: TypeAlias = Any

ZERO, ONE = fmpq(0), fmpq(1)
# A product or power with more bits than this becomes a ball, so that no evaluation is slow.
MAX_EXACT_BITS = 50_000
# How close a rational that stands in for an irrational bound is, in bits.
NEARBY_BITS = 60


class Undefined(ArithmeticError):
    """There is no value at this point, or none that can be computed."""


def is_rational(value: Number | Vector) -> bool:
    return all(isinstance(x, fmpq) for x in (value if isinstance(value, tuple) else [value]))


def nearest(value: Number, unit: fmpq = ONE) -> fmpq:
    """The nearest multiple of `unit`."""
    multiple: fmpq = (value / unit + fmpq(1, 2)).floor() * unit
    return multiple


def exported(value: Number | Vector) -> Fraction | tuple[Fraction, ...]:
    """A number or vector as the kernel takes it. Of a ball, only the centre is kept."""
    if isinstance(value, tuple):
        return tuple([fraction(part) for part in value])
    return fraction(value)


def fraction(value: Number) -> Fraction:
    return as_fraction(centre(value))


def centre(value: Number) -> fmpq:
    if isinstance(value, fmpq):
        return value
    if value.is_finite():
        mantissa, exponent = value.mid().man_exp()
        if abs(exponent) < MAX_EXACT_BITS:
            return fmpq(mantissa) * fmpq(2) ** int(exponent)
    raise Undefined


def convergents(value: fmpq) -> Iterator[fmpq]:
    """The best approximations of a number, simplest first and ending with the number itself."""
    top, bottom = abs(value.p), value.q
    (p, q), (last_p, last_q) = (1, 0), (0, 1)
    while bottom:
        whole, (top, bottom) = int(top // bottom), (bottom, top % bottom)
        (p, q), (last_p, last_q) = (whole * p + last_p, whole * q + last_q), (p, q)
        yield fmpq(p if value > 0 else -p, q)


def simple(value: Number, side: int) -> fmpq:
    """A rational is itself. For a ball, a nearby rational above it (side 1) or below it (-1)."""
    if isinstance(value, fmpq):
        return value
    unit = fmpq(2) ** (magnitude(centre(value)) - NEARBY_BITS)
    return nearest(centre(value), unit) + side * unit


def magnitude(value: fmpq) -> int:
    """About log₂|value|."""
    return value.p.bit_length() - value.q.bit_length()


def multiply(a: Number, b: Number) -> Number:
    product = a * b
    if isinstance(product, fmpq) and product.height_bits() > MAX_EXACT_BITS:
        return arb(product)
    return product


def root(value: Number, degree: int = 2) -> Number:
    if not value >= 0:
        raise Undefined
    if isinstance(value, fmpq):
        guess = fmpq(value.p.root(degree), value.q.root(degree))
        if guess**degree == value:
            return guess
    return arb(value).root(degree)


def power(base: Number, exponent: Number) -> Number:
    if isinstance(exponent, fmpq):
        small = exponent.height_bits() < MAX_EXACT_BITS.bit_length()
        if small and exponent.q > 1:
            base, exponent = root(base, int(exponent.q)), fmpq(exponent.p)
        if exponent.q == 1:
            if base == -1:
                return fmpq(-1 if exponent.p % 2 else 1)
            if isinstance(base, fmpq) and base.height_bits() * abs(exponent.p) < MAX_EXACT_BITS:
                return base ** int(exponent.p)
            return _finite(arb(base) ** exponent.p)
    if base == 1 or (base == 0 and exponent > 0):
        return base
    return exponential(logarithm(base) * exponent)


def exponential(value: Number) -> Number:
    return ONE if value == 0 else _finite(arb(value).exp())


def logarithm(value: Number) -> Number:
    return ZERO if value == 1 else _finite(arb(value).log())


def _finite(value: arb) -> arb:
    if not value.is_finite():
        raise Undefined
    return value


def norm(v: Vector) -> Number:
    return abs(v[0]) if len(v) == 1 else root(abs(inner(v, v)))


ON_NUMBERS: dict[str, Callable[..., Number]] = {
    "add": operator.add,
    "sub": operator.sub,
    "neg": operator.neg,
    "mul": multiply,
    "dot": multiply,
    "div": operator.truediv,
    "pow": power,
    "abs": abs,
    "norm": abs,
    "min": min,
    "max": max,
    "ceil": lambda value: fmpq(centre(value).ceil()),
    "sqrt": root,
    "exp": exponential,
    "log": logarithm,
}
ON_VECTORS: dict[str, Callable[..., Number]] = {
    "add": plus,
    "sub": minus,
    "neg": lambda v: tuple(map(operator.neg, v)),
    "mul": lambda a, b: scaled(b, a) if isinstance(a, tuple) else scaled(a, b),
    "div": lambda v, divisor: scaled(1 / divisor, v),
    "dot": inner,
    "norm": norm,
}
