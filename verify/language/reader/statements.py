"""Reading a file, statement by statement, into entries."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Protocol, TypeVar

from lark import Token, Tree

from verify.kernel.obligation import obligation
from verify.language import errata
from verify.language.reader.context import Context, Symbolic
from verify.language.reader.declarations import attribute, declare, define
from verify.language.reader.expressions import Expressions
from verify.language.reader.indexing import Algorithmic, WrittenOut
from verify.language.reader.limits import MAX_BLOCKS, MAX_ERRORS, Budget
from verify.language.reader.source import Place, read_text, statements
from verify.language.reader.syntax import Node, Refusal, nearest, parse
from verify.logic.claims import Claim, Entry, Erratum, Severity
from verify.logic.errors import InputError, Location
from verify.logic.programs import BadLine
from verify.logic.terms import Term, conjuncts
from verify.logic.vocabulary.logic import all_of

T = TypeVar("T")


class Placed(Protocol):
    """Where a statement starts, and where each of its tokens stands."""

    @property
    def start(self) -> Location: ...

    def location(self, offset: int) -> Location: ...


@dataclass(frozen=True)
class Parsed:
    """A statement, and if it opens a block, the statements inside."""

    statement: Placed
    node: Node
    inside: list[Parsed] = field(default_factory=list)


def read_claims(path: str | PathLike[str]) -> list[Entry]:
    """The claims of a file, in order. Bad input raises an `InputError` with its place."""
    return parse_claims(read_text(Path(path)), str(path))


def parse_claims(text: str, file: str = "<text>") -> list[Entry]:
    """The claims in the text of a file. `file` is the name that errors and entries give."""
    reader, errors = Reader(), list[InputError]()
    for parsed in outermost(text, partial(Location, file)):
        try:
            if isinstance(parsed, InputError):
                raise parsed
            if not errors:  # after one, what follows may fail only for want of its line
                reader.read(parsed)
        except InputError as error:
            errors.append(error)
            if len(errors) == MAX_ERRORS:
                break
    InputError.raise_all(errors)
    if not reader.entries:
        cause = "this file has no claims; add a line such as claim square: x^2 >= 0"
        raise InputError(cause, Location(file))
    return list(reader.entries.values())


def outermost(text: str, place: Place) -> Iterator[Parsed | InputError]:
    """The statements at the margin, each block once it is complete."""
    blocks: list[Parsed] = []
    for statement in statements(text, place):
        try:
            if isinstance(statement, InputError):
                raise statement
            if statement.depth > MAX_BLOCKS:
                raise InputError(f"blocks may be nested at most {MAX_BLOCKS} deep", statement.start)
            if statement.depth == 0:
                yield from blocks[:1]
            del blocks[statement.depth :]
            parsed = Parsed(statement, parse(statement))
        except InputError as error:
            blocks = []
            yield error
            continue
        if blocks:
            blocks[-1].inside.append(parsed)
        if parsed.node.data == "block":
            blocks.append(parsed)
        elif not blocks:
            yield parsed
    yield from blocks[:1]


def _is_stepwise(node: Node) -> bool:
    """Whether a line of a block draws, perhaps not independently, or names a term for one step."""
    if node.data == "let":
        targets = (binding.children[0] for binding in node.children[0].children)
        return any(target.children[1] is None for target in targets)
    return bool(node.data == "declaration" and node.children[0] == "random")


@contextmanager
def _placed(statement: Placed) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise InputError(refusal.cause, statement.location(refusal.offset)) from None
    except InputError as error:
        raise InputError(error.cause, error.location or statement.start) from None


class Reader:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self._budget = Budget()
        self._just_claimed: Entry | None = None
        self._places: dict[Term, Location] = {}
        self._earlier_lines: list[Parsed] = []
        self._start_context("", WrittenOut)

    def read(self, parsed: Parsed) -> None:
        previous, self._just_claimed = self._just_claimed, None
        self._either_way(lambda: self._read(parsed, previous))
        if parsed.node.data not in ("context", "claim", "erratum"):
            self._earlier_lines.append(parsed)

    def restart(self, lines: Sequence[Parsed]) -> None:
        """With only these lines in force."""
        self._earlier_lines = []
        self._start_context("", WrittenOut)
        for parsed in lines:
            self.read(parsed)

    def stated(self, parsed: Parsed, conditions: Sequence[Node]) -> Claim:
        """The claim of a formula and its ranges, with conditions that hold for it alone."""

        def claim() -> Claim:
            with _placed(parsed.statement):
                return self._claimed(parsed.node, conditions)

        return self._either_way(claim)

    def add(self, entry: Entry) -> None:
        """An erratum may come next."""
        self.entries[entry.id] = self._just_claimed = entry

    def forget_the_claim(self) -> None:
        self._just_claimed = None

    def _either_way(self, action: Callable[[], T]) -> T:
        try:
            return action()
        except Symbolic:
            self._start_context(self.context.title, Algorithmic)
            for earlier in self._earlier_lines:
                self._read(earlier, None)
            return action()

    def _read(self, parsed: Parsed, previous: Entry | None) -> None:
        node = parsed.node
        with _placed(parsed.statement):
            if node.data == "context":
                self._earlier_lines = []
                self._start_context(node.children[0], WrittenOut)
            elif node.data == "claim":
                self._claim(parsed.statement.start, *node.children)
            elif node.data == "erratum":
                self._erratum(previous, *node.children)
            else:
                for line in self._lines(parsed):
                    self.context.assume(line)

    @property
    def _is_algorithm(self) -> bool:
        return isinstance(self._expressions.indexing, Algorithmic)

    def _start_context(self, title: str, way: type[WrittenOut]) -> None:
        self.context = Context(title, self._budget)
        self._expressions = Expressions(way(self.context, self._budget))

    def _lines(self, parsed: Parsed) -> list[Term]:
        """What a declaration, an assumption, a let or a block adds to the assumptions."""
        expressions, kind = self._expressions, parsed.node.data
        if kind == "block":
            return self._block(parsed)
        if kind in ("context", "claim", "erratum"):
            advice = "; to state it for each step, end it with for k in …" * (kind == "claim")
            raise InputError(f"this {kind} line cannot stand in a block; unindent it{advice}")
        *parts, ranges = parsed.node.children
        for node in ranges.children if kind in ("declaration", "let") else ():
            if node.data == "quantifier":
                raise Refusal("for all can end only an assumption or a claim", node)
        actions: dict[str, Callable[[], object]] = {
            "declaration": lambda: declare(expressions, *parts),
            "attribution": lambda: attribute(expressions, *parts),
            "assume": lambda: self.context.assume(expressions.formula(*parts)),
            "let": lambda: define(expressions, *parts),
        }

        def once() -> list[Term]:
            lines = self.context.collected(actions[kind])
            for line in (*lines, *conjuncts(all_of(*lines))):
                self._places[line] = parsed.statement.start
            return lines

        return expressions.over(ranges.children, once)

    def _block(self, block: Parsed) -> list[Term]:
        if not block.inside:
            raise InputError("this block is empty; indent its lines below it")

        def once() -> list[Term]:
            lines = []
            for inner in block.inside:
                if _is_stepwise(inner.node) and not self._is_algorithm:
                    raise Symbolic
                with _placed(inner.statement):
                    lines += self._lines(inner)
            return lines

        return self._expressions.over(block.node.children, once)

    def _stated(self, formula: Node, ranges: Node) -> Term:
        return all_of(
            *self._expressions.over(ranges.children, lambda: [self._expressions.formula(formula)])
        )

    def _claimed(self, stated: Node, conditions: Sequence[Node]) -> Claim:
        self._last_claim, self._conditions = stated, conditions
        return self._checked(self._stated(*stated.children), [])

    def _checked(self, conclusion: Term, extra: list[Term]) -> Claim:
        conditions = map(self._expressions.formula, self._conditions)
        claim = self.context.claim(conclusion, [*conditions, *extra])
        try:
            if self._is_algorithm:
                obligation(claim)
        except BadLine as error:
            raise InputError(error.cause, self._places.get(error.formula)) from None
        return claim

    def _claim(
        self,
        place: Location,
        main: Token | None,
        label: Token,
        cited: Node | None,
        by_test: Token | None,
        formula: Node,
        ranges: Node,
    ) -> None:
        name = _label(label)
        if name in self.entries:
            line = self.entries[name].location.line
            raise Refusal(f"duplicate claim name {name}, first used on line {line}", label)
        uses = tuple(dict.fromkeys(map(self._earlier, cited.children if cited else ())))
        claim = self._claimed(Tree("stated", [formula, ranges]), ())
        entry = Entry(name, "claim", claim, place, section=self.context.title, uses=uses)
        self.add(replace(entry, main=bool(main), by_test=bool(by_test)))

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
        if entry is None:
            raise InputError("an erratum must come right after the claim that fails")
        if repair is None and assuming is None:
            raise InputError("an erratum needs a repair: add repair …, assuming … or both")
        if entry.claim is None:
            self._conditions = ()
            if repair is None:
                raise InputError("this link cannot be read, so its erratum needs repair …")

        conclusion = self._stated(*(repair or self._last_claim).children)
        extra = [self._stated(*assuming.children)] if assuming else []
        missing: Severity = "missing hypothesis" if repair is None else "false step"
        erratum = Erratum(
            explanation[1:-1],
            self._checked(conclusion, extra),
            "undefined" if undefined else "refuted",
            "edge case" if undefined else missing,
        )
        if entry.claim is None:
            erratum = replace(erratum, fails_as="unreadable", severity="misprint")
        errata.require_sound(erratum, entry.claim)
        self.entries[entry.id] = replace(entry, erratum=erratum)


def _label(token: Token) -> str:
    return unicodedata.normalize("NFC", str(token))
