"""Means and variances: independent draws, averages and Jensen's inequality."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts import calculus, measure
from verify.logic.sorts import REAL, VEC, Dist, Fun, Pair
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Term, TermLike, Var
from verify.logic.vocabulary.analysis import iterate
from verify.logic.vocabulary.arithmetic import ZERO, dot, integer, natural, norm
from verify.logic.vocabulary.functions import convex, grad, smooth
from verify.logic.vocabulary.logic import fst, snd
from verify.logic.vocabulary.probability import (
    E,
    average,
    coupling,
    deviation,
    dirac,
    integrable,
    mean,
    moment,
    product,
    push,
    sigma,
)
from verify.prove.tactics.general import use
from verify.theory.expectation import integrate

r, k, L = variables("r k L", REAL)
v, a, b = variables("v a b", VEC)
D, S = variables("D S", Dist(VEC))
z, f = Var("z", Pair(VEC, VEC)), Var("f", Fun(VEC, REAL))


def mean_square(law: Term, centre: Term) -> Term:
    return E(law, Lam(v, norm(v - centre) ** 2))


def plus_draw(first: Term, second: Term) -> Term:
    """The law of the sum of two independent draws."""
    return push(product(first, second), Lam(z, fst(z) + snd(z)))


def sum_of_draws(law: Term, count: TermLike) -> Term:
    """The law of the sum of `count` independent draws."""
    return iterate(Lam(S, plus_draw(S, law)), count, dirac(ZERO))


@lemma(
    [D, a],
    given=[moment(D, 2)],
    then=(deviation(D, a) >= 0) & (deviation(D, a) ** 2 == mean_square(D, a)),
    automatic=True,
)
def deviation_squared(p: Derivation) -> None:
    """A deviation is the root of a mean square."""
    p.qed([deviation])


@lemma([D], then=sigma(D) == deviation(D, mean(D)), automatic=True)
def about_the_mean(p: Derivation) -> None:
    """The standard deviation is the deviation about the mean."""
    p.qed([sigma])


@lemma([D, f, L], given=[convex(f), smooth(f, L), moment(D, 2)], then=f(mean(D)) <= E(D, f))
def jensen(p: Derivation) -> None:
    """Jensen's inequality for a smooth convex function."""
    mu = mean(D)
    tangent = integrate(D, lambda v: f(mu) + dot(grad(f, mu), v - mu) <= f(v))
    p.qed([mean, tangent, use(calculus.gradient_inequality, f, mu)])


@lemma([S, D, r], given=[moment(S, r), moment(D, r)], then=moment(plus_draw(S, D), r))
def sum_has_moment(p: Derivation) -> None:
    """A sum of two draws has the moments that both have."""
    p.have(r > 0, [moment, use(measure.integrable_is_measurable, D, Lam(v, v), r)])
    p.have(integrable(product(S, D), Lam(z, fst(z) + snd(z)), r))


@lemma(
    [D, k, r],
    given=[natural(k), r > 0, moment(D, r)],
    then=moment(sum_of_draws(D, k), r),
    automatic=True,
)
def draws_have_moment(p: Derivation) -> None:
    """So has a sum of many."""
    n = p.induct(k, base=[p.have(moment(dirac(ZERO), r))])
    p.have(moment(plus_draw(sum_of_draws(D, n), D), r), [sum_has_moment(sum_of_draws(D, n), D, r)])


@lemma(
    [D, k, r],
    given=[integer(k), k >= 1, r > 0, moment(D, r)],
    then=moment(average(D, k), r) & integrable(average(D, k), Lam(v, v), r),
    automatic=True,
)
def average_has_moment(p: Derivation) -> None:
    """An average of draws has the moments of one draw."""
    p.have(moment(sum_of_draws(D, k), r))
    p.have(integrable(sum_of_draws(D, k), Lam(v, v / k), r))
    p.have(moment(push(sum_of_draws(D, k), Lam(v, v / k)), r))
    p.have(moment(average(D, k), r), [average])


both = product(S, D)


@lemma([S, D], given=[moment(S, 1), moment(D, 1)], then=mean(plus_draw(S, D)) == mean(S) + mean(D))
def means_add(p: Derivation) -> None:
    """The means of two draws add."""
    p.have(coupling(both, S, D))
    p.qed([mean])


@lemma(
    [S, D, a, b],
    given=[moment(S, 2), moment(D, 2)],
    then=E(both, Lam(z, dot(fst(z) - a, snd(z) - b))) == dot(mean(S) - a, mean(D) - b),
)
def uncorrelated(p: Derivation) -> None:
    """Independent draws are uncorrelated."""
    inner = integrate(S, lambda x: E(D, Lam(v, dot(x - a, v - b))) == dot(x - a, mean(D) - b))
    p.qed([mean, inner, use(measure.fubini, S, D, Lam(z, dot(fst(z) - a, snd(z) - b)))])


@lemma(
    [S, D],
    given=[moment(S, 2), moment(D, 2)],
    then=mean_square(plus_draw(S, D), mean(S) + mean(D))
    == mean_square(S, mean(S)) + mean_square(D, mean(D)),
)
def variances_add(p: Derivation) -> None:
    """The variances of independent draws add."""
    p.have(coupling(both, S, D))
    first, second = fst(z) - mean(S), snd(z) - mean(D)
    square = Lam(z, norm(fst(z) + snd(z) - (mean(S) + mean(D))) ** 2)
    expanded = Lam(z, norm(first) ** 2 + 2 * dot(first, second) + norm(second) ** 2)
    p.qed(
        [integrate(both, lambda z: square(z) == expanded(z)), uncorrelated(S, D, mean(S), mean(D))]
    )
