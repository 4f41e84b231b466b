"""Importing a user's Python modules.

Each folder becomes a package with a private name, so no folder shadows another. Its modules import
each other relatively, or by the folder's own name. They are compiled from source: no bytecode is
written, and none can be stale.
"""

from __future__ import annotations

import builtins
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from hashlib import blake2b
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

from verify.language.paper import Line, stated
from verify.logic.errors import InputError, Location

PACKAGE = Path(__file__).resolve().parents[1]


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        source = _finder.sources[fullname] = self.get_data(self.path)
        return compile(source, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        lines = _finder.stated[module.__name__] = []
        token = stated.set(lines)
        try:
            super().exec_module(module)
        finally:
            stated.reset(token)

    def _import(
        self,
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        """Within a folder, its name means its private package, so no module is loaded twice."""
        package, (first, dot, rest) = self.name.partition(".")[0], name.partition(".")
        is_library = first == PACKAGE.name or first in sys.stdlib_module_names
        if level == 0 and first == _finder.roots[package].name and not is_library:
            name = package + dot + rest
        return builtins.__import__(name, globals, locals, fromlist, level)


class _Finder:
    """Finds the modules of the private packages, and remembers their text."""

    def __init__(self) -> None:
        self.roots: dict[str, Path] = {}
        self.sources: dict[str, bytes] = {}
        self.stated: dict[str, list[Line]] = {}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, *parts = name.split(".")
        if package not in self.roots:
            return None
        place = self.roots[package].joinpath(*(part.replace("/", ".") for part in parts))
        for file in (place / "__init__.py", *([Path(f"{place}.py")] if parts else [])):
            if file.is_file():
                return spec_from_file_location(name, file, loader=_Loader(name, str(file)))
        if not place.is_dir():
            return None
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(place)]
        return spec


_finder = _Finder()


def import_file(file: Path, folder: Path) -> ModuleType:
    """The module in `file`, which lies in or below `folder`. Any failure is a located error."""
    file, root = file.parent.resolve() / file.name, package_root(folder.resolve())
    package = f"_lemmas_{blake2b(os.fsencode(root), digest_size=6).hexdigest()}"
    _finder.roots[package] = root
    if _finder not in sys.meta_path:
        sys.meta_path.insert(0, _finder)
    # A dot in a file's name would end the module's name; a slash cannot occur, so it stands in.
    parts = [part.replace(".", "/") for part in file.relative_to(root).with_suffix("").parts]
    try:
        with redirect_stdout(sys.stderr):
            return import_module(".".join([package, *(p for p in parts if p != "__init__")]))
    except (Exception, SystemExit) as error:
        raise located(error, file, root) from None


def stated_in(module: ModuleType) -> list[Line]:
    """All that was stated while the module ran, in whichever section."""
    return _finder.stated.get(module.__name__, [])


def forget_edited() -> None:
    """Drop every package with a module whose file has changed since it was imported."""
    for name, source in list(_finder.sources.items()):
        file = getattr(sys.modules.get(name), "__file__", None)
        if file and not (Path(file).is_file() and Path(file).read_bytes() == source):
            package = name.partition(".")[0]
            for module in [m for m in sys.modules if m.partition(".")[0] == package]:
                del sys.modules[module]


def located(error: BaseException, file: Path, folder: Path) -> InputError:
    """The error at the innermost line that was running in `folder`, or else at `file`."""
    if isinstance(error, InputError) and error.location:
        moved = InputError(error.cause, shown(error.location))
        moved.others = error.others
        return moved
    if isinstance(error, SyntaxError):
        place = Location(error.filename or str(file), error.lineno or 1, error.offset or 1)
        return InputError(error.msg, shown(place))
    place, traceback = Location(str(file)), error.__traceback__
    while traceback:
        code = traceback.tb_frame.f_code
        running = Path(code.co_filename)
        ours = running.is_relative_to(PACKAGE) and not folder.is_relative_to(PACKAGE)
        if running.is_relative_to(folder) and not ours:
            column = list(code.co_positions())[traceback.tb_lasti // 2][2] or 0
            place = Location(code.co_filename, traceback.tb_lineno, column + 1)
        traceback = traceback.tb_next
    cause = error.cause if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    if isinstance(error, ModuleNotFoundError) and (folder / f"{error.name}.py").is_file():
        cause += f"; import a neighbour relatively: from .{error.name} import …"
    return InputError(cause, shown(place))


def shown(location: Location) -> Location:
    """The place with its path from the working directory, if it lies below that."""
    file = Path(location.file)
    if file.is_relative_to(Path.cwd()):
        return Location(str(file.relative_to(Path.cwd())), location.line, location.column)
    return location


def package_root(folder: Path) -> Path:
    while folder.parent not in (PACKAGE, folder) and all(
        (place / "__init__.py").is_file() for place in (folder, folder.parent)
    ):
        folder = folder.parent
    return folder
