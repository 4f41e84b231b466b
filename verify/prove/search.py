"""Proving a claim from its statement alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

from verify.deadline import Deadline
from verify.kernel import theorem as kernel
from verify.kernel.obligation import Obligation, obligation
from verify.kernel.theorem import Theorem
from verify.logic.claims import Claim
from verify.logic.classes import CLASSES
from verify.logic.sorts import REAL
from verify.logic.terms import Lam, Term, conjuncts, is_op, subterms
from verify.prove import handover, induction, interpolation, quotients, residues, rules
from verify.prove.atoms.inventory import atoms_in
from verify.prove.ground import prove_from

# The share of the time left that an attempt gets when another one comes after it.
FIRST_SHARE = 0.45
# The same, for an attempt that either fails at once or is very likely the one to succeed.
LIKELY_SHARE = 0.85
# Up to this many inequalities between points, leaving some out saves nothing.
MAX_FEW = 16
MANY_FACTS = 64
# Arithmetic alone knows nothing about these.
NEEDS_FACTS = ("abs", "min", "max", "ite", "norm", "sqrt", "pow", "exp", "log")
# A goal with one of these may be for the sympy oracle.
CLOSED_FORMS = ("sum", "tends", "converges", "lim", "series")


def prove(
    claim: Claim, lemmas: Sequence[tuple[Claim, Theorem]], deadline: Deadline
) -> Theorem | None:
    """A theorem of `obligation(claim).formula`. `lemmas` are proved claims that may help."""
    return _Search(obligation(claim), lemmas, deadline).run()


def prove_vacuous(claim: Claim, deadline: Deadline) -> Theorem | None:
    """A theorem that the claim's assumptions contradict each other."""
    return _Search(obligation(claim).absurd(), (), deadline).run()


@dataclass(frozen=True, eq=False)
class _Search:
    task: Obligation
    lemmas: Sequence[tuple[Claim, Theorem]]
    deadline: Deadline

    def run(self) -> Theorem | None:
        """The parts of the conclusion in turn, which puts definedness first."""
        known = rules.assumptions(self.task)
        given = len(known)
        for goal in conjuncts(self.task.conclusion):
            attempts = chain(self._from_the_nearest(known, goal), self._attempts(known, goal))
            if (theorem := next(filter(None, attempts), None)) is None:
                return None
            known.append(theorem)
        return rules.close(self.task, rules.by_logic(self.task.conclusion, *known[given:]))

    def _from_the_nearest(self, known: Sequence[Theorem], goal: Term) -> Iterator[Theorem | None]:
        """Among very many facts, a plain goal mostly needs none, or the few that are about it."""
        if len(known) > MANY_FACTS:
            near = [
                theorem for theorem in known if not theorem.conclusion.free.isdisjoint(goal.free)
            ]
            touched = goal.free.union(*(theorem.conclusion.free for theorem in near))
            wider = [theorem for theorem in known if theorem.conclusion.free <= touched]
            for facts in ([], near[:MAX_FEW], near[-MAX_FEW:], wider):
                yield prove_from(facts, goal, self.deadline.share(FIRST_SHARE), effort="quick")

    def _attempts(self, known: Sequence[Theorem], goal: Term) -> Iterator[Theorem | None]:
        share = partial(self.deadline.share, FIRST_SHARE)
        narrow = [theorem for theorem in known if theorem.conclusion.free <= goal.free]
        if len(narrow) < len(known) and all(v.sort == REAL for v in goal.free):
            yield prove_from(narrow, goal, share(), effort="quick")
        yield prove_from(known, goal, share(), effort="quick")
        if cited := list(self._same_named()):
            yield prove_from([*known, *cited], goal, share(), effort="normal")
        yield residues.prove(known, goal, share())
        formulas = [goal, *(theorem.conclusion for theorem in known)]
        binders = any(isinstance(term, Lam) for term in subterms(*formulas))
        if is_class := is_op(goal, "differentiable", *CLASSES, *interpolation.AT_A_POINT):
            basics = interpolation.instances(known, goal, pairs="few")
            yield prove_from([*known, *basics], goal, share(), effort="quick")
        if any(is_op(term, *CLOSED_FORMS) for term in subterms(goal)):
            yield self._in_closed_form(known, goal, share())
        if binders or is_class:
            yield self._by_tactic(known, goal, self.deadline.share(LIKELY_SHARE))
        counters = induction.counters(known, goal)
        if counters:
            yield prove_from(known, goal, share(), effort="normal")
        for counter in counters:
            yield induction.prove(known, goal, counter, share(), effort="normal")
        yield from self._in_full(known, goal, last=not (self.lemmas or counters))
        if cited:
            yield from self._in_full([*known, *cited], goal, last=False)
        if self.lemmas and not binders:
            yield self._by_tactic(known, goal, self.deadline.share(LIKELY_SHARE))
        for counter in counters:
            yield induction.prove(known, goal, counter, self.deadline, effort="full")

    def _in_full(
        self, known: Sequence[Theorem], goal: Term, *, last: bool
    ) -> Iterator[Theorem | None]:
        """With the inequalities of the function classes, between few pairs of points or all.

        A bound on a method is usually one semidefinite programme, so that is tried at once. Where
        its weights are too intricate, weaker inequalities or names for quotients may simplify them.
        """
        share = partial(self.deadline.share, FIRST_SHARE)
        few = interpolation.instances(known, goal, pairs="few")
        atoms = [a for f in (goal, *(t.conclusion for t in (*known, *few))) for a in atoms_in(f)]
        plain = is_op(goal, "le", "lt") and not any(is_op(a, *NEEDS_FACTS) for a in atoms)

        def by_squares(classes: Sequence[Theorem], deadline: Deadline) -> Theorem | None:
            if plain:
                return handover.directly([*known, *classes], goal, deadline)
            return prove_from([*known, *classes], goal, deadline, effort="squares")

        others: list[Callable[[Deadline], Theorem | None]] = []
        if {"strongly_convex", "smooth"} <= {theorem.conclusion.name for theorem in known}:
            apart = partial(interpolation.instances, known, goal, pairs="few", apart=True)
            others.append(lambda deadline: by_squares(apart(), deadline))
        if named := quotients.among(goal, *(theorem.conclusion for theorem in known)):
            others.append(partial(quotients.prove, named, [*known, *few], goal))
        first = share() if others else self.deadline.share(LIKELY_SHARE)
        yield by_squares(few, first) if few else None
        was_stopped = bool(few and others and first.passed)
        yield from (attempt(share()) for attempt in others)
        if was_stopped:
            yield by_squares(few, self.deadline.share(LIKELY_SHARE))
        every = interpolation.instances(known, goal, pairs="all") if few else []
        if len(every) > len(few):
            yield by_squares(every, self.deadline.share(LIKELY_SHARE))
        if len(every) > max(len(few), MAX_FEW):
            yield prove_from([*known, *few], goal, share())
        yield prove_from([*known, *every], goal, self.deadline if last else share())

    def _in_closed_form(
        self, known: Sequence[Theorem], goal: Term, deadline: Deadline
    ) -> Theorem | None:
        from verify.prove import closed_forms

        show = partial(self._by_tactic, known, deadline=deadline)
        return closed_forms.prove(goal, self.task.conclusion, show, deadline)

    def _same_named(self) -> Iterator[Theorem]:
        """Each lemma that speaks only of variables that this claim has too, about those."""
        for claim, theorem in self.lemmas:
            variables = obligation(claim).variables
            if set(variables) <= set(self.task.variables):
                yield kernel.specialise(theorem, *variables) if variables else theorem

    def _by_tactic(
        self, known: Sequence[Theorem], goal: Term, deadline: Deadline
    ) -> Theorem | None:
        """The tactic behind written derivations, which matches lemmas and goes under binders."""
        from verify.prove.tactics.auto import Stuck
        from verify.prove.tactics.general import General
        from verify.prove.tactics.knowledge import Knowledge
        from verify.prove.tactics.leaf import Tactic
        from verify.prove.tactics.randomness import expansions

        def general(claim: Claim, theorem: Theorem) -> General:
            names = [variable.name for variable in obligation(claim).variables]
            return General(theorem.conclusion, lambda: theorem, names)

        knowledge = Knowledge([*known, *self._same_named()])
        knowledge.variables |= frozenset(self.task.variables)
        hints = tuple(general(*lemma) for lemma in self.lemmas)
        try:
            return Tactic(deadline, hints, expansions).prove(goal, knowledge)
        except Stuck:
            return None
