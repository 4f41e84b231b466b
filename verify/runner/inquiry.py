"""One task while it is being decided: what its stages share, and what the schedule asks of it."""

from __future__ import annotations

from verify.logic.claims import Claim
from verify.logic.programs import program_of
from verify.outcomes.results import Verdict
from verify.runner.evidence import Evidence
from verify.runner.library import Library
from verify.runner.tasks import PRINTED, Progress, Settings, Task, claim_of


class Inquiry:
    def __init__(self, library: Library, settings: Settings, task: Task, earlier: Progress) -> None:
        self.library, self.settings, self.part = library, settings, task.part
        self.entry = library.paper[task.id]
        self.evidence = Evidence(claim_of(self.entry, task.part), earlier.check, self.entry.quotes)
        suffix = library.paper.file_of(task.id).suffix
        self.is_from_a_module, self.is_a_link = suffix == ".py", suffix == ".tex"
        use_store = not (earlier.begun or settings.fresh)
        self.stored = library.stored(task) if use_store else earlier.material
        # A record of a fruitless search spares a repeat of that search, and nothing else.
        self.is_spared = "searched" in self.stored and not settings.store

    @property
    def claim(self) -> Claim:
        return self.evidence.claim

    @property
    def is_algorithm(self) -> bool:
        return program_of(self.claim) is not None

    @property
    def verdict(self) -> Verdict:
        return self.evidence.check.verdict

    @property
    def is_open(self) -> bool:
        if self.part == PRINTED and self.entry.erratum:
            return self.verdict != self.entry.erratum.fails_as
        return self.verdict == "unknown"

    @property
    def is_unproved(self) -> bool:
        return self.evidence.theorem is None and self.verdict in ("unknown", "tested")

    @property
    def is_sought(self) -> bool:
        """Whether the searches for a proof and for a witness are still to go on."""
        return self.is_unproved and (not self.is_spared or bool(self.evidence.check.problem))
