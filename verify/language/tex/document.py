"""The parts of a paper that matter: comments for verify, displays, theorems and their proofs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pylatexenc.latex2text import LatexNodes2Text

from verify.language.tex.commands import DISPLAYS, EMPHASES, INLINE, REFERENCES, SIGNS, STRAY
from verify.language.tex.displays import Math, with_displays_joined
from verify.language.tex.expansion import Expansion
from verify.language.tex.stream import Stream
from verify.language.tex.theorems import SHORT, USUAL, Block, Theorems, names_a_result
from verify.language.tex.tokens import COMMENT, Token, spelled
from verify.logic.errors import InputError

_ENVIRONMENT = re.compile(r"\\(begin|end)\{(.*?)\*?\}")
_FURTHER = ("conjecture", "observation", "exercise")
_STANDING = re.compile(r"assum|defin", re.IGNORECASE)
_ASIDE = re.compile(r"remark|example|note", re.IGNORECASE)
_PROOF = re.compile(r".*proof.*|pf", re.IGNORECASE)
_PROOF_OF = re.compile(r"proofs? of\b", re.IGNORECASE)
_RUN_IN = re.compile(r"\{?\s*(Proof(?: of\b(?:[^{}]|\{[^{}]*\})*?)?)[.:\s]*\}")
_SUBTITLE = re.compile(
    r"(\\(textbf|textit|emph))?[\s{(]*(?:(?<=\{)|(proof )?of\s)[a-z~\s.]{0,15}\\\w*ref\s*\{[^}]*\}",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\\label\s*\{([^}]*)\}")
_QED = ("\\qed", "\\qedsymbol", "\\square", "\\blacksquare", "\\Box")
_HEADINGS = ("\\title", "\\chapter", "\\section", "\\subsection", "\\subsubsection", "\\paragraph")
_IN_THE_TEXT = len(_HEADINGS)  # the level of a heading that is only set in another font
MAX_TITLE, MAX_SUBTITLE = 200, 80  # the tokens that are looked at, of a title and of a proof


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
        titles = {name: name.capitalize() for name in (*USUAL, *_FURTHER)}
        self._titles = titles | {t: t for t in titles.values()} | SHORT | expansion.theorems
        self._open: list[tuple[str, Block | None]] = []
        self._theorems = Theorems()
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
            elif token.text in INLINE:
                is_inline = INLINE[token.text]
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
        elif word in _QED and not self._is_in_a_block:
            yield from self._end_of_a_headed_proof(is_marked=True)
        elif word in EMPHASES:
            yield from self._run_in(self._ahead())
        elif word == "\\label":
            self._label(stream.word())
        elif word in self._theorems.labelled:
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
        elif not self._is_in_a_block:
            is_major, words = word in ("\\chapter", "\\section"), spelled(title)
            is_announcing = _PROOF_OF.match(words) and names_a_result(words)
            level = _HEADINGS.index(word)
            if self._headed and (is_announcing or level <= self._headed[1]):
                yield from self._end_of_a_headed_proof()
            if is_major:
                self._announced, self._theorems.unproved = "", None
                yield Heading(_as_text(title))
            if is_announcing:
                yield from self._headed_proof(words, level)
            elif word == "\\paragraph":
                yield from self._run_in(f"{words}}}")

    @property
    def _is_in_a_block(self) -> bool:
        return any(block for _, block in self._open)

    def _run_in(self, text: str) -> Iterator[Part]:
        """A bold `Proof.` starts one, unless a heading has announced it."""
        if (found := _RUN_IN.match(text)) and not self._is_in_a_block:
            if names_a_result(found[1]) or (self._headed and self._headed[1] == _IN_THE_TEXT):
                yield from self._end_of_a_headed_proof()
            if not self._headed:
                yield from self._headed_proof(found[1], _IN_THE_TEXT)

    def _headed_proof(self, heading: str, level: int) -> Iterator[Part]:
        self._announced = heading if names_a_result(heading) else self._announced
        proof = self._theorems.proof(heading)
        if proof.theorem or proof.candidates:
            self._headed = proof, level
            yield Opening(proof)

    def _end_of_a_headed_proof(self, *, is_marked: bool = False) -> Iterator[Part]:
        """One that starts in the text and has no end mark may have ended anywhere."""
        if self._headed:
            proof, level = self._headed
            if level == _IN_THE_TEXT and proof.theorem and not is_marked:
                proof.candidates = [proof.theorem]
                proof.theorem = None
            self._announced, self._theorems.unproved = "", None
            yield Closing(proof)
        self._headed = None

    def _label(self, label: str, *, is_own: bool = True) -> None:
        """A label anywhere in a theorem or its proof leads to the theorem."""
        for _, block in self._open[-1:] if is_own else ():
            if block:
                block.label = block.label or label
        for block in (block for _, block in self._open if block):
            self._theorems.labelled[label] = block.theorem if block.is_proof else block

    def _cite(self, argument: list[Token]) -> None:
        for block in (*(block for _, block in self._open), self._headed and self._headed[0]):
            if block:
                block.cited += map(str.strip, spelled(argument).split(","))

    def _begin(self, name: str) -> Iterator[Part]:
        stream, block = self._stream, None
        is_proof = name not in self._titles and bool(_PROOF.fullmatch(name))
        if is_proof or name in self._titles or name == "restatable":
            note = stream.optional() or []
            title = self._titles.get(stream.word() if name == "restatable" else name, "")
            if is_proof:
                subtitle = _SUBTITLE.match(self._ahead())
                block = self._proof(spelled(note) or (subtitle[0] if subtitle else ""))
            elif not _STANDING.search(title):
                block = Block(title + f" ({_as_text(note)})" * bool(note))
                self._theorems.stated.append(block)
                if name == "restatable":
                    self._theorems.labelled[f"\\{stream.word()}"] = block
                self._announced = self._announced if _ASIDE.match(title) else ""
        if block and self._headed and not _ASIDE.match(block.title):
            if self._headed[1] == _IN_THE_TEXT and not is_proof:
                yield from self._end_of_a_headed_proof()
            else:
                self._retracted.add(self._headed[0])
            self._headed = None
        self._open.append((name, block))
        if block:
            yield Opening(block)

    def _ahead(self) -> str:
        """The text that comes next, which is left to be read."""
        stream, taken = self._stream, list[Token]()
        while len(taken) < MAX_SUBTITLE and stream:
            taken.append(stream.pop())
        stream.push(taken)
        return spelled(taken)

    def _proof(self, note: str) -> Block:
        theorems, announced, self._announced = self._theorems, self._announced, ""
        proof = theorems.proof(note if names_a_result(note) else announced or note)
        if proof.theorem and proof.theorem is theorems.unproved:
            proof.theorem.proof = proof
        theorems.unproved = None
        return proof

    def _end(self, name: str) -> Iterator[Part]:
        while any(name == opened for opened, _ in self._open):
            opened, block = self._open.pop()
            if block and not (self._theorems.unproved and _ASIDE.match(block.title)):
                self._theorems.unproved = None if block.is_proof else block
            if block or opened in self._titles:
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
