"""Deciding one claim: which engine runs when, and with what share of the time."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import cast

from verify.deadline import Deadline
from verify.kernel.errors import KernelError
from verify.kernel.theorem import Theorem
from verify.language.errata import implications
from verify.language.holes import hole_of, name_of
from verify.logic.claims import Claim
from verify.logic.errors import InputError
from verify.logic.programs import program_of
from verify.logic.terms import Term, Var, subterms
from verify.logic.vocabulary.logic import all_of
from verify.outcomes import describing
from verify.outcomes.results import Hole, Verdict
from verify.runner import clashes, identities, moduli
from verify.runner.evidence import Evidence, stored_witness
from verify.runner.holes.filling import Filling, Unfilled, stored_value
from verify.runner.library import Library, Proved, Unproved, opened
from verify.runner.tasks import (
    ATTAINS,
    INSTANCE,
    PRINTED,
    STATEMENT,
    Progress,
    Settings,
    Task,
    claim_of,
)
from verify.store import witnesses
from verify.store.lemmas import replay
from verify.witness import evaluation
from verify.witness.evaluation.values import Witness

# A stage is killed once it has also taken this much of the time that it should have left.
OVERRUN = 0.25
# Shares of a first, brief round, so that a false claim does not wait out the whole proof search.
BRIEF_PROOF, BRIEF_REFUTATION = 0.12, 0.06
# `tested` needs this many distinct instances.
TEST_EXAMPLES = 100
# A proved claim is tested only to catch a fault in the kernel, which would show in many claims.
GUARD_EXAMPLES = 20
# A premise that contradicts the assumptions does so plainly, and this search runs every time.
PREMISE_SECONDS = 1.0
# Writing a proof out is no part of deciding it, so it has a limit of its own.
EXPLAIN_SECONDS = 60
MAX_NOTES = 3  # on the ways in which an induction was tried
WITNESS_STAGES = ("refutation", "property test")


@dataclass(frozen=True)
class Stage:
    """`share` is of the time that is left. `engine` is imported before that share begins."""

    name: str
    run: Callable[[Deadline], None]
    share: float
    engine: str = ""


class Decision:
    def __init__(self, library: Library, settings: Settings, task: Task, earlier: Progress) -> None:
        self.library, self.settings, self.task, self.earlier = library, settings, task, earlier
        self.entry = library.paper[task.id]
        self.evidence = Evidence(claim_of(self.entry, task.part), earlier.check, self.entry.quotes)
        self.file = library.paper.file_of(task.id)
        self.from_module, self._is_a_link = self.file.suffix == ".py", self.file.suffix == ".tex"
        use_store = not (earlier.begun or settings.fresh)
        self.stored = library.stored(task) if use_store else earlier.material

    @property
    def claim(self) -> Claim:
        return self.evidence.claim

    def run(self, deadline: Deadline) -> Iterator[Progress]:
        """What is established before each stage, and at the end."""
        evidence, begun, renewed = self.evidence, self.earlier.begun, False
        if not begun:
            evidence.note(statement=describing.statement(self.claim))
        for stage in self._stages():
            seeks_witness = self._open and stage.name in WITNESS_STAGES
            if evidence.check.problem and not seeks_witness:
                continue
            if seeks_witness and "derivation" in begun and not renewed and self._has_wrong_step:
                deadline, renewed = Deadline.after(self.settings.timeout), True
            # A task that is resumed has lost its theorems, so it checks its material again.
            if stage.name in begun and stage.run != self._recheck:
                continue
            if begun and deadline.passed:
                if stage.name not in begun:
                    evidence.tried(f"{stage.name}: no time was left")
                continue
            begun = (*begun, stage.name)
            limit = deadline.share(stage.share + OVERRUN * (1 - stage.share)).at
            yield Progress(evidence.check, evidence.material, begun, limit)
            self._attempt(stage, deadline)
        if self.settings.explain and evidence.theorem is not None:
            yield Progress(
                evidence.check, evidence.material, begun, Deadline.after(EXPLAIN_SECONDS).at
            )
            self._attempt(Stage("explanation", self._explain, 1), deadline)
        as_stored = not self.earlier.begun and evidence.material == self.stored
        yield Progress(evidence.check, evidence.material, begun, None, as_stored)

    def _stages(self) -> Iterator[Stage]:
        """Each is chosen in the light of what those before it found."""
        if self.task.part == ATTAINS:
            yield Stage("example", self._attain, 1)
            return
        yield Stage("stored certificate", self._recheck, 0.5)
        if (hole := hole_of(self.claim)) is not None:
            engine = "verify.runner.holes.search"
            yield Stage("search for a value", partial(self._fill, hole), 0.9, engine)
        if hole_of(self.claim) is not None:  # nothing may pass, or refute, a claim that has one
            return
        for purpose in self._examples:
            yield Stage(f'example "{purpose}"', partial(self._example, purpose), 0.5)
        yield from self._to_establish() if self.task.part == STATEMENT else self._to_break()

    def _to_establish(self) -> Iterator[Stage]:
        evidence, refuter, prover = self.evidence, "verify.refute", "verify.prove.search"
        # A record of a fruitless search spares a repeat of that search, and nothing else.
        search = self.settings.store or "searched" not in self.stored
        # Most links of a written proof are true, and cost less to prove than to attack.
        if search and self._unproved and self._is_a_link and self._is_algorithm:
            yield Stage("plain proof search", self._prove_plainly, 0.15, engine=prover)
        if search and self._unproved:
            yield Stage("quick refutation", partial(self._refute, quick=True), 0.1, engine=refuter)
        if self._unproved and self.from_module:
            yield Stage("derivation", self._derive, 0.8)
        if not search and self._unproved:
            yield Stage("earlier search", self._recall_search, 0.5)
            search = "searched" not in evidence.material
        # A cited entry is searched for only once, which must not be in haste.
        briefly = search and not self.entry.uses and not self._is_algorithm
        if briefly and self._unproved:
            share = BRIEF_PROOF / 2 if self.entry.hints else BRIEF_PROOF
            yield Stage("brief proof search", partial(self._prove, hints=False), share, prover)
        if briefly and self._unproved and self.entry.hints:
            yield Stage("brief proof search with earlier links", self._prove, BRIEF_PROOF / 2)
        if briefly and self._unproved:
            yield Stage("brief refutation", self._refute, BRIEF_REFUTATION, engine=refuter)
        if search and self._unproved:
            yield Stage(
                "proof search", self._prove, 0.45 if self._is_algorithm else 0.6, engine=prover
            )
        if search and self._unproved and self._is_algorithm:
            yield from self._without_a_proof()
        elif search and self._unproved:
            yield Stage("refutation", self._refute, 0.7, engine=refuter)
        if search and self._open and evidence.instance is None:
            yield Stage("instance search", self._find_instance, 0.25)
        if search and self._open and evidence.instance is None:
            yield Stage("vacuity", self._prove_vacuous, 0.4, engine=prover)
        if self._open and not self._unproved:
            yield Stage("longer instance search", self._find_instance, 0.5)
        if self._verdict in ("proved", "cited") and moduli.moduli(self.claim):
            yield Stage("constants of the classes", self._free_moduli, 0.7)
        if self._verdict == "proved" and clashes.may_clash(self.claim):
            yield Stage("long runs", self._seek_a_clash, 0.7, engine=refuter)
        if self._verdict == "proved" and self._premises:
            yield Stage("premises", self._meet_all_premises, 0.5)
        if self.from_module and self._verdict == "proved":
            yield Stage("second opinion", self._ask_sympy, 0.3)
        if self._open and moduli.moduli(self.claim):
            yield Stage("constants of the classes", self._free_moduli, 0.3)
        is_guarded = self.from_module and self._verdict in ("proved", "cited")
        if (self._open or is_guarded) and not self._is_algorithm:
            yield Stage("property test", self._test, 1, engine="verify.models.tester")
        if search and self._verdict == "tested" and self._unproved and not evidence.check.faults:
            yield Stage("record of the search", self._record_search, 1)

    def _without_a_proof(self) -> Iterator[Stage]:
        """No test of a few sizes stands for all of them, so the refuter gets what time is left."""
        yield Stage("instance search", self._find_instance, 0.1, engine="verify.refute")
        if self.evidence.instance is None:
            yield Stage("vacuity", self._prove_vacuous, 0.2)
        if self._open:
            yield Stage("refutation", self._refute, 0.9)

    @property
    def _is_algorithm(self) -> bool:
        return program_of(self.claim) is not None

    def _to_break(self) -> Iterator[Stage]:
        if self._open:
            yield Stage("refutation", self._refute, 0.6, engine="verify.refute")
        if self._open and not self._is_algorithm:
            yield Stage("property test", self._test, 0.6, engine="verify.models.tester")

    @property
    def _verdict(self) -> Verdict:
        return self.evidence.check.verdict

    @property
    def _open(self) -> bool:
        if self.task.part == PRINTED and self.entry.erratum:
            return self._verdict != self.entry.erratum.fails_as
        return self._verdict == "unknown"

    @property
    def _has_wrong_step(self) -> bool:
        """Such a step may have used up the time, which the search for a witness then gets anew."""
        return self.evidence.theorem is None and self.library.has_derivation(self.entry)

    @property
    def _unproved(self) -> bool:
        return self.evidence.theorem is None and self._verdict in ("unknown", "tested")

    @property
    def _examples(self) -> list[str]:
        """The purposes of the examples for this claim, which without an erratum is as printed."""
        own = [self.task.part]
        if self.task.part == STATEMENT:
            own = [INSTANCE] if self.entry.erratum else [PRINTED, INSTANCE]
        return [purpose for purpose in own if purpose in self.entry.examples]

    @property
    def _premises(self) -> list[tuple[Term, ...]]:
        """Those that a correction adds, with the others before each link that can be evaluated."""
        added = {n.formula for n in (*self.entry.added, *self.entry.unproved) if n.is_premise}
        groups = (
            tuple(p for p in premises if p in added or not any(map(_is_function, subterms(p))))
            for premises, _ in implications(self.claim.conclusion)
        )
        return list(filter(None, dict.fromkeys(groups))) if added or self.entry.erratum else []

    def _attempt(self, stage: Stage, deadline: Deadline) -> None:
        try:
            if stage.engine:
                import_module(stage.engine)
            stage.run(deadline.share(stage.share))
        except InputError as error:
            self.evidence.note(problem=str(error))
        except BaseException as error:  # a solver's panic is no Exception; others may still do
            self.evidence.fault(f"{stage.name}: {describe_fault(error)}")

    def _cited(self, data: object, deadline: Deadline) -> Theorem:
        return replay(data, lambda id: self.library.cited(id, self.entry, deadline)[1])

    def _recheck(self, deadline: Deadline) -> None:
        evidence, stored = self.evidence, self.stored
        if (hole := hole_of(self.claim)) is not None:
            self._recheck_value(hole, deadline)
            return
        if isinstance(helpers := stored.get("helpers"), list):
            with suppress(KernelError, Unproved):
                evidence.helpers = [self._cited(data, deadline) for data in helpers]
        if witness := stored_witness(stored.get("witness")):
            evidence.offer_witness(witness)
        elif self.task.part != STATEMENT:
            return
        elif "vacuity" in stored:
            with suppress(KernelError, Unproved):
                evidence.offer_vacuity(self._cited(stored["vacuity"], deadline))
        elif proved := self.library.replayed(self.entry, self.claim, stored, deadline):
            evidence.offer_proof(proved)
            if instance := stored_witness(stored.get("instance")):
                with suppress(KernelError):
                    evidence.offer_instance(instance)

    def _recheck_value(self, hole: Var, deadline: Deadline) -> None:
        from verify.runner.holes.opening import opening

        self.evidence.note(hole=Hole(name_of(hole)))
        if not (found := stored_value(self.claim, self.stored)):
            return
        proved = self.library.replayed(self.entry, found[1], self.stored, deadline)
        if proved and (opened := opening(self.claim, hole, deadline)):
            kept = self.stored["hole"]
            data = kept["witnesses"] if isinstance(kept.get("witnesses"), list) else []
            offered = [witness for each in data if (witness := stored_witness(each))]
            estimate = kept["estimate"] if isinstance(kept.get("estimate"), float) else None
            instance = stored_witness(self.stored.get("instance"))
            filling = Filling(*found, proved.theorem, offered, estimate, instance)
            self.evidence.offer_filling(opened, filling, proved)

    def _fill(self, hole: Var, deadline: Deadline) -> None:
        opened, found = self.library.filling(self.entry, self.claim, deadline)
        if opened and isinstance(found, Filling):
            self.evidence.offer_filling(opened, found, Proved.of(found.theorem))
        elif isinstance(found, Unfilled):
            if opened and found.witness:
                self.evidence.offer_no_value(opened, found.witness)
            self.evidence.note(problem=found.reason(hole))

    def _offered(self, purpose: str, deadline: Deadline) -> Witness:
        """The entry's example. What evaluation cannot settle, the entries in `using` may."""
        values = dict(self.entry.examples[purpose])
        using = cast("Iterable[object]", values.pop("using", ()))
        cited = (self.library.cited(str(reference), self.entry, deadline) for reference in using)
        self.evidence.helpers = [opened(claim, theorem) for claim, theorem in cited]
        return witnesses.from_example(self.claim, values)

    def _example(self, purpose: str, deadline: Deadline) -> None:
        undefined = self.entry.erratum is not None and self.entry.erratum.fails_as == "undefined"
        try:
            example = self._offered(purpose, deadline)
            refusal = self.evidence.offer_witness(example, prefer_undefined=undefined)
            if refusal and purpose == INSTANCE:
                refusal = self._take_instance(example)
        except (KernelError, InputError, Unproved) as error:
            refusal = str(error)
        if refusal:
            self.evidence.note(problem=f'the example "{purpose}" is refused: {refusal}')

    def _attain(self, deadline: Deadline) -> None:
        try:
            self.evidence.offer_attainment(self._offered(ATTAINS, deadline))
        except (KernelError, Unproved) as error:
            self.evidence.note(problem=f"the example does not attain the bound: {error}")

    def _refute(self, deadline: Deadline, *, quick: bool = False) -> None:
        from verify.refute import refute

        reached: dict[Var, int] = {}
        witness = refute(self.claim, deadline, quick=quick, reached=reached)
        if (witness is None or self.evidence.offer_witness(witness)) and not (quick and reached):
            sizes = " and ".join(sorted(f"{size.name} = {most}" for size, most in reached.items()))
            self.evidence.tried("refutation: no witness found" + (sizes and f", up to {sizes}"))

    def _derive(self, deadline: Deadline) -> None:
        try:
            if proved := self.library.derived(self.entry, deadline):
                self.evidence.offer_proof(proved)
        except Unproved as error:
            self.evidence.tried(f"derivation: {error}")

    def _prove(self, deadline: Deadline, *, hints: bool = True) -> None:
        notes: list[str] = []
        if proved := self.library.searched(self.entry, self.claim, deadline, notes, hints=hints):
            self.evidence.offer_proof(proved)
            return
        # How far a step got says more than that a guess was of no use.
        telling = sorted(dict.fromkeys(notes), key=lambda note: note.endswith("give the claim"))
        for note in telling[:MAX_NOTES] or ["no certificate found"]:
            self.evidence.tried(f"proof search: {note}")

    def _prove_plainly(self, deadline: Deadline) -> None:
        from verify.prove.search import prove_plainly

        if theorem := prove_plainly(self.claim, deadline):
            self.evidence.offer_proof(Proved.of(theorem))

    def _recall_search(self, deadline: Deadline) -> None:
        if self.library.was_searched(self.entry, self.stored, self.settings.timeout, deadline):
            self.evidence.material["searched"] = self.stored["searched"]

    def _record_search(self, deadline: Deadline) -> None:
        fingerprint = self.library.fingerprint(self.entry, deadline)
        self.evidence.material["searched"] = [fingerprint, self.settings.timeout]

    def _take_instance(self, witness: Witness) -> str:
        """Why the witness is no instance of the assumptions; nothing if it is one."""
        try:
            if self.evidence.theorem is None:
                finding = evaluation.check(
                    self.claim, witness, theorems=self.evidence.helpers, assumptions_only=True
                )
                if not finding.met:
                    return str(finding.reason) or "it does not meet the assumptions"
            self.evidence.offer_instance(witness)
        except KernelError as error:
            return str(error)
        return ""

    def _instances(self, claim: Claim, deadline: Deadline) -> Iterator[Witness]:
        """Candidates, from the refuter and then from the property tester."""
        from verify.refute import find_instance

        known, context = self.library.instances, all_of(*claim.assumptions)
        with suppress(KernelError):  # a conclusion may have choices of its own
            if self._is_a_link and self._meets(claim, known.get(context)):
                yield known[context]
        if witness := find_instance(claim, deadline.share(1 if self._is_algorithm else 0.5)):
            known[context] = witness
            yield witness
        if self._is_algorithm:
            return
        from verify.models.tester import instance

        if witness := instance(claim, seed=self.settings.seed, deadline=deadline):
            yield witness

    def _find_instance(self, deadline: Deadline) -> None:
        if all(map(self._take_instance, self._instances(self.claim, deadline))):
            proof = "" if self.evidence.theorem is None else ", which the proof needs to count"
            self.evidence.tried(f"no instance of the assumptions found{proof}")

    def _meets(self, claim: Claim, witness: Witness | None) -> bool:
        helpers = self.evidence.helpers
        return witness is not None and (
            evaluation.check(claim, witness, theorems=helpers, assumptions_only=True).met
        )

    def _free_moduli(self, deadline: Deadline) -> None:
        """Each constant of a class is positive at some instance, unless the claim says it is 0."""

        def can_be_positive(constants: Sequence[Term], share: float) -> bool:
            claim = moduli.with_positive(self.claim, constants)
            if self._meets(claim, self.evidence.instance):
                return True
            found = self._instances(claim, deadline.share(share))
            witness = next((w for w in found if self._meets(claim, w)), None)
            if witness and len(constants) == len(every) and not self._examples:
                self._take_instance(witness)
            return witness is not None

        def is_proved(claim: Claim) -> bool:
            from verify.prove.search import prove

            return prove(claim, (), deadline.share(0.15)) is not None

        every = moduli.moduli(self.claim)
        for modulus in () if can_be_positive(every, 0.08) else every:
            if is_proved(moduli.said_to_vanish(self.claim, modulus)):
                continue
            if len(every) > 1 and can_be_positive([modulus], 0.08):
                continue
            proved = is_proved(
                replace(self.claim, conclusion=moduli.vanishing(self.claim, modulus))
            )
            # The refuter leaves an open theorem too little time for a miss to mean anything.
            is_late = self._open and self._is_algorithm
            if proved or not (is_late or can_be_positive([modulus], 0.6)):
                self.evidence.note(problem=moduli.complaint(self.claim, modulus, proved=proved))
                return

    def _seek_a_clash(self, deadline: Deadline) -> None:
        if self.evidence.instance is not None:
            self.evidence.note(
                problem=clashes.complaint(self.claim, self.evidence.instance, deadline)
            )

    def _meet_all_premises(self, deadline: Deadline) -> None:
        for premises in self._premises:
            self._meet_premises(premises, deadline)

    def _meet_premises(self, own: Sequence[Term], deadline: Deadline) -> None:
        """A premise that is never met would pass any statement as amended."""
        from verify.models.tester import may_hold
        from verify.prove.search import prove_vacuous

        amended = replace(self.claim, assumptions=(*self.claim.assumptions, *own))
        if self._meets(amended, self.evidence.instance):
            return
        seed, share = self.settings.seed, deadline.share(0.3)
        possible = not self._is_algorithm and may_hold(self.claim, own, seed=seed, deadline=share)
        if not possible and any(self._instances(amended, deadline.share(0.5))):
            return
        if not possible or prove_vacuous(amended, deadline.share(1, PREMISE_SECONDS)):
            self.evidence.note(problem="nothing is found that meets the premises that it adds")

    def _prove_vacuous(self, deadline: Deadline) -> None:
        from verify.prove.search import prove_vacuous

        if (theorem := prove_vacuous(self.claim, deadline)) is not None:
            self.evidence.offer_vacuity(theorem)

    def _ask_sympy(self, _: Deadline) -> None:
        opinions = [confirmed for _, confirmed in identities.opinions(self.claim)]
        self.evidence.note(identities=sum(opinions))
        if not all(opinions):
            self.evidence.note(problem="the proof checks, but sympy denies one of its identities")

    def _test(self, deadline: Deadline) -> None:
        from verify.models.tester import test_entry

        least = GUARD_EXAMPLES if self._verdict == "proved" else TEST_EXAMPLES
        examples, seed = max(least, self.settings.examples or 0), self.settings.seed
        trial = test_entry(self.entry, self.claim, seed=seed, examples=examples, deadline=deadline)
        self.evidence.offer_trial(trial)

    def _explain(self, _: Deadline) -> None:
        from verify.outcomes.explaining import explanation

        theorem, outline = self.evidence.theorem, self.evidence.material.get("outline")
        if theorem is not None:
            self.evidence.note(proof=explanation(self.claim, theorem, outline))


def _is_function(term: Term) -> bool:
    return term.sort.kind == "Fun"


def describe_fault(error: BaseException) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(place.filename).name}:{place.lineno})"
