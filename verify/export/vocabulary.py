"""What the Coq library in `library/` calls our symbols and facts, and what it lacks."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from verify.export.limits import Uncovered
from verify.logic.sorts import BOOL, VEC, Sort
from verify.logic.terms import Op, Term

# Each file needs those before it.
LIBRARY = ("Definitions", "Basics", "Calculus", "Existence", "Certificates", "Rules")
FOLDER = Path(__file__).with_name("library")

# The facts that fail in some inner-product space, with what they ask of it.
NONTRIVIAL, FINITE = "nontrivial", "finite_dimensional"
NEEDS = {
    "calculus.unit_vector": NONTRIVIAL,
    "calculus.subgradient_exists": FINITE,
    "calculus.minimiser_exists": FINITE,
    "calculus.proximal_point": FINITE,
    "calculus.projection": FINITE,
}

# Functions of numbers alone.
NUMERIC = {"abs": "Rabs", "min": "Rmin", "max": "Rmax", "sqrt": "sqrt", "exp": "exp", "log": "ln"}
_RENAMED = {"pow": "power", "prod": "product", "dot": "dot", "norm": "norm", "dist": "dist"}


def source(module: str) -> str:
    return (FOLDER / f"{module}.v").read_text(encoding="utf-8")


@cache
def defined_words() -> frozenset[str]:
    return frozenset(re.findall(r"^Definition (\w+)", source("Definitions"), re.MULTILINE))


@cache
def _lemmas() -> frozenset[str]:
    return frozenset(re.findall(r"^Lemma (\w+)", "".join(map(source, LIBRARY)), re.MULTILINE))


def fact(name: str) -> str | None:
    """The lemma that proves a cited fact."""
    lemma = name.replace(".", "_")
    return lemma if lemma in _lemmas() else None


def word(symbol: str) -> str | None:
    return NUMERIC.get(symbol) or _RENAMED.get(
        symbol, symbol if symbol in defined_words() else None
    )


def written_out(term: Op) -> Term:
    """The definition of a symbol for which the library has no word."""
    if term.symbol.meaning is None:
        raise Uncovered(f"the Coq library does not define {term.name}")
    return term.symbol.at(term.symbol.meaning, term.args)


def in_order(sorts: frozenset[Sort]) -> list[Sort]:
    """Sort variables, as every definition and lemma takes them."""
    return sorted(sorts, key=lambda sort: (sort != VEC, sort.kind, sort.name))


def member(sort: Sort, typed: Callable[[Sort], str], plain: Callable[[Sort], str]) -> str:
    """Every sort has one. `plain` gives that of a sort without parts, and `typed` spells a sort."""
    if sort.kind == "Fun":
        return f"(fun _ : {typed(sort.parts[0])} => {member(sort.parts[1], typed, plain)})"
    if sort.kind == "Pair":
        return f"(pair {' '.join(member(part, typed, plain) for part in sort.parts)})"
    return "True" if sort == BOOL else plain(sort)
