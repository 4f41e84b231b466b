"""The evidence gathered for one claim, and the verdict that it supports.

This is the only place in the runner where a verdict is named, and `proved`, `refuted`, `undefined`
and `vacuous` are each named only after the kernel has built the object that stands for it.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from verify.kernel.errors import KernelError
from verify.kernel.theorem import Theorem
from verify.language.holes import name_of
from verify.logic.claims import Claim
from verify.logic.sorts import REAL
from verify.logic.substitution import substitute
from verify.logic.terms import Num, is_op, subterms
from verify.notation.layout import let_names
from verify.outcomes import describing
from verify.outcomes.results import Check, Hole, Instance
from verify.runner.holes.filling import Filling
from verify.runner.library import Proved
from verify.store import lemmas, proofs
from verify.store.terms import packed
from verify.witness import evaluation
from verify.witness.evaluation.values import Witness
from verify.witness.verdicts import Attainment, Proof, Refutation, Undefinedness, Vacuity

if TYPE_CHECKING:
    from verify.models.tester import Trial
    from verify.runner.holes.opening import Opening


class Evidence:
    """`material` holds only what the kernel has accepted, in the form in which it is stored."""

    def __init__(self, claim: Claim, check: Check, quotes: str = "") -> None:
        self.claim, self.check, self.quotes = claim, check, quotes
        self.material: dict[str, Any] = {}
        self.theorem: Theorem | None = None
        self.instance: Witness | None = None
        self.helpers: Sequence[Theorem] = ()  # for what evaluating a witness cannot settle

    def note(self, **changes: Any) -> None:
        self.check = replace(self.check, **changes)

    def tried(self, attempt: str) -> None:
        self.note(tried=tuple(dict.fromkeys([*self.check.tried, attempt])))

    def fault(self, fault: str) -> None:
        self.note(faults=(*self.check.faults, fault))

    def offer_witness(self, witness: Witness, *, prefer_undefined: bool = False) -> str:
        """Take a witness that breaks the claim. Otherwise, say why the kernel refuses it."""
        try:
            refutation = Refutation(self.claim, witness, self.helpers)
        except KernelError as not_false:
            try:
                undefined = Undefinedness(self.claim, witness, self.helpers)
            except KernelError as not_undefined:
                return str(not_undefined if prefer_undefined else not_false)
            shown = describing.instance(self.claim, undefined.witness, undefined.condition)
            self.note(verdict="undefined", method="witness", witness=shown)
        else:
            link, sides = refutation.link, refutation.sides
            shown = describing.instance(self.claim, refutation.witness, link, sides)
            self.note(verdict="refuted", method="witness", witness=shown)
        self._keep(witness=shown.data)
        if self.theorem is not None:
            self.note(problem="the kernel accepts both a proof and a witness against it")
        return ""

    def offer_attainment(self, witness: Witness) -> None:
        Attainment(self.claim, witness, self.helpers)
        self.note(method="witness", instance=describing.instance(self.claim, witness))

    def offer_proof(self, proved: Proved) -> None:
        self.theorem = proved.theorem
        self.material.update(proved.material)
        if self.instance is not None:
            self.offer_instance(self.instance)

    def offer_filling(self, opened: Opening, filling: Filling, proved: Proved) -> None:
        """From here on the claim is the filled one. Witnesses count only if all of them do."""
        self.claim, shown = filling.claim, list[Instance]()
        with suppress(KernelError):
            if filling.witnesses and (beyond := opened.beyond(filling.value)):
                checked = [Refutation(beyond, witness).witness for witness in filling.witnesses]
                shown = [describing.instance(beyond, witness) for witness in checked]
        if opened.slides and opened.edge:
            bound = substitute(opened.edge[1], {opened.hole: filling.value})
            moving = {opened.edge[0].name: f"anything just beyond {bound!r}"}
            shown = [replace(each, values={**each.values, **moving}) for each in shown]
        roots = {
            term: name
            for term, name in let_names(self.claim).items()
            if term.sort == REAL and any(is_op(part, "sqrt") for part in subterms(term))
        }
        value, data = describing.formula(filling.value, roots), packed(filling.value)
        numbers = tuple(v.name for v in self.claim.variables if v in filling.value.free)
        hole = Hole(name_of(opened.hole), value, tuple(shown), filling.estimate, data, numbers)
        self.note(statement=describing.statement(self.claim), hole=hole)
        self.material["hole"] = {
            "value": data,
            "witnesses": [witness.data for witness in shown],
            "estimate": filling.estimate,
        }
        self.offer_proof(proved)
        if filling.instance is not None:
            self.offer_instance(filling.instance)

    def offer_no_value(self, opened: Opening, witness: Witness) -> None:
        """A witness at which the hole plays no part, and the claim is false or undefined."""
        if (hopeless := opened.hopeless()) is None:
            return
        for claim, wanted in ((hopeless, "refuted"), (opened.at(Num(0)), "undefined")):
            (own := Evidence(claim, self.check)).offer_witness(witness)
            if own.check.verdict == wanted and (shown := own.check.witness):
                if claim is hopeless:
                    shown = replace(shown, broken=self.check.statement.conclusion, sides=())
                self.check = replace(own.check, witness=shown)
                return

    def offer_instance(self, instance: Witness) -> str:
        """Why it is no instance of the assumptions, if it is none. One completes a proof."""
        try:
            if self.theorem is not None:
                self.instance = None
                self._complete(Proof(self.claim, self.theorem, instance, self.helpers))
            else:
                finding = evaluation.check(
                    self.claim, instance, theorems=self.helpers, assumptions_only=True
                )
                if not finding.met:
                    return str(finding.reason) or "it does not meet the assumptions"
        except KernelError as error:
            return str(error)
        self.instance = instance
        return ""

    def _complete(self, proof: Proof) -> None:
        shown = describing.instance(self.claim, proof.instance)
        self._rest_on(proof.theorem)
        if self.quotes in proof.theorem.relies_on:
            self.note(verdict="cited", method="fact", instance=shown)
        else:
            method = "derivation" if "outline" in self.material else "certificate"
            self.note(verdict="proved", method=method, instance=shown)
        self._keep(instance=shown.data)

    def offer_vacuity(self, theorem: Theorem) -> None:
        Vacuity(self.claim, theorem)
        self.theorem, self.material = theorem, {"vacuity": proofs.dump(theorem)}
        self._rest_on(theorem)
        self.note(verdict="vacuous", method="certificate")

    def offer_trial(self, trial: Trial) -> None:
        """A property test: the last resort of an open claim, and the guard of a proved one."""
        self.note(held=trial.held, test=trial.summary)
        if trial.witness is not None and not self.offer_witness(trial.witness):
            return
        if trial.failure and self.theorem is not None:
            self.note(problem=f"the proof checks, but the property test fails: {trial.failure}")
        elif trial.failure:
            self.note(problem=f"the property test fails: {trial.failure}")
        elif self.check.verdict == "unknown" and trial.passed and not self.check.problem:
            self.note(verdict="tested", method="test")
        elif self.check.verdict == "unknown":
            self.tried(f"property test: {trial.summary}")

    def _rest_on(self, theorem: Theorem) -> None:
        entries = sorted(name for name in theorem.lemmas if not name.startswith(lemmas.PREFIX))
        self.note(relies_on=tuple(sorted(theorem.relies_on)), depends_on=tuple(entries))

    def _keep(self, **material: object) -> None:
        self.material.update(material)
        if self.helpers:
            self.material["helpers"] = [proofs.dump(helper) for helper in self.helpers]
