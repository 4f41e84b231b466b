"""The trusted walks need no more stack for a deep term, and no more time for many variables."""

from functools import reduce
from operator import add

import pytest

from verify.kernel import theorem as kernel
from verify.kernel.branch import Branch
from verify.kernel.errors import KernelError
from verify.kernel.obligation import obligation
from verify.language.reader import parse_claims
from verify.logic.affine import affine
from verify.logic.claims import Claim
from verify.logic.ordering import is_whole
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import replaced, substitute_sorts
from verify.logic.symbols import variables
from verify.logic.terms import Num, Var
from verify.logic.vocabulary.arithmetic import integer
from verify.logic.vocabulary.logic import exists, forall, ite
from verify.store import proofs
from verify.witness.evaluation import Witness, check

DEPTH = 1500  # past Python's own limit
x, y, z = variables("x y z", REAL)


def deep(term):
    return reduce(add, [term] * DEPTH)


def test_a_long_sum_is_rewritten_and_read():
    assert replaced(deep(x), {x: y}) is deep(y)
    assert substitute_sorts(deep(Var("x", VEC)), {VEC: REAL}) is deep(x)
    assert affine(deep(x)) == {x: DEPTH}
    assert is_whole(deep(x), {x})
    assert not is_whole(deep(x) + y, {x})
    assert Branch([(integer(x), True)]).value(integer(deep(x)))
    assert Branch([(integer(x), True)]).value(integer(deep(x) + y)) is None
    assert kernel.consult("mpmath", deep(Num(2) ** 0.5) > DEPTH)
    assert kernel.consult("sympy", deep(x) == DEPTH * x)


def test_a_term_that_is_deep_through_its_tests_has_an_obligation():
    term = reduce(lambda inner, _: ite(inner > 0, x, y), range(DEPTH), x)
    assert obligation(Claim((x, y), (), term >= 0)).formula.depth > DEPTH


def test_a_deep_term_is_evaluated_under_a_binder():
    claim = Claim((x,), (), forall(y, deep(y * y) >= x))
    assert [check(claim, Witness({x: k})).status for k in (0, 1)] == ["holds", "fails"]


def test_a_deep_step_of_an_algorithm_is_written_out():
    step = " + ".join(["1"] * DEPTH)
    text = f"integer T\nlet a[0] = 0\nlet a[k+1] = a[k] + {step} for k in 0..T-1\nclaim c: a[T] < 9"
    claim = parse_claims(text)[-1].claim
    assert check(claim, Witness({claim.variables[0]: 1})).status == "fails"


@pytest.mark.parametrize(
    "body", [x + y <= z, x <= x, exists(x, x <= y + z), Var("#1", REAL) <= x + y + z], ids=repr
)
@pytest.mark.parametrize("bound", [(x, y, z), (z, x, y, x), (y, Var("#1", REAL), x, z)], ids=repr)
def test_to_generalise_at_once_is_to_generalise_in_turn(body, bound):
    theorem = kernel.discharge(body, kernel.assume(body))
    at_once = kernel.generalise(bound[0], theorem, *bound[1:])
    in_turn = reduce(lambda inner, v: kernel.generalise(v, inner), reversed(bound), theorem)
    assert at_once.conclusion is in_turn.conclusion
    assert proofs.load(proofs.dump(at_once), None).conclusion is in_turn.conclusion


def test_no_further_variable_may_be_free_in_an_assumption():
    with pytest.raises(KernelError, match="z is free"):
        kernel.generalise(x, kernel.assume(z > 0), y, z)
