"""Which general statement a step uses, and at which values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import cast

from verify.kernel.theorem import Theorem
from verify.logic.terms import Term, is_op, subterms
from verify.notation.typography import Spelling
from verify.store import lemmas

# A longer value is a function that the step shows anyway.
LONGEST_VALUE = 70


def source(step: Theorem) -> Theorem | None:
    """The fact, lemma or entry of which this step is an instance."""
    if step.rule != "specialise":
        return None
    general = cast("Theorem", step.inputs[0])
    while general.rule == "instantiate":
        general = cast("Theorem", general.inputs[0])
    return general if general.rule in ("cite", "label") else None


def variables(general: Theorem) -> list[str]:
    """Of a fact or a general lemma. An entry's are known only to its paper."""
    name = str(general.inputs[0])
    if general.rule == "label" and not name.startswith(lemmas.PREFIX):
        return []
    return [variable.name for variable in lemmas.statement(name).claim.variables]


def values(
    step: Theorem, names: Sequence[str], shown: Callable[[Term], tuple[str, str]]
) -> list[tuple[str, str]]:
    """`x = …` as text and as LaTeX, for each variable that does not stand for its namesake."""
    found, spelling = [], Spelling(names)
    for name, value in zip(names, cast("tuple[Term, ...]", step.inputs[1:]), strict=False):
        as_text, as_latex = shown(value)
        is_hidden = any(is_op(part, "choose") for part in subterms(value))
        if as_text != name and len(as_text) <= LONGEST_VALUE and not is_hidden:
            found.append((f"{name} := {as_text}", f"{spelling(name)} := {as_latex}"))
    return found
