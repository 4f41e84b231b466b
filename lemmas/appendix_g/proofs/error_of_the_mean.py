"""Theorems 49, 50 and 9, from stationarity instead of regret."""

from verify import (
    REAL,
    VEC,
    Derivation,
    E,
    Var,
    almost_surely,
    between,
    dot,
    forall,
    function,
    grad,
    implies,
    mean,
    norm,
    proves,
    use,
)
from verify.kernel.facts import measure
from verify.theory import convexity
from verify.theory.chains import sure_drift
from verify.theory.expectation import integrate
from verify.theory.sums import add_up

from ...beyond.short_route import mean_square
from ...setting import D_star, G, c, cost, eta, f, lam, loss, m, phi

i, w = Var("i", REAL), Var("w", VEC)
mu, q = mean(D_star), 1 - eta * lam


@proves("theorem-49")
def stationary_cost(p: Derivation) -> None:
    M = p["M"]
    in_ball = function(lambda w: norm(w) <= G / lam, VEC)
    in_domain = function(
        lambda w: implies(
            in_ball(w), forall(i, norm(grad(cost(i), w)) <= M, where=between(i, 1, m))
        ),
        VEC,
    )
    small = function(lambda w: mean_square(w) <= M**2, VEC)
    with p.show(forall(w, small(w), where=in_ball(w) & in_domain(w))):
        x = p.fix("w")
        with p.show(
            forall(i, norm(lam * x + grad(loss(i), x)) ** 2 <= M**2, where=between(i, 1, m))
        ):
            j = p.fix("i")
            p.have(norm(grad(cost(j), x)) <= M)
        p.qed([add_up(1, m, lambda i: norm(lam * x + grad(loss(i), x)) ** 2 <= M**2)])
    p.have(almost_surely(D_star, in_ball), [p.cite("stationary-law-is-bounded", z=2)])
    p.have(
        almost_surely(D_star, small), [use(measure.null_sets, D_star, in_ball, in_domain, small)]
    )
    bound = p.have(
        E(D_star, mean_square) <= M**2, [use(measure.monotone, D_star, mean_square, lambda w: M**2)]
    )
    p.qed([p.cite("stationary-regret"), bound])


@proves("jensen-for-the-cost")
def jensen_again(p: Derivation) -> None:
    p.qed([p.cite("cost-of-the-mean")])


@proves("theorem-50")
def stationary_mean(p: Derivation) -> None:
    p.qed([p.cite("theorem-49"), p.cite("jensen-for-the-cost")])


@proves("theorem-9")
def any_step(p: Derivation) -> None:
    best = p["w_star"]
    with p.case(eta * lam <= 1):
        with p.show(
            forall(
                [i, w],
                norm(phi(i, w)) ** 2 <= q * norm(w) ** 2 + eta * G**2 / lam,
                where=between(i, 1, m),
            )
        ):
            j, x = p.fix("i"), p.fix("w")
            p.qed([p.have(norm(grad(loss(j), x)) ** 2 <= G**2, [convexity.gradient_is_bounded])])
        inwards = sure_drift(
            m, phi, D_star, lambda w: norm(w) ** 2, lambda w: q * norm(w) ** 2 + eta * G**2 / lam
        )
        spread = p.have(lam**2 * E(D_star, lambda w: norm(w) ** 2) <= G**2, [inwards])
        with p.show(forall(w, mean_square(w) <= 2 * lam**2 * norm(w) ** 2 + 2 * G**2)):
            x = p.fix("w")
            p.qed(
                [
                    add_up(
                        1,
                        m,
                        lambda i: (
                            norm(lam * x + grad(loss(i), x)) ** 2
                            <= 2 * lam**2 * norm(x) ** 2 + 2 * G**2
                        ),
                    ),
                    convexity.gradient_is_bounded,
                ]
            )
        gradients = p.have(
            E(D_star, mean_square) <= 4 * G**2,
            [
                spread,
                integrate(D_star, lambda w: mean_square(w) <= 2 * lam**2 * norm(w) ** 2 + 2 * G**2),
            ],
        )
        p.qed([p.cite("stationary-regret"), gradients, p.cite("cost-of-the-mean")])
    with p.case(eta * lam >= 1):
        with p.show(
            forall(
                [i, w],
                dot(phi(i, w), mu) <= q * dot(w, mu) + eta * G * norm(mu),
                where=between(i, 1, m),
            )
        ):
            j, x = p.fix("i"), p.fix("w")
            p.have(norm(grad(loss(j), x)) <= G, [convexity.gradient_is_bounded])
            p.qed([p.have(-dot(grad(loss(j), x), mu) <= G * norm(mu))])
        along = sure_drift(
            m, phi, D_star, lambda w: dot(w, mu), lambda w: q * dot(w, mu) + eta * G * norm(mu)
        )
        p.have(lam * norm(mu) ** 2 <= G * norm(mu), [along, mean])
        near = p.have(lam * norm(mu) <= G)
        pull = p.have(norm(grad(f, mu)) <= G, [p.cite("mean-gradient-is-bounded", w=mu)])
        slope = p.have(norm(grad(c, mu)) ** 2 <= 4 * G**2, [near, pull])
        gap = p.have(
            2 * lam * (c(mu) - c(best)) <= norm(grad(c, mu)) ** 2, [p.cite("eq-141", w=mu, v=best)]
        )
        p.qed([gap, slope])
