"""Earlier claims as rules: for every step and point that they leave open, and joined in chains."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verify.kernel import theorem as kernel
from verify.kernel.algorithms import OUTCOME, OUTCOMES
from verify.kernel.normal import normal
from verify.kernel.obligation import Obligation
from verify.kernel.theorem import Theorem
from verify.logic.programs import spine
from verify.logic.sorts import REAL, VEC
from verify.logic.terms import Num, Op, Term, Var, conjuncts, is_op
from verify.logic.vocabulary.arithmetic import ZERO, integer
from verify.logic.vocabulary.logic import all_of
from verify.prove import rules
from verify.prove.rules import for_all, show_each
from verify.prove.theorems.algebra import shifted
from verify.prove.theorems.elements import elements_in, is_plain
from verify.prove.theorems.forms import form_of, without_mean
from verify.prove.theorems.scope import Scope

# Each further one-step inequality costs an induction its own guesses, and every step more rows.
MAX_RECURRENCES = 3


@dataclass(frozen=True, eq=False)
class Hint:
    """`theorem` holds for all values of the variables that are `open`, under the `guards`."""

    theorem: Theorem
    open: tuple[Var, ...]
    guards: frozenset[Term]

    @property
    def relation(self) -> Term:
        return conjuncts(self.theorem.conclusion)[-1]

    def rule(self) -> Theorem:
        theorem = for_all(self.theorem, *sorted(self.guards, key=hash, reverse=True))
        return for_all(theorem, *(v for v in self.open if v in theorem.conclusion.free))


def applied(scope: Scope, task: Obligation, theorem: Theorem) -> Iterator[Hint]:
    """About the scope's own variables, and then for every step that it might have been about."""
    said = all_of(*task.assumptions, task.conclusion).free
    foreign = [v for v in task.variables if v in said and v not in scope.variables]
    if any(variable.sort not in (REAL, VEC) for variable in foreign):
        return
    steps = _steps(task)
    idle = {v: _some_value(task, v) for v in foreign if v not in task.conclusion.free}
    for opened in [foreign] * bool(steps and scope.variables >= {*steps}) + [[*steps, *foreign]]:
        names = {v: scope.fresh(f"any {v.name}", v.sort) for v in opened if v not in idle}
        values = [idle.get(v, names.get(v, v)) for v in task.variables]
        implication = kernel.specialise(theorem, *values) if values else theorem
        premises = conjuncts(implication.conclusion.args[0])
        guards = [premise for premise in premises if not premise.free.isdisjoint(names.values())]
        shown = show_each((p for p in premises if p not in set(guards)), scope.side)
        if shown is not None:
            stated = rules.detach(implication, *shown, *map(kernel.assume, guards))
            yield Hint(stated, tuple(names.values()), frozenset(guards))


def _some_value(task: Obligation, variable: Var) -> Term:
    """For a variable that only the assumptions mention: the least that they allow."""
    for formula in task.assumptions:
        if is_op(formula, "le", "lt") and formula.args[1] is variable:
            return normal(formula.args[0] + int(formula.name == "lt"))
    return ZERO if variable.sort == VEC else Num(0)


def _steps(task: Obligation) -> list[Var]:
    """The whole numbers in the conclusion's indices of which the algorithm does not speak."""
    indices = [index for e in elements_in(task.conclusion) for index in spine(e)[1]]
    lines = all_of(*(formula for formula in task.assumptions if not is_plain(formula)))
    used = frozenset[Var]().union(*(index.free for index in indices)) - lines.free
    whole = {formula.args[0] for formula in task.assumptions if is_op(formula, "integer")}
    return [variable for variable in task.variables if variable in used & whole]


def at_an_outcome(hint: Hint) -> Hint:
    """With the relation of a claim that holds almost surely laid open, as any other's is."""
    last = hint.relation
    if not (is_op(last, "forall") and last.args[0].sort.parts[0] == OUTCOMES):
        return hint
    theorem = kernel.specialise(rules.by_logic(last, hint.theorem), OUTCOME)
    return replace(hint, theorem=theorem, open=(*hint.open, OUTCOME))


def chains(scope: Scope, hints: Sequence[Hint]) -> list[Hint]:
    """For each longest run of `a <= b`, `b == c`, `c <= d`, the bound from end to end."""
    links = [h for h in map(at_an_outcome, hints) if is_op(h.relation, "le", "lt", "eq")]
    links = [link for link in links if link.relation.args[0].sort == REAL]
    found, used = list[Hint](), set[Hint]()
    for link in links:
        if link in used:
            continue
        run, (low, high) = [link], link.relation.args
        while more := _next_to(links, run, low, high):
            run.append(more[0])
            low, high = more[1:]
        used.update(run)
        name = "eq" if all(each.relation.name == "eq" for each in run) else "le"
        parts = [rules.by_logic(each.relation, each.theorem) for each in run]
        if whole := scope.arithmetic(Op(name, low, high), parts):
            opened = dict.fromkeys(variable for each in run for variable in each.open)
            guards = frozenset[Term]().union(*(each.guards for each in run))
            found.append(Hint(whole, tuple(opened), guards))
    return found


def _next_to(
    links: Sequence[Hint], run: Sequence[Hint], low: Term, high: Term
) -> tuple[Hint, Term, Term] | None:
    for link in links:
        sides = link.relation.args
        is_new = link not in run and all(side.free for side in sides)
        for a, b in [sides, sides[::-1]][: 1 + is_op(link.relation, "eq")] if is_new else ():
            if b is low and a is not high:
                return link, a, high
            if a is high and b is not low:
                return link, low, b
    return None


def bounds(scope: Scope, hints: Sequence[Hint]) -> list[Theorem]:
    """The relations between numbers that leave nothing open."""
    closed = [hint for hint in hints if not hint.open]
    found = {
        hint.relation: rules.by_logic(hint.relation, hint.theorem)
        for hint in (*closed, *chains(scope, closed))
        if is_op(hint.relation, "le", "eq") and hint.relation.args[0].sort == REAL
    }
    return [*found.values()]


def recurrences(scope: Scope, hints: Sequence[Hint]) -> list[Hint]:
    """The first few bounds that have the same quantity at two steps in a row."""
    found: dict[Term, Hint] = {}
    for hint in (*chains(scope, hints), *map(at_an_outcome, hints)):
        steps = [v for v in hint.open if v.sort == REAL and integer(v) in hint.guards]
        if len(steps) == 1 and is_op(hint.relation, "le"):
            gap = hint.relation.args[1] - hint.relation.args[0]
            atoms = [without_mean(atom) for atom in form_of(gap) if steps[0] in atom.free]
            if not set(atoms).isdisjoint(shifted(atom, steps[0], 1) for atom in atoms):
                found.setdefault(hint.relation, hint)
    return [*found.values()][:MAX_RECURRENCES]
