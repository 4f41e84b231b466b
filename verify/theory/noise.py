"""Bounded noise about a centre, and processes whose actions are any laws on a set of states."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts import analysis, decisions, measure
from verify.logic.sorts import BOOL, REAL, VEC, Dist, Fun, Space
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Term, Var
from verify.logic.vocabulary.analysis import complete, has_sup, summation, sup
from verify.logic.vocabulary.arithmetic import ZERO, dot, norm
from verify.logic.vocabulary.decisions import all_discrete, scatters
from verify.logic.vocabulary.functions import closed
from verify.logic.vocabulary.logic import all_of, exists, forall, ite
from verify.logic.vocabulary.probability import (
    E,
    W,
    almost_surely,
    dirac,
    discrete,
    integrable,
    moment,
    push,
    uniform,
)
from verify.prove.tactics.general import use
from verify.theory.almost_sure import bounded_has_moments, of_push, weaken
from verify.theory.boundedness import squeezed
from verify.theory.expectation import of_image
from verify.theory.integrability import equal_weights
from verify.theory.suprema import bounded_above, not_empty
from verify.theory.wasserstein import zero_iff_equal

M, N = Space("M"), Space("N")
b, k, gamma, radius = variables("b k gamma radius", REAL)
x, y = variables("x y", M)
v, c, e, w = variables("v c e w", VEC)
X, D = Var("X", Dist(M)), Var("D", Dist(VEC))
P = Var("P", Fun(M, BOOL))
R, U, V = variables("R U V", Fun(M, REAL))
phi, tips = Var("phi", Fun(M, N)), Var("tips", Fun(REAL, VEC))
ends, f = Var("ends", Fun(REAL, M)), Var("f", Fun(M, VEC))
A = Var("A", Fun(M, Dist(M), BOOL))
coin = push(uniform(2), ends)


@lemma(
    [X, P, U, V],
    given=[
        almost_surely(X, P),
        integrable(X, U, 1),
        integrable(X, V, 1),
        forall(x, U(x) <= V(x), where=P(x)),
    ],
    then=E(X, U) <= E(X, V),
)
def monotone_on(p: Derivation) -> None:
    """An inequality on a set that carries the law holds in expectation."""
    p.have(almost_surely(X, Lam(x, U(x) <= V(x))), [weaken(X, P, Lam(x, U(x) <= V(x)))])
    p.qed([use(measure.monotone, X, U, V)])


@lemma([x, P], given=[P(x)], then=almost_surely(dirac(x), P))
def surely_at_a_point(p: Derivation) -> None:
    """A point mass is carried by any set that holds the point."""
    p.qed([almost_surely])


@lemma([X, phi], given=[discrete(X)], then=discrete(push(X, phi)), automatic=True)
def image_is_discrete(p: Derivation) -> None:
    """The image of a discrete law is discrete."""
    p.have(all_discrete(Lam(x, dirac(phi(x)))), [all_discrete])
    p.qed([push, use(decisions.discrete_mixture, X, Lam(x, dirac(phi(x))))])


@lemma(
    [ends, f],
    then=discrete(coin) & integrable(coin, f, 1) & (E(coin, f) == (f(ends(1)) + f(ends(2))) / 2),
)
def of_a_coin(p: Derivation) -> None:
    """The mean under a fair choice of two points."""
    values = Lam(k, f(ends(k)))
    p.have(
        discrete(uniform(2)),
        [uniform, equal_weights(2), use(measure.finite_law, 2, lambda i: 1 / 2, ends, 1)],
    )
    p.have(
        summation(1, 2, values) == values(1) + values(2), [use(analysis.longer_sum, 1, 1, values)]
    )


@lemma([ends, P], given=[P(ends(1)), P(ends(2))], then=almost_surely(coin, P))
def surely_an_end(p: Derivation) -> None:
    """It is carried by any set that holds both."""
    p.qed([almost_surely, of_a_coin(ends, Lam(x, ite(P(x), 1, 0)))])


@lemma([D, c, radius, w], given=[scatters(D, c, radius, w)], then=discrete(D) & moment(D, 2))
def noise_is_tame(p: Derivation) -> None:
    """Bounded noise has a variance."""
    p.qed([scatters, bounded_has_moments(D, c, radius, 2)])


@lemma([c, radius, w], given=[radius >= 0], then=scatters(dirac(c), c, radius, w))
def no_noise(p: Derivation) -> None:
    """The centre itself is a way to scatter."""
    p.qed([scatters, surely_at_a_point(c, Lam(v, norm(v - c) <= radius))])


@lemma(
    [tips, c, radius, w],
    given=[
        norm(tips(1) - c) <= radius,
        norm(tips(2) - c) <= radius,
        dot(tips(1) + tips(2), w) <= 2 * dot(c, w),
    ],
    then=scatters(push(uniform(2), tips), c, radius, w),
)
def coin_scatters(p: Derivation) -> None:
    """So is a fair choice of two points near it, whose midpoint is not beyond it."""
    near = surely_an_end(tips, Lam(v, norm(v - c) <= radius))
    p.qed([scatters, near, of_a_coin(tips, Lam(v, dot(v, w)))])


@lemma(
    [D, c, e, radius, w],
    given=[scatters(D, c, radius, w)],
    then=scatters(push(D, Lam(v, e + v)), e + c, radius, w),
)
def shifted(p: Derivation) -> None:
    """Noise may be moved along with its centre."""
    near = Lam(v, norm(v - (e + c)) <= radius)
    p.have(discrete(D) & moment(D, 2), [noise_is_tame(D, c, radius, w)])
    p.have(
        almost_surely(D, Lam(v, near(e + v))),
        [scatters, weaken(D, Lam(v, norm(v - c) <= radius), Lam(v, near(e + v)))],
    )
    p.have(E(D, Lam(v, dot(e + v, w))) <= dot(e + c, w), [scatters])
    p.qed(
        [
            scatters,
            of_push(D, Lam(v, e + v), near),
            of_image(D, Lam(v, e + v), Lam(v, dot(v, w))),
        ]
    )


@lemma(
    [D, c, e, radius, w, k],
    given=[scatters(D, c, radius, w), k >= 0, e + c == k * w],
    then=E(D, Lam(v, norm(e + v) ** 2)) <= k**2 * norm(w) ** 2 + radius**2,
)
def adds_its_square(p: Derivation) -> None:
    """Noise that does not drift outwards adds at most its square to a mean square."""
    near = Lam(v, norm(v - c) <= radius)
    p.have(moment(D, 2), [noise_is_tame(D, c, radius, w)])
    p.have(almost_surely(D, near) & (E(D, Lam(v, dot(v, w))) <= dot(c, w)), [scatters])
    bound = Lam(v, k**2 * norm(w) ** 2 + radius**2 + 2 * k * (dot(v, w) - dot(c, w)))
    with p.show(forall(v, norm(e + v) ** 2 <= bound(v), where=near(v))):
        p.have(norm(p.fix("x") - c) ** 2 <= radius**2)
    p.qed([monotone_on(D, near, Lam(v, norm(e + v) ** 2), bound)])


def best(values: Term, state: Term) -> Term:
    return sup(X, E(X, values), where=A(state, X))


@lemma(
    [P, A, R, gamma, U, V, b, x],
    given=[
        gamma >= 0,
        gamma < 1,
        forall(
            [y, X],
            all_of(almost_surely(X, P), integrable(X, U, 1), integrable(X, V, 1)),
            where=P(y) & A(y, X),
        ),
        forall(
            y,
            all_of(
                U(y) - V(y) <= b,
                has_sup(A(y), Lam(X, E(X, V))),
                U(y) <= R(y) + gamma * best(U, y),
                R(y) + gamma * best(V, y) <= V(y),
            ),
            where=P(y),
        ),
        P(x),
    ],
    then=U(x) <= V(x),
)
def comparison_on(p: Derivation) -> None:
    """On a set that no action leaves, a subsolution lies below every supersolution."""
    action, state = p.assumed(0), p.assumed(1)
    excess = Lam(y, U(y) - V(y))
    most = p.let("most", sup(y, excess(y), where=P(y)))
    p.have(has_sup(P, excess), [bounded_above(P, excess, x, b)])
    with p.show(forall(y, U(y) <= V(y) + most, where=P(y))) as above:
        p.qed([use(analysis.upper_bound, P, excess, p.fix("y"))])
    with p.show(forall(y, excess(y) <= gamma * most, where=P(y))):
        z = p.fix("z")
        with p.show(forall(X, E(X, U) <= best(V, z) + most, where=A(z, X))):
            law = p.fix("law")
            p.have(
                E(law, U) <= E(law, V) + most,
                [action(z, law), monotone_on(law, P, U, Lam(y, V(y) + most))],
            )
            p.qed([use(analysis.upper_bound, A(z), Lam(X, E(X, V)), law)])
        p.have(
            best(U, z) <= best(V, z) + most,
            [
                not_empty(A(z), Lam(X, E(X, V))),
                use(analysis.least_bound, A(z), Lam(X, E(X, U)), best(V, z) + most),
            ],
        )
        p.qed([state(z)])
    p.have(most <= 0, [squeezed(P, excess, gamma * most, x)])
    p.qed([above(x)])


in_ball = Lam(v, norm(v) <= radius)
on_ball = Lam(D, moment(D, 1) & almost_surely(D, in_ball))
step, D2 = Var("step", Fun(D.sort, D.sort)), Var("D2", D.sort)


@lemma([radius], then=closed(in_ball))
def ball_is_closed(p: Derivation) -> None:
    """A ball holds the limits of its points."""
    p.unfold()
    point = p.fix("x")
    with p.case(norm(point) > radius):
        gap = norm(point) - radius
        near = p.obtain(
            "y", VEC, lambda y: in_ball(y) & (norm(point - y) < gap), [p.assumed()(gap)]
        )
        p.have(norm(point) <= norm(point - near) + norm(near))


@lemma(
    [radius, step, k],
    given=[
        radius >= 0,
        k >= 0,
        k < 1,
        forall(D, on_ball(step(D)), where=on_ball(D)),
        forall([D, D2], W(1, step(D), step(D2)) <= k * W(1, D, D2), where=on_ball(D) & on_ball(D2)),
    ],
    then=exists(
        D,
        forall(D2, D2 == D, where=on_ball(D2) & (step(D2) == D2)),
        where=on_ball(D) & (step(D) == D),
    ),
)
def one_fixed_law(p: Derivation) -> None:
    """A contraction of the laws on a ball fixes just one of them."""
    shrinks, distance = p.assumed(1), Lam(D, Lam(D2, W(1, D, D2)))
    p.have(closed(in_ball), [ball_is_closed(radius)])
    p.have(complete(on_ball, distance), [use(decisions.laws_on_a_closed_set, in_ball, ZERO, 1)])
    banach = use(analysis.banach, on_ball, distance, step, k)
    fixed = p.obtain("fixed", D.sort, lambda D: on_ball(D) & (step(D) == D), [banach])
    p.exhibit(fixed)
    other = p.fix("other")
    p.have(W(1, other, fixed) <= k * W(1, other, fixed), [shrinks(other, fixed)])
    p.qed([zero_iff_equal(1, other, fixed)])
