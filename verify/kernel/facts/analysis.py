"""Sums, suprema and completeness."""

from verify.kernel.facts import Fact
from verify.language.sorts import BOOL, REAL, VEC, Fun, Set
from verify.language.symbols import variables
from verify.language.terms import Op, Var
from verify.language.vocabulary.analysis import has_sup, summation
from verify.language.vocabulary.arithmetic import integer
from verify.language.vocabulary.logic import forall

low, high, b = variables("low high b", REAL)
v = Var("v", Fun(REAL, VEC))
x, P, f = Var("x", Set("A")), Var("P", Fun(Set("A"), BOOL)), Var("f", Fun(Set("A"), REAL))

empty_sum = Fact(
    "Finite sums",
    [low, high, v],
    given=[integer(low), high == low - 1],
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
