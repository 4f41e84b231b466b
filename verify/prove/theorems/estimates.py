"""The usual bounds on sums and powers that no comparison of terms gives."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.affine import ONE, affine, tidy
from verify.logic.sorts import REAL
from verify.logic.substitution import apply, replaced
from verify.logic.terms import Lam, Term, is_op, subterms
from verify.logic.vocabulary.analysis import summation
from verify.logic.vocabulary.arithmetic import norm
from verify.prove.theorems import functions, summing
from verify.prove.theorems.algebra import (
    factored,
    is_geometric,
    linear,
    simplified,
    written,
)
from verify.prove.theorems.elements import is_plain
from verify.prove.theorems.scope import Scope, Tactic
from verify.prove.theorems.unfolding import Unfolding


def of_sums(scope: Scope, goal: Term, close: Tactic) -> Theorem | None:
    return next(filter(None, _of_sums(scope, goal, close)), None)


def _of_sums(scope: Scope, goal: Term, close: Tactic) -> Iterator[Theorem | None]:
    gap = summing.gap_of(goal)
    j = scope.fresh("j", REAL, goal)
    for total in (atom for atom in gap if is_op(atom, "sum")):
        summand = normal(apply(total.args[2], j))
        for length in (atom for atom in gap if is_op(atom, "norm") and is_op(summand, "norm")):
            whole = normal(summation(*total.args[:2], Lam(j, summand.args[0])))
            ratio = simplified(-gap[total] / gap[length])
            facts = _triangle(scope, length.args[0], ratio, whole, close)
            yield scope.arithmetic(goal, facts, "normal") if facts else None
        if is_plain(summand) and (bound := _inverse_squares(scope, total, Lam(j, summand), close)):
            yield scope.arithmetic(goal, [bound], "normal")


def by_an_exponential(scope: Scope, goal: Term, close: Tactic) -> Theorem | None:
    """A power that counts against the goal is at most an exponential, by 1 + a ≤ eᵃ."""
    parts = [*subterms(goal, under_binders=False)]
    power = next(filter(is_geometric, parts), None)
    upper = next((p for p in parts if is_op(p, "exp")), None)
    if power is None or upper is None or not is_plain(power * upper):
        return None
    form = linear(goal.args[0] - goal.args[1], lambda part: power in set(subterms(part)))
    first = scope.use("folds.below_exp", *power.args) if form.keys() <= {power, ONE} else None
    order = first and scope.side(first.conclusion.args[1].args[0] <= upper.args[0])
    below = first and order and scope.arithmetic(power <= upper, [first, order], "normal")
    rest = normal(replaced(goal, {power: upper}))
    shown = below and scope.show((form[power] >= 0) & rest, close)
    return below and shown and scope.arithmetic(goal, [below, shown], "normal")


def without_a_power(scope: Scope, goal: Term, close: Tactic) -> Theorem | None:
    """A power that multiplies both sides is cancelled."""

    def cancelled(shorter: Term) -> Theorem | None:
        gap = summing.gap_of(shorter)
        for power in (p for p in subterms(shorter) if is_geometric(p)):
            rest = written({atom: weight / power for atom, weight in gap.items()})
            if power not in set(subterms(rest)) and (sign := scope.side(power >= 0)):
                found = scope.show(rest >= 0, close)
                both = found and scope.arithmetic(power * rest >= 0, [found, sign], "normal")
                return both and scope.arithmetic(shorter, [both])
        return None

    has_powers = any(map(is_geometric, subterms(goal, under_binders=False)))
    return (
        scope.by_rewriting(goal, Unfolding(scope, [goal], None), cancelled) if has_powers else None
    )


def _triangle(scope: Scope, vector: Term, ratio: Term, whole: Term, close: Tactic) -> list[Theorem]:
    """A vector that is a multiple of a sum is no longer than its terms together."""

    def gradient(term: Term) -> Theorem | None:
        is_written = is_op(term, "grad") and type(term.args[0]) is Lam
        found = functions.gradient(scope, *term.args) if is_written else None
        return found and functions.equation_in(found)

    same = scope.by_rewriting(
        normal(vector == ratio * whole), gradient, lambda goal: summing.termwise(scope, goal, close)
    )
    scaled = same and scope.arithmetic(norm(ratio * whole) == ratio * norm(whole), [], "normal")
    bound = scaled and scope.use("sums.triangle", *whole.args)
    return [same, scaled, bound] if same and scaled and bound else []


def _inverse_squares(scope: Scope, total: Term, terms: Lam, close: Tactic) -> Theorem | None:
    """Terms c/(j + a)² add up to a bounded sum, which is too loose a claim for an induction."""
    moving = [(f, n) for f, n in factored(terms.body)[1].items() if terms.variable in f.free]
    if len(moving) != 1 or moving[0][1] != -2 or affine(moving[0][0]).get(terms.variable) != 1:
        return None
    base = moving[0][0]
    offset, weight = normal(tidy(base - terms.variable)), simplified(terms.body * base**2)
    bound = scope.use("sums.inverse_squares", *total.args[:2], offset)
    if bound is None:
        return None
    plain, limit = bound.conclusion.args
    same = summing.termwise(scope, normal(total == weight * plain), close)
    return same and scope.arithmetic(total <= weight * limit, [same, bound], "normal")
