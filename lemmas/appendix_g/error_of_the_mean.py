"""Section G, second part: from regret to the cost of the stationary law and of its mean.

`expected(m, T, …)` is the mean over the m^T outcomes n of T independent draws, and `drawn(m, n, t)`
is the t-th example of an outcome. A minimum over the domain F is written as an infimum.
"""

from verify import (
    REAL,
    TRUE,
    VEC,
    ZERO,
    E,
    Fun,
    Scope,
    Section,
    Set,
    Term,
    Var,
    W,
    almost_surely,
    between,
    bounded,
    dirac,
    drawn,
    expected,
    forall,
    function,
    grad,
    has_sup,
    implies,
    inf,
    integer,
    lim,
    mean,
    norm,
    recurse,
    summation,
    variables,
)

from ..setting import (
    SHORT_STEPS,
    D_star,
    G,
    c,
    cost,
    eta,
    eta_star,
    gradient_descent,
    lam,
    law,
    m,
    phi,
    stationary_law,
    w_star,
)

paper = Section("G", "The error of the mean")

F = Set("F")
i, T = variables("i T", REAL)
u = Var("u", F)

with paper.theorem(47, "Choosing after the draw is no worse than choosing before") as theorem:
    theorem.integer("m", at_least=1)
    theorem.integer("T", at_least=1)
    costs = theorem.variable("c", Fun(REAL, F, REAL))
    bounded_below = has_sup(function(lambda u: TRUE, F), lambda u: -costs(i, u))
    theorem.assume(forall(i, bounded_below, where=between(i, 1, m)))
    total = theorem.let(
        "total", lambda n, u: summation(1, T, lambda t: costs(drawn(m, n, t), u)), REAL, F
    )
    before = inf(u, expected(m, T, lambda n: total(n, u)))
    after = expected(m, T, lambda n: inf(u, total(n, u)))
    theorem.states(186, before >= after)

    mean_of_best = 1 / m**T * summation(1, m**T, lambda n: inf(u, total(n, u)))
    best_of_mean = inf(u, 1 / m**T * summation(1, m**T, lambda n: total(n, u)))
    theorem.step(187, after == mean_of_best, "The expectation as a sum over all draws")
    theorem.step(188, mean_of_best <= best_of_mean, "One point for all the draws")
    theorem.step(189, best_of_mean <= before, "The sum as an expectation")

with paper.theorem(
    48, "In the long run, regret bounds the excess stationary cost", uses=[8, 37, 47]
) as theorem:
    gradient_descent(theorem)
    w_0 = theorem.vector("w_0")
    point = theorem.variable("point", Fun(F, VEC), bounded)  # the domain is the set of these points
    stationary_law(theorem)
    theorem.assume(eta <= eta_star)
    w = theorem.let(
        "w",
        lambda n, t: recurse(function(lambda s, w: phi(drawn(m, n, s + 1), w), REAL, VEC), t, w_0),
        REAL,
        REAL,
    )

    def in_hindsight(n: Term, T: Term) -> Term:
        return inf(u, summation(1, T, lambda t: cost(drawn(m, n, t + 1), point(u))))

    def regret(n: Term, T: Term) -> Term:
        """The state after t steps is charged for the next example, against the best of F."""
        return summation(1, T, lambda t: cost(drawn(m, n, t + 1), w(n, t))) - in_hindsight(n, T)

    R = theorem.let("R", lambda T: expected(m, T + 1, lambda n: regret(n, T)), REAL)
    least = inf(u, c(point(u)))
    long_run = lim(lambda T: 1 / T * R(T))
    in_finite_time = 1 / T * R(T) >= E(D_star, c) - least - 2 * G**2 / (T * eta * lam**2)
    from_the_origin = [integer(T), T >= 1, w_0 == 0]
    theorem.states(190, long_run >= E(D_star, c) - least).tested_through(
        in_finite_time, assuming=from_the_origin
    ).note(
        "R(T) is the expected regret. The printed proof does not show that its mean has a limit, "
        "and cites Theorem 37 for a cost that is Lipschitz only on bounded sets. The limit exists, "
        f"and equals the right side from any start. {SHORT_STEPS}"
    )

    excess = function(lambda T: summation(1, T, lambda t: E(law(t, w_0), c)) - T * least, REAL)
    with theorem.case() as proof:
        proof.integer("T", at_least=1)
        total = function(
            lambda n, u: summation(1, T, lambda t: cost(drawn(m, n, t), point(u))), REAL, F
        )
        proof.step(
            191,
            inf(u, expected(m, T, lambda n: total(n, u)))
            >= expected(m, T, lambda n: inf(u, total(n, u))),
            "Choosing after the draw is no worse",
            uses=[47],
        )
        proof.claim(
            "regret-in-two-parts",
            R(T)
            == summation(1, T, lambda t: E(law(t, w_0), c))
            - expected(m, T + 1, lambda n: in_hindsight(n, T)),
            "Each state is independent of the example that it is charged for",
        )
        proof.step(192, R(T) >= excess(T), "Regret against the mean cost", uses=["eq-191"]).note(
            "It holds because the state after t steps is charged for the next example."
        )
    theorem.step(
        193, long_run >= lim(lambda T: 1 / T * excess(T)), "The limits of the means"
    ).tested_through(1 / T * R(T) >= 1 / T * excess(T), assuming=[integer(T), T >= 1])
    with theorem.case() as proof:
        t, start = proof.integer("t", at_least=0), W(2, dirac(w_0), D_star)
        slope = G + lam * (W(2, dirac(ZERO), D_star) + start / 2)
        proof.claim(
            "expected-costs-converge",
            abs(E(law(t, w_0), c) - E(D_star, c)) <= slope * start * (1 - eta * lam) ** t,
            "The expected cost nears the stationary cost geometrically",
            uses=[8],
        )
    restated = theorem.case()


def gradients_bounded(scope: Scope) -> Term:
    """Declare the stationary law, and a bound M on the gradients in the domain F.

    F is the ball of radius G/λ, which holds w* and every state reached from 0. M is assumed to be a
    bound only where D* has mass, so for η ≤ η* the M of any other domain of the algorithm serves.
    """
    gradient_descent(scope)
    stationary_law(scope)
    M = scope.real("M", nonnegative=True)
    in_domain = function(
        lambda w: implies(
            norm(w) <= G / lam, forall(i, norm(grad(cost(i), w)) <= M, where=between(i, 1, m))
        ),
        VEC,
    )
    scope.assume(almost_surely(D_star, in_domain))
    scope.assume(eta <= eta_star)
    return M


with paper.theorem(49, "The stationary cost is within ηM²/2 of the best", uses=[46, 48]) as theorem:
    M = gradients_bounded(theorem)
    theorem.states(194, eta * M**2 / 2 >= E(D_star, c) - c(w_star)).note(SHORT_STEPS)

    restated.step(
        195, long_run >= E(D_star, c) - least, "Regret bounds the excess cost", uses=[48]
    ).tested_through(in_finite_time, assuming=from_the_origin).amend(result="theorem-49")
    D = theorem.real("D", nonnegative=True)
    mean_bound = function(lambda T: 1 / T * (T * eta * M**2 / 2 + D**2 / (2 * eta)), REAL)
    theorem.step(
        196, lim(mean_bound) >= E(D_star, c) - c(w_star), "The regret bounded", uses=[46, "eq-195"]
    ).tested_through(mean_bound(T) >= E(D_star, c) - c(w_star), assuming=[integer(T), T >= 1])

with paper.theorem(50, "So is the cost of the stationary mean", uses=[49]) as theorem:
    M = gradients_bounded(theorem)
    theorem.states(None, c(mean(D_star)) - c(w_star) <= eta * M**2 / 2).note(SHORT_STEPS)
    theorem.claim("jensen-for-the-cost", E(D_star, c) >= c(mean(D_star)), "Jensen's inequality")

with paper.theorem(9, "The stationary mean costs at most 2ηG² too much", uses=[45, 50]) as theorem:
    gradient_descent(theorem)
    stationary_law(theorem)
    theorem.states(None, c(mean(D_star)) - c(w_star) <= 2 * eta * G**2).note(
        "The printed proof needs η ≤ η*, and so does the uniqueness of D*. The bound itself holds "
        "for every stationary law. The proof cites a Theorem 45, which is Corollary 45."
    )
