"""Experiments, and the plots of witnesses."""

import json
from math import isnan, nan
from pathlib import Path

import pytest

from verify.language.reader import parse_claims
from verify.outcomes.plots import Plot, Series
from verify.runner.profiles import profile
from verify.store.examples import from_example

LEMMA = "x = (text := paper.context()).real('x')\ntext.claim('square', 2 * x <= x**2 + 1)"
EXPERIMENT = """
from verify.runner.figures import Figure, Plot, Series, figure

@figure("square")
def doubling(bench):
    bound = Series("the bound", tuple(bench.bound("square", x=x) for x in (2, 3)))
    plot = Plot("Twice x", "x", (2, 3), Series("measured", (4, 6)), (bound,))
    return Figure("Doubling", "Exact.", (plot,))
"""


@pytest.fixture
def report(cli, module, write):
    def report(experiment):
        module("paper/a.py", LEMMA)
        write("paper/figures/doubling.py", experiment)
        write("paper/figures/unrelated.py", "raise SystemExit('an unrelated script was run')")
        return cli("report", "paper", "--out", "out", "--jobs=1")

    return report


@pytest.mark.parametrize(
    ("value", "margin", "agreement"),
    [
        (0.8, 0.1, "below"),
        (0.95, 0.1, "attained"),
        (1.05, 0.1, "attained"),
        (1 + 1e-12, 0, "attained"),
        (1.01, 0, "exceeded"),
        (1.2, 0.1, "exceeded"),
        (nan, nan, "exceeded"),
    ],
)
def test_a_measurement_against_a_bound(value, margin, agreement):
    bound = Series("bound", (1, 1))
    plot = Plot("", "", (0, 1), Series("", (0.5, value), (0, margin)), (bound,))
    assert plot.against(bound).agreement == agreement


def test_an_experiment_takes_its_bound_from_the_claim_and_is_in_every_view(report):
    assert report(EXPERIMENT).status == 0
    assert "| Twice x | the bound | holds | 1.25 to 1.67 |" in Path("out/report.md").read_text()
    assert "1.25 to 1.67" in Path("out/report.html").read_text()
    assert json.loads(Path("out/report.json").read_text())["measurements"][0]["passed"]


def test_a_measurement_above_its_bound_fails_the_report(report):
    finished = report(EXPERIMENT.replace("(4, 6)", "(4, 11)"))
    assert finished.status == 1
    assert "FAIL: a measurement exceeds its bound in: Doubling" in finished.out
    assert all("EXCEEDED" in Path(f"out/report.{kind}").read_text() for kind in ("md", "html"))


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("x=x", "y=x", "doubling.py:5:"),
        ("(4, 6)", "(4,)", "a value for each of 2 points"),
        ('@figure("square")', '@figure("squares")', "did you mean square?"),
    ],
)
def test_a_broken_experiment_is_an_error_and_leaves_the_old_report(report, write, old, new, error):
    before = write("out/report.html", "old")
    finished = report(EXPERIMENT.replace(old, new))
    assert (finished.status, before.read_text()) == (2, "old")
    assert error in finished.err


def drawn(text, **values):
    claim = parse_claims(text)[0].claim
    return profile(claim, from_example(claim, values))


def test_a_witness_function_is_drawn_against_the_bound_that_it_breaks():
    claim = "vector x, y\nfunction f: convex\nclaim flat: f(y) <= f(x) + dot(grad(f, x), y - x)"
    plot = drawn(claim, x=1, y=2, f=lambda w: w**2)
    assert plot.x_label == "y"
    assert plot.measured.values == pytest.approx([y**2 for y in plot.xs])
    assert plot.bounds[0].values == pytest.approx([2 * y - 1 for y in plot.xs])
    assert [series.values[plot.witness] for series in plot.series] == [4, 3]


def test_nothing_is_drawn_where_a_hypothesis_fails():
    plot = drawn("real x\nassume x > 0\nclaim root: sqrt(x) <= x", x=0.25)
    assert [isnan(value) for value in plot.measured.values] == [x <= 0 for x in plot.xs]


@pytest.mark.parametrize(
    "claim",
    ["real x\nassume x == 1\nclaim fixed: x <= 0", "vector x\nclaim vectors: x == 2*x"],
)
def test_no_plot_where_there_is_no_curve(claim):
    assert drawn(claim, x=1) is None
