"""`python -m verify.theory [--fresh] [TOPIC | TOPIC.NAME]…` stores the proofs that are stale."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterator
from importlib import import_module

from verify.derive.lemmas import THEORY, Automatic, Lemma
from verify.logic.errors import InputError
from verify.store import lemmas, proofs
from verify.store.files import write_atomically
from verify.store.terms import TermTable
from verify.theory import TOPICS


def stated(topic: str) -> Iterator[Lemma | Automatic]:
    """In the order of the module."""
    for member in vars(import_module(THEORY + topic)).values():
        is_own = isinstance(member, Lemma) and member.script.__module__ == THEORY + topic
        if is_own or isinstance(member, Automatic):
            yield member


def everything() -> list[Lemma]:
    return [member for topic in TOPICS for member in stated(topic) if isinstance(member, Lemma)]


def index() -> str:
    """The statements, with a line for each topic."""
    lines = []
    for topic in TOPICS:
        terms, rows = TermTable(), list[object]()
        for member in stated(topic):
            if isinstance(member, Automatic):
                rows += [[fact.name, True] for fact in member.facts]
                continue
            claim = member.claim
            parts = [[*map(terms.add, part)] for part in (claim.variables, claim.assumptions)]
            then = terms.add(claim.conclusion)
            rows.append([member.name, member.automatic, member.title, *parts, then])
        lines.append(f'"{topic}":{_compact({"statements": rows, "terms": terms.rows})}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--fresh", action="store_true", help="derive stored lemmas again too")
    options = parser.parse_args()
    write_atomically(lemmas.INDEX, index())
    failed = False
    for lemma in everything():
        name = lemma.name.removeprefix(lemmas.PREFIX)
        chosen = not options.names or {name, name.partition(".")[0]} & set(options.names)
        if chosen and (options.fresh or not lemma.is_stored):
            try:
                proof = proofs.dump(lemma.derive())
            except InputError as error:
                print(f"{name} fails\n{error}\n", flush=True)
                failed = True
            else:
                write_atomically(lemmas.path(lemma.name), _compact(proof) + "\n")
                print(f"{name} stored", flush=True)
            lemmas.theorem.cache_clear()
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
