"""The concrete functions and sets that are tried. Most worst cases are among them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

from flint import fmpq

from verify.logic.sorts import VEC
from verify.logic.terms import Lam, Term, Var, as_term
from verify.logic.vocabulary.arithmetic import dot, norm
from verify.logic.vocabulary.functions import huber
from verify.models.ranges import between
from verify.models.vectors import Vector, inner, minus, scaled
from verify.refute import numbers
from verify.refute.genes import Gene
from verify.refute.numbers import ONE, ZERO, Number, Undefined, exported
from verify.refute.problem import FunctionClass
from verify.witness.evaluation.values import Formula, Value

QUADRATIC, HUBER, ABSOLUTE = range(3)
_W = Var("w", VEC)


@dataclass(frozen=True, slots=True)
class Shape:
    """Σ curvatures[i]·tᵢ²/2 + slope·t₁ + rise·bend(t₁) + level, where t = x − centre.

    The bend is |t| less a constant outside ±width, and a parabola inside: Huber's function.
    """

    curvatures: Vector
    centre: Vector
    slope: Number
    rise: Number
    width: Number
    level: Number

    def __call__(self, x: Vector) -> Number:
        t = minus(x, self.centre)
        value = sum(a * part * part for a, part in zip(self.curvatures, t, strict=True)) / 2
        size = abs(t[0])
        bend = size * size / (2 * self.width) if size < self.width else size - self.width / 2
        return value + self.slope * t[0] + self.rise * bend + self.level

    def gradient(self, x: Vector, choice: fmpq = ZERO) -> Vector:
        """At a kink, `choice` picks the subgradient."""
        t = minus(x, self.centre)
        first, *rest = (a * part for a, part in zip(self.curvatures, t, strict=True))
        if abs(t[0]) < self.width:
            bend = t[0] / self.width
        else:
            bend = ONE if t[0] > 0 else -ONE if t[0] < 0 else max(-ONE, min(ONE, choice))
        return first + self.slope + self.rise * bend, *rest

    def minimiser(self) -> Vector:
        return self.centre[0] + self._balance(self.curvatures[0], -self.slope), *self.centre[1:]

    def prox(self, step: Number, x: Vector) -> Vector:
        if not step > 0:
            raise Undefined
        t = minus(x, self.centre)
        moved = [part / (1 + step * a) for a, part in zip(self.curvatures, t, strict=True)]
        moved[0] = self._balance(self.curvatures[0] + 1 / step, t[0] / step - self.slope)
        return tuple(map(add, self.centre, moved))

    def _balance(self, curvature: Number, pull: Number) -> Number:
        """The t at which curvature·t + rise·bend′(t) = pull."""
        if pull == 0:
            return ZERO
        if abs(pull) <= (limit := self.rise + curvature * self.width):
            return self.width * pull / limit
        return (pull - self.rise if pull > 0 else pull + self.rise) / curvature

    def formula(self) -> Formula:
        names: dict[Var, Value] = {}

        def named(name: str, vector: Vector) -> Var:
            names[Var(name, VEC)] = exported(vector)
            return Var(name, VEC)

        t = _W - named("centre", self.centre) if any(self.centre) else _W
        size = len(self.centre)

        def along(axis: int) -> Term:
            return dot(named(f"e{axis + 1}", tuple(fmpq(k == axis) for k in range(size))), t)

        least = min(self.curvatures, key=abs)
        parts = _times(least / 2, norm(t) ** 2)
        for axis, curvature in enumerate(self.curvatures):
            if curvature != least:
                parts += _times((curvature - least) / 2, along(axis) ** 2)
        if self.rise:
            distance = along(0)
            if self.width:
                ratio = distance if self.width == 1 else distance / _number(self.width)
                parts += _times(self.rise * self.width, huber(ratio))
            else:
                parts += _times(self.rise, norm(t) if size == 1 else abs(distance))
        if self.slope:
            parts += _times(self.slope, along(0))
        if self.level or not parts:
            parts.append(_number(self.level))
        body = reduce(add, parts)
        return Formula(Lam(_W, body), {v: value for v, value in names.items() if v in body.free})


def _number(value: Number) -> Term:
    return as_term(numbers.fraction(value))


def _times(factor: Number, term: Term) -> list[Term]:
    return [] if factor == 0 else [term if factor == 1 else _number(factor) * term]


def shape_genes(assumed: FunctionClass, dimension: int) -> list[Gene]:
    kinks = assumed.smoothness is None and not assumed.differentiable
    rare = Gene(rare=True)
    flip = Gene(options=2 if assumed.convexity is None and not assumed.has_minimiser else 1)
    return [Gene(options=2 + kinks), flip, Gene(), rare, rare, rare, *[Gene(), rare] * dimension]


def shape(assumed: FunctionClass, genes: Sequence[fmpq], mu: Number, L: Number, G: Number) -> Shape:
    """The member of a class that the genes stand for. Absent constants are None."""
    kind, flip, width, slack, tilt, level, *rest = genes
    sizes, centre = rest[::2], tuple(rest[1::2])
    low: Number
    if mu is not None:
        low = numbers.simple(mu, 1)
    else:
        low = ZERO if assumed.has_minimiser else None if L is None else -numbers.simple(L, -1)
    high, G = (None if c is None else numbers.simple(c, -1) for c in (L, G))
    curvatures = [ZERO if G is not None else between(size, low, high) for size in sizes]
    slope = tilt if G is None else G * max(-ONE, min(ONE, tilt))
    if kind == QUADRATIC:
        return Shape(tuple(curvatures), centre, slope, ZERO, ZERO, level)
    curvatures[0] = ZERO if G is not None or low is None else low
    width = ZERO if kind == ABSOLUTE else abs(width) or ONE
    limits = [] if G is None else [G - abs(slope)]
    if high is not None:
        limits.append((high - curvatures[0]) * width)
    rise = min(limits) * (1 - between(slack, ZERO, ONE)) if limits else abs(sizes[0])
    if flip:
        curvatures[0], rise = -curvatures[0], -rise
    return Shape(tuple(curvatures), centre, slope, rise, width, level)


@dataclass(frozen=True, slots=True)
class HalfSpace:
    """The points w with ⟨normal, w⟩ ≤ limit."""

    normal: Vector
    limit: Number

    def project(self, x: Vector) -> Vector:
        beyond = max(ZERO, inner(self.normal, x) - self.limit)
        step = beyond / inner(self.normal, self.normal)
        return minus(x, scaled(step, self.normal))

    def formula(self) -> Formula:
        normal = Var("normal", VEC)
        inside = dot(normal, _W) <= _number(self.limit)
        return Formula(Lam(_W, inside), {normal: exported(self.normal)})
