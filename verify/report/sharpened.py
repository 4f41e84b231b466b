"""What `verify sharpen` prints."""

from __future__ import annotations

import json

from verify.outcomes import wording
from verify.outcomes.results import Sharpening
from verify.report.data import FORMAT


def as_json(id: str, found: Sharpening) -> str:
    return json.dumps(
        {
            "format": FORMAT,
            "id": id,
            "factor": None if found.factor is None else str(found.factor),
            "attained": found.attained is not None,
            "unneeded": found.unneeded,
            "statement": found.sharper and found.sharper.text,
            "witness": found.attained and dict(found.attained.values),
            "note": found.note,
        }
    )


def as_text(id: str, found: Sharpening) -> str:
    lines = [f"{id}: {_summary(found)}"]
    if found.sharper:
        lines += ["Proved:", f"  {found.sharper.conclusion.text}"]
    if found.attained:
        lines += ["Equality at:", *(f"  {value}" for value in wording.values(found.attained))]
    if found.unneeded:
        lines += ["Not needed:", *(f"  {assumption}" for assumption in found.unneeded)]
    return wording.printable("\n".join(filter(None, [*lines, found.note])))


def _summary(found: Sharpening) -> str:
    if found.factor is None:
        return "no factor was proved."
    if found.factor == 1 and found.attained:
        return "the bound is tight."
    best = "which is the best possible" if found.attained else "which no witness attains"
    return f"the bound holds with the factor {found.factor}, {best}."
