"""Kleene's three-valued logic. The third value is an exception, so it cannot pass for either."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import ParamSpec, TypeVar

from verify.kernel.errors import Undecided

P = ParamSpec("P")
T = TypeVar("T")


def attempt(compute: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | None:
    try:
        return compute(*args, **kwargs)
    except Undecided:
        return None


def every(test: Callable[[T], bool], items: Iterable[T]) -> bool:
    """One false item decides, even after an undecided one."""
    doubts = []
    for item in items:
        try:
            if not test(item):
                return False
        except Undecided as doubt:
            doubts.append(doubt)
    if doubts:
        raise min(doubts, key=lambda doubt: doubt.nearness)
    return True


def some(test: Callable[[T], bool], items: Iterable[T]) -> bool:
    doubts = []
    for item in items:
        try:
            if test(item):
                return True
        except Undecided as doubt:
            doubts.append(doubt)
    if doubts:
        raise max(doubts, key=lambda doubt: doubt.nearness)
    return False
