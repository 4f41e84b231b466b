"""The derivations in a `proofs/` folder. One broken file does not stop the others."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from verify.logic.errors import InputError, Location
from verify.runner.files import derivation_files
from verify.runner.importing import import_file, shown
from verify.runner.loading import Paper

if TYPE_CHECKING:
    from verify.derive.library import Script


@dataclass(frozen=True)
class Scripts:
    """`broken` are the files that do not load; `strays` are derivations of no entry."""

    by_id: Mapping[str, Script] = field(default_factory=dict)
    broken: tuple[InputError, ...] = ()
    strays: tuple[InputError, ...] = ()

    @staticmethod
    def load(folder: Path, paper: Paper) -> Scripts:
        modules, broken, strays = [], [], []
        for file in derivation_files(folder):
            try:
                modules.append(import_file(file, folder))
            except InputError as error:
                broken.append(error)
        if not modules:
            return Scripts(broken=tuple(broken))
        from verify.derive.run import derivations

        by_id = derivations(modules)
        for id, script in by_id.items():
            code = script.__code__
            try:
                paper.find(id, shown(Location(code.co_filename, code.co_firstlineno)))
            except InputError as error:
                strays.append(error)
        return Scripts(by_id, tuple(broken), tuple(strays))

    def of(self, id: str) -> Script | None:
        """The entry's derivation. A broken file that names the entry is the entry's error."""
        for error in () if id in self.by_id else self.broken:
            file = Path(error.location.file if error.location else "")
            if file.is_file() and any(f"{q}{id}{q}".encode() in file.read_bytes() for q in "'\""):
                raise error
        return self.by_id.get(id)
