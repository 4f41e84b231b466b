"""The best constant of an entry, searched for in a worker that can be stopped."""

from __future__ import annotations

from functools import partial
from multiprocessing.connection import Connection

from verify.deadline import Deadline
from verify.logic.errors import InputError
from verify.logic.programs import program_of
from verify.outcomes.results import Sharpening
from verify.runner.loading import Paper
from verify.runner.processes import Worker, outlive_parent_until
from verify.runner.tasks import STATEMENT, claim_of
from verify.runner.workers import GRACE_SECONDS

# The search is told to end early, so that it can still return what it has when it overruns.
SEARCH_SHARE = 0.85


def sharpen_entry(paper: Paper, id: str, seconds: float) -> Sharpening:
    entry, place, deadline = paper.stating(id), paper[id].location, Deadline.after(seconds)
    if entry.standing is None:
        raise InputError(f"{id} states no bound", place)
    if program_of(entry.standing):
        advice = "write a hole such as ?c for its constant, or fix the steps with let T = 5"
        raise InputError(f"sharpen does not take a whole theorem; {advice}", place)
    worker = Worker(partial(_serve, paper, id, deadline))
    try:
        while not worker.connection.poll(GRACE_SECONDS):
            if deadline.passed:
                return Sharpening(note="The search was stopped at the time limit.")
        found: Sharpening | InputError = worker.connection.recv()
    except (EOFError, OSError):
        return Sharpening(note="The worker died.")
    finally:
        worker.stop()
    if isinstance(found, InputError):
        raise InputError(found.cause, found.location or place)
    return found


def _serve(paper: Paper, id: str, deadline: Deadline, connection: Connection) -> None:
    from verify.runner.constants import sharpen
    from verify.runner.deciding import describe_fault
    from verify.runner.library import Library

    outlive_parent_until(deadline.at)
    entry, deadline = paper.stating(id), deadline.share(SEARCH_SHARE)
    try:
        lemmas = Library(paper).lemmas(entry, deadline)
        connection.send(sharpen(claim_of(entry, STATEMENT), deadline, lemmas))
    except InputError as error:
        connection.send(InputError(error.cause, error.location))
    except Exception as error:
        connection.send(Sharpening(note=f"Engine fault: {describe_fault(error)}"))
