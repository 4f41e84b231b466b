"""The links of written proofs. The line of each relation sign ends with its answer."""

import re
from functools import cache
from pathlib import Path
from time import process_time

import pytest

import verify
from tests.soundness.lengths import LONG
from verify.deadline import Deadline
from verify.kernel.theorem import label
from verify.language.reader import parse_claims
from verify.language.tex.reading import read_paper
from verify.outcomes.explaining import explanation
from verify.prove.search import prove, prove_plainly
from verify.refute import find_instance, refute
from verify.runner.loading import load
from verify.witness.evaluation import check
from verify.witness.verdicts import Proof

FOLDER = Path(__file__).parents[1] / "claims" / "notes"
NOTES = {path.stem: path for path in FOLDER.glob("*.tex")}
NOTES |= {path.parent.name: path for path in FOLDER.glob("*/main.tex")}
# The others take minutes, and are left to `make soundness`.
IN_EVERY_RUN = {"momentum", *(path.parent.name for path in FOLDER.glob("*/main.tex"))}
BEYOND_THE_SEARCH = {("momentum", 47)}
SECONDS = 120

PLAIN = {
    "an assumed update": ("nesterov-step", 45),
    "a sequence that names a formula": ("extragradient", 35),
    "a conditional second moment": ("sgd-step", 55),
    "an expectation in an inner product": ("sgd-step", 80),
    "the mean of a batch": ("minibatch", 56),
    "the variance of a batch": ("minibatch", 58),
    "an equation between expected vectors": ("nonconvex-sgd", 34),
    "an expectation inside another": ("nonconvex-sgd", 38),
    "the mean at a drawn index": ("finite-sum", 22),
    "a mean that stays unknown": ("weighted-mean", 39),
    "a mean length": ("weighted-mean", 38),
    "a sum inside an expectation": ("nonconvex-sgd", 55),
    "a telescoping sum of means": ("nonconvex-sgd", 57),
    "sums over shifted ranges": ("momentum", 46),
    "a sum inside an inner product": ("extragradient", 62),
    "a sum of vectors": ("extragradient", 68),
    "a weight that grows with the steps": ("gd-rate", 94),
    "an unrolled recurrence": ("inexact", 57),
    "an assumed starting value": ("momentum", 42),
    "a geometric sum from its other end": ("inexact", 58),
    "a power below an exponential": ("contraction", 47),
    "the triangle inequality": ("finite-sum", 67),
    "inverse squares": ("online", 43),
}


@cache
def links(note):
    entries = read_paper(NOTES[note]).entries
    return {e.location.line: e for e in entries if Path(e.location.file) == NOTES[note]}


def claim(note, line):
    return links(note)[line].claim


def offer(note, *lines):
    entries = [links(note)[line] for line in lines]
    return lambda: [(e.claim, label(e.id, prove(e.claim, [], soon()))) for e in entries]


def soon():
    return Deadline.after(SECONDS, process_time)


@pytest.mark.slow
@pytest.mark.parametrize("kind", PLAIN)
def test_a_step_of_a_usual_kind_needs_no_induction(kind):
    own = claim(*PLAIN[kind])
    proof = Proof(own, prove_plainly(own, soon()), find_instance(own, soon()))
    assert not proof.theorem.hypotheses


def test_a_sum_is_explained_by_its_terms():
    own = claim("projected-subgradient", 86)
    words = [line.words for line in explanation(own, prove_plainly(own, soon()), None)]
    assert "Add up, for k from 1 to N," in words


def test_a_vector_that_a_coin_keeps_and_scales_is_unbiased():
    text = "real p\nvector v\nassume 0 < p < 1\nrandom c: bernoulli(p)\nclaim a: E(c*v/p) == v"
    assert prove_plainly(parse_claims(text)[0].claim, soon())


def test_a_wrong_step_after_assumed_updates_is_refuted_by_sampling():
    own = claim("nesterov-step", 59)
    assert check(own, refute(own, soon(), quick=True)).status == "fails"


def test_a_theorem_follows_from_a_link_that_declares_a_step_in_vain():
    theorem = prove(claim("nesterov-step", 75), [], soon(), None, offer("nesterov-step", 92))
    assert links("nesterov-step")[92].id in theorem.lemmas


@pytest.mark.slow
def test_a_corollary_puts_its_step_size_into_a_chain():
    chain = offer("nonconvex-sgd", 55, 56, 57, 58)
    theorem = prove(claim("nonconvex-sgd", 66), [], soon(), None, chain)
    assert links("nonconvex-sgd")[56].id in theorem.lemmas


def test_a_link_about_one_step_serves_for_every_step():
    lemma = offer("projected-subgradient", 54)()
    theorem = prove(claim("projected-subgradient", 78), lemma, soon())
    assert "l-step" in theorem.lemmas


def test_a_hint_is_not_asked_for_while_plain_attempts_suffice():
    assert prove(claim("gd-rate", 60), [], soon(), None, lambda: pytest.fail("asked for hints"))


@pytest.mark.parametrize("update", ["x[k+1] == x[k+1]/2 + x[k]/4", "x[k] == 2*x[k+1]"])
def test_an_equation_that_needs_its_own_result_or_a_later_one_stays_a_fact(update):
    run = verify.check(
        verify.claims(f"""
        integer T, t
        vector x[k] for k in 0..T
        assume {update} for k in 0..T-1
        assume 0 <= t < T
        claim halved: norm(x[t+1])^2 == norm(x[t])^2/4
        """)
    )
    assert [outcome.verdict for outcome in run.outcomes] == ["proved"]


@pytest.mark.slow
@pytest.mark.parametrize("note", sorted(NOTES if LONG else IN_EVERY_RUN))
def test_each_link_of_a_note_gets_its_answer(note):
    wrong = []
    lines = {id: entry.location.line for id, entry in load([NOTES[note]]).entries.items()}
    within_reach = [id for id, line in lines.items() if (note, line) not in BEYOND_THE_SEARCH]
    for outcome in verify.check(NOTES[note], only=within_reach, fresh=True).outcomes:
        place = outcome.location
        typed = Path(place.file).read_text().split("\n")[place.line - 1]
        answer = re.search(r"% answer: (\w+)", typed)[1]
        if outcome.verdict != answer or (outcome.verdict == "proved" and not outcome.passed):
            wrong.append((place.line, answer, outcome.verdict))
    assert not wrong
