"""The short route: every bound on the stationary law is one inequality about a single step."""

from verify import (
    REAL,
    VEC,
    Derivation,
    Lam,
    Term,
    Var,
    W,
    dirac,
    dot,
    forall,
    grad,
    natural,
    norm,
    proves,
    smooth,
    strongly_convex,
    summation,
)
from verify.theory import convexity, moments, sums
from verify.theory.chains import drift
from verify.theory.sums import add_up

from ...setting import D_star, G, H, c, eta, f, lam, law, loss, m, phi
from ..short_route import mean_square

w, i = Var("w", VEC), Var("i", REAL)


def after_a_step(value: Term) -> Term:
    """The mean of a term in i, over the examples."""
    return 1 / m * summation(1, m, Lam(i, value))


@proves("cost-is-smooth")
def smooth_cost(p: Derivation) -> None:
    with p.show(strongly_convex(c, lam)):
        p.unfold()
        p.unfold()
        x, y, t = p.fix("x"), p.fix("y"), p.fix("t")
        z = t * x + (1 - t) * y
        tangents = [
            p.have(f(u) >= f(z) + dot(grad(f, z), u - z), [p.cite("eq-133", w=z, v=u)])
            for u in (x, y)
        ]
        p.qed(tangents)
    p.unfold()
    p.unfold()
    x, y = p.fix("x"), p.fix("y")
    change = p.let("change", lambda i: grad(loss(i), x) - grad(loss(i), y), REAL)
    each = add_up(1, m, lambda i: norm(change(i)) <= H * norm(x - y))
    total = summation(1, m, change)
    bound = p.have(
        norm(total) <= m * H * norm(x - y),
        [sums.triangle(1, m, change), each, convexity.gradient_is_lipschitz],
    )
    split = p.have(grad(c, x) - grad(c, y) == lam * (x - y) + total / m)
    p.have(norm(lam * (x - y) + total / m) <= lam * norm(x - y) + norm(total) / m)
    p.qed([split, bound])


@proves("step-contracts")
def step_contracts(p: Derivation) -> None:
    p.unfold()
    x, y, j = p.fix("x"), p.fix("y"), p["i"]
    change = grad(loss(j), x) - grad(loss(j), y)
    cocoercive = p.have(norm(change) ** 2 <= H * dot(change, x - y))
    monotone = p.have(dot(change, x - y) >= 0)
    p.have(
        norm(phi(j, x) - phi(j, y)) ** 2 <= ((1 - eta * lam) * norm(x - y)) ** 2,
        [cocoercive, monotone],
    )


@proves("stationary-noise")
def noise(p: Derivation) -> None:
    v = p["v"]
    bound = p.let("B", lambda w: norm(w - eta * grad(c, w) - v) ** 2 + eta**2 * G**2, VEC)
    with p.show(forall(w, after_a_step(norm(phi(i, w) - v) ** 2) <= bound(w))) as one_step:
        x = p.fix("w")
        a = p.let("a", (1 - eta * lam) * x - v)
        each = add_up(
            1,
            m,
            lambda i: (
                norm(phi(i, x) - v) ** 2
                <= norm(a) ** 2 - 2 * eta * dot(grad(loss(i), x), a) + eta**2 * G**2
            ),
        )
        pull = grad(f, x)
        mean = p.have(
            after_a_step(norm(phi(i, x) - v) ** 2)
            <= norm(a) ** 2 - 2 * eta * dot(pull, a) + eta**2 * G**2,
            [each, convexity.gradient_is_bounded],
        )
        p.qed([mean, p.have(x - eta * grad(c, x) - v == a - eta * pull)])
    p.have(smooth(c, H + lam), [p.cite("cost-is-smooth")])
    p.qed([drift(m, phi, D_star, lambda w: norm(w - v) ** 2, bound), one_step])


@proves("stationary-regret")
def regret(p: Derivation) -> None:
    best = p["w_star"]
    bound = p.let(
        "B",
        lambda w: norm(w - best) ** 2 - 2 * eta * (c(w) - c(best)) + eta**2 * mean_square(w),
        VEC,
    )
    with p.show(forall(w, after_a_step(norm(phi(i, w) - best) ** 2) <= bound(w))) as one_step:
        x = p.fix("w")
        d = x - best
        each = add_up(
            1,
            m,
            lambda i: (
                norm(phi(i, x) - best) ** 2
                == norm(d) ** 2
                - 2 * eta * dot(lam * x + grad(loss(i), x), d)
                + eta**2 * norm(lam * x + grad(loss(i), x)) ** 2
            ),
        )
        expanded = p.have(
            after_a_step(norm(phi(i, x) - best) ** 2)
            == norm(d) ** 2 - 2 * eta * dot(grad(c, x), d) + eta**2 * mean_square(x),
            [each],
        )
        tangent = p.have(c(x) - c(best) <= dot(grad(c, x), d), [p.cite("eq-141", w=x, v=best)])
        p.qed([expanded, tangent])
    p.qed([drift(m, phi, D_star, lambda w: norm(w - best) ** 2, bound), one_step])


@proves("laws-converge")
def convergence(p: Derivation) -> None:
    w_0, z = p.names("w_0 z")
    t = Var("t", REAL)
    with p.show(
        forall(
            t,
            W(z, law(t, w_0), D_star) <= W(z, dirac(w_0), D_star) * (1 - eta * lam) ** t,
            where=natural(t),
        )
    ):
        n = p.induct("n")
        p.have(1 - eta * lam >= 0)
        closer = p.cite("theorem-8.contraction", X=law(n, w_0), Y=D_star)
        one_step = p.have(
            W(z, law(n + 1, w_0), D_star) <= (1 - eta * lam) * W(z, law(n, w_0), D_star), [closer]
        )
        p.qed([one_step])


@proves("cost-of-the-mean")
def jensen(p: Derivation) -> None:
    p.have(strongly_convex(c, lam) & smooth(c, H + lam), [p.cite("cost-is-smooth")])
    p.qed([moments.jensen(D_star, c, H + lam)])
