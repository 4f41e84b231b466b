"""Exact limits of sequences of fractions that obey a linear recurrence.

The formula of such a sequence bounds the order d of its recurrence: geometric terms and the
expected rewards of a finite Markov chain have one, and so do their sums, products and partial sums.
The first 2d terms then determine the recurrence, and its roots whether there is a limit.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from verify.kernel.errors import Undecided
from verify.kernel.numbers import ONE
from verify.logic.sorts import REAL
from verify.logic.substitution import apply, fresh, reduced
from verify.logic.terms import Op, Term, Var
from verify.witness.evaluation.points import is_plain
from verify.witness.evaluation.scopes import Closure, Scope, unfolded
from verify.witness.evaluation.values import Value

MAX_ORDER = 40  # the fractions grow with every term, and twice this many terms are needed


def limit(sequence: Value) -> Fraction | None:
    """The limit of a(1), a(2), …, or None if there is none."""
    if not isinstance(sequence, Closure):
        raise Undecided("the sequence has no formula")
    order = _order_of(sequence.scope, sequence.term, ONE)
    if order > MAX_ORDER:
        raise Undecided("the recurrence is too long")
    terms = [sequence(Fraction(n)) for n in range(1, 2 * order + 2)]
    if any(type(term) is not Fraction for term in terms):
        raise Undecided("the terms are not fractions")
    steps = [after - before for before, after in pairwise(terms)]
    # The steps have the generating function numerator/denominator, in lowest terms.
    denominator = shortest_recurrence(steps)
    if not is_stable(denominator):
        return None
    numerator = [_convolved(denominator, steps, n) for n in range(len(denominator) - 1)]
    first: Fraction = terms[0]
    return first + sum(numerator, Fraction(0)) / sum(denominator)


def shortest_recurrence(terms: Sequence[Fraction]) -> list[Fraction]:
    """The shortest c with c[0] = 1 and Σ c[k]·terms[n − k] = 0, by Berlekamp and Massey."""
    current, previous = [Fraction(1)], [Fraction(1)]
    last_error, gap = Fraction(1), 1
    for n in range(len(terms)):
        if error := _convolved(current, terms, n):
            corrected = current + [Fraction(0)] * (gap + len(previous) - len(current))
            for k, coefficient in enumerate(previous):
                corrected[gap + k] -= error / last_error * coefficient
            if len(corrected) > len(current):
                previous, last_error, gap = current, error, 0
            current = corrected
        gap += 1
    return current


def is_stable(recurrence: Sequence[Fraction]) -> bool:
    """Whether every solution tends to 0, by the test of Schur and Cohn."""
    c = list(recurrence)
    while len(c) > 1:
        reflection = c[-1] / c[0]
        if abs(reflection) >= 1:
            return False
        c = [a - reflection * b for a, b in zip(c[:-1], c[:0:-1], strict=True)]
    return True


def _convolved(recurrence: Sequence[Fraction], terms: Sequence[Fraction], n: int) -> Fraction:
    return sum((c * terms[n - k] for k, c in enumerate(recurrence[: n + 1])), Fraction(0))


def _order_of(scope: Scope, sequence: Term, first: Fraction) -> int:
    n = fresh("n", REAL, sequence.free)
    if sequence.sort.parts != (REAL, REAL):
        raise Undecided("this is no sequence of numbers")
    return _order(scope, apply(sequence, n), n, first)


def _order(scope: Scope, term: Term, n: Var, first: Fraction) -> int:
    """A bound on the order of a recurrence in n, from `first` on, while the term has values."""
    scope.world.effort.spend(1)
    if n not in term.free:
        return 1
    if term is n:
        return 2
    match term := reduced(term):
        case Op("add" | "sub" | "neg", parts):
            return sum(_order(scope, part, n, first) for part in parts)
        case Op("mul", (left, right)):
            return _order(scope, left, n, first) * _order(scope, right, n, first)
        case Op("div", (numerator, divisor)) if n not in divisor.free:
            return _order(scope, numerator, n, first)
        case Op("pow", (base, exponent)) if n not in base.free and _is_shift(exponent, n):
            return 1
        case Op("sum", (low, high, terms)) if n not in low.free | terms.free and _is_shift(high, n):
            return _order_of_sums(scope, terms, scope.value(low), scope.bind(n, first).value(high))
        case Op("expected_reward", _):
            return _order(scope, unfolded(term), n, first)
        case Op("E", (law, function)) if n not in law.free:
            x = fresh("x", function.sort.parts[0], term.free)
            body = apply(function, x)
            scopes = (scope.bind(x, point) for point, _ in scope.value(law).atoms)
            return sum(_order(each, body, n, first) for each in scopes)
        case Op("E", (Op("law_after", (kernel, time, start)), function)):
            if n not in kernel.free | start.free | function.free and _is_shift(time, n):
                return _reachable(scope.value(kernel), scope.value(start))
    raise Undecided("the formula shows no linear recurrence")


def _order_of_sums(scope: Scope, terms: Term, low: Value, high: Value) -> int:
    """Of the sums up to high, high + 1, …: each step that leaves them empty adds an order."""
    if not (type(low) is type(high) is Fraction):
        raise Undecided("the limits of a sum are not known")
    first_added = max(low, high + 1)
    return _order_of(scope, terms, first_added) + int(first_added - high)


def _is_shift(term: Term, n: Var) -> bool:
    """Whether the term is n plus a constant."""
    match term:
        case Op("add" | "sub", (left, right)) if n not in right.free:
            return _is_shift(left, n)
        case Op("add", (left, right)) if n not in left.free:
            return _is_shift(right, n)
    return term is n


def _reachable(kernel: Value, start: Value) -> int:
    """The number of states that the chain can visit, which is the size of its transition matrix."""
    seen, pending = {start}, [start]
    while pending:
        state = pending.pop()
        if len(seen) > MAX_ORDER or not is_plain(state):
            raise Undecided("the chain does not stay among a few known states")
        following = {point for point, _ in kernel(state).atoms} - seen
        seen |= following
        pending += following
    return len(seen)
