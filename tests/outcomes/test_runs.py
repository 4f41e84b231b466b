"""How a theorem about an algorithm is shown: its pseudocode, its proof and its run."""

import pytest

from verify.cli import main
from verify.language.reader import parse_claims
from verify.notation.text import claim_text
from verify.runner.checking import check_paper
from verify.runner.loading import load
from verify.runner.tasks import Settings

DESCENT = """\
real L
integer T
vector x[0]
function f: convex, smooth(L)
assume L > 0 and T >= 1
let best = argmin(f)
for k in 0..T-1:
    let x[k+1] = x[k] - grad(f, x[k])/L
claim rate: f(x[T]) - f(best) <= L*norm(x[0] - best)^2/(2*T)
claim fast: f(x[T]) - f(best) <= L*norm(x[0] - best)^2/(2*T^3)
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    file = tmp_path_factory.mktemp("theorem") / "descent.claims"
    file.write_text(DESCENT)
    return check_paper(load([file]), Settings(explain=True, timeout=120))


def test_the_statement_is_pseudocode_that_reads_back():
    claim = parse_claims(DESCENT)[0].claim
    shown = claim_text(claim)
    assert "for k in 0..T - 1:\n    let x[k + 1] = x[k] - grad(f, x[k])/L" in shown
    again = parse_claims(shown.replace("claim:", "claim again:"))[0].claim
    assert again.conclusion is claim.conclusion
    assert set(again.assumptions) == set(claim.assumptions)


def test_the_proof_has_a_potential_a_step_and_a_sum(run):
    words = [line.words.split()[0] for line in run["rate"].check.proof if line.words]
    assert words[:3] == ["Take", "Each", "Summing"]
    assert "Add" in words


def test_a_step_that_rests_on_one_fact_about_an_operator_is_shown(tmp_path):
    file = tmp_path / "mann.claims"
    file.write_text(
        "integer T\nvector x[0], z\noperator N: lipschitz(1)\nassume N(z) == z and T >= 1\n"
        "let x[k+1] = (x[k] + N(x[k]))/2 for k in 0..T-1\n"
        "claim c: sum(norm(x[k] - N(x[k]))^2 for k in 0..T-1) <= 4*norm(x[0] - z)^2"
    )
    proof = check_paper(load([file]), Settings(explain=True, timeout=120))["c"].check.proof
    assert any(line.words.startswith("Add") for line in proof)


@pytest.mark.slow
def test_the_report_has_the_run_and_its_plot_and_diff_sees_a_weaker_bound(tmp_path, capsys):
    file = tmp_path / "descent.claims"
    for name, text in (("old", DESCENT), ("new", DESCENT.replace("^2/(2*T)\n", "^2/T\n"))):
        file.write_text(text)
        assert main(["report", "--out", str(tmp_path / name), str(file)]) == 1
    page = (tmp_path / "old" / "report.html").read_text()
    assert "The run against the bound" in page
    assert "<th>x[k]" in page
    old, new = (str(tmp_path / name / "report.json") for name in ("old", "new"))
    capsys.readouterr()
    main(["diff", old, new])
    assert "WEAKER" in capsys.readouterr().out
    main(["diff", new, old])
    assert "WEAKER" not in capsys.readouterr().out
    assert main(["sharpen", "rate", str(file)]) == 2


def test_the_witness_is_a_run_that_ends_above_the_bound(run):
    witness = run["fast"].check.witness
    headings, *rows = witness.run
    assert headings == ("k", "x[k]")
    assert [row[0] for row in rows] == [str(k) for k in range(int(witness.values["T"]) + 1)]
    assert witness.plot.measured.values[-1] > witness.plot.bounds[0].values[-1]
