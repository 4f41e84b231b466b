"""What changed between two reports, and whether anything got weaker."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher, ndiff
from hashlib import blake2b

from verify.logic.errors import InputError
from verify.notation.text import released_text
from verify.outcomes.wording import counted, printable
from verify.report.reading import Report, Reported, Stated, Unchecked
from verify.runner.strength import doubts
from verify.runner.tasks import Settings

# How much a verdict says for its statement. Those not listed say nothing for it.
STRENGTH = {"proved": 3, "cited": 2, "tested": 1}
UNLABELLED = re.compile(r"(.*:)?link-[0-9a-f]{6}(\.\d+)?")


@dataclass(frozen=True)
class Change:
    id: str
    what: str
    weaker: bool = False
    detail: tuple[str, ...] = ()


def changes(
    old: Report, new: Report, accepted: Collection[str] = (), seconds: float = Settings.timeout
) -> list[Change]:
    """An entry in `accepted` may vanish or state something else, but it may not fail."""
    before, after = _named(old.unchecked), _named(new.unchecked)
    if unknown := sorted(set(accepted) - {*old.entries, *new.entries, *before, *after}):
        raise InputError(f"--accept {unknown[0]}: neither report has this entry")
    unchecked = (_unchecked(id, after[id], id in accepted) for id in after if id not in before)
    return [*_entries(old.entries, new.entries, accepted, seconds), *unchecked]


def _named(displays: Sequence[Unchecked]) -> dict[str, Unchecked]:
    """By what each says and how it is treated, so that one which only moves keeps its id."""
    named, seen = dict[str, Unchecked](), Counter[str]()
    for display in displays:
        content = "".join([display.treatment, *display.typed.split()]).encode(errors="replace")
        seen[id := f"display-{blake2b(content, digest_size=3).hexdigest()}"] += 1
        named[f"{id}.{seen[id]}" if seen[id] > 1 else id] = display
    return named


def _unchecked(id: str, display: Unchecked, accepted: bool) -> Change:
    """A false step could hide in it. Before a paper's first comment, nothing was to be checked."""
    what = f"newly {display.treatment} at {display.place}"
    if accepted or (display.treatment == "off" and not display.why):
        return Change(id, what + ", accepted" * accepted, False, (display.typed,))
    return Change(id, what, True, (display.typed, f"if that is meant, add --accept {id}"))


def _entries(
    old: Mapping[str, Reported],
    new: Mapping[str, Reported],
    accepted: Collection[str],
    seconds: float,
) -> list[Change]:
    edited_links = dict(_edited_links(list(old), list(new)))
    old = {edited_links.get(id) or _successor(id, e, old, new): e for id, e in old.items()}
    edited = {
        id: (before, after)
        for id in old.keys() & new.keys() - set(accepted)
        if not _is_same(old[id].standing, new[id].standing)
        and old[id].standing.verdict
        and new[id].standing.verdict
        and all(hole.value for entry in (old[id], new[id]) for hole in entry.holes.values())
        and (before := old[id].standing.claim)
        and (after := new[id].standing.claim)
    }
    doubted = doubts(dict(sorted(edited.items())), Settings(timeout=seconds))
    found: list[Change] = []
    for id, entry in old.items():
        if id in new:
            found += _verdicts(id, entry, new[id])
            restated = [*_statements(id, entry, new[id], doubted.get(id), id in accepted)]
            found += [*_values(id, entry, new[id], restated, id in accepted), *restated]
        else:
            found.append(Change(id, "vanished", id not in accepted))
    for id, entry in new.items():
        if id not in old:
            what = f"new, {entry.printed.verdict or 'no claim'}{', fails' * (not entry.passed)}"
            found.append(Change(id, what, not entry.passed))
    return found


def as_text(found: Sequence[Change]) -> str:
    lines = []
    for change in found:
        lines.append(f"{'WEAKER ' if change.weaker else 'changed'} {change.id}: {change.what}")
        lines += [f"          {line}" for line in change.detail]
    weaker = len({change.id for change in found if change.weaker})
    ending = f"{counted(weaker, 'entry', 'entries')} got weaker." if weaker else "None is weaker."
    if not weaker and any(change.what.endswith("accepted") for change in found):
        ending = "None is weaker, apart from what is accepted."
    lines.append(f"{counted(len(found), 'change')}. {ending}" if found else "No changes.")
    return printable("\n".join(lines))


def _edited_links(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, str]]:
    """A link with no label is named after what it says, so it is known again by its place."""
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    for kind, start, end, new_start, new_end in blocks:
        if kind == "replace" and end - start == new_end - new_start:
            for before, after in zip(old[start:end], new[new_start:new_end], strict=True):
                is_link = all(map(UNLABELLED.fullmatch, (before, after)))
                if is_link and before not in new and after not in old:
                    yield before, after


def _successor(
    id: str, entry: Reported, old: Mapping[str, Reported], new: Mapping[str, Reported]
) -> str:
    """An id gains or loses the name of its file when another file starts or stops using it."""
    others = () if id in new else (other for other in new if other not in old)
    namesakes = (other for other in others if other.endswith(f":{id}") or id.endswith(f":{other}"))
    return next((other for other in namesakes if _is_same(entry.printed, new[other].printed)), id)


def _is_same(old: Stated, new: Stated) -> bool:
    """Where only one has its term, the other's text is that of version 0.1."""
    return old.text == new.text or any(
        released_text(one.term, is_definition=one.verdict is None) == other.text
        for one, other in ((old, new), (new, old))
        if one.term and not other.term
    )


def _verdicts(id: str, old: Reported, new: Reported) -> Iterator[Change]:
    before, after = old.printed.verdict, new.printed.verdict
    if before != after:
        lost = after is None or (after == "unknown" and before is not None)
        what = f"{before or 'no claim'} -> {after or 'no claim'}"
        yield Change(id, what, lost or _strength(after) < _strength(before))
    before, after = (entry.repair.verdict if entry.repair else None for entry in (old, new))
    if before != after:
        weaker = _strength(new.standing.verdict) < _strength(before)
        yield Change(id, f"repair {before or 'absent'} -> {after or 'absent'}", weaker)
    # Version 0.1 passed whatever was tested, so there a pass says no more than the verdict.
    by_old_rule = old.standing.term is None and old.standing.verdict == "tested"
    if old.passed != new.passed and not (by_old_rule and new.standing.verdict == "tested"):
        yield Change(id, "passes now" if new.passed else "fails now", old.passed)


def _values(
    id: str, old: Reported, new: Reported, restated: Sequence[Change], accepted: bool
) -> Iterator[Change]:
    """A value is as good as it was if the statement that holds it is as strong."""
    is_kept = accepted or (bool(restated) and not any(change.weaker for change in restated))
    for name in sorted(old.holes.keys() & new.holes.keys()):
        before, after = old.holes[name], new.holes[name]
        if before.value != after.value:
            what = f"{name} = {before.value or 'no value'} -> {after.value or 'no value'}"
            yield Change(id, what, before.value is not None and not is_kept)
        elif before.tight != after.tight:
            yield Change(id, f"{name} is {'now' if after.tight else 'no longer'} shown to be tight")
        elif before.is_attained != after.is_attained:
            how = "now" if after.is_attained else "no longer"
            yield Change(id, f"{name} is {how} shown to be tight at some setting")


def _statements(
    id: str, old: Reported, new: Reported, doubt: str | None, accepted: bool
) -> Iterator[Change]:
    """`doubt` is None where the statements that stand could not be compared."""

    def changed(what: str, before: Stated, after: Stated, why: str) -> Change:
        lines = ndiff(before.text.splitlines(), after.text.splitlines())
        detail = [line for line in lines if line[0] in "+-"]
        if accepted or not why:
            return Change(
                id, f"{what}, {'accepted' if accepted else 'as strong'}", False, (*detail,)
            )
        return Change(id, what, True, (*detail, f"{why}; if that is meant, add --accept {id}"))

    restated = not _is_same(old.standing, new.standing)
    if len(new.added) > len(old.added) and (restated or old.standing.term):
        yield Change(id, f"needs {', '.join(new.added)}", not accepted)
    if old.repair and new.repair and not _is_same(old.printed, new.printed):
        yield changed("printed statement", old.printed, new.printed, "another line is in error")
    was_open = any(hole.value is None for hole in old.holes.values())
    if restated and not (was_open and new.holes.keys() == old.holes.keys()):
        what = "repair's statement" if old.repair and new.repair else "statement"
        why = "the two cannot be compared" if doubt is None else doubt
        yield changed(what, old.standing, new.standing, why)


def _strength(verdict: str | None) -> int:
    return STRENGTH.get(verdict or "", 0)
