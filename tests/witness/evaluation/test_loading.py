"""What a witness may hold, and what becomes of its choices, its ties and its theorems."""

from fractions import Fraction
from types import SimpleNamespace
from unittest.mock import ANY

import pytest

from verify.kernel.certificate import Contradiction, Given
from verify.kernel.errors import KernelError
from verify.kernel.theorem import assume, certify, discharge
from verify.logic import sorts
from verify.logic.claims import Claim
from verify.logic.sorts import BOOL, REAL, VEC, Dist, Fun, Space
from verify.logic.symbols import variables
from verify.logic.terms import Lam, Num, Var
from verify.logic.vocabulary.arithmetic import dist, exp, log, sqrt
from verify.logic.vocabulary.functions import argmin, subgrad
from verify.logic.vocabulary.logic import FALSE, TRUE, choose, implies, ite
from verify.witness.evaluation import (
    Evaluator,
    FiniteSpace,
    Formula,
    Hull,
    Interpolant,
    Law,
    Pair,
    Point,
    Sample,
    Surd,
    Table,
    Undecided,
    Witness,
    check,
)
from verify.witness.evaluation.forms import Coordinate
from verify.witness.evaluation.scopes import within_limits

M = Space("M")
TWO_POINTS = FiniteSpace.discrete(2)
x, t = variables("x t", REAL)
f = Var("f", Fun(REAL, REAL))
ONE_SAMPLE = (Sample(0, 0, 0),)
tie = exp(log(2)) <= 2


@pytest.mark.parametrize(
    ("sort", "value"),
    [
        (REAL, Surd(((-2, Fraction(1)),))),
        (REAL, Surd(((0, Fraction(1)),))),
        (REAL, Surd(((2, Fraction(1)), (3, 0.5)))),
        (REAL, Surd(((2.0, Fraction(1)),))),
        (REAL, Formula(TRUE)),
        (REAL, Formula(x)),
        (REAL, Formula(1)),
        (REAL, Formula(x + 1, {x: 0, x + 1: 5})),
        (BOOL, 1),
        (sorts.Pair(REAL, BOOL), Pair(True, True)),
        (sorts.Pair(REAL, BOOL), Pair(1, 1)),
        (M, Point(TWO_POINTS, 2)),
        (M, Point(TWO_POINTS, -1)),
        (M, Point(FiniteSpace.discrete(3), 0)),
        (Dist(REAL), Law(((0, 0.5), (1, 0.5)))),
        (Dist(REAL), Law([(0, 1)])),
        (Dist(REAL), Law(((0, 1, 2),))),
        (Dist(REAL), Law(([0, 1],))),
        (Fun(REAL, REAL), Table(((0, True),), 0)),
        (Fun(REAL, REAL), Table((), True)),
        (Fun(REAL, REAL), Hull((0,))),
        (Fun(REAL, BOOL), Hull(())),
        (Fun(M, BOOL), Hull(TWO_POINTS.points)),
        (Fun(REAL, BOOL), Interpolant(ONE_SAMPLE)),
        (Fun(M, REAL), Interpolant((Sample(*TWO_POINTS.points, 0),))),
        (Fun(REAL, REAL), Interpolant(())),
        (Fun(REAL, REAL), Interpolant(((0, 0, 0),))),
        (Fun(REAL, REAL), Interpolant(ONE_SAMPLE, convexity=0.5)),
        (Fun(REAL, REAL), Interpolant(ONE_SAMPLE, convexity=-1, smoothness=1)),
    ],
)
def test_a_value_has_to_be_of_its_sort(sort, value):
    with pytest.raises(KernelError):
        Evaluator(Witness({Var("v", sort): value}, spaces={M: TWO_POINTS}))


@pytest.mark.parametrize(
    ("variable", "value"), [(x, 0.5), (x, Coordinate().form), (f, 3), (f, Lam(t, t))]
)
def test_a_test_too_needs_values_of_the_right_sorts(variable, value):
    with pytest.raises(KernelError):
        Evaluator(Witness({variable: value}), lenient=True)


def test_only_a_test_takes_a_python_function():
    assert Evaluator(Witness({f: abs}), lenient=True).value(f(-2)) == 2
    with pytest.raises(KernelError):
        Evaluator(Witness({f: abs}))


@pytest.mark.parametrize(
    ("dimension", "spaces"),
    [
        (0, {}),
        (1.0, {}),
        (10**6, {}),
        (1, {M: BOOL}),
        (1, {VEC: REAL}),
        (1, {"M": REAL}),
        (1, {M: ANY}),
        (1, {M: FiniteSpace([(0, 1), (1, 0)])}),
        (1, {M: FiniteSpace(([0, 1], [1, 0]))}),
        (1, {M: FiniteSpace(((0, 1), (1,)))}),
        (1, {M: FiniteSpace(((0, 0.5), (0.5, 0)))}),
        (1, {M: FiniteSpace(((0, 1), (1, 1)))}),
        (1, {M: FiniteSpace(((0, 1, 1), (1, 0, 0), (1, 0, 0)))}),
    ],
)
def test_the_sorts_have_to_make_sense(dimension, spaces):
    with pytest.raises(KernelError):
        Evaluator(Witness({}, dimension, spaces))


@pytest.mark.parametrize(("sort", "values"), [(REAL, (1, 6)), (VEC, ((0, 0), (3, 4)))])
def test_a_space_may_stand_for_numbers_or_vectors(sort, values):
    p, q = variables("p q", M)
    assert Evaluator(Witness({p: values[0], q: values[1]}, 2, {M: sort})).value(dist(p, q)) == 5


@pytest.mark.parametrize("values", [{}, {x: 1, t: 1}])
def test_a_witness_is_for_just_the_variables_of_the_claim(values):
    with pytest.raises(KernelError, match="the witness has"):
        check(Claim((x,), (), FALSE), Witness(values))


@pytest.mark.parametrize(
    ("conclusion", "status"),
    [
        (tie, "tie"),
        (exp(log(2)) == 2, "tie"),
        (tie | (exp(log(2)) < 2), "tie"),
        (tie & (exp(log(2)) < 2), "undecided"),
        (tie == FALSE, "undecided"),
        (ite(tie, FALSE, TRUE), "undecided"),
        (ite(tie, 1, 0) <= 0, "undecided"),
        (0 * sqrt(exp(log(2)) - 2) <= 1, "undecided"),
        (sqrt(exp(log(2)) - 2) == sqrt(exp(log(2)) - 2), "undecided"),
    ],
    ids=repr,
)
def test_a_tie_is_reported_only_where_equality_would_make_the_claim_true(conclusion, status):
    assert check(Claim((), (), conclusion), Witness({}), lenient=True).status == status


def test_an_assumption_that_ties_is_met_only_in_a_test():
    claim = Claim((), (tie,), FALSE)
    assert check(claim, Witness({}), lenient=True).status == "fails"
    assert not check(Claim((), (~tie,), FALSE), Witness({}), lenient=True).met
    finding = check(claim, Witness({}))
    assert (finding.status, finding.met) == ("undecided", False)


def test_a_value_that_cannot_be_evaluated_meets_no_assumption():
    finding = check(Claim((x,), (), FALSE), Witness({x: Formula(Num(1) / 0)}))
    assert (finding.status, finding.met) == ("undecided", False)


def test_the_false_link_is_found_under_a_premise():
    claim = Claim((x,), (), implies(x > 0, (x < 3) & (x < 2)))
    assert check(claim, Witness({x: 2})).formula is (x < 2)


@pytest.mark.parametrize(
    ("body", "slope", "status"),
    [(abs(t), 1, "fails"), (abs(t), -1, "holds"), (abs(t), 2, "unmet"), (t * t, 1, "unmet")],
)
def test_a_given_subgradient_is_checked_and_used(body, slope, status):
    claim = Claim((f, x), (), subgrad(f, x) <= 0)
    values = {f: Formula(Lam(t, body)), x: 0, Var("subgrad1", REAL): slope}
    assert check(claim, Witness(values)).status == status


def test_a_choice_is_checked_even_after_one_that_the_kernel_fills_in():
    claim = Claim((f, x), (), argmin(f) + subgrad(f, x) <= 0)
    values = {f: Formula(Lam(t, t * t)), x: 0, Var("subgrad2", REAL): 1}
    assert check(claim, Witness(values)).status == "unmet"


def test_a_convex_function_without_a_minimiser_refutes_nothing():
    claim = Claim((f,), (), FALSE & (argmin(f) <= argmin(f)))
    assert not check(claim, Witness({f: Formula(Lam(t, t))})).met


def test_a_function_that_is_not_convex_is_given_no_subgradient():
    claim = Claim((f, x), (), FALSE & (subgrad(f, x) <= 0))
    assert not check(claim, Witness({f: Formula(Lam(t, -t * t)), x: 0})).met


def test_a_subgradient_at_an_unknown_point_is_not_believed_through_a_theorem():
    slope = Var("subgrad1", REAL)
    claim = Claim((f,), (), subgrad(f, choose(Lam(t, t > 0))) <= 1)
    witness = Witness({f: Formula(Lam(t, abs(t))), slope: 5})
    assert check(claim, witness, theorems=[assume(~(slope <= 1))]).status == "undecided"


def test_a_look_alike_of_a_claim_is_not_checked():
    with pytest.raises(KernelError, match="a claim and a witness"):
        check(SimpleNamespace(variables=(), assumptions=(), conclusion=FALSE), Witness({}))


def test_a_look_alike_of_a_witness_is_not_checked():
    fake = SimpleNamespace(values={}, dimension=1, spaces={})
    with pytest.raises(KernelError, match="a claim and a witness"):
        check(Claim((), (), FALSE), fake)
    with pytest.raises(KernelError, match="not a witness"):
        Evaluator(fake)


def test_an_instance_need_not_meet_the_conclusion():
    assert check(Claim((), (), FALSE), Witness({}), assumptions_only=True).status == "holds"


def test_a_witness_does_not_change_with_the_dictionaries_that_it_was_made_of():
    inner, spaces = {t: 1}, {M: REAL}
    values = {x: Formula(t, inner)}
    witness = Witness(values, 1, spaces)
    for given in (inner, values, spaces):
        given.clear()
    assert Evaluator(witness).value(x) == 1
    assert witness.spaces == {M: REAL}


@pytest.mark.parametrize(
    ("theorem", "complaint"), [(assume(argmin(f) == 3), "has a choice"), (x == 3, "only a theorem")]
)
def test_only_a_theorem_without_choices_is_relied_on(theorem, complaint):
    with pytest.raises(KernelError, match=complaint):
        Evaluator(Witness({})).learn([theorem], {})


@pytest.mark.parametrize(("value", "known"), [(1, True), (0, None)])
def test_a_theorem_counts_only_where_its_hypotheses_and_premises_are_true(value, known):
    positive, unknown = x > 0, log(0)
    goal = (unknown - unknown == 0) & ~(unknown < unknown)
    absurd = Contradiction((), (), Given(goal.args[0]))
    theorem = certify([assume(positive), assume(x < 5)], goal, absurd)
    for form in (theorem, discharge(positive, theorem)):
        evaluator = Evaluator(Witness({x: value}))
        evaluator.learn([form], {})
        assert evaluator.truth(goal) is known
        assert evaluator.truth(unknown - unknown + 1 == 1) is known
        assert evaluator.truth(unknown < unknown) is (known and False)


def test_a_theorem_about_the_variable_of_a_choice_applies_to_the_choice():
    unknown = log(x)
    goal = ~(unknown < unknown)
    theorem = certify([], goal, Contradiction((), (), Given(unknown < unknown)))
    evaluator = Evaluator(Witness({}))
    evaluator.learn([theorem], {argmin(f): x})
    assert evaluator.truth(log(argmin(f)) > log(argmin(f))) is False


def test_an_assigned_value_replaces_what_was_computed_before():
    evaluator = Evaluator(Witness({x: 1}))
    assert evaluator.value(x + 1) == 2
    evaluator.assign(x, 5)
    assert evaluator.value(x + 1) == 6
    evaluator.assign(t, 1)
    evaluator.assign(t, 2)
    assert evaluator.value(x + t) == 7
    assert evaluator.value(x + 1) == 6


def test_a_term_deeper_than_the_stack_is_evaluated():
    term = x
    for _ in range(2000):
        term = term + 1
    assert Evaluator(Witness({x: 1})).value(term) == 2001


def test_a_function_deeper_than_the_stack_is_evaluated():
    body = t
    for _ in range(2000):
        body = body + 1
    assert Evaluator(Witness({f: Formula(Lam(t, body))})).value(f(0)) == 2000


def test_functions_nested_deeper_than_the_stack_are_undecided():
    function = Lam(t, t)
    for _ in range(2000):
        function = Lam(t, function(t) + 1)
    with pytest.raises(Undecided, match="nested too deeply"):
        Evaluator(Witness({f: Formula(function)})).value(f(0))


def test_a_check_that_runs_out_of_effort_is_undecided():
    claim = Claim((x,), (), x * x + 1 > x)
    statuses = {check(claim, Witness({x: 1}), effort=steps).status for steps in range(20)}
    assert statuses == {"undecided", "holds"}


def test_an_overflow_of_the_stack_is_never_swallowed():
    with pytest.raises(Undecided, match="nested too deeply"), within_limits():
        raise RecursionError
