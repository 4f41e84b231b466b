"""Runs that are written out, judged at given values and without any search."""

from fractions import Fraction

import pytest

from verify.kernel.errors import KernelError
from verify.kernel.obligation import choices
from verify.language.reader import parse_claims
from verify.logic.claims import Claim
from verify.logic.sorts import REAL, VEC
from verify.logic.symbols import function, variables
from verify.logic.terms import Lam, Num, Var, rebuild
from verify.logic.vocabulary.algorithms import onward
from verify.logic.vocabulary.arithmetic import norm
from verify.logic.vocabulary.functions import argmin
from verify.logic.vocabulary.logic import ite
from verify.outcomes.runs import table
from verify.witness.evaluation import Formula, Witness, check
from verify.witness.steps import GEOMETRIC, LINE, NOISE, SETTLED, STEPS, TooLarge
from verify.witness.unrolling import sizes, unrolled

FORMULAS = {
    "f": function(lambda w: norm(w) ** 2 / 2, VEC),
    "C": function(lambda w: norm(w) <= 1, VEC),
}


def read(text):
    return parse_claims("integer T\n" + text)[-1].claim


def witness(claim, given):
    """T is 2, the other sizes are 0, and every other number or vector is 1, unless it is given."""
    given = {"T": 2, **{size.name: 0 for size in (STEPS, SETTLED, NOISE)}, **given}
    written = unrolled(claim, tuple(given[size.name] for size in sizes(claim)))
    values = {}
    for variable in written.variables:
        number = Fraction(given.get(variable.name, 1))
        plain = {REAL: number, VEC: (number,)}
        is_plain = variable.sort in plain
        values[variable] = plain[variable.sort] if is_plain else Formula(FORMULAS[variable.name[0]])
    return Witness(values)


def status(claim, given):
    try:
        run = witness(claim, given)
    except KernelError:
        return "refused"
    finding = check(claim, run)
    return finding.status if finding.met else "unmet"


def tail(kind, free=0, **given):
    return {SETTLED.name: kind, STEPS.name: free, **given}


def noise(kind, **given):
    return {NOISE.name: kind, **given}


COIN = "real p\nrandom c[k]: bernoulli(p) for k in 0..T\n"
QUARTER = {"p": Fraction(1, 4)}
DRAW = "vector v\nrandom g[k]: {} for k in 1..T\nclaim c: "
ENDLESS = "real a[k] for k >= 0\nassume {} for k >= 0\nclaim c: a[T] < 0"
TABLE = "real a[k, j] for k >= 0 for j in {}\nassume {} for k >= 0\nclaim c: T < 0"
RECURSION = "real b\nlet a[0] = b\nlet a[k+1] = {} for k >= 0\nassume {} for k >= 0\nclaim c: b < 0"
WALK = "vector x[0]\nfor k >= 0:\n    random g[k]: {}\n    let x[k+1] = {}\n"
PROJECTED = "vector x[0]\nset C: convex\nlet x[k+1] = project(C, 2*x[k]) for k >= 0\n"
ODDS = {"odds of g[1]": 3}
# Beside an assumption without end, so that the run has a kind of tail.
BESIDE = "assume T > 0 for k >= 0\n{}\nclaim c: "
COUNTER = BESIDE.format("let d[0] = 0\nlet d[k+1] = d[k] + 1 for k {}")

RUNS = [
    # Folds and elements
    ("claim c: sum(k for k in 1..T) == 3 and prod(k + 1 for k in 1..T) == 6", {}, "holds"),
    ("claim c: min(k for k in 1..T) == 1 and max(k for k in 1..T) == 2", {}, "holds"),
    ("claim c: sum(k for k in 3..T) == 0 and prod(k for k in 3..T) == 1", {}, "holds"),
    ("vector v\nclaim c: sum(v for k in 3..T) == 0", {}, "holds"),
    ("claim c: min(k for k in 3..T) == 0", {}, "undefined"),
    ("claim c: k < T for k in 0..T", {}, "fails"),
    ("claim c: k <= T for k in 0..T", {}, "holds"),
    ("claim c: k < 2 for k >= T", {}, "fails"),
    ("claim c: k <= 2 for k >= T", {}, "holds"),
    ("claim c: k <= 2 for k >= T", {STEPS.name: 1}, "fails"),
    ("claim c: k <= 2 for k >= T", {STEPS.name: -1}, "refused"),
    ("claim c: k >= 0 for k in 0..T", {"T": 500}, "refused"),
    ("real a[k] for k in 0..T\nclaim c: a[T+1] == a[T+1]", {}, "undefined"),
    ("real a[k] for k in 0..T\nclaim c: a[k] == 1 for k in 0..T", {"a[2]": 3}, "fails"),
    ("real a[k] for k in 0..T\nclaim c: if(k > 0, a[k-1], 1) == 1 for k in 0..T", {}, "holds"),
    ("assume if(1/k <= 1/k, 1, 0) == 1 for k in 0..T\nclaim c: T < 0", {}, "unmet"),
    ("assume 1/k == 1/k for k in 0..T\nclaim c: T < 0", {}, "unmet"),
    ("assume k < T for k in 0..T\nclaim c: T < 0", {}, "unmet"),
    ("assume t^2 >= k*t - 1 for all real t for k in 0..T\nclaim c: T < 0", {}, "fails"),
    ("let F[k](real t) = k*t for k in 0..T\nclaim c: F[T](3) == 6", {}, "holds"),
    ("claim c: if(k > 0, 1, 5) == 5 - 4*k for k in 0..T-1", {}, "holds"),
    ("claim c: max(k for k in T..T) == 2", {}, "holds"),
    ("assume k == 0 or 1/k < 0 for k in 0..T-2\nclaim c: T < 0", {}, "fails"),
    ("real a[k] for k in 0..T\nclaim c: a[T^2 - 3] < 0", {}, "refused"),
    ("integer n\nclaim c: k < 0 for k in n..T", {"n": 0, "T": Fraction(1, 2)}, "refused"),
    ("real a[k] for k in 0..T^2\nclaim c: a[0] == a[0]", {}, "refused"),
    ("let a[k] = 1 for k in 0..max(T, 1)\nclaim c: a[0] == 1", {}, "refused"),
    ("claim c: k >= 0 for k in 300..T", {"T": 301}, "holds"),
    ("claim c: j <= k for k in 0..T for j in 0..k", {}, "holds"),
    ("claim c: if(1/k > 0, 1, 1) == 1 for k in 0..T", {}, "undefined"),
    ("real b\nclaim c: if(b > 0, k, -1) == k for k in 0..T", {}, "holds"),
    ("let F[k](real t) = k for k in 0..T\nclaim c: F[T](1/(T - 2)) + 1 == 3", {}, "undefined"),
    ("integer n[k] for k in 0..T\nreal a[0]\nclaim c: a[0*n[9]] < 0", {}, "refused"),
    ("real a[k] for k in 0..T\nclaim c: a[2*T - 3] == 3", {"a[1]": 3}, "holds"),
    ("let a[0] = 0\nlet a[k+1] = a[k] + 1 for k >= 0\nclaim c: a[T] < 2", {}, "fails"),
    (
        "let F[k](real t) = k for k in 0..T\nclaim c: F[0](1/(T - 2)) + F[T](1) == 2",
        {},
        "undefined",
    ),
    # An equation that gives an element
    (
        "for k in 0..T:\n    real y[k]\n    random c[k]: bernoulli(1/2)\n    real z[k]\n"
        "assume z[k] == exp(c[T]) for k in 0..T\nclaim c: T < 0",
        {},
        "unmet",
    ),
    (
        "real a[k] for k in 0..T\nassume a[k] == exp(k) for k in 0..T\nclaim c: a[T] > 7",
        {},
        "holds",
    ),
    (
        "real a[k] for k in 0..T\nassume 2^(k/2) == a[k] for k in 0..T\nclaim c: a[T] < 2",
        {},
        "fails",
    ),
    ("real a[k] for k in 0..T\nassume a[k] == log(k) for k in 0..T\nclaim c: T < 0", {}, "unmet"),
    (
        "real a[k] for k in 0..T\nassume a[k] == sqrt(a[k]) for k in 0..T\nclaim c: T < 0",
        {},
        "fails",
    ),
    ("real a[k] for k in 0..T\nassume a[T] == sqrt(a[T])\nclaim c: T < 0", {"a[2]": 4}, "unmet"),
    (
        "function f\nvector v\nassume f(v) == sqrt(1/4)\nclaim c: k < T for k in 0..T",
        {},
        "fails",
    ),
    # Draws
    (COIN + "claim c: E(c[0] + c[1]*c[2]) == 5/16", QUARTER, "holds"),
    (COIN + "claim c: E(c[k-1] + c[k] given k) == c[k-1] + p for k in 1..T", QUARTER, "holds"),
    (COIN + "claim c: c[0] + c[T] < 2", QUARTER, "fails"),
    (COIN + "claim c: c[0] == 0", {"p": 1}, "unmet"),
    (COIN + "claim c: c[0] == 1", {"p": 0}, "unmet"),
    (COIN + "claim c: T < 0", {"p": 2}, "unmet"),
    (COIN + "claim c: T < 0", {"p": -1}, "unmet"),
    (COIN + "assume c[T] == 0\nclaim c: T < 0", QUARTER, "unmet"),
    ("random c[k]: bernoulli(k/2) for k in 0..T\nclaim c: c[0] == 0 and c[T] == 1", {}, "holds"),
    ("random i[k]: uniform(2..T+2) for k in 0..T\nclaim c: E(i[1]^2) == 29/3", {}, "holds"),
    ("random i[k]: uniform(k..1) for k in 0..T\nclaim c: T < 0", {}, "unmet"),
    (DRAW.format("mean(2*v), variance(0)") + "g[T] == 2*v", {}, "holds"),
    (DRAW.format("mean(2*v), second_moment(4)") + "T < 0", {}, "fails"),
    (DRAW.format("mean(2*v), second_moment(3)") + "T < 0", {}, "unmet"),
    (DRAW.format("variance(1 - k)") + "T < 0", {}, "unmet"),
    (DRAW.format("mean(v/(k - 1))") + "T < 0", {}, "unmet"),
    (DRAW.format("mean(v), variance(4)") + "E(g[1]) == v", noise(1, **{"noise of g": 2}), "holds"),
    (DRAW.format("mean(v), variance(3)") + "T < 0", noise(1, **{"noise of g": 2}), "unmet"),
    (DRAW.format("mean(v), second_moment(2)") + "E(norm(g[T])^2) == 2", noise(1), "holds"),
    (DRAW.format("mean(v), second_moment(1.9)") + "T < 0", noise(1), "unmet"),
    (DRAW.format("mean(v), variance(3)") + "E(norm(g[1])^2) == 4", noise(2, **ODDS), "holds"),
    (DRAW.format("mean(v), variance(3)") + "E(g[1]) == v", noise(2, **ODDS), "holds"),
    (DRAW.format("mean(v), variance(2.9)") + "T < 0", noise(2, **ODDS), "unmet"),
    (DRAW.format("mean(v)") + "T < 0", noise(2, **{"odds of g[1]": 0}), "unmet"),
    (DRAW.format("mean(v)") + "T < 0", noise(2, **{"odds of g[2] after 1": -2}), "unmet"),
    (DRAW.format("mean(v)") + "T < 0", noise(3), "refused"),
    (
        "for k in 0..T:\n    random c[k]: bernoulli(1/2)\n    real y[k]\nclaim c: y[0] == c[0]",
        {"y[0] after 2": 0},
        "holds",
    ),
    (DRAW.format("variance(0)") + "g[T] == 3*v", {"mean of g[2]": 3}, "holds"),
    (DRAW.format("mean(0)") + "E(g[T]) != 0", {}, "fails"),
    (
        DRAW.format("mean(0)") + "E(norm(g[T])^2) == 4",
        noise(2, **{"noise of g[2] after 1": 2}),
        "fails",
    ),
    (DRAW.format("mean(0), variance(4)") + "T < 0", noise(2, **{"noise of g[1]": 2}), "fails"),
    (COIN + "claim c: E(c[0] given T) == c[0]", QUARTER, "holds"),
    (COIN + "claim c: E(c[0] given 0) == p and E(c[T] given T) == p", QUARTER, "holds"),
    ("random c[k]: bernoulli(1) for k in 0..T\nclaim c: E(c[T]) == 1", {}, "holds"),
    ("random i[k]: uniform(T..T) for k in 0..T\nclaim c: i[0] == 2", {}, "holds"),
    (
        "random g: mean(0)\nrandom h: mean(0)\nrandom c[k]: bernoulli(1/2) for k in 0..T\n"
        "claim c: E(norm(h)^2) == 1",
        noise(2, **{"noise of h after 1": 2}),
        "holds",
    ),
    (DRAW.format("mean(v)") + "E(g[T]) == v", {}, "holds"),
    (
        DRAW.format("mean(0)") + "E(norm(g[T])^2) == 5/2",
        noise(2, **{"noise of g[2] after 1": 2}),
        "holds",
    ),
    (COIN + "claim c: E(c[0] given 1) == p", QUARTER, "fails"),
    (COIN + "claim c: E(p*c[0] given T + 1) == p*c[0]", QUARTER, "holds"),
    (COIN + "integer n\nclaim c: E(c[0] given n) == p", {**QUARTER, "n": 0}, "holds"),
    (COIN + "claim c: E(p given 0) == p", QUARTER, "holds"),
    (
        COIN + "real y[k] for k in 0..T\nclaim c: E(y[0]) == y[0]",
        {**QUARTER, "y[0] after 1.1.1": 5},
        "holds",
    ),
    (
        "for k in 0..T:\n    random c[k]: bernoulli(1/2)\n    let y[k] = E(c[k] given k + 2)\n"
        "claim c: y[0] < 0",
        {},
        "refused",
    ),
    ("random i[k]: uniform(k..1) for k in 0..T\nclaim c: E(i[T]) < 0", {}, "refused"),
    (
        "let a[j] = j^2 for j in -2..1\nrandom i[k]: uniform(-2..1) for k in 0..T\n"
        "claim c: E(a[i[0]]) == 3/2",
        {},
        "holds",
    ),
    # Tails of declared sequences
    (ENDLESS.format("a[k]^2 >= 0"), tail(GEOMETRIC, **{"ratio after a[0]": -1}), "unmet"),
    (ENDLESS.format("a[k] >= 0"), tail(GEOMETRIC, **{"ratio after a[0]": 0}), "unmet"),
    (ENDLESS.format("a[k] > 0"), tail(GEOMETRIC, **{"ratio after a[0]": Fraction(1, 2)}), "fails"),
    (ENDLESS.format("a[k] >= 1"), tail(0, 5, **{"a[4]": 0}), "unmet"),
    (
        "real a[k] for k >= 0\nassume a[k] > 0 for k >= 0\nreal b[k] for k >= 9\n"
        "assume b[k] > 0 for k >= 9\nclaim c: T < 0",
        {},
        "fails",
    ),
    ("real a[k] for k >= 0\nassume T < 0 or a[k] > 0 for k >= 0\nclaim c: T < 0", {}, "fails"),
    (ENDLESS.format("a[k] >= 1"), {}, "fails"),
    (ENDLESS.format("a[k] >= 1"), tail(0, 1, **{"a[1]": 0}), "unmet"),
    (ENDLESS.format("k == 1 implies a[k] > 1"), {}, "unmet"),
    (ENDLESS.format("k == 2 implies a[k] > 1"), {}, "unmet"),
    (ENDLESS.format("a[k] >= k/1000"), {}, "unmet"),
    (ENDLESS.format("a[k] >= 1"), tail(4), "refused"),
    (ENDLESS.format("a[k] == 2*k + 1"), tail(LINE, **{"increment after a[0]": 2}), "fails"),
    (ENDLESS.format("a[k+1] == k + 2"), tail(LINE, 1, **{"a[1]": 2}), "fails"),
    (ENDLESS.format("a[k] <= 1000"), tail(LINE), "unmet"),
    (ENDLESS.format("a[k+1] == 2*a[k]"), tail(GEOMETRIC, **{"ratio after a[0]": 2}), "fails"),
    (ENDLESS.format("a[k] <= 1000"), tail(GEOMETRIC, **{"ratio after a[0]": 2}), "unmet"),
    (ENDLESS.format("a[k] != 5"), tail(GEOMETRIC, **{"ratio after a[0]": -1}), "unmet"),
    (ENDLESS.format("a[2*k] >= 1"), {}, "refused"),
    (ENDLESS.format("k < 5 or a[9 - k] >= 1"), {}, "refused"),
    (ENDLESS.format("k < 3 or a[k-3] >= 1"), tail(0, 1), "refused"),
    ("real a[k] for k in 0..T+9\nassume a[k] > 0 for k >= 0\nclaim c: T < 0", {}, "refused"),
    ("assume j < 9 for k >= 0 for j >= 0\nclaim c: T < 0", {}, "refused"),
    ("assume j < 9 for k in 0..T for j >= 0\nclaim c: T < 0", {}, "refused"),
    (
        "real a[k, j] for k >= 0 for j in 0..k\nlet a[k, j] = 7 for k >= 0 for j >= k + 1\n"
        "claim c: a[30, 29] == a[0, 29]",
        {},
        "fails",
    ),
    (ENDLESS.format("a[k + k*k] >= 1"), {}, "refused"),
    (TABLE.format("0..k", "a[k, 0] >= 1"), {}, "refused"),
    (TABLE.format("0..T+9", "a[k, k] >= 1"), {}, "refused"),
    (TABLE.format("0..T", "a[k, T] >= 1"), {}, "fails"),
    ("real a[0]\nassume a[k - 2] > 0 or k < 2 for k >= 0\nclaim c: T < 0", {}, "refused"),
    (TABLE.replace("in {}", ">= 0").format("a[k, 0] >= 1"), {}, "refused"),
    (ENDLESS.format("k < 2 or a[k-2] >= 1"), {}, "fails"),
    (
        ENDLESS.format("a[k] >= 1/50"),
        tail(GEOMETRIC, **{"ratio after a[0]": Fraction(1, 2)}),
        "unmet",
    ),
    (BESIDE.format("vector x[k] for k >= 0") + "x[T] == x[0]", tail(LINE), "holds"),
    (
        BESIDE.format("real a[k, j] for k in 0..T for j >= 0") + "a[1, 5] == a[1, 0]",
        tail(LINE),
        "holds",
    ),
    (BESIDE.format("real a[k] for k >= 0") + "a[T] == a[0]", {"ratio after a[0]": 2}, "holds"),
    (BESIDE.format("assume T > 0 for k >= 1000000000") + "T < 0", {}, "refused"),
    # Tails of recursions
    (RECURSION.format("a[k]^2", "a[k] <= 1"), tail(1), "fails"),
    (RECURSION.format("a[k]^2", "a[k] <= 1"), tail(0), "unmet"),
    (RECURSION.format("a[k] + 1", "a[k] <= 1000"), tail(1), "unmet"),
    (RECURSION.format("a[k] + 1", "a[k]^2 >= 0"), tail(0), "fails"),
    (RECURSION.format("a[k] + 1", "a[k+1] - a[k] <= 0"), tail(0), "unmet"),
    (RECURSION.format("a[k] + max(k - 50, 0)", "a[k] <= 1"), tail(1), "unmet"),
    (RECURSION.format("a[k] + 1/(k - 3)", "a[k]^2 >= 0"), tail(0), "unmet"),
    (RECURSION.format("a[k] + 1/(k - 1)", "k < 9 or a[k]^2 >= 0"), tail(0), "unmet"),
    (PROJECTED + "assume norm(x[k]) <= 1 for k >= 0\nclaim c: T < 0", tail(0), "fails"),
    (
        "function f[k]: convex for k >= 0\n"
        + RECURSION.format("a[k] + max(k - 50, 0) + norm(argmin(f[k]))", "a[k] <= 1"),
        tail(1),
        "unmet",
    ),
    (WALK.format("mean(x[k]), variance(1)", "g[k]") + "claim c: x[T] == x[1]", noise(1), "holds"),
    (WALK.format("mean(0), variance(99 - k)", "g[k]") + "claim c: T < 0", {}, "unmet"),
    (
        WALK.format("mean(0)", "2*x[k] + g[k]")
        + "assume E(norm(x[k] - E(x[k]))^2) <= 1000 for k >= 0\nclaim c: T < 0",
        noise(1),
        "unmet",
    ),
    (
        WALK.format("mean(0)", "if(k > 50, g[0], x[0])")
        + "assume x[k] == E(x[k]) for k >= 0\nclaim c: T < 0",
        noise(1),
        "unmet",
    ),
    ("random c[k]: bernoulli(1/2) for k >= 0\nclaim c: c[T] == 0", {}, "refused"),
    ("random c[k]: bernoulli(k/1000) for k >= 0\nclaim c: T < 0", {}, "unmet"),
    (WALK.format("variance(0)", "g[k]") + "claim c: x[T] == 0", {}, "holds"),
    (RECURSION.format("a[k] + if(k == 1, 1, 0)", "a[k] <= 1"), tail(1), "unmet"),
    (RECURSION.format("a[k] + if(k == 0, 1, 0)", "a[k] <= 2"), tail(1), "fails"),
    (RECURSION.format("a[k] + 1/k", "k < 9 or a[k]^2 >= 0"), tail(0), "unmet"),
    (
        WALK.format("mean(0)", "x[k]") + "assume k < 2 or g[k-2] == 0 for k >= 0\nclaim c: T < 0",
        {},
        "refused",
    ),
    ("random c[k]: bernoulli(1/2) for k >= 0\nclaim c: c[T] == c[T+1]", {}, "refused"),
    (
        RECURSION.format("a[k] + 1", "a[k] <= 1000"),
        tail(LINE, **{"increment after a[1]": 0}),
        "unmet",
    ),
    (RECURSION.format("min(a[k] + 1, 4)", "a[k] <= 4"), tail(1, 2), "fails"),
    (COUNTER.format(">= 0") + "d[1] == 1", tail(1), "holds"),
    (COUNTER.format(">= 0") + "d[T] == 2", tail(1), "unmet"),
    (COUNTER.format("in 0..T") + "d[T] == 2", tail(1), "holds"),
    (BESIDE.format("let d[k] = k for k >= 0") + "d[T] == 2", tail(1), "holds"),
    (
        BESIDE.format(
            "for k in 0..T:\n    let d[k, 0] = 0\n    let d[k, j+1] = d[k, j] + 1 for j >= 0"
        )
        + "d[0, T] == 2",
        tail(1),
        "holds",
    ),
    (
        "vector x[0]\nset C[k]: convex for k >= 0\nlet x[k+1] = project(C[k], x[k]) for k >= 0\n"
        "assume norm(x[k]) <= 1 for k >= 0\nclaim c: T < 0",
        {},
        "unmet",
    ),
    (RECURSION.format("1/k", "k < 2 or a[k-1]^2 >= 0"), tail(0), "unmet"),
    (RECURSION.format("1/k", "k < 9 or a[k]^2 >= 0"), tail(0, 1), "fails"),
    # Minimisers
    (
        "let F[k](w) = (k - 1)*norm(w)^2 for k in 0..T\n"
        "assume if(k > 5, norm(argmin(F[k])), 0) <= 1 for k in 0..T\nclaim c: T < 0",
        {},
        "unmet",
    ),
    ("function f[k]: convex for k in 0..T\nclaim c: argmin(f[k]) != 0 for k in 0..T", {}, "fails"),
    ("let F(w) = -norm(w)^2\nlet x[k] = argmin(F) for k in 3..T\nclaim c: T < 0", {}, "unmet"),
    (
        "let F[k](w) = (k - 1)*norm(w)^2 for k in 0..T\n"
        "claim c: if(k > 5, norm(argmin(F[k])), 1) <= 0 for k in 0..T",
        {},
        "unmet",
    ),
    (
        "vector v\nlet F[k](w) = norm(w - k*v)^2 for k >= 0\n"
        "assume norm(argmin(F[k])) >= 0 for k >= 0\nclaim c: T < 0",
        {},
        "refused",
    ),
    ("function f: convex\nlet x[k] = argmin(f) for k in 3..T\nclaim c: T < 0", {}, "fails"),
    (
        "let F(w) = -T*norm(w)^2\nassume norm(argmin(F)) >= 0 for k in 3..T\nclaim c: T < 0",
        {},
        "unmet",
    ),
]


@pytest.mark.parametrize(("text", "given", "expected"), RUNS)
def test_a_run_is_judged_as_its_lines_say(text, given, expected):
    assert status(read(text), given) == expected


J, K = variables("j k", REAL)
DIE = "random i[k]: uniform({}) for k in 0..T\nclaim c: T < 0"


@pytest.mark.parametrize(
    ("text", "term", "expected"),
    [
        (DIE.format("0..77"), K / 2, "unmet"),
        (DIE.format("77..2"), K / 2, "unmet"),
        ("real a[k] for k in 0..T\nclaim c: a[77] == 1", Num(4) / 2, "holds"),
        (TABLE.format("0..T", "a[k + 77, 0] >= 1"), 0 * (1 / (K - 50)), "refused"),
        ("real a[k] for k in 0..T\nclaim c: a[77] < 0", Num(1) / 2, "refused"),
        ("claim c: 77 < k for k in 0..T", ite(onward(0, Lam(J, J < 5)), 0, 1), "refused"),
        (
            "function f: convex\nassume t < 77 + t for all real t for k in 0..T\nclaim c: T < 0",
            norm(argmin(function(lambda w: norm(w) + Var("t", REAL), VEC))),
            "refused",
        ),
        ("let a[k] = 0 for k in 0..5\nlet a[77] = 1\nclaim c: a[T] == 1", Num(0), "refused"),
    ],
)
def test_a_run_is_judged_as_well_if_only_python_can_state_it(text, term, expected):
    """The term takes the place of 77."""
    claim = read(text)
    *assumed, conclusion = (
        rebuilt(formula, term) for formula in (*claim.assumptions, claim.conclusion)
    )
    assert status(Claim(claim.variables, tuple(assumed), conclusion), {}) == expected


def rebuilt(part, term):
    return term if part is Num(77) else rebuild(part, tuple(rebuilt(a, term) for a in part.args))


def test_a_settled_run_cannot_take_another_subgradient_at_a_late_step():
    claim = parse_claims(
        "integer T\nvector x[0]\nfunction f: convex\n"
        "let x[k+1] = x[k] - grad(f, x[k]) for k >= 0\n"
        "assume x[k] == 0 for k >= 0\nclaim c: x[T] == 0"
    )[-1].claim
    written = unrolled(claim, (6, 0, 1))
    given = {"T": 6, "x[0]": (0,), "f": Formula(function(lambda w: norm(w), VEC)), **tail(1)}
    *earlier, last = choices(written).values()
    values = {v: given[v.name] for v in written.variables} | dict.fromkeys(earlier, (0,))
    found = [check(claim, Witness({**values, last: (slope,)})).status for slope in (0, 1)]
    assert found == ["holds", "unmet"]


@pytest.mark.parametrize("value", [None, Fraction(5, 2), 2.0])
def test_a_witness_has_to_give_each_size_as_a_whole_number(value):
    claim = read("claim c: k < 2 for k in 0..T")
    with pytest.raises(KernelError, match="needs a whole number for T"):
        check(claim, Witness({} if value is None else {claim.variables[0]: value}))


def test_too_many_terms_are_not_written_out(monkeypatch):
    monkeypatch.setattr("verify.witness.steps.MAX_WORK", 100)
    with pytest.raises(TooLarge):
        unrolled(read("claim c: sum(sum(j*k for j in 0..T) for k in 0..T) >= 0"), (9,))


def test_a_finite_run_needs_only_what_the_claim_declares():
    claim = read("real a[k] for k in 1..T\nassume a[k] > 0 for k in 1..T\nclaim c: a[T] < 0")
    assert {variable.name for variable in witness(claim, {}).values} == {"T", "a[1]", "a[2]"}


def test_a_run_keeps_the_names_that_do_not_depend_on_its_steps():
    claim = read(
        "function f: convex\nlet best = argmin(f)\nvector x[k] for k in 0..T\nlet last = x[T]\n"
        "claim c: last == best"
    )
    assert [name for name, _ in unrolled(claim, (2,)).lets] == ["best"]


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        (
            "for k in 1..T:\n    real a[k], b[k]\n    let y[k] = a[k]\n"
            "    assume b[k] == sqrt(k^2)\nclaim c: y[k] < b[k] for k in 1..T",
            ["k|a[k]|y[k]|b[k]", "1|1|1|1", "2|1|1|2"],
        ),
        (DRAW.format("mean(2*v)") + "g[T] == 0", ["k|g[k]", "1|2", "2|2"]),
        (
            "for k in T..T:\n    random c[k]: bernoulli(1/4)\n    random g[k]: mean(0)\n"
            "claim c: c[T] == 0",
            [
                "k|branch|chance of c[k]|c[k]|g[k]",
                "2|1|1/4|1|",
                "2|2|3/4|0|",
                "2|1.1|||0",
                "2|2.1|||0",
            ],
        ),
    ],
)
def test_a_run_is_shown_with_each_element_and_each_chance(lines, shown):
    claim = read(lines)
    assert ["|".join(row) for row in table(claim, witness(claim, {}))] == shown
