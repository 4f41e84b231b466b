"""The discounted value of a Markov chain, and its long-run reward."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.logic.sorts import BOOL, REAL, Dist, Fun
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Term, Var
from verify.logic.vocabulary.analysis import (
    bounded,
    series as infinite_sum,
    summation,
    tends,
    tends_left,
)
from verify.logic.vocabulary.arithmetic import dist, natural
from verify.logic.vocabulary.decisions import (
    all_discrete,
    discounted_value,
    expected_reward,
    law_after,
    within,
)
from verify.logic.vocabulary.functions import lipschitz
from verify.logic.vocabulary.logic import forall
from verify.logic.vocabulary.probability import E, W, bind, dirac, discrete, moment
from verify.theory import limits, series, summability
from verify.theory.boundedness import has_bounds
from verify.theory.expectation import monotone
from verify.theory.limits import n, onwards
from verify.theory.markov import K, M, R, X, chain, reward, reward_within, x, y
from verify.theory.series import adds_up_to
from verify.theory.wasserstein import symmetric, weak_duality

low, high, b, c, k, t, gamma, L, A = variables("low high b c k t gamma L A", REAL)
Y, D = variables("Y D", Dist(M))
P, step = Var("P", Fun(Dist(M), BOOL)), Var("step", Fun(Dist(M), Dist(M)))
contracts = forall([X, Y], W(1, step(X), step(Y)) <= c * W(1, X, Y), where=P(X) & P(Y))
law = Lam(t, law_after(K, t, x))
discount = [gamma >= 0, gamma < 1]
value, rewards = Lam(y, discounted_value(K, R, gamma, y)), Lam(t, reward(t, x))


def terms(start: Term) -> Term:
    return Lam(t, gamma**t * reward(t, start))


def up_to(last: Term) -> Term:
    return Lam(y, summation(0, last, terms(y)))


def bound_on_rewards(p: Derivation) -> Term:
    """As a step: take a bound on the size of the rewards, and so of those expected from x."""
    bound = p.obtain("b", REAL, lambda b: within(R, -b, b), [has_bounds(R)])
    with p.show(onwards(0, abs(reward(n, x)) <= bound)):
        p.qed([reward_within(K, R, -bound, bound, p.fix("n"), x)])
    return bound


@lemma(
    [k, gamma, c],
    given=[natural(k), *discount],
    then=adds_up_to(k, Lam(t, gamma**t * c), c * gamma**k / (1 - gamma)),
)
def of_a_constant(p: Derivation) -> None:
    """The discounted sum of a constant."""
    powers, multiples = Lam(t, gamma**t), Lam(t, c * gamma**t)
    p.have(adds_up_to(k, powers, gamma**k / (1 - gamma)), [series.geometric(k, gamma)])
    p.have(adds_up_to(k, multiples, c * gamma**k / (1 - gamma)), [series.of_multiple(k, c, powers)])
    p.qed([series.congruent(k, multiples, Lam(t, gamma**t * c))])


@lemma([K, R, gamma, x], given=[*chain, *discount], then=adds_up_to(0, terms(x), value(x)))
def value_is_the_sum(p: Derivation) -> None:
    """The discounted rewards have a sum."""
    p.qed([discounted_value, series.discounted(0, rewards, bound_on_rewards(p), gamma)])


@lemma(
    [K, R, gamma, low, high],
    given=[all_discrete(K), within(R, low, high), *discount],
    then=within(value, low / (1 - gamma), high / (1 - gamma)),
)
def value_within(p: Derivation) -> None:
    """The value lies between the discounted sums of the bounds."""
    p.unfold()
    start = p.fix("x")
    least, most = Lam(t, gamma**t * low), Lam(t, gamma**t * high)
    with p.show(onwards(0, (least(n) <= terms(start)(n)) & (terms(start)(n) <= most(n)))):
        time = p.fix("n")
        p.qed([reward_within(K, R, low, high, time, start)])
    p.have(adds_up_to(0, terms(start), value(start)), [value_is_the_sum(K, R, gamma, start)])
    p.have(adds_up_to(0, least, low / (1 - gamma)), [of_a_constant(0, gamma, low)])
    p.have(adds_up_to(0, most, high / (1 - gamma)), [of_a_constant(0, gamma, high)])
    p.have(low / (1 - gamma) <= value(start), [series.monotone(0, least, terms(start))])
    p.have(value(start) <= high / (1 - gamma), [series.monotone(0, terms(start), most)])


@lemma([K, R, gamma], given=[*chain, *discount], then=bounded(value), automatic=True)
def value_is_bounded(p: Derivation) -> None:
    """So it is bounded."""
    bound = p.obtain("b", REAL, lambda b: within(R, -b, b), [has_bounds(R)])
    p.qed([value_within(K, R, gamma, -bound, bound)])


@lemma(
    [K, R, gamma, b, k, x],
    given=[all_discrete(K), within(R, -b, b), *discount, natural(k)],
    then=abs(value(x) - up_to(k)(x)) <= b * gamma ** (k + 1) / (1 - gamma),
)
def tail(p: Derivation) -> None:
    """The partial sums approach the value at a rate that is the same for every start."""
    with p.show(onwards(k + 1, abs(reward(n, x)) <= b)):
        p.qed([reward_within(K, R, -b, b, p.fix("n"), x)])
    p.have(adds_up_to(0, terms(x), value(x)), [value_is_the_sum(K, R, gamma, x)])
    p.qed([series.split(0, k, terms(x)), series.discounted(k + 1, rewards, b, gamma)])


mean_terms = Lam(t, gamma**t * E(X, Lam(y, reward(t, y))))


@lemma(
    [K, R, gamma, X, k],
    given=[*chain, discrete(X), natural(k)],
    then=bounded(up_to(k)) & (E(X, up_to(k)) == summation(0, k, mean_terms)),
)
def mean_of_a_partial_sum(p: Derivation) -> None:
    """A finite sum and an expectation may be exchanged."""
    m = p.induct(
        k, base=[p.have(Lam(y, summation(0, 0, terms(y))) == R), p.have(Lam(y, reward(0, y)) == R)]
    )
    longer = Lam(y, up_to(m)(y) + terms(y)(m + 1))
    p.have(E(X, longer) == summation(0, m + 1, mean_terms))
    p.qed([p.have(up_to(m + 1) == longer)])


@lemma(
    [K, R, gamma, X],
    given=[*chain, *discount, discrete(X)],
    then=adds_up_to(0, mean_terms, E(X, value)),
)
def mean_of_the_value(p: Derivation) -> None:
    """So may the series, because it converges uniformly."""
    bound = p.obtain("b", REAL, lambda b: within(R, -b, b), [has_bounds(R)])
    most = bound * gamma / (1 - gamma)
    with p.show(onwards(0, abs(summation(0, n, mean_terms) - E(X, value)) <= most * gamma**n)):
        m = p.fix("n")
        partial, error = up_to(m), most * gamma**m
        p.have(
            bounded(partial) & (E(X, partial) == summation(0, m, mean_terms)),
            [mean_of_a_partial_sum(K, R, gamma, X, m)],
        )
        with p.show(forall(y, (value(y) <= partial(y) + error) & (partial(y) <= value(y) + error))):
            p.qed([tail(K, R, gamma, bound, m, p.fix("y"))])
        for lower, upper in ((value, partial), (partial, value)):
            p.have(
                E(X, lower) <= E(X, upper) + error, [monotone(X, lower, Lam(y, upper(y) + error))]
            )
    partial_sums = series.up_to(0, mean_terms)
    p.have(
        tends(partial_sums, E(X, value)),
        [limits.at_geometric_rate(partial_sums, E(X, value), most, gamma)],
    )
    p.qed([series.from_partial_sums(0, mean_terms, E(X, value))])


@lemma(
    [K, R, x, A],
    given=[*chain, tends(rewards, A)],
    then=tends_left(Lam(gamma, (1 - gamma) * value(x)), 1, A),
)
def scaled_value(p: Derivation) -> None:
    """As the discount rises to 1, the scaled value tends to the limit of the rewards."""
    abel = summability.abel(rewards, A, bound_on_rewards(p))
    written_out = Lam(gamma, (1 - gamma) * infinite_sum(0, terms(x)))
    p.qed([abel, p.have(Lam(gamma, (1 - gamma) * value(x)) == written_out, [discounted_value])])


@lemma(
    [P, step, c, D, X, Y],
    given=[contracts, P(D), step(D) == D, P(X), step(X) == Y],
    then=W(1, Y, D) <= c * W(1, X, D),
)
def a_step_closer(p: Derivation) -> None:
    """A contraction of laws moves each towards its fixed law."""
    p.have(W(1, step(X), step(D)) <= c * W(1, X, D), [p.assumed()(X, D)])
    p.have(W(1, step(X), step(D)) == W(1, Y, D))


@lemma(
    [L, R, X, Y],
    given=[lipschitz(R, L), moment(X, 1), moment(Y, 1)],
    then=(L >= 0) & (abs(E(X, R) - E(Y, R)) <= L * W(1, X, Y)),
)
def means_are_close(p: Derivation) -> None:
    """Laws that are close give a Lipschitz reward nearly the same mean."""
    p.have((L >= 0) & forall([x, y], R(x) - R(y) <= L * dist(x, y) ** 1), [lipschitz])
    both_ways = [weak_duality(1, *pair, R, R, L) for pair in ((X, Y), (Y, X))]
    p.qed([*both_ways, symmetric(1, Y, X)])


@lemma(
    [K, R, L, A, c, D, x],
    given=[
        lipschitz(R, L),
        c >= 0,
        c < 1,
        moment(D, 1),
        onwards(0, moment(law(n), 1)),
        onwards(0, W(1, law(n), D) <= A * c**n),
    ],
    then=tends(rewards, E(D, R)),
)
def rewards_follow(p: Derivation) -> None:
    """If the law of the state converges geometrically, so do the rewards."""
    has_mean, approaches = p.assumed(0), p.assumed(1)
    with p.show(onwards(0, abs(reward(n, x) - E(D, R)) <= L * A * c**n)):
        m = p.fix("n")
        p.have(moment(law(m), 1) & (W(1, law(m), D) <= A * c**m), [has_mean(m), approaches(m)])
        p.have(
            (L >= 0) & (abs(E(law(m), R) - E(D, R)) <= L * W(1, law(m), D)),
            [means_are_close(L, R, law(m), D)],
        )
        p.qed([expected_reward, p.have(L * W(1, law(m), D) <= L * A * c**m)])
    p.qed([limits.at_geometric_rate(rewards, E(D, R), L * A, c)])


@lemma(
    [K, R, L, P, step, c, D, x],
    given=[
        all_discrete(K),
        lipschitz(R, L),
        c >= 0,
        c < 1,
        forall(X, moment(X, 1) & P(step(X)), where=P(X)),
        contracts,
        forall(X, step(X) == bind(X, K), where=P(X) & discrete(X)),
        P(dirac(x)),
        P(D),
        step(D) == D,
    ],
    then=tends(rewards, E(D, R)),
)
def stationary_reward(p: Derivation) -> None:
    """If a contraction of laws extends the chain, the rewards tend to that of its fixed law."""
    stays, extends = p.assumed(0), p.assumed(2)
    first = W(1, dirac(x), D)
    with p.show(onwards(0, P(law(n)) & (W(1, law(n), D) <= first * c**n))) as approaches:
        m = p.induct("n")
        moved = p.have(step(law(m)) == law(m + 1), [extends(law(m))])
        p.have(P(law(m + 1)), [moved, stays(law(m))])
        closer = p.have(
            W(1, law(m + 1), D) <= c * W(1, law(m), D),
            [a_step_closer(P, step, c, D, law(m), law(m + 1))],
        )
        p.qed([closer])
    with p.show(onwards(0, moment(law(n), 1))):
        m = p.fix("n")
        p.qed([approaches(m), stays(law(m))])
    p.have(moment(D, 1), [stays(D)])
    p.qed([rewards_follow(K, R, L, A=first, c=c, D=D, x=x)])
