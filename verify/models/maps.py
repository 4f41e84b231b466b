"""Maps of ℝⁿ with a known Lipschitz constant, as formulas that the kernel can analyse."""

from __future__ import annotations

from fractions import Fraction

from verify.logic.sorts import REAL, VEC
from verify.logic.terms import Lam, Var
from verify.logic.vocabulary.arithmetic import dot
from verify.models import vectors
from verify.models.functions import W, instance_of
from verify.models.scalars import share
from verify.models.tape import Tape
from verify.witness.evaluation.values import Formula

_AXIS, _SHIFT = Var("axis", VEC), Var("shift", VEC)
_ALONG, _ACROSS = Var("along", REAL), Var("across", REAL)
_EVEN = Lam(W, _ALONG * W + _SHIFT)
# The factor is `along` on a unit axis, and `across` at right angles to it.
_UNEVEN = Lam(W, _ACROSS * W + (_ALONG - _ACROSS) * dot(_AXIS, W) * _AXIS + _SHIFT)


def lipschitz_map(tape: Tape, constant: Fraction, dimension: int) -> Formula:
    """A similarity, a reflection or a projection, scaled to at most the constant, and shifted."""
    along = constant * share(tape) * tape.pick((1, -1))
    across = along * Fraction(tape.pick((2, 2, -2, 0, 1)), 2)
    axis, shift = vectors.direction(tape, dimension), vectors.vector(tape, dimension)
    template = _EVEN if dimension == 1 or along == across else _UNEVEN
    return instance_of(template, VEC, axis=axis, along=along, across=across, shift=shift)
