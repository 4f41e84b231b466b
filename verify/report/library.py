"""`verify lemmas`: the cited facts and general lemmas that match some words."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from textwrap import indent

from verify.kernel import facts
from verify.logic.glossary import MEANINGS
from verify.notation.text import claim_text
from verify.store import lemmas

STEM = 6  # letters of a word that always have to match


def matching(words: Sequence[str]) -> list[str]:
    """A block for each statement that has all the words, those with them in the title first."""
    # Without its ending, "telescoping" finds "telescope".
    wanted = [word[: max(STEM, len(word) - 3)] for word in _plain(" ".join(words)).split()]
    ranked = []
    for cited, package, title, statement in _statements():
        meanings = (MEANINGS.get(name, "") for name in re.findall(r"(\w+)\(", statement))
        places = [_plain(f"{cited} {title}"), _plain(statement), _plain(" ".join(meanings))]
        has_all = (all(w in " ".join(places[: k + 1]) for w in wanted) for k in range(len(places)))
        if (rank := next((k for k, found in enumerate(has_all) if found), None)) is not None:
            source = f"from {package} import {cited.partition('.')[0]}"
            ranked.append(
                (rank, f"{cited}: {title}\n{indent(f'{source}{chr(10)}{statement}', '  ')}")
            )
    return [block for _, block in sorted(ranked, key=lambda pair: pair[0])]


def _statements() -> Iterator[tuple[str, str, str, str]]:
    for name, fact in facts.everything():
        yield name, "verify.kernel.facts", f"{fact.title} (a cited fact)", claim_text(fact.claim)
    for name in lemmas.shipped().order:
        if name.startswith(lemmas.PREFIX):
            lemma = lemmas.compiled(name)
            cited = name.removeprefix(lemmas.PREFIX)
            yield cited, "verify.theory", " ".join(lemma.title.split()), claim_text(lemma.claim)


def _plain(text: str) -> str:
    """Without case, accents or the marks that join words."""
    bare = unicodedata.normalize("NFKD", text.casefold())
    return re.sub(r"[_–—-]", " ", "".join(c for c in bare if not unicodedata.combining(c)))
