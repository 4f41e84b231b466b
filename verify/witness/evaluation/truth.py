"""Kleene's three-valued logic. The third value is an exception, so it cannot pass for either."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Undecided(Exception):
    """The evaluator cannot tell. This says nothing about the claim."""

    nearness = 0


class Imprecise(Undecided):
    """Enclosures overlap, so a higher precision may tell."""

    nearness = 1


class Tie(Imprecise):
    """The formula is true if sides of <= or == whose enclosures overlap are in fact equal."""

    nearness = 2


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
