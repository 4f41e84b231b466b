"""Section K, last part: the main theorem, on the average of k machines after T steps."""

from verify import (
    E,
    Scope,
    Section,
    Term,
    average,
    ceil,
    deviation,
    dist,
    exp,
    log,
    mean,
    natural,
    norm,
    sigma,
    smooth,
    sqrt,
)

from ..setting import (
    D_star,
    G,
    c,
    eta,
    eta_star,
    gradient_descent,
    lam,
    law,
    stationary_law,
    w_star,
)

paper = Section("K", "Putting it all together")


def steps_needed(k: Term) -> Term:
    """The paper's number of steps T for k machines."""
    return (log(k) - (log(eta) + log(lam))) / (2 * eta * lam)


def machines(scope: Scope) -> tuple[Term, Term, Term]:
    """Declare descent with η ≤ η*, k machines, enough steps T, and a Lipschitz constant of ∇c."""
    gradient_descent(scope)
    scope.assume(eta <= eta_star)
    k, T = scope.integer("k", at_least=1), scope.integer("T", at_least=0)
    H_c = scope.real("H_c", nonnegative=True)
    scope.assume(T >= steps_needed(k), smooth(c, H_c))
    return k, T, H_c


with paper.theorem(72, "The cost of k machines averaged", uses=[9, 11, 34, 71]) as theorem:
    k, T, H_c = machines(theorem)
    w_0 = theorem.vector("w_0")
    theorem.assume(w_0 == 0)
    D_T = theorem.let("D_T", law(T, w_0))
    averaged = theorem.let("D_Tk", average(D_T, k))
    excess = E(averaged, c) - c(w_star)
    bound = (
        8 * eta * G**2 / sqrt(k * lam) * sqrt(H_c)
        + 8 * eta * G**2 * H_c / (k * lam)
        + 2 * eta * G**2
    )
    theorem.states(298, excess <= bound).main().note(
        "T is any whole number of steps that is at least the printed one. H_c is ‖∇c‖_Lip. "
        "Descent starts at the origin, as it does in Corollary 71, which the proof applies."
    )
    theorem.claim(
        "steps-are-whole", natural(ceil(steps_needed(k))), "Rounded up, T is a number of steps"
    ).note("The printed T is seldom a whole number, and is read as rounded up.")

    theorem.step(299, mean(averaged) == mean(D_T), "Averaging keeps the mean", uses=[34])
    theorem.step(300, sigma(averaged) == 1 / sqrt(k) * sigma(D_T), "And divides σ by √k", uses=[34])

    proof = theorem.case()
    stationary_law(proof)
    mu = proof.let("mu", mean(D_star))
    bias, noise = dist(mean(averaged), mu), 2 * sqrt(eta) * G / sqrt(lam)
    geometric, exponential = G / lam * (1 - eta * lam) ** T, G / lam * exp(-eta * lam * T)
    proof.step(301, bias <= geometric, "The bias of the average", uses=[71])
    proof.step(302, sigma(averaged) <= 1 / sqrt(k) * (noise + geometric), "Its spread", uses=[71])
    theorem.claim(
        "exponential-bound", exp(-eta * lam) <= 1 - eta * lam, "The rate against an exponential"
    ).erratum(
        "The inequality is reversed. The true direction is the one that (303) needs.",
        repair=1 - eta * lam <= exp(-eta * lam),
        severity="misprint",
    )
    theorem.claim(
        "geometric-below-exponential",
        geometric <= exponential,
        "So the geometric decay is at most exponential",
        uses=["exponential-bound"],
    )
    proof.step(
        303, bias <= exponential, "The bias decays exponentially", uses=["exponential-bound"]
    )
    proof.step(304, sigma(averaged) <= 1 / sqrt(k) * (noise + exponential), "So does extra spread")
    spread = deviation(averaged, mu)
    proof.claim(
        "bias-and-spread",
        spread <= sigma(averaged) + bias,
        "The deviation about the stationary mean is at most spread plus bias",
        uses=[29],
    )
    proof.step(305, spread <= 1 / sqrt(k) * (noise + exponential) + exponential, "The two added")
    proof.step(
        306,
        spread <= 2 * sqrt(eta) * G / sqrt(k * lam) + 2 * G / lam * exp(-eta * lam * T),
        "The exponentials collected",
    )
    radius = 4 * sqrt(eta) * G / sqrt(k * lam)
    theorem.claim(
        "enough-steps",
        exponential <= sqrt(eta) * G / sqrt(k * lam),
        "After T steps the exponential is no larger than the noise of the average",
    )
    proof.step(307, spread <= radius, "After T steps the two terms balance")

    with theorem.case() as part:
        K, w, v = part.real("K"), part.vector("w"), part.vector("v")
        part.assume(K >= 2 * G)
        part.claim(
            "cost-is-lipschitz", abs(c(w) - c(v)) <= K * dist(w, v), "Theorem 11 applies to c"
        ).erratum(
            "Theorem 11 asks for a Lipschitz cost, and no strongly convex cost on ℝⁿ is one. This "
            "cost is Lipschitz on the ball where descent stays, and theorem-11.any-slope shows "
            "that the hypothesis is not needed.",
            assuming=[norm(w) <= G / lam, norm(v) <= G / lam],
        )
    gap = c(mu) - c(w_star)
    by_spread = spread * sqrt(2 * H_c * gap) + H_c / 2 * spread**2 + gap
    quadratic = H_c / 2 * (16 * eta * G**2 / (k * lam))
    by_radius = radius * sqrt(2 * H_c * (2 * eta * G**2)) + quadratic + 2 * eta * G**2
    proof.step(308, excess <= by_spread, "The cost in terms of the deviation", uses=[11])
    proof.step(
        309,
        by_spread <= radius * sqrt(2 * H_c * gap) + quadratic + gap,
        "The deviation bounded",
        uses=["eq-307"],
    )
    theorem.step(310, excess <= by_radius, "The cost of the stationary mean bounded", uses=[9])
    theorem.step(311, by_radius <= bound, "The roots multiplied out")
