"""Corners of the rules and the normal form. Each one kills a mutant."""

import pytest

from verify.kernel.certificate import (
    Cases,
    Clash,
)
from verify.kernel.errors import KernelError
from verify.kernel.normal import normal
from verify.kernel.theorem import assume, certify, specialise
from verify.logic.sorts import BOOL, REAL, Fun
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Num, Var, subterms
from verify.logic.vocabulary.arithmetic import (
    dot,
)
from verify.logic.vocabulary.logic import (
    FALSE,
    forall,
    fst,
    pair,
    snd,
)

a, b, c = variables("a b c", REAL)
P = Var("P", BOOL)
R, S = Var("R", Fun(REAL, BOOL)), Var("S", Fun(REAL, REAL, BOOL))
ONE = Num(1)


@pytest.mark.parametrize(
    ("written", "plain"),
    [(fst(pair(a, b)), a), (snd(pair(a, b)), b), (dot(Num(2), Num(3)), Num(6)), (ONE / 1, ONE)],
)
def test_more_normal_forms(written, plain):
    assert normal(written) is plain


def test_a_bound_variable_is_named_after_the_binders_below_it():
    term = normal(forall(a, (a > 0) & forall(b, (b > 0) & forall(c, a + b <= c))))
    names = [part.variable.name for part in subterms(term) if isinstance(part, Lam)]
    assert names == ["#0", "#1", "#2"]


@pytest.mark.parametrize("order", ["abc", "abac", "aabc", "abca", "abbc", "abcb"])
def test_a_chain_of_quantifiers_has_the_normal_form_that_they_get_one_by_one(order):
    def closed(step, names):
        formula = names["a"] + 2 * names["b"] <= names["c"]
        for letter in reversed(order):
            formula = step(forall(names[letter], formula))
        return formula

    def named(suffix):  # afresh, since a term remembers its normal form
        return {letter: Var(f"{letter} {order} {suffix}", REAL) for letter in "abc"}

    assert normal(closed(lambda formula: formula, named(1))) is closed(normal, named(2))


@pytest.mark.parametrize(
    ("formula", "terms", "instance"),
    [
        (forall(P, P), [forall(a, a > 0), b], b > 0),
        (forall(R, R(c)), [Lam(a, forall(b, a < b)), ONE], c < 1),
        (forall([a, b], S(a, b)), [c, Var("#0", REAL)], S(c, Var("#0", REAL))),
    ],
)
def test_each_term_meets_the_quantifier_that_the_earlier_ones_leave(formula, terms, instance):
    assert specialise(assume(formula), *terms).conclusion is normal(instance)


def test_a_goal_may_be_written_in_any_notation():
    assert certify([], a >= a, Clash()).conclusion is (a <= a)


def test_cases_are_of_a_formula_in_any_notation():
    premises = [assume((b <= a) == P), assume((b <= a) == ~P)]
    split = Cases(a >= b, Clash(), Clash())
    assert certify(premises, FALSE, split).conclusion is FALSE
    with pytest.raises(KernelError, match="left open"):
        certify(premises, FALSE, Clash())
    with pytest.raises(KernelError, match="only a formula"):
        certify(premises, FALSE, Cases(a, split, split))
