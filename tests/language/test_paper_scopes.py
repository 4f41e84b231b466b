"""Stating a paper in Python."""

import pytest

from verify.language.paper import Section
from verify.logic.errors import InputError
from verify.logic.sorts import REAL
from verify.logic.terms import Var


def test_a_result_its_equation_and_its_steps():
    section = Section("A")
    with section.lemma(1, "Squares", uses=[2]) as lemma:
        a = lemma.real("a", positive=True)
        lemma.states(10, a**2 > 0)
        lemma.case(a > 1).step(11, a**2 > a)
        lemma.step(12, a != 0)
    result, shared, inside, after = section.entries
    assert (result.id, result.uses, result.location.file) == ("lemma-1", ("2",), __file__)
    assert (shared.id, shared.same_as, inside.result) == ("eq-10", "lemma-1", "lemma-1")
    assert [len(entry.claim.assumptions) for entry in (result, inside, after)] == [1, 2, 1]


def test_only_the_repair_of_an_erratum_stands():
    scope = Section("A").context()
    a = scope.real("a")
    entry = scope.step(1, a**2 > 0).erratum("Fails at 0.", assuming=[a != 0]).entry
    assert not entry.claim.assumptions
    assert entry.standing.assumptions[0] is (a != 0)


def test_a_result_needs_a_statement():
    with pytest.raises(InputError, match="no statement"), Section("A").lemma(1, "Empty"):
        pass


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda scope, a: scope.vector("a"), "declared twice"),
        (lambda scope, a: scope.assume(a + 1), "true or false"),
        (lambda scope, a: scope.step(1, a + 1), "true or false"),
        (lambda scope, a: scope.step(1, a < Var("b", REAL)), "b is not declared"),
        (lambda scope, a: scope.step(1, a > 0).erratum("Wrong."), "needs a repair"),
        (lambda scope, a: scope.states(1, a > 0), "only a result"),
    ],
)
def test_mistakes(mistake, cause):
    scope = Section("A").context()
    a = scope.real("a")
    with pytest.raises(InputError, match=cause):
        mistake(scope, a)
