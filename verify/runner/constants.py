"""The best constant of a bound, and the assumptions that the bound can do without.

Witnesses bound the constant from below and a proof bounds it from above. The kernel checks both.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, TypeAlias

from verify.deadline import Deadline
from verify.kernel.theorem import Theorem
from verify.logic.claims import Claim
from verify.logic.errors import InputError
from verify.logic.terms import Op, Term, as_term, conjuncts, is_op
from verify.prove.search import prove
from verify.refute import covers, find_instance, probe, refute
from verify.witness.evaluation import Witness, check
from verify.witness.verdicts import Attainment, Proof

# Bisection ends at this relative width, which is about what a semidefinite solver resolves.
RESOLUTION = Fraction(1, 10**6)
MAX_PROBES = 48
MAX_LEAP = Fraction(10**9)  # while nothing bounds the ratio, a probe squares it, up to this factor
# A ratio beyond this is taken as a sign that the ratios are unbounded.
ENORMOUS = 10**30
# A fraction p/q is taken for the limit of the ratios if p·q times its relative distance from them
# is below this: chance would rarely put one so simple so close.
COINCIDENCE = Fraction(1, 100)
LIMIT_DIGITS = 14  # the distance counts as at least 10 to the minus this
# A limit may be unattained, and then the search for a witness would use all the time.
ATTAINING_SECONDS = 4.0
# How far above the ratios a factor is tried when there is no such limit, or no proof of it.
ALLOWANCES = (Fraction(1, 10**4), Fraction(1, 100), Fraction(1, 4))
_COMPARISONS = ("le", "lt", "ge", "gt", "eq", "ne")

Need: TypeAlias = Literal["needed", "unneeded", "for the factor", "unknown"]
_SENTENCES: dict[Need, str] = {
    "for the factor": "Only the sharpened bound uses {}.",
    "unknown": "It is not known whether the claim needs {}.",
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


def sharpen(
    claim: Claim, deadline: Deadline, lemmas: Sequence[tuple[Claim, Theorem]] = ()
) -> Sharpened:
    """For `left <= right` or `right >= left`. Any other conclusion is an `InputError`."""
    match claim.conclusion:
        case Op("le", (left, right)) | Op("ge", (right, left)):
            bound = _Bound(claim, left, right, lemmas)
        case _:
            raise InputError("only a single bound can be sharpened; write it as left <= right")
    if not covers(claim):
        return Sharpened(note="The search for witnesses does not cover claims of this kind.")
    result = bound.sharpened(deadline.share(0.6))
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


class _Undefined(Exception):
    """A side of the bound is undefined at some instance."""


class _Bound:
    def __init__(
        self, claim: Claim, left: Term, right: Term, lemmas: Sequence[tuple[Claim, Theorem]]
    ) -> None:
        self._claim, self._left, self._right, self._lemmas = claim, left, right, lemmas
        self._probes = 0

    def sharpened(self, deadline: Deadline) -> Sharpened:
        try:
            if self._broken((self._left <= 0) | (self._right != 0), deadline, rounds=0):
                return Sharpened(
                    note="No factor holds: the left side can be positive at right = 0."
                )
            ratio = self._largest_ratio(deadline.share(0.6))
        except _Undefined:
            return Sharpened(note="No factor holds: a side can be undefined.")
        if ratio is None:
            note = "No instance with a positive right side was found; a least factor needs one."
            return Sharpened(note=note)
        if ratio > ENORMOUS:
            note = f"No factor is in sight: left/right exceeds {ENORMOUS:.0e} at a witness."
            return Sharpened(estimate=float(ENORMOUS), note=note)
        reached = f"left/right reaches {float(ratio):.7g} at a witness"
        for factor in _candidates(ratio):
            scaled = self._concluding(self._left <= self._times(factor))
            if (proof := _proof(scaled, deadline.share(0.6), self._lemmas)) is None:
                continue
            if factor == _limit(ratio):
                short = (self._left < self._times(factor)) | (self._right <= 0)
                time = deadline.share(0.9, ATTAINING_SECONDS)
                if witness := refute(self._concluding(short), time):
                    return Sharpened(factor, proof, Attainment(scaled, witness), float(factor))
            note = f"No witness was found that attains the factor; {reached}."
            return Sharpened(factor, proof, None, float(ratio), note=note)
        return Sharpened(estimate=float(ratio), note=f"No factor was proved; {reached}.")

    def _times(self, factor: Fraction) -> Term:
        return self._right if factor == 1 else as_term(factor) * self._right

    def _concluding(self, conclusion: Term) -> Claim:
        """Each conclusion has the left side first, so all of them name their choices alike."""
        return replace(self._claim, conclusion=conclusion)

    def _broken(self, conclusion: Term, deadline: Deadline, rounds: int) -> Witness | None:
        self._probes += 1
        claim = self._concluding(conclusion)
        witness = probe(claim, deadline, rounds, seed=self._probes)
        if witness is not None and check(claim, witness).status == "undefined":
            raise _Undefined
        return witness

    def _ratio_above(self, factor: Fraction, deadline: Deadline, rounds: int) -> Fraction | None:
        bound = (self._left <= self._times(factor)) | (self._right <= 0)
        witness = self._broken(bound, deadline, rounds)
        if witness is None:
            return None
        sides = check(self._concluding(self._left / self._right <= factor), witness).sides
        if sides is None:
            return factor
        if isinstance(ratio := sides[0], Fraction):
            return ratio
        return max(factor, Fraction(min(float(ratio), 2.0 * ENORMOUS)) * (1 - RESOLUTION**2))

    def _largest_ratio(self, deadline: Deadline) -> Fraction | None:
        """Bisect with the quick search, and with the solvers where they can do better."""
        starts = ((0, 0), (-ENORMOUS, 0), (0, 1), (-ENORMOUS, 1))
        found = (self._ratio_above(Fraction(c), deadline, rounds) for c, rounds in starts)
        ratio = next((ratio for ratio in found if ratio is not None), None)
        if ratio is None:
            return None
        ratio = self._bisected(ratio, deadline, rounds=0)
        while ratio <= ENORMOUS:
            factor = next(_candidates(ratio))
            if (better := self._ratio_above(factor, deadline, rounds=1)) is None:
                break
            ratio = self._bisected(better, deadline, rounds=1)
        else:
            return ratio
        if ratio < (close := factor - ALLOWANCES[0] * abs(factor)):
            better = self._ratio_above(close, deadline, rounds=1)
            return self._bisected(ratio, deadline, rounds=1) if better is None else better
        return ratio

    def _bisected(self, low: Fraction, deadline: Deadline, rounds: int) -> Fraction:
        """Probes are simple fractions: once one is the answer, the later ones all succeed soon."""
        high: Fraction | None = None
        for _ in range(MAX_PROBES):
            if deadline.passed or low > ENORMOUS:
                break
            if high is None or high <= low:
                size = max(abs(low), RESOLUTION)
                high, factor = (
                    None,
                    _simplest(low + size / 8, low + size * max(Fraction(1), min(size, MAX_LEAP))),
                )
            elif high - low <= RESOLUTION * max(abs(high), RESOLUTION):
                break
            else:
                factor = _simplest(low + (high - low) / 4, high - (high - low) / 8)
            if (ratio := self._ratio_above(factor, deadline, rounds)) is None:
                high = factor
            else:
                low = ratio
        return low


def _simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator in a closed interval."""
    if low <= 0:
        return Fraction(0) if high >= 0 else -_simplest(-high, -low)
    if math.ceil(low) <= high:
        return Fraction(math.ceil(low))
    whole = math.floor(low)
    return whole + 1 / _simplest(1 / (high - whole), 1 / (low - whole))


def _size(ratio: Fraction) -> Fraction:
    """What distances are relative to. Negative ratios may be on their way up to 0."""
    return ratio if ratio > 0 else max(-ratio, Fraction(1))


def _limit(ratio: Fraction) -> Fraction | None:
    """The simple fraction to which the ratios seem to rise."""
    for digits in range(LIMIT_DIGITS, 1, -1):
        c = _simplest(ratio, ratio + _size(ratio) / 10**digits)
        distance = max((c - ratio) / _size(ratio), Fraction(1, 10**LIMIT_DIGITS))
        if max(1, abs(c.numerator)) * c.denominator * distance <= COINCIDENCE:
            return c
    return None


def _candidates(ratio: Fraction) -> Iterator[Fraction]:
    """Factors to try to prove, in rising order."""
    above = [_simplest(ratio, ratio + _size(ratio) * allowance) for allowance in ALLOWANCES]
    first = above[0] if (limit := _limit(ratio)) is None else limit
    yield first
    yield from sorted({c for c in (*above, Fraction(1)) if c > first})


def _proof(
    claim: Claim, deadline: Deadline, lemmas: Sequence[tuple[Claim, Theorem]]
) -> Proof | None:
    if (instance := find_instance(claim, deadline)) is None:
        return None
    theorem = prove(claim, lemmas, deadline)
    return None if theorem is None else Proof(claim, theorem, instance)


def _needs(
    forms: Sequence[Claim], deadline: Deadline, lemmas: Sequence[tuple[Claim, Theorem]]
) -> dict[Term, Need]:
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

    order = sorted(found, key=lambda link: is_op(link, *_COMPARISONS))[::-1]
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
