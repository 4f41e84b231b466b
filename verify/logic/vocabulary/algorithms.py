"""The lines of an algorithm, and the forms that range over its steps.

No fact mentions a primitive symbol of this module. `kernel/algorithms.py` says what each means.
"""

from __future__ import annotations

from verify.logic.sorts import BOOL, REAL, VEC, Fun, Set
from verify.logic.symbols import define, variables
from verify.logic.terms import Lam, Var
from verify.logic.vocabulary.analysis import recurse
from verify.logic.vocabulary.arithmetic import between, integer, maximum, minimum
from verify.logic.vocabulary.logic import FALSE

_low, _high, _n, _s, _p, _k = variables("low high n s p k", REAL)
_x, _value = variables("x value", Set("A"))
_m, _holds = Var("m", VEC), Var("condition", BOOL)
_lines, _a, _v = Var("lines", Fun(REAL, BOOL)), Var("a", Fun(REAL, REAL)), Var("v", Fun(REAL, VEC))

each = define("each", [_low, _high, _lines], BOOL)
onward = define("onward", [_low, _lines], BOOL)
declares = define("declares", [_x], BOOL)
defines = define("defines", [_x, _value], BOOL)
draws = define("draws", [_x, _holds], BOOL)

# What a draw is known to do, given all earlier draws.
has_mean = define("has_mean", [_m], BOOL)
has_variance = define("has_variance", [_s], BOOL)
has_second_moment = define("has_second_moment", [_s], BOOL)
has_uniform = define("has_uniform", [_low, _high], BOOL)
has_bernoulli = define("has_bernoulli", [_p], BOOL)

expect = define("expect", [_m], VEC, latex=r"\mathbb{E}\left[#1\right]")
expect_given = define(
    "expect_given", [_m, _k], VEC, latex=r"\mathbb{E}\left[#1 \mid \mathcal{F}_{#2}\right]"
)

_whole, _range = integer(_low) & integer(_high), {2: Lam(_n, between(_n, _low, _high))}
total = define("total", [_low, _high, _v], VEC, domain=_whole, regions=_range)
prod = define(
    "prod",
    [_low, _high, _a],
    recurse(Lam(_n, Lam(_s, _s * _a(_low + _n))), maximum(_high - _low + 1, 0), 1),
    domain=_whole,
    regions=_range,
)
least, greatest = (
    define(
        name,
        [_low, _high, _a],
        recurse(Lam(_n, Lam(_s, pick(_s, _a(_low + _n + 1)))), _high - _low, _a(_low)),
        domain=_whole & (_low <= _high),
        regions=_range,
    )
    for name, pick in (("least", minimum), ("greatest", maximum))
)

# The value x, which is defined only under the condition.
checked = define("checked", [_holds, _x], _x, domain=_holds)
# Said, in steps that are written out, of an element that no line gives.
is_given = define("is_given", [_x], FALSE, latex=r"#1 \text{ is given}")

LOOPS = ("each", "onward")
PIECES = ("declares", "defines", "draws")
FOLDS = ("total", "prod", "least", "greatest")
