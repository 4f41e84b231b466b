"""Numbers, vectors and distances."""

from __future__ import annotations

from verify.logic.sorts import BOOL, REAL, VEC, Space
from verify.logic.symbols import define, variables
from verify.logic.vocabulary.logic import all_of, any_of, ite

_a, _b, _n = variables("a b n", REAL)
_u, _v = variables("u v", VEC)
_x, _y = variables("x y", Space("M"))

define("le", [_a, _b], BOOL)
define("lt", [_a, _b], BOOL)
define("ge", [_a, _b], _b <= _a)
define("gt", [_a, _b], _b < _a)
integer = define("integer", [_a], BOOL, latex=r"#1 \in \mathbb{Z}")
natural = define("natural", [_a], integer(_a) & (_a >= 0), latex=r"#1 \in \mathbb{N}")
between = define(
    "between",
    [_n, _a, _b],
    all_of(integer(_n), _a <= _n, _n <= _b),
    latex=r"#1 \in \{#2, \dots, #3\}",
)

ZERO = define("zero", [], VEC)()
define("add", [_u, _v], VEC)
define("sub", [_u, _v], VEC)
define("neg", [_u], VEC)
define("mul", [_a, _v], VEC)  # the number may also come second
define("div", [_v, _a], VEC, domain=_a != 0)
define(
    "pow",
    [_a, _b],
    REAL,
    domain=any_of(_a > 0, (_a >= 0) & (_b >= 0), integer(_b) & ((_a != 0) | (_b >= 0))),
)
magnitude = define("abs", [_a], ite(_a >= 0, _a, -_a), latex=r"\left|#1\right|")
minimum = define("min", [_a, _b], ite(_a <= _b, _a, _b))
maximum = define("max", [_a, _b], ite(_a <= _b, _b, _a))
ceil = define("ceil", [_a], REAL, latex=r"\left\lceil #1\right\rceil")
sqrt = define("sqrt", [_a], REAL, domain=_a >= 0, latex=r"\sqrt{#1}")
exp = define("exp", [_a], REAL)
log = define("log", [_a], REAL, domain=_a > 0)

dot = define("dot", [_u, _v], REAL, latex=r"\left\langle #1, #2\right\rangle")
norm = define("norm", [_v], sqrt(dot(_v, _v)), latex=r"\left\|#1\right\|")
dist = define("dist", [_x, _y], REAL, latex=r"d\left(#1, #2\right)")
