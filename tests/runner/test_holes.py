import json
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest

import verify
from verify.deadline import Deadline
from verify.kernel.obligation import obligation
from verify.language.holes import hole_of
from verify.language.reader import parse_claims
from verify.logic.errors import InputError
from verify.logic.terms import Num
from verify.outcomes import wording
from verify.refute import refute
from verify.report.data import as_json
from verify.report.diff import changes
from verify.report.html import page
from verify.report.reading import Filled, Report, read
from verify.runner.checking import check_paper
from verify.runner.holes.bracketing import Bracket
from verify.runner.holes.filling import Unfilled
from verify.runner.holes.opening import opening
from verify.runner.holes.plotting import curves
from verify.runner.holes.search import fill
from verify.runner.library import Library
from verify.runner.loading import load
from verify.runner.tasks import Settings
from verify.witness.evaluation import check

# Far more than any of these claims needs, so that a busy machine changes no result.
SECONDS = 120
SOMEWHERE = "at some settings"
DESCENT = """\
real L
vector x[0]
function f: convex, smooth(L)
assume L > 0
let N = 3, best = argmin(f)
let x[k+1] = x[k] - grad(f, x[k])/L for k in 0..N-1
"""
RATE = DESCENT + "claim rate: f(x[N]) - f(best) <= ?c*L*norm(x[0] - best)^2\n"
HEAVY_BALL = """\
vector x[0]
function f: strongly_convex(1/10), smooth(1)
let N = 4, best = argmin(f), x[-1] = x[0]
let x[k+1] = x[k] - grad(f, x[k])/2 + (x[k] - x[k-1])/2 for k in 0..N-1
claim rate: f(x[N]) - f(best) <= ?c*(f(x[0]) - f(best))
"""


@pytest.fixture
def checked(tmp_path):
    def run(source, **settings):
        (file := tmp_path / "holes.claims").write_text(source)
        return check_paper(load([file]), Settings(timeout=SECONDS, jobs=1, **settings))

    return run


def found(outcome):
    (hole,) = outcome.holes.values()
    assert outcome.passed == (outcome.verdict == "proved") == (hole.value is not None)
    assert not (hole.tight and hole.tight_at)
    return hole.value and hole.value.text, hole.tight or (SOMEWHERE if hole.tight_at else False)


def test_the_rate_of_gradient_descent_is_found_proved_and_attained(checked):
    run = checked(RATE)
    (entry,) = json.loads(as_json(run, timed=False))["entries"]
    assert entry["holes"] == {"c": {"value": "1/14", "tight": True, "tight_at": []}}
    assert (entry["verdict"], entry["passed"]) == ("proved", True)
    assert entry["statement"].endswith("<= 1/14*L*norm(x[0] - best)^2")


def test_two_holes_in_one_claim_are_refused():
    with pytest.raises(InputError, match=r"3:1: .*one hole.*\?a and \?b"):
        parse_claims("real x\nassume x <= ?a\nclaim c: x <= ?b")


STRONG = """\
real L, mu, eta
vector x
function f: strongly_convex(mu), smooth(L)
assume 0 < mu < L
let best = argmin(f)
"""
SMOOTH = "real L, eta\nvector x\nfunction f: smooth(L)\nassume L > 0\n"
FALLS = "claim c: f(x - eta*grad(f, x)) <= f(x)"
THEOREM = DESCENT.replace("let N = 3, ", "integer N\nassume N >= 1\nlet ")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "value", "tight"),
    [
        (DESCENT + "claim c: f(x[N]) - f(best) <= L*norm(x[0] - best)^2/?c", "14", True),
        (DESCENT + "claim c: f(x[N]) - f(best) <= ?c*norm(x[0] - best)^2", "L/14", SOMEWHERE),
        (DESCENT + "claim c: norm(grad(f, x[N])) <= ?c*L*norm(x[0] - best)", "1/4", True),
        (
            DESCENT
            + "claim c: f(x[0] - sqrt(2)/L*grad(f, x[0])) - f(best) <= ?c*L*norm(x[0] - best)^2",
            "1/(2 + 4*sqrt(2))",
            True,
        ),
        (
            STRONG + "claim c: norm(x - 2/(L + mu)*grad(f, x) - best)^2 <= ?c*norm(x - best)^2",
            "((L - mu)/(L + mu))^2",
            SOMEWHERE,
        ),
        (STRONG + "claim c: ?c*(f(x) - f(best)) <= norm(grad(f, x))^2", "2*mu", SOMEWHERE),
        (SMOOTH + f"assume 0 < eta <= ?c\n{FALLS}", "2/L", SOMEWHERE),
        (
            "vector x, e\nfunction f: smooth(1)\nassume norm(e)^2 <= ?c*norm(grad(f, x))^2\n"
            "claim c: f(x - grad(f, x) - e) <= f(x) - norm(grad(f, x))^2/4",
            "1/2",
            False,
        ),
        ("real x\nassume 0 < x < ?c\nclaim c: x^2 < 4", "2", True),
        (
            DESCENT + "claim c: f(x[k]) - f(best) <= ?c*L*norm(x[0] - best)^2/k for k in 1..3",
            "3/14",
            True,
        ),
        (
            "function f: strongly_convex(0.1), smooth(1)\nvector x, d\nlet best = argmin(f)\n"
            "assume norm(d - grad(f, x))^2 <= norm(grad(f, x))^2/100\n"
            "claim c: f(x - 200/119*d) - f(best) <= ?c*(f(x) - f(best))",
            "(101/119)^2",
            True,
        ),
        ("real x, y\nclaim c: x^2 + 2*x*y - y^2 <= ?c*(x^2 + y^2)", "sqrt(2)", True),
        ("real x\nclaim c: -2*x^2 <= ?c*x^2", "-2", True),
        (
            THEOREM.replace("convex", "strongly_convex(L/2)")
            + "claim c: norm(x[N] - best)^2 <= ?c^N*norm(x[0] - best)^2",
            "1/4",
            True,
        ),
    ],
    ids=lambda value: value if len(str(value)) < 30 else "",
)
def test_the_best_value_is_found(checked, source, value, tight):
    (outcome,) = checked(source)
    assert found(outcome) == (value, tight)
    assert "?" not in outcome.check.statement.text


def test_a_formula_is_tight_only_at_the_settings_of_its_witnesses(checked):
    run = checked(STRONG + "claim c: ?c*(f(x) - f(best)) <= norm(grad(f, x))^2")
    (entry,) = json.loads(as_json(run, timed=False))["entries"]
    (witness,) = run["c"].holes["c"].witnesses
    settings = [{"mu": witness.values["mu"]}]
    assert entry["holes"] == {"c": {"value": "2*mu", "tight": False, "tight_at": settings}}
    assert wording.verdict(run["c"]) == "proved with c = 2*mu, tight at 1 setting"
    assert wording.filling(run["c"]).endswith("of mu, and not shown to be the best at others")


def test_the_next_whole_number_is_among_the_candidates():
    bracket = Bracket(SimpleNamespace(direction=1, bound=None))
    bracket.low = Fraction(9)
    assert 10 in bracket.candidates()


@pytest.mark.slow
def test_a_theorem_gets_the_constant_of_its_proof(checked):
    (outcome,) = checked(THEOREM + "claim c: f(x[N]) - f(best) <= ?c*L*norm(x[0] - best)^2/N")
    assert found(outcome) == ("1/2", False)


@pytest.mark.slow
@pytest.mark.parametrize("step", ["1/2", "(1/sqrt(3))"])
def test_without_a_closed_form_the_value_is_within_a_millionth(checked, step):
    source = HEAVY_BALL.replace("grad(f, x[k])/2", f"{step}*grad(f, x[k])")
    (outcome,) = checked(source)
    value, tight = found(outcome)
    assert not tight
    (better,) = checked(source.replace("?c", str(Fraction(value) - Fraction(1, 10**6))))
    assert better.verdict == "refuted"


def test_a_step_that_an_equation_fixes_gets_a_near_fraction():
    source = HEAVY_BALL.replace("grad(f, x[k])/2", "t*grad(f, x[k])").replace("N = 4", "N = 2")
    (entry,) = parse_claims("real t\nassume t > 0 and t^3 == 1/5\n" + source)
    _, filling = fill(entry.claim, (), Deadline.after(SECONDS))
    assert float(Fraction(repr(filling.value))) == pytest.approx(0.734825, abs=2e-6)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "verdict", "reason"),
    [
        ("real x\nclaim c: 1 <= ?c*x^2", "refuted", "no value of ?c works"),
        ("real x\nclaim c: x^2 <= ?c*x^2 and x >= 0", "refuted", "no value of ?c works"),
        ("real x\nclaim c: 1/x^2 >= ?c", "undefined", "undefined whatever it is"),
        ("real x\nclaim c: abs(x) <= ?c*x^2", "unknown", "as far as 1e+30"),
        ("real x\nclaim c: 0 <= x^2 + ?c*x + 1", "unknown", "no best direction"),
        (SMOOTH + FALLS.replace("eta", "?c"), "unknown", "no best direction"),
        ("real x\nassume x <= ?c\nclaim c: x^2 >= 0", "unknown", "no witness against any"),
        ("real x\nassume 0 < x <= ?c\nclaim c: x < 0", "unknown", "nothing is found to meet"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_claim_without_a_value_fails_and_says_why(checked, source, verdict, reason):
    (outcome,) = checked(source, require="tested")
    assert (outcome.verdict, found(outcome)) == (verdict, (None, False))
    assert reason in outcome.failures[0]
    assert "?c" in outcome.check.statement.text


@pytest.mark.parametrize(
    "source", [SMOOTH + f"assume 0 < eta <= ?c/L\n{FALLS}", "real x\nclaim c: 4*x <= ?c*(1 + x^2)"]
)
def test_only_the_best_value_has_a_witness_against_all_better_ones(source):
    (entry,) = parse_claims(source)
    deadline = Deadline.after(SECONDS)
    opened = opening(entry.claim, hole_of(entry.claim), deadline)
    witness = refute(opened.quarry(Num(2)), deadline)
    assert check(opened.beyond(Num(2)), witness).status == "fails"
    for shortfall in (Fraction(1, 10), Fraction(1, 10**10)):
        weaker = Num(2 + opened.direction * shortfall)
        assert check(opened.beyond(weaker), witness).status != "fails"


def test_an_erratum_with_a_hole_is_refused():
    with pytest.raises(InputError, match="erratum cannot have a hole"):
        parse_claims('real x\nclaim c: x^2 <= 0\nerratum "wrong" repair x^2 <= ?c*x^2')


def test_using_offers_the_filled_claim(tmp_path):
    (file := tmp_path / "a.claims").write_text(RATE + "claim more using rate: L > 0")
    paper = load([file])
    claim, theorem = Library(paper).cited("rate", paper["more"], Deadline.after(SECONDS))
    assert repr(claim).endswith("<= 1/14*L*norm(x[0] - best)^2")
    assert theorem.conclusion is obligation(claim).formula


def test_a_claim_that_uses_one_with_a_hole_gets_no_more_than_its_value(checked):
    bound = "f(x[N]) - f(best) <= L*norm(x[0] - best)^2/"
    run = checked(RATE + f"claim less using rate: {bound}13\nclaim more using rate: {bound}15")
    assert [outcome.verdict for outcome in run] == ["proved", "proved", "refuted"]


def test_a_stored_value_is_checked_again(checked, tmp_path, monkeypatch):
    first = checked(RATE, store=True)
    file = tmp_path / "certificates" / "rate.json"
    stored = file.read_text()
    with monkeypatch.context() as patch:
        patch.setattr(Library, "filling", lambda *_: (None, Unfilled("unproved")))
        assert checked(RATE)["rate"] == first["rate"]
        assert found(checked(RATE.replace("N = 3", "N = 2"))["rate"]) == (None, False)
        edits = {"value": [["1/15"], 0], "witnesses": [{}]}
        for key, expected in zip(edits, [(None, False), ("1/14", False)], strict=True):
            record = json.loads(stored)
            record["statement"]["hole"][key] = edits[key]
            file.write_text(json.dumps(record))
            assert found(checked(RATE)["rate"]) == expected


def test_a_stored_witness_that_attains_nothing_does_not_make_a_value_tight(checked, tmp_path):
    checked(HEAVY_BALL, store=True)
    record = json.loads((file := tmp_path / "certificates" / "rate.json").read_text())
    record["statement"]["hole"]["witnesses"] = [record["statement"]["instance"]]
    file.write_text(json.dumps(record))
    value, tight = found(checked(HEAVY_BALL)["rate"])
    assert value and not tight


def test_diff_sees_a_value_that_got_worse(checked, tmp_path):
    reports = []
    for low in (2, 1):
        run = checked(f"real x\nclaim c: x <= ?c*({low} + x^2/{low})".replace("x^2/2", "2*x^2"))
        (file := tmp_path / f"{low}.json").write_text(as_json(run, timed=False))
        reports.append(read(file))
    old = reports[0]
    worse = Report({"c": replace(old.entries["c"], holes={"c": Filled("1/3", False)})})
    assert [(c.what, c.weaker) for c in changes(old, worse)] == [("c = 1/4 -> 1/3", True)]
    assert changes(old, old) == []
    assert "c = 1/4 -> 1/2" in [change.what for change in changes(*reports)]


def test_the_report_plots_a_formula(checked):
    run = checked(STRONG + "claim c: ?c*(f(x) - f(best)) <= norm(grad(f, x))^2", explain=True)
    (plot,) = curves(run).values()
    assert plot.x_label == "mu"
    assert plot.measured.values == pytest.approx([2 * mu for mu in plot.xs])
    assert 0 < min(plot.xs) < 0.01 * max(plot.xs)
    assert "c as μ moves" in page.report(replace(run, profiles={"c": plot}))


def test_a_report_shows_holes_with_and_without_values(cli, write):
    source = "real x\nclaim none: 1 <= ?c*x^2\ncontext\n" + SMOOTH + "assume 0 < eta <= ?c/L\n"
    assert cli("report", write("a.claims", source + FALLS), "--out", "out").status == 1
    shown = Path("out/report.html").read_text("utf-8")
    assert all(text in shown for text in ("no value of ?c works", "c = 2, tight", "just beyond"))


def test_a_hole_from_python():
    section = verify.Section("")
    with section.context() as s:
        x, y, c = s.real("x"), s.real("y"), s.hole("c")
        s.claim("means", x * y <= c * (x**2 + y**2))
        s.claim("plain", x**2 >= 0)
    run = verify.check(section, timeout=SECONDS)
    assert found(run["means"]) == ("1/2", True)
    assert run["plain"].passed and not run["plain"].holes


@pytest.mark.slow
def test_the_page_on_holes_shows_what_its_example_gives(checked):
    text = (Path(__file__).parents[2] / "docs" / "holes.md").read_text("utf-8")
    source, shown = re.findall(r"^```\w+\n(.*?)^```", text, re.M | re.S)
    lines = [f"{o.id} {wording.status(o)} {wording.verdict(o)}" for o in checked(source)]
    assert lines == [" ".join(line.split()) for line in shown.splitlines()]
