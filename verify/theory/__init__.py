"""General lemmas, each derived once from the cited facts. None of this is trusted.

A lemma is called `theory:topic.name`. Its stored proof lies in `certificates/`, and is replayed
through the kernel when a proof first needs it. `python -m verify.theory` renews the stale ones.
"""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path

from verify.kernel.errors import KernelError
from verify.kernel.theorem import Theorem, label
from verify.store import proofs

# No id of a claim holds a colon, so the two kinds of name cannot be confused.
PREFIX = "theory:"
# A topic may use those before it.
TOPICS = (
    "logic",
    "reals",
    "exponentials",
    "powers",
    "sums",
    "convexity",
    "gradients",
    "gradient_steps",
    "integrals",
    "suprema",
    "limits",
    "left_limits",
    "series",
    "summability",
    "integrability",
    "pairs",
    "expectation",
    "weighting",
    "almost_sure",
    "images",
    "wasserstein",
    "moments",
    "second_order",
    "averages",
    "chains",
    "boundedness",
    "markov",
    "discounting",
    "decisions",
    "noise",
    "draws",
    "hindsight",
)
FOLDER = Path(__file__).with_name("certificates")


def path(name: str) -> Path:
    stem = name.removeprefix(PREFIX)
    if not all(part.isidentifier() for part in stem.split(".")):
        raise KernelError(f"there is no lemma called {name}")
    return FOLDER / f"{stem}.json"


def _no_entry(name: str) -> Theorem:
    raise KernelError(f"a general lemma cannot cite {name}")


@cache
def stored(name: str) -> Theorem | None:
    """What the stored proof of this name proves, if there is one and it checks."""
    try:
        return label(name, proofs.load(json.loads(path(name).read_bytes()), _no_entry))
    except (OSError, ValueError, KernelError):
        return None


def theorem(name: str) -> Theorem:
    """The lemma, without loading any tactic if its stored proof serves."""
    if (known := stored(name)) is not None:
        return known
    from verify.derive.library import lemma_named

    return lemma_named(name).theorem
