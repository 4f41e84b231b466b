"""Maps from ℝⁿ to ℝⁿ. A matrix is a map that has an adjoint, which makes it linear."""

from __future__ import annotations

from verify.logic.sorts import REAL, VEC, Fun
from verify.logic.symbols import define, variables
from verify.logic.vocabulary.arithmetic import dot, norm
from verify.logic.vocabulary.logic import forall

OPERATOR = Fun(VEC, VEC)

_mu, _b, _low, _high = variables("mu b low high", REAL)
_x, _y = variables("x y", VEC)
_F, _A, _B = variables("F A B", OPERATOR)
_turn = dot(_F(_x) - _F(_y), _x - _y)

monotone = define("monotone", [_F], forall([_x, _y], _turn >= 0))
strongly_monotone = define(
    "strongly_monotone", [_F, _mu], (_mu >= 0) & forall([_x, _y], _turn >= _mu * norm(_x - _y) ** 2)
)
cocoercive = define(
    "cocoercive", [_F, _b], (_b >= 0) & forall([_x, _y], _turn >= _b * norm(_F(_x) - _F(_y)) ** 2)
)

adjoint = define(
    "adjoint", [_A, _B], forall([_x, _y], dot(_A(_x), _y) == dot(_x, _B(_y))), latex=r"#2 = #1^\top"
)
symmetric = define("symmetric", [_A], adjoint(_A, _A))
# For a symmetric matrix, the Rayleigh quotient ranges from the least eigenvalue to the greatest.
eigenvalues = define(
    "eigenvalues",
    [_A, _low, _high],
    forall(
        _x, (_low * norm(_x) ** 2 <= dot(_x, _A(_x))) & (dot(_x, _A(_x)) <= _high * norm(_x) ** 2)
    ),
)
