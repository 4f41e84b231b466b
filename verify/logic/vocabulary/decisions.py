"""Markov chains and decision processes with discrete steps, on any state space.

A kernel K gives the law K(x) of the state after x. The actions of a decision process are indexed by
any set: `move(x, u)` is the law of the next state, so every non-empty set of laws can be offered.
"""

from __future__ import annotations

from verify.logic.sorts import REAL, VEC, Dist, Fun, Set, Space
from verify.logic.symbols import define, variables
from verify.logic.terms import Lam, Var
from verify.logic.vocabulary.analysis import bounded, iterate, series, sup
from verify.logic.vocabulary.arithmetic import dot, natural, norm
from verify.logic.vocabulary.logic import all_of, choose, forall
from verify.logic.vocabulary.probability import E, almost_surely, bind, dirac, discrete

_S, _A = Space("M"), Set("A")
_t, _gamma, _low, _high, _radius = variables("t gamma low high radius", REAL)
_x, _u, _X = Var("x", _S), Var("u", _A), Var("X", Dist(_S))
_R, _V = variables("R V", Fun(_S, REAL))
_f, _g = variables("f g", Fun(_A, REAL))
_K, _laws = Var("K", Fun(_S, Dist(_S))), Var("laws", Fun(_A, Dist(_S)))
_move = Var("move", Fun(_S, _A, Dist(_S)))
_D = Var("D", Dist(VEC))
_v, _centre, _direction = variables("v centre direction", VEC)

within = define(
    "within",
    [_f, _low, _high],
    forall(_u, (_low <= _f(_u)) & (_f(_u) <= _high)),
    latex=r"#2 \le #1 \le #3",
)
sup_distance = define(
    "sup_distance",
    [_f, _g],
    sup(_u, abs(_f(_u) - _g(_u))),
    domain=bounded(_f) & bounded(_g),
    latex=r"\left\|#1 - #2\right\|_\infty",
)
all_discrete = define("all_discrete", [_laws], forall(_u, discrete(_laws(_u))))
discrete_actions = define("discrete_actions", [_move], forall(_x, all_discrete(_move(_x))))

# The law of the state t steps after x, the reward expected there, and the discounted sum of those.
law_after = define(
    "law_after",
    [_K, _t, _x],
    iterate(Lam(_X, bind(_X, _K)), _t, dirac(_x)),
    domain=all_discrete(_K) & natural(_t),
    latex=r"T_{#1}^{#2}\left(#3\right)",
)
expected_reward = define(
    "expected_reward",
    [_K, _R, _t, _x],
    E(law_after(_K, _t, _x), _R),
    domain=all_of(all_discrete(_K), bounded(_R), natural(_t)),
)
discounted_value = define(
    "discounted_value",
    [_K, _R, _gamma, _x],
    series(0, Lam(_t, _gamma**_t * expected_reward(_K, _R, _t, _x))),
    domain=all_of(all_discrete(_K), bounded(_R), _gamma >= 0, _gamma < 1),
)

best_mean = define(
    "best_mean",
    [_laws, _V],
    sup(_u, E(_laws(_u), _V)),
    domain=all_discrete(_laws) & bounded(_V),
    latex=r"\sup_{a \in #1} \mathbb{E}_a\left[#2\right]",
)
bellman = define(
    "bellman",
    [_move, _R, _gamma, _V, _x],
    _R(_x) + _gamma * best_mean(_move(_x), _V),
    domain=discrete_actions(_move) & bounded(_V),
)
solves_bellman = define(
    "solves_bellman",
    [_move, _R, _gamma, _V],
    bounded(_V) & forall(_x, _V(_x) == bellman(_move, _R, _gamma, _V, _x)),
    domain=discrete_actions(_move),
)
optimal_value = define(
    "optimal_value",
    [_move, _R, _gamma, _x],
    choose(Lam(_V, solves_bellman(_move, _R, _gamma, _V)))(_x),
    domain=all_of(discrete_actions(_move), bounded(_R), _gamma >= 0, _gamma < 1),
)

# A discrete law that stays near a centre, and on average does not pass it along a direction.
scatters = define(
    "scatters",
    [_D, _centre, _radius, _direction],
    all_of(
        discrete(_D),
        almost_surely(_D, Lam(_v, norm(_v - _centre) <= _radius)),
        E(_D, Lam(_v, dot(_v, _direction))) <= dot(_centre, _direction),
    ),
)
