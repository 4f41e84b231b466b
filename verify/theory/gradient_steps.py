"""What one gradient step does near a minimiser."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.logic.sorts import REAL, VEC, Fun
from verify.logic.symbols import variables
from verify.logic.terms import Var
from verify.logic.vocabulary.arithmetic import dot, norm
from verify.logic.vocabulary.functions import convex, grad, minimises, smooth, strongly_convex
from verify.theory.convexity import between_parabolas, step_stays_above_minimum

L, H, mu, eta, s = variables("L H mu eta s", REAL)
x, y, best = variables("x y best", VEC)
f = Var("f", Fun(VEC, REAL))
after = norm(x - eta * grad(f, x) - best) ** 2


@lemma(
    [f, mu, H, eta, best, x],
    given=[
        strongly_convex(f, mu),
        smooth(f, H + mu),
        minimises(f, best),
        eta >= 0,
        eta * (H + 2 * mu) <= 2,
    ],
    then=after <= (1 - eta * mu) ** 2 * norm(x - best) ** 2,
)
def contracts(p: Derivation) -> None:
    """A step shrinks the distance to the minimiser by 1 − ημ."""
    d, e = x - best, grad(f, x) - mu * (x - best)
    p.have(H >= 0)
    p.qed([p.have(norm(e) ** 2 <= H * dot(e, d)), p.have(dot(e, d) >= 0)])


@lemma(
    [f, L, eta, best, x],
    given=[convex(f), smooth(f, L), minimises(f, best), eta >= 0, eta * L <= 1],
    then=after <= norm(x - best) ** 2 - 2 * eta * (f(x) - f(best)),
)
def gains(p: Derivation) -> None:
    """A step gains squared distance in proportion to the excess value."""
    slack = dot(grad(f, x), x - best) - (f(x) - f(best))
    p.qed([p.have(norm(grad(f, x)) ** 2 <= 2 * L * slack), p.have(slack >= 0)])


@lemma(
    [f, L, best, s, x, y],
    given=[smooth(f, L), minimises(f, best), L > 0, s > 0],
    then=f(x) - f(best) <= (1 + s) * (f(y) - f(best)) + (1 + 1 / s) * L / 2 * norm(x - y) ** 2,
)
def gap_nearby(p: Derivation) -> None:
    """The excess value at one point, in terms of that at another and their distance."""
    p.qed([between_parabolas(f, L, y, x), step_stays_above_minimum(f, L, best, y)])
