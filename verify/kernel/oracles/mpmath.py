"""Comparisons of numbers without variables, decided by fractions and by mpmath's enclosures."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from math import ceil

from flint import fmpz

from verify.kernel import intervals
from verify.kernel.normal import normal
from verify.logic.sorts import REAL
from verify.logic.terms import Num, Op, Term

Ends = tuple[Fraction, Fraction]
ZERO, ONE = Fraction(0), Fraction(1)
# No number is written out that is longer than this.
MAX_BITS = 1 << 16


def confirms(formula: Term) -> bool:
    """Whether a formula that compares numbers is defined and true."""
    with suppress(ArithmeticError):
        return _truth(formula)
    return False


def _truth(formula: Term) -> bool:
    """Raises `ArithmeticError` unless the enclosures settle every comparison in it."""
    match formula:
        case Op("and" | "or" as connective, parts):
            truths = [_truth(part) for part in parts]
            return all(truths) if connective == "and" else any(truths)
        case Op("not", (part,)):
            return not _truth(part)
        case Op("lt", (a, b)):
            return not _truth(b <= a)
        case Op("eq", (a, b)) if a.sort == REAL:
            return _truth((a <= b) & (b <= a))
        case Op("le", (a, b)):
            x, y = enclosure(a), enclosure(b)
            _require(x[1] <= y[0] or x[0] > y[1])
            return x[1] <= y[0]
    raise ArithmeticError


def enclosure(term: Term) -> Ends:
    """Raises `ArithmeticError` unless the term is sure to be defined, and of a size to write."""
    _require(term.sort == REAL)
    match term:
        case Num(value):
            return value, value
        case Op(name, parts) if name in _OPERATIONS:
            return _OPERATIONS[name](*map(enclosure, parts))
        case Op("ite", (test, then, otherwise)):
            return enclosure(then if _truth(test) else otherwise)
        case Op(_, parts) if term.symbol.meaning is not None:
            return enclosure(normal(term.symbol.at(term.symbol.meaning, parts)))
    raise ArithmeticError


def _times(x: Ends, y: Ends) -> Ends:
    products = [a * b for a in x for b in y]
    _require(all(intervals.bits(product) <= MAX_BITS for product in products))
    return min(products), max(products)


def _over(x: Ends, y: Ends) -> Ends:
    _require(y[0] > 0 or y[1] < 0)
    return _times(x, (1 / y[1], 1 / y[0]))


def _exp(x: Ends) -> Ends:
    return (ONE, ONE) if x == (ZERO, ZERO) else _through(intervals.exp, x)


def _log(x: Ends) -> Ends:
    _require(x[0] > 0)
    return _through(intervals.log, x)


def _power(x: Ends, exponent: Ends) -> Ends:
    p = exponent[0]
    if p == exponent[1] and abs(p.numerator) * max(map(intervals.bits, x)) <= MAX_BITS:
        if p.denominator == 1:
            powers = [end ** abs(p.numerator) for end in x] + [ZERO] * (x[0] < 0 < x[1] and p != 0)
            whole = min(powers), max(powers)
            return whole if p >= 0 else _over((ONE, ONE), whole)
        if x[0] == x[1] >= 0 and p.denominator <= MAX_BITS:
            root = Fraction(*(int(fmpz(n).root(p.denominator)) for n in x[0].as_integer_ratio()))
            if root**p.denominator == x[0]:
                return root**p.numerator, root**p.numerator
    if x[0] == 0 and exponent[0] > 0:
        return ZERO, _power((x[1], x[1]), exponent)[1] if x[1] else ZERO
    return _exp(_times(exponent, _log(x)))


def _through(function: Callable[[intervals.Bounds], intervals.Bounds], x: Ends) -> Ends:
    image = function((intervals.around(x[0])[0], intervals.around(x[1])[1]))
    if (ends := intervals.ends(image, MAX_BITS)) is None:
        raise ArithmeticError
    return ends


def _require(condition: bool) -> None:
    if not condition:
        raise ArithmeticError


_OPERATIONS: dict[str, Callable[..., Ends]] = {
    "add": lambda x, y: (x[0] + y[0], x[1] + y[1]),
    "sub": lambda x, y: (x[0] - y[1], x[1] - y[0]),
    "neg": lambda x: (-x[1], -x[0]),
    "mul": _times,
    "div": _over,
    "pow": _power,
    "sqrt": lambda x: _power(x, (ONE / 2, ONE / 2)),
    "exp": _exp,
    "log": _log,
    "abs": lambda x: (max(x[0], -x[1], ZERO), max(-x[0], x[1])),
    "min": lambda x, y: (min(x[0], y[0]), min(x[1], y[1])),
    "max": lambda x, y: (max(x[0], y[0]), max(x[1], y[1])),
    "ceil": lambda x: (Fraction(ceil(x[0])), Fraction(ceil(x[1]))),
}
