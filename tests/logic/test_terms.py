"""Terms, symbols and substitution: Python's traps, sort errors and capture."""

from fractions import Fraction

import pytest

from verify.logic.errors import InputError, SortError
from verify.logic.sorts import REAL, VEC, Fun, Space
from verify.logic.substitution import apply, replaced, substitute, substitute_sorts
from verify.logic.symbols import define, function
from verify.logic.terms import SYMBOLS, Lam, Num, Var, as_term, subterms
from verify.logic.vocabulary.arithmetic import ZERO, dot, norm

a, b, c = (Var(name, REAL) for name in "abc")
x, y, f = Var("x", VEC), Var("y", VEC), Var("f", Fun(VEC, REAL))


def test_equal_trees_are_one_object_and_keep_their_form():
    assert a + b is a + b
    assert a + b is not b + a
    assert (a / a).name == "div"
    assert Var("a", VEC) is not a


def test_terms_are_immutable():
    with pytest.raises(AttributeError):
        a.name = "b"


@pytest.mark.parametrize(
    "trap", [lambda: a < b < c, lambda: bool(a == b), lambda: (a < b) and (b < c), lambda: a in [b]]
)
def test_a_formula_has_no_truth_value(trap):
    with pytest.raises(InputError, match="no Python truth value"):
        trap()


def test_a_short_float_is_exact():
    assert as_term(0.1) is Num(Fraction(1, 10))


@pytest.mark.parametrize("value", [1 / 3, 0.1 + 0.2, float("inf"), float("nan"), True, "1"])
def test_other_values_are_refused(value):
    with pytest.raises(InputError):
        a + value


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: x * y, "write dot"),
        (lambda: x <= y, "no order"),
        (lambda: x + a, "a number and a vector"),
        (lambda: a / x, "divide by a vector"),
        (lambda: x**2, "write norm"),
        (lambda: f(a), "takes a Vec"),
        (lambda: a(b), "not a function"),
        (lambda: dot(x), "2 argument"),
        (lambda: a & b, "Bool"),
        (lambda: Lam(a + b, a), "only a variable"),
        (lambda: substitute(a + b, {a: x}), "own sort"),
        (lambda: substitute_sorts(x, {VEC: Space("M")}), "cannot stand for"),
    ],
)
def test_sort_errors(build, cause):
    with pytest.raises(SortError, match=cause):
        build()


def test_zero_is_a_vector_where_one_is_expected():
    assert (x == 0).args[1] is ZERO
    assert f(0) is f(ZERO)
    assert substitute_sorts(x == 0, {VEC: REAL}) is (Var("x", REAL) == 0)


def test_substitution_is_simultaneous_and_leaves_bound_variables():
    assert substitute(a - b, {a: b, b: a}) is b - a
    assert substitute(Lam(a, a + b), {a: c}) is Lam(a, a + b)


def test_substitution_does_not_capture():
    assert apply(substitute(Lam(a, a - b), {b: a}), c) is c - a
    assert apply(replaced(Lam(a, a - b * b), {b * b: a}), c) is c - a
    assert apply(replaced(Lam(a, a * a), {a * a: b}), c) is c * c


def test_a_change_of_sort_does_not_capture():
    number = Var("x", REAL)
    assert apply(substitute_sorts(Lam(x, number * x), {VEC: REAL}), c) is number * c


def test_a_python_function_does_not_capture():
    outer = x
    assert apply(function(lambda x: dot(x, outer), VEC), y) is dot(y, x)


def test_walks_share_subterms():
    doubled = a
    for _ in range(100):
        doubled = doubled + doubled
    assert len(list(subterms(substitute(doubled, {a: b})))) == 101


@pytest.mark.parametrize(
    ("name", "parameters", "meaning", "cause"),
    [
        ("norm", [x], norm(x), "exists already"),
        ("leaky", [a], a + b, "free variable"),
        ("leaky", [a], Lam(x, a)(ZERO), "free sort variable"),
        ("leaky", [a, a], a, "distinct names"),
    ],
    ids=["twice", "variable", "sort", "parameters"],
)
def test_bad_definitions(name, parameters, meaning, cause):
    with pytest.raises(InputError, match=cause):
        define(name, parameters, meaning)
    assert "leaky" not in SYMBOLS
