"""The stages that offer an entry's own examples to the kernel."""

from __future__ import annotations

from collections.abc import Iterable
from typing import cast

from verify.deadline import Deadline
from verify.kernel.errors import KernelError
from verify.logic.errors import InputError
from verify.runner.inquiry import Inquiry
from verify.runner.library import Unproved, opened
from verify.runner.tasks import ATTAINS, INSTANCE, PRINTED, STATEMENT
from verify.store.examples import from_example
from verify.witness.evaluation.values import Witness


def purposes(q: Inquiry) -> list[str]:
    """Those of the examples for this claim, which without an erratum is as printed."""
    own = [q.part]
    if q.part == STATEMENT:
        own = [INSTANCE] if q.entry.erratum else [PRINTED, INSTANCE]
    return [purpose for purpose in own if purpose in q.entry.examples]


def offer(purpose: str, q: Inquiry, deadline: Deadline) -> None:
    undefined = q.entry.erratum is not None and q.entry.erratum.fails_as == "undefined"
    try:
        example = _example(purpose, q, deadline)
        refusal = q.evidence.offer_witness(example, prefer_undefined=undefined)
        if refusal and purpose == INSTANCE:
            refusal = q.evidence.offer_instance(example)
    except (KernelError, InputError, Unproved) as error:
        refusal = str(error)
    if refusal:
        q.evidence.note(problem=f'the example "{purpose}" is refused: {refusal}')


def attain(q: Inquiry, deadline: Deadline) -> None:
    try:
        q.evidence.offer_attainment(_example(ATTAINS, q, deadline))
    except (KernelError, Unproved) as error:
        q.evidence.note(problem=f"the example does not attain the bound: {error}")


def _example(purpose: str, q: Inquiry, deadline: Deadline) -> Witness:
    """What evaluation cannot settle, the entries in `using` may."""
    values = dict(q.entry.examples[purpose])
    using = cast("Iterable[object]", values.pop("using", ()))
    cited = (q.library.cited(str(reference), q.entry, deadline) for reference in using)
    q.evidence.helpers = [opened(claim, theorem) for claim, theorem in cited]
    return from_example(q.claim, values)
