"""Proving a claim from its statement alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verify.kernel import theorem as kernel
from verify.kernel.obligation import Obligation, obligation
from verify.kernel.theorem import Theorem
from verify.language.claims import Claim
from verify.language.terms import Lam, Term, conjuncts, is_op, subterms
from verify.search import handover, induction, interpolation, rules
from verify.search.atoms.inventory import atoms_in
from verify.search.deadline import Deadline
from verify.search.ground import prove_from

# The share of the time left that an attempt gets when another one comes after it.
FIRST_SHARE = 0.45
# Arithmetic alone knows nothing about these.
NEEDS_FACTS = ("abs", "min", "max", "ite", "norm", "sqrt", "pow", "exp", "log")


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
            if (theorem := next(filter(None, self._attempts(known, goal)), None)) is None:
                return None
            known.append(theorem)
        return rules.close(self.task, rules.by_logic(self.task.conclusion, *known[given:]))

    def _attempts(self, known: Sequence[Theorem], goal: Term) -> Iterator[Theorem | None]:
        deadline = self.deadline
        yield prove_from(known, goal, deadline.share(FIRST_SHARE), effort="quick")
        cited = list(self._same_named())
        if cited:
            yield prove_from([*known, *cited], goal, deadline.share(FIRST_SHARE), effort="normal")
        formulas = [goal, *(theorem.conclusion for theorem in known)]
        binders = any(isinstance(term, Lam) for term in subterms(*formulas))
        if binders or is_op(goal, *interpolation.CLASSES):
            yield self._by_tactic(known, goal, deadline.share(2 * FIRST_SHARE))
        few = interpolation.instances(known, goal, pairs="few")
        counters = induction.counters(known, goal)
        yield from self._in_full([*known, *few], goal, last=not (few or self.lemmas or counters))
        every = interpolation.instances(known, goal, pairs="all") if few else []
        if len(every) > len(few):
            yield from self._in_full([*known, *every], goal, last=not self.lemmas)
        if cited:
            yield prove_from([*known, *cited, *few], goal, deadline.share(FIRST_SHARE))
        if self.lemmas and not binders:
            yield self._by_tactic(known, goal, deadline.share(2 * FIRST_SHARE))
        for counter in counters:
            yield induction.prove(known, goal, counter, deadline)

    def _in_full(
        self, premises: Sequence[Theorem], goal: Term, *, last: bool
    ) -> Iterator[Theorem | None]:
        """A bound on a method is usually one semidefinite programme, so that is tried at once."""
        atoms = [
            atom
            for formula in (goal, *(p.conclusion for p in premises))
            for atom in atoms_in(formula)
        ]
        plain = not any(is_op(atom, *NEEDS_FACTS) for atom in atoms)
        if (
            plain
            and is_op(goal, "le", "lt")
            and any(is_op(a, *interpolation.CLASSES) for a in atoms)
        ):
            yield handover.directly(premises, goal, self.deadline.share(FIRST_SHARE))
        yield prove_from(
            premises, goal, self.deadline if last else self.deadline.share(FIRST_SHARE)
        )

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
        from verify.derive.auto import Stuck, Tactic
        from verify.derive.general import General
        from verify.derive.knowledge import Knowledge

        def general(claim: Claim, theorem: Theorem) -> General:
            names = [variable.name for variable in obligation(claim).variables]
            return General(theorem.conclusion, lambda: theorem, names)

        knowledge = Knowledge([*known, *self._same_named()])
        knowledge.variables |= frozenset(self.task.variables)
        try:
            return Tactic(deadline, tuple(general(*lemma) for lemma in self.lemmas)).prove(
                goal, knowledge
            )
        except Stuck:
            return None
