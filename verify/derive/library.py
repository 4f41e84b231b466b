"""How `verify.theory` states its lemmas, and which of them the tactics use unasked."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, TypeAlias

from verify import theory
from verify.kernel import facts
from verify.kernel.errors import KernelError
from verify.kernel.facts import Fact
from verify.kernel.normal import normal
from verify.kernel.obligation import Obligation
from verify.kernel.theorem import Theorem, label
from verify.logic.claims import Claim
from verify.logic.terms import Term, Var, conjuncts
from verify.logic.vocabulary.logic import all_of
from verify.prove.tactics.general import General, use
from verify.store import proofs

if TYPE_CHECKING:
    from verify.derive.derivation import Derivation

Script: TypeAlias = "Callable[[Derivation], None]"
# A topic's place in `theory.TOPICS`, and a line of its module.
Place: TypeAlias = tuple[int, int]

_deriving: ContextVar[Place] = ContextVar("deriving", default=(len(theory.TOPICS), 0))


class Automatic:
    """Facts and lemmas that the tactics apply wherever they fit.

    A conclusion that is a predicate, such as `integrable(…)`, is used backwards to prove that
    predicate. An equation or inequality is added wherever its first non-arithmetic term occurs.
    """

    def __init__(self, *statements: Fact | General) -> None:
        self.statements = [use(s) if isinstance(s, Fact) else s for s in statements]
        caller = sys._getframe(1)
        self.place = _place(caller.f_globals["__name__"], caller.f_lineno)


class Lemma(General):
    """Like a fact, a lemma is a formula of the total logic and carries its own guards."""

    def __init__(self, claim: Claim, script: Script, *, automatic: bool) -> None:
        assumed = tuple(conjuncts(normal(all_of(*claim.assumptions))))
        self.obligation = Obligation(claim.variables, assumed, normal(claim.conclusion))
        if self.obligation.formula.free:
            raise KernelError(f"{script.__name__} has a free variable")
        names = [variable.name for variable in claim.variables]
        super().__init__(self.obligation.formula, self._load_or_derive, names)
        self.claim, self.script, self.automatic = claim, script, automatic
        self.name = f"{theory.PREFIX}{script.__module__.rpartition('.')[2]}.{script.__name__}"
        self.title = (script.__doc__ or "").strip()
        self.place = _place(script.__module__, script.__code__.co_firstlineno)

    @property
    def usable(self) -> bool:
        """False while this lemma, or one that comes before it, is being derived."""
        return self.place < _deriving.get()

    @property
    def is_stored(self) -> bool:
        stored = theory.stored(self.name)
        return stored is not None and stored.conclusion is self.statement

    def derive(self) -> Theorem:
        from verify.derive.derivation import Derivation

        token = _deriving.set(self.place)
        try:
            return Derivation(self.obligation, self.claim).run(self.script).theorem
        finally:
            _deriving.reset(token)

    def stored_form(self) -> str:
        return json.dumps(proofs.dump(self.derive()), separators=(",", ":")) + "\n"

    def _load_or_derive(self) -> Theorem:
        if self.is_stored:
            return theory.theorem(self.name)
        if not self.usable:
            raise KernelError(f"{self.name} is used before it is proved")
        return label(self.name, self.derive())


def lemma(
    variables: Sequence[Var], *, given: Sequence[Term] = (), then: Term, automatic: bool = False
) -> Callable[[Script], Lemma]:
    """State a lemma above the derivation that proves it; the docstring is its title."""
    claim = Claim(tuple(variables), tuple(given), then)
    return lambda script: Lemma(claim, script, automatic=automatic)


def _place(module: str, line: int) -> Place:
    return theory.TOPICS.index(module.rpartition(".")[2]), line


def _members(topic: str) -> list[object]:
    module = f"{theory.__name__}.{topic}"
    return list(vars(import_module(module)).values()) if find_spec(module) else []


def lemmas(*topics: str) -> Iterator[Lemma]:
    for topic in topics or theory.TOPICS:
        for member in _members(topic):
            if isinstance(member, Lemma) and member.place[0] == theory.TOPICS.index(topic):
                yield member


def lemma_named(name: str) -> Lemma:
    topic = name.removeprefix(theory.PREFIX).partition(".")[0]
    for candidate in lemmas(topic) if topic in theory.TOPICS else ():
        if candidate.name == name:
            return candidate
    raise KernelError(f"there is no lemma called {name}")


def is_past(topic: str) -> bool:
    """Whether every lemma of the topic may be used now."""
    return _deriving.get()[0] > theory.TOPICS.index(topic)


def automatic() -> tuple[General, ...]:
    """The automatic statements that may be used now."""
    return _automatic_before(_deriving.get())


@cache
def _automatic_before(limit: Place) -> tuple[General, ...]:
    found: dict[General, Place] = {}
    for topic in theory.TOPICS[: limit[0] + 1]:
        for member in _members(topic):
            if isinstance(member, Automatic):
                found.update(dict.fromkeys(member.statements, member.place))
            elif isinstance(member, Lemma) and member.automatic:
                found[member] = member.place
    return tuple(sorted((s for s in found if found[s] < limit), key=found.__getitem__))


@cache
def automatic_names() -> frozenset[str]:
    """What a reader takes for granted, as the tactics do."""
    routine = {statement.statement for statement in automatic()}
    named = {name for name, fact in facts.everything() if normal(fact.statement) in routine}
    named |= {name for name, _ in facts.everything() if name.startswith(("logic.", "reals."))}
    named |= {lemma.name for lemma in lemmas("reals", "exponentials", "powers")}
    return frozenset(named | {s.name for s in automatic() if isinstance(s, Lemma)})
