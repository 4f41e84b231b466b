"""A contracting policy forgets its start, so its expected rewards converge."""

from verify import (
    REAL,
    Derivation,
    E,
    Term,
    Var,
    W,
    converges,
    dirac,
    dist,
    forall,
    function,
    lipschitz,
    moment,
    natural,
    proves,
    summation,
    tends,
    tends_left,
    within,
)
from verify.theory import left_limits, limits, series, summability, sums
from verify.theory.discounting import of_a_constant, scaled_value, value_is_the_sum
from verify.theory.markov import first_step, reward_within
from verify.theory.series import adds_up_to, summable

from ...processes import L, R, V_bar, V_sigma, a, b, c, gamma, policy, r, r_star, w

n = Var("n", REAL)
rewards = function(lambda t: r(t, w), REAL)


@proves("theorem-52")
def rewards_converge(p: Derivation) -> None:
    has_mean, contracts = p.assumed(0), p.assumed(-1)

    def means_differ(t: Term, X: Term, Y: Term) -> None:
        """Corollary 25, for the reward expected after t more steps."""
        apart = p.cite_general("corollary-25")(C=L * c**t, c=r(t), X=X, Y=Y)
        p.have(L * c**t >= 0)
        p.have(abs(E(X, r(t)) - E(Y, r(t))) <= L * c**t * W(1, X, Y), [apart])

    p.have(lipschitz(r(0), L * c**0), [p.have(r(0) == R)])
    with p.show(forall(n, lipschitz(r(n), L * c**n), where=natural(n))) as flattens:
        t = p.induct("t")
        p.unfold()
        u, v = p.fix("u"), p.fix("v")
        p.have(moment(policy(u), 1) & moment(policy(v), 1), [has_mean(u), has_mean(v)])
        means_differ(t, policy(u), policy(v))
        p.have(W(1, policy(u), policy(v)) <= c * dist(u, v), [contracts(u, v)])
        p.have(L * c**t * W(1, policy(u), policy(v)) <= L * c ** (t + 1) * dist(u, v))
        p.qed([first_step(policy, R, t, u), first_step(policy, R, t, v)])
    first = L * W(1, policy(w), dirac(w))
    with p.show(limits.onwards(0, abs(r(n + 1, w) - r(n, w)) <= first * c**n)):
        t = p.fix("t")
        p.have(lipschitz(r(t), L * c**t) & moment(policy(w), 1), [flattens(t), has_mean(w)])
        means_differ(t, policy(w), dirac(w))
        p.qed([first_step(policy, R, t, w)])
    p.qed([limits.geometric_cauchy(rewards, first, c)])


@proves("theorem-54.constant-reward")
def constant_reward(p: Derivation) -> None:
    p.have(within(R, R(w), R(w)), [within, lipschitz])
    with p.show(limits.onwards(0, r(n, w) == R(w))) as constant:
        p.qed([reward_within(policy, R, R(w), R(w), p.fix("n"), w)])
    same = limits.congruent(rewards, R(w), lambda t: R(w), R(w), 0)
    p.have(tends(rewards, R(w)), [limits.constant(R(w)), same])
    p.have(converges(rewards) & (r_star == R(w)), [limits.limit_of(rewards, R(w))])
    p.qed([constant(p.fix("s"))])


def has_a_limit(p: Derivation) -> None:
    p.have(converges(rewards), [p.cite("theorem-52")])
    p.have(tends(rewards, r_star), [limits.to_limit(rewards)])


@proves("theorem-53")
def running_means(p: Derivation) -> None:
    has_a_limit(p)
    p.qed([summability.cesaro_from_zero(rewards, r_star)])


@proves("theorem-54")
def abel_limit(p: Derivation) -> None:
    has_a_limit(p)
    means = function(lambda T: V_bar(T, w), REAL)
    scaled = function(lambda gamma: (1 - gamma) * V_sigma(gamma, w), REAL)
    p.have(tends(means, r_star), [p.cite("theorem-53")])
    p.have(tends_left(scaled, 1, r_star), [scaled_value(policy, R, w, r_star)])
    p.qed([limits.limit_of(means, r_star), left_limits.limit_of(scaled, 1, r_star)])


def discounted(value: Term) -> Term:
    return function(lambda s: gamma**s * value, REAL)


terms = function(lambda s: gamma**s * r(s, w), REAL)


@proves("eq-207", "eq-208")
def split_series(p: Derivation) -> None:
    p.have(adds_up_to(0, terms, V_sigma(gamma, w)), [value_is_the_sum(policy, R, gamma, w)])
    p.qed([series.split(0, p["t"], terms)])


@proves("theorem-54.weights")
def weights_add_up(p: Derivation) -> None:
    has_a_limit(p)
    p.qed([of_a_constant(0, gamma, r_star)])


def geometric_sums(p: Derivation, early: Term, late: Term) -> None:
    """The discounted sums of one constant up to t, and of another after it."""
    t = p["t"]
    weight = gamma ** (t + 1)
    p.have(
        (1 - gamma) * summation(0, t, discounted(early)) == (1 - weight) * early,
        [sums.geometric(0, t, gamma)],
    )
    p.have(
        adds_up_to(t + 1, discounted(late), late * weight / (1 - gamma)),
        [of_a_constant(t + 1, gamma, late)],
    )


@proves("eq-209")
def bounded_below(p: Derivation) -> None:
    has_a_limit(p)
    p.suppose()
    t, settled, least = p["t"], p.assumed(), r_star - p["eps"] / 2
    geometric_sums(p, a, least)
    with p.show(forall(n, discounted(a)(n) <= terms(n), where=natural(n))):
        s = p.fix("s")
        p.have(gamma**s >= 0)
        p.qed([reward_within(policy, R, a, b, s, w)])
    with p.show(limits.onwards(t + 1, discounted(least)(n) <= terms(n))):
        s = p.fix("s")
        p.have((gamma**s >= 0) & (least <= r(s, w)), [settled(s)])
    p.have(summable(t + 1, terms), [p.cite("eq-208")])
    early = p.have(
        summation(0, t, discounted(a)) <= summation(0, t, terms),
        [sums.monotone(0, t, discounted(a), terms)],
    )
    p.qed([p.cite("eq-208"), early, series.monotone(t + 1, discounted(least), terms)])


@proves("eq-211", "eq-212", "eq-213")
def loss_bounded(p: Derivation) -> None:
    has_a_limit(p)
    p.suppose()
    t, half = p["t"], p["eps"] / 2
    weight = gamma ** (t + 1)
    geometric_sums(p, a, r_star - half)
    p.have(
        (1 - gamma) * V_sigma(gamma, w) >= (1 - weight) * a + weight * (r_star - half),
        [p.cite("eq-209")],
    )
    geometric_sums(p, r_star - a, half)


@proves("eq-215")
def limit_of_the_bound(p: Derivation) -> None:
    has_a_limit(p)
    t, half = p["t"], p["eps"] / 2
    weight = function(lambda gamma: gamma ** (t + 1), REAL)
    bound = function(lambda gamma: (1 - weight(gamma)) * (r_star - a) + weight(gamma) * half, REAL)
    slope = abs(half - r_star + a)
    p.have(forall(n, abs(bound(n) - half) <= slope * abs(weight(n) - 1)))
    p.have(
        tends_left(bound, 1, half),
        [left_limits.of_power(t + 1), left_limits.dominated(bound, half, weight, 1, slope, 1)],
    )
    p.qed([left_limits.limit_of(bound, 1, half)])
