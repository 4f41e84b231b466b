"""Proofs without quantifier reasoning: case splits, arithmetic and facts about the atoms."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from verify.deadline import Deadline
from verify.kernel import theorem as kernel
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.language.holes import holes_in
from verify.logic.terms import Term
from verify.prove import abstraction
from verify.prove.arithmetic.laurent import Unliftable
from verify.prove.atoms.catalogue import Catalogue
from verify.prove.atoms.hints import Hint
from verify.prove.atoms.inventory import Inventory
from verify.prove.moves import Effort, Moves
from verify.prove.simplex import Stalled
from verify.prove.splitting import Tree
from verify.prove.walks import outside_binders

__all__ = ["SIDE_STEPS", "Effort", "prove_from"]

# The work that a side condition may take: about a second's. One that holds needs far less.
SIDE_STEPS = 6000


def prove_from(
    premises: Sequence[Theorem], goal: Term, deadline: Deadline, *, effort: Effort = "full"
) -> Theorem | None:
    """A theorem of the goal that rests only on the premises that it needs.

    Quantified formulas and predicates are taken whole. "quick" suits side conditions, "normal"
    adds the classical inequalities and more products, and "full" adds semidefinite programming.
    "squares" goes straight to that, with only the definitions of the atoms.
    The result depends on the deadline only in that the search stops there.
    """
    goal = normal(goal)
    for premise in premises:
        if premise.conclusion is goal:
            return premise
    if effort in ("normal", "full") and holes_in(goal):
        from verify.prove.sdp.holes.survey import end_if_measured

        end_if_measured()  # only the squares can say what a hole has to be, and they come first
        effort = "squares" if effort == "full" else effort
    try:
        tree = Tree((goal, False), [Hint.of(premise) for premise in premises])
        inventory = Inventory(tree.algebra, goal, [premise.conclusion for premise in premises])
        closed = tree.search(Moves(tree, Catalogue(inventory), effort, deadline).choose)
    except (Unliftable, Stalled):
        return None
    if closed is not None:
        used = [hint.prove() for hint, bit in tree.hints if bit & closed.reasons]
        return kernel.certify(used, goal, closed.certificate)
    doubtful = [
        term
        for term in outside_binders("div", *inventory.formulas)
        if tree.node.linear.vanishing & tree.algebra.divisors.get(term, set())
    ]
    if not doubtful:
        return None
    # A quotient whose divisor may be zero still has some value: prove the goal for any.
    again = partial(prove_from, deadline=deadline, effort=effort)
    return abstraction.for_any(doubtful, premises, goal, again)
