"""Questions about the parts of a term. None recurses to its depth."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from verify.logic.sorts import VEC
from verify.logic.terms import Term, is_op, subterms

T = TypeVar("T")
ARITHMETIC = ("add", "sub", "neg", "mul", "div")


def has(term: Term, *names: str) -> bool:
    return any(is_op(part, *names) for part in subterms(term))


def has_vectors(term: Term) -> bool:
    return any(part.sort == VEC for part in subterms(term))


def outside_binders(name: str, *terms: Term) -> list[Term]:
    """The uses of a symbol."""
    return [part for part in subterms(*terms, under_binders=False) if is_op(part, name)]


def leaves(is_inner: Callable[[Term], bool], *roots: Term) -> list[Term]:
    """The parts at which a descent through the inner ones ends, each once."""
    return [part for part in subterms(*roots, into=is_inner) if not is_inner(part)]


def flattened(term: Term, *names: str) -> list[Term]:
    """The operands of nested uses of these symbols, in order."""
    parts, pending = [], [term]
    while pending:
        if is_op(part := pending.pop(), *names):
            pending.extend(reversed(part.args))
        else:
            parts.append(part)
    return parts


def remembered(rule: Callable[[Term], T], is_inner: Callable[[Term], bool]) -> Callable[[Term], T]:
    """For a rule that asks about the parts of inner terms. The deepest of those are done first."""
    done: dict[Term, T] = {}

    def of(term: Term) -> T:
        if term not in done:
            for part in subterms(term, skip=lambda part: part in done or not is_inner(part)):
                done[part] = rule(part)
        if term not in done:
            done[term] = rule(term)
        return done[term]

    return of
