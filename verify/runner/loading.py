"""Loading paths into one paper, with its references resolved."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from verify.language.paper import Section
from verify.logic.claims import Display, Entry
from verify.logic.errors import InputError, Location
from verify.runner.files import (
    CERTIFICATES,
    bundled_paper,
    holds_claims,
    is_claims_file,
    lemma_modules,
    statement_files,
)
from verify.runner.importing import forget_edited, import_file, package_root, shown, stated_in
from verify.runner.papers import inputs_among, is_tex
from verify.runner.scripts import Scripts
from verify.runner.stack import with_deep_stack
from verify.runner.tasks import ATTAINS, INSTANCE, PRINTED, WITHOUT, tasks_of
from verify.store.store import Record, Store

# Stands for the file of a section made in memory. Nothing can be stored beside it.
NO_FILE = Path(os.devnull) / "section"


class Paper:
    """The entries of some files, by id and in their order.

    A lemma module may cite those beside it or in its package. They are loaded when first cited, and
    their entries can be looked up, but are not among `entries`.
    """

    def __init__(self, sources: Sequence[Path | Section]) -> None:
        files = [source for source in sources if isinstance(source, Path)]
        self._sources = sources
        self.title = ""
        self.section_titles: dict[str, str] = {}
        self.notes: dict[str, None] = {}
        self.displays: list[Display] = []
        self._known: dict[str, Entry] = {}
        self._files: dict[str, Path] = {}
        self._numbered: dict[str, list[str]] = {}
        self._namesakes: dict[str, list[str]] = {}
        self._cited: set[str] = set()
        self._displayed: dict[Path, list[Display]] = {}
        self._loaded: set[Path] = set()
        self._scripts: dict[Path, Scripts] = {}
        folders = list(dict.fromkeys(file.parent for file in files if file.suffix == ".py"))
        self._unexplored = _further_modules(folders)
        self.entries = {id: self._known[id] for id in self._load(sources)}
        for file, displays in self._displayed.items():
            ids = {entry.name: id for id, entry in self.entries.items() if self._files[id] == file}
            self.displays += (
                replace(d, location=shown(d.location), links=tuple(ids[name] for name in d.links))
                for d in displays
            )
        for folder in folders:
            for id, written in self.scripts(folder).written.items():
                if (entry := self.find(id, written.place)).id != id or entry.standing is None:
                    advice = (
                        f"write {self.stating(entry.id).id}"
                        if entry.id != id or entry.same_as
                        else "it states nothing"
                    )
                    raise InputError(f"no derivation can prove {id}; {advice}", written.place)

    def __reduce__(self) -> tuple[object, ...]:
        """A worker that is not forked reads the files for itself."""
        return Paper, (self._sources,)

    def __getitem__(self, id: str) -> Entry:
        return self._known.get(id) or self.find(id)

    def file_of(self, id: str) -> Path:
        return self._files[id]

    def may_be_cited(self, id: str) -> bool:
        """A derivation may cite any entry of a module; a `.claims` file says what it uses."""
        return id in self._cited or self._files[id].suffix == ".py"

    def scripts(self, folder: Path) -> Scripts:
        return self._scripts.setdefault(folder, Scripts(folder))

    def store_of(self, id: str) -> tuple[Store, str]:
        """With the entry's key there: its name, unless a file beside it is known to share that."""
        file, name = self._files[id], self[id].name
        store, own = Store(file.parent / CERTIFICATES), f"{file.name}:{name}"
        shared = (
            sum(self._files[other].parent == file.parent for other in self._namesakes[name]) > 1
        )
        return store, own if shared or store.file(own).exists() else name

    def stored(self, id: str) -> Record:
        store, key = self.store_of(id)
        return store.read(key) or store.read(self[id].name)

    def beside(self, id: str, name: str) -> str:
        """The id that a name means in the file of this entry."""
        same_file = (o for o in self._namesakes.get(name, ()) if self._files[o] == self._files[id])
        return next(same_file, name)

    def find(self, reference: str, cited_at: Location | None = None) -> Entry:
        """The entry with this id, or the result with this bare number."""
        tables = (self._known, self._namesakes, self._numbered)
        while not any(reference in table for table in tables):
            if (further := next(self._unexplored, None)) is None:
                break
            self._load(further)
        ids = self._namesakes.get(reference) or self._numbered.get(reference, [])
        ids = [reference] if reference in self._known else ids
        if len(ids) == 1:
            return self._known[ids[0]]
        if ids:
            raise InputError(f"{reference} could be {' or '.join(ids)}; give the id", cited_at)

        nearest = get_close_matches(reference, self._known, n=1, cutoff=0.5)
        advice = f"; did you mean {nearest[0]}?" if nearest else ""
        raise InputError(f"there is no entry called {reference}{advice}", cited_at)

    def stating(self, id: str) -> Entry:
        """The entry that holds the statement of `id`: itself, unless it shares another's."""
        entry = self.find(id)
        while entry.same_as:
            entry = self.find(entry.same_as)
        return entry

    def select(self, only: Iterable[str] = ()) -> list[str]:
        """The ids asked for with the steps of each result, or all of them, in the paper's order."""
        wanted = {
            id
            for reference in only
            for id in self._namesakes.get(reference) or [self.find(reference).id]
        }
        if not wanted:
            return list(self.entries)
        return [id for id, entry in self._known.items() if id in wanted or entry.result in wanted]

    def _load(self, sources: Sequence[Path | Section]) -> list[str]:
        found: list[tuple[Entry, Path]] = []
        errors: list[InputError] = []
        for source in sources:
            if isinstance(source, Section):
                self.section_titles.setdefault(source.label, source.title)
                found += [(entry, NO_FILE) for entry in source.entries]
            elif source.resolve() not in self._loaded:
                self._loaded.add(source.resolve())
                try:
                    found += [(entry, source) for entry in self._read(source)]
                except InputError as error:
                    errors.append(error)
        InputError.raise_all(errors)
        ids = [self._add(entry, file) for entry, file in _told_apart(found)]
        for id in ids:
            self._known[id] = self._resolved(self._known[id])
        self._refuse_circles()
        return ids

    def _read(self, file: Path) -> Iterator[Entry]:
        if is_tex(file):
            from verify.language.tex.reading import read_paper

            paper = read_paper(file)
            self.title = self.title or paper.title
            self._displayed[file] = paper.displays
            yield from paper.entries
            return
        if file.suffix != ".py":
            from verify.language.reader import read_claims

            yield from read_claims(file)
            return
        module = import_file(file, file.parent)
        parts = module.__name__.split(".")
        for holder in (sys.modules[".".join(parts[: k + 1])] for k in range(len(parts))):
            self.title = self.title or str(getattr(holder, "REPORT_TITLE", ""))
            self.notes.update(dict.fromkeys(map(str, getattr(holder, "REPORT_NOTES", ()))))
        for line in stated_in(module):
            self.section_titles.setdefault(line.section.label, line.section.title)
            yield line.entry

    def _add(self, entry: Entry, file: Path) -> str:
        entry = replace(entry, location=shown(entry.location))
        if entry.id in self._known:
            first = self._known[entry.id].location
            raise InputError(f"{entry.id} is already the name of {first}", entry.location)
        _require_known_purposes(entry)
        self._known[entry.id], self._files[entry.id] = entry, file
        self._namesakes.setdefault(entry.name, []).append(entry.id)
        if entry.kind == "result" and not entry.typed:
            self._numbered.setdefault(entry.id.partition("-")[2], []).append(entry.id)
        return entry.id

    def _resolved(self, entry: Entry) -> Entry:
        if entry.typed:
            hints = tuple(self.beside(entry.id, name) for name in entry.hints)
            self._cited.update(hints)
            return replace(entry, hints=hints, result=self.beside(entry.id, entry.result))
        if not (entry.uses or entry.same_as):
            return entry
        cited = (self.beside(entry.id, name) for name in entry.uses)
        uses = dict.fromkeys(self.find(id, entry.location).id for id in cited)
        self._cited.update(uses)
        same_as = entry.same_as and self.find(entry.same_as, entry.location).id
        return replace(entry, uses=tuple(uses), same_as=same_as)

    def _refuse_circles(self) -> None:
        cites = {id: (*e.uses, e.same_as) for id, e in self._known.items() if e.uses or e.same_as}
        try:
            TopologicalSorter(cites).prepare()
        except CycleError as error:
            circle = error.args[1][::-1]
            cause = f"the citations go round in a circle: {' uses '.join(circle)}"
            raise InputError(cause, self._known[circle[0]].location) from None


def _further_modules(folders: Sequence[Path]) -> Iterator[list[Path]]:
    """The lemma modules of these folders, and then those of the packages that hold them."""
    yield [file for folder in folders for file in lemma_modules(folder)]
    roots = dict.fromkeys(
        package_root(f.resolve()) for f in folders if (f / "__init__.py").exists()
    )
    yield [file for root in roots for file in statement_files(root) if file.suffix == ".py"]


def _told_apart(found: Sequence[tuple[Entry, Path]]) -> Iterator[tuple[Entry, Path]]:
    """A name in a `.claims` or `.tex` file is its own. One that others have too gets its path."""
    homes: dict[str, set[Path]] = {}
    for entry, file in found:
        homes.setdefault(entry.id, set()).add(file.absolute())
    for entry, file in found:
        if len(homes[entry.id]) > 1 and (is_claims_file(file) or is_tex(file)):
            path = file.absolute().relative_to(os.path.commonpath(list(homes[entry.id])))
            entry = replace(
                entry, id=f"{path.as_posix()}:{entry.id}", qualifier=f"{path.as_posix()}:"
            )
        yield entry, file


def _require_known_purposes(entry: Entry) -> None:
    known = [INSTANCE, ATTAINS, PRINTED] if entry.standing else []
    known = known if entry.claim else known[:2]
    known += [task.part for task in tasks_of(entry) if task.part.startswith(WITHOUT)]
    for purpose in entry.examples:
        if purpose not in known:
            advice = f"its purposes are {', '.join(known)}" if known else "it states nothing"
            cause = f'{entry.id} has no use for an example "{purpose}"; {advice}'
            raise InputError(cause, entry.location)


def default_source() -> Path:
    """The working folder if it holds claims, and else the bundled paper."""
    return Path() if holds_claims(Path()) else bundled_paper()


def load(sources: Iterable[str | Path | Section], *, may_be_empty: bool = False) -> Paper:
    """The paper in these files, folders and sections; without any, the bundled one."""
    forget_edited()
    try:
        found: dict[object, Sequence[Path | Section]] = {
            source: [source] if isinstance(source, Section) else _files(Path(source))
            for source in list(sources) or [bundled_paper()]
        }
        every = [part for parts in found.values() for part in parts]
        papers = [part for part in every if isinstance(part, Path) and is_tex(part)]
        inputs = inputs_among(papers)
        paper = with_deep_stack(partial(Paper, [part for part in every if part not in inputs]))
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", Location(error.filename)) from None
    stating = {paper.file_of(id) for id, e in paper.entries.items() if e.standing or e.fault}
    resolved = {file.resolve() for file in stating | inputs}
    for source, parts in () if may_be_empty else found.items():
        if isinstance(source, Section):
            if not any(entry.standing for entry in source.entries):
                raise InputError("there are no claims in this section")
        elif not any(isinstance(file, Path) and file.resolve() in resolved for file in parts):
            raise InputError("there are no claims here", Location(str(source)))
    return paper


def _files(path: Path) -> list[Path]:
    if path.is_dir():
        if files := list(statement_files(path)):
            return files
        cause = "this folder has no .claims file, no .tex file with a % verify: comment, "
        cause += "and no Python module that makes a Section"
    elif not path.exists():
        beside = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
        nearest = get_close_matches(path.name, beside, n=1)
        advice = f"; did you mean {path.with_name(nearest[0])}?" if nearest else ""
        cause = f"there is no such file or folder{advice}"
    elif is_claims_file(path) or is_tex(path) or path.suffix == ".py":
        return [path]
    else:
        cause = "expected a .claims file, a .tex file, a Python module or a folder of them"
    raise InputError(cause, Location(str(path)))
