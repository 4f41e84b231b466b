"""Classical higher-order logic. Excluded middle is the case split of a certificate."""

from verify.kernel.facts.fact import Fact
from verify.logic.sorts import BOOL, REAL, Fun, Pair, Set
from verify.logic.symbols import variables
from verify.logic.terms import Op, Var
from verify.logic.vocabulary.analysis import recurse
from verify.logic.vocabulary.arithmetic import natural
from verify.logic.vocabulary.logic import choose, forall, fst, implies, pair, snd

A, B = Set("A"), Set("B")
x, y = variables("x y", A)
f, g = variables("f g", Fun(A, B))
P, Q = Var("P", Fun(A, BOOL)), Var("Q", Fun(REAL, BOOL))
n, step, z = Var("n", REAL), Var("step", Fun(REAL, A, A)), Var("z", Pair(A, B))

congruence = Fact("Equals may be replaced by equals", [f, x, y], given=[x == y], then=f(x) == f(y))
extensionality = Fact("Extensionality", [f, g], given=[forall(x, f(x) == g(x))], then=f == g)
pairing = Fact("Extensionality", [z], then=pair(fst(z), snd(z)) == z)

witness = Fact("Choice", [P, x], given=[P(x)], then=Op("exists", P))
choice = Fact("Choice", [P], given=[Op("exists", P)], then=P(choose(P)))

_test = Var("test", BOOL)
conditional = Fact(
    "Definition by cases",
    [_test, x, y],
    then=implies(_test, Op("ite", _test, x, y) == x) & implies(~_test, Op("ite", _test, x, y) == y),
)

induction = Fact(
    "Induction",
    [Q],
    given=[Q(0), forall(n, Q(n + 1), where=natural(n) & Q(n))],
    then=forall(n, Q(n), where=natural(n)),
)
recursion_start = Fact("Primitive recursion", [step, x], then=recurse(step, 0, x) == x)
recursion_step = Fact(
    "Primitive recursion",
    [step, n, x],
    given=[natural(n)],
    then=recurse(step, n + 1, x) == step(n, recurse(step, n, x)),
)
