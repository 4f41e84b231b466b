"""What a link is in its paper: its id, its theorem, and the links that its proof may use."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import count

from verify.language.tex.theorems import Block
from verify.logic.claims import Entry

# Of the earlier links, those that a proof is offered: its own proof's, the cited, then the nearest.
MAX_HINTS = 24


@dataclass(frozen=True)
class Standing:
    """Where a link stands."""

    label: str
    block: Block | None

    @property
    def theorem(self) -> Block | None:
        return self.block.theorem if self.block and self.block.is_proof else self.block

    @property
    def is_result(self) -> bool:
        return self.block is not None and not self.block.is_proof

    @property
    def name(self) -> str:
        """Its own label, or else that of its theorem."""
        label = self.label or (self.block.label if self.block and self.is_result else "")
        return re.sub(r"^\W+", "", label)


def unlabelled(content: str, taken: Container[str]) -> str:
    """An id from what the link says, which no line that is added elsewhere changes."""
    id = f"link-{blake2b(content.encode(), digest_size=3).hexdigest()}"
    numbered = (f"{id}.{number}" if number > 1 else id for number in count(1))
    return next(free for free in numbered if free not in taken)


def ids_of(entries: Mapping[str, Entry], links: Mapping[str, Standing]) -> dict[str, str]:
    """A label takes the place of such an id, with a number if links share it."""
    names = {id: link.name for id, link in links.items() if link.name}
    sharing, seen = Counter(names.get(id, id) for id in entries), Counter[str]()
    ids = {id: id for id in entries}
    for id, name in names.items():
        seen[name] += 1
        while f"{name}.{seen[name]}" in sharing:
            seen[name] += 1
        ids[id] = f"{name}.{seen[name]}" if sharing[name] > 1 else name
    return ids


def placed(
    entries: Mapping[str, Entry], links: Mapping[str, Standing], ids: Mapping[str, str]
) -> Iterator[Entry]:
    results, steps = defaultdict[Block, list[str]](list), defaultdict[Block, list[str]](list)
    labelled = defaultdict[str, list[str]](list)
    for id, link in links.items():
        labelled[link.label].append(id)
        if link.theorem:
            (results if link.is_result else steps)[link.theorem].append(id)
            labelled[link.theorem.label] += [id] * link.is_result
    # The order in which links may use each other: as printed, but a result after its proof.
    order = list(entries)
    ranks = {id: (place, 0) for place, id in enumerate(order)}
    for theorem, own in steps.items():
        ranks |= {id: (ranks[own[-1]][0], 1 + ranks[id][0]) for id in results[theorem]}

    for place, (id, entry) in enumerate(entries.items()):
        if id not in links:
            yield entry
            continue
        link = links[id]
        own = steps[link.theorem] if link.theorem else []
        proof = links[own[0]].block if own else link.block
        cited = (c for label in (proof.cited if proof else ()) if label for c in labelled[label])
        nearest = order[max(place - 2 * MAX_HINTS, 0) : place][::-1]
        offered = dict.fromkeys((*own[::-1], *cited, *nearest))
        hints = [ids[h] for h in offered if ranks[h] < ranks[id] and entries[h].standing]
        entry = replace(entry, id=ids[id], hints=tuple(hints[:MAX_HINTS]))
        if link.theorem and link.is_result:
            entry = replace(entry, kind="result", title=link.theorem.title)
        elif link.theorem and results[link.theorem]:
            entry = replace(entry, kind="step", result=ids[results[link.theorem][-1]])
        yield entry
