"""The strategies that are tried on a goal: in which order, when, and with what part of the time.

Every goal goes down `STRATEGIES`: each part of a claim (`search.py`), each step of a derivation
(`tactics/leaf.py`) and each hard step of a theorem about an algorithm (`theorems/`). A strategy
that makes goals of its own hands them its share as their budget. `moves.py` says what the efforts
of arithmetic are.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from verify.deadline import Deadline
from verify.kernel.theorem import Theorem
from verify.logic.terms import is_op, subterms
from verify.prove import classes, conics, induction, quotients, residues
from verify.prove.budget import Strategy, first_proof
from verify.prove.goal import Goal
from verify.prove.ground import Effort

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


def _by_residues(goal: Goal, time: Deadline) -> Theorem | None:
    return residues.prove(goal.known, goal.formula, time)


def _by_tactic(goal: Goal, time: Deadline) -> Theorem | None:
    return goal.claim and goal.claim.by_tactic(goal.formula, time)


def _in_closed_form(goal: Goal, time: Deadline) -> Theorem | None:
    from verify.prove import closed_forms

    claim = goal.claim
    return claim and closed_forms.prove(goal.formula, claim.conclusion, claim.by_tactic, time)


def _by_induction(effort: Effort, goal: Goal, time: Deadline) -> Theorem | None:
    each = (induction.prove(goal.known, goal.formula, n, time, effort) for n in goal.counters)
    return next(filter(None, each), None)


def _by_eulers_substitution(goal: Goal, time: Deadline) -> Theorem | None:
    return conics.prove(goal.few_pairs, goal.formula, time)


def _by_naming_quotients(goal: Goal, time: Deadline) -> Theorem | None:
    return quotients.prove(goal.quotients, goal.few_pairs, goal.formula, time)


def _has_many_pairs(goal: Goal) -> bool:
    return len(goal.all_pairs) > max(len(goal.few_pairs), len(goal.known) + MAX_FEW)


def _knows_more_than_is_named(goal: Goal) -> bool:
    return goal.named is not None and len(goal.few_pairs) > len(goal.named)


def _again(wider: Callable[[Goal], Goal | None]) -> Iterator[Strategy[Goal]]:
    """`IN_FULL` once more, where the goal has a form with further facts."""

    def applies(strategy: Strategy[Goal], goal: Goal) -> object:
        return (other := wider(goal)) and strategy.applies(other)

    def attempt(strategy: Strategy[Goal], goal: Goal, time: Deadline) -> Theorem | None:
        return (other := wider(goal)) and strategy.attempt(other, time)

    return (replace(s, applies=partial(applies, s), attempt=partial(attempt, s)) for s in IN_FULL)


# A bound on a method is usually one semidefinite programme, so that is tried at once. Where its
# weights are too intricate, weaker inequalities or names for quotients may simplify them.
IN_FULL: tuple[Strategy[Goal], ...] = (
    Strategy(
        "Euler's substitution for a root",
        USUAL,
        lambda goal: goal.has_classes and conics.parameter(goal.formula) is not None,
        _by_eulers_substitution,
    ),
    Strategy(
        "squares, ahead of their simpler forms",
        USUAL,
        lambda goal: goal.has_classes and (goal.joins_classes or goal.quotients),
        _arithmetic("squares", lambda goal: goal.few_pairs),
    ),
    Strategy(
        "squares, with each class by itself",
        USUAL,
        lambda goal: goal.joins_classes,
        _arithmetic("squares", lambda goal: goal.classes_apart),
    ),
    Strategy("names for quotients", USUAL, lambda goal: goal.quotients, _by_naming_quotients),
    Strategy(
        "squares, with few pairs of points",
        LIKELY,
        lambda goal: goal.has_classes or _knows_more_than_is_named(goal),
        _arithmetic("squares", lambda goal: goal.few_pairs),
    ),
    Strategy(
        "squares, with all pairs of points",
        LIKELY,
        lambda goal: goal.has_classes,
        _arithmetic("squares", lambda goal: goal.all_pairs),
    ),
    Strategy(
        "the full search, with the named facts",
        USUAL,
        _knows_more_than_is_named,
        _arithmetic("full", lambda goal: goal.named),
    ),
    Strategy(
        "the full search, with few pairs of points",
        USUAL,
        lambda goal: goal.named is None and _has_many_pairs(goal),
        _arithmetic("full", lambda goal: goal.few_pairs),
    ),
    Strategy(
        "the full search", USUAL, lambda _: True, _arithmetic("full", lambda goal: goal.all_pairs)
    ),
)

STRATEGIES: tuple[Strategy[Goal], ...] = (
    Strategy(
        "quick arithmetic, with the nearest facts",
        USUAL,
        lambda goal: goal.claim and len(goal.known) > MANY_FACTS,
        _from_the_nearest,
    ),
    Strategy(
        "quick arithmetic, with no further variable",
        USUAL,
        lambda goal: goal.claim and goal.is_about_numbers,
        _arithmetic("quick", lambda goal: goal.narrow),
    ),
    Strategy(
        "quick arithmetic",
        USUAL,
        lambda goal: goal.claim,
        _arithmetic("quick", lambda goal: goal.known),
    ),
    Strategy(
        "arithmetic, with the named facts",
        BRIEF,
        lambda goal: goal.named is not None,
        _arithmetic("normal", lambda goal: goal.named),
    ),
    Strategy(
        "arithmetic, with all that a step knows",
        BRIEF,
        lambda goal: goal.named is not None,
        _arithmetic("normal", lambda goal: goal.known),
    ),
    Strategy(
        "arithmetic, with the cited claims",
        USUAL,
        lambda goal: goal.with_cited,
        _arithmetic("normal", lambda goal: goal.with_cited and goal.with_cited.known),
    ),
    Strategy("remainders of integers", USUAL, lambda goal: goal.claim, _by_residues),
    Strategy(
        "what the classes imply",
        USUAL,
        lambda goal: goal.claim and classes.is_property(goal.formula),
        _arithmetic("quick", lambda goal: goal.few_pairs),
    ),
    Strategy(
        "a closed form",
        USUAL,
        lambda goal: goal.claim and any(is_op(t, *CLOSED_FORMS) for t in subterms(goal.formula)),
        _in_closed_form,
    ),
    Strategy(
        "the tactic, to go under binders",
        LIKELY,
        lambda goal: goal.claim and (goal.has_binders or classes.is_property(goal.formula)),
        _by_tactic,
    ),
    Strategy(
        "arithmetic, ahead of induction",
        USUAL,
        lambda goal: goal.counters,
        _arithmetic("normal", lambda goal: goal.known),
    ),
    Strategy("induction", USUAL, lambda goal: goal.counters, partial(_by_induction, "normal")),
    *IN_FULL,
    *_again(lambda goal: goal.with_step_sizes),
    *_again(lambda goal: goal.with_cited),
    Strategy(
        "the tactic, to match the cited claims",
        LIKELY,
        lambda goal: goal.claim and goal.claim.has_lemmas and not goal.has_binders,
        _by_tactic,
    ),
    Strategy("induction in full", 1, lambda goal: goal.counters, partial(_by_induction, "full")),
)
