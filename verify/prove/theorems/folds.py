"""What bounds a sum or a least term, since it bounds each of the terms."""

from __future__ import annotations

from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply, replaced
from verify.logic.terms import App, Term, is_op
from verify.logic.vocabulary.arithmetic import norm
from verify.prove import interpolation
from verify.prove.rules import for_all
from verify.prove.theorems.algebra import linear, linear_in
from verify.prove.theorems.elements import is_plain
from verify.prove.theorems.scope import Scope
from verify.prove.walks import has_vectors

# The bound on one fold may need that on another, and no more.
MAX_NESTING = 2


def bound(scope: Scope, fold: Term) -> Theorem | None:
    """From below for numbers, and on the length for vectors."""
    shared = scope.shared
    is_busy = fold in shared.signing or len(shared.signing) >= MAX_NESTING
    if is_busy or fold in shared.unsigned or fold.name == "greatest":
        return None
    shared.signing.add(fold)
    found = _below(scope, fold) if fold.sort == REAL else _length(scope, fold)
    shared.signing.remove(fold)
    if not (found or shared.signing):
        shared.unsigned.add(fold)
    return found


def _below(scope: Scope, fold: Term) -> Theorem | None:
    j = scope.fresh("j", REAL, fold)
    summand = normal(apply(fold.args[2], j))
    # The values of functions, and inner products, have no sign of their own.
    atoms = linear(summand, lambda part: not is_plain(part))
    if any(is_op(a, "dot", "E") or (isinstance(a, App) and a.argument.sort == VEC) for a in atoms):
        return _floor(scope, fold) if fold.name == "least" else None
    if fold.name == "least":
        return scope.use("folds.least_is_above", *fold.args, 0)
    if is_op(summand, "pow") and summand.args[1] is j and j not in summand.args[0].free:
        return scope.use("sums.geometric", *fold.args[:2], summand.args[0])
    found = scope.use("sums.nonnegative", *fold.args)
    is_of_numbers = found and not has_vectors(summand)
    return (scope.use("folds.positive_sum", *fold.args) if is_of_numbers else None) or found


def _floor(scope: Scope, least: Term) -> Theorem | None:
    """With each part of the term at a lower bound: a function's minimum, or one that is assumed."""
    inner, j, inside = scope.at_an_index(*least.args)
    summand = normal(apply(least.args[2], j))
    known = interpolation.values_alone([*scope.facts.values()], summand >= 0)
    known += [fact for atom in linear_in(j, summand) for fact in inner.bounds(atom, side=1)]
    pairs = (fact.conclusion.args for fact in known if is_op(fact.conclusion, "le"))
    floors = {large: small for small, large in pairs if j in large.free - small.free}
    floor = normal(replaced(summand, floors))
    each = None if j in floor.free else inner.arithmetic(floor <= summand, known)
    given = [for_all(each, j, inside)] if each else []
    return each and scope.use("folds.least_is_above", *least.args, floor, given=given)


def _length(scope: Scope, total: Term) -> Theorem | None:
    inner, j, _ = scope.at_an_index(*total.args)
    for fact in inner.bounds(normal(norm(apply(total.args[2], j)))):
        if j not in (size := fact.conclusion.args[1]).free:
            return scope.use("folds.bounded_sum", *total.args, size)
    return None
