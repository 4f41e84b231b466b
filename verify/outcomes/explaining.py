"""A kernel theorem as a person would write its proof."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from verify.kernel.theorem import Theorem
from verify.logic.claims import Claim
from verify.logic.programs import program_of
from verify.notation.layout import let_names
from verify.notation.typography import Spelling
from verify.outcomes import describing
from verify.outcomes.certificates import Certificates
from verify.outcomes.results import Formula, Line

_VERBS = {
    "let": "Let",
    "fix": "Fix",
    "assume": "Assume",
    "obtain": "Take {subject} with",
    "exhibit": "Exhibit",
    "base": "Base case:",
    "have": "",
    "show": "We show",
    "qed": "Hence",
}


def explanation(claim: Claim, theorem: Theorem, outline: Any) -> tuple[Line, ...]:
    """The outline of a derivation, which is only a caption; without one, the certificates."""
    if outline:
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            spelling = Spelling([*(v.name for v in claim.variables), *let_names(claim).values()])
            *lines, last = (_outlined(step, spelling) for step in outline)
            if outline[-1]["verb"] == "qed" and last.depth == 0:
                # The goal that it closes also spells out each condition for being defined.
                last = replace(last, formula=describing.formula(claim.conclusion, let_names(claim)))
            return (*lines, last)
    if program_of(claim):
        from verify.outcomes.inductions import Induction

        return tuple(Induction(claim, theorem).lines())
    return tuple(Certificates(claim, theorem).lines())


def _outlined(step: Mapping[str, Any], spelling: Spelling) -> Line:
    formula = Formula(str(step["text"]), str(step["latex"]))
    if step["verb"] == "let":
        name = str(step["subject"])
        formula = Formula(f"{name} = {formula.text}", f"{spelling(name)} = {formula.latex}")
    words = f"({step['number']}) {_VERBS.get(step['verb'], '').format(subject=step['subject'])}"
    earlier = ", ".join(f"({number})" for number in step["steps"])
    reason = "; ".join(filter(None, [step["because"], earlier and f"from {earlier}"]))
    at = tuple((str(name), _formulas(values)) for name, values in step.get("at", ()))
    return Line(
        int(step["depth"]), words.strip(), formula, reason, tuple(map(str, step["cites"])), at
    )


def _formulas(pairs: Iterable[Sequence[str]]) -> tuple[Formula, ...]:
    return tuple(Formula(str(pair[0]), str(pair[1])) for pair in pairs)
