"""Sums, suprema and completeness."""

from verify.kernel.facts.fact import Fact
from verify.logic.sorts import BOOL, REAL, VEC, Fun, Set
from verify.logic.symbols import variables
from verify.logic.terms import Op, Var
from verify.logic.vocabulary.analysis import complete, has_sup, summation
from verify.logic.vocabulary.arithmetic import integer
from verify.logic.vocabulary.logic import all_of, exists, forall

low, high, b, c = variables("low high b c", REAL)
v = Var("v", Fun(REAL, VEC))
x, P, f = Var("x", Set("A")), Var("P", Fun(Set("A"), BOOL)), Var("f", Fun(Set("A"), REAL))
y, z = variables("y z", Set("A"))
d, F = Var("d", Fun(Set("A"), Set("A"), REAL)), Var("F", Fun(Set("A"), Set("A")))

empty_sum = Fact(
    "Finite sums",
    [low, high, v],
    given=[integer(low), high == low - 1],
    then=summation(low, high, v) == 0,
)
reversed_sum = Fact(
    "Finite sums",
    [low, high, v],
    given=[integer(low), integer(high), high < low],
    then=summation(low, high, v) == 0,
)
longer_sum = Fact(
    "Finite sums",
    [low, high, v],
    given=[integer(low), integer(high), low <= high + 1],
    then=summation(low, high + 1, v) == summation(low, high, v) + v(high + 1),
)

upper_bound = Fact(
    "Least upper bounds", [P, f, x], given=[has_sup(P, f), P(x)], then=f(x) <= Op("sup", P, f)
)
least_bound = Fact(
    "Least upper bounds",
    [P, f, b],
    given=[Op("exists", P), forall(x, f(x) <= b, where=P(x))],
    then=Op("sup", P, f) <= b,
)

metric = Fact(
    "Axioms of a metric",
    [P, d, x, y, z],
    given=[complete(P, d), P(x), P(y), P(z)],
    then=all_of(d(x, y) == d(y, x), (d(x, y) == 0) == (x == y), d(x, z) <= d(x, y) + d(y, z)),
)
banach = Fact(
    "Banach's fixed-point theorem",
    [P, d, F, c],
    given=[
        complete(P, d),
        c >= 0,
        c < 1,
        forall(x, P(F(x)), where=P(x)),
        forall([x, y], d(F(x), F(y)) <= c * d(x, y), where=P(x) & P(y)),
    ],
    then=exists(x, F(x) == x, where=P(x)),
)
