"""Objects that a proof may need although its statement does not mention them."""

from verify import VEC, Derivation, Dist, Term, minimises, moment, strongly_convex, use
from verify.kernel.facts import calculus

from .setting import c, lam, p as step


def minimiser(p: Derivation) -> Term:
    p.have(strongly_convex(c, lam), [p.cite("cost-is-smooth")])
    reason = use(calculus.minimiser_exists, c, lam)
    return p.obtain("w_star", VEC, lambda w: minimises(c, w), [reason])


def stationary(p: Derivation) -> Term:
    reason = p.cite("theorem-8.existence", z=2)
    return p.obtain("D_star", Dist(VEC), lambda D: moment(D, 2) & (step(D) == D), [reason])
