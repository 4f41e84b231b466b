import random
from fractions import Fraction
from pathlib import Path

import pytest

from verify.language.reader import read_claims
from verify.logic.claims import Claim
from verify.logic.sorts import REAL, VEC
from verify.logic.symbols import function, variables
from verify.logic.terms import Var
from verify.logic.vocabulary.arithmetic import dot, norm
from verify.logic.vocabulary.functions import argmin, convex, grad, huber, smooth
from verify.logic.vocabulary.logic import implies
from verify.witness.evaluation import Formula, Witness, check

CLAIMS = Path(__file__).parents[2] / "claims"
NUMBERS = [Fraction(n) for n in ("0", "1/4", "1/2", "1/2", "1", "1", "1", "2", "3", "-1")]
u = Var("u", VEC)
FUNCTIONS = [
    function(lambda w: norm(w - u) ** 2 / 2, VEC),
    function(lambda w: norm(w) ** 2 / 4 + huber(dot(u, w)) / 4, VEC),
    function(lambda w: huber(norm(w)), VEC),
    function(lambda w: abs(dot(u, w)), VEC),
    function(lambda w: -huber(dot(u, w)), VEC),
]


def random_witness(claim, rng):
    dimension = rng.randint(1, 2)

    def draw(sort):
        if sort == REAL:
            return rng.choice(NUMBERS)
        if sort == VEC:
            return tuple(rng.choices(NUMBERS, k=dimension))
        return Formula(rng.choice(FUNCTIONS), {u: draw(VEC)})

    return Witness({v: draw(v.sort) for v in claim.variables}, dimension)


def statuses(path):
    rng = random.Random(0)
    claims = [entry.claim for entry in read_claims(CLAIMS / path)]
    return [
        check(c, random_witness(c, rng), lenient=True).status for c in claims for _ in range(12)
    ]


@pytest.mark.parametrize("path", ["literature/true.claims", "traps/true.claims"])
def test_no_random_witness_breaks_a_true_claim(path):
    found = statuses(path)
    assert found.count("holds") > 80
    assert not {"fails", "undefined"} & set(found)


def test_random_witnesses_do_break_false_claims():
    assert statuses("literature/false.claims").count("fails") > 20


def test_no_random_witness_meets_contradictory_assumptions():
    assert set(statuses("traps/vacuous.claims")) == {"unmet"}


def test_a_long_run_of_steps_is_evaluated_as_a_graph():
    f, start = Var("f", FUNCTIONS[0].sort), Var("x", VEC)
    x = start
    for _ in range(100):
        x = x - grad(f, x)
    rate = f(x) - f(argmin(f)) == norm(start - argmin(f)) ** 2 / 402
    claim = Claim((f, start), (convex(f), smooth(f, 1)), rate)
    witness = Witness({f: Formula(FUNCTIONS[2]), start: (201,)})
    assert check(claim, witness).status == "holds"


def test_an_undefined_premise_merely_fails_inside_a_function_of_two_arguments():
    a, b = variables("a b", REAL)
    rule = function(lambda x, y: implies(1 / x > 0, y > 0) & (y > 1), REAL, REAL)
    assert check(Claim((a, b), (), rule(a, b)), Witness({a: 0, b: 1})).status == "fails"


def test_an_undefined_argument_counts_even_if_it_is_unused():
    a = Var("a", REAL)
    claim = Claim((a,), (), function(lambda _: a == a, REAL)(1 / a))
    assert check(claim, Witness({a: 0})).status == "undefined"
