"""Close a branch: by one identity where possible, and by cases on the parameters elsewhere."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain, combinations

from verify.deadline import Deadline
from verify.kernel.branch import Branch
from verify.kernel.certificate import (
    Cases,
    Certificate,
    Clash,
    Contradiction,
    Given,
    Rewrite,
    Square,
    Sum,
)
from verify.kernel.lifting import Lifting
from verify.kernel.normal import normal
from verify.logic.terms import Num, Term, Var
from verify.logic.vocabulary.arithmetic import ZERO
from verify.prove.sdp.algebra import Poly, complexity, values_at, variables_of
from verify.prove.sdp.assembly import WrongSign, concluded
from verify.prove.sdp.bounds import Bound, number, over, times
from verify.prove.sdp.holes.estimate import hole_in
from verify.prove.sdp.holes.survey import Survey
from verify.prove.sdp.identities import Candidate, IdentitySearch
from verify.prove.sdp.parameters import Structure, choices
from verify.prove.sdp.problem import Equation, Problem, lifted
from verify.prove.sdp.program import is_linear, programme, relevant, with_products
from verify.prove.sdp.region import Region, Undecided
from verify.prove.sdp.roots import squared
from verify.prove.sdp.scaling import scalings
from verify.prove.sdp.solver import check_time

# Nested case splits. An edge costs one, and a split of the region's interior costs more.
MAX_DEPTH, INTERIOR_SPLIT = 12, 3


class Stuck(Exception):
    """Other approaches to the branch are futile: a part of it, or an equivalent, stays open."""


@dataclass(frozen=True, eq=False)
class Goal:
    """A branch to be closed. On an edge, `parameters` are those in which it is seen to be one."""

    branch: Branch
    rewrites: Mapping[Term, Term]
    deadline: Deadline
    depth: int = 0
    parameters: tuple[Term, ...] = ()
    survey: Survey | None = None

    def given(self, formula: Term, truth: bool, cost: int = 1) -> Goal:
        branch = self.branch.given(normal(formula), truth)
        return replace(self, branch=branch, depth=self.depth + cost)

    def close(self) -> Certificate | None:
        if self.branch.closed:
            return Clash()
        if self.depth > MAX_DEPTH:
            return None
        structure = Structure(self.rewrites)
        try:
            inherited = [Lifting(self.parameters, self.rewrites)] if self.parameters else []
            for lift in chain(inherited, choices([*self.branch.relations()], structure)):
                check_time(self.deadline)
                if found := self._close_lifted(lift, structure):
                    return found
        except Stuck:
            pass
        return None

    def _must_close(self) -> Certificate:
        if (found := self.close()) is None:
            raise Stuck
        return found

    def _split(self, formula: Term, *, first: bool) -> Certificate | None:
        """`first` is the truth value of the main case, which is the likelier to fail."""
        if self.branch.value(normal(formula)) is not None:
            return None
        closed = {truth: self.given(formula, truth)._must_close() for truth in (first, not first)}
        return Cases(formula, closed[True], closed[False])

    def _close_lifted(self, lift: Lifting, structure: Structure) -> Certificate | None:
        problem = lifted(self.branch, lift, structure, self.deadline)
        if isinstance(problem, Contradiction):
            return problem
        for equation in problem.equations:
            if found := self._eliminate(problem, equation):
                return found
        if problem.region.samples is None:
            found = self._without_interior(problem)
        else:
            found = self._by_squares(problem)
        if found is None and problem.undecided:
            return self._split_on_sign(problem, problem.undecided[0])
        return found

    def _split_on_sign(self, problem: Problem, factor: Poly) -> Certificate | None:
        weak = problem.region.sign(factor, strict=False)
        return self._split(problem.region.term(weak.poly if weak else factor) <= 0, first=False)

    def _eliminate(self, problem: Problem, equation: Equation) -> Certificate | None:
        """Solve an equation for a parameter that is linear in it, and rewrite that parameter."""
        region, poly = problem.region, equation.poly
        plain = replace(region, equations=()) if region.equations else region
        factors = [f for f, _ in poly.factor()[1] if not plain.sign(f, strict=True)]
        if not factors:
            positive = plain.signed(poly, strict=True)
            turn = number(-1 if positive.poly == poly else 1)
            return problem.closed_by(Sum((positive.proof, times(turn, equation.proof))))
        if not plain.never_zero(poly / factors[0]):
            return self._split_on_sign(problem, factors[0])
        factor = factors[0]
        if factor.total_degree() > 1 and variables_of([factor]) <= region.radicals.roots.keys():
            return None  # an inner root is better kept than written through the outer one
        slopes = {i: factor.derivative(i) for i, n in enumerate(factor.degrees()) if n == 1}
        for index in sorted(
            slopes, key=lambda i: (complexity(slopes[i]), isinstance(region.names[i], Var), -i)
        ):
            if plain.never_zero(slopes[index]):
                return self._rewrite(problem, plain, equation, index, factor)
        return None

    def _rewrite(
        self, problem: Problem, region: Region, equation: Equation, index: int, factor: Poly
    ) -> Certificate:
        slope = factor.derivative(index)
        rest, atom = slope * region.ring.gen(index) - factor, region.names[index]
        below = region.signed(slope, strict=True)
        rest = rest if below.poly == slope else -rest
        if slope.is_constant():
            value, goal = region.term(rest / below.poly), self
        else:
            value = region.term(rest) / region.term(below.poly)
            goal = self.given(region.term(below.poly) <= 0, False, 0)
        formula = normal(atom == value)
        rewrites = {**self.rewrites, atom: formula.args[1]}
        goal = replace(goal.given(formula, True, 0), rewrites=rewrites, parameters=())
        found: Certificate = Rewrite(formula, goal._must_close())
        if self.branch.value(formula) is not True:
            cofactor = equation.poly / factor * slope
            divisor = region.signed(cofactor, strict=True)
            turn = number(1 if divisor.poly == cofactor else -1)
            absurd = Sum((Given(formula), over(times(turn, equation.proof), divisor.proof)))
            found = Cases(formula, found, problem.closed_by(absurd, below.proof))
        if not slope.is_constant():  # its sign may rest on the parameter that is rewritten
            flat = region.term(below.poly) <= 0
            found = Cases(flat, problem.closed_by(Sum((Given(flat), below.proof))), found)
        return found

    def _without_interior(self, problem: Problem) -> Certificate | None:
        """The region is empty, or one of its inequalities can only hold as an equation."""
        region = problem.region
        weak = [bound for bound in region.reduced_bounds if not bound.strict]
        for bound, other in combinations(weak, 2):
            if bound.poly == -other.poly:
                return self._flatten(problem, bound, other)
        if absurd := region.absurdity():
            return concluded(problem, absurd, self.branch)
        for bound in weak:
            if not region.equations and (opposite := region.opposite(bound)):
                return self._flatten(problem, bound, opposite)
        for bound in region.reduced_bounds:
            factors = bound.poly.factor()[1]
            if sum(power for _, power in factors) > 1:
                for factor, _ in factors:
                    if not region.sign(factor, strict=True):
                        return self._split_on_sign(problem, factor)
        structure = Structure(self.rewrites)
        scalar = Branch(
            literal for literal in self.branch.relations() if structure.is_plain(literal[0])
        )
        plain = lifted(scalar, Lifting((), self.rewrites), structure, self.deadline)
        return plain if isinstance(plain, Contradiction) else self._by_squares(plain)

    def _flatten(self, problem: Problem, bound: Bound, opposite: Bound) -> Certificate | None:
        """p ≥ 0 and −p ≥ 0, so p = 0: otherwise p·(−p)·(1/p)² would not be negative."""
        term = problem.region.term(bound.poly)
        formula = normal(term == 0)
        if self.branch.value(formula):
            return None
        absurd = times(bound.proof, opposite.proof, Square(Num(1) / term))
        otherwise = problem.closed_by(absurd, Given(formula))
        return Cases(formula, self.given(formula, True, 0)._must_close(), otherwise)

    def _by_squares(self, problem: Problem) -> Certificate | None:
        if simplified := squared(problem):
            simpler, is_equivalent = simplified
            if simpler.region.samples is None:  # squaring has found further bounds
                return self._without_interior(simpler)
            if found := self._by_identity(relevant(with_products(simpler))):
                return found
            if is_equivalent and is_linear(simpler) and not problem.undecided:
                raise Stuck
        return self._by_identity(relevant(with_products(problem)))

    def _by_identity(self, problem: Problem) -> Certificate | None:
        if self.survey is None or hole_in(problem) is None:
            return self._by_any_identity(problem)
        found = self._by_any_identity(problem) if self.survey.is_in_steps else None
        return found or self.survey.measure(problem, self.branch, self.rewrites)

    def _by_any_identity(self, problem: Problem) -> Certificate | None:
        for scaled in scalings(problem):
            if (samples := scaled.region.samples) is None:
                continue
            if not (program := programme(scaled)).is_affordable:
                continue
            search = IdentitySearch(program, samples, self.deadline)
            if search.is_feasible:
                for candidate in search.candidates():
                    if found := self._with_edges(scaled, candidate):
                        return found
            for vector in search.vanishing_vectors():
                if found := self._split(vector == ZERO, first=True):
                    return found
        return None

    def _with_edges(self, problem: Problem, candidate: Candidate) -> Certificate | None:
        """Use the identity where its weights have the right signs, and search again elsewhere."""
        region, splits = problem.region, list[tuple[Term, bool, int]]()
        while True:
            try:
                absurd = candidate.identity.absurdity(region)
                break
            except WrongSign:
                return None
            except Undecided as open_sign:
                factor, strict = open_sign.factor, open_sign.strict
                if not (strict or candidate.last_resort):
                    return None
                factor = region.edge_of(factor) if strict else factor
                cost = 1 if candidate.whole or region.sign(factor, strict=False) else INTERIOR_SPLIT
                if values_at(factor, candidate.anchor[None])[0] < 0:
                    factor = -factor
                term = region.term(factor)
                formula = term <= 0 if strict else Num(0) <= term
                proof = times(number(-1 if strict else 1), Given(formula))
                region = region.given(Bound(factor, proof, strict))
                splits.append((formula, not strict, cost))
        goal, others = self, list[Certificate]()
        for formula, truth, cost in splits:
            is_edge = cost == 1 and not truth
            parameters = problem.lift.parameters if is_edge else ()
            other = replace(goal.given(formula, not truth, cost), parameters=parameters).close()
            if other is None:
                if is_edge:
                    raise Stuck
                return None
            others.append(other)
            goal = goal.given(formula, truth, 0)
        found: Certificate | None = concluded(problem, absurd, goal.branch)
        for (formula, truth, _), other in zip(splits[::-1], others[::-1], strict=True):
            if found:
                found = Cases(formula, found, other) if truth else Cases(formula, other, found)
        return found
