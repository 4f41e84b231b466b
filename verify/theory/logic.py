"""Recursion, and arguments by an arbitrarily small margin."""

from verify.derive.derivation import Derivation
from verify.derive.library import Automatic, lemma
from verify.kernel.facts import logic
from verify.language.sorts import REAL, Fun, Set
from verify.language.symbols import variables
from verify.language.terms import Var
from verify.language.vocabulary.analysis import iterate
from verify.language.vocabulary.arithmetic import natural
from verify.language.vocabulary.logic import forall

a, b, n, t = variables("a b n t", REAL)
x, F = Var("x", Set("A")), Var("F", Fun(Set("A"), Set("A")))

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


@lemma([a, b], given=[forall(t, a <= t * b, where=(t > 0) & (t <= 1))], then=a <= 0)
def below_every_multiple(p: Derivation) -> None:
    """What lies below every small multiple of a number is not positive."""
    p.by_contradiction()
    p.have(a <= b, [p.assumed(0)(1)])
    p.have(a <= a / (2 * b) * b, [p.assumed(0)(a / (2 * b))])
