import os

import pytest

from verify import REAL, Derivation, InputError, exp, lemma, variables
from verify.derive.run import derive
from verify.kernel.errors import KernelError
from verify.logic.claims import Claim
from verify.store import lemmas, proofs
from verify.theory import __main__ as compiler, sums

LEMMAS = {lemma.name: lemma for lemma in compiler.everything()}
# Deriving all of them again takes minutes, so the quick run takes a spread.
DERIVED = list(LEMMAS)[:: 1 if os.environ.get("VERIFY_LONG") else 12]


def test_the_library_is_compiled_from_the_theory_as_it_stands():
    assert lemmas.INDEX.read_text() == compiler.index(), "run python -m verify.theory"
    assert [name for name, lemma in LEMMAS.items() if not lemma.is_stored] == []
    assert set(lemmas.FOLDER.iterdir()) == {lemmas.INDEX, *map(lemmas.path, LEMMAS)}


def test_every_lemma_has_a_title():
    assert [name for name, lemma in LEMMAS.items() if not lemma.title] == []


@pytest.mark.parametrize("name", DERIVED)
@pytest.mark.slow
def test_the_derivation_still_proves_the_lemma(name):
    theorem = LEMMAS[name].derive()
    assert theorem.conclusion is LEMMAS[name].statement
    assert not theorem.hypotheses


def test_a_lemma_cannot_be_used_before_it_is_proved():
    with lemmas.using(lemmas.shipped().before(sums.telescope.name)):
        assert lemmas.in_use().get("sums.telescope") is None
        assert lemmas.in_use().get("reals.triangle") is not None
        with pytest.raises(KernelError, match="used before it is proved"):
            sums.telescope._load_or_derive()


def test_a_lemma_of_a_paper_becomes_part_of_the_proof_that_uses_it():
    a, b = variables("a b", REAL)

    @lemma([a], given=[a >= 0], then=exp(a) >= 1)
    def grows(p: Derivation) -> None:
        """The exponential of a number that is not negative is at least 1."""

    claim = Claim((b,), (), exp(b**2) >= 1)
    theorem = derive(lambda p: p.qed([grows(b**2)]), claim, pytest.fail).theorem
    assert not any("grows" in name for name in theorem.lemmas)
    assert lemmas.replay(proofs.dump(theorem)).conclusion is theorem.conclusion


def test_a_lemma_of_a_paper_cannot_prove_itself():
    (a,) = variables("a", REAL)

    @lemma([a], then=exp(a) >= 1)
    def circular(p: Derivation) -> None:
        """This is false below 0."""
        p.qed([circular(a)])

    with pytest.raises(InputError, match="circular is used in its own proof"):
        assert circular.theorem
