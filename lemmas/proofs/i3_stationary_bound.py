"""The mean square of a stationary law, directly from its stationarity."""

from verify import (
    VEC,
    ZERO,
    Derivation,
    E,
    bind,
    dot,
    forall,
    function,
    grad,
    integrable,
    moment,
    norm,
    proves,
    summation,
    use,
)
from verify.kernel.facts import measure
from verify.theory.almost_sure import bounded_has_moments, weaken
from verify.theory.noise import adds_its_square, monotone_on, one_fixed_law

from ..i1_extremal_process import A, K, M, r, square
from ..i3_stationary_bound import (
    mean_square,
    step_from,
)
from ..i3_stationary_bound import p as step
from ..processes import c
from ..setting import D_star, G, cost, eta, f, lam, m, phi
from .i1_extremal_process import in_S, v
from .i2_closed_form import squares


def has_a_variance(p: Derivation) -> None:
    near = function(lambda x: norm(x - ZERO) <= K, VEC)
    p.have(moment(D_star, 2), [weaken(D_star, in_S, near), bounded_has_moments(D_star, ZERO, K, 2)])


@proves("theorem-66")
def stationary_bound(p: Derivation) -> None:
    existence, bound = p.goal.args
    has_a_variance(p)
    with p.show(bound):
        p.suppose()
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
            mean_square <= (1 - r) ** 2 * mean_square + M**2,
            [monotone_on(D_star, acts, later, most)],
        )
    with p.show(existence):
        p.suppose()
        p.qed([one_fixed_law(K, step, c)])


@proves("eq-263", "eq-264", "eq-265")
def the_same_bound(p: Derivation) -> None:
    has_a_variance(p)
    p.have(mean_square <= M**2 / ((2 - r) * r), [p.cite("theorem-66")])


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
