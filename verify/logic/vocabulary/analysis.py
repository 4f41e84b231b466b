"""Recursion, sums, suprema and limits. A sequence is a function on the reals, read at integers."""

from __future__ import annotations

from verify.logic.sorts import BOOL, REAL, VEC, Fun, Set, Space
from verify.logic.symbols import define, variables
from verify.logic.terms import Lam, Term, TermLike, Var, as_term
from verify.logic.vocabulary.arithmetic import between, dist, integer, natural, norm
from verify.logic.vocabulary.logic import TRUE, all_of, choose, exists, forall

_A, _M = Set("A"), Space("M")
_n, _N, _t, _b, _low, _high, _eps, _delta = variables("n N t b low high eps delta", REAL)
_x, _P, _f = Var("x", _A), Var("P", Fun(_A, BOOL)), Var("f", Fun(_A, REAL))
_step, _F = Var("step", Fun(REAL, _A, _A)), Var("F", Fun(_A, _A))
_a, _l = Var("a", Fun(REAL, _M)), Var("l", _M)
_v, _g = Var("v", Fun(REAL, VEC)), Var("g", Fun(_A, VEC))

# recurse(step, 0, x) = x and recurse(step, n + 1, x) = step(n, recurse(step, n, x)).
recurse = define("recurse", [_step, _n, _x], _A, domain=natural(_n))
iterate = define(
    "iterate",
    [_F, _n, _x],
    recurse(Lam(_t, _F), _n, _x),
    domain=natural(_n),
    latex=r"{#1}^{#2}\left(#3\right)",
)

# The sum from `low` to `high`, both included; it is empty when high = low - 1.
summation = define(
    "sum",
    [_low, _high, _v],
    VEC,
    domain=all_of(integer(_low), integer(_high), _low <= _high + 1),
    regions={2: Lam(_n, between(_n, _low, _high))},
)

bounded = define("bounded", [_g], exists(_b, forall(_x, norm(_g(_x)) <= _b)))
has_sup = define(
    "has_sup",
    [_P, _f],
    exists(_x, _P(_x)) & exists(_b, forall(_x, _f(_x) <= _b, where=_P(_x))),
    regions={1: _P},
)
supremum = define("sup", [_P, _f], REAL, domain=has_sup(_P, _f), regions={1: _P})
infimum = define(
    "inf",
    [_P, _f],
    -supremum(_P, Lam(_x, -_f(_x))),
    domain=has_sup(_P, Lam(_x, -_f(_x))),
    regions={1: _P},
)


def sup(bound: Var, value: TermLike, *, where: Term = TRUE) -> Term:
    """The supremum of the body over the values of the variable at which `where` holds."""
    return supremum(Lam(bound, where), Lam(bound, as_term(value)))


def inf(bound: Var, value: TermLike, *, where: Term = TRUE) -> Term:
    """The infimum of the body over the values of the variable at which `where` holds."""
    return infimum(Lam(bound, where), Lam(bound, as_term(value)))


_Q = Var("Q", Fun(REAL, BOOL))


def _in_the_end(statement: Term) -> Term:
    return exists(_N, forall(_n, statement, where=integer(_n) & (_n >= _N)), where=natural(_N))


eventually = define("eventually", [_Q], _in_the_end(_Q(_n)), latex=r"\text{eventually } #1")
tends = define(
    "tends", [_a, _l], forall(_eps, _in_the_end(dist(_a(_n), _l) < _eps), where=_eps > 0)
)
converges = define("converges", [_a], exists(_l, tends(_a, _l)))
lim = define("lim", [_a], choose(Lam(_l, tends(_a, _l))), domain=converges(_a))

_partial_sums = Lam(_N, summation(_low, _low + _N, _v))
series = define(
    "series",
    [_low, _v],
    lim(_partial_sums),
    domain=integer(_low) & converges(_partial_sums),
    regions={1: Lam(_n, integer(_n) & (_n >= _low))},
)


def _nearby(statement: Term) -> Term:
    near = forall(_t, statement, where=(_b - _delta < _t) & (_t < _b))
    return exists(_delta, near, where=_delta > 0)


# Limits as the argument rises to b.
just_below = define("just_below", [_b, _Q], _nearby(_Q(_t)))
tends_left = define(
    "tends_left", [_a, _b, _l], forall(_eps, _nearby(dist(_a(_t), _l) < _eps), where=_eps > 0)
)
lim_left = define(
    "lim_left",
    [_a, _b],
    choose(Lam(_l, tends_left(_a, _b, _l))),
    domain=exists(_l, tends_left(_a, _b, _l)),
)

# The set is not empty, and the function is a metric on it for which Cauchy sequences converge.
complete = define("complete", [_P, Var("d", Fun(_A, _A, REAL))], BOOL)
