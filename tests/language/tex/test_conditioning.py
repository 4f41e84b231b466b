"""An expectation given one iterate is read as given the past only where the two agree."""

import pytest

from verify.logic.errors import InputError

START = """\
real eta, b
integer T, t, s
function f: smooth(1)
vector x[0], m[0]
assume 1 <= t <= T - 2
for k in 0..T-1:
    random g[k]: mean(grad(f, x[k])), variance(1)
"""
PLAIN = START + "    let x[k+1] = x[k] - eta*g[k]\n"
MOMENTUM = START + "    let m[k+1] = b*m[k] + g[k]\n    let x[k+1] = x[k] - eta*m[k+1]\n"
DECLARED = START + "    vector x[k+1], m[k+1]\n"
ASSUMED = DECLARED + "assume x[k+1] == x[k] - eta*g[k] for k in 0..T-1\n"
ASSUMED_MOMENTUM = DECLARED + (
    "assume m[k+1] == b*m[k] + g[k] and x[k+1] == x[k] - eta*m[k+1] for k in 0..T-1\n"
)
HEAVY_BALL = DECLARED + "assume x[k+1] == x[k] - eta*g[k] + b*(x[k] - x[k-1]) for k in 1..T-1\n"
BIASED = MOMENTUM.replace("mean(grad(f, x[k]))", "mean(m[k])")
NAMED = PLAIN + (
    "let V[k] = f(x[k]) for k in 0..T\nlet D[k] = x[k] - x[k-1] for k in 1..T\n"
    "let d = x[t-1]\nlet S = sum(x[k] for k in 0..T)\n"
)


def comments(setting):
    return "".join(f"% verify: {line}\n" for line in setting.splitlines())


def given(inside):
    return rf"\mathbb{{E}}[{inside} \mid x_t]"


@pytest.mark.parametrize(
    ("setting", "typed", "agrees"),
    [
        (PLAIN, given("f(x_{t+1}) + f(x_t) + f(x_0)"), True),
        (PLAIN, given(r"f(x_T) + \|g_{t+1}\|"), True),
        (PLAIN, given(r"\sum_{j=t}^T f(x_j)"), True),
        (PLAIN, given(r"\sum_{j=0}^t f(x_j)"), False),
        (PLAIN, given("f(x_s)"), False),
        (PLAIN, given("f(x_1)"), False),
        (PLAIN, given(r"\|g_{t-1}\|"), False),
        (PLAIN, given(r"\mathbb{E}[f(g_t) \mid x_{t-1}]"), False),
        (PLAIN, given("f(g_t)") + r" - \mathbb{E}_t f(g_t)", False),
        (NAMED, given(r"V_t + V_{t+1} + \|D_{t+1}\|"), True),
        (NAMED, given(r"\|D_t\|"), False),
        (NAMED, given(r"\|d\|"), False),
        (NAMED, r"\sum_{k=0}^T \mathbb{E}[f(S) \mid x_k]", False),
        (MOMENTUM, given("f(g_t)"), True),
        (MOMENTUM, given("f(x_{t+1})"), False),
        (MOMENTUM, given("f(m_t)"), False),
        (MOMENTUM, given("f(g_{t+1})"), False),
        (BIASED, given("f(g_t)"), False),
        (ASSUMED, given("f(x_{t+2})"), True),
        (ASSUMED_MOMENTUM, given("f(g_t)"), True),
        (ASSUMED_MOMENTUM, given("f(x_{t+1})"), False),
        (HEAVY_BALL, given("f(g_t)"), True),
        (HEAVY_BALL, given("f(x_{t+1})"), False),
        (PLAIN + "assume norm(g[k] - g[k-1]) <= 1 for k in 1..T-1", given("f(g_t)"), False),
        (NAMED, r"\mathbb{E}_{g_t}[V_{t+1} + f(d)]", True),
        (NAMED, r"\mathbb{E}_{g_t}[V_{t+2}]", False),
        (NAMED, r"\mathbb{E}_{g_t}[f(x_T)]", False),
        (NAMED, r"\mathbb{E}_{g_t}[f(S)]", False),
    ],
    ids=lambda value: "" if "\n" in str(value) else None,
)
def test_a_part_of_the_past_stands_for_all_only_where_they_agree(read, setting, typed, agrees):
    (entry,) = read(comments(setting) + rf"\[ 0 \le {typed} \]").entries
    assert (entry.claim is not None) == agrees
    assert agrees or r"or \mathcal{F}_k for all that is drawn" in entry.fault.cause


def test_what_is_assumed_given_an_iterate_is_not_assumed_given_the_past(read):
    with pytest.raises(InputError, match="to assume more"):
        read(comments(PLAIN + "assume") + rf"\[ {given('f(g_t)')} \le 1 \] so \[ b = b \]")
