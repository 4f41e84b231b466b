"""The bundled paper is complete: nothing is left out, doubled or quietly unchecked."""

from collections import Counter

import pytest

from verify.logic.claims import Entry
from verify.runner.loading import load

RESULTS = [3, *range(5, 12), *range(13, 73)]
EQUATIONS = range(10, 312)
BLANKS = [24, 74, 210, 214]
# The appendix has about 30 numbers that are blank or only define something.
MAX_UNCHECKED = 32


@pytest.fixture(scope="module")
def entries() -> list[Entry]:
    return list(load([]).entries.values())


def number(entry: Entry) -> int:
    return int(entry.id.rpartition("-")[2])


def equations(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.kind in ("step", "definition", "blank")]


def test_every_result_is_stated_once(entries):
    results = [entry for entry in entries if entry.kind == "result"]
    assert Counter(map(number, results)) == Counter(RESULTS)
    assert all(entry.standing is not None for entry in results)


def test_every_equation_appears_once(entries):
    assert Counter(map(number, equations(entries))) == Counter(EQUATIONS)


def test_only_definitions_and_blanks_go_unchecked(entries):
    unchecked = [entry for entry in entries if entry.standing is None and not entry.same_as]
    assert {entry.kind for entry in unchecked} == {"definition", "blank"}
    assert [number(entry) for entry in unchecked if entry.kind == "blank"] == BLANKS
    assert len(unchecked) <= MAX_UNCHECKED


def test_sections_come_in_the_order_of_the_paper(entries):
    letters = [entry.section[0] for entry in sorted(equations(entries), key=number)]
    assert letters == sorted(letters)
    loaded = dict.fromkeys(entry.section[0] for entry in entries if entry.kind == "result")
    assert "".join(loaded) == "ABCDEFGHIK"  # section J states no result


def test_every_entry_has_a_title(entries):
    assert [entry.id for entry in entries if not entry.title] == []


def test_every_repair_changes_something(entries):
    for entry in entries:
        if entry.erratum and entry.claim:
            printed, repair = entry.claim, entry.erratum.repair
            assumes_more = len(repair.assumptions) > len(printed.assumptions)
            assert assumes_more or repair.conclusion is not printed.conclusion, entry.id
