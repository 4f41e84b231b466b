"""Each formula is read as the same term as its line in a `.claims` file, or not at all."""

import re
from pathlib import Path

import pytest

from verify.kernel.normal import normal
from verify.language.reader import parse_claims

SETTING = """\
real L, mu, eta, epsilon, a, b, c, L_max, sigma_star, x_min, M, M_cal, w, f_inf
integer T, t, n
vector x, y, x_star, x_plus, x_bar, x_hat, x_tilde, y0, x'
function f: convex, smooth(L)
function h: convex
set C: convex
set X: convex
matrix A: symmetric
matrix B
operator F
let f_star = f(x_star)
let D(p, q) = norm(p - q)^2
real theta[k], w[k] for k in 0..T
vector z[k], z_bar[k], z_half[k], nabla[k] for k in 0..T
vector v[k, i] for k in 0..T for i in 1..n
function ell[i]: smooth(L) for i in 1..n
vector u[0]
for k in 0..T-1:
    random g[k]: mean(grad(f, u[k])), variance(1)
    let u[k+1] = u[k] - eta*g[k]
"""
COMMENTS = "".join(f"% verify: {line}\n" for line in SETTING.splitlines())


def rows(table):
    lines = Path(__file__).with_name(f"{table}.txt").read_text(encoding="utf-8").splitlines()
    return [tuple(line.split(" ⟶ ")) for line in lines]


def links(read, display):
    display = display if re.match(r"\\begin(?!.cases)", display) else rf"\[ {display} \]"
    return read(COMMENTS + display).entries


def said(line):
    return parse_claims(f"{SETTING}claim c: {line}")[0].claim.conclusion


@pytest.mark.slow
@pytest.mark.parametrize(("typed", "meant"), rows("terms"))
def test_a_term_is_read_as_it_is_meant(read, typed, meant):
    (entry,) = links(read, rf"0 \leqslant {typed}.")
    assert entry.fault is None
    assert entry.claim.conclusion is said(f"0 <= {meant}")


@pytest.mark.parametrize(("typed", "cause"), rows("doubts"))
def test_what_has_two_readings_or_none_is_unreadable(read, typed, cause):
    (entry,) = links(read, rf"0 \le {typed}")
    assert entry.claim is None
    assert cause in entry.fault.cause


@pytest.mark.slow
@pytest.mark.parametrize(("typed", "meant"), rows("displays"))
def test_each_relation_sign_is_one_link(read, typed, meant):
    found = [e.claim and normal(e.claim.conclusion) for e in links(read, typed)]
    wanted = [None if line == "?" else normal(said(line)) for line in meant.split("; ")]
    assert list(map(repr, found)) == list(map(repr, wanted))


@pytest.mark.parametrize("condition", [r"\text{if } \eta \le 1", r"\text{for all } \eta \le 1"])
def test_a_condition_on_a_declared_name_is_assumed_for_its_link_alone(read, condition):
    first, second = read(COMMENTS + rf"\[ a \le b \quad {condition} \] \[ b \le c \]").entries
    assert first.claim.assumptions[-1] is said("eta <= 1")
    assert first.claim.assumptions[:-1] == second.claim.assumptions


@pytest.mark.parametrize(
    ("typed", "conditions"),
    [
        (r"a \le b \quad (\text{if } c \le 1)", ["c <= 1"]),
        (r"a \le b \quad \text{(for $\eta \le 1$)}", ["eta <= 1"]),
        (r"\text{if } c \le 1, \quad a \le b", ["c <= 1"]),
        (r"w_t \le b, \quad t \ge 1", ["t >= 1"]),
        (r"a \le b \text{ if } c \le 1, \qquad b \le a \text{ if } c > 1", ["c <= 1", "c > 1"]),
        (
            r"\text{if } c < 1 \text{ then } a < b \\ \text{if } c > 1 \text{ then } b < a",
            ["c < 1", "c > 1"],
        ),
    ],
)
def test_each_formula_gets_its_own_condition(read, typed, conditions):
    plain, *entries = read(COMMENTS + rf"\[ a = a \] so \[ {typed} \]").entries
    added = [entry.claim.assumptions[len(plain.claim.assumptions) :] for entry in entries]
    assert [list(lines) for lines in added] == [[said(line)] for line in conditions]


def test_a_formula_is_not_judged_without_what_follows_where(read):
    where, formula = links(read, r"a \le b \quad \text{where } b = 2c")
    assert where.claim is None
    assert formula.claim.assumptions[-1] is said("b == 2*c")


@pytest.mark.parametrize(
    ("typed", "conditions"),
    [
        (r"f(x) \ge a, \quad x \in C", ["x in C"]),
        (r"c^2 \le c, \quad 0 < c < 1", ["0 < c", "c < 1"]),
        (r"a \le b \quad \text{with } c > 0 \text{ and } L > 0", ["c > 0", "L > 0"]),
    ],
)
def test_what_may_be_a_condition_is_neither_refuted_nor_left_out(read, typed, conditions):
    plain, *doubted, formula = read(COMMENTS + rf"\[ a = a \] so \[ {typed} \]").entries
    assert all("a condition or a claim" in entry.fault.cause for entry in doubted)
    added = formula.claim.assumptions[len(plain.claim.assumptions) :]
    assert list(added) == [said(line) for line in conditions]


@pytest.mark.parametrize(
    ("ranges", "typed", "meant"),
    [
        ("for all vector p", r"f(p) \ge 0, \; \forall p \in C", "p in C implies f(p) >= 0"),
        ("for all vector p", r"f(p) \ge 0, \; \forall p \in \mathbb{R}^n", "f(p) >= 0"),
        ("for k in 0..T", r"w_k \ge 0, \; \forall k \ge 1", "1 <= k implies w[k] >= 0"),
        ("for k in 0..T", r"w_k \ge 0, \quad 0 \le k < T", "0 <= k <= T - 1 implies w[k] >= 0"),
        ("for k in 1..T-1", r"w_k \ge 0, \; k = 0, \dots, T", "w[k] >= 0"),
    ],
)
def test_a_comment_does_not_widen_the_range_of_its_display(read, ranges, typed, meant):
    (entry,) = read(
        f"{COMMENTS}% verify: assume {ranges}\n\\[ {typed} \\] so \\[ a = a \\]"
    ).entries
    assert entry.claim.assumptions[-1] is said(f"{meant} {ranges}")
