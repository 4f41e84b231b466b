"""A paper's own macros: the ways to define one, and what a call stands for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from verify.language.tex.stream import Stream
from verify.language.tex.tokens import COMMENT, Source, Token, spelled, tokens

# The conditions that are decided without running TeX. A paper's own flags are too.
DECIDED = {"\\iftrue": True, "\\iffalse": False, "\\ifmmode": True}
UNDECIDED = re.compile(r"\\if(num|dim|case|odd|cat|[hv]mode|void|inner|eof|pdf|csname|@.*)?")
_PROGRAMMING = re.compile(r"\\(.*@.+|.+@|ifthenelse|ifstr\w+|ifblank|loop|futurelet|If[A-Z]\w+)")


@dataclass(frozen=True)
class Macro:
    """`ends` has what ends each parameter, which is nothing for a plain argument."""

    body: tuple[Token, ...]
    ends: tuple[tuple[str, ...], ...] = ()
    opening: tuple[str, ...] = ()  # what a call has to start with
    default: tuple[Token, ...] | None = None  # of a first argument that is optional
    takes_size: bool = False  # a star or a size comes first, and changes nothing
    has_other_arguments: bool = False  # than these

    @property
    def meaning(self) -> object:
        return self.ends, self.opening, spelled(self.body)

    @property
    def is_plain(self) -> bool:
        """False if only TeX could say what it does."""
        texts = (token.text for token in self.body)
        programs = any(UNDECIDED.fullmatch(text) or _PROGRAMMING.fullmatch(text) for text in texts)
        return not (programs or self.has_other_arguments)

    def called(self, call: Token, stream: Stream) -> list[Token] | None:
        """The body with the arguments that follow, or None if they do not fit."""
        if not all(map(stream.take, self.opening)):
            return None
        if self.takes_size and not stream.take("*"):
            stream.optional()
        arguments: list[Sequence[Token]] = []
        if self.default is not None:
            given = stream.optional()
            arguments.append([_at(call, t) for t in self.default] if given is None else given)
        for ending in self.ends[len(arguments) :]:
            arguments.append(stream.until(*ending) if ending else stream.argument())
        return list(self._filled(call, arguments))

    def _filled(self, call: Token, arguments: Sequence[Sequence[Token]]) -> Iterator[Token]:
        body = iter(self.body)
        for token in body:
            number = next(body, token).text if token.text == "#" else ""
            if number.isdecimal() and 0 < int(number) <= len(arguments):
                yield from arguments[int(number) - 1]
            else:
                yield _at(call, token)


def _at(call: Token, token: Token) -> Token:
    place = call.source, call.start, call.end
    return Token(token.text, *place, token.spaced, call.depth + 1, token.is_final)


def _body(stream: Stream) -> tuple[Token, ...]:
    return tuple(token for token in stream.argument() if token.text != COMMENT)


def _written(text: str, at: Token) -> tuple[Token, ...]:
    return tuple(token._replace(is_final=True) for token in tokens(Source(at.source.path, text)))


def _plain_arguments(stream: Stream) -> tuple[tuple[str, ...], ...]:
    count = spelled(stream.optional() or ())
    return ((),) * (int(count) if re.fullmatch("[0-9]", count) else 0)


def command(stream: Stream, _: Token) -> Macro:
    ends, default = _plain_arguments(stream), stream.optional()
    return Macro(_body(stream), ends, default=None if default is None else tuple(default))


def _def(stream: Stream, _: Token) -> Macro:
    pattern: list[list[str]] = [[]]
    while stream.peek() not in ("{", ""):
        if not stream.take("#"):
            pattern[-1].append(stream.pop().text)
        elif stream.take(*"123456789"):
            pattern.append([])
    opening, *ends = map(tuple, pattern)
    return Macro(_body(stream), tuple(ends), opening)


def _operator(stream: Stream, at: Token) -> Macro:
    *head, close = _written(r"\operatorname{}", at)
    return Macro((*head, *_body(stream), close))


def _delimiter(stream: Stream, at: Token) -> Macro:
    has_body = at.text.endswith("X")
    ends = _plain_arguments(stream) if has_body else ((),)
    opening, closing = _body(stream), _body(stream)
    left, right, *parameter = _written(r"\left\right#1", at)
    inner = _body(stream) if has_body else parameter
    return Macro((left, *opening, *inner, right, *closing), ends, takes_size=True)


def _document_command(stream: Stream, _: Token) -> Macro:
    signature, default = Stream(stream.argument()), None
    if signature.take("O"):
        default = tuple(signature.argument())
    count = default is not None
    kinds, body = [token.text for token in signature.until("")], _body(stream)
    ends = ((),) * (count + len(kinds))
    return Macro(body, ends, default=default, has_other_arguments=not {*kinds} <= {"m"})


# Each reads what follows the name of the new macro.
DEFINERS: dict[str, Callable[[Stream, Token], Macro]] = {
    **dict.fromkeys(
        ("\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand"), command
    ),
    **dict.fromkeys(("\\def", "\\gdef", "\\edef", "\\xdef"), _def),
    **dict.fromkeys(("\\DeclarePairedDelimiter", "\\DeclarePairedDelimiterX"), _delimiter),
    **dict.fromkeys(
        ("\\NewDocumentCommand", "\\RenewDocumentCommand", "\\DeclareDocumentCommand"),
        _document_command,
    ),
    "\\DeclareMathOperator": _operator,
}
