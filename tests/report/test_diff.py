import json

import pytest

from verify.logic.errors import InputError
from verify.report import diff, reading


def entry(verdict="proved", passed=True, **more):
    return {"id": "a", "verdict": verdict, "passed": passed, "statement": "claim: 1 < 2", **more}


def erratum(repair):
    return entry("refuted", repair={"verdict": repair, "statement": "claim: 0 < 1"})


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "report.json").write_text(json.dumps(data))
        return reading.read(tmp_path / "report.json")

    return read


@pytest.mark.parametrize(
    ("strong", "weak"),
    [
        ([entry()], []),
        ([entry()], [entry("tested")]),
        ([entry()], [entry("cited")]),
        ([entry("tested")], [entry("unknown", False)]),
        ([entry("tested")], [entry(None)]),
        ([entry()], [entry(passed=False)]),
        ([entry("refuted", False)], [entry("unknown", False)]),
        ([entry()], [erratum("proved")]),
        ([erratum("proved")], [erratum("tested")]),
    ],
)
def test_weaker_in_one_direction_only(read, strong, weak):
    strong, weak = (read({"format": 1, "entries": entries}) for entries in (strong, weak))
    assert any(change.weaker for change in diff.changes(strong, weak))
    assert {change.weaker for change in diff.changes(weak, strong)} == {False}


def test_a_statement_that_cannot_be_compared_has_to_be_accepted(read):
    old, new = (read({"format": 1, "entries": [entry(statement=s)]}) for s in ("x\na", "x\nb"))
    (change,) = diff.changes(old, new)
    assert (change.weaker, change.detail[:2]) == (True, ("- a", "+ b"))
    assert not diff.changes(old, new, ["a"])[0].weaker
    with pytest.raises(InputError, match="neither report"):
        diff.changes(old, new, ["b"])


def test_a_new_entry_that_fails_is_a_failure(read):
    old, new = (read({"format": 1, "entries": e}) for e in ([], [entry("refuted", False)]))
    assert diff.changes(old, new, ["a"]) == [diff.Change("a", "new, refuted, fails", True)]


def test_a_test_that_passed_by_the_old_default_compares_clean(read):
    old, new = (read({"format": 1, "entries": [entry("tested", p)]}) for p in (True, False))
    assert diff.changes(old, new) == []


BEFORE = "real a, b\nassume a >= 1\nclaim c: 2*a*b <= 2*a^2 + b^2"


@pytest.mark.parametrize("only_text", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("2*a^2", "400*a^2", 1),
        ("2*a^2", "a^2", 0),
        ("2*a*b <= 2*a^2 + b^2", "a*b/500 <= a^2/4 + b^2/4", 1),
        ("a >= 1", "a >= 2", 1),
        ("a >= 1", "a > 0", 0),
        ("<=", "<", 0),
        ("2*a*b <= 2*a^2 + b^2", "b^2 + 2*a^2 - 2*a*b >= 0", 0),
        ("2*a*b <= 2*a^2 + b^2", "0 <= 0", 1),
        ("2*a*b <= 2*a^2 + b^2", "2*a*b <= 2*a*b", 1),
        ("b", "z", 0),
        ("assume", "real c\nassume c > 0\nassume", 0),
        ("assume", "real c\nassume c^2 < b\nassume", 1),
        ("real a, b", "real a\ninteger b", 1),
    ],
)
@pytest.mark.slow
def test_a_changed_statement_has_to_be_as_strong(
    cli, write, brief_refuter, old, new, status, only_text
):
    for name, text in {"old": BEFORE, "new": BEFORE.replace(old, new)}.items():
        data = json.loads(cli("check", write("a.claims", text), "--json").out)
        if only_text and name == "old":
            del data["terms"]
        write(f"{name}.json", json.dumps(data))
    assert cli("diff", "old.json", "new.json").status == status
    assert cli("diff", "old.json", "new.json", "--accept", "c").status == 0


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"format": 2}, "newer than format 1"),
        ([], "not the JSON"),
        ({"entries": []}, "not the JSON"),
        ({"format": 1, "entries": [{"id": "a"}]}, "not the JSON"),
        ({"format": 1, "entries": [entry("true")]}, "not the JSON"),
        ({"format": 1, "entries": [entry(), entry()]}, "not the JSON"),
    ],
)
def test_a_bad_report_is_a_clear_error(read, data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)
