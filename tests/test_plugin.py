import re
from xml.etree import ElementTree

import pytest

CLAIMS = "real x\nclaim holds: x^2 >= 0\nclaim fails: x^2 >= x\n"
MODULE = """
from verify.language.paper import Section
from .common import NUMBER
paper = Section("A")
with paper.lemma(NUMBER, "A square") as lemma:
    x = lemma.real("x")
    lemma.states(7, x**2 >= 0)
"""


@pytest.fixture
def project(pytester):
    pytester.makefile(".claims", paper=CLAIMS)
    pytester.makepyfile(
        **{"lemmas/a": MODULE, "lemmas/common": "NUMBER = 3", "script": "raise SystemExit"}
    )
    return pytester


def run(project, *words):
    return project.runpytest_subprocess("-p", "no:hypothesispytest", *words)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "names"),
    [
        ([], ["lemma-3", "eq-7", "holds", "fails"]),
        (["paper.claims"], ["holds", "fails"]),
        (["lemmas/a.py"], ["lemma-3", "eq-7"]),
        (["lemmas/a.py::eq-7"], ["eq-7"]),
        (["-k", "lemma-3"], ["lemma-3", "eq-7"]),
    ],
)
def test_each_claim_is_collected_once(project, words, names):
    listed = run(project, "--collect-only", "-q", *words).outlines
    assert [line.partition("::")[2] for line in listed if "::" in line] == names


@pytest.mark.slow
def test_a_failure_shows_its_witness_and_is_remembered(project):
    result = run(project, "--junitxml=out.xml")
    result.assert_outcomes(passed=3, failed=1)
    result.stdout.fnmatch_lines(["*claim: x^2 >= x", "*x = *", "*left side = *", "*right side = *"])
    cases = ElementTree.parse(project.path / "out.xml").iter("testcase")
    assert [case.get("name") for case in cases if case.find("failure") is not None] == ["fails"]
    run(project, "--lf").assert_outcomes(failed=1)


@pytest.mark.slow
def test_the_workers_of_xdist_share_a_new_seed(project):
    result = run(project, "paper.claims", "-n", "2", "--verify-seed=new")
    result.assert_outcomes(passed=1, failed=1)
    seeds = re.findall(r"--verify-seed=(\d+)", result.stdout.str())
    assert len(seeds) == 2
    assert seeds[0] == seeds[1] != "0"


def test_bad_input_is_a_located_collection_error(project):
    project.makefile(".claims", paper="real x\nclaim a: y > 0")
    result = run(project, "paper.claims")
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*paper.claims:2:10: *"])
    assert "Traceback" not in result.stdout.str()


def test_an_unrelated_run_loads_no_engine(pytester):
    test = "import sys\ndef test(): assert not {'verify.language', 'flint'} & set(sys.modules)"
    pytester.makepyfile(test_other=test)
    run(pytester).assert_outcomes(passed=1)
