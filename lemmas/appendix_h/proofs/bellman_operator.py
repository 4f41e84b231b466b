"""The supremum Bellman operator is a monotone contraction."""

from verify import (
    REAL,
    Derivation,
    Term,
    Var,
    bellman,
    best_mean,
    complete,
    forall,
    function,
    iterate,
    natural,
    proves,
    solves_bellman,
    sup_distance,
    use,
)
from verify.kernel.facts import analysis, decisions, logic
from verify.theory.boundedness import below_distance, distance_at_most, same_values, value_within
from verify.theory.decisions import (
    best_is_monotone,
    best_within,
    comparison,
    optimal_is_the_solution,
)
from verify.theory.expectation import integrate

from ...processes import R, S, V_sup, Value, a, b, dominates, gamma, is_value, move, optimum, w
from ..bellman_operator import U, V, V_star

v = Var("v", S)
low, high = a / (1 - gamma), b / (1 - gamma)
d = sup_distance(V, U)


@proves("bellman-keeps-range")
def keeps_range(p: Derivation) -> None:
    p.unfold()
    v = p.fix("v")
    best = best_mean(move(v), V)
    p.have((low <= best) & (best <= high), [best_within(move(v), V, low, high)])
    p.have((gamma * low <= gamma * best) & (gamma * best <= gamma * high))
    p.qed([bellman, value_within(R, a, b, v)])


@proves("fact-56")
def means_are_close(p: Derivation) -> None:
    p.have(forall(v, V(v) - d <= U(v)), [below_distance(V, U)])
    p.qed([integrate(p["X"], lambda v: V(v) - d <= U(v))])


@proves("eq-227")
def rewards_cancel(p: Derivation) -> None:
    p.qed([bellman])


@proves("theorem-57.suprema")
def suprema_are_close(p: Derivation) -> None:
    p.have(forall(v, V(v) <= U(v) + d), [below_distance(V, U)])
    p.qed([best_is_monotone(move(w), V, U, d)])


@proves("eq-228")
def contraction_at_a_state(p: Derivation) -> None:
    p.have(forall(v, (V(v) <= U(v) + d) & (U(v) <= V(v) + d)), [below_distance(V, U)])
    p.have(
        abs(best_mean(move(w), V) - best_mean(move(w), U)) <= d,
        [best_is_monotone(move(w), V, U, d), best_is_monotone(move(w), U, V, d)],
    )
    p.qed([p.cite("eq-227")])


@proves("theorem-57")
def contraction(p: Derivation) -> None:
    with p.show(forall(v, abs(V_sup(V, v) - V_sup(U, v)) <= gamma * d)):
        p.qed([p.cite("eq-228", w=p.fix("v"))])
    p.qed([distance_at_most(V_sup(V), V_sup(U), gamma * d)])


@proves("optimal-value-exists")
def has_a_fixed_point(p: Derivation) -> None:
    values = function(is_value, Value)
    metric = function(lambda V, U: sup_distance(V, U), Value, Value)
    p.have(low <= high)
    p.have(complete(values, metric), [use(decisions.uniform_metric, low, high, w)])
    with p.show(forall(V, is_value(V_sup(V)), where=is_value(V))):
        p.qed([p.cite("bellman-keeps-range", V=p.fix("V"))])
    shrinks = metric(V_sup(V), V_sup(U)) <= gamma * d
    with p.show(forall([V, U], shrinks, where=is_value(V) & is_value(U))):
        p.qed([p.cite("theorem-57", V=p.fix("V"), U=p.fix("U"))])
    p.qed([use(analysis.banach, values, metric, V_sup, gamma)])


@proves("optimal-value-is-unique")
def has_no_other(p: Derivation) -> None:
    p.have(sup_distance(V, V_star) <= 0, [p.cite("theorem-57", U=V_star)])
    p.have(forall(v, V(v) == V_star(v)), [below_distance(V, V_star)])


@proves("optimal-value")
def the_optimum_is_that_point(p: Derivation) -> None:
    fixed = p.obtain(
        "V", Value, lambda V: is_value(V) & (V_sup(V) == V), [p.cite("optimal-value-exists")]
    )
    p.have(forall(v, V_sup(fixed, v) == fixed(v)), [same_values(V_sup(fixed), fixed)])
    p.have(solves_bellman(move, R, gamma, fixed), [solves_bellman])
    p.have(
        forall(v, optimum(gamma, v) == fixed(v)), [optimal_is_the_solution(move, R, gamma, fixed)]
    )
    p.qed([p.have(optimum(gamma) == fixed)])


@proves("theorem-58")
def monotone(p: Derivation) -> None:
    v = p.fix("v")
    p.qed([bellman, best_is_monotone(move(v), U, V, 0)])


@proves("eq-229")
def smaller_image(p: Derivation) -> None:
    p.qed([bellman])


@proves("lemma-59")
def goes_on_rising(p: Derivation) -> None:
    def after(n: Term) -> Term:
        return iterate(V_sup, n, V)

    n = Var("n", REAL)
    with p.show(forall(n, is_value(after(n)), where=natural(n))) as in_range:
        p.qed([p.cite("bellman-keeps-range", V=after(p.induct("n")))])
    with p.show(forall(n, dominates(V_sup(after(n)), after(n)), where=natural(n))) as rises:
        k = p.induct("k")
        p.have(is_value(after(k)) & is_value(V_sup(after(k))), [in_range(k), in_range(k + 1)])
        higher = p.have(
            dominates(V_sup(V_sup(after(k))), V_sup(after(k))),
            [p.cite("theorem-58", V=V_sup(after(k)), U=after(k))],
        )
        p.qed([p.have(after(k + 1) == V_sup(after(k))), higher(p.fix("v"))])
    t, v = p["t"], p.fix("v")
    p.have(after(t - 1 + 1)(v) >= after(t - 1)(v), [rises(t - 1, v)])
    p.qed([use(logic.congruence, function(lambda n: after(n)(v), REAL), t - 1 + 1, t)])


@proves("lemma-60")
def lies_below_the_optimum(p: Derivation) -> None:
    n = Var("n", REAL)
    with p.show(forall(n, dominates(iterate(V_sup, n, V), V), where=natural(n))) as above:
        k = p.induct("k")
        p.qed([p.cite("lemma-59", t=k + 1)(p.fix("v"))])
    p.have(dominates(iterate(V_sup, p["t"], V), V), [above(p["t"])])
    p.have(forall(v, V_sup(V_star, v) == V_star(v)), [same_values(V_sup(V_star), V_star)])
    p.qed([comparison(move, R, gamma, V, V_star, p.fix("v"))])
