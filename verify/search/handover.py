"""Handing the comparisons of one case to the semidefinite search."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel.branch import Branch
from verify.kernel.certificate import (
    Along,
    Cases,
    Certificate,
    Contradiction,
    Given,
    Product,
    Quotient,
    Rewrite,
    Signed,
    Sum,
)
from verify.kernel.normal import normal
from verify.language.terms import Term
from verify.search.arithmetic.rows import Conflict
from verify.search.case import is_comparison
from verify.search.deadline import Deadline
from verify.search.splitting import Node


def semidefinite(node: Node, deadline: Deadline) -> Conflict | None:
    from verify.search import sdp

    truth = {f: t for f, t in node.case.literals() if is_comparison(f) and f in node.linear.stated}
    certificate = sdp.contradiction(Branch(truth.items()), {}, deadline)
    if certificate is None:
        return None
    used = dict.fromkeys(_mentioned(certificate, set()))
    return Conflict(certificate, tuple((f, truth[f]) for f in used if f in truth))


def _mentioned(part: Certificate | Signed, seen: set[object]) -> Iterator[Term]:
    """The formulas that a certificate reads from its branch, or splits on."""
    if part in seen:
        return
    seen.add(part)
    inner: tuple[Certificate | Signed, ...] = ()
    match part:
        case Given(formula) | Along(formula, _):
            yield normal(formula)
        case Cases(formula, if_true, if_false):
            formula = normal(formula)
            yield formula.args[1] <= formula.args[0] if formula.name == "lt" else formula
            inner = (if_true, if_false)
        case Rewrite(equation, then):
            yield normal(equation)
            inner = (then,)
        case Contradiction(_, nonzero, absurd):
            inner = (*nonzero, absurd)
        case Quotient(dividend, divisor):
            inner = (dividend, divisor)
        case Sum(parts) | Product(parts):
            inner = parts
    for each in inner:
        yield from _mentioned(each, seen)
