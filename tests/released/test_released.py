"""The folders and reports here are as commit 2c704be wrote them. Never renew them."""

import json
import shutil
from pathlib import Path

import pytest

from verify.deadline import Deadline
from verify.runner.library import Library
from verify.runner.loading import load
from verify.runner.tasks import Task

HERE = Path(__file__).parent
RELEASED = {e["id"]: e for e in json.loads((HERE / "report.json").read_text())["entries"]}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "project", tmp_path / "project"))


def test_the_verdicts_are_those_that_the_release_gave(project, cli):
    assert cli("check", ".", "--json").verdicts == {
        id: entry["verdict"] for id, entry in RELEASED.items()
    }


@pytest.mark.parametrize("id", [id for id in RELEASED if id != "too_much"])
def test_each_stored_proof_replays_without_any_search(project, id):
    library = Library(load([Path()]))
    entry = library.paper[id]
    assert library.replayed(entry, entry.standing, library.stored(Task(id)), Deadline.after(60))


@pytest.mark.parametrize("id", ["tie", "product", "fine"])
def test_a_proof_replays_that_asked_mpmath_about_a_tie_or_a_fine_difference(id):
    library = Library(load([HERE / "ties"]))
    entry = library.paper[id]
    proved = library.replayed(entry, entry.standing, library.stored(Task(id)), Deadline.after(60))
    assert "mpmath" in proved.theorem.relies_on


@pytest.mark.slow
def test_the_old_report_can_be_compared_with_a_new_one(project, cli):
    cli("report", ".", "--out", "new")
    assert cli("diff", str(HERE / "report.json"), "new/report.json").status == 0


def test_a_statement_about_a_map_is_unchanged_although_it_is_now_an_operator(cli, tmp_path):
    (new := tmp_path / "new.json").write_text(cli("check", HERE / "maps", "--json").out, "utf-8")
    assert cli("diff", HERE / "maps/report.json", new).out == "No changes.\n"
