"""The textbook facts that the kernel takes without proof, a module per topic.

A fact is named `topic.name` after the variable that holds it. It is a formula of the total logic,
so it has to carry its own guards: nothing is added for definedness.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module

from verify.kernel.errors import KernelError, require
from verify.logic.claims import Claim
from verify.logic.terms import Term, Var
from verify.logic.vocabulary.logic import all_of, forall, implies

TOPICS = ("logic", "reals", "analysis", "calculus", "measure", "decisions")


@dataclass(frozen=True, eq=False)
class Fact:
    """For all `variables`, `given` implies `then`. Clauses of one theorem share its `title`."""

    title: str
    variables: Sequence[Var]
    given: Sequence[Term] = field(default=(), kw_only=True)
    then: Term = field(kw_only=True)

    @cached_property
    def statement(self) -> Term:
        body = implies(all_of(*self.given), self.then) if self.given else self.then
        statement = forall(self.variables, body)
        require(not statement.free, f"{self.title} has a free variable")
        return statement

    @cached_property
    def name(self) -> str:
        return next(name for name, fact in everything() if fact is self)

    @property
    def claim(self) -> Claim:
        return Claim(tuple(self.variables), tuple(self.given), self.then)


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
