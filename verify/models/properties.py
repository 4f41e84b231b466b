"""Checks written in Python, for statements that no instance can evaluate as terms."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from verify.deadline import Deadline
from verify.models.shrinking import on_simplest_tape
from verify.models.tape import Tape
from verify.models.trials import EXAMPLES, Trial, attempts
from verify.witness.evaluation import Undecided


@dataclass(frozen=True)
class Case:
    """The answer of a property. `instance` tells it from other cases, and is shown if it fails."""

    instance: Hashable
    holds: bool


def test_property(
    check: Callable[[Tape], object],
    *,
    seed: int = 0,
    examples: int = EXAMPLES,
    deadline: Deadline | None = None,
) -> Trial:
    """`check` builds an instance from the tape. It gives a `Case`, or None to pass it over."""

    def case_of(tape: Tape) -> Case | None:
        try:
            case = check(tape)
        except Undecided:
            return None
        if case is not None and not isinstance(case, Case):
            raise TypeError(f"a property has to return a Case or None, not {case!r}")
        return case

    def broken(tape: Tape) -> Case | None:
        return case if (case := case_of(tape)) and not case.holds else None

    seen: set[Hashable] = set()
    for drawn in attempts(seed, seen, examples, deadline):
        tape = Tape(drawn)
        if case := case_of(tape):
            if not case.holds:
                simplest = on_simplest_tape(tape, case, broken, deadline)
                return Trial(len(seen), examples, failure=f"fails on {simplest.instance}")
            seen.add(case.instance)
    return Trial(len(seen), examples, obstacle="the property gave too few distinct cases")
