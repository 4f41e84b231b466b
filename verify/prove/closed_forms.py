"""Goals about sums and limits that have a closed form, which the sympy oracle confirms."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from verify.deadline import Deadline
from verify.kernel import theorem as kernel
from verify.kernel.errors import KernelError
from verify.kernel.normal import normal
from verify.kernel.oracles.identities import Reading, Unreadable
from verify.kernel.theorem import Theorem
from verify.logic.terms import Op, Term, conjuncts, is_op
from verify.logic.vocabulary.logic import all_of, implies
from verify.prove import rules
from verify.prove.ground import prove_from
from verify.prove.walks import has
from verify.store import lemmas


def prove(
    goal: Term,
    conclusion: Term,
    prover: Callable[[Term, Deadline], Theorem | None],
    deadline: Deadline,
) -> Theorem | None:
    """`goal` is a part of `conclusion`, and `prover` shows the conditions of a closed form."""

    def show(condition: Term) -> Theorem | None:
        return prover(condition, deadline)

    of_sums = is_op(goal, "eq") and has(goal, "sum")
    if (of_sums or is_op(goal, "tends")) and (found := _confirmed(goal, show)):
        return found
    for equation, sequence, value, definitions in _stated_limits(conclusion):
        serves = goal is equation or goal is Op("converges", sequence)
        if serves and (tends := _confirmed(Op("tends", sequence, value), show)):
            unique = rules.instance(lemmas.theorem("theory:limits.limit_of"), sequence, value)
            return prove_from([tends, unique, *definitions], goal, deadline, effort="quick")
    return None


def _stated_limits(conclusion: Term) -> Iterator[tuple[Term, Term, Term, list[Theorem]]]:
    """The equations that give the value of a limit or series, which is needed before they are."""
    for equation in conjuncts(conclusion):
        for limit, value in (equation.args, equation.args[::-1]) if is_op(equation, "eq") else ():
            if is_op(limit, "lim"):
                yield equation, limit.args[0], value, []
            elif is_op(limit, "series"):
                definition = kernel.unfold(limit)
                yield equation, definition.conclusion.args[1].args[0], value, [definition]


def _confirmed(statement: Term, show: Callable[[Term], Theorem | None]) -> Theorem | None:
    try:
        reading = Reading(statement, closed_forms=True)
        if reading.time is None and not reading.vanishes_at_samples():
            return None
        guarded = kernel.consult("sympy", implies(all_of(*reading.conditions), statement))
    except (Unreadable, KernelError):
        return None
    shown = rules.show_each(map(normal, dict.fromkeys(reading.conditions)), show)
    return None if shown is None else rules.detach(guarded, *shown)
