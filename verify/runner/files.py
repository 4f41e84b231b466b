"""Which files of a folder hold statements. Nothing is imported to find out."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from verify.runner.papers import annotated, is_tex
from verify.runner.sources import Module, module_in

PROOFS, CERTIFICATES = "proofs", "certificates"

_CLAIMS_FILE = re.compile(r"\.claims?(\.txt)?$", re.IGNORECASE)
# What makes a section, and the methods that state something in one, with the arguments they need.
_MAKERS = ("Section", "claims")
_STATING = {"claim": 2, "states": 2, "step": 2, "unreadable": 3, "defines": 3}
_LOOKS_LIKE_ONE = re.compile(rb"Section\(|\.(claim|states)\(")


def bundled_paper() -> Path:
    """Inside the package when installed from a wheel; beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "bundled" if (package / "bundled").is_dir() else package.parent / "lemmas"


def is_claims_file(file: Path) -> bool:
    """With the slips of a typist, and of an editor that adds .txt."""
    return bool(_CLAIMS_FILE.search(file.name))


def is_test(file: Path) -> bool:
    return file.stem.startswith(("test_", "conftest")) or file.stem.endswith("_test")


def is_hidden(path: Path) -> bool:
    return path.name.startswith(".")


def is_lemma_module(file: Path) -> bool:
    """Whether importing a Python file would state something that it does not check itself."""
    if file.suffix != ".py" or not file.is_file() or not (module := module_in(file)).reaches_us:
        return False
    if module.error:
        return not is_test(file) and bool(_LOOKS_LIKE_ONE.search(module.source))
    checked = (call.args for name, call in module.calls(module.tree) if name == "check")
    return _states(module, list(module.run_on_import), set()) and not (
        is_test(file) and any(getattr(a, "id", "") in module.defining for c in checked for a in c)
    )


def _states(module: Module, code: list[ast.AST], seen: set[tuple[Path, str]]) -> bool:
    """A function that the code mentions counts as called."""
    homes = (module, *module.neighbours)
    for name, call in module.calls(*code):
        arguments = len(call.args) + len(call.keywords)
        is_method = isinstance(call.func, ast.Attribute)
        if name in _MAKERS or (is_method and arguments >= _STATING.get(name, arguments + 1)):
            return True
    for node in (node for part in code for node in ast.walk(part)):
        name = getattr(node, "id", None) or getattr(node, "attr", "")
        name = module.aliases.get(name, name)
        for home in homes:
            if name in home.functions and (home.file, name) not in seen:
                seen.add((home.file, name))
                if _states(home, [home.functions[name]], seen):
                    return True
    return False


def lemma_modules(folder: Path) -> list[Path]:
    return [file for file in _visible(folder) if is_lemma_module(file)]


def holds_claims(folder: Path) -> bool:
    """Whether statements lie in the folder itself."""
    own = [path for path in _visible(folder) if not path.is_dir()]
    if any(is_claims_file(file) or is_lemma_module(file) for file in own):
        return True
    return any(map(is_tex, own)) and any(paper in own for paper in papers_below(folder))


def statement_files(folder: Path) -> Iterator[Path]:
    """The `.claims` files, annotated papers and lemma modules in and below a folder."""
    files = list(_files_below(folder, set()))
    papers = annotated(files)
    return (
        file for file in files if is_claims_file(file) or file in papers or is_lemma_module(file)
    )


def papers_below(folder: Path) -> list[Path]:
    return annotated(list(_files_below(folder, set())))


def _files_below(folder: Path, seen: set[Path]) -> Iterator[Path]:
    seen.add(folder.resolve())
    for path in _visible(folder):
        if not path.is_dir():
            yield path
        elif path.resolve() not in seen and is_searched(path):
            yield from _files_below(path, seen)


def derivation_files(folder: Path) -> list[Path]:
    """The Python files in and below the folder's `proofs/`."""
    found = sorted((folder / PROOFS).rglob("*.py"))
    return [f for f in found if not any(p.startswith(".") for p in f.relative_to(folder).parts)]


def is_searched(folder: Path) -> bool:
    """All are, but for hidden ones and those of installed code."""
    marks = (folder / "pyvenv.cfg", folder / "conda-meta")
    return not (folder.name.startswith((".", "node_modules")) or any(map(Path.exists, marks)))


def _visible(folder: Path) -> list[Path]:
    """In name order, after those that the `REPORT_ORDER` of the folder's package lists."""
    listed = module_in(init).order if (init := folder / "__init__.py").is_file() else []
    places = {name: place for place, name in enumerate(listed)}
    visible = (path for path in folder.iterdir() if not is_hidden(path))
    return sorted(visible, key=lambda path: (places.get(path.stem, len(places)), path))
