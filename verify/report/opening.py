"""The first questions of a referee, answered from the outcomes. Every view opens with these."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from verify.outcomes import wording
from verify.outcomes.results import PASSING, Outcome, Run
from verify.report.errata import Finding, beneath, checked_uses, findings, printed_uses

MOST_NAMED = 8


@dataclass(frozen=True)
class Answer:
    """Whether a main result holds, and whether the errors elsewhere endanger it."""

    outcome: Outcome
    holds: str
    danger: str


def answers(run: Run) -> list[Answer]:
    found = findings(run)
    mains = [outcome for outcome in run.outcomes if outcome.main]
    article = "The" if len(mains) == 1 else "A"
    return [Answer(o, f"{article} {_holds(o)}", _danger(run, o, found)) for o in mains]


def changed_conclusions(run: Run) -> str:
    """Nothing for a run that records no erratum."""
    if not (found := findings(run)):
        return ""
    changing = [finding.outcome for finding in found if finding.effect == "conclusions"]
    slips = [f.outcome for f in found if f.effect == "misprints" and f.outcome.kind == "result"]
    sentence = "No error changes a conclusion."
    if changing:
        count = wording.counted(len(changing), "error changes", "errors change")
        sentence = f"{count} a conclusion: {_listed(changing)}."
    if slips:
        sentence += f" There is a misprint in the statement of {_listed(slips)}."
    return sentence


def _holds(main: Outcome) -> str:
    subject = f"main result, {wording.name(main)},"
    verdict = main.standing.verdict
    if not main.is_confirmed:
        return f"{subject} carries a correction, but no witness shows that it needs one."
    if main.check.verdict in ("refuted", "undefined") and main.erratum:
        printed = "false" if main.check.verdict == "refuted" else "undefined"
        return f"{subject} is {printed} as printed; its repair is {verdict}."
    if not main.passed and verdict in PASSING:
        return f"{subject} fails its check: {main.failures[0].splitlines()[0]}."
    if main.erratum:
        return f"{subject} cannot be read as printed; its repair is {verdict}."
    if verdict not in ("proved", "cited"):
        state = {
            "refuted": "is false",
            "tested": "held in tests, but is not proved",
            "unknown": "is neither proved nor refuted",
        }
        return f"{subject} {state.get(verdict, f'is {verdict}')}."
    if main.unproved:
        return f"{subject} is proved only in part."
    if main.added:
        return f"{subject} is proved only with {wording.added(main)}."
    return f"{subject} holds as printed: it is {verdict}."


def _danger(run: Run, main: Outcome, found: Sequence[Finding]) -> str:
    """A checked proof uses only proved statements, so no error elsewhere can undo it."""
    printed, checked = (set(beneath(main.id, f(run))) for f in (printed_uses, checked_uses))
    failing = [o for o in run.outcomes if not o.passed and not o.same_as]
    errors = [f.outcome for f in found if f.effect != "misprints"] + failing
    errors = list({o.id: o for o in errors if o.id != main.id}.values())
    if not errors or not main.is_confirmed or main.standing.verdict not in (*PASSING, "unknown"):
        return ""
    on_the_way = [outcome for outcome in errors if outcome.id in printed]
    passes = f"Its printed proof passes through {_errors(on_the_way) if on_the_way else 'none'}"
    if main.standing.verdict not in ("proved", "cited"):
        if on_the_way:
            return f"{passes}, and no checked proof shows that it survives."
        return "Its printed proof passes through no error, but no checked proof confirms it."
    safe = "No other error endangers its repair" if main.caveat else "No error endangers it"
    mended = [outcome for outcome in errors if outcome.id in checked]
    ours = f"uses {_listed(mended)} only as corrected" if mended else "uses none"
    return f"{safe}. {passes}; the checked proof {ours}."


def _errors(outcomes: Sequence[Outcome]) -> str:
    count = wording.counted(len(outcomes), "error")
    results = [outcome for outcome in outcomes if outcome.kind == "result"]
    if len(results) == len(outcomes) or not results:
        return f"{count} ({_listed(outcomes)})"
    steps = wording.counted(len(outcomes) - len(results), "step")
    return f"{count} (in {steps}, and in {_listed(results)})"


def _listed(outcomes: Sequence[Outcome]) -> str:
    names = [wording.name(outcome) for outcome in outcomes[:MOST_NAMED]]
    if len(outcomes) > MOST_NAMED:
        names.append(f"{len(outcomes) - MOST_NAMED} more")
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
