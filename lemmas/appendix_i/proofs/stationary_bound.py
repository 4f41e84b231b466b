"""The mean square of a stationary law, from its stationarity and from the optimal value."""

from verify import (
    REAL,
    VEC,
    ZERO,
    Derivation,
    E,
    Num,
    Term,
    W,
    all_discrete,
    all_of,
    bind,
    conjuncts,
    dirac,
    discrete,
    dot,
    exists,
    expected_reward,
    forall,
    function,
    grad,
    implies,
    integrable,
    lipschitz,
    minimum,
    moment,
    norm,
    proves,
    summation,
    tends,
    tends_left,
    use,
)
from verify.kernel.facts import measure
from verify.theory import left_limits
from verify.theory.almost_sure import bounded_has_moments, weaken
from verify.theory.boundedness import member_is_discrete
from verify.theory.decisions import actions_are_discrete
from verify.theory.discounting import stationary_reward
from verify.theory.images import bounded_has_mean
from verify.theory.markov import same_mixture
from verify.theory.noise import adds_its_square, monotone_on, one_fixed_law, surely_at_a_point

from ...appendix_h.proofs.optimal_value import bounds_the_limit
from ...processes import c, gamma
from ...setting import D_star, G, cost, eta, f, lam, m, phi
from ..extremal_process import A, K, M, R, X, move, r, square, w
from ..stationary_bound import (
    P,
    bound,
    limit_exists,
    mean_square,
    multiplied,
    other,
    p as step,
    scaled,
    stationary,
    step_from,
)
from .closed_form import squares
from .extremal_process import in_S, is_a_process, v


def has_a_variance(p: Derivation) -> None:
    near = function(lambda x: norm(x - ZERO) <= K, VEC)
    p.have(moment(D_star, 2), [weaken(D_star, in_S, near), bounded_has_moments(D_star, ZERO, K, 2)])


def directly(p: Derivation) -> None:
    """A step adds at most M² to (1 − r)² times the mean square, which it leaves unchanged."""
    later = p.let("later", lambda v: E(step_from(v), squares), VEC)
    unchanged = p.have(bind(D_star, step_from) == D_star)
    p.have(integrable(bind(D_star, step_from), squares, 1), [unchanged])
    p.have(
        integrable(D_star, later, 1) & (mean_square == E(D_star, later)),
        [unchanged, use(measure.tower, D_star, step_from, squares)],
        because="D* is stationary",
    )
    most = function(lambda v: (1 - r) ** 2 * square(v) + M**2, VEC)
    acts = function(lambda v: A(v, step_from(v)), VEC)
    with p.show(forall(v, later(v) <= most(v), where=acts(v))):
        x = p.fix("x")
        p.qed([adds_its_square(step_from(x), (1 - r) * x, ZERO, M, x, 1 - r)])
    p.have(
        mean_square <= (1 - r) ** 2 * mean_square + M**2, [monotone_on(D_star, acts, later, most)]
    )


@proves("theorem-66")
def stationary_bound(p: Derivation) -> None:
    existence, mean_square_is_bounded = p.goal.args
    has_a_variance(p)
    with p.show(mean_square_is_bounded):
        p.suppose()
        directly(p)
    with p.show(existence):
        p.suppose()
        p.qed([one_fixed_law(K, step, c)])


def is_lipschitz(p: Derivation) -> None:
    with p.show(lipschitz(R, 2 * K)):
        p.unfold()
        x, y = p.fix("x"), p.fix("y")
        s, t = minimum(norm(x), K), minimum(norm(y), K)
        p.have(abs(norm(x) - norm(y)) <= norm(x - y))
        p.have((abs(s - t) <= norm(x - y)) & (s + t >= 0) & (s + t <= 2 * K))
        p.have(abs(s**2 - t**2) <= 2 * K * abs(s - t))


@proves("theorem-64")
def optimal_value_bounds_it(p: Derivation) -> None:
    """The steps from single points are a policy, whose rewards tend to the mean square of D*."""
    has_a_variance(p)
    is_a_process(p)
    is_lipschitz(p)
    p.have(integrable(D_star, R, 1), [bounded_has_mean(D_star, lambda v: v, R, 2 * K)])
    p.have(integrable(D_star, squares, 1))
    p.have(mean_square <= E(D_star, R), [monotone_on(D_star, in_S, squares, R)])
    p.have(P(dirac(w)), [surely_at_a_point(w, in_S)])
    policy = p.let("sigma", lambda v: move(v, step_from(v)), VEC)
    with p.show(all_discrete(policy)):
        p.unfold()
        x = p.fix("x")
        p.qed([actions_are_discrete(move, x), member_is_discrete(move(x), step_from(x))])
    rewards = function(lambda t: expected_reward(policy, R, t, w), REAL)
    settles = tends(rewards, E(D_star, R))
    with p.show(implies(settles & limit_exists, mean_square <= p["ell"])) as bounded:
        p.suppose()
        with p.show(forall(v, exists(X, policy(v) == move(v, X)))):
            p.exhibit(step_from(p.fix("x")))
        bounds_the_limit(p, E(D_star, R), move=move, R=R, a=Num(0), b=K**2, sigma=policy, w=w)
    premises, conclusions = p.goal.args
    *contracting, acting, mixing = conjuncts(premises)
    extends = forall(X, step(X) == bind(X, policy), where=P(X) & discrete(X))
    keeps = forall(X, moment(X, 1) & P(step(X)), where=P(X))
    shrinks = forall(
        [X, other], W(1, step(X), step(other)) <= c * W(1, X, other), where=P(X) & P(other)
    )
    fixes_a_law = p.have(implies(keeps & shrinks, conclusions.args[0]), [one_fixed_law(K, step, c)])
    is_contraction = p.have(implies(all_of(*contracting), keeps & shrinks))
    with p.show(implies(all_of(keeps, shrinks, extends, stationary), settles)) as converges:
        p.suppose()
        p.qed([stationary_reward(policy, R, 2 * K, P, step, c, D_star, w)])
    with p.show(implies(acting & mixing, extends)) as is_the_policy:
        p.suppose()
        acts, mixes = p.assumed(0), p.assumed(1)
        with p.show(forall(v, step_from(v) == policy(v), where=in_S(v))):
            p.have(A(x := p.fix("x"), step_from(x)), [acts(x)])
        law = p.fix("law")
        same = p.have(
            bind(law, step_from) == bind(law, policy), [same_mixture(law, in_S, step_from, policy)]
        )
        p.qed([mixes(law), same])
    p.suppose()
    with p.show(conclusions.args[1]):
        p.suppose()
        p.qed([is_contraction, is_the_policy, converges, bounded])
    p.have(conclusions.args[0], [is_contraction, fixes_a_law])


@proves("eq-260")
def restated(p: Derivation) -> None:
    p.qed([p.cite("theorem-64")])


def is_bounded(p: Derivation) -> None:
    p.have(integrable(D_star, squares, 1) & (mean_square <= bound), [p.cite("eq-265")])


@proves("eq-265")
def the_bound(p: Derivation) -> None:
    has_a_variance(p)
    directly(p)


@proves("eq-263", "eq-264")
def the_same_bound(p: Derivation) -> None:
    is_bounded(p)


def in_the_limit(p: Derivation, scaled: Term) -> None:
    """The scaled closed form, however it is written, tends to the bound."""
    is_bounded(p)
    rho = p.let("rho", (2 - r) * r)
    p.have(rho > 0)
    slope = (square(w) + bound) / rho
    below_one = (1 - 1 < gamma) & (gamma < 1)
    p.have(forall(gamma, 1 - gamma * (1 - r) ** 2 >= rho, where=below_one))
    with p.show(forall(gamma, abs(scaled(gamma) - bound) <= slope * (1 - gamma), where=below_one)):
        g = p.fix("gamma")
        divisor = 1 - g * (1 - r) ** 2
        p.have(divisor >= rho)
        p.have(scaled(g) - bound == (square(w) - bound) / divisor * (1 - g))
        p.have((bound >= 0) & (square(w) >= 0))
        p.have(abs((square(w) - bound) / divisor) <= slope)
    p.have(tends_left(scaled, 1, bound), [left_limits.squeeze(scaled, bound, slope, 1)])
    p.qed([left_limits.limit_of(scaled, 1, bound)])


@proves("eq-261")
def closed_form_put_in(p: Derivation) -> None:
    in_the_limit(p, scaled.args[0])


@proves("eq-262")
def multiplied_out(p: Derivation) -> None:
    in_the_limit(p, multiplied.args[0])


@proves("theorem-10.drift")
def drifts_inwards(p: Derivation) -> None:
    w, w_star = p.names("w w_star")
    mean_step = w - w_star - eta * (lam * w + grad(f, w))
    p.have(
        1 / m * summation(1, m, lambda i: dot(phi(i, w) - w_star, w - w_star))
        == dot(mean_step, w - w_star)
    )
    p.have(
        lam * square(w_star - w) <= dot(lam * w + grad(f, w), w - w_star),
        [p.cite("theorem-38"), p.cite("theorem-41")],
    )
    p.have(dot(mean_step, w - w_star) <= (1 - eta * lam) * square(w - w_star))


@proves("theorem-10.noise")
def noise_is_bounded(p: Derivation) -> None:
    i, w, w_star = p.names("i w w_star")
    noise = p.let("noise", grad(cost(i), w) - lam * (w - w_star))
    p.have(norm(noise) <= 2 * G, [p.cite("theorem-42")])
    p.have(phi(i, w) - w_star - (1 - eta * lam) * (w - w_star) == -eta * noise)
    p.have(norm(-eta * noise) <= 2 * eta * G)


@proves("theorem-10")
def printed_squared_distance(p: Derivation) -> None:
    p.have(1 - eta * lam >= 0)
    p.qed([p.cite("theorem-10.sharper")])
