"""The marks of a report are what an export covers."""

import os

import pytest

from verify.export import coverage, vocabulary
from verify.export.project import _Exporter, project
from verify.outcomes.results import Run
from verify.runner.checking import check_paper
from verify.runner.loading import load
from verify.runner.tasks import Settings
from verify.store import lemmas
from verify.store.terms import TermTable

CLAIMS = f"""
real a
claim plain: a^2 >= 0
claim citing using plain: a^2 + 1 > 0
claim wrong: a^2 >= a
claim simple: exp(1) < 3
claim nested: exp(sqrt(2)) < 4.12
claim above using nested: exp(sqrt(2)) < 4.12 + a^2
claim long: a^2 + 1e-700 > 0
claim vast: a^2 + 1e-2100 > 0
claim folded: a^2 + 0*1e-2100 >= 0
claim expanded: a^2 + 0.{"7" * 40}^60 > 0
"""


def _is_plain(theorem):
    (table := TermTable()).add(theorem.conclusion)
    return coverage._are_plain(table.rows)


@pytest.mark.slow
def test_only_an_entry_in_doubt_is_translated(engines, write, monkeypatch):
    translated = []

    def noting(paper, ids, *rest):
        translated.extend(ids)
        return project(paper, translated, *rest)

    monkeypatch.setattr(coverage, "project", noting)
    paper = load([write("a.claims", CLAIMS)])
    run = check_paper(paper, Settings(jobs=1))
    marked, exported = (
        coverage.covered(paper, run, 60),
        (*project(paper, paper.entries, run, 60).covered,),
    )
    assert marked == exported == ("plain", "citing", "simple", "long")
    assert " ".join(translated) == "wrong simple nested above long vast folded expanded"


@pytest.mark.slow
def test_a_general_lemma_is_covered_if_its_facts_are(write):
    """A mark takes this for granted. The quick run takes a spread of the lemmas."""
    exporter = _Exporter(load([write("a.claims", "claim c: 1 == 1")]), Run(()))
    names = [name for name in lemmas.shipped().order if name.startswith(lemmas.PREFIX)]
    theorems = map(lemmas.theorem, names[:: 1 if os.environ.get("VERIFY_LONG") else 25])
    plain = [t for t in theorems if all(map(vocabulary.fact, t.relies_on)) and _is_plain(t)]
    assert len(plain) > 5
    for theorem in plain:
        home, inner = exporter._home(theorem)
        assert home.lemma(inner)
