"""Recursion, and arguments by an arbitrarily small margin."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import Automatic, lemma
from verify.kernel.facts import logic
from verify.logic.sorts import BOOL, REAL, Fun, Set
from verify.logic.symbols import variables
from verify.logic.terms import Var
from verify.logic.vocabulary.analysis import iterate
from verify.logic.vocabulary.arithmetic import integer, natural
from verify.logic.vocabulary.logic import all_of, forall

a, b, n, t = variables("a b n t", REAL)
x, F = Var("x", Set("A")), Var("F", Fun(Set("A"), Set("A")))
Q = Var("Q", Fun(REAL, BOOL))

recursion = Automatic(logic.recursion_start, logic.recursion_step)


@lemma([F, x], then=iterate(F, 0, x) == x, automatic=True)
def iterate_zero(p: Derivation) -> None:
    """No step changes nothing."""
    p.qed([iterate])


@lemma(
    [F, n, x], given=[natural(n)], then=iterate(F, n + 1, x) == F(iterate(F, n, x)), automatic=True
)
def iterate_step(p: Derivation) -> None:
    """One more step applies the map once more."""
    p.qed([iterate])


@lemma(
    [Q, a],
    given=[integer(a), Q(a), forall(n, Q(n + 1), where=all_of(integer(n), n >= a, Q(n)))],
    then=forall(n, Q(n), where=integer(n) & (n >= a)),
)
def induction_from(p: Derivation) -> None:
    """Induction may start at any integer."""
    step = p.assumed()
    with p.show(forall(t, Q(a + t), where=natural(t))) as shifted:
        k = p.induct("k")
        p.qed([step(a + k)])
    p.qed([shifted(p.fix("n") - a)])


@lemma([a, b], given=[forall(t, a <= t * b, where=(t > 0) & (t <= 1))], then=a <= 0)
def below_every_multiple(p: Derivation) -> None:
    """What lies below every small multiple of a number is not positive."""
    p.by_contradiction()
    p.have(a <= b, [p.assumed(0)(1)])
    p.have(a <= a / (2 * b) * b, [p.assumed(0)(a / (2 * b))])
