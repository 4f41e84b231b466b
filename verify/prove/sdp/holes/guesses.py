"""From an estimate in floating point to exact values that it may stand for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from verify.kernel.errors import KernelError
from verify.logic.terms import Term, Var
from verify.prove.sdp.algebra import Array
from verify.prove.sdp.holes.estimate import Estimate
from verify.prove.sdp.holes.extremal import Inexact, worst_case
from verify.prove.sdp.holes.formulas import formula, in_units
from verify.prove.sdp.holes.numerals import closed_forms
from verify.prove.sdp.holes.optimum import Optimum
from verify.prove.sdp.rounding import simplest
from verify.witness.evaluation import Evaluator, Undecided, Value, Witness

# Errors of the solver are estimates. The truth is taken to be within this many of them.
DOUBT = 3
# Points of each kind, inner and outer, to which a formula is fitted, for each of its parameters.
INNER, OUTER, MOST_PARAMETERS = 30, 20, 3
MORE_POINTS = 4  # times as many, if a case is too small to be seen
# Points of each case of a formula at which a witness has to attain it.
ATTAINED_AT = 2
# How far such a point may move on its way to simple fractions, relatively.
SIMPLIFYING = 0.01


@dataclass(frozen=True, eq=False)
class Guess:
    """Witnesses that attain it are looked for at the `points`."""

    estimate: Estimate
    value: Term
    points: Sequence[Array]

    def settings(self) -> Iterator[dict[Term, Value]]:
        """Exact values near each point for the parameters other than the hole."""
        problem = self.estimate.problem
        for point in self.points:
            setting: dict[Term, Value] = {}
            for index, atom in enumerate(problem.lift.parameters):
                if index != self.estimate.hole and atom.free:
                    near = simplest(point[index], SIMPLIFYING * abs(point[index]))
                    setting[atom] = Fraction(1) if index in problem.units else near
            yield setting

    def worst_case(self, setting: dict[Term, Value]) -> tuple[dict[Term, Value], int] | None:
        """The values of the atoms and their dimension, if they are recognised."""
        optimum, evaluator = self.estimate, Evaluator(Witness({}))
        if not isinstance(optimum, Optimum):
            return None
        try:
            for atom, value in setting.items():
                evaluator.set(atom, value)
            atoms = list(optimum.problem.lift.parameters)
            atoms[optimum.hole] = self.value
            exact = [evaluator.value(atom) for atom in atoms]
            there = optimum.at(np.array([[*map(float, exact)]])) if optimum.variables else optimum
            return worst_case(there, exact) if there else None
        except (Inexact, Undecided, KernelError, np.linalg.LinAlgError):
            return None


def guesses(estimate: Estimate, numbers: Set[Var]) -> Iterator[Guess]:
    """A formula is looked for only if it could be in these numbers."""
    names = estimate.problem.region.names
    formulas = any(names[index].free <= numbers for index in estimate.variables)
    errors, values = DOUBT * estimate.errors, estimate.values
    best, samples = int(errors.argmin()), estimate.search.samples
    if (abs(values - values[best]) <= errors + errors[best]).all():
        field = estimate.search.reducer.field
        for number in closed_forms(float(values[best]), float(errors[best]), field):
            yield Guess(estimate, in_units(estimate, number), [estimate.points[0]])
    elif formulas and (count := len(estimate.variables)) <= MOST_PARAMETERS:
        for size in (count, MORE_POINTS * count):
            points = np.concatenate([samples.inner[: INNER * size], samples.outer[: OUTER * size]])
            if (wider := estimate.at(points)) and (found := formula(wider)):
                chosen = [point for _, own in found[1] for point in own[:ATTAINED_AT]]
                yield Guess(estimate, found[0], chosen)
                return
