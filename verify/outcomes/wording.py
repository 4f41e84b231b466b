"""The phrases that all views share, so that none says more, or less, than another."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from verify.outcomes.results import Check, Instance, Line, Outcome, Run

PRINTED_PROOF: dict[str | None, str] = {
    "holds": "holds",
    "misprints": "misprints",
    "edge cases": "edge cases",
    "repaired": "needs repair",
    "fails": "FAILS",
    None: "",
}
_AS_PRINTED = {"refuted": "FALSE", "undefined": "UNDEFINED", "unreadable": "UNREADABLE"}
# Control characters, and those that reorder text, could make a line look like another.
_MAPS_TO = re.compile(r"(?:([\w']+)|\(([\w', ]+)\)) ↦ ")
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def section(run: Run, label: str) -> str:
    """The label of a `.claims` context is its title."""
    return ". ".join(dict.fromkeys(filter(None, [label, run.sections.get(label, "")])))


def status(outcome: Outcome) -> str:
    """A bare "pass" is kept for what is true as it is printed."""
    if not outcome.passed:
        return "FAIL"
    caveats = {"erratum": outcome.erratum, "in part": outcome.unproved, "amended": outcome.added}
    return next((f"pass ({word})" for word, present in caveats.items() if present), "pass")


def verdict(outcome: Outcome) -> str:
    if outcome.verdict is None:
        return outcome.kind
    phrase: str = outcome.standing.verdict
    if outcome.unproved:
        phrase += " in part," if outcome.added else " in part"
    if outcome.added:
        phrase += f" with {counted(len(outcome.added), 'added hypothesis', 'added hypotheses')}"
    if outcome.erratum:
        printed = _AS_PRINTED.get(outcome.check.verdict, outcome.check.verdict)
        return f"{printed} as printed; repair {phrase}"
    return phrase


def origin(outcome: Outcome) -> str:
    """The label of a conclusion. One that has an added premise inside it is not what is printed."""
    as_printed = all(need.without for need in (*outcome.added, *outcome.unproved))
    return "Printed" if as_printed else "Amended"


def evidence(check: Check) -> str:
    """In a few words, why the verdict is believed."""
    if check.verdict in ("proved", "cited"):
        oracles = [name for name in check.relies_on if "." not in name]
        facts = len(check.relies_on) - len(oracles)
        method = "textbook fact" if check.method == "fact" else check.method
        basis = [counted(facts, "fact")] if facts and check.method != "fact" else []
        second = ["confirmed by sympy"] if check.identities and "sympy" not in oracles else []
        return ", ".join([method, *basis, *oracles, *second])
    if check.verdict == "tested":
        return counted(check.held, "instance")
    return {"witness": "exact witness", "certificate": "certificate"}.get(check.method, "")


def values(instance: Instance) -> list[str]:
    return [_equation(name, value) for name, value in instance.values.items()]


def _equation(name: str, value: str) -> str:
    """`f(w) = …` for a function that is given as `w ↦ …`."""
    parameters = []
    while function := _MAPS_TO.match(value):
        parameters.append(function[1] or function[2])
        value = value[function.end() :]
    return f"{name}({', '.join(parameters)}) = {value}" if parameters else f"{name} = {value}"


def breach(check: Check) -> list[str]:
    """What goes wrong at the witness."""
    witness = check.witness
    if witness is None or witness.broken is None:
        return []
    if check.verdict == "undefined":
        return [f"to be defined it needs {witness.broken.text}"]
    sides = zip(("left", "right"), witness.sides, strict=False)
    return [f"false there: {witness.broken.text}", *(f"{s} side = {value}" for s, value in sides)]


def reason(line: Line) -> str:
    return "; ".join(filter(None, [line.reason, ", ".join(line.cites)]))


def missing(outcome: Outcome) -> str:
    """What stands between a tested statement and a proof."""
    blocked = [step for step in outcome.standing.tried if step.startswith(("derivation", "no in"))]
    default = "no derivation is written, and the search finds no certificate"
    return outcome.gap or "; ".join(blocked) or default


def departure(outcome: Outcome) -> str:
    """What our proof of a result does otherwise than the printed one; nothing if they agree."""
    if outcome.route is None:
        return ""
    sides = {"uses": outcome.route.only_ours, "does without": outcome.route.only_printed}
    return " and ".join(f"{verb} {', '.join(ids)}" for verb, ids in sides.items() if ids)


def route(outcome: Outcome) -> str:
    """How our proof of a result compares with the printed one."""
    if outcome.route is None:
        return ""
    if differences := departure(outcome):
        return f"Our proof is not the paper's: it {differences}."
    if outcome.standing.method == "certificate":
        return "Our proof was found by search, and need not follow the printed steps."
    return "Our proof rests on the same results as the paper's."


def headline(run: Run) -> list[Outcome]:
    """The rows of the short table: results and free-standing claims, and steps that fail.

    A step whose result is not in the run was asked for by name, so it has a row too.
    """
    ids = {outcome.id for outcome in run.outcomes}
    any_result = any(outcome.kind == "result" for outcome in run.outcomes)

    def shown(outcome: Outcome) -> bool:
        if outcome.result:
            return outcome.result not in ids or not (outcome.passed or outcome.same_as)
        return outcome.kind in ("result", "claim") or not outcome.passed or not any_result

    return list(filter(shown, run.outcomes))


def totals(run: Run) -> list[str]:
    """A sentence on the results, one on the other statements, and one on the whole."""
    stated = [o for o in run.outcomes if o.verdict and not o.same_as]
    results = [outcome for outcome in stated if outcome.kind == "result"]
    others = [outcome for outcome in stated if outcome.kind != "result"]
    plain = all(outcome.kind == "claim" for outcome in others)
    nouns = ("claim", "claims") if plain else ("step or claim", "steps and claims")
    lines = [_tally(results, "result", "results"), _tally(others, *nouns)]
    failed = [outcome for outcome in run.outcomes if not outcome.passed]
    if failed:
        ending = f"FAIL: {len(failed)} of {counted(len(run.outcomes), 'entry', 'entries')}."
    elif exceeded := [figure.title for figure in run.figures if not figure.passed]:
        ending = f"FAIL: a measurement exceeds its bound in: {printable('; '.join(exceeded))}."
    elif any(outcome.erratum or outcome.added or outcome.unproved for outcome in stated):
        ending = "All pass, some only as corrected: see the errata."
    else:
        ending = "All pass."
    return [*filter(None, lines), ending]


def _tally(outcomes: Sequence[Outcome], noun: str, plural: str) -> str:
    """What is true as printed is counted first, and apart from what had to be corrected."""
    counts = Counter(
        (bool(o.erratum), bool(o.unproved), bool(o.added), o.standing.verdict) for o in outcomes
    )
    phrases = Counter[str]()
    for (repaired, partly, amended, verdict), count in sorted(counts.items()):
        caveat = " only in part" if partly else " only with added hypotheses" * amended
        caveat = " only after repair" if repaired else caveat
        phrases[verdict + caveat] += count
    parts = ", ".join(f"{count} {phrase}" for phrase, count in phrases.items())
    return f"{counted(len(outcomes), noun, plural)}: {parts}." if outcomes else ""


def in_brief(outcome: Outcome) -> str:
    return printable(f"<{outcome.id}: {status(outcome)}, {verdict(outcome)}>")
