"""A kernel theorem as a person would write its proof."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, cast

from verify.certificates import proofs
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
from verify.kernel.obligation import choices
from verify.kernel.theorem import Theorem
from verify.language.claims import Claim
from verify.language.latex import name_latex
from verify.language.layout import let_names
from verify.language.substitution import replaced
from verify.language.terms import Term, is_op, subterms
from verify.runner import describing
from verify.runner.outcomes import Formula, Line
from verify.runner.summands import Summand, stated, summands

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


def explanation(claim: Claim, theorem: Theorem, outline: Any) -> tuple[Line, ...]:
    """The outline of a derivation, which is only a caption; without one, the certificates."""
    if outline:
        with suppress(AttributeError, LookupError, TypeError):
            return tuple(map(_outlined, outline))
    return tuple(_Certificates(claim).lines(theorem))


def _outlined(step: Mapping[str, Any]) -> Line:
    formula = Formula(str(step["text"]), str(step["latex"]))
    if step["verb"] == "let":
        name = str(step["subject"])
        formula = Formula(f"{name} = {formula.text}", f"{name_latex(name)} = {formula.latex}")
    words = f"({step['number']}) {_VERBS.get(step['verb'], '').format(subject=step['subject'])}"
    earlier = ", ".join(f"({number})" for number in step["steps"])
    reason = "; ".join(filter(None, [step["because"], earlier and f"from {earlier}"]))
    return Line(int(step["depth"]), words.strip(), formula, reason, tuple(map(str, step["cites"])))


class _Certificates:
    """Writes out each step that needs arithmetic. Steps of mere logic go without saying."""

    def __init__(self, claim: Claim) -> None:
        self._chosen = choices(claim)
        self._written = let_names(claim)
        self._names: dict[Term, str] = {}
        for term, name in self._written.items():
            if (known := normal(replaced(term, self._chosen))).args:
                self._names.setdefault(known, name)
        self._numbers: dict[Theorem, int] = {}
        self._sources: dict[Term, Theorem] = {}

    def lines(self, theorem: Theorem) -> Iterator[Line]:
        for term, variable in self._chosen.items():
            if term not in self._written:
                yield Line(0, "Write", describing.definition(variable.name, term, self._written))
        shown: dict[tuple[Term, frozenset[Term]], int] = {}
        for step in proofs.steps(theorem):
            if step.rule == "certify" and not isinstance(step.inputs[2], Clash):
                key, number = (step.conclusion, step.hypotheses), len(shown) + 1
                self._numbers[step] = shown.setdefault(key, number)
                if self._numbers[step] == number:
                    yield from self._step(step, number)
        if not shown:
            yield Line(0, "It follows by logic alone.", None, *self._origin(theorem))

    def _step(self, step: Theorem, number: int) -> Iterator[Line]:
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
            yield Line(0, f"({number}) We show", self._formula(goal))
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
                arithmetic = Arithmetic(branch, Lifting(tuple(map(normal, parameters)), rewrites))
                goals = [relation for relation, reason in local.items() if reason == _SUPPOSED]
                target, parts = summands(arithmetic, absurd, goals)
                yield from self._sum(target, parts, local, depth)

    def _sum(
        self, target: Term | None, parts: list[Summand], local: Mapping[Term, str], depth: int
    ) -> Iterator[Line]:
        if target is not None and not parts:
            yield Line(depth, "Both sides multiply out alike in", self._formula(target))
            return
        if target is None:
            yield Line(depth, "Suppose not. Add up, taking a relation as right side minus left:")
        else:
            yield Line(depth, "Add up, taking a relation as right side minus left:")
        for part in parts:
            reasons = [self._why(relation, local) for relation in part.relations]
            words = dict.fromkeys(reason for reason, _ in reasons if reason)
            cites = dict.fromkeys(name for _, names in reasons for name in names)
            reason = ", ".join(words) if part.relations else part.kind
            yield Line(depth + 1, "", self._weighted(part), reason, tuple(cites))
        if target is None:
            yield Line(depth, "The sum is a constant of a sign that these terms cannot have.")
        else:
            yield Line(depth, "The sum is exactly", self._formula(target))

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

    def _why(self, relation: Term, local: Mapping[Term, str]) -> tuple[str, tuple[str, ...]]:
        if relation in local or relation not in self._sources:
            return local.get(relation, ""), ()
        return self._origin(self._sources[relation])

    def _origin(self, theorem: Theorem) -> tuple[str, tuple[str, ...]]:
        """The earlier steps and the facts from which a premise comes."""
        beneath = list(proofs.steps(theorem, stop=self._numbers.__contains__))
        numbers = sorted({self._numbers[step] for step in beneath if step in self._numbers})
        cites = [str(s.inputs[0]) for s in beneath if s.rule in ("cite", "label", "consult")]
        if numbers or cites:
            return ", ".join(f"({number})" for number in numbers), tuple(dict.fromkeys(cites))
        return "assumed", ()

    def _formula(self, term: Term) -> Formula:
        return describing.formula(term, self._names)


def _relations(formula: Term) -> Iterator[Term]:
    """The comparisons in a formula, as a branch keeps them."""
    for term in subterms(formula, under_binders=False):
        if is_op(term, "le", "eq", "lt"):
            yield term.args[1] <= term.args[0] if term.name == "lt" else term
