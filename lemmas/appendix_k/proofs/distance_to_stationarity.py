"""Derivations for the first part of section K."""

from verify import ZERO, Derivation, W, deviation, proves, sigma, sqrt
from verify.theory import wasserstein

from ...objects import minimiser
from ...setting import D_star, G, eta, lam

q = 1 - eta * lam


@proves("spread-about-the-minimiser")
def about_the_minimiser(p: Derivation) -> None:
    p.qed([p.cite("theorem-31", X=D_star, c=p["w_star"])])


@proves("theorem-67")
def spread(p: Derivation) -> None:
    best = minimiser(p)
    p.have(q >= 0)
    about_best = p.have(
        sigma(D_star) <= deviation(D_star, best), [p.cite("theorem-31", X=D_star, c=best)]
    )
    square = p.have(
        deviation(D_star, best) ** 2 <= 4 * eta * G**2 / ((2 - eta * lam) * lam),
        [p.cite("theorem-10", w_star=best), deviation],
    )
    root = p.have(
        deviation(D_star, best) <= 2 * sqrt(eta) * G / sqrt((2 - eta * lam) * lam), [square]
    )
    p.qed([about_best, root])


@proves("corollary-68")
def simpler_spread(p: Derivation) -> None:
    p.have(q >= 0)
    wider = p.have(sqrt((2 - eta * lam) * lam) >= sqrt(lam))
    p.qed([p.cite("theorem-67"), wider])


@proves("theorem-69")
def from_the_origin(p: Derivation) -> None:
    p.qed([p.cite("theorem-8.start", z=order) for order in (1, 2)])


@proves("eq-278")
def in_w1(p: Derivation) -> None:
    p.qed([p.cite("theorem-8.rate", z=1, T=p["t"])])


@proves("eq-279")
def in_w2(p: Derivation) -> None:
    p.qed([p.cite("laws-converge", z=2)])


@proves("theorem-70")
def mean_and_spread(p: Derivation) -> None:
    t, D_t = p.names("t D_t")
    remaining = G / lam * q**t
    in_w1 = p.have(W(1, D_t, D_star) <= remaining, [p.cite("eq-278")])
    in_w2 = p.have(W(2, D_t, D_star) <= remaining, [p.cite("theorem-8.rate", z=2, T=t)])
    means, spreads = p.cite("corollary-23", P=D_t, Q=D_star), p.cite("theorem-32", X=D_star, Y=D_t)
    p.qed([in_w1, in_w2, means, spreads, wasserstein.symmetric(2, D_t, D_star)])


@proves("eq-274", "eq-275")
def parts_of_70(p: Derivation) -> None:
    p.qed([p.cite("theorem-70")])


@proves("corollary-71")
def with_the_spread_bounded(p: Derivation) -> None:
    p.qed([p.cite("theorem-70", w_0=ZERO), p.cite("corollary-68")])


@proves("eq-276", "eq-277")
def parts_of_71(p: Derivation) -> None:
    p.qed([p.cite("corollary-71")])
