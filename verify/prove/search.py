"""Proving a claim from its statement alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

from verify.deadline import Deadline
from verify.kernel import theorem as kernel
from verify.kernel.obligation import Obligation, obligation
from verify.kernel.theorem import Theorem
from verify.logic.claims import Claim
from verify.logic.programs import program_of
from verify.logic.sorts import BOOL, REAL, VEC, Fun
from verify.logic.terms import Lam, Term, Var, conjuncts, is_op, subterms
from verify.prove import rules, strategies
from verify.prove.goal import Goal, Setting

# Only the search for whole theorems knows what these say at the points of a claim.
WIDER = ("argmin_on", "weakly_convex", "diameter")

Lemmas: TypeAlias = Sequence[tuple[Claim, Theorem]]
Offer: TypeAlias = Callable[[], Lemmas]


def prove(
    claim: Claim,
    lemmas: Lemmas,
    deadline: Deadline,
    notes: list[str] | None = None,
    offered: Offer = tuple,
) -> Theorem | None:
    """A theorem of `obligation(claim).formula`. `lemmas` are proved claims that may help.

    So are those `offered`, of which most will not. A theorem about an algorithm asks for them only
    if it has to, and `notes` gets a line for each way in which it was tried in vain.
    """
    return _prove(claim, obligation(claim), lemmas, deadline, notes, offered)


def prove_plainly(claim: Claim, deadline: Deadline) -> Theorem | None:
    """A claim about an algorithm that needs no induction, and no lemma. Failure is quick."""
    from verify.prove.theorems import whole

    return whole.prove(claim, obligation(claim), (), deadline, [], plainly=True)


def prove_vacuous(claim: Claim, deadline: Deadline) -> Theorem | None:
    """A theorem that the claim's assumptions contradict each other."""
    return _prove(claim, obligation(claim).absurd(), (), deadline, None, tuple)


def _prove(
    claim: Claim,
    task: Obligation,
    lemmas: Lemmas,
    deadline: Deadline,
    notes: list[str] | None,
    offered: Offer,
) -> Theorem | None:
    def as_a_theorem(lemmas: Lemmas, time: Deadline, offered: Offer = tuple) -> Theorem | None:
        from verify.prove.theorems import whole

        return whole.prove(claim, task, lemmas, time, [] if notes is None else notes, offered)

    if program_of(claim):
        return as_a_theorem(lemmas, deadline, offered)
    lemmas = [*lemmas, *offered()]
    found = _has_own_classes(claim) and as_a_theorem(lemmas, deadline.share(strategies.USUAL))
    return found or _part_by_part(task, lemmas, deadline)


def _has_own_classes(claim: Claim) -> bool:
    """Whether a claim about vectors has an operator, a `for all`, or a function written out."""
    parts = list(subterms(*claim.assumptions, claim.conclusion))
    sorts = {part.sort for part in parts if isinstance(part, Var)}
    is_wider = any(isinstance(p, Lam) or is_op(p, *WIDER) for p in parts)
    plain = {REAL, VEC, *(Fun(VEC, value) for value in (REAL, VEC, BOOL))}
    return VEC in sorts and sorts <= plain and (is_wider or Fun(VEC, VEC) in sorts)


def _part_by_part(task: Obligation, lemmas: Lemmas, deadline: Deadline) -> Theorem | None:
    """The parts of the conclusion in turn, which puts definedness first."""
    given, cited = rules.assumptions(task), list(_same_named(task, lemmas))
    proved: list[Theorem] = []
    for part in conjuncts(task.conclusion):
        known = [*given, *_bearing_on(part, proved)]
        by_tactic = partial(_by_tactic, task, lemmas, [*known, *cited])
        goal = Goal(part, known.copy, Setting(task.conclusion, lemmas, cited, by_tactic))
        if (theorem := strategies.prove(goal, deadline)) is None:
            return None
        proved.append(theorem)
    return rules.close(task, rules.by_logic(task.conclusion, *proved))


def _bearing_on(part: Term, proved: Sequence[Theorem]) -> Sequence[Theorem]:
    """Of very many earlier parts, those that bring in no further point."""
    if len(proved) <= strategies.MANY_FACTS:
        return proved
    return [t for t in proved if all(v.sort != VEC for v in t.conclusion.free - part.free)]


def _same_named(task: Obligation, lemmas: Lemmas) -> Iterator[Theorem]:
    """Each lemma that speaks only of variables that this claim has too, about those."""
    for claim, theorem in lemmas:
        variables = obligation(claim).variables
        if set(variables) <= set(task.variables):
            yield kernel.specialise(theorem, *variables) if variables else theorem


def _by_tactic(
    task: Obligation, lemmas: Lemmas, known: Sequence[Theorem], goal: Term, deadline: Deadline
) -> Theorem | None:
    """The tactic behind written derivations, which matches lemmas and goes under binders."""
    from verify.prove.tactics.auto import Stuck
    from verify.prove.tactics.general import General
    from verify.prove.tactics.knowledge import Knowledge
    from verify.prove.tactics.leaf import Tactic
    from verify.prove.tactics.randomness import expansions

    knowledge = Knowledge(known)
    knowledge.variables |= frozenset(task.variables)
    hints = tuple(General.of_claim(*lemma) for lemma in lemmas)
    try:
        return Tactic(deadline, hints, expansions).prove(goal, knowledge)
    except Stuck:
        return None
