"""From the lines of an algorithm to its theorem: what is tried, and in which order."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice, product
from typing import TypeAlias

from verify.deadline import Deadline
from verify.kernel import theorem as kernel
from verify.kernel.algorithms import OUTCOMES
from verify.kernel.obligation import Obligation, obligation
from verify.kernel.theorem import Theorem
from verify.logic.claims import Claim
from verify.logic.programs import program_of
from verify.logic.sorts import REAL
from verify.logic.substitution import apply
from verify.logic.terms import Lam, Op, Term, Var, is_op
from verify.logic.vocabulary.arithmetic import between
from verify.logic.vocabulary.logic import FALSE, forall
from verify.prove import rules
from verify.prove.theorems import (
    citing,
    expected,
    hints,
    induction,
    jensen,
    links,
    recurrences,
    restating,
    standing,
)
from verify.prove.theorems.hints import Hint
from verify.prove.theorems.induction import Induction
from verify.prove.theorems.routine import routine
from verify.prove.theorems.scope import Scope, Shared
from verify.prove.theorems.step import Step
from verify.prove.walks import has

Lemmas: TypeAlias = Sequence[tuple[Claim, Theorem]]


def prove(
    claim: Claim,
    task: Obligation,
    lemmas: Lemmas,
    deadline: Deadline,
    notes: list[str],
    offered: Callable[[], Lemmas] = tuple,
    *,
    plainly: bool = False,
) -> Theorem | None:
    """What is `offered` is asked for only if the plain attempts fail, or never if `plainly`."""
    program, declared = program_of(claim), frozenset(task.variables)
    scope = Scope(
        Shared(program, deadline, routine, expected.worked_out, notes, declared, task.conclusion)
    )
    scope.variables = declared
    for assumption in sorted(rules.assumptions(task), key=lambda t: t.conclusion.name != "integer"):
        scope.learn(assumption)
    if program:
        recurrences.adopt(scope, program)
        formulas = [task.conclusion, *(obligation(other).conclusion for other, _ in lemmas)]
        standing.establish(scope, program, moments=any(has(each, "E") for each in formulas))
    _knowing(scope, _applied(scope, lemmas))
    in_full = partial(_whole, offered=cache(lambda: _applied(scope, offered())))
    close = links.plainly if plainly else in_full
    found = _absurd(scope) if task.conclusion is FALSE else scope.show(task.conclusion, close)
    return found and rules.close(task, found)


def _applied(scope: Scope, lemmas: Lemmas) -> list[Hint]:
    return [h for claim, proof in lemmas for h in hints.applied(scope, obligation(claim), proof)]


def _knowing(scope: Scope, chosen: Sequence[Hint]) -> Scope:
    for hint in chosen:
        scope.learn(hint.rule(), is_lemma=True)
    return scope


def _whole(scope: Scope, goal: Term, offered: Callable[[], list[Hint]] = list) -> Theorem | None:
    """Searches with and without the hints share the time, so that no hint can stand in the way."""
    if found := links.plainly(scope, goal):
        return found
    spent = {_with_hints(scope, goal, offered()): 0.0, _attempts(scope, goal): 0.0}
    while spent:
        search, start = min(spent, key=spent.__getitem__), scope.deadline.clock()
        if not (results := [*islice(search, 1)]):
            del spent[search]
        elif results[0]:
            return results[0]
        else:
            spent[search] += scope.deadline.clock() - start
    return None


def _with_hints(scope: Scope, goal: Term, offered: list[Hint]) -> Iterator[Theorem | None]:
    if offered:
        yield from citing.attempts(scope, goal, hints.bounds(scope, offered), links.plainly)
        yield _knowing(scope.plus(), offered).show(goal, Step(depths=(None,)))
    if steps := hints.recurrences(scope, offered):
        yield from _attempts(_knowing(scope.plus(), steps), goal)


def _attempts(scope: Scope, goal: Term) -> Iterator[Theorem | None]:
    yield _term_by_term(scope, goal)
    relaxed, bounds = jensen.relaxed(scope, goal, _whole)
    inner = scope.plus(*bounds)
    for step, stronger in product(
        (Step(), Step(thorough=True)), restating.stronger(scope, goal, relaxed)
    ):
        if stronger is goal:
            yield from _by_steps(scope, goal, step)
            continue
        assumed = kernel.assume(stronger)
        last = inner.arithmetic(goal, [assumed, *restating.signs(scope, goal)], "normal")
        last = last or inner.plus(assumed).show(goal, step)
        cited = citing.attempts(inner, goal, [assumed], links.plainly)
        last = last or next(filter(None, cited), None)
        found = scope.show(stronger, links.plainly) if last and not step.thorough else None
        found = found or (last and next(filter(None, _by_steps(scope, stronger, step)), None))
        yield last and found and kernel.modus_ponens(kernel.discharge(stronger, last), found)
    if is_op(goal, "integrable"):
        yield _dominated(scope, goal)


def _term_by_term(scope: Scope, goal: Term) -> Theorem | None:
    """The greatest term of a range is below a bound that each is below."""
    match goal:
        case Op("le", (Op("greatest", (low, high, terms)), bound)):
            k = scope.fresh("k", REAL, goal)
            every = forall(k, apply(terms, k) <= bound, where=between(k, low, high))
            if each := scope.show(every, _whole):
                known, so_far = scope.plus(each), Lam(k, Op("greatest", low, k, terms) <= bound)
                return Induction(known, goal, k, Step()).along(so_far, low, high)(known, goal)
    return None


def _by_steps(scope: Scope, goal: Term, step: Step) -> Iterator[Theorem | None]:
    sizes = induction.sizes(scope, goal) if not is_op(goal, "integrable") else []
    is_local = not sizes or sizes[0] not in scope.shared.declared
    yield scope.show(goal, step if is_local else replace(step, depths=()))
    for size in sizes[:2]:
        yield from Induction(scope, goal, size, step).attempts()
    if not is_local:
        yield scope.show(goal, step)
    if not sizes and scope.shared.program:
        yield _at_the_first_step(scope).show(goal, replace(step, everything=True))


def _dominated(scope: Scope, goal: Term) -> Theorem | None:
    """A convex function of a mean is integrable, since Jensen's inequality bounds it."""
    if goal.args[1].sort.parts[1] != REAL:
        return None
    _, bounds = jensen.relaxed(scope, Op("E", *goal.args[:2]) <= 0, _whole)
    return scope.plus(*bounds).side(goal) if bounds else None


def _at_the_first_step(scope: Scope) -> Scope:
    """With what is assumed of the first step as plain facts."""
    outcome = scope.fresh("ω", OUTCOMES)
    inner = scope.plus()
    for rule in scope.rules:
        guards = (guard.args for guard in rule.guards if is_op(guard, "le"))
        lows = {k: low for low, k in guards if isinstance(k, Var)}
        first = lows | rule.at_outcome(outcome)
        is_assumed = not (rule.is_definition or rule.is_lemma) and first.keys() >= {*rule.holes}
        is_relation = is_op(rule.conclusion, "le", "lt", "eq", "not")
        if is_assumed and is_relation and (fact := rule.at(first, scope.side)):
            inner.learn(fact)
    return inner


def _absurd(scope: Scope) -> Theorem | None:
    inner = _at_the_first_step(scope)
    return Step(everything=True)(inner, FALSE) or Step(thorough=True, everything=True)(inner, FALSE)
