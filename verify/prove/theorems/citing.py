"""A bound as a multiple of an earlier one, and a rest that needs no idea. So are corollaries."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.kernel.theorem import Theorem
from verify.logic.affine import ONE
from verify.logic.terms import Num, Term, is_op, subterms
from verify.prove.rules import by_logic
from verify.prove.theorems.algebra import Linear, is_geometric, is_zero, simplified, times, written
from verify.prove.theorems.scope import Scope, Tactic
from verify.prove.theorems.summing import Surface, gap_of
from verify.prove.walks import has

MAX_TRIES = 3  # multiples of earlier bounds, those that leave least


def attempts(
    scope: Scope, goal: Term, facts: Sequence[Theorem], close: Tactic
) -> Iterator[Theorem | None]:
    if not (facts and is_op(goal, "le")):
        return
    surface = Surface(scope, goal)
    plain, same = scope.written(goal, surface)
    gap = gap_of(plain)
    options = [each for fact in facts for each in _multiples(gap, scope.rewritten(fact, surface))]
    options.sort(key=lambda option: len(option[2].keys() - gap.keys()) + len(option[2]))
    for option in options[:MAX_TRIES]:
        found = _with(scope, plain, *option, close)
        yield found and by_logic(goal, found, *same)


def _multiples(gap: Linear, fact: Theorem) -> Iterator[tuple[Theorem, Term, Linear]]:
    """Each factor with which some part of the goal cancels, and what is left of the goal."""
    own = gap_of(fact.conclusion)
    shared = [atom for atom in gap if atom in own and atom is not ONE]
    for ratio in dict.fromkeys(simplified(gap[atom] / own[atom]) for atom in shared):
        if any(map(is_geometric, subterms(ratio))):
            continue
        rest = {a: gap.get(a, Num(0)) - ratio * own.get(a, Num(0)) for a in (*gap, *own)}
        yield fact, ratio, {a: simplified(c) for a, c in rest.items() if not is_zero(c)}


def _with(
    scope: Scope, goal: Term, fact: Theorem, ratio: Term, rest: Linear, close: Tactic
) -> Theorem | None:
    small, large = fact.conclusion.args
    sign = scope.side(ratio >= 0) if is_op(fact.conclusion, "le") else fact
    scaled = sign and scope.arithmetic(ratio * (large - small) >= 0, [fact, sign], "normal")
    if scaled is None:
        return None
    facts, left = [scaled], dict[Term, Term]()
    equations = [formula for formula in scope.facts if is_op(formula, "eq")]
    for atom, weight in rest.items():  # which may vanish for the step size that is assumed
        is_tied = any(not weight.free.isdisjoint(each.free) for each in equations)
        zero = scope.side(weight == 0) if is_tied or has(weight, "sqrt") else None
        if zero := zero and scope.arithmetic(times(weight, atom) == 0, [zero], "normal"):
            facts.append(zero)
        else:
            left[atom] = weight
    found = scope.show(written(left) >= 0, close)
    return found and scope.arithmetic(goal, [*facts, found], "normal")
