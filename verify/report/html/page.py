"""From a run to the page. The templates lay it out, and escape all that they are given."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from verify.outcomes import legend, wording
from verify.outcomes.results import Formula, Outcome, Run, Statement
from verify.report import measurements, opening, outline
from verify.report.errata import (
    HEADINGS,
    PASS_THROUGH,
    USE_CORRECTED,
    Finding,
    beneath,
    checked_uses,
    errata,
    printed_uses,
)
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
    groups, lettered = errata(run), legend.lettering(run)
    plots = [*run.profiles.values(), *(plot for figure in run.figures for plot in figure.plots)]
    checks = [c for o in run for c in (o.check, o.standing, *(need.without for need in o.added))]
    plots += [c.witness.plot for c in checks if c and c.witness and c.witness.plot]
    drawn = {id(plot): drawing.svg(plot, lettered) for plot in plots}
    present = {marks.mark(outcome).key for outcome in run.outcomes}
    found = {finding.outcome.id: finding for group in groups.values() for finding in group}
    return {
        "run": run,
        "by_id": by_id,
        "steps": steps,
        "sections": sections,
        "headline": {outcome.id for outcome in wording.headline(run)},
        "stated": stated,
        "main": sorted(results, key=marks.number) or stated,
        "chief": {outcome.id for outcome in results or stated},
        "noun": "result" if results else "claim",
        "others": [outcome for outcome in stated if results and outcome.kind != "result"],
        "errata": groups,
        "findings": found,
        "answers": opening.answers(run),
        "changed": opening.changed_conclusions(run),
        "reach": {"printed": PASS_THROUGH, "checked": USE_CORRECTED},
        "headings": HEADINGS,
        "marks": [mark for mark in marks.MARKS.values() if mark.key in present],
        "mark": marks.mark,
        "name": wording.name,
        "number": marks.number,
        "tally": _tally,
        "anchor": lambda id: "#" + quote(id, safe=":", errors="backslashreplace"),
        "searched": lambda outcome: _searched(run, outcome, found.get(outcome.id)),
        "marked": mathml.marked,
        "legend": legend,
        "lettered": lettered,
        "parts": cache(lambda id: outline.parts(run[id])),
        "symbols": legend.symbols_in(statement.text for statement in run.statements.values()),
        "math": mathml.typeset,
        "mentioned": _mentioned,
        "shortened": mathml.shortened,
        "wording": wording,
        "measurements": measurements,
        "svg": lambda plot: drawn[id(plot)],
        "pens": drawing.pens,
        "asset": lambda name: Markup((TEMPLATES / name).read_text(encoding="utf-8")),
        **_dependencies(run, [outcome for outcome in rows if outcome.verdict], found),
    }


def _dependencies(
    run: Run, rows: Sequence[Outcome], found: Mapping[str, Finding]
) -> dict[str, object]:
    """Both graphs, and for the script what each entry uses and the facts beneath each node."""
    uses = {"checked": checked_uses(run), "printed": printed_uses(run)}
    in_steps = Counter(f.outcome.result for f in found.values() if f.effect != "misprints")
    graphs = {proof: graph.graph(run, rows, used, in_steps) for proof, used in uses.items()}
    if not any(uses["printed"].values()):
        del graphs["printed"]
    ids = dict.fromkeys(node.id for drawn in graphs.values() for node in drawn.nodes)
    numbers = {fact: number for number, fact in enumerate(run.facts)}
    results = [outcome.id for outcome in rows if outcome.kind == "result"]
    weight = {id: (run[id].main, len(beneath(id, uses["checked"]))) for id in results or ids}
    return {
        "graphs": graphs,
        "nodes": set(ids),
        "deepest": max(weight, key=weight.__getitem__, default=""),
        "links": {
            **{
                proof: [[*link] for link in used.items() if link[1]] for proof, used in uses.items()
            },
            "facts": [
                [id, [numbers[f] for f in run[id].standing.relies_on if f in numbers]] for id in ids
            ],
        },
    }


def _tally(outcomes: Sequence[Outcome]) -> Counter[str]:
    return Counter(marks.mark(outcome).key for outcome in outcomes)


def _mentioned(statement: Statement) -> list[Formula]:
    """The definitions of the names in the conclusion."""
    words = set(re.findall(r"[\w']+", statement.conclusion.text))
    return [d for d in statement.definitions if re.split("[ (]", d.text)[0] in words]


def _searched(run: Run, outcome: Outcome, finding: Finding | None) -> str:
    """What a search looks in, besides the row's own text and its section's heading."""
    conclusion = mathml.shortened(outcome.check.statement.conclusion.text)
    words = [outcome.id, conclusion, outcome.note, "main" * outcome.main]
    words += [f"erratum {finding.severity} {finding.explanation}"] if finding else []
    symbols = (meaning for _, meaning in legend.notation(outcome, in_proof=False))
    names = dict.fromkeys(re.findall(r"\b[A-Z][a-z]+", " ".join(symbols)))  # such as Wasserstein
    return " ".join(filter(None, [*words, *names]))
