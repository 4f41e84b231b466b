"""The rules by which the tactics show, unasked, that a function is measurable or in Lᵖ."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import Automatic, lemma
from verify.kernel.facts import measure
from verify.logic.sorts import BOOL, REAL, VEC, Dist, Fun, Space
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Num, Term, Var
from verify.logic.vocabulary.analysis import summation
from verify.logic.vocabulary.arithmetic import ZERO, between, dist, dot, integer, norm
from verify.logic.vocabulary.functions import grad, holder, lipschitz, smooth
from verify.logic.vocabulary.logic import forall, ite
from verify.logic.vocabulary.probability import (
    almost_surely,
    dirac,
    discrete,
    integrable,
    measurable,
    moment,
    push,
    uniform,
    weights,
)
from verify.prove.tactics.general import use
from verify.theory.convexity import between_parabolas
from verify.theory.sums import in_order

M, N, O = Space("M"), Space("N"), Space("O")
a, r, q, m, i, L, low, high = variables("a r q m i L low high", REAL)
terms = Var("terms", Fun(REAL, M, VEC))
x, y, c = Var("x", M), Var("y", N), Var("c", VEC)
X = Var("X", Dist(M))
f, g = variables("f g", Fun(M, VEC))
u, cost = Var("u", Fun(M, REAL)), Var("cost", Fun(VEC, REAL))
phi, chi = variables("phi chi", Fun(M, N))
psi, P = Var("psi", Fun(N, O)), Var("P", Fun(M, BOOL))
points = Var("points", Fun(REAL, M))


def in_lp(value: Term, order: Term = r) -> Term:
    """The term, as a function of x, is in Lᵖ of X."""
    return integrable(X, Lam(x, value), order)


@lemma([X, r, q], given=[moment(X, q), r > 0, r <= q], then=in_lp(x), automatic=True)
def identity(p: Derivation) -> None:
    """A moment gives all the lower ones."""
    p.qed([moment, use(measure.lower_order, X, Lam(x, x), r, q)])


@lemma([X, r], given=[in_lp(x)], then=moment(X, r), automatic=True)
def has_moment(p: Derivation) -> None:
    """A law has a moment when the identity is integrable."""
    p.qed([moment])


basic = Automatic(
    measure.constant_is_integrable,
    measure.lower_order,
    measure.dirac_law,
    measure.finite_law,
    measure.mixture_is_integrable,
    measure.identity_is_measurable,
    measure.integrable_is_measurable,
    measure.discrete_measurable,
    measure.dirac_is_measurable,
    measure.pair_is_measurable,
)


@lemma([x], then=discrete(dirac(x)), automatic=True)
def dirac_is_discrete(p: Derivation) -> None:
    """A point mass is discrete."""
    p.qed([use(measure.dirac_law, x, Lam(x, x), 1)])


@lemma([m], given=[integer(m), m >= 1], then=weights(m, lambda i: 1 / m), automatic=True)
def equal_weights(p: Derivation) -> None:
    """m weights of 1/m add up to one."""
    p.qed([weights])


@lemma(
    [m, points, r],
    given=[integer(m), m >= 1, r > 0],
    then=integrable(uniform(m), points, r),
    automatic=True,
)
def on_uniform(p: Derivation) -> None:
    """Every function of a uniform index is integrable."""
    p.qed([uniform])


@lemma([X, P], given=[forall(x, P(x))], then=almost_surely(X, P), automatic=True)
def surely(p: Derivation) -> None:
    """What holds everywhere holds almost surely."""
    constant = p.have(Lam(x, ite(P(x), 1, 0)) == Lam(x, Num(1)))
    p.qed([almost_surely, constant, use(measure.normalised, X, 1)])


@lemma([X, f, g, r], given=[in_lp(f(x)), in_lp(g(x))], then=in_lp(f(x) + g(x)), automatic=True)
def of_sum(p: Derivation) -> None:
    """Lᵖ is closed under sums."""
    p.qed([use(measure.combination_is_integrable, X, 1, f, g, r)])


@lemma([X, f, g, r], given=[in_lp(f(x)), in_lp(g(x))], then=in_lp(f(x) - g(x)), automatic=True)
def of_difference(p: Derivation) -> None:
    """Lᵖ is closed under differences."""
    p.qed([use(measure.combination_is_integrable, X, -1, g, f, r)])


@lemma(
    [X, low, high, terms, r],
    given=[
        *in_order,
        r > 0,
        forall(i, integrable(X, terms(i), r), where=between(i, low, high)),
    ],
    then=in_lp(summation(low, high, lambda i: terms(i, x))),
    automatic=True,
)
def of_finite_sum(p: Derivation) -> None:
    """Lᵖ is closed under finite sums."""

    def partial(k: Term) -> Term:
        return Lam(x, summation(low, k, lambda i: terms(i, x)))

    with p.show(forall(m, integrable(X, partial(m), r), where=between(m, low - 1, high))):
        n = p.induct("n", [p.have(partial(low - 1) == Lam(x, ZERO))], start=low - 1)
        longer = p.have(partial(n + 1) == Lam(x, partial(n)(x) + terms(n + 1, x)))
        p.have(in_lp(partial(n)(x) + terms(n + 1, x)))
        p.qed([longer])


@lemma([X, a, f, r], given=[in_lp(f(x))], then=in_lp(a * f(x)), automatic=True)
def of_multiple(p: Derivation) -> None:
    """Lᵖ is closed under multiples."""
    p.have(r > 0, [use(measure.integrable_is_measurable, X, f, r)])
    p.qed([use(measure.combination_is_integrable, X, a, f, Lam(x, ZERO), r)])


@lemma([X, f, r], given=[in_lp(f(x))], then=in_lp(-f(x)), automatic=True)
def of_negative(p: Derivation) -> None:
    """Lᵖ is closed under a change of sign."""
    p.qed([of_multiple(X, -1, f, r)])


@lemma([X, f, a, r], given=[in_lp(f(x)), a != 0], then=in_lp(f(x) / a), automatic=True)
def of_quotient(p: Derivation) -> None:
    """Lᵖ is closed under division by a constant."""
    p.qed([of_multiple(X, 1 / a, f, r)])


@lemma(
    [X, phi, chi, r],
    given=[in_lp(phi(x)), in_lp(chi(x))],
    then=in_lp(dist(phi(x), chi(x))),
    automatic=True,
)
def of_distance(p: Derivation) -> None:
    """The distance between two functions of Lᵖ is in Lᵖ."""
    p.qed([use(measure.distance_is_integrable, X, phi, chi, r)])


@lemma([X, f, r], given=[in_lp(f(x))], then=in_lp(norm(f(x))), automatic=True)
def of_norm(p: Derivation) -> None:
    """The norm of a function of Lᵖ is in Lᵖ."""
    p.have(r > 0, [use(measure.integrable_is_measurable, X, f, r)])
    p.qed([of_distance(X, f, Lam(x, ZERO), r)])


@lemma(
    [X, phi, psi, L],
    given=[lipschitz(psi, L), measurable(X, phi)],
    then=measurable(X, Lam(x, psi(phi(x)))),
    automatic=True,
)
def lipschitz_is_measurable(p: Derivation) -> None:
    """A Lipschitz function of a measurable one is measurable."""
    p.have(holder(psi, 1, L), [holder, lipschitz])
    p.qed([use(measure.holder_is_measurable, X, phi, psi, 1, L)])


continuous = Automatic(measure.holder_is_measurable, measure.differentiable_is_measurable)


@lemma(
    [X, phi, y, u, r],
    given=[measurable(X, phi), in_lp(u(x)), forall(x, dist(phi(x), y) <= u(x))],
    then=in_lp(phi(x)),
)
def dominated(p: Derivation) -> None:
    """A measurable function that stays within an Lᵖ distance of a point is in Lᵖ."""
    p.qed([use(measure.domination, X, phi, y, u, r)])


@lemma(
    [X, phi, psi, L, r],
    given=[lipschitz(psi, L), in_lp(phi(x))],
    then=in_lp(psi(phi(x))),
    automatic=True,
)
def of_lipschitz(p: Derivation) -> None:
    """A Lipschitz function of one in Lᵖ is in Lᵖ."""
    p.have(measurable(X, phi) & (r > 0), [use(measure.integrable_is_measurable, X, phi, r)])
    p.qed([lipschitz, dominated(X, Lam(x, psi(phi(x))), psi(y), Lam(x, L * dist(phi(x), y)), r)])


@lemma([X, u, c, r], given=[in_lp(u(x))], then=in_lp(u(x) * c), automatic=True)
def of_coefficient(p: Derivation) -> None:
    """A constant vector, scaled by a function of Lᵖ, is in Lᵖ."""
    with p.show(lipschitz(Lam(a, a * c), norm(c))):
        p.unfold()
        s, t = p.fix("s"), p.fix("t")
        p.have(norm(s * c - t * c) == abs(s - t) * norm(c))
    p.qed([of_lipschitz(X, u, Lam(a, a * c), norm(c), r)])


@lemma(
    [X, f, c, r],
    given=[in_lp(f(x))],
    then=in_lp(dot(f(x), c)) & in_lp(dot(c, f(x))),
    automatic=True,
)
def of_coordinate(p: Derivation) -> None:
    """A coordinate of a function of Lᵖ is in Lᵖ."""
    v = Var("v", VEC)
    with p.show(lipschitz(Lam(v, dot(v, c)), norm(c))):
        p.unfold()
        s, t = p.fix("s"), p.fix("t")
        p.have(abs(dot(s - t, c)) <= norm(s - t) * norm(c))
    p.have(in_lp(dot(f(x), c)), [of_lipschitz(X, f, Lam(v, dot(v, c)), norm(c), r)])


products = Automatic(measure.product_is_integrable)


@lemma(
    [X, phi, chi, q, r],
    given=[q > 0, in_lp(phi(x), q * r), in_lp(chi(x), q * r)],
    then=in_lp(dist(phi(x), chi(x)) ** q),
    automatic=True,
)
def of_distance_power(p: Derivation) -> None:
    """The q-th power of a distance needs q times the order."""
    gap = Lam(x, dist(phi(x), chi(x)))
    same = p.have(Lam(x, abs(gap(x)) ** q) == Lam(x, gap(x) ** q))
    p.qed([same, use(measure.power_is_integrable, X, gap, q, r)])


@lemma([X, f, q, r], given=[q > 0, in_lp(f(x), q * r)], then=in_lp(norm(f(x)) ** q), automatic=True)
def of_norm_power(p: Derivation) -> None:
    """The q-th power of a norm needs q times the order."""
    same = p.have(Lam(x, abs(norm(f(x))) ** q) == Lam(x, norm(f(x)) ** q))
    p.qed([same, use(measure.power_is_integrable, X, Lam(x, norm(f(x))), q, r)])


@lemma([X, u, r], given=[in_lp(u(x), 2 * r)], then=in_lp(u(x) ** 2), automatic=True)
def of_square(p: Derivation) -> None:
    """A square needs twice the order."""
    p.have(in_lp(u(x) * u(x)))


@lemma(
    [X, f, g, r],
    given=[in_lp(f(x), 2 * r), in_lp(g(x), 2 * r)],
    then=in_lp(dot(f(x), g(x))),
    automatic=True,
)
def of_dot(p: Derivation) -> None:
    """A dot product needs twice the order of both its factors."""
    p.have(in_lp((norm(f(x) + g(x)) ** 2 - norm(f(x) - g(x)) ** 2) / 4))


@lemma(
    [X, f, cost, L, r],
    given=[smooth(cost, L), in_lp(f(x))],
    then=in_lp(grad(cost, f(x))),
    automatic=True,
)
def of_gradient(p: Derivation) -> None:
    """A Lipschitz gradient keeps the order."""
    p.qed([smooth, of_lipschitz(X, f, lambda v: grad(cost, v), L, r)])


@lemma(
    [X, f, cost, L, r],
    given=[smooth(cost, L), in_lp(f(x), 2 * r)],
    then=in_lp(cost(f(x))),
    automatic=True,
)
def of_smooth(p: Derivation) -> None:
    """A smooth function grows at most quadratically, so it needs twice the order."""
    p.have(measurable(X, f) & (r > 0), [use(measure.integrable_is_measurable, X, f, 2 * r)])
    bound = Lam(x, abs(dot(grad(cost, ZERO), f(x))) + L / 2 * norm(f(x)) ** 2)
    with p.show(forall(x, abs(cost(f(x)) - cost(ZERO)) <= bound(x))):
        p.qed([between_parabolas(cost, L, ZERO, f(p.fix("x")))])
    p.qed([dominated(X, Lam(x, cost(f(x))), cost(ZERO), bound, r)])


@lemma(
    [X, phi, psi, q, L, r],
    given=[holder(psi, q, L), q > 0, in_lp(phi(x), q * r)],
    then=in_lp(psi(phi(x))),
    automatic=True,
)
def of_holder(p: Derivation) -> None:
    """A Hölder function of order q needs q times the order."""
    p.have(measurable(X, phi) & (q * r > 0), [use(measure.integrable_is_measurable, X, phi, q * r)])
    bound = Lam(x, L * dist(phi(x), y) ** q)
    p.qed([holder, dominated(X, Lam(x, psi(phi(x))), psi(y), bound, r)])


@lemma(
    [X, phi, psi, r],
    given=[measurable(X, phi), in_lp(psi(phi(x)))],
    then=integrable(push(X, phi), psi, r),
    automatic=True,
)
def on_image(p: Derivation) -> None:
    """Integrability under a push-forward is that of the composition."""
    p.qed([use(measure.image_is_integrable, X, phi, psi, r)])


@lemma([X, phi], given=[integrable(X, phi, 1)], then=measurable(X, phi), automatic=True)
def measurable_as_integrable(p: Derivation) -> None:
    """Where no rule for measurability fits, those for integrability may."""
    p.qed([measure.integrable_is_measurable])
