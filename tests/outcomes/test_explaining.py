"""What `explain` says adds up does add up."""

import re
from fractions import Fraction
from random import Random

import pytest

from verify.kernel.branch import Branch
from verify.kernel.certificate import Arithmetic, Given, Product, Quotient, Square, Sum, Value
from verify.kernel.lifting import Lifting
from verify.logic.sorts import REAL, VEC
from verify.logic.symbols import variables
from verify.logic.terms import Num, is_op
from verify.logic.vocabulary.arithmetic import norm
from verify.notation.text import text
from verify.outcomes.summands import addition
from verify.witness.evaluation import Evaluator, Witness

t, x, y = variables("t x y", REAL)
POSITIVE, KNOWN = t <= 0, y <= x


def added(relation, truth, absurd):
    branch = Branch([(POSITIVE, False), (KNOWN, True), (relation, truth)])
    return addition(Arithmetic(branch, Lifting([t], {})), absurd, {relation})


def value(term, evaluator):
    if is_op(term, "le", "lt"):
        return evaluator.value(term.args[1] - term.args[0])
    return evaluator.value(term)


def weighted():
    """t·(goal's gap) − t²·(x − y) − x² = 0, with one term given in two halves."""
    goal = Num(0) <= t * (x - y) + x**2 / t
    half = Product((Value(Num(Fraction(-1, 2))), Square(x)))
    known = Product((Given(POSITIVE), Value(t), Given(KNOWN)))
    return goal, False, Sum((Product((Value(t), Given(goal))), known, half, half))


def strict():
    """The negation of y < x + 1, with a constant left over."""
    negation = x + 1 <= y
    return negation, True, Quotient(Sum((Given(negation), Given(KNOWN))), Value(Num(2)))


@pytest.mark.parametrize("certificate", [weighted, strict])
def test_the_summands_add_up_to_the_goal(certificate):
    result, random = added(*certificate()), Random(0)
    assert len(result.summands) == 2
    for _ in range(5):
        at = Evaluator(Witness({v: Fraction(random.randint(1, 99), 7) for v in (t, x, y)}))
        total = 0
        for summand in result.summands:
            product = 1 if summand.weight is None else at.value(summand.weight)
            assert product > 0
            for factor in summand.factors:
                product *= value(factor, at)
            total += product
        assert total == value(result.goal, at)


def test_weights_are_whole_and_like_terms_are_merged():
    shown = [(text(s.weight), *map(text, s.factors)) for s in added(*weighted()).summands]
    assert shown == [("t", "y <= x"), ("1/t", "x^2")]


def test_a_square_is_shown_with_like_terms_collected():
    u, v = variables("u v", VEC)
    vector = (t * u) / t**2 - v / t + 2 * v
    goal = Num(0) <= norm(vector) ** 2
    absurd = Sum((Given(goal), Product((Value(Num(-1)), Square(vector)))))
    (square,) = added(goal, False, absurd).summands
    assert text(square.weight) == "1/t^2"
    assert text(square.factors[0]) == "norm(u - (1 - 2*t)*v)^2"


def test_a_trivial_guard_is_left_out(cli, write):
    file = write("a.claims", "real a\nassume a > 0\nclaim c: a/2 + 1/(2*a) >= 1")
    proof = cli("explain", "c", file).out
    assert "(1) We show 1 <= a/2 + 1/(2*a)\n" in proof
    assert "!= 0" not in proof


def test_a_step_states_the_inequality_that_it_uses_and_where(cli):
    proof = cli("explain", "lemma-13").out.partition("Proof:")[2]
    assert proof.count("norm(grad(f, x))^2 <= 2*H*(f(x) - f(x⋆))") == 1
    assert ">= norm(g - h)^2, at L := H, x := x⋆, g := 0, y := x, h := grad(f, x)\n" in proof


@pytest.mark.slow
def test_a_derivation_cites_by_number_and_in_the_letters_of_the_paper(cli):
    proof = cli("explain", "theorem-9").out
    steps = [line for line in proof.splitlines() if re.match(r" +(\(\d+\)|by )", line)]
    assert any("by Theorem 8 (existence)" in line or "by Eq. (" in line for line in steps)
    assert [line for line in steps if re.search(r"\blam\b|_star|theory:|theorem-\d", line)] == []
    assert "\n  mean(D): the mean of the law D\n" in proof.partition("Notation:")[2]
