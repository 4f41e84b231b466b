import json
from pathlib import Path

import pytest

CLAIMS = """
context gradient descent
real eta, L
vector x
function f: convex, smooth(L)
assume L > 0 and 0 < eta <= 1/L
let next = x - eta*grad(f, x)
claim descent: f(next) <= f(x) - eta/2*norm(grad(f, x))^2

context numbers
real a
claim square: a^2 + 1 >= 2*a
claim chain: a - 1 <= a <= a^2 <= a^2 + 1
claim quotient: a/a == 1
assume a > 1 and a < 0
claim empty: a == 5
"""
CONTRACT = {"id", "kind", "verdict", "passed", "seconds", "method", "statement", "witness"}
CONTRACT |= {"uses", "relies_on", "added_hypotheses", "repair"}


@pytest.fixture(autouse=True)
def claims(write):
    return write("a.claims", CLAIMS)


def test_json_follows_the_contract(cli):
    run = cli("check", "--json", "a.claims", "--jobs", 1)
    assert (run.status, json.loads(run.out)["format"]) == (1, 1)
    assert run.verdicts == {
        "descent": "proved",
        "square": "proved",
        "chain": "refuted",
        "quotient": "undefined",
        "empty": "vacuous",
    }
    assert all(set(entry) >= CONTRACT for entry in run.entries.values())
    assert run.entries["chain"]["broken"] == "a <= a^2"
    assert run.entries["quotient"]["witness"] == {"a": "0"}
    assert "calculus.descent" in run.entries["descent"]["relies_on"]


def test_a_module_that_prints_does_not_spoil_the_json(cli, module):
    file = module("b.py", "print('noise')\npaper.context().claim('one', sqrt(4) >= 0)")
    assert cli("check", file, "--json").verdicts == {"one": "proved"}


def test_the_table(cli):
    run = cli("check", "a.claims", "--only", "square")
    assert run.status == 0
    assert run.out.splitlines()[2].split()[:3] == ["square", "pass", "proved"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["check", "b.claims"], "b.claims:1:1: there is no such file"),
        (["check", "a.claims", "--only", "decent"], "did you mean descent?"),
        (["explain", "decent", "a.claims"], "did you mean descent?"),
        (["check", "a.claims", "--timeout", "nan"], "positive number of seconds"),
        (["check", "a.claims", "--jobs", "0"], "positive whole number"),
        (["report", "a.claims"], "--out"),
        (["report", "a.claims", "--out", "a.claims"], "no folder"),
        (["a.claims"], "verify check a.claims"),
        (["diff", "a.claims", "a.claims"], "a.claims:1:1: this is not JSON"),
    ],
)
def test_bad_input_exits_with_two(cli, words, expected):
    run = cli(*words)
    assert (run.status, run.out) == (2, "")
    assert expected in run.err


def test_explain_gives_the_proof_or_the_witness(cli):
    proof = cli("explain", "descent", "a.claims")
    assert proof.status == 0
    assert "Add up" in proof.out
    assert "The descent lemma [calculus.descent]\n    If smooth(f, L), then abs(" in proof.out
    assert "logic." not in proof.out
    witness = cli("explain", "chain", "a.claims")
    assert witness.status == 1
    assert "false there: a <= a^2" in witness.out
    assert r"\emph{Proof.}" in cli("explain", "square", "a.claims", "--latex").out


def test_sharpen_gives_the_best_factor(cli, write):
    write(
        "b.claims", "vector x, y\nreal t\nassume t < 1\nclaim a: dot(x, y) <= norm(x)^2 + norm(y)^2"
    )
    found = json.loads(cli("sharpen", "a", "b.claims", "--json").out)
    assert (found["factor"], found["attained"], found["unneeded"]) == ("1/2", True, ["t < 1"])
    refused = cli("sharpen", "quotient", "a.claims")
    assert refused.status == 2
    assert refused.err.startswith("a.claims:13:")


@pytest.mark.slow
def test_a_report_is_the_same_from_search_and_from_the_store(cli, tmp_path):
    def report(out, *flags):
        cli("report", "a.claims", "--out", out, "--jobs", 1, *flags)
        return {file.name: file.read_text() for file in Path(out).iterdir()}

    searched = report("first", "--store")
    assert searched == report("second")
    assert not any(str(tmp_path) in text or "seconds" in text for text in searched.values())
    assert cli("diff", "first/report.json", "second/report.json").out == "No changes.\n"
