"""What changed between two reports, and whether anything got weaker."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import ndiff
from pathlib import Path
from typing import Any, get_args

from verify.logic.errors import InputError, Location
from verify.outcomes.results import Verdict
from verify.outcomes.wording import counted, printable
from verify.report.data import FORMAT

# How much a verdict says for its statement. Those not listed say nothing for it.
STRENGTH = {"proved": 3, "cited": 2, "tested": 1}


@dataclass(frozen=True)
class Reported:
    """As much of an entry as is compared. Without an erratum there is no repair."""

    verdict: str | None
    passed: bool
    statement: str
    added: tuple[str, ...]
    repair_verdict: str | None
    repair_statement: str


@dataclass(frozen=True)
class Change:
    id: str
    what: str
    weaker: bool = False
    detail: tuple[str, ...] = ()


def read(path: Path) -> dict[str, Reported]:
    place = Location(str(path))
    try:
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", place) from None
    except json.JSONDecodeError as error:
        place = Location(str(path), error.lineno, error.colno)
        raise InputError(f"this is not JSON: {error.msg}", place) from None
    except (ValueError, RecursionError):
        raise InputError("this is not JSON", place) from None
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMAT:
        cause = f"this report has format {version}, newer than format {FORMAT}; upgrade verify"
        raise InputError(cause, place)
    try:
        entries = {_typed(entry["id"], str): _reported(entry) for entry in data["entries"]}
        if version == FORMAT and len(entries) == len(_typed(data["entries"], list)):
            return entries
    except (AttributeError, LookupError, TypeError):
        pass
    raise InputError("this is not the JSON that verify report or verify check writes", place)


def changes(old: Mapping[str, Reported], new: Mapping[str, Reported]) -> list[Change]:
    found: list[Change] = []
    for id, before in old.items():
        found += _compare(id, before, new[id]) if id in new else [Change(id, "vanished", True)]
    fresh = {id: entry for id, entry in new.items() if id not in old}
    return found + [
        Change(id, f"new, {entry.verdict or 'no claim'}") for id, entry in fresh.items()
    ]


def as_text(found: Sequence[Change]) -> str:
    lines = []
    for change in found:
        lines.append(f"{'WEAKER ' if change.weaker else 'changed'} {change.id}: {change.what}")
        lines += [f"          {line}" for line in change.detail]
    weaker = len({change.id for change in found if change.weaker})
    ending = f"{counted(weaker, 'entry', 'entries')} got weaker." if weaker else "None is weaker."
    lines.append(f"{counted(len(found), 'change')}. {ending}" if found else "No changes.")
    return printable("\n".join(lines))


def _typed(value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise TypeError
    return value


def _verdict(value: Any) -> str | None:
    if value not in (None, *get_args(Verdict)):
        raise TypeError
    return None if value is None else str(value)


def _reported(entry: Mapping[str, Any]) -> Reported:
    repair = entry.get("repair") or {}
    return Reported(
        _verdict(entry["verdict"]),
        _typed(entry["passed"], bool),
        _typed(entry.get("statement") or "", str),
        tuple(_typed(hypothesis, str) for hypothesis in entry.get("added_hypotheses") or ()),
        _verdict(repair.get("verdict")),
        _typed(repair.get("statement") or "", str),
    )


def _compare(id: str, old: Reported, new: Reported) -> Iterator[Change]:
    if old.verdict != new.verdict:
        lost = new.verdict is None or (new.verdict == "unknown" and old.verdict is not None)
        weaker = lost or _strength(new.verdict) < _strength(old.verdict)
        yield Change(id, f"{old.verdict or 'no claim'} -> {new.verdict or 'no claim'}", weaker)
    if old.repair_verdict != new.repair_verdict:
        weaker = _strength(new.repair_verdict or new.verdict) < _strength(old.repair_verdict)
        what = f"repair {old.repair_verdict or 'absent'} -> {new.repair_verdict or 'absent'}"
        yield Change(id, what, weaker)
    if old.passed != new.passed:
        yield Change(id, "passes now" if new.passed else "fails now", old.passed)
    if added := [hypothesis for hypothesis in new.added if hypothesis not in old.added]:
        yield Change(id, f"needs {', '.join(added)}", len(new.added) > len(old.added))
    for what, before, after in (
        ("statement", old.statement, new.statement),
        ("repair's statement", old.repair_statement, new.repair_statement),
    ):
        if before != after:
            lines = ndiff(before.splitlines(), after.splitlines())
            yield Change(id, what, detail=tuple(line for line in lines if line[0] in "+-"))


def _strength(verdict: str | None) -> int:
    return STRENGTH.get(verdict or "", 0)
