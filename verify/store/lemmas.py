"""The general lemmas as data: their statements and their stored proofs. None of this is trusted.

`python -m verify.theory` compiles them into `library/`. A proof is replayed through the kernel when
it is first needed, so using a lemma loads neither its derivation nor any tactic.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any, cast

from verify.kernel import facts
from verify.kernel.errors import KernelError, require
from verify.kernel.facts import Fact
from verify.kernel.normal import normal
from verify.kernel.obligation import Obligation
from verify.kernel.theorem import Theorem, label
from verify.logic.claims import Claim
from verify.logic.terms import conjuncts
from verify.logic.vocabulary.logic import all_of
from verify.store import proofs
from verify.store.terms import load_claim, load_terms

# A lemma is called `theory:topic.name`. No id of a claim starts so, and no name of a fact.
PREFIX = "theory:"
FOLDER = Path(__file__).with_name("library")
INDEX = FOLDER / "index.json"
_ELEMENTARY = ("reals.", "theory:reals.", "theory:exponentials.", "theory:powers.")


def as_stated(claim: Claim) -> Obligation:
    """Like a fact, a lemma is a formula of the total logic and carries its own guards."""
    assumed = tuple(conjuncts(normal(all_of(*claim.assumptions))))
    return Obligation(claim.variables, assumed, normal(claim.conclusion))


@dataclass(frozen=True, eq=False)
class Compiled:
    name: str
    title: str
    claim: Claim

    @cached_property
    def obligation(self) -> Obligation:
        return as_stated(self.claim)

    @property
    def theorem(self) -> Theorem:
        return theorem(self.name)


@dataclass(frozen=True, eq=False)
class Lemmas:
    """What a prover may use. `order` says of each name whether the tactics apply it unasked.

    Besides the lemmas, it holds the facts that become automatic at some point among them.
    """

    order: dict[str, bool]

    def get(self, name: str) -> Compiled | None:
        """None while the lemma is not yet proved. A name that no lemma has is an error."""
        found = compiled(PREFIX + name)
        return found if found.name in self.order else None

    def before(self, name: str) -> Lemmas:
        if name not in self.order:
            return self  # with all that the tactics have cached about it
        return Lemmas(dict(takewhile(lambda item: item[0] != name, self.order.items())))

    def has_all_of(self, topic: str) -> bool:
        return _index()[topic]["statements"][-1][0] in self.order

    @cached_property
    def automatic(self) -> tuple[Fact | Compiled, ...]:
        return tuple(statement(name) for name, unasked in self.order.items() if unasked)


@cache
def _index() -> dict[str, Any]:
    return cast("dict[str, Any]", json.loads(INDEX.read_bytes()))


@cache
def _topic(topic: str) -> dict[str, Compiled]:
    stored = _index().get(topic, {"terms": [], "statements": []})
    terms, found = load_terms(stored["terms"]), {}
    for name, _, *stated in stored["statements"]:
        if stated:
            title, *claim = stated
            found[name] = Compiled(name, title, load_claim([*claim, ()], terms))
    return found


@cache
def shipped() -> Lemmas:
    rows = (row for topic in _index().values() for row in topic["statements"])
    return Lemmas({name: automatic for name, automatic, *_ in rows})


def compiled(name: str) -> Compiled:
    found = _topic(name.removeprefix(PREFIX).partition(".")[0]).get(name)
    if found is None:
        raise KernelError(f"there is no lemma called {name}")
    return found


def statement(name: str) -> Fact | Compiled:
    return compiled(name) if name.startswith(PREFIX) else facts.lookup(name)


def is_logic(name: str) -> bool:
    """Whether this fact or lemma is a rule of reasoning, which no proof in a paper would cite."""
    return name.removeprefix(PREFIX).startswith(("logic.", "steps.", "means."))


def is_routine(name: str) -> bool:
    """Whether a reader takes this fact or lemma for granted, as the tactics do."""
    return shipped().order.get(name) or is_logic(name) or name.startswith(_ELEMENTARY)


_in_use: ContextVar[Lemmas | None] = ContextVar("lemmas", default=None)


def in_use() -> Lemmas:
    return _in_use.get() or shipped()


@contextmanager
def using(lemmas: Lemmas) -> Iterator[None]:
    """Have the provers use these in place of all: a lemma is derived from those before it."""
    token = _in_use.set(lemmas)
    try:
        yield
    finally:
        _in_use.reset(token)


def path(name: str) -> Path:
    require(name in shipped().order, f"there is no lemma called {name}")
    return FOLDER / f"{name.removeprefix(PREFIX)}.json"


@cache
def theorem(name: str) -> Theorem:
    """What the stored proof of this name proves."""
    try:
        return label(name, replay(json.loads(path(name).read_bytes())))
    except (OSError, ValueError):
        raise KernelError(f"{name} has no stored proof") from None


def replay(data: object, cited: Callable[[str], Theorem] | None = None) -> Theorem:
    """Load a stored proof. `cited` gives the theorem of an entry that it uses."""

    def resolve(name: str) -> Theorem:
        if name.startswith(PREFIX):
            return theorem(name)
        if cited is None:
            raise KernelError(f"this proof cannot cite {name}")
        return cited(name)

    return proofs.load(data, resolve)
