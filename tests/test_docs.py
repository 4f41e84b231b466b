"""The examples in the docs run, and say what the docs say they say."""

import re
import shlex
from pathlib import Path

import pytest

import verify

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"


def blocks(page, *kinds):
    found = re.findall(r"^```(\S+)\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S)
    return [(kind, text) for kind, text in found if kind in kinds]


def test_the_tutorial(cli, pytester):
    for kind, text in blocks("tutorial.md", "console", "claims-append"):
        if kind == "claims-append":
            with Path("draft/paper.claims").open("a", encoding="utf-8") as file:
                file.write(text)
            continue
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.M):
            program, *words = shlex.split(command)
            if program == "pytest":
                output = str(pytester.runpytest_subprocess(*words).stdout)
            else:
                finished = cli(*words)
                assert finished.status == ("FAIL" in shown or "Witness" in shown), finished
                output = finished.out
            for line in shown.splitlines():
                assert " ".join(line.split()) in " ".join(output.split())
    assert Path("draft/reports/report.html").is_file()


@pytest.mark.parametrize("block", blocks("python.md", "python"), ids=lambda _: "")
def test_the_python_page(engines, block):
    exec(block[1], {})


@pytest.mark.parametrize("block", blocks("claims.md", "claims"), ids=lambda _: "")
def test_the_claims_page(engines, block):
    for outcome in verify.check(verify.claims(block[1])).outcomes:
        assert outcome.passed and outcome.standing.verdict == "proved", outcome.id


@pytest.mark.parametrize("file", sorted((DOCS / "examples").glob("*.claims")), ids=lambda f: f.stem)
def test_a_worked_example_is_proved(cli, file):
    finished = cli("check", file, "--json", "--fresh", "--require", "proved")
    assert finished.status == 0
    assert set(finished.verdicts.values()) == {"refuted" if file.stem == "adam" else "proved"}


def test_the_derivation_example(cli, write):
    for (_, text), name in zip(
        blocks("derivations.md", "python"),
        ["paper/shrinking.py", "paper/proofs/shrinking.py"],
        strict=False,
    ):
        write(name, text)
    assert cli("check", "paper", "--json").entries["shrinks"]["method"] == "derivation"


def test_every_public_name_is_documented():
    page = (DOCS / "python.md").read_text("utf-8")
    assert [name for name in verify.__all__ if not re.search(rf"`{name}\b", page)] == []


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda p: p.stem
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_init_overwrites_nothing(cli, write):
    mine = write("draft/README.md", "mine")
    finished = cli("init", "draft")
    assert (finished.status, mine.read_text()) == (2, "mine")
    assert "exists already" in finished.err
    assert not Path("draft/paper.claims").exists()


def test_claims_and_outcomes_display_as_mathematics(engines):
    section = verify.claims("real eta\nclaim square: eta^2 >= 0")
    run = verify.check(section)
    for shown in (section._repr_latex_(), run._repr_markdown_(), run["square"]._repr_markdown_()):
        assert r"\eta" in shown
