"""Section D.2: a deviation is a distance to a point mass, so the triangle inequality applies."""

from verify import (
    REAL,
    ZERO,
    Derivation,
    E,
    Term,
    Var,
    W,
    almost_surely,
    average,
    coupling,
    deviation,
    dirac,
    dist,
    forall,
    fst,
    function,
    implies,
    mean,
    moment,
    natural,
    norm,
    proves,
    push,
    sigma,
    snd,
    sqrt,
    use,
)
from verify.kernel.facts import measure
from verify.theory import almost_sure, moments, powers, wasserstein
from verify.theory.expectation import bias_and_variance, integrate
from verify.theory.moments import mean_square, plus_draw, sum_of_draws
from verify.theory.wasserstein import cost

from ...appendix_c.wasserstein_contraction import M, any_coupling


@proves("eq-94")
def distance_to_a_point(p: Derivation) -> None:
    z, x, Y = p.names("z x Y")
    distance, spread = W(z, dirac(x), Y), E(Y, lambda y: dist(x, y) ** z)
    p.have((distance >= 0) & (distance**z == spread), [wasserstein.from_point(z, x, Y)])
    p.have(spread >= 0)
    p.have((distance**z) ** (1 / z) == distance)


@proves("eq-95")
def only_one_coupling(p: Derivation) -> None:
    p.qed([p.cite("eq-94", i=1)])


@proves("eq-97")
def inside_the_ball(p: Derivation) -> None:
    z, L, x, Y = p.names("z L x Y")
    inside = function(lambda y: dist(x, y) <= L, M)
    power = function(lambda y: dist(x, y) ** z, M)
    p.have(L >= 0, [almost_sure.somewhere(Y, inside)])
    bounded = function(lambda y: power(y) <= L**z, M)
    p.have(almost_surely(Y, bounded), [almost_sure.weaken(Y, inside, bounded)])
    p.have(E(Y, power) <= L**z, [use(measure.monotone, Y, power, lambda y: L**z)])
    p.qed([p.cite("eq-95"), powers.base_order(E(Y, power), L**z, 1 / z)])


@proves("eq-96")
def mean_of_the_radius(p: Derivation) -> None:
    p.qed([p.cite("eq-97")])


@proves("lemma-26", "eq-98")
def within_the_radius(p: Derivation) -> None:
    z, L, x, Y = p.names("z L x Y")
    p.have(L >= 0, [almost_sure.somewhere(Y, lambda y: dist(x, y) <= L)])
    p.qed([p.cite("eq-97"), p.have((L**z) ** (1 / z) == L)])


@proves("corollary-27")
def two_points(p: Derivation) -> None:
    z, x, y = p.names("z x y")
    p.have((dist(x, y) ** z) ** (1 / z) == dist(x, y))
    p.qed([p.cite("eq-94", i=1, Y=dirac(y))])


@proves("fact-28")
def deviation_is_a_distance(p: Derivation) -> None:
    X, c = p.names("X c")
    p.have(deviation(X, c) ** 2 == W(2, dirac(c), X) ** 2, [wasserstein.from_point(2, c, X)])


@proves("lemma-29")
def moving_the_point(p: Derivation) -> None:
    X, c, other = p.names("X c c_other")
    for near, far in ((c, other), (other, c)):
        p.have(
            deviation(X, near) <= dist(near, far) + deviation(X, far),
            [
                wasserstein.triangle(2, dirac(near), dirac(far), X),
                p.cite("fact-28", c=near),
                p.cite("fact-28", c=far),
                p.cite("corollary-27", z=2, x=near, y=far),
            ],
        )


@proves("lemma-30")
def moving_the_law(p: Derivation) -> None:
    X, Y, c = p.names("X Y c")
    p.qed([wasserstein.triangle(2, dirac(c), X, Y), p.cite("fact-28"), p.cite("fact-28", X=Y)])


@proves("theorem-31")
def least_about_the_mean(p: Derivation) -> None:
    X, c = p.names("X c")
    p.have(
        deviation(X, c) ** 2 == sigma(X) ** 2 + norm(mean(X) - c) ** 2,
        [mean, bias_and_variance(X, lambda x: x, c)],
    )


@proves("eq-104")
def about_the_first_mean(p: Derivation) -> None:
    p.qed([p.cite("lemma-30", c=mean(p["X"]))])


@proves("theorem-32")
def standard_deviation_moves(p: Derivation) -> None:
    X, Y = p.names("X Y")
    p.qed([p.cite("eq-104"), p.cite("theorem-31", X=Y, c=mean(X))])


def nearly_best(p: Derivation) -> Term:
    i, P, Q, eps = p.names("i P Q eps")
    return p.obtain(
        "gamma",
        any_coupling.sort,
        lambda gamma: coupling(gamma, P, Q) & (cost(gamma, i) < W(i, P, Q) ** i + eps),
        [wasserstein.nearly_best(i, P, Q, eps)],
    )


@proves("eq-106")
def some_coupling(p: Derivation) -> None:
    p.exhibit(nearly_best(p))


@proves("eq-107")
def jensen(p: Derivation) -> None:
    i, gamma = p.names("i gamma")
    gap = function(lambda z: dist(fst(z), snd(z)), gamma.sort.parts[0])
    b = p.let("b", cost(gamma, 1))
    p.have((b >= 0) & (b == E(gamma, gap)))
    with p.show(implies(b > 0, b**i <= cost(gamma, i))):
        p.suppose()
        tangent = integrate(gamma, lambda z: b**i * (b + i * (gap(z) - b)) <= b * gap(z) ** i)
        p.have(b * b**i <= b * cost(gamma, i), [tangent, powers.power_tangent(b=b, s=i)])
    p.qed([powers.of_zero(b, i)])


@proves("eq-108")
def joined(p: Derivation) -> None:
    p.qed([p.cite("eq-107")])


@proves("eq-109")
def no_better_coupling(p: Derivation) -> None:
    i, P, Q = p.names("i P Q")
    gamma = nearly_best(p)
    p.have(W(1, P, Q) <= cost(gamma, 1), [wasserstein.at_most_cost(1, P, Q, gamma)])
    p.qed([p.cite("eq-108", gamma=gamma), powers.base_order(W(1, P, Q), cost(gamma, 1), i)])


@proves("eq-110")
def margin_to_zero(p: Derivation) -> None:
    i, P, Q = p.names("i P Q")
    high, low, eps = W(i, P, Q) ** i, W(1, P, Q) ** i, Var("eps", REAL)
    with p.show(forall(eps, high + eps >= low, where=eps > 0)):
        p.qed([p.cite("eq-109", eps=p.fix("eps"))])
    p.qed([p.cite("fact-19", a=high, b=low)])


@proves("theorem-33")
def least_distance(p: Derivation) -> None:
    i, P, Q = p.names("i P Q")
    p.qed([p.cite("eq-110"), powers.base_order(W(1, P, Q), W(i, P, Q), i)])


@proves("theorem-34.equality")
def averaging(p: Derivation) -> None:
    k, X, A = p.names("k X A")
    mu, variance = p.let("mu", mean(X)), p.let("V", mean_square(X, mean(X)))
    total = p.let("S", lambda n: sum_of_draws(X, n), REAL)

    def adds_up(law: Term, count: Term) -> Term:
        return (mean(law) == count * mu) & (mean_square(law, mean(law)) == count * variance)

    n = Var("n", REAL)
    with p.show(forall(n, adds_up(total(n), n), where=natural(n))) as sums:
        start = p.have(mean(dirac(ZERO)) == 0, [mean])
        n = p.induct("n", base=[start])
        longer = plus_draw(total(n), X)
        p.have(moment(total(n), 2))
        centre = p.have(mean(longer) == mean(total(n)) + mu, [moments.means_add(total(n), X)])
        p.have(adds_up(longer, n + 1), [centre, moments.variances_add(total(n), X)])
    S = total(k)
    p.have(moment(S, 2) & adds_up(S, k), [sums(k)])
    scaled = p.have(A == push(S, lambda v: v / k), [average])
    centre = p.have(mean(A) == mu, [mean, scaled])
    each = integrate(S, lambda v: norm(v / k - mu) ** 2 == norm(v - mean(S)) ** 2 / k**2)
    p.have(mean_square(A, mu) == variance / k, [scaled, each])
    p.have(k * sigma(A) ** 2 == sigma(X) ** 2, [centre])
    p.have(sqrt(k) * sigma(A) == sigma(X))


@proves("theorem-34")
def as_a_bound(p: Derivation) -> None:
    p.qed([p.cite("theorem-34.equality")])


@proves("eq-111", "eq-112")
def part_of_averaging(p: Derivation) -> None:
    p.qed([p.cite("theorem-34")])
