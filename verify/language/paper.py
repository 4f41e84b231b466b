"""How a Python module states the results of a paper and the steps of their proofs."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, replace
from types import TracebackType
from typing import Any, Self, TypeAlias

from verify.language import errata, holes
from verify.language.blocks import apart
from verify.language.properties import Property
from verify.language.sequences import Algorithm
from verify.logic.claims import AddedHypothesis, Claim, Entry, Erratum, Failure, Kind, Severity
from verify.logic.errors import InputError, Location, SortError
from verify.logic.programs import program_of
from verify.logic.sorts import BOOL, REAL, VEC, Dist, Fun, Sort
from verify.logic.symbols import function
from verify.logic.terms import Term, TermLike, Var, as_term, is_op, subterms
from verify.logic.vocabulary.arithmetic import integer
from verify.logic.vocabulary.logic import all_of
from verify.logic.vocabulary.probability import moment

# The number of a result, or any id: 1, "eq-2", "descent-step".
Reference: TypeAlias = int | str

# While a lemma module runs, the loader's list of all that it states, in whichever section.
stated: ContextVar[list[Line] | None] = ContextVar("stated", default=None)


def _caller() -> Location:
    """The line of the user's module that is being run."""
    frame = inspect.currentframe()
    while frame and frame.f_back and frame.f_code.co_filename == __file__:
        frame = frame.f_back
    return Location(frame.f_code.co_filename, frame.f_lineno) if frame else Location("")


def _ids(uses: Iterable[Reference]) -> tuple[str, ...]:
    """A bare number stays a number until all modules are loaded and its result is known."""
    return tuple(map(str, uses))


class Section:
    """A part of a paper. An entry belongs to the module that is running when it is made."""

    def __init__(self, label: str, title: str = "") -> None:
        self.label = label
        self.title = title
        self.entries: list[Entry] = []

    def _repr_latex_(self) -> str:
        return "\n\n".join(entry.claim._repr_latex_() for entry in self.entries if entry.claim)

    def add(self, entry: Entry) -> Line:
        self.entries.append(entry)
        line = Line(self, len(self.entries) - 1)
        if (lines := stated.get()) is not None:
            lines.append(line)
        return line

    def result(self, id: str, title: str, *, uses: Iterable[Reference] = ()) -> Scope:
        return Scope(self, id, title, _ids(uses))

    def lemma(self, number: Reference, title: str, *, uses: Iterable[Reference] = ()) -> Scope:
        return self.result(f"lemma-{number}", title, uses=uses)

    def theorem(self, number: Reference, title: str, *, uses: Iterable[Reference] = ()) -> Scope:
        return self.result(f"theorem-{number}", title, uses=uses)

    def corollary(self, number: Reference, title: str, *, uses: Iterable[Reference] = ()) -> Scope:
        return self.result(f"corollary-{number}", title, uses=uses)

    def fact(self, number: Reference, title: str, *, uses: Iterable[Reference] = ()) -> Scope:
        return self.result(f"fact-{number}", title, uses=uses)

    def context(self, title: str = "") -> Scope:
        """A scope for what stands outside any result: definitions and claims in running text."""
        return Scope(self, "", title, ())


class Scope(Algorithm):
    """Declarations and assumptions, which hold for every statement made after them."""

    def __init__(self, section: Section, result: str, title: str, uses: tuple[str, ...]) -> None:
        self._section, self._result, self._title, self._uses = section, result, title, uses
        self._variables: list[Var] = []
        self._assumptions: list[Term] = []
        self._lets: list[tuple[str, Term]] = []
        # What the next statements carry. A result carries what comes before it for all its steps.
        self._added: list[AddedHypothesis] = []
        self._unproved: list[AddedHypothesis] = []
        self._must_state = bool(result)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        if error is None and self._must_state:
            raise InputError(f"{self._result} has no statement; call states(…)", _caller())
        for last in [*self._added, *self._unproved][-1:] if error is None else ():
            if not any(last in (*entry.added, *entry.unproved) for entry in self._section.entries):
                raise InputError("no statement comes after this added hypothesis", _caller())

    def variable(self, name: str, sort: Sort, *properties: Property) -> Var:
        self._claim_name(name)
        variable = Var(name, sort)
        self._variables.append(variable)
        self.assume(*(has(variable) for has in properties))
        return variable

    def real(self, name: str, *, positive: bool = False, nonnegative: bool = False) -> Var:
        variable = self.variable(name, REAL)
        if positive or nonnegative:
            self.assume(variable > 0 if positive else variable >= 0)
        return variable

    def integer(self, name: str, *, at_least: TermLike | None = None) -> Var:
        variable = self.variable(name, REAL, integer)
        if at_least is not None:
            self.assume(variable >= at_least)
        return variable

    def hole(self, name: str) -> Var:
        """A number that `check` fills with the value that makes each claim strongest."""
        return self.variable(holes.hole(name).name, REAL)

    def vector(self, name: str) -> Var:
        return self.variable(name, VEC)

    def function(self, name: str, *properties: Property) -> Var:
        """A function from vectors to numbers: `function("f", convex, smooth(L))`."""
        return self.variable(name, Fun(VEC, REAL), *properties)

    def distribution(self, name: str, on: Sort = VEC, *, order: TermLike | None = None) -> Var:
        """A law on a metric space, with a finite moment of the given order."""
        variable = self.variable(name, Dist(on))
        if order is not None:
            self.assume(moment(variable, order))
        return variable

    def let(self, name: str, value: TermLike | Callable[..., TermLike], *sorts: Sort) -> Term:
        """Name a term, or a function of the given sorts: `let("h", lambda w: dot(w, w), VEC)`."""
        self._claim_name(name)
        if isinstance(value, Term) or not callable(value):
            term = as_term(value)
        else:
            term = function(value, *sorts)
        self._lets.append((name, term))
        return term

    def assume(self, *formulas: Term) -> None:
        for formula in formulas:
            if not isinstance(formula, Term) or formula.sort != BOOL:
                raise SortError("an assumption has to be true or false, such as a <= b")
        self._assumptions.extend(formulas)

    def needs(self, formula: Term, explanation: str) -> None:
        """Assume what the paper leaves unstated. The result must be false without it."""
        errata.require_explained(explanation)
        self.assume(formula)
        self._added.append(AddedHypothesis(formula, explanation))

    def needs_premise(self, formula: Term, explanation: str) -> Term:
        """An unstated hypothesis that no witness can evaluate. Make it a premise of the result."""
        self._added.append(_premise(formula, explanation))
        return formula

    def leaves_unproved(self, formula: Term, explanation: str) -> Term:
        """A part of what the paper asserts that is not checked. Make it a premise of the rest."""
        self._unproved.append(_premise(formula, explanation))
        return formula

    def case(self, *assumptions: Term) -> Scope:
        """A part of the proof with its own assumptions and declarations."""
        inner = Scope(self._section, self._result, self._title, self._uses)
        inner._variables, inner._lets = list(self._variables), list(self._lets)
        inner._assumptions, inner._must_state = list(self._assumptions), False
        if not self._must_state:
            inner._added, inner._unproved = list(self._added), list(self._unproved)
        inner.assume(*assumptions)
        return inner

    def states(self, equation: int | None, statement: Term | Mapping[int, Term]) -> Line:
        """The result itself, with its equation number if it has one.

        A result of several numbered parts gives them by number: `states(None, {7: a, 8: b})`.
        """
        if not self._must_state:
            raise InputError("only a result has a statement, and only one; use step or claim")
        self._must_state = False
        parts = statement if isinstance(statement, Mapping) else {}
        whole = all_of(*statement.values()) if isinstance(statement, Mapping) else statement
        premises = {need.formula for need in (*self._added, *self._unproved) if need.is_premise}
        if not premises <= _premises(whole):
            raise InputError(
                "what needs_premise or leaves_unproved returns has to be a premise of the statement"
            )
        line = self._add(self._result, "result", whole, self._title, self._uses).amend(result="")
        self._added, self._unproved = [], []
        if equation is not None:
            shared = self._add(f"eq-{equation}", "step", None, self._title, ())
            shared.amend(same_as=self._result)
        for number, part in parts.items():
            self.step(number, part, self._title, uses=[self._result])
        return line

    def step(
        self, equation: int, statement: Term, title: str = "", *, uses: Iterable[Reference] = ()
    ) -> Line:
        return self._add(f"eq-{equation}", "step", statement, title, uses)

    def claim(
        self, id: str, statement: Term, title: str = "", *, uses: Iterable[Reference] = ()
    ) -> Line:
        """A statement without a number."""
        return self._add(id, "claim", statement, title, uses)

    def unreadable(
        self,
        equation: int,
        printed: str,
        explanation: str,
        *,
        repair: Term,
        title: str = "",
        uses: Iterable[Reference] = (),
    ) -> Line:
        """A printed line that is no statement. `printed` is the formula, as near as text gets."""
        erratum = Erratum(explanation, self._claim(repair), "unreadable", "misprint", printed)
        errata.require_sound(erratum, None)
        return self._add(f"eq-{equation}", "step", None, title, uses).amend(erratum=erratum)

    def defines(self, equation: int, name: str, meaning: Term, title: str = "") -> Line:
        line = self._add(f"eq-{equation}", "definition", None, title, ())
        return line.amend(defines=(name, meaning))

    def blank(self, equation: int) -> Line:
        return self._add(f"eq-{equation}", "blank", None, "A number with no equation", ())

    def _claim_name(self, name: str) -> None:
        if name in {v.name for v in self._variables} | {taken for taken, _ in self._lets}:
            raise InputError(f"{name} is declared twice")

    def _claim(self, statement: Term) -> Claim:
        claim = Claim(
            tuple(self._variables), tuple(self._assumptions), statement, tuple(self._lets)
        )
        holes.hole_of(claim)
        return apart(claim) if program_of(claim) else claim

    def _add(
        self, id: str, kind: Kind, statement: Term | None, title: str, uses: Iterable[Reference]
    ) -> Line:
        claim = None if statement is None else self._claim(statement)
        label = self._section.label
        entry = Entry(id, kind, claim, _caller(), title, label, self._result, "", _ids(uses))
        if claim is not None and not self._must_state:
            premises = _premises(claim.conclusion)
            added, unproved = (
                tuple(need for need in needs if not need.is_premise or need.formula in premises)
                for needs in (self._added, self._unproved)
            )
            errata.require_not_assumed(claim.conclusion, [n.formula for n in (*added, *unproved)])
            entry = replace(entry, added=added, unproved=unproved)
        return self._section.add(entry)


def _premise(formula: Term, explanation: str) -> AddedHypothesis:
    errata.require_explained(explanation)
    return AddedHypothesis(formula, explanation, is_premise=True)


def _premises(statement: Term) -> set[Term]:
    return set(subterms(*(part.args[0] for part in subterms(statement) if is_op(part, "implies"))))


@dataclass(frozen=True)
class Line:
    """An entry just made, on which more can be recorded."""

    section: Section
    _index: int

    @property
    def entry(self) -> Entry:
        return self.section.entries[self._index]

    def _repr_latex_(self) -> str:
        return (self.entry.claim or self._standing())._repr_latex_()

    def amend(self, **changes: Any) -> Self:
        self.section.entries[self._index] = replace(self.entry, **changes)
        return self

    def erratum(
        self,
        explanation: str,
        *,
        repair: Term | None = None,
        assuming: Iterable[Term] = (),
        fails_as: Failure = "refuted",
        severity: Severity | None = None,
    ) -> Self:
        """The line fails as printed. Its repair is another statement, more assumptions, or both."""
        if self.entry.erratum:
            raise InputError(f"{self.entry.id} has an erratum already")
        printed = self._standing()
        extra = tuple(assuming)
        if repair is None and not extra:
            raise InputError("an erratum needs a repair: give repair= or assuming=")
        conclusion = printed.conclusion if repair is None else repair
        repaired = replace(printed, assumptions=printed.assumptions + extra, conclusion=conclusion)
        if severity is None:
            false: Severity = "false result" if self.entry.kind == "result" else "false step"
            severity = "edge case" if fails_as == "undefined" else false
        erratum = Erratum(explanation, repaired, fails_as, severity)
        errata.require_sound(erratum, printed)
        return self.amend(erratum=erratum)

    def example(self, purpose: str, /, **values: object) -> Self:
        """Offer an instance to the kernel; `Entry.examples` lists the purposes."""
        if purpose in self.entry.examples:
            raise InputError(f'{self.entry.id} has an example "{purpose}" already')
        return self.amend(examples={**self.entry.examples, purpose: values})

    def note(self, text: str) -> Self:
        return self.amend(note=text)

    def main(self) -> Self:
        """Mark a main result: a report opens by saying whether it holds."""
        return self.amend(main=True)

    def gap(self, text: str) -> Self:
        """Accept a test of this statement, and say what a proof would need."""
        return self.amend(gap=text, by_test=True)

    def quotes(self, fact: str) -> Self:
        """The paper only quotes this theorem, and the kernel has it as the named fact."""
        return self.amend(quotes=fact)

    def tested_through(self, rate: Term, *, assuming: Iterable[Term] = ()) -> Self:
        """Test a limit, which no instance can evaluate, through a bound that implies it."""
        claim = self._standing()
        assumptions = (*claim.assumptions, *assuming)
        names = sorted(all_of(rate, *assumptions).free - set(claim.variables), key=lambda v: v.name)
        bound = Claim((*claim.variables, *names), assumptions, rate, claim.lets)
        return self.amend(rate=bound, by_test=True)

    def tested_by(self, test: Callable[..., object]) -> Self:
        """Test the statement by a property over `verify.models`, where no term serves."""
        return self.amend(test=test, by_test=True)

    def _standing(self) -> Claim:
        if self.entry.standing is None:
            raise InputError(f"{self.entry.id} has no statement")
        return self.entry.standing
