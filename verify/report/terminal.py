"""The table in a terminal, and the progress before it. No text of a user's is read as markup."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from textwrap import fill
from typing import TYPE_CHECKING

from verify.outcomes import wording
from verify.outcomes.results import Outcome, Run
from verify.report import plain
from verify.report.errata import HEADINGS, Finding, errata

if TYPE_CHECKING:
    from rich.text import Text

# Into a file or a pipe, each row stays on one line, for grep.
UNLIMITED_WIDTH = 10_000
PROSE_WIDTH = 100
GUTTER = 2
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
    room = console.width if console.is_terminal else UNLIMITED_WIDTH
    with console.capture() as table:
        for line in _table(run.outcomes if every_entry else wording.headline(run), room):
            console.print(line, soft_wrap=True)
    blocks, width = [table.get().rstrip("\n")], min(room, PROSE_WIDTH)
    for severity, findings in errata(run).items():
        lines = (_finding(finding, width) for finding in findings)
        blocks.append("\n".join([f"Errata: {HEADINGS[severity].lower()}", *lines]))
    failed = [outcome for outcome in run.outcomes if not outcome.passed]
    ids = {outcome.id for outcome in failed}
    blocks += [plain.failure(outcome) for outcome in failed if outcome.same_as not in ids]
    print(*blocks, "\n".join(wording.totals(run)), sep="\n\n")


def _table(outcomes: Sequence[Outcome], width: int) -> Iterator[Text]:
    """A line for each outcome; where that is too wide, title and evidence go on a second."""
    from rich.cells import cell_len
    from rich.text import Text

    cells = {
        "Entry": [outcome.id for outcome in outcomes],
        "Title": [outcome.title for outcome in outcomes],
        "Check": [wording.status(outcome) for outcome in outcomes],
        "Verdict": [wording.verdict(outcome) for outcome in outcomes],
        "Evidence": [wording.evidence(outcome.standing) for outcome in outcomes],
        "Printed proof": [wording.PRINTED_PROOF[outcome.printed_proof] for outcome in outcomes],
    }
    columns = {
        name: [name, *(wording.printable(cell).replace("\n", " ") for cell in column)]
        for name, column in cells.items()
        if any(column)
    }
    widths = {name: max(map(cell_len, column)) + GUTTER for name, column in columns.items()}
    too_wide = sum(widths.values()) - GUTTER > width
    below = [name for name in ("Title", "Evidence") if too_wide and widths.pop(name, 0)]

    def line(row: int, styles: Mapping[str, str]) -> Text:
        text = Text()
        for name, room in widths.items():
            text.append(columns[name][row], styles.get(name))
            text.append(" " * (room - cell_len(columns[name][row])))
        text.rstrip()
        return text

    yield line(0, dict.fromkeys(widths, "bold"))
    yield Text("─" * min(width, sum(widths.values()) - GUTTER))
    for row, outcome in enumerate(outcomes, start=1):
        yield line(row, dict.fromkeys(("Check", "Verdict"), _colour(outcome)))
        if second := " · ".join(filter(None, (columns[name][row] for name in below))):
            yield Text(" " * GUTTER + second, "dim")


def _colour(outcome: Outcome) -> str:
    if not outcome.passed:
        return "bold red"
    return "yellow" if outcome.erratum or outcome.added else "green"


def _finding(finding: Finding, width: int) -> str:
    outcome = finding.outcome
    place = f" in {outcome.result}" if outcome.result else ""
    line = wording.printable(f"{outcome.id}{place}: {finding.explanation}")
    return fill(line, width, initial_indent="  ", subsequent_indent="      ")
