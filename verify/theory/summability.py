"""Running means and discounted means of a convergent sequence have the same limit."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.logic.sorts import REAL, Fun
from verify.logic.symbols import function, variables
from verify.logic.terms import Num, Term, Var
from verify.logic.vocabulary.analysis import series, summation, tends, tends_left
from verify.logic.vocabulary.arithmetic import minimum
from verify.theory import limits, series as infinite, sums
from verify.theory.limits import index_beyond, margin_of, n, onwards, ratio, settle
from verify.theory.series import adds_up_to, summable
from verify.theory.sums import add_up

A, C, c, g, eps = variables("A C c g eps", REAL)
a = Var("a", Fun(REAL, REAL))


@lemma([a, A], given=[tends(a, A)], then=tends(lambda T: 1 / T * summation(1, T, a), A))
def cesaro(p: Derivation) -> None:
    """Cesàro's theorem."""
    margin = margin_of(p)
    first, _ = settle(p, a, A, margin / 2)
    head = p.let("head", summation(1, first, a) - first * A)
    T = index_beyond(p, first, 2 * head / margin, -2 * head / margin)
    p.have((2 * head < margin * T) & (-2 * head < margin * T))
    tail, low, high = summation(first + 1, T, a), A - margin / 2, A + margin / 2
    p.have(tail <= (T - first) * high, [add_up(first + 1, T, lambda n: a(n) <= high)])
    p.have(tail >= (T - first) * low, [add_up(first + 1, T, lambda n: a(n) >= low)])
    p.have(first * margin >= 0)
    total = summation(1, T, a)
    p.have((total < T * (A + margin)) & (total > T * (A - margin)), [sums.split(1, first, T, a)])
    p.have((1 / T * total < A + margin) & (1 / T * total > A - margin))


@lemma([a, A], given=[tends(a, A)], then=tends(lambda T: 1 / (T + 1) * summation(0, T, a), A))
def cesaro_from_zero(p: Derivation) -> None:
    """Cesàro's theorem for a sequence that starts at 0."""
    earlier = function(lambda n: a(n + -1), REAL)
    means = function(lambda T: 1 / T * summation(1, T, earlier), REAL)
    p.have(tends(means, A), [limits.shift(a, A, -1), cesaro(earlier, A)])
    p.have(tends(lambda T: means(T + 1), A), [limits.shift(means, A, 1)])
    wanted = function(lambda T: 1 / (T + 1) * summation(0, T, a), REAL)
    with p.show(onwards(0, wanted(n) == means(n + 1))):
        T = p.fix("T")
        p.have(summation(1, T + 1, earlier) == summation(0, T, a), [sums.shift(1, T + 1, a, -1)])
    p.qed([limits.congruent(wanted, A, lambda T: means(T + 1), A, 0)])


def discounted_mean(discount: Term) -> Term:
    return (1 - discount) * series(0, lambda n: discount**n * a(n))


def _envelope(p: Derivation, level: Term, excess: Term) -> Term:
    """As a step: add up a geometric series in g and one in c. Returns the terms."""
    slow, fast = (
        function(lambda n, q=q, k=k: k * q**n, REAL) for k, q in ((level, g), (excess, c))
    )
    for terms, factor, base in ((slow, level, g), (fast, excess, c)):
        scaled = infinite.of_multiple(0, factor, function(lambda n, base=base: base**n, REAL))
        p.have(adds_up_to(0, terms, factor / (1 - base)), [infinite.geometric(0, base), scaled])
    both = function(lambda n: slow(n) + fast(n), REAL)
    p.have(
        adds_up_to(0, both, level / (1 - g) + excess / (1 - c)), [infinite.of_sum(0, slow, fast)]
    )
    return both


@lemma(
    [a, A, eps, C, c, g],
    given=[*ratio, g >= 0, g < 1, C >= 0, onwards(0, abs(a(n) - A) <= eps + C * c**n)],
    then=abs(discounted_mean(g) - A) <= eps + (1 - g) * C / (1 - c),
)
def discounted_error(p: Derivation) -> None:
    """An error that dies out geometrically adds only a multiple of 1 − g to a discounted mean."""
    bound, terms = p.assumed(), function(lambda n: g**n * a(n), REAL)
    with p.show(onwards(0, abs(a(n)) <= abs(A) + eps + C)):
        m = p.fix("n")
        p.qed([p.have(C * c**m <= C), bound(m)])
    p.have(summable(0, terms), [infinite.discounted(0, a, abs(A) + eps + C, g)])
    lower, upper = _envelope(p, A - eps, -C), _envelope(p, A + eps, C)
    with p.show(onwards(0, (lower(n) <= terms(n)) & (terms(n) <= upper(n)))):
        m = p.fix("n")
        error = eps + C * c**m
        p.have((a(m) <= A + error) & (a(m) >= A - error), [bound(m)])
        p.have((terms(m) <= g**m * (A + error)) & (terms(m) >= g**m * (A - error)))
        p.have(g**m * (C * c**m) <= C * c**m)
    total, slack = series(0, terms), eps + (1 - g) * C / (1 - c)
    p.have(total <= (A + eps) / (1 - g) + C / (1 - c), [infinite.monotone(0, terms, upper)])
    p.have(total >= (A - eps) / (1 - g) - C / (1 - c), [infinite.monotone(0, lower, terms)])
    p.have(((1 - g) * total <= A + slack) & ((1 - g) * total >= A - slack))


@lemma(
    [a, A, C],
    given=[tends(a, A), onwards(0, abs(a(n)) <= C)],
    then=tends_left(discounted_mean, 1, A),
)
def abel(p: Derivation) -> None:
    """Abel's theorem, for a bounded sequence."""
    bound, margin, half = p.assumed(), margin_of(p), Num(1) / 2
    first, near = settle(p, a, A, margin / 2)
    p.have(C >= 0, [bound(0)])
    p.have(half**first > 0)
    size = p.let("size", (C + abs(A) + 1) / half**first)
    p.have((size > 0) & (size * half**first == C + abs(A) + 1))
    with p.show(onwards(0, abs(a(n) - A) <= margin / 2 + size * half**n)):
        m = p.fix("n")
        with p.case(m >= first):
            p.qed([p.have(size * half**m >= 0), near(m)])
        with p.case(m <= first):
            p.have(half**first <= half**m)
            p.qed([p.have(size * half**first <= size * half**m), bound(m)])
    p.exhibit(minimum(margin / (4 * size), 1))
    close = p.fix("g")
    p.have(1 - close < margin / (4 * size))
    p.have(4 * size * (1 - close) < margin)
    p.qed([discounted_error(a, A, margin / 2, size, half, close)])
