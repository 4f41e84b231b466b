"""Check that the values of a witness are of their sorts, and turn them into working values."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from fractions import Fraction

from verify.kernel.errors import KernelError, Undecided, require
from verify.kernel.numbers import Number, Real, Surd, surd
from verify.logic.sorts import BOOL, REAL, VEC, Sort
from verify.logic.terms import Term, Var
from verify.witness.evaluation import laws, operations
from verify.witness.evaluation.forms import Form
from verify.witness.evaluation.interpolation import Polytope, Sampled
from verify.witness.evaluation.scopes import Lookup, Scope, World, within_limits
from verify.witness.evaluation.values import (
    FiniteSpace,
    Formula,
    Hull,
    Interpolant,
    Law,
    Pair,
    Point,
    Sample,
    Table,
    Value,
)

MAX_DIMENSION = 1000  # the analysis of a formula is cubic in it


def check_sorts(dimension: int, spaces: Mapping[Sort, FiniteSpace | Sort]) -> None:
    require(
        type(dimension) is int and 1 <= dimension <= MAX_DIMENSION,
        f"the dimension has to be from 1 to {MAX_DIMENSION}",
    )
    for sort, space in spaces.items():
        require(isinstance(sort, Sort) and sort.kind in ("Space", "Set"), "this sort is not free")
        if isinstance(space, FiniteSpace):
            require(_is_metric(space.distances), f"the distances of {sort} are not a metric")
        else:
            require(type(space) is Sort and space in (REAL, VEC), f"{sort} cannot stand for that")


def _is_metric(d: tuple[tuple[Fraction, ...], ...]) -> bool:
    if not (type(d) is tuple and d and all(type(row) is tuple and len(row) == len(d) for row in d)):
        return False
    indices = range(len(d))
    return (
        all(type(entry) in (int, Fraction) for row in d for entry in row)
        and all(d[i][i] == 0 for i in indices)
        and all(d[i][j] == d[j][i] > 0 for i, j in itertools.combinations(indices, 2))
        and all(d[i][k] <= d[i][j] + d[j][k] for i, j, k in itertools.permutations(indices, 3))
    )


class Loader:
    """If `lenient`, it also takes enclosures, and functions that an evaluator has returned."""

    def __init__(self, world: World, *, lenient: bool) -> None:
        self.world, self.lenient = world, lenient
        # A formula has its own variables, so what is known about the claim's does not apply in it.
        self._closed = World(world.dimension, world.spaces, operations.compute, world.effort)

    def variables(self, values: Mapping[Var, Value]) -> dict[Term, Value]:
        require(all(isinstance(variable, Var) for variable in values), "a key is no variable")
        return {variable: self.load(value, variable.sort) for variable, value in values.items()}

    def load(self, value: Value, sort: Sort) -> Value:
        sort = self.world.resolve(sort)
        if type(value) is Formula:
            return self._formula(value, sort)
        if sort == REAL:
            return self._number(value)
        match sort.kind, value:
            case "Vec", tuple() if len(value) == self.world.dimension:
                return tuple([self.load(entry, REAL) for entry in value])
            case "Bool", bool():
                return value
            case "Pair", Pair(first, second):
                return Pair(self.load(first, sort.parts[0]), self.load(second, sort.parts[1]))
            case "Space" | "Set", Point(FiniteSpace() as space, int(index)):
                if space == self.world.spaces.get(sort) and 0 <= index < len(space.distances):
                    return value
            case "Dist", Law(atoms):
                return self._law(_pairs(atoms), sort.parts[0])
            case "Fun", _:
                return self._function(value, *sort.parts)
        raise KernelError(f"a value of the witness is not a {sort}")

    def _number(self, value: Value) -> Number:
        if type(value) is Fraction:
            return value
        if type(value) is int:
            return Fraction(value)
        if type(value) is Surd:
            roots = _pairs(value.roots)
            if all(type(a) is int and a > 0 and type(c) is Fraction for a, c in roots):
                return surd(roots)
        elif self.lenient and isinstance(value, Real) and not isinstance(value, Form):
            return value
        raise KernelError(f"a {type(value).__name__} is not an exact number")

    def _formula(self, formula: Formula, sort: Sort) -> Value:
        term = formula.term
        fits = isinstance(term, Term) and self.world.resolve(term.sort) == sort
        require(fits, f"a formula of the witness is not a {sort}")
        require(term.free <= formula.values.keys(), "a formula has a variable without a value")
        with within_limits():
            return Scope(self._closed, self.variables(formula.values)).value(term)

    def _law(self, atoms: tuple[tuple[Value, Value], ...], sort: Sort) -> Law:
        weights = [weight for _, weight in atoms]
        require(
            all(type(w) in (int, Fraction) and w >= 0 for w in weights) and sum(weights) == 1,
            "the weights of a law have to be fractions that are not negative and add up to 1",
        )
        return laws.law((self.load(point, sort), Fraction(weight)) for point, weight in atoms)

    def _function(self, value: Value, domain: Sort, result: Sort) -> Value:
        match value:
            case Table(entries, default):
                rows = [(self.load(x, domain), self.load(y, result)) for x, y in _pairs(entries)]
                return Lookup(rows, self.load(default, result))
            case Interpolant(tuple(samples)) if domain in (REAL, VEC) and result == REAL:
                stated = (value.convexity, value.smoothness, value.lipschitz)
                constants = (None if c is None else self._number(c) for c in stated)
                loaded = tuple(self._sample(sample, domain) for sample in samples)
                try:
                    return Sampled(Interpolant(loaded, *constants))
                except Undecided as doubt:
                    raise KernelError("the interpolation data is not exact enough") from doubt
            case Hull(tuple(corners)) if domain in (REAL, VEC) and result == BOOL:
                return Polytope(Hull(tuple(self.load(corner, domain) for corner in corners)))
        if self.lenient and callable(value) and not isinstance(value, Term):
            return value
        raise KernelError(f"a value of the witness is not a function from {domain} to {result}")

    def _sample(self, sample: Value, sort: Sort) -> Sample:
        require(type(sample) is Sample, "interpolation data holds something that is not a sample")
        point, gradient = self.load(sample.point, sort), self.load(sample.gradient, sort)
        return Sample(point, gradient, self.load(sample.value, REAL))


def _pairs(rows: Value) -> tuple[tuple[Value, Value], ...]:
    require(
        type(rows) is tuple and all(type(row) is tuple and len(row) == 2 for row in rows),
        "a value of the witness should hold a tuple of pairs",
    )
    return tuple(rows)
