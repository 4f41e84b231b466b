"""What a check reports beside its status."""

import pytest

from verify.kernel.errors import Imprecise
from verify.kernel.intervals import precision
from verify.kernel.obligation import choices
from verify.logic.claims import Claim
from verify.logic.sorts import REAL, VEC, Fun
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Num, Var
from verify.logic.vocabulary.arithmetic import dot, exp, log, norm, sqrt
from verify.logic.vocabulary.functions import argmin, subgrad
from verify.logic.vocabulary.logic import FALSE, exists, implies
from verify.witness.evaluation import Evaluator, Formula, Undecided, Witness, check
from verify.witness.evaluation.checking import examine

x, t = variables("x t", REAL)
w, u = variables("w u", VEC)
f, g = Var("f", Fun(REAL, REAL)), Var("g", Fun(VEC, REAL))
AXIS = {u: (1, 0)}
nearly_zero = exp(log(2)) - 2


@pytest.mark.parametrize(
    ("conclusion", "reason"),
    [
        (x > 0, "the conclusion is false"),
        (1 / x > 0, "the conclusion is undefined"),
        (nearly_zero < x, "the enclosures overlap"),
    ],
    ids=repr,
)
def test_a_conclusion_that_does_not_hold_leaves_the_assumptions_met(conclusion, reason):
    finding = check(Claim((x,), (x <= 0,), conclusion), Witness({x: 0}))
    assert (finding.met, finding.reason) == (True, reason)


def test_the_condition_of_definedness_that_fails_is_named():
    finding = check(Claim((x,), (), sqrt(x + 5) + log(x + 1) + 1 / x > 0), Witness({x: -2}))
    assert sorted(finding.sides) == [-1, 0]


def test_the_first_undecided_assumption_is_named():
    first, second = nearly_zero < 0, nearly_zero > 0
    assert check(Claim((), (first, second), FALSE), Witness({})).formula is first


def test_only_a_strict_check_raises_the_precision_and_it_puts_it_back():
    claim, before = Claim((), (), 1 + exp(-300) > 1), precision.get()
    assert check(claim, Witness({}), lenient=True).status == "undecided"
    assert check(claim, Witness({})).status == "holds"
    assert precision.get() == before


@pytest.mark.parametrize(
    ("term", "kind"), [(Num(1) / 0 + 1, Undecided), (sqrt(nearly_zero), Imprecise)], ids=repr
)
def test_a_doubt_says_whether_more_precision_may_help(term, kind):
    with pytest.raises(Undecided) as raised:
        Evaluator(Witness({})).value(term)
    assert raised.type is kind


def test_a_minimiser_that_the_kernel_finds_is_the_value_of_its_variable():
    claim = Claim((f,), (), argmin(f) == 3)
    evaluator = Evaluator(Witness({f: Formula(Lam(t, (t - 3) ** 2))}))
    variable = choices(claim)[argmin(f)]
    assert examine(claim, evaluator).witness.values[variable] == evaluator.value(variable) == 3


def test_an_enclosure_is_never_filled_into_a_witness():
    claim = Claim((g, u), (), norm(subgrad(g, u)) < 2)
    witness = Witness({g: Formula(Lam(w, exp(dot(u, w))), AXIS), u: (1, 0)}, 2)
    assert check(claim, check(claim, witness).witness).status == "fails"


def test_a_subgradient_at_an_undefined_point_is_ignored():
    claim = Claim((f, x), (), subgrad(f, 1 / x) <= 1)
    witness = Witness({f: Formula(Lam(t, t * t)), x: 0, Var("subgrad1", REAL): 5})
    assert check(claim, witness).status == "undefined"


def test_a_subgradient_of_unknown_value_serves_every_claim_that_shares_it():
    claim = Claim((g, u), (), FALSE & (norm(subgrad(g, u)) >= 0))
    cone = Formula(Lam(w, norm(w) + abs(dot(u, w))), AXIS)
    evaluator = Evaluator(Witness({g: cone, u: (0, 0)}, 2))
    assert [examine(claim, evaluator).met for _ in range(2)] == [True, True]


# It is positive, but no precision shows that.
tiny = nearly_zero + exp(-(10**6))
true, false, undefined, doubtful = x <= 0, x > 0, 1 / x > 0, tiny > 0
false_if_defined = 1 / tiny != 1 / tiny
nowhere_defined = exists(t, (t == x) & (1 / t == 1 / t))


@pytest.mark.parametrize(
    ("conclusion", "status", "shown"),
    [
        (true & doubtful, "undecided", doubtful),
        (implies(true, true & doubtful), "undecided", doubtful),
        (true & implies(true, true & false), "fails", false),
        (implies(false, x > 1) & false, "fails", false),
        (nowhere_defined, "fails", nowhere_defined),
        (false_if_defined, "undecided", false_if_defined),
        (implies(false, x > 1) & undefined, "undefined", x != 0),
        (true & doubtful & false_if_defined & undefined, "undefined", x != 0),
        (false | undefined, "undefined", x != 0),
        (~(true & undefined), "undefined", x != 0),
        (implies(true, undefined), "undefined", x != 0),
    ],
    ids=repr,
)
def test_the_link_that_decides_the_status_is_shown(conclusion, status, shown):
    finding = check(Claim((x,), (), conclusion), Witness({x: 0}))
    assert finding.status == status
    assert finding.formula is shown
