"""The files of a report, written as a set: a run that fails leaves the old ones whole."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from verify.logic.errors import InputError, Location
from verify.outcomes.results import Run
from verify.report import data, markdown
from verify.report.html import page
from verify.store.files import write_together

VIEWS: dict[str, Callable[[Run], str]] = {
    "report.md": markdown.report,
    "report.json": partial(data.as_json, timed=False),
    "report.html": page.report,
}


def write_report(run: Run, folder: Path) -> list[Path]:
    texts = {folder / name: view(run) for name, view in VIEWS.items()}
    try:
        write_together(texts)
    except OSError as error:
        cause = f"cannot write the report: {error.strerror}"
        raise InputError(cause, Location(str(folder))) from None
    return list(texts)
