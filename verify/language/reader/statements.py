"""Reading a file, statement by statement, into entries."""

from __future__ import annotations

import unicodedata
from dataclasses import replace
from os import PathLike
from pathlib import Path

from lark import Token

from verify.language import errata
from verify.language.reader.calls import NOUNS
from verify.language.reader.context import Context
from verify.language.reader.declarations import declare
from verify.language.reader.expressions import Expressions, located
from verify.language.reader.limits import MAX_ERRORS, Budget
from verify.language.reader.source import Statement, read_text, statements
from verify.language.reader.syntax import Node, Refusal, nearest, parse
from verify.logic.claims import Entry, Erratum, Severity
from verify.logic.errors import InputError, Location
from verify.logic.sorts import BOOL
from verify.logic.vocabulary.logic import all_of


def read_claims(path: str | PathLike[str]) -> list[Entry]:
    """The claims of a file, in order. Bad input raises an `InputError` with its place."""
    return parse_claims(read_text(Path(path)), str(path))


def parse_claims(text: str, file: str = "<text>") -> list[Entry]:
    """The claims in the text of a file. `file` is the name that errors and entries give."""
    reader, errors = _Reader(), list[InputError]()
    for statement in statements(text, file):
        try:
            if isinstance(statement, InputError):
                raise statement
            node = parse(statement)
            if not errors:  # after one, what follows may fail only for want of its line
                reader.read(statement, node)
        except InputError as error:
            errors.append(error)
            if len(errors) == MAX_ERRORS:
                break
    InputError.raise_all(errors)
    if not reader.entries:
        cause = "this file has no claims; add a line such as claim square: x^2 >= 0"
        raise InputError(cause, Location(file))
    return list(reader.entries.values())


class _Reader:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self._budget = Budget()
        self._just_claimed: Entry | None = None
        self._start_context("")

    def read(self, statement: Statement, node: Node) -> None:
        try:
            self._read(statement, node)
        except Refusal as refusal:
            raise InputError(refusal.cause, statement.location(refusal.offset)) from None
        except InputError as error:
            raise InputError(error.cause, error.location or statement.start) from None

    def _read(self, statement: Statement, node: Node) -> None:
        previous, self._just_claimed = self._just_claimed, None
        match node.data:
            case "context":
                self._start_context(*node.children)
            case "declaration":
                declare(node, self._context, self._expressions)
            case "assume":
                self._assume(*node.children)
            case "let":
                self._let(*node.children)
            case "claim":
                self._claim(statement.start, *node.children)
            case _:
                self._erratum(previous, *node.children)

    def _start_context(self, title: str) -> None:
        self._context = Context(title, self._budget)
        self._expressions = Expressions(self._context, self._budget)

    def _assume(self, formula: Node, span: Node | None) -> None:
        for _ in self._expressions.steps(span):
            self._context.assume(self._expressions.certain(formula, BOOL))

    def _let(self, bindings: Node, span: Node | None) -> None:
        for _ in self._expressions.steps(span):
            for binding in bindings.children:
                target, formula = binding.children
                name = self._expressions.target(*target.children)
                value = self._expressions.term(formula)
                if value.sort.kind == "Fun":
                    raise Refusal(f"a let cannot name {NOUNS[value.sort]}", formula)
                with located(target):
                    self._context.let(name, value)

    def _claim(
        self,
        place: Location,
        main: Token | None,
        label: Token,
        cited: Node | None,
        by_test: Token | None,
        formula: Node,
        span: Node | None,
    ) -> None:
        name = _label(label)
        if name in self.entries:
            line = self.entries[name].location.line
            raise Refusal(f"duplicate claim name {name}, first used on line {line}", label)
        uses = tuple(dict.fromkeys(map(self._earlier, cited.children if cited else ())))
        parts = [self._expressions.certain(formula, BOOL) for _ in self._expressions.steps(span)]
        claim = self._context.claim(all_of(*parts))
        entry = Entry(name, "claim", claim, place, section=self._context.title, uses=uses)
        entry = replace(entry, main=bool(main), by_test=bool(by_test))
        self.entries[name] = self._just_claimed = entry

    def _earlier(self, label: Token) -> str:
        name = _label(label)
        if name not in self.entries:
            raise Refusal(f"no earlier claim is called {name}{nearest(name, self.entries)}", label)
        return name

    def _erratum(
        self,
        entry: Entry | None,
        undefined: Token | None,
        explanation: Token,
        repair: Node | None,
        assuming: Node | None,
    ) -> None:
        if entry is None or entry.claim is None:
            raise InputError("an erratum must come right after the claim that fails")
        if repair is None and assuming is None:
            raise InputError("an erratum needs a repair: add repair …, assuming … or both")
        conclusion = self._expressions.certain(repair, BOOL) if repair else entry.claim.conclusion
        extra = [self._expressions.certain(assuming, BOOL)] if assuming else []
        missing: Severity = "missing hypothesis" if repair is None else "false step"
        erratum = Erratum(
            explanation[1:-1],
            self._context.claim(conclusion, extra),
            "undefined" if undefined else "refuted",
            "edge case" if undefined else missing,
        )
        errata.require_sound(erratum, entry.claim)
        self.entries[entry.id] = replace(entry, erratum=erratum)


def _label(token: Token) -> str:
    return unicodedata.normalize("NFC", str(token))
