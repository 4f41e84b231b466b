"""Section H, second part: under a contracting policy, three long-run values exist and agree.

The limits that no instance can evaluate are tested through their rates. Those are multiples of
`settling`, which bounds the sum of all the distances from r(t, w) to its limit r*.
"""

from verify import (
    REAL,
    Scope,
    Section,
    Var,
    W,
    converges,
    dirac,
    forall,
    function,
    implies,
    integer,
    lim_left,
    natural,
    series,
    summation,
    tends,
)

from ..processes import (
    L,
    V_bar,
    V_sigma,
    a,
    any_policy,
    c,
    contracting,
    discount,
    gamma,
    long_run,
    policy,
    r,
    r_star,
    rewards,
    w,
)

paper = Section("H", "Generalising reinforcement learning")

s, T = Var("s", REAL), Var("T", REAL)
settling = L * W(1, policy(w), dirac(w)) / (1 - c) ** 2
scaled = (1 - gamma) * V_sigma(gamma, w)
ON_POINT_MASSES = "The contraction is assumed of point masses only, which is less than is printed."


def contracting_policy(scope: Scope) -> None:
    rewards(scope)
    any_policy(scope)
    contracting(scope)
    scope.let("r_star", r_star)


with paper.context("Long-run values") as text:
    contracting_policy(text)
    text.defines(204, "V_bar", V_bar, "The mean reward up to time T")

with paper.theorem(52, "The expected rewards converge", uses=[35]) as theorem:
    contracting_policy(theorem)
    theorem.states(None, converges(lambda t: r(t, w))).note(
        f"{ON_POINT_MASSES} The printed proof uses Banach's theorem, and so needs S to be "
        "complete, as every space is here. The result does not."
    )

with paper.theorem(53, "Their running means have the same limit", uses=[36, 52]) as theorem:
    contracting_policy(theorem)
    theorem.states(None, tends(lambda T: V_bar(T, w), r_star)).tested_through(
        abs(V_bar(T, w) - r_star) <= settling / (T + 1), assuming=[natural(T)]
    ).note(ON_POINT_MASSES)
    text.defines(205, "V_average", long_run, "The average value of a policy")

with paper.theorem(54, "So has the discounted value, scaled by 1 − γ", uses=[52, 53]) as theorem:
    contracting_policy(theorem)
    theorem.states(
        206, long_run == lim_left(lambda gamma: (1 - gamma) * V_sigma(gamma, w), 1)
    ).tested_through(
        abs(scaled - r_star) <= (1 - gamma) * settling, assuming=[gamma >= 0, gamma < 1]
    ).note(ON_POINT_MASSES)

    eps, t = theorem.real("eps", positive=True), theorem.integer("t", at_least=0)
    any_discount = theorem.case()
    discount(theorem)
    term = function(lambda s: gamma**s * r(s, w), REAL)
    theorem.step(207, scaled == (1 - gamma) * series(0, term), "The value written out")
    theorem.step(
        208,
        scaled == (1 - gamma) * summation(0, t, term) + (1 - gamma) * series(t + 1, term),
        "The series split at t",
    )

    settled = forall(s, abs(r(s, w) - r_star) < eps / 2, where=integer(s) & (s > t))
    late_enough = [c ** (t + 1) * (1 - c) * settling < eps / 2]  # this implies `settled`
    lost_discount = "The terms of the series have lost their factor γ^t′, so it diverges."
    constant = {
        "S": 1,
        "a": 1,
        "b": 1,
        "R": 1,
        "eps": 1,
        "gamma": 0.5,
        "using": ["theorem-54.constant-reward"],
    }
    with any_discount.case(L == 0) as part:
        part.claim(
            "theorem-54.constant-reward", settled, "A constant reward has settled from the start"
        ).tested_through(r(t, w) == r_star)

    early = (1 - gamma) * summation(0, t, lambda s: gamma**s * a)
    repaired = scaled >= early + (1 - gamma) * series(
        t + 1, lambda s: gamma**s * (r_star - eps / 2)
    )
    printed = scaled >= early + (1 - gamma) * series(t + 1, lambda s: r_star - eps / 2)
    theorem.step(209, implies(settled, printed), "Both parts bounded below").erratum(
        lost_discount, repair=implies(settled, repaired), fails_as="undefined", severity="misprint"
    ).example("printed", **constant).tested_through(repaired, assuming=late_enough)
    theorem.blank(210)
    theorem.claim(
        "theorem-54.weights",
        r_star == (1 - gamma) * series(0, lambda s: gamma**s * r_star),
        "The weights add up to 1",
    )

    loss = r_star - scaled
    early = (1 - gamma) * summation(0, t, lambda s: gamma**s * (r_star - a))
    repaired = loss <= early + (1 - gamma) * series(t + 1, lambda s: gamma**s * (eps / 2))
    printed = loss <= early + (1 - gamma) * series(t + 1, lambda s: eps / 2)
    theorem.step(211, implies(settled, printed), "Subtracted from r*", uses=["eq-209"]).erratum(
        lost_discount, repair=implies(settled, repaired), fails_as="undefined", severity="misprint"
    ).example("printed", **constant).tested_through(repaired, assuming=late_enough)

    weight = gamma ** (t + 1)
    early = (1 - gamma) * ((1 - weight) / (1 - gamma)) * (r_star - a)
    summed = loss <= early + (1 - gamma) * (weight / (1 - gamma)) * (eps / 2)
    theorem.step(
        212, implies(settled, summed), "The geometric sums", uses=["eq-211"]
    ).tested_through(summed, assuming=late_enough)
    bound = function(
        lambda gamma: (1 - gamma ** (t + 1)) * (r_star - a) + gamma ** (t + 1) * (eps / 2), REAL
    )
    theorem.unreadable(
        213,
        "r* − (1 − γ)V(w) (1 − γ^(t+1))(r* − a) + γ^(t+1) ε/2",
        "The sign ≤ is missing.",
        repair=implies(settled, loss <= bound(gamma)),
        title="The factors 1 − γ cancelled",
        uses=["eq-212"],
    ).tested_through(loss <= bound(gamma), assuming=late_enough)
    theorem.blank(214)
    any_discount.step(215, lim_left(bound, 1) == eps / 2, "The limit of the bound")
