"""Bounded functions, their uniform distance, and their means under discrete laws."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import Automatic, lemma
from verify.kernel.facts import analysis, decisions, logic
from verify.logic.sorts import BOOL, REAL, Dist, Fun, Set, Space
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Var
from verify.logic.vocabulary.analysis import bounded, has_sup, supremum
from verify.logic.vocabulary.decisions import all_discrete, sup_distance, within
from verify.logic.vocabulary.logic import TRUE, all_of, exists, forall
from verify.logic.vocabulary.probability import E, discrete, integrable
from verify.prove.tactics.general import use
from verify.theory.expectation import monotone
from verify.theory.integrability import dominated
from verify.theory.suprema import bounded_above, not_empty

A, M = Set("A"), Space("M")
low, high, b, c, q = variables("low high b c q", REAL)
u, x, X = Var("u", A), Var("x", M), Var("X", Dist(M))
f, g = variables("f g", Fun(A, REAL))
h, laws = Var("h", Fun(M, REAL)), Var("laws", Fun(A, Dist(M)))
P = Var("P", Fun(A, BOOL))
anywhere, gap = Lam(u, TRUE), Lam(u, abs(f(u) - g(u)))


@lemma([f, g], given=[f == g], then=forall(u, f(u) == g(u)))
def same_values(p: Derivation) -> None:
    """Equal functions have equal values."""
    p.qed([use(logic.congruence, Lam(f, f(p.fix("x"))), f, g)])


@lemma([f, low, high, u], given=[within(f, low, high)], then=(low <= f(u)) & (f(u) <= high))
def value_within(p: Derivation) -> None:
    """Each value lies between the bounds."""
    p.qed([within])


@lemma([f, low, high], given=[within(f, low, high)], then=bounded(f), automatic=True)
def between_bounds(p: Derivation) -> None:
    """A function between two numbers is bounded."""
    p.unfold()
    p.exhibit(abs(low) + abs(high))
    p.qed([value_within(f, low, high, p.fix("u"))])


@lemma([f], given=[bounded(f)], then=exists(b, within(f, -b, b)))
def has_bounds(p: Derivation) -> None:
    """A bounded function lies between two numbers."""
    p.exhibit(p.obtain("b", REAL, lambda b: forall(u, abs(f(u)) <= b), [bounded]))
    p.qed([within])


@lemma([c], then=bounded(Lam(u, c)), automatic=True)
def constant(p: Derivation) -> None:
    """A constant is bounded."""
    p.have(within(Lam(u, c), c, c), [within])


@lemma([f, g], given=[bounded(f), bounded(g)], then=bounded(Lam(u, f(u) + g(u))), automatic=True)
def of_sum(p: Derivation) -> None:
    """A sum of bounded functions is bounded."""
    b = p.obtain("b", REAL, lambda b: within(f, -b, b), [has_bounds(f)])
    c = p.obtain("c", REAL, lambda c: within(g, -c, c), [has_bounds(g)])
    p.have(within(Lam(u, f(u) + g(u)), -b - c, b + c), [within])


@lemma([c, f], given=[bounded(f)], then=bounded(Lam(u, c * f(u))), automatic=True)
def of_multiple(p: Derivation) -> None:
    """A multiple of a bounded function is bounded."""
    b = p.obtain("b", REAL, lambda b: within(f, -b, b), [has_bounds(f)])
    p.have(within(Lam(u, c * f(u)), -abs(c) * b, abs(c) * b), [within])


@lemma([f, g, u], given=[bounded(f), bounded(g)], then=gap(u) <= sup_distance(f, g))
def below_distance(p: Derivation) -> None:
    """The uniform distance bounds the distance at each point."""
    b = p.obtain("b", REAL, lambda b: within(f, -b, b), [has_bounds(f)])
    c = p.obtain("c", REAL, lambda c: within(g, -c, c), [has_bounds(g)])
    p.have(forall(u, gap(u) <= b + c), [within])
    p.have(has_sup(anywhere, gap), [bounded_above(anywhere, gap, u, b + c)])
    p.qed([sup_distance, use(analysis.upper_bound, anywhere, gap, u)])


@lemma([f, g, b], given=[forall(u, gap(u) <= b)], then=sup_distance(f, g) <= b)
def distance_at_most(p: Derivation) -> None:
    """It is the least number that does."""
    with p.show(exists(u, TRUE)):
        p.exhibit(u)
    p.qed([sup_distance, use(analysis.least_bound, anywhere, gap, b)])


@lemma([laws, u], given=[all_discrete(laws)], then=discrete(laws(u)), automatic=True)
def member_is_discrete(p: Derivation) -> None:
    """A member of a family of discrete laws is discrete."""
    p.qed([all_discrete])


mixtures = Automatic(decisions.discrete_mixture)


@lemma([X, h, q], given=[discrete(X), bounded(h), q > 0], then=integrable(X, h, q), automatic=True)
def is_integrable(p: Derivation) -> None:
    """A bounded function has a mean under a discrete law, however wild it is."""
    b = p.obtain("b", REAL, lambda b: forall(x, abs(h(x)) <= b), [bounded])
    p.qed([dominated(X, h, 0, lambda x: b, q)])


@lemma(
    [X, h, low, high],
    given=[discrete(X), within(h, low, high)],
    then=(low <= E(X, h)) & (E(X, h) <= high),
)
def mean_within(p: Derivation) -> None:
    """The mean lies between the bounds of the function."""
    p.have(forall(x, (low <= h(x)) & (h(x) <= high)), [within])
    p.qed([monotone(X, lambda x: low, h), monotone(X, h, lambda x: high)])


@lemma(
    [laws, h],
    given=[all_discrete(laws), bounded(h)],
    then=bounded(Lam(u, E(laws(u), h))),
    automatic=True,
)
def of_means(p: Derivation) -> None:
    """The means of a bounded function are bounded."""
    b = p.obtain("b", REAL, lambda b: within(h, -b, b), [has_bounds(h)])
    with p.show(within(Lam(u, E(laws(u), h)), -b, b)):
        p.unfold()
        p.qed([mean_within(laws(p.fix("u")), h, -b, b)])


@lemma(
    [P, f, b, u],
    given=[P(u), forall(u, f(u) <= b, where=P(u))],
    then=all_of(has_sup(P, f), f(u) <= supremum(P, f), supremum(P, f) <= b),
)
def squeezed(p: Derivation) -> None:
    """A supremum lies between any one value and any bound."""
    p.have(has_sup(P, f), [bounded_above(P, f, u, b)])
    p.qed([not_empty(P, f), use(analysis.upper_bound, P, f, u), use(analysis.least_bound, P, f, b)])
