"""The stages that offer stored material to the kernel, and that record a fruitless search."""

from __future__ import annotations

from contextlib import suppress

from verify.deadline import Deadline
from verify.kernel.errors import KernelError
from verify.language.holes import hole_of, name_of
from verify.logic.terms import Var
from verify.outcomes.results import Hole
from verify.runner.holes.filling import Filling, stored_value
from verify.runner.inquiry import Inquiry
from verify.runner.library import Unproved
from verify.runner.tasks import STATEMENT
from verify.store import witnesses
from verify.witness.evaluation.values import Witness


def recheck(q: Inquiry, deadline: Deadline) -> None:
    evidence, stored, library = q.evidence, q.stored, q.library
    if (hole := hole_of(q.claim)) is not None:
        _recheck_value(q, hole, deadline)
        return
    if isinstance(helpers := stored.get("helpers"), list):
        with suppress(KernelError, Unproved):
            evidence.helpers = [library.replay(data, q.entry, deadline) for data in helpers]
    if witness := _witness(stored.get("witness")):
        evidence.offer_witness(witness)
    elif q.part != STATEMENT:
        return
    elif "vacuity" in stored:
        with suppress(KernelError, Unproved):
            evidence.offer_vacuity(library.replay(stored["vacuity"], q.entry, deadline))
    elif proved := library.replayed(q.entry, q.claim, stored, deadline):
        evidence.offer_proof(proved)
        if instance := _witness(stored.get("instance")):
            evidence.offer_instance(instance)


def _recheck_value(q: Inquiry, hole: Var, deadline: Deadline) -> None:
    from verify.runner.holes.opening import opening

    q.evidence.note(hole=Hole(name_of(hole)))
    if not (found := stored_value(q.claim, q.stored)):
        return
    proved = q.library.replayed(q.entry, found[1], q.stored, deadline)
    if proved and (opened := opening(q.claim, hole, deadline)):
        kept = q.stored["hole"]
        data = kept["witnesses"] if isinstance(kept.get("witnesses"), list) else []
        offered = [witness for each in data if (witness := _witness(each))]
        estimate = kept["estimate"] if isinstance(kept.get("estimate"), float) else None
        instance = _witness(q.stored.get("instance"))
        filling = Filling(*found, proved.theorem, offered, estimate, instance)
        q.evidence.offer_filling(opened, filling, proved)


def _witness(data: object) -> Witness | None:
    with suppress(KernelError):
        return None if data is None else witnesses.load(data)
    return None


def recall_search(q: Inquiry, deadline: Deadline) -> None:
    q.is_spared = False  # also if the record cannot be compared
    if q.library.was_searched(q.entry, q.stored, q.settings.timeout, deadline):
        q.is_spared, q.evidence.material["searched"] = True, q.stored["searched"]


def record_search(q: Inquiry, deadline: Deadline) -> None:
    if not q.evidence.check.faults:
        fingerprint = q.library.fingerprint(q.entry, deadline)
        q.evidence.material["searched"] = [fingerprint, q.settings.timeout]
