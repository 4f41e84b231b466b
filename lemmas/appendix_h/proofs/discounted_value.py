"""The partial sums of the discounted rewards."""

from verify import (
    REAL,
    Derivation,
    Term,
    Var,
    forall,
    function,
    ite,
    maximum,
    natural,
    proves,
    summation,
    within,
)
from verify.theory import limits, sums
from verify.theory.markov import after_a_step, reward_within

from ...processes import R, S, a, b, gamma, policy, r, w
from ..discounted_value import V

discounted = function(lambda t: gamma**t * r(t, w), REAL)


@proves("eq-197")
def chance_after_a_step(p: Derivation) -> None:
    inside = function(lambda x: ite(p["F"](x), 1, 0), S)
    p.have(within(inside, 0, 1), [within])
    p.qed([after_a_step(p["rho"], policy, inside)])


@proves("expected-reward-in-range")
def in_range(p: Derivation) -> None:
    p.qed([reward_within(policy, R, a, b, p["t"], w)])


@proves("eq-200")
def difference(p: Derivation) -> None:
    p.qed([sums.split(0, p["T"], p["T1"], discounted)])


def stretch(p: Derivation, first: Term, last: Term) -> Term:
    """The rewards after `first` up to `last` lie between a and b times their weight, returned."""
    weight = (gamma ** (first + 1) - gamma ** (last + 1)) / (1 - gamma)
    p.have(
        summation(first + 1, last, lambda t: gamma**t) == weight,
        [sums.geometric(first + 1, last, gamma)],
    )
    t = Var("s", REAL)
    term_by_term = (a * gamma**t <= discounted(t)) & (discounted(t) <= b * gamma**t)
    with p.show(forall(t, term_by_term, where=natural(t))):
        n = p.fix("n")
        p.have(gamma**n >= 0)
        p.qed([reward_within(policy, R, a, b, n, w)])
    later = summation(first + 1, last, discounted)
    p.have(
        (a * weight <= later) & (later <= b * weight),
        [
            sums.monotone(first + 1, last, lambda t: a * gamma**t, discounted),
            sums.monotone(first + 1, last, discounted, lambda t: b * gamma**t),
        ],
    )
    p.have(V(last) - V(first) == later, [sums.split(0, first, last, discounted)])
    p.have((gamma ** (last + 1) >= 0) & (gamma ** (last + 1) <= gamma ** (first + 1)))
    p.have((weight >= 0) & (weight <= gamma ** (first + 1) / (1 - gamma)))
    return weight


@proves("eq-201", "eq-202", "theorem-51.from-below")
def bounded_stretch(p: Derivation) -> None:
    stretch(p, p["T"], p["T1"])


@proves("theorem-51.cauchy")
def cauchy(p: Derivation) -> None:
    T, T1, T2 = p.names("T T1 T2")
    most = p.let("most", maximum(-a, b))
    for first, last in ((T1, T2), (T2, T1)):
        with p.case(first <= last):
            weight = stretch(p, first, last)
            p.have(gamma ** (first + 1) <= gamma ** (T + 1))
            p.have(abs(V(last) - V(first)) <= most * weight)
            p.have(weight <= gamma ** (T + 1) / (1 - gamma))
            p.have(most * weight <= most * (gamma ** (T + 1) / (1 - gamma)))


@proves("theorem-51")
def has_a_sum(p: Derivation) -> None:
    most, n = p.let("most", maximum(-a, b)), Var("n", REAL)
    with p.show(limits.onwards(0, abs(V(n + 1) - V(n)) <= most * gamma * gamma**n)):
        t = p.fix("t")
        p.have(abs(r(t + 1, w)) <= most, [reward_within(policy, R, a, b, t + 1, w)])
        p.have(gamma ** (t + 1) >= 0)
        p.have(abs(discounted(t + 1)) <= most * gamma ** (t + 1))
    p.qed([limits.geometric_cauchy(V, most * gamma, gamma)])
