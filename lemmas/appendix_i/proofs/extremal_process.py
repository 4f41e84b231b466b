"""The extremal process is a decision process, whose optimal value obeys (240)."""

from verify import (
    VEC,
    Derivation,
    Dist,
    E,
    Term,
    Var,
    all_discrete,
    bellman,
    best_mean,
    dirac,
    discrete,
    discrete_actions,
    dot,
    forall,
    function,
    has_sup,
    integrable,
    moment,
    norm,
    proves,
    scatters,
    sup,
    within,
)
from verify.theory.boundedness import same_values, squeezed
from verify.theory.decisions import actions_are_discrete, below_best, best_at_most
from verify.theory.noise import no_noise, noise_is_tame, surely_at_a_point

from ...processes import gamma
from ..extremal_process import A, K, M, R, V_star, X, move, r, square, w

v = Var("v", VEC)
in_S = function(lambda v: norm(v) <= K, VEC)


def is_a_process(p: Derivation) -> None:
    """The actions are discrete, and the rewards bounded."""
    with p.show(discrete_actions(move)):
        p.unfold()
        x = p.fix("x")
        p.unfold()
        law = p.fix("law")
        with p.case(A(x, law)):
            p.have(discrete(law), [noise_is_tame(law, (1 - r) * x, M, x)])
            p.qed([p.have(move(x, law) == law)])
        with p.case(~A(x, law)):
            p.have(discrete(dirac((1 - r) * x)))
            p.qed([p.have(move(x, law) == dirac((1 - r) * x))])
    p.have(within(R, 0, K**2), [within])


def can_stay_calm(p: Derivation, state: Term) -> Term:
    """The certain move to (1 − r)w is an action. Returns it."""
    centre = (1 - r) * state
    p.have(in_S(centre))
    p.have(A(state, dirac(centre)), [surely_at_a_point(centre, in_S), no_noise(centre, M, state)])
    return dirac(centre)


@proves("eq-238")
def stays_near(p: Derivation) -> None:
    p.qed([scatters])


@proves("eq-239")
def drifts_inwards(p: Derivation) -> None:
    p.have(moment(X, 2), [noise_is_tame(X, (1 - r) * w, M, w)])
    p.have(E(X, lambda x: dot(x, w)) <= dot((1 - r) * w, w), [scatters])


@proves("eq-240")
def bellman_on_the_ball(p: Derivation) -> None:
    is_a_process(p)
    V = V_star(gamma)
    optimum = p.cite_general("optimal-value")(a=0, b=K**2, R=R, gamma=gamma, move=move)
    backed_up = function(lambda v: bellman(move, R, gamma, V, v), VEC)
    p.have(within(V, 0 / (1 - gamma), K**2 / (1 - gamma)), [optimum])
    p.have(backed_up(w) == V(w), [optimum, same_values(backed_up, V)(w)])

    calm, best = can_stay_calm(p, w), best_mean(move(w), V)
    over_actions = sup(X, E(X, V), where=A(w, X))
    p.have(all_discrete(move(w)), [actions_are_discrete(move, w)])
    with p.show(forall(X, integrable(X, V, 1) & (E(X, V) <= best), where=A(w, X))):
        law = p.fix("law")
        p.have(discrete(law), [noise_is_tame(law, (1 - r) * w, M, w)])
        p.qed([p.have(move(w, law) == law), below_best(move(w), V, law)])
    means = function(lambda X: E(X, V), Dist(VEC))
    p.have(has_sup(A(w), means) & (over_actions <= best), [squeezed(A(w), means, best, calm)])
    with p.show(forall(X, E(move(w, X), V) <= over_actions)):
        law = p.fix("law")
        for condition, action in ((A(w, law), law), (~A(w, law), calm)):
            with p.case(condition):
                p.qed([p.have(move(w, law) == action), squeezed(A(w), means, best, action)])
    p.have(best <= over_actions, [best_at_most(move(w), V, over_actions)])
    p.have(R(w) == square(w))
    p.qed([bellman])
