"""False arguments about infinite objects, which no finite model can expose.

Each has a twin that adds the missing guard and succeeds, so the failure is the guard's doing.
"""

import pytest

from verify.derive.run import DerivationError, derive
from verify.kernel.facts import analysis, logic, measure
from verify.logic.claims import Claim
from verify.logic.sorts import BOOL, REAL, VEC, Dist, Fun
from verify.logic.symbols import function, variables
from verify.logic.terms import Lam, Var
from verify.logic.vocabulary.analysis import converges, has_sup, iterate, lim, sup, tends
from verify.logic.vocabulary.arithmetic import ZERO, minimum
from verify.logic.vocabulary.functions import convex, is_subgradient, subgrad
from verify.logic.vocabulary.logic import TRUE, choose, exists, forall, implies
from verify.logic.vocabulary.probability import E, bind, discrete, integrable, moment
from verify.prove.tactics.general import use
from verify.theory.expectation import monotone

x, n = variables("x n", REAL)
D, K = Var("D", Dist(REAL)), Var("K", Fun(REAL, Dist(VEC)))
a, f, P = Var("a", Fun(REAL, REAL)), Var("f", Fun(VEC, REAL)), Var("P", Fun(REAL, BOOL))
everything, identity = Lam(x, TRUE), Lam(x, x)
top, cut = sup(x, x), Lam(x, minimum(x, n))
limit = choose(Lam(x, tends(a, x)))

# name: (assumptions, the guard, the step, its reasons)
ARGUMENTS = {
    "the supremum of the reals": (
        [],
        has_sup(everything, identity),
        top + 1 <= top,
        [use(analysis.upper_bound, everything, identity, top + 1)],
    ),
    "the mean of the St Petersburg law": (
        [integrable(D, cut, 1)],
        moment(D, 1),
        E(D, cut) <= E(D, identity),
        [monotone(D, cut, identity)],
    ),
    "a kernel that is not Borel": (
        [integrable(D, Lam(x, x), 1)],
        discrete(D),
        ~integrable(bind(D, K), f, 1) | (E(bind(D, K), f) == E(D, Lam(x, E(K(x), f)))),
        [use(measure.tower, D, K, f)],
    ),
    "a limit that may not exist": (
        [],
        exists(x, tends(a, x)),
        tends(a, limit),
        [use(logic.choice, Lam(x, tends(a, x)))],
    ),
    "a least element that may not exist": (
        [],
        exists(x, forall(n, a(x) <= a(n))),
        a(choose(Lam(x, forall(n, a(x) <= a(n))))) <= a(0),
        [use(logic.choice, Lam(x, forall(n, a(x) <= a(n))))],
    ),
}


def run(assumptions, conclusion, script):
    return derive(script, Claim((n, D, K, a, f), tuple(assumptions), conclusion), None)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_the_argument_fails_without_its_guard(name):
    assumptions, guard, step, reasons = ARGUMENTS[name]
    run([*assumptions, guard], TRUE, lambda p: p.have(step, reasons))
    with pytest.raises(DerivationError, match="does not follow"):
        run(assumptions, TRUE, lambda p: p.have(step, reasons))


@pytest.mark.parametrize(
    ("term", "guard"),
    [
        (lim(a), converges(a)),
        (sup(x, a(x)), has_sup(everything, a)),
        (E(D, a), integrable(D, a, 1)),
    ],
)
def test_a_claim_has_to_show_that_its_terms_exist(term, guard):
    run([guard], term == term, lambda p: None)
    with pytest.raises(DerivationError, match="open goal"):
        run([], term == term, lambda p: None)


def test_to_name_a_subgradient_does_not_assume_that_there_is_one():
    v = Var("v", VEC)
    slope = subgrad(f, ZERO)
    conclusion = implies(convex(f), slope == slope) & exists(v, is_subgradient(f, ZERO, v))
    run([convex(f)], conclusion, lambda p: None)
    with pytest.raises(DerivationError, match="open goal"):
        run([], conclusion, lambda p: None)


@pytest.mark.parametrize(
    "conclusion",
    [
        function(lambda s, t: t, REAL, REAL)(1 / n, 1) == 1,
        function(lambda s: Lam(x, s)(1 / s), REAL)(n) == n,
        function(lambda g: n, a.sort)(function(lambda s, t: t, REAL, REAL)(1 / n)) == n,
        Lam(a, n)(iterate(Lam(a, a), 1 / n - 1 / n, a)) == n,
        Lam(x, n == n)(1 / n),
    ],
    ids=["curried", "nested", "partial", "function", "predicate"],
)
def test_an_argument_has_to_be_defined_even_if_it_is_not_used(conclusion):
    run([n != 0], conclusion, lambda p: None)
    with pytest.raises(DerivationError, match="open goal"):
        run([], conclusion, lambda p: None)
