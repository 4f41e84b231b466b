"""The tester as a whole: what it catches, what it counts, and what it hands to the kernel."""

import os
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import verify
from verify import (
    REAL,
    VEC,
    ZERO,
    Dist,
    E,
    Fun,
    Section,
    Var,
    all_of,
    between,
    convex,
    exists,
    forall,
    function,
    grad,
    lipschitz,
    mixture,
    norm,
    push,
    recurse,
    smooth,
    summation,
    tends,
)
from verify.deadline import Deadline
from verify.kernel.numbers import less
from verify.language.reader import parse_claims
from verify.logic.vocabulary.arithmetic import dot
from verify.logic.vocabulary.functions import argmin
from verify.models import tester
from verify.models.properties import Case
from verify.witness.evaluation import check
from verify.witness.verdicts import Refutation, Undefinedness


def claim(text):
    return parse_claims(text.replace("; ", "\n"))[0].claim


def losses():
    """A scope with m smooth Lipschitz convex losses, a regulariser and a step size."""
    scope = Section("").context()
    m, lam = scope.integer("m", at_least=1), scope.real("lam", positive=True)
    G, H = scope.real("G", nonnegative=True), scope.real("H", nonnegative=True)
    loss, i = scope.variable("loss", Fun(REAL, VEC, REAL)), Var("i", REAL)
    classes = all_of(convex(loss(i)), smooth(loss(i), H), lipschitz(loss(i), G))
    scope.assume(forall(i, classes, where=between(i, 1, m)))
    return scope, m, lam, G, H, loss


def flat_near_the_minimum(off):
    return claim(
        "real H; vector x; function f: convex, smooth(H); "
        f"claim c: norm(grad(f, x))^2 <= (2 - {off})*H*(f(x) - f(argmin(f)))"
    )


def longest_contracting_step(off):
    return claim(
        "real lam, eta, H; vector x, y; function f: convex, smooth(H); "
        f"assume lam > 0 and 0 < eta <= (1 + {off})*2/(2*lam + H); "
        "let gap = x - eta*(lam*x + grad(f, x)) - (y - eta*(lam*y + grad(f, y))); "
        "claim c: norm(gap) <= abs(1 - eta*lam)*norm(x - y)"
    )


def rate_on_one_example(off):
    scope = Section("").context()
    lam, eta = scope.real("lam", positive=True), scope.real("eta", positive=True)
    c = scope.real("c", nonnegative=True)
    L = scope.variable("L", Fun(REAL, REAL), convex, smooth(c))
    x, w, v = map(scope.vector, "xwv")
    scope.assume(eta <= 1 / (norm(x) ** 2 * c + lam), (1 + off) * eta * lam <= 1)
    phi = function(lambda w: w - eta * (lam * w + grad(lambda u: L(dot(u, x)), w)), VEC)
    closer = norm(phi(w) - phi(v)) <= (1 - (1 + off) * eta * lam) * norm(w - v)
    return scope.claim("c", closer).entry.claim


def strong_monotonicity(off):
    scope, m, lam, _, _, loss = losses()
    c = function(lambda w: lam / 2 * norm(w) ** 2 + summation(1, m, lambda i: loss(i, w)) / m, VEC)
    w, best = scope.vector("w"), argmin(c)
    outwards = (1 + off) * lam * norm(best - w) ** 2 <= dot(grad(c, w), w - best)
    return scope.claim("c", outwards).entry.claim


def invariant_ball(off):
    scope, m, lam, G, _, loss = losses()
    eta, t = scope.real("eta", nonnegative=True), scope.integer("t", at_least=0)
    index, s = scope.variable("index", Fun(REAL, REAL)), Var("s", REAL)
    scope.assume(forall(s, between(index(s), 1, m), where=between(s, 0, t - 1)))
    scope.assume(eta <= 1 / lam, lam <= 1)
    step = function(lambda s, w: w - eta * (lam * w + grad(loss(index(s)), w)), REAL, VEC)
    return scope.claim("c", norm(recurse(step, t, ZERO)) <= (1 - off) * G / lam).entry.claim


TIGHT = [
    flat_near_the_minimum,
    longest_contracting_step,
    rate_on_one_example,
    strong_monotonicity,
    invariant_ball,
]


@pytest.mark.slow
@pytest.mark.parametrize("statement", TIGHT)
def test_a_tight_bound_passes(statement):
    assert tester.test(statement(0)).summary == "held on 100 instances"


@pytest.mark.parametrize("statement", TIGHT)
def test_an_error_of_one_percent_is_caught_on_every_seed(statement):
    false = statement(Fraction(1, 100))
    for seed in range(12):
        witness = tester.test(false, seed=seed, shrinking=False).witness
        assert witness is not None, f"missed with the seed {seed}"
        left, right = Refutation(false, witness).sides
        assert less(right, left)


def test_a_witness_is_shrunk():
    false = claim("real a; vector x, y; assume a > 0; claim c: a*dot(x, y) >= 0")
    for seed in range(3):
        witness = Refutation(false, tester.test(false, seed=seed).witness).witness
        a, x, y = (witness.values[variable] for variable in false.variables)
        assert (witness.dimension, a, abs(x[0]), abs(y[0])) == (1, 1, 1, 1)


def test_an_undefined_conclusion_is_told_from_a_false_one():
    partial = claim("real a; assume a >= 0; claim c: a/a == 1")
    trial = tester.test(partial)
    assert trial.undefined and not trial.passed
    assert list(Undefinedness(partial, trial.witness).witness.values.values()) == [0]


@pytest.mark.parametrize(
    "text",
    [
        "real a; assume a > 1 and a < 0; claim c: a == 5",
        "real a; assume a^2 == 2*a - 1; claim c: a == 1",
        "real a; claim c: 1 + exp(-10000 - a^2) <= 1",
        "real a; assume a^3 == 2; claim c: a > 1",
    ],
    ids=["no instance", "one instance, met often", "overlapping enclosures", "none constructed"],
)
def test_what_is_not_a_distinct_decided_instance_does_not_count(text):
    trial = tester.test(claim(text))
    assert trial.held <= 1 and not trial.passed and not trial.failure


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("claim c: 0.1 + 0.2 == 0.3", 1),
        ("integer m, n; assume 1 <= m <= 4 and m < n <= 5; claim c: m*n > m", 10),
        ("real y; assume y == 1 or y == -1; claim c: y^2 == 1", 2),
    ],
)
def test_few_instances_are_all_gone_through(text, count):
    trial = tester.test(claim(text))
    assert (trial.passed, trial.exhaustive, trial.held) == (True, True, count)


def test_the_one_exception_among_listed_instances_is_found():
    trial = tester.test(claim("integer n; assume 0 <= n <= 1000; claim c: n != 777"))
    assert trial.failure == "fails at n = 777"


def test_a_quantifier_is_sampled():
    scope, x = Section("").context(), Var("x", REAL)
    a = scope.real("a")
    assert tester.test(scope.claim("c", forall(x, x**3 > a**3, where=x > a)).entry.claim).passed
    assert tester.test(scope.claim("d", forall(x, x**2 > a**2, where=x > a)).entry.claim).failure


def test_what_exists_only_sometimes_is_not_tested():
    scope, x = Section("").context(), Var("x", VEC)
    a, v = scope.real("a"), scope.vector("v")
    assert tester.test(scope.claim("c", exists(x, norm(x - v) == abs(a))).entry.claim).passed
    assert not tester.test(scope.claim("d", exists(x, norm(x - v) == a)).entry.claim).passed


@pytest.mark.slow
def test_stationary_laws_are_varied_enough_to_show_a_sharp_constant():
    scope, m, lam, G, H, loss = losses()
    eta, D = scope.real("eta", positive=True), scope.variable("D", Dist(VEC))
    phi = function(lambda i, w: w - eta * (lam * w + grad(loss(i), w)), REAL, VEC)
    scope.assume(eta <= 1 / (lam + H), mixture(m, lambda i: 1 / m, lambda i: push(D, phi(i))) == D)
    variance = E(D, lambda w: norm(w - E(D, lambda v: v)) ** 2)
    bound = eta * G**2 / ((2 - eta * lam) * lam)
    assert tester.test(scope.claim("c", variance <= bound).entry.claim).passed
    false = scope.claim("d", variance <= bound / 2).entry.claim
    Refutation(false, tester.test(false, shrinking=False).witness)


@pytest.mark.slow
def test_a_limit_is_tested_through_its_rate_and_not_refuted_by_it():
    scope, n = Section("").context(), Var("n", REAL)
    line = scope.claim("c", tends(lambda n: 1 / n, 0))
    entry = line.tested_through(1 / n <= 2 / (n + 1), assuming=[n >= 1]).entry
    assert tester.test_entry(entry, entry.claim).passed
    entry = line.tested_through(1 / n <= 1 / n**2, assuming=[n >= 1]).entry
    trial = tester.test_entry(entry, entry.claim)
    assert trial.failure.startswith("its explicit rate fails") and trial.witness is None


def test_a_property_counts_distinct_cases_and_is_shrunk():
    entry = Section("").context().claim("c", all_of()).entry

    def trial(check):
        return tester.test_entry(replace(entry, test=check), entry.claim)

    assert trial(lambda tape: Case(tape.below(256), True)).passed
    assert trial(lambda tape: Case(tape.below(7), True)).held == 7
    assert trial(lambda tape: None).held == 0
    assert trial(lambda tape: Case(n := tape.below(256), n < 50)).failure == "fails on 50"
    with pytest.raises(TypeError, match="Case"):
        trial(lambda tape: True)


def test_the_instance_of_the_assumptions_is_checked_by_the_kernel():
    statement = strong_monotonicity(0)
    assert check(statement, tester.instance(statement)).met
    assert tester.instance(claim("real a; assume a > 1 and a < 0; claim c: a == 5")) is None


def test_a_deadline_ends_the_test():
    trial = tester.test(flat_near_the_minimum(0), deadline=Deadline.after(0))
    assert trial.summary == "held on only 0 instances: the time ran out"


@pytest.mark.slow
def test_a_run_depends_on_the_seed_alone_and_writes_nothing(tmp_path):
    script = (
        "from verify.language.reader import parse_claims; from verify.models import tester;"
        "text = 'real a, b\\nvector x\\nclaim c: a*b*norm(x) < 50';"
        "print(tester.test(parse_claims(text)[0].claim, seed=5).failure)"
    )
    path = str(Path(verify.__file__).parents[1])
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": path, "PYTHONHASHSEED": salt},
        )
        for salt in "12"
    )
    assert first == second and first.startswith(b"fails at")
    assert list(tmp_path.iterdir()) == []
