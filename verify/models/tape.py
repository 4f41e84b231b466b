"""Every choice made in building an instance is read from a tape of bytes.

Hypothesis generates the tapes and shrinks them. One draw makes a whole tape, and all claims read
the same tapes, because a draw costs more than evaluating a typical statement does.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import count
from random import Random
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from hypothesis import settings

T = TypeVar("T")

TAPE_BYTES = 256  # more than most instances read; a longer one goes round again
BATCH = 128  # tapes per run of Hypothesis, enough for a claim whose instances are all constructed
SHRINK_ATTEMPTS = 400  # a count and not a time, so that a witness is the same on every machine


class Tape:
    """A source of choices. Smaller bytes make simpler choices, and zeros the simplest.

    A bound is often attained only where several choices are extreme together, which chance would
    seldom arrange. While `tight` is set, each choice that has an extreme takes it.
    """

    def __init__(
        self, choose: Callable[[int, int], int], read: bytes = b"", *, tight: bool = False
    ) -> None:
        """`choose(position, limit)` makes a choice, and `read` holds those made so far."""
        self._choose = choose
        self.read = bytearray(read)
        self.tight = tight

    @staticmethod
    def of(content: bytes) -> Tape:
        """The content over and over, with another stride on each lap so that no run repeats."""
        size = len(content)
        return Tape(lambda at, limit: content[at * (at // size * 2 + 1) % size] * limit >> 8)

    def copy(self) -> Tape:
        return Tape(self._choose, bytes(self.read), tight=self.tight)

    def below(self, limit: int) -> int:
        """One of 0, …, limit − 1, and never more than 255."""
        if limit <= 1:
            return 0
        choice = self._choose(len(self.read), min(limit, 256))
        self.read.append(choice)
        return choice

    def pick(self, options: Sequence[T]) -> T:
        """One of the options, which are listed simplest first. Repeat one to make it likelier."""
        return options[self.below(len(options))]

    def one_in(self, odds: int) -> bool:
        return self.below(odds) == odds - 1


def tapes(seed: int) -> Iterator[bytes]:
    """An endless stream that depends on the seed alone and starts with the simplest tape."""
    yield bytes(TAPE_BYTES)  # often all that is needed, which spares importing Hypothesis
    for number in count():
        yield from filter(any, _batch(seed, number))


@lru_cache(maxsize=64)
def _batch(seed: int, number: int) -> list[bytes]:
    import hypothesis
    from hypothesis import strategies

    drawn: list[bytes] = []

    @hypothesis.seed(Random(f"{seed}/{number}").getrandbits(64))
    @_settings(max_examples=BATCH, phases=[hypothesis.Phase.generate], database=None)
    @hypothesis.given(strategies.binary(min_size=TAPE_BYTES, max_size=TAPE_BYTES))
    def collect(content: bytes) -> None:
        drawn.append(content)

    with _self_contained():
        collect()
    return drawn


class _Found(Exception):
    """How a test tells Hypothesis that its input is of interest."""


def shrink(read: bytes, find: Callable[[Tape], T | None]) -> T | None:
    """What `find` gives on the simplest tape that Hypothesis reaches from the choices `read`."""
    import hypothesis
    from hypothesis import strategies
    from hypothesis.database import InMemoryExampleDatabase
    from hypothesis.errors import Flaky

    found: dict[bytes, T] = {}
    attempts = count()

    @_settings(
        phases=[hypothesis.Phase.reuse, hypothesis.Phase.shrink], database=InMemoryExampleDatabase()
    )
    @hypothesis.given(strategies.data())
    def attempt(data: strategies.DataObject) -> None:
        if next(attempts) > SHRINK_ATTEMPTS:
            raise _Spent
        drawn = bytearray()

        def draw(_: int, limit: int) -> int:
            drawn.append(data.draw(strategies.integers(0, limit - 1)))
            return drawn[-1]

        if (result := find(Tape(draw))) is not None:
            found[bytes(drawn)] = result
            raise _Found

    with _self_contained():
        with suppress(_Found):  # this puts the tape where the run below starts from
            attempt.hypothesis.fuzz_one_input(read + bytes(1))  # type: ignore[attr-defined]
        # Stopping it, or a deadline that passes, looks to Hypothesis like a test that wavers.
        with suppress(_Found, _Spent, Flaky):
            if found:
                attempt()
    return found[min(found, key=lambda tape: (len(tape), tape))] if found else None


class _Spent(BaseException):
    """Stops the shrinker, which would take any `Exception` for another failure."""


def _settings(**options: Any) -> settings:
    from hypothesis import HealthCheck, Verbosity, settings

    return settings(
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
        **options,
    )


@contextmanager
def _self_contained() -> Iterator[None]:
    """Keep Hypothesis from reading every loaded module for constants, and from caching them.

    That would take longer than most tests, make the draws depend on what has been imported, and
    leave files in the working directory. There is no setting for it.
    """
    from hypothesis.configuration import set_hypothesis_home_dir
    from hypothesis.internal.conjecture import providers

    hooks = vars(providers)
    usual = {name: hooks[name] for name in ["_get_local_constants"] if name in hooks}
    if usual and "Constants" in hooks:
        hooks["_get_local_constants"] = hooks[
            "Constants"
        ]  # with no arguments, an empty set of them
    set_hypothesis_home_dir(os.devnull)
    try:
        yield
    finally:
        hooks.update(usual)
        set_hypothesis_home_dir(None)
