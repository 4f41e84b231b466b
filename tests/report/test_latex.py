"""`explain --latex`."""

import shutil
import subprocess
from pathlib import Path

import pytest

CLAIMS = """
real L
vector x
function f: convex, smooth(L)
assume L > 0
let best = argmin(f)
claim rate: f(x - grad(f, x)/L) - f(best) <= L/6*norm(x - best)^2
claim long: norm({})^2 >= 0
claim wrong: f(x) <= f(best)
""".format(" + ".join(f"{k}*L*x" for k in range(2, 40)))
DOCUMENT = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}%s\end{document}"


@pytest.fixture
def explain(cli, write):
    write("a.claims", CLAIMS)
    return lambda id: cli("explain", id, "a.claims", "--latex").out


def test_a_statement_keeps_every_part_and_only_long_brackets_are_fixed(explain):
    rows = [line for line in explain("long").splitlines() if line.startswith(r"\item[")]
    *premises, conclusion = rows
    assert r"\item[if] $\displaystyle L > 0$" in premises
    assert any(r"\text{-smooth}" in row for row in premises)
    assert conclusion.startswith(r"\item[then] $\displaystyle \Bigl\|2 \, L \, x + ")
    assert conclusion.endswith(r"\Bigr\|^{2} \geq 0$")
    assert r"f\left(x\right) \leq" in explain("wrong")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdfLaTeX is not installed")
def test_it_compiles_and_stays_on_the_page(explain):
    Path("a.tex").write_text(DOCUMENT % "\n".join(map(explain, ["rate", "long", "wrong"])))
    command = ["pdflatex", "-interaction=nonstopmode", "a.tex"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Overfull" not in log
