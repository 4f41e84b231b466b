"""The stages that run an engine, which is imported only then, and offer what it finds."""

from __future__ import annotations

from verify.deadline import Deadline
from verify.language.holes import hole_of
from verify.logic.terms import Var
from verify.runner import identities
from verify.runner.holes.filling import Filling, Unfilled
from verify.runner.inquiry import Inquiry
from verify.runner.library import Proved, Unproved

# `tested` needs this many distinct instances.
TEST_EXAMPLES = 100
# A proved claim is tested only to catch a fault in the kernel, which would show in many claims.
GUARD_EXAMPLES = 20
MAX_NOTES = 3  # on the ways in which an induction was tried


def derive(q: Inquiry, deadline: Deadline) -> None:
    try:
        if proved := q.library.derived(q.entry, deadline):
            q.evidence.offer_proof(proved)
    except Unproved as error:
        q.evidence.tried(f"derivation: {error}")


def prove(q: Inquiry, deadline: Deadline, *, hints: bool = True) -> None:
    notes: list[str] = []
    if proved := q.library.searched(q.entry, q.claim, deadline, notes, hints=hints):
        q.evidence.offer_proof(proved)
        return
    # How far a step got says more than that a guess was of no use.
    telling = sorted(dict.fromkeys(notes), key=lambda note: note.endswith("give the claim"))
    for note in telling[:MAX_NOTES] or ["no certificate found"]:
        q.evidence.tried(f"proof search: {note}")


def prove_plainly(q: Inquiry, deadline: Deadline) -> None:
    from verify.prove import search

    if theorem := search.prove_plainly(q.claim, deadline):
        q.evidence.offer_proof(Proved.of(theorem))


def prove_vacuous(q: Inquiry, deadline: Deadline) -> None:
    from verify.prove import search

    if theorem := search.prove_vacuous(q.claim, deadline):
        q.evidence.offer_vacuity(theorem)


def fill(q: Inquiry, deadline: Deadline) -> None:
    hole, (opened, found) = hole_of(q.claim), q.library.filling(q.entry, q.claim, deadline)
    if opened and isinstance(found, Filling):
        q.evidence.offer_filling(opened, found, Proved.of(found.theorem))
    elif isinstance(found, Unfilled) and hole is not None:
        if opened and found.witness:
            q.evidence.offer_no_value(opened, found.witness)
        q.evidence.note(problem=found.reason(hole))


def refute(q: Inquiry, deadline: Deadline, *, quick: bool = False) -> None:
    from verify.refute import refute

    reached: dict[Var, int] = {}
    witness = refute(q.claim, deadline, quick=quick, reached=reached)
    if (witness is None or q.evidence.offer_witness(witness)) and not (quick and reached):
        sizes = " and ".join(sorted(f"{size.name} = {most}" for size, most in reached.items()))
        q.evidence.tried("refutation: no witness found" + (sizes and f", up to {sizes}"))


def test(q: Inquiry, deadline: Deadline) -> None:
    from verify.models.tester import test_entry

    least = GUARD_EXAMPLES if q.verdict == "proved" else TEST_EXAMPLES
    examples, seed = max(least, q.settings.examples or 0), q.settings.seed
    trial = test_entry(q.entry, q.claim, seed=seed, examples=examples, deadline=deadline)
    q.evidence.offer_trial(trial)


def ask_sympy(q: Inquiry, _: Deadline) -> None:
    opinions = [confirmed for _, confirmed in identities.opinions(q.claim)]
    q.evidence.note(identities=sum(opinions))
    if not all(opinions):
        q.evidence.note(problem="the proof checks, but sympy denies one of its identities")


def explain(q: Inquiry, _: Deadline) -> None:
    from verify.outcomes.explaining import explanation

    if (theorem := q.evidence.theorem) is not None:
        q.evidence.note(proof=explanation(q.claim, theorem, q.evidence.material.get("outline")))
