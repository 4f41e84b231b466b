"""The steps of a finished derivation as a reader sees them, each with what it really used."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile
from typing import TypedDict, cast

from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.terms import Lam, Term, Var, is_op
from verify.notation.folding import folded
from verify.notation.latex import latex
from verify.notation.layout import look_alikes
from verify.notation.text import text
from verify.store import applying, lemmas, proofs

_GUARDS = ("integer", "has_sup", "measurable", "integrable", "differentiable", "discrete")


class Step(TypedDict):
    """`verb` is let, fix, assume, obtain, exhibit, base, have, show or qed.

    `subject` is the name that let or obtain brings in. `steps` are the numbers of earlier steps
    that this one uses, and `cites` its facts, oracles, general lemmas and entries. `at` pairs
    some of those with the values that they are given, each as text and as LaTeX.
    """

    number: int
    depth: int
    verb: str
    subject: str
    text: str
    latex: str
    because: str
    steps: list[int]
    cites: list[str]
    at: list[tuple[str, list[tuple[str, str]]]]


@dataclass(eq=False)
class Note:
    depth: int
    verb: str
    term: Term
    theorem: Theorem | None
    because: str = ""
    variable: Var | None = None
    assumption: Theorem | None = None


@dataclass(frozen=True, eq=False)
class Derived:
    theorem: Theorem
    notes: Notes

    @property
    def outline(self) -> list[Step]:
        return self.notes.outline(self.theorem)


class Notes:
    def __init__(self, lets: Iterable[tuple[str, Term]]) -> None:
        self.names: dict[Term, str] = {}
        self.variables: dict[Theorem, list[str]] = {}  # of the entries that are cited
        self._notes: list[Note] = []
        for name, term in lets:
            if term.args:
                self.names[term] = self.names[normal(term)] = name

    def name(self, depth: int, name: str, term: Term) -> None:
        self.names[term] = self.names[normal(term)] = name
        self.step(depth, "let", term, None).variable = Var(name, term.sort)

    def step(
        self, depth: int, verb: str, term: Term, theorem: Theorem | None, because: str = ""
    ) -> Note:
        self._notes.append(Note(depth, verb, term, theorem, because))
        return self._notes[-1]

    def outline(self, final: Theorem) -> list[Step]:
        """Left out are guards, and steps that the final theorem does not rest on."""
        needed = dict.fromkeys(proofs.steps(final))
        closing = takewhile(lambda step: step.rule == "generalise", reversed(needed))
        variables = {cast("Var", step.inputs[0]) for step in closing}
        variables.update(*(note.term.free for note in self._notes))
        self.names |= look_alikes(variables, self.names.values())
        numbers: dict[Theorem, int] = {}  # 0 for a guard
        steps: list[Step] = []
        unused_block = 0
        for note in self._notes:
            if unused_block and note.depth > unused_block:
                continue
            unused_block = 0
            if note.theorem is not None and (note.theorem not in needed or _is_guard(note)):
                unused_block = note.depth
                numbers.setdefault(note.theorem, 0)
                continue
            steps.append(self._step(note, len(steps) + 1, numbers))
            for theorem in (note.theorem, note.assumption):
                if theorem is not None and note.verb != "qed":
                    numbers.setdefault(theorem, len(steps))
        return steps

    def _step(self, note: Note, number: int, numbers: dict[Theorem, int]) -> Step:
        names = {t: n for t, n in self.names.items() if note.verb != "let" or n != _name(note)}

        def shown(term: Term) -> tuple[str, str]:
            term = folded(term, names)
            return text(term, names), latex(term, names)

        beneath = []
        if note.theorem is not None and note.verb != "show":
            beneath = list(proofs.steps(note.theorem, stop=numbers.__contains__))
        own = [step for step in beneath if step not in numbers]
        cited = (str(step.inputs[0]) for step in own if step.rule in ("cite", "label", "consult"))
        cites = [name for name in dict.fromkeys(cited) if not lemmas.is_routine(name)]
        at = []
        for step in own:
            if (general := applying.source(step)) and (name := str(general.inputs[0])) in cites:
                variables = self.variables.get(general) or applying.variables(general)
                if (use := (name, applying.values(step, variables, shown)))[1] and use not in at:
                    at.append(use)
        as_text, as_latex = shown(note.term)
        return Step(
            number=number,
            depth=note.depth - 1,
            verb=note.verb,
            subject=_name(note),
            text=as_text,
            latex=as_latex,
            because=note.because,
            steps=sorted({numbers[step] for step in beneath if numbers.get(step)}),
            cites=cites,
            at=at,
        )


def _is_guard(note: Note) -> bool:
    """Whether a step only says that something exists or is whole, and gives no reason."""
    pending = [normal(note.term)] if note.verb in ("have", "show") and not note.because else []
    for part in pending:
        if is_op(part, "forall") and isinstance(part.args[0], Lam):
            pending.append(part.args[0].body)
        elif is_op(part, "and", "implies"):
            pending += part.args if part.name == "and" else part.args[1:]
        elif not is_op(part, *_GUARDS):
            return False
    return bool(pending)


def _name(note: Note) -> str:
    return "" if note.variable is None else note.variable.name
