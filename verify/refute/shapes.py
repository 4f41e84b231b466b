"""Concrete functions and sets from genes, and their oracles in fast arithmetic."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from flint import fmpq

from verify.logic.sorts import VEC
from verify.logic.terms import Lam, Var, as_term
from verify.logic.vocabulary.arithmetic import dot
from verify.models.classes import Demands
from verify.models.functions import ABSOLUTE, HUBER, Shape, W, fitted
from verify.models.vectors import Vector, inner, minus, onto, plus
from verify.refute.genes import Gene
from verify.refute.numbers import ONE, ZERO, Number, Undefined, exported, fraction, simple
from verify.witness.evaluation.values import Formula

# The oracles below know these bends: |t| less a constant outside ±width, and a parabola inside.
_PROFILES = (None, HUBER, ABSOLUTE)


def genes_of(assumed: Demands, dimension: int) -> list[Gene]:
    rare, may_flip = Gene(rare=True), assumed.constants[0] is None and not assumed.has_minimiser
    profile, flip = Gene(options=3 - assumed.differentiable), Gene(options=1 + may_flip)
    return [profile, flip, Gene(), rare, rare, rare, *[Gene(), rare] * dimension]


def member(assumed: Demands, genes: Sequence[fmpq], mu: Number, L: Number, G: Number) -> Shape:
    """The function that the genes stand for. Absent constants are None."""
    kind, flip, width, slack, tilt, level, *rest = genes
    high, G = (None if c is None else simple(c, -1) for c in (L, G))
    low = ZERO if assumed.has_minimiser else None if high is None else -high
    return fitted(
        (low if mu is None else simple(mu, 1), high, G),
        _PROFILES[int(kind)],
        tuple(rest[::2]),
        tuple(rest[1::2]),
        width=abs(width) or ONE,
        slack=slack,
        tilt=tilt,
        level=level,
        flipped=bool(flip and kind),
    )


def value(f: Shape, x: Vector) -> Number:
    t = minus(x, f.centre)
    bowl = sum(a * part * part for a, part in zip(f.curvatures, t, strict=True))
    size = abs(t[0])
    bend = size * size / f.width if size < f.width else 2 * size - f.width
    return (bowl + f.rise * bend) / 2 + f.slope * t[0] + f.level


def gradient(f: Shape, x: Vector, choice: fmpq = ZERO) -> Vector:
    """At a kink, `choice` picks the subgradient."""
    t = minus(x, f.centre)
    first, *rest = (a * part for a, part in zip(f.curvatures, t, strict=True))
    if abs(t[0]) < f.width:
        bend = t[0] / f.width
    else:
        bend = ONE if t[0] > 0 else -ONE if t[0] < 0 else max(-ONE, min(ONE, choice))
    return first + f.slope + f.rise * bend, *rest


def minimiser(f: Shape) -> Vector:
    return f.centre[0] + _balance(f, f.curvatures[0], -f.slope), *f.centre[1:]


def prox(f: Shape, step: Number, x: Vector) -> Vector:
    if not step > 0:
        raise Undefined
    t = minus(x, f.centre)
    moved = [part / (1 + step * a) for a, part in zip(f.curvatures, t, strict=True)]
    return plus(
        f.centre, (_balance(f, f.curvatures[0] + 1 / step, t[0] / step - f.slope), *moved[1:])
    )


def _balance(f: Shape, curvature: Number, pull: Number) -> Number:
    """The t at which curvature·t + rise·bend′(t) = pull."""
    if pull == 0:
        return ZERO
    if abs(pull) <= (limit := f.rise + curvature * f.width):
        return f.width * pull / limit
    return (pull - f.rise if pull > 0 else pull + f.rise) / curvature


@dataclass(frozen=True, slots=True)
class HalfSpace:
    """The points w with ⟨normal, w⟩ ≤ limit."""

    normal: Vector
    limit: Number

    def project(self, x: Vector) -> Vector:
        if not any(self.normal):
            raise Undefined
        return onto(x, [(self.normal, -self.limit)]) if inner(self.normal, x) > self.limit else x

    def formula(self) -> Formula:
        normal = Var("normal", VEC)
        inside = dot(normal, W) <= as_term(fraction(self.limit))
        return Formula(Lam(W, inside), {normal: exported(self.normal)})
