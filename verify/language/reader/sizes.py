"""The values of constants and the degrees of terms, to refuse what nothing could work out."""

from __future__ import annotations

import decimal
import operator
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import ceil, log10
from typing import Any

from verify.language.reader import limits
from verify.logic.errors import InputError
from verify.logic.terms import Num, Term, subterms

# Arithmetic on fewer digits than this costs no more than reading the operator.
FREE_DIGITS = 1_000
# A rough value only has to tell whether a limit is passed.
ROUGH_BITS = 64

_RATIONAL: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "pow": operator.pow,
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
}
_REAL: dict[str, Callable[..., Any]] = {
    **_RATIONAL,
    "sqrt": Decimal.sqrt,
    "exp": Decimal.exp,
    "log": Decimal.ln,
}
_MEASURED = frozenset((*_REAL, "dot", "norm"))
_ROUGH = decimal.Context(prec=20, Emax=limits.MAX_LOG_MAGNITUDE, traps=[decimal.Overflow])


@dataclass(frozen=True)
class Size:
    """`exact` is the value of a rational constant, and `rough` is near that of any constant."""

    degree: float = 1
    exact: Fraction | None = None
    rough: Decimal | None = None


def literal(written: str) -> Term:
    if len(written) > limits.MAX_LITERAL_CHARACTERS:
        raise InputError(f"a number may have at most {limits.MAX_LITERAL_CHARACTERS:,} characters")
    _require_small_exponent(int(written.lower().partition("e")[2] or 0))
    return Num(Fraction(written))


class Sizes:
    def __init__(self, budget: limits.Budget) -> None:
        self._budget = budget
        self._known: dict[Term, Size] = {}

    def of(self, term: Term) -> Size:
        """Raises if the term is past a limit."""
        if term not in self._known:
            if term.depth > limits.MAX_DEPTH:
                cause = f"with its lets written out, a term may be at most {limits.MAX_DEPTH:,}"
                raise InputError(f"{cause} operations deep")
            known = self._known
            for part in subterms(term, skip=known.__contains__, into=lambda p: p.name in _MEASURED):
                known[part] = self._measure(part)
        return self._known[term]

    def _measure(self, term: Term) -> Size:
        if isinstance(term, Num):
            return Size(self._digits(term.value), term.value, _rounded(term.value))
        if not term.args or term.name not in _MEASURED:
            return Size()
        parts = [self._known[arg] for arg in term.args]
        degree = _degree(term.name, parts)
        if (exact := _exact(term.name, parts, degree)) is not None:
            return Size(self._digits(exact), exact, _rounded(exact))
        if degree > limits.MAX_DEGREE:
            raise InputError(f"written out, this has a degree above {limits.MAX_DEGREE:,}")
        return Size(degree, None, _rough(term.name, parts))

    def _digits(self, value: Fraction) -> float:
        digits = log10(max(abs(value.numerator), value.denominator))
        _require_few_digits(digits)
        self._budget.spend(ceil(digits) if digits > FREE_DIGITS else 0)
        return digits


def _degree(name: str, parts: list[Size]) -> float:
    if name == "pow" and (exponent := parts[1].rough) is not None:
        _require_small_exponent(exponent)
        return parts[0].degree * abs(float(exponent))
    if name in ("mul", "div", "dot"):
        return sum(part.degree for part in parts)
    if name in ("exp", "log"):
        return 1
    return max(part.degree for part in parts) / (2 if name == "sqrt" else 1)


def _exact(name: str, parts: list[Size], degree: float) -> Fraction | None:
    values = [part.exact for part in parts if part.exact is not None]
    if name not in _RATIONAL or len(values) < len(parts):
        return None
    if name == "pow":
        if values[1].denominator != 1:
            return None
        _require_few_digits(degree)
    try:
        return Fraction(_RATIONAL[name](*values))
    except ZeroDivisionError:  # undefined, which is a verdict and no fault of the file
        return None


def _rough(name: str, parts: list[Size]) -> Decimal | None:
    values = [part.rough for part in parts if part.rough is not None]
    if name not in _REAL or len(values) < len(parts):
        return None
    try:
        with decimal.localcontext(_ROUGH):
            value: Decimal = _REAL[name](*values)
    except decimal.Overflow:
        raise InputError(f"a constant may be at most 10^{limits.MAX_LOG_MAGNITUDE}") from None
    return value if value.is_finite() else None


def _rounded(value: Fraction) -> Decimal:
    """Only the leading bits are converted, since converting them all takes quadratic time."""
    top, bottom = value.as_integer_ratio()
    up, down = (max(0, part.bit_length() - ROUGH_BITS) for part in (top, bottom))
    return _ROUGH.multiply(_ROUGH.divide(top >> up, bottom >> down), _ROUGH.power(2, up - down))


def _require_small_exponent(exponent: int | Decimal) -> None:
    if not -limits.MAX_EXPONENT <= exponent <= limits.MAX_EXPONENT:
        raise InputError(f"this exponent is too large; the limit is {limits.MAX_EXPONENT:,}")


def _require_few_digits(digits: float) -> None:
    if digits > limits.MAX_DIGITS:
        raise InputError(f"this constant is too long; the limit is {limits.MAX_DIGITS:,} digits")
