"""Whole claims, proved from their statements alone."""

import subprocess
import sys
from pathlib import Path
from time import process_time

import pytest

from verify.deadline import Deadline
from verify.kernel import theorem as kernel
from verify.kernel.obligation import obligation
from verify.language.reader import read_claims
from verify.logic.claims import Claim
from verify.logic.sorts import REAL
from verify.logic.symbols import variables
from verify.prove.search import prove, prove_vacuous
from verify.store import proofs
from verify.store.lemmas import replay

FOLDER = Path(__file__).parents[1] / "claims" / "elementary"
TRUE, VACUOUS = (read_claims(FOLDER / f"{name}.claims") for name in ("true", "vacuous"))
x, y = variables("x y", REAL)


def within(seconds):
    return Deadline.after(seconds, process_time)


@pytest.mark.parametrize("entry", TRUE, ids=lambda entry: entry.id)
@pytest.mark.slow
def test_a_true_claim_is_proved(entry):
    theorem = prove(entry.claim, [], within(60))
    assert theorem.conclusion is obligation(entry.claim).formula
    assert not theorem.hypotheses


@pytest.mark.parametrize("entry", VACUOUS, ids=lambda entry: entry.id)
def test_contradictory_assumptions_are_found_out(entry):
    theorem = prove_vacuous(entry.claim, within(60))
    assert theorem.conclusion is obligation(entry.claim).absurd().formula


def test_a_conclusion_has_to_be_defined():
    assert prove(Claim((x,), (), 1 / x == 1 / x), [], within(5)) is None
    assert prove(Claim((x,), (x > 0,), 1 / x == 1 / x), [], within(5)) is not None


def test_assumptions_that_can_hold_are_not_vacuous():
    assert prove_vacuous(Claim((x, y), (x > 0, y > x), y > 0), within(5)) is None


def test_a_lemma_is_used_at_the_variables_of_the_same_name():
    # The lemma is assumed and false, so the claim can follow from nothing else.
    lemma = Claim((x,), (x > 0,), x > 1)
    assumed = kernel.assume(obligation(lemma).formula)
    theorem = prove(Claim((x, y), (x > 0, y > x), y > 1), [(lemma, assumed)], within(5))
    assert theorem.hypotheses == {assumed.conclusion}


def test_a_proof_survives_being_stored():
    claim = next(entry.claim for entry in TRUE if entry.id == "iteration-count")
    theorem = prove(claim, [], within(60))
    assert replay(proofs.dump(theorem), pytest.fail).conclusion is theorem.conclusion


@pytest.mark.slow
def test_an_easy_claim_loads_no_numerical_library():
    script = f"""
import sys
from pathlib import Path
from verify.language.reader import read_claims
from verify.deadline import Deadline
from verify.prove.search import prove
for entry in read_claims(Path({str(FOLDER / "true.claims")!r})):
    if entry.id in ("geometric-mean", "power-below-exp", "parity", "max-is-nonexpansive"):
        print(prove(entry.claim, [], Deadline.after(600)) is not None)
print(sorted(set(sys.modules) & {{"highspy", "numpy", "scipy", "sympy", "z3"}}))
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["True"] * 4 + ["[]"]
