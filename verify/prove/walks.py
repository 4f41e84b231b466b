"""Questions about the parts of a term. None recurses to its depth."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

from verify.logic.sorts import VEC, Sort
from verify.logic.terms import App, Lam, Term, is_op, subterms

T = TypeVar("T")
ARITHMETIC = ("add", "sub", "neg", "mul", "div")


def has(term: Term, *names: str) -> bool:
    return any(is_op(part, *names) for part in subterms(term))


def has_vectors(term: Term) -> bool:
    return any(part.sort == VEC for part in subterms(term))


def is_closed(term: Term) -> bool:
    """Whether a part of a normal term means something outside the binders around it."""
    return not any(variable.name.startswith("#") for variable in term.free)


def points_of(function: Term, terms: Iterable[Term]) -> list[Term]:
    """Where these terms take a function or its gradient, each point once."""
    uses = (t for t in terms if (isinstance(t, App) or is_op(t, "grad")) and t.args[0] is function)
    return [*dict.fromkeys(use.args[1] for use in uses)]


def outside_binders(name: str, *terms: Term) -> list[Term]:
    """The uses of a symbol."""
    return [part for part in subterms(*terms, under_binders=False) if is_op(part, name)]


def leading_sorts(formula: Term) -> list[Sort]:
    """Those of the variables for all of which a formula holds."""
    sorts = []
    while is_op(formula, "forall"):
        predicate = formula.args[0]
        sorts.append(predicate.sort.parts[0])
        formula = predicate.body if isinstance(predicate, Lam) else predicate
    return sorts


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
