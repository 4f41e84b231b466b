"""The stages that show a claim to be about something: its assumptions, constants and premises."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from verify.deadline import Deadline
from verify.kernel.errors import KernelError
from verify.language.errata import implications
from verify.logic.claims import Claim
from verify.logic.terms import Term, subterms
from verify.logic.vocabulary.logic import all_of
from verify.runner import clashes, examples, lengths, moduli
from verify.runner.inquiry import Inquiry
from verify.witness import evaluation
from verify.witness.evaluation.values import Witness

# A premise that contradicts the assumptions does so plainly, and this search runs every time.
PREMISE_SECONDS = 1.0


def find(q: Inquiry, deadline: Deadline, *, briefly: bool = False) -> None:
    if all(map(q.evidence.offer_instance, _candidates(q, q.claim, deadline))) and not briefly:
        proof = "" if q.evidence.theorem is None else ", which the proof needs to count"
        q.evidence.tried(f"no instance of the assumptions found{proof}")


def _candidates(q: Inquiry, claim: Claim, deadline: Deadline) -> Iterator[Witness]:
    """From the refuter, and then from the property tester."""
    from verify.refute import find_instance

    known, context = q.library.instances, all_of(*claim.assumptions)
    with suppress(KernelError):  # a conclusion may have choices of its own
        if q.is_a_link and _meets(q, claim, known.get(context)):
            yield known[context]
    if witness := find_instance(claim, deadline.share(1 if q.is_algorithm else 0.5)):
        known[context] = witness
        yield witness
    if q.is_algorithm:
        return
    from verify.models.tester import instance

    if witness := instance(claim, seed=q.settings.seed, deadline=deadline):
        yield witness


def _meets(q: Inquiry, claim: Claim, witness: Witness | None) -> bool:
    return witness is not None and (
        evaluation.check(claim, witness, theorems=q.evidence.helpers, assumptions_only=True).met
    )


def free_moduli(q: Inquiry, deadline: Deadline) -> None:
    """Each constant of a class is positive at some instance, unless the claim says it is 0."""

    def can_be_positive(constants: Sequence[Term], share: float) -> bool:
        claim = moduli.with_positive(q.claim, constants)
        if _meets(q, claim, q.evidence.instance):
            return True
        found = _candidates(q, claim, deadline.share(share))
        witness = next((w for w in found if _meets(q, claim, w)), None)
        if witness and len(constants) == len(every) and not examples.purposes(q):
            q.evidence.offer_instance(witness)
        return witness is not None

    def is_proved(claim: Claim) -> bool:
        from verify.prove.search import prove

        return prove(claim, (), deadline.share(0.15)) is not None

    every = moduli.moduli(q.claim)
    for modulus in () if can_be_positive(every, 0.08) else every:
        if is_proved(moduli.said_to_vanish(q.claim, modulus)):
            continue
        if len(every) > 1 and can_be_positive([modulus], 0.08):
            continue
        proved = is_proved(replace(q.claim, conclusion=moduli.vanishing(q.claim, modulus)))
        # The refuter leaves an open theorem too little time for a miss to mean anything.
        is_late = q.is_open and q.is_algorithm
        if proved or not (is_late or can_be_positive([modulus], 0.6)):
            q.evidence.note(problem=moduli.complaint(q.claim, modulus, proved=proved))
            return


def refuse_an_empty_range(q: Inquiry, _: Deadline) -> None:
    if lengths.is_over_nothing(q.claim):
        q.evidence.note(problem="its range is always empty, so it says nothing; check the two ends")


def seek_a_clash(q: Inquiry, deadline: Deadline) -> None:
    if q.evidence.instance is not None:
        q.evidence.note(problem=clashes.complaint(q.claim, q.evidence.instance, deadline))


def premises(q: Inquiry) -> list[tuple[Term, ...]]:
    """Those that a correction adds, with the others before each link that can be evaluated."""
    added = {need.formula for need in (*q.entry.added, *q.entry.unproved) if need.is_premise}
    groups = (
        tuple(p for p in own if p in added or all(t.sort.kind != "Fun" for t in subterms(p)))
        for own, _ in implications(q.claim.conclusion)
    )
    return list(filter(None, dict.fromkeys(groups))) if added or q.entry.erratum else []


def meet_premises(q: Inquiry, deadline: Deadline) -> None:
    """A premise that is never met would pass any statement as amended."""
    if not all(_can_be_met(q, own, deadline) for own in premises(q)):
        q.evidence.note(problem="nothing is found that meets the premises that it adds")


def _can_be_met(q: Inquiry, own: Sequence[Term], deadline: Deadline) -> bool:
    from verify.models.tester import may_hold
    from verify.prove.search import prove_vacuous

    amended = replace(q.claim, assumptions=(*q.claim.assumptions, *own))
    if _meets(q, amended, q.evidence.instance):
        return True
    seed, share = q.settings.seed, deadline.share(0.3)
    if not q.is_algorithm and may_hold(q.claim, own, seed=seed, deadline=share):
        return not prove_vacuous(amended, deadline.share(1, PREMISE_SECONDS))
    return any(_candidates(q, amended, deadline.share(0.5)))
