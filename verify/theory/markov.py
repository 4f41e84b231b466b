"""The rewards that a Markov chain with discrete steps expects."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts import measure
from verify.logic.sorts import BOOL, REAL, Dist, Fun, Space
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Term, TermLike, Var
from verify.logic.vocabulary.analysis import bounded
from verify.logic.vocabulary.arithmetic import natural
from verify.logic.vocabulary.decisions import all_discrete, expected_reward, law_after, within
from verify.logic.vocabulary.functions import lipschitz
from verify.logic.vocabulary.logic import forall
from verify.logic.vocabulary.probability import (
    E,
    almost_surely,
    bind,
    dirac,
    discrete,
    integrable,
)
from verify.prove.tactics.general import use
from verify.theory.almost_sure import same_mean, weaken
from verify.theory.boundedness import has_bounds, mean_within
from verify.theory.images import bounded_has_mean

M = Space("M")
low, high, t = variables("low high t", REAL)
x, y = variables("x y", M)
X, K = Var("X", Dist(M)), Var("K", Fun(M, Dist(M)))
R, h = variables("R h", Fun(M, REAL))
P, K2 = Var("P", Fun(M, BOOL)), Var("K2", K.sort)
chain = [all_discrete(K), bounded(R)]


def reward(time: TermLike, start: Term, rewards: Term = R) -> Term:
    return expected_reward(K, rewards, time, start)


def one_step_on(rewards: Term) -> Term:
    return Lam(y, E(K(y), rewards))


@lemma([K, x], then=law_after(K, 0, x) == dirac(x), automatic=True)
def at_the_start(p: Derivation) -> None:
    """Before any step the state is certain."""
    p.qed([law_after])


@lemma(
    [K, t, x],
    given=[natural(t)],
    then=law_after(K, t + 1, x) == bind(law_after(K, t, x), K),
    automatic=True,
)
def a_step_later(p: Derivation) -> None:
    """Each step mixes the kernel over the law before it."""
    p.qed([law_after])


@lemma(
    [K, t, x],
    given=[all_discrete(K), natural(t)],
    then=discrete(law_after(K, t, x)),
    automatic=True,
)
def stays_discrete(p: Derivation) -> None:
    """The law of the state is discrete at all times."""
    n = p.induct(t, base=[p.have(discrete(dirac(x)))])
    p.have(discrete(bind(law_after(K, n, x), K)))


@lemma([X, K, R], given=[discrete(X), *chain], then=E(bind(X, K), R) == E(X, one_step_on(R)))
def after_a_step(p: Derivation) -> None:
    """The mean after a step is the mean of the means."""
    p.qed([use(measure.tower, X, K, R)])


@lemma([K, R, x], then=reward(0, x) == R(x), automatic=True)
def present_reward(p: Derivation) -> None:
    """The reward at time 0 is that of the start."""
    p.qed([expected_reward])


@lemma(
    [K, R, low, high, t, x],
    given=[all_discrete(K), within(R, low, high), natural(t)],
    then=(low <= reward(t, x)) & (reward(t, x) <= high),
)
def reward_within(p: Derivation) -> None:
    """An expected reward lies between the bounds of the rewards."""
    p.qed([expected_reward, mean_within(law_after(K, t, x), R, low, high)])


@lemma([K, R, t], given=[*chain, natural(t)], then=bounded(Lam(x, reward(t, x))), automatic=True)
def reward_is_bounded(p: Derivation) -> None:
    """So it is a bounded function of the start."""
    b = p.obtain("b", REAL, lambda b: within(R, -b, b), [has_bounds(R)])
    with p.show(within(Lam(x, reward(t, x)), -b, b)):
        p.unfold()
        p.qed([reward_within(K, R, -b, b, t, p.fix("x"))])


@lemma(
    [K, R, t, x], given=[*chain, natural(t)], then=reward(t + 1, x) == reward(t, x, one_step_on(R))
)
def last_step(p: Derivation) -> None:
    """The last step may be taken into the reward."""
    p.qed([expected_reward, after_a_step(law_after(K, t, x), K, R)])


@lemma(
    [K, R, t, x],
    given=[*chain, natural(t)],
    then=reward(t + 1, x) == E(K(x), Lam(y, reward(t, y))),
)
def first_step(p: Derivation) -> None:
    """The chain starts afresh after its first step."""

    def afresh(time: TermLike, rewards: Term) -> Term:
        return reward(time + 1, x, rewards) == E(K(x), Lam(y, reward(time, y, rewards)))

    with p.show(forall(h, afresh(0, h), where=bounded(h))):
        g = p.fix("g")
        p.qed([last_step(K, g, 0, x), p.have(Lam(y, reward(0, y, g)) == g)])
    with p.show(forall(t, forall(h, afresh(t, h), where=bounded(h)), where=natural(t))) as always:
        n = p.induct("n")
        earlier = p.have(forall(h, afresh(n, h), where=bounded(h)))
        g = p.fix("g")
        same = p.have(
            Lam(y, reward(n + 1, y, g)) == Lam(y, reward(n, y, one_step_on(g))), [last_step]
        )
        p.qed([last_step(K, g, n + 1, x), earlier(one_step_on(g)), same])
    p.qed([always(t, R)])


@lemma(
    [X, P, K, K2],
    given=[discrete(X), almost_surely(X, P), forall(x, K(x) == K2(x), where=P(x))],
    then=bind(X, K) == bind(X, K2),
)
def same_mixture(p: Derivation) -> None:
    """A mixture depends on its kernel only where the law has mass."""
    same = E(bind(X, K), h) == E(bind(X, K2), h)
    with p.show(forall(h, same, where=bounded(h) & lipschitz(h, 1))):
        g = p.fix("g")
        for kernel in (K, K2):
            means = Lam(x, E(kernel(x), g))
            p.have(
                integrable(bind(X, kernel), g, 1),
                [bounded_has_mean(bind(X, kernel), Lam(x, x), g, 1)],
            )
            p.have(
                integrable(X, means, 1) & (E(bind(X, kernel), g) == E(X, means)),
                [use(measure.tower, X, kernel, g)],
            )
        agree = Lam(x, E(K(x), g) == E(K2(x), g))
        p.have(forall(x, agree(x), where=P(x)))
        p.qed([weaken(X, P, agree), same_mean(X, Lam(x, E(K(x), g)), Lam(x, E(K2(x), g)))])
    p.qed([use(measure.determined, bind(X, K), bind(X, K2))])
