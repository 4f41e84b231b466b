"""Checking from Python, as in a script or a notebook."""

from __future__ import annotations

import math
from collections.abc import Iterable
from pathlib import Path
from textwrap import dedent
from typing import get_args

from verify.language.paper import Section
from verify.logic.errors import InputError
from verify.outcomes.results import Run
from verify.runner.checking import check_paper
from verify.runner.loading import load
from verify.runner.stack import with_deep_stack
from verify.runner.tasks import Requirement, Settings


def check(
    *sources: str | Path | Section,
    only: Iterable[str] = (),
    timeout: float = Settings.timeout,
    fresh: bool = False,
    require: Requirement | None = None,
) -> Run:
    """Decide every claim of these paths and sections; without any, those of the bundled paper."""
    if not 0 < timeout < math.inf:
        raise InputError(f"the timeout is a positive number of seconds, not {timeout!r}")
    for source in sources:
        if not isinstance(source, str | Path | Section):
            kind = type(source).__name__
            raise InputError(f"expected a path or a Section for each argument, not a {kind}")
        if isinstance(source, str) and "\n" in source:
            raise InputError("a string is a path; to check a text, write check(claims(text))")
    ids = [only] if isinstance(only, str) else only
    if require not in (None, *get_args(Requirement)):
        raise InputError(f'require is "proved" or "tested", not {require!r}')
    settings = Settings(timeout=timeout, fresh=fresh, require=require, explain=True)
    return check_paper(load(sources), settings, ids)


def claims(text: str) -> Section:
    """The claims of a text in the format of a `.claims` file."""
    from verify.language.reader import parse_claims

    section = Section("")
    for entry in with_deep_stack(lambda: parse_claims(dedent(text))):
        section.add(entry)
    return section
