"""The derivations in a `proofs/` folder. They are found in the text, and imported to be run."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from verify.logic.errors import InputError, Location
from verify.runner.files import PROOFS, derivation_files
from verify.runner.importing import import_file, shown
from verify.runner.sources import Module, lines_of, module_in

if TYPE_CHECKING:
    from verify.derive.derivation import Script


@dataclass(frozen=True)
class Written:
    module: Module
    statement: ast.stmt
    place: Location


class Scripts:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._sources: dict[str, str] = {}

    @cached_property
    def written(self) -> dict[str, Written]:
        """By the id of the entry. A file that does not parse is an error."""
        found: dict[str, Written] = {}
        for file in derivation_files(self._folder):
            module = module_in(file)
            if module.error and module.error.location:
                raise InputError(module.error.cause, shown(module.error.location))
            for id, statement in self._marked(module):
                place = shown(Location(str(module.file), statement.lineno))
                first = found.setdefault(id, Written(module, statement, place))
                if first.statement is not statement:
                    raise InputError(f"{id} has two derivations", place)
        return found

    def source(self, id: str) -> str | None:
        """`file:digest` of the entry's derivation, which changes with any edit that bears on it."""
        if id in self.written and id not in self._sources:
            module, statement = self.written[id].module, self.written[id].statement
            name = module.file.relative_to(self._folder.absolute() / PROOFS).as_posix()
            self._sources[id] = f"{name}:{module.digest(statement)}"
        return self._sources.get(id)

    def of(self, id: str) -> Script | None:
        if (written := self.written.get(id)) is None:
            return None
        scripts = self._run(written.module)
        if id not in scripts:
            raise InputError(f"a later definition hides this derivation of {id}", written.place)
        return scripts[id]

    def _run(self, module: Module) -> dict[str, Script]:
        from verify.derive.run import derivations

        return derivations(import_file(module.file, self._folder))

    def _marked(self, module: Module) -> list[tuple[str, ast.stmt]]:
        marks = [
            (argument, statement)
            for statement in module.tree.body
            for name, call in module.calls(statement)
            if name == "proves"
            for argument in call.args
        ]
        if all(isinstance(argument, ast.Constant) for argument, _ in marks):
            return [(str(ast.literal_eval(argument)), statement) for argument, statement in marks]
        # The ids are computed, so only running the file tells them.
        return [
            (id, statement)
            for id, script in self._run(module).items()
            for statement in module.tree.body
            if script.__code__.co_firstlineno in lines_of(statement)
        ]
