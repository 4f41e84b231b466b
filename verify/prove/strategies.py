"""The strategies that are tried on a goal: in which order, when, and with what part of the time.

Every goal goes down `STRATEGIES`: each part of a claim (`search.py`), each step of a derivation
(`tactics/leaf.py`) and each hard step of a theorem about an algorithm (`theorems/`). A strategy
that makes goals of its own hands them its share as their budget. `ground.py` says what the efforts
of arithmetic are, and `moves.py` what each does in one case.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

from verify.deadline import Deadline
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.terms import Term
from verify.prove import abstraction, conics, induction, quotients, residues
from verify.prove.budget import Strategy, first_proof
from verify.prove.classes import is_property
from verify.prove.goal import Goal
from verify.prove.ground import Effort
from verify.prove.walks import has

Attempt: TypeAlias = Callable[[Goal, Deadline], Theorem | None]

# Shares of the time that is left: for an attempt that succeeds soon or not at all, for most, and
# for one that either fails at once or is very likely the one to succeed.
BRIEF, USUAL, LIKELY = 0.2, 0.45, 0.85
# Among more facts than this, a goal is first tried with few.
MANY_FACTS = 64
# Up to this many facts, or inequalities between points, leaving some out saves nothing.
MAX_FEW = 16
# A goal with one of these may be for the sympy oracle.
CLOSED_FORMS = ("sum", "tends", "converges", "lim", "series")


def prove(goal: Goal, budget: Deadline) -> Theorem | None:
    return first_proof(STRATEGIES, goal, budget)


def _arithmetic(effort: Effort, facts: Callable[[Goal], Sequence[Theorem] | None]) -> Attempt:
    return lambda goal, time: goal.prove_from(facts(goal) or (), effort, time)


def _from_the_nearest(goal: Goal, time: Deadline) -> Theorem | None:
    """Among very many facts, a plain goal mostly needs none, or the few that are about it."""
    near = [fact for fact in goal.known if not fact.conclusion.free.isdisjoint(goal.formula.free)]
    touched = goal.formula.free.union(*(fact.conclusion.free for fact in near))
    wider = [fact for fact in goal.known if fact.conclusion.free <= touched]
    choices: tuple[list[Theorem], ...] = ([], near[:MAX_FEW], near[-MAX_FEW:], wider)
    return next(filter(None, (goal.prove_from(facts, "quick", time) for facts in choices)), None)


def _from_the_last_steps(goal: Goal, time: Deadline) -> Theorem | None:
    def from_any_start(known: Sequence[Theorem], formula: Term) -> Theorem | None:
        return prove(Goal(normal(formula), lambda: known), time)

    points = abstraction.early_points(goal.formula)
    return abstraction.for_any(points, goal.known, goal.formula, from_any_start)


def _by_tactic(goal: Goal, time: Deadline) -> Theorem | None:
    return goal.claim and goal.claim.by_tactic(goal.formula, time)


def _in_closed_form(goal: Goal, time: Deadline) -> Theorem | None:
    from verify.prove import closed_forms

    claim = goal.claim
    return claim and closed_forms.prove(goal.formula, claim.conclusion, claim.by_tactic, time)


def _by_induction(effort: Effort, goal: Goal, time: Deadline) -> Theorem | None:
    each = (induction.prove(goal.known, goal.formula, n, time, effort) for n in goal.counters)
    return next(filter(None, each), None)


def _has_many_pairs(goal: Goal) -> bool:
    most = max(len(goal.few_pairs), len(goal.known) + MAX_FEW)
    return not goal.is_a_step and len(goal.all_pairs) > most


def _knows_more_than_is_named(goal: Goal) -> bool:
    return goal.is_a_step and len(goal.few_pairs) > len(goal.named or ())


def _again(name: str, wider: Callable[[Goal], Goal | None]) -> Iterator[Strategy[Goal]]:
    """`IN_FULL` once more, where the goal has a form with further facts."""

    def applies(strategy: Strategy[Goal], goal: Goal) -> object:
        return (other := wider(goal)) and strategy.applies(other)

    def attempt(strategy: Strategy[Goal], goal: Goal, time: Deadline) -> Theorem | None:
        return (other := wider(goal)) and strategy.attempt(other, time)

    for s in IN_FULL:
        yield Strategy(f"{s.name}, {name}", s.share, partial(applies, s), partial(attempt, s))


# Each row has a name, a share, when it applies, and below those the attempt.
# fmt: off

# A bound on a method is usually one semidefinite programme, so that is tried at once. Where its
# weights are too intricate, weaker inequalities or names for quotients may simplify them.
IN_FULL: tuple[Strategy[Goal], ...] = (
    Strategy("a name for a root", USUAL, lambda g: g.has_classes and conics.parameters(g.formula),
             lambda g, time: conics.prove(g.few_pairs, g.formula, time)),
    Strategy("squares first", USUAL, lambda g: g.joins_classes or (g.has_classes and g.quotients),
             _arithmetic("squares", lambda g: g.few_pairs)),
    Strategy("squares, classes apart", USUAL, lambda g: g.joins_classes,
             _arithmetic("squares", lambda g: g.with_classes("apart"))),
    Strategy("names for quotients", USUAL, lambda g: g.quotients,
             lambda g, time: quotients.prove(g.quotients, g.few_pairs, g.formula, time)),
    Strategy("squares, few pairs", LIKELY, lambda g: g.has_classes or _knows_more_than_is_named(g),
             _arithmetic("squares", lambda g: g.few_pairs)),
    Strategy("squares, all pairs", LIKELY, lambda g: g.has_classes,
             _arithmetic("squares", lambda g: g.all_pairs)),
    Strategy("full search, named facts", USUAL, _knows_more_than_is_named,
             _arithmetic("full", lambda g: g.named)),
    Strategy("full search, few pairs", USUAL, _has_many_pairs,
             _arithmetic("full", lambda g: g.few_pairs)),
    Strategy("full search", USUAL, lambda _: True,
             _arithmetic("full", lambda g: g.all_pairs)),
)

STRATEGIES: tuple[Strategy[Goal], ...] = (
    Strategy("last steps", BRIEF, lambda g: g.claim and abstraction.early_points(g.formula),
             _from_the_last_steps),
    Strategy("quick, nearest facts", USUAL, lambda g: g.claim and len(g.known) > MANY_FACTS,
             _from_the_nearest),
    Strategy("quick, no further variable", USUAL, lambda g: g.claim and g.is_about_numbers,
             _arithmetic("quick", lambda g: g.narrow)),
    Strategy("quick", USUAL, lambda g: g.claim,
             _arithmetic("quick", lambda g: g.known)),
    Strategy("arithmetic, named facts", BRIEF, lambda g: g.is_a_step,
             _arithmetic("normal", lambda g: g.named)),
    Strategy("arithmetic, cited claims", USUAL, lambda g: g.with_cited,
             _arithmetic("normal", lambda g: g.with_cited and g.with_cited.known)),
    Strategy("remainders", USUAL, lambda g: g.claim,
             lambda g, time: residues.prove(g.known, g.formula, time)),
    Strategy("quick, classes", USUAL, lambda g: g.claim and is_property(g.formula),
             _arithmetic("quick", lambda g: g.few_pairs)),
    Strategy("closed form", USUAL, lambda g: g.claim and has(g.formula, *CLOSED_FORMS),
             _in_closed_form),
    Strategy("tactic", LIKELY, lambda g: g.claim and (g.has_binders or is_property(g.formula)),
             _by_tactic),
    Strategy("arithmetic", USUAL, lambda g: g.is_a_step or g.counters,
             _arithmetic("normal", lambda g: g.known)),
    Strategy("induction", USUAL, lambda g: g.counters,
             partial(_by_induction, "normal")),
    *IN_FULL,
    *_again("step sizes", lambda g: g.with_step_sizes),
    *_again("cited claims", lambda g: g.with_cited),
    Strategy("tactic, lemmas", LIKELY, lambda g: g.claim and g.claim.lemmas and not g.has_binders,
             _by_tactic),
    Strategy("full induction", 1, lambda g: g.counters,
             partial(_by_induction, "full")),
)
# fmt: on
