"""Engines that hang, die or lie, and stored files that are damaged, never give a false pass."""

import errno
import json
import os
import signal
import subprocess
import sys
import time
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest

from verify import refute
from verify.kernel import theorem as kernel
from verify.kernel.obligation import obligation
from verify.models import tester
from verify.prove import search as prove
from verify.witness.evaluation.values import Witness

pytestmark = pytest.mark.slow

CLAIMS = """
real x
claim holds: x^2 + 1 >= 2*x
claim fails: x^2 >= x
"""
EXPECTED = {"holds": "proved", "fails": "refuted"}


@pytest.fixture
def check(cli, write, brief_refuter):
    write("a.claims", CLAIMS)
    return lambda *flags: cli("check", "a.claims", "--json", "--jobs", 1, *flags)


@pytest.fixture
def no_search(monkeypatch):
    def forbid():
        for engine, name in ((prove, "prove"), (refute, "refute"), (refute, "find_instance")):
            monkeypatch.setattr(engine, name, die)

    return forbid


def die(*_, **__):
    os.kill(os.getpid(), signal.SIGKILL)


def hang(*_, **__):
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    time.sleep(600)


def stored():
    return {file.name: file.read_bytes() for file in Path("certificates").iterdir()}


def command(*words, flags=()):
    line = [sys.executable, *flags, "-m", "verify", *words]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A shell's background job ignores Ctrl-C, and would hand that down.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(line, text=True, start_new_session=True, preexec_fn=heed, **pipes)


def test_a_stuck_solver_is_stopped_and_the_other_claims_stand(check, monkeypatch):
    check("--store", "--only", "fails")
    monkeypatch.setattr(prove, "prove", hang)
    monkeypatch.setattr(tester, "test_entry", hang)
    run = check("--timeout", 2)
    assert run.verdicts == {"holds": "unknown", "fails": "refuted"}
    assert "proof search: stopped at the time limit" in run.entries["holds"]["tried"]


def test_a_stuck_prover_does_not_starve_the_refuter(check, monkeypatch):
    real = refute.refute
    monkeypatch.setattr("verify.runner.pool.GRACE_SECONDS", 0)
    monkeypatch.setattr(prove, "prove", hang)
    monkeypatch.setattr(refute, "refute", lambda c, d, quick: None if quick else real(c, d))
    assert check("--only", "fails", "--timeout", 5).verdicts == {"fails": "refuted"}


def test_a_proof_outlives_a_stuck_guard(cli, module, monkeypatch):
    monkeypatch.setattr(tester, "test_entry", hang)
    file = module("a.py", "paper.context().claim('one', sqrt(4) >= 0)")
    assert cli("check", file, "--json", "--timeout", 2).verdicts == {"one": "proved"}


def test_a_killed_worker_fails_its_claim_alone(check, monkeypatch):
    monkeypatch.setattr(prove, "prove", die)
    run = check()
    assert (run.status, run.verdicts) == (1, {"holds": "unknown", "fails": "refuted"})
    assert "the worker died (signal 9)" in run.entries["holds"]["faults"][0]


def test_only_the_kernel_gives_a_verdict(check, monkeypatch):
    monkeypatch.setattr(prove, "prove", lambda c, *_: kernel.assume(obligation(c).formula))
    monkeypatch.setattr(
        refute, "refute", lambda c, *_, **__: Witness({c.variables[0]: Fraction(5)})
    )
    assert check().verdicts == {"holds": "tested", "fails": "refuted"}
    assert check("--only", "holds", "--require", "proved").status == 1


def test_a_proof_without_an_instance_does_not_count(check, monkeypatch):
    monkeypatch.setattr(refute, "find_instance", lambda *_: None)
    monkeypatch.setattr(tester, "instance", lambda *_, **__: None)
    assert check("--only", "holds").verdicts == {"holds": "tested"}


def test_a_guard_that_disagrees_is_a_loud_failure(cli, module, monkeypatch):
    from dataclasses import replace

    real = tester.test_entry
    monkeypatch.setattr(tester, "test_entry", lambda *a, **k: replace(real(*a, **k), failure="no"))
    run = cli("check", module("a.py", "paper.context().claim('one', sqrt(4) >= 0)"))
    assert run.status == 1
    assert "the proof checks, but the property test fails" in run.out


def test_nothing_is_stored_unless_asked_and_then_no_search_is_needed(check, no_search):
    assert check().verdicts == EXPECTED
    assert not Path("certificates").exists()
    check("--store", "--only", "holds")
    assert list(stored()) == ["holds.json"]
    check("--store")
    first = stored()
    no_search()
    assert check("--store").verdicts == EXPECTED
    assert set(check("--fresh", "--store").verdicts.values()) == {"unknown"}
    assert stored() == first


def test_an_edited_statement_leaves_no_stale_verdict(check, write):
    check("--store")
    write("a.claims", "real x\nclaim holds: x^2 + 1 >= 3*x\nclaim fails: x^2 >= x - 1")
    assert check().verdicts == {"holds": "refuted", "fails": "proved"}


def test_a_recorded_search_is_repeated_once_the_statement_changes(check, write, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(prove, "prove", lambda *_: None)
        patch.setattr(refute, "refute", lambda *_, **__: None)
        check("--store", "--only", "holds")
    assert check().verdicts["holds"] == "tested"
    assert check("--fresh").verdicts["holds"] == "proved"
    write("a.claims", CLAIMS.replace("+ 1", "+ 2"))
    assert check().verdicts["holds"] == "proved"


def test_a_recorded_search_does_not_stand_in_for_a_longer_one(check, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(prove, "prove", lambda *_: None)
        patch.setattr(refute, "refute", lambda *_, **__: None)
        check("--store", "--only", "holds", "--timeout", 20)
    assert check("--timeout", 20).verdicts["holds"] == "tested"
    assert check("--timeout", 21).verdicts["holds"] == "proved"


def test_a_test_passes_only_where_it_is_chosen(check, write, monkeypatch):
    monkeypatch.setattr(prove, "prove", lambda *_: None)
    run = check("--only", "holds")
    assert (run.status, run.verdicts) == (1, {"holds": "tested"})
    assert "write claim holds by test:" in run.entries["holds"]["failures"][0]
    assert check("--only", "holds", "--require", "tested").status == 0
    write("a.claims", CLAIMS.replace("holds:", "holds by test:"))
    assert check("--only", "holds").status == 0
    assert check("--only", "holds", "--require", "proved").status == 1


def test_a_crashed_engine_never_leads_to_a_pass(check, monkeypatch):
    monkeypatch.setattr(prove, "prove", lambda *_: None)
    monkeypatch.setattr(refute, "refute", lambda *_, **__: 1 / 0)
    run = check("--only", "holds", "--require", "tested", "--store")
    assert (run.status, run.verdicts) == (1, {"holds": "tested"})
    assert not Path("certificates").exists()


def test_a_damaged_record_costs_only_a_search(check):
    check("--store")
    for name, content in stored().items():
        record = json.loads(content)
        for key in record["statement"]:
            for junk in (None, [], {"terms": 7}):
                damaged = {**record, "statement": {**record["statement"], key: junk}}
                Path("certificates", name).write_text(json.dumps(damaged))
                run = check("--only", id := name.removesuffix(".json"))
                assert (run.verdicts[id], run.err) == (EXPECTED[id], "")


def test_moved_certificates_are_refused_without_assertions_too(check):
    check("--store")
    files = stored()
    for name, content in zip(files, reversed(files.values()), strict=True):
        Path("certificates", name).write_bytes(content)
    out, _ = command("check", "a.claims", "--json", "--jobs=1", flags=["-O"]).communicate()
    assert {entry["id"]: entry["verdict"] for entry in json.loads(out)["entries"]} == EXPECTED


def test_a_full_disk_is_an_error_and_loses_nothing(cli, check, write, monkeypatch):
    def fsync(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    cli("report", "a.claims", "--store", "--out", "out")
    before = stored(), Path("out/report.json").read_bytes()
    write("a.claims", CLAIMS.replace("+ 1", "+ 2"))
    monkeypatch.setattr(os, "fsync", fsync)
    for run in (check("--store"), cli("report", "a.claims", "--out", "out")):
        assert run.status == 2
        assert "No space left" in run.err
    assert (stored(), Path("out/report.json").read_bytes()) == before


def test_two_runs_may_store_at_once(check, no_search):
    runs = [command("check", "a.claims", "--store", "--jobs=1") for _ in range(2)]
    assert [(run.communicate()[1], run.returncode) for run in runs] == [("", 1)] * 2
    no_search()
    assert check().verdicts == EXPECTED
    assert sorted(stored()) == ["fails.json", "holds.json"]


def test_ctrl_c_reports_nothing_and_leaves_no_worker(module, write):
    file = module("a.py", "paper.context().claim('one', sqrt(4) >= 0)")
    sleeping = "print(os.getpid(), flush=True); time.sleep(600)"
    write("proofs/a.py", f"import os, time, verify\n@verify.proves('one')\ndef one(p): {sleeping}")
    old = write("out/report.md", "old")
    run = command("report", str(file), "--out", "out")
    worker = int(run.stderr.readline())
    os.killpg(run.pid, signal.SIGINT)
    out, err = run.communicate()
    assert (run.returncode, out, old.read_text()) == (130, "", "old")
    assert "Traceback" not in err
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_a_deep_term_does_not_overflow_the_stack(cli, module):
    text = """
    scope = paper.context()
    x = total = scope.real("x")
    for _ in range(3000):
        total = total + 1
    scope.claim("deep", total <= x)
    """
    assert cli("check", module("a.py", text), "--json").verdicts == {"deep": "refuted"}


def test_a_stored_proof_is_checked_without_any_solver(check):
    check("--store")
    run = command("check", "a.claims", "--json", flags=["-X", "importtime"])
    imported = {line.rpartition("|")[2].strip() for line in run.communicate()[1].splitlines()}
    assert "verify.witness.verdicts" in imported
    assert not imported & {"numpy", "scipy", "sympy", "z3", "hypothesis", "rich", "clarabel"}
