"""From a run to the page. The templates lay it out, and escape all that they are given."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from verify.outcomes import wording
from verify.outcomes.results import Formula, Outcome, Run, Statement
from verify.report import measurements
from verify.report.errata import HEADINGS, errata
from verify.report.html import drawing, graph, marks, mathml

TEMPLATES = Path(__file__).with_name("templates")
MOST_BYTES = 3_000_000  # small enough to attach to any message

# Whose proofs are shown. They are most of the page, and so they give way if it is too large.
PROOFS = ("all", "results", "none")


def report(run: Run) -> str:
    """The fullest page that fits, or else the smallest."""
    context = _context(run)
    for proofs in PROOFS:
        page = _render({**context, "proofs": proofs, "packed": mathml.Packer()})
        if len(page.encode()) < MOST_BYTES:
            break
    return page


def _render(context: Mapping[str, object]) -> str:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: wording.printable(value) if type(value) is str else value,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals.update(context)
    lines = environment.get_template("page.html").render().split("\n")
    return "".join(f"{line}\n" for line in map(str.strip, lines) if line)


def _context(run: Run) -> dict[str, object]:
    by_id = {outcome.id: outcome for outcome in run.outcomes}
    steps: dict[str, list[Outcome]] = {id: [] for id in by_id}
    sections: dict[str, list[Outcome]] = {}
    for outcome in run.outcomes:
        if outcome.result in by_id:
            steps[outcome.result].append(outcome)
        else:
            sections.setdefault(outcome.section, []).append(outcome)
    rows = [outcome for listed in sections.values() for outcome in listed]
    stated = [outcome for outcome in run.outcomes if outcome.verdict and not outcome.same_as]
    results = [outcome for outcome in stated if outcome.kind == "result"]
    groups = errata(run)
    plots = [*run.profiles.values(), *(plot for figure in run.figures for plot in figure.plots)]
    drawn = {id(plot): drawing.svg(plot) for plot in plots}
    present = {marks.mark(outcome).key for outcome in run.outcomes}
    return {
        "run": run,
        "by_id": by_id,
        "steps": steps,
        "sections": sections,
        "headline": {outcome.id for outcome in wording.headline(run)},
        "stated": stated,
        "main": sorted(results, key=marks.number) or stated,
        "noun": "result" if results else "claim",
        "others": [outcome for outcome in stated if results and outcome.kind != "result"],
        "errata": groups,
        "findings": {finding.outcome.id for found in groups.values() for finding in found},
        "headings": HEADINGS,
        "marks": [mark for mark in marks.MARKS.values() if mark.key in present],
        "mark": marks.mark,
        "name": marks.name,
        "number": marks.number,
        "tally": _tally,
        "anchor": lambda id: "#" + quote(id, safe=":", errors="backslashreplace"),
        "searched": _searched,
        "math": mathml.typeset,
        "mentioned": _mentioned,
        "shortened": mathml.shortened,
        "wording": wording,
        "measurements": measurements,
        "svg": lambda plot: drawn[id(plot)],
        "pens": drawing.pens,
        "asset": lambda name: Markup((TEMPLATES / name).read_text(encoding="utf-8")),
        **_dependencies(run, [outcome for outcome in rows if outcome.verdict]),
    }


def _dependencies(run: Run, rows: Sequence[Outcome]) -> dict[str, object]:
    """The graph, and for the script what each entry uses and the facts beneath each node."""
    laid_out, uses = graph.graph(run, rows), graph.direct_uses(run)
    ids = [node.id for node in laid_out.nodes]
    numbers = {fact: number for number, fact in enumerate(run.facts)}
    relied = {outcome.id: outcome.standing.relies_on for outcome in run.outcomes}
    results = [outcome.id for outcome in rows if outcome.kind == "result"]
    sizes = {id: len(graph.beneath(id, uses)) for id in results or ids}
    return {
        "graph": laid_out,
        "nodes": set(ids),
        "deepest": max(sizes, key=sizes.__getitem__, default=""),
        "links": {
            "uses": [[id, used] for id, used in uses.items() if used],
            "facts": [[id, [numbers[f] for f in relied[id] if f in numbers]] for id in ids],
        },
    }


def _tally(outcomes: Sequence[Outcome]) -> Counter[str]:
    return Counter(marks.mark(outcome).key for outcome in outcomes)


def _mentioned(statement: Statement) -> list[Formula]:
    """The definitions of the names in the conclusion."""
    words = set(re.findall(r"[\w']+", statement.conclusion.text))
    return [d for d in statement.definitions if re.split("[ (]", d.text)[0] in words]


def _searched(outcome: Outcome) -> str:
    """What a search looks in, besides the text of the row."""
    explanation = outcome.erratum.explanation if outcome.erratum else ""
    conclusion = mathml.shortened(outcome.check.statement.conclusion.text)
    return " ".join(filter(None, [outcome.id, conclusion, explanation, outcome.note]))
