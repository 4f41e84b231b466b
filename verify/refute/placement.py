"""Meeting constraints by construction: each unknown is placed where the earlier ones allow."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from flint import fmpq

from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import substitute
from verify.logic.terms import Term, Var, conjuncts, is_op
from verify.models.linear import Bound, bound_of, excess
from verify.models.ranges import ABOVE, BELOW, End, Range
from verify.refute import numbers
from verify.refute.numbers import Number
from verify.refute.problem import Problem


@dataclass(frozen=True, eq=False)
class Placement:
    """An unknown is given by its `definition`, or else is free within its `bounds`."""

    unknown: Var
    bounds: tuple[Bound, ...] = ()
    definition: Term | None = None


# Choosing the best of more unknowns than this, at each step, would take longer than the search.
MAX_COMPARED = 100


def plan(problem: Problem, relations: Sequence[str]) -> list[Placement]:
    """An order of the unknowns in which many constraints are affine in their last unknown.

    It is built from the end, by Gaussian elimination on the equations. Only constraints with one
    of these relations are used.
    """
    atoms = [a for formula in problem.formulas for a in conjuncts(formula) if is_op(a, *relations)]
    updates = _updates(problem, atoms)
    values: dict[Var, Term] = {}
    for v, equation in updates.items():
        values[v] = substitute(equation.args[1], values)
    solved = set(updates.values())
    pool = [(atom.name, substitute(excess(atom), values)) for atom in atoms if atom not in solved]
    hidden = {  # a function is chosen after the constants of its class
        f: frozenset[Var]().union(*(c.free for c in assumed.constants if c is not None))
        for f, assumed in problem.functions.items()
    }

    def through_function(term: Term, v: Var) -> bool:
        return any(v in constants for f, constants in hidden.items() if f in term.free)

    @cache
    def bound(relation: str, term: Term, v: Var) -> Bound | None:
        is_usable = relation == "eq" if v.sort == VEC else term.sort == REAL
        return bound_of(relation, term, v) if is_usable and not through_function(term, v) else None

    def bounds(v: Var) -> list[Bound]:
        return [found for each in pool if v in each[1].free and (found := bound(*each, v))]

    def merit(v: Var) -> tuple[int, ...]:
        usable = bounds(v)
        involved = sum(v in term.free or through_function(term, v) for _, term in pool)
        solves = [b for b in usable if b.relation == "eq"]
        defines = [b for b in solves if b.offset.sort == v.sort and v not in problem.integers]
        safely = any(not bound.slope.free for bound in defines)
        return safely, bool(defines), bool(solves), len(usable) - involved

    placements = [Placement(v, definition=updates[v].args[1]) for v in reversed(updates)]
    waiting = [v for v in reversed(problem.unknowns) if v not in updates]
    while pool and waiting:
        compared = range(len(waiting) if len(waiting) <= MAX_COMPARED else 0)
        v = waiting.pop(max(compared, key=lambda k: merit(waiting[k]), default=0))
        usable = bounds(v)
        equations = [b for b in usable if b.relation == "eq" and b.offset.sort == v.sort]
        if any(v in constants for constants in hidden.values()):
            pool = [(relation, term) for relation, term in pool if not through_function(term, v)]
        if equations:
            chosen = min(equations, key=lambda bound: len(bound.slope.free))
            placements.append(Placement(v, definition=chosen.edge))
            pool = [
                (relation, substitute(term, {v: chosen.edge}))
                for relation, term in pool
                if not (v in term.free and bound(relation, term, v) is chosen)
            ]
        else:
            placements.append(Placement(v, tuple(usable)))
            pool = [(relation, term) for relation, term in pool if v not in term.free]
    return list(reversed([*placements, *map(Placement, waiting)]))


def _updates(problem: Problem, atoms: Sequence[Term]) -> dict[Var, Term]:
    """The equations that give an element of a run outright, each after those that it needs.

    Elimination in another order would put an unknown inside its own gradient.
    """
    equations: dict[Var, Term] = {}
    needs: dict[Var, frozenset[Var]] = {}
    free = frozenset(problem.unknowns) - problem.integers
    for atom in (atom for atom in atoms if is_op(atom, "eq")):
        v, value = atom.args
        if isinstance(v, Var) and v in free and v.name.endswith("]") and v not in equations:
            own = value.free.union(*(needs.get(other, ()) for other in value.free))
            if v not in own:
                needs = {w: others | own if v in others else others for w, others in needs.items()}
                equations[v], needs[v] = atom, own
    return {v: equations[v] for v in sorted(equations, key=lambda v: len(needs[v]))}


def place_number(gene: fmpq, whole: bool, strict: Sequence[bool], values: Sequence[Number]) -> fmpq:
    """A number within bounds, given as slope, offset, slope, …, less those that leave no room."""
    allowed = Range()
    for is_strict, slope, offset in zip(strict, values[::2], values[1::2], strict=True):
        if side := ABOVE if slope > 0 else BELOW if slope < 0 else 0:
            narrower = allowed.beyond(End(numbers.simple(-offset / slope, side), is_strict), side)
            narrower = narrower.integers() if whole else narrower
            allowed = allowed if narrower.is_empty else narrower
    value: fmpq = allowed.at(gene)
    return numbers.nearest(value) if whole else value
