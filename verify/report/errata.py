"""The errata of a run, ranked by what they change, each with the results that rest on it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from verify.logic.claims import Severity
from verify.outcomes.results import Outcome, Run

Effect: TypeAlias = Literal["conclusions", "proofs", "misprints"]
Uses: TypeAlias = Mapping[str, Sequence[str]]

HEADINGS: dict[Effect, str] = {
    "conclusions": "Errors that change a conclusion",
    "proofs": "Errors in a step or a remark",
    "misprints": "Misprints",
}
PASS_THROUGH = "Printed proofs that pass through it"
USE_CORRECTED = "Checked proofs that use it as corrected"
SEVERITIES: tuple[Severity, ...] = (
    "false result",
    "missing hypothesis",
    "unmet assumption",
    "false step",
    "edge case",
    "misprint",
)


@dataclass(frozen=True)
class Finding:
    """`printed` are the results whose printed proof passes through it, at any depth.

    `checked` are those whose checked proof uses its corrected form.
    """

    outcome: Outcome
    severity: Severity
    printed: tuple[str, ...]
    checked: tuple[str, ...]

    @property
    def effect(self) -> Effect:
        if self.severity == "misprint":
            return "misprints"
        changes_one = self.outcome.kind == "result" or self.severity == "false result"
        return "conclusions" if changes_one else "proofs"

    @property
    def explanation(self) -> str:
        erratum, added = self.outcome.erratum, self.outcome.added
        needs = [f"Needs {need.hypothesis.text}. {need.explanation}" for need in added]
        return " ".join([*([erratum.explanation] if erratum else []), *needs])


def findings(run: Run) -> list[Finding]:
    """Those that are confirmed, by effect, by severity, and by how many results rest on them."""
    if not any(outcome.erratum or outcome.added for outcome in run):
        return []
    results = [outcome.id for outcome in run.outcomes if outcome.kind == "result"]
    reached = [
        {id: set(beneath(id, uses)) - {id} for id in results}
        for uses in (printed_uses(run), checked_uses(run))
    ]
    found = []
    for outcome in run.outcomes:
        severities: list[Severity] = ["missing hypothesis"] if outcome.added else []
        severities += [outcome.erratum.severity] if outcome.erratum else []
        if severities and outcome.is_confirmed and not outcome.same_as:
            printed, checked = (tuple(r for r in results if outcome.id in by[r]) for by in reached)
            found.append(Finding(outcome, min(severities, key=SEVERITIES.index), printed, checked))
    effects = list(HEADINGS)
    return sorted(
        found,
        key=lambda f: (effects.index(f.effect), SEVERITIES.index(f.severity), -len(f.printed)),
    )


def errata(run: Run) -> dict[Effect, list[Finding]]:
    """The groups that are not empty."""
    groups: dict[Effect, list[Finding]] = {}
    for finding in findings(run):
        groups.setdefault(finding.effect, []).append(finding)
    return groups


def checked_uses(run: Run) -> dict[str, list[str]]:
    """For each entry, those of the run that its checked proof uses."""
    ids = {outcome.id for outcome in run.outcomes}
    return {
        o.id: [o.same_as] if o.same_as in ids else [id for id in o.standing.depends_on if id in ids]
        for o in run.outcomes
    }


def printed_uses(run: Run) -> dict[str, list[str]]:
    """For each entry, those of the run that the text cites for it, and its own steps."""
    ids = {outcome.id for outcome in run.outcomes}
    uses = {o.id: [id for id in (*o.uses, o.same_as) if id in ids] for o in run.outcomes}
    for outcome in run.outcomes:
        if outcome.result in ids and outcome.same_as != outcome.result:
            uses[outcome.result].append(outcome.id)
    return uses


def beneath(id: str, uses: Uses, stop_at: frozenset[str] = frozenset()) -> list[str]:
    """All that an entry rests on, but nothing that is only reached through `stop_at`."""
    found = dict.fromkeys(uses[id])
    pending = list(found)
    for used in pending:
        for other in () if used in stop_at else uses[used]:
            if other not in found:
                found[other] = None
                pending.append(other)
    return pending
