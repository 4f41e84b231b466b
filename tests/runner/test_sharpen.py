from fractions import Fraction

import pytest

from verify import Section, total
from verify.deadline import Deadline
from verify.language.reader import parse_claims
from verify.logic.claims import Claim
from verify.logic.errors import InputError
from verify.logic.sorts import REAL, Fun
from verify.logic.terms import Var
from verify.outcomes.results import Sharpening
from verify.runner.constants import sharpen
from verify.runner.holes import search as module
from verify.runner.loading import load
from verify.runner.sharpening import sharpen_entry

# Far more than any of these claims needs, so that a busy machine changes no result.
SECONDS = 120


def sharpened(source: str) -> Sharpening:
    (entry,) = parse_claims(source)
    return sharpen(entry.claim, Deadline.after(SECONDS), ())


@pytest.mark.slow
def test_one_gradient_step_improves_to_a_sixth():
    result = sharpened(
        "real L\nvector x\nfunction f: smooth(L), convex\nassume L > 0\nlet best = argmin(f)\n"
        "claim rate: f(x - grad(f, x)/L) - f(best) <= L/2*norm(x - best)^2"
    )
    assert (result.factor, bool(result.attained), result.unneeded) == (Fraction(1, 3), True, ())

    assert "convex(f)" in result.note  # L/2 holds without convexity, and L/6 does not


def test_lemma_13_is_tight():
    result = sharpen(load([]).entries["lemma-13"].standing, Deadline.after(SECONDS), ())
    assert (result.factor, bool(result.attained)) == (1, True)


@pytest.mark.slow
def test_lemma_15_does_not_need_a_step_below_one():
    result = sharpen(load([]).entries["lemma-15"].standing, Deadline.after(SECONDS), ())
    assert "eta < 1" in result.unneeded


@pytest.mark.slow
def test_the_links_of_a_chain_count_separately():
    result = sharpened("real t\nassume 0 < t < 3\nclaim c: t/(1 + t)^2 <= 1")
    assert result.attained
    assert (result.factor, result.unneeded) == (Fraction(1, 4), ("t < 3",))


def test_of_two_assumptions_that_can_replace_each_other_only_one_is_unneeded():
    result = sharpened("real x\nassume x >= 0 and 2*x >= 0\nclaim c: abs(x) <= x")
    assert result.unneeded == ("2*x >= 0",)


def test_a_false_claim_gets_a_factor_above_one():
    result = sharpened("real x, y\nassume x > 0\nclaim c: x^2 + y^2 >= 4*x*y")
    assert (result.factor, bool(result.attained), result.unneeded) == (2, True, ())
    assert "does not hold" in result.note


def test_an_irrational_constant_gets_a_close_factor_that_is_not_attained():
    result = sharpened("real x, y\nclaim c: x^2 + 2*x*y - y^2 <= 2*(x^2 + y^2)")
    assert Fraction(1, 2) < result.factor**2 < Fraction(1001, 2000)
    assert not result.attained


def test_a_supremum_that_is_only_approached_is_not_attained(monkeypatch):
    monkeypatch.setattr(module, "ATTAINING_SECONDS", 0.5)
    result = sharpened("real x\nclaim c: x^2/(1 + x^2) <= 2")
    assert (result.factor, bool(result.attained)) == (Fraction(1, 2), False)


def test_a_factor_may_be_negative():
    assert sharpened("real x\nclaim c: -2*x^2 <= x^2").factor == -2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bound", "reason"),
    [
        ("1 <= x^2", "right = 0"),
        ("abs(x) <= x^2", "exceeds"),
        ("1/x <= 1", "undefined"),
        ("-x^2 <= 0", "positive right side"),
    ],
)
def test_where_no_factor_is_least_the_note_says_why(bound, reason):
    result = sharpened(f"real x\nclaim c: {bound}")
    assert (result.factor, result.sharper, result.attained) == (None, None, None)
    assert reason in result.note


@pytest.mark.parametrize("conclusion", ["x == x", "x < x + 1", "0 <= x^2 <= x^2 + 1"])
def test_another_shape_is_refused(conclusion):
    with pytest.raises(InputError, match="left <= right"):
        sharpened(f"real x\nclaim c: {conclusion}")


def test_a_claim_that_the_search_cannot_read_gets_no_answer():
    h, x = Var("h", Fun(REAL, REAL)), Var("x", REAL)
    result = sharpen(Claim((h, x), (), h(x) <= abs(h(x))), Deadline.after(SECONDS), ())
    assert result.factor is None
    assert "does not cover" in result.note


@pytest.mark.parametrize("id", ["theorem-1", "eq-1"])
def test_a_whole_theorem_is_refused_under_each_of_its_names(id):
    section = Section("A")
    with section.theorem(1, "A sum of ones") as p:
        T = p.integer("T", at_least=1)
        p.states(1, total(1, T, lambda k: 1) <= 2 * T)
    with pytest.raises(InputError, match="whole theorem"):
        sharpen_entry(load([section]), id, SECONDS)
