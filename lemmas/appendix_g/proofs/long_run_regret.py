"""Theorems 47 and 48, with the limit that the paper takes for granted."""

from verify import (
    REAL,
    VEC,
    ZERO,
    Derivation,
    Dist,
    E,
    Term,
    Var,
    W,
    between,
    bounded,
    converges,
    differentiable,
    dirac,
    drawn,
    expected,
    forall,
    function,
    integer,
    lim,
    lipschitz,
    measurable,
    moment,
    natural,
    norm,
    proves,
    summation,
    tends,
    variables,
)
from verify.theory import draws, hindsight, limits, wasserstein
from verify.theory.draws import over_outcomes
from verify.theory.hindsight import has_inf, least
from verify.theory.integrability import lipschitz_is_measurable
from verify.theory.limits import has_limit, onwards
from verify.theory.sums import add_up

from ...setting import D_star, G, c, cost, eta, f, lam, law, loss, m, phi
from ..error_of_the_mean import F, excess, in_hindsight, point, u, w_0
from .regret import conclude

i, n, t, count = variables("i n t count", REAL)
x, y = variables("x y", VEC)

in_domain = function(lambda i, u: cost(i, point(u)), REAL, F)
mean_cost = function(lambda u: draws.average(lambda i: in_domain(i, u)), F)
best_cost = least(lambda u: c(point(u)))
best_total = function(lambda T: expected(m, T + 1, lambda n: in_hindsight(n, T)), REAL)
cost_at = function(lambda t: E(law(t, w_0), c), REAL)
mean_excess = function(lambda T: 1 / T * excess(T), REAL)
gap = E(D_star, c) - best_cost


def totals_have_infima(p: Derivation) -> None:
    costs, T, total = p.names("c T total")
    with p.show(forall(n, has_inf(total(n)))):
        outcome = p.fix("n")
        with p.show(forall(t, has_inf(costs(drawn(m, outcome, t))))):
            p.qed([p.assumed(0)(drawn(m, outcome, p.fix("t")))])
        p.qed([hindsight.sum_has_inf(T, lambda t: costs(drawn(m, outcome, t)))])
    p.have(integer(m**T) & (m**T >= 1), [draws.outcomes(m, T)])


@proves("eq-187")
def as_a_sum(p: Derivation) -> None:
    totals_have_infima(p)
    p.qed([draws.as_sum])


@proves("theorem-47")
def choosing_after(p: Derivation) -> None:
    totals_have_infima(p)
    p.qed([hindsight.choosing_after(m, *p.names("T total"))])


@proves("eq-188", "eq-189")
def one_point(p: Derivation) -> None:
    T, total = p.names("T total")
    totals_have_infima(p)
    as_mean = function(lambda u: expected(m, T, lambda n: total(n, u)), F)
    as_sum = function(lambda u: 1 / m**T * summation(1, m**T, lambda n: total(n, u)), F)
    p.have(has_inf(as_mean), [p.cite("theorem-47")])
    p.have(forall(u, as_mean(u) == as_sum(u)), [draws.as_sum])
    same = hindsight.same_values(as_mean, as_sum)
    p.have(has_inf(as_sum) & (least(as_mean) == least(as_sum)), [same])
    p.qed([p.cite("theorem-47"), p.cite("eq-187")])


def costs_are_bounded(p: Derivation) -> Term:
    """Returns a bound on each example's cost in the domain, and shows that the infima exist."""
    radius = p.obtain("radius", REAL, lambda b: forall(u, norm(point(u)) <= b), [bounded])
    inside = p.assumed()
    bound = p.let("bound", lambda i: lam / 2 * radius**2 + abs(loss(i, ZERO)) + G * radius, REAL)
    with p.show(forall([i, u], abs(in_domain(i, u)) <= bound(i), where=between(i, 1, m))):
        j, v = p.fix("i"), p.fix("u")
        p.have(lipschitz(loss(j), G))
        p.have(norm(point(v)) <= radius, [inside(v)])
        p.have(abs(loss(j, point(v)) - loss(j, ZERO)) <= G * norm(point(v) - ZERO), [lipschitz])
        p.have(abs(loss(j, point(v)) - loss(j, ZERO)) <= G * radius)
        square = lam / 2 * norm(point(v)) ** 2
        p.have((square >= 0) & (square <= lam / 2 * radius**2))
    total = function(lambda u: summation(1, count, lambda t: in_domain(drawn(m, n, t + 1), u)), F)
    with p.show(forall([count, n], has_inf(total), where=natural(count))):
        p.qed([hindsight.infima_exist(m, 1, in_domain, bound, p.fix("T"), p.fix("n"))])
    p.have(has_inf(mean_cost), [hindsight.infima_exist(m, 1, in_domain, bound, 0, 1)])
    restricted = function(lambda u: c(point(u)), F)
    same = hindsight.same_values(mean_cost, restricted)
    p.have(has_inf(restricted) & (least(mean_cost) == best_cost), [same])
    return bound


def steps_are_defined(p: Derivation) -> None:
    with p.show(forall([n, t], differentiable(loss(drawn(m, n, t))))):
        p.qed([p.assumed(0)(drawn(m, p.fix("n"), p.fix("t")))])


@proves("eq-191")
def in_the_domain(p: Derivation) -> None:
    bound = costs_are_bounded(p)
    with p.show(forall(i, has_inf(in_domain(i)), where=between(i, 1, m))) as each:
        j = p.fix("i")
        p.qed([hindsight.bounded_below(in_domain(j), -bound(j))])
    p.qed([each, p.cite("theorem-47", c=in_domain)])


@proves("regret-in-two-parts")
def two_parts(p: Derivation) -> None:
    T, w = p.names("T w")
    costs_are_bounded(p)
    steps_are_defined(p)
    X = Var("X", Dist(VEC))
    with p.show(forall([X, i], measurable(X, phi(i)), where=between(i, 1, m))):
        any_law, j = p.fix("X"), p.fix("i")
        p.have(lipschitz(phi(j), 1 - eta * lam), [p.cite("step-contracts", i=j)])
        p.qed([lipschitz_is_measurable(any_law, lambda x: x, phi(j), 1 - eta * lam)])
    paid = function(lambda t, n: cost(drawn(m, n, t + 1), w(n, t)), REAL, REAL)
    with p.show(forall(t, expected(m, T + 1, paid(t)) == cost_at(t), where=between(t, 1, T))):
        s = p.fix("t")
        p.have(forall(x, draws.average(lambda i: cost(i, x)) == c(x)))
        fair = over_outcomes(
            m, s, lambda n: draws.average(lambda i: cost(i, w(n, s))) == c(w(n, s))
        )
        independent = draws.next_draw(m, phi, w_0, cost, s, T + 1)
        p.qed([independent, fair, draws.law_of_the_state(m, phi, w_0, s, c)])
    each = add_up(1, T, lambda t: expected(m, T + 1, paid(t)) == cost_at(t))
    conclude(p, each, draws.of_finite_sum(m, T + 1, T, paid))


@proves("eq-192")
def against_the_mean(p: Derivation) -> None:
    bound = costs_are_bounded(p)
    steps_are_defined(p)
    T = p["T"]
    no_worse = hindsight.at_most_the_best_mean(m, 1, in_domain, bound, T)
    best = p.have(best_total(T) <= T * best_cost, [no_worse])
    parts = p["R"](T) == summation(1, T, cost_at) - best_total(T)
    conclude(p, best, p.have(parts, [p.cite("regret-in-two-parts")]))


@proves("expected-costs-converge")
def expected_costs(p: Derivation) -> None:
    """The mean loss is Lipschitz, and the mean of ‖w‖² is a squared distance W₂ from 0."""
    now, start, origin = law(p["t"], w_0), W(2, dirac(w_0), D_star), dirac(ZERO)
    fade = (1 - eta * lam) ** p["t"]
    with p.show(forall([x, y], abs(f(x) - f(y)) <= G * norm(x - y))) as slow:
        a, b = p.fix("x"), p.fix("y")
        near = abs(loss(i, a) - loss(i, b)) <= G * norm(a - b)
        with p.show(forall(i, near, where=between(i, 1, m))):
            p.have(lipschitz(loss(p.fix("i")), G))
            p.qed([lipschitz])
        most = G * norm(a - b)
        p.have(f(a) - f(b) <= most, [add_up(1, m, lambda i: loss(i, a) - loss(i, b) <= most)])
        p.have(f(b) - f(a) <= most, [add_up(1, m, lambda i: loss(i, b) - loss(i, a) <= most)])
    p.have(lipschitz(f, G), [lipschitz, slow])
    p.have(moment(now, 2) & (1 - eta * lam >= 0))
    p.have((fade >= 0) & (fade <= 1) & (start >= 0))
    apart = p.have(W(2, now, D_star) <= start * fade, [p.cite("laws-converge", z=2)])
    costs = p.cite("corollary-25", C=G, c=f, X=now, Y=D_star)
    orders = p.cite("theorem-33", i=2, P=now, Q=D_star)
    p.have(W(1, now, D_star) <= start * fade, [apart, orders])
    losses = p.have(abs(E(now, f) - E(D_star, f)) <= G * (start * fade), [costs])
    r, s = W(2, origin, now), W(2, origin, D_star)
    sides = [wasserstein.triangle(2, origin, *pair) for pair in ((now, D_star), (D_star, now))]
    p.have(abs(r - s) <= start * fade, [apart, *sides, wasserstein.symmetric(2, now, D_star)])
    p.have(start * fade <= start)
    p.have((r + s >= 0) & (r + s <= 2 * s + start))
    p.have(abs(r - s) * (r + s) <= start * fade * (2 * s + start))
    p.have(abs(r**2 - s**2) <= start * fade * (2 * s + start))
    squares = p.have(abs(lam / 2 * (r**2 - s**2)) <= lam / 2 * start * fade * (2 * s + start))
    for each, size in ((now, r), (D_star, s)):
        p.have(
            E(each, c) == lam / 2 * size**2 + E(each, f), [wasserstein.from_point(2, ZERO, each)]
        )
    p.qed([losses, squares])


def excess_settles(p: Derivation) -> tuple[Term, Term]:
    """The mean excess cost tends to the gap. Returns the bound on the costs, and their means."""
    bound, start = costs_are_bounded(p), W(2, dirac(w_0), D_star)
    size, q = (G + lam * (W(2, dirac(ZERO), D_star) + start / 2)) * start, 1 - eta * lam
    p.have((q >= 0) & (q < 1))
    with p.show(onwards(0, abs(cost_at(n) - E(D_star, c)) <= size * q**n)):
        p.qed([p.cite("expected-costs-converge", t=p.fix("t"))])
    p.have(tends(cost_at, E(D_star, c)), [limits.at_geometric_rate(cost_at, E(D_star, c), size, q)])
    means = function(lambda T: 1 / T * summation(1, T, cost_at), REAL)
    p.have(tends(means, E(D_star, c)), [p.cite("theorem-36", a=cost_at, a_star=E(D_star, c))])
    p.have(onwards(1, mean_excess(n) - gap == means(n) - E(D_star, c)))
    has_limit(p, mean_excess, gap, limits.dominated(mean_excess, gap, means, E(D_star, c), 1, 1))
    return bound, means


@proves("eq-193")
def both_limits(p: Derivation) -> None:
    bound, means = excess_settles(p)
    steps_are_defined(p)
    best, R = function(lambda T: 1 / T * best_total(T), REAL), p["R"]
    p.have(tends(best, best_cost), [hindsight.in_the_long_run(m, 1, in_domain, bound)])
    spared = function(lambda T: -1 * best(T), REAL)
    p.have(tends(spared, -1 * best_cost), [limits.of_multiple(-1, best, best_cost)])
    both, limit = function(lambda T: means(T) + spared(T), REAL), E(D_star, c) + -1 * best_cost
    p.have(tends(both, limit), [limits.of_sum(means, E(D_star, c), spared, -1 * best_cost)])
    mean_regret = function(lambda T: 1 / T * R(T), REAL)
    with p.show(onwards(1, mean_regret(n) == both(n))):
        p.qed([p.cite("regret-in-two-parts", T=p.fix("T"))])
    has_limit(p, mean_regret, gap, limits.congruent(mean_regret, gap, both, limit, 1))


def regret_settles(p: Derivation, entry: str, below: Term) -> None:
    """By an earlier entry, the mean regret has a limit, which is at least `below`."""
    steps_are_defined(p)
    mean_regret = function(lambda T: 1 / T * p["R"](T), REAL)
    p.have(converges(mean_regret) & (lim(mean_regret) >= below), [p.cite(entry)])


@proves("theorem-48")
def long_run_regret(p: Derivation) -> None:
    excess_settles(p)
    regret_settles(p, "eq-193", lim(mean_excess))


@proves("eq-195")
def restated(p: Derivation) -> None:
    costs_are_bounded(p)
    regret_settles(p, "theorem-48", gap)


@proves("eq-196")
def regret_bounded(p: Derivation) -> None:
    M, D = p.names("M D")
    mean_bound = function(lambda T: 1 / T * (T * eta * M**2 / 2 + D**2 / (2 * eta)), REAL)
    limit = eta * M**2 / 2
    has_limit(p, mean_bound, limit, limits.plus_reciprocal(mean_bound, limit, D**2 / (2 * eta)))
    p.qed([p.cite("theorem-49")])
