"""Some real number between two binary floating-point bounds, which may be infinite.

The arithmetic is mpmath's, rounded outwards.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

Bounds: TypeAlias = tuple[Any, Any]

# exp takes time and memory in proportion to the length of its argument; beyond 2^this it saturates.
MAX_EXP_BITS = 4096
# mpmath rounds exp and log from a few guard bits, which is not proved to be on the safe side.
# They are computed with this many more bits, and then moved outwards by one part in 2^precision.
SAFETY_BITS = 32

# In bits, each tried if the one before cannot tell. The last sees a difference in the 3000th digit.
PRECISIONS = (200, 1500, 10_000)
precision = ContextVar("precision", default=PRECISIONS[0])


@contextmanager
def at_precision(bits: int) -> Iterator[None]:
    token = precision.set(bits)
    try:
        yield
    finally:
        precision.reset(token)


@cache
def libmp() -> Any:
    """Imported on first use, since most runs need no enclosure."""
    from mpmath import libmp

    return libmp


def bits(x: Fraction) -> int:
    return x.numerator.bit_length() + x.denominator.bit_length()


def around(x: Fraction | int) -> Bounds:
    low, high = (
        libmp().from_rational(x.numerator, x.denominator, precision.get(), rounding)
        for rounding in (libmp().round_floor, libmp().round_ceiling)
    )
    return low, high


def ends(x: Bounds, max_bits: int) -> tuple[Fraction, Fraction] | None:
    """None if a bound is too large or too small to write out."""
    if any(
        end in (libmp().finf, libmp().fninf, libmp().fnan) or abs(end[2]) > max_bits for end in x
    ):
        return None
    low, high = (Fraction(*map(int, libmp().to_rational(end))) for end in x)
    return low, high


def middle(x: Bounds) -> Any:
    return libmp().mpi_mid(x, precision.get())


def signs(x: Bounds) -> tuple[int, int]:
    if libmp().fnan in x:
        return -1, 1
    return libmp().mpf_sign(x[0]), libmp().mpf_sign(x[1])


def add(x: Bounds, y: Bounds) -> Bounds:
    return _rounded(libmp().mpi_add, x, y)


def times(x: Bounds, y: Bounds) -> Bounds:
    return _rounded(libmp().mpi_mul, x, y)


def reciprocal(x: Bounds) -> Bounds:
    return _rounded(libmp().mpi_div, around(1), x)


def maximum(x: Bounds, y: Bounds) -> Bounds:
    low, high = (b if libmp().mpf_le(a, b) else a for a, b in zip(x, y, strict=True))
    return low, high


def sqrt(x: Bounds) -> Bounds:
    """Of a number that is known not to be negative."""
    return _rounded(libmp().mpi_sqrt, maximum(x, around(0)))


def whole_power(x: Bounds, exponent: int) -> Bounds:
    return _rounded(libmp().libmpi.mpi_pow_int, x, exponent)


def exp(x: Bounds) -> Bounds:
    low, high = x
    limit = libmp().from_man_exp(1, MAX_EXP_BITS)
    floor = libmp().mpf_neg(limit)
    if libmp().mpf_lt(low, floor):
        low = libmp().fninf
    if libmp().mpf_gt(high, limit):
        high = libmp().finf
    low = limit if libmp().mpf_gt(low, limit) else low
    high = floor if libmp().mpf_lt(high, floor) else high
    return _widened(libmp().mpi_exp((low, high), precision.get() + SAFETY_BITS))


def log(x: Bounds) -> Bounds:
    """Of a number whose lower bound is positive."""
    return _widened(libmp().mpi_log(x, precision.get() + SAFETY_BITS))


def _rounded(operation: Any, *arguments: object) -> Bounds:
    low, high = operation(*arguments, precision.get())
    return low, high


def _widened(x: Bounds) -> Bounds:
    places = precision.get()
    low, high = (libmp().from_man_exp((1 << places) + step, -places) for step in (-1, 1))
    return times(x, (low, high))
