"""Section K, first part: the mean and the spread of the state after t steps."""

from verify import ZERO, Section, W, deviation, dirac, dist, huber, mean, sigma, sqrt

from ..setting import (
    SHORT_STEPS,
    D_star,
    G,
    eta,
    eta_star,
    gradient_descent,
    lam,
    law,
    stationary_law,
    w_star,
)

paper = Section("K", "Putting it all together")

with paper.theorem(67, "The spread of the stationary law", uses=[10, 31]) as theorem:
    gradient_descent(theorem)
    stationary_law(theorem)
    theorem.assume(eta <= eta_star)
    theorem.states(272, sigma(D_star) <= 2 * sqrt(eta) * G / sqrt((2 - eta * lam) * lam)).note(
        SHORT_STEPS
    )
    theorem.claim(
        "spread-about-the-minimiser",
        deviation(D_star, w_star) >= sigma(D_star),
        "The deviation about w* is at least the standard one",
        uses=[31],
    )

with paper.corollary(68, "A simpler bound on that spread", uses=[67]) as corollary:
    gradient_descent(corollary)
    corollary.assume(eta <= eta_star)
    stationary_law(corollary)
    corollary.states(273, (1 - eta * lam >= 0) & (sigma(D_star) <= 2 * sqrt(eta) * G / sqrt(lam)))

with paper.theorem(69, "The origin is within G/λ of the stationary law", uses=[44]) as theorem:
    gradient_descent(theorem)
    stationary_law(theorem)
    theorem.assume(eta <= eta_star)
    start = dirac(ZERO)
    theorem.states(None, (W(2, start, D_star) <= G / lam) & (W(1, start, D_star) <= G / lam)).note(
        SHORT_STEPS
    )

with paper.theorem(70, "Mean and spread converge geometrically", uses=[8, 23, 32]) as theorem:
    gradient_descent(theorem)
    theorem.assume(eta <= eta_star)
    stationary_law(theorem)
    t, w_0 = theorem.integer("t", at_least=0), theorem.vector("w_0")
    D_t = theorem.let("D_t", law(t, w_0))
    remaining = G / lam * (1 - eta * lam) ** t
    any_start = theorem.case()
    theorem.needs(w_0 == 0, "The factor G/λ is the distance from the origin, not from any start.")
    means = dist(mean(D_t), mean(D_star)) <= remaining
    spreads = sigma(D_t) <= sigma(D_star) + remaining
    # The losses 0 and Huber's agree at the minimiser, so D* is the point 0; far out they differ.
    far_out = {"m": 2, "lam": 1, "G": 1, "H": 1, "eta": 0.5, "t": 3, "w_0": 100, "D_star": [0]}
    theorem.states(None, {274: means, 275: spreads}).example(
        "without-0", **far_out, loss=lambda i, w: (i - 1) * huber(w)
    )

    theorem.step(278, W(1, D_t, D_star) <= remaining, "The distance in W₁", uses=[8])
    any_start.step(
        279,
        W(2, D_t, D_star) <= W(2, dirac(w_0), D_star) * (1 - eta * lam) ** t,
        "The distance in W₂",
        uses=[8],
    )

with paper.corollary(71, "The same, with the spread bounded", uses=[68, 69, 70]) as corollary:
    gradient_descent(corollary)
    corollary.assume(eta <= eta_star)
    stationary_law(corollary)
    t = corollary.integer("t", at_least=0)
    D_t = corollary.let("D_t", law(t, ZERO))
    corollary.states(
        None,
        {
            276: dist(mean(D_t), mean(D_star)) <= remaining,
            277: sigma(D_t) <= 2 * sqrt(eta) * G / sqrt(lam) + remaining,
        },
    )
