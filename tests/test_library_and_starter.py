"""`verify lemmas`, the docstrings of the symbols, and the workflow that `verify init` writes."""

import os
import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

import verify
from verify.logic.glossary import MEANINGS
from verify.logic.symbols import Symbol


def test_lemmas_states_what_matches_with_a_name_that_can_be_cited(cli):
    found = cli("lemmas", "JENSEN", "smooth")
    assert found.status == 0
    assert "claim: f(mean(D)) <= E(f(x) for x ~ D)" in found.out
    for block in (found.out + "\n" + cli("lemmas", "descent").out).split("\n\n"):
        heading, source, *_ = block.splitlines()
        exec(f"{source.strip()}\n{heading.partition(':')[0]}", {})
    assert "calculus.descent: The descent lemma (a cited fact)" in cli("lemmas", "descent").out


def test_lemmas_finds_a_symbol_by_its_meaning_and_says_when_nothing_matches(cli):
    assert "W(" in cli("lemmas", "wasserstein").out
    assert "sums.telescope:" in cli("lemmas", "telescoping").out
    nothing = cli("lemmas", "zzz")
    assert (nothing.status, nothing.out) == (1, "No fact or general lemma matches zzz.\n")


@pytest.mark.parametrize(
    "name", [name for name in verify.__all__ if name == "E" or not name.isupper()]
)
def test_each_public_name_says_what_it_takes_and_means(name):
    value = getattr(verify, name)
    assert value.__doc__
    if isinstance(symbol := getattr(value, "symbol", value), Symbol):
        arguments = ", ".join(parameter.name for parameter in symbol.parameters)
        assert value.__doc__.startswith(f"{symbol.name}({arguments}): {MEANINGS[symbol.name]}.")


@pytest.mark.slow
def test_the_workflow_of_a_new_project_fails_when_a_claim_is_dropped(cli, write, tmp_path):
    assert cli("init", "project").status == 0
    workflow = Path("project/.github/workflows/verify.yml").read_text()
    script = "".join(map(dedent, re.findall(r"run: \|\n((?: {10}.*\n)+)", workflow)))
    script = script.replace('exit "$status"', 'test "$status" = 0')  # a step of its own there

    def shell(commands, **more):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        command = ["bash", "-ec", commands]
        environment = os.environ | {"PATH": path, "GITHUB_STEP_SUMMARY": os.devnull, **more}
        return subprocess.run(command, cwd="project", env=environment, capture_output=True)

    commit = "git add -A; git -c user.name=a -c user.email=a@example.org commit -qm"
    assert shell(f"git init -q; {commit} first").returncode == 0
    assert shell(script, BASE="0" * 40, RUNNER_TEMP=str(tmp_path / "a")).returncode == 0
    shell(f"sed -i '/^claim rate/d' paper.claims; {commit} second")
    dropped = shell(script, BASE="HEAD~1", RUNNER_TEMP=str(tmp_path / "b"))
    assert dropped.returncode == 1
    assert b"rate" in dropped.stdout.rpartition(b"All pass.")[2]
