"""The supremum Bellman operator: it keeps functions bounded, and its solutions can be compared."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts import analysis, logic
from verify.logic.sorts import REAL, Dist, Fun, Set, Space
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Term, Var
from verify.logic.vocabulary.analysis import bounded, has_sup, iterate, sup
from verify.logic.vocabulary.arithmetic import natural
from verify.logic.vocabulary.decisions import (
    all_discrete,
    bellman,
    best_mean,
    discrete_actions,
    optimal_value,
    solves_bellman,
    within,
)
from verify.logic.vocabulary.logic import TRUE, choose, exists, forall
from verify.logic.vocabulary.probability import E
from verify.prove.tactics.general import use
from verify.theory.boundedness import has_bounds, mean_within
from verify.theory.expectation import monotone
from verify.theory.suprema import bounded_above

A, M = Set("A"), Space("M")
low, high, b, d, gamma, n = variables("low high b d gamma n", REAL)
u, x = Var("u", A), Var("x", M)
R, U, V = variables("R U V", Fun(M, REAL))
laws, move = Var("laws", Fun(A, Dist(M))), Var("move", Fun(M, A, Dist(M)))
any_action, means = Lam(u, TRUE), Lam(u, E(laws(u), V))
discounted = [discrete_actions(move), gamma >= 0, gamma < 1]


def backed_up(values: Term) -> Term:
    return Lam(x, bellman(move, R, gamma, values, x))


@lemma([move, x], given=[discrete_actions(move)], then=all_discrete(move(x)), automatic=True)
def actions_are_discrete(p: Derivation) -> None:
    """The actions at each state are discrete."""
    p.qed([discrete_actions])


@lemma([laws, V, u], given=[all_discrete(laws), bounded(V)], then=means(u) <= best_mean(laws, V))
def below_best(p: Derivation) -> None:
    """No action has a mean above the best."""
    b = p.obtain("b", REAL, lambda b: within(means, -b, b), [has_bounds(means)])
    p.have(has_sup(any_action, means), [within, bounded_above(any_action, means, u, b)])
    p.qed([best_mean, use(analysis.upper_bound, any_action, means, u)])


@lemma([laws, V, b], given=[forall(u, means(u) <= b)], then=best_mean(laws, V) <= b)
def best_at_most(p: Derivation) -> None:
    """A bound on every mean bounds the best."""
    with p.show(exists(u, TRUE)):
        p.exhibit(u)
    p.qed([best_mean, use(analysis.least_bound, any_action, means, b)])


@lemma(
    [laws, V, low, high],
    given=[all_discrete(laws), within(V, low, high)],
    then=(low <= best_mean(laws, V)) & (best_mean(laws, V) <= high),
)
def best_within(p: Derivation) -> None:
    """The best mean lies between the bounds of the function."""
    with p.show(forall(u, means(u) <= high)):
        p.qed([mean_within(laws(p.fix("u")), V, low, high)])
    p.qed([mean_within(laws(u), V, low, high), below_best(laws, V, u), best_at_most(laws, V, high)])


@lemma(
    [laws, V, U, d],
    given=[all_discrete(laws), bounded(V), bounded(U), forall(x, V(x) <= U(x) + d)],
    then=best_mean(laws, V) <= best_mean(laws, U) + d,
)
def best_is_monotone(p: Derivation) -> None:
    """The best mean rises by no more than the function does."""
    with p.show(forall(u, means(u) <= best_mean(laws, U) + d)):
        action = p.fix("u")
        p.qed([monotone(laws(action), V, Lam(x, U(x) + d)), below_best(laws, U, action)])
    p.qed([best_at_most(laws, V, best_mean(laws, U) + d)])


@lemma(
    [move, R, gamma, V],
    given=[discrete_actions(move), bounded(R), bounded(V)],
    then=bounded(backed_up(V)),
    automatic=True,
)
def stays_bounded(p: Derivation) -> None:
    """The Bellman operator keeps a function bounded."""
    b = p.obtain("b", REAL, lambda b: within(V, -b, b), [has_bounds(V)])
    best = Lam(x, best_mean(move(x), V))
    with p.show(within(best, -b, b)):
        p.unfold()
        p.qed([best_within(move(p.fix("x")), V, -b, b)])
    p.have(bounded(Lam(x, R(x) + gamma * best(x))))
    p.qed([p.have(backed_up(V) == Lam(x, R(x) + gamma * best(x)), [bellman])])


@lemma(
    [move, R, gamma, V, n],
    given=[discrete_actions(move), bounded(R), bounded(V), natural(n)],
    then=bounded(iterate(Lam(U, backed_up(U)), n, V)),
    automatic=True,
)
def iterates_stay_bounded(p: Derivation) -> None:
    """So do its powers."""
    p.have(bounded(backed_up(iterate(Lam(U, backed_up(U)), p.induct(n), V))))


@lemma(
    [move, R, gamma, U, V, x],
    given=[
        *discounted,
        bounded(U),
        bounded(V),
        forall(x, U(x) <= backed_up(U)(x)),
        forall(x, backed_up(V)(x) <= V(x)),
    ],
    then=U(x) <= V(x),
)
def comparison(p: Derivation) -> None:
    """A function that the operator raises lies below any that it lowers."""
    raised, lowered = p.assumed(0), p.assumed(1)
    any_state, excess = Lam(x, TRUE), Lam(x, U(x) - V(x))
    most = p.let("most", sup(x, excess(x)))
    b = p.obtain("b", REAL, lambda b: within(U, -b, b), [has_bounds(U)])
    c = p.obtain("c", REAL, lambda c: within(V, -c, c), [has_bounds(V)])
    p.have(has_sup(any_state, excess), [within, bounded_above(any_state, excess, x, b + c)])
    with p.show(forall(x, U(x) <= V(x) + most)) as above:
        p.qed([use(analysis.upper_bound, any_state, excess, p.fix("y"))])
    with p.show(forall(x, excess(x) <= gamma * most)):
        y = p.fix("y")
        p.qed([raised(y), lowered(y), bellman, best_is_monotone(move(y), U, V, most)])
    with p.show(exists(x, TRUE)):
        p.exhibit(x)
    p.have(most <= 0, [use(analysis.least_bound, any_state, excess, gamma * most)])
    p.qed([above(x)])


@lemma(
    [move, R, gamma, V, x],
    given=[*discounted, solves_bellman(move, R, gamma, V)],
    then=optimal_value(move, R, gamma, x) == V(x),
)
def optimal_is_the_solution(p: Derivation) -> None:
    """Bellman's equation has no other bounded solution."""
    solves = Lam(U, solves_bellman(move, R, gamma, U))
    chosen = p.let("chosen", choose(solves))
    p.have(solves(chosen), [use(logic.witness, solves, V), use(logic.choice, solves)])
    for solution in (chosen, V):
        p.have(
            bounded(solution) & forall(x, solution(x) == backed_up(solution)(x)), [solves_bellman]
        )
    both_ways = [comparison(move, R, gamma, *pair, x) for pair in ((chosen, V), (V, chosen))]
    p.qed([optimal_value, *both_ways])
