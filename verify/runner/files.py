"""Which files of a folder hold statements. Nothing is imported to find out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

PROOFS, CERTIFICATES = "proofs", "certificates"

_MAKES_A_SECTION = re.compile(rb"^[^#\n]*=\s*\[?(\w+\.)*Section\(", re.MULTILINE)
_IMPORTS_US = re.compile(rb"^(from|import)\s+(verify\b|\.)", re.MULTILINE)


def bundled_paper() -> Path:
    """Inside the package when installed from a wheel; beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "bundled" if (package / "bundled").is_dir() else package.parent / "lemmas"


def is_claims_file(file: Path) -> bool:
    return file.suffix.lower() == ".claims"


def is_lemma_module(file: Path) -> bool:
    """Whether a Python file that is no test assigns a `Section` of ours."""
    name = file.stem
    if file.suffix != ".py" or name.startswith(("test_", "conftest")) or name.endswith("_test"):
        return False
    source = file.read_bytes().removeprefix(b"\xef\xbb\xbf")
    return b"Section(" in source and all(
        pattern.search(source) for pattern in (_IMPORTS_US, _MAKES_A_SECTION)
    )


def lemma_modules(folder: Path) -> list[Path]:
    return [file for file in _visible(folder) if file.is_file() and is_lemma_module(file)]


def statement_files(folder: Path) -> Iterator[Path]:
    """The `.claims` files and lemma modules in and below a folder, in name order."""
    for path in _visible(folder):
        if not path.is_dir():
            if is_claims_file(path) or is_lemma_module(path):
                yield path
        elif not (path.name == CERTIFICATES or path.is_symlink() or (path / "pyvenv.cfg").exists()):
            yield from statement_files(path)


def derivation_files(folder: Path) -> list[Path]:
    proofs = folder / PROOFS
    return [file for file in _visible(proofs) if file.suffix == ".py"] if proofs.is_dir() else []


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
