"""Bellman's equation for the value of a policy."""

from verify import (
    REAL,
    Derivation,
    E,
    Term,
    Var,
    discounted_value,
    expected_reward,
    forall,
    function,
    proves,
    series as infinite_sum,
)
from verify.theory import series
from verify.theory.discounting import mean_of_the_value, value_is_the_sum
from verify.theory.limits import n, onwards
from verify.theory.markov import first_step
from verify.theory.series import adds_up_to, summable

from ...processes import R, S, V_sigma, gamma, policy, r, w
from ..bellman_operator import after, value
from .average_value import terms


def following(t: Term) -> Term:
    return E(policy(w), r(t))


@proves("eq-217", "eq-218")
def written_out(p: Derivation) -> None:
    printed = function(lambda t: gamma**t * after(t, w), REAL)
    p.have(adds_up_to(0, terms, value), [value_is_the_sum(policy, R, gamma, w)])
    p.have(adds_up_to(1, terms, value - R(w)), [series.split(0, 0, terms)])
    p.qed([p.have(printed == terms, [expected_reward])])


@proves("eq-219", "eq-220")
def first_step_first(p: Derivation) -> None:
    t = p["t"]
    p.have(r(t, w) == following(t - 1), [first_step(policy, R, t - 1, w)])
    same = p.have(function(lambda v: after(t - 1, v), S) == r(t - 1), [expected_reward])
    p.qed([expected_reward, same])


@proves("theorem-55", "eq-221", "eq-222", "eq-223", "eq-225")
def bellman_equation(p: Derivation) -> None:
    ahead = E(policy(w), V_sigma(gamma))
    from_next = function(lambda t: gamma**t * following(t), REAL)
    shifted = function(lambda t: from_next(t - 1), REAL)
    scaled = function(lambda t: gamma * shifted(t), REAL)
    later = function(lambda t: gamma**t * following(t - 1), REAL)
    p.have(adds_up_to(0, from_next, ahead), [mean_of_the_value(policy, R, gamma, policy(w))])
    p.have(adds_up_to(1, shifted, ahead), [series.shift(1, -1, from_next)])
    p.have(adds_up_to(1, scaled, gamma * ahead), [series.of_multiple(1, gamma, shifted)])
    with p.show(onwards(1, (later(n) == scaled(n)) & (terms(n) == scaled(n)))):
        t = p.fix("t")
        p.have(r(t, w) == following(t - 1), [first_step(policy, R, t - 1, w)])
        p.have(gamma**t == gamma * gamma ** (t - 1))
    for same in (later, terms):
        p.have(adds_up_to(1, same, gamma * ahead), [series.congruent(1, scaled, same)])
    p.have(adds_up_to(0, terms, value), [value_is_the_sum(policy, R, gamma, w)])
    p.have(value == R(w) + gamma * ahead, [series.split(0, 0, terms)])


@proves("eq-224")
def exchanged(p: Derivation) -> None:
    v = Var("v", S)
    sums = function(lambda v: infinite_sum(0, lambda t: gamma**t * r(t, v)), S)
    with p.show(forall(v, summable(0, lambda t: gamma**t * r(t, v)))):
        p.qed([value_is_the_sum(policy, R, gamma, p.fix("v"))])
    p.qed([p.cite("theorem-55"), p.have(sums == V_sigma(gamma), [discounted_value])])
