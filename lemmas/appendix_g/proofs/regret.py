"""Theorem 46, by the paper's potential."""

from verify import (
    REAL,
    Derivation,
    General,
    Term,
    Var,
    between,
    conjuncts,
    convex,
    differentiable,
    forall,
    norm,
    proves,
    summation,
    use,
)
from verify.kernel.facts import analysis, logic
from verify.theory import sums
from verify.theory.sums import add_up

from ..regret import step


def conclude(p: Derivation, *reasons: General) -> None:
    """The reasons serve the relation alone. Its many conditions of definedness need none."""
    p.have(conjuncts(p.goal)[-1], reasons)


@proves("eq-175", "eq-176")
def tangent(p: Derivation) -> None:
    c, t = p.names("c t")
    p.have(convex(c(t)) & differentiable(c(t)))


@proves("eq-177")
def rise_in_regret(p: Derivation) -> None:
    c, t, w, w_star = p.names("c t w w_star")
    last = use(analysis.longer_sum, 1, t - 1, lambda s: c(s, w(s)) - c(s, w_star))
    conclude(p, last, p.cite("eq-176"))


@proves("eq-178", "eq-179")
def rise_in_potential(p: Derivation) -> None:
    eta, t, w, g = p.names("eta t w g")
    moved = use(logic.recursion_step, step, t - 1, p["w_1"])
    p.have(w(t + 1) == w(t) - eta * g(t), [moved])
    p.have(w(t - 1 + 1) == w(t))


@proves("eq-180")
def slopes_cancel(p: Derivation) -> None:
    conclude(p, p.cite("eq-177"), p.cite("eq-179"))


@proves("eq-181")
def summed(p: Derivation) -> None:
    eta, T, R, Phi, g = p.names("eta T R Phi g")

    def one_step(t: Term) -> Term:
        return (R(t) - R(t - 1)) + (Phi(t) - Phi(t - 1)) <= eta / 2 * norm(g(t)) ** 2

    s = Var("s", REAL)
    with p.show(forall(s, one_step(s), where=between(s, 1, T))):
        p.qed([p.cite("eq-180", t=p.fix("t"))])
    conclude(p, add_up(1, T, one_step))


@proves("eq-182")
def telescoped(p: Derivation) -> None:
    T, R, Phi = p.names("T R Phi")
    conclude(p, p.cite("eq-181"), sums.telescope(1, T, R), sums.telescope(1, T, Phi))


@proves("eq-183", "eq-184")
def ends_dropped(p: Derivation) -> None:
    conclude(p, p.cite("eq-182"), p.cite("potential-is-positive"))


@proves("eq-185")
def bounded(p: Derivation) -> None:
    T, M, D, w, g, w_star = p.names("T M D w g w_star")
    s = Var("s", REAL)
    with p.show(forall(s, norm(g(s)) ** 2 <= M**2, where=between(s, 1, T))):
        p.have(norm(g(p.fix("t"))) <= M)
    squares = summation(1, T, lambda t: norm(g(t)) ** 2)
    gradients = p.have(squares <= T * M**2, [add_up(1, T, lambda t: norm(g(t)) ** 2 <= M**2)])
    p.have(w(1) == p["w_1"])
    start = p.have(norm(w(1) - w_star) ** 2 <= D**2)
    conclude(p, p.cite("eq-184"), gradients, start)


@proves("theorem-46")
def regret_bound(p: Derivation) -> None:
    conclude(p, p.cite("eq-185"))


@proves("eq-174")
def restated(p: Derivation) -> None:
    conclude(p, p.cite("theorem-46"))
