"""The best constant of a bound, and the assumptions that the bound can do without.

The constant is a hole in front of the right side, which has to be filled with a fraction.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, TypeAlias, cast

from verify.deadline import Deadline
from verify.kernel.normal import normal
from verify.language import holes
from verify.logic.claims import Claim
from verify.logic.errors import InputError
from verify.logic.terms import Num, Op, Term, conjuncts, is_op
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


@dataclass(frozen=True, eq=False)
class Sharpened:
    """What is known about the least c for which `left <= c*right`.

    `proof` is for c = `factor`. `attainment` makes that an equality with right > 0, so that no
    smaller c holds. `estimate` is the largest left/right at a witness. The claim is proved without
    all of `unneeded` at once, as stated and with the factor. `note` says what could not be shown.
    """

    factor: Fraction | None = None
    proof: Proof | None = None
    attainment: Attainment | None = None
    estimate: float | None = None
    unneeded: tuple[Term, ...] = ()
    note: str = ""
    holds: bool = False  # whether the claim is proved as it is stated

    @property
    def attained(self) -> bool:
        return self.attainment is not None


def sharpen(claim: Claim, deadline: Deadline, lemmas: Lemmas = ()) -> Sharpened:
    """For `left <= right` or `right >= left`. Any other conclusion is an `InputError`."""
    if (hole := holes.hole_of(claim)) is not None:
        raise InputError(f"this claim has the hole {hole.name}, which verify check fills")
    match claim.conclusion:
        case Op("le", (left, right)) | Op("ge", (right, left)):
            result = _least_factor(claim, left, right, lemmas, deadline.share(0.6))
        case _:
            raise InputError("only a single bound can be sharpened; write it as left <= right")
    if result.proof is None and not covers(claim):
        return result
    if (result.estimate or 0) > 1 or probe(claim, deadline, rounds=0, seed=0):
        note = f"The claim does not hold as stated. {result.note}".strip()
        return replace(result, note=note)
    if result.proof is not None:  # a smaller factor gives the claim only where right >= 0
        holds = result.factor == 1 or _proof(claim, deadline.share(0.4), lemmas) is not None
        doubt = "" if holds else "The claim is not proved as it is stated."
        result = replace(result, holds=holds, note=f"{doubt} {result.note}".strip())
    forms = [claim]
    if result.proof is not None and result.factor != 1:
        forms.append(result.proof.claim)
    found = _needs(forms, deadline, lemmas)
    notes = [result.note]
    for need, sentence in _SENTENCES.items():
        if links := [repr(link) for link in found if found[link] == need]:
            notes.append(sentence.format(", ".join(links)))
    unneeded = tuple(link for link in found if found[link] == "unneeded")
    return replace(result, unneeded=unneeded, note=" ".join(notes).strip())


def _least_factor(
    claim: Claim, left: Term, right: Term, lemmas: Lemmas, deadline: Deadline
) -> Sharpened:
    if not covers(claim):
        return Sharpened(note="The search for witnesses does not cover claims of this kind.")
    factor = holes.hole("factor")
    scaled = replace(claim, variables=(*claim.variables, factor), conclusion=left <= factor * right)
    search = Search(Opening(scaled, factor, 1), lemmas, rational=True)
    found, low = search.run(deadline), search.bracket.low
    estimate = None if low is None else float(min(low, Fraction(ENORMOUS)))
    if isinstance(found, Unfilled):
        note = _NO_FACTOR[found.cause].format(f"{found.reach:.7g}")
        return Sharpened(estimate=estimate, note=note)
    if (instance := found.instance or find_instance(found.claim, deadline)) is None:
        return Sharpened(note="No instance of the assumptions was found.")
    proof, value = (
        Proof(found.claim, found.theorem, instance),
        cast("Num", normal(found.value)).value,
    )
    for witness in found.witnesses:
        return Sharpened(value, proof, Attainment(found.claim, witness), float(value))
    best = estimate if found.estimate is None else found.estimate
    reached = "" if best is None else f"; the least one seems to be {best:.7g}"
    return Sharpened(
        value, proof, None, estimate, note=f"No witness was found that attains the factor{reached}."
    )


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
