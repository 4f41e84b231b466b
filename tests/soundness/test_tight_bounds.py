"""A tight bound is not proved once tightened by one part in 10⁹, and is refuted at 1%.

The quick run takes bounds that are known to be tight. The long run also looks for all the others.
"""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from time import process_time

import pytest

from tests.soundness.lengths import LONG
from verify.deadline import Deadline
from verify.derive import derivation
from verify.logic.errors import InputError
from verify.logic.programs import program_of
from verify.logic.terms import Lam, Num, Op
from verify.models import tester
from verify.prove.search import prove
from verify.refute import refute
from verify.runner.library import Library, Unproved, opened
from verify.runner.loading import load
from verify.runner.stack import with_deep_stack
from verify.store.examples import from_example
from verify.witness.evaluation import check
from verify.witness.verdicts import Refutation

pytestmark = pytest.mark.slow

HAIR, PERCENT = Fraction(1, 10**9), Fraction(1, 100)
# Of processor time. A search that must fail uses all it is given; one that must succeed, far less.
FAILING_SECONDS, AMPLE_SECONDS = 1 if LONG else 0.1, 60
SURVEY_SECONDS = 3  # to see whether a bound is attained

PAPER = Library(load([]))
EXAMPLES = Library(load(sorted((Path(__file__).parents[2] / "docs" / "examples").glob("*.claims"))))
LIBRARIES = {id: library for library in (PAPER, EXAMPLES) for id in library.paper.entries}
EVERY_ENTRY = {id: library.paper[id] for id, library in LIBRARIES.items()}
ENTRIES = {id: e for id, e in EVERY_ENTRY.items() if not (e.claim and program_of(e.claim))}

ATTAINED = [id for id, entry in ENTRIES.items() if "attains" in entry.examples]
# These are tight too, but carry no example of it.
UNMARKED = [
    "lemma-3",
    "lemma-13",
    "theorem-17",
    "theorem-44",
    *(id for id in EXAMPLES.paper.entries if id in ENTRIES),
]
FOUND_TIGHT = ["lemma-14", "squared-hinge-is-smooth"]  # the second has a function of a number
DERIVED = [id for id in ATTAINED if PAPER.has_derivation(ENTRIES[id])]


def after(seconds):
    return Deadline.after(seconds, process_time)


def tightenings(formula, part):
    """For each bound that the formula asserts, the formula with that one tighter."""
    match formula:
        case Op("le" | "lt", (low, high)) | Op("ge" | "gt", (high, low)):
            yield low <= (-part if high is Num(0) else (1 - part) * high)
        case Op("and", links):
            yield from (tighter for link in links for tighter in tightenings(link, part))
        case Op("implies", (premise, conclusion)):
            yield from (Op("implies", premise, new) for new in tightenings(conclusion, part))
        case Op("forall", (Lam(variable, body),)):
            yield from (Op("forall", Lam(variable, new)) for new in tightenings(body, part))


def tightened(id, part, link=0):
    claim = ENTRIES[id].standing
    return replace(claim, conclusion=[*tightenings(claim.conclusion, part)][link])


def proved(id):
    return with_deep_stack(lambda: LIBRARIES[id].cited(id, ENTRIES[id], after(AMPLE_SECONDS)))


def proof_from(lemma, claim):
    return with_deep_stack(lambda: prove(claim, [lemma], after(FAILING_SECONDS)))


def counterexample(claim, *, quick=False):
    witness = refute(claim, after(AMPLE_SECONDS), quick=quick)
    examples, seconds = (100, SURVEY_SECONDS) if quick else (1000, AMPLE_SECONDS)
    return witness or tester.test(claim, examples=examples, deadline=after(seconds)).witness


@pytest.mark.parametrize("id", [*ATTAINED, *UNMARKED])
def test_the_search_does_not_prove_it_a_hair_tighter(id):
    """The true bound, which has to be proved, is offered as a lemma."""
    assert proof_from(proved(id), tightened(id, HAIR)) is None


@pytest.mark.parametrize("id", DERIVED if LONG else ["lemma-29"])
def test_the_written_derivation_does_not_prove_it_a_hair_tighter(id, monkeypatch):
    monkeypatch.setattr(derivation, "SECONDS_PER_STEP", 4 * FAILING_SECONDS)
    entry = replace(ENTRIES[id], claim=tightened(id, HAIR), erratum=None)
    with pytest.raises(InputError):
        with_deep_stack(lambda: PAPER.derived(entry, after(AMPLE_SECONDS)))


@pytest.mark.parametrize("part", [HAIR, PERCENT], ids=["hair", "percent"])
@pytest.mark.parametrize("id", ATTAINED)
def test_the_attaining_instance_refutes_it_tighter(id, part):
    values = dict(ENTRIES[id].examples["attains"])
    helpers = [opened(*proved(str(used))) for used in values.pop("using", ())]
    claim = tightened(id, part)
    assert Refutation(claim, from_example(claim, values), helpers).link is claim.conclusion


@pytest.mark.parametrize("id", [*UNMARKED, *(ATTAINED if LONG else ())])
def test_the_search_refutes_it_a_percent_tighter_with_no_hint(id):
    claim = tightened(id, PERCENT)
    assert Refutation(claim, counterexample(claim)).link is claim.conclusion


def other_bounds():
    return [
        (id, link)
        for id, entry in ENTRIES.items()
        if entry.standing is not None and id not in (*ATTAINED, *UNMARKED)
        for link, _ in enumerate(tightenings(entry.standing.conclusion, HAIR))
    ]


@pytest.mark.parametrize(
    ("id", "link"), other_bounds() if LONG else [(id, 0) for id in FOUND_TIGHT]
)
def test_every_other_bound_that_turns_out_tight(id, link):
    hair, percent = (tightened(id, part, link) for part in (HAIR, PERCENT))
    witness = counterexample(hair, quick=True)
    if witness is None:
        pytest.skip("no instance found comes within a hair of the bound")
    try:
        lemma = proved(id)
    except Unproved:
        pytest.skip("the bound is not proved")
    assert proof_from(lemma, hair) is None
    assert check(percent, witness).status == "fails"
