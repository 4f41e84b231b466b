"""Sums whose terms change with the step: all by one factor, or one of them by a new entry."""

from __future__ import annotations

from collections.abc import Callable

from verify.kernel import theorem as kernel
from verify.kernel.facts import logic
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.substitution import apply
from verify.logic.terms import Lam, Term, Var, is_op, subterms
from verify.logic.vocabulary.analysis import summation
from verify.prove.rules import for_all
from verify.prove.theorems.scope import Scope, Tactic, lemma
from verify.prove.walks import is_closed

Definitions = Callable[[Scope, Term], Theorem | None]


def scaled(scope: Scope, total: Term, factor: Term, terms: Term, close: Tactic) -> Theorem | None:
    """`total == factor*sum(terms)`, if `close` shows that of each term."""
    (low, high, own), (inner, j, inside) = total.args, scope.at_an_index(*total.args)
    multiple = factor * apply(terms, j)
    if (each := close(inner, normal(apply(own, j) == multiple))) is None:
        return None
    always = for_all(each, j, inside)
    same = scope.use("sums.congruent", low, high, own, Lam(j, multiple), given=[always])
    out = scope.use("sums.of_multiple", low, high, factor, terms)
    goal = total == factor * summation(low, high, terms)
    return same and out and scope.arithmetic(goal, [same, out])


def of_a_table(scope: Scope, total: Term, defined: Definitions) -> Theorem | None:
    """A sum over a table that a step changes at one index, or that has one starting value."""
    inner, j, inside = scope.at_an_index(*total.args)
    body = normal(apply(total.args[2], j))
    for entry in (part for part in subterms(body) if j in part.free and is_closed(part)):
        given = defined(inner, entry)
        if given and (choice := _at_one_index(given.conclusion.args[1], j)):
            (i, rest), value = choice, given.conclusion.args[1]
            elsewhere = kernel.assume(normal(~(j == i)))
            cases = lemma(logic.conditional, *value.args)
            same = inner.arithmetic(entry == rest, [given, elsewhere, cases], "normal")
            each = same and inner.converted(body, {entry: same}.get)
            if each is None:
                return None
            always = for_all(each, j, inside, elsewhere.conclusion)
            values = (*total.args, Lam(j, each.conclusion.args[1]), i)
            return scope.use("steps.one_new_term", *values, given=[always])
        is_same = given and j not in given.conclusion.args[1].free
        if given and is_same and (each := inner.converted(body, {entry: given}.get)):
            always = for_all(each, j, inside)
            values = (*total.args, Lam(j, each.conclusion.args[1]))
            return scope.use("sums.congruent", *values, given=[always])
    return None


def _at_one_index(value: Term, j: Var) -> tuple[Term, Term] | None:
    """For `if(j == i, …, rest)`: the index i, and the rest."""
    if not is_op(value, "ite"):
        return None
    test, then, otherwise = value.args
    test, rest = (test.args[0], then) if is_op(test, "not") else (test, otherwise)
    others = [side for side in test.args if side is not j]
    is_one = is_op(test, "eq") and len(others) == 1 and j not in others[0].free
    return (others[0], rest) if is_one else None
