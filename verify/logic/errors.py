"""Errors in what a user wrote."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Location:
    """A place in a source file; lines and columns count from 1."""

    file: str
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class InputError(Exception):
    """Bad input. The message gives the place, the cause and, where there is one, the way out."""

    def __init__(self, cause: str, location: Location | None = None) -> None:
        super().__init__(cause, location)
        self.cause = cause
        self.location = location
        self.others: tuple[InputError, ...] = ()  # that the same run found

    def __str__(self) -> str:
        own = f"{self.location}: {self.cause}" if self.location else self.cause
        return "\n".join([own, *map(str, self.others)])

    @staticmethod
    def raise_all(errors: Sequence[InputError]) -> None:
        """Raise the first, if there is one, with the others in its message."""
        every = [each for error in errors for each in (error, *error.others)]
        distinct = {(error.cause, error.location): error for error in every}
        if distinct:
            first, *others = (type(e)(e.cause, e.location) for e in distinct.values())
            first.others = tuple(others)
            raise first


class SortError(InputError):
    """A term was put together from parts that do not fit."""
