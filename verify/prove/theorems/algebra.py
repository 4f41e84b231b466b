"""Terms as linear combinations, and coefficients in lowest terms. These only guess: none proves."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from flint import fmpq_mpoly

from verify.kernel.errors import KernelError
from verify.kernel.lifting import Lifting
from verify.kernel.normal import normal
from verify.logic.affine import ONE, constant, tidy
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import replaced, substitute
from verify.logic.terms import Num, Op, Term, Var, is_op, subterms
from verify.logic.vocabulary.arithmetic import ZERO, dot

# The coefficient of each part. That of `ONE` is the rest.
Linear: TypeAlias = dict[Term, Term]
MAX_POWER = 4


def times(a: Term, b: Term) -> Term:
    return b if a is ONE else a if b is ONE else normal(a * b)


def total(parts: Iterable[Term], zero: Term | None = None) -> Term:
    parts = list(parts)
    return normal(reduce(operator.add, parts)) if parts else Num(0) if zero is None else zero


def shifted(term: Term, k: Var, shift: int) -> Term:
    """At k + shift, with each index in its one form."""
    moved = normal(substitute(term, {k: k + shift}))
    own = (p for p in subterms(moved) if is_op(p, "add", "sub") and p.free == {k})
    sums = (p for p in own if p.sort == REAL and constant(p - k) is not None)
    return normal(replaced(moved, {part: tidy(part) for part in sums}))


def is_heavy(term: Term) -> bool:
    """Whether a term is about vectors, and so is no coefficient. A root of such a sum is one."""
    if is_op(term, "sqrt"):
        return False
    if is_op(term, "add", "sub", "neg", "mul", "div", "pow"):
        return any(map(is_heavy, term.args))
    return any(part.sort == VEC for part in subterms(term))


def _added(*forms: Iterable[tuple[Term, Term]]) -> Linear:
    found: Linear = {}
    for part, weight in (pair for form in forms for pair in form):
        found[part] = normal(found[part] + weight) if part in found else weight
    return found


def linear(term: Term, varies: Callable[[Term], bool], *, expand: bool = False) -> Linear:
    """The parts are vectors, and numbers that vary. `expand` multiplies out products of those."""

    def of(part: Term) -> Linear:
        return linear(part, varies, expand=expand)

    def scaled(part: Term, change: Callable[[Term], Term]) -> list[tuple[Term, Term]]:
        return [(atom, normal(change(weight))) for atom, weight in of(part).items()]

    if term.sort == REAL and not varies(term):
        return {ONE: term}
    match term:
        case Op("zero"):
            return {}
        case Op("add", (a, b)):
            return _added(of(a).items(), of(b).items())
        case Op("sub", (a, b)):
            return _added(of(a).items(), scaled(b, operator.neg))
        case Op("neg", (a,)):
            return _added(scaled(a, operator.neg))
        case Op("div", (a, b)) if not varies(b):
            return _added(scaled(a, lambda weight: weight / b))
        case Op("mul", (a, b)) if not varies(a):
            return _added(scaled(b, lambda weight: times(a, weight)))
        case Op("mul", (a, b)) if b.sort == REAL and not varies(b):
            return _added(scaled(a, lambda weight: times(weight, b)))
        case Op("mul" | "dot", (a, b)) if expand:
            return _product(of(a), of(b), varies)
        case Op("pow", (Op("norm", (v,)), Num(2))) if expand:
            return _product(of(v), of(v), varies)
        case Op("pow", (a, Num(n))) if expand and n in range(1, MAX_POWER + 1) and a.name != "norm":
            return reduce(lambda left, right: _product(left, right, varies), [of(a)] * int(n))
    return {term: ONE}


def _product(left: Linear, right: Linear, varies: Callable[[Term], bool]) -> Linear:
    pairs = []
    for a, p in left.items():
        for b, q in right.items():
            factors = [f for part in (a, b) for f in _factors(part) if f is not ONE]
            factors.sort(key=lambda factor: (factor.sort == VEC, factor.digest))
            weight = times(p, q)
            if sum(factor.sort == VEC for factor in factors) == 2:
                inner, factors = dot(*factors[-2:]), factors[:-2]
                weight = weight if varies(inner) else times(weight, inner)
                factors = sorted([*factors, *[inner] * varies(inner)], key=lambda f: f.digest)
            pairs.append((reduce(operator.mul, factors) if factors else ONE, weight))
    return _added(pairs)


def _factors(term: Term) -> list[Term]:
    return [f for part in term.args for f in _factors(part)] if is_op(term, "mul") else [term]


def written(form: Linear, sort: object = REAL) -> Term:
    """With the coefficients in lowest terms, and a minus sign in the place of a negative one."""
    result = None
    for part, weight in form.items():
        number, factors = factored(weight)
        if number:
            size = times(product(abs(number), factors), part)
            if result is None:
                result = size if number > 0 else -size
            else:
                result = result + size if number > 0 else result - size
    return (ZERO if sort == VEC else Num(0)) if result is None else normal(result)


def factored(term: Term) -> tuple[Fraction, dict[Term, int]]:
    """A number, and irreducible factors with their powers. A term that divides by 0 stays whole."""
    arithmetic = ("add", "sub", "neg", "mul", "div")

    def is_arithmetic(part: Term) -> bool:
        powers = {Num(n) for n in range(MAX_POWER + 1)}
        is_small = is_op(part, "pow") and part.args[1] in powers and part.args[0].name != "norm"
        return part.sort == REAL and (is_op(part, *arithmetic) or is_small)

    term = normal(term)
    inner = [
        term,
        *(a for p in subterms(term, skip=lambda p: not is_arithmetic(p)) for a in p.args),
    ]
    atoms = sorted({p for p in inner if not is_arithmetic(p) and type(p) is not Num}, key=hash)
    try:
        value = Lifting(atoms, {})(term)
    except (KernelError, ZeroDivisionError):
        return Fraction(1), {term: 1}
    if not value.terms:
        return Fraction(0), {}
    if value.terms.keys() != {()}:
        return Fraction(1), {term: 1}
    number, factors = Fraction(1), dict[Term, int]()
    for poly, sign in ((value.terms[()], 1), (value.denominator, -1)):
        unit, parts = poly.factor()
        number *= Fraction(int(unit.p), int(unit.q)) ** sign
        for factor, power in parts:
            is_turned = sum(factor.coeffs()) == 0 and factor.coeffs()[-1] > 0  # 1 − a, not a − 1
            number *= (-1) ** (power * is_turned)
            factors[_polynomial(-factor if is_turned else factor, atoms)] = sign * int(power)
    return number, factors


def _polynomial(poly: fmpq_mpoly, atoms: list[Term]) -> Term:
    parts = [
        (Fraction(int(c.p), int(c.q)), dict(zip(atoms, map(int, powers), strict=False)))
        for powers, c in poly.terms()
    ]
    first, *rest = sorted(parts, key=lambda part: part[0] < 0)
    result = product(*first)
    for c, powers in rest:
        result = result + product(c, powers) if c > 0 else result - product(-c, powers)
    return normal(result)


def product(number: Fraction, factors: dict[Term, int]) -> Term:
    def side(start: int, sign: int) -> Term:
        own = ((f, sign * n) for f, n in factors.items() if sign * n > 0)
        parts: list[Term] = [Num(start), *(f if n == 1 else f**n for f, n in own)]
        return reduce(times, parts)

    above, below = side(number.numerator, 1), side(number.denominator, -1)
    return above if below is ONE else normal(above / below)


def simplified(term: Term) -> Term:
    return product(*factored(term))


def is_zero(term: Term) -> bool:
    return factored(term)[0] == 0
