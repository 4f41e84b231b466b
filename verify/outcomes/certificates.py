"""The certificates of a theorem as a person would write them: each step a sum of inequalities."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from verify.kernel.algorithms import OUTCOMES
from verify.kernel.branch import Branch
from verify.kernel.certificate import (
    Arithmetic,
    Cases,
    Certificate,
    Clash,
    Contradiction,
    Rewrite,
)
from verify.kernel.lifting import Lifting
from verify.kernel.normal import normal
from verify.kernel.obligation import choices, in_total_logic
from verify.kernel.theorem import Theorem
from verify.logic.claims import Claim
from verify.logic.sorts import REAL, Sort
from verify.logic.substitution import replaced
from verify.logic.terms import Num, Term, is_op, subterms
from verify.notation.layout import let_names, look_alikes
from verify.notation.tidying import tidied
from verify.outcomes import describing
from verify.outcomes.results import Formula, Line
from verify.outcomes.summands import Addition, Summand, addition, stated
from verify.store import applying, lemmas, proofs

_SUPPOSED = "supposed"
_LEGEND = Line(0, "In a sum, a relation stands for its right side minus its left.")
_ADD = "Add up:"
# A sum of two or three assumptions, with the lines around it, is left to the reader.
MAX_ROUTINE_LINES = 7


class _Why(NamedTuple):
    """The last three parts of a `Line`."""

    reason: str = ""
    cites: tuple[str, ...] = ()
    at: tuple[tuple[str, tuple[Formula, ...]], ...] = ()


class Certificates:
    """Writes out each step that needs arithmetic. Steps of mere logic go without saying."""

    def __init__(self, claim: Claim, theorem: Theorem) -> None:
        self.theorem, self._chosen = theorem, choices(claim)
        self._written = let_names(claim) | let_names(in_total_logic(claim))
        self.names: dict[Term, str] = {}
        for term, name in self._written.items():
            if (known := normal(replaced(term, self._chosen))).args:
                self.names.setdefault(known, name)
        self._variables = {*claim.variables, *self._chosen.values()}
        self.names |= look_alikes(self._variables, self._written.values())
        self._scalars = [variable for variable in claim.variables if variable.sort == REAL]
        self._numbers: dict[Theorem, int] = {}
        self._sources: dict[Term, Theorem] = {}

    def lines(self) -> Iterator[Line]:
        for term, variable in self._chosen.items():
            if term not in self._written:
                yield Line(0, "Write", describing.definition(variable.name, term, self._written))
        shown: dict[tuple[Term, frozenset[Term]], int] = {}  # 0 for a guard that is left out
        written = [
            step
            for step in proofs.steps(self.theorem)
            if _needs_arithmetic(step) and self.is_worth_writing(step)
        ]
        lines, number = list[Line](), 1
        for step in written:
            if (key := (step.conclusion, step.hypotheses)) not in shown:
                own = _in_one_line(list(self.step(step, number)))
                if step is not written[-1] and _is_guard(step.conclusion, own):
                    shown[key] = 0
                else:
                    shown[key], number, lines = number, number + 1, lines + own
            self._numbers[step] = shown[key]
        if any(line.words == _ADD for line in lines):
            yield _LEGEND
        yield from lines or [self.without_steps()]

    def without_steps(self) -> Line:
        return Line(0, "It follows at once.", None, *self._origin(self.theorem))

    def is_worth_writing(self, step: Theorem) -> bool:
        """Not a law of arithmetic in variables that the claim does not have."""
        return bool(proofs.premises(step)) or step.conclusion.free <= self._variables

    def step(self, step: Theorem, number: int) -> Iterator[Line]:
        premises, goal, certificate = cast(
            "tuple[tuple[Theorem, ...], Term, Certificate]", step.inputs
        )
        self._sources = {}
        for direct in (True, False):  # a premise that states a relation, before one that holds it
            for premise in premises:
                known = Branch([(premise.conclusion, True)]).truth
                for relation in known if direct else _relations(premise.conclusion):
                    self._sources.setdefault(relation, premise)
        supposed = dict.fromkeys(_relations(goal), _SUPPOSED)
        branch = Branch([*((premise.conclusion, True) for premise in premises), (goal, False)])
        if is_op(goal, "false"):
            yield Line(0, f"({number}) We reach a contradiction.")
        else:
            yield Line(
                0,
                f"({number}) We show",
                self.formula(stated(goal.args[0], False) if is_op(goal, "not") else goal),
            )
        yield from self._certificate(certificate, branch, {}, supposed, 1)

    def _certificate(
        self,
        certificate: Certificate,
        branch: Branch,
        rewrites: Mapping[Term, Term],
        local: Mapping[Term, str],
        depth: int,
    ) -> Iterator[Line]:
        if branch.closed:
            yield Line(depth, "This is immediate.")
            return
        match certificate:
            case Cases(formula, if_true, if_false):
                formula = normal(formula)
                inside = dict.fromkeys(_relations(formula), "this case") | dict(local)
                for truth, part in ((True, if_true), (False, if_false)):
                    yield Line(depth, "Case", self.formula(stated(formula, truth)))
                    case = branch.given(formula, truth)
                    yield from self._certificate(part, case, rewrites, inside, depth + 1)
            case Rewrite(equation, then):
                equation = normal(equation)
                yield Line(depth, "Substitute", self.formula(equation), *self._why(equation, local))
                atom, term = equation.args
                yield from self._certificate(then, branch, {**rewrites, atom: term}, local, depth)
            case Contradiction(parameters, _, absurd):
                # With every declared number as a parameter, the weights come out whole.
                scalars = dict.fromkeys([*map(normal, parameters), *self._scalars])
                arithmetic = Arithmetic(branch, Lifting(tuple(scalars), rewrites))
                goals = {relation for relation, reason in local.items() if reason == _SUPPOSED}
                yield from self._sum(addition(arithmetic, absurd, goals), local, depth)

    def _sum(self, added: Addition, local: Mapping[Term, str], depth: int) -> Iterator[Line]:
        by_algebra = all(_is_supposed_unequal(part, local) for part in added.summands)
        if added.goal is None and not by_algebra and _SUPPOSED in local.values():
            yield Line(depth, "Suppose not.")
        for equation in added.equations:
            yield Line(depth, "Use", self.formula(equation), *self._why(equation, local))
        if by_algebra:
            yield Line(depth, "It follows by multiplying out.")
            return
        yield Line(depth, _ADD)
        for part in added.summands:
            reasons = [self._why(relation, local) for relation in part.relations]
            words = ", ".join(dict.fromkeys(why.reason for why in reasons if why.reason))
            cites = tuple(dict.fromkeys(name for why in reasons for name in why.cites))
            at = tuple(dict.fromkeys(use for why in reasons for use in why.at))
            yield Line(depth + 1, "", self._weighted(part), self.remark(part) or words, cites, at)
        if added.goal is None:
            yield Line(depth, "Their signs rule out their sum, which is", self.formula(added.total))
        else:
            yield Line(depth, "The sum is exactly", self.formula(added.goal))

    def remark(self, part: Summand) -> str:
        """Why a summand is not negative, if its form says so."""
        is_square = not part.relations and any(is_op(factor, "pow") for factor in part.factors)
        return "a square" if is_square else ""

    def _weighted(self, part: Summand) -> Formula:
        pieces = [] if part.weight is None else [self.formula(part.weight)]
        for factor in part.factors:
            shown = self.formula(factor)
            bare = is_op(factor, "pow") or not factor.args
            bracketed = Formula(f"[{shown.text}]", rf"\left[{shown.latex}\right]")
            pieces.append(shown if bare else bracketed)
        if part.weight is not None and part.factors and is_op(part.weight, "add", "sub"):
            pieces[0] = Formula(f"({pieces[0].text})", rf"\left({pieces[0].latex}\right)")
        return Formula(
            " × ".join(piece.text for piece in pieces) or "1",
            r" \times ".join(piece.latex for piece in pieces) or "1",
        )

    def _why(self, relation: Term, local: Mapping[Term, str]) -> _Why:
        if relation in local or relation not in self._sources:
            return _Why(local.get(relation, ""))
        return self._origin(self._sources[relation])

    def _origin(self, theorem: Theorem) -> _Why:
        """The earlier steps and the facts from which a premise comes, but not their guards."""
        numbers, cites, pending, seen = set[int](), dict[str, None](), [theorem], set[Theorem]()
        at: dict[tuple[str, tuple[Formula, ...]], None] = {}
        while pending:
            if (step := pending.pop()) in seen:
                continue
            seen.add(step)
            if step in self._numbers:
                numbers.add(self._numbers[step])
            elif step.rule in ("cite", "label", "consult"):
                cites[str(step.inputs[0])] = None
            else:
                pending += proofs.premises(step)[: 1 if step.rule == "modus_ponens" else None]
                if (general := applying.source(step)) and OUTCOMES not in _sorts(step):
                    values = applying.values(step, applying.variables(general), self._both)
                    at[str(general.inputs[0]), tuple(Formula(*v) for v in values)] = None
        named = tuple(name for name in cites if not lemmas.is_logic(name))
        if numbers - {0} or named:
            earlier = ", ".join(f"({number})" for number in sorted(numbers - {0}))
            return _Why(earlier, named, tuple(use for use in at if use[0] in named and use[1]))
        return _Why("assumed" if theorem.hypotheses or numbers else "")

    def _both(self, term: Term) -> tuple[str, str]:
        formula = self.formula(term)
        return formula.text, formula.latex

    def formula(self, term: Term) -> Formula:
        return describing.formula(tidied(term, frozenset(self.names)), self.names)


def _needs_arithmetic(step: Theorem) -> bool:
    return step.rule == "certify" and not isinstance(step.inputs[2], Clash)


def _sorts(step: Theorem) -> set[Sort]:
    """The values of a lemma about the outcomes would only show how draws are encoded."""
    values = [value for value in step.inputs if isinstance(value, Term)]
    return {sort for value in values for sort in value.sort.variables()}


def _is_guard(formula: Term, lines: Sequence[Line]) -> bool:
    """Whether a short step compares something with 0, and uses only the assumptions."""
    relation = formula.args[0] if is_op(formula, "not") else formula
    if not is_op(relation, "le", "lt", "eq") or all(side is not Num(0) for side in relation.args):
        return False
    reasons = {reason for line in lines for reason in line.reason.split(", ")}
    plain = reasons <= {"", "assumed", _SUPPOSED} and not any(line.cites for line in lines)
    return plain and len(lines) <= MAX_ROUTINE_LINES + 1


def _in_one_line(lines: list[Line]) -> list[Line]:
    """A sum of one term, which is the goal as it stands, is only a reason."""
    match lines:
        case [Line(formula=Formula(goal)) as heading, Line(words="Add up:"), only, _]:
            if only.formula and only.formula.text == f"[{goal}]":
                return [
                    replace(only, depth=0, words=heading.words.split()[0], formula=heading.formula)
                ]
    return lines


def _is_supposed_unequal(part: Summand, local: Mapping[Term, str]) -> bool:
    """Whether the term only makes a positive number of the negated equation to be shown."""
    return bool(part.relations) and all(
        is_op(relation, "eq") and local.get(relation) == _SUPPOSED for relation in part.relations
    )


def _relations(formula: Term) -> Iterator[Term]:
    """The comparisons in a formula, as a branch keeps them."""
    for term in subterms(formula, under_binders=False):
        if is_op(term, "le", "eq", "lt"):
            yield term.args[1] <= term.args[0] if term.name == "lt" else term
