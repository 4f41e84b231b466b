"""A tight bound is not proved once tightened by one part in 10⁹, and is refuted at 1%."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from time import process_time

import pytest

from tests.soundness.lengths import LONG
from verify.certificates.witnesses import from_example
from verify.kernel.verdicts import Refutation
from verify.language.errors import InputError
from verify.language.terms import Op
from verify.models import tester
from verify.runner.library import Library, opened
from verify.runner.loading import load
from verify.runner.stack import with_deep_stack
from verify.search.deadline import Deadline
from verify.search.prove import prove
from verify.search.refute import refute

HAIR, PERCENT = Fraction(1, 10**9), Fraction(1, 100)
# Of processor time. A search that must fail uses all it is given; one that must succeed, far less.
FAILING_SECONDS, AMPLE_SECONDS = 3 if LONG else 0.2, 60

PAPER = load([])
EXAMPLES = load([Path(__file__).parents[2] / "docs" / "examples"])
ATTAINED = [id for id, entry in PAPER.entries.items() if "attains" in entry.examples]
# These are tight too, but carry no example of it.
UNMARKED = ["lemma-3", "lemma-13", "theorem-17", "theorem-44"]
TIGHT = dict.fromkeys((*ATTAINED, *UNMARKED), PAPER) | dict.fromkeys(EXAMPLES.entries, EXAMPLES)


def after(seconds):
    return Deadline.after(seconds, process_time)


def tightened(claim, part):
    match claim.conclusion:
        case Op("le", (low, high)) | Op("ge", (high, low)):
            return replace(claim, conclusion=low <= (1 - part) * high)
    raise ValueError(f"{claim.conclusion} is no bound")


@pytest.fixture(scope="module")
def libraries():
    return {paper: Library(paper) for paper in (PAPER, EXAMPLES)}


@pytest.mark.parametrize("id", TIGHT)
def test_the_search_does_not_prove_it_a_hair_tighter(id, libraries):
    """The true bound, which has to be proved, is offered as a lemma."""
    claim, theorem = with_deep_stack(lambda: libraries[TIGHT[id]].cited(id, after(AMPLE_SECONDS)))
    assert prove(tightened(claim, HAIR), [(claim, theorem)], after(FAILING_SECONDS)) is None


@pytest.mark.parametrize("id", ATTAINED if LONG else ATTAINED[:1])
def test_the_written_derivation_does_not_prove_it_a_hair_tighter(id, libraries):
    entry = replace(PAPER[id], claim=tightened(PAPER[id].standing, HAIR), erratum=None)
    with suppress(InputError):
        proved = with_deep_stack(lambda: libraries[PAPER].derived(entry, after(AMPLE_SECONDS)))
        assert proved is None


@pytest.mark.parametrize("part", [HAIR, PERCENT], ids=["hair", "percent"])
@pytest.mark.parametrize("id", ATTAINED)
def test_the_attaining_instance_refutes_it_tighter(id, part, libraries):
    values = dict(PAPER[id].examples["attains"])
    cited = [libraries[PAPER].cited(str(u), after(AMPLE_SECONDS)) for u in values.pop("using", ())]
    claim = tightened(PAPER[id].standing, part)
    refutation = Refutation(claim, from_example(claim, values), [opened(*c) for c in cited])
    assert refutation.link is claim.conclusion


@pytest.mark.parametrize("id", TIGHT)
def test_the_search_refutes_it_a_percent_tighter_with_no_hint(id):
    claim = tightened(TIGHT[id][id].standing, PERCENT)
    witness = refute(claim, after(AMPLE_SECONDS)) or tester.test(claim, examples=1000).witness
    assert witness is not None
    Refutation(claim, witness)
