"""Finite decision processes: rewards, actions, contracting policies and value functions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import combinations

from verify.logic.sorts import Sort
from verify.logic.terms import App, Op, Term, Var, is_op, subterms
from verify.models import mdp, measures, scalars
from verify.models.construction import patterns
from verify.models.construction.draft import Draft, Unmet
from verify.models.construction.recipes import Recipe, Request
from verify.models.ranges import End, Range
from verify.models.scalars import ONE, ZERO
from verify.witness.evaluation import FiniteSpace, Law, Point, Table, Value
from verify.witness.evaluation.laws import wasserstein
from verify.witness.evaluation.points import distance

BELLMAN_STEPS = 3  # at most, on the way up from the least value function


def _points(draft: Draft, sort: Sort) -> tuple[Point, ...]:
    space = draft.meaning(sort)
    if not isinstance(space, FiniteSpace):
        raise Unmet("a decision process is only made on a finite space")
    return space.points


def _table(points: Sequence[Point], results: Iterable[Value]) -> Table:
    entries = tuple(zip(points, results, strict=True))
    return Table(entries, entries[0][1])


def _any_law(draft: Draft, states: Sequence[Point]) -> Law:
    return measures.finite_law(draft.tape, lambda: draft.tape.pick(states))


def actions(request: Request) -> Recipe | None:
    """Any laws, among which are those that a condition ∀x ∃u. σ(x) = move(x, u) asks for."""
    move, own = request.variable, request.about("discrete_actions")
    if not own:
        return None
    policies = {}
    for condition in request.conditions:
        match patterns.inside(condition):
            case Op("eq", (App(Var() as policy, x), App(App(function, y), _))):
                if function is move and x is y:
                    policies[condition] = policy

    def make(draft: Draft) -> Value:
        states, indices = _points(draft, move.sort.parts[0]), move.sort.parts[1].parts[0]
        choices, offered = _points(draft, indices), []
        for state in states:
            laws = [_any_law(draft, states) for _ in choices]
            for policy in policies.values():
                laws[draft.tape.below(len(laws))] = draft.value(policy)(state)
            offered.append(_table(choices, laws))
        return _table(states, offered)

    return Recipe(make, [*own, *policies])


def policy(request: Request) -> Recipe | None:
    """Any kernel, mixed with a constant one until W(1, σ(x), σ(y)) ≤ c·d(x, y) if that is asked."""
    kernel, own = request.variable, request.about("all_discrete")
    if not own:
        return None
    rates = {}
    for condition in request.conditions:
        match patterns.inside(condition):
            case Op("le", (Op("W", _), Op("mul", (Var() as rate, Op("dist", _))))):
                rates[condition] = rate
    moments = [c for c in request.conditions if is_op(patterns.inside(c), "moment")]

    def make(draft: Draft) -> Value:
        states = _points(draft, kernel.sort.parts[1].parts[0])
        laws = {state: _any_law(draft, states) for state in _points(draft, kernel.sort.parts[0])}
        for rate in rates.values():
            kept = _factor(laws, lambda X, Y: wasserstein(ONE, X, Y), draft.value(rate))
            rest = _any_law(draft, states)
            laws = {x: measures.mixture([(X, kept), (rest, 1 - kept)]) for x, X in laws.items()}
        return _table(list(laws), laws.values())

    return Recipe(make, [*own, *rates, *moments])


def _factor(
    images: dict[Point, Value], gap: Callable[[Value, Value], Fraction], constant: Fraction
) -> Fraction:
    """By how much the gaps between images have to shrink for a map to have this constant."""
    slopes = (gap(images[x], images[y]) / distance(x, y) for x, y in combinations(images, 2))
    steepest: Fraction = max(slopes, default=ZERO)
    return constant / steepest if steepest > constant else ONE


def values(request: Request) -> Recipe | None:
    """A function within bounds: Lipschitz, below another, or fixed or raised by an operator."""
    unknown, own = request.variable, request.about("within")
    if not own:
        return None
    for condition in request.conditions:
        if is_op(condition, "eq") or _raises(condition, unknown):
            for term in subterms(condition):
                if is_op(term, "bellman") and term.args[3] is unknown:
                    return _of_a_process(own[0], condition, term)
    slopes, ceilings = request.about("lipschitz"), {}
    for condition in request.conditions:
        match patterns.inside(condition):
            case Op("le", (App(function, x), App(Var() as ceiling, y))):
                if function is unknown and x is y:
                    ceilings[condition] = ceiling

    def make(draft: Draft) -> Value:
        low, high = map(draft.value, own[0].args[1:])
        states = _points(draft, unknown.sort.parts[0])
        made = {x: scalars.real_in(draft.tape, Range(End(low), End(high))) for x in states}
        for slope in slopes:
            factor = _factor(made, lambda s, t: abs(s - t), draft.value(slope.args[1]))
            made = {x: made[states[0]] + factor * (made[x] - made[states[0]]) for x in states}
        for ceiling in map(draft.value, ceilings.values()):
            made = {x: min(made[x], ceiling(x)) for x in states}
        return _table(states, made.values())

    return Recipe(make, [own[0], *slopes, *ceilings])


def _raises(condition: Term, unknown: Var) -> bool:
    match patterns.inside(condition):
        case Op("le", (App(function, _), Op("bellman", _))):
            return function is unknown
    return False


def _of_a_process(bounds: Term, condition: Term, backup: Term) -> Recipe:
    """The optimal value, or a function on the way up to it from below or from a policy's value."""

    def make(draft: Draft) -> Value:
        tape, (move, reward, discount) = draft.tape, map(draft.value, backup.args[:3])
        domain, family = backup.args[0].sort.parts
        states, choices = _points(draft, domain), _points(draft, family.parts[0])

        def row(law: Law) -> mdp.Row:
            return tuple(dict(law.atoms).get(state, ZERO) for state in states)

        process = mdp.Process(
            tuple(map(reward, states)),
            tuple(tuple(row(move(state)(choice)) for choice in choices) for state in states),
        )
        if is_op(condition, "eq"):
            if not 0 <= discount < 1:
                raise Unmet("only a discount below 1 gives a value")
            return _table(states, process.optimal_value(discount))
        made = (draft.value(bounds.args[1]),) * len(states)
        if tape.one_in(2):
            made = process.discounted_value(
                tuple(tape.below(len(choices)) for _ in states), discount
            )
        for _ in range(tape.below(BELLMAN_STEPS)):
            made = process.bellman(discount, made)
        return _table(states, made)

    return Recipe(make, [bounds, condition])
