"""The textbook facts that the kernel takes without proof, a module per topic.

A fact is named `topic.name` after the variable that holds it. It is a formula of the total logic,
so it has to carry its own guards: nothing is added for definedness.
"""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING

from verify.kernel.errors import KernelError
from verify.kernel.facts.fact import Fact

if TYPE_CHECKING:
    from verify.kernel.facts import analysis, calculus, decisions, logic, measure, reals

__all__ = ["Fact", "analysis", "calculus", "decisions", "logic", "measure", "reals"]

TOPICS = ("logic", "reals", "analysis", "calculus", "measure", "decisions")


def _topic(topic: str) -> dict[str, Fact]:
    members = vars(import_module(f"{__name__}.{topic}"))
    return {f"{topic}.{name}": fact for name, fact in members.items() if isinstance(fact, Fact)}


def lookup(name: str) -> Fact:
    topic = name.partition(".")[0]
    fact = _topic(topic).get(name) if topic in TOPICS else None
    if fact is None:
        raise KernelError(f"there is no fact called {name}")
    return fact


def everything() -> Iterator[tuple[str, Fact]]:
    for topic in TOPICS:
        yield from _topic(topic).items()
