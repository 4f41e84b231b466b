"""Handing the comparisons of one case to the semidefinite search."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from functools import reduce
from operator import or_

from verify.deadline import Deadline
from verify.kernel import theorem as kernel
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
from verify.kernel.theorem import Theorem
from verify.logic.terms import Term
from verify.prove.arithmetic.rows import Conflict
from verify.prove.case import Case, is_comparison


def directly(premises: Sequence[Theorem], goal: Term, deadline: Deadline) -> Theorem | None:
    """From the premises that are plain comparisons, with no other search first."""
    bits = {premise: 2 << k for k, premise in enumerate(premises)}
    case = Case([((goal, False), 1), *(((p.conclusion, True), bit) for p, bit in bits.items())])
    conflict = None if case.clash is not None else semidefinite(case, case.truth, deadline)
    if conflict is None:
        return None
    reasons = reduce(or_, (case.truth[formula][1] for formula, _ in conflict.literals), 0)
    used = [premise for premise, bit in bits.items() if bit & reasons]
    return kernel.certify(used, goal, conflict.certificate)


def semidefinite(case: Case, usable: Container[Term], deadline: Deadline) -> Conflict | None:
    from verify.prove import sdp

    truth = {f: t for f, t in case.literals() if is_comparison(f) and f in usable}
    certificate = sdp.contradiction(Branch(truth.items()), {}, deadline)
    if certificate is None:
        return None
    used = dict.fromkeys(_mentioned(certificate))
    return Conflict(certificate, tuple((f, truth[f]) for f in used if f in truth))


def _mentioned(certificate: Certificate) -> Iterator[Term]:
    """The formulas that a certificate reads from its branch, or splits on."""
    seen: set[object] = set()
    pending: list[Certificate | Signed] = [certificate]
    while pending:
        if (part := pending.pop()) in seen:
            continue
        seen.add(part)
        match part:
            case Given(formula) | Along(formula, _):
                yield normal(formula)
            case Cases(formula, if_true, if_false):
                formula = normal(formula)
                yield formula.args[1] <= formula.args[0] if formula.name == "lt" else formula
                pending += [if_false, if_true]
            case Rewrite(equation, then):
                yield normal(equation)
                pending.append(then)
            case Contradiction(_, nonzero, absurd):
                pending += [absurd, *reversed(nonzero)]
            case Quotient(dividend, divisor):
                pending += [divisor, dividend]
            case Sum(parts) | Product(parts):
                pending += reversed(parts)
