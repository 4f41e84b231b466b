"""What there is to say of an entry, in order. Each view renders the parts that it has room for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from verify.outcomes import legend, wording
from verify.outcomes.results import PASSING, Check, Correction, Formula, Instance, Outcome, Run
from verify.report import errata
from verify.store.lemmas import is_logic

Kind: TypeAlias = Literal[
    "typed",
    "statement",
    "erratum",
    "repair",
    "assuming",
    "where",
    "changed",
    "witness",
    "proof",
    "instance",
    "test",
    "tried",
    "faults",
    "need",
    "unproved",
    "found",
    "tight",
    "attained",
    "missing",
    "note",
    "route",
    "failure",
]
# An entry has up to three kinds of claim: as printed, as repaired, and without an added hypothesis.
Role: TypeAlias = Literal["printed", "repair", "without"]


@dataclass(frozen=True)
class Part:
    """One thing that is said of a `check`. A view may have its own word for the `heading`."""

    kind: Kind
    heading: str
    check: Check
    words: tuple[str, ...] = ()
    formulas: tuple[Formula, ...] = ()
    instance: Instance | None = None
    changes: Sequence[tuple[str, str]] = ()  # each piece of the print, and what takes its place
    role: Role = "printed"


def parts(outcome: Outcome, *kinds: Kind) -> list[Part]:
    """All the parts, or those of these kinds."""
    every = (*_claims(outcome), *_remarks(outcome))
    return [part for part in every if part.kind in kinds or not kinds]


def _claims(outcome: Outcome) -> Iterator[Part]:
    check = outcome.check
    if outcome.typed:
        yield Part("typed", "As typed", check, (outcome.typed,))
    yield Part("statement", "As printed" if outcome.erratum else "Statement", check)
    yield from evidence(check)
    if outcome.erratum:
        yield from (replace(part, role="repair") for part in _repair(check, outcome.erratum))
    for need in outcome.added:
        yield Part("need", "Added hypothesis", check, (need.explanation,), (need.hypothesis,))
        if need.without:
            yield from (replace(part, role="without") for part in evidence(need.without))
    for need in outcome.unproved:
        yield Part("unproved", "Not proved", check, (need.explanation,), (need.hypothesis,))


def _repair(check: Check, erratum: Correction) -> Iterator[Part]:
    """With what it assumes and defines beyond the print. An unreadable line assumes nothing."""
    printed, repair = check.statement, erratum.repair
    yield Part("erratum", f"Erratum ({erratum.severity})", check, (erratum.explanation,))
    yield Part("repair", "Repair", repair)
    assumed = tuple(h for h in repair.statement.hypotheses if h not in printed.hypotheses)
    if assumed and check.verdict != "unreadable":
        yield Part("assuming", "Assuming", repair, formulas=assumed)
    if defined := tuple(d for d in repair.statement.definitions if d not in printed.definitions):
        yield Part("where", "Where", repair, formulas=defined)
    if changes := legend.changes(printed.conclusion.text, repair.statement.conclusion.text):
        yield Part("changed", "Changed", repair, changes=changes)
    yield from evidence(repair)


def evidence(check: Check) -> Iterator[Part]:
    if check.witness:
        yield Part("witness", "Witness", check, instance=check.witness)
    if check.proof:
        is_vacuous = check.verdict == "vacuous"
        yield Part(
            "proof", "The assumptions contradict each other" if is_vacuous else "Proof", check
        )
    if check.instance:
        yield Part("instance", "The assumptions hold at", check, instance=check.instance)
    if check.test and check.verdict in PASSING:
        yield Part("test", "Property test", check, (check.test,))
    if check.tried and check.verdict == "unknown":
        yield Part("tried", "Tried", check, check.tried)
    if check.faults:
        yield Part("faults", "Fault in", check, check.faults)


def _remarks(outcome: Outcome) -> Iterator[Part]:
    check = outcome.standing
    if filling := wording.filling(outcome):
        yield Part("found", "Found", check, (filling,))
    for witness in outcome.check.hole.witnesses if outcome.check.hole else ():
        yield Part("tight", "No better value holds at", check, instance=witness)
    if outcome.attained:
        yield Part("attained", "Equality at", check, instance=outcome.attained)
    if check.verdict == "tested":
        yield Part("missing", "Missing for a proof", check, (wording.missing(outcome),))
    if outcome.note:
        yield Part("note", "Note", check, (outcome.note,))
    if route := wording.route(outcome):
        yield Part("route", "Route", check, (route,))
    yield from (Part("failure", "Fails", check, (reason,)) for reason in outcome.failures)


def beneath(run: Run, outcome: Outcome) -> list[Outcome]:
    """The entries that a proof uses, at any depth, the nearest first."""
    uses = {entry.id: entry.standing.depends_on for entry in run}
    return [run[id] for id in errata.beneath(outcome.id, uses)]


def assumed(outcome: Outcome) -> list[str]:
    """The facts and oracles beneath a proof, without the rules of logic."""
    return [name for name in outcome.standing.relies_on if not is_logic(name)]
