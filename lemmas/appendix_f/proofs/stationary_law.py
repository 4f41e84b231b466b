"""Derivations for section F."""

from verify import (
    REAL,
    VEC,
    ZERO,
    Derivation,
    Dist,
    E,
    Var,
    W,
    almost_surely,
    between,
    forall,
    function,
    grad,
    implies,
    lipschitz,
    moment,
    norm,
    proves,
    push,
    use,
)
from verify.kernel.facts import analysis, measure
from verify.theory import convexity, wasserstein
from verify.theory.chains import sure_drift

from ...setting import D_star, G, eta, lam, loss, m, p as step, phi

i, w = Var("i", REAL), Var("w", VEC)
q = 1 - eta * lam


@proves("theorem-8.contraction")
def contraction(p: Derivation) -> None:
    z, X, Y = p.names("z X Y")
    with p.show(
        forall(i, W(z, push(X, phi(i)), push(Y, phi(i))) <= q * W(z, X, Y), where=between(i, 1, m))
    ) as each:
        j = p.fix("i")
        p.have(lipschitz(phi(j), q), [p.cite("step-contracts", i=j)])
        p.have(q >= 0)
        p.qed([p.cite("lemma-5", i=z, c=q, phi=phi(j))])
    mixed = p.cite(
        "corollary-21",
        k=z,
        a=lambda i: 1 / m,
        X=lambda i: push(X, phi(i)),
        Y=lambda i: push(Y, phi(i)),
        d=q * W(z, X, Y),
    )
    p.qed([each, mixed])


@proves("stationary-law-is-bounded")
def bounded(p: Derivation) -> None:
    """The part of ‖w‖ beyond G/λ shrinks by 1 − ηλ at every step, so its mean is 0."""
    beyond = p.let("beyond", lambda w: (abs(norm(w) - G / lam) + norm(w) - G / lam) / 2, VEC)
    p.have(q >= 0)
    with p.show(forall([i, w], beyond(phi(i, w)) <= q * beyond(w), where=between(i, 1, m))):
        j, x = p.fix("i"), p.fix("w")
        g = grad(loss(j), x)
        small = p.have(norm(g) <= G, [convexity.gradient_is_bounded])
        p.have(norm(phi(j, x)) <= q * norm(x) + eta * norm(g))
        p.qed([p.have(norm(phi(j, x)) - G / lam <= q * (norm(x) - G / lam), [small])])
    shrinks = sure_drift(m, phi, D_star, beyond, lambda w: q * beyond(w))
    p.have(E(D_star, beyond) >= 0)
    p.have(E(D_star, beyond) == 0, [shrinks])
    inside = function(lambda w: beyond(w) == 0, VEC)
    p.have(almost_surely(D_star, inside), [use(measure.vanishing, D_star, beyond)])
    p.qed([use(measure.null_sets, D_star, inside, inside, lambda w: norm(w) <= G / lam)])


@proves("theorem-8.start")
def start(p: Derivation) -> None:
    ball = p.cite("lemma-26", L=G / lam, x=ZERO, Y=D_star)
    p.qed([p.cite("stationary-law-is-bounded"), ball])


@proves("theorem-8.rate")
def rate(p: Derivation) -> None:
    T = p["T"]
    p.have(q >= 0)
    p.have(q**T >= 0)
    p.qed([p.cite("laws-converge", t=T, w_0=ZERO), p.cite("theorem-8.start")])


@proves("theorem-8.existence")
def existence(p: Derivation) -> None:
    z = p["z"]
    laws = function(lambda D: moment(D, z), Dist(VEC))
    distance = function(lambda X, Y: W(z, X, Y), Dist(VEC), Dist(VEC))
    p.have(q >= 0)
    p.qed(
        [
            use(measure.wasserstein_space, z, ZERO),
            use(analysis.banach, laws, distance, step, q),
            p.cite_general("theorem-8.contraction")(
                **{name: p[name] for name in ["m", "lam", "G", "H", "loss", "eta", "z"]}
            ),
        ]
    )


@proves("theorem-8")
def theorem_8(p: Derivation) -> None:
    z, X = p.names("z X")
    with p.show(implies((step(D_star) == D_star) & (step(X) == X), X == D_star)):
        p.suppose()
        p.have(W(z, X, D_star) <= q * W(z, X, D_star), [p.cite("theorem-8.contraction", Y=D_star)])
        p.have(W(z, X, D_star) == 0)
        p.qed([wasserstein.zero_iff_equal(z, X, D_star)])
    parts = ("contraction", "existence", "start", "rate")
    p.qed([p.cite(f"theorem-8.{part}") for part in parts])
