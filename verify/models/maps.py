"""Maps of ℝⁿ with a known Lipschitz constant, as formulas that the kernel can analyse."""

from __future__ import annotations

from fractions import Fraction
from functools import cache

from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.substitution import substitute_sorts
from verify.logic.terms import Lam, Term, Var
from verify.logic.vocabulary.arithmetic import dot
from verify.models import vectors
from verify.models.scalars import share
from verify.models.tape import Tape
from verify.models.vectors import Vector
from verify.witness.evaluation.values import Formula


@cache
def _stretching(on: Sort, even: bool) -> Term:
    w, axis, shift = (Var(name, VEC) for name in ("w", "axis", "shift"))
    across, along = Var("across", REAL), Var("along", REAL)
    linear = along * w if even else across * w + (along - across) * dot(axis, w) * axis
    return substitute_sorts(Lam(w, linear + shift), {VEC: on})


def stretch(axis: Vector, along: Fraction, across: Fraction, shift: Vector, on: Sort) -> Formula:
    """The affine map with the factor `along` on a unit axis and `across` at right angles to it."""
    term = _stretching(on, len(axis) == 1 or along == across)
    values = {"axis": axis, "along": along, "across": across}
    values["shift"] = shift[0] if on == REAL else shift
    return Formula(term, {variable: values[variable.name] for variable in term.free})


def lipschitz_map(tape: Tape, constant: Fraction, dimension: int, on: Sort = VEC) -> Formula:
    """A similarity, a reflection or a projection, scaled to at most the constant, and shifted."""
    along = constant * share(tape) * tape.pick((1, -1))
    across = along * Fraction(tape.pick((2, 2, -2, 0, 1)), 2)
    axis, shift = vectors.direction(tape, dimension), vectors.vector(tape, dimension)
    return stretch(axis, along, across, shift, on)
