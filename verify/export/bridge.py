"""From the obligation that the kernel proved to the statement, by logic alone.

The two differ in where their conditions stand, so their quantifiers can be matched one by one.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.export.limits import Uncovered, mind_the_time
from verify.kernel import theorem as kernel
from verify.kernel.branch import Branch
from verify.kernel.facts import logic
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.classes import CLASSES
from verify.logic.substitution import apply, fresh, substitute
from verify.logic.terms import Lam, Op, Term, Var, conjuncts, is_op
from verify.logic.vocabulary.functions import differentiable
from verify.logic.vocabulary.logic import FALSE, all_of
from verify.prove.rules import by_logic, detach, instance
from verify.store.proofs import premises

# How often, one within another, a disjunction that is known may be taken apart.
MAX_SPLITS = 3
# The classes that have a gradient by their definition.
_WITH_GRADIENT = [
    name for name, c in CLASSES.items() if c.has_gradient and c.symbol.meaning is not None
]


def follows(goal: Term, facts: Sequence[Term]) -> bool:
    return _derived(normal(goal), _assumed(facts), 0) is not None


def peeled(theorem: Theorem) -> tuple[list[object], Theorem]:
    """The variables that a proof ends by generalising, and the theorem before that."""
    variables = []
    while theorem.rule == "generalise":
        variables += [theorem.inputs[0], *theorem.inputs[2:]]
        (theorem,) = premises(theorem)
    return variables, theorem


def bridged(implication: Theorem, hypotheses: Sequence[Term], conclusion: Term) -> Theorem:
    """Each hypothesis in turn implies the conclusion."""
    facts = _assumed(hypotheses)
    if (premise := _derived(implication.conclusion.args[0], facts)) is None:
        raise Uncovered("the assumptions of its proof do not follow from those that are written")
    found = _derived(normal(conclusion), [kernel.modus_ponens(implication, premise), *facts])
    if found is None:
        raise Uncovered("the conclusion that is written does not follow from that of its proof")
    for hypothesis in reversed(hypotheses):
        found = kernel.discharge(hypothesis, found)
    return found


def with_names(theorem: Theorem, formula: Term, equations: Sequence[Term]) -> Theorem:
    """The equations imply the formula, given a theorem in which their variables are written out."""
    known: dict[Var, Theorem] = {}

    def rewritten(shown: Theorem, formula: Term, *, backwards: bool) -> Theorem:
        values = {v: equal.conclusion.args[1] for v, equal in known.items() if v in formula.free}
        done = dict(values) if backwards else {}
        for variable, value in values.items():
            done.pop(variable, None)
            context = Lam(variable, substitute(formula, done))
            same = detach(instance(logic.congruence, context, variable, value), known[variable])
            shown = by_logic(same.conclusion.args[0 if backwards else 1], same, shown)
            done.update({} if backwards else {variable: value})
        return shown

    for equation in equations:
        (variable,) = equation.args[0].free
        known[variable] = rewritten(kernel.assume(equation), equation, backwards=False)
    theorem = rewritten(theorem, formula, backwards=True)
    for equation in reversed(equations):
        theorem = kernel.discharge(equation, theorem)
    return theorem


def _assumed(formulas: Sequence[Term]) -> list[Theorem]:
    return [kernel.assume(formula) for formula in formulas]


def _branch(facts: Sequence[Theorem]) -> Branch:
    return Branch((fact.conclusion, True) for fact in facts)


def _known(facts: Sequence[Theorem], *symbols: str) -> list[Theorem]:
    truths = _branch(facts).truth.items()
    return [by_logic(f, *facts) for f, truth in truths if truth and is_op(f, *symbols)]


def _derived(goal: Term, facts: list[Theorem], splits: int = MAX_SPLITS) -> Theorem | None:
    mind_the_time()
    branch = _branch(facts)
    if branch.given(goal, False).closed:
        return by_logic(goal, *facts)
    match goal:
        case Op("and"):
            shown = list[Theorem]()
            for part in conjuncts(goal):
                if not branch.value(part):
                    if (found := _derived(part, facts, splits)) is None:
                        return None
                    shown.append(found)
            return by_logic(goal, *shown, *facts)
        case Op("implies", (premise, conclusion)):
            found = _derived(conclusion, [*facts, kernel.assume(premise)], splits)
            return found and kernel.discharge(premise, found)
    for found in _attempts(goal, facts, splits):
        if found:
            return by_logic(goal, found, *facts)
    for clause in branch.clauses if splits else ():
        formula = clause[0][0]
        if _is_quantified(formula) or not formula.free.isdisjoint(goal.free):
            cases = []
            for case in (formula, ~formula):
                if found := _derived(goal, [*facts, kernel.assume(case)], splits - 1):
                    cases.append(kernel.discharge(case, found))
                else:
                    break
            else:
                return by_logic(goal, *cases)
    return None


def _is_quantified(formula: Term) -> bool:
    return is_op(formula, "forall", "exists")


def _attempts(goal: Term, facts: list[Theorem], splits: int) -> Iterator[Theorem | None]:
    """Theorems from which the goal follows, with the facts."""
    match goal:
        case Op("forall", (predicate,)):
            taken = goal.free.union(
                *(f.free for fact in facts for f in (fact.conclusion, *fact.hypotheses))
            )
            variable = fresh("any", predicate.sort.parts[0], taken)
            found = _derived(normal(apply(predicate, variable)), _at(variable, facts), splits)
            yield found and kernel.generalise(variable, found)
        case Op("exists", (predicate,)):
            for known in _known(facts, "exists"):
                if (own := known.conclusion.args[0]).sort == predicate.sort:
                    point, chosen = Op("choose", own), detach(instance(logic.choice, own), known)
                    found = _derived(
                        normal(apply(predicate, point)), [*_at(point, facts), chosen], splits
                    )
                    yield found and detach(instance(logic.witness, predicate, point), found)
        case Op("or", parts):
            for k, part in enumerate(parts):
                others = all_of(*(~other for other in (*parts[:k], *parts[k + 1 :])))
                found = _derived(part, [*facts, kernel.assume(others)], 0)
                yield found and kernel.discharge(others, found)
        case Op(differentiable.name):
            for known in _known(facts, *_WITH_GRADIENT):
                if known.conclusion.args[0] is goal.args[0]:
                    both = [known, kernel.unfold(known.conclusion)]
                    yield by_logic(goal, *both) if _branch(both).value(goal) else None
    # What is denied may be shown after all, as a premise that is written otherwise is.
    denied = [*facts, kernel.assume(~goal)]
    branch = _branch(denied)
    for formula in [f for f, truth in branch.truth.items() if not truth] if splits else ():
        if formula is not goal and is_op(formula, "forall", "exists", differentiable.name):
            found = _derived(formula, denied, splits - 1)
            yield found and kernel.discharge(~goal, by_logic(FALSE, found, *denied))


def _at(point: Term, facts: list[Theorem]) -> list[Theorem]:
    universal = [
        f for f in _known(facts, "forall") if f.conclusion.args[0].sort.parts[0] == point.sort
    ]
    return [*facts, *(kernel.specialise(fact, point) for fact in universal)]
