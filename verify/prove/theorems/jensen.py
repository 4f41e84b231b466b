"""A convex function of a weighted mean of the steps is at most the mean of its values."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel import theorem as kernel
from verify.kernel.algorithms import OUTCOMES
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.affine import ONE
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply, replaced
from verify.logic.terms import Lam, Op, Term, is_op, subterms
from verify.logic.vocabulary.analysis import summation
from verify.prove.theorems.algebra import is_heavy, linear, simplified
from verify.prove.theorems.scope import Scope, Tactic
from verify.prove.walks import is_closed


def relaxed(scope: Scope, goal: Term, close: Tactic) -> tuple[Term, list[Theorem]]:
    """A goal with sums of values on its left, and the bounds that lead back to the given one."""
    if not is_op(goal, "le", "lt"):
        return goal, []
    outcome = scope.fresh("ω", OUTCOMES, goal)
    bounds: list[Theorem] = []

    def bounded(term: Term) -> Term:
        changes: dict[Term, Term] = {}
        for atom in linear(term, is_heavy):
            if is_op(atom, "E"):
                body = normal(apply(atom.args[1], outcome))
                changes[atom] = normal(Op("E", atom.args[0], Lam(outcome, bounded(body))))
            elif found := next(filter(None, _bounds(scope, atom, close)), None):
                changes[atom] = found.conclusion.args[1]
                bounds.append(kernel.generalise(outcome, found) if outcome in atom.free else found)
        return normal(replaced(term, changes))

    return Op(goal.name, bounded(goal.args[0]), goal.args[1]), bounds


def _bounds(scope: Scope, atom: Term, close: Tactic) -> Iterator[Theorem | None]:
    for point in reversed([p for p in subterms(atom) if p.sort == VEC and is_closed(p)]):
        form = linear(point)
        if len(form) != 1 or not is_op(total := next(iter(form)), "sum") or is_op(atom, "dot"):
            continue
        low, high, terms = total.args
        j, w = scope.fresh("j", REAL, atom), scope.fresh("w", VEC, atom)
        summand = linear(normal(apply(terms, j)))
        x, weight = next(iter(summand.items())) if len(summand) == 1 else (apply(terms, j), ONE)
        if total in set(subterms(function := Lam(w, replaced(atom, {point: w})))):
            return
        weights = normal(summation(low, high, Lam(j, weight)))
        whole = scope.side(form[total] * weights == 1)
        if not whole and (closed := scope.show(weights == simplified(1 / form[total]), close)):
            whole = scope.arithmetic(form[total] * weights == 1, [closed], "normal")
        values = (function, low, high, Lam(j, weight), Lam(j, x), terms, form[total], point)
        found = whole and scope.use("folds.jensen", *values, given=[whole])
        if found and weight is ONE:
            same = scope.use("sums.of_multiple", low, high, ONE, Lam(j, function(x)))
            bound = form[total] * summation(low, high, Lam(j, function(x)))
            found = same and scope.arithmetic(atom <= bound, [found, same])
        yield found
        return
