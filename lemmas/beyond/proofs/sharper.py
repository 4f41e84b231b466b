"""The better constants.

Near w* a full gradient step gains a known amount of squared distance, and in the stationary law
that gain cannot exceed the noise η²G².
"""

from verify import (
    VEC,
    ZERO,
    Derivation,
    E,
    Var,
    W,
    deviation,
    grad,
    norm,
    proves,
    sigma,
    smooth,
    sqrt,
    strongly_convex,
)
from verify.theory import averages, convexity, gradient_steps, wasserstein
from verify.theory.expectation import integrate

from ...objects import minimiser, stationary
from ...setting import D_star, G, H, c, eta, lam, law

w, v = Var("w", VEC), Var("v", VEC)
q = 1 - eta * lam


def curvature(p: Derivation) -> None:
    p.have(strongly_convex(c, lam) & smooth(c, H + lam), [p.cite("cost-is-smooth")])


@proves("theorem-10.sharper")
def squared_distance(p: Derivation) -> None:
    best = p["w_star"]
    curvature(p)
    p.have(q >= 0)
    contraction = integrate(
        D_star, lambda w: norm(w - eta * grad(c, w) - best) ** 2 <= q**2 * norm(w - best) ** 2
    )
    spread = E(D_star, lambda w: norm(w - best) ** 2)
    p.have(
        spread <= q**2 * spread + eta**2 * G**2,
        [
            p.cite("stationary-noise", v=best),
            contraction,
            gradient_steps.contracts(c, lam, H, eta, best),
        ],
    )


@proves("theorem-67.sharper")
def variance(p: Derivation) -> None:
    best = minimiser(p)
    p.have(q >= 0)
    p.have(sigma(D_star) >= 0, [sigma, deviation])
    least = p.have(
        sigma(D_star) <= deviation(D_star, best), [p.cite("theorem-31", X=D_star, c=best)]
    )
    p.have(sigma(D_star) ** 2 <= E(D_star, lambda w: norm(w - best) ** 2), [least, deviation])
    p.qed([p.cite("theorem-10.sharper", w_star=best)])


@proves("theorem-49.sharper")
def stationary_cost(p: Derivation) -> None:
    best = p["w_star"]
    curvature(p)
    gain = integrate(
        D_star,
        lambda w: (
            norm(w - eta * grad(c, w) - best) ** 2
            <= norm(w - best) ** 2 - 2 * eta * (c(w) - c(best))
        ),
    )
    p.have(
        2 * eta * (E(D_star, c) - c(best)) <= eta**2 * G**2,
        [p.cite("stationary-noise", v=best), gain, gradient_steps.gains(c, H + lam, eta, best)],
    )


@proves("theorem-9.sharper")
def cost_of_the_mean(p: Derivation) -> None:
    p.qed([p.cite("theorem-49.sharper"), p.cite("cost-of-the-mean")])


@proves("theorem-72.sharper")
def machines(p: Derivation) -> None:
    """Averaging does not raise a convex cost, and the law after T steps is nearly stationary."""
    k, T, H_c, best = p.names("k T H_c w_star")
    p.have(strongly_convex(c, lam), [p.cite("cost-is-smooth")])
    p.have(H_c >= lam, [convexity.curvatures_are_ordered(c, lam, H_c)])
    limit, D_T, s = stationary(p), p.let("D_T", law(T, ZERO)), p.let("s", sqrt(p["kappa"]))
    p.have((s > 0) & (s**2 == H_c / (k * lam)))
    distance = W(2, D_T, limit)
    near = p.have(
        distance <= sqrt(eta) * G / sqrt(k * lam),
        [
            p.cite("theorem-8.rate", z=2, D_star=limit),
            p.cite("geometric-below-exponential", w_0=ZERO),
            p.cite("enough-steps", w_0=ZERO),
        ],
    )
    near = p.have(distance**2 <= eta * G**2 / (k * lam), [near])
    weight = (1 + 1 / s) * H_c / 2
    p.have(weight >= 0)
    transported = p.have(
        E(D_T, c) - c(best) <= (1 + s) * (E(limit, c) - c(best)) + weight * distance**2,
        [
            wasserstein.weak_duality(
                2,
                D_T,
                limit,
                lambda w: c(w) - c(best),
                lambda w: (1 + s) * (c(w) - c(best)),
                weight,
            ),
            gradient_steps.gap_nearby(c, H_c, best, s),
        ],
    )
    at_rest = p.have(
        (1 + s) * (E(limit, c) - c(best)) <= (1 + s) * eta * G**2 / 2,
        [p.cite("theorem-49.sharper", D_star=limit)],
    )
    on_the_way = p.have(weight * distance**2 <= (1 + s) * s * eta * G**2 / 2, [near])
    p.qed([averages.no_worse(D_T, k, c, H_c), transported, at_rest, on_the_way])
