from itertools import product

import pytest
from hypothesis import given, settings, strategies as st

from verify.kernel.branch import Branch
from verify.kernel.certificate import (
    Along,
    Arithmetic,
    Cases,
    Clash,
    Contradiction,
    Given,
    Product,
    Quotient,
    Rewrite,
    Square,
    Sum,
    Value,
)
from verify.kernel.errors import KernelError
from verify.kernel.lifting import Lifting
from verify.kernel.normal import normal
from verify.kernel.theorem import assume, certify
from verify.logic.sorts import BOOL, REAL, VEC
from verify.logic.symbols import variables
from verify.logic.terms import Num, Op
from verify.logic.vocabulary.arithmetic import ZERO, dot, integer, norm
from verify.logic.vocabulary.logic import FALSE, TRUE, implies

a, b, h = variables("a b h", REAL)
u, v = variables("u v", VEC)
ATOMS = variables("P Q R", BOOL)


def minus(signed):
    return Product((Value(Num(-1)), signed))


def proves(goal, certificate, *premises):
    try:
        certify([assume(premise) for premise in premises], goal, certificate)
    except KernelError:
        return False
    return True


def young(factor):
    goal = factor * dot(u, v) <= norm(u) ** 2 / h + h * norm(v) ** 2
    positive = minus(Given(h <= 0))
    absurd = Sum((minus(Given(goal)), Quotient(Square(u - h * v), positive)))
    return goal, Contradiction((h,), (positive,), absurd)


def test_a_sum_of_squares_proves_a_bound_in_every_dimension():
    assert proves(*young(2), h > 0)
    assert not proves(*young(2.000000001), h > 0)


@pytest.mark.parametrize("premise", [h >= 0, h != 0, h < 0, TRUE])
def test_the_certificate_needs_the_sign_that_it_claims(premise):
    assert not proves(*young(2), premise)


def test_a_divisor_has_to_be_cleared():
    goal = a / a == 1
    assert not proves(goal, Contradiction((a,), (), Given(goal)), a != 0)
    assert proves(goal, Contradiction((a,), (Given(a == 0),), Given(goal)), a != 0)
    assert not proves(goal, Contradiction((a,), (Given(a >= 0),), Given(goal)), a >= 0)
    assert not proves(goal, Contradiction((a, b), (Given(b == 0),), Given(goal)), b != 0)


def test_a_divisor_cannot_clear_itself():
    goal, premise = a / a == 1, 1 / (1 / a) != 0
    assert not proves(
        goal, Contradiction((a,), (Given(premise.args[0] == 0),), Given(goal)), premise
    )


def test_a_zero_power_still_has_no_say_on_its_divisors():
    assert proves(a**0 == 1, Contradiction((), (), Given(a**0 == 1)))
    assert not proves(a**-1 * a == 1, Contradiction((a,), (), Given(a**-1 * a == 1)))


def test_a_weak_inequality_does_not_give_a_strict_one():
    absurd = Sum((Given(a**2 <= 0), Square(a)))
    assert not proves(a**2 > 0, Contradiction((), (), absurd))


def test_only_even_powers_of_a_norm_are_multiplied_out():
    for power, holds in ((2, True), (1, False), (3, False)):
        goal = norm(u) ** power == dot(u, u)
        assert proves(goal, Contradiction((), (), Given(goal))) == holds


def test_vector_equations():
    goal = dot(u, u) == dot(u, v)
    absurd = Sum((Given(goal), minus(Along(u == v, u))))
    assert proves(goal, Contradiction((), (), absurd), u == v)
    assert not proves(goal, Contradiction((), (), absurd), u != v)
    assert proves(u - u == ZERO, Contradiction((), (), Given(u - u == ZERO)))


def test_a_rewrite_needs_its_equation():
    goal = a * a == b * b
    certificate = Rewrite(a == b, Contradiction((), (), Given(goal)))
    assert proves(goal, certificate, a == b)
    assert not proves(goal, certificate, a != b)
    assert not proves(goal, Rewrite(a <= b, certificate.then), a <= b)
    assert not proves(goal, Rewrite(b == a, certificate), a == b, b == a)


def test_both_cases_have_to_close():
    P, Q, _ = ATOMS
    assert proves(Q, Cases(P, Clash(), Clash()), P == Q, P | Q)
    assert not proves(Q, Cases(P, Clash(), Clash()), implies(P, Q))
    assert not proves(Q, Cases(P, Clash(), Clash()), implies(~P, Q))


def test_integers_are_closed_under_the_ring_operations_only():
    assert proves(integer(a * b - -a + 2), Clash(), integer(a), integer(b))
    assert Branch([(integer(a + 1), False), (integer(a), True)]).closed
    for term in (a / 2, a + 0.5, a + b, a**-1):
        assert not proves(integer(term), Clash(), integer(a))


formulas = st.recursive(
    st.sampled_from([*ATOMS, TRUE, FALSE]),
    lambda part: (
        st.builds(Op, st.just("not"), part)
        | st.builds(Op, st.sampled_from(["and", "or", "implies", "eq"]), part, part)
    ),
    max_leaves=6,
)


def truth(formula, world):
    if formula in world:
        return world[formula]
    parts = [truth(part, world) for part in formula.args]
    table = {
        "true": True,
        "false": False,
        "and": all(parts),
        "or": any(parts),
        "not": not any(parts),
    }
    if formula.name in table:
        return table[formula.name]
    return parts[0] <= parts[1] if formula.name == "implies" else parts[0] == parts[1]


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(formulas, st.booleans()), min_size=1, max_size=3))
def test_a_branch_agrees_with_truth_tables(literals):
    branch = Branch(literals)
    for values in product([False, True], repeat=len(ATOMS)):
        world = dict(zip(ATOMS, values, strict=True))
        satisfied = all(truth(formula, world) == wanted for formula, wanted in literals)
        assert Branch(world.items(), branch).closed != satisfied


def test_signs_cover_every_value_and_no_more():
    relations = [(le, t) for le in (True, False) for t in (True, False)]
    samples = range(-2, 3)
    for (le_a, true_a), (le_b, true_b) in product(relations, repeat=2):
        on_a, on_b = (Num(0) <= x if le else Num(0) == x for x, le in ((a, le_a), (b, le_b)))
        branch = Branch([(normal(on_a), true_a), (normal(on_b), true_b)])
        arithmetic = Arithmetic(branch, Lifting((), {}))
        xs = [x for x in samples if (x >= 0 if le_a else x == 0) == true_a]
        ys = [y for y in samples if (y >= 0 if le_b else y == 0) == true_b]
        for kind, combine in ((Sum, int.__add__), (Product, int.__mul__)):
            seen = {(combine(x, y) > 0) - (combine(x, y) < 0) for x in xs for y in ys}
            assert arithmetic.evaluate(kind((Given(on_a), Given(on_b))))[1] == seen
