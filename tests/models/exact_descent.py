"""Stochastic gradient descent on a regularised linear predictor, with exact laws.

The cost of example i is λ/2·‖w‖² + profile(yⁱ·⟨w, xⁱ⟩). Each step draws an example uniformly.
The law after t steps has up to mᵗ atoms; `chains` simulates what is too large for that.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial

from verify.logic.sorts import REAL, VEC, Dist, Fun
from verify.logic.terms import Lam, Term, Var
from verify.logic.vocabulary.arithmetic import dot, norm
from verify.logic.vocabulary.functions import squared_hinge
from verify.logic.vocabulary.probability import average
from verify.models import markov, measures, vectors
from verify.models.vectors import Vector
from verify.witness.evaluation import Evaluator, Formula, Law, Value, Witness, laws
from verify.witness.evaluation.classes import shape


@dataclass(frozen=True)
class Descent:
    examples: tuple[tuple[Vector, int], ...]  # each xⁱ with its label yⁱ = ±1
    regularisation: Fraction
    rate: Fraction
    loss: Callable[[Term], Term] = squared_hinge

    @property
    def origin(self) -> Vector:
        return vectors.zero(len(self.examples[0][0]))

    @cached_property
    def _costs(self) -> list[Value]:
        """The cost of each example, as the kernel evaluates and differentiates it."""
        cost, w, normal = Var("cost", Fun(VEC, REAL)), Var("w", VEC), Var("normal", VEC)
        term = Lam(w, self.regularisation / 2 * norm(w) ** 2 + self.loss(dot(normal, w)))
        formulas = (Formula(term, {normal: vectors.scaled(y, x)}) for x, y in self.examples)
        return [Evaluator(Witness({cost: f}, len(self.origin))).value(cost) for f in formulas]

    def cost(self, w: Vector) -> Value:
        """The mean cost of the examples."""
        return sum(cost(w) for cost in self._costs) / len(self._costs)

    def update(self, example: int, w: Vector) -> Vector:
        """The step on one example, counted from 0."""
        return vectors.minus(w, vectors.scaled(self.rate, shape(self._costs[example]).gradient(w)))

    def step(self, law: Law) -> Law:
        count = len(self.examples)
        images = (laws.push(law, partial(self.update, example)) for example in range(count))
        return measures.mixture((image, Fraction(1, count)) for image in images)

    def law(self, steps: int, start: Vector | None = None) -> Law:
        law = laws.dirac(start or self.origin)
        for _ in range(steps):
            law = self.step(law)
        return law

    def stationary_law(self, atoms: int = markov.ENCLOSED_ATOMS) -> Law:
        """Exact if descent from 0 reaches it; else its atoms are boxes, at most this many."""
        exact = markov.settled(self.step, laws.dirac(self.origin))
        return exact or markov.enclosure(self.step, self.origin, atoms)

    def averaged(self, machines: int, steps: int) -> Law:
        """The law of the mean of independent runs from 0."""
        one = Var("D", Dist(VEC))
        evaluator = Evaluator(Witness({one: self.law(steps)}, len(self.origin)))
        law: Law = evaluator.value(average(one, machines))
        return law
