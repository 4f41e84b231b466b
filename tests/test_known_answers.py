"""No wrong verdict on claims whose answers are known, and enough of them decided."""

from pathlib import Path

import pytest

from verify.runner.checking import check_paper
from verify.runner.loading import load
from verify.runner.tasks import Settings

pytestmark = pytest.mark.slow

FOLDER = Path(__file__).with_name("claims")
SECONDS = 20
# For each file: the verdicts that decide a claim, and those that only fall short.
ANSWERS = {
    "true": ({"proved"}, {"tested", "unknown"}),
    "false": ({"refuted"}, set()),
    "undefined": ({"undefined"}, set()),
    "vacuous": ({"vacuous"}, {"unknown"}),
}


@pytest.mark.parametrize(
    ("pattern", "rate"),
    [("literature/true.claims", 0.9), ("literature/false.claims", 1), ("traps/*.claims", 0.9)],
)
def test_known_answers(pattern, rate):
    decided, short = [], []
    for file in sorted(FOLDER.glob(pattern)):
        right, harmless = ANSWERS[file.stem]
        run = check_paper(load([file]), Settings(timeout=SECONDS, fresh=True, jobs=1))
        verdicts = {outcome.id: outcome.verdict for outcome in run.outcomes}
        assert {id: v for id, v in verdicts.items() if v not in right | harmless} == {}
        assert [fault for outcome in run.outcomes for fault in outcome.check.faults] == []
        decided += [id for id, verdict in verdicts.items() if verdict in right]
        short += [id for id, verdict in verdicts.items() if verdict in harmless]
    assert len(decided) >= rate * (len(decided) + len(short)) > 0, short
