"""Discrete laws, and two more complete spaces."""

from verify.kernel.facts.fact import Fact
from verify.logic.sorts import BOOL, REAL, VEC, Dist, Fun, Set, Space
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Var
from verify.logic.vocabulary.analysis import complete
from verify.logic.vocabulary.decisions import all_discrete, sup_distance, within
from verify.logic.vocabulary.functions import closed
from verify.logic.vocabulary.probability import W, almost_surely, bind, discrete, moment

low, high, p = variables("low high p", REAL)
X, K = Var("X", Dist(Space("M"))), Var("K", Fun(Space("M"), Dist(Space("N"))))
f, g = variables("f g", Fun(Set("A"), REAL))
x, v, C = Var("x", Set("A")), Var("v", VEC), Var("C", Fun(VEC, BOOL))
D, D2 = variables("D D2", Dist(VEC))

discrete_mixture = Fact(
    "A countable union of countable sets is countable",
    [X, K],
    given=[discrete(X), all_discrete(K)],
    then=discrete(bind(X, K)),
)
uniform_metric = Fact(
    "The functions into a closed interval are complete in the uniform metric",
    [low, high, x],  # the point only names the set
    given=[low <= high],
    then=complete(Lam(f, within(f, low, high)), Lam(f, Lam(g, sup_distance(f, g)))),
)
laws_on_a_closed_set = Fact(
    "Wₚ is a complete metric on the laws on a closed set with a p-th moment",
    [C, v, p],
    given=[closed(C), C(v), p >= 1],
    then=complete(Lam(D, moment(D, p) & almost_surely(D, C)), Lam(D, Lam(D2, W(p, D, D2)))),
)
