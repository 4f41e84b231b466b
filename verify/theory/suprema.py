"""Suprema and infima."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts import analysis
from verify.logic.sorts import BOOL, REAL, Fun, Set
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Op, Var
from verify.logic.vocabulary.analysis import has_sup, inf, infimum, sup
from verify.logic.vocabulary.logic import exists, forall
from verify.prove.tactics.general import use

b, eps = variables("b eps", REAL)
x, y = variables("x y", Set("A"))
P, f = Var("P", Fun(Set("A"), BOOL)), Var("f", Fun(Set("A"), REAL))
greatest, least = sup(y, f(y), where=P(y)), inf(y, f(y), where=P(y))
negated = Lam(y, -f(y))


@lemma([P, f, x, b], given=[P(x), forall(y, f(y) <= b, where=P(y))], then=has_sup(P, f))
def bounded_above(p: Derivation) -> None:
    """A set with a member and an upper bound has a supremum."""
    with p.show(exists(b, forall(y, f(y) <= b, where=P(y)))):
        p.exhibit(b)
    p.qed([has_sup])


@lemma([P, f], given=[has_sup(P, f)], then=Op("exists", P))
def not_empty(p: Derivation) -> None:
    """A set with a supremum has a member."""
    p.qed([has_sup])


@lemma(
    [P, f, eps], given=[has_sup(P, f), eps > 0], then=exists(x, f(x) > greatest - eps, where=P(x))
)
def nearly_greatest(p: Derivation) -> None:
    """A supremum is approached."""
    p.by_contradiction()
    p.qed([not_empty(P, f), use(analysis.least_bound, P, f, greatest - eps)])


@lemma([P, f, x], given=[has_sup(P, negated), P(x)], then=least <= f(x))
def lower_bound(p: Derivation) -> None:
    """An infimum is a lower bound."""
    p.qed([infimum, use(analysis.upper_bound, P, negated, x)])


@lemma([P, f, b], given=[Op("exists", P), forall(x, b <= f(x), where=P(x))], then=b <= least)
def greatest_bound(p: Derivation) -> None:
    """An infimum is the greatest lower bound."""
    p.qed([infimum, use(analysis.least_bound, P, negated, -b)])


@lemma(
    [P, f, eps],
    given=[has_sup(P, negated), eps > 0],
    then=exists(x, f(x) < least + eps, where=P(x)),
)
def nearly_least(p: Derivation) -> None:
    """An infimum is approached."""
    p.qed([infimum, nearly_greatest(P, negated, eps)])
