"""A step of a written proof, which mostly needs no induction."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from verify.kernel.theorem import Theorem
from verify.logic.terms import Term, is_op
from verify.prove.budget import Strategy, first_proof
from verify.prove.theorems import estimates, expected, summing
from verify.prove.theorems.scope import Scope, Tactic
from verify.prove.theorems.step import Step
from verify.prove.theorems.unfolding import Unfolding
from verify.prove.walks import has_vectors


def plainly(scope: Scope, goal: Term) -> Theorem | None:
    return first_proof(_STRATEGIES, (scope, goal), scope.deadline)


def _row(
    name: str, applies: Callable[[Term], object], tactic: Tactic
) -> Strategy[tuple[Scope, Term]]:
    """Each of these fails soon or limits its own searches, and so needs no share of the time."""
    return Strategy(name, 1, lambda task: applies(task[1]), lambda task, _: tactic(*task))


def _is_relation(goal: Term) -> bool:
    return is_op(goal, "le", "lt", "eq")


def _is_bound(goal: Term) -> bool:
    return is_op(goal, "le")


def _routinely(scope: Scope, goal: Term) -> Theorem | None:
    return scope.shared.routine(scope, goal)


def _written_out(scope: Scope, goal: Term) -> Theorem | None:
    return scope.by_rewriting(goal, Unfolding(scope, [goal], 0), scope.arithmetic)


_STRATEGIES = (
    _row(
        "a side condition", lambda goal: not (_is_relation(goal) and has_vectors(goal)), _routinely
    ),
    _row("arithmetic, with the steps written out", _is_relation, _written_out),
    _row("term by term", _is_relation, partial(summing.termwise, close=plainly)),
    _row(
        "a power is below an exponential",
        _is_bound,
        partial(estimates.by_an_exponential, close=plainly),
    ),
    _row("a common power cancels", _is_bound, partial(estimates.without_a_power, close=plainly)),
    _row("the usual bounds on a sum", _is_bound, partial(estimates.of_sums, close=plainly)),
    _row("the mean of a length", _is_relation, partial(expected.by_lengths, close=plainly)),
    _row("one step", _is_relation, Step(depths=(0,))),
)
