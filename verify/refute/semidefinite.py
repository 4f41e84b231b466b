"""Search in all dimensions at once: sample the parameters, solve for a Gram matrix, round it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np
from flint import fmpq

from verify.logic.sorts import REAL, VEC
from verify.logic.terms import Term, Var, conjuncts, is_op, subterms
from verify.models.linear import affine, excess
from verify.refute import numbers
from verify.refute.conic import Programme, Solution
from verify.refute.formulas import Unsupported
from verify.refute.genes import MODERATE, Gene, Genome
from verify.refute.gram import Linearisation
from verify.refute.judge import Judge
from verify.refute.placement import plan
from verify.refute.problem import Problem
from verify.refute.program import HOPELESS, Program, Score
from verify.refute.rounding import rounded_gram, rounded_vectors
from verify.refute.sampling import explore
from verify.witness.evaluation.values import Witness

# The solver's own accuracy. A smaller violation is noise, and is left to the exact searches.
NOISE = 2e-8
# Bounds on the scaled trace. Some witnesses are large, but a large bound costs accuracy.
TRACE_BOUNDS = (10.0, 10.0, 1e3, 1e6)
# Times that the tangents of the roots are moved to the last solution.
TANGENT_MOVES = 2
# Candidates with square roots go straight to the kernel, which is slow to reject them.
EXACT_TRIES = 2
# Beyond this many vectors one programme takes longer than a claim is given.
MAX_VECTORS = 64
# Seeds the choice of branches, guesses and the bound on the trace.
_CASES = Gene(options=2**30, shared=False)


class Search:
    """For a problem without functions or sets."""

    def __init__(self, problem: Problem, judge: Judge) -> None:
        self._problem, self._judge = problem, judge
        if not 0 < sum(v.sort == VEC for v in problem.unknowns) <= MAX_VECTORS:
            raise Unsupported("no vectors, or too many")
        target = [] if problem.target is None else conjuncts(problem.target)
        formulas = [(f, False) for f in problem.constraints] + [(f, True) for f in target]
        self._parameters = _parameters(problem)
        known = frozenset(self._parameters)
        self._formulas = [(f, is_target) for f, is_target in formulas if not f.free <= known]
        region = tuple(f for f, _ in formulas if f.free <= known)
        self._region = Program(
            Problem(self._parameters, {}, (), region, None, (), problem.witness), 1
        )
        self._programs: dict[tuple[object, ...], Program] = {}
        self._solved: set[int] = set()

    def run(self, tries: int) -> Witness | None:
        genes = [*self._region.genes, _CASES]
        with np.errstate(all="ignore"):
            return explore(genes, self._attempt, self._judge, tries, (1, MODERATE, 1, 4))

    def _attempt(self, genome: Genome) -> Score | Witness:
        if (score := self._region.score(genome)) is not self._region.solved:
            return score
        values = self._region.values(genome)
        try:
            result = self._at({v: values[v] for v in self._parameters}, Random(int(genome[-1].p)))
        except (ArithmeticError, KeyError, np.linalg.LinAlgError):
            result = HOPELESS
        return Score(score.met, result) if isinstance(result, float) else result

    def _at(self, parameters: dict[Var, fmpq], random: Random) -> float | Witness:
        atoms = [(atom, t) for formula, t in self._formulas for atom in _branch(formula, random)]
        equations = tuple(atom for atom, _ in atoms if is_op(atom, "eq"))
        given: dict[Term, float] = {v: float(value) for v, value in parameters.items()}
        definitions = self._definitions(equations)
        linear = Linearisation(atoms, given, definitions, random)
        size = random.choice(TRACE_BOUNDS)
        if (solved := self._violation(linear, size)) is None:
            return HOPELESS
        programme, best = solved
        may_tie = not any(row.is_target and row.relation == "lt" for row in programme.rows)
        if best.slack < (-NOISE if may_tie else NOISE):
            return best.slack if best.slack < -NOISE else HOPELESS
        points = [solution.point for solution in programme.interior(best.slack)]
        for point in points:
            for dimension, values in rounded_vectors(linear, programme, point):
                if self._judge.deadline.passed:
                    return HOPELESS
                program = self._program(equations, dimension)
                genome = program.genome_of({**values, **parameters})
                if program.solves(genome):
                    return self._judge.submit(program, genome) or HOPELESS
        fixed = {v: numbers.fraction(value) for v, value in parameters.items()}
        for point in points:
            for dimension, values in islice(rounded_gram(linear, programme, point), EXACT_TRIES):
                found = self._judge.submit_values(
                    self._problem, values | fixed, definitions, dimension
                )
                if found is not None:
                    return found
        return HOPELESS

    def _violation(self, linear: Linearisation, size: float) -> tuple[Programme, Solution] | None:
        """None if the solver fails, or if it has had the same programme before."""
        programme = Programme(linear, size, self._judge.deadline)
        key = hash((programme.homogeneous or size, *(r.form.tobytes() for r in programme.rows)))
        if key in self._solved:
            return None
        self._solved.add(key)
        best = programme.violation()
        for _ in range(TANGENT_MOVES if linear.propped else 0):
            if best is None or best.slack > NOISE:
                break
            for root in linear.propped:
                root.guess = math.sqrt(max(float(root.square @ best.point), 0.0)) or root.guess
            programme = Programme(linear, size, self._judge.deadline)
            best = programme.violation()
        return None if best is None else (programme, best)

    def _definitions(self, equations: Sequence[Term]) -> dict[Var, Term]:
        between_vectors = tuple(e for e in equations if e.args[0].sort == VEC)
        vectors = tuple(v for v in self._problem.unknowns if v.sort == VEC)
        system = replace(self._problem, unknowns=vectors, constraints=between_vectors, target=None)
        return {p.unknown: p.definition for p in plan(system, ["eq"]) if p.definition is not None}

    def _program(self, equations: tuple[Term, ...], dimension: int) -> Program:
        """Evaluates exactly, and repairs the equations that rounding has broken."""
        key = (dimension, frozenset(equations))
        if key not in self._programs:
            self._programs[key] = Program(self._problem.given(*equations), dimension, literal=True)
        return self._programs[key]


def _parameters(problem: Problem) -> tuple[Var, ...]:
    """The numbers that are sampled: all but those in which the constraints are jointly linear."""
    inside = subterms(*problem.formulas, into=lambda part: is_op(part, "and", "or"))
    atoms = [part for part in inside if not is_op(part, "and", "or")]
    moving = {v for v in problem.unknowns if v.sort == VEC} | problem.levels
    for v in reversed(problem.unknowns):
        if v in moving or v in problem.integers:
            continue
        mine = [atom for atom in atoms if v in atom.free]
        comparisons = (is_op(a, "le", "lt", "eq", "ne") and a.args[0].sort == REAL for a in mine)
        if all(comparisons) and any(atom.free & moving for atom in mine):
            parts = (affine(excess(atom), v) for atom in mine)
            if all(part is not None and not part[0].free for part in parts):
                moving.add(v)
    return tuple(v for v in problem.unknowns if v not in moving)


def _branch(formula: Term, random: Random) -> Iterator[Term]:
    """Atoms that together imply the formula."""
    if is_op(formula, "and"):
        for part in formula.args:
            yield from _branch(part, random)
    elif is_op(formula, "or"):
        yield from _branch(random.choice(formula.args), random)
    elif is_op(formula, "ne"):
        left, right = random.sample(formula.args, 2)
        yield left < right
    else:
        yield formula
