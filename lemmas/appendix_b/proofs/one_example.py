"""Derivations for section B. What is not here is proved by search alone."""

from verify import Derivation, dist, dot, grad, norm, proves, use
from verify.kernel.facts import calculus
from verify.theory import convexity, reals


@proves("contraction-across")
def across(p: Derivation) -> None:
    across, phi, w, v, eta, lam = p.names("across phi w v eta lam")
    p.have(1 - eta * lam >= 0, [p.cite("step-is-short", v=w)])
    gap = p.let("d", across(w) - across(v))
    p.have(across(phi(w)) - across(phi(v)) == (1 - eta * lam) * gap)
    p.have(dist(across(phi(w)), across(phi(v))) ** 2 == ((1 - eta * lam) * norm(gap)) ** 2)


@proves("eq-50")
def along(p: Derivation) -> None:
    along, alpha, beta, w, v = p.names("along alpha beta w v")
    p.have(beta > 0)
    p.have((beta * dist(along(w), along(v))) ** 2 == (alpha(w) - alpha(v)) ** 2)
    p.have(beta * dist(along(w), along(v)) == abs(alpha(w) - alpha(v)))


@proves("eq-51")
def along_after_the_step(p: Derivation) -> None:
    phi, w, v = p.names("phi w v")
    p.qed([p.cite("eq-50", w=phi(w), v=phi(v))])


@proves("eq-56")
def least_gap(p: Derivation) -> None:
    p.qed([p.cite("eq-53")])


@proves("eq-57")
def order_is_kept(p: Derivation) -> None:
    p.qed([p.cite("eq-56"), p.cite("step-is-short")])


@proves("eq-58")
def size_of_the_gap(p: Derivation) -> None:
    p.qed([p.cite("eq-55"), p.cite("eq-57")])


@proves("eq-59")
def distance_along(p: Derivation) -> None:
    p.qed([p.cite("eq-51"), p.cite("eq-58")])


@proves("lemma-3")
def contraction(p: Derivation) -> None:
    L, x, w, v, eta, lam, c_star, phi = p.names("L x w v eta lam c_star phi")
    a, b, q = dot(w, x), dot(v, x), 1 - eta * lam
    d = p.let("d", grad(L, a) - grad(L, b))
    p.have(q >= eta * c_star * dot(x, x))
    p.have(q >= 0)
    ends = ((a, b), (b, a))
    p.have(d * (a - b) >= 0, [use(calculus.gradient_inequality, L, s, t) for s, t in ends])
    p.have(
        d**2 <= c_star * d * (a - b),
        [convexity.cocoercive(L, c_star, s, grad(L, s), t, grad(L, t)) for s, t in ends],
    )
    p.have(eta * dot(x, x) * d**2 <= eta * dot(x, x) * c_star * d * (a - b))
    p.have(eta * dot(x, x) * d**2 <= q * d * (a - b))
    after, bound = dist(phi(w), phi(v)), q * dist(w, v)
    excess = eta**2 * dot(x, x) * d**2 - 2 * q * eta * d * (a - b)
    p.have(excess <= 0)
    p.have(after**2 == bound**2 + excess)
    p.qed([reals.root_between(after**2, after, bound)])
