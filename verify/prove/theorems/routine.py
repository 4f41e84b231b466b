"""Side conditions: an element is given, a point lies in a set, a divisor is not 0."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from verify.kernel.algorithms import DEFINED
from verify.kernel.facts import calculus
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.affine import affine, tidy
from verify.logic.programs import spine
from verify.logic.sorts import VEC
from verify.logic.terms import App, Lam, Op, Term, is_op, subterms
from verify.logic.vocabulary.arithmetic import integer
from verify.logic.vocabulary.functions import convex, differentiable
from verify.prove import interpolation
from verify.prove.rules import by_logic, show_each
from verify.prove.theorems import functions, measures
from verify.prove.theorems.algebra import linear, simplified
from verify.prove.theorems.elements import elements_in, is_flag, is_plain
from verify.prove.theorems.gathering import Gathering
from verify.prove.theorems.recurrences import first_given
from verify.prove.theorems.scope import Scope
from verify.prove.theorems.unfolding import Unfolding, definition
from verify.prove.walks import has, is_closed


def routine(scope: Scope, goal: Term) -> Theorem | None:
    if is_op(goal, "le", "lt") and all(map(scope.is_index, goal.args)):
        return scope.arithmetic(goal) if scope.excludes(~goal) else None
    if is_plain(goal) and not has(goal, "sum", "prod"):
        found = scope.arithmetic(goal)
        is_whole = goal.free <= scope.integers
        if found or (is_whole and is_op(goal, "eq", "or", "not") and _is_affine(scope, goal)):
            return found
        return scope.arithmetic(goal, () if is_whole else _signs(scope), "normal")
    if found := scope.by_rule(goal):
        return found
    if is_op(goal, convex.name, differentiable.name, *(r.symbol.name for r in functions.CLOSED)):
        return functions.membership(scope, goal)
    if tactic := measures.TACTICS.get(goal.name):
        return tactic(scope, goal) or _at_the_start(scope, goal)
    if isinstance(goal, App):
        found = None if is_flag(goal) else _member(scope, goal.function, goal.argument)
        return found or _at_the_start(scope, goal)
    if is_op(goal, "integer"):
        parts = show_each((integer(part) for part in affine(goal.args[0])), scope.side)
        return None if parts is None else scope.arithmetic(goal, parts)
    if is_op(goal, "le", "lt", "eq", "not", "or"):
        return _nearby(scope, goal) or _at_the_start(scope, goal)
    return None


def _is_affine(scope: Scope, goal: Term) -> bool:
    relations = [part for part in subterms(goal) if is_op(part, "le", "lt", "eq")]
    return all(scope.is_index(side) for relation in relations for side in relation.args)


def _signs(scope: Scope) -> list[Theorem]:
    """What the classes say of their constants."""
    found = interpolation.values_alone([*scope.facts.values()], Op("true"))
    return [theorem for theorem in found if is_plain(theorem.conclusion)]


def _nearby(scope: Scope, goal: Term) -> Theorem | None:
    """By arithmetic, from what the lines say of the goal's own elements."""
    if found := scope.arithmetic(goal):
        return found
    for depth in (None, 1) if elements_in(goal) else (None,):
        unfolding = Unfolding(scope, [goal], depth)
        if found := scope.by_rewriting(goal, unfolding, partial(_gathered, unfolding, goal)):
            return found
    return None


def _gathered(unfolding: Unfolding, goal: Term, written: Term) -> Theorem | None:
    scope, gathering = unfolding.scope, Gathering(unfolding, lemmas=False)
    gathering.about(written, before=[goal])
    for use in subterms(written):
        if is_op(use, "grad") and is_closed(use) and type(use.args[0]) is Lam:
            gathering.add(functions.gradient(scope, *use.args))
    return scope.arithmetic(written, gathering.facts.values(), "normal")


def _member(scope: Scope, region: Term, point: Term) -> Theorem | None:
    goal = region(point)
    if is_op(point, "project") and point.args[0] is region:
        found = scope.use(calculus.projection, region, point.args[1], point)
        return found and by_logic(goal, found)
    for fact in tuple(scope.facts):
        if is_op(fact, "minimises_on") and fact.args[1] is region and fact.args[2] is point:
            return scope.use("operators.minimiser_is_inside", *fact.args)
    if point.sort == VEC and (same := definition(scope, point)):
        return scope.by_rewriting(goal, {point: same}.get, scope.side)
    form = linear(point) if point.sort == VEC else {}
    if len(form) != 2:
        return None
    (x, weight), (y, _) = form.items()
    return scope.use("operators.on_a_segment", region, x, y, simplified(weight), point)


def _at_the_start(scope: Scope, goal: Term) -> Theorem | None:
    """An element is a starting value, or else one that a step gives."""
    for element in elements_in(goal):
        for index, first in _starts(scope, element):
            is_from_it = scope.is_index(index) and index.free and scope.excludes(index < first)
            if is_from_it and not any(map(scope.excludes, (index == first, index > first))):
                return scope.by_cases(goal, index, first, routine)
    return None


def _starts(scope: Scope, element: Term) -> Iterator[tuple[Term, Term]]:
    """Each index of the element, with a value at which no step gives it."""
    (head, indices), program = spine(element), scope.shared.program
    name = head.name.removesuffix(DEFINED)
    pieces = next((p for v, p in program.pieces.items() if v.name == name), []) if program else []
    for piece in pieces if len(pieces) > 1 else ():
        yield from ((index, normal(first)) for index, first in piece.step_for(indices)[1])
    if (line := scope.shared.updates.get(head.name)) and name not in scope.shared.names:
        yield indices[0], normal(tidy(first_given(line) - 1))
