"""The theorems of a paper so far, and which of them a proof is about."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

# Many classes number these themselves.
USUAL = ("theorem", "lemma", "proposition", "corollary", "claim", "fact", "remark", "example")
SHORT = {"thm": "Theorem", "lem": "Lemma", "prop": "Proposition", "cor": "Corollary"}
_KIND = re.compile(rf"\b({'|'.join((*USUAL, *SHORT))})s?\b(?P<number>[\s~.\\]*([a-z]\.?)?\d)?")
_REFERENCE = re.compile(r"ref\s*\{([^}]*)\}")
_HOW = re.compile(r"\b(using|by|via|with|from|assuming|given)\b.*", re.IGNORECASE)


@dataclass(eq=False)
class Block:
    """A theorem-like environment, or a proof."""

    title: str
    label: str = ""
    is_proof: bool = False
    theorem: Block | None = None  # what a proof proves
    candidates: list[Block] = field(default_factory=list)  # what it may prove, if that is in doubt
    proof: Block | None = None  # the proof that comes next, with no other theorem between
    cited: list[str] = field(default_factory=list)  # the labels that its text refers to


def names_a_result(heading: str) -> bool:
    """By a reference, or by a number that is typed."""
    heading = _HOW.sub("", heading)
    kind = _KIND.search(heading.lower())
    return bool(_REFERENCE.search(heading) or (kind and kind["number"]))


@dataclass
class Theorems:
    stated: list[Block] = field(default_factory=list)
    labelled: dict[str, Block | None] = field(default_factory=dict)
    unproved: Block | None = None  # the last, unless a proof or a section has come since

    def proof(self, heading: str) -> Block:
        """It proves the theorem that its heading refers to, or else the one before it."""
        heading = _HOW.sub("", heading)
        if listed := _REFERENCE.findall(heading):
            named = [self.labelled.get(label.strip()) for label in ",".join(listed).split(",")]
            likely, candidates = named[0], [*dict.fromkeys(filter(None, named))]
        else:
            likely, candidates = self.unproved, self._described_by(heading)
        if candidates == [likely]:
            return Block("Proof", is_proof=True, theorem=likely)
        return Block("Proof", is_proof=True, candidates=candidates)

    def _described_by(self, heading: str) -> list[Block]:
        """The numbers that TeX gives are not known, so a typed one may be any of its kind."""
        if not (kind := _KIND.search(heading.lower())):
            return [self.unproved] if self.unproved else []
        word = SHORT.get(kind[1], kind[1]).lower()
        alike = [theorem for theorem in self.stated if word in theorem.title.lower()]
        is_the_last = self.unproved in alike and not kind["number"]
        return [theorem for theorem in alike if theorem is self.unproved or not is_the_last]
