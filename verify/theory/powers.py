"""Powers with any exponent. The arithmetic search uses all of these."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.derive.lemmas import lemma
from verify.kernel.facts import reals
from verify.logic.sorts import REAL
from verify.logic.symbols import variables
from verify.logic.terms import Num, Term
from verify.logic.vocabulary.arithmetic import exp, integer, log, natural, sqrt
from verify.logic.vocabulary.logic import all_of, any_of, forall, implies
from verify.prove.tactics.general import General, use
from verify.theory import exponentials
from verify.theory.reals import ordered_alike

if TYPE_CHECKING:
    from verify.derive.derivation import Derivation

a, b, c, n, r, s, t = variables("a b c n r s t", REAL)


def _through_exp(base: Term, *exponents: Term) -> list[General]:
    return [use(reals.power_positive, base, exponent) for exponent in exponents]


def _at_zero(base: Term, *exponents: Term) -> list[General]:
    return [of_zero(base, exponent) for exponent in exponents]


@lemma([a, s], given=[a == 0], then=implies(s > 0, a**s == 0) & implies(s == 0, a**s == 1))
def of_zero(p: Derivation) -> None:
    """Powers of zero"""
    p.qed([use(reals.power_of_zero, a, s)])


@lemma([a, s], then=implies(a > 0, a**s > 0) & implies((a >= 0) & (s >= 0), a**s >= 0))
def power_signs(p: Derivation) -> None:
    """The sign of a power"""
    p.qed(_through_exp(a, s) + _at_zero(a, s))


@lemma([a, n], given=[natural(n)], then=a ** (n + 1) == a**n * a)
def power_step(p: Derivation) -> None:
    """One more factor"""
    p.qed([use(reals.power_step, a, n)])


@lemma(
    [a, s, n],
    given=[natural(s) | (integer(s) & (a != 0)), natural(n)],
    then=a ** (s + n) == a**s * a**n,
)
def power_steps(p: Derivation) -> None:
    """Some more factors"""
    k = p.induct(n)
    p.qed([use(reals.power_step, a, s + k), power_step(a, k)])


@lemma(
    [a, r, s, t],
    given=[
        r == s + t,
        any_of(
            a > 0,
            all_of(a >= 0, s >= 0, t >= 0),
            natural(s) & natural(t),
            all_of(integer(s), integer(t), a != 0),
        ),
    ],
    then=a**r == a**s * a**t,
)
def power_sum(p: Derivation) -> None:
    """Exponents add"""
    with p.case(a > 0):
        p.qed(
            [*_through_exp(a, r, s, t), exponentials.exp_split(r * log(a), s * log(a), t * log(a))]
        )
    with p.case(all_of(a == 0, s >= 0, t >= 0)):
        p.qed(_at_zero(a, r, s, t))
    with p.case(natural(t) & (natural(s) | (integer(s) & (a != 0)))):
        p.qed([power_steps(a, s, t)])
    with p.case(all_of(integer(s), integer(t), t < 0, a != 0)):
        p.have(a**s == a**r * a**-t, [power_steps(a, s + t, -t)])
        p.have(a**t * a**-t == 1, [power_steps(a, t, -t)])


@lemma(
    [c, a, b, s],
    given=[c == a * b, any_of((a > 0) & (b > 0), all_of(a >= 0, b >= 0, s >= 0), natural(s))],
    then=c**s == a**s * b**s,
)
def power_product(p: Derivation) -> None:
    """The power of a product"""
    with p.case((a > 0) & (b > 0)):
        p.have(s * log(c) == s * log(a) + s * log(b), [exponentials.log_product(c, a, b)])
        definitions = _through_exp(a, s) + _through_exp(b, s) + _through_exp(c, s)
        p.qed([*definitions, exponentials.exp_split(s * log(c), s * log(a), s * log(b))])
    for zero in (a, b):
        with p.case((zero == 0) & (s > 0)):
            p.qed(_at_zero(zero, s) + _at_zero(c, s))
    with p.case(s == 0):
        pass
    with p.case(natural(s)):
        with p.show(forall(n, c**n == a**n * b**n, where=natural(n))) as always:
            k = p.induct("k")
            p.qed([power_step(a, k), power_step(b, k), power_step(c, k)])
        p.qed([always(s)])


@lemma(
    [a, r, s, t],
    given=[r == s * t, any_of(a > 0, all_of(a >= 0, s >= 0, t >= 0), natural(s) & natural(t))],
    then=(a**s) ** t == a**r,
)
def power_power(p: Derivation) -> None:
    """Exponents multiply"""
    with p.case(a > 0):
        p.have(t * log(a**s) == r * log(a), [exponentials.log_power(a, s)])
        p.qed(_through_exp(a**s, t) + _through_exp(a, r))
    with p.case(t == 0):
        pass
    with p.case(s == 0):
        p.have((a**s == 1) & (a**r == 1))
        p.have(t * log(a**s) == 0)
        p.qed(_through_exp(a**s, t))
    with p.case(all_of(a == 0, s > 0, t > 0)):
        p.qed(_at_zero(a, r, s) + _at_zero(a**s, t))
    with p.case(natural(s) & natural(t)):
        with p.show(forall(n, (a**s) ** n == a ** (s * n), where=natural(n))) as always:
            k = p.induct("k")
            p.qed([power_step(a**s, k), power_sum(a, s * (k + 1), s * k, s)])
        p.qed([always(t)])


@lemma([a], given=[a >= 0], then=sqrt(a) == a ** (Num(1) / 2))
def root_as_power(p: Derivation) -> None:
    """The square root is a power"""


@lemma([a, s], given=[a >= 0, (s >= 0) | (a > 0)], then=sqrt(a) ** s == a ** (s / 2))
def power_of_root(p: Derivation) -> None:
    """The power of a square root"""
    p.qed([root_as_power(a), power_power(a, s / 2, Num(1) / 2, s)])


@lemma([a, s], then=exp(a) ** s == exp(s * a))
def power_of_exp(p: Derivation) -> None:
    """The power of an exponential"""
    p.qed([exponentials.exp_multiple(s * a, s, a)])


@lemma(
    [a, b, s],
    given=[a >= 0, b >= 0],
    then=all_of(
        implies(s > 0, ordered_alike(a, b, a**s, b**s)),
        implies((s >= 0) & (a <= b), a**s <= b**s),
        implies((s >= 0) & (b <= a), b**s <= a**s),
        implies(all_of(s < 0, a > 0, b > 0), ordered_alike(a, b, b**s, a**s)),
    ),
)
def base_order(p: Derivation) -> None:
    """A power is monotone in its base"""
    with p.case((a > 0) & (b > 0)):
        p.have(ordered_alike(a, b, log(a), log(b)))
        p.have(
            ordered_alike(s * log(a), s * log(b), a**s, b**s),
            _through_exp(a, s) + _through_exp(b, s),
        )
    with p.case(s == 0):
        p.have((a**s == 1) & (b**s == 1))
    p.qed(_at_zero(a, s) + _at_zero(b, s))


@lemma(
    [a, s, t],
    given=[s <= t, a >= 0],
    then=all_of(
        implies(a >= 1, a**s <= a**t),
        implies((a <= 1) & ((s >= 0) | (a > 0)), a**t <= a**s),
        implies((s < t) & (a > 1), a**s < a**t),
        implies(all_of(s < t, a < 1, a > 0), a**t < a**s),
    ),
)
def exponent_order(p: Derivation) -> None:
    """A power is monotone in its exponent"""
    with p.case(a > 0):
        p.have(ordered_alike(s * log(a), t * log(a), a**s, a**t), _through_exp(a, s, t))
    p.qed(_at_zero(a, s, t))


@lemma(
    [a, s],
    given=[s >= 0, a >= 0],
    then=all_of(
        implies(a <= 1, a**s <= 1),
        implies(a >= 1, a**s >= 1),
        implies((s > 0) & (a < 1), a**s < 1),
        implies((s > 0) & (a > 1), a**s > 1),
        implies((s > 0) & (a <= 0), a**s == 0),
    ),
)
def against_one(p: Derivation) -> None:
    """A power lies on the same side of 1 as its base"""
    p.qed([exponent_order(a, 0, s), *_at_zero(a, s)])


@lemma([a, n], given=[natural(n)], then=abs(a**n) == abs(a) ** n)
def absolute_power(p: Derivation) -> None:
    """The absolute value of a power"""
    k = p.induct(n)
    p.have(abs(a ** (k + 1)) == abs(a**k * a), [power_step(a, k)])
    p.qed([power_step(abs(a), k)])


@lemma([a, n], given=[integer(a), natural(n)], then=integer(a**n))
def integer_power(p: Derivation) -> None:
    """A power of an integer"""
    p.have(a**0 == 1)
    k = p.induct(n)
    p.have(integer(a**k * a))
    p.qed([power_step(a, k)])


@lemma([a, n], given=[a == -1, integer(n)], then=(a**n == 1) | (a**n == -1))
def alternating(p: Derivation) -> None:
    """Powers of −1"""
    with p.show(forall(t, (abs(a**t) == 1) & (abs(a**-t) == 1), where=natural(t))) as always:
        k = p.induct("k")
        p.qed([power_step(a, k), use(reals.power_step, a, -(k + 1))])
    p.qed([always(n), always(-n)])


@lemma([a, s], given=[a > 0, s >= 0, s <= 1], then=a**s <= 1 + s * (a - 1))
def concave_power(p: Derivation) -> None:
    """Bernoulli's inequality for exponents up to 1"""
    x = s * log(a)
    p.have(exp(x) * (1 + log(a) - x) <= a, [exponentials.fenchel(a, x)])
    p.have(exp(x) * (1 - x) <= 1, [exponentials.exp_near_zero(x)])
    p.have(exp(x) <= 1 + s * (a - 1))
    p.qed(_through_exp(a, s))


@lemma(
    [a, s],
    given=[a >= 0],
    then=all_of(
        implies(any_of(natural(s), s >= 1, (s <= 0) & (a > 0)), 1 + s * (a - 1) <= a**s),
        implies((s <= 1) & (s >= 0), a**s <= 1 + s * (a - 1)),
        implies(s >= 0, a**s * (1 + s * (1 - a)) <= 1),
    ),
)
def bernoulli(p: Derivation) -> None:
    """Bernoulli's inequality"""
    with p.case(a > 0):
        p.have(implies((s <= 1) & (s >= 0), a**s <= 1 + s * (a - 1)), [concave_power(a, s)])
        p.have(a**s >= 1 + s * log(a), _through_exp(a, s))
        p.have(
            a**s * (1 - s * log(a)) <= 1,
            [*_through_exp(a, s), exponentials.exp_near_zero(s * log(a))],
        )
        p.have(implies(s <= 0, 1 + s * (a - 1) <= a**s))
        p.have(implies(s >= 0, a**s * (1 + s * (1 - a)) <= 1))
        with p.show(implies(s >= 1, 1 + s * (a - 1) <= a**s)):
            p.suppose()
            p.have(a <= 1 + (a**s - 1) / s, [concave_power(a**s, 1 / s)])
    p.qed(_at_zero(a, s))


@lemma(
    [a, b, s],
    given=[a >= 0, b > 0],
    then=implies(s >= 1, b**s * (b + s * (a - b)) <= b * a**s)
    & implies((s <= 1) & (s >= 0), b * a**s <= b**s * (b + s * (a - b))),
)
def power_tangent(p: Derivation) -> None:
    """A power lies on one side of its tangents"""
    ratio = p.let("ratio", a / b)
    p.have(implies(s >= 0, a**s == ratio**s * b**s), [power_product(a, ratio, b, s)])
    p.qed([bernoulli(ratio, s)])


@lemma(
    [c, a, b, s],
    given=[a >= 0, b >= 0, c >= 0, s > 0],
    then=implies((s <= 1) & (c <= a + b), c**s <= a**s + b**s)
    & implies((s >= 1) & (c >= a + b), c**s >= a**s + b**s),
)
def additivity(p: Derivation) -> None:
    """Powers up to 1 are subadditive, and higher ones superadditive"""
    total = p.let("total", a + b)
    with p.show(
        implies(s <= 1, total**s <= a**s + b**s) & implies(s >= 1, total**s >= a**s + b**s)
    ):
        with p.case(total > 0):
            for part in (a, b):
                share = part / total
                p.have(part**s == share**s * total**s, [power_product(part, share, total, s)])
                p.have(implies(s <= 1, share <= share**s), [exponent_order(share, s, 1)])
                p.have(implies(s >= 1, share >= share**s), [exponent_order(share, 1, s)])
            p.have(a / total + b / total == 1)
        p.qed(_at_zero(a, s) + _at_zero(b, s) + _at_zero(total, s))
    p.qed([base_order(c, total, s)])


@lemma(
    [c, a, b, s], given=[c == a + b, a >= 0, b >= 0, s >= 1], then=2 * c**s <= 2**s * (a**s + b**s)
)
def power_of_sum(p: Derivation) -> None:
    """The power of a sum, by convexity"""
    middle = p.let("middle", c / 2)
    with p.case(c > 0):
        p.have(
            2 * middle**s <= a**s + b**s, [power_tangent(a, middle, s), power_tangent(b, middle, s)]
        )
        p.have(c**s == 2**s * middle**s, [power_product(c, 2, middle, s)])
    p.qed(_at_zero(c, s))


@lemma(
    [a, b, s, t],
    given=[s + t == 1, a >= 0, b >= 0, s >= 0, t >= 0],
    then=a**s * b**t <= s * a + t * b,
)
def weighted_means(p: Derivation) -> None:
    """The weighted inequality of arithmetic and geometric means"""
    with p.case(b > 0):
        p.have(b * a**s <= b**s * (s * a + t * b), [power_tangent(a, b, s)])
        p.have(b == b**s * b**t, [power_sum(b, 1, s, t)])
        p.have(b * (a**s * b**t) <= b * (s * a + t * b))
    with p.case(t == 0):
        p.have((b**t == 1) & (a**s == a))
    p.qed(_at_zero(b, t))


@lemma(
    [a, b, s, t],
    given=[s * t == s + t, a >= 0, b >= 0, s > 0, t > 0],
    then=a * b <= a**s / s + b**t / t,
)
def young(p: Derivation) -> None:
    """Young's inequality"""
    p.have(1 / s + 1 / t == 1)
    p.have(((a**s) ** (1 / s) == a) & ((b**t) ** (1 / t) == b))
    p.qed([weighted_means(a**s, b**t, 1 / s, 1 / t)])
