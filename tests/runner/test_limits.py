"""A trivial claim at each documented limit is decided."""

import pytest

import verify
from verify.language.reader import limits


def names(letter, count):
    return [f"{letter}{k}" for k in range(count)]


def nested(count):
    steps = "".join(f"let a{k + 1} = a{k} + x\n" for k in range(count))
    return f"real x\nlet a0 = x\n{steps}claim c: a{count} == {count + 1}*x\n"


DESCENT = (
    "function f: convex, smooth(1)\nvector x[0]\n"
    f"let x[k+1] = x[k] - grad(f, x[k]) for k in 0..{limits.MAX_POINTS - 1}\n"
)
AT_THE_LIMIT = {
    "sum": f"real x\nclaim c: {' + '.join(['x'] * 1000)} == 1000*x\n",
    "assumptions": "real x\n"
    + "".join(f"assume x >= -{k}\n" for k in range(limits.MAX_ASSUMPTIONS))
    + "claim c: x >= 0\n",
    "depth": nested(limits.MAX_DEPTH - 4),
    "points": "vector x\nfunction f: convex\n"
    + f"claim c: {' + '.join(f'f({k}*x)^2' for k in range(1, limits.MAX_POINTS + 1))} >= 0\n",
    "steps": "real x\nlet y[0] = x\n"
    + f"let y[k + 1] = y[k] + 1 for k in 0..{limits.MAX_STEPS - 1}\n"
    + f"claim c: y[{limits.MAX_STEPS}] > x\n",
    "gradient steps": DESCENT + f"claim c: norm(x[{limits.MAX_POINTS}])^2 >= 0\n",
    "the last gradient step": DESCENT + "claim c: f(x[499]) <= f(x[498])\n",
    "operators": f"real x\nclaim c: {'-' * (limits.MAX_NESTING - 1)} x == -x\n",
    "variables": f"real {', '.join(names('x', limits.MAX_VARIABLES))}\nclaim c: x0^2 >= 0\n",
    "variables that it mentions": f"real {', '.join(names('x', 1000))}\n"
    + f"claim c: {' + '.join(names('x', 1000))} == {' + '.join(names('x', 1000)[::-1])}\n",
    "brackets": f"real x\nclaim c: {'(' * 100}x{')' * 100}^2 >= 0\n",
}


@pytest.mark.slow
@pytest.mark.parametrize("limit", AT_THE_LIMIT)
def test_a_trivial_claim_at_the_limit_is_proved(limit):
    (outcome,) = verify.check(verify.claims(AT_THE_LIMIT[limit])).outcomes
    assert outcome.verdict == "proved"
