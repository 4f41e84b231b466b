"""Theorems that the search is told, most of which it never needs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from verify.kernel import theorem as kernel
from verify.kernel.facts import Fact
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.substitution import substitute
from verify.logic.terms import Term, TermLike, as_term
from verify.logic.vocabulary.logic import all_of, implies
from verify.prove import rules
from verify.store.lemmas import Compiled, in_use

# The steps of one derivation ask about the same terms again and again.
REMEMBERED_INSTANCES = 1 << 13


@dataclass(frozen=True, eq=False)
class Hint:
    """A normal formula, and the way to its theorem.

    Most hints only apply where their guards hold. One that `has_cases` is worth splitting on.
    """

    formula: Term
    prove: Callable[[], Theorem]
    has_cases: bool = False

    @staticmethod
    def of(theorem: Theorem) -> Hint:
        return Hint(theorem.conclusion, lambda: theorem, has_cases=True)


def at(source: Fact | str, *values: TermLike) -> list[Hint]:
    """The instance of a fact or of the lemma `topic.name`; nothing while that is not yet proved."""
    found = in_use().get(source) if isinstance(source, str) else source
    return [_instance(found, *(normal(as_term(value)) for value in values))] if found else []


def cases(source: Fact | str, *values: TermLike) -> list[Hint]:
    return [replace(hint, has_cases=True) for hint in at(source, *values)]


def guarded(guards: list[Term], conclusion: Term, prove: Callable[..., Theorem]) -> Hint:
    """An implication. `prove` takes a theorem for each guard."""
    guard = all_of(*guards)

    def implication() -> Theorem:
        whole = kernel.assume(guard)
        return kernel.discharge(guard, prove(*(rules.by_logic(part, whole) for part in guards)))

    return Hint(normal(implies(guard, conclusion)), implication)


@lru_cache(maxsize=REMEMBERED_INSTANCES)
def _instance(source: Fact | Compiled, *values: Term) -> Hint:
    claim = source.claim
    if any(v.sort != value.sort for v, value in zip(claim.variables, values, strict=True)):
        general = source if isinstance(source, Fact) else source.theorem
        return replace(Hint.of(rules.instance(general, *values)), has_cases=False)
    formula = normal(substitute(_body(source), dict(zip(claim.variables, values, strict=True))))
    if isinstance(source, Fact):
        return Hint(formula, lambda: rules.instance(source, *values))
    return Hint(formula, lambda: rules.instance(source.theorem, *values))


@cache
def _body(source: Fact | Compiled) -> Term:
    if isinstance(source, Fact):
        return implies(all_of(*source.given), source.then) if source.given else source.then
    return implies(all_of(*source.obligation.assumptions), source.obligation.conclusion)
