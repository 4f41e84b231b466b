"""Two ways to average, under a law and over a range, in the one form that the search uses."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts import measure
from verify.logic.sorts import REAL, VEC, Dist, Fun, Space
from verify.logic.symbols import Argument, variables
from verify.logic.terms import Lam, Term, Var
from verify.logic.vocabulary.analysis import summation
from verify.logic.vocabulary.arithmetic import between, dot, integer, norm
from verify.logic.vocabulary.logic import forall
from verify.logic.vocabulary.probability import E, integrable
from verify.prove.tactics.general import use
from verify.theory import expectation, sums

M = Space("M")
X, x = Var("X", Dist(M)), Var("x", M)
c, s, i, low, high = variables("c s i low high", REAL)
u, v = variables("u v", Fun(M, REAL))
f, g = variables("f g", Fun(M, VEC))
a, b = variables("a b", Fun(REAL, REAL))
points, y = Var("points", Fun(REAL, VEC)), Var("y", VEC)
not_empty, inside = [integer(low), integer(high), low <= high], between(i, low, high)
_length = Lam(x, norm(f(x)))
count = high - low + 1


def _mean(terms: Argument) -> Term:
    return summation(low, high, terms) / count


@lemma([X, c], then=integrable(X, Lam(x, c), 1) & (E(X, Lam(x, c)) == c))
def law_constant(p: Derivation) -> None:
    """The expectation of a constant."""


@lemma(
    [X, c, u, v, s],
    given=[integrable(X, u, 1), integrable(X, v, 1), E(X, v) == s],
    then=integrable(X, Lam(x, c * u(x) + v(x)), 1)
    & (E(X, Lam(x, c * u(x) + v(x))) == c * E(X, u) + s),
)
def law_plus(p: Derivation) -> None:
    """Expectation is linear."""
    p.qed([use(measure.linear, X, c, u, v)])


@lemma([X, v, s], given=[integrable(X, v, 1), E(X, v) == s, forall(x, v(x) >= 0)], then=s >= 0)
def law_sign(p: Derivation) -> None:
    """An inequality that holds at each outcome holds in expectation."""
    p.qed([expectation.nonnegative(X, v)])


@lemma([X, u, v, s], given=[E(X, v) == s, forall(x, u(x) == v(x))], then=E(X, u) == s)
def law_same(p: Derivation) -> None:
    """Equal functions have one expectation."""
    p.qed([expectation.congruent(X, u, v)])


@lemma([low, high, c], given=not_empty, then=_mean(lambda i: c) == c)
def range_constant(p: Derivation) -> None:
    """The mean of a constant."""


@lemma(
    [low, high, c, a, b, s],
    given=[*not_empty, _mean(b) == s],
    then=_mean(lambda i: c * a(i) + b(i)) == c * _mean(a) + s,
)
def range_plus(p: Derivation) -> None:
    """A mean is linear."""


@lemma(
    [low, high, b, s],
    given=[*not_empty, _mean(b) == s, forall(i, b(i) >= 0, where=inside)],
    then=s >= 0,
)
def range_sign(p: Derivation) -> None:
    """An inequality that holds for each index may be averaged."""
    p.qed([sums.nonnegative(low, high, b)])


@lemma(
    [low, high, a, b, s],
    given=[*not_empty, _mean(b) == s, forall(i, a(i) == b(i), where=inside)],
    then=_mean(a) == s,
)
def range_same(p: Derivation) -> None:
    """Equal terms have one mean."""
    p.qed([sums.congruent(low, high, a, b)])


@lemma(
    [low, high, points, y],
    given=not_empty,
    then=_mean(lambda i: dot(points(i), y)) == dot(_mean(points), y),
)
def range_dot(p: Derivation) -> None:
    """The mean of inner products with one vector."""


@lemma(
    [X, f, g],
    given=[
        integrable(X, f, 1),
        integrable(X, g, 1),
        forall(y, E(X, Lam(x, dot(f(x), y))) == E(X, Lam(x, dot(g(x), y)))),
    ],
    then=E(X, f) == E(X, g),
)
def same_coordinates(p: Derivation) -> None:
    """Two means are equal if each of their coordinates is."""
    gap = E(X, f) - E(X, g)
    both = [use(measure.coordinate, X, each, gap) for each in (f, g)]
    p.have(dot(E(X, f), gap) == dot(E(X, g), gap), [p.assumed(0)(gap), *both])
    p.have(norm(gap) ** 2 == 0)


@lemma(
    [X, f],
    given=[integrable(X, f, 2)],
    then=(norm(E(X, f)) <= E(X, _length)) & (E(X, _length) ** 2 <= E(X, Lam(x, norm(f(x)) ** 2))),
)
def of_length(p: Derivation) -> None:
    """The mean length is between the length of the mean and the root of the mean square."""
    middle, size = E(X, f), E(X, _length)
    p.have(size >= 0, [expectation.nonnegative(X, _length)])
    p.have(E(X, lambda x: dot(f(x), middle)) == dot(middle, middle))
    p.have(E(X, lambda x: norm(middle) * norm(f(x))) == norm(middle) * size)
    along = expectation.monotone(
        X, lambda x: dot(f(x), middle), lambda x: norm(middle) * norm(f(x))
    )
    p.have(norm(middle) ** 2 <= norm(middle) * size, [along])
    p.have(norm(middle) <= size)
    tangent, square = Lam(x, 2 * size * norm(f(x)) - size**2), Lam(x, norm(f(x)) ** 2)
    p.have(E(X, tangent) == size**2)
    p.have(E(X, tangent) <= E(X, square), [expectation.monotone(X, tangent, square)])
