"""Whether a derivation has been edited since its proof was stored. Nothing is imported to find out.

This is no part of soundness: a stored proof is checked by the kernel whatever its source says.
"""

from __future__ import annotations

import ast
from collections.abc import Mapping
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from types import CodeType

from verify.runner.files import derivation_files


def source_of(code: CodeType, folder: Path) -> str | None:
    """`file:digest` of the function, if it is written in the folder's `proofs/`."""
    for file in derivation_files(folder):
        if file.resolve() == Path(code.co_filename).resolve():
            for lines, digest in _digests(file.read_bytes()).items():
                if code.co_firstlineno in lines:
                    return f"{file.name}:{digest}"
    return None


def is_current(source: object, folder: Path) -> bool:
    """Whether what `source_of` gave is still there. A proof without a source is always current."""
    if source is None:
        return True
    name, _, digest = str(source).rpartition(":")
    return any(
        file.name == name and digest in _digests(file.read_bytes()).values()
        for file in derivation_files(folder)
    )


@lru_cache
def _digests(source: bytes) -> Mapping[range, str]:
    """For each top-level statement, a digest of its text and of the file's helpers that it uses."""
    try:
        statements = ast.parse(source).body
    except (SyntaxError, ValueError):
        return {}
    defining: dict[str, list[ast.stmt]] = {}
    mentioned: dict[ast.stmt, set[str]] = {}
    for statement in statements:
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        mentioned[statement] = {name.id for name in names}
        defined = (
            [statement.name]
            if isinstance(statement, ast.FunctionDef | ast.ClassDef)
            else [name.id for name in names if isinstance(name.ctx, ast.Store)]
        )
        for name in defined:
            defining.setdefault(name, []).append(statement)
    lines, digests = source.splitlines(), {}
    for statement in statements:
        used = [statement]
        for user in used:
            helpers = {h for name in mentioned[user] for h in defining.get(name, ())}
            used += sorted(helpers.difference(used), key=lambda helper: helper.lineno)
        text = b"\n".join(lines[number - 1] for part in used for number in _span(part))
        digests[_span(statement)] = blake2b(text, digest_size=8).hexdigest()
    return digests


def _span(statement: ast.stmt) -> range:
    first = min(part.lineno for part in (statement, *getattr(statement, "decorator_list", ())))
    return range(first, (statement.end_lineno or first) + 1)
