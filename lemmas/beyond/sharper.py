"""Better constants than the paper's: longer steps, and bounds four times smaller."""

from verify import (
    REAL,
    VEC,
    ZERO,
    E,
    Fun,
    Section,
    average,
    convex,
    dist,
    dot,
    grad,
    mean,
    norm,
    sigma,
    smooth,
    sqrt,
)

from ..appendix_k.parallel_descent import machines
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

paper = Section("S", "Better constants")

with paper.context("Steps up to 2/(2λ + H)") as text:
    text.real("lam", positive=True)
    text.real("eta", positive=True)
    w, v = text.vector("w"), text.vector("v")

    with text.case() as part:
        c_star, x = part.real("c_star", nonnegative=True), part.vector("x")
        L = part.variable("L", Fun(REAL, REAL), convex, smooth(c_star))
        f = part.let("f", lambda w: L(dot(w, x)), VEC)
        phi = part.let("phi", lambda w: w - eta * (lam * w + grad(f, w)), VEC)
        part.assume(eta <= 2 / (2 * lam + norm(x) ** 2 * c_star))
        part.claim(
            "lemma-3.sharper",
            dist(phi(w), phi(v)) <= (1 - eta * lam) * dist(w, v),
            "The step on one example contracts for η up to 2/(2λ + ‖x‖²c*)",
        ).example("attains", lam=1, eta=0.5, w=(1,), v=(0,), c_star=2, x=(1,), L=lambda z: z**2)

    with text.case() as part:
        H = part.real("H", nonnegative=True)
        L = part.function("L", convex, smooth(H))
        total = part.let("c", lambda w: lam / 2 * norm(w) ** 2 + L(w), VEC)
        part.assume(eta <= 2 / (2 * lam + H))
        part.claim(
            "theorem-17.sharper",
            dist(w - eta * grad(total, w), v - eta * grad(total, v))
            <= (1 - eta * lam) * dist(w, v),
            "A gradient step contracts for η up to 2/(2λ + H)",
        ).example("attains", lam=1, eta=0.5, w=(1,), v=(0,), H=2, L=lambda w: dot(w, w))

# The losses w and −w on the line with η = λ = 1: the state is ±1, whatever it was before.
coin = {
    "m": 2,
    "lam": 1,
    "eta": 1,
    "G": 1,
    "H": 0,
    "loss": lambda i, w: (2 * i - 3) * w,
    "D_star": {-1: 0.5, 1: 0.5},
}

with paper.context("The stationary law") as text:
    gradient_descent(text)
    text.assume(eta <= eta_star)
    stationary_law(text)
    variance = eta * G**2 / ((2 - eta * lam) * lam)
    text.claim(
        "theorem-67.sharper", sigma(D_star) ** 2 <= variance, "A quarter of the printed variance"
    ).example("attains", **coin)
    text.claim(
        "theorem-10.sharper",
        E(D_star, lambda w: norm(w - w_star) ** 2) <= variance,
        "A quarter of the printed squared distance from w*",
    ).example("attains", **coin)
    text.claim(
        "theorem-49.sharper",
        E(D_star, c) - c(w_star) <= eta * G**2 / 2,
        "The stationary cost is within ηG²/2 of the best",
    ).example("attains", **coin)
    text.claim(
        "theorem-9.sharper",
        c(mean(D_star)) - c(w_star) <= eta * G**2 / 2,
        "So is the cost of the stationary mean",
        uses=["theorem-49.sharper"],
    )

with paper.context("The average of k machines") as text:
    k, T, H_c = machines(text)
    kappa = text.let("kappa", H_c / (k * lam))
    text.claim(
        "theorem-72.sharper",
        E(average(law(T, ZERO), k), c) - c(w_star) <= eta * G**2 / 2 * (1 + sqrt(kappa)) ** 2,
        "At most a quarter of the printed bound 2ηG²(1 + 2√κ)²",
        uses=[8, "theorem-49.sharper"],
    )
