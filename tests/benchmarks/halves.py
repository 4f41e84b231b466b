"""One half of checking the paper, in one process: `halves.py proofs` or `halves.py tests`."""

import gc
import sys

from verify.deadline import Deadline
from verify.runner.engines import GUARD_EXAMPLES
from verify.runner.library import Library
from verify.runner.loading import load
from verify.runner.processes import ALLOCATIONS_PER_COLLECTION
from verify.runner.stack import with_deep_stack
from verify.runner.tasks import Settings, Task


def proofs(paper, entries):
    library = Library(paper)
    for entry in entries:
        stored = library.stored(Task(entry.id))
        yield library.replayed(entry, entry.standing, stored, Deadline.after(Settings.timeout))


def tests(_, entries):
    from verify.models.tester import test_entry

    for entry in entries:
        deadline = Deadline.after(Settings.timeout)
        trial = test_entry(entry, entry.standing, examples=GUARD_EXAMPLES, deadline=deadline)
        yield trial.held and not trial.failure


if __name__ == "__main__":
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    paper = load([])
    entries = [entry for entry in paper.entries.values() if entry.standing]
    half = {"proofs": proofs, "tests": tests}[sys.argv[1]]
    print(with_deep_stack(lambda: sum(map(bool, half(paper, entries)))))
