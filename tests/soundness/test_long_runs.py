"""A theorem is not green if its assumptions clash in a long run, unless it says so itself."""

import pytest

from verify.deadline import Deadline
from verify.language.reader import parse_claims
from verify.refute import find_instance
from verify.runner import clashes
from verify.runner.checking import check_paper
from verify.runner.loading import load
from verify.runner.tasks import Settings

COUNT = "integer T\nassume T >= 0\n"
NUMBERS = COUNT + "real a[k] for k in 0..T\n"
FALLING = NUMBERS + "assume a[0] == 14\nassume 0 <= a[k+1] <= a[k] - 1 for k in 0..T-1"
ROOTS = NUMBERS + "assume a[0] == 1\nassume a[k+1] == (1 + sqrt(1 + 4*a[k]^2))/2 for k in 0..T-1\n"
NOISY = COUNT + "random g[k]: mean(0), variance(1 - k) for k in 0..T-1"
DESCENT = COUNT + (
    "real L\nvector x[0]\nfunction f: convex, smooth(L)\nassume L > 0\nreal eta[k] for k in 0..T\n"
    "let x[k+1] = x[k] - eta[k]*grad(f, x[k]) for k in 0..T-1\n"
)

# The least T that has no run.
CLASHING = {
    "a variance": (NOISY, 3),
    "a chance": (COUNT + "random c[k]: bernoulli(k/5) for k in 0..T", 6),
    "an index": (COUNT + "random i[k]: uniform(k..4) for k in 0..T", 5),
    "a bound": (NUMBERS + "assume 0 <= a[k] <= 5 - k for k in 0..T", 6),
    "a late bound": (NUMBERS + "assume 0 <= a[k] <= 5000 - k for k in 0..T", 5001),
    "the last step": (NUMBERS + "assume 0 <= a[T] <= 5 - T", 6),
    "one step in the middle": (NUMBERS + "assume 1 <= a[k] <= (k - 7)^2 for k in 0..T", 7),
    "a power": (NUMBERS + "assume 1/2 <= a[k] <= 0.99^k for k in 0..T", 69),
    "a drift": (FALLING, 15),
    "a drift that is defined": (
        COUNT + "let a[0] = 30\nlet a[k+1] = a[k] - 1 for k in 0..T\nassume a[k] > 0 for k in 0..T",
        30,
    ),
    "doubling": (
        NUMBERS + "assume a[0] == 1\nassume 2*a[k] <= a[k+1] <= 100 for k in 0..T-1",
        7,
    ),
    "nested roots": (ROOTS + "assume a[k] <= 3 for k in 0..T", 4),
    "a root of what turns negative": (
        NUMBERS + "assume a[k+1] == sqrt(a[k]) - 1 for k in 0..T-1\nassume a[0] == 3",
        3,
    ),
    "a budget": (
        NUMBERS + "assume a[k] >= 1 for k in 0..T\nassume sum(a[k] for k in 1..T) <= 40",
        41,
    ),
    "a range without end": (
        COUNT + "real a[k] for k >= 0\nassume k <= T implies 0 <= a[k] <= 20 - k for k >= 0",
        21,
    ),
    "step sizes": (DESCENT + "assume 1/L <= eta[k] <= 4/(L*(k + 1)) for k in 0..T", 4),
    "a length": (DESCENT + "assume norm(grad(f, x[k])) <= 3 - k for k in 0..T", 4),
    "a mean": (
        COUNT + "random g[k]: mean(0), variance(1) for k in 0..T\n"
        "assume E(norm(g[k])^2) <= 3 - k for k in 0..T",
        4,
    ),
    "an inner range": (
        COUNT + "integer n\nassume n >= 1\nassume j <= 7 - k for k in 0..T for j in 1..n",
        6,
    ),
}
HONEST = {
    "nested roots within their bound": ROOTS + "assume a[k] <= k + 1 for k in 0..T",
    "a stated limit": NUMBERS + "assume T <= 5\nassume 0 <= a[k] <= 5 - k for k in 0..T",
    "a limit through a parameter": NUMBERS
    + "real eta\nassume eta >= 1/10 and eta*T <= 1\nassume 0 <= a[k] <= 1 - eta*k for k in 0..T",
    "a parameter that can grow": COUNT + "real c\nassume k <= c for k in 0..T",
    "a size that can grow": COUNT
    + "integer n\nreal b[j] for j in 0..n\nassume 2*k <= n for k in 0..T",
    "a start that can grow": NUMBERS + "assume 0 <= a[k+1] <= a[k] - 1 for k in 0..T-1",
    "an even number of steps": NUMBERS
    + "assume a[0] == 1 and a[T] == 1\nassume a[k+1] == -a[k] for k in 0..T-1",
    "a draw that is never its mean": COUNT
    + "random g[k]: mean(0) for k in 0..T\nassume norm(g[k]) == 1 for k in 0..T",
}


def complaint(text):
    claim = parse_claims(text)[-1].claim
    return clashes.complaint(claim, find_instance(claim, Deadline.after(60)), Deadline.after(100))


@pytest.mark.slow
@pytest.mark.parametrize(("lines", "first"), CLASHING.values(), ids=CLASHING)
def test_a_clash_is_found_from_afar_and_at_its_first_step(lines, first):
    claim = parse_claims(lines + "\nclaim c: T >= 0")[-1].claim
    known = dict.fromkeys((v for v in claim.variables if v.name in ("T", "n")), 2)
    runs = clashes.Runs(claim, claim.variables[0], known, Deadline.after(100))
    assert [runs.clash(n) for n in (first - 1, first, clashes.FAR)] == [False, True, True]


def test_a_limit_that_is_stated_does_not_excuse_an_earlier_clash():
    lines = NUMBERS + "assume T <= 50\nassume 0 <= a[k] <= 5 - k for k in 0..T"
    assert "no run with T >= 6," in complaint(lines + "\nclaim c: T >= 0")


@pytest.mark.slow
@pytest.mark.parametrize("lines", HONEST.values(), ids=HONEST)
def test_runs_as_long_as_the_claim_allows_are_no_clash(lines):
    assert not complaint(lines + "\nclaim c: T >= 0")


@pytest.mark.parametrize("bound", ["T <= 1000", "T <= a[0] and a[T] >= 0"])
def test_a_claim_may_be_that_the_run_ends(bound):
    assert not complaint(f"{FALLING}\nclaim c: {bound}")


@pytest.mark.slow
@pytest.mark.parametrize(("limit", "passes"), [("", False), ("assume T <= 2", True)])
def test_a_rate_that_rests_on_a_negative_variance_fails(tmp_path, limit, passes):
    file = tmp_path / "noisy.claims"
    file.write_text(f"{NOISY}\n{limit}\nclaim c: E(norm(g[k])^2) <= 1 - k for k in 0..T-1")
    outcome = check_paper(load([file]), Settings())["c"]
    assert (outcome.check.verdict, outcome.passed) == ("proved", passes)
    assert passes or "T >= 3" in outcome.check.problem
