"""A run as JSON. `docs/formats.md` describes the fields."""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import Any

from verify.logic.claims import Display
from verify.outcomes import wording
from verify.outcomes.results import Check, Hole, Instance, Outcome, Run
from verify.report import measurements
from verify.report.errata import findings
from verify.store.terms import TermTable, unpacked_claim

FORMAT = 1


def as_json(run: Run, *, timed: bool) -> str:
    """Without `timed`, equal outcomes give equal bytes."""
    data = {
        "format": FORMAT,
        "entries": [_entry(o, timed) | _present(coq=o.id in run.for_coq) for o in run.outcomes],
        "errata": [
            {
                "id": f.outcome.id,
                "severity": f.severity,
                "affects": [o.id for o in run if o.id in f.printed or o.id in f.checked],
            }
            for f in findings(run)
        ],
        "seed": run.seed,
        **_present(displays=list(map(_display, run.displays))),
        **_present(facts=run.facts, notes=run.notes, measurements=_measurements(run)),
    }
    # The terms are for `diff` and not for the eye, so they take one line.
    terms = json.dumps(_terms(run), separators=(",", ":"), ensure_ascii=timed)
    return json.dumps(data, indent=1, ensure_ascii=timed)[:-2] + f',\n "terms": {terms}\n}}\n'


def _display(display: Display) -> dict[str, object]:
    place = {"file": display.location.file, "line": display.location.line}
    return {
        **place,
        "treatment": display.treatment,
        **_present(why=display.why, links=display.links),
        **({} if display.links else {"typed": display.typed}),
    }


def _terms(run: Run) -> dict[str, object]:
    table, claims = TermTable(), dict[str, dict[str, object]]()
    for outcome in run.outcomes:
        checks = {"statement": outcome.check, "repair": outcome.erratum and outcome.erratum.repair}
        for part, check in checks.items():
            if check and check.statement.data:
                own = table.add_claim(unpacked_claim(check.statement.data))
                claims.setdefault(outcome.id, {})[part] = own
    return {"rows": table.rows, "claims": claims}


def _measurements(run: Run) -> list[dict[str, Any]]:
    return [
        {
            "about": figure.about,
            "measured": comparison.plot,
            "bound": comparison.bound,
            "passed": comparison.passed,
            "slack": measurements.slack(comparison),
        }
        for figure in run.figures
        for comparison in figure.comparisons
    ]


def _entry(outcome: Outcome, timed: bool) -> dict[str, Any]:
    erratum = outcome.erratum
    return {
        "id": outcome.id,
        "kind": outcome.kind,
        "passed": outcome.passed,
        **(_link(outcome) if outcome.typed else {}),
        **({"seconds": round(outcome.seconds, 3)} if timed else {}),
        **_check(outcome.check),
        **({} if outcome.verdict else {"verdict": None, "method": None}),
        "uses": outcome.uses,
        "added_hypotheses": [need.hypothesis.text for need in outcome.added],
        "repair": erratum and _check(erratum.repair),
        **_present(
            title=outcome.title,
            section=outcome.section,
            result=outcome.result,
            same_as=outcome.same_as,
            erratum=erratum and {"severity": erratum.severity, "explanation": erratum.explanation},
            needs=[
                {"hypothesis": n.hypothesis.text, "explanation": n.explanation}
                | {
                    "verdict": n.without.verdict if n.without else None,
                    **_witness(n.without.witness if n.without else None),
                }
                for n in outcome.added
            ],
            unproved=[
                {"part": part.hypothesis.text, "explanation": part.explanation}
                for part in outcome.unproved
            ],
            holes={name: _hole(hole) for name, hole in outcome.holes.items()},
            main=outcome.main,
            attained=outcome.attained and dict(outcome.attained.values),
            printed_proof=outcome.printed_proof,
            route=outcome.route and asdict(outcome.route),
            missing=wording.missing(outcome) if outcome.standing.verdict == "tested" else "",
            note=outcome.note,
            failures=outcome.failures,
        ),
    }


def _hole(hole: Hole) -> dict[str, Any]:
    return {"value": hole.value and hole.value.text, "tight": hole.tight, "tight_at": hole.tight_at}


def _link(outcome: Outcome) -> dict[str, object]:
    return {**asdict(outcome.location), "typed": outcome.typed}


def _check(check: Check) -> dict[str, Any]:
    return {
        "verdict": check.verdict,
        "method": check.method,
        "statement": check.statement.text,
        **_witness(check.witness),
        "relies_on": check.relies_on,
        **_present(
            depends_on=check.depends_on,
            instance=check.instance and dict(check.instance.values),
            instances=check.held if check.verdict == "tested" else 0,
            identities=check.identities,
            tried=check.tried if check.verdict == "unknown" else (),
            faults=check.faults,
        ),
    }


def _witness(witness: Instance | None) -> dict[str, Any]:
    if witness is None:
        return {"witness": None}
    broken = witness.broken and witness.broken.text
    return {
        "witness": dict(witness.values),
        **_present(broken=broken, sides=witness.sides, run=witness.run),
    }


def _present(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}
