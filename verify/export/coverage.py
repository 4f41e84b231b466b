"""Which entries an export would cover, without translating the proofs that hold no obstacle."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any

from verify.deadline import Deadline
from verify.export import vocabulary
from verify.export.limits import DEADLINE, Uncovered
from verify.export.printing import Printer
from verify.export.project import is_random, project
from verify.export.script import MAX_DIGITS, Script
from verify.export.statement import Statement
from verify.logic.terms import SYMBOLS, Num, Op, Term, is_op
from verify.outcomes.results import Check, Run
from verify.runner.loading import Paper
from verify.runner.stack import with_deep_stack
from verify.store.terms import load_terms, unpacked_claim

# A certificate multiplies its numbers out, so those that come near the limit need a closer look.
MOST_BITS = MAX_DIGITS


def covered(paper: Paper, run: Run, seconds: float) -> tuple[str, ...]:
    """An entry is translated only where there is doubt, and may then take this many seconds."""

    @cache
    def has_plain_proof(id: str) -> bool:
        outcome, stored = run.get(id), run.found.get(id, {})
        if outcome is None or "proof" not in stored or not _has_plain_basis(outcome.standing):
            return False
        cited = (paper.stating(used).id for used in outcome.standing.depends_on)
        return _are_plain(stored["proof"]["terms"]) and all(map(has_plain_proof, cited))

    @cache
    def is_plain(id: str) -> bool:
        DEADLINE.set(Deadline.after(seconds))
        is_proved = not is_random(paper[id]) and has_plain_proof(id)
        return is_proved and _can_be_stated(run[id].standing)

    plain = with_deep_stack(lambda: {o.id for o in run if is_plain(paper.stating(o.id).id)})
    translated = project(paper, (o.id for o in run if o.id not in plain), run, seconds).covered
    return tuple(o.id for o in run if o.id in plain or o.id in translated)


def _has_plain_basis(check: Check) -> bool:
    """The library proves each fact beneath it, so no oracle is among them."""
    is_proved = check.verdict in ("proved", "cited") and not check.problem
    return is_proved and all(map(vocabulary.fact, check.relies_on))


def _are_plain(rows: Any) -> bool:
    """Whether the terms of a stored proof have only short numbers, and what Coq can spell."""
    bits: dict[Term, int] = {}
    for term in load_terms(rows):
        if term.sort.kind in ("Dist", "Pair") or (
            isinstance(term, Op) and not _is_spelt(term.name)
        ):
            return False
        bits[term] = _bits(term, [bits[arg] for arg in term.args])
    return max(bits.values(), default=0) <= MOST_BITS


def _bits(term: Term, parts: Iterable[int]) -> int:
    """About the length of the numbers in the term when it is multiplied out."""
    match term:
        case Num(value):
            return max(value.numerator, -value.numerator, value.denominator).bit_length() - 1
        case Op("pow", (_, Num(exponent))):
            return max(parts) * int(abs(exponent) + 1)
    return sum(parts) if is_op(term, "mul", "div", "dot") else max(parts, default=0)


@cache
def _is_spelt(symbol: str) -> bool:
    try:
        return bool(Script().text(Op(symbol, *SYMBOLS[symbol].parameters)))
    except Uncovered:
        return False


def _can_be_stated(check: Check) -> bool:
    """Whether its theorem, with any hole filled, prints and follows from the obligation."""
    try:
        statement = Statement(unpacked_claim(check.statement.data))
        statement.require_bridge()
        Printer(statement).text(())
    except Exception:  # the translation will meet it too, and knows what to make of it
        return False
    return True
