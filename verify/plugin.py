"""The pytest plugin: one item for each claim. A run that meets no claims imports nothing more."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pytest

from verify.runner.files import is_claims_file, is_lemma_module


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("verify", "checking claims with verify").addoption
    add("--verify-seed", metavar="N", help="seed of the property tests, or 'new' (default: 0)")
    add("--verify-examples", type=int, metavar="N", help="more instances for each property test")
    add("--verify-timeout", type=float, metavar="SECONDS", help="the limit for each claim")
    add("--verify-fresh", action="store_true", help="ignore stored certificates")
    add("--verify-require", choices=["proved"], help="also fail what is only tested")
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


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if is_claims_file(file_path) or (
        is_lemma_module(file_path) and not parent.session.isinitpath(file_path)
    ):
        return _collector(file_path, parent)
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(
    module_path: Path, parent: pytest.Collector
) -> pytest.Collector | None:
    """pytest imports any Python file named on its command line; a lemma module is ours to load."""
    if is_lemma_module(module_path) and parent.session.isinitpath(module_path):
        return _collector(module_path, parent)
    return None


def _collector(path: Path, parent: pytest.Collector) -> pytest.Collector:
    from verify.report.items import ClaimsFile

    return ClaimsFile.from_parent(parent, path=path)
