"""The units of work: each entry gives one task for each claim that it makes."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from verify.logic.claims import Claim, Entry
from verify.outcomes.results import Check
from verify.store.store import Material

STATEMENT, PRINTED, WITHOUT, ATTAINS = "statement", "printed", "without-", "attains"
INSTANCE = "instance"  # the purpose of an example for the statement

# Without one, a test passes only a statement whose author chose it.
Requirement: TypeAlias = Literal["proved", "tested"]


@dataclass(frozen=True)
class Settings:
    timeout: float = 30.0  # seconds for each claim
    fresh: bool = False
    store: bool = False
    require: Requirement | None = None
    as_printed: bool = False
    seed: int = 0
    examples: int | None = None  # instances for each property test
    jobs: int | None = None  # workers; one for each core by default
    explain: bool = False  # whether to write out each proof


class Task(NamedTuple):
    """`part` also names the claim's place in a stored record and among the entry's examples."""

    id: str
    part: str = STATEMENT


@dataclass(frozen=True)
class Progress:
    """All that a task has established. It outlives a worker that is killed."""

    check: Check = field(default_factory=Check)
    material: Material = field(default_factory=dict)
    begun: tuple[str, ...] = ()  # the stages so far, of which the last may still be running
    limit: float | None = None  # when that one has to be stopped; None once the task is done
    as_stored: bool = False  # whether the store had just this material


def tasks_of(entry: Entry) -> list[Task]:
    if entry.standing is None:
        return []
    parts = [STATEMENT, *([PRINTED] if entry.erratum and entry.claim else [])]
    parts += [f"{WITHOUT}{index}" for index, need in enumerate(entry.added) if not need.is_premise]
    parts += [ATTAINS] if ATTAINS in entry.examples else []
    return [Task(entry.id, part) for part in parts]


def claim_of(entry: Entry, part: str) -> Claim:
    claim = entry.claim if part == PRINTED else entry.standing
    if claim is None:
        raise LookupError(f"{entry.id} has no {part} claim")
    if part.startswith(WITHOUT):
        dropped = entry.added[int(part.removeprefix(WITHOUT))].formula
        return replace(claim, assumptions=tuple(a for a in claim.assumptions if a is not dropped))
    return claim
