"""Weighted means of finitely many numbers."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.logic.sorts import REAL, Fun
from verify.logic.symbols import variables
from verify.logic.terms import Term
from verify.logic.vocabulary.analysis import summation
from verify.logic.vocabulary.arithmetic import between, integer
from verify.logic.vocabulary.logic import all_of, forall
from verify.logic.vocabulary.probability import weights
from verify.theory.sums import add_up

m, i, k = variables("m i k", REAL)
w, a, b = variables("w a b", Fun(REAL, REAL))


def weighted(terms: Term, last: Term = m) -> Term:
    return summation(1, last, lambda i: w(i) * terms(i))


@lemma([m, w], given=[weights(m, w)], then=all_of(integer(m), m >= 1, summation(1, m, w) == 1))
def add_up_to_one(p: Derivation) -> None:
    """There is at least one weight, and together they are 1."""
    p.qed([weights])


@lemma(
    [m, w, a, b],
    given=[weights(m, w), forall(i, a(i) <= b(i), where=between(i, 1, m))],
    then=weighted(a) <= weighted(b),
)
def monotone(p: Derivation) -> None:
    """Inequalities pass to a weighted mean."""
    p.have(between(m, 1, m) & forall(i, w(i) >= 0, where=between(i, 1, m)), [weights])
    p.qed([add_up(1, m, lambda i: w(i) * a(i) <= w(i) * b(i))])


@lemma(
    [m, w, a],
    given=[weights(m, w), forall(i, a(i) >= 0, where=between(i, 1, m))],
    then=weighted(a) >= 0,
)
def nonnegative(p: Derivation) -> None:
    """A weighted mean of numbers that are not negative is not negative."""
    p.qed([add_up_to_one(m, w), monotone(m, w, lambda i: 0, a)])


@lemma(
    [m, w, a, b],
    given=[weights(m, w), forall(i, a(i) < b(i), where=between(i, 1, m))],
    then=weighted(a) < weighted(b),
)
def strictly_monotone(p: Derivation) -> None:
    """Strict inequalities stay strict in a weighted mean, as some weight is positive."""
    p.have(between(m, 1, m) & (summation(1, m, w) == 1), [weights])
    signs = p.have(forall(i, w(i) >= 0, where=between(i, 1, m)), [weights])
    margin = weighted(b, k) - weighted(a, k)
    so_far = (margin > 0) | ((margin == 0) & (summation(1, k, w) == 0))
    with p.show(forall(k, so_far, where=between(k, 0, m))) as always:
        n = p.induct("n")
        p.qed([signs(n + 1), p.assumed(0)(n + 1)])
    p.qed([always(m)])
