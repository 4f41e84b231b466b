import pytest

from tests.models.false_neighbours import refuted_neighbour
from verify.language.reader import parse_claims
from verify.models.neighbours import neighbours


def claim(text):
    return parse_claims(text.replace("; ", "\n"))[0].claim


def test_each_kind_of_change_is_made():
    original = claim("real a; assume 1 <= a <= 2; claim c: a <= a^2")
    shown = {
        (each.change, repr(each.claim.conclusion), len(each.claim.assumptions))
        for each in neighbours(original)
    }
    kept = len(original.assumptions)
    assert {
        ("reversed", "a >= a^2", kept),
        ("perturbed", "2*a <= a^2", kept),
        ("hypothesis dropped", "a <= a^2", 1),
    } <= shown


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("real a; claim c: a^2 >= 0", "reversed"),
        ("real a; claim c: (a + 1)^2 == a^2 + 2*a + 1", "perturbed"),
        ("vector x; assume norm(x) == 0; claim c: x == 0", "hypothesis dropped"),
    ],
)
def test_the_first_false_neighbour_is_found(text, change):
    assert refuted_neighbour(claim(text))[0].change == change


def test_a_check_that_cannot_fail_has_none():
    assert refuted_neighbour(claim("vector x; claim c: x == 0 or x != 0")) is None
