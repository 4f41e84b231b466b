"""Replacing equals by equals under binders, and spotting functions that only look different."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.kernel.facts import logic
from verify.kernel.theorem import Theorem
from verify.logic.substitution import fresh, replaced
from verify.logic.terms import Lam, Term
from verify.models.fingerprints import fingerprint
from verify.prove.rules import detach, instance


def rewritten(term: Term, equation: Theorem) -> Theorem:
    """⊢ term == the term with the equation's left side replaced by its right."""
    left, right = equation.conclusion.args
    gap = fresh("gap", left.sort, term.free | left.free)
    context = Lam(gap, replaced(term, {left: gap}))
    return detach(instance(logic.congruence, context, left, right), equation)


def lookalikes(terms: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """Each term with the first one that seems equal to it by algebra, at any depth."""
    first: dict[tuple[object, ...], Term] = {}
    for term in terms:
        earliest = first.setdefault((term.sort, fingerprint(term)), term)
        if earliest is not term:
            yield term, earliest
