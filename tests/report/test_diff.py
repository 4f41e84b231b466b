import json

import pytest

from verify.logic.errors import InputError
from verify.report import diff


def entry(verdict="proved", passed=True, **more):
    return {"id": "a", "verdict": verdict, "passed": passed, "statement": "claim: 1 < 2", **more}


def erratum(repair):
    return entry("refuted", repair={"verdict": repair, "statement": "claim: 0 < 1"})


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "report.json").write_text(json.dumps(data))
        return diff.read(tmp_path / "report.json")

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
        ([entry(statement="a")], [entry(statement="b", added_hypotheses=["x > 0"])]),
    ],
)
def test_weaker_in_one_direction_only(read, strong, weak):
    strong, weak = (read({"format": 1, "entries": entries}) for entries in (strong, weak))
    assert any(change.weaker for change in diff.changes(strong, weak))
    assert {change.weaker for change in diff.changes(weak, strong)} == {False}


def test_a_changed_statement_is_shown(read):
    old, new = (read({"format": 1, "entries": [entry(statement=s)]}) for s in ("x\na", "x\nb"))
    assert diff.changes(old, new) == [diff.Change("a", "statement", False, ("- a", "+ b"))]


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
