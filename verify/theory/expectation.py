"""Expectation is linear and monotone, and passes through push-forwards and mixtures."""

from collections.abc import Callable

from verify.derive.derivation import Derivation
from verify.derive.lemmas import Automatic, lemma
from verify.kernel.facts import measure
from verify.logic.sorts import REAL, VEC, Dist, Fun, Pair, Space
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Term, Var
from verify.logic.vocabulary.analysis import summation
from verify.logic.vocabulary.arithmetic import ZERO, between, dot, integer, norm
from verify.logic.vocabulary.logic import forall, fst, snd
from verify.logic.vocabulary.probability import (
    E,
    coupling,
    dirac,
    finite,
    integrable,
    measurable,
    mixture,
    push,
    uniform,
    weights,
)
from verify.prove.tactics.general import General, sides, use
from verify.theory.sums import in_order

M, N = Space("M"), Space("N")
a, m, i, low, high = variables("a m i low high", REAL)
terms = Var("terms", Fun(REAL, M, VEC))
x, c, z = Var("x", M), Var("c", VEC), Var("z", Pair(M, M))
X, Y = variables("X Y", Dist(M))
gamma = Var("gamma", Dist(Pair(M, M)))
f, g = variables("f g", Fun(M, VEC))
u, v = variables("u v", Fun(M, REAL))
phi, h = Var("phi", Fun(M, N)), Var("h", Fun(N, VEC))
w, values, family = (
    Var("w", Fun(REAL, REAL)),
    Var("e", Fun(REAL, VEC)),
    Var("family", Fun(REAL, Dist(M))),
)


def mean_of(value: Term) -> Term:
    return E(X, Lam(x, value))


def in_l1(*functions: Term) -> list[Term]:
    return [integrable(X, function, 1) for function in functions]


basic = Automatic(measure.normalised, measure.dirac_mean, measure.finite_mean, measure.coordinate)


@lemma([X, f, g], given=in_l1(f, g), then=mean_of(f(x) + g(x)) == E(X, f) + E(X, g), automatic=True)
def of_sum(p: Derivation) -> None:
    """Expectations add."""
    p.qed([use(measure.linear, X, 1, f, g)])


@lemma([X, f, g], given=in_l1(f, g), then=mean_of(f(x) - g(x)) == E(X, f) - E(X, g), automatic=True)
def of_difference(p: Derivation) -> None:
    """Expectations subtract."""
    p.qed([use(measure.linear, X, -1, g, f)])


@lemma([X, a, f], given=in_l1(f), then=mean_of(a * f(x)) == a * E(X, f), automatic=True)
def of_multiple(p: Derivation) -> None:
    """A constant factor comes out of an expectation."""
    p.qed([use(measure.linear, X, a, f, Lam(x, ZERO))])


@lemma([X, f], given=in_l1(f), then=mean_of(-f(x)) == -E(X, f), automatic=True)
def of_negative(p: Derivation) -> None:
    """A sign comes out of an expectation."""
    p.qed([of_multiple(X, -1, f)])


@lemma([X, f, a], given=[*in_l1(f), a != 0], then=mean_of(f(x) / a) == E(X, f) / a, automatic=True)
def of_quotient(p: Derivation) -> None:
    """A constant divisor comes out of an expectation."""
    p.qed([of_multiple(X, 1 / a, f)])


@lemma([X, f, c], given=in_l1(f), then=mean_of(dot(c, f(x))) == dot(c, E(X, f)), automatic=True)
def of_coordinate(p: Derivation) -> None:
    """A dot product with a constant vector comes out of an expectation."""
    p.qed([use(measure.coordinate, X, f, c)])


@lemma([X, u, c], given=in_l1(u), then=mean_of(u(x) * c) == E(X, u) * c, automatic=True)
def of_coefficient(p: Derivation) -> None:
    """A constant second factor comes out of an expectation."""
    gap = mean_of(u(x) * c) - E(X, u) * c
    along = use(measure.coordinate, X, Lam(x, u(x) * c), gap)
    p.have(dot(gap, gap) == 0, [along, of_multiple(X, dot(c, gap), u)])


@lemma([X, f, g], given=[forall(x, f(x) == g(x))], then=E(X, f) == E(X, g))
def congruent(p: Derivation) -> None:
    """An equation that holds everywhere holds in expectation."""
    p.qed([p.have(f == g)])


@lemma(
    [X, low, high, terms],
    given=[*in_order, forall(i, integrable(X, terms(i), 1), where=between(i, low, high))],
    then=mean_of(summation(low, high, lambda i: terms(i, x)))
    == summation(low, high, lambda i: E(X, terms(i))),
)
def of_finite_sum(p: Derivation) -> None:
    """An expectation and a finite sum may change places."""

    def partial(k: Term) -> Term:
        return Lam(x, summation(low, k, lambda i: terms(i, x)))

    swapped = E(X, partial(m)) == summation(low, m, lambda i: E(X, terms(i)))
    with p.show(forall(m, swapped, where=between(m, low - 1, high))):
        n = p.induct("n", [congruent(X, partial(low - 1), Lam(x, ZERO))], start=low - 1)
        p.qed([congruent(X, partial(n + 1), Lam(x, partial(n)(x) + terms(n + 1, x)))])


@lemma([X, u, v], given=[*in_l1(u, v), forall(x, u(x) <= v(x))], then=E(X, u) <= E(X, v))
def monotone(p: Derivation) -> None:
    """An inequality that holds everywhere holds in expectation."""
    p.qed([use(measure.monotone, X, u, v)])


def integrate(law: Term, relation: Callable[[Term], Term]) -> General:
    """As a reason: prove the relation at every point, and take expectations of both sides."""
    order, left, right = sides(relation, law.sort.parts[0])
    return (monotone if order == "le" else congruent)(law, left, right)


@lemma([X, u], given=[*in_l1(u), forall(x, u(x) >= 0)], then=E(X, u) >= 0, automatic=True)
def nonnegative(p: Derivation) -> None:
    """What is never negative has no negative mean."""
    p.qed([monotone(X, lambda x: 0, u)])


@lemma(
    [X, phi, h],
    given=[measurable(X, phi), integrable(X, Lam(x, h(phi(x))), 1)],
    then=E(push(X, phi), h) == mean_of(h(phi(x))),
    automatic=True,
)
def of_image(p: Derivation) -> None:
    """Change of variables."""
    p.have(integrable(push(X, phi), h, 1))
    p.have(Lam(x, E(dirac(phi(x)), h)) == Lam(x, h(phi(x))))
    p.qed([push, use(measure.tower, X, Lam(x, dirac(phi(x))), h)])


@lemma(
    [m, w, family, f],
    given=[weights(m, w), forall(i, integrable(family(i), f, 1), where=between(i, 1, m))],
    then=E(mixture(m, w, family), f) == summation(1, m, lambda i: w(i) * E(family(i), f)),
    automatic=True,
)
def of_mixture(p: Derivation) -> None:
    """The mean under a mixture is the weighted sum of the means."""
    p.have(integrable(mixture(m, w, family), f, 1))
    index = use(measure.finite_law, m, w, lambda i: i, 1)
    p.qed([mixture, index, use(measure.tower, finite(m, w), family, f)])


@lemma(
    [m, values],
    given=[integer(m), m >= 1],
    then=E(uniform(m), values) == summation(1, m, values) / m,
    automatic=True,
)
def of_uniform(p: Derivation) -> None:
    """The mean over a uniform index is the average."""
    p.qed([uniform])


@lemma(
    [gamma, X, Y, f],
    given=[coupling(gamma, X, Y), integrable(X, f, 1)],
    then=E(gamma, Lam(z, f(fst(z)))) == E(X, f),
    automatic=True,
)
def of_first_marginal(p: Derivation) -> None:
    """Under a coupling the first point has the first law."""
    p.qed([coupling, of_image(gamma, Lam(z, fst(z)), f)])


@lemma(
    [gamma, X, Y, f],
    given=[coupling(gamma, X, Y), integrable(Y, f, 1)],
    then=E(gamma, Lam(z, f(snd(z)))) == E(Y, f),
    automatic=True,
)
def of_second_marginal(p: Derivation) -> None:
    """Under a coupling the second point has the second law."""
    p.qed([coupling, of_image(gamma, Lam(z, snd(z)), f)])


@lemma(
    [X, f, c],
    given=[integrable(X, f, 2)],
    then=mean_of(norm(f(x) - c) ** 2)
    == mean_of(norm(f(x) - E(X, f)) ** 2) + norm(E(X, f) - c) ** 2,
)
def bias_and_variance(p: Derivation) -> None:
    """A mean square is the variance plus the square of the bias."""
    mu = E(X, f)
    p.qed(
        [
            integrate(
                X,
                lambda x: (
                    norm(f(x) - c) ** 2
                    == norm(f(x) - mu) ** 2 + 2 * dot(f(x) - mu, mu - c) + norm(mu - c) ** 2
                ),
            )
        ]
    )
