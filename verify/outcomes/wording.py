"""The phrases that all views share, so that none says more, or less, than another."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import get_args

from verify.logic.claims import Treatment
from verify.outcomes.results import Check, Formula, Hole, Instance, Line, Outcome, Run

MOST_USES = 3  # of one lemma in one step, that are spelt out
LONGEST_VALUE = 40  # of a hole, that a verdict shows
PRINTED_PROOF: dict[str | None, str] = {
    "holds": "steps hold",
    "misprints": "misprints",
    "edge cases": "edge cases",
    "repaired": "needs repair",
    "fails": "FAILS",
    None: "",
}
_AS_PRINTED = {"refuted": "FALSE", "undefined": "UNDEFINED", "unreadable": "UNREADABLE"}
_NUMBERED = re.compile(r"(lemma|theorem|corollary|proposition|definition|eq)-(\d+)(?:\.(.+))?")
_MAPS_TO = re.compile(r"(?:([\w']+)|\(([\w', ]+)\)) ↦ ")
# Control characters, and those that reorder text, could make a line look like another.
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
    return f"pass ({outcome.caveat})" if outcome.caveat else "pass"


def verdict(outcome: Outcome) -> str:
    if outcome.verdict is None:
        return outcome.kind
    phrase: str = outcome.standing.verdict
    if outcome.unproved:
        phrase += " in part," if outcome.added else " in part"
    if outcome.added:
        phrase += f" with {added(outcome)}"
    if (hole := outcome.check.hole) and hole.value and len(hole.value.text) <= LONGEST_VALUE:
        phrase += f" with {hole.name} = {hole.value.text}"
        phrase += f", {_tightness(hole)}" if hole.witnesses else ""
    if outcome.erratum:
        printed = _AS_PRINTED.get(outcome.check.verdict, outcome.check.verdict)
        return f"{printed} as printed; repair {phrase}"
    return phrase


def _tightness(hole: Hole) -> str:
    """A number takes one witness. A formula would need one for each setting of its numbers."""
    return "tight" if hole.tight else f"tight at {counted(len(hole.tight_at), 'setting')}"


def filling(outcome: Outcome) -> str:
    """The value of a hole, and what is known of better ones; nothing if there is no value."""
    if not ((hole := outcome.check.hole) and hole.value):
        return ""
    remark = _tightness(hole) if hole.witnesses else "not shown to be the best"
    if hole.tight_at:
        remark += f" of {', '.join(hole.numbers)}, and not shown to be the best at others"
    if hole.estimate is not None and not hole.witnesses:
        remark += f"; the worst case that the search saw needs about {hole.estimate:.9g}"
    return f"{hole.name} = {hole.value.text}, {remark}"


def long_fillings(run: Run) -> list[str]:
    """Of the values that are too long for a verdict."""
    values = ((o, hole.value) for o in run for hole in o.holes.values() if hole.value)
    return [f"{o.id}: {filling(o)}" for o, value in values if len(value.text) > LONGEST_VALUE]


def short_verdict(outcome: Outcome) -> str:
    """With only the gravest of its caveats."""
    if outcome.erratum:
        return verdict(replace(outcome, added=(), unproved=()))
    return verdict(replace(outcome, added=()) if outcome.unproved else outcome)


def added(outcome: Outcome) -> str:
    return counted(len(outcome.added), "added hypothesis", "added hypotheses")


def heading(outcome: Outcome, *, placed: bool = False) -> str:
    """The id and the title, and if it is `placed` the result that it is a step of."""
    place = f" in {outcome.result}" if placed and outcome.result else ""
    return f"{outcome.id}{place}{outcome.title and ': '}{outcome.title}"


def name(outcome: Outcome) -> str:
    """As a paper would print it, where the id is a word and a number."""
    return _numbered(outcome.id) if outcome.from_module else outcome.id


def _numbered(id: str) -> str:
    if (numbered := _NUMBERED.fullmatch(id)) is None:
        return id
    word, number, part = numbered.groups()
    whole = f"Eq. ({number})" if word == "eq" else f"{word.capitalize()} {number}"
    return f"{whole} ({part.replace('-', ' ')})" if part else whole


def cited_as(run: Run, id: str) -> str:
    """What a proof calls an entry, a fact or a general lemma: its number, or else its title."""
    if title := run.facts.get(id) or run.lemmas.get(id):
        return " ".join(title.split()).rstrip(".")
    if (outcome := run.get(id)) is None:
        return _numbered(id)
    is_slug = name(outcome) == id and outcome.from_module
    return f"“{outcome.title}”" if is_slug and outcome.title else name(outcome)


def origin(outcome: Outcome) -> str:
    """The label of a conclusion. One that has an added premise inside it is not what is printed."""
    as_printed = all(need.without for need in (*outcome.added, *outcome.unproved))
    return "Printed" if as_printed else "Amended"


def place(outcome: Outcome) -> str:
    """Of a link, whose id says little."""
    return f"{PurePath(outcome.location.file).name}:{outcome.location.line}" * bool(outcome.typed)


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


def run_table(instance: Instance) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*instance.run, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in instance.run]


def _equation(name: str, value: str) -> str:
    """`f(w) = …` for a function that is given as `w ↦ …`."""
    parameters = []
    while function := _MAPS_TO.match(value):
        parameters.append(function[1] or function[2])
        value = value[function.end() :]
    return f"{name}({', '.join(parameters)}) = {value}" if parameters else f"{name} = {value}"


def uses(run: Run, line: Line) -> list[tuple[str, Formula | None, list[tuple[Formula, ...]]]]:
    """Each thing that a line cites, with what it says if it is general, and where it is applied."""
    found = []
    for id in line.cites:
        said = run.statements[id].conclusion if id in run.statements else None
        found.append((id, said, [values for name, values in line.at if name == id][:MOST_USES]))
    return found


def citations(
    run: Run, line: Line, prose: Callable[[str], str], math: Callable[[Formula], str]
) -> Iterator[str]:
    """The same, each as a phrase."""
    for id, said, places in uses(run, line):
        at = " and at ".join(", ".join(map(math, values)) for values in places)
        yield prose(cited_as(run, id)) + (f": {math(said)}" if said else "") + (at and f", at {at}")


def missing(outcome: Outcome) -> str:
    """What stands between a tested statement and a proof."""
    blocked = [step for step in outcome.standing.tried if step.startswith(("derivation", "no in"))]
    default = "no derivation is written, and the search finds no certificate"
    return outcome.gap or "; ".join(blocked) or default


def departure(outcome: Outcome) -> str:
    """What the checked proof does otherwise than the printed one; nothing if they agree."""
    if outcome.route is None:
        return ""
    sides = {"uses": outcome.route.only_ours, "does without": outcome.route.only_printed}
    listed = {verb: ", ".join(map(_numbered, ids)) for verb, ids in sides.items()}
    return " and ".join(f"{verb} {names}" for verb, names in listed.items() if names)


def route(outcome: Outcome) -> str:
    """How the checked proof of a result compares with the printed one."""
    if outcome.route is None:
        return ""
    if differences := departure(outcome):
        return f"The checked proof is not the printed one: it {differences}."
    if outcome.standing.method == "certificate":
        return "The checked proof was found by search, and need not follow the printed steps."
    return "The checked proof rests on the same results as the printed one."


def headline(run: Run) -> list[Outcome]:
    """The rows of the short table: the results, what no module states, and what fails.

    A step whose result is not in the run was asked for by name, so it has a row too.
    """
    ids = {outcome.id for outcome in run.outcomes}
    any_result = any(outcome.kind == "result" for outcome in run.outcomes)

    def shown(outcome: Outcome) -> bool:
        if outcome.result:
            return (
                bool(outcome.typed)
                or outcome.result not in ids
                or not (outcome.passed or outcome.same_as)
            )
        in_passing = any_result and outcome.from_module
        return outcome.kind == "result" or not outcome.passed or not in_passing

    return list(filter(shown, run.outcomes))


def totals(run: Run) -> list[str]:
    """A sentence on the results, one on the other statements, and one on the whole."""
    stated = [o for o in run.outcomes if o.verdict and not o.same_as]
    results = [outcome for outcome in stated if outcome.kind == "result"]
    others = [outcome for outcome in stated if outcome.kind != "result"]
    plain = all(outcome.kind == "claim" for outcome in others)
    nouns = ("claim", "claims") if plain else ("step or claim", "steps and claims")
    lines = [_tally(results, "result", "results"), _tally(others, *nouns), _displays(run)]
    failed = [outcome for outcome in run.outcomes if not outcome.passed]
    if failed:
        ending = f"FAIL: {len(failed)} of {counted(len(run.outcomes), 'entry', 'entries')}."
    elif exceeded := [figure.title for figure in run.figures if not figure.passed]:
        ending = f"FAIL: a measurement exceeds its bound in: {printable('; '.join(exceeded))}."
    elif any(outcome.caveat for outcome in stated):
        ending = "All pass, some only as corrected: see the errata."
    else:
        ending = "All pass."
    return [*filter(None, lines), ending]


def _displays(run: Run) -> str:
    counts = Counter(display.treatment for display in run.displays)
    parts = ", ".join(f"{counts[word]} {word}" for word in get_args(Treatment) if counts[word])
    return parts and f"{counted(len(run.displays), 'display')}: {parts}."


def _tally(outcomes: Sequence[Outcome], noun: str, plural: str) -> str:
    """What is true as printed is counted first, and apart from what had to be corrected."""
    counts = Counter(
        (bool(o.erratum), bool(o.unproved), bool(o.added), o.standing.verdict)
        for o in outcomes
        if o.is_confirmed
    )
    phrases = Counter[str]()
    for (repaired, partly, amended, verdict), count in sorted(counts.items()):
        caveat = " only in part" if partly else " only with added hypotheses" * amended
        caveat = " only after repair" if repaired else caveat
        phrases[verdict + caveat] += count
    phrases.update(
        "with a correction that is not confirmed" for o in outcomes if not o.is_confirmed
    )
    parts = ", ".join(f"{count} {phrase}" for phrase, count in phrases.items())
    return f"{counted(len(outcomes), noun, plural)}: {parts}." if outcomes else ""


def in_brief(outcome: Outcome) -> str:
    return printable(f"<{outcome.id}: {status(outcome)}, {verdict(outcome)}>")
