"""Lemmas of our own. They lead to the main theorems by stationarity alone, with no regret bound
and no Bellman equation."""

from verify import (
    VEC,
    E,
    Section,
    W,
    dirac,
    function,
    grad,
    lipschitz,
    mean,
    norm,
    smooth,
    strongly_convex,
    summation,
)

from ..setting import (
    D_star,
    G,
    H,
    c,
    eta,
    eta_star,
    example,
    gradient_descent,
    lam,
    law,
    loss,
    m,
    phi,
    regularised_losses,
    stationary_law,
    w_star,
)

paper = Section("R", "A shorter route")

# The mean square of the gradient on a random example.
mean_square = function(
    lambda w: 1 / m * summation(1, m, lambda i: norm(lam * w + grad(loss(i), w)) ** 2), VEC
)

with paper.context() as text:
    regularised_losses(text)
    text.claim(
        "cost-is-smooth",
        strongly_convex(c, lam) & smooth(c, H + lam),
        "The mean cost curves by at least λ and at most H + λ",
    )

with paper.context() as text:
    gradient_descent(text)
    text.assume(eta <= eta_star)
    text.claim(
        "step-contracts",
        lipschitz(phi(example(text)), 1 - eta * lam),
        "The step on any one example contracts by 1 − ηλ",
    )

with paper.context() as text:
    gradient_descent(text)
    stationary_law(text)
    text.claim(
        "stationary-regret",
        E(D_star, c) - c(w_star) <= eta / 2 * E(D_star, mean_square),
        "The excess stationary cost is at most η/2 times the mean square gradient",
    )
    text.claim("cost-of-the-mean", c(mean(D_star)) <= E(D_star, c), "Jensen's inequality for c")
    v = text.vector("v")
    text.claim(
        "stationary-noise",
        E(D_star, lambda w: norm(w - v) ** 2)
        <= E(D_star, lambda w: norm(w - eta * grad(c, w) - v) ** 2) + eta**2 * G**2,
        "In the stationary law, a full gradient step wins back at most η²G² of squared distance",
    )

with paper.context() as text:
    gradient_descent(text)
    z, t, w_0 = text.integer("z", at_least=1), text.integer("t", at_least=0), text.vector("w_0")
    text.assume(eta <= eta_star)
    stationary_law(text, order=z)
    text.claim(
        "laws-converge",
        W(z, law(t, w_0), D_star) <= W(z, dirac(w_0), D_star) * (1 - eta * lam) ** t,
        "From any start, the law of the state nears the stationary law geometrically",
        uses=["theorem-8.contraction"],
    )
