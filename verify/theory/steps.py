"""Induction over the steps of an algorithm, and rewriting by equals."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts import analysis, logic
from verify.logic.sorts import BOOL, REAL, VEC, Fun, Set
from verify.logic.symbols import variables
from verify.logic.terms import Term, Var
from verify.logic.vocabulary.analysis import summation
from verify.logic.vocabulary.arithmetic import between, integer
from verify.logic.vocabulary.logic import forall, implies
from verify.prove.tactics.general import use
from verify.theory import sums

first, last, k, j = variables("first last k j", REAL)
x, y = variables("x y", Set("A"))
t, F = Var("t", Set("B")), Var("F", Fun(Set("A"), Set("B")))
holds, fails = variables("a b", BOOL)
Q = Var("Q", Fun(REAL, BOOL))
V, B, rate = variables("V B rate", Fun(REAL, REAL))
u, v = variables("u v", Fun(REAL, VEC))
ends = [integer(first), integer(last)]
a_step, a_state = between(k, first, last - 1), between(k, first, last)


@lemma([t, F, x, y], given=[t == F(x), x == y], then=t == F(y))
def rewriting(p: Derivation) -> None:
    """Equals may be replaced by equals on one side of an equation."""
    p.qed([use(logic.congruence, F, x, y)])


@lemma([holds, fails], given=[holds == fails, holds], then=fails)
def forth(p: Derivation) -> None:
    """An equivalence may be read from left to right."""


@lemma([holds, fails], given=[holds == fails, fails], then=holds)
def back(p: Derivation) -> None:
    """An equivalence may be read from right to left."""


@lemma(
    [Q, first, last],
    given=[*ends, Q(first), forall(k, implies(Q(k), Q(k + 1)), where=a_step)],
    then=forall(k, Q(k), where=a_state),
)
def by_induction(p: Derivation) -> None:
    """Induction over a range."""
    n = p.induct("k", start=first)
    p.qed([p.assumed(0)(n)])


@lemma(
    [Q, first, last],
    given=[
        *ends,
        forall(k, implies(forall(j, Q(j), where=between(j, first, k - 1)), Q(k)), where=a_state),
    ],
    then=forall(k, Q(k), where=a_state),
)
def by_all_earlier(p: Derivation) -> None:
    """Strong induction over a range."""
    onward = p.assumed(0)

    def earlier(n: Term) -> Term:
        return forall(j, Q(j), where=between(j, first, n - 1))

    with p.show(earlier(first)):
        p.fix("j")
        p.by_contradiction()
    with p.show(forall(k, earlier(k), where=a_state)) as always:
        n = p.induct("k", start=first)
        p.have(Q(n), [onward(n)])
        m = p.fix("j")
        p.have((m <= n - 1) | (m == n))
    n = p.fix("k")
    p.qed([always(n), onward(n)])


@lemma(
    [V, B, rate, first, last],
    given=[
        *ends,
        first <= last,
        V(first) <= B(first),
        forall(k, rate(k) >= 0, where=a_step),
        forall(k, V(k + 1) - B(k + 1) <= rate(k) * (V(k) - B(k)), where=a_step),
    ],
    then=V(last) <= B(last),
)
def by_potential(p: Derivation) -> None:
    """A potential that starts below a bound, and never gains on it, ends below it."""
    sign, change = p.assumed(0), p.assumed(1)
    with p.show(forall(k, V(k) <= B(k), where=a_state)) as always:
        n = p.induct("k", start=first)
        p.qed([sign(n), change(n)])
    p.qed([always(last)])


@lemma(
    [first, last, u, v, j],
    given=[
        *ends,
        between(j, first, last),
        forall(k, implies(~(k == j), u(k) == v(k)), where=a_state),
    ],
    then=summation(first, last, u) == summation(first, last, v) + u(j) - v(j),
)
def one_new_term(p: Derivation) -> None:
    """Two sums that differ in one term."""
    for low, high in ((first, j - 1), (j + 1, last)):
        with p.show(forall(k, u(k) == v(k), where=between(k, low, high))) as alike:
            p.qed([p.assumed(0)(p.fix("k"))])
        p.have(summation(low, high, u) == summation(low, high, v), [sums.congruent, alike])
    for w in (u, v):
        p.have(
            summation(first, last, w)
            == summation(first, j - 1, w) + w(j) + summation(j + 1, last, w),
            [sums.split(first, j, last, w), use(analysis.longer_sum, first, j - 1, w)],
        )
