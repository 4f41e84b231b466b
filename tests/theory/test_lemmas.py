import os

import pytest

from verify import theory
from verify.derive.library import lemmas

LEMMAS = {lemma.name: lemma for lemma in lemmas()}
# Deriving all of them again takes minutes, so the quick run takes a spread.
DERIVED = list(LEMMAS)[:: 1 if os.environ.get("VERIFY_LONG") else 12]


def test_every_lemma_has_a_stored_proof_and_no_other_proof_is_stored():
    assert [name for name, lemma in LEMMAS.items() if not lemma.is_stored] == []
    assert set(theory.FOLDER.iterdir()) == {theory.path(name) for name in LEMMAS}


def test_every_lemma_has_a_title():
    assert [name for name, lemma in LEMMAS.items() if not lemma.title] == []


@pytest.mark.parametrize("name", DERIVED)
def test_the_derivation_still_proves_the_lemma(name):
    theorem = LEMMAS[name].derive()
    assert theorem.conclusion is LEMMAS[name].statement
    assert not theorem.hypotheses
