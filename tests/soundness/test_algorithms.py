"""No wrong verdict on the forms of an algorithm: ranges, recursions and draws."""

from fractions import Fraction
from random import Random

import pytest

from verify.deadline import Deadline
from verify.kernel.errors import KernelError
from verify.kernel.facts import analysis
from verify.language.reader import parse_claims
from verify.logic.errors import InputError
from verify.notation.text import text as shown
from verify.prove.search import prove
from verify.refute import find_instance, refute
from verify.runner.checking import check_paper
from verify.runner.lengths import lengths
from verify.runner.loading import load
from verify.runner.tasks import Settings
from verify.witness.evaluation import Evaluator, Table, Witness, check
from verify.witness.steps import GEOMETRIC, LINE
from verify.witness.unrolling import sizes, unrolled

COUNT = "integer T\nassume T >= 0\n"
WALK = COUNT + (
    "real s\nvector x[0]\nfor k in 0..T-1:\n"
    "    random g[k]: mean(0), variance(s^2)\n    let x[k+1] = x[k] + g[k]\n"
)


def read(text):
    return parse_claims(text)[-1].claim


def is_proved(claim, seconds=1.5):
    return prove(claim, (), Deadline.after(seconds)) is not None


def status(claim):
    witness = refute(claim, Deadline.after(60))
    return witness and check(claim, witness).status


WRONG = {
    "one term too many": (COUNT + "claim c: sum(1 for k in 0..T) <= T", "fails"),
    "one factor too many": (COUNT + "claim c: prod(2 for k in 0..T) <= 2^T", "fails"),
    "a sum that runs backwards is 0": ("integer T\nclaim c: sum(1 for k in 1..T) == T", "fails"),
    "an assumption that stops early": (
        COUNT + "real a[k] for k in 0..T\nassume a[k] >= 0 for k in 0..T-1\nclaim c: a[T] >= 0",
        "fails",
    ),
    "an assumption over an empty range": (
        COUNT + "real b\nassume b > 0 for k in 1..T\nclaim c: b > 0",
        "fails",
    ),
    "an element past the end": (
        COUNT + "let a[0] = 1\nlet a[k+1] = a[k] for k in 0..T-1\nclaim c: a[T+1] == 1",
        "undefined",
    ),
    "a recurrence that divides by 0": (
        COUNT + "let a[0] = 1\nlet a[k+1] = 1/(a[k] - 1) for k in 0..T-1\nclaim c: a[T] == a[T]",
        "undefined",
    ),
    "a draw is not its mean": (WALK + "claim c: x[T] == x[0]", "fails"),
    "noise adds up": (WALK + "claim c: E(norm(x[T] - x[0])^2) <= s^2", "fails"),
    "the past does not settle the next step": (
        WALK + "claim c: E(x[k+1] given k) == x[k+1] for k in 0..T-1",
        "fails",
    ),
    "what follows a draw may depend on it": (
        COUNT + "for k in 0..T:\n    random g[k]: mean(0), variance(1)\n    vector y[k]\n"
        "    assume norm(y[k]) <= 1\nclaim c: E(dot(g[T], y[T])) == 0",
        "fails",
    ),
    "two subgradients at one point": (
        COUNT + "function f: convex\nvector x[k] for k in 0..1\nassume x[0] == x[1]\n"
        "claim c: grad(f, x[0]) == grad(f, x[1]) or T < 0",
        "fails",
    ),
    "a sequence that has to come to rest": (
        COUNT + "real a[k] for k >= 0\nassume 0 <= a[k+1] <= a[k] - a[k]^2 for k >= 0\n"
        "claim c: T^2*a[T] <= 1",
        "fails",
    ),
    "a table with one new entry": (
        COUNT + "integer n\nassume n >= 1\nlet w[0, j] = 0 for j in 1..n\n"
        "let w[k+1, j] = if(j == n + 1, 1, w[k, j]) for k in 0..T-1 for j in 1..n\n"
        "claim c: sum(w[k+1, j] for j in 1..n) == sum(w[k, j] for j in 1..n) + 1 for k in 0..T-1",
        "fails",
    ),
    "a convolution that is off by one": (
        COUNT + "real q\nassume q > 0\nlet a[0] = 0\nlet a[k+1] = q*a[k] + 1 for k in 0..T-1\n"
        "claim c: a[T] == sum(q^(T - k) for k in 0..T-1)",
        "fails",
    ),
    "descent-ascent expands": (
        "real eta\nvector x, z\noperator F: monotone\nassume 0 < eta < 1 and F(z) == 0\n"
        "assume dot(F(x), x - z) == 0\nclaim c: norm(x - eta*F(x) - z) <= norm(x - z)",
        "fails",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(("text", "expected"), WRONG.values(), ids=WRONG)
def test_a_wrong_claim_has_a_witness_and_no_proof(text, expected):
    claim = read(text)
    assert status(claim) == expected
    assert not is_proved(claim)


@pytest.mark.parametrize(
    "ending",
    [
        "random g[k]: mean(0) for k in 0..T\nclaim c: E(norm(g[T])^2) >= 0",
        "random g[k]: mean(0), variance(1) for k in 0..T\nclaim c: E(norm(g[T])^4) >= 0",
        "random g[k] for k in 0..T\nclaim c: E(norm(g[T])) >= 0",
    ],
)
def test_an_expectation_that_need_not_exist_is_not_proved(ending):
    assert not is_proved(read(COUNT + ending))


def test_the_second_moment_of_a_walk_exists_and_is_bounded():
    assert is_proved(read(WALK + "claim c: E(norm(x[T] - x[0])^2) <= T*s^2"), 60)


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        ("let a[0] = 1\nlet a[k+1] = a[k+1] + 1 for k in 0..T", 4, "needs itself"),
        ("let a[0] = 1\nlet a[k] = 2 for k in 0..T", 4, "may both give"),
        ("let a[2*k] = 1 for k in 0..T", 3, "plus a fixed number"),
        (
            "vector x[0]\nlet m[k] = x[k] for k in 0..T\nfor k in 0..T-1:\n"
            "    random g[k]\n    let x[k+1] = g[k]",
            4,
            "only a later line",
        ),
        (
            "vector x[k] for k in 0..T\nfor k in 0..T-1:\n    random g[k]: mean(0)\n"
            "    assume x[k+1] == x[k] - g[k]",
            6,
            "would remove the noise",
        ),
        (
            "for k in 0..T:\n    vector v[k]\n    random g[k]: mean(0), variance(1)\n"
            "    assume norm(v[k] - g[k]) <= 1/2",
            6,
            "would remove the noise",
        ),
        ("for k in 0..T:\n    claim inside: k >= 0", 4, "cannot stand in a block"),
        ("for k in 0..T:\n    real b", 4, "anew for each k"),
        ("for k in 0..T:", 3, "block is empty"),
        ("for k in 0..T:\n    real a[k]\n  real b[k]", 5, "as no block above"),
        ("let F(w) = -norm(w)\nassume norm(grad(F, u)) < 0 for all vector u", 4, "only a convex"),
        ("function f[0]: smooth(1)\nfunction f[k]: convex for k in 1..T", 4, "ambiguous"),
        ("real a[k] for k in 0..T/2", 3, "whole number"),
        ("matrix A: eigenvalues(0, 1)", 3, "symmetric"),
    ],
)
def test_an_algorithm_that_is_not_well_formed_is_refused_at_its_line(lines, line, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(f"{COUNT}{lines}\nclaim c: sum(k for k in 1..T) >= 0")
    assert refusal.value.location.line == line


def test_an_assumed_recurrence_with_no_solution_has_no_instance():
    claim = read(
        COUNT + "real a[k] for k >= 0\nassume 0 <= a[k+1] <= a[k] - 1 for k >= 0\nclaim c: T < 0"
    )
    assert find_instance(claim, Deadline.after(1), quick=True) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    "rule", ["a[k+1] >= a[k] + 1", "0 < a[k+1] <= a[k]/2", "a[k+1] >= 2*a[k] > 0"]
)
def test_a_recurrence_that_no_constant_meets_has_a_witness_with_a_moving_tail(rule):
    claim = read(f"{COUNT}real a[k] for k >= 0\nassume {rule} for k >= 0\nclaim c: a[T] == a[0]")
    assert status(claim) == "fails"


@pytest.mark.parametrize(
    ("rule", "kind", "drift", "is_met"),
    [
        ("a[k] <= 50", LINE, 1, False),
        ("a[k] <= 50", LINE, -1, True),
        ("a[k] <= 50", GEOMETRIC, 2, False),
        ("a[k] >= 1/50", GEOMETRIC, Fraction(1, 2), False),
        ("a[k] == k + 1", LINE, 1, True),
        ("a[k] == k + 1", LINE, 2, False),
        ("a[k+2] == 4*a[k]", GEOMETRIC, 2, True),
        ("a[k+2] == 4*a[k]", GEOMETRIC, 4, False),
    ],
)
def test_a_moving_tail_has_to_meet_the_assumptions_for_ever(rule, kind, drift, is_met):
    claim = read(f"real a[k] for k >= 0\nassume {rule} for k >= 0\nclaim c: a[0] < 0")
    variables = unrolled(claim, (0, kind)).variables
    values = dict(zip(variables, map(Fraction, (0, kind, 1, drift)), strict=True))
    assert check(claim, Witness(values), assumptions_only=True).met is is_met


def test_an_assumed_recurrence_has_long_runs_though_its_roots_nest():
    claim = read(
        f"{COUNT}real a[k] for k in 0..T\nassume a[0] == 1 and T >= 5\n"
        "assume a[k+1] == (1 + sqrt(1 + 4*a[k]^2))/2 for k in 0..T-1\nclaim c: a[T] <= 2"
    )
    assert status(claim) == "fails"


def test_a_witness_has_each_minimiser_that_a_step_names():
    claim = read(
        COUNT + "real L\nvector x[0], v\nfunction f: convex, smooth(L)\n"
        "let x[k+1] = argmin(f) for k in 0..T-1\nclaim c: L > 0 or grad(f, v) == 0"
    )
    assert refute(claim, Deadline.after(5), quick=True) is None


SEQUENCE = COUNT + "real a[k] for k >= 0\n"
TABLE = COUNT + "integer B\nassume B >= 0\nreal a[k, j] for k in 0..T for j in 1..B\n"
FALLS = "\nclaim c: a[T] <= a[0]"


@pytest.mark.parametrize(
    ("lines", "needed"),
    [
        (SEQUENCE + "assume a[k] < 0 for k in 0..T-1", [{"T - 1"}]),
        (SEQUENCE + "assume a[k] < 0 for k in 3..T", [{"T - 3"}]),
        (SEQUENCE + "assume k > 5 implies a[k] < 0 for k in 0..T", [{"T - 5"}]),
        (SEQUENCE + "assume k < T - 4 implies a[k] < 0 for k >= 0", [{"T - 4"}]),
        (SEQUENCE + "assume sum(sum(a[j] for j in 4..k) for k in 0..T) < 0", [{"T - 4"}]),
        (SEQUENCE + "assume a[T] < 0", [{"T - 1"}]),
        (SEQUENCE + "assume T < 2\nassume a[k] < 0 for k in 1..T", [{"T"}]),
        (SEQUENCE + "assume T == 1\nassume a[k] < 0 for k in 1..T", []),
        (
            SEQUENCE + "assume a[k] < 0 for k in 4..T\nassume a[k] > 0 for k in T..2",
            [{"T - 4"}, {"-T + 2"}],
        ),
        (TABLE + "assume a[k, j] < 0 for k in 1..T for j in 1..B", [{"T - 1", "B - 1"}]),
        (COUNT + "let a[0] = 1\nlet a[k+1] = a[k]/2 for k in 0..T-1", []),
    ],
)
def test_an_instance_has_to_reach_into_every_range_and_past_every_test(lines, needed):
    groups = lengths(read(f"{lines}\nclaim c: T >= 0"))
    assert [{shown(term) for term in group} for group in groups] == needed


HOLLOW = {
    "no step": (SEQUENCE + "assume a[k]^2 < 0 for k in 0..T-1" + FALLS, "T >= 2"),
    "no step of a range without end": (
        SEQUENCE + "assume k < T implies a[k]^2 < 0 for k >= 0" + FALLS,
        "T >= 2",
    ),
    "no second step": (
        SEQUENCE + "assume a[k] >= 1 and a[k+1] <= 0 for k in 0..T-1" + FALLS,
        "T >= 2",
    ),
    "no term of a sum": (SEQUENCE + "assume sum(a[k]^2 + 1 for k in 1..T) <= 0" + FALLS, "T >= 2"),
    "no inner step": (
        TABLE + "assume a[k, j]^2 < 0 for k in 0..T for j in 1..B\n"
        "claim c: sum(a[T, j] for j in 1..B) <= 0",
        "B >= 2",
    ),
    "no curvature in any step": (
        SEQUENCE + "function h[k]: strongly_convex(a[k]), lipschitz(1) for k in 0..T\n"
        "claim c: a[T] <= 0",
        "a[0]",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(("lines", "named"), HOLLOW.values(), ids=HOLLOW)
def test_a_theorem_that_holds_only_because_its_steps_cannot_be_made_fails(tmp_path, lines, named):
    file = tmp_path / "hollow.claims"
    file.write_text(lines)
    outcome = check_paper(load([file]), Settings(timeout=4))["c"]
    assert not outcome.passed
    assert outcome.check.verdict != "proved" or named in outcome.check.problem


def test_a_let_over_one_fixed_step_needs_no_index():
    claim = read("real a\nlet y = a + k for k in 1..1\nclaim c: y == a + 1")
    assert claim.conclusion.args[0] is claim.conclusion.args[1]


def test_a_witness_cannot_choose_sizes_that_are_not_whole():
    claim = read(COUNT + "claim c: sum(1 for k in 1..T) == T")
    with pytest.raises(KernelError, match="whole number"):
        check(claim, Witness(dict.fromkeys(claim.variables, Fraction(1, 2))))


@pytest.mark.parametrize("high", [-1, -2, -7])
def test_a_sum_that_runs_backwards_evaluates_as_the_fact_says(high):
    low, last, terms = analysis.reversed_sum.variables
    witness = Witness({low: 0, last: high, terms: Table((), (Fraction(3),))})
    assert Evaluator(witness).truth(analysis.reversed_sum.then) is True


def recurrence(seed):
    """The text of a random claim about a[T], and its truth for each T by plain iteration."""
    random = Random(seed)
    p, q, r, start = (
        Fraction(random.randint(*ends), 2) for ends in ((0, 3), (-2, 2), (0, 1), (0, 4))
    )
    first, slope, level = random.randint(0, 2), random.randint(0, 3), random.randint(0, 4)
    text = (
        f"integer T\nassume T >= {first}\nlet a[{first}] = {start}\n"
        f"let a[k+1] = {p}*a[k] + ({q}) + {r}*k for k in {first}..T-1\n"
        f"claim c: a[T] <= {slope}*T + {level}"
    )
    truths, value = {}, start
    for k in range(first, 60):
        truths[k], value = value <= slope * k + level, p * value + q + r * k
    return read(text), truths


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_a_random_recurrence_gets_the_verdict_of_plain_iteration(seed):
    claim, truths = recurrence(seed)
    (size,) = sizes(claim)
    for count in list(truths)[:6]:
        written = unrolled(claim, (count,))
        assert check(written, Witness({size: count})).status == (
            "holds" if truths[count] else "fails"
        )
    if not all(truths.values()):
        assert not is_proved(claim, 0.7)
    if not all(list(truths.values())[:12]):
        assert truths[refute(claim, Deadline.after(60)).values[size]] is False
