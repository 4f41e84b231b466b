"""The parts of a paper that matter: comments for verify, displays, theorems and their proofs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pylatexenc.latex2text import LatexNodes2Text

from verify.language.tex.commands import DISPLAYS, REFERENCES, SIGNS, STRAY
from verify.language.tex.displays import Math, with_displays_joined
from verify.language.tex.expansion import Expansion
from verify.language.tex.stream import Stream
from verify.language.tex.tokens import COMMENT, Token, spelled
from verify.logic.errors import InputError

_ENVIRONMENT = re.compile(r"\\(begin|end)\{(.*?)\*?\}")
# Many classes number these themselves.
_USUAL = ("theorem", "lemma", "proposition", "corollary", "claim", "fact", "remark", "example")
_FURTHER = ("conjecture", "observation", "exercise")
_SHORT = {"thm": "Theorem", "lem": "Lemma", "prop": "Proposition", "cor": "Corollary"}
_STANDING = re.compile(r"assum|defin", re.IGNORECASE)
_ASIDE = re.compile(r"remark|example|note", re.IGNORECASE)
_PROOF = re.compile(r".*proof.*|pf", re.IGNORECASE)
_PROOF_OF = re.compile(r"proofs? of\b.*ref\s*\{", re.IGNORECASE)
_SUBTITLE = re.compile(
    r"(\\(textbf|textit|emph))?[\s{(]*(?:(?<=\{)|(proof )?of\s)[a-z~\s.]{0,15}\\\w*ref\s*\{[^}]*\}",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\\label\s*\{([^}]*)\}")
_REFERENCE = re.compile(r"ref\s*\{([^}]*)\}")
_QED = ("\\qed", "\\qedsymbol", "\\square", "\\blacksquare", "\\Box")
_HOW = re.compile(r"\b(using|by|via|with|from|assuming|given)\b.*", re.IGNORECASE)
_INLINE = {"\\(": True, "\\)": False, "\\begin{math}": True, "\\end{math}": False}
_HEADINGS = ("\\title", "\\chapter", "\\section", "\\subsection", "\\subsubsection", "\\paragraph")
MAX_TITLE, MAX_SUBTITLE = 200, 80  # the tokens that are looked at, of a title and of a proof


@dataclass(eq=False)
class Block:
    """A theorem-like environment, or a proof."""

    title: str
    label: str = ""
    is_proof: bool = False
    theorem: Block | None = None  # what a proof proves
    proof: Block | None = None  # the proof that comes next, with no other theorem between
    cited: list[str] = field(default_factory=list)  # the labels that its text refers to


@dataclass(frozen=True)
class Opening:
    block: Block


@dataclass(frozen=True)
class Closing:
    block: Block | None  # None for an assumption or a definition


@dataclass(frozen=True)
class Heading:
    title: str


Part = Token | Opening | Closing | Heading | Math  # a token is a comment for verify


class Document:
    def __init__(self, path: Path) -> None:
        expansion = Expansion(path)
        self._stream = Stream(expansion)
        titles = {name: name.capitalize() for name in (*_USUAL, *_FURTHER)}
        self._theorems = titles | {t: t for t in titles.values()} | _SHORT | expansion.theorems
        self._open: list[tuple[str, Block | None]] = []
        self._labelled: dict[str, Block | None] = {}
        self._unproved: Block | None = None
        self._announced = ""  # how a heading or a restatement names what is proved next
        # The text below `Proof of …`, and that heading's level. An environment there retracts it.
        self._headed: tuple[Block, int] | None = None
        self._retracted: set[Block | None] = set()
        self.path, self.title = path, ""
        parts = [*self._parts(), *self._end_of_a_headed_proof()]
        self.parts = with_displays_joined(
            part
            for part in parts
            if not (isinstance(part, Opening | Closing) and part.block in self._retracted)
        )

    def _parts(self) -> Iterator[Part]:
        stream, is_inline, depth = self._stream, False, 0
        while stream:
            token = stream.pop()
            if token.text == COMMENT:
                yield token
            elif token.text == "$" and not is_inline and stream.take("$"):
                yield from self._math("displaymath", token._replace(end=token.end + 1), "$", "$")
            elif token.text in ("$", "\\par"):
                is_inline = token.text == "$" and not is_inline
            elif token.text in _INLINE:
                is_inline = _INLINE[token.text]
            elif token.text in ("{", "}"):
                depth = max(depth + (1 if token.text == "{" else -1), 0)
            elif SIGNS.get(token.text) in ("<=", ">=") and token.text.isascii():
                is_in_a_table = any("tab" in name for name, _ in self._open)
                if not (is_inline or depth or is_in_a_table):
                    yield Math(STRAY, token, [token], token)
            elif token.text.startswith("\\"):
                yield from self._command(token)
            while stream.held:
                yield stream.held.pop(0)

    def _command(self, token: Token) -> Iterator[Part]:
        stream, word = self._stream, token.text
        if word == "\\[":
            yield from self._math("displaymath", token, "\\]")
        elif word[1:] in DISPLAYS:
            yield from self._math(word[1:], token, f"\\end{word[1:]}")
        elif word in ("\\proof", "\\endproof"):
            yield from self._begin("proof") if word == "\\proof" else self._end("proof")
        elif word in _HEADINGS:
            yield from self._heading(word)
        elif word in _QED:
            yield from self._end_of_a_headed_proof()
        elif word == "\\label":
            self._label(stream.word())
        elif word in self._labelled:
            self._announced = f"ref{{{word}}}"
        elif word in REFERENCES:
            stream.push(argument := stream.argument())
            self._cite(argument)
        elif environment := _ENVIRONMENT.fullmatch(word):
            side, name = environment.groups()
            if side == "end":
                yield from self._end(name)
            elif name in DISPLAYS:
                yield from self._math(name, token, word.replace("begin", "end", 1))
            else:
                yield from self._begin(name)

    def _heading(self, word: str) -> Iterator[Part]:
        self._stream.take("*")
        self._stream.optional()
        title = self._stream.argument()
        if word == "\\title":
            self.title = _as_text(title)
        elif not any(block for _, block in self._open):
            is_major, words = word in ("\\chapter", "\\section"), spelled(title)
            announced, level = words if _PROOF_OF.match(words) else "", _HEADINGS.index(word)
            if self._headed and (announced or level <= self._headed[1]):
                yield from self._end_of_a_headed_proof()
            if is_major or announced:
                self._announced = announced
            if is_major:
                self._unproved = None
                yield Heading(_as_text(title))
            if theorem := self._named(announced):
                self._headed = Block("Proof", is_proof=True, theorem=theorem), level
                yield Opening(self._headed[0])

    def _end_of_a_headed_proof(self) -> Iterator[Part]:
        if self._headed:
            yield Closing(self._headed[0])
        self._headed = None

    def _named(self, heading: str) -> Block | None:
        named = _REFERENCE.search(heading)
        return self._labelled.get(named[1].split(",")[0].strip()) if named else None

    def _label(self, label: str, *, is_own: bool = True) -> None:
        """A label anywhere in a theorem or its proof leads to the theorem."""
        for _, block in self._open[-1:] if is_own else ():
            if block:
                block.label = block.label or label
        for block in (block for _, block in self._open if block):
            self._labelled[label] = block.theorem if block.is_proof else block

    def _cite(self, argument: list[Token]) -> None:
        for block in (*(block for _, block in self._open), self._headed and self._headed[0]):
            if block:
                block.cited += map(str.strip, spelled(argument).split(","))

    def _begin(self, name: str) -> Iterator[Part]:
        stream, block = self._stream, None
        is_proof = name not in self._theorems and bool(_PROOF.fullmatch(name))
        if is_proof or name in self._theorems or name == "restatable":
            note = stream.optional() or []
            title = self._theorems.get(stream.word() if name == "restatable" else name, "")
            if is_proof:
                block = self._proof(spelled(note) or self._subtitle())
            elif not _STANDING.search(title):
                block = Block(title + f" ({_as_text(note)})" * bool(note))
                if name == "restatable":
                    self._labelled[f"\\{stream.word()}"] = block
                self._announced = self._announced if _ASIDE.match(title) else ""
        if block and self._headed and not _ASIDE.match(block.title):
            self._retracted.add(self._headed[0])
            self._headed = None
        self._open.append((name, block))
        if block:
            yield Opening(block)

    def _subtitle(self) -> str:
        """What opens a proof, if that is an argument or brackets that say `of Lemma …`."""
        stream, taken = self._stream, list[Token]()
        while len(taken) < MAX_SUBTITLE and stream:
            taken.append(stream.pop())
        stream.push(taken)
        found = _SUBTITLE.match(spelled(taken))
        return found[0] if found else ""

    def _proof(self, note: str) -> Block:
        """It proves the theorem that its heading refers to, or else the one before it."""
        heading, theorem = _HOW.sub("", note), self._unproved
        heading, self._announced = heading if "ref" in heading else heading + self._announced, ""
        kind = re.search("|".join(_USUAL), heading.lower())
        if _REFERENCE.search(heading):
            theorem = self._named(heading)
        elif kind and theorem and kind[0] not in theorem.title.lower():
            theorem = None
        proof = Block("Proof", is_proof=True, theorem=theorem)
        if theorem and theorem is self._unproved:
            theorem.proof = proof
        self._unproved = None
        return proof

    def _end(self, name: str) -> Iterator[Part]:
        while any(name == opened for opened, _ in self._open):
            opened, block = self._open.pop()
            if block and not (self._unproved and _ASIDE.match(block.title)):
                self._unproved = None if block.is_proof else block
            if block or opened in self._theorems:
                yield Closing(block)
            if opened == name:
                return

    def _math(self, environment: str, opening: Token, *ending: str) -> Iterator[Part]:
        """A comment at the very start of a display counts as above it, and an erratum as below."""
        stream, body, depth = self._stream, list[Token](), 0
        below: list[Token] = []
        yield from stream.held
        stream.held.clear()
        while stream:
            token = stream.pop()
            if token.text == ending[0] and depth <= 0 and all(map(stream.take, ending[1:])):
                closing = token._replace(end=token.end + len(ending[1:]))
                for label in _LABEL.findall(spelled(body)):
                    self._label(label.strip(), is_own=False)
                yield Math(environment, opening, body, closing)
                yield from below
                return
            depth += (token.text == "{") - (token.text == "}")
            if token.text in REFERENCES:
                argument = stream.argument()
                self._cite(argument)
                body.append(token)
            elif token.text != COMMENT:
                body.append(token)
            elif below or token.source.text.startswith("erratum", token.start):
                below.append(token)
            elif not _LABEL.sub("", spelled(body)):
                yield token
            else:
                cause = "this comment is inside a display; put it above, or split the display"
                raise InputError(cause, token.location)
        cause = f"this display is never closed; add {''.join(ending)}, or a missing brace"
        raise InputError(cause, opening.location)


def _as_text(tokens: list[Token]) -> str:
    words = _LABEL.sub("", spelled(tokens[:MAX_TITLE]))
    if re.search(r"[\\${}~]", words):
        words = LatexNodes2Text().latex_to_text(words.replace("\\\\", " "))
    return " ".join(words.split())
