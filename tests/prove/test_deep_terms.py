"""The prover needs no stack as deep as a term."""

import inspect
import sys
from time import process_time

import pytest

from verify.deadline import Deadline
from verify.language.reader import parse_claims
from verify.prove.search import prove

STEPS, FRAMES = 300, 250
RUNS = {
    "a sum": ("real x", "x", "y[k] + 1", "last > x"),
    "a product": ("real x, q\nassume q >= 0 and x >= 0", "x", "q*y[k]", "last >= 0"),
    "vectors": ("vector x, g", "x", "y[k] - g", f"norm(last - x)^2 == {STEPS**2}*norm(g)^2"),
    "a divisor": ("vector x", "norm(x)^2", "y[k] + 1", "norm(x)^2/last <= 1"),
    "a mean": (
        "vector x\nrandom g: mean(0), variance(1)",
        "g",
        "y[k] + x",
        f"E(norm(last)^2) <= 1 + {STEPS**2}*norm(x)^2",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", RUNS)
def test_a_long_run_is_proved_in_few_frames(kind):
    declared, start, step, conclusion = RUNS[kind]
    (entry,) = parse_claims(
        f"{declared}\nlet y[0] = {start}\nlet y[k+1] = {step} for k in 0..{STEPS - 1}\n"
        f"let last = y[{STEPS}]\nclaim c: {conclusion}"
    )
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + FRAMES)
    try:
        assert prove(entry.claim, [], Deadline.after(60, process_time))
    finally:
        sys.setrecursionlimit(limit)
