"""Which `.tex` files are papers to check, and which are only parts of one."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from itertools import filterfalse
from pathlib import Path

_COMMENT = re.compile(rb"%[^\S\n]*verify[^\S\n]*:")
_WORD = re.compile(rb"[^\s{}\\/\"]+")


def is_tex(file: Path) -> bool:
    return file.suffix.lower() == ".tex"


def annotated(files: Sequence[Path]) -> list[Path]:
    """Of all the files below a folder, the papers that read a comment for verify.

    A paper reads no file outside its own folder. So where that has no comment, none is expanded.
    """
    texts = {file: _bytes(file) for file in files if is_tex(file)}
    words = {os.fsdecode(word) for text in texts.values() for word in _WORD.findall(text)}
    others = (file for file in files if file.name in words and file not in texts)
    texts_and_others = texts | {file: _bytes(file) for file in others}
    commented = {file.resolve() for file, text in texts_and_others.items() if _COMMENT.search(text)}
    folders = {folder for file in commented for folder in file.parents}
    candidates = [
        file for file in texts if {file.parent.resolve(), file.resolve().parent} & folders
    ]
    return [
        paper
        for paper, parts in _outermost(candidates).items()
        if any(_COMMENT.search(_bytes(part)) for part in parts)
    ]


def inputs_among(files: Sequence[Path]) -> set[Path]:
    """Those that are read as a part of another."""
    return set(files).difference(_outermost(files)) if files[1:] else set()


def _outermost(files: Sequence[Path]) -> dict[Path, set[Path]]:
    """The files that between them read all, each with what it reads.

    Files that input each other stay, and are refused.
    """
    left, kept = {file: _parts(file) for file in files}, dict[Path, set[Path]]()
    places = {file: file.resolve() for file in left}

    def is_a_part(file: Path) -> bool:
        return any(places[file] in left[o] and places[o] not in left[file] for o in left)

    while left:  # a file that a part reads when alone, but not within its paper, has its turn next
        kept |= {file: left[file] for file in [*filterfalse(is_a_part, left)] or left}
        read = set[Path]().union(*kept.values())
        left = {file: own for file, own in left.items() if places[file] not in read}
    return kept


def _parts(paper: Path) -> set[Path]:
    from verify.language.tex.expansion import files_read

    return set(map(Path.resolve, files_read(paper)))


def _bytes(file: Path) -> bytes:
    """Without NUL, so that a paper in UTF-16 is refused, and not passed over."""
    return file.read_bytes().replace(b"\0", b"") if file.is_file() else b""
