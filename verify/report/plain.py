"""One entry in full, as plain text: for `explain`, and for whatever fails."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from textwrap import indent

from verify.outcomes import wording
from verify.outcomes.results import PASSING, Check, Line, Outcome, Run

INDENT = "  "


def failure(outcome: Outcome) -> str:
    """Why the entry fails, with its statement, its witness and both sides' values."""
    reasons = f"{outcome.location}: {outcome.id} fails: {'; '.join(outcome.failures)}"
    return wording.printable("\n".join([reasons, *_indented(_body(outcome))]))


def explanation(run: Run, id: str) -> str:
    """The entry, then each entry that its proof rests on, then the facts beneath them all."""
    outcome = run[id]
    blocks = [_entry(outcome)]
    if cited := beneath(run, outcome):
        blocks.append(
            f"The proof rests on {wording.counted(len(cited), 'entry', 'entries')}. "
            f"Declarations and assumptions that one shares with {id} are not repeated."
        )
        shared = set(outcome.standing.statement.text.splitlines()[:-1])
        blocks += (_cited_entry(entry, shared) for entry in cited)
    if run.lemmas:
        titled = (f"{name}: {title}" for name, title in run.lemmas.items())
        blocks.append("\n".join(["General lemmas, proved from the facts:", *_indented(titled)]))
    if names := outcome.standing.relies_on:
        clauses: dict[str, list[str]] = {}
        for name in names:
            clauses.setdefault(run.facts[name], []).append(name)
        titled = (f"{title}: {', '.join(own)}" for title, own in clauses.items())
        blocks.append("\n".join(["Taken without proof:", *_indented(titled)]))
    return wording.printable("\n\n".join(blocks))


def beneath(run: Run, outcome: Outcome) -> list[Outcome]:
    """The entries that a proof uses, at any depth, the nearest first."""
    ids = list(outcome.standing.depends_on)
    for id in ids:
        ids += [cited for cited in run[id].standing.depends_on if cited not in ids]
    return [run[id] for id in ids]


def _heading(outcome: Outcome) -> str:
    return f"{outcome.id}{outcome.title and ': '}{outcome.title} [{wording.verdict(outcome)}]"


def _entry(outcome: Outcome) -> str:
    remarks = [outcome.note, wording.route(outcome)]
    remarks += [f"FAILS: {reason}" for reason in outcome.failures]
    return "\n".join([_heading(outcome), *_indented([*_body(outcome), *filter(None, remarks)])])


def _cited_entry(outcome: Outcome, shared: set[str]) -> str:
    check = outcome.standing
    own = [line for line in check.statement.text.splitlines() if line not in shared]
    proof = ["Proof:", *_indented(map(_line, check.proof))] if check.proof else []
    return "\n".join([_heading(outcome), *_indented([*own, *proof])])


def _body(outcome: Outcome) -> Iterator[str]:
    if outcome.verdict is None:
        yield outcome.check.statement.text
    elif outcome.erratum:
        yield from _check(outcome.check, "As printed")
        yield f"Erratum ({outcome.erratum.severity}): {outcome.erratum.explanation}"
        yield from _repair(outcome.erratum.repair, outcome.check)
    else:
        yield from _check(outcome.check, "Statement")
    for need in outcome.added:
        yield f"Added hypothesis: {need.hypothesis.text}. {need.explanation}"
        yield from _indented(_evidence(need.without, "Without it") if need.without else ())
    for part in outcome.unproved:
        yield f"Not proved: {part.hypothesis.text}. {part.explanation}"
    if outcome.attained:
        yield from ("Equality at:", *_indented(wording.values(outcome.attained)))
    if outcome.standing.verdict == "tested":
        yield f"Missing for a proof: {wording.missing(outcome)}"


def _check(check: Check, heading: str) -> Iterator[str]:
    yield from (f"{heading}:", *_indented([check.statement.text]))
    yield from _evidence(check, "Witness")


def _repair(repair: Check, printed: Check) -> Iterator[str]:
    """Only the lines that differ from the printed form."""
    before = set(printed.statement.text.splitlines()[:-1])
    lines = repair.statement.text.splitlines()
    same = bool(before) and before <= set(lines)
    yield "Repair, under the same assumptions and any below:" if same else "Repair:"
    yield from _indented(line for line in lines if not (same and line in before))
    yield from _evidence(repair, "Witness")


def _evidence(check: Check, witness_heading: str) -> Iterator[str]:
    if check.witness:
        yield f"{witness_heading}:"
        yield from _indented([*wording.values(check.witness), *wording.breach(check)])
    if check.proof:
        yield "The assumptions contradict each other:" if check.verdict == "vacuous" else "Proof:"
        yield from _indented(map(_line, check.proof))
        if check.instance:
            yield f"The assumptions hold at: {'; '.join(wording.values(check.instance))}"
    if check.test and check.verdict in PASSING:
        yield f"Property test: {check.test}"
    if check.verdict == "unknown" and check.tried:
        yield from ("Tried:", *_indented(check.tried))
    yield from (f"Fault in {fault}" for fault in check.faults)


def _line(line: Line) -> str:
    reason = wording.reason(line)
    parts = [line.words, line.formula.text if line.formula else "", reason and f"   [{reason}]"]
    return INDENT * line.depth + " ".join(filter(None, parts))


def _indented(lines: Iterable[str]) -> list[str]:
    return [indent(line, INDENT) for line in lines]
