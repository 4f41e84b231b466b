"""Reading the JSON of a run back, as much of it as `diff` compares."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from verify.kernel.errors import KernelError
from verify.logic.claims import Claim
from verify.logic.errors import InputError, Location
from verify.outcomes.results import Verdict
from verify.report.data import FORMAT
from verify.store.terms import load_claim, load_terms


@dataclass(frozen=True)
class Stated:
    """`term` is missing from the reports of version 0.1, which have only the text."""

    verdict: str | None
    text: str
    term: Claim | None

    @property
    def claim(self) -> Claim | None:
        """From the text, if need be, where a `.claims` file could say it."""
        if self.term is None:
            from verify.language.reader import parse_claims

            with suppress(InputError):
                return parse_claims(f"\n{self.text}".replace("\nclaim: ", "\nclaim c: "))[0].claim
        return self.term


@dataclass(frozen=True)
class Filled:
    value: str | None
    tight: bool
    is_attained: bool = False  # of a formula, at some setting


@dataclass(frozen=True)
class Reported:
    passed: bool
    printed: Stated
    repair: Stated | None
    added: tuple[str, ...]
    holes: Mapping[str, Filled]

    @property
    def standing(self) -> Stated:
        return self.repair or self.printed


@dataclass(frozen=True)
class Unchecked:
    """A display of a paper that is assumed, skipped or off."""

    treatment: str
    why: str
    place: str
    typed: str


@dataclass(frozen=True)
class Report:
    entries: Mapping[str, Reported]
    unchecked: Sequence[Unchecked] = ()


def read(path: Path) -> Report:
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
    with suppress(AttributeError, LookupError, TypeError, KernelError):
        terms = data.get("terms", {"rows": [], "claims": {}})
        rows, entries = load_terms(terms["rows"]), {}
        for entry in data["entries"]:
            own = terms["claims"].get(entry["id"], {})
            claims = {part: load_claim(claim, rows) for part, claim in own.items()}
            entries[_typed(entry["id"], str)] = _reported(entry, claims)
        if version == FORMAT and len(entries) == len(_typed(data["entries"], list)):
            return Report(entries, [*_unchecked(data.get("displays", ()))])
    raise InputError("this is not the JSON that verify report or verify check writes", place)


def _unchecked(displays: Sequence[Mapping[str, Any]]) -> Iterator[Unchecked]:
    for display in displays:
        if display["treatment"] not in ("checked", "defined"):
            why, typed = (" ".join(display.get(field, "").split()) for field in ("why", "typed"))
            place = f"{display['file']}:{display['line']}"
            yield Unchecked(_typed(display["treatment"], str), why, place, typed)


def _typed(value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise TypeError
    return value


def _stated(check: Mapping[str, Any], term: Claim | None) -> Stated:
    if check["verdict"] not in (None, *get_args(Verdict)):
        raise TypeError
    return Stated(check["verdict"], _typed(check.get("statement") or "", str), term)


def _reported(entry: Mapping[str, Any], claims: Mapping[str, Claim]) -> Reported:
    return Reported(
        _typed(entry["passed"], bool),
        _stated(entry, claims.get("statement")),
        _stated(entry["repair"], claims.get("repair")) if entry.get("repair") else None,
        tuple(_typed(hypothesis, str) for hypothesis in entry.get("added_hypotheses") or ()),
        {
            name: Filled(
                hole["value"] and _typed(hole["value"], str),
                _typed(hole["tight"], bool),
                bool(hole.get("tight_at")),
            )
            for name, hole in entry.get("holes", {}).items()
        },
    )
