"""Derivations for section E. What is not here is proved by search alone."""

from verify import REAL, ZERO, Derivation, Var, between, dot, forall, grad, norm, proves, use
from verify.kernel.facts import calculus, logic
from verify.theory import convexity, sums

from ...setting import G, H, c, cost, eta, index, lam, loss, m, path, phi


@proves("theorem-38")
def expected_gradient(p: Derivation) -> None:
    w = p["w"]
    p.qed([sums.congruent(1, m, lambda i: grad(cost(i), w), lambda i: lam * w + grad(loss(i), w))])


@proves("eq-133")
def mean_loss_is_convex(p: Derivation) -> None:
    w, v = p.names("w v")
    tangents = sums.monotone(
        1, m, lambda i: dot(grad(loss(i), w), v - w), lambda i: loss(i, v) - loss(i, w)
    )
    p.qed([tangents, calculus.gradient_inequality])


@proves("eq-140", "eq-141")
def with_the_regulariser(p: Derivation) -> None:
    p.qed([p.cite("eq-133")])


@proves("theorem-39")
def strongly_convex_cost(p: Derivation) -> None:
    p.qed([p.cite("eq-141"), p.cite("theorem-38")])


@proves("mean-gradient-is-bounded")
def mean_gradient(p: Derivation) -> None:
    w = p["w"]
    each = sums.monotone(1, m, lambda i: norm(grad(loss(i), w)), lambda i: G)
    p.qed([sums.triangle(1, m, lambda i: grad(loss(i), w)), each, convexity.gradient_is_bounded])


@proves("eq-144", "eq-145")
def stationary_point(p: Derivation) -> None:
    p.qed([use(calculus.fermat, c, p["w_star"])])


@proves("eq-146")
def pull_of_the_regulariser(p: Derivation) -> None:
    p.qed([p.cite("eq-145"), p.cite("mean-gradient-is-bounded", w=p["w_star"])])


@proves("eq-147", "eq-148", "theorem-40", "pull-is-bounded")
def minimiser_is_bounded(p: Derivation) -> None:
    p.qed([p.cite("eq-146")])


@proves("eq-150", "eq-151", "eq-152")
def towards_the_minimiser(p: Derivation) -> None:
    p.qed([p.cite("theorem-39", v=p["w_star"])])


@proves("eq-153", "eq-154")
def from_the_minimiser(p: Derivation) -> None:
    p.qed([p.cite("eq-141", w=p["w_star"], v=p["w"])])


@proves("eq-155", "eq-156", "theorem-41")
def both_ways(p: Derivation) -> None:
    p.qed([p.cite("eq-152"), p.cite("eq-154")])


@proves("eq-161", "eq-162", "theorem-42")
def two_bounded_parts(p: Derivation) -> None:
    p.qed([p.cite("eq-160"), p.cite("pull-is-bounded")])


@proves("eq-164", "eq-165", "eq-166", "theorem-43", "theorem-43.any-step")
def expected_step(p: Derivation) -> None:
    p.qed([p.cite("theorem-41")])


@proves("theorem-44.any-lambda")
def stays_in_the_ball(p: Derivation) -> None:
    s, w = Var("s", REAL), p.let("w", lambda s: path(s, ZERO), REAL)
    with p.show(forall(s, norm(w(s)) <= G / lam, where=between(s, 0, p["t"]))):
        n = p.induct("n")
        g = p.let("g", grad(loss(index(n)), w(n)))
        p.have(norm(g) <= G, [convexity.gradient_is_bounded(loss(index(n)), G, H, w(n))])
        p.have(w(n + 1) == phi(index(n), w(n)))
        p.have(norm(w(n) - eta * (lam * w(n) + g)) <= G / lam, because="a mean of w and −g/λ")


@proves("eq-169")
def last_step(p: Derivation) -> None:
    t = p["t"]
    p.qed([use(logic.recursion_step, path(t, ZERO).args[0], t - 1, ZERO)])


@proves("eq-170")
def triangle(p: Derivation) -> None:
    w, q = p["w_before"], 1 - eta * lam
    g = p.let("g", grad(loss(index(p["t"] - 1)), w))
    p.have(norm(w * q - eta * g) <= norm(q * w) + norm(eta * g))
    p.have(norm(w * q - eta * g) <= abs(q) * norm(w) + abs(eta) * norm(g))
    p.qed([p.cite("eq-169")])


@proves("eq-171")
def both_bounded(p: Derivation) -> None:
    drawn, w = loss(index(p["t"] - 1)), p["w_before"]
    p.have(norm(grad(drawn, w)) <= G, [convexity.gradient_is_bounded(drawn, G, H, w)])
    p.qed([p.cite("eq-170")])


@proves("eq-172", "eq-173")
def signs_known(p: Derivation) -> None:
    p.have(1 - eta * lam >= 0)
    p.qed([p.cite("eq-171")])


@proves("theorem-44")
def with_a_small_weight(p: Derivation) -> None:
    p.qed([p.cite("theorem-44.any-lambda")])


@proves("corollary-45")
def gradients_on_the_way(p: Derivation) -> None:
    bounded = convexity.gradient_is_bounded(loss(p["i"]), G, H, p["w_t"])
    p.qed([p.cite("theorem-44"), bounded])
