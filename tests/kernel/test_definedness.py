"""Where formulas, and functions under a binder, have to be defined."""

from itertools import product

import pytest

from verify.kernel.definedness import defined, holds, possible
from verify.kernel.normal import normal
from verify.logic.sorts import REAL, Dist, Fun
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Op, Var
from verify.logic.vocabulary.analysis import (
    converges,
    eventually,
    just_below,
    lim,
    lim_left,
    tends,
    tends_left,
)
from verify.logic.vocabulary.functions import integrable_on, integral
from verify.logic.vocabulary.logic import all_of, exists, forall, implies
from verify.logic.vocabulary.probability import E, almost_surely, dirac, integrable
from verify.witness.evaluation import Evaluator, Witness

a, b, c, t, x = variables("a b c t x", REAL)
X, g = Var("X", Dist(REAL)), Var("g", Fun(REAL, REAL, REAL))
INVERSE = Lam(t, 1 / t)

# `1/a > 0` is false, undefined and true for a = -1, 0 and 1. In that order Kleene's `and` is the
# least of its parts, `or` the greatest, and `not` the negative.
A, B, C = (1 / variable > 0 for variable in (a, b, c))
KLEENE = {
    "and": (Op("and", A, B, C), min),
    "or": (Op("or", A, B, C), max),
    "implies": (implies(A, B), lambda a, b, c: max(-a, b)),
    "not and": (~(A & B), lambda a, b, c: -min(a, b)),
    "not or": (~(A | B) & C, lambda a, b, c: min(-max(a, b), c)),
    "not, applied": (~Lam(t, A & (t > 0) & B)(1), lambda a, b, c: -min(a, b)),
}


@pytest.mark.parametrize(("formula", "table"), KLEENE.values(), ids=KLEENE)
def test_the_connectives_are_those_of_kleene(formula, table):
    for values in product((-1, 0, 1), repeat=3):
        truth = Evaluator(Witness(dict(zip((a, b, c), values, strict=True)))).truth
        found = [truth(f) for f in (holds(formula), possible(formula), all_of(*defined(formula)))]
        assert found == [table(*values) > 0, table(*values) >= 0, table(*values) != 0], values


def nonzero_between(low, high):
    return forall(t, t != 0, where=(low <= t) & (t <= high))


def either_way(low, high):
    return nonzero_between(low, high) & implies(high < low, nonzero_between(high, low))


@pytest.mark.parametrize(
    ("term", "conditions"),
    [
        (E(X, INVERSE), [almost_surely(X, Lam(t, t != 0)), integrable(X, INVERSE, 1)]),
        (integrable(dirac(1 / a), Lam(t, t), 1 / b), [a != 0, b != 0]),
        (integrable(X, Lam(t, t / a), 1), [forall(t, a != 0)]),
        (integrable(X, g(1 / a), 1), [a != 0]),
        (
            integrable(X, Lam(x, INVERSE)(1 / a), 1),
            [a != 0, almost_surely(X, Lam(t, t != 0))],
        ),
        (lim(INVERSE), [eventually(Lam(t, t != 0)), converges(INVERSE)]),
        (tends(INVERSE, 1 / a), [eventually(Lam(t, t != 0)), a != 0]),
        (tends_left(INVERSE, 1 / a, 1 / b), [a != 0, just_below(1 / a, Lam(t, t != 0)), b != 0]),
        (
            lim_left(INVERSE, a),
            [just_below(a, Lam(t, t != 0)), exists(x, tends_left(INVERSE, a, x))],
        ),
        (integral(1, 2, INVERSE), [nonzero_between(1, 2), integrable_on(1, 2, INVERSE)]),
        (integrable_on(1, 1, INVERSE), [nonzero_between(1, 1)]),
        (integrable_on(1, 1 + Lam(t, t)(1), INVERSE), [nonzero_between(1, 2)]),
        (integrable_on(1 / a, 1 / b, INVERSE), [a != 0, b != 0, either_way(1 / a, 1 / b)]),
        (integrable_on(x, a, INVERSE), [either_way(x, a)]),
        (integrable_on(a, x, INVERSE), [either_way(a, x)]),
        (
            integrable_on(1, 2, Lam(t, 1 / (t - x))),
            [forall(t, t - x != 0, where=(1 <= t) & (t <= 2))],
        ),
    ],
)
def test_a_function_has_to_be_defined_where_it_is_used(term, conditions):
    assert normal(all_of(*defined(term))) is normal(all_of(*conditions))
