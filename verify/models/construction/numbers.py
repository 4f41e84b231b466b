"""Numbers, from the bounds that the conditions put on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from typing import TypeAlias

from verify.kernel import numbers
from verify.kernel.normal import normal
from verify.logic.classes import CLASSES, Constant
from verify.logic.sorts import REAL
from verify.logic.terms import Lam, Num, Op, Term, Var, conjuncts, is_op
from verify.logic.vocabulary.arithmetic import integer
from verify.models import scalars
from verify.models.classes import proved_constant
from verify.models.construction import patterns
from verify.models.construction.draft import Draft, Unmet
from verify.models.construction.recipes import MAX_LISTED, Recipe, Request
from verify.models.linear import Bound
from verify.models.ranges import ABOVE, BELOW, End, Range
from verify.models.scalars import ZERO
from verify.witness.evaluation.values import Value

# Narrows the ranges in which the unknown may lie. There are several after an `or`.
Limit: TypeAlias = Callable[[Draft, list[Range]], list[Range]]

LARGE_POWER = 4  # beyond it, what is exponential in an integer is mostly too much work
ROUNDING_BITS = 14  # an irrational bound is approached to about one part in 2^this
# Orders 1 and 2 keep a Wasserstein distance exact, and a huge power tells nothing new.
_EXPONENTS = scalars.fractions("1 2 1 2 1 2 1/2 3 1 2 3/2 4 1/3 7/2 0 -1 -1/2 -2")


def number(request: Request) -> Recipe | None:
    unknown = request.variable
    if unknown.sort != REAL:
        return None
    limits = {c: limit for c in request.conditions if (limit := limit_from(c, unknown))}
    depends = any(len(condition.free) > 1 for condition in limits)
    whole = integer(unknown) in set(request.conditions)

    def ranges(draft: Draft) -> list[Range]:
        return narrowed(draft, list(limits.values()))

    def make(draft: Draft) -> Value:
        allowed = draft.tape.pick(ranges(draft))
        if whole:
            few = request.is_exponent and not draft.spread and not draft.tape.one_in(12)
            count = scalars.integer_in(draft.tape, allowed, draft.spread, few=few)
            if few and count > LARGE_POWER and depends:
                raise Unmet("the other values ask for a large power")
            return draft.counted(count)
        if request.is_exponent and not draft.tape.one_in(2 if draft.spread else 12):
            mild = [exponent for exponent in _EXPONENTS if exponent in allowed]
            if mild:
                return draft.tape.pick(mild)
        return scalars.real_in(draft.tape, allowed)

    def every(draft: Draft) -> list[Value] | None:
        listed = [members(allowed, whole) for allowed in ranges(draft)]
        return None if None in listed else [x for part in listed if part for x in part]

    serves = [*limits, integer(unknown)]
    return Recipe(make, serves, hints=_consequences(request.conditions, unknown), every=every)


def narrowed(draft: Draft, limits: Sequence[Limit], least: Value = None) -> list[Range]:
    """The ranges, from `least` on, that are left by all the limits; there is at least one."""
    ranges = [Range()] if least is None else _beyond([Range()], least, ABOVE)
    for limit in limits:
        ranges = [allowed for allowed in limit(draft, ranges) if not allowed.is_empty]
    if not ranges:
        raise Unmet
    return ranges


def members(allowed: Range, whole: bool) -> list[Fraction] | None:
    """All the numbers of a range, or all its integers, if they are few."""
    if not whole:
        return [allowed.low.at] if allowed.low and allowed.low == allowed.high else None
    low, high = (allowed := allowed.integers()).low, allowed.high
    if low is None or high is None or high.at - low.at > MAX_LISTED:
        return None
    return [Fraction(n) for n in range(int(low.at), int(high.at) + 1)]


def limit_from(condition: Term, unknown: Var) -> Limit | None:
    """The condition as a limit on the unknown, if it can be read as one."""
    if unknown not in condition.free:
        return None
    if bound := patterns.bound_on(condition, unknown):
        return limit_of(bound)
    match patterns.positive(condition):
        case Op("le" | "lt" as relation, (Op("abs", (inner,)), high)):
            return limit_from(Op(relation, inner, high) & Op(relation, -high, inner), unknown)
        case Op("and" | "or" as connective, parts):
            limits = [limit for part in parts if (limit := limit_from(part, unknown))]
            if len(limits) == len(parts):
                return _all(limits) if connective == "and" else _any(limits)
        case Op("implies", (premise, then)) if unknown not in premise.free:
            if inner_limit := limit_from(then, unknown):
                return _when(premise, inner_limit)
        case Op("almost_surely", (law, predicate)) if unknown not in law.free:
            point, body = patterns.opened(predicate)
            return _for_each(
                point, lambda draft: [x for x, _ in draft.value(law).atoms], body, unknown
            )
        case Op("forall", (predicate,)):
            index, body = patterns.opened(predicate)
            if is_op(body, "implies") and unknown not in body.args[0].free:
                indices = indices_of(conjuncts(body.args[0]), index)
                return indices and _for_each(index, indices, body, unknown)
        case Op(name, (Lam() as function, constant)) if name in CLASSES and constant is unknown:
            # A function that is a variable is better made to fit its constant.
            if (bounded := CLASSES[name].bounds) and unknown not in function.free:
                return _constant_of(bounded, function)
    return None


def indices_of(guards: Sequence[Term], index: Var) -> Callable[[Draft], list[Fraction]] | None:
    """The integers that may pass the guards, if these bound them on both sides."""
    if index.sort != REAL:
        return None
    bounds = [bound for guard in guards if (bound := patterns.bound_on(guard, index))]
    pinned = any(bound.relation == "eq" for bound in bounds)
    if not pinned and (integer(index) not in set(guards) or len(bounds) < 2):
        return None
    limits = [limit_of(bound) for bound in bounds]

    def indices(draft: Draft) -> list[Fraction]:
        ranges = _all(limits)(draft, [Range()])
        listed = members(ranges[0], not pinned) if ranges and not ranges[0].is_empty else []
        if listed is None:
            raise Unmet
        return listed

    return indices


def limit_of(bound: Bound) -> Limit:
    def limit(draft: Draft, ranges: list[Range]) -> list[Range]:
        slope, offset = draft.value(bound.slope), draft.value(bound.offset)
        strict, direction = bound.relation == "lt", numbers.sign(slope)
        if direction == 0:
            sign = numbers.sign(offset)
            met = not strict if sign == 0 else sign > 0 and bound.relation != "eq"
            return ranges if met else []
        edge = -offset / slope
        if bound.relation == "eq" and type(edge) is not Fraction:
            raise Unmet("a range cannot hold an irrational number alone")
        for side in (ABOVE, BELOW) if bound.relation == "eq" else (direction,):
            ranges = _beyond(ranges, edge, side, strict)
        return ranges

    return limit


def _beyond(ranges: list[Range], edge: Value, side: int, strict: bool = False) -> list[Range]:
    return [allowed.beyond(End(rounded(edge, side), strict), side) for allowed in ranges]


def rounded(x: Value, direction: int) -> Fraction:
    """The number if it is rational, and else a short fraction just above (1) or below (−1) it."""
    if type(x) is Fraction:
        return x
    end = numbers.enclose(x).ends()[direction > 0]
    unit = Fraction(2) ** (
        end.numerator.bit_length() - end.denominator.bit_length() - ROUNDING_BITS
    )
    unit = min(unit, Fraction(1))  # so that no integer is passed over
    return -direction * (-direction * end // unit) * unit


def _all(limits: Sequence[Limit]) -> Limit:
    def limit(draft: Draft, ranges: list[Range]) -> list[Range]:
        for part in limits:
            ranges = part(draft, ranges)
        return ranges

    return limit


def _any(limits: Sequence[Limit]) -> Limit:
    return lambda draft, ranges: [allowed for part in limits for allowed in part(draft, ranges)]


def _when(premise: Term, limit: Limit) -> Limit:
    return lambda draft, ranges: ranges if draft.truth(premise) is False else limit(draft, ranges)


def _for_each(
    variable: Var, values: Callable[[Draft], Sequence[Value]], body: Term, unknown: Var
) -> Limit | None:
    inner = limit_from(body, unknown)
    if inner is None:
        return None

    def limit(draft: Draft, ranges: list[Range]) -> list[Range]:
        for value in values(draft):
            with draft.letting(variable, value):
                ranges = inner(draft, ranges)
        return ranges

    return limit


def _constant_of(bounded: Constant, function: Term) -> Limit:
    def limit(draft: Draft, ranges: list[Range]) -> list[Range]:
        constant = proved_constant(bounded, draft.value(function))
        if bounded == "convexity":
            return _beyond(_beyond(ranges, constant, BELOW), ZERO, ABOVE)
        return _beyond(ranges, constant, ABOVE)

    return limit


def _consequences(conditions: Sequence[Term], unknown: Var) -> list[Term]:
    """Each lower bound is below each upper one (Fourier and Motzkin)."""
    bounds = (patterns.bound_on(condition, unknown) for condition in conditions)
    known = [(b, b.slope.value) for b in bounds if b and isinstance(b.slope, Num)]
    lower = [bound for bound, slope in known if slope > 0 or bound.relation == "eq"]
    upper = [bound for bound, slope in known if slope < 0 or bound.relation == "eq"]
    return [
        normal(Op("lt" if "lt" in (low.relation, high.relation) else "le", low.edge, high.edge))
        for low, high in product(lower, upper)
        if normal(low.edge) is not normal(high.edge)
    ]
