"""The closed form bounds the optimal value, and equals it if no noise can leave S."""

from collections.abc import Callable

from verify import (
    REAL,
    VEC,
    ZERO,
    Derivation,
    Dist,
    E,
    Term,
    all_of,
    almost_surely,
    discrete,
    dot,
    forall,
    function,
    has_sup,
    implies,
    integrable,
    moment,
    norm,
    proves,
    push,
    scatters,
    sup,
    uniform,
    within,
)
from verify.kernel.facts import calculus
from verify.theory.almost_sure import of_push, weaken
from verify.theory.boundedness import squeezed, value_within
from verify.theory.noise import (
    adds_its_square,
    coin_scatters,
    comparison_on,
    monotone_on,
    noise_is_tame,
    of_a_coin,
    shifted,
    surely_an_end,
)

from ...processes import gamma
from ..closed_form import B, V, roomy, scale
from ..extremal_process import A, K, M, R, V_star, X, move, r, square, w
from .extremal_process import can_stay_calm, in_S, is_a_process, v

centre = (1 - r) * w
most = (1 - r) ** 2 * square(w) + M**2
noisy_square = function(lambda X: E(X, lambda x: square(centre + x)), Dist(VEC))
squares = function(square, VEC)


def of_length(p: Derivation, length: Term) -> Term:
    """Some vector of this length."""
    unit = p.obtain("e", VEC, lambda e: dot(e, e) == 1, [calculus.unit_vector])
    p.have((square(length * unit) == length**2) & (norm(length * unit) == length))
    return length * unit


def either_side(middle: Term, step: Term) -> tuple[Term, Term]:
    """The two points middle ± step, as a function of 1 and 2, and the fair choice between them."""
    tips = function(lambda i: middle + (2 * i - 3) * step, REAL)
    return tips, push(uniform(2), tips)


@proves("theorem-65.action-is-noise")
def action_is_noise(p: Derivation) -> None:
    p.have(discrete(X), [noise_is_tame(X, centre, M, w)])
    p.have(
        scatters(push(X, lambda x: -centre + x), -centre + centre, M, w),
        [shifted(X, centre, -centre, M, w)],
    )
    p.have(-centre + centre == ZERO)


@proves("theorem-65.noise-is-action")
def noise_is_action(p: Derivation) -> None:
    moved = function(lambda x: centre + x, VEC)
    p.have(moment(X, 2), [noise_is_tame(X, ZERO, M, w)])
    near = function(lambda x: norm(x - ZERO) <= M, VEC)
    p.have(norm(centre) <= (1 - r) * K)
    p.have(forall(v, in_S(moved(v)), where=near(v)))
    p.have(
        almost_surely(X, lambda x: in_S(moved(x))),
        [scatters, weaken(X, near, lambda x: in_S(moved(x)))],
    )
    p.have(scatters(push(X, moved), centre + ZERO, M, w), [shifted(X, ZERO, centre, M, w)])
    p.qed([of_push(X, moved, in_S)])


along_w = function(lambda i: (2 * i - 3) * (M / norm(w) * w), REAL)


@proves("theorem-65.coin")
def coin_is_noise(p: Derivation) -> None:
    p.have(norm(w) > 0)
    p.have(norm(M / norm(w) * w) == M)
    p.qed([coin_scatters(along_w, ZERO, M, w)])


@proves("eq-252", "eq-253")
def mean_square_of_the_coin(p: Derivation) -> None:
    p.have(norm(w) > 0)
    p.qed([of_a_coin(along_w, lambda x: square(centre + x))])


def all_attain(p: Derivation, *bounds: tuple[Callable[[Term], Term], Term]) -> None:
    """Each function of the noise has the given supremum over B(w), and ±M attains it."""
    tips, coin = either_side(ZERO, of_length(p, M))
    p.have(B(w, coin), [coin_scatters(tips, ZERO, M, w)])
    p.have(moment(coin, 2), [noise_is_tame(coin, ZERO, M, w)])
    p.have(E(coin, squares) == M**2, [of_a_coin(tips, squares)])
    p.have(E(coin, lambda x: dot(w, x)) == 0, [of_a_coin(tips, lambda x: dot(w, x))])
    p.have(noisy_square(coin) == most, [of_a_coin(tips, lambda x: square(centre + x))])

    def is_small(law: Term) -> Term:
        return all_of(
            moment(law, 2),
            E(law, lambda x: dot(w, x)) <= 0,
            E(law, squares) <= M**2,
            noisy_square(law) <= most,
        )

    with p.show(forall(X, is_small(X), where=B(w, X))) as small:
        law = p.fix("law")
        p.have(moment(law, 2), [noise_is_tame(law, ZERO, M, w)])
        p.have(E(law, lambda x: dot(w, x)) <= 0, [scatters])
        p.have(E(law, squares) <= M**2, [adds_its_square(law, ZERO, ZERO, M, w, 0)])
        p.have(noisy_square(law) <= most, [adds_its_square(law, ZERO, centre, M, w, 1 - r)])
    for value, bound in bounds:
        with p.show(forall(X, value(X) <= bound, where=B(w, X))):
            p.have(is_small(law := p.fix("law")), [small(law)])
        p.have(value(coin) == bound)
        values = function(value, Dist(VEC))
        p.have(
            has_sup(B(w), values) & (sup(X, value(X), where=B(w, X)) == bound),
            [squeezed(B(w), values, bound, coin)],
        )
    p.have(forall(X, moment(X, 2), where=B(w, X)))


def drift(law: Term) -> Term:
    return (1 - r) ** 2 * square(w) + 2 * (1 - r) * E(law, lambda x: dot(w, x))


as_noise = (lambda X: noisy_square(X), most)


@proves("eq-248")
def square_expanded(p: Derivation) -> None:
    all_attain(p, as_noise, (lambda X: drift(X) + E(X, squares), most))


@proves("eq-249")
def noise_bounded(p: Derivation) -> None:
    all_attain(p, as_noise, (lambda X: drift(X) + M**2, most))


@proves("eq-250", "eq-251")
def drift_dropped(p: Derivation) -> None:
    all_attain(p, as_noise, (lambda X: most, most))


constant = scale * (gamma / (1 - gamma)) * M**2


def scale_is_positive(p: Derivation) -> None:
    p.have((1 - r) ** 2 <= 1)
    p.have(1 - gamma * (1 - r) ** 2 > 0)
    p.have(scale > 0)


@proves("theorem-65.best-noise")
def best_noise(p: Derivation) -> None:
    scale_is_positive(p)
    all_attain(p, as_noise, (lambda X: E(X, lambda x: V(centre + x)), constant + scale * most))


def mean_of_the_candidate(p: Derivation, law: Term, state: Term) -> None:
    p.have(moment(law, 2), [noise_is_tame(law, (1 - r) * state, M, state)])
    p.have(integrable(law, V, 1) & (E(law, V) == constant + scale * E(law, squares)))


@proves("eq-254")
def best_action(p: Derivation) -> None:
    scale_is_positive(p)
    means, bound = function(lambda X: E(X, V), Dist(VEC)), constant + scale * most
    best = sup(X, means(X), where=A(w, X))
    with p.show(forall(X, integrable(X, V, 1) & (means(X) <= bound), where=A(w, X))):
        mean_of_the_candidate(p, law := p.fix("law"), w)
        p.have(E(law, squares) <= most, [adds_its_square(law, centre, ZERO, M, w, 1 - r)])
    calm = can_stay_calm(p, w)
    p.have(has_sup(A(w), means) & (best <= bound), [squeezed(A(w), means, bound, calm)])
    with p.show(implies(roomy, best == bound)):
        p.suppose()
        tips, coin = either_side(centre, of_length(p, M))
        p.have(norm(centre) <= (1 - r) * K)
        p.have(in_S(tips(1)) & in_S(tips(2)))
        p.have(A(w, coin), [surely_an_end(tips, in_S), coin_scatters(tips, centre, M, w)])
        p.have(E(coin, squares) == most, [of_a_coin(tips, squares)])
        mean_of_the_candidate(p, coin, w)
        p.qed([squeezed(A(w), means, bound, coin)])


@proves("eq-246", "eq-247")
def actions_against_noise(p: Derivation) -> None:
    p.qed([p.cite("eq-254"), p.cite("theorem-65.best-noise")])


@proves("eq-255", "eq-256", "eq-257", "eq-258")
def collected(p: Derivation) -> None:
    scale_is_positive(p)
    p.qed([p.cite("eq-254")])


def best_of(values: Term, state: Term) -> Term:
    return sup(X, E(X, values), where=A(state, X))


def has_best(values: Term, state: Term) -> Term:
    return has_sup(A(state), lambda X: E(X, values))


def compare(p: Derivation, lower: Term, upper: Term, excess: Term) -> None:
    """lower(w) ≤ upper(w), once Bellman's inequalities are known of both at every state."""
    p.have(lower(w) <= upper(w), [comparison_on(in_S, A, squares, gamma, lower, upper, excess, w)])


def optimum_on_the_ball(p: Derivation) -> None:
    """V* lies between 0 and K²/(1 − γ), and obeys Bellman's equation at every state."""
    is_a_process(p)
    optimum, best = V_star(gamma), K**2 / (1 - gamma)
    known = p.cite_general("optimal-value")(a=0, b=K**2, R=R, gamma=gamma, move=move)
    p.have(within(optimum, 0 / (1 - gamma), best), [known])
    solved = all_of(
        optimum(v) >= 0,
        optimum(v) <= best,
        has_best(optimum, v),
        optimum(v) == square(v) + gamma * best_of(optimum, v),
    )
    with p.show(forall(v, solved, where=in_S(v))):
        x = p.fix("x")
        p.qed([p.cite("eq-240", w=x), value_within(optimum, 0 / (1 - gamma), best, x)])
    with p.show(forall([v, X], moment(X, 2) & integrable(X, optimum, 1), where=A(v, X))):
        x, law = p.fix("x"), p.fix("law")
        p.have(discrete(law) & moment(law, 2), [noise_is_tame(law, (1 - r) * x, M, x)])


@proves("theorem-65")
def closed_form_bounds_the_optimum(p: Derivation) -> None:
    scale_is_positive(p)
    optimum_on_the_ball(p)
    optimum, largest = V_star(gamma), constant + scale * K**2
    backup = square(v) + gamma * best_of(V, v)
    solved = all_of(
        V(v) >= 0, V(v) <= largest, has_best(V, v), backup <= V(v), implies(roomy, backup == V(v))
    )
    with p.show(forall(v, solved, where=in_S(v))):
        x = p.fix("x")
        p.have((square(x) <= K**2) & (constant >= 0))
        p.qed([p.cite("eq-258", w=x)])
    compare(p, optimum, V, K**2 / (1 - gamma))
    with p.show(implies(roomy, V(w) <= optimum(w))):
        p.suppose()
        compare(p, V, optimum, largest)
    p.qed([p.cite("eq-240")])


@proves("theorem-65.cramped")
def best_on_the_edge(p: Derivation) -> None:
    scale_is_positive(p)
    optimum_on_the_ball(p)
    tips, coin = either_side(ZERO, of_length(p, K))
    p.have(almost_surely(coin, in_S), [surely_an_end(tips, in_S)])
    p.have(E(coin, squares) == K**2, [of_a_coin(tips, squares)])
    with p.show(forall(v, A(v, coin), where=in_S(v))) as always_allowed:
        x = p.fix("x")
        p.have(norm((1 - r) * x) <= K)
        p.have((norm(tips(1) - (1 - r) * x) <= M) & (norm(tips(2) - (1 - r) * x) <= M))
        p.qed([coin_scatters(tips, (1 - r) * x, M, x)])
    p.have(moment(coin, 2), [always_allowed(w), noise_is_tame(coin, centre, M, w)])
    p.have(forall(v, square(v) <= K**2, where=in_S(v)))

    def is_best_on_the_edge(values: Term, state: Term, edge: Term) -> None:
        means = function(lambda X: E(X, values), Dist(VEC))
        with p.show(forall(X, integrable(X, values, 1) & (means(X) <= edge), where=A(state, X))):
            law = p.fix("law")
            p.have(moment(law, 2), [noise_is_tame(law, (1 - r) * state, M, state)])
            p.have(E(law, squares) <= K**2, [monotone_on(law, in_S, squares, lambda x: K**2)])
        p.have(A(state, coin), [always_allowed(state)])
        p.have(means(coin) == edge)
        p.have(
            has_best(values, state) & (best_of(values, state) == edge),
            [squeezed(A(state), means, edge, coin)],
        )

    is_best_on_the_edge(V, w, scale * (K**2 + gamma / (1 - gamma) * M**2))
    staying = p.let("staying", lambda x: square(x) + gamma / (1 - gamma) * K**2, VEC)
    best = K**2 / (1 - gamma)
    solved = all_of(
        staying(v) >= 0,
        staying(v) <= best,
        has_best(staying, v),
        staying(v) == square(v) + gamma * best_of(staying, v),
    )
    with p.show(forall(v, solved, where=in_S(v))):
        is_best_on_the_edge(staying, x := p.fix("x"), best)
        p.have(square(x) <= K**2)
    compare(p, V_star(gamma), staying, best)
    compare(p, staying, V_star(gamma), best)
    p.qed([p.cite("eq-240")])
