"""The refuter on claims with known answers. The kernel's verdicts check each witness again."""

import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import clarabel
import pytest

from verify.deadline import Deadline
from verify.language.reader import parse_claims, read_claims
from verify.logic.claims import Claim
from verify.logic.sorts import REAL, VEC, Fun
from verify.logic.terms import Lam, Var
from verify.logic.vocabulary.arithmetic import ZERO, dot, norm
from verify.logic.vocabulary.functions import convex, grad, smooth
from verify.logic.vocabulary.logic import forall
from verify.refute import find_instance, refute
from verify.witness.evaluation import Formula, Interpolant, Law, Witness, check
from verify.witness.verdicts import Refutation, Undefinedness

ROOT = Path(__file__).parents[2]
# Far more than any of these claims needs, so that a busy machine changes no result.
SECONDS = 120

GRADIENT_STEPS = """
real L
vector x0
function f: convex, smooth(L)
assume L > 0
let x[0] = x0
let x[k+1] = x[k] - grad(f, x[k])/L for k in 0..{steps} - 1
claim rate: f(x[{steps}]) - f(argmin(f)) <= {factor}*L/(4*{steps} + 2)*norm(x0 - argmin(f))^2
"""


def known(*files: str) -> pytest.MarkDecorator:
    entries = [e for name in files for e in read_claims(ROOT / "tests/claims" / f"{name}.claims")]
    return pytest.mark.parametrize("claim", [e.claim for e in entries], ids=[e.id for e in entries])


def read(text: str) -> Claim:
    (entry,) = parse_claims(text)
    return entry.claim


def values(text: str, **options: object) -> dict[str, object]:
    witness = refute(read(text), Deadline.after(SECONDS), **options)
    return {variable.name: value for variable, value in witness.values.items()}


@known("methods/false", "margins/false")
@pytest.mark.slow
def test_false_claims_are_refuted(claim):
    witness = refute(claim, Deadline.after(SECONDS))
    assert isinstance(witness, Witness)
    assert Refutation(claim, witness).link is not None


@pytest.mark.slow
@known("margins/undefined")
def test_undefined_claims_get_a_point_outside_the_domain(claim):
    witness = refute(claim, Deadline.after(SECONDS))
    assert isinstance(witness, Witness)
    assert Undefinedness(claim, witness).condition is not None


@pytest.mark.slow
@known("literature/true", "traps/true")
def test_true_claims_have_an_instance_and_no_quick_witness(claim):
    assert check(claim, find_instance(claim, Deadline.after(SECONDS))).met
    assert refute(claim, Deadline.after(SECONDS), quick=True) is None


@pytest.mark.slow
@known("traps/vacuous")
def test_contradictory_assumptions_have_no_instance(claim):
    assert find_instance(claim, Deadline.after(0.5)) is None


@pytest.mark.slow
def test_the_solvers_offer_nothing_against_a_tight_bound():
    assert refute(read(GRADIENT_STEPS.format(steps=1, factor=1)), Deadline.after(2)) is None


def test_a_witness_has_one_dimension_a_formula_and_small_numbers_where_that_will_do():
    found = values(GRADIENT_STEPS.format(steps=1, factor=0.999999))
    assert isinstance(found["f"], Formula)
    assert found["L"] == 1
    assert len(found["x0"]) == 1
    assert abs(found["x0"][0].numerator) + found["x0"][0].denominator < 10


def test_a_witness_is_data_where_no_formula_is_tried_that_fits():
    found = values(
        "vector x\nfunction f: smooth(1)\nassume grad(f, x) == 0\nclaim c: f(x) == f(argmin(f))"
    )
    assert isinstance(found["f"], Interpolant)


def test_the_search_goes_on_quietly_after_a_panic_of_the_solver(monkeypatch, capfd):
    class PanicException(BaseException):
        pass

    solver, panics = clarabel.DefaultSolver, []

    def panic_once(*problem):
        if not panics:
            panics.append(problem)
            os.write(2, b"thread panicked")
            raise PanicException("Eigval error")
        return solver(*problem)

    monkeypatch.setattr(clarabel, "DefaultSolver", panic_once)
    text = "real L\nvector x\nfunction f: smooth(L)\nassume grad(f, x) == 0\n"
    found = values(text + "claim c: f(x) == f(argmin(f))")
    assert panics and isinstance(found["f"], Interpolant)
    os.write(2, b"later")
    assert capfd.readouterr().err == "later"


def test_a_random_vector_gets_a_finite_law():
    found = values("random g: mean(0), variance(1)\nclaim c: E(norm(g)) <= 0.9")
    assert isinstance(found["g"], Law)
    assert sum(weight * point[0] for point, weight in found["g"].atoms) == 0


@pytest.mark.slow
def test_a_law_gets_more_than_two_atoms_where_it_must():
    text = "vector a, b\nrandom g: mean(0)\n"
    text += "assume E(dot(a, g)*dot(b, g)) == 0 and E(dot(a, g)^2) > 0\n"
    assert len(values(text + "claim c: E(dot(b, g)^2) <= 0")["g"].atoms) == 3


def test_the_zero_of_a_divisor_is_found_without_a_solver():
    assert values("real x\nclaim c: 1/(101*x - 37)^2 > 0", quick=True) == {"x": Fraction(37, 101)}


def test_the_gradient_of_a_function_that_is_written_out():
    f, x, w, a = Var("f", Fun(VEC, REAL)), Var("x", VEC), Var("w", VEC), Var("a", VEC)
    cost = Lam(w, norm(w) ** 2 / 2 + f(w - a) - dot(a, w) / 4)
    step = x - Fraction(101, 150) * grad(cost, x)  # 1% past 2/(1 + 2)
    claim = Claim(
        (f, x, a), (convex(f), smooth(f, 1), grad(cost, ZERO) == 0), 3 * norm(step) <= norm(x)
    )
    assert Refutation(claim, refute(claim, Deadline.after(SECONDS))).link is claim.conclusion


def test_a_claim_always_gets_the_same_witness():
    text = "real x, y\nclaim c: exp(x) + y^2 >= 1.01*(1 + x) + 0.1*x*y"
    assert values(text) == values(text)


def test_nothing_is_tried_after_the_deadline():
    assert refute(read("real x\nclaim c: x > 0"), Deadline.after(0)) is None


def test_claims_with_binders_are_left_to_the_tester():
    x, h = Var("x", REAL), Var("h", Fun(REAL, REAL))
    assert refute(Claim((h,), (), forall(x, h(x) > 0)), Deadline.after(SECONDS)) is None
    assert refute(Claim((), (), forall(x, x > 0)), Deadline.after(SECONDS)) is None


def test_the_quick_stage_and_a_usual_instance_import_no_solver():
    script = f"""
import sys
sys.setrecursionlimit(10_000)
from verify.language.reader import parse_claims
from verify.deadline import Deadline
from verify.refute import find_instance, refute
(entry,) = parse_claims({GRADIENT_STEPS.format(steps=100, factor=1)!r})
print(find_instance(entry.claim, Deadline.after(60)) is not None)
print(refute(entry.claim, Deadline.after(60), quick=True))
print(sorted({{"numpy", "scipy", "clarabel", "z3", "sympy"}} & set(sys.modules)))
"""
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True
    )
    assert result.stdout.split() == ["True", "None", "[]"], result.stderr
