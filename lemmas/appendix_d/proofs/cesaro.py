"""Theorems 35, 36 and 37, and the limits in their printed proofs."""

from verify import (
    REAL,
    Derivation,
    E,
    W,
    function,
    moment,
    proves,
    summation,
    tends,
)
from verify.theory import limits, sums
from verify.theory.limits import beyond, has_limit, n, onwards, settle
from verify.theory.summability import cesaro
from verify.theory.sums import add_up

from ..cesaro import D, D_star, c, c_star, z

distance = function(lambda t: W(1, D(t), D_star), REAL)
bound = function(lambda t: c_star * distance(t), REAL)
costs = function(lambda t: E(D(t), c), REAL)
error = function(lambda t: abs(costs(t) - E(D_star, c)), REAL)


@proves("eq-114")
def error_at_a_time(p: Derivation) -> None:
    p.have(moment(D(p["t"]), z))
    p.qed([p.cite("corollary-25", C=c_star, X=D(p["t"]), Y=D_star)])


def vanishing(p: Derivation) -> None:
    """Assume that the laws converge. The distance W₁, the bound and the error then tend to 0."""
    p.suppose()
    assumed = function(lambda t: W(z, D(t), D_star), REAL)
    with p.show(onwards(1, (abs(distance(n) - 0) <= assumed(n)) & (error(n) <= bound(n)))):
        t = p.fix("t")
        p.have(moment(D(t), z))
        p.qed([p.cite("theorem-33", i=z, P=D(t), Q=D_star), p.cite("eq-114", t=t)])
    has_limit(p, distance, 0, limits.squeeze(distance, 0, assumed, 1))
    has_limit(p, bound, 0, limits.of_multiple(c_star, distance, 0))
    has_limit(p, error, 0, limits.squeeze(error, 0, bound, 1))


@proves("eq-115", "eq-116", "eq-117")
def all_limits_are_zero(p: Derivation) -> None:
    vanishing(p)


@proves("theorem-35")
def costs_converge(p: Derivation) -> None:
    vanishing(p)
    p.qed([limits.squeeze(costs, E(D_star, c), error, 1)])


@proves("theorem-36")
def running_means(p: Derivation) -> None:
    p.qed([cesaro(*p.names("a a_star"))])


@proves("eq-119", "eq-120")
def split_at_t(p: Derivation) -> None:
    p.qed([sums.split(1, *p.names("t T a"))])


@proves("eq-121", "eq-122")
def later_terms(p: Derivation) -> None:
    a, t, T = p.names("a t T")
    high = p["a_star"] + p["eps"] / 2
    later = p.have(
        summation(t + 1, T, a) <= (T - t) * high, [add_up(t + 1, T, lambda s: a(s) <= high)]
    )
    p.qed([later, sums.split(1, t, T, a)])


@proves("eq-123", "eq-124")
def limits_of_the_weights(p: Derivation) -> None:
    t, begin, high = p["t"], p["a_begin"], p["a_star"] + p["eps"] / 2
    joined = function(lambda T: 1 / T * (begin + (T - t) * high), REAL)
    split = function(lambda T: t / T * begin + (T - t) / T * high, REAL)
    has_limit(p, joined, high, limits.plus_reciprocal(joined, high, begin - t * high))
    has_limit(p, split, high, limits.plus_reciprocal(split, high, t * begin - t * high))


@proves("eq-126")
def stays_below(p: Derivation) -> None:
    p.suppose()
    a, a_star, eps = p.names("a a_star eps")
    means = function(lambda T: 1 / T * summation(1, T, a), REAL)
    p.have(tends(means, a_star), [p.cite("theorem-36")])
    first, near = settle(p, means, a_star, eps / 2)
    last = beyond(p, first, -2 * a_star / eps)
    p.exhibit(last)
    T = p.fix("T")
    p.have(means(T) < a_star + eps / 2, [near(T)])
    p.have((summation(1, T, a) < T * (a_star + eps / 2)) & (-2 * a_star < T * eps))
    p.have(summation(1, T, a) < (T + 1) * (a_star + eps))


@proves("theorem-37")
def running_mean_costs(p: Derivation) -> None:
    p.suppose()
    p.have(tends(costs, E(D_star, c)), [p.cite("theorem-35")])
    p.qed([p.cite("theorem-36", a=costs, a_star=E(D_star, c))])
