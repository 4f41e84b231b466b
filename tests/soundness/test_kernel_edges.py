"""Corners of the kernel that the other tests leave open. Each one kills a mutant."""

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
from verify.kernel.definedness import defined, holds
from verify.kernel.errors import KernelError
from verify.kernel.lifting import Lifting, gram_atom
from verify.kernel.normal import normal
from verify.kernel.obligation import choices, obligation
from verify.language.claims import Claim
from verify.language.errors import InputError
from verify.language.sorts import BOOL, REAL, VEC, Fun
from verify.language.symbols import variables
from verify.language.terms import Lam, Num, Var
from verify.language.vocabulary.analysis import iterate, recurse, summation
from verify.language.vocabulary.arithmetic import (
    ZERO,
    between,
    dot,
    integer,
    log,
    natural,
    norm,
    sqrt,
)
from verify.language.vocabulary.functions import argmin, convex, is_subgradient, minimises, subgrad
from verify.language.vocabulary.logic import (
    all_of,
    exists,
    forall,
    fst,
    implies,
    ite,
    pair,
    snd,
)

a, b, c, n, x, state = variables("a b c n x state", REAL)
u, v, w = variables("u v w", VEC)
P, Q = variables("P Q", BOOL)
f, g = Var("f", Fun(VEC, REAL)), Var("g", Fun(REAL, REAL))
K, R = Var("K", Fun(Fun(REAL, REAL), REAL)), Var("R", Fun(REAL, BOOL))
ONE = Num(1)


@pytest.mark.parametrize(
    ("term", "conditions"),
    [
        (Num(2) ** 3 / 4, []),
        (ONE / 0, [Num(0) != 0]),
        (log(sqrt(a)) / b, [a >= 0, sqrt(a) > 0, b != 0]),
        (g(1 / a), [a != 0]),
        (Var("h", Fun(REAL, REAL, REAL))(1 / a, 1 / b), [a != 0, b != 0]),
        (K(Lam(a, 1 / a)), [forall(a, a != 0)]),
        (Lam(a, 1 / a)(b), [b != 0]),
        (Lam(a, Lam(b, a / b))(1, c), [c != 0]),
        (Lam(a, ONE)(1 / b), [b != 0]),
        (Lam(g, g(b))(Lam(a, 1 / a)), [b != 0]),
        (implies(1 / a > 0, 1 / b > 0), [a != 0, implies(1 / a > 0, b != 0)]),
        (
            ite(1 / a > 0, 1 / b, 1 / c),
            [a != 0, implies(1 / a > 0, b != 0), implies(~(1 / a > 0), c != 0)],
        ),
        (
            summation(1, 3, Lam(a, 1 / (a - x))),
            [forall(a, a - x != 0, where=between(a, 1, 3))],
        ),
        (
            summation(1, x, Lam(a, 1 / a)),
            [forall(a, a != 0, where=between(a, 1, x)), integer(x), ONE <= x + 1],
        ),
        (iterate(g, 1 / a, 1 / b), [a != 0, b != 0, natural(1 / a)]),
    ],
)
def test_where_a_term_is_defined(term, conditions):
    assert normal(all_of(*defined(term))) is normal(all_of(*conditions))


@pytest.mark.parametrize("taken", [n, state])
@pytest.mark.parametrize("place", range(3))
def test_a_step_has_to_be_defined_along_the_orbit_whatever_the_names(taken, place):
    shift, count, start = (taken if k == place else Num(2) for k in range(3))
    timed, plain = Lam(a, Lam(b, 1 / (a - b + shift))), Lam(b, 1 / (b + shift))
    for term, divisor in (
        (recurse(timed, count, start), c - recurse(timed, c, start) + shift),
        (iterate(plain, count, start), iterate(plain, c, start) + shift),
    ):
        wanted = forall(c, divisor != 0, where=between(c, 0, count - 1))
        assert normal(defined(term)[-1]) is normal(wanted)


@pytest.mark.parametrize(
    ("formula", "meaning"),
    [
        (implies(1 / a > 0, 1 / b > 0), implies((a != 0) & (1 / a > 0), (b != 0) & (1 / b > 0))),
        (exists(a, 1 / a > 0), exists(a, (a != 0) & (1 / a > 0))),
        (Lam(b, exists(a, b / a > 0))(1), exists(a, (a != 0) & (1 / a > 0))),
    ],
)
def test_definedness_stays_inside_premises_and_quantifiers(formula, meaning):
    assert normal(holds(formula)) is normal(meaning)


def test_each_choice_is_a_new_variable_with_its_own_assumption():
    claim = Claim((f, u), (1 / f(u) > 0,), dot(argmin(f), subgrad(f, u)) >= 0)
    best, slope = choices(claim).values()
    assert (best.name, slope.name) == ("argmin1", "subgrad2")
    supports = implies(convex(f), is_subgradient(f, u, slope))
    wanted = (f(u) != 0, 1 / f(u) > 0, minimises(f, best), supports)
    assert all_of(*obligation(claim).assumptions) is normal(all_of(*wanted))


def test_a_choice_may_stand_under_a_binder_but_not_depend_on_it():
    assert len(choices(Claim((f,), (), forall(u, f(argmin(f)) <= f(u))))) == 1
    with pytest.raises(InputError, match="bound variable"):
        choices(Claim((f,), (), forall(u, norm(subgrad(f, u)) <= 1)))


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


@pytest.mark.parametrize(
    ("term", "sign"),
    [(Num(Fraction(1, 2)), 1), (Num(-3), -1), (a - a, 0), (a, None), (1 / a, None), (c + 1, None)],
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
    ("written", "plain"),
    [(fst(pair(a, b)), a), (snd(pair(a, b)), b), (dot(Num(2), Num(3)), Num(6)), (ONE / 1, ONE)],
)
def test_more_normal_forms(written, plain):
    assert normal(written) is plain
