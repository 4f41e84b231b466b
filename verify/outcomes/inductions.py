"""The outline of a proof about an algorithm: its potential, the one step, and the sum."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import cast

from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.claims import Claim
from verify.logic.programs import arity, sequence, spine
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply, fresh, replaced
from verify.logic.terms import Lam, Num, Op, Term, Var, is_op, subterms
from verify.logic.vocabulary.operators import OPERATOR
from verify.notation.printing import family_name
from verify.notation.text import text
from verify.outcomes.certificates import Certificates
from verify.outcomes.results import Formula, Line
from verify.outcomes.summands import Summand
from verify.prove.theorems.algebra import written
from verify.prove.theorems.forms import form_of
from verify.prove.theorems.potentials import one_step
from verify.prove.theorems.summing import gap_of
from verify.store import applying, lemmas, proofs

# The lemmas whose conclusion a written proof would display, with the words before it.
_DISPLAYED = {
    "folds.jensen": "By Jensen's inequality,",
    "means.of_length": "By Jensen's inequality,",
    "sums.triangle": "By the triangle inequality,",
    "sums.inverse_squares": "Comparing with an integral,",
    "folds.below_exp": "Since 1 + a is at most exp(a),",
}
_TERMWISE = {"sums.monotone": "le", "sums.congruent": "eq"}
_UPDATES = ("add", "sub", "div", "project", "prox")
_RULES = {
    lemmas.PREFIX + name: name
    for name in ("steps.by_potential", "steps.by_induction", *_DISPLAYED, *_TERMWISE)
}


class Induction(Certificates):
    """The outline comes first, and then only the steps that add up inequalities about vectors."""

    def __init__(self, claim: Claim, theorem: Theorem) -> None:
        super().__init__(claim, theorem)
        self.names = _step_names(theorem) | _choice_names(theorem) | self.names
        names = (*(variable.name for variable in claim.variables), *self.names.values())
        taken = [Var(family_name(name), REAL) for name in names]
        unused = fresh("V" if all(v.name != "V" for v in taken) else "Phi", REAL, taken)
        self._potential = sequence(unused.name, 1, REAL)
        self._means: dict[Term, Term] = {}  # for each that the step multiplies out, as it was

    def lines(self) -> Iterator[Line]:
        yield from _outline(self.theorem, self._potential, self.formula)
        yield from super().lines()

    def without_steps(self) -> Line:
        return Line(0, "The rest is arithmetic.")

    def is_worth_writing(self, step: Theorem) -> bool:
        goal = step.conclusion
        premises = [p.conclusion for p in proofs.premises(step) if _has_vectors(p.conclusion)]
        is_bound = _has_vectors(goal) or is_op(goal, "false")
        return is_bound and (len(premises) > 1 or any(_expands(p, goal) for p in premises))

    def step(self, step: Theorem, number: int) -> Iterator[Line]:
        self._means = {
            expanded: mean
            for mean, expanded in _equations(proofs.premises(step))
            if is_op(mean, "E", "div") and is_op(expanded, "add") and mean.sort == REAL
        }
        return super().step(step, number)

    def remark(self, part: Summand) -> str:
        for relation in part.relations:
            match relation.args[0], self._means.get(relation.args[-1]):
                case Num(0), Op("E", (_, Lam(_, Op("pow", (Op("norm", _), Num(2)))))):
                    return "the mean of a square"
        return super().remark(part)

    def formula(self, term: Term) -> Formula:
        return super().formula(replaced(term, self._means))


def _equations(steps: Iterable[Theorem]) -> Iterator[tuple[Term, ...]]:
    return (step.conclusion.args for step in steps if is_op(step.conclusion, "eq"))


def _step_names(theorem: Theorem) -> dict[Term, str]:
    """`x[k + 1]` for the formula that the proof puts in its place."""
    names: dict[Term, str] = {}
    for element, value in _equations(proofs.steps(theorem)):
        if element.sort in (REAL, VEC) and arity(spine(element)[0]) and is_op(value, *_UPDATES):
            names.setdefault(value, text(element))
    return names


def _choice_names(theorem: Theorem) -> dict[Term, str]:
    """Sequences of subgradients or of minimisers are numbered, if there are several of a kind."""
    kinds: dict[str, list[Term]] = {}
    for variable in filter(arity, subterms(*(step.conclusion for step in proofs.steps(theorem)))):
        kinds.setdefault(family_name(variable.name), []).append(variable)
    return {
        variable: f"{kind}_{number}"
        for kind, alike in kinds.items()
        for number, variable in enumerate(alike, start=1)
        if alike[1:] and "@" in variable.name
    }


def _has_vectors(formula: Term) -> bool:
    return is_op(formula, "le", "lt", "or") and any(p.sort == VEC for p in subterms(formula))


def _expands(premise: Term, conclusion: Term) -> bool:
    """Whether one fact about an operator gives a longer inequality, as it does for a whole step."""
    if not all(is_op(formula, "le", "lt") for formula in (premise, conclusion)):
        return False
    short, long = (len(form_of(f.args[1] - f.args[0])) for f in (premise, conclusion))
    return short < long and any(variable.sort == OPERATOR for variable in premise.free)


def _outline(theorem: Theorem, potential: Var, shown: Callable[[Term], Formula]) -> Iterator[Line]:
    seen: set[Term] = set()
    for step in proofs.steps(theorem):
        general = applying.source(step)
        if general and (rule := _RULES.get(str(general.inputs[0]))) and step.conclusion not in seen:
            seen.add(step.conclusion)
            values = cast("tuple[Term, ...]", step.inputs[1:])
            k = fresh("k", REAL, step.conclusion.free)
            if rule in _DISPLAYED:
                yield Line(0, _DISPLAYED[rule], shown(step.conclusion.args[1]))
            elif rule in _TERMWISE:
                low, high, zero, terms = values
                each = written(
                    gap_of(apply(zero, k) == normal(apply(terms, k))), zero.sort.parts[1]
                )
                words = f"Add up, for {k.name} from {text(low)} to {text(high)},"
                if each.free:
                    yield Line(0, words, shown(Op(_TERMWISE[rule], apply(zero, k), each)))
            elif rule == "steps.by_potential":
                yield from _potential(potential, k, lambda term: shown(normal(term)), values)
            else:
                claim = shown(normal(apply(values[0], k)))
                yield Line(0, f"By induction on {k.name} from {text(values[1])},", claim)


def _potential(
    own: Var, k: Var, shown: Callable[[Term], Formula], values: Sequence[Term]
) -> Iterator[Line]:
    value, bound, rate, *ends = values
    factor = normal(apply(rate, k))
    yield Line(0, "Take the potential", shown(own(k) == apply(value, k)))
    step = one_step(own(k), normal(apply(bound, k)), factor, k)
    yield Line(0, f"Each step, for {k.name} from {text(ends[0])}, gives", shown(step))
    words = "Summing over the steps," if factor is Num(1) else "Unrolling the steps,"
    yield Line(0, words, shown(own(ends[1]) <= apply(bound, ends[1])))
