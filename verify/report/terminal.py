"""The table in a terminal, and the progress before it. No text of a user's is read as markup."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from textwrap import fill
from typing import TYPE_CHECKING

from verify.report import plain, wording
from verify.report.errata import HEADINGS, Finding, errata
from verify.runner.outcomes import Outcome, Run

if TYPE_CHECKING:
    from rich.table import Table

# Into a file or a pipe, each row stays on one line, for grep.
UNLIMITED_WIDTH = 10_000
PROSE_WIDTH = 100
# Where the line cannot be redrawn, progress is a new line after this many entries.
PROGRESS_STRIDE = 50


class ProgressLine:
    """On standard error. Plain writes, because a drawing thread would not survive a fork."""

    def __init__(self, total: int) -> None:
        self._total, self._done, self._failed = total, 0, 0
        self._redraws = sys.stderr.isatty()

    def __enter__(self) -> ProgressLine:
        if self._redraws:
            self._draw()
        return self

    def __exit__(self, *_: object) -> None:
        if self._redraws:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def advance(self, outcome: Outcome) -> None:
        self._done += 1
        self._failed += not outcome.passed
        if self._redraws or self._done % PROGRESS_STRIDE == 0:
            self._draw()

    def _draw(self) -> None:
        line = f"checked {self._done} of {self._total}, {self._failed} failing"
        sys.stderr.write(f"\r\x1b[K{line}" if self._redraws else f"{line}\n")
        sys.stderr.flush()


def show(run: Run, *, every_entry: bool = False) -> None:
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = UNLIMITED_WIDTH
    with console.capture() as table:
        console.print(_table(run.outcomes if every_entry else wording.headline(run)))
    blocks = ["\n".join(line.rstrip() for line in table.get().splitlines())]
    width = min(console.width, PROSE_WIDTH)
    for severity, findings in errata(run).items():
        lines = (_finding(finding, width) for finding in findings)
        blocks.append("\n".join([f"Errata: {HEADINGS[severity].lower()}", *lines]))
    failed = [outcome for outcome in run.outcomes if not outcome.passed]
    ids = {outcome.id for outcome in failed}
    blocks += [plain.failure(outcome) for outcome in failed if outcome.same_as not in ids]
    print(*blocks, "\n".join(wording.totals(run)), sep="\n\n")


def _table(outcomes: Sequence[Outcome]) -> Table:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    columns = {
        "Entry": [outcome.id for outcome in outcomes],
        "Title": [outcome.title for outcome in outcomes],
        "Check": [wording.status(outcome) for outcome in outcomes],
        "Verdict": [wording.verdict(outcome) for outcome in outcomes],
        "Evidence": [wording.evidence(outcome.standing) for outcome in outcomes],
        "Printed proof": [wording.PRINTED_PROOF[outcome.printed_proof] for outcome in outcomes],
    }
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in columns:
        table.add_column(name, overflow="fold", no_wrap=name == "Entry")
    for row, outcome in enumerate(outcomes):
        styles = dict.fromkeys(("Check", "Verdict"), _colour(outcome))
        cells = ((wording.printable(c[row]), styles.get(name, "")) for name, c in columns.items())
        table.add_row(*(Text(cell.replace("\n", " "), style) for cell, style in cells))
    return table


def _colour(outcome: Outcome) -> str:
    if not outcome.passed:
        return "bold red"
    return "yellow" if outcome.erratum or outcome.added else "green"


def _finding(finding: Finding, width: int) -> str:
    outcome = finding.outcome
    place = f" in {outcome.result}" if outcome.result else ""
    line = wording.printable(f"{outcome.id}{place}: {finding.explanation}")
    return fill(line, width, initial_indent="  ", subsequent_indent="      ")
