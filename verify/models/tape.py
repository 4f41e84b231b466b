"""Every choice made in building an instance is read from a tape."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, cycle, product
from random import Random
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Place: TypeAlias = tuple[int, int]  # a section of the tape, and a position in it

TAPE_BYTES = 256  # more than most instances read; a longer one goes round again
BATCH, BITS = 128, 32  # seeds from one run of Hypothesis, and the coins that make each
# Quadratics are the worst case of most bounds. None leaves each function a shape of its own.
_SHAPES = ("bowl", "ridge", None, "bowl", "linear", None)


@dataclass(frozen=True)
class Corner:
    """A bound often fails only where many choices are extreme at once, which chance seldom does."""

    small: bool = False  # the least sizes and dimensions, and only the plainest numbers
    tight: bool = False  # constants are attained, and numbers are at their bounds
    together: bool = False  # points coincide
    shape: str | None = None  # that all functions share


@dataclass(frozen=True)
class Seed:
    """All that determines an instance of a given claim."""

    content: bytes
    corner: Corner = Corner()


class Tape:
    """A source of choices, of which 0 is the simplest.

    Each variable reads a section of its own, so that a change to one leaves the others as they are.
    """

    def __init__(self, seed: Seed, fixed: Mapping[Place, int] | None = None) -> None:
        """`fixed` replaces the content of the seed, and is 0 at the places that it lacks."""
        self.seed, self.corner, self._fixed = seed, seed.corner, fixed
        self.read: dict[Place, int] = {}
        self._section = self._position = 0

    def copy(self) -> Tape:
        twin = Tape(self.seed, self._fixed)
        twin.read, twin._section, twin._position = dict(self.read), self._section, self._position
        return twin

    def start_section(self) -> None:
        self._section, self._position = self._section + 1, 0

    def below(self, limit: int) -> int:
        """One of 0, …, limit − 1, and never more than 255."""
        if limit <= 1:
            return 0
        place = self._section, self._position
        if self._fixed is None:  # each lap has another stride, so that no run repeats
            content, at = self.seed.content, len(self.read)
            byte = content[at * (at // len(content) * 2 + 1) % len(content)]
            choice = byte * min(limit, 256) >> 8
        else:
            choice = min(self._fixed.get(place, 0), limit - 1)
        self.read[place] = choice
        self._position += 1
        return choice

    def pick(self, options: Sequence[T], plain: int | None = None) -> T:
        """One of the options, which are listed simplest first. Repeat one to make it likelier.

        A small instance takes only the first `plain` of them.
        """
        return options[self.below(plain if plain and self.corner.small else len(options))]

    def one_in(self, odds: int) -> bool:
        return self.below(odds) == odds - 1


SIMPLEST = Seed(bytes(TAPE_BYTES))


def seeds(number: int) -> Iterator[Seed]:
    """An endless stream that starts with the simplest. Some of them are extreme in some ways."""
    yield SIMPLEST
    for batch in count():
        for coins in _coins(number, batch):
            random = Random(bytes(coins))
            tight, together, alike = (random.randrange(odds) == 0 for odds in (4, 8, 8))
            shape = random.choice(_SHAPES) if alike else None
            yield Seed(random.randbytes(TAPE_BYTES), Corner(False, tight, together, shape))


@lru_cache(maxsize=64)
def _coins(number: int, batch: int) -> list[tuple[bool, ...]]:
    """All claims share these draws, since one costs more than evaluating a typical statement.

    They are coins because Hypothesis mixes the constants of every loaded module into numbers and
    bytes, so that those would depend on what has been imported.
    """
    from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings, strategies

    drawn: list[tuple[bool, ...]] = []

    @seed(Random(f"{number}/{batch}").getrandbits(64))
    @settings(
        max_examples=BATCH,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(strategies.tuples(*[strategies.booleans()] * BITS))
    def collect(coins: tuple[bool, ...]) -> None:
        drawn.append(coins)

    collect()
    return drawn


def corners(number: int) -> Iterator[Seed]:
    """An endless stream of small instances, which goes round all combinations of the extremes."""
    random = Random(f"corners {number}")
    for tight, shape, together in cycle(product((True, False, True), _SHAPES, (True, False))):
        yield Seed(random.randbytes(TAPE_BYTES), Corner(True, tight, together, shape))
