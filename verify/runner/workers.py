"""Worker processes. Each is forked once, decides task after task, and can be killed at any time."""

from __future__ import annotations

import gc
import math
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import TypeAlias

from verify.deadline import Deadline
from verify.outcomes.results import Check
from verify.runner.loading import Paper
from verify.runner.stack import with_deep_stack
from verify.runner.tasks import Progress, Settings, Task
from verify.store.store import Material

Work: TypeAlias = Callable[[Connection], None]

# How long past its limit a stage may run: time for a solver to return what it has found.
GRACE_SECONDS = 1.0
# A worker whose parent has gone ends itself, this long after the parent would have stopped it.
ORPHAN_SECONDS = 10
LONGEST_ALARM_SECONDS = 2**31 - 1
# Terms and polynomials are many and long-lived, so collecting at the usual 700 finds little.
ALLOCATIONS_PER_COLLECTION = 50_000
# Each worker has one core; threads of a numerical library would only fight over it.
THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "RAYON")


@dataclass(frozen=True)
class Assignment:
    task: Task
    earlier: Progress
    deadline: Deadline
    news: Sequence[tuple[str, Material]]  # what the run has found since this worker last heard


class Worker:
    """The parent's end of a worker."""

    def __init__(self, work: Work, others: Sequence[Worker] = ()) -> None:
        context = multiprocessing.get_context("fork")
        self.connection, theirs = context.Pipe()
        inherited = [self.connection, *(other.connection for other in others)]
        arguments = (work, theirs, inherited)
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        self._process.start()
        theirs.close()
        self.heard = 0

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    def stop(self) -> str:
        """Kill the process, and say how it ended."""
        self._process.kill()
        self._process.join()
        self.connection.close()
        code = self._process.exitcode or 0
        return f"signal {-code}" if code < 0 else f"exit status {code}"


def outlive_parent_until(limit: float) -> None:
    """In a worker: have the system end it soon after `limit`, in case the parent has gone."""
    signal.alarm(min(math.ceil(Deadline(limit).left) + ORPHAN_SECONDS, LONGEST_ALARM_SECONDS))


def decide_tasks(paper: Paper, settings: Settings, connection: Connection) -> None:
    """In a worker: receive assignments for ever, and send the progress of each."""
    from verify.runner.deciding import Decision, describe_fault
    from verify.runner.library import Library

    library = Library(paper)
    while True:
        signal.alarm(0)
        assignment: Assignment = connection.recv()
        for id, material in assignment.news:
            library.learn(id, material)
        try:
            decision = Decision(library, settings, assignment.task, assignment.earlier)
            for progress in decision.run(assignment.deadline):
                outlive_parent_until(progress.limit or 0)
                connection.send(progress)
        except Exception as error:
            connection.send(Progress(Check(problem=f"the check broke: {describe_fault(error)}")))


def tune_process() -> None:
    """Collect garbage seldom, and keep the numerical libraries to one thread."""
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    os.environ.update({f"{library}_NUM_THREADS": "1" for library in THREAD_VARIABLES})


def _serve(work: Work, connection: Connection, inherited: Sequence[Connection]) -> None:
    for end in inherited:  # or a worker would not notice that its parent has gone
        end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    os.dup2(2, 1)  # standard output belongs to the report
    sys.stdout = sys.stderr
    sys.set_int_max_str_digits(0)  # exact constants may be longer than Python prints by default
    gc.freeze()  # what the parent loaded stays, and its pages stay shared
    tune_process()
    with suppress(EOFError, ConnectionError):
        with_deep_stack(lambda: work(connection))
