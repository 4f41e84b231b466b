"""From exact multipliers to the kernel's certificate."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from verify.kernel.branch import Branch
from verify.kernel.certificate import (
    Arithmetic,
    Contradiction,
    Product,
    Quotient,
    Signed,
    Square,
    Sum,
    Value,
)
from verify.models.rationals import rational
from verify.prove.sdp.algebra import (
    Array,
    Form,
    Poly,
    Table,
    as_term,
    complexity,
    linear_term,
    product,
    quotient,
    values_at,
)
from verify.prove.sdp.bounds import over, times
from verify.prove.sdp.faces import Face, Mask
from verify.prove.sdp.problem import Problem
from verify.prove.sdp.program import Program
from verify.prove.sdp.region import Region
from verify.prove.sdp.squares import WeightedSquare, decomposed
from verify.prove.simplex import Sign


class WrongSign(Exception):
    """A weight is negative on the region."""


@dataclass(frozen=True, eq=False)
class Identity:
    """Σ multipliers[c]·rows[c] + Σ squares = 0, exactly. No sign is proved yet."""

    program: Program
    multipliers: Form
    squares: tuple[WeightedSquare, ...]

    @staticmethod
    def on(face: Face) -> Identity | None:
        """The identity on a face that is one ray."""
        program, region = face.program, face.program.problem.region
        found = [(vector, c) for c in face.strict for vector in face.exact.values() if c in vector]
        if not found:
            return None
        vector, strict = found[0]
        upright = np.median(values_at(vector[strict], face.sampled.points)) > 0
        unit = abs(vector[strict].leading_coefficient()) * (1 if upright else -1)
        vector = {column: vector[column] / unit for column in sorted(vector)}
        squares = decomposed(program.matrix(vector), region)
        return None if squares is None else Identity(program, vector, tuple(squares))

    @cached_property
    def _weights(self) -> list[tuple[bool, list[Poly]]]:
        """For each weight: if its constant factor is positive, and the factors of odd power."""
        rows = self.program.rows
        weights = [c for column, c in self.multipliers.items() if rows[column].sign != Sign.ZERO]
        weights += [square.above * square.below for square in self.squares]
        factored = (weight.factor() for weight in weights)
        return [(c > 0, [factor for factor, n in factors if n % 2]) for c, factors in factored]

    @property
    def complexity(self) -> int:
        """The most terms in a factor whose sign matters."""
        return max((len(factor) for _, factors in self._weights for factor in factors), default=0)

    def holds_at(self, points: Array) -> Mask:
        """Where no weight is negative. Factors are evaluated one by one, which is more exact."""
        holds = np.ones(len(points), dtype=bool)
        for is_positive, factors in self._weights:
            monic = [factor / abs(factor.leading_coefficient()) for factor in factors]
            holds &= np.sign(Table(monic)(points)).prod(axis=1) != (-1 if is_positive else 1)
        return holds

    def absurdity(self, region: Region) -> Signed:
        """The sum, with every sign proved. Raises `Undecided` or `WrongSign`."""
        return Sum((*self._hypotheses(region), *self._squares(region)))

    def _hypotheses(self, region: Region) -> Iterator[Signed]:
        rows, multipliers = self.program.rows, self.multipliers
        strict = [column for column in multipliers if rows[column].sign is Sign.POSITIVE]
        strict.sort(key=lambda column: complexity(multipliers[column]))
        decisive = next((c for c in strict if region.never_zero(multipliers[c])), strict[0])
        for column, multiplier in multipliers.items():
            row = rows[column]
            if row.sign is Sign.ZERO:
                weight: Signed = Value(region.term(multiplier))
            else:
                weight = _positive(multiplier, region, strict=column == decisive)
            if row.hypotheses:
                yield Product((times(weight, row.scale), *row.hypotheses))

    def _squares(self, region: Region) -> Iterator[Signed]:
        basis = self.program.basis
        for square in self.squares:
            below = region.signed(square.below, strict=True)
            turn = 1 if below.poly == square.below else -1
            weight = over(_positive(square.above * turn, region, strict=False), below.proof)
            parts = [(c, basis[index].term) for index, c in square.combination.items()]
            squared = Square(linear_term(parts, region.names))
            if factor := basis[min(square.combination)].factor:
                yield Product((times(weight, factor.scale), *factor.hypotheses, squared))
            else:
                yield Product((weight, squared))


def _positive(poly: Poly, region: Region, *, strict: bool) -> Signed:
    bound = region.signed(poly, strict=strict)
    if bound.poly != poly:
        raise WrongSign
    return bound.proof


def concluded(
    problem: Problem, absurd: Signed, branch: Branch, fixed: Mapping[int, Fraction] | None = None
) -> Contradiction | None:
    """The contradiction from a positive sum that is zero where the parameters' equations hold.

    The parameters that are `fixed` will be replaced by those numbers.
    """
    if not problem.equations:
        return problem.closed_by(absurd)
    lift = problem.lift
    value, _ = Arithmetic(branch, lift).evaluate(absurd)
    numbers: dict[str | int, Any] = {index: rational(x) for index, x in (fixed or {}).items()}
    left, corrections = {m: c.subs(numbers) for m, c in value.terms.items()}, list[Signed]()
    left = {m: c for m, c in left.items() if not c.is_zero()}
    below = as_term(value.denominator, lift.parameters)
    while left:
        before = len(corrections)
        for equation in problem.equations:
            divided = {m: divmod(c, equation.poly) for m, c in left.items()}
            left = {m: rest for m, (_, rest) in divided.items() if not rest.is_zero()}
            if parts := [
                (-multiple, product(lift.atoms[n] for n in monomial))
                for monomial, (multiple, _) in divided.items()
                if not multiple.is_zero()
            ]:
                weight = quotient(linear_term(parts, lift.parameters), below)
                corrections.append(Product((Value(weight), equation.proof)))
        if len(corrections) == before:
            return None
    parts_so_far = absurd.parts if isinstance(absurd, Sum) else (absurd,)
    return problem.closed_by(Sum((*parts_so_far, *corrections)), *_divisors(absurd, {}))


def _divisors(expression: Signed, seen: dict[Signed, None]) -> Iterator[Signed]:
    if expression not in seen:
        seen[expression] = None
        match expression:
            case Sum(parts) | Product(parts):
                for part in parts:
                    yield from _divisors(part, seen)
            case Quotient(dividend, divisor):
                yield from (*_divisors(dividend, seen), *_divisors(divisor, seen), divisor)
