"""Proofs without quantifier reasoning: case splits, arithmetic and facts about the atoms."""

from __future__ import annotations

from collections.abc import Sequence

from verify.kernel import theorem as kernel
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.language.substitution import fresh, replaced
from verify.language.terms import Term, Var, is_op, subterms
from verify.search import rules
from verify.search.arithmetic.laurent import Unliftable
from verify.search.atoms.catalogue import Catalogue
from verify.search.atoms.hints import Hint
from verify.search.atoms.inventory import Inventory
from verify.search.deadline import Deadline
from verify.search.simplex import Stalled
from verify.search.splitting import Tree
from verify.search.strategy import Effort, Strategy

__all__ = ["Effort", "prove_from"]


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
    try:
        tree = Tree((goal, False), [Hint.of(premise) for premise in premises])
        inventory = Inventory(tree.algebra, goal, [premise.conclusion for premise in premises])
        closed = tree.search(Strategy(tree, Catalogue(inventory), effort, deadline).choose)
    except (Unliftable, Stalled):
        return None
    if closed is not None:
        used = [hint.prove() for hint, bit in tree.hints if bit & closed.reasons]
        return kernel.certify(used, goal, closed.certificate)
    doubtful = [
        term
        for term in subterms(*inventory.formulas, under_binders=False)
        if is_op(term, "div")
        and tree.node.linear.vanishing & tree.algebra.divisors.get(term, set())
    ]
    return _whatever(doubtful, premises, goal, deadline, effort) if doubtful else None


def _whatever(
    quotients: Sequence[Term],
    premises: Sequence[Theorem],
    goal: Term,
    deadline: Deadline,
    effort: Effort,
) -> Theorem | None:
    """A quotient whose divisor may be zero still has some value: prove the goal for any."""
    taken = set(goal.free).union(*(premise.conclusion.free for premise in premises))
    names: dict[Term, Var] = {}
    for quotient in quotients:
        names[quotient] = fresh(f"quotient{len(names)}", quotient.sort, taken)
    general = {normal(replaced(premise.conclusion, names)): premise for premise in premises}
    found = prove_from(
        [*map(kernel.assume, general)], replaced(goal, names), deadline, effort=effort
    )
    if found is None:
        return None
    used = [formula for formula in general if formula in found.hypotheses]
    for formula in reversed(used):
        found = kernel.discharge(formula, found)
    for name in reversed(names.values()):
        found = kernel.generalise(name, found)
    return rules.by_logic(goal, kernel.specialise(found, *names), *(general[f] for f in used))
