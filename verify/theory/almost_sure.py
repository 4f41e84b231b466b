"""What holds outside a null set."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts import measure
from verify.logic.sorts import BOOL, REAL, Dist, Fun, Space
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Var
from verify.logic.vocabulary.arithmetic import dist
from verify.logic.vocabulary.logic import exists, forall, ite
from verify.logic.vocabulary.probability import (
    E,
    almost_surely,
    integrable,
    measurable,
    moment,
    push,
)
from verify.prove.tactics.general import use
from verify.theory.expectation import congruent, of_image

M, N = Space("M"), Space("N")
r, radius = variables("r radius", REAL)
x, centre = variables("x centre", M)
X, phi = Var("X", Dist(M)), Var("phi", Fun(M, N))
P, Q = variables("P Q", Fun(M, BOOL))
R = Var("R", Fun(N, BOOL))
u, v = variables("u v", Fun(M, REAL))


@lemma(
    [X, P, Q], given=[almost_surely(X, P), forall(x, Q(x), where=P(x))], then=almost_surely(X, Q)
)
def weaken(p: Derivation) -> None:
    """What follows from an almost sure statement is almost sure."""
    p.qed([use(measure.null_sets, X, P, P, Q)])


@lemma([X, P], given=[almost_surely(X, P)], then=exists(x, P(x)))
def somewhere(p: Derivation) -> None:
    """What holds almost surely holds somewhere."""
    p.by_contradiction()
    p.qed([almost_surely, congruent(X, lambda x: ite(P(x), 1, 0), lambda x: 0)])


@lemma(
    [X, u, v],
    given=[integrable(X, u, 1), integrable(X, v, 1), almost_surely(X, Lam(x, u(x) == v(x)))],
    then=E(X, u) == E(X, v),
)
def same_mean(p: Derivation) -> None:
    """Functions that agree almost surely have the same mean."""
    for low, high in ((u, v), (v, u)):
        below = weaken(X, Lam(x, u(x) == v(x)), Lam(x, low(x) <= high(x)))
        p.have(E(X, low) <= E(X, high), [below, use(measure.monotone, X, low, high)])


@lemma(
    [X, phi, R],
    given=[measurable(X, phi)],
    then=almost_surely(push(X, phi), R) == almost_surely(X, Lam(x, R(phi(x)))),
)
def of_push(p: Derivation) -> None:
    """An event is almost sure under a push-forward when its preimage is."""
    y = Var("y", N)
    indicator = Lam(y, ite(R(y), 1, 0))
    same = use(measure.image_is_integrable, X, phi, indicator, 1)
    p.qed([almost_surely, same, of_image(X, phi, indicator)])


@lemma(
    [X, centre, radius, r],
    given=[almost_surely(X, Lam(x, dist(x, centre) <= radius)), r > 0],
    then=moment(X, r),
)
def bounded_has_moments(p: Derivation) -> None:
    """A law inside a ball has all moments."""
    p.qed([moment, use(measure.domination, X, Lam(x, x), centre, Lam(x, radius), r)])
