"""Terms as linear combinations, and coefficients in lowest terms. These only guess: none proves."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Set
from fractions import Fraction
from functools import partial, reduce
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
from verify.models.rationals import as_fraction
from verify.prove.walks import ARITHMETIC, flattened, has_vectors, is_closed, leaves, remembered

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

    def is_arithmetic(part: Term) -> bool:
        return is_op(part, *ARITHMETIC, "pow")

    if not is_arithmetic(term):
        return not is_op(term, "sqrt") and has_vectors(term)
    for part in subterms(
        term, skip=lambda part: "is_heavy" in part.memo or not is_arithmetic(part)
    ):
        part.memo["is_heavy"] = any(map(is_heavy, part.args))
    return bool(term.memo["is_heavy"])


def is_geometric(term: Term) -> bool:
    return is_op(term, "pow") and bool(term.args[1].free) and is_closed(term)


def added(*forms: Iterable[tuple[Term, Term]]) -> Linear:
    found: Linear = {}
    for part, weight in (pair for form in forms for pair in form):
        found[part] = normal(found[part] + weight) if part in found else weight
    return found


def nonzero(form: Linear) -> Linear:
    return {part: weight for part, weight in form.items() if not is_zero(weight)}


def linear(
    term: Term, varies: Callable[[Term], bool] = lambda _: False, *, expand: bool = False
) -> Linear:
    """The parts are vectors, and numbers that vary. `expand` multiplies out products of those."""
    moves = remembered(varies, lambda _: False)

    def scaled(part: Term, change: Callable[[Term], Term]) -> Linear:
        return {atom: normal(change(weight)) for atom, weight in of(part).items()}

    def form(part: Term) -> Linear:
        match part:
            case _ if part.sort == REAL and not moves(part):
                return {ONE: part}
            case Op("zero"):
                return {}
            case Op("add", (a, b)):
                return added(of(a).items(), of(b).items())
            case Op("sub", (a, b)):
                return added(of(a).items(), scaled(b, operator.neg).items())
            case Op("neg", (a,)):
                return scaled(a, operator.neg)
            case Op("div", (a, b)) if not moves(b):
                return scaled(a, lambda weight: weight / b)
            case Op("mul", (a, b)) if not moves(a):
                return scaled(b, lambda weight: times(a, weight))
            case Op("mul", (a, b)) if b.sort == REAL and not moves(b):
                return scaled(a, lambda weight: times(weight, b))
            case Op("mul" | "dot", (a, b)) if expand:
                return _product(of(a), of(b), moves)
            case Op("pow", (Op("norm", (v,)), Num(2))) if expand:
                return _product(of(v), of(v), moves)
            case Op("pow", (a, Num(n))) if expand and n and _is_small_power(part):
                return reduce(partial(_product, varies=moves), [of(a)] * int(n))
        return {part: ONE}

    of = remembered(
        form, lambda part: is_op(part, *ARITHMETIC) and (part.sort == VEC or moves(part))
    )
    return of(term)


def linear_in(variable: Var, term: Term, *, expand: bool = False) -> Linear:
    return linear(term, lambda part: variable in part.free, expand=expand)


def _product(left: Linear, right: Linear, varies: Callable[[Term], bool]) -> Linear:
    pairs = []
    for a, p in left.items():
        for b, q in right.items():
            factors = [f for part in (a, b) for f in flattened(part, "mul") if f is not ONE]
            factors.sort(key=lambda factor: (factor.sort == VEC, factor.digest))
            weight = times(p, q)
            if sum(factor.sort == VEC for factor in factors) == 2:
                inner, factors = dot(*factors[-2:]), factors[:-2]
                weight = weight if varies(inner) else times(weight, inner)
                factors = sorted([*factors, *[inner] * varies(inner)], key=lambda f: f.digest)
            pairs.append((reduce(operator.mul, factors) if factors else ONE, weight))
    return added(pairs)


def _is_small_power(term: Term) -> bool:
    """Other than that of a length, which is not multiplied out."""
    match term:
        case Op("pow", (base, Num(n))):
            return n in range(MAX_POWER + 1) and base.name != "norm"
    return False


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
    term = normal(term)
    ends = leaves(lambda p: p.sort == REAL and (is_op(p, *ARITHMETIC) or _is_small_power(p)), term)
    atoms = sorted((part for part in ends if type(part) is not Num), key=hash)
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
        number *= as_fraction(unit) ** sign
        for factor, power in parts:
            is_turned = sum(factor.coeffs()) == 0 and factor.coeffs()[-1] > 0  # 1 − a, not a − 1
            number *= (-1) ** (power * is_turned)
            factors[_polynomial(-factor if is_turned else factor, atoms)] = sign * int(power)
    return number, factors


def _polynomial(poly: fmpq_mpoly, atoms: list[Term]) -> Term:
    parts = [
        (as_fraction(c), dict(zip(atoms, map(int, powers), strict=False)))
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


def part_in(variables: Set[Var], term: Term) -> Term:
    """The product of those factors that have one of the variables."""
    factors = factored(term)[1].items()
    return product(Fraction(1), {f: n for f, n in factors if not f.free.isdisjoint(variables)})


def is_zero(term: Term) -> bool:
    return factored(term)[0] == 0
