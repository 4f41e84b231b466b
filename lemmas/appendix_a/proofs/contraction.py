"""Derivations for section A. What is not here is proved by search alone."""

from verify import (
    VEC,
    Derivation,
    General,
    Term,
    conjuncts,
    convex,
    dot,
    function,
    grad,
    minimises,
    norm,
    proves,
    smooth,
    use,
)
from verify.kernel.facts import calculus, logic
from verify.theory import convexity, reals


def same_length(p: Derivation, u: Term, v: Term) -> None:
    """The two vectors are equal, and so are their norms."""
    p.have(u == v)
    p.have(norm(u) == norm(v), [use(logic.congruence, function(lambda w: norm(w), VEC), u, v)])


def both_ways(p: Derivation, x: Term, y: Term) -> list[General]:
    """The interpolation inequality of c, from x to y and back."""
    c, lam, H_f = p.names("c lam H_f")
    return [
        convexity.strongly_cocoercive(c, lam, lam + H_f, a, grad(c, a), b, grad(c, b))
        for a, b in ((x, y), (y, x))
    ]


@proves("lemma-15.any-step")
def towards_the_minimiser(p: Derivation) -> None:
    c, x, x_star, lam, eta, H_f = p.names("c x x_star lam eta H_f")
    d, q = p.let("d", x - x_star), 1 - eta * lam
    g = p.let("g", grad(c, x) - lam * d)
    p.have(grad(c, x_star) == 0)
    p.have(dot(g, d) >= 0, because="c is strongly convex")
    p.have(norm(g) ** 2 <= H_f * dot(g, d), both_ways(p, x, x_star))
    p.have(eta * H_f <= q)
    p.have(q >= 0)
    p.have(eta * norm(g) ** 2 <= q * dot(g, d))
    after, bound = norm(x - eta * grad(c, x) - x_star), q * norm(d)
    p.have(after**2 <= bound**2)
    p.qed([reals.root_between(after**2, after, bound)])


@proves("lemma-15")
def with_a_short_step(p: Derivation) -> None:
    p.qed([p.cite("lemma-15.any-step")])


@proves("eq-31")
def both_parts(p: Derivation) -> None:
    p.qed([p.cite("eq-26"), p.cite("eq-30")])


@proves("eq-38", "eq-40", "eq-41", "eq-42", "eq-43")
def equal_vectors(p: Derivation) -> None:
    left, right = conjuncts(p.goal)[-1].args
    same_length(p, left.args[0], right.args[0])


@proves("tilted-minimiser")
def tilted_minimiser(p: Derivation) -> None:
    p.qed([use(calculus.gradient_inequality, *p.names("L x y"))])


@proves("tilted-loss")
def tilted_loss(p: Derivation) -> None:
    L, C, y, z = p.names("L C y z")
    same_length(p, grad(C, y) - grad(C, z), grad(L, y) - grad(L, z))
    p.qed([use(calculus.gradient_inequality, L, y, z)])


@proves("tilted-step-contracts")
def tilted_step(p: Derivation) -> None:
    C, g, x, y, lam, eta, H = p.names("C g x y lam eta H")
    p.have(convex(C) & smooth(C, H))
    tilted = p.let("h", lambda w: lam / 2 * norm(w) ** 2 + C(w), VEC)
    with p.show(minimises(tilted, x)):
        p.unfold()
        p.qed([p.cite("tilted-minimiser", y=p.fix("w"))])
    same_length(p, y - eta * grad(g, y) - x, y - eta * grad(tilted, y) - x)
    p.qed([p.cite("lemma-16", L=C, x=y, x_star=x)])
