"""The best constant of a bound, and the assumptions that the bound can do without.

The constant is a hole in front of the right side, which has to be filled with a fraction.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypeAlias, cast

from verify.deadline import Deadline
from verify.kernel.normal import normal
from verify.language import holes
from verify.logic.claims import Claim
from verify.logic.errors import InputError
from verify.logic.terms import Num, Op, Term, conjuncts, is_op
from verify.notation.layout import let_names
from verify.notation.text import text
from verify.outcomes import describing
from verify.outcomes.results import Sharpening
from verify.prove.search import prove
from verify.refute import covers, find_instance, probe
from verify.runner.holes.bracketing import ENORMOUS
from verify.runner.holes.filling import Cause, Unfilled
from verify.runner.holes.opening import Opening
from verify.runner.holes.search import Lemmas, Search
from verify.witness.evaluation.checking import RELATIONS
from verify.witness.verdicts import Attainment, Proof

Need: TypeAlias = Literal["needed", "unneeded", "for the factor", "unknown"]
_SENTENCES: dict[Need, str] = {
    "for the factor": "Only the sharpened bound uses {}.",
    "unknown": "It is not known whether the claim needs {}.",
}
_NO_FACTOR: dict[Cause, str] = {
    "hopeless": "No factor holds: the left side can be positive at right = 0.",
    "undefined": "No factor holds: a side can be undefined.",
    "unopposed": "No instance with a positive right side was found; a least factor needs one.",
    "endless": "No factor is in sight: left/right exceeds {} at a witness.",
    "unproved": "No factor was proved; left/right reaches {} at a witness.",
}


def sharpen(claim: Claim, deadline: Deadline, lemmas: Lemmas) -> Sharpening:
    """For `left <= right` or `right >= left`. Any other conclusion is an `InputError`."""
    if (hole := holes.hole_of(claim)) is not None:
        raise InputError(f"this claim has the hole {hole.name}, which verify check fills")
    match claim.conclusion:
        case Op("le", (left, right)) | Op("ge", (right, left)):
            factor = holes.hole("factor")
            variables, bound = (*claim.variables, factor), left <= factor * right
        case _:
            raise InputError("only a single bound can be sharpened; write it as left <= right")
    if not covers(claim):
        return Sharpening(note="The search for witnesses does not cover claims of this kind.")
    scaled = replace(claim, variables=variables, conclusion=bound)
    search = Search(Opening(scaled, factor, 1), lemmas, rational=True)
    result, sharper, reached = _least_factor(search, deadline.share(0.6))
    if reached > 1 or probe(claim, deadline, rounds=0, seed=0):
        return replace(result, note=f"The claim does not hold as stated. {result.note}".strip())
    forms, notes, holds = [claim], [result.note], result.factor == 1
    if sharper and not holds:  # a smaller factor gives the claim only where right >= 0
        forms.append(sharper)
        if not (holds := _proof(claim, deadline.share(0.4), lemmas) is not None):
            notes.insert(0, "The claim is not proved as it is stated.")
    found = _needs(forms, deadline, lemmas)
    for need, sentence in _SENTENCES.items():
        if links := [repr(link) for link in found if found[link] == need]:
            notes.append(sentence.format(", ".join(links)))
    unneeded = tuple(text(link, let_names(claim)) for link in found if found[link] == "unneeded")
    return replace(result, unneeded=unneeded, note=" ".join(filter(None, notes)), holds=holds)


def _least_factor(search: Search, deadline: Deadline) -> tuple[Sharpening, Claim | None, float]:
    """With the claim that is proved, and the largest left/right at a witness, or else 0."""
    found, low = search.run(deadline), search.bracket.low
    reached = float(min(low or 0, ENORMOUS))
    if isinstance(found, Unfilled):
        return Sharpening(note=_NO_FACTOR[found.cause].format(f"{found.reach:.7g}")), None, reached
    if (instance := found.instance or find_instance(found.claim, deadline)) is None:
        return Sharpening(note="No instance of the assumptions was found."), None, 0
    claim = Proof(found.claim, found.theorem, instance).claim
    value = cast("Num", normal(found.value)).value
    result = Sharpening(value, describing.statement(claim))
    for witness in found.witnesses:
        attained = describing.instance(claim, Attainment(claim, witness).witness)
        return replace(result, attained=attained), claim, float(value)
    best = reached if found.estimate is None and low is not None else found.estimate
    seems = "" if best is None else f"; the least one seems to be {best:.7g}"
    note = f"No witness was found that attains the factor{seems}."
    return replace(result, note=note), claim, reached


def _proof(claim: Claim, deadline: Deadline, lemmas: Lemmas) -> Proof | None:
    if (instance := find_instance(claim, deadline)) is None:
        return None
    theorem = prove(claim, lemmas, deadline)
    return None if theorem is None else Proof(claim, theorem, instance)


def _needs(forms: Sequence[Claim], deadline: Deadline, lemmas: Lemmas) -> dict[Term, Need]:
    """Drop assumptions one after another, from the claim and from its sharpened form.

    Where either of two would do, a comparison goes before a declaration, and a later one first.
    """
    links = (link for whole in forms[0].assumptions for link in conjuncts(whole))
    found: dict[Term, Need] = dict.fromkeys(links, "needed")

    def without(link: Term, claim: Claim) -> Claim:
        kept = (a for a, need in found.items() if a is not link and need != "unneeded")
        return replace(claim, assumptions=tuple(kept))

    def holds(claim: Claim, time: Deadline, rounds_first: int) -> bool | None:
        if probe(claim, time.share(0.3), rounds_first, seed=1):
            return False
        if _proof(claim, time.share(0.7), lemmas):
            return True
        return False if probe(claim, time, rounds=2, seed=2) else None

    order = sorted(found, key=lambda link: is_op(link, *RELATIONS))[::-1]
    suspects = [a for a in order if not probe(without(a, forms[0]), deadline, rounds=0, seed=0)]
    for position, link in enumerate(suspects):
        time = deadline.share(min(1.0, 1.5 / (len(suspects) - position)))
        if not (answer := holds(without(link, forms[0]), time, 0)):
            found[link] = "unknown" if answer is None else "needed"
        elif all(holds(without(link, sharper), time, 1) for sharper in forms[1:]):
            found[link] = "unneeded"
        else:
            found[link] = "for the factor"
    return found
