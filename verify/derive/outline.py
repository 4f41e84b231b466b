"""The steps of a finished derivation as a reader sees them, each with what it really used."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypedDict

from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.terms import Term, Var
from verify.store import lemmas, proofs


class Step(TypedDict):
    """`verb` is let, fix, assume, obtain, exhibit, base, have, show or qed.

    `subject` is the name that let or obtain brings in. `steps` are the numbers of earlier steps
    that this one uses, and `cites` its facts, oracles, general lemmas and entries.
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

    def finish(self, theorem: Theorem) -> Derived:
        return Derived(theorem, self)

    def outline(self, final: Theorem) -> list[Step]:
        """Steps that the final theorem does not rest on are left out."""
        from verify.notation.latex import latex
        from verify.notation.text import text

        needed = set(proofs.steps(final))
        numbers: dict[Theorem, int] = {}
        steps: list[Step] = []
        unused_block = 0
        for note in self._notes:
            if unused_block and note.depth > unused_block:
                continue
            unused_block = 0
            if note.theorem is not None and note.theorem not in needed:
                unused_block = note.depth
                continue
            beneath = []
            if note.theorem is not None and note.verb != "show":
                beneath = list(proofs.steps(note.theorem, stop=numbers.__contains__))
            cites = [
                str(step.inputs[0])
                for step in beneath
                if step.rule in ("cite", "label", "consult") and step not in numbers
            ]
            names = {t: n for t, n in self.names.items() if note.verb != "let" or n != _name(note)}
            steps.append(
                Step(
                    number=len(steps) + 1,
                    depth=note.depth - 1,
                    verb=note.verb,
                    subject=_name(note),
                    text=text(note.term, names),
                    latex=latex(note.term, names),
                    because=note.because,
                    steps=sorted({numbers[step] for step in beneath if step in numbers}),
                    cites=[name for name in dict.fromkeys(cites) if not lemmas.is_routine(name)],
                )
            )
            for theorem in (note.theorem, note.assumption):
                if theorem is not None and note.verb != "qed":
                    numbers.setdefault(theorem, len(steps))
        return steps


def _name(note: Note) -> str:
    return "" if note.variable is None else note.variable.name
