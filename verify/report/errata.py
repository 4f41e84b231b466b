"""The errata of a run, most serious first, each with the results that rest on it."""

from __future__ import annotations

from dataclasses import dataclass

from verify.logic.claims import Severity
from verify.outcomes.results import Outcome, Run

HEADINGS: dict[Severity, str] = {
    "false result": "Results that are false as printed",
    "missing hypothesis": "Missing hypotheses",
    "unmet assumption": "Assumptions that an example cannot meet",
    "false step": "False steps",
    "edge case": "Edge cases",
    "misprint": "Misprints",
}


@dataclass(frozen=True)
class Finding:
    """`affects` are the results whose printed proof or checked proof passes through it."""

    outcome: Outcome
    severity: Severity
    affects: tuple[str, ...]

    @property
    def explanation(self) -> str:
        erratum, added = self.outcome.erratum, self.outcome.added
        needs = [f"Needs {need.hypothesis.text}. {need.explanation}" for need in added]
        return " ".join([*([erratum.explanation] if erratum else []), *needs])


def errata(run: Run) -> dict[Severity, list[Finding]]:
    """The groups that are not empty. Within one, what affects more results comes first."""
    users = _users(run)
    results = [outcome.id for outcome in run.outcomes if outcome.kind == "result"]
    groups: dict[Severity, list[Finding]] = {severity: [] for severity in HEADINGS}
    for outcome in run.outcomes:
        severities: list[Severity] = ["missing hypothesis"] if outcome.added else []
        severities += [outcome.erratum.severity] if outcome.erratum else []
        if severities and not outcome.same_as:
            severity, reached = min(severities, key=list(HEADINGS).index), _reach(outcome.id, users)
            affects = tuple(id for id in results if id in reached and id != outcome.id)
            groups[severity].append(Finding(outcome, severity, affects))
    return {
        severity: sorted(findings, key=lambda finding: -len(finding.affects))
        for severity, findings in groups.items()
        if findings
    }


def _users(run: Run) -> dict[str, list[str]]:
    users: dict[str, list[str]] = {}
    for outcome in run.outcomes:
        for used in (*outcome.uses, *outcome.standing.depends_on, outcome.same_as):
            users.setdefault(used, []).append(outcome.id)
        if outcome.result:
            users.setdefault(outcome.id, []).append(outcome.result)
    return users


def _reach(start: str, users: dict[str, list[str]]) -> set[str]:
    reached, pending = set[str](), [start]
    while pending:
        if (id := pending.pop()) not in reached:
            reached.add(id)
            pending += users.get(id, ())
    return reached
