"""Stored certificates: one JSON file for each entry, in a folder that is safe to delete.

Nothing here is believed. A record is only material that the kernel checks against the current
statement, so a file that is stale, corrupt or of another format reads as missing.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeAlias

from verify.store.files import write_atomically

FORMAT = 1

# For each claim of an entry ("claim", "repair", "without-0", …), the material that decides it.
Material: TypeAlias = Mapping[str, Any]
Record: TypeAlias = Mapping[str, Material]

# Names that mean the same, and only one thing, on every file system.
_PLAIN_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[a-z0-9][a-z0-9._-]{0,99}")


@dataclass(frozen=True)
class Store:
    folder: Path

    def file(self, id: str) -> Path:
        if not _PLAIN_NAME.fullmatch(id):
            digest = blake2b(id.encode(errors="surrogatepass"), digest_size=8).hexdigest()
            id = f"{re.sub(r'[^a-z0-9]+', '-', id.lower())[:60].strip('-')}+{digest}"
        return self.folder / f"{id}.json"

    def read(self, id: str) -> Record:
        try:
            data = json.loads(self.file(id).read_bytes())
        except (OSError, ValueError, RecursionError):
            return {}
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            return {}
        return {part: material for part, material in data.items() if isinstance(material, dict)}

    def write(self, id: str, record: Record) -> None:
        """Replace the entry's file. Equal records give equal bytes, one line for each piece."""
        parts = [f'"format": {FORMAT}']
        for part, material in sorted(record.items()):
            pieces = (f" {_compact(key)}: {_compact(material[key])}" for key in sorted(material))
            parts.append(f"{_compact(part)}: {{\n" + ",\n".join(pieces) + "\n}")
        write_atomically(self.file(id), "{" + ",\n".join(parts) + "}\n")


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), sort_keys=True, ensure_ascii=False)
