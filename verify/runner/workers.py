"""What a worker does: it decides task after task."""

from __future__ import annotations

from collections.abc import Sequence
from multiprocessing.connection import Connection
from typing import NamedTuple

from verify.deadline import Deadline
from verify.outcomes.results import Check
from verify.runner.loading import Paper
from verify.runner.processes import outlive_parent_until
from verify.runner.tasks import Progress, Settings, Task
from verify.store.store import Material

# How long past its limit a stage may run: time for a solver to return what it has found.
GRACE_SECONDS = 1.0


class Assignment(NamedTuple):
    task: Task
    earlier: Progress
    deadline: Deadline
    news: Sequence[tuple[str, Material]]  # what the run has found since this worker last heard


def decide_tasks(paper: Paper, settings: Settings, connection: Connection) -> None:
    """Receive assignments for ever, and send the progress of each."""
    from verify.runner.deciding import decide, describe_fault
    from verify.runner.library import Library

    library = Library(paper)
    while True:
        outlive_parent_until(None)
        task, earlier, deadline, news = connection.recv()
        for id, material in news:
            library.learn(id, material)
        try:
            for progress in decide(library, settings, task, earlier, deadline):
                outlive_parent_until(progress.limit)
                connection.send(progress)
        except Exception as error:
            connection.send(Progress(Check(problem=f"the check broke: {describe_fault(error)}")))
