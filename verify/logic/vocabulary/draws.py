"""Independent uniform draws from 1 to m.

To make T draws is to pick one outcome n from 1 to m^T and to read off its digits in base m.
"""

from __future__ import annotations

from verify.logic.sorts import REAL, Fun
from verify.logic.symbols import define, variables
from verify.logic.terms import Lam, Var
from verify.logic.vocabulary.arithmetic import between, ceil, integer, natural
from verify.logic.vocabulary.logic import all_of
from verify.logic.vocabulary.probability import E, uniform

_m, _n, _t, _T = variables("m n t T", REAL)
_X = Var("X", Fun(REAL, REAL))
_leading = ceil(_n / _m ** (_t - 1))

# The t-th draw of the outcome n: one more than the t-th digit from the right of n − 1.
drawn = define(
    "drawn",
    [_m, _n, _t],
    _leading - _m * (ceil(_leading / _m) - 1),
    domain=all_of(integer(_m), _m >= 1, integer(_t)),
    latex=r"\iota_{#1}\left(#2, #3\right)",
)
# The expectation over T draws of X, a function of the outcome.
expected = define(
    "expected",
    [_m, _T, _X],
    E(uniform(_m**_T), _X),
    domain=all_of(integer(_m), _m >= 1, natural(_T)),
    regions={2: Lam(_n, between(_n, 1, _m**_T))},
)
