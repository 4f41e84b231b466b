"""The small working project that `verify init` writes."""

from __future__ import annotations

import json
import re
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

from verify.logic.errors import InputError, Location
from verify.store.files import write_together

FILES = ("paper.claims", "README.md", ".github/workflows/verify.yml")


def source() -> str:
    """The repository that this copy was installed from, if its URL holds no login."""
    origin = json.loads(distribution("verify-lemmas").read_text("direct_url.json") or "{}")
    if "vcs_info" not in origin or not re.fullmatch(r"https://[\w./~-]+", origin["url"]):
        return ""
    return f"{origin['vcs_info']['vcs']}+{origin['url']}@{origin['vcs_info']['commit_id']}"


def write_project(folder: Path) -> list[Path]:
    """Nothing is written if any of the files is there already."""
    if folder.exists() and not folder.is_dir():
        raise InputError("this is no folder", Location(str(folder)))
    shipped = {folder / name: files(__name__) / Path(name).name for name in FILES}
    texts = {
        path: file.read_text("utf-8").replace("@SOURCE@", source())
        for path, file in shipped.items()
    }
    for path in texts:
        if path.exists() or path.is_symlink():
            raise InputError("this file exists already; choose a new folder", Location(str(path)))
    write_together(texts)
    return list(texts)
