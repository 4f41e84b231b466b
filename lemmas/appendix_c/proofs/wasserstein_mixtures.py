"""Section C from Lemma 20 on: mix nearly best couplings, and let their margin go to 0."""

from verify import (
    REAL,
    Derivation,
    Fun,
    Term,
    Var,
    W,
    between,
    coupling,
    dist,
    forall,
    fst,
    function,
    integrable,
    lipschitz,
    mixture,
    moment,
    proves,
    push,
    snd,
    summation,
)
from verify.theory import images, pairs, powers, wasserstein, weighting
from verify.theory.sums import add_up
from verify.theory.wasserstein import cost

from ..wasserstein_contraction import any_coupling
from .wasserstein_contraction import FIRST, PLANE, SECOND, margin

index = Var("i", REAL)


def mixtures(p: Derivation) -> tuple[Term, Term]:
    m, a, X, Y = p.names("m a X Y")
    return mixture(m, a, X), mixture(m, a, Y)


def mean_cost(p: Derivation) -> Term:
    k, m, a, X, Y = p.names("k m a X Y")
    return summation(1, m, lambda i: a(i) * W(k, X(i), Y(i)) ** k)


@proves("eq-70")
def each_pair(p: Derivation) -> None:
    k, X, Y, i, eps = p.names("k X Y i eps")
    gamma = p.obtain(
        "gamma",
        any_coupling.sort,
        lambda gamma: coupling(gamma, X(i), Y(i)) & (cost(gamma, k) < W(k, X(i), Y(i)) ** k + eps),
        [wasserstein.nearly_best(k, X(i), Y(i), eps)],
    )
    p.exhibit(gamma)


@proves("couplings-mix")
def couplings_mix(p: Derivation) -> None:
    m, a, gamma, mixed, X, Y = p.names("m a gamma gamma_star X Y")
    for projection, laws in ((FIRST, X), (SECOND, Y)):
        p.have(lipschitz(projection, 1), [pairs.projections(Var("z", PLANE))])
        each = push(gamma(index), projection) == laws(index)
        with p.show(forall(index, each, where=between(index, 1, m))):
            i = p.fix("i")
            p.have(coupling(gamma(i), X(i), Y(i)))
            p.qed([coupling])
        p.have(
            push(mixed, projection) == mixture(m, a, laws),
            [images.of_mixture(m, a, gamma, laws, projection, 1)],
        )
    p.qed([coupling])


def costs_are_finite(p: Derivation) -> None:
    k, m, gamma, X, Y = p.names("k m gamma X Y")
    finite = integrable(gamma(index), lambda z: dist(fst(z), snd(z)) ** k, 1)
    with p.show(forall(index, finite, where=between(index, 1, m))):
        i = p.fix("i")
        p.have(coupling(gamma(i), X(i), Y(i)) & moment(X(i), k) & moment(Y(i), k))


@proves("eq-71")
def costs_mix(p: Derivation) -> None:
    costs_are_finite(p)


@proves("eq-72")
def bounds_mix(p: Derivation) -> None:
    k, m, a, X, Y, gamma, eps = p.names("k m a X Y gamma eps")
    strictly = weighting.strictly_monotone(
        m, a, lambda i: cost(gamma(i), k), lambda i: W(k, X(i), Y(i)) ** k + eps
    )
    p.qed([p.cite("eq-71"), strictly])


@proves("eq-73")
def weights_add_up(p: Derivation) -> None:
    k, m, a, X, Y, eps = p.names("k m a X Y eps")
    spread = add_up(
        1,
        m,
        lambda i: a(i) * (W(k, X(i), Y(i)) ** k + eps) == a(i) * W(k, X(i), Y(i)) ** k + eps * a(i),
    )
    p.qed([p.cite("eq-72"), spread, weighting.add_up_to_one(m, a)])


@proves("eq-76")
def mixed_coupling(p: Derivation) -> None:
    k, m, a, X, Y, eps = p.names("k m a X Y eps")

    def nearly_best(gamma: Term) -> Term:
        ends = X(index), Y(index)
        serves = coupling(gamma(index), *ends) & (cost(gamma(index), k) < W(k, *ends) ** k + eps)
        return forall(index, serves, where=moment(ends[0], k) & moment(ends[1], k))

    choice = wasserstein.nearly_best_for_each(k, X, Y, eps)
    gamma = p.obtain("gamma", Fun(REAL, any_coupling.sort), nearly_best, [choice])
    mixed = p.let("gamma_star", mixture(m, a, gamma))
    p.have(coupling(mixed, *mixtures(p)), [p.cite("couplings-mix", gamma=gamma)])
    p.have(cost(mixed, k) < eps + mean_cost(p), [p.cite("eq-73", gamma=gamma)])
    p.qed([wasserstein.at_most_cost(k, *mixtures(p), mixed)])


@proves("eq-75")
def as_infimum(p: Derivation) -> None:
    k, ends = p["k"], mixtures(p)
    p.qed([p.cite("eq-76"), wasserstein.as_infimum(k, *ends), wasserstein.infimum_exists(k, *ends)])


@proves("eq-77")
def mixed_margin_to_zero(p: Derivation) -> None:
    mixed = W(p["k"], *mixtures(p)) ** p["k"]
    with p.show(forall(margin, mean_cost(p) + margin >= mixed, where=margin > 0)):
        p.qed([p.cite("eq-76", eps=p.fix("eps"))])
    p.qed([p.cite("fact-19", a=mean_cost(p), b=mixed)])


@proves("lemma-20", "eq-78")
def mixed_root(p: Derivation) -> None:
    k = p["k"]
    mixed, bound = W(k, *mixtures(p)), mean_cost(p)
    p.have((mixed >= 0) & (mixed**k <= bound), [p.cite("eq-77")])
    p.have(bound >= 0)
    p.have((mixed**k) ** (1 / k) == mixed)
    p.have(mixed <= bound ** (1 / k), [powers.base_order(mixed**k, bound, 1 / k)])


@proves("corollary-21")
def common_bound(p: Derivation) -> None:
    k, m, a, X, Y, d = p.names("k m a X Y d")
    mixed = W(k, *mixtures(p))
    p.have((W(k, X(1), Y(1)) >= 0) & (W(k, X(1), Y(1)) <= d))
    each = weighting.monotone(m, a, lambda i: W(k, X(i), Y(i)) ** k, lambda i: d**k)
    p.have(mean_cost(p) <= d**k, [each, weighting.add_up_to_one(m, a)])
    p.have(mixed**k <= d**k, [p.cite("eq-77")])
    p.have(mixed <= d, [powers.base_order(mixed, d, k)])


def parts(p: Derivation) -> tuple[Term, Term]:
    """The images of X and of Y under each map."""
    maps, X, Y = p.names("p X Y")
    return function(lambda i: maps(i, X), REAL), function(lambda i: maps(i, Y), REAL)


@proves("eq-79")
def each_map(p: Derivation) -> None:
    p.qed([p.assumed()(p["i"])])


@proves("eq-80")
def distance_of_mixtures(p: Derivation) -> None:
    Xs, Ys = parts(p)
    p.qed([p.cite("lemma-20", k=p["z"], m=p["k"], X=Xs, Y=Ys)])


@proves("eq-81")
def each_contracted(p: Derivation) -> None:
    z, k, a, c, X, Y = p.names("z k a c X Y")
    Xs, Ys = parts(p)
    distance = function(lambda i: W(z, Xs(i), Ys(i)) ** z, REAL)
    bound = function(lambda i: (c(i) * W(z, X, Y)) ** z, REAL)
    low, high = (summation(1, k, lambda i, f=f: a(i) * f(i)) for f in (distance, bound))
    p.have(low >= 0, [weighting.nonnegative(k, a, distance)])
    p.have(low <= high, [weighting.monotone(k, a, distance, bound)])
    p.qed([p.cite("eq-80"), powers.base_order(low, high, 1 / z)])


@proves("eq-82")
def repeated(p: Derivation) -> None:
    p.qed([p.cite("eq-81")])


@proves("eq-83")
def distance_taken_out(p: Derivation) -> None:
    z, k, a, c, X, Y = p.names("z k a c X Y")
    before, rate = W(z, X, Y), summation(1, k, lambda i: a(i) * c(i) ** z)
    bound = summation(1, k, lambda i: a(i) * (c(i) * before) ** z)
    p.have(before >= 0)
    p.have(rate >= 0, [weighting.nonnegative(k, a, lambda i: c(i) ** z)])
    each = add_up(1, k, lambda i: a(i) * (c(i) * before) ** z == before**z * (a(i) * c(i) ** z))
    p.have(bound == before**z * rate, [each])
    p.have((before**z) ** (1 / z) == before)
    p.have(
        bound ** (1 / z) == before * rate ** (1 / z),
        [powers.power_product(bound, before**z, rate, 1 / z)],
    )


@proves("lemma-6")
def mixture_contracts(p: Derivation) -> None:
    p.qed([p.cite("eq-81"), p.cite("eq-83")])


@proves("mixed-rate-is-below-one")
def below_one(p: Derivation) -> None:
    z, k, a, c = p.names("z k a c")
    rate = summation(1, k, lambda i: a(i) * c(i) ** z)
    p.have(rate >= 0, [weighting.nonnegative(k, a, lambda i: c(i) ** z)])
    strictly = weighting.strictly_monotone(k, a, lambda i: c(i) ** z, lambda i: 1)
    p.have(rate < 1, [strictly, weighting.add_up_to_one(k, a)])
    p.qed([powers.against_one(rate, 1 / z)])


@proves("corollary-7")
def worst_part(p: Derivation) -> None:
    z, k, a, c, c_max = p.names("z k a c c_max")
    rate = summation(1, k, lambda i: a(i) * c(i) ** z)
    p.have((c(1) >= 0) & (c(1) <= c_max))
    p.have(rate >= 0, [weighting.nonnegative(k, a, lambda i: c(i) ** z)])
    each = weighting.monotone(k, a, lambda i: c(i) ** z, lambda i: c_max**z)
    p.have(rate <= c_max**z, [each, weighting.add_up_to_one(k, a)])
    p.have((c_max**z) ** (1 / z) == c_max)
    p.have(rate ** (1 / z) <= c_max, [powers.base_order(rate, c_max**z, 1 / z)])
    p.qed([p.cite("lemma-6")])
