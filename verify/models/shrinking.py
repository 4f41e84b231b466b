"""Making a witness plain, one choice at a time. The tester and the refuter both do it so."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from verify.deadline import Deadline
from verify.models.tape import Tape

T = TypeVar("T")

# Counts and not times, so that a witness is the same on every machine that has time for them.
MAX_PASSES, MAX_TAPES = 8, 500
# Other failing instances to shrink, and the corners among which they are sought, unless the values
# of a witness already take no more characters than this.
RESTARTS, RESTART_CORNERS, PLAIN_LENGTH = 8, 400, 30
SMALL_CHOICES = 5  # that are all tried, before the way down from a larger one is halved


def shrunk(
    choices: Sequence[T],
    simpler: Callable[[int, T], Iterable[T]],
    serves: Callable[[list[T]], bool],
    deadline: Deadline | None,
) -> list[T]:
    """Replace each choice by the first of `simpler(position, choice)` with which all serve."""
    best = list(choices)
    for _ in range(MAX_PASSES):
        before = best
        for position in range(len(best)):
            for choice in simpler(position, best[position]):
                if deadline and deadline.passed:
                    return best
                if serves(trial := [*best[:position], choice, *best[position + 1 :]]):
                    best = trial
                    break
        if best is before:
            break
    return best


def on_simplest_tape(
    tape: Tape, found: T, find: Callable[[Tape], T | None], deadline: Deadline | None
) -> T:
    """What `find` gives on the simplest tape reached from this one, on which it gave `found`."""
    places, tried = list(tape.read), 0

    def lower(_: int, choice: int) -> list[int]:
        halves = (choice - (choice >> shift) for shift in range(choice.bit_length()))
        return sorted({*range(min(choice, SMALL_CHOICES)), *halves})

    def serves(choices: list[int]) -> bool:
        nonlocal found, tried
        tried += 1
        if tried > MAX_TAPES:
            return False
        result = find(Tape(tape.seed, dict(zip(places, choices, strict=True))))
        found = found if result is None else result
        return result is not None

    shrunk(list(tape.read.values()), lower, serves, deadline)
    return found
