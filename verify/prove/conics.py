"""Roots of the form √(p + a²), with a parameter in a, such as the silver step sizes have.

With a name r for a + √(p + a²), the root is (r² + p)/2r and a is (r² − p)/2r. This is Euler's
substitution, after which the semidefinite search has no equation left between its parameters.
"""

from __future__ import annotations

from collections.abc import Sequence

from verify.deadline import Deadline
from verify.kernel import theorem as kernel
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.sorts import REAL
from verify.logic.terms import Num, Op, Term, is_op
from verify.prove.ground import prove_from
from verify.prove.rules import by_logic, for_all, unused
from verify.prove.walks import outside_binders


def parameters(goal: Term) -> list[Term]:
    """What could be named, if the goal has one root with a variable in it."""
    match [root for root in outside_binders("sqrt", goal) if root.free]:
        case [Op(_, (Op("add", parts),)) as root] if all(v.sort == REAL for v in root.free):
            squares = (p for p in parts if is_op(p, "pow") and p.args[1] is Num(2) and p.free)
            return [normal(square.args[0] + root) for square in squares]
    return []


def prove(premises: Sequence[Theorem], goal: Term, deadline: Deadline) -> Theorem | None:
    value = parameters(goal)[0]
    numbers = [t for t in premises if all(v.sort == REAL for v in t.conclusion.free)]
    if (positive := prove_from(numbers, Num(0) < value, deadline, effort="normal")) is None:
        return None
    name = unused("r", REAL, goal, premises)
    supposed = kernel.assume(normal((name == value) & (Num(0) < name)))
    facts = [by_logic(part, supposed) for part in supposed.conclusion.args]
    found = prove_from([*premises, *facts], goal, deadline, effort="squares")
    same = found and prove_from([], value == value, deadline, effort="quick")
    if not (found and same):
        return None
    general = for_all(found, name, supposed.conclusion)
    return by_logic(goal, kernel.specialise(general, value), same, positive)
