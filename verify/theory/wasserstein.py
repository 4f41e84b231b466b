"""The Wasserstein distance as the least cost of a coupling."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts import analysis, logic, measure
from verify.logic.sorts import REAL, Dist, Fun, Pair, Space
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Term, TermLike, Var
from verify.logic.vocabulary.analysis import has_sup, inf
from verify.logic.vocabulary.arithmetic import dist
from verify.logic.vocabulary.logic import choose, exists, forall, fst, snd
from verify.logic.vocabulary.probability import (
    E,
    W,
    almost_surely,
    coupling,
    dirac,
    integrable,
    moment,
    product,
)
from verify.prove.tactics.general import General, use
from verify.theory import almost_sure, expectation, powers, suprema
from verify.theory.expectation import integrate
from verify.theory.logic import below_every_multiple

M = Space("M")
r, eps, b, K, t = variables("r eps b K t", REAL)
x, y = variables("x y", M)
X, Y, Z = variables("X Y Z", Dist(M))
z, gamma = Var("z", Pair(M, M)), Var("gamma", Dist(Pair(M, M)))
f, g = variables("f g", Fun(M, REAL))


def cost(plan: Term, order: TermLike) -> Term:
    """The mean of d(x, y)^order under a coupling."""
    return E(plan, lambda z: dist(fst(z), snd(z)) ** order)


def least_cost(order: Term, source: Term, target: Term) -> Term:
    return inf(gamma, cost(gamma, order), where=coupling(gamma, source, target))


well_posed = [r > 0, moment(X, r), moment(Y, r)]
couples, its_cost = Lam(gamma, coupling(gamma, X, Y)), Lam(gamma, cost(gamma, r))
saving = Lam(gamma, -cost(gamma, r))


@lemma([r, X, Y, gamma], given=[*well_posed, couples(gamma)], then=cost(gamma, r) >= 0)
def cost_is_nonnegative(p: Derivation) -> None:
    """No coupling has a negative cost."""


@lemma([r, X, Y], given=well_posed, then=has_sup(couples, saving) & (least_cost(r, X, Y) >= 0))
def infimum_exists(p: Derivation) -> None:
    """There is a coupling and no cost is negative, so the costs have an infimum."""
    with p.show(forall(gamma, cost(gamma, r) >= 0, where=couples(gamma))):
        p.qed([cost_is_nonnegative(r, X, Y, p.fix("gamma"))])
    p.have(has_sup(couples, saving), [suprema.bounded_above(couples, saving, product(X, Y), 0)])
    p.qed([suprema.not_empty(couples, saving), suprema.greatest_bound(couples, its_cost, 0)])


@lemma([r, X, Y], given=well_posed, then=W(r, X, Y) >= 0, automatic=True)
def nonnegative(p: Derivation) -> None:
    """A distance is not negative."""
    p.qed([W, infimum_exists(r, X, Y), powers.power_signs(least_cost(r, X, Y), 1 / r)])


@lemma([r, X, Y], given=well_posed, then=W(r, X, Y) ** r == least_cost(r, X, Y))
def as_infimum(p: Derivation) -> None:
    """The r-th power of the distance is the infimum of the costs."""
    least = least_cost(r, X, Y)
    p.have(least >= 0, [infimum_exists(r, X, Y)])
    p.qed([W, p.have((least ** (1 / r)) ** r == least)])


@lemma(
    [r, X, Y, gamma], given=[*well_posed, couples(gamma)], then=W(r, X, Y) ** r <= cost(gamma, r)
)
def at_most_cost(p: Derivation) -> None:
    """No coupling beats the distance."""
    lower = suprema.lower_bound(couples, its_cost, gamma)
    p.qed([infimum_exists(r, X, Y), as_infimum(r, X, Y), lower])


@lemma(
    [r, X, Y, eps],
    given=[*well_posed, eps > 0],
    then=exists(gamma, cost(gamma, r) < W(r, X, Y) ** r + eps, where=couples(gamma)),
)
def nearly_best(p: Derivation) -> None:
    """Some coupling comes within any margin of the distance."""
    plan = p.obtain(
        "gamma",
        gamma.sort,
        lambda plan: couples(plan) & (cost(plan, r) < least_cost(r, X, Y) + eps),
        [infimum_exists(r, X, Y), suprema.nearly_least(couples, its_cost, eps)],
    )
    p.exhibit(plan)
    p.qed([as_infimum(r, X, Y)])


Xs, Ys = variables("Xs Ys", Fun(REAL, Dist(M)))
plans = Var("plans", Fun(REAL, gamma.sort))


def serves(plan: Term, index: Term) -> Term:
    ends = Xs(index), Ys(index)
    return coupling(plan, *ends) & (cost(plan, r) < W(r, *ends) ** r + eps)


all_served = forall(t, serves(plans(t), t), where=moment(Xs(t), r) & moment(Ys(t), r))


@lemma([r, Xs, Ys, eps], given=[r > 0, eps > 0], then=exists(plans, all_served))
def nearly_best_for_each(p: Derivation) -> None:
    """A nearly best coupling may be chosen for every pair of a family."""
    p.exhibit(Lam(t, choose(Lam(gamma, serves(gamma, t)))))
    i = p.fix("i")
    p.qed([nearly_best(r, Xs(i), Ys(i), eps), use(logic.choice, Lam(gamma, serves(gamma, i)))])


@lemma(
    [r, X, Y, b, K],
    given=[*well_posed, K >= 0, forall(gamma, b <= K * cost(gamma, r), where=couples(gamma))],
    then=b <= K * W(r, X, Y) ** r,
)
def below_every_cost(p: Derivation) -> None:
    """A lower bound for the cost of every coupling is one for the distance."""
    best, bound = W(r, X, Y) ** r, p.assumed()
    with p.show(forall(t, b - K * best <= t * K, where=(t > 0) & (t <= 1))):
        margin = p.fix("eps")
        plan = p.obtain(
            "gamma",
            gamma.sort,
            lambda plan: couples(plan) & (cost(plan, r) < best + margin),
            [nearly_best(r, X, Y, margin)],
        )
        p.qed([bound(plan)])
    p.qed([below_every_multiple(b - K * best, K)])


@lemma(
    [r, X, Y, f, g, K],
    given=[
        *well_posed,
        K >= 0,
        integrable(X, f, 1),
        integrable(Y, g, 1),
        forall([x, y], f(x) - g(y) <= K * dist(x, y) ** r),
    ],
    then=E(X, f) - E(Y, g) <= K * W(r, X, Y) ** r,
)
def weak_duality(p: Derivation) -> None:
    """A bound between any two points is a bound between two laws."""
    change = E(X, f) - E(Y, g)
    with p.show(forall(gamma, change <= K * cost(gamma, r), where=couples(gamma))):
        plan = p.fix("gamma")
        p.qed([integrate(plan, lambda z: f(fst(z)) - g(snd(z)) <= K * dist(fst(z), snd(z)) ** r)])
    p.qed([below_every_cost(r, X, Y, change, K)])


def _metric(third: Term) -> list[General]:
    laws, distance = Lam(X, moment(X, r)), Lam(X, Lam(Y, W(r, X, Y)))
    return [use(measure.wasserstein_space, r, x), use(analysis.metric, laws, distance, X, Y, third)]


in_the_space = [r >= 1, moment(X, r), moment(Y, r)]


@lemma([r, X, Y], given=in_the_space, then=W(r, X, Y) == W(r, Y, X))
def symmetric(p: Derivation) -> None:
    """The distance is symmetric."""
    p.qed(_metric(X))


@lemma([r, X, Y], given=in_the_space, then=(W(r, X, Y) == 0) == (X == Y))
def zero_iff_equal(p: Derivation) -> None:
    """Only equal laws are at distance zero."""
    p.qed(_metric(X))


@lemma(
    [r, X, Y, Z], given=[*in_the_space, moment(Z, r)], then=W(r, X, Z) <= W(r, X, Y) + W(r, Y, Z)
)
def triangle(p: Derivation) -> None:
    """The triangle inequality."""
    p.qed(_metric(Z))


spread = E(Y, Lam(y, dist(x, y) ** r))


@lemma(
    [r, x, Y, gamma],
    given=[r > 0, moment(Y, r), coupling(gamma, dirac(x), Y)],
    then=cost(gamma, r) == spread,
)
def cost_from_point(p: Derivation) -> None:
    """All couplings with a point mass cost the same: the first point is almost surely there."""
    astray = Lam(z, dist(fst(z), x))
    p.have(
        E(gamma, astray) == 0,
        [expectation.of_first_marginal(gamma, dirac(x), Y, Lam(y, dist(y, x)))],
    )
    at_x = Lam(z, astray(z) == 0)
    p.have(almost_surely(gamma, at_x), [use(measure.vanishing, gamma, astray)])
    moved, fixed = Lam(z, dist(fst(z), snd(z)) ** r), Lam(z, dist(x, snd(z)) ** r)
    agree = Lam(z, moved(z) == fixed(z))
    with p.show(forall(z, agree(z), where=at_x(z))):
        p.qed([p.have(fst(p.fix("z")) == x)])
    p.have(almost_surely(gamma, agree), [almost_sure.weaken(gamma, at_x, agree)])
    p.qed([almost_sure.same_mean(gamma, moved, fixed)])


@lemma([r, x, Y], given=[r > 0, moment(Y, r)], then=W(r, dirac(x), Y) ** r == spread)
def from_point(p: Derivation) -> None:
    """The r-th power of the distance from a point mass is the r-th moment about the point."""
    with p.show(
        forall(gamma, cost(gamma, r) == spread, where=coupling(gamma, dirac(x), Y))
    ) as same:
        p.qed([cost_from_point(r, x, Y, p.fix("gamma"))])
    independent = product(dirac(x), Y)
    p.have(
        W(r, dirac(x), Y) ** r <= spread,
        [at_most_cost(r, dirac(x), Y, independent), same(independent)],
    )
    p.qed([below_every_cost(r, dirac(x), Y, spread, 1)])
