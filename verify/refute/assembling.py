"""A witness from values for the atoms of a claim: its variables, gradients and function values."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress

from verify.kernel.errors import KernelError
from verify.kernel.numbers import ONE, ZERO
from verify.kernel.obligation import obligation
from verify.logic.claims import Claim
from verify.logic.sorts import REAL, VEC
from verify.logic.terms import App, Op, Term, Var, is_op, subterms
from verify.refute.formulas import Unsupported
from verify.refute.problem import Reading
from verify.witness.evaluation import (
    Evaluator,
    Hull,
    Interpolant,
    Sample,
    Undecided,
    Value,
    Witness,
)
from verify.witness.evaluation.points import minus, times


def assembled(
    claim: Claim, atoms: Mapping[Term, Value], dimension: int, rewrites: Mapping[Term, Term]
) -> Witness | None:
    """A candidate, whose functions are interpolation data. The atoms are the obligation's.

    `rewrites` gives some atoms in terms of others. A vector that has no value is 0, a number 1.
    """
    with suppress(Unsupported, Undecided, KernelError):
        return _Assembly(claim, atoms, dimension, rewrites).witness()
    return None


class _Assembly:
    def __init__(
        self,
        claim: Claim,
        atoms: Mapping[Term, Value],
        dimension: int,
        rewrites: Mapping[Term, Term],
    ) -> None:
        self.problem, self.task = Reading(claim, atoms=2).instance, obligation(claim)
        self.evaluator, self.dimension = Evaluator(Witness({}, dimension)), dimension
        self.origin = (ZERO,) * dimension
        self.terms = [*subterms(*self.task.assumptions, self.task.conclusion, *atoms)]
        for term in self.terms:
            is_atom = isinstance(term, Var | App) or is_op(
                term, "grad", "prox", "project", "choose"
            )
            if term in atoms:
                self.evaluator.set(term, atoms[term])
            elif is_atom and term.sort in (REAL, VEC) and term not in rewrites:
                self.evaluator.set(term, ONE if term.sort == REAL else self.origin)
        for atom in [*rewrites][::-1]:
            self.evaluator.set(atom, self.evaluator.value(rewrites[atom]))

    def witness(self) -> Witness:
        value, values = self.evaluator.value, dict[Var, Value]()
        for v in self.task.variables:
            if v.sort in (REAL, VEC):
                unused = ONE if v.sort == REAL else self.origin
                values[v] = unused if self.evaluator.given(v) is None else value(v)
            elif assumed := self.problem.functions.get(v):
                constants = (None if c is None else value(c) for c in assumed.constants)
                values[v] = Interpolant(tuple(dict.fromkeys(self._samples(v))), *constants)
            else:
                inside = (t.args[1] for t in self.terms if isinstance(t, App) and t.args[0] is v)
                projected = (t for t in self.terms if is_op(t, "project") and t.args[0] is v)
                points = dict.fromkeys(map(value, (*projected, *inside)))
                values[v] = Hull(tuple(points) or (self.origin,))
        return Witness(values, self.dimension)

    def _samples(self, f: Var) -> Iterator[Sample]:
        value, slopes = self.evaluator.value, list[tuple[Term, Value]]()
        for term in self.terms:
            match term:
                case Op("minimises", (g, x)) if g is f:
                    slopes.append((x, self.origin))
                case Op("grad", (g, x)) if g is f:
                    slopes.append((x, value(term)))
                case Op("is_subgradient", (g, x, slope)) if g is f and slope.name[:1] != "#":
                    slopes.append((x, value(slope)))
                case Op("prox", (g, step, x)) if g is f:
                    slopes.append((term, times(ONE / value(step), minus(value(x), value(term)))))
                case Op("choose", (predicate,)) if f in predicate.free:
                    inner = predicate.args[-1]
                    if is_op(inner, "is_subgradient"):
                        slopes.append((inner.args[1], value(term)))
        for point, slope in slopes:
            height = self.evaluator.given(App(f, point))
            yield Sample(value(point), slope, ZERO if height is None else height)
        if not slopes:
            yield Sample(self.origin, self.origin, ZERO)
