"""One entry in full, as plain text: for `explain`, and for whatever fails."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from textwrap import indent

from verify.logic.errors import Location
from verify.outcomes import legend, wording
from verify.outcomes.results import Check, Instance, Outcome, Run
from verify.report.outline import Part, assumed, beneath, parts
from verify.store.lemmas import PREFIX

INDENT = "  "
# What ends an entry, in its author's words or ours, each with what stands before it.
_CLOSING = {"note": "", "route": "", "failure": "FAILS: "}


def failure(outcome: Outcome) -> str:
    """Why the entry fails, with its statement, its witness and both sides' values."""
    reasons = f"{outcome.location}: {outcome.id} fails: {'; '.join(outcome.failures)}"
    said = (part for part in parts(outcome) if part.kind not in _CLOSING)
    return wording.printable("\n".join([reasons, *_indented(_body(Run(()), outcome, said))]))


def annotation(place: Location, title: str, message: str) -> str:
    """The command that has GitHub Actions show a message at its line."""
    said = {"file": place.file, "line": place.line, "col": place.column, "title": title}
    properties = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in said.items())
    return f"::error {properties}::{_escaped(message)}"


def _escaped(text: str, also: str = "") -> str:
    return "".join(f"%{ord(c):02X}" if c in f"%\n{also}" else c for c in wording.printable(text))


def explanation(run: Run, id: str) -> str:
    """The entry, then each entry that its proof rests on, then the facts beneath them all."""
    outcome = run[id]
    blocks = [_entry(outcome, _body(run, outcome, parts(outcome)))]
    if cited := beneath(run, outcome):
        blocks.append(
            f"The checked proof rests on {wording.counted(len(cited), 'entry', 'entries')}. "
            f"Declarations and assumptions that one shares with {id} are not repeated."
        )
        shared = set(outcome.standing.statement.text.splitlines()[:-1])
        blocks += (_cited_entry(run, entry, shared) for entry in cited)
    symbols = {f.text: meaning for o in (outcome, *cited) for f, meaning in legend.notation(o)}
    sections = {
        "Notation": [f"{symbol}: {meaning}" for symbol, meaning in symbols.items()],
        "General lemmas, proved from the facts": [_stated(run, name) for name in run.lemmas],
        "Taken without proof": [_stated(run, name) for name in assumed(outcome)],
    }
    for heading, lines in sections.items():
        if lines:
            blocks.append(legend.as_written(outcome)("\n".join(_under(heading, lines))))
    return wording.printable("\n\n".join(blocks))


def _stated(run: Run, name: str) -> str:
    heading = f"{wording.cited_as(run, name)} [{name.removeprefix(PREFIX)}]"
    if name not in run.statements:
        return heading
    statement = run.statements[name]
    given = "; ".join(hypothesis.text for hypothesis in statement.hypotheses)
    return f"{heading}\n{INDENT}{given and f'If {given}, then '}{statement.conclusion.text}"


def _entry(outcome: Outcome, lines: Iterable[str]) -> str:
    heading = f"{wording.heading(outcome)} [{wording.verdict(outcome)}]"
    return "\n".join([heading, *_indented(lines)])


def _cited_entry(run: Run, outcome: Outcome, shared: set[str]) -> str:
    check = outcome.standing
    own = [line for line in check.statement.text.splitlines() if line not in shared]
    proof = _under("Proof", _proof(run, check)) if check.proof else []
    return _entry(outcome, map(legend.as_written(outcome), own + proof))


def _body(run: Run, outcome: Outcome, said: Iterable[Part]) -> Iterator[str]:
    lettered = legend.as_written(outcome)
    for part in said:
        if part.kind in _CLOSING:
            yield _CLOSING[part.kind] + part.words[0]
        else:
            lines = map(lettered, _part(run, outcome, part))
            yield from _indented(lines) if part.role == "without" else lines


def _part(run: Run, outcome: Outcome, part: Part) -> list[str]:
    check, heading = part.check, part.heading
    match part.kind, part.instance:
        case "statement", _:
            return _statement(outcome, heading)
        case "repair", _:
            return _repair(check, outcome.check)
        case "assuming" | "where", _:  # the repair has them among its lines
            return []
        case "changed", _:
            return [f"{heading}: {legend.listed(part.changes, '“{}”'.format)}"]
        case "proof", _:
            return _under(heading, _proof(run, check))
        case "instance", Instance() as instance:
            return [f"{heading}: {'; '.join(wording.values(instance))}"] if check.proof else []
        case kind, Instance() as instance:
            lines = [*wording.values(instance), *wording.run_table(instance)]
            lines += _breach(check, instance) if kind == "witness" else []
            return _under("Without it" if part.role == "without" else heading, lines)
        case "typed" | "tried", _:
            return _under(heading, part.words)
        case "faults", _:
            return [f"{heading} {fault}" for fault in part.words]
    return [f"{heading}: {'. '.join([*(f.text for f in part.formulas), *part.words])}"]


def _statement(outcome: Outcome, heading: str) -> list[str]:
    text = outcome.check.statement.text
    if outcome.verdict is None:
        return [text]
    if outcome.erratum:
        return _under(heading, [text])
    added = {f"assume {need.hypothesis.text}" for need in outcome.added}
    lines = (line + "    [added]" * (line in added) for line in text.split("\n"))
    return [] if outcome.verdict == "unreadable" else _under(heading, lines)


def _repair(repair: Check, printed: Check) -> list[str]:
    """Only the lines that differ from the printed form."""
    before = set(printed.statement.text.splitlines()[:-1])
    lines = repair.statement.text.splitlines()
    same = bool(before) and before <= set(lines)
    heading = "Repair, under the same assumptions and any below" if same else "Repair"
    return _under(heading, (line for line in lines if not (same and line in before)))


def _breach(check: Check, witness: Instance) -> list[str]:
    if witness.broken is None:
        return []
    if check.verdict == "undefined":
        return [f"to be defined it needs {witness.broken.text}"]
    sides = zip(("left", "right"), witness.sides, strict=False)
    return [f"false there: {witness.broken.text}", *(f"{s} side = {value}" for s, value in sides)]


def _proof(run: Run, check: Check) -> Iterator[str]:
    for line in check.proof:
        margin, reason = INDENT * line.depth, line.reason and f"   [{line.reason}]"
        formula = line.formula.text if line.formula else ""
        yield margin + " ".join(filter(None, [line.words, formula, reason]))
        for cited in wording.citations(run, line, str, lambda value: value.text):
            yield f"{margin}{INDENT * 2}by {cited}"


def _under(heading: str, lines: Iterable[str]) -> list[str]:
    return [f"{heading}:", *_indented(lines)]


def _indented(lines: Iterable[str]) -> list[str]:
    return [indent(line, INDENT) for line in lines]
