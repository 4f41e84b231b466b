"""Writing files so that a reader, a second writer or a full disk never meets half of one."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path


def write_atomically(path: Path, text: str) -> None:
    write_together({path: text})


def write_together(texts: Mapping[Path, str]) -> None:
    """Replace files whole, and none of them until all are safely on the disk."""
    drafts: dict[Path, Path] = {}
    try:
        for path, text in texts.items():
            content = text.encode(errors="backslashreplace")
            if path.is_file() and path.read_bytes() == content:
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = path.with_name(f".{path.name}.{os.urandom(6).hex()}.tmp")
            with drafts[path].open("xb") as draft:
                draft.write(content)
                draft.flush()
                os.fsync(draft.fileno())
        for path, finished in drafts.items():
            finished.replace(path)
    finally:
        for unfinished in drafts.values():
            unfinished.unlink(missing_ok=True)
