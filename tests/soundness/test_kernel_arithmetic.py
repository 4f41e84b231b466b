"""Corners of branches, lifting and signed expressions. Each one kills a mutant."""

from fractions import Fraction

import pytest

from verify.kernel.branch import Branch
from verify.kernel.certificate import (
    Along,
    Arithmetic,
    Clash,
    Given,
    Product,
    Quotient,
    Square,
    Sum,
    Value,
)
from verify.kernel.errors import KernelError
from verify.kernel.lifting import Lifting, gram_atom
from verify.kernel.normal import normal
from verify.logic.sorts import BOOL, REAL, VEC
from verify.logic.symbols import variables
from verify.logic.terms import Num
from verify.logic.vocabulary.arithmetic import (
    ZERO,
    dot,
    integer,
    norm,
)
from verify.logic.vocabulary.logic import (
    fst,
    pair,
)

a, b, c = variables("a b c", REAL)
u, v, w = variables("u v w", VEC)
P, Q = variables("P Q", BOOL)
ONE = Num(1)


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        (ONE <= 2, True),
        (Num(2) <= 1, False),
        (ONE == 2, False),
        (ONE < 2, True),
        (ONE < 1, False),
        (a <= a, True),
        (a <= b, None),
        (integer(Num(Fraction(1, 2))), False),
        (integer(a + 1), None),
    ],
)
def test_what_is_known_on_an_empty_branch(formula, truth):
    assert Branch().value(formula) is truth


def test_a_branch_lists_its_comparisons_of_numbers_and_vectors():
    branch = Branch([(a < b, True), (u == v, True), (P == Q, True), (integer(a), True)])
    assert dict(branch.relations()) == {b <= a: False, u == v: True}


def test_a_sum_known_to_be_an_integer_before_its_parts_is_no_clash():
    assert not Branch([(integer(a + 1), True), (integer(a), True)]).closed


def lifts_alike(left, right, parameters=(), rewrites=None):
    lift = Lifting(parameters, rewrites or {})
    return (lift(normal(left)) - lift(normal(right))).sign() == 0


@pytest.mark.parametrize("parameters", [(a, b), (a, b, c), (b, u, a)])
@pytest.mark.parametrize(
    ("left", "right", "alike"),
    [
        (-c + c, Num(0), True),
        (u + ZERO, u, True),
        (c**0, ONE, True),
        (a**-2 * a * a, ONE, True),
        (abs(c) ** 4, c * c * c * c, True),
        (abs(c) ** 3, c**3, False),
        (norm(u) ** 4, dot(u, u) ** 2, True),
        (norm(u) ** 3, dot(u, u), False),
        (c ** Num(Fraction(1, 2)), c, False),
        (c**64, c**63 * c, True),
        (c**65, c**64 * c, False),
        (a**-65, a**-64 / a, False),
        (1 / a + 1 / b + 1 / (a * b), (a + b + 1) / (a * b), True),
        (dot(c * u / a + v, c * v / b), c * c * dot(v, u) / (a * b) + c * dot(v, v) / b, True),
        (dot(u, v), dot(u, w), False),
        (a, b, False),
    ],
)
def test_lifting_keeps_the_value(left, right, alike, parameters):
    assert lifts_alike(left, right, parameters) == alike


def test_dot_products_may_be_rewritten_to_fractions():
    rewrites = {gram_atom(u, v): c / a, gram_atom(u, w): 1 / b}
    assert lifts_alike(dot(u, u + v + w), dot(u, u) + c / a + 1 / b, (a, b), rewrites)
    assert lifts_alike(dot(u, u + v), dot(u, u) + c / a, (a, b), rewrites)


def test_a_dot_product_has_one_atom_which_stored_certificates_can_name():
    first, second = sorted([u, v], key=lambda vector: vector.digest)
    assert gram_atom(u, v) is gram_atom(v, u) is dot(first, second)


def test_a_lifting_records_its_parameters_its_atoms_and_each_divisor_once():
    lift = Lifting([a], {})
    lift(b * u / a + c * v / a + u / 2)
    assert lift.parameters == (a,)
    assert lift.atoms == {0: b, 1: c, -1: u, -2: v}
    assert lift.divisors == [lift(a).numerator]


def test_a_rewrite_that_failed_is_not_taken_for_a_circle():
    lift = Lifting((), {a: 1 / b})
    for term in (a, a + 1):
        with pytest.raises(KernelError, match="only depend on the parameters"):
            lift(term)


@pytest.mark.parametrize(
    ("term", "sign"),
    [
        (Num(Fraction(1, 2)), 1),
        (Num(-3), -1),
        (Num(0), 0),
        (a - a, 0),
        (a, None),
        (1 / a, None),
        (c + 1, None),
    ],
)
def test_only_a_constant_has_a_sign(term, sign):
    assert Lifting((a,), {})(term).sign() == sign


@pytest.mark.parametrize("term", [P, 1 / (a - a), 1 / (c + 1)])
def test_what_cannot_be_lifted(term):
    with pytest.raises(KernelError):
        Lifting((a,), {})(term)


@pytest.mark.parametrize(
    "expression",
    [
        Given(a <= c),
        Given(integer(a)),
        Value(u),
        Along(a == b, u),
        Along(u == v, a),
        Quotient(Value(ONE), Square(a)),
        Clash(),
    ],
)
def test_what_is_no_signed_expression(expression):
    branch = Branch([(integer(a), True), (a == b, True), (u == v, True)])
    with pytest.raises(KernelError):
        Arithmetic(branch, Lifting((a,), {})).evaluate(expression)


@pytest.mark.parametrize(
    ("expression", "signs"),
    [
        (Value(a), {-1, 0, 1}),
        (Given(u == v), {0}),
        (Given(u == w), {1}),
        (Along(u == v, w), {0}),
        (Square(u), {0, 1}),
        (Product(()), {1}),
        (Sum(()), {0}),
    ],
)
def test_the_signs_of_an_expression(expression, signs):
    branch = Branch([(u == v, True), (u == w, False)])
    assert Arithmetic(branch, Lifting((), {})).evaluate(expression)[1] == signs


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        (Given(a >= b), a - b),
        (Along(u * 2 == v, w * 3), dot(v - 2 * u, 3 * w)),
        (Along(2 * u == v, fst(pair(w, u))), dot(v - 2 * u, w)),
        (Value(dot(a, b)), a * b),
        (Square(dot(a, b)), (a * b) ** 2),
    ],
)
def test_an_expression_may_be_written_in_any_notation(expression, value):
    lift = Lifting((), {})
    arithmetic = Arithmetic(Branch([(b <= a, True), (2 * u == v, True)]), lift)
    assert (arithmetic.evaluate(expression)[0] - lift(value)).sign() == 0


def test_the_zero_polynomial_clears_no_divisor():
    arithmetic = Arithmetic(Branch([(a == a + 0, False)]), Lifting((a,), {}))
    with pytest.raises(KernelError, match="may be zero"):
        arithmetic.learn_nonzero(Given(a == a + 0))
