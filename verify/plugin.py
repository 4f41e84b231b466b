"""The pytest plugin: one item for each claim. A run that meets no claims imports nothing more."""

from __future__ import annotations

from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import pytest

from verify.runner.files import (
    is_claims_file,
    is_hidden,
    is_lemma_module,
    is_searched,
    papers_below,
    statement_files,
)
from verify.runner.papers import is_tex
from verify.runner.sources import module_in

_SKIPPED_BY_DEFAULT = [
    "*.egg",
    ".*",
    "_darcs",
    "build",
    "CVS",
    "dist",
    "node_modules",
    "venv",
    "{arch}",
]
_PAPERS = pytest.StashKey[dict[Path, list[Path]]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("verify", "checking claims with verify").addoption
    add("--verify-seed", metavar="N", help="seed of the property tests, or 'new' (default: 0)")
    add("--verify-examples", type=int, metavar="N", help="more instances for each property test")
    add("--verify-timeout", type=float, metavar="SECONDS", help="the limit for each claim")
    add("--verify-fresh", action="store_true", help="ignore stored certificates")
    add("--verify-require", choices=["proved", "tested"], help="fail, or pass, all that is tested")
    add("--verify-as-printed", action="store_true", help="also fail errata and added hypotheses")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    """A new seed is drawn once, and the workers of xdist are told it."""
    options = config.option
    options.verify_seed = getattr(config, "workerinput", {}).get("verify_seed", options.verify_seed)
    if options.verify_seed == "new":
        from secrets import randbits

        options.verify_seed = str(randbits(32))
    if options.verify_seed is not None and not options.verify_seed.isdecimal():
        raise pytest.UsageError("--verify-seed takes a whole number or 'new'")
    if options.verify_timeout is not None and not 0 < options.verify_timeout < float("inf"):
        raise pytest.UsageError("--verify-timeout takes a positive number of seconds")


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    node.workerinput["verify_seed"] = node.config.option.verify_seed


def pytest_report_header(config: pytest.Config) -> list[str]:
    seed = config.option.verify_seed
    return [] if seed is None else [f"verify: --verify-seed={seed}"]


@pytest.hookimpl(tryfirst=True)
def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """pytest skips folders such as dist/ by default. `verify` reads their claims, so we do too."""
    if config.getini("norecursedirs") != _SKIPPED_BY_DEFAULT or config.getoption("ignore"):
        return None
    path = collection_path
    places = path.relative_to(config.rootpath).parts if path.is_relative_to(config.rootpath) else ()
    skipped = [p for p in places if any(fnmatch(p, pattern) for pattern in _SKIPPED_BY_DEFAULT)]
    asked_for = any(name in Path(argument).parts for argument in config.args for name in skipped)
    if not skipped or asked_for:
        return None
    if path.is_dir():
        return False if is_searched(path) and any(statement_files(path)) else None
    return not (is_claims_file(path) or is_tex(path) or is_lemma_module(path))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if is_hidden(file_path) and not parent.session.isinitpath(file_path):
        return None
    if is_tex(file_path):
        return _collector(file_path, parent) if _is_a_paper(file_path, parent.session) else None
    if is_claims_file(file_path) or (
        not _is_only_ours(file_path, parent) and is_lemma_module(file_path)
    ):
        return _collector(file_path, parent)
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(
    module_path: Path, parent: pytest.Collector
) -> pytest.Collector | None:
    return _collector(module_path, parent) if _is_only_ours(module_path, parent) else None


def _is_a_paper(file: Path, session: pytest.Session) -> bool:
    """One that is named, or that `verify check` finds in a folder that is."""
    if session.isinitpath(file):
        return True
    folder = next(filter(session.isinitpath, reversed(file.parents)), file.parent)
    found = session.stash.setdefault(_PAPERS, {})
    if folder not in found:
        found[folder] = papers_below(folder)
    return file in found[folder]


def _is_only_ours(path: Path, parent: pytest.Collector) -> bool:
    """pytest imports a file that is named like a test, or on its command line, to find tests."""
    patterns = parent.config.getini("python_files")
    imported = parent.session.isinitpath(path) or any(map(path.match, patterns))
    if not (imported and is_lemma_module(path)):
        return False
    return not any(name.lower().startswith("test") for name in module_in(path).functions)


def _collector(path: Path, parent: pytest.Collector) -> pytest.Collector:
    from verify.report.items import ClaimsFile

    return ClaimsFile.from_parent(parent, path=path)
