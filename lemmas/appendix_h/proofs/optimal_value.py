"""The optimal value bounds the value of each policy, and so its long-run reward."""

from verify import (
    REAL,
    Derivation,
    Dist,
    E,
    Term,
    Var,
    W,
    bellman,
    best_mean,
    complete,
    converges,
    discounted_value,
    forall,
    function,
    moment,
    optimal_value,
    proves,
    tends,
    tends_left,
    use,
    within,
)
from verify.kernel.facts import analysis, measure
from verify.theory import left_limits, limits
from verify.theory.boundedness import same_values
from verify.theory.decisions import below_best
from verify.theory.discounting import scaled_value, stationary_reward, value_within

from ...processes import (
    Action,
    L,
    R,
    S,
    V_bar,
    V_sigma,
    V_sup,
    a,
    b,
    c,
    dominates,
    gamma,
    is_value,
    long_run,
    move,
    policy,
    r_star,
    w,
)
from ..optimal_value import ell
from .average_value import has_a_limit, rewards


@proves("eq-231")
def policy_equation(p: Derivation) -> None:
    p.qed([p.cite("theorem-55")])


@proves("eq-232")
def operator_applied(p: Derivation) -> None:
    p.qed([bellman])


@proves("eq-233", "eq-234")
def one_of_the_actions(p: Derivation) -> None:
    u = p.obtain("u", Action, lambda u: policy(w) == move(w, u), [p.assumed(0)(w)])
    p.have(
        E(policy(w), V_sigma(gamma)) <= best_mean(move(w), V_sigma(gamma)),
        [below_best(move(w), V_sigma(gamma), u)],
    )
    p.qed([bellman, p.cite("theorem-55")])


@proves("theorem-61")
def no_policy_is_better(p: Derivation) -> None:
    V = V_sigma(gamma)
    p.have(is_value(V), [value_within(policy, R, gamma, a, b)])
    with p.show(dominates(V_sup(V), V)):
        p.qed([p.cite("eq-234", w=p.fix("v"))])
    p.have(dominates(p["V_star"], V), [p.cite("lemma-60", V=V, t=0)])


def bounds_the_limit(p: Derivation, limit: Term, **process: Term) -> None:
    """ℓ is at least the limit of the rewards, for a process given by move, R, a, b, sigma and w."""
    actions, reward, kernel, start = (process[name] for name in ("move", "R", "sigma", "w"))
    shared = {name: process[name] for name in ("move", "R", "a", "b")}
    scaled = function(lambda g: (1 - g) * discounted_value(kernel, reward, g, start), REAL)
    best = function(lambda g: (1 - g) * optimal_value(actions, reward, g, start), REAL)
    p.have(tends_left(scaled, 1, limit), [scaled_value(kernel, reward, start, limit)])
    with p.show(forall(gamma, scaled(gamma) <= best(gamma), where=(1 - 1 < gamma) & (gamma < 1))):
        g = p.fix("gamma")
        optimum = function(lambda v: optimal_value(actions, reward, g, v), start.sort)
        backed_up = function(lambda v: bellman(actions, reward, g, optimum, v), start.sort)
        in_range = within(optimum, process["a"] / (1 - g), process["b"] / (1 - g))
        known = p.cite_general("optimal-value")(gamma=g, **shared)
        p.have(in_range, [known])
        v = Var("v", start.sort)
        p.have(forall(v, backed_up(v) == optimum(v)), [known, same_values(backed_up, optimum)])
        p.have(backed_up == optimum)
        p.have(
            discounted_value(kernel, reward, g, start) <= optimum(start),
            [p.cite_general("theorem-61")(gamma=g, V_star=optimum, **process)(start)],
        )
    p.have(limit <= ell, [left_limits.monotone(scaled, limit, best, ell, 1)])


this_process = {"move": move, "R": R, "a": a, "b": b, "sigma": policy, "w": w}


@proves("theorem-62", "eq-237")
def long_run_bound(p: Derivation) -> None:
    has_a_limit(p)
    p.suppose()
    bounds_the_limit(p, r_star, **this_process)
    means = function(lambda T: V_bar(T, w), REAL)
    p.have(tends(means, r_star), [p.cite("theorem-53")])
    p.have(converges(means) & (long_run == r_star), [limits.limit_of(means, r_star)])


@proves("theorem-63")
def stationary_bound(p: Derivation) -> None:
    p.suppose()
    f, laws = p["f"], function(lambda X: moment(X, 1), Dist(S))
    distance = function(lambda X, Y: W(1, X, Y), Dist(S), Dist(S))
    p.have(complete(laws, distance), [use(measure.wasserstein_space, 1, w)])
    banach = use(analysis.banach, laws, distance, f, c)
    D = p.obtain("D_star", Dist(S), lambda D: laws(D) & (f(D) == D), [banach])
    p.have(tends(rewards, E(D, R)), [stationary_reward(policy, R, L, laws, f, c, D, w)])
    bounds_the_limit(p, E(D, R), **this_process)
    p.exhibit(D)
