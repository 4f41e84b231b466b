"""The four verdicts that need no trust in a search. To make one is to check it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import final

from verify.kernel.errors import KernelError, require
from verify.kernel.obligation import Obligation, obligation
from verify.kernel.theorem import Theorem
from verify.logic.claims import Claim
from verify.logic.programs import program_of
from verify.logic.terms import Op, Term, conjuncts, is_op
from verify.logic.vocabulary.logic import any_of
from verify.witness.evaluation import Finding, Value, Witness, check


@final
@dataclass(frozen=True, eq=False)
class Proof:
    """The claim holds, and `instance` meets its assumptions, so it is not vacuous.

    Here and below, `theorems` may settle what no finite evaluation can.
    """

    claim: Claim
    theorem: Theorem
    instance: Witness
    theorems: Sequence[Theorem] = ()

    def __post_init__(self) -> None:
        _require_theorem(self.theorem, obligation(self.claim))
        finding = check(self.claim, self.instance, theorems=self.theorems, assumptions_only=True)
        require(finding.met, f"the instance does not meet the assumptions: {finding.reason}")
        _fill(self, instance=finding.witness, theorems=tuple(self.theorems))


@final
@dataclass(frozen=True, eq=False)
class Vacuity:
    """The assumptions contradict each other."""

    claim: Claim
    theorem: Theorem

    def __post_init__(self) -> None:
        _require_theorem(self.theorem, obligation(self.claim).absurd())


@final
@dataclass(frozen=True, eq=False)
class Refutation:
    """The witness meets the assumptions, and the conclusion is defined and false there.

    `link` is the first false part of the conclusion, and `sides` are those of that relation.
    """

    claim: Claim
    witness: Witness
    theorems: Sequence[Theorem] = ()
    link: Term = field(init=False)
    sides: tuple[Value, Value] | None = field(init=False)

    def __post_init__(self) -> None:
        finding = _require_status(self, "fails", "refute the claim")
        _fill(self, link=finding.formula, sides=finding.sides)


@final
@dataclass(frozen=True, eq=False)
class Undefinedness:
    """The witness meets the assumptions and breaks `condition`, which the conclusion needs."""

    claim: Claim
    witness: Witness
    theorems: Sequence[Theorem] = ()
    condition: Term = field(init=False)

    def __post_init__(self) -> None:
        finding = _require_status(self, "undefined", "make the conclusion undefined")
        _fill(self, condition=finding.formula)


@final
@dataclass(frozen=True, eq=False)
class Attainment:
    """The witness meets the assumptions, and makes a bound of the conclusion an equality."""

    claim: Claim
    witness: Witness
    theorems: Sequence[Theorem] = ()

    def __post_init__(self) -> None:
        bounds = [link for link in conjuncts(self.claim.conclusion) if is_op(link, "le", "ge")]
        require(not program_of(self.claim), "a finite run does not show that a theorem holds")
        require(bool(bounds), "the conclusion has no bound that could be attained")
        tight = self.claim.conclusion & any_of(*(Op("eq", *bound.args) for bound in bounds))
        finding = check(replace(self.claim, conclusion=tight), self.witness, theorems=self.theorems)
        require(
            finding.status == "holds", f"the witness does not attain the bound: {finding.reason}"
        )
        _fill(self, witness=finding.witness, theorems=tuple(self.theorems))


def _require_theorem(theorem: Theorem, wanted: Obligation) -> None:
    require(type(theorem) is Theorem, "this is not a theorem")
    require(not theorem.hypotheses, "the theorem has hypotheses")
    require(theorem.conclusion is wanted.formula, "the theorem is about another statement")


def _require_status(verdict: Refutation | Undefinedness, status: str, purpose: str) -> Finding:
    finding = check(verdict.claim, verdict.witness, theorems=verdict.theorems)
    if finding.status != status:
        raise KernelError(f"the witness does not {purpose}: {finding.reason}")
    _fill(verdict, witness=finding.witness, theorems=tuple(verdict.theorems))
    return finding


def _fill(verdict: object, **fields: object) -> None:
    for name, value in fields.items():
        object.__setattr__(verdict, name, value)
