"""A problem compiled to straight-line code that builds a candidate from genes and scores it."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from flint import fmpq

from verify.logic.sorts import REAL, VEC
from verify.logic.terms import App, Num, Term, Var, is_op
from verify.models.functions import model
from verify.models.linear import RELATIONS
from verify.models.rationals import rational
from verify.models.vectors import Vector, axis, onto
from verify.refute import numbers, shapes
from verify.refute.formulas import Unsupported, bottom_up, polarised, summands
from verify.refute.genes import Gene, Genome
from verify.refute.numbers import ZERO, Number
from verify.refute.placement import Placement, place_number, plan
from verify.refute.problem import Problem
from verify.refute.shapes import HalfSpace
from verify.witness.evaluation.values import Value

# Margins are logarithms of ratios. These stand below all of them: where one side is empty, and
# where nothing says which way to go (an exact tie is usually a degenerate case, and a dead end).
ONE_SIDED, HOPELESS = -1e6, -1e9
# Proposing a genome takes about as long as this many steps.
OVERHEAD = 12
_ORACLES: dict[str, Callable[..., Any]] = {
    "grad": shapes.gradient,
    "argmin": shapes.minimiser,
    "prox": shapes.prox,
    "project": HalfSpace.project,
}


class Score(NamedTuple):
    """How many formulas hold before the first that fails, and how near that one is to holding."""

    met: int
    margin: float


class Program:
    """With `literal`, a gene is the value of its unknown unless an equation determines that.

    Otherwise it is a position between the bounds on the unknown, so that a candidate on the edge
    of the region stays there when other genes change.
    """

    def __init__(self, problem: Problem, dimension: int, *, literal: bool = False) -> None:
        self.problem, self.dimension, self.literal = problem, dimension, literal
        self.genes: list[Gene] = []
        self.trusts_ties = True  # whether balls that overlap count as equal
        self._steps: list[tuple[Callable[..., Any], tuple[int, ...]]] = []
        self._slots: dict[Term, int] = {}
        self._genes_of: dict[Term, slice] = {}
        self._genome: Genome = []
        placements = plan(problem, ["eq"] if literal else RELATIONS)
        self._placements = {placement.unknown: placement for placement in placements}
        self._checks = [self._formula(formula) for formula in problem.formulas]
        for term in (*problem.unknowns, *problem.functions, *problem.sets, *problem.reported):
            self._slot(term)
        self.solved = Score(len(self._checks), 0.0)

    @property
    def size(self) -> int:
        return OVERHEAD + len(self._steps) * self.dimension

    def variant(self, dimension: int, *, literal: bool) -> Program:
        program = Program(self.problem, dimension, literal=literal)
        program.trusts_ties = self.trusts_ties
        return program

    def genome_of(self, parts: Mapping[Any, Number | Sequence[Number]]) -> Genome:
        """The genome with these genes for each term, less those of higher dimensions."""
        genome = [gene.plain for gene in self.genes]
        for owner, place in self._genes_of.items():
            if (part := parts.get(owner)) is not None:
                genes = part if isinstance(part, Sequence) else [part]
                genome[place] = map(numbers.centre, genes[: place.stop - place.start])
        return genome

    def adopted(self, other: Program, genome: Genome) -> Genome:
        """The genome that is most like one of a variant in at least as many dimensions."""
        parts: dict[Term, Any] = {owner: genome[place] for owner, place in other._genes_of.items()}
        if self.literal:
            values = other.values(genome)
            parts.update({v: values[v] for v in self.problem.unknowns if v in values})
        return self.genome_of(parts)

    def solves(self, genome: Genome) -> bool:
        return self.score(genome) is self.solved

    def score(self, genome: Genome) -> Score:
        self._genome = genome
        values: list[Any] = []
        push, read = values.append, values.__getitem__
        for met, check in enumerate(self._checks):
            try:
                for function, arguments in self._steps[len(values) : check + 1]:
                    push(function(*map(read, arguments)))
            except ArithmeticError:
                return Score(met, HOPELESS)
            if values[check] is not True:
                return Score(met, values[check])
        return self.solved

    def values(self, genome: Genome) -> dict[Term, Any]:
        """The value of every term of the problem that has one."""
        self._genome = genome
        values: dict[int, Any] = {}
        for slot, (function, arguments) in enumerate(self._steps):
            with suppress(ArithmeticError, KeyError):
                values[slot] = function(*[values[argument] for argument in arguments])
        return {term: values[slot] for term, slot in self._slots.items() if slot in values}

    def candidate(self, genome: Genome) -> tuple[dict[Term, Value], dict[Var, Term]]:
        """Values as the kernel takes them, and the definitions of the irrational unknowns."""
        problem, values = self.problem, self.values(genome)
        found: dict[Term, Value] = {
            f: model((values[f], axis(self.dimension))) for f in problem.functions
        }
        found.update({C: values[C].formula() for C in problem.sets})
        definitions = {}
        for v, placement in self._placements.items():
            if placement.definition is None or numbers.is_rational(values[v]):
                found[v] = numbers.exported(values[v])
            else:
                definitions[v] = placement.definition
        for term in problem.reported:
            if term in values and numbers.is_rational(values[term]):
                found[term] = numbers.exported(values[term])
        return found, definitions

    def _emit(self, function: Callable[..., Any], *arguments: int) -> int:
        self._steps.append((function, arguments))
        return len(self._steps) - 1

    def _constant(self, value: object) -> int:
        return self._emit(lambda: value)

    def _read(self, genes: Sequence[Gene], owner: Term) -> int:
        place = slice(len(self.genes), len(self.genes) + len(genes))
        self.genes += genes
        self._genes_of[owner] = place
        return self._emit(lambda: tuple(self._genome[place]))

    def _slot(self, term: Term) -> int:
        return bottom_up(term, self._slots, self._compile)

    def _compile(self, term: Term) -> int:
        if isinstance(term, Num):
            return self._constant(rational(term.value))
        if isinstance(term, Var):
            return self._variable(term)
        if is_op(term, "zero"):
            return self._constant((ZERO,) * self.dimension)
        if is_op(term, "ite"):
            test, branches = self._formula(polarised(term.args[0])), map(self._slot, term.args[1:])
            return self._emit(lambda holds, a, b: a if holds is True else b, test, *branches)
        if is_op(term, "pow") and is_op(term.args[0], "norm") and term.args[1] is Num(2):
            term = term.args[0].args[0]
            table = numbers.ON_VECTORS if term.sort == VEC else numbers.ON_NUMBERS
            return self._emit(table["dot"], self._slots[term], self._slots[term])
        arguments = [self._slots[arg] for arg in term.args]
        if isinstance(term, App):
            return self._emit(shapes.value, *arguments)
        if term.name == "subgrad":
            return self._emit(
                lambda f, x, g: shapes.gradient(f, x, *g), *arguments, self._read([Gene()], term)
            )
        table = numbers.ON_VECTORS if any(a.sort == VEC for a in term.args) else numbers.ON_NUMBERS
        if (function := _ORACLES.get(term.name) or table.get(term.name)) is None:
            raise Unsupported(term.name)
        return self._emit(function, *arguments)

    def _variable(self, variable: Var) -> int:
        if variable in self.problem.functions:
            assumed = self.problem.functions[variable]
            constants = [
                self._constant(c) if c is None else self._slot(c) for c in assumed.constants
            ]
            genes = self._read(shapes.genes_of(assumed, self.dimension), variable)
            return self._emit(partial(shapes.member, assumed), genes, *constants)
        if variable not in self._placements:
            genes = self._read([Gene()] * (self.dimension + 1), variable)
            return self._emit(lambda g: HalfSpace(g[1:], g[0]), genes)
        return self._unknown(self._placements[variable])

    def _unknown(self, placement: Placement) -> int:
        unknown, bounds = placement.unknown, placement.bounds
        if placement.definition is not None:
            return self._slot(placement.definition)
        parts = [self._slot(part) for bound in bounds for part in (bound.slope, bound.offset)]
        genes = self._read([Gene()] * (1 if unknown.sort == REAL else self.dimension), unknown)
        if unknown.sort == VEC:
            return self._emit(_on_planes, genes, *parts) if parts else genes
        whole, strict = unknown in self.problem.integers, [b.relation == "lt" for b in bounds]
        return self._emit(lambda g, *v: place_number(g[0], whole, strict, v), genes, *parts)

    def _formula(self, formula: Term) -> int:
        """The value of a formula is True, or else its margin."""
        if is_op(formula, "and", "true"):
            return self._emit(_all, *map(self._formula, formula.args))
        if is_op(formula, "or", "false"):
            return self._emit(_any, *map(self._formula, formula.args))
        if is_op(formula, "integer", "not"):
            wanted = formula.name == "integer"
            value = self._slot(formula.args[0] if wanted else formula.args[0].args[0])
            return self._emit(lambda x: _is_whole(x) == wanted or HOPELESS, value)
        left, right = formula.args
        if left.sort == VEC:
            return self._emit(self._same, self._slot(left), self._slot(right))
        signs, parts = zip(*summands(right), *summands(left, -1), strict=True)
        return self._emit(partial(self._compare, formula.name, signs), *map(self._slot, parts))

    def _same(self, u: Vector, v: Vector) -> float:
        return _all(*(self._compare("eq", (1, -1), a, b) for a, b in zip(u, v, strict=True)))

    def _compare(self, relation: str, signs: Sequence[int], *parts: Number) -> float:
        above = below = ZERO
        for sign, part in zip(signs, parts, strict=True):
            if (part > 0) == (sign > 0):
                above += abs(part)
            else:
                below += abs(part)
        if above > below:
            return relation != "eq" or _margin(below, above)
        if above < below:
            return relation == "ne" or _margin(above, below)
        return (relation in ("le", "eq") and (self.trusts_ties or above == below)) or HOPELESS


def _on_planes(start: Vector, *values: Number) -> Vector:
    return onto(start, zip(values[::2], values[1::2], strict=True))


def _is_whole(value: Number) -> bool:
    return isinstance(value, fmpq) and value.q == 1


def _all(*values: float) -> float:
    failed = [value for value in values if value is not True]
    return sum(failed) if failed else True


def _any(*values: float) -> float:
    return any(value is True for value in values) or max(values, default=HOPELESS)


def _margin(small: Number, large: Number) -> float:
    """log(small/large), accurate where the two are close."""
    gap = float((large - small) / large)
    if gap < 1 / 2:
        return math.log1p(-gap)
    if small > 0:
        return max(ONE_SIDED / 2, float(numbers.logarithm(small / large)))
    return ONE_SIDED - max(ONE_SIDED / 2, min(-ONE_SIDED, float(numbers.logarithm(large))))
