"""The least total of randomly drawn costs: a uniform law of large numbers for m functions."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.logic.sorts import REAL, Fun, Set
from verify.logic.symbols import Argument, function, variables
from verify.logic.terms import Lam, Op, Term, TermLike, Var
from verify.logic.vocabulary.analysis import has_sup, infimum, summation, tends
from verify.logic.vocabulary.arithmetic import between, integer, natural
from verify.logic.vocabulary.draws import drawn, expected
from verify.logic.vocabulary.logic import TRUE, choose, forall, ite
from verify.theory import draws, suprema
from verify.theory.draws import average, base, extended, over_outcomes
from verify.theory.limits import index_beyond, margin_of
from verify.theory.sums import add_up

F = Set("F")
m, n, t, T, i, j, k, b, s = variables("m n t T i j k b s", REAL)
y, bound = variables("y bound", Fun(REAL, REAL))
f, g = variables("f g", Fun(F, REAL))
u, costs = Var("u", F), Var("costs", Fun(REAL, F, REAL))
anywhere = Lam(u, TRUE)


def has_inf(values: Term) -> Term:
    return has_sup(anywhere, lambda u: -values(u))


def least(values: Argument) -> Term:
    return infimum(anywhere, values)


@lemma([f, b], given=[forall(u, b <= f(u))], then=has_inf(f) & (b <= least(f)))
def bounded_below(p: Derivation) -> None:
    """A function with a lower bound has an infimum, which is no less."""
    p.have(has_inf(f), [suprema.bounded_above(anywhere, lambda u: -f(u), choose(anywhere), -b)])
    p.have(Op("exists", anywhere), [suprema.not_empty(anywhere, lambda u: -f(u))])
    p.qed([suprema.greatest_bound(anywhere, f, b)])


@lemma([f, u], given=[has_inf(f)], then=least(f) <= f(u))
def no_less(p: Derivation) -> None:
    """No value lies below the infimum."""
    p.qed([suprema.lower_bound(anywhere, f, u)])


@lemma(
    [f, g], given=[has_inf(f), forall(u, f(u) == g(u))], then=has_inf(g) & (least(f) == least(g))
)
def same_values(p: Derivation) -> None:
    """Functions that agree have the same infimum."""
    p.qed([p.have(f == g)])


_added = Lam(u, summation(1, T, lambda t: costs(t, u)))


@lemma(
    [T, costs],
    given=[natural(T), forall(t, has_inf(costs(t)), where=between(t, 1, T))],
    then=has_inf(_added),
)
def sum_has_inf(p: Derivation) -> None:
    """A sum of functions that are bounded below is bounded below."""
    floor = summation(1, T, lambda t: least(costs(t)))
    with p.show(forall(u, floor <= _added(u))):
        point = p.fix("u")
        with p.show(forall(t, least(costs(t)) <= costs(t, point), where=between(t, 1, T))):
            p.qed([no_less(costs(p.fix("t")), point)])
        p.qed([add_up(1, T, lambda t: least(costs(t)) <= costs(t, point))])
    p.qed([bounded_below(_added, floor)])


_before = Lam(u, expected(m, T, lambda n: costs(n, u)))
_after = expected(m, T, lambda n: least(costs(n)))


@lemma(
    [m, T, costs],
    given=[*base, natural(T), forall(n, has_inf(costs(n)), where=between(n, 1, m**T))],
    then=has_inf(_before) & (_after <= least(_before)),
)
def choosing_after(p: Derivation) -> None:
    """To choose a point after the draws is no worse than to choose it before."""
    with p.show(forall(u, _after <= _before(u))):
        point = p.fix("u")
        with p.show(forall(n, least(costs(n)) <= costs(n, point), where=between(n, 1, m**T))):
            p.qed([no_less(costs(p.fix("n")), point)])
        p.qed([over_outcomes(m, T, lambda n: least(costs(n)) <= costs(n, point))])
    p.qed([bounded_below(_before, _after)])


def drawn_total(values: Term, outcome: Term, count: TermLike = T) -> Term:
    """The sum of the values at the draws that follow the first k."""
    return summation(1, count, lambda t: values(drawn(m, outcome, t + k)))


def _surplus(index: Term) -> Term:
    """How much more often than on average one draw hits the index."""
    return function(lambda draw: ite(index == draw, 1, 0) - 1 / m, REAL)


@lemma(
    [m, j, y],
    given=[integer(m), between(j, 1, m)],
    then=summation(1, m, lambda i: ite(i == j, y(i), 0)) == y(j),
)
def sift(p: Derivation) -> None:
    """A sum with one term that is not 0."""
    partial = summation(1, k, lambda i: ite(i == j, y(i), 0))
    with p.show(forall(k, partial == ite(j <= k, y(j), 0), where=natural(k))) as always:
        p.induct("n")
    p.qed([always(m)])


def _weighted_surplus(values: Term, outcome: Term, count: TermLike) -> Term:
    return summation(1, m, lambda i: drawn_total(_surplus(i), outcome, count) * values(i))


@lemma(
    [m, k, y, n, T],
    given=[*base, natural(T)],
    then=drawn_total(y, n) - T * average(y) == _weighted_surplus(y, n, T),
)
def by_counts(p: Derivation) -> None:
    """A total departs from its mean only through how often each index is drawn."""

    def term(index: Term, count: TermLike) -> Term:
        return drawn_total(_surplus(index), n, count) * y(index)

    count = p.induct(T, [add_up(1, m, lambda i: term(i, 0) == 0)])
    draw = drawn(m, n, count + 1 + k)

    def longer(i: Term) -> Term:
        return term(i, count + 1) == term(i, count) + ite(i == draw, y(i), 0) - 1 / m * y(i)

    with p.show(forall(j, longer(j))):
        index = p.fix("i")
        with p.case(index == draw):
            pass
    p.qed([add_up(1, m, longer), sift(m, draw, y)])


@lemma(
    [m, k, y, T],
    given=[
        *base,
        natural(k),
        natural(T),
        summation(1, m, y) == 0,
        forall(i, y(i) ** 2 <= 1, where=between(i, 1, m)),
    ],
    then=expected(m, T + k, lambda n: drawn_total(y, n) ** 2) <= T,
)
def variance(p: Derivation) -> None:
    """The variances of independent draws add."""
    count = p.induct(T, [over_outcomes(m, 0 + k, lambda n: drawn_total(y, n, 0) ** 2 == 0)])
    so_far, made = function(lambda n: drawn_total(y, n, count), REAL), count + k
    square = function(lambda n, i: (so_far(n) + y(i)) ** 2, REAL, REAL)
    last_first = draws.one_more_draw(m, made, lambda n: drawn_total(y, n, count + 1) ** 2, square)
    with p.show(last_first.forms[0].guards[-1]):
        outcome, draw = p.fix("o"), p.fix("i")
        longer = extended(outcome, made, draw)
        alike = Lam(t, y(drawn(m, longer, t + k)) == y(drawn(m, outcome, t + k)))
        with p.show(forall(t, alike(t), where=between(t, 1, count))):
            p.qed([draws.earlier_draw(m, outcome, made, draw, p.fix("t") + k)])
        p.have(so_far(longer) == so_far(outcome), [add_up(1, count, lambda t: alike(t))])
        p.have(drawn(m, longer, count + 1 + k) == draw, [draws.last_draw(m, outcome, made, draw)])
        p.have(drawn_total(y, longer, count + 1) == so_far(outcome) + y(draw))
    with p.show(forall(j, average(square(j)) <= so_far(j) ** 2 + 1)):
        outcome = p.fix("o")
        total = so_far(outcome)
        p.qed([add_up(1, m, lambda i: square(outcome, i) <= total**2 + 2 * total * y(i) + 1)])
    p.qed([last_first, over_outcomes(m, made, lambda n: average(square(n)) <= so_far(n) ** 2 + 1)])


def _spread(outcome: Term) -> Term:
    return summation(1, m, lambda i: drawn_total(_surplus(i), outcome) ** 2)


@lemma([m, k, T], given=[*base, natural(k), natural(T)], then=expected(m, T + k, _spread) <= m * T)
def counts_are_even(p: Derivation) -> None:
    """Each index is drawn about T/m times."""

    def small(i: Term) -> Term:
        return expected(m, T + k, lambda n: drawn_total(_surplus(i), n) ** 2) <= T

    with p.show(forall(j, small(j), where=between(j, 1, m))):
        index = p.fix("j")
        once = add_up(1, m, lambda i: _surplus(index)(i) == ite(i == index, 1, 0) - 1 / m)
        p.have(summation(1, m, _surplus(index)) == 0, [once, sift(m, index, lambda i: 1)])
        p.have((1 / m > 0) & (1 / m <= 1))
        p.have(forall(i, _surplus(index)(i) ** 2 <= 1))
        p.qed([variance(m, k, _surplus(index), T)])
    swapped = draws.of_finite_sum(m, T + k, m, lambda i, n: drawn_total(_surplus(i), n) ** 2)
    p.qed([swapped, add_up(1, m, small)])


@lemma([t, j, b, s], given=[abs(j) <= b, s > 0], then=t * j >= -(s * t**2) - b**2 / s)
def product_bound(p: Derivation) -> None:
    """A product is bounded by the squares of its factors."""
    p.have(j**2 <= b**2)
    p.have(s * t * j >= -((s * t) ** 2) - j**2)


def total_cost(outcome: Term, count: Term = T) -> Term:
    return function(lambda u: drawn_total(Lam(i, costs(i, u)), outcome, count), F)


def best_total(count: Term) -> Term:
    return expected(m, count + k, lambda n: least(total_cost(n, count)))


mean_cost = Lam(u, average(lambda i: costs(i, u)))
_bounded = [*base, natural(k), forall([i, u], abs(costs(i, u)) <= bound(i), where=between(i, 1, m))]
_size = summation(1, m, lambda i: bound(i) ** 2)


@lemma(
    [m, k, costs, bound, T, n],
    given=[*_bounded, natural(T)],
    then=has_inf(total_cost(n)) & has_inf(mean_cost),
)
def infima_exist(p: Derivation) -> None:
    """Totals and means of bounded costs are bounded below."""
    with p.show(forall(i, has_inf(costs(i)), where=between(i, 1, m))) as each:
        index = p.fix("i")
        p.qed([bounded_below(costs(index), -bound(index))])
    p.have(has_inf(total_cost(n)), [each, sum_has_inf(T, lambda t: costs(drawn(m, n, t + k)))])
    floor = average(lambda i: -bound(i))
    with p.show(forall(u, floor <= mean_cost(u))):
        point = p.fix("u")
        p.qed([add_up(1, m, lambda i: -bound(i) <= costs(i, point))])
    p.qed([bounded_below(mean_cost, floor)])


@lemma(
    [m, k, costs, bound, T],
    given=[*_bounded, k >= 1, integer(T), T >= 1],
    then=best_total(T) <= T * least(mean_cost),
)
def at_most_the_best_mean(p: Derivation) -> None:
    """Hindsight does no worse than the point with the least mean cost."""
    with p.show(forall(u, best_total(T) / T <= mean_cost(u))):
        point = p.fix("u")
        at_point = function(lambda i: costs(i, point), REAL)
        paid = function(lambda t, n: at_point(drawn(m, n, t + k)), REAL, REAL)
        with p.show(forall(n, least(total_cost(n)) <= total_cost(n)(point))):
            outcome = p.fix("n")
            p.qed(
                [infima_exist(m, k, costs, bound, T, outcome), no_less(total_cost(outcome), point)]
            )
        fair = Lam(t, expected(m, T + k, paid(t)) == mean_cost(point))
        with p.show(forall(t, fair(t), where=between(t, 1, T))):
            p.qed([draws.one_draw(m, at_point, p.fix("t") + k - 1, T + k)])
        p.have(
            expected(m, T + k, lambda n: total_cost(n)(point)) == T * mean_cost(point),
            [draws.of_finite_sum(m, T + k, T, paid), add_up(1, T, lambda t: fair(t))],
        )
        no_worse = over_outcomes(m, T + k, lambda n: least(total_cost(n)) <= total_cost(n)(point))
        p.have(best_total(T) <= T * mean_cost(point), [no_worse])
    p.have(best_total(T) / T <= least(mean_cost), [bounded_below(mean_cost, best_total(T) / T)])


@lemma(
    [m, k, costs, bound, T, s],
    given=[*_bounded, natural(T), s > 0],
    then=best_total(T) >= T * least(mean_cost) - s * m * T - _size / s,
)
def nearly_the_best_mean(p: Derivation) -> None:
    """Nor does it do much better, because the counts are even."""
    limited = p.assumed()
    floor = function(lambda n: T * least(mean_cost) - s * _spread(n) - _size / s, REAL)
    p.have(has_inf(mean_cost), [infima_exist(m, k, costs, bound, T, 1)])
    with p.show(forall(n, floor(n) <= least(total_cost(n)))):
        outcome = p.fix("n")
        with p.show(forall(u, floor(outcome) <= total_cost(outcome)(u))):
            point = p.fix("u")
            count = function(lambda i: drawn_total(_surplus(i), outcome), REAL)
            young = Lam(i, count(i) * costs(i, point) >= -(s * count(i) ** 2) - bound(i) ** 2 / s)
            with p.show(forall(i, young(i), where=between(i, 1, m))):
                index = p.fix("i")
                p.have(abs(costs(index, point)) <= bound(index), [limited(index, point)])
                p.qed([product_bound(count(index), costs(index, point), bound(index), s)])
            at_point = function(lambda i: costs(i, point), REAL)
            departure = p.have(
                _weighted_surplus(at_point, outcome, T) >= -(s * _spread(outcome)) - _size / s,
                [add_up(1, m, lambda i: young(i))],
            )
            best = p.have(T * least(mean_cost) <= T * mean_cost(point), [no_less(mean_cost, point)])
            p.qed([departure, best, by_counts(m, k, at_point, outcome, T)])
        p.qed([bounded_below(total_cost(outcome), floor(outcome))])
    even = p.have(s * expected(m, T + k, _spread) <= s * m * T, [counts_are_even(m, k, T)])
    p.qed([even, over_outcomes(m, T + k, lambda n: floor(n) <= least(total_cost(n)))])


@lemma(
    [m, k, costs, bound],
    given=[*_bounded, k >= 1],
    then=tends(lambda T: 1 / T * best_total(T), least(mean_cost)),
)
def in_the_long_run(p: Derivation) -> None:
    """Per draw, the least total cost tends in expectation to the least mean cost."""
    margin = margin_of(p)
    weight = margin / (2 * m)
    count = index_beyond(p, 0, 2 * _size / (weight * margin))
    p.have(_size / weight < count * margin / 2)
    best, mean = best_total(count), least(mean_cost)
    p.have(best <= count * mean, [at_most_the_best_mean(m, k, costs, bound, count)])
    p.have(
        best > count * (mean - margin), [nearly_the_best_mean(m, k, costs, bound, count, weight)]
    )
    p.have((1 / count * best <= mean) & (1 / count * best > mean - margin))
