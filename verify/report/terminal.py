"""The table in a terminal, and the progress before it. No text of a user's is read as markup."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from textwrap import fill
from typing import TYPE_CHECKING

from verify.outcomes import wording
from verify.outcomes.legend import as_written
from verify.outcomes.results import Outcome, Run
from verify.report import plain
from verify.report.errata import HEADINGS, Finding, errata
from verify.report.opening import answers

if TYPE_CHECKING:
    from rich.text import Text

# Of the table in a file or a pipe, and of prose anywhere.
WIDTH = 100
GUTTER = 2
# A title is cut to fit, but columns of less weight go before it gets shorter than this.
SHORTEST_TITLE = 30
MOST_ERRATA = 10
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
    room = console.width if console.is_terminal else WIDTH
    rows = run.outcomes if every_entry else wording.headline(run)
    with console.capture() as table:
        for line in _table(rows, room, in_full=every_entry):
            console.print(line, soft_wrap=True)
    width = min(room, WIDTH)
    blocks = [table.get().rstrip("\n"), *_errata(run, width, in_full=every_entry)]
    blocks += (_filled(line, width) for line in wording.long_fillings(run))
    failed = [outcome for outcome in run.outcomes if not outcome.passed]
    ids = {outcome.id for outcome in failed}
    blocks += [plain.failure(outcome) for outcome in failed if outcome.same_as not in ids]
    blocks += [_filled(f"{a.holds} {a.danger}".strip(), width) for a in answers(run)]
    # A count stays on one line with its words.
    bound = (re.sub(r"(?<![,:.]) ", "\N{NO-BREAK SPACE}", line) for line in wording.totals(run))
    totals = "\n".join(_filled(line, width) for line in bound)
    print(*blocks, totals.replace("\N{NO-BREAK SPACE}", " "), sep="\n\n")


def _errata(run: Run, width: int, *, in_full: bool) -> Iterator[str]:
    """Those that change a conclusion, or all if they are few; then how many are left out."""
    groups, left_out = errata(run), []
    is_brief = not in_full and sum(map(len, groups.values())) > MOST_ERRATA
    for effect, findings in groups.items():
        if is_brief and effect != "conclusions":
            left_out.append(f"{HEADINGS[effect].lower()} ({len(findings)})")
        else:
            yield "\n".join([f"{HEADINGS[effect]}:", *(_finding(f, width) for f in findings)])
    if left_out:
        yield _filled(f"--all lists the other errata: {' and '.join(left_out)}.", width)


def _table(outcomes: Sequence[Outcome], width: int, *, in_full: bool) -> Iterator[Text]:
    """A line for each outcome. What does not fit is left out, or `in_full` put beneath it."""
    from rich.cells import cell_len
    from rich.text import Text

    cells = {
        "Line": [wording.place(outcome) for outcome in outcomes],
        "Entry": [outcome.id for outcome in outcomes],
        "Title": [outcome.title for outcome in outcomes],
        "Check": [wording.status(outcome) for outcome in outcomes],
        "Verdict": list(map(wording.verdict if in_full else wording.short_verdict, outcomes)),
        "Evidence": [wording.evidence(outcome.standing) for outcome in outcomes],
        "Printed proof": [wording.PRINTED_PROOF[outcome.printed_proof] for outcome in outcomes],
    }
    columns = {
        name: [name, *(wording.printable(cell).replace("\n", " ") for cell in column)]
        for name, column in cells.items()
        if any(column)
    }
    widths = {name: max(map(cell_len, column)) + GUTTER for name, column in columns.items()}

    def excess() -> int:
        return sum(widths.values()) - GUTTER - width

    below = []
    order = (
        ("Title", "Evidence", "Printed proof")
        if in_full
        else ("Evidence", "Printed proof", "Title")
    )
    for name in (*order, "Verdict"):
        shortest = SHORTEST_TITLE // 3 if name == "Title" else SHORTEST_TITLE
        spare = 0 if in_full else max(widths.get("Title", 0) - shortest, 0)
        if excess() > spare and widths.pop(name, 0) and in_full:
            below.append(name)
    if "Title" in widths:
        widths["Title"] -= max(excess(), 0)

    def line(row: int, styles: Mapping[str, str]) -> Text:
        text = Text()
        for name, room in widths.items():
            cell = Text(columns[name][row], styles.get(name, ""))
            cell.truncate(room - GUTTER, overflow="ellipsis")
            text.append(cell).append(" " * (room - cell.cell_len))
        text.rstrip()
        return text

    yield line(0, dict.fromkeys(widths, "bold"))
    yield Text("─" * min(width, sum(widths.values()) - GUTTER))
    for row, outcome in enumerate(outcomes, start=1):
        yield line(row, dict.fromkeys(("Check", "Verdict"), _colour(outcome)))
        if second := " · ".join(filter(None, (columns[name][row] for name in below))):
            yield Text(fill(second, width, initial_indent="  ", subsequent_indent="  "), "dim")


def _colour(outcome: Outcome) -> str:
    if not outcome.passed:
        return "bold red"
    return "yellow" if outcome.caveat else "green"


def _finding(finding: Finding, width: int) -> str:
    outcome = finding.outcome
    place = f" in {outcome.result}" if outcome.result else ""
    line = f"{outcome.id}{place} ({finding.severity}): {as_written(outcome)(finding.explanation)}"
    return fill(wording.printable(line), width, initial_indent="  ", subsequent_indent="      ")


def _filled(text: str, width: int) -> str:
    return fill(wording.printable(text), width, break_on_hyphens=False)
