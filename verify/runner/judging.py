"""From the checks of an entry's claims to its outcome: does it pass, and does its printed proof?"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from verify.language.restating import is_about
from verify.logic.claims import AddedHypothesis, Entry
from verify.notation.layout import let_names
from verify.outcomes import describing
from verify.outcomes.results import (
    PASSING,
    Check,
    Correction,
    Formula,
    Hole,
    Need,
    Outcome,
    PrintedProof,
    Route,
    Statement,
)
from verify.runner.loading import Paper
from verify.runner.tasks import ATTAINS, PRINTED, STATEMENT, WITHOUT, Settings

UNCHECKED = " That it is needed is not checked by machine."
# The fields that an outcome has from its entry.
_HEADING = (
    *("id", "kind", "location", "title", "section", "result"),
    *("same_as", "uses", "note", "gap", "main", "typed"),
)


def judge(entry: Entry, checks: Mapping[str, Check], settings: Settings, seconds: float) -> Outcome:
    """`checks` has a check for each of the entry's tasks, by part."""
    outcome = Outcome(check=Check(), seconds=seconds, **_heading(entry))
    if entry.defines:
        return replace(outcome, check=Check(describing.defining(*entry.defines)))
    if entry.fault and entry.standing is None:
        place = entry.fault.location or entry.location
        failure = f"it is unreadable at {place.line}:{place.column}: {entry.fault.cause}"
        return replace(outcome, check=_unreadable(entry.typed), failures=(failure,))
    if entry.standing is None:
        return outcome
    check, correction = checks[STATEMENT], None
    if check.hole and (check.verdict != "proved" or check.problem):
        check = replace(check, hole=Hole(check.hole.name))
    if erratum := entry.erratum:
        correction = Correction(erratum.explanation, erratum.severity, erratum.fails_as, check)
        check = checks.get(PRINTED, _unreadable(erratum.printed or entry.typed))
    names = let_names(entry.standing)

    def described(need: AddedHypothesis, remark: str = "", without: Check | None = None) -> Need:
        return Need(describing.formula(need.formula, names), need.explanation + remark, without)

    added = tuple(
        described(need, UNCHECKED * need.is_premise, checks.get(f"{WITHOUT}{index}"))
        for index, need in enumerate(entry.added)
    )
    unproved = tuple(map(described, entry.unproved))
    outcome = replace(outcome, check=check, erratum=correction, added=added, unproved=unproved)
    failures = [*_faults(outcome), *_against_options(entry, outcome, settings)]
    if erratum and entry.claim and not is_about(erratum.repair.conclusion, entry.claim.conclusion):
        failures.append("its repair is about something else: it keeps no side and few variables")
    if attains := checks.get(ATTAINS):
        outcome = replace(outcome, attained=attains.instance)
        if attains.instance is None:
            failures.append(attains.problem or "the example that attains the bound is unchecked")
    return replace(outcome, failures=tuple(failures))


def shared(entry: Entry, original: Outcome) -> Outcome:
    """The outcome of an entry that has another's statement and check."""
    return replace(original, seconds=0.0, **_heading(entry))


def with_printed_proofs(paper: Paper, outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Each result, with what its steps say of the printed proof and how ours differs from it."""
    expected = Counter(entry.result for entry in paper.entries.values() if _is_step(entry))
    steps: dict[str, list[Outcome]] = {}
    cited: dict[str, list[str]] = {}
    for entry in paper.entries.values():
        cited.setdefault(entry.result or entry.id, []).extend(entry.uses)
    for outcome in outcomes:
        if _is_step(paper[outcome.id]):
            steps.setdefault(outcome.result, []).append(outcome)

    def completed(outcome: Outcome) -> Outcome:
        own = steps.get(outcome.id, [])
        state = _state(own) if own and len(own) == expected[outcome.id] else None
        route = _route(paper, outcome, own, cited.get(outcome.id, []))
        return replace(outcome, printed_proof=state, route=route)

    return [completed(outcome) if outcome.kind == "result" else outcome for outcome in outcomes]


def _heading(entry: Entry) -> dict[str, Any]:
    return {name: getattr(entry, name) for name in _HEADING}


def _unreadable(printed: str) -> Check:
    return Check(Statement(printed, conclusion=Formula(printed)), "unreadable", "reading")


def _faults(outcome: Outcome) -> Iterator[str]:
    """Why the entry fails under any options."""
    standing, erratum, printed = outcome.standing, outcome.erratum, outcome.check
    if standing.problem:
        yield standing.problem
    elif standing.hole and not standing.hole.value:
        yield f"no value of ?{standing.hole.name} is proved"
    elif standing.verdict not in PASSING:
        yield f"{'its repair' if erratum else 'it'} is {standing.verdict}"
    elif standing.verdict == "tested" and standing.faults:
        yield "an engine crashed, and a test does not stand in for the search that it left undone"
    if erratum and printed.problem:
        yield printed.problem
    elif erratum and printed.verdict != erratum.fails_as:
        yield f"its printed form is recorded as {erratum.fails_as}, but is {printed.verdict}"
    for need in outcome.added:
        if need.without and (need.without.problem or need.without.witness is None):
            yield need.without.problem or f"no witness shows that it needs {need.hypothesis.text}"


def _against_options(entry: Entry, outcome: Outcome, settings: Settings) -> Iterator[str]:
    if outcome.standing.verdict == "tested":
        only_tested = f"{'its repair' if outcome.erratum else 'it'} is only tested"
        if settings.require == "proved":
            yield f"{only_tested}, and a proof is required"
        elif not (entry.by_test or settings.require == "tested"):
            in_python = entry.location.file.endswith(".py")
            choice = 'add .gap("why")' if in_python else f"write claim {entry.name} by test: …"
            choice = "skip its display" if entry.typed else choice
            yield (
                f"{only_tested}, and a test can miss a counterexample; "
                f"to accept that, {choice}, or run with --require tested"
            )
    if settings.as_printed and outcome.erratum:
        yield f"as printed it is {outcome.check.verdict}"
    if settings.as_printed and outcome.added:
        yield "as printed it lacks a hypothesis"
    if settings.as_printed and outcome.unproved:
        yield "a part of what is printed is not proved"


def _is_step(entry: Entry) -> bool:
    """A part of a result's own statement, which cites the result, is no step of its proof."""
    return bool(entry.result and (entry.standing or entry.fault) and entry.result not in entry.uses)


def _state(steps: Sequence[Outcome]) -> PrintedProof:
    only_tested = (step.standing.verdict == "tested" and not step.passed for step in steps)
    if any(any(_faults(step)) for step in steps) or any(only_tested):
        return "fails"
    severities = {step.erratum.severity for step in steps if step.erratum}
    if severities - {"misprint", "edge case"} or any(step.added for step in steps):
        return "repaired"
    return "edge cases" if "edge case" in severities else "misprints" if severities else "holds"


def _route(
    paper: Paper, result: Outcome, steps: Sequence[Outcome], cited: Sequence[str]
) -> Route | None:
    if result.standing.verdict != "proved" or result.typed:
        return None
    by_id = {step.id: step for step in steps}
    used, pending = set[str](), list(result.standing.depends_on)
    while pending:
        if (id := pending.pop()) not in used:
            used.add(id)
            pending += by_id[id].standing.depends_on if id in by_id else ()

    def results(ids: Sequence[str]) -> dict[str, None]:
        owners = (paper.find(paper.find(id).result or id) for id in ids)
        return {o.id: None for o in owners if o.kind == "result" and o.id != result.id}

    ours, printed = results(sorted(used)), results(cited)
    return Route(
        tuple(id for id in ours if id not in printed), tuple(id for id in printed if id not in ours)
    )
