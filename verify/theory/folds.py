"""Products, least and greatest terms, and bounds on sums, over a range."""

from verify.derive.derivation import Derivation
from verify.derive.lemmas import lemma
from verify.kernel.facts import analysis, calculus, logic
from verify.kernel.theorem import unfold
from verify.logic.sorts import REAL, VEC, Fun
from verify.logic.symbols import Symbol, variables
from verify.logic.terms import Term, Var
from verify.logic.vocabulary.algorithms import greatest, least, prod
from verify.logic.vocabulary.analysis import recurse, summation
from verify.logic.vocabulary.arithmetic import between, dot, exp, integer, maximum, minimum, norm
from verify.logic.vocabulary.functions import convex, is_subgradient
from verify.logic.vocabulary.logic import forall
from verify.prove.tactics.general import use
from verify.theory import convexity, powers, sums

low, high, i, c = variables("low high i c", REAL)
a = Var("a", Fun(REAL, REAL))
v, points = variables("v points", Fun(REAL, VEC))
f, x = Var("f", Fun(VEC, REAL)), Var("x", VEC)
whole, inside = [integer(low), integer(high)], between(i, low, high)
in_order, not_empty = [*whole, low <= high + 1], [*whole, low <= high]


def _start(p: Derivation, fold: Symbol) -> None:
    step, count, start = unfold(fold(low, high, a)).conclusion.args[1].args
    p.have(count == 0)
    p.have(recurse(step, count, start) == start, [use(logic.recursion_start, step, start)])
    p.qed([fold])


def _longer(p: Derivation, fold: Symbol) -> None:
    step, count, start = unfold(fold(low, high, a)).conclusion.args[1].args
    more = unfold(fold(low, high + 1, a)).conclusion.args[1].args[1]
    n = high - low + 1 if fold is prod else high - low
    p.have(count == n)
    p.have(more == n + 1)
    p.have(recurse(step, count, start) == recurse(step, n, start))
    p.have(recurse(step, more, start) == recurse(step, n + 1, start))
    p.have(a(low + n if fold is prod else low + n + 1) == a(high + 1))
    p.qed([fold, use(logic.recursion_step, step, n, start)])


@lemma([low, high, a], given=[high <= low - 1], then=prod(low, high, a) == 1)
def empty_prod(p: Derivation) -> None:
    """An empty product is 1."""
    _start(p, prod)


@lemma([low, high, a], given=[high == low], then=least(low, high, a) == a(low))
def single_least(p: Derivation) -> None:
    """The least of one term."""
    _start(p, least)


@lemma([low, high, a], given=[high == low], then=greatest(low, high, a) == a(low))
def single_greatest(p: Derivation) -> None:
    """The greatest of one term."""
    _start(p, greatest)


@lemma(
    [low, high, a], given=in_order, then=prod(low, high + 1, a) == prod(low, high, a) * a(high + 1)
)
def longer_prod(p: Derivation) -> None:
    """A product with one more factor."""
    _longer(p, prod)


@lemma(
    [low, high, a],
    given=not_empty,
    then=least(low, high + 1, a) == minimum(least(low, high, a), a(high + 1)),
)
def longer_least(p: Derivation) -> None:
    """The least of one more term."""
    _longer(p, least)


@lemma(
    [low, high, a],
    given=not_empty,
    then=greatest(low, high + 1, a) == maximum(greatest(low, high, a), a(high + 1)),
)
def longer_greatest(p: Derivation) -> None:
    """The greatest of one more term."""
    _longer(p, greatest)


@lemma([low, high, a, i], given=[*whole, inside], then=least(low, high, a) <= a(i))
def below_each(p: Derivation) -> None:
    """The least term is at most each."""
    n = p.induct(high, [single_least(low, low, a)], start=low)
    p.have((i <= n) | (i == n + 1))
    p.qed([longer_least(low, n, a)])


@lemma([low, high, a, i], given=[*whole, inside], then=a(i) <= greatest(low, high, a))
def above_each(p: Derivation) -> None:
    """The greatest term is at least each."""
    n = p.induct(high, [single_greatest(low, low, a)], start=low)
    p.have((i <= n) | (i == n + 1))
    p.qed([longer_greatest(low, n, a)])


@lemma(
    [low, high, a],
    given=[*not_empty, forall(i, a(i) > 0, where=inside)],
    then=summation(low, high, a) > 0,
)
def positive_sum(p: Derivation) -> None:
    """A sum of positive terms is positive."""
    p.have(summation(low, high - 1, a) >= 0, [sums.nonnegative(low, high - 1, a)])
    p.have(
        summation(low, high - 1 + 1, a) > 0,
        [use(analysis.longer_sum, low, high - 1, a), p.assumed(0)(high - 1 + 1)],
    )


@lemma(
    [low, high, v, c],
    given=[*in_order, forall(i, norm(v(i)) <= c, where=inside)],
    then=norm(summation(low, high, v)) <= (high - low + 1) * c,
)
def bounded_sum(p: Derivation) -> None:
    """A sum of bounded vectors."""
    p.qed(
        [sums.triangle(low, high, v), sums.monotone(low, high, lambda i: norm(v(i)), lambda i: c)]
    )


@lemma(
    [f, low, high, a, points, v, c, x],
    given=[
        convex(f),
        *in_order,
        forall(i, a(i) >= 0, where=inside),
        forall(i, v(i) == a(i) * points(i), where=inside),
        c * summation(low, high, a) == 1,
        x == c * summation(low, high, v),
    ],
    then=f(x) <= c * summation(low, high, lambda i: a(i) * f(points(i))),
)
def jensen(p: Derivation) -> None:
    """Jensen's inequality for a weighted mean."""
    signs, parts = p.assumed(0), p.assumed(1)
    g = p.obtain(
        "g", VEC, lambda g: is_subgradient(f, x, g), [use(calculus.subgradient_exists, f, x)]
    )
    level = f(x) - dot(g, x)

    def below(i: Term) -> Term:
        return level * a(i) + dot(v(i), g)

    with p.show(forall(i, below(i) <= a(i) * f(points(i)), where=inside)) as termwise:
        j = p.fix("i")
        p.have(
            f(points(j)) - level - dot(points(j), g) >= 0,
            [convexity.above_plane(f, x, g, points(j))],
        )
        p.have(a(j) * (f(points(j)) - level - dot(points(j), g)) >= 0, [signs(j)])
        p.have(dot(v(j), g) == a(j) * dot(points(j), g), [parts(j)])
    weight, moment = summation(low, high, a), dot(summation(low, high, v), g)
    values = summation(low, high, lambda i: a(i) * f(points(i)))
    p.have(
        level * weight + moment <= values,
        [sums.monotone(low, high, below, lambda i: a(i) * f(points(i))), termwise],
    )
    p.have(weight >= 0, [sums.nonnegative(low, high, a)])
    p.have(c * (level * weight + moment) == f(x))


@lemma(
    [low, high, a, c],
    given=[*not_empty, forall(i, c <= a(i), where=inside)],
    then=c <= least(low, high, a),
)
def least_is_above(p: Derivation) -> None:
    """A lower bound on each term is one on the least."""
    each = p.assumed(0)
    with p.show(forall(i, c <= least(low, i, a), where=inside)) as always:
        n = p.induct("n", [single_least(low, low, a), each(low)], start=low)
        p.qed([longer_least(low, n, a), each(n + 1)])
    p.qed([always(high)])


@lemma([c, i], given=[c >= 0, i >= 0], then=c**i <= exp(i * (c - 1)))
def below_exp(p: Derivation) -> None:
    """A product of equal factors is at most an exponential."""
    p.have(c <= exp(c - 1))
    p.have(c**i <= exp(c - 1) ** i, [powers.base_order(c, exp(c - 1), i)])
    p.qed([powers.power_of_exp(c - 1, i)])
