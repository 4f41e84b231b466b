"""The search on whole theorems whose answers are known."""

import re
from functools import cache
from pathlib import Path

import pytest

from verify.deadline import Deadline
from verify.kernel.theorem import label
from verify.language.reader import parse_claims, read_claims
from verify.prove.search import prove, prove_vacuous
from verify.refute import find_instance, refute
from verify.witness.evaluation import check
from verify.witness.verdicts import Proof, Vacuity

pytestmark = pytest.mark.slow

FOLDER = Path(__file__).parents[1] / "claims" / "theorems"
# One for each way in which a potential or a step is found. All of `wider` would take minutes.
OF_THE_WIDER = [
    "halpern",
    "heavy-ball",
    "gd-gradient-norm",
    "past-extragradient-linear",
    "error-feedback-21",
    "unbiased-compression",
    "sgd-tuned-nonconvex",
    "line-search",
    "radius",
    "steps-for-accuracy",
    "proximal-point-strong",
    "difference-of-convex",
    "stability",
    "restarts",
    "ftrl",
    "weighted-recurrence",
    "argmin-step",
    "convolution",
    "heterogeneous",
    "projected-strong",
    "estimate-sequence",
    "moving-average",
    "dynamic-regret",
    "sgd-log-average",
]
FILES = ("true", "further", "false", "undefined", "vacuous")
SECONDS = 240


def theorems(*files):
    """Their names, found without the reader so that collecting the tests is quick."""
    text = "\n".join((FOLDER / f"{file}.claims").read_text() for file in files)
    return re.findall(r"^claim ([\w-]+)[ :]", text, re.MULTILINE)


@cache
def entries():
    blocks = (FOLDER / "wider.claims").read_text().split("\n\n")
    wider = (parse_claims(block) for block in blocks if block.split()[1] in OF_THE_WIDER)
    files = (read_claims(FOLDER / f"{name}.claims") for name in FILES)
    return {entry.id: entry for read in (*files, *wider) for entry in read}


@cache
def proved(id):
    entry = entries()[id]
    lemmas = [(entries()[used].claim, label(used, proved(used))) for used in entry.uses]
    return prove(entry.claim, lemmas, Deadline.after(SECONDS))


def test_every_theorem_of_the_files_has_its_test():
    assert {id for id in entries() if "." not in id} == {*theorems(*FILES), *OF_THE_WIDER}


@pytest.mark.parametrize("id", [*theorems("true", "further"), *OF_THE_WIDER])
def test_a_true_theorem_is_proved_and_has_an_instance(id):
    claim = entries()[id].claim
    proof = Proof(claim, proved(id), find_instance(claim, Deadline.after(SECONDS)))
    assert not proof.theorem.hypotheses


@pytest.mark.parametrize(
    ("id", "status"),
    [(id, "fails") for id in theorems("false")]
    + [(id, "undefined") for id in theorems("undefined")],
)
def test_a_wrong_theorem_has_a_witness(id, status):
    claim = entries()[id].claim
    assert check(claim, refute(claim, Deadline.after(SECONDS))).status == status


def test_a_sum_over_a_table_follows_its_one_new_entry():
    (entry,) = parse_claims(
        "integer n, T\nassume n >= 1 and T >= 0\nlet w[0, j] = 0 for j in 1..n\n"
        "let w[k+1, j] = if(j == n, w[k, j] + 1, w[k, j]) for k in 0..T-1 for j in 1..n\n"
        "claim c: sum(w[T, j] for j in 1..n) == T"
    )
    assert prove(entry.claim, (), Deadline.after(SECONDS))


@pytest.mark.parametrize("id", theorems("vacuous"))
def test_assumptions_that_no_run_meets_are_shown_to_clash(id):
    claim = entries()[id].claim
    assert Vacuity(claim, prove_vacuous(claim, Deadline.after(SECONDS))).claim is claim
