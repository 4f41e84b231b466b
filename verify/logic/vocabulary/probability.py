"""Distributions, expectation, couplings and Wasserstein distances."""

from __future__ import annotations

from verify.logic.sorts import BOOL, REAL, VEC, Dist, Fun, Pair, Set, Space
from verify.logic.symbols import define, variables
from verify.logic.terms import Lam, Var
from verify.logic.vocabulary.analysis import inf, iterate, summation
from verify.logic.vocabulary.arithmetic import ZERO, between, dist, integer, norm, sqrt
from verify.logic.vocabulary.logic import all_of, forall, fst, ite, snd

_M, _N = Space("M"), Space("N")
_m, _i, _p, _k = variables("m i p k", REAL)
_x, _z, _v, _c = Var("x", _M), Var("z", Pair(_M, _M)), Var("v", VEC), Var("c", VEC)
_X, _Y = variables("X Y", Dist(_M))
_D, _S = variables("D S", Dist(VEC))
_gamma = Var("gamma", Dist(Pair(_M, _M)))
_a, _family = Var("a", Fun(REAL, REAL)), Var("family", Fun(REAL, Dist(_M)))
_f, _phi = Var("f", Fun(_M, VEC)), Var("phi", Fun(_M, _N))
_K, _P = Var("K", Fun(_M, Dist(_N))), Var("P", Fun(_M, BOOL))
_indices = Lam(_i, between(_i, 1, _m))

# The law is carried by a countable set.
discrete = define("discrete", [_X], BOOL)
# The function is measurable for the completion of the law. Its values are points, truth values
# or laws, with their Borel sets; facts say nothing about any other sort of value.
measurable = define("measurable", [_X, Var("g", Fun(_M, Set("A")))], BOOL)
# The function is in Lᵖ: p > 0, it is measurable, and the p-th power of its distance from a point
# has a finite integral.
integrable = define("integrable", [_X, _phi, _p], BOOL)
moment = define("moment", [_X, _p], integrable(_X, Lam(_x, _x), _p))

E = define("E", [_X, _f], VEC, domain=integrable(_X, _f, 1))
almost_surely = define(
    "almost_surely",
    [_X, _P],
    integrable(_X, Lam(_x, ite(_P(_x), 1, 0)), 1) & (E(_X, Lam(_x, ite(_P(_x), 1, 0))) == 1),
)

dirac = define("dirac", [_x], Dist(_M), latex=r"\delta_{#1}")
bind = define("bind", [_X, _K], Dist(_N), domain=measurable(_X, _K))
push = define(
    "push",
    [_X, _phi],
    bind(_X, Lam(_x, dirac(_phi(_x)))),
    domain=measurable(_X, _phi),
    latex=r"{#2}_{\sharp} #1",
)

# For a kernel C that conditions on a part of the outcome: that part settles the value of g, and
# X is what one gets by drawing the part and then the rest.
_C, _g = Var("C", Fun(_M, Dist(_M))), Var("g", Fun(_M, Set("A")))
_y = Var("y", _M)
known = define("known", [_C, _g], forall(_x, almost_surely(_C(_x), Lam(_y, _g(_y) == _g(_x)))))
refines = define("refines", [_X, _C], measurable(_X, _C) & (bind(_X, _C) == _X))
borel = define("borel", [_g], forall(_X, measurable(_X, _g)))

product = define("product", [_X, Var("Z", Dist(_N))], Dist(Pair(_M, _N)), latex=r"#1 \otimes #2")

weights = define(
    "weights",
    [_m, _a],
    all_of(
        integer(_m),
        _m >= 1,
        forall(_i, _a(_i) >= 0, where=between(_i, 1, _m)),
        summation(1, _m, _a) == 1,
    ),
    regions={1: _indices},
)
# The law on {1, …, m} that gives i the weight a(i).
finite = define("finite", [_m, _a], Dist(REAL), domain=weights(_m, _a), regions={1: _indices})
uniform = define(
    "uniform",
    [_m],
    finite(_m, Lam(_i, 1 / _m)),
    domain=integer(_m) & (_m >= 1),
    latex=r"\mathcal{U}\{1, \dots, #1\}",
)
mixture = define(
    "mixture",
    [_m, _a, _family],
    bind(finite(_m, _a), _family),
    domain=weights(_m, _a),
    regions={1: _indices, 2: _indices},
)

mean = define("mean", [_D], E(_D, Lam(_v, _v)), domain=moment(_D, 1), latex=r"\mu_{#1}")
deviation = define(
    "deviation",
    [_D, _c],
    sqrt(E(_D, Lam(_v, norm(_v - _c) ** 2))),
    domain=moment(_D, 2),
    latex=r"\sigma^{#2}_{#1}",
)
sigma = define("sigma", [_D], deviation(_D, mean(_D)), domain=moment(_D, 2), latex=r"\sigma_{#1}")

# The law of the average of k independent draws.
_one_more_draw = Lam(_S, push(product(_S, _D), lambda z: fst(z) + snd(z)))
average = define(
    "average",
    [_D, _k],
    push(iterate(_one_more_draw, _k, dirac(ZERO)), Lam(_v, _v / _k)),
    domain=integer(_k) & (_k >= 1),
)

coupling = define(
    "coupling",
    [_gamma, _X, _Y],
    (push(_gamma, Lam(_z, fst(_z))) == _X) & (push(_gamma, Lam(_z, snd(_z))) == _Y),
    latex=r"#1 \in \Gamma\left(#2, #3\right)",
)
_cost = E(_gamma, Lam(_z, dist(fst(_z), snd(_z)) ** _p))
W = define(
    "W",
    [_p, _X, _Y],
    inf(_gamma, _cost, where=coupling(_gamma, _X, _Y)) ** (1 / _p),
    domain=all_of(_p > 0, moment(_X, _p), moment(_Y, _p)),
    latex=r"W_{#1}\left(#2, #3\right)",
)
