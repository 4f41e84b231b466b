"""A kernel theorem as a person would write its proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, cast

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
from verify.logic.programs import program_of
from verify.logic.sorts import REAL, Sort
from verify.logic.substitution import replaced
from verify.logic.terms import Lam, Num, Op, Term, is_op, subterms
from verify.notation.latex import name_latex
from verify.notation.layout import let_names
from verify.notation.tidying import tidied
from verify.outcomes import describing
from verify.outcomes.results import Formula, Line
from verify.outcomes.summands import Addition, Summand, addition, stated
from verify.store import applying, lemmas, proofs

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
_SUPPOSED = "supposed"
_LEGEND = Line(0, "In a sum, a relation stands for its right side minus its left.")
_ADD = "Add up:"
# A sum of two or three assumptions, with the lines around it, is left to the reader.
MAX_ROUTINE_LINES = 7


def explanation(claim: Claim, theorem: Theorem, outline: Any) -> tuple[Line, ...]:
    """The outline of a derivation, which is only a caption; without one, the certificates."""
    if outline:
        with suppress(AttributeError, LookupError, TypeError, ValueError):
            *lines, last = map(_outlined, outline)
            if outline[-1]["verb"] == "qed" and last.depth == 0:
                # The goal that it closes also spells out each condition for being defined.
                last = replace(last, formula=describing.formula(claim.conclusion, let_names(claim)))
            return (*lines, last)
    return tuple(_Certificates(claim).lines(theorem))


def _outlined(step: Mapping[str, Any]) -> Line:
    formula = Formula(str(step["text"]), str(step["latex"]))
    if step["verb"] == "let":
        name = str(step["subject"])
        formula = Formula(f"{name} = {formula.text}", f"{name_latex(name)} = {formula.latex}")
    words = f"({step['number']}) {_VERBS.get(step['verb'], '').format(subject=step['subject'])}"
    earlier = ", ".join(f"({number})" for number in step["steps"])
    reason = "; ".join(filter(None, [step["because"], earlier and f"from {earlier}"]))
    at = tuple((str(name), _formulas(values)) for name, values in step.get("at", ()))
    return Line(
        int(step["depth"]), words.strip(), formula, reason, tuple(map(str, step["cites"])), at
    )


def _formulas(pairs: Iterable[Sequence[str]]) -> tuple[Formula, ...]:
    return tuple(Formula(str(pair[0]), str(pair[1])) for pair in pairs)


class _Why(NamedTuple):
    """The last three parts of a `Line`."""

    reason: str = ""
    cites: tuple[str, ...] = ()
    at: tuple[tuple[str, tuple[Formula, ...]], ...] = ()


class _Certificates:
    """Writes out each step that needs arithmetic. Steps of mere logic go without saying."""

    def __init__(self, claim: Claim) -> None:
        self._chosen = choices(claim)
        self._written = let_names(claim) | let_names(in_total_logic(claim))
        self._names: dict[Term, str] = {}
        for term, name in self._written.items():
            if (known := normal(replaced(term, self._chosen))).args:
                self._names.setdefault(known, name)
        self._variables = {*claim.variables, *self._chosen.values()}
        self._scalars = [variable for variable in claim.variables if variable.sort == REAL]
        self._numbers: dict[Theorem, int] = {}
        self._sources: dict[Term, Theorem] = {}
        self._is_algorithm = program_of(claim) is not None
        self._is_main: Callable[[Theorem], bool] | None = None
        self._means_in: Callable[[Theorem], dict[Term, Term]] = lambda _: {}
        self._means: dict[Term, Term] = {}

    def lines(self, theorem: Theorem) -> Iterator[Line]:
        if self._is_algorithm:
            from verify.outcomes import inductions

            self._is_main, self._means_in = inductions.is_main, inductions.means
            self._names = inductions.step_names(theorem) | self._names
            yield from inductions.outline(theorem, self._formula)
        for term, variable in self._chosen.items():
            if term not in self._written:
                yield Line(0, "Write", describing.definition(variable.name, term, self._written))
        shown: dict[tuple[Term, frozenset[Term]], int] = {}  # 0 for a guard that is left out
        written = [step for step in proofs.steps(theorem) if self._is_worth_writing(step)]
        lines, number = list[Line](), 1
        for step in written:
            if (key := (step.conclusion, step.hypotheses)) not in shown:
                own = _in_one_line(list(self._step(step, number)))
                if step is not written[-1] and _is_guard(step.conclusion, own):
                    shown[key] = 0
                else:
                    shown[key], number, lines = number, number + 1, lines + own
            self._numbers[step] = shown[key]
        if any(line.words == _ADD for line in lines):
            yield _LEGEND
        if self._is_algorithm and not lines:
            yield Line(0, "The rest is arithmetic.")
        else:
            yield from lines or [Line(0, "It follows at once.", None, *self._origin(theorem))]

    def _is_worth_writing(self, step: Theorem) -> bool:
        """Neither mere logic, nor a law of arithmetic in variables that the claim does not have."""
        if step.rule != "certify" or isinstance(step.inputs[2], Clash):
            return False
        if self._is_main:
            return self._is_main(step)
        return bool(proofs.premises(step)) or step.conclusion.free <= self._variables

    def _step(self, step: Theorem, number: int) -> Iterator[Line]:
        premises, goal, certificate = cast(
            "tuple[tuple[Theorem, ...], Term, Certificate]", step.inputs
        )
        self._sources, self._means = {}, self._means_in(step)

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
                self._formula(stated(goal.args[0], False) if is_op(goal, "not") else goal),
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
                    yield Line(depth, "Case", self._formula(stated(formula, truth)))
                    case = branch.given(formula, truth)
                    yield from self._certificate(part, case, rewrites, inside, depth + 1)
            case Rewrite(equation, then):
                equation = normal(equation)
                yield Line(
                    depth, "Substitute", self._formula(equation), *self._why(equation, local)
                )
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
            yield Line(depth, "Use", self._formula(equation), *self._why(equation, local))
        if by_algebra:
            yield Line(depth, "It follows by multiplying out.")
            return
        yield Line(depth, _ADD)
        for part in added.summands:
            reasons = [self._why(relation, local) for relation in part.relations]
            words = ", ".join(dict.fromkeys(why.reason for why in reasons if why.reason))
            cites = tuple(dict.fromkeys(name for why in reasons for name in why.cites))
            at = tuple(dict.fromkeys(use for why in reasons for use in why.at))
            square = not reasons and any(is_op(factor, "pow") for factor in part.factors)
            words = "a square" if square else words
            words = (
                "the mean of a square" if any(map(self._is_mean_square, part.relations)) else words
            )
            yield Line(depth + 1, "", self._weighted(part), words, cites, at)
        if added.goal is None:
            yield Line(
                depth, "Their signs rule out their sum, which is", self._formula(added.total)
            )
        else:
            yield Line(depth, "The sum is exactly", self._formula(added.goal))

    def _is_mean_square(self, relation: Term) -> bool:
        match relation.args[0], self._means.get(relation.args[-1]):
            case Num(0), Op("E", (_, Lam(_, Op("pow", (Op("norm", _), Num(2)))))):
                return True
        return False

    def _weighted(self, part: Summand) -> Formula:
        pieces = [] if part.weight is None else [self._formula(part.weight)]
        for factor in part.factors:
            shown = self._formula(factor)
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
                    at[str(general.inputs[0]), _formulas(values)] = None
        named = tuple(name for name in cites if not lemmas.is_logic(name))
        if numbers - {0} or named:
            earlier = ", ".join(f"({number})" for number in sorted(numbers - {0}))
            return _Why(earlier, named, tuple(use for use in at if use[0] in named and use[1]))
        return _Why("assumed" if theorem.hypotheses or numbers else "")

    def _both(self, term: Term) -> tuple[str, str]:
        formula = self._formula(term)
        return formula.text, formula.latex

    def _formula(self, term: Term) -> Formula:
        return describing.formula(
            tidied(replaced(term, self._means), frozenset(self._names)), self._names
        )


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
