"""Infinite sums of numbers."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts.analysis import longer_sum
from verify.logic.sorts import REAL, Fun
from verify.logic.symbols import Argument, function, variables
from verify.logic.terms import Term, TermLike
from verify.logic.vocabulary.analysis import converges, lim, series, summation, tends
from verify.logic.vocabulary.arithmetic import integer, natural
from verify.prove.tactics.general import use
from verify.theory import limits, sums
from verify.theory.limits import n, onwards, ratio

low, k, c, C, A = variables("low k c C A", REAL)
a, b = variables("a b", Fun(REAL, REAL))


def _by_count(first: TermLike, terms: Argument) -> Term:
    return function(lambda N: summation(first, first + N, terms), REAL)


def up_to(first: TermLike, terms: Argument) -> Term:
    """The partial sums, as a function of the last index."""
    return function(lambda N: summation(first, N, terms), REAL)


def summable(first: TermLike, terms: Argument) -> Term:
    """The condition under which `series(first, terms)` is defined."""
    return converges(_by_count(first, terms))


def adds_up_to(first: TermLike, terms: Argument, total: TermLike) -> Term:
    return summable(first, terms) & (series(first, terms) == total)


@lemma([low, a, A], given=[integer(low), tends(up_to(low, a), A)], then=adds_up_to(low, a, A))
def from_partial_sums(p: Derivation) -> None:
    """The limit of the partial sums is the sum of the series."""
    p.have(tends(_by_count(low, a), A), [limits.shift(up_to(low, a), A, low)])
    p.qed([limits.limit_of(_by_count(low, a), A), series])


@lemma([low, a], given=[integer(low), summable(low, a)], then=tends(up_to(low, a), series(low, a)))
def partial_sums(p: Derivation) -> None:
    """The partial sums of a convergent series tend to its sum."""
    counted = _by_count(low, a)
    p.have(tends(counted, series(low, a)), [limits.to_limit(counted), series])
    p.qed([limits.shift(counted, series(low, a), -low)])


def _by_partial_sums(p: Derivation, first: Term, terms: Argument, total: Term, like: Term) -> None:
    """Close the goal, given that `like` tends to the total and agrees with the partial sums."""
    partial = up_to(first, terms)
    p.have(tends(partial, total), [limits.congruent(partial, total, like, total, first)])
    p.qed([from_partial_sums(first, terms, total)])


@lemma(
    [low, c, a],
    given=[integer(low), summable(low, a)],
    then=adds_up_to(low, lambda n: c * a(n), c * series(low, a)),
)
def of_multiple(p: Derivation) -> None:
    """A constant factor comes out of a series."""
    like, total = function(lambda N: c * summation(low, N, a), REAL), c * series(low, a)
    scaled = limits.of_multiple(c, up_to(low, a), series(low, a))
    p.have(tends(like, total), [partial_sums(low, a), scaled])
    _by_partial_sums(p, low, lambda n: c * a(n), total, like)


@lemma(
    [low, a, b],
    given=[integer(low), summable(low, a), summable(low, b)],
    then=adds_up_to(low, lambda n: a(n) + b(n), series(low, a) + series(low, b)),
)
def of_sum(p: Derivation) -> None:
    """Series add."""
    like = function(lambda N: summation(low, N, a) + summation(low, N, b), REAL)
    total = series(low, a) + series(low, b)
    added = limits.of_sum(up_to(low, a), series(low, a), up_to(low, b), series(low, b))
    p.have(tends(like, total), [partial_sums(low, a), partial_sums(low, b), added])
    _by_partial_sums(p, low, lambda n: a(n) + b(n), total, like)


@lemma(
    [low, a, b],
    given=[integer(low), summable(low, a), onwards(low, b(n) == a(n))],
    then=adds_up_to(low, b, series(low, a)),
)
def congruent(p: Derivation) -> None:
    """A series depends only on the terms in its range."""
    with p.show(onwards(low, summation(low, n, b) == summation(low, n, a))):
        p.qed([sums.congruent(low, p.fix("n"), b, a)])
    p.have(tends(up_to(low, a), series(low, a)), [partial_sums(low, a)])
    _by_partial_sums(p, low, b, series(low, a), up_to(low, a))


@lemma(
    [low, a, b],
    given=[integer(low), summable(low, a), summable(low, b), onwards(low, a(n) <= b(n))],
    then=series(low, a) <= series(low, b),
)
def monotone(p: Derivation) -> None:
    """Inequalities add up over a series."""
    with p.show(onwards(low, summation(low, n, a) <= summation(low, n, b))):
        p.qed([sums.monotone(low, p.fix("n"), a, b)])
    ordered = limits.monotone(up_to(low, a), series(low, a), up_to(low, b), series(low, b), low)
    p.qed([partial_sums(low, a), partial_sums(low, b), ordered])


@lemma(
    [low, k, a],
    given=[integer(low), integer(k), low <= k + 1, summable(low, a)],
    then=adds_up_to(k + 1, a, series(low, a) - summation(low, k, a)),
)
def split(p: Derivation) -> None:
    """The first terms may be taken out of a series."""
    head, whole = summation(low, k, a), series(low, a)
    like = function(lambda N: summation(low, N, a) - head, REAL)
    moved = limits.dominated(like, whole - head, up_to(low, a), whole, 1, 0)
    p.have(tends(like, whole - head), [partial_sums(low, a), moved])
    with p.show(onwards(k + 1, summation(k + 1, n, a) == like(n))):
        p.qed([sums.split(low, k, p.fix("n"), a)])
    _by_partial_sums(p, k + 1, a, whole - head, like)


@lemma(
    [low, k, a],
    given=[integer(low), integer(k), summable(low + k, a)],
    then=adds_up_to(low, lambda n: a(n + k), series(low + k, a)),
)
def shift(p: Derivation) -> None:
    """The index of a series may be shifted."""
    like, total = function(lambda N: summation(low + k, N + k, a), REAL), series(low + k, a)
    p.have(
        tends(like, total), [partial_sums(low + k, a), limits.shift(up_to(low + k, a), total, k)]
    )
    with p.show(onwards(low, summation(low, n, lambda n: a(n + k)) == like(n))):
        p.qed([sums.shift(low, p.fix("n"), a, k)])
    _by_partial_sums(p, low, lambda n: a(n + k), total, like)


@lemma(
    [low, c], given=[natural(low), *ratio], then=adds_up_to(low, lambda n: c**n, c**low / (1 - c))
)
def geometric(p: Derivation) -> None:
    """The geometric series."""
    powers, total = function(lambda n: c**n, REAL), c**low / (1 - c)
    partial = up_to(low, powers)
    with p.show(onwards(low, abs(partial(n) - total) <= c / (1 - c) * abs(c**n - 0))):
        m = p.fix("n")
        p.have(partial(m) - total == -(c / (1 - c) * c**m), [sums.geometric(low, m, c)])
        p.have((c**m >= 0) & (c / (1 - c) * c**m >= 0))
    small = limits.dominated(partial, total, powers, 0, c / (1 - c), low)
    p.have(tends(partial, total), [limits.geometric(c), small])
    p.qed([from_partial_sums(low, powers, total)])


@lemma(
    [low, a, C, c],
    given=[natural(low), *ratio, onwards(low, abs(a(n)) <= C * c**n)],
    then=summable(low, a) & (abs(series(low, a)) <= C * c**low / (1 - c)),
)
def comparison(p: Derivation) -> None:
    """A series converges if a geometric one bounds its terms."""
    bound, before = p.assumed(), function(lambda N: summation(low, low + N - 1, a), REAL)
    with p.show(onwards(0, abs(before(n + 1) - before(n)) <= C * c**low * c**n)):
        m = p.fix("n")
        p.have(c ** (low + m) == c**low * c**m)
        p.have(before(m + 1) - before(m) == a(low + m), [use(longer_sum, low, low + m - 1, a)])
        p.qed([bound(low + m)])
    cauchy, total = limits.geometric_cauchy(before, C * c**low, c), lim(before)
    p.have(tends(before, total), [cauchy, limits.to_limit(before)])
    p.have(abs(before(0) - total) <= C * c**low * c**0 / (1 - c), [cauchy])
    p.have(before(0) == 0)
    p.have(tends(up_to(low, a), total), [limits.shift(before, total, 1 - low)])
    p.have(adds_up_to(low, a, total), [from_partial_sums(low, a, total)])


@lemma(
    [low, a, C, c],
    given=[natural(low), *ratio, onwards(low, abs(a(n)) <= C)],
    then=summable(low, lambda n: c**n * a(n))
    & (abs(series(low, lambda n: c**n * a(n))) <= C * c**low / (1 - c)),
)
def discounted(p: Derivation) -> None:
    """Bounded terms have a discounted sum."""
    bound = p.assumed()
    with p.show(onwards(low, abs(c**n * a(n)) <= C * c**n)):
        m = p.fix("n")
        p.have(c**m >= 0)
        p.have((a(m) <= C) & (-C <= a(m)), [bound(m)])
        p.have((c**m * a(m) <= C * c**m) & (-(c**m * a(m)) <= C * c**m))
    p.qed([comparison(low, lambda n: c**n * a(n), C, c)])
