"""Draws that are known through what they do given the past.

K conditions on the past, and `known(K, g)` says that the past settles g.
"""

from fractions import Fraction

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts import analysis, calculus, measure
from verify.logic.sorts import BOOL, REAL, VEC, Dist, Fun, Pair, Set, Space
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Term, Var
from verify.logic.vocabulary.analysis import summation
from verify.logic.vocabulary.arithmetic import ZERO, between, dot, integer, norm
from verify.logic.vocabulary.functions import convex, is_subgradient, lipschitz
from verify.logic.vocabulary.logic import forall, fst, implies, pair, snd
from verify.logic.vocabulary.probability import (
    E,
    almost_surely,
    bind,
    borel,
    integrable,
    known,
    measurable,
    refines,
)
from verify.prove.tactics.general import use
from verify.theory import almost_sure, convexity, expectation, integrability, means, sums

M, A, B = Space("M"), Set("A"), Set("B")
X, K = Var("X", Dist(M)), Var("K", Fun(M, Dist(M)))
x, y = variables("x y", M)
r, s, i, j, low, high = variables("r s i j low high", REAL)
a, c = Var("a", A), Var("c", B)
part, F = Var("part", Fun(M, A)), Var("F", Fun(A, M, B))
f, g, m = variables("f g m", Fun(M, VEC))
u, v, index = variables("u v index", Fun(M, REAL))
P, G = Var("P", Fun(REAL, M, BOOL)), Var("G", Fun(REAL, M, REAL))
terms, cost = Var("terms", Fun(REAL, M, VEC)), Var("cost", Fun(VEC, REAL))
in_order, inside = [integer(low), integer(high), low <= high + 1], between(i, low, high)
count = high - low + 1


@lemma([X, part], given=[borel(part)], then=measurable(X, part))
def borel_is_measurable(p: Derivation) -> None:
    """A Borel function is measurable for every law."""
    p.qed([borel])


@lemma([K, part, x], given=[known(K, part)], then=almost_surely(K(x), Lam(y, part(y) == part(x))))
def settled(p: Derivation) -> None:
    """Given the past, what it settles is almost surely constant."""
    p.qed([known])


@lemma(
    [X, low, high, P],
    given=[*in_order, forall(i, almost_surely(X, P(i)), where=inside)],
    then=almost_surely(X, Lam(x, forall(i, P(i, x), where=inside))),
)
def all_at_once(p: Derivation) -> None:
    """Finitely many events that are almost sure are so together."""
    each = p.assumed(0)

    def up_to(n: Term) -> Term:
        return Lam(x, forall(i, P(i, x), where=between(i, low, n)))

    def sure(n: Term) -> Term:
        return almost_surely(X, up_to(n))

    with p.show(forall(j, sure(j), where=between(j, low - 1, high))) as always:
        n = p.induct("n", [integrability.surely(X, up_to(low - 1))], start=low - 1)
        with p.show(forall(x, up_to(n + 1)(x), where=up_to(n)(x) & P(n + 1, x))) as longer:
            p.fix("x")
            k = p.fix("i")
            with p.case(k <= n):
                pass
            p.have(implies(k > n, k == n + 1))
        p.qed([use(measure.null_sets, X, up_to(n), P(n + 1), up_to(n + 1)), each(n + 1), longer])
    p.qed([always(high)])


@lemma([K, c], then=known(K, Lam(x, c)))
def known_constant(p: Derivation) -> None:
    """A constant is settled."""
    p.unfold()
    p.fix("x")


@lemma(
    [K, part, F],
    given=[known(K, part), forall(a, known(K, F(a)))],
    then=known(K, Lam(x, F(part(x), x))),
)
def known_through(p: Derivation) -> None:
    """A function of what is settled is settled."""
    each = p.assumed(0)
    p.unfold()
    z = p.fix("x")
    same, also = Lam(y, part(y) == part(z)), Lam(y, F(part(z), y) == F(part(z), z))
    p.have(almost_surely(K(z), also), [each(part(z)), settled(K, F(part(z)), z)])
    p.have(almost_surely(K(z), same), [settled(K, part, z)])
    p.qed([use(measure.null_sets, K(z), same, also, lambda y: F(part(y), y) == F(part(z), z))])


@lemma(
    [K, low, high, terms, x],
    given=[*in_order, forall(i, known(K, terms(i)), where=inside)],
    then=almost_surely(K(x), Lam(y, forall(i, terms(i, y) == terms(i, x), where=inside))),
)
def all_settled(p: Derivation) -> None:
    """Finitely many values that the past settles are almost surely constant together."""
    each, same = p.assumed(0), Lam(i, Lam(y, terms(i, y) == terms(i, x)))
    with p.show(forall(i, almost_surely(K(x), same(i)), where=inside)) as termwise:
        k = p.fix("i")
        p.qed([each(k), settled(K, terms(k), x)])
    p.qed([all_at_once(K(x), low, high, same), termwise])


@lemma(
    [K, low, high, terms],
    given=[*in_order, forall(i, known(K, terms(i)), where=inside)],
    then=known(K, Lam(x, summation(low, high, lambda i: terms(i, x)))),
)
def known_sum(p: Derivation) -> None:
    """A sum of what is settled is settled."""
    p.unfold()
    z = p.fix("x")
    total = Lam(x, summation(low, high, lambda i: terms(i, x)))
    same = Lam(y, forall(i, terms(i, y) == terms(i, z), where=inside))
    p.have(almost_surely(K(z), same), [all_settled(K, low, high, terms, z)])
    with p.show(forall(y, total(y) == total(z), where=same(y))) as follows:
        w = p.fix("y")
        p.qed([sums.congruent(low, high, lambda i: terms(i, w), lambda i: terms(i, z))])
    p.qed([almost_sure.weaken(K(z), same, lambda y: total(y) == total(z)), follows])


@lemma([X, f, g, r], given=[integrable(X, g, r), forall(x, f(x) == g(x))], then=integrable(X, f, r))
def same_integrable(p: Derivation) -> None:
    """Equal functions are integrable alike."""
    p.qed([use(measure.null_change, X, g, f, r)])


@lemma([K, f, x, r], given=[known(K, f), r > 0], then=integrable(K(x), f, r))
def known_is_integrable(p: Derivation) -> None:
    """Given the past, what it settles is integrable."""
    p.qed([settled(K, f, x), use(measure.null_change, K(x), lambda y: f(x), f, r)])


@lemma(
    [X, u, v],
    given=[integrable(X, v, 1), almost_surely(X, Lam(x, u(x) == v(x)))],
    then=integrable(X, u, 1) & (E(X, u) == E(X, v)),
)
def same_mean(p: Derivation) -> None:
    """Functions that agree almost surely have one expectation."""
    p.have(integrable(X, u, 1), [use(measure.null_change, X, v, u, 1)])
    p.qed([almost_sure.same_mean(X, u, v)])


@lemma([K, u, x], given=[known(K, u)], then=E(K(x), u) == u(x))
def known_mean(p: Derivation) -> None:
    """What the past settles is its own conditional expectation."""
    p.qed([settled(K, u, x), same_mean(K(x), u, lambda y: u(x))])


@lemma([K, f, x], given=[known(K, f)], then=E(K(x), f) == f(x))
def known_vector(p: Derivation) -> None:
    """So is a vector that the past settles."""
    w = Var("w", VEC)
    p.have(integrable(K(x), f, 1), [known_is_integrable(K, f, x, 1)])
    along = E(K(x), lambda y: dot(f(y), w)) == E(K(x), lambda y: dot(f(x), w))
    with p.show(forall(w, along)) as each:
        z = p.fix("w")
        same = Lam(y, dot(f(y), z) == dot(f(x), z))
        sure = almost_sure.weaken(K(x), lambda y: f(y) == f(x), same)
        p.have(almost_surely(K(x), same), [settled(K, f, x), sure])
        p.qed([same_mean(K(x), lambda y: dot(f(y), z), lambda y: dot(f(x), z))])
    p.qed([means.same_coordinates(K(x), f, lambda y: f(x)), each])


H = Var("H", Fun(A, M, REAL))


@lemma(
    [K, part, H, x],
    given=[known(K, part), integrable(K(x), H(part(x)), 1)],
    then=integrable(K(x), Lam(y, H(part(y), y)), 1)
    & (E(K(x), Lam(y, H(part(y), y))) == E(K(x), H(part(x)))),
)
def frozen(p: Derivation) -> None:
    """Given the past, what it settles may be held fixed."""
    same = Lam(y, H(part(y), y) == H(part(x), y))
    p.have(
        almost_surely(K(x), same),
        [settled(K, part, x), almost_sure.weaken(K(x), lambda y: part(y) == part(x), same)],
    )
    p.qed([same_mean(K(x), lambda y: H(part(y), y), H(part(x)))])


@lemma(
    [X, K, u, v],
    given=[refines(X, K), integrable(X, u, 1), forall(x, E(K(x), u) == v(x))],
    then=integrable(X, v, 1) & (E(X, u) == E(X, v)),
)
def tower(p: Derivation) -> None:
    """The tower rule."""
    inner = Lam(x, E(K(x), u))
    p.have(measurable(X, K) & (bind(X, K) == X), [refines])
    p.have(integrable(X, inner, 1) & (E(X, u) == E(X, inner)), [use(measure.tower, X, K, u)])
    p.have(integrable(X, v, 1), [same_integrable(X, v, inner, 1)])
    p.qed([expectation.congruent(X, inner, v)])


@lemma(
    [X, K, g, m, f],
    given=[
        refines(X, K),
        known(K, f),
        forall(x, integrable(K(x), g, 1)),
        forall(x, E(K(x), g) == m(x)),
        integrable(X, Lam(x, dot(g(x), f(x))), 1),
    ],
    then=E(X, Lam(x, dot(g(x), f(x)))) == E(X, Lam(x, dot(m(x), f(x)))),
)
def unbiased(p: Derivation) -> None:
    """Against a vector that the past settles, a draw acts as its mean."""
    exists, mean, product = p.assumed(0), p.assumed(1), Lam(x, dot(g(x), f(x)))
    w = Var("w", VEC)
    with p.show(forall(x, E(K(x), product) == dot(m(x), f(x)))) as inner:
        z = p.fix("x")
        p.have(integrable(K(z), g, 1), [exists(z)])
        p.have(E(K(z), lambda y: dot(g(y), f(z))) == dot(m(z), f(z)), [mean(z)])
        p.qed([frozen(K, f, Lam(w, Lam(y, dot(g(y), w))), z)])
    p.qed([tower(X, K, product, lambda x: dot(m(x), f(x))), inner])


@lemma(
    [X, f, u],
    given=[measurable(X, f), integrable(X, u, 1), forall(x, norm(f(x)) ** 2 <= u(x))],
    then=integrable(X, f, 2),
)
def dominated_square(p: Derivation) -> None:
    """A function whose square is below an integrable one is square-integrable."""
    below, root = p.assumed(0), Lam(x, abs(u(x)) ** Fraction(1, 2))
    p.have(integrable(X, root, 2), [use(measure.power_is_integrable, X, u, Fraction(1, 2), 2)])
    with p.show(forall(x, norm(f(x) - ZERO) <= root(x))) as smaller:
        z = p.fix("x")
        p.have((root(z) >= 0) & (root(z) ** 2 == abs(u(z))))
        p.have(norm(f(z) - ZERO) ** 2 <= root(z) ** 2, [below(z)])
    p.qed([integrability.dominated(X, f, ZERO, root, 2), smaller])


@lemma(
    [X, K, g, v],
    given=[
        refines(X, K),
        measurable(X, g),
        integrable(X, v, 1),
        forall(x, integrable(K(x), g, 2)),
        forall(x, E(K(x), Lam(y, norm(g(y)) ** 2)) <= v(x)),
    ],
    then=integrable(X, g, 2) & (E(X, Lam(x, norm(g(x)) ** 2)) <= E(X, v)),
)
def second_moment(p: Derivation) -> None:
    """A bound on the second moment given the past is one on the second moment."""
    exists, bound, size = p.assumed(0), p.assumed(1), Lam(y, norm(g(y)) ** 2)
    p.have(measurable(X, K) & (bind(X, K) == X), [refines])
    p.have(
        measurable(X, size),
        [use(measure.differentiable_is_measurable, X, g, lambda w: norm(w) ** 2)],
    )
    with p.show(forall(x, integrable(K(x), size, 1) & (E(K(x), size) <= v(x)))) as given:
        z = p.fix("x")
        p.have(integrable(K(z), g, 2), [exists(z)])
        p.qed([bound(z)])
    p.have(integrable(bind(X, K), size, 1), [use(measure.tonelli, X, K, size, v), given])
    p.have(integrable(X, size, 1))
    p.have(integrable(X, g, 2), [dominated_square(X, g, size)])
    inner = Lam(x, E(K(x), size))
    p.have(integrable(X, inner, 1) & (E(X, size) == E(X, inner)), [tower(X, K, size, inner)])
    p.qed([expectation.monotone(X, inner, v)])


@lemma(
    [X, f, g], given=[measurable(X, f), measurable(X, g)], then=measurable(X, Lam(x, f(x) - g(x)))
)
def measurable_difference(p: Derivation) -> None:
    """A difference of measurable functions is measurable."""
    z = Var("z", Pair(VEC, VEC))
    both, minus = Lam(x, pair(f(x), g(x))), Lam(z, fst(z) - snd(z))
    with p.show(lipschitz(minus, 1)):
        p.unfold()
        first, second = p.fix("z"), p.fix("w")
        p.qed([use(measure.pair_distance, first, second)])
    p.have(measurable(X, both), [use(measure.pair_is_measurable, X, f, g)])
    p.qed([integrability.lipschitz_is_measurable(X, both, minus, 1)])


@lemma(
    [X, K, g, m, v],
    given=[
        refines(X, K),
        measurable(X, g),
        known(K, m),
        integrable(X, m, 2),
        integrable(X, v, 1),
        forall(x, integrable(K(x), g, 2)),
        forall(x, E(K(x), Lam(y, norm(g(y) - m(x)) ** 2)) <= v(x)),
    ],
    then=integrable(X, g, 2) & (E(X, Lam(x, norm(g(x) - m(x)) ** 2)) <= E(X, v)),
)
def variance(p: Derivation) -> None:
    """A bound on the variance given the past is one on the mean square of the noise."""
    bound, noise = p.assumed(1), Lam(x, g(x) - m(x))
    w = Var("w", VEC)
    p.have(measurable(X, noise), [measurable_difference(X, g, m)])
    with p.show(forall(x, integrable(K(x), noise, 2))) as square:
        z = p.fix("x")
        p.have(integrable(K(z), m, 2), [known_is_integrable(K, m, z, 2)])
    with p.show(forall(x, E(K(x), Lam(y, norm(noise(y)) ** 2)) <= v(x))) as small:
        z = p.fix("x")
        p.qed([bound(z), frozen(K, m, Lam(w, Lam(y, norm(g(y) - w) ** 2)), z)])
    p.have(
        integrable(X, noise, 2) & (E(X, Lam(x, norm(noise(x)) ** 2)) <= E(X, v)),
        [second_moment(X, K, noise, v), square, small],
    )
    p.have(integrable(X, g, 2), [same_integrable(X, g, lambda x: noise(x) + m(x), 2)])


@lemma(
    [X, g], given=[integrable(X, g, 2)], then=norm(E(X, g)) ** 2 <= E(X, Lam(x, norm(g(x)) ** 2))
)
def mean_is_shorter(p: Derivation) -> None:
    """The square of a mean is at most the mean of the squares."""
    p.have(E(X, lambda x: norm(g(x) - E(X, g)) ** 2) >= 0)
    p.have(E(X, lambda x: norm(g(x) - ZERO) ** 2) == E(X, lambda x: norm(g(x)) ** 2))
    p.qed([expectation.bias_and_variance(X, g, ZERO)])


@lemma(
    [X, g, s],
    given=[integrable(X, g, 1), forall(x, norm(g(x)) ** 2 <= s)],
    then=norm(E(X, g)) ** 2 <= s,
)
def mean_in_ball(p: Derivation) -> None:
    """A mean lies in every ball about the origin that holds the values."""
    p.have(integrable(X, g, 2), [dominated_square(X, g, lambda x: s)])
    p.qed([mean_is_shorter(X, g), expectation.monotone(X, lambda x: norm(g(x)) ** 2, lambda x: s)])


@lemma(
    [X, K, index, low, high, G, v],
    given=[
        refines(X, K),
        borel(index),
        *in_order,
        forall(x, between(index(x), low, high)),
        forall(i, known(K, G(i)), where=inside),
        integrable(X, Lam(x, G(index(x), x)), 1),
        forall(x, E(K(x), Lam(y, G(index(y), x))) == v(x)),
    ],
    then=E(X, Lam(x, G(index(x), x))) == E(X, v),
)
def picked(p: Derivation) -> None:
    """An index that is drawn from a range may be averaged out first."""
    mean, chosen = p.assumed(2), Lam(x, G(index(x), x))
    with p.show(forall(x, E(K(x), chosen) == v(x))) as inner:
        z = p.fix("x")
        held, same = Lam(y, G(index(y), z)), Lam(y, forall(i, G(i, y) == G(i, z), where=inside))
        p.have(measurable(K(z), index), [borel_is_measurable(K(z), index)])
        p.have(
            integrable(K(z), held, 1),
            [use(measure.piecewise_is_integrable, K(z), index, low, high, lambda i, y: G(i, z), 1)],
        )
        p.have(almost_surely(K(z), same), [all_settled(K, low, high, G, z)])
        with p.show(forall(y, chosen(y) == held(y), where=same(y))) as follows:
            w = p.fix("y")
            p.qed([p.assumed()(index(w))])
        p.have(
            almost_surely(K(z), lambda y: chosen(y) == held(y)),
            [almost_sure.weaken(K(z), same, lambda y: chosen(y) == held(y)), follows],
        )
        p.qed([same_mean(K(z), chosen, held), mean(z)])
    p.qed([tower(X, K, chosen, v), inner])


@lemma(
    [X, cost, f, u],
    given=[convex(cost), integrable(X, f, 1), integrable(X, u, 1), forall(x, cost(f(x)) <= u(x))],
    then=integrable(X, Lam(x, cost(f(x))), 1),
)
def convex_below(p: Derivation) -> None:
    """A convex function of an integrable point is integrable, if a bound above it is."""
    above = p.assumed(0)
    slope = p.obtain(
        "g",
        VEC,
        lambda w: is_subgradient(cost, ZERO, w),
        [use(calculus.subgradient_exists, cost, ZERO)],
    )
    bound = Lam(x, abs(u(x)) + abs(cost(ZERO) + dot(f(x), slope)))
    p.have(measurable(X, lambda x: cost(f(x))), [use(measure.convex_is_measurable, X, f, cost)])
    for side in bound.body.args:
        p.have(integrable(X, Lam(x, side), 1), [integrability.of_norm(X, Lam(x, side.args[0]), 1)])
    with p.show(forall(x, abs(cost(f(x)) - 0) <= bound(x))) as smaller:
        z = p.fix("x")
        p.qed([above(z), convexity.above_plane(cost, ZERO, slope, f(z))])
    p.qed([integrability.dominated(X, lambda x: cost(f(x)), 0, bound, 1), smaller])


def _noise(n: Term) -> Term:
    """The sum of the terms up to n, less their mean."""
    return Lam(x, summation(low, n, lambda i: terms(i, x)) - (n - low + 1) * m(x))


def _product(first: Term, second: Term) -> Term:
    return E(X, Lam(x, dot(first(x), second(x))))


@lemma(
    [X, low, high, terms, m, f],
    given=[
        *in_order,
        integrable(X, f, 2),
        forall(i, integrable(X, terms(i), 2), where=inside),
        forall(i, _product(terms(i), f) == _product(m, f), where=inside),
    ],
    then=_product(Lam(x, summation(low, high, lambda i: terms(i, x))), f) == count * _product(m, f),
)
def unbiased_sum(p: Derivation) -> None:
    """A sum of draws acts as so many times their mean."""
    exists, products = p.assumed(0), Lam(i, Lam(x, dot(terms(i, x), f(x))))
    with p.show(forall(i, integrable(X, products(i), 1), where=inside)) as each:
        k = p.fix("i")
        p.have(integrable(X, terms(k), 2), [exists(k)])
    total = Lam(x, summation(low, high, lambda i: products(i, x)))
    whole = Lam(x, dot(summation(low, high, lambda i: terms(i, x)), f(x)))
    p.have(E(X, total) == E(X, whole), [expectation.congruent(X, total, whole)])
    p.qed(
        [
            expectation.of_finite_sum(X, low, high, products),
            each,
            sums.congruent(low, high, lambda i: E(X, products(i)), lambda i: _product(m, f)),
        ]
    )


@lemma(
    [X, low, high, terms, m, s],
    given=[
        *in_order,
        integrable(X, m, 2),
        forall(i, integrable(X, terms(i), 2), where=inside),
        forall(i, _product(terms(i), _noise(i - 1)) == _product(m, _noise(i - 1)), where=inside),
        forall(i, E(X, Lam(x, norm(terms(i, x) - m(x)) ** 2)) <= s, where=inside),
    ],
    then=E(X, Lam(x, norm(_noise(high)(x)) ** 2)) <= count * s,
)
def variance_of_sum(p: Derivation) -> None:
    """The variances of draws add up, if each is unbiased given those before it."""
    exists, orthogonal, small = p.assumed(0), p.assumed(1), p.assumed(2)

    def size(of: Term) -> Term:
        return Lam(x, norm(of(x)) ** 2)

    def within(n: Term) -> Term:
        return E(X, size(_noise(n))) <= (n - low + 1) * s

    with p.show(within(low - 1)):
        p.have(
            E(X, size(_noise(low - 1))) == E(X, lambda x: 0),
            [expectation.congruent(X, size(_noise(low - 1)), lambda x: 0)],
        )
    with p.show(forall(j, within(j), where=between(j, low - 1, high))) as always:
        n = p.induct("n", start=low - 1)
        before, new = _noise(n + 1 - 1), Lam(x, terms(n + 1, x) - m(x))
        p.have(integrable(X, terms(n + 1), 2), [exists(n + 1)])
        with p.show(forall(i, integrable(X, terms(i), 2), where=between(i, low, n + 1 - 1))):
            p.qed([exists(p.fix("i"))])
        p.have(integrable(X, before, 2))
        p.have(
            E(X, size(before)) == E(X, size(_noise(n))),
            [expectation.congruent(X, size(before), size(_noise(n)))],
        )
        parts = Lam(
            x,
            size(before)(x)
            + size(new)(x)
            + 2 * dot(terms(n + 1, x), before(x))
            - 2 * dot(m(x), before(x)),
        )
        with p.show(forall(x, size(_noise(n + 1))(x) == parts(x))) as split:
            z = p.fix("x")
            earlier = Lam(i, terms(i, z))
            p.have(summation(low, n + 1 - 1, earlier) == summation(low, n, earlier))
            p.have(
                _noise(n + 1)(z) == before(z) + new(z), [use(analysis.longer_sum, low, n, earlier)]
            )
        p.have(
            E(X, size(_noise(n + 1))) == E(X, parts),
            [expectation.congruent(X, size(_noise(n + 1)), parts), split],
        )
        p.have(
            E(X, parts)
            == E(X, size(before))
            + E(X, size(new))
            + 2 * _product(terms(n + 1), before)
            - 2 * _product(m, before)
        )
        p.qed([orthogonal(n + 1), small(n + 1)])
    p.qed([always(high)])
