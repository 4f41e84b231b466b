"""Deciding one claim: running its stages so that any of them can be stopped, or can crash."""

from __future__ import annotations

import traceback
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from verify.deadline import Deadline
from verify.logic.errors import InputError
from verify.outcomes import describing
from verify.runner import engines, schedule
from verify.runner.inquiry import Inquiry
from verify.runner.library import Library
from verify.runner.schedule import Stage
from verify.runner.tasks import Progress, Settings, Task

# A stage is killed once it has also taken this much of the time that it should have left.
OVERRUN = 0.25
# Writing a proof out is no part of deciding it, so it has a limit of its own.
EXPLAIN_SECONDS = 60
WITNESS_STAGES = ("refutation", "property test")


def decide(
    library: Library, settings: Settings, task: Task, earlier: Progress, deadline: Deadline
) -> Iterator[Progress]:
    """What is established before each stage, and at the end."""
    q = Inquiry(library, settings, task, earlier)
    evidence, begun, renewed = q.evidence, earlier.begun, False
    if not begun:
        evidence.note(statement=describing.statement(q.claim))
    for stage in schedule.stages(q):
        seeks_witness = q.is_open and stage.name in WITNESS_STAGES
        if evidence.check.problem and not seeks_witness:
            continue
        # A wrong step may have used up the time, which the search for a witness then gets anew.
        is_underived = "derivation" in begun and evidence.theorem is None
        if seeks_witness and is_underived and not renewed and library.has_derivation(q.entry):
            deadline, renewed = Deadline.after(settings.timeout), True
        # A task that is resumed has lost its theorems, so it checks its material again.
        if stage.name in begun and stage is not schedule.RECHECK:
            continue
        if begun and deadline.passed:
            if stage.name not in begun:
                evidence.tried(f"{stage.name}: no time was left")
            continue
        begun = (*begun, stage.name)
        limit = deadline.share(stage.share + OVERRUN * (1 - stage.share)).at
        yield Progress(evidence.check, evidence.material, begun, limit)
        _attempt(stage, q, deadline)
    if settings.explain and evidence.theorem is not None:
        yield Progress(evidence.check, evidence.material, begun, Deadline.after(EXPLAIN_SECONDS).at)
        _attempt(Stage("explanation", 1, bool, engines.explain), q, deadline)
    as_stored = not earlier.begun and evidence.material == q.stored
    yield Progress(evidence.check, evidence.material, begun, None, as_stored)


def _attempt(stage: Stage, q: Inquiry, deadline: Deadline) -> None:
    try:
        if stage.engine:
            import_module(stage.engine)
        stage.run(q, deadline.share(stage.share))
    except InputError as error:
        q.evidence.note(problem=str(error))
    except BaseException as error:  # a solver's panic is no Exception; others may still do
        q.evidence.fault(f"{stage.name}: {describe_fault(error)}")


def describe_fault(error: BaseException) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(place.filename).name}:{place.lineno})"
