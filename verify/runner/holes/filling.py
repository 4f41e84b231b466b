"""A value for a hole with all that the kernel has accepted of it, and its stored form."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, TypeAlias

from verify.kernel.errors import KernelError, require
from verify.kernel.theorem import Theorem
from verify.language.holes import filled, is_hole
from verify.logic.claims import Claim
from verify.logic.sorts import REAL
from verify.logic.terms import Term, Var
from verify.store.store import Material
from verify.store.terms import reading, unpacked_term
from verify.witness.evaluation import Witness

Cause: TypeAlias = Literal[
    "aimless", "undefined", "hopeless", "endless", "vacuous", "unopposed", "unproved"
]
_REASONS: dict[Cause, str] = {
    "aimless": "{hole} has no best direction: neither a greater nor a smaller value is seen to "
    "make the claim stronger throughout",
    "undefined": "no value of {hole} works: the claim is undefined whatever it is",
    "hopeless": "no value of {hole} works",
    "endless": "no constant value of {hole} works, as far as {reach}",
    "vacuous": "no value of {hole} works, except where nothing is found to meet the assumptions",
    "unopposed": "no best value of {hole} is found, and no witness against any value",
    "unproved": "no value of {hole} is proved; witnesses rule out those better than {reach}",
}


@dataclass(frozen=True, eq=False)
class Filling:
    """`theorem` proves the filled `claim`. The `witnesses` are offered against better values.

    `estimate` is where the search saw the best value, if it could not prove that one.
    """

    value: Term
    claim: Claim
    theorem: Theorem
    witnesses: Sequence[Witness] = ()
    estimate: float | None = None
    instance: Witness | None = None


@dataclass(frozen=True, eq=False)
class Unfilled:
    """`witness` is against every value. `reach` is how far the witnesses found rule values out."""

    cause: Cause
    witness: Witness | None = None
    reach: float = 0.0

    def reason(self, hole: Var) -> str:
        return _REASONS[self.cause].format(hole=hole.name, reach=f"{self.reach + 0.0:.7g}")


def stored_value(claim: Claim, material: Material) -> tuple[Term, Claim] | None:
    """The value and the filled claim, if the value is a formula in the declared numbers."""
    with suppress(KernelError), reading():
        value = unpacked_term(material["hole"]["value"])
        require(value.sort == REAL and value.free <= numbers_of(claim), "this is no value")
        return value, filled(claim, value)
    return None


def numbers_of(claim: Claim) -> set[Var]:
    return {v for v in claim.variables if v.sort == REAL and not is_hole(v)}
