"""The small working project that `verify init` writes."""

from __future__ import annotations

from importlib.resources import files
from pathlib import Path

from verify.logic.errors import InputError, Location
from verify.store.files import write_together

FILES = ("paper.claims", "README.md")


def write_project(folder: Path) -> list[Path]:
    """Nothing is written if any of the files is there already."""
    if folder.exists() and not folder.is_dir():
        raise InputError("this is no folder", Location(str(folder)))
    texts = {folder / name: (files(__name__) / name).read_text("utf-8") for name in FILES}
    for path in texts:
        if path.exists() or path.is_symlink():
            raise InputError("this file exists already; choose a new folder", Location(str(path)))
    write_together(texts)
    return list(texts)
