"""Reading a paper in order: its comments into the context, and its displays into entries."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from pathlib import Path

from verify.language.holes import hole_of
from verify.language.reader.characters import plain_name
from verify.language.reader.source import Statement
from verify.language.reader.statements import Parsed, Reader, outermost
from verify.language.reader.syntax import Node, parse, rename
from verify.language.tex import guessing
from verify.language.tex.chains import Chains, Link
from verify.language.tex.clauses import Clause
from verify.language.tex.conditions import compared, under_conditions
from verify.language.tex.definitions import defines, definition, require_a_claim
from verify.language.tex.displays import Math
from verify.language.tex.document import Closing, Document, Heading, Opening, Part
from verify.language.tex.entries import Standing, ids_of, placed, unlabelled
from verify.language.tex.layout import typed
from verify.language.tex.names import Meaning, Names
from verify.language.tex.pieces import Unreadable, tree
from verify.language.tex.reach import is_narrowed
from verify.language.tex.runs import Symbols
from verify.language.tex.scopes import Scopes
from verify.language.tex.symbols import written
from verify.language.tex.tokens import Source, Token
from verify.logic.claims import Claim, Display, Entry, Treatment
from verify.logic.errors import InputError, Location
from verify.logic.sorts import REAL, VEC, Sort

_DIRECTIVE = re.compile(
    r"(?P<word>skip)\b(?P<why>.*)|(?P<off>off)\s*(#.*)?"
    r"|assume(?P<ranges>\s+for\s+(all\s+(real|integer|vector)\b|\S+?\s*(in\b|∈|>=|≥))[^#]*)?\s*(#.*)?"
)


@dataclass(frozen=True)
class Reading:
    title: str
    entries: list[Entry]
    displays: list[Display]


def read_paper(path: Path) -> Reading:
    """Bad input raises an `InputError`, but a link that cannot be read is only an entry."""
    document = Document(path)
    if not any(isinstance(part, Token) for part in document.parts):
        raise InputError(guessing.offer(document), Location(str(path)))
    return _Paper(document).read()


@dataclass(frozen=True)
class _InDisplay:
    """The place of a line that a display states."""

    source: Source
    start: Location

    def location(self, offset: int) -> Location:
        return self.source.location(offset)


@dataclass(frozen=True)
class _Directive:
    """A comment about the next display."""

    at: Token
    treatment: Treatment
    why: str = ""
    ranges: Parsed | None = None
    bound: Mapping[str, Meaning] = field(default_factory=dict)


class _Paper:
    def __init__(self, document: Document) -> None:
        self._document, self._reader = document, Reader()
        self._scopes = Scopes(self._reader)
        self._displays: list[Display] = []
        self._directive: _Directive | None = None
        self._is_on, self._why_off, self._section = False, "", ""
        self._links: dict[str, Standing] = {}
        self._holes: dict[str, Link] = {}
        self._last_closing: Token | None = None  # of a display

    def read(self) -> Reading:
        parts = _with_errata_in_place(self._document.parts)
        for is_comment, run in groupby(parts, lambda part: isinstance(part, Token)):
            if is_comment:
                self._comments([part for part in run if isinstance(part, Token)])
            for part in () if is_comment else run:
                match part:
                    case Opening(block):
                        self._scopes.enter(block)
                    case Closing(block):
                        self._require_no_directive()
                        if block:
                            self._scopes.leave(block)
                    case Heading(title):
                        self._section = title
                    case Math():
                        self._display(part)
        self._require_no_directive()
        if not self._reader.entries:
            cause = "no display is checked; the checking starts at a % verify: comment"
            raise InputError(cause, Location(str(self._document.path)))
        ids = ids_of(self._reader.entries, self._links)
        entries = list(placed(self._reader.entries, self._links, ids))
        displays = [replace(d, links=tuple(ids[id] for id in d.links)) for d in self._displays]
        return Reading(self._document.title, entries, displays)

    def _require_no_directive(self) -> None:
        if self._directive:
            raise InputError("no display comes next for this comment", self._directive.at.location)

    def _require_its_own_line(self, comment: Token) -> None:
        last, source = self._last_closing, comment.source
        if last and last.source is source and last.location.line == comment.location.line:
            cause = "this may be about the display before it or the next"
            raise InputError(f"{cause}; put it on a line above the one it means", comment.location)

    def _comments(self, comments: Sequence[Token]) -> None:
        lines: list[Token] = []
        for comment, following in zip(comments, [*comments[1:], None], strict=True):
            text, self._is_on = _text(comment), True
            goes_on = following is not None and _text(following)[:1].isspace()
            if goes_on or not (found := _DIRECTIVE.fullmatch(text.rstrip())):
                lines.append(comment)
            elif found["off"]:
                self._is_on, self._why_off = False, "by a comment"
            else:
                self._require_no_directive()
                self._require_its_own_line(comment)
                ranges = _ranges(comment, found) if found["ranges"] else None
                why = (found["why"] or "").strip(" :")
                self._directive = _Directive(
                    comment, "skipped" if found["word"] else "assumed", why, ranges
                )

        def place(line: int, column: int) -> Location:
            return lines[line - 1].source.location(lines[line - 1].start + column - 1)

        for parsed in outermost("\n".join(map(_text, lines)), place):
            if isinstance(parsed, InputError):
                raise parsed
            self._scopes.add(parsed)

    def _display(self, math: Math) -> None:
        directive, self._directive = self._directive and self._apart(self._directive), None
        treatment = directive.treatment if directive else "checked" if self._is_on else "off"
        self._last_closing, ids = math.closing, list[str]()
        lines = self._scopes.count
        if treatment in ("checked", "assumed"):
            self._reader.forget_the_claim()
            ids = list(self._read(math, directive))
        if treatment == "checked" and not ids and self._scopes.count > lines:
            treatment = "defined"
        text = typed([math.opening, *math.body, math.closing])
        why = directive.why if directive else "" if self._is_on else self._why_off
        self._displays.append(Display(math.opening.location, text, treatment, why, tuple(ids)))

    def _read(self, math: Math, directive: _Directive | None) -> Iterator[str]:
        """An assumption that cannot be read is bad input: without it, later verdicts are unfair."""
        chains = Chains(math, self._names(directive))
        for note in chains.qualifying_notes if directive else ():
            cause = f'the words "{note.text}" may limit what this display assumes'
            raise Unreadable(f"{cause}; move them to the prose, or assume it in a comment", note)
        formulas = sorted(chains.formulas, key=lambda formula: formula.lead != "where")
        for formula in formulas or [Clause("and")]:
            if not (links := list(chains.links(formula))):
                at = (formula.symbols[0].at if formula.symbols else math.opening).location
                faults = [
                    s.text for s in (*formula.symbols, formula.fault) if s and s.kind == "fault"
                ]
                error = InputError([*faults, "no relation sign is found here; skip it"][0], at)
                if directive:
                    raise error
                text = " ".join(typed(math.body or [math.opening]).split())
                yield self._entry(Entry("", "claim", None, at, typed=text, fault=error), "", text)
            names = self._names(directive)
            for link in sorted(links, key=lambda link: not defines(formula, link, names)):
                try:
                    yield from self._link(formula, link, directive)
                except InputError as error:
                    if directive:
                        cause = f"this assumed display cannot be read: {error.cause}"
                        raise InputError(cause, error.location) from None
                    if not isinstance(error, Unreadable):  # the elaborator stopped halfway
                        self._scopes.restore()
                    if formula.lead == "where":
                        chains.suppose(formula)
                    yield self._stating(link, None, error)

    def _link(self, formula: Clause, link: Link, directive: _Directive | None) -> Iterator[str]:
        names = self._names(directive)
        if defined := definition(formula, link, names):
            line = defined if isinstance(defined, Meaning) else _parsed(link, defined, directive)
            self._scopes.add(line)
            return
        if not directive:
            require_a_claim(formula, link, names)
            self._require_a_known_theorem(link)
        read = partial(compared, link.left, link.sign, link.right, names)
        node, over = under_conditions(formula, link, names, read, is_assumed=bool(directive))
        stated = over.around(node, with_assumed=bool(directive)), tree("ranges", *over.ranges)
        if directive:
            self._scopes.add(_parsed(link, tree("assume", *stated), directive))
        else:
            claim = self._reader.stated(_parsed(link, tree("stated", *stated)), over.assumed)
            self._require_the_whole_range(over.declared, claim, names)
            self._take_the_hole(claim, link)
            yield self._stating(link, claim)

    def _require_a_known_theorem(self, link: Link) -> None:
        if theorem := self._scopes.doubted:
            cause = f"what a {theorem.title} above assumes may or may not hold here"
            advice = r"put this in a proof environment whose title has one \ref"
            raise Unreadable(f"{cause}; {advice}", link.sign)

    def _require_the_whole_range(self, letters: Symbols, claim: Claim, names: Names) -> None:
        context = self._reader.context
        printed = claim.assumptions[len(context.assumptions) :]
        for letter in letters:
            (own,) = names.terms([letter.text])
            if is_narrowed(own, printed, context.assumptions, context.integers):
                cause = f"this range of {letter.text} may be meant whole, or within what is assumed"
                raise Unreadable(rf"{cause}; write \text{{if}}, or use another letter", letter)

    def _take_the_hole(self, claim: Claim, link: Link) -> None:
        """Each link would fill it anew, and a chain could pass on two values."""
        if (hole := hole_of(claim)) is not None:
            first = self._holes.setdefault(hole.name, link)
            if first is not link:
                cause = f"the link in line {first.sign.at.location.line} fills {hole.name}"
                raise Unreadable(f"{cause}; write the value that it finds in its place", link.sign)

    def _names(self, directive: _Directive | None) -> Names:
        bound = dict(directive.bound) if directive else {}
        return Names(self._reader.context, self._scopes.formulas, bound, bool(directive))

    def _apart(self, directive: _Directive) -> _Directive:
        """With what its ranges bind, under new names where those are declared."""
        if directive.ranges is None:
            return directive
        sorts, ends = dict[str, Sort](), dict[str, tuple[Node, ...]]()
        for node in directive.ranges.node.children:
            first, second, *_ = node.children
            is_range = node.data == "range"
            sort = VEC if first == "vector" and not is_range else REAL
            sorts |= dict.fromkeys(map(plain_name, [first] if is_range else second.children), sort)
            ends |= {plain_name(first): (*node.children[1:],)} if is_range else {}
        with self._names(None).binding(sorts) as meanings:
            bound = {
                name: replace(meaning, ends=ends.get(name, ()))
                for name, meaning in zip(sorts, meanings, strict=True)
            }
        rename(directive.ranges.node, {name: bound[name].name for name in bound})
        return replace(directive, bound=bound)

    def _stating(self, link: Link, claim: Claim | None, fault: InputError | None = None) -> str:
        entry = Entry("", "claim", claim, link.sign.at.location, typed=link.typed, fault=fault)
        return self._entry(entry, link.label, written([*link.left, link.sign, *link.right]))

    def _entry(self, entry: Entry, label: str, content: str) -> str:
        id = unlabelled(content, self._reader.entries)
        self._links[id] = Standing(label, self._scopes.block)
        self._reader.add(replace(entry, id=id, section=self._reader.context.title or self._section))
        return id


def _text(comment: Token) -> str:
    return comment.source.text[comment.start : comment.end]


def _parsed(link: Link, node: Node, directive: _Directive | None = None) -> Parsed:
    """The line, within the ranges that the comment above its display gives."""
    line = Parsed(_InDisplay(link.sign.at.source, link.sign.at.location), node)
    return replace(directive.ranges, inside=[line]) if directive and directive.ranges else line


def _ranges(comment: Token, found: re.Match[str]) -> Parsed:
    """The ranges of an `assume` with no formula, as a block that its display will fill."""
    text = f"assume 0{found['ranges']}"

    def place(_: int, column: int) -> Location:
        return comment.source.location(comment.start + max(column - 3, 0))

    statement = Statement(text, place, 1)
    node = parse(statement)
    return Parsed(statement, tree("block", *node.children[-1].children))


def _with_errata_in_place(parts: Sequence[Part]) -> Iterator[Part]:
    """An erratum is read right after its display, even if the theorem or the proof ends first."""
    waiting: list[Part] = []
    is_erratum = False
    for part in parts:
        text = _text(part) if isinstance(part, Token) else None
        is_erratum = text is not None and (
            text.startswith("erratum") or (is_erratum and text[:1].isspace())
        )
        if isinstance(part, Closing):
            waiting.append(part)
        elif is_erratum:
            yield part
        else:
            yield from (*waiting, part)
            waiting = []
    yield from waiting
