"""Workers start without fork and inside a user's own worker, and end with their parent."""

import multiprocessing
import os
import subprocess
import sys

import pytest

import verify

CLAIMS = "real x\nclaim holds: x^2 >= 0\nclaim fails: x^2 >= x"
VERDICTS = {"holds": "proved", "fails": "refuted"}


def test_files_and_sections_are_checked_without_fork(write, monkeypatch):
    monkeypatch.delattr(os, "fork", raising=False)
    section = verify.Section("")
    scope = section.context()
    f, x = scope.function("f", verify.convex), scope.vector("x")
    line = scope.claim("small", f(x) <= 1)
    line.example("printed", f=lambda w: verify.dot(w, w) + 7, x=0)
    run = verify.check(write("a.claims", CLAIMS), section)
    assert {outcome.id: outcome.verdict for outcome in run} == {**VERDICTS, "small": "refuted"}
    assert run["small"].check.witness.sides[0] == "7"


def checked(text):
    return verify.check(verify.claims(text))


def test_a_check_runs_inside_a_worker_of_the_users(engines):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert {
            outcome.id: outcome.verdict for outcome in pool.apply(checked, [CLAIMS])
        } == VERDICTS


@pytest.mark.parametrize("before", ["pass", "del os.fork"])
def test_a_busy_worker_ends_with_its_parent(module, write, before):
    module("a.py", "paper.context().claim('one', sqrt(4) >= 0)")
    sleeping = "print(os.getpid(), flush=True); time.sleep(600)"
    write("proofs/a.py", f"import os, time, verify\n@verify.proves('one')\ndef one(p): {sleeping}")
    script = f"import os, random; {before}; import verify; verify.check('a.py', timeout=900)"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as parent:
        assert int(parent.stderr.readline()) != parent.pid
        parent.kill()
        assert parent.communicate(timeout=60)[1] == b""  # the worker shares this pipe
