"""From the tokens of a display to the symbols that a reader sees, with one spelling for each.

Braces do not show in print, so they group nothing here either. What cannot be read becomes a
`fault`, which spoils only the links beside it.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from verify.language.reader.characters import plain_name
from verify.language.reader.limits import MAX_BRACKETS
from verify.language.tex import commands
from verify.language.tex.commands import GAP, RELATIONS
from verify.language.tex.limits import MAX_DISPLAY
from verify.language.tex.stream import Stream
from verify.language.tex.tokens import Token, spelled

# Braces, faults and all but the first three have `parts`, or say more in `text`.
Kind = Literal[
    "name", "number", "sign", "relation", "script", "fraction", "root", "accent", "braces", "text",
    "space", "column", "row", "label", "fault",
]  # fmt: skip

_LENGTH = re.compile(r"[-+\d.\s]*(pt|mm|cm|ex|em|in|mu|\\[a-z]+)")
# On a relation, these make it another: in law, roughly, probably, or in the limit.
_WEAKENING = re.compile(r"\\(sim|approx)|law|dist.*|w\.?(h\.?)?p\b.*|.*(prob|\\to∞|arrow∞).*")
_DEFINING = re.compile(r"def(n|inition)?\.?|Delta|\\triangle", re.IGNORECASE)
_SUPPOSING = re.compile(
    r"\b(if|when(ever)?|provided|suppos(e|ing)|assum(e|ing)|choos(e|ing)|case|unless|long as)\b"
    r".*\$",
    re.IGNORECASE,
)
# These set a condition too, but only on a relation, and not within a reason: `by (2) with $x = y$`.
_SETTING = re.compile(
    r"(?:^|[,.;])(?:(?!\b(?:by|since|because|us(?:e|ing)|apply(?:ing)?|from)\b)[^,.;])*?"
    r"\b(for|let(?:ting)?|given|with|set(?:ting)?|put(?:ting)?|tak(?:e|ing)|(?:pick|fix)(?:ing)?"
    r"|once|under)(?:\s+[\w-]+){0,3}[\s~]*\$[^$]*(?:[<>=≤≥≠∈]|\\(?:[lgn]eq?(?:slant)?|in)\b)",
    re.IGNORECASE,
)
_JOINED = {("<", "="): "<=", (">", "="): ">=", (":", "="): ":=", ("=", ":"): "=:"}
_SIDES = {"l": {"|": "|(", "‖": "‖(", "<": "⟨"}, "r": {"|": "|)", "‖": "‖)", ">": "⟩"}}
_PACKAGED = {"\\norm": "‖", "\\abs": "|"}  # as the packages that have them define them
_BOARD = {"E": "𝔼", "R": "ℝ", "N": "ℕ", "Z": "ℤ", "P": "ℙ"}
_SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789", strict=True))


@dataclass(frozen=True, eq=False)
class Symbol:
    kind: Kind
    text: str
    at: Token
    parts: tuple[Sequence[Symbol], ...] = ()
    note: Token | None = None  # the command that puts a note on this relation
    is_curly: bool = False  # whether a letter is in a script font

    def is_(self, *signs: str) -> bool:
        return self.kind in ("sign", "relation", "script") and self.text in signs

    @property
    def is_blank(self) -> bool:
        return self.kind in ("space", "column", "row")

    @property
    def width(self) -> int:
        return GAP if self.kind == "column" else int(self.text) if self.kind == "space" else 0


def written(symbols: Sequence[Symbol]) -> str:
    """Equal for what prints alike, but for spaces."""
    return "".join(
        symbol.text + "".join(f"({written(part)})" for part in symbol.parts)
        for symbol in symbols
        if not symbol.width
    )


def within(symbols: Sequence[Symbol]) -> Iterator[Symbol]:
    for symbol in symbols:
        yield symbol
        for part in symbol.parts:
            yield from within(part)


def symbols_of(tokens: Sequence[Token], environment: str = "") -> list[Symbol]:
    if environment == commands.STRAY:
        cause = "this stands in no display that verify knows; define its own with \\newenvironment"
        return [fault(cause, tokens[0])]
    for token in tokens[MAX_DISPLAY : MAX_DISPLAY + 1]:
        return [fault(f"a display may have at most {MAX_DISPLAY:,} tokens; split it", token)]
    return _Group(tokens, "", 0).read(environment)


class _Group:
    def __init__(self, tokens: Sequence[Token], font: str, depth: int) -> None:
        self._stream, self._font, self._depth = Stream(tokens), font, depth

    def read(self, environment: str = "") -> list[Symbol]:
        stream, found = self._stream, list[Symbol]()
        if environment in commands.WITH_COLUMNS:
            stream.optional()
            stream.argument()
        while stream.peek():
            token = stream.pop()
            if self._depth > MAX_BRACKETS:
                return [fault(f"braces may be nested at most {MAX_BRACKETS} deep", token)]
            if token.text == "\\over":
                below = self._inner(stream.until(""))
                return [Symbol("fraction", "", token, (_joined(found), below))]
            if self._opens_a_table(token, found):
                self._stream.until(token.text.replace("begin", "end", 1))
                found.append(fault("a matrix or a list of cases cannot be read", token))
            else:
                found += self._symbols(token)
        return _joined(found)

    def _opens_a_table(self, token: Token, found: list[Symbol]) -> bool:
        """A brace that opens a display only groups its formulas, and is dropped."""
        if not (name := re.fullmatch(r"\\begin\{(.*?)\*?\}", token.text)):
            return False
        shown = [symbol for symbol in found if not symbol.is_blank and symbol.kind != "label"]
        if self._depth == 0 and written(shown) in ("", "{") and name[1] in commands.SYSTEMS:
            found[:] = [symbol for symbol in found if symbol.kind == "label"]
            return False
        is_enclosed = bool(shown) and shown[-1].is_(*commands.BRACKETS, "‖", "‖(", "|", "|(")
        return name[1] in commands.CASES or (name[1] == "array" and is_enclosed)

    def _inner(self, tokens: Sequence[Token], font: str | None = None) -> list[Symbol]:
        return _Group(tokens, self._font if font is None else font, self._depth + 1).read()

    def _argument(self, font: str | None = None) -> list[Symbol]:
        """A command that stands without braces brings its own arguments."""
        word = self._stream.peek()
        if word not in commands.ARGUMENTS and word not in commands.TEXTS:
            return self._inner(self._stream.argument(), font)
        tokens = [first := self._stream.pop()]
        for _ in range(commands.ARGUMENTS.get(word, 1)):
            tokens += [first.saying("{"), *self._stream.argument(), first.saying("}")]
        return self._inner(tokens, font)

    def _part(self, font: str | None = None) -> list[Symbol]:
        """An argument within which spaces set nothing apart."""
        return [symbol for symbol in self._argument(font) if not symbol.width]

    def _grouped(self, inner: list[Symbol], at: Token) -> list[Symbol]:
        """Braces matter only to a script, which in print belongs to the last thing inside."""
        bases = [symbol for symbol in inner if symbol.kind != "script" and not symbol.width]
        if self._stream.peek() in ("^", "_", "'") and len(bases) > 1:
            return [Symbol("braces", "", at, (inner,))]
        return inner

    def _symbols(self, token: Token) -> list[Symbol]:
        word, stream = token.text, self._stream
        if word == "{":
            return self._grouped(self._inner(stream.until("}")), token)
        if word in ("^", "_"):
            return [Symbol("script", word, token, (self._part(""),))]
        if word in _SUPERSCRIPTS:
            digits = _SUPERSCRIPTS[word]
            while stream.peek() in _SUPERSCRIPTS:
                digits += _SUPERSCRIPTS[stream.pop().text]
            return [Symbol("script", "^", token, ([Symbol("number", digits, token)],))]
        if word == "'":
            return [Symbol("script", "^", token, ([Symbol("sign", word, token)],))]
        if word in commands.SPACES:
            return [Symbol("space", str(commands.SPACES[word]), token)]
        if word == "&":
            return [Symbol("column", word, token)]
        if word.startswith("\\") and word not in commands.SIGNS:
            return self._command(token)
        if word.isalpha() and unicodedata.decomposition(word).startswith(("<sub>", "<super>")):
            return [fault(f"write {word} as a script, with ^ or _", token)]
        if word.isalpha():
            return [self._letters(token)]
        if word in "0123456789":
            if word == "1" and self._font in ("bold", "board"):
                return [fault("an indicator or a vector of ones cannot be read", token)]
            return [Symbol("number", word, token)]
        if word == "}":
            return [fault("this } closes no brace", token)]
        return [_sign(commands.SIGNS.get(word, word), token)]

    def _letters(self, token: Token) -> Symbol:
        if self._font == "board" and token.text in _BOARD:
            return Symbol("sign", _BOARD[token.text], token)
        rest: list[Token] = []
        while self._font and self._stream.peek().isalpha():
            rest.append(self._stream.pop())
        word = "".join(letter.text for letter in (token, *rest))
        if rest and (self._font == "upright" or word.lower() in commands.OPERATOR_WORDS):
            return Symbol("text", word, token)
        self._stream.push(rest)
        return Symbol("name", plain_name(token.text), token, is_curly=self._font == "script")

    def _command(self, token: Token) -> list[Symbol]:
        word, stream = token.text, self._stream
        if word in commands.GREEK or word in commands.WORDS:
            return [Symbol("name", word[1:], token)]
        if word in commands.OTHER_RELATIONS:
            return [Symbol("relation", word, token)]
        if word in commands.SPOKEN:
            return [Symbol("text", commands.SPOKEN[word], token)]
        if word in commands.IGNORED:
            return []
        if word in commands.REFERENCES:
            return [Symbol("text", "by reference", token)]
        if word in commands.FONT_SWITCHES:
            self._font = commands.FONT_SWITCHES[word]
            return []
        if word in commands.FONTS:
            stream.take("*")
            return self._grouped(self._argument(commands.FONTS[word]), token)
        if word in commands.ACCENTS:
            return [Symbol("accent", commands.ACCENTS[word], token, (self._part(),))]
        if word in commands.FRACTIONS:
            return [Symbol("fraction", "", token, (self._argument(), self._argument()))]
        if word in commands.INVISIBLE:
            stream.take("*")
            stream.optional()
            for _ in range(commands.INVISIBLE[word]):
                stream.argument()
            return []
        if word in commands.WRAPPERS:
            stream.optional()
            return self._grouped(self._argument(), token)
        for table, method in _METHODS:
            if word in table:
                return method(self, token)
        if environment := re.fullmatch(r"\\(begin|end)\{(.*?)\*?\}", word):
            return self._environment(token, *environment.groups())
        advice = "define it with \\newcommand, from what verify reads"
        return [fault(f"{word} cannot be read; if it is the paper's own, {advice}", token)]

    def _environment(self, token: Token, side: str, name: str) -> list[Symbol]:
        if side == "begin" and name not in commands.SYSTEMS:
            self._stream.until(token.text.replace("begin", "end", 1))
            return [fault(f"the environment {name} cannot be read", token)]
        if side == "begin":
            self._skip_option(re.compile("[tbc]"))
            if name in commands.WITH_COLUMNS:
                self._stream.argument()
        return []

    def _skip_option(self, pattern: re.Pattern[str]) -> None:
        if self._stream.peek() == "[":
            opening = self._stream.pop()
            option = self._stream.until("]")
            is_a_term = any(token.text in commands.GREEK for token in option)
            if is_a_term or not pattern.fullmatch(spelled(option)):
                self._stream.push([opening, *option, opening.saying("]")])

    def _row(self, token: Token) -> list[Symbol]:
        self._stream.take("*")
        self._skip_option(_LENGTH)
        return [Symbol("row", "", token)]

    def _sentence(self, token: Token) -> list[Symbol]:
        words = spelled(self._words())
        supposing = _SUPPOSING.search(words) or _SETTING.search(words)
        doubt = [Symbol("text", f"{supposing[1]} …", token)] if supposing else []
        return [Symbol("row", "intertext", token), *doubt]

    def _length(self, token: Token) -> list[Symbol]:
        stream = self._stream
        if token.text == "\\MoveEqLeft":
            stream.optional()
            return []
        stream.take("*")
        length = stream.word() if token.text == "\\hspace" else ""
        while token.text != "\\hspace" and stream.peek() and not _LENGTH.fullmatch(length):
            length += stream.pop().text
        is_slight = re.match(r"-|0?\.[0-4]\d*\s*e[mx]|[0-4](\.\d*)?\s*(pt|mu)|1\s*mm", length)
        return [Symbol("space", str(1 if is_slight else GAP), token)]

    def _phantom(self, token: Token) -> list[Symbol]:
        """It sets two things apart, unless it only stands in for a sign or a letter."""
        hidden = self._argument()
        is_wide = hidden[1:] or any(s.kind == "relation" or s.width >= GAP for s in hidden)
        return [Symbol("space", str(GAP), token)] * bool(is_wide)

    def _sized(self, token: Token) -> list[Symbol]:
        word, stream = token.text, self._stream
        side = "l" if word.endswith(("left", "l")) else "r" if word.endswith(("right", "r")) else ""
        if side and stream.take("."):
            return []
        if stream.peek() == "{":
            stream.push(stream.argument())
        sign = commands.SIGNS.get(stream.peek(), stream.peek())
        if sign == "|" and word.endswith(("middle", "m")):
            return [Symbol("sign", "given", stream.pop())]
        sides = _SIDES.get(side, {"<": "⟨", ">": "⟩"})
        return [Symbol("sign", sides[sign], stream.pop())] if sign in sides else []

    def _packaged(self, token: Token) -> list[Symbol]:
        self._stream.take("*")
        opening, closing = (Symbol("sign", _PACKAGED[token.text] + end, token) for end in "()")
        return [opening, *self._argument(), closing]

    def _root(self, token: Token) -> list[Symbol]:
        degree, inner = self._stream.optional(), self._argument()
        if degree and spelled(degree) != "2":
            return [fault("only a square root can be read; write another as a power", token)]
        return [Symbol("root", "", token, (inner,))]

    def _negated(self, token: Token) -> list[Symbol]:
        sign = spelled(self._stream.argument())
        if commands.SIGNS.get(sign) in ("⇒", "⇔"):
            return [Symbol("sign", "⇔", token)]
        return [Symbol("relation", "!=" if sign == "=" else f"\\not{sign}", token)]

    def _coloured(self, token: Token) -> list[Symbol]:
        self._stream.optional()
        self._stream.argument()
        return self._grouped(self._argument(), token)

    def _label(self, token: Token) -> list[Symbol]:
        return [Symbol("label", self._stream.word(), token)]

    def _numbered(self, _: Token) -> list[Symbol]:
        self._stream.until("")
        return []

    def _braced(self, token: Token) -> list[Symbol]:
        inner = self._argument()
        self._stream.take("\\limits")
        if self._stream.take("_" if "under" in token.text else "^"):
            self._argument()
        return self._grouped(inner, token)

    def _noted(self, token: Token) -> list[Symbol]:
        """A note on a relation or a whole term. On a letter it is an accent, and on ∑ a limit."""
        note, tokens = self._part(), self._stream.argument()
        is_braced = any(first.text in commands.BRACED for first in tokens[:1])
        inner = self._inner(tokens)
        match [symbol for symbol in inner if not symbol.width]:
            case [sign] if sign.is_("=") and _DEFINING.fullmatch(_bare(note)):
                return [replace(sign, text=":=", note=token)]
            case [Symbol("relation") as sign] if _weakens(_bare(note), sign):
                return [replace(sign, text=f"{sign.text} with {_bare(note)} on it", note=token)]
            case [Symbol("relation") as sign]:
                return [replace(sign, note=token)]
            case [first, *_] if first.is_("∑", "∏", "𝔼") or f"\\{first.text}" in commands.WORDS:
                if not is_braced:
                    side = "_" if token.text == "\\underset" else "^"
                    return [*inner, Symbol("script", side, token, (note,))]
            case [_] if not is_braced:
                return [fault(f"{token.text} on one symbol may be a note or a new name", token)]
        return self._grouped(inner, token)

    def _words(self) -> list[Token]:
        """An argument in text mode, with $ around each of its formulas."""
        return [t.saying("$") if t.text in commands.INLINE else t for t in self._stream.argument()]

    def _text(self, token: Token) -> list[Symbol]:
        """Words, and the formulas between them."""
        found: list[Symbol] = []
        for _ in range(commands.BOXES.get(token.text, 0)):
            self._stream.argument()
        stream = Stream(inside := self._words())
        while stream:
            prose = [t for t in stream.until("$") if t.text not in ("{", "}")]
            letters = (
                " " * t.spaced + (t.text if len(t.text) == 1 else _prose_command(t.text))
                for t in prose
            )
            words = " ".join("".join(letters).replace("~", " ").split())
            if len(words) == 1 or words.isdecimal():
                found += self._inner([t for t in prose if len(t.text) == 1])
            elif words:
                found.append(Symbol("text", words, token))
            else:
                found += self._inner([t for t in prose if t.text in commands.SPACES])
            found += self._inner(stream.until("$"), "")
            stream.take("}")
        return found if inside else [Symbol("space", "2", token)]


def _prose_command(word: str) -> str:
    return " reference " if word in commands.REFERENCES else " " * (word in commands.SPACES)


def _weakens(note: str, sign: Symbol) -> bool:
    return bool(_WEAKENING.fullmatch(note)) or (sign.is_("=") and note in ("d", "D"))


def _bare(symbols: Sequence[Symbol]) -> str:
    return "".join(s.at.text if s.kind == "fault" else s.text for s in symbols)


_METHODS: list[tuple[Sequence[str] | frozenset[str], Callable[[_Group, Token], list[Symbol]]]] = [
    (commands.SIZES, _Group._sized),
    ((*commands.TEXTS, *commands.BOXES), _Group._text),
    (("\\intertext", "\\shortintertext"), _Group._sentence),
    (commands.NOTED, _Group._noted),
    (commands.BRACED, _Group._braced),
    (("\\\\", "\\cr", "\\newline"), _Group._row),
    (("\\hspace", "\\hskip", "\\kern", "\\mkern", "\\MoveEqLeft"), _Group._length),
    (("\\textcolor", "\\mathcolor"), _Group._coloured),
    (tuple(_PACKAGED), _Group._packaged),
    (("\\phantom", "\\hphantom"), _Group._phantom),
    (("\\sqrt",), _Group._root),
    (("\\not",), _Group._negated),
    (("\\label",), _Group._label),
    (("\\eqno", "\\leqno"), _Group._numbered),
]


def fault(cause: str, at: Token) -> Symbol:
    return Symbol("fault", cause, at)


def _sign(text: str, at: Token) -> Symbol:
    return Symbol("relation" if text in RELATIONS else "sign", text, at)


def _is_a_note(script: Symbol) -> bool:
    """Whether a script on a relation gives its reason, as (a) does, or words above it."""
    inside = script.parts[0] if script.kind == "script" else ()
    has_words = script.is_("^") and any(symbol.kind == "text" for symbol in inside)
    return has_words or written(inside).startswith(("(", "by "))


def _joined(symbols: Sequence[Symbol]) -> list[Symbol]:
    """With digits as numbers, spaces added up, and signs of two characters as one."""
    joined: list[Symbol] = []
    for kind, run in groupby(symbols, lambda symbol: symbol.kind):
        first, *rest = run
        if kind == "space":
            joined.append(replace(first, text=str(sum(s.width for s in (first, *rest)))))
        elif kind == "number":
            digits = "".join(symbol.text for symbol in (first, *rest))
            if joined and joined[-1].is_(".") and not (joined[1:] and joined[-2].is_(".")):
                first, digits = joined.pop(), f".{digits}"
                if joined and joined[-1].kind == "number" and "." not in joined[-1].text:
                    first = joined.pop()
                    digits = first.text + digits
            joined.append(Symbol("number", digits, first.at))
        else:
            for symbol in (first, *rest):
                if joined and (sign := _JOINED.get((joined[-1].text, symbol.text))):
                    symbol = _sign(sign, joined.pop().at)
                elif joined and joined[-1].kind == "relation" and _is_a_note(symbol):
                    continue
                elif symbol.is_(".") and [last.text for last in joined[-2:]] == [".", "."]:
                    symbol, joined = Symbol("sign", "…", joined[-2].at), joined[:-2]
                joined.append(symbol)
    return joined
