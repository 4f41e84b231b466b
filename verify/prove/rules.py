"""Small rules derived from the kernel's. They need no solver."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from verify.kernel import theorem as kernel
from verify.kernel.certificate import Clash
from verify.kernel.facts import Fact, logic
from verify.kernel.obligation import Obligation
from verify.kernel.theorem import Theorem
from verify.logic.errors import SortError
from verify.logic.sorts import Sort
from verify.logic.substitution import fresh
from verify.logic.terms import Term, TermLike, Var, as_term, conjuncts
from verify.logic.vocabulary.logic import all_of
from verify.prove.walks import leading_sorts

T = TypeVar("T")

FEW_PARTS = 32
# More are bound in one step, since each step rebuilds the formula with all that it binds so far.
FEW_VARIABLES = 64


def by_logic(goal: Term, *premises: Theorem) -> Theorem:
    """A goal that follows by the connectives and unit propagation alone."""
    for premise in premises:
        if premise.conclusion is goal:
            return premise
    return kernel.certify(premises, goal, Clash())


def instance(source: Fact | Theorem, *values: TermLike) -> Theorem:
    """A fact or theorem at these values of its leading variables, with sorts chosen to fit."""
    theorem = kernel.cite(source.name) if isinstance(source, Fact) else source
    expected = leading_sorts(theorem.conclusion)[: len(values)]
    if len(expected) < len(values):
        raise SortError(f"expected at most {len(expected)} value(s), not {len(values)}")
    sorts: dict[Sort, Sort] = {}
    for sort, value in zip(expected, values, strict=True):
        if isinstance(value, Term) and not sort.match(value.sort, sorts):
            raise SortError(f"expected a {sort.replace(sorts)}, but {value!r} is a {value.sort}")
    terms = [as_term(v, sort.replace(sorts)) for sort, v in zip(expected, values, strict=True)]
    if changes := [(variable, sort) for variable, sort in sorts.items() if variable != sort]:
        theorem = kernel.instantiate(theorem, *changes)
    return kernel.specialise(theorem, *terms) if terms else theorem


def detach(implication: Theorem, *premises: Theorem) -> Theorem:
    """The conclusion of an implication whose premise follows from `premises` by logic."""
    return kernel.modus_ponens(implication, by_logic(implication.conclusion.args[0], *premises))


def for_all(theorem: Theorem, *steps: Term) -> Theorem:
    """For all values of the variables among the steps, given the formulas, the first outermost."""
    for step in reversed(steps):
        if isinstance(step, Var):
            theorem = kernel.generalise(step, theorem)
        else:
            theorem = kernel.discharge(step, theorem)
    return theorem


def parts_in(theorem: Theorem) -> list[Theorem]:
    """One for each part of a conjunction."""
    return [by_logic(part, theorem) for part in conjuncts(theorem.conclusion)]


def meaning(fact: Theorem) -> list[Theorem]:
    """Each part of the definition of a predicate that holds."""
    definition = kernel.unfold(fact.conclusion)
    return [by_logic(part, definition, fact) for part in conjuncts(definition.conclusion.args[1])]


def chosen(existence: Theorem) -> Theorem:
    """From ∃x. p, that p holds of the x that `choose` picks."""
    return detach(instance(logic.choice, existence.conclusion.args[0]), existence)


def show_each(goals: Iterable[T], show: Callable[[T], Theorem | None]) -> list[Theorem] | None:
    """None as soon as one is not shown."""
    proved = []
    for goal in goals:
        if (theorem := show(goal)) is None:
            return None
        proved.append(theorem)
    return proved


def unused(name: str, sort: Sort, goal: Term, known: Iterable[Theorem]) -> Var:
    """A variable that can be generalised in a proof of the goal from these theorems."""
    formulas = (formula for fact in known for formula in (fact.conclusion, *fact.hypotheses))
    return fresh(name, sort, goal.free.union(*(formula.free for formula in formulas)))


def assumptions(obligation: Obligation) -> list[Theorem]:
    """Each assumption as a theorem, all under the one hypothesis that `close` discharges."""
    return _parts(kernel.assume(all_of(*obligation.assumptions)), obligation.assumptions)


def _parts(whole: Theorem, parts: Sequence[Term]) -> list[Theorem]:
    """A long conjunction is halved first, since taking one part out of it reads all the others."""
    if len(parts) <= FEW_PARTS:
        return [by_logic(part, whole) for part in parts]
    halves = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    return [part for half in halves for part in _parts(by_logic(all_of(*half), whole), half)]


def close(obligation: Obligation, theorem: Theorem) -> Theorem:
    """From the conclusion, proved from `assumptions(obligation)`, to `obligation.formula`."""
    theorem = kernel.discharge(all_of(*obligation.assumptions), theorem)
    if len(obligation.variables) > FEW_VARIABLES:
        return kernel.generalise(obligation.variables[0], theorem, *obligation.variables[1:])
    return for_all(theorem, *obligation.variables)
