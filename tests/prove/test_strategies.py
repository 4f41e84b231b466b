"""The list of strategies, and the budget that they share."""

from dataclasses import replace
from itertools import count
from time import process_time

import pytest

from verify import deadline as clocks
from verify.deadline import Deadline
from verify.kernel import theorem as kernel
from verify.kernel.obligation import obligation
from verify.language.reader import parse_claims
from verify.prove import strategies
from verify.prove.budget import Strategy, first_proof
from verify.prove.search import prove


def test_a_share_is_of_what_is_left_and_the_last_strategy_gets_the_rest():
    now, given = [0.0], []

    def spend(_, time):
        given.append(time.left)
        now[0] += time.left

    rows = [Strategy("", 0.5, lambda _, on=on: on, spend) for on in (1, 0, 1, 1, 0)]
    assert first_proof(rows, None, Deadline.after(8, lambda: now[0])) is None
    assert given == [4, 2, 2]


def test_nothing_is_tried_after_a_proof_or_after_the_budget():
    rows = [Strategy("", 1, bool, lambda *_: "found"), Strategy("", 1, bool, pytest.fail)]
    assert first_proof(rows, "goal", Deadline.after(60)) == "found"
    assert first_proof(rows, "goal", Deadline.after(0)) is None


def test_a_fixed_limit_counts_work_and_not_waiting(monkeypatch):
    wall, processor = [0.0], [0.0]
    monkeypatch.setattr(clocks, "process_time", lambda: processor[0])
    glance = Deadline.after(100, lambda: wall[0]).share(0.5, 2)
    wall[0], processor[0] = 40, 1
    assert (glance.passed, glance.left, glance.share(0.5).left) == (False, 1, 0.5)
    processor[0] = 2
    assert glance.passed
    wall[0], processor[0] = 50, 1
    assert glance.passed


def test_a_limit_in_steps_is_the_same_on_any_machine():
    time = Deadline.after(60).within(5)
    assert next(step for step in count() if time.passed) == 5


SMOOTH = "real L\nvector x\nfunction f: convex, smooth(L)\nassume L > 0\nlet best = argmin(f)\n"
# Any claim before the last is given to it as a lemma.
PROVED_BY = {
    "quick, nearest facts": "real x\n"
    + "".join(f"assume x >= -{k}\n" for k in range(70))
    + "claim c: x >= 0",
    "quick, no further variable": "real x, y\nassume x > 0 and y > x\nclaim c: x >= 0",
    "quick": "real x, y\nassume x > y and y > 0\nclaim c: x >= 0",
    "arithmetic, cited claims": "real x\nclaim a: exp(x) <= 2\nclaim c: exp(x) < 3",
    "remainders": "integer n, m\nclaim c: n^2 + m^2 != 3",
    "induction": "integer n\nassume n >= 4\nclaim c: n^2 <= 2^n",
    "squares, few pairs": SMOOTH + "claim c: f(x - grad(f, x)/L) <= f(x)",
    "squares, all pairs": SMOOTH
    + "vector y, z\nclaim c: f(y) + 0*f(z) + dot(grad(f, y), x - y) <= f(x)",
    "full search": "real x\nassume x > 0\nclaim c: log(1 + x) >= x - x^2/2",
    "squares, few pairs, step sizes": SMOOTH
    + "vector y: line_search(f, x, grad(f, x))\n"
    + "claim c: dot(y - x, grad(f, x))^2 == norm(y - x)^2*norm(grad(f, x))^2",
    "squares, few pairs, cited claims": SMOOTH
    + "claim a: f(x) - f(best) <= 1\nclaim c: norm(grad(f, x))^2 + f(x) - f(best) <= 2*L + 1",
    "tactic, lemmas": "context one\nreal x\nclaim a: abs(x) <= 1\n"
    + "context two\nreal y\nclaim c: abs(y + 1) <= 1",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PROVED_BY)
def test_a_claim_is_proved_by_the_strategy_that_is_meant_for_it(name, monkeypatch):
    winners = []

    def noting(row):
        def attempt(goal, time):
            found = row.attempt(goal, time)
            winners.extend([row.name] if found else [])
            return found

        return replace(row, attempt=attempt)

    monkeypatch.setattr(strategies, "STRATEGIES", [*map(noting, strategies.STRATEGIES)])
    *given, claim = (entry.claim for entry in parse_claims(PROVED_BY[name]))
    lemmas = [(lemma, kernel.assume(obligation(lemma).formula)) for lemma in given]
    theorem = prove(claim, lemmas, Deadline.after(60, process_time))
    assert theorem.conclusion is obligation(claim).formula
    assert winners[-1] == name
