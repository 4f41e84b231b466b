"""The main theorem, step by step as the paper has it."""

from verify import (
    ZERO,
    Derivation,
    E,
    General,
    Term,
    convex,
    deviation,
    dist,
    dot,
    exp,
    grad,
    log,
    mean,
    minimises,
    norm,
    proves,
    sigma,
    sqrt,
)

from ...objects import stationary
from ...setting import G, c, eta, f, lam, law
from ..parallel_descent import steps_needed

q = 1 - eta * lam


@proves("steps-are-whole")
def rounded_up(p: Derivation) -> None:
    k = p["k"]
    p.have(q >= 0)
    p.have(log(eta) + log(lam) <= 0, [p.have(log(eta * lam) <= 0)])
    p.have(log(k) >= 0)
    p.have(steps_needed(k) >= 0)


@proves("eq-299", "eq-300")
def averaging(p: Derivation) -> None:
    p.qed([p.cite("theorem-34.equality", X=p["D_T"])])


def from_the_origin(p: Derivation) -> General:
    return p.have(p["D_T"] == law(p["T"], ZERO))


@proves("eq-301")
def bias(p: Derivation) -> None:
    p.qed([p.cite("eq-299"), p.cite("corollary-71", t=p["T"]), from_the_origin(p)])


@proves("eq-302")
def spread(p: Derivation) -> None:
    T, D_T = p.names("T D_T")
    one = p.have(
        sigma(D_T) <= 2 * sqrt(eta) * G / sqrt(lam) + G / lam * q**T,
        [p.cite("corollary-71", t=T), from_the_origin(p)],
    )
    p.qed([p.cite("theorem-34", X=D_T), one])


@proves("geometric-below-exponential")
def decay(p: Derivation) -> None:
    T = p["T"]
    p.have(q >= 0)
    base = p.have(q <= exp(-eta * lam), [p.cite("exponential-bound")])
    power = p.have(q**T <= exp(-eta * lam) ** T, [base])
    p.qed([p.have(q**T <= exp(-eta * lam * T), [power])])


@proves("eq-303")
def bias_decays(p: Derivation) -> None:
    p.qed([p.cite("eq-301"), p.cite("geometric-below-exponential")])


@proves("eq-304")
def spread_decays(p: Derivation) -> None:
    p.qed([p.cite("eq-302"), p.cite("geometric-below-exponential")])


@proves("bias-and-spread")
def bias_and_spread(p: Derivation) -> None:
    averaged = p["D_Tk"]
    p.qed([p.cite("lemma-29", X=averaged, c=mean(averaged), c_other=p["mu"]), sigma])


@proves("eq-305")
def added(p: Derivation) -> None:
    p.qed([p.cite("bias-and-spread"), p.cite("eq-303"), p.cite("eq-304")])


@proves("eq-306")
def collected(p: Derivation) -> None:
    k, T = p.names("k T")
    rest = G / lam * exp(-eta * lam * T)
    p.have(sqrt(k) >= 1)
    p.have(rest >= 0)
    smaller = p.have(1 / sqrt(k) * rest <= rest)
    p.qed([p.cite("eq-305"), smaller, p.have(sqrt(k * lam) == sqrt(k) * sqrt(lam))])


@proves("enough-steps")
def enough_steps(p: Derivation) -> None:
    k, T = p.names("k T")
    target = eta * lam / k
    logarithm = p.have(log(target) == log(eta) + log(lam) - log(k))
    p.have(-2 * eta * lam * T <= log(target), [logarithm])
    p.have(exp(-2 * eta * lam * T) <= target)
    squared = p.have(exp(-eta * lam * T) ** 2 <= target)
    p.have((G / lam * exp(-eta * lam * T)) ** 2 <= eta * G**2 / (k * lam), [squared])


@proves("eq-307")
def balanced(p: Derivation) -> None:
    p.qed([p.cite("eq-306"), p.cite("enough-steps")])


@proves("eq-308")
def by_the_deviation(p: Derivation) -> None:
    p.have(convex(c), [p.cite("cost-is-smooth")])
    p.qed([p.cite("theorem-11.any-slope", H=p["H_c"], c=c, D=p["D_Tk"], v=p["mu"])])


def radius(p: Derivation) -> Term:
    return 4 * sqrt(eta) * G / sqrt(p["k"] * lam)


@proves("eq-309")
def deviation_bounded(p: Derivation) -> None:
    k, H_c, mu, best = p.names("k H_c mu w_star")
    spread, root = deviation(p["D_Tk"], mu), sqrt(2 * H_c * (c(mu) - c(best)))
    p.have(c(best) <= c(mu), [minimises])
    p.have(root >= 0)
    p.have(spread >= 0, [deviation])
    within = p.have(spread <= radius(p), [p.cite("eq-307")])
    squared = p.have(spread**2 <= 16 * eta * G**2 / (k * lam), [within])
    p.qed([p.have(spread * root <= radius(p) * root, [within]), squared])


@proves("eq-310", "theorem-72")
def main_theorem(p: Derivation) -> None:
    k, H_c, best, averaged = p.names("k H_c w_star D_Tk")
    limit = stationary(p)
    mu = p.let("mu", mean(limit))
    gap, s = p.let("gap", c(mu) - c(best)), p.let("s", radius(p))
    spread, excess = p.let("spread", deviation(averaged, mu)), E(averaged, c) - c(best)
    p.have(gap >= 0, [minimises])
    small = p.have(
        gap <= 2 * eta * G**2,
        [p.cite("theorem-9", D_star=limit)],
        because="the stationary mean is nearly optimal",
    )
    by_spread = p.have(
        excess <= spread * sqrt(2 * H_c * gap) + H_c / 2 * spread**2 + gap,
        [p.cite("eq-308", D_star=limit)],
        because="a law near a good point has a low cost",
    )
    quadratic = H_c / 2 * (16 * eta * G**2 / (k * lam))
    by_radius = p.have(
        excess <= s * sqrt(2 * H_c * gap) + quadratic + gap,
        [by_spread, p.cite("eq-309", D_star=limit)],
        because="after T steps the average lies within s of that mean, in mean square",
    )
    p.have(s >= 0)
    roots = p.have(sqrt(2 * H_c * gap) <= sqrt(2 * H_c * (2 * eta * G**2)), [small])
    scaled = p.have(s * sqrt(2 * H_c * gap) <= s * sqrt(2 * H_c * (2 * eta * G**2)), [roots])
    bound = p.have(
        excess <= s * sqrt(2 * H_c * (2 * eta * G**2)) + quadratic + 2 * eta * G**2,
        [by_radius, small, scaled],
    )
    p.qed([bound, p.cite("eq-311")])


@proves("eq-311")
def multiplied_out(p: Derivation) -> None:
    H_c = p["H_c"]
    p.qed([p.have(sqrt(2 * H_c * (2 * eta * G**2)) == 2 * sqrt(eta) * G * sqrt(H_c))])


@proves("cost-is-lipschitz")
def lipschitz_on_the_ball(p: Derivation) -> None:
    K, w, v = p.names("K w v")
    for x, y in ((w, v), (v, w)):
        pull = p.have(norm(grad(f, x)) <= G, [p.cite("mean-gradient-is-bounded", w=x)])
        slope = p.have(norm(grad(c, x)) <= K, [pull])
        along = p.have(dot(grad(c, x), x - y) <= norm(grad(c, x)) * dist(w, v))
        p.have(c(x) - c(y) <= K * dist(w, v), [p.cite("eq-141", w=x, v=y), along, slope])
