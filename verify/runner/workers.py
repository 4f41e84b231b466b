"""What a worker does: it decides task after task."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection

from verify.deadline import Deadline
from verify.outcomes.results import Check
from verify.runner.loading import Paper
from verify.runner.processes import outlive_parent_until
from verify.runner.tasks import Progress, Settings, Task
from verify.store.store import Material

# How long past its limit a stage may run: time for a solver to return what it has found.
GRACE_SECONDS = 1.0


@dataclass(frozen=True)
class Assignment:
    task: Task
    earlier: Progress
    deadline: Deadline
    news: Sequence[tuple[str, Material]]  # what the run has found since this worker last heard


def decide_tasks(paper: Paper, settings: Settings, connection: Connection) -> None:
    """Receive assignments for ever, and send the progress of each."""
    from verify.runner.deciding import Decision, describe_fault
    from verify.runner.library import Library

    library = Library(paper)
    while True:
        outlive_parent_until(None)
        assignment: Assignment = connection.recv()
        for id, material in assignment.news:
            library.learn(id, material)
        try:
            decision = Decision(library, settings, assignment.task, assignment.earlier)
            for progress in decision.run(assignment.deadline):
                outlive_parent_until(progress.limit)
                connection.send(progress)
        except Exception as error:
            connection.send(Progress(Check(problem=f"the check broke: {describe_fault(error)}")))
