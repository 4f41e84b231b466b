"""Section H, first part: the discounted value of a policy is well defined."""

from verify import (
    BOOL,
    REAL,
    Dist,
    E,
    Fun,
    Section,
    bind,
    converges,
    discrete,
    function,
    ite,
    law_after,
    maximum,
    series,
    summation,
)

from ..processes import R, S, a, any_policy, b, discount, gamma, policy, r, rewards, w

paper = Section("H", "Generalising reinforcement learning")

V = function(lambda T: summation(0, T, lambda t: gamma**t * r(t, w)), REAL)

with paper.context("Policies") as text:
    rewards(text)
    any_policy(text)
    with text.case() as part:
        rho, F = part.variable("rho", Dist(S), discrete), part.variable("F", Fun(S, BOOL))
        inside = function(lambda x: ite(F(x), 1, 0), S)
        part.step(
            197,
            E(bind(rho, policy), inside) == E(rho, lambda v: E(policy(v), inside)),
            "The chance of a set after one step",
        )
    t = text.integer("t", at_least=0)
    text.defines(198, "r", E(law_after(policy, t, w), R), "The reward expected after t steps")
    text.claim(
        "expected-reward-in-range", (a <= r(t, w)) & (r(t, w) <= b), "It lies between a and b"
    )
    text.defines(199, "V", V, "The discounted reward up to time T")

with paper.theorem(51, "The discounted rewards have a sum") as theorem:
    rewards(theorem)
    discount(theorem)
    any_policy(theorem)
    theorem.let("V", V)
    theorem.states(None, converges(V))

    T = theorem.integer("T", at_least=0)
    T1 = theorem.integer("T1", at_least=T + 1)
    later = summation(T + 1, T1, lambda t: gamma**t * r(t, w))
    tail = gamma ** (T + 1) / (1 - gamma)
    stretch = b * (gamma ** (T + 1) - gamma ** (T1 + 1)) / (1 - gamma)
    theorem.step(200, V(T1) - V(T) == later, "The difference of two partial sums")
    theorem.step(201, later <= stretch, "Each reward is at most b")
    theorem.step(202, stretch <= b * tail, "The sum extended for ever").erratum(
        "More terms make the sum larger only if b ≥ 0.", repair=stretch <= maximum(b, 0) * tail
    )
    theorem.claim("theorem-51.from-below", V(T) - V(T1) <= -a * tail, "The other side").erratum(
        "As in (202), this needs a ≤ 0.", repair=V(T) - V(T1) <= maximum(-a, 0) * tail
    )
    T2 = theorem.integer("T2", at_least=T + 1)
    gap, bound = abs(V(T2) - V(T1)), maximum(-a, b) * tail
    theorem.claim("theorem-51.cauchy", gap < bound, "The partial sums are Cauchy").erratum(
        "Both sides are 0 if γ = 0 or if there are no rewards.",
        repair=gap <= bound,
        severity="edge case",
    )
    text.defines(
        203, "V_sigma", series(0, lambda t: gamma**t * r(t, w)), "The discounted value of a policy"
    )
