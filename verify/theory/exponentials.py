"""Exponentials and logarithms. The arithmetic search uses all of these."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.derive.lemmas import lemma
from verify.kernel.facts import reals
from verify.logic.sorts import REAL
from verify.logic.symbols import variables
from verify.logic.terms import Term
from verify.logic.vocabulary.arithmetic import exp, log, sqrt
from verify.logic.vocabulary.logic import all_of, implies
from verify.prove.tactics.general import use
from verify.theory.reals import ordered_alike

if TYPE_CHECKING:
    from verify.derive.derivation import Derivation

a, b, c, k, t, low, high = variables("a b c k t low high", REAL)


def _cubic(x: Term) -> Term:
    return 1 + x + x**2 / 2 + x**3 / 6


@lemma([a], then=exp(a) * exp(-a) == 1)
def exp_inverse(p: Derivation) -> None:
    """The exponential of the negative"""
    p.have(exp(0) == exp(0) * exp(0), [use(reals.exp_sum, 0, 0)])
    p.have(exp(0) == 1, [use(reals.exp_tangent, 0)])
    p.qed([use(reals.exp_sum, a, -a)])


@lemma(
    [a],
    then=all_of(
        exp(a) > 0, exp(a) >= 1 + a, implies(a <= 0, exp(a) <= 1), implies(a < 0, exp(a) < 1)
    ),
)
def exp_signs(p: Derivation) -> None:
    """The exponential is positive and lies above its tangent at 0"""
    p.have(exp(a) >= 1 + a, [use(reals.exp_tangent, a)])
    p.have(exp(-a) >= 1 - a, [use(reals.exp_tangent, -a)])
    p.have(exp(a) * exp(-a) == 1, [exp_inverse(a)])
    with p.case(a >= 0):
        pass
    with p.case(a < 0):
        pass


@lemma([c, a, b], given=[c == a + b], then=exp(c) == exp(a) * exp(b))
def exp_split(p: Derivation) -> None:
    """The exponential of a sum"""
    p.qed([use(reals.exp_sum, a, b)])


@lemma([a, b], then=exp(b) * (1 + a - b) <= exp(a))
def exp_tangent(p: Derivation) -> None:
    """The exponential lies above its tangents"""
    p.qed([exp_split(a, b, a - b)])


@lemma([a, b], then=ordered_alike(a, b, exp(a), exp(b)))
def exp_order(p: Derivation) -> None:
    """The exponential keeps order"""
    p.qed([exp_tangent(a, b), exp_tangent(b, a)])


@lemma([a], then=(exp(a) * (1 - a) <= 1) & ((a == 0) | ((exp(a) > 1 + a) & (exp(a) * (1 - a) < 1))))
def exp_near_zero(p: Derivation) -> None:
    """1 + a ≤ eᵃ ≤ 1/(1 − a), strictly unless a is 0"""
    p.qed([exp_inverse(a), use(reals.exp_tangent, a), use(reals.exp_tangent, -a)])


@lemma([a], then=log(exp(a)) == a)
def log_exp(p: Derivation) -> None:
    """The logarithm undoes the exponential"""
    p.qed([use(reals.exp_log, exp(a)), exp_order(log(exp(a)), a)])


@lemma([c, k, a], given=[c == k * log(a), a > 0], then=exp(c) == a**k)
def exp_as_power(p: Derivation) -> None:
    """The exponential of a multiple of a logarithm"""
    p.qed([use(reals.power_positive, a, k)])


@lemma([c, k, a], given=[c == k * a], then=exp(c) == exp(a) ** k)
def exp_multiple(p: Derivation) -> None:
    """The exponential of a multiple"""
    p.qed([exp_as_power(c, k, exp(a))])


@lemma([a, t], given=[a > 0], then=ordered_alike(log(a), t, a, exp(t)))
def log_against_exp(p: Derivation) -> None:
    """Taking logarithms of both sides"""
    p.qed([use(reals.exp_log, a), exp_order(log(a), t)])


@lemma(
    [a],
    given=[a > 0],
    then=all_of(log(a) <= a - 1, implies(a >= 1, log(a) >= 0), implies(a > 1, log(a) > 0)),
)
def log_signs(p: Derivation) -> None:
    """The logarithm lies below its tangent at 1"""
    p.qed([use(reals.exp_log, a)])


@lemma([a, b], given=[a > 0, b > 0], then=ordered_alike(a, b, log(a), log(b)))
def log_order(p: Derivation) -> None:
    """The logarithm keeps order"""
    p.qed([use(reals.exp_log, b), log_against_exp(a, log(b))])


@lemma([c, a, b], given=[c == a * b, a > 0, b > 0], then=log(c) == log(a) + log(b))
def log_product(p: Derivation) -> None:
    """The logarithm of a product"""
    inverses = [use(reals.exp_log, a), use(reals.exp_log, b)]
    p.have(exp(log(a) + log(b)) == c, [*inverses, use(reals.exp_sum, log(a), log(b))])
    p.qed([log_exp(log(a) + log(b))])


@lemma([a, k], given=[a > 0], then=log(a**k) == k * log(a))
def log_power(p: Derivation) -> None:
    """The logarithm of a power"""
    p.qed([use(reals.power_positive, a, k), log_exp(k * log(a))])


@lemma([a], given=[a > 0], then=2 * log(sqrt(a)) == log(a))
def log_root(p: Derivation) -> None:
    """The logarithm of a square root"""
    p.qed([log_product(a, sqrt(a), sqrt(a))])


@lemma(
    [a, t], given=[a > 0], then=(exp(t) * (1 + log(a) - t) <= a) & (a * (1 + t - log(a)) <= exp(t))
)
def fenchel(p: Derivation) -> None:
    """Fenchel's inequality for the exponential"""
    p.qed([use(reals.exp_log, a), exp_tangent(log(a), t), exp_tangent(t, log(a))])


@lemma([a, b], given=[a > 0, b > 0], then=b * (log(a) - log(b)) <= a - b)
def log_tangent(p: Derivation) -> None:
    """The logarithm lies below its tangents"""
    p.qed([use(reals.exp_log, b), fenchel(a, log(b))])


@lemma(
    [a],
    given=[a > 0],
    then=(a - 1 <= a * log(a)) & ((a == 1) | ((log(a) < a - 1) & (a - 1 < a * log(a)))),
)
def log_near_one(p: Derivation) -> None:
    """1 − 1/a ≤ log a ≤ a − 1, strictly unless a is 1"""
    p.qed([use(reals.exp_log, a), exp_near_zero(log(a))])


@lemma(
    [a],
    then=all_of(
        exp(a) >= _cubic(a),
        exp(a) * _cubic(-a) <= 1,
        implies(a <= 0, exp(a) <= 1 + a + a**2 / 2),
        implies(a <= 1, exp(a) <= 1 + a + a**2),
    ),
)
def exp_taylor(p: Derivation) -> None:
    """Polynomial bounds on the exponential"""
    p.have(exp(a) >= _cubic(a), [use(reals.exp_taylor, a)])
    p.have(exp(a) * _cubic(-a) <= 1, [use(reals.exp_taylor, -a), exp_inverse(a)])
    for limit, bound in ((0, 1 + a + a**2 / 2), (1, 1 + a + a**2)):
        with p.show(implies(a <= limit, exp(a) <= bound)):
            p.suppose()
            p.have(_cubic(-a) > 0)
            p.have(bound * _cubic(-a) >= 1)
            p.have((bound - exp(a)) * _cubic(-a) >= 0)


@lemma([t], given=[t >= 0], then=(2 - t) * exp(t) <= 2 + t)
def exp_pade(p: Derivation) -> None:
    """Padé's bound on the exponential"""
    with p.case(t < 2):
        half = p.let("half", t / 2)
        p.have((2 + half) * _cubic(-half) >= 2 - half)
        p.have(exp(half) * _cubic(-half) <= 1, [exp_taylor(half)])
        p.have((2 - half) * exp(half) <= 2 + half)
        p.have((2 - half) * exp(half) >= 0)
        p.have((2 - half) ** 2 * exp(t) <= (2 + half) ** 2, [exp_multiple(t, 2, half)])
        p.have((2 - half) ** 2 * (2 + t - (2 - t) * exp(t)) >= 0)


@lemma(
    [a],
    given=[a > 0],
    then=implies(a >= 1, (2 * (a - 1) <= (a + 1) * log(a)) & (2 * a * log(a) <= a**2 - 1))
    & implies(a < 1, (2 * (a - 1) >= (a + 1) * log(a)) & (2 * a * log(a) >= a**2 - 1)),
)
def log_pade(p: Derivation) -> None:
    """log a lies between 2(a − 1)/(a + 1) and (a − 1/a)/2"""
    x = log(a)
    p.have(a * exp(-x) == 1, [exp_inverse(x)])
    with p.case(a >= 1):
        p.have(2 * (a - 1) <= (a + 1) * x, [exp_pade(x)])
        p.have(a - exp(-x) >= 2 * x, [exp_taylor(x), exp_taylor(-x)])
    with p.case(a < 1):
        p.have((2 + x) * exp(-x) <= 2 - x, [exp_pade(-x)])
        p.have(a - exp(-x) <= 2 * x, [exp_taylor(x), exp_taylor(-x)])


@lemma(
    [a, c, low, high],
    given=[low >= 0, low <= exp(c), exp(c) <= high],
    then=all_of(
        low * (1 + a - c) <= exp(a), exp(a) * (1 + c - a) <= high, implies(a <= c, exp(a) <= high)
    ),
)
def exp_near(p: Derivation) -> None:
    """The exponential near a point where its value is enclosed"""
    p.have(exp(c) * (1 + a - c) <= exp(a), [exp_tangent(a, c)])
    p.have(exp(a) * (1 + c - a) <= exp(c), [exp_tangent(c, a)])
    with p.show(low * (1 + a - c) <= exp(a)), p.case(a >= c - 1):
        pass


@lemma(
    [a, b, c, low, high],
    given=[exp(b) <= low, exp(c) <= high, b <= a, a <= c],
    then=(c - b) * exp(a) <= (c - a) * low + (a - b) * high,
)
def exp_chord(p: Derivation) -> None:
    """The exponential lies below its chords"""
    p.have(exp(a) * (1 + b - a) <= low, [exp_tangent(b, a)])
    p.have(exp(a) * (1 + c - a) <= high, [exp_tangent(c, a)])
    p.have((c - a) * (low - exp(a) * (1 + b - a)) >= 0)
    p.have((a - b) * (high - exp(a) * (1 + c - a)) >= 0)


@lemma(
    [a, c, low, high],
    given=[c > 0, low <= log(c), log(c) <= high, a > 0],
    then=all_of(
        c * (log(a) - high) <= a - c, a * (low - log(a)) <= c - a, implies(a >= c, log(a) >= low)
    ),
)
def log_near(p: Derivation) -> None:
    """The logarithm near a point where its value is enclosed"""
    p.qed([log_tangent(a, c), log_tangent(c, a)])


@lemma(
    [a, b, c, low, high],
    given=[b > 0, log(b) >= low, log(c) >= high, b <= a, a <= c],
    then=(c - b) * log(a) >= (c - a) * low + (a - b) * high,
)
def log_chord(p: Derivation) -> None:
    """The logarithm lies above its chords"""
    p.have(a * (low - log(a)) <= b - a, [log_tangent(b, a)])
    p.have(a * (high - log(a)) <= c - a, [log_tangent(c, a)])
    p.have((c - a) * (b - a - a * (low - log(a))) >= 0)
    p.have((a - b) * (c - a - a * (high - log(a))) >= 0)
    p.have(a * ((c - b) * log(a) - (c - a) * low - (a - b) * high) >= 0)
