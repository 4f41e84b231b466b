"""A paper as one run of tokens, with its macros expanded and its files put in."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from verify.language.tex import macros
from verify.language.tex.commands import ARGUMENTS
from verify.language.tex.limits import MAX_EXPANSION, MAX_MACRO_DEPTH
from verify.language.tex.macros import DECIDED, DEFINERS, UNDECIDED, Macro
from verify.language.tex.stream import END_OF_FILE, Stream
from verify.language.tex.tokens import COMMENT, Source, Token, spelled, tokens
from verify.logic.errors import InputError

# A paper may restyle these, but they keep their part in its structure.
_STRUCTURE = re.compile(
    r"\\(begin|end|label|(eq|auto|[cC])?ref|(sub)*section|tag|input|par|stackrel|(ov|und)erset|\\)"
)
_THEOREM_MAKERS = (
    *("\\newtheorem", "\\spnewtheorem", "\\newsiamthm", "\\newsiamremark"),
    *("\\newmdtheoremenv", "\\newtcbtheorem", "\\newshadetheorem"),
)
# Where its definition cannot be followed, \norm is taken to be the usual one, but for this.
_OTHER_NORM = re.compile(r"_[\s{]*[^\s{#2]")
CALL_WORK = 6  # in tokens


def files_read(path: Path) -> list[Path]:
    """The file and those that its expansion reaches, also after a fault, which is not reported."""
    expansion = Expansion(path)
    while not expansion.is_over:
        with suppress(InputError):
            deque(expansion, maxlen=0)
    return list(expansion.files)


class Expansion:
    """`\\begin{name}` and `\\end{name}` come as one token each.

    `theorems` has the title of each environment that the paper has numbered so far.
    """

    def __init__(self, path: Path) -> None:
        self.theorems: dict[str, str] = {}
        self.files: dict[Path, list[Token]] = {}
        self._path, self._folder = path, path.parent
        self._stream = Stream()
        self._open: list[Path] = []
        self._macros: dict[str, Macro | None] = {}
        self._outer: list[dict[str, Macro | None]] = []  # what each open group has hidden
        self._flags: dict[str, bool | None] = dict(DECIDED)
        self._conditions: list[bool | None] = []  # None where both branches are read
        self._in_preamble = False
        self._left = MAX_EXPANSION
        self._commands: dict[str, Callable[[Token], object]] = {
            **dict.fromkeys(DEFINERS, self._definition),
            **dict.fromkeys(_THEOREM_MAKERS, self._theorem),
            **dict.fromkeys(("\\newenvironment", "\\renewenvironment"), self._environment),
            **dict.fromkeys(("\\input", "\\include", "\\subfile"), self._input),
            **dict.fromkeys(("\\import", "\\subimport"), self._input),
            **dict.fromkeys(("\\InputIfFileExists", "\\includestandalone"), self._input),
            "\\NewDocumentEnvironment": self._environment,
            **dict.fromkeys(("\\usepackage", "\\RequirePackage"), self._packages),
            **dict.fromkeys(("\\NewEnviron", "\\RenewEnviron"), self._whole_environment),
            "\\declaretheorem": self._declared_theorem,
            "\\let": self._let,
            "\\newif": self._flag,
            "\\global": self._global,
            "\\endinput": lambda _: self._skip_file(),
            END_OF_FILE: lambda _: self._open.pop(),
        }

    @property
    def is_over(self) -> bool:
        return self._left < 0 or bool(self.files and not self._stream)

    def __iter__(self) -> Iterator[Token]:
        stream = self._stream
        if not self.files:
            self._enter(self._path)
        while stream:
            token = stream.pop()
            is_command = len(token.text) > 1
            if is_command and self._expands(token):
                pass
            elif is_command and token.text in self._commands:
                self._commands[token.text](token)
            else:
                token = self._passed(token)
                if self._open[-1].suffix != ".sty" or token.text == COMMENT:
                    yield token
            while stream.held:
                yield stream.held.pop(0)

    def _passed(self, token: Token) -> Token:
        """Keep track of groups, since a definition lasts to the end of its own."""
        word = token.text
        if word in ("{", "\\begingroup", "\\begin", "\\["):
            self._outer.append({})
        elif word in ("}", "\\endgroup", "\\]") or word.startswith("\\end{"):
            self._macros |= self._outer.pop() if self._outer else {}
        elif word == "\\documentclass":
            self._in_preamble = len(self._open) == 1
        elif word in ARGUMENTS:
            self._brace(ARGUMENTS[word])
        if word == "\\begin":
            token = self._named(token)
            self._in_preamble &= token.text != "\\begin{document}"
            self._expands(token)
        elif word == "\\end{document}":
            self._skip_file()
        return token

    def _named(self, token: Token) -> Token:
        """`\\begin` or `\\end` as one token with the name that follows."""
        name = self._stream.argument()
        end = name[-1].end + 1 if name and not name[-1].depth else token.end
        return token._replace(text=f"{token.text}{{{spelled(name)}}}", end=end)

    def _brace(self, count: int) -> None:
        """A macro that stands as an argument is one argument, however many tokens it makes."""
        stream, braced = self._stream, list[Token]()
        for _ in range(count):
            macro = self._macros.get(stream.peek())
            if stream.peek() in ("", "}", "[") or (macro and macro.ends):
                break
            stream.push([first := stream.pop()])
            if first.text in ARGUMENTS:
                break
            braced += [first.saying("{"), *stream.argument(), first.saying("}")]
            self._spend(len(braced) // 8, first)
        stream.push(braced)

    def _expands(self, token: Token) -> bool:
        """Replace a macro or a condition by what it stands for, if the token is one."""
        stream, word = self._stream, token.text
        if not token.is_final and (macro := self._macros.get(word)):
            if token.depth >= MAX_MACRO_DEPTH:
                cause = f"{word} calls itself, or macros nest more than {MAX_MACRO_DEPTH} deep"
                raise InputError(cause, token.location)
            if (body := macro.called(token, stream)) is None:
                return False
            self._spend(len(body) + CALL_WORK, token)
            stream.push(body)
        elif word == "\\end":
            closing = self._named(token)
            stream.push([closing._replace(is_final=True)])
            self._expands(closing)
        elif word == "\\expandafter":
            self._expand_second()
        elif word == "\\csname":
            stream.push(
                [token.saying("\\" + spelled(stream.until("\\endcsname")).replace(" ", ""))]
            )
        else:
            return self._branches(token)
        return True

    def _expand_second(self) -> None:
        stream, firsts = self._stream, list[Token]()
        while stream.peek():
            firsts.append(stream.pop())
            if not stream.take("\\expandafter"):
                break
        if stream.peek() and not self._expands(second := stream.pop()):
            stream.push([second])
        stream.push(firsts)

    def _branches(self, token: Token) -> bool:
        word, stream = token.text, self._stream
        if word in ("\\else", "\\fi") and self._conditions:
            is_decided = self._conditions[-1] is not None
            if word == "\\else" and is_decided:
                self._skip_to("\\fi")
            if word == "\\fi" or is_decided:
                self._conditions.pop()
            return is_decided
        if (setting := re.fullmatch(r"\\(.+)(true|false)", word)) and (
            f"\\if{setting[1]}" in self._flags
        ):
            is_sure = None not in self._conditions
            self._flags[f"\\if{setting[1]}"] = setting[2] == "true" if is_sure else None
            return True
        if not self._is_condition(word):
            return False
        holds = self._flags.get(word)
        if word == "\\ifx":
            holds = self._meaning(stream.word()) == self._meaning(stream.word())
        elif word == "\\ifdefined":
            holds = stream.word() in self._macros
        elif word == "\\if" and stream.take("0"):
            holds = stream.take("0")
        if holds is not False or self._skip_to("\\else", "\\fi") == "\\else":
            self._conditions.append(holds)
        return holds is not None

    def _is_condition(self, word: str) -> bool:
        is_ours = word in self._flags or word in ("\\ifx", "\\ifdefined")
        return is_ours or bool(UNDECIDED.fullmatch(word))

    def _meaning(self, word: str) -> object:
        macro = self._macros.get(word)
        return macro.meaning if macro else None if word.startswith("\\") else word

    def _skip_to(self, *words: str) -> str:
        depth, held = 0, len(self._stream.held)
        while word := self._stream.peek():
            self._stream.pop()
            if depth == 0 and word in words:
                break
            depth += self._is_condition(word) - (word == "\\fi")
        del self._stream.held[held:]
        return word

    def _skip_file(self) -> None:
        self._skip_to()

    def _spend(self, count: int, at: Token) -> None:
        self._left -= count
        if self._left < 0:
            cause = f"macros and files may expand to at most {MAX_EXPANSION:,} tokens"
            raise InputError(f"{cause}; does {at.text} call itself?", at.location)

    def _define(self, name: str, macro: Macro | None, *, is_global: bool = False) -> None:
        """A macro is left unknown if it matters what TeX would do, or which branch it takes."""
        if _STRUCTURE.fullmatch(name) or name in self._commands:
            return
        before = self._macros.get(name)
        is_opaque_norm = name == "\\norm" and macro and not macro.is_plain
        if macro and is_opaque_norm and _OTHER_NORM.search(spelled(macro.body)):
            macro = Macro((macro.body[0].saying("\\norm, as it is defined,"),))
        if None in self._conditions or (self._in_preamble and self._outer):
            is_global = True
            if name in self._macros and (before and before.meaning) != (macro and macro.meaning):
                macro = None
        if self._outer and not is_global:
            self._outer[-1].setdefault(name, before)
        self._macros[name] = macro if macro and macro.is_plain else None

    def _definition(self, token: Token) -> None:
        self._stream.take("*")
        name = self._stream.word()
        macro: Macro | None = DEFINERS[token.text](self._stream, token)
        is_frozen = token.text in ("\\edef", "\\xdef")
        if is_frozen and macro and any(part.text in self._macros for part in macro.body):
            macro = None  # it keeps what they meant at the time
        if len(name) > 1 and not (token.text == "\\providecommand" and name in self._macros):
            self._define(name, macro, is_global=token.text in ("\\gdef", "\\xdef"))

    def _global(self, _: Token) -> None:
        self._stream.take("\\long")
        if self._stream.peek() in ("\\def", "\\edef", "\\let"):
            outer, self._outer = self._outer, []
            self._commands[self._stream.peek()](self._stream.pop())
            self._outer = outer

    def _let(self, _: Token) -> None:
        stream = self._stream
        name = stream.word()
        stream.take("=")
        if not stream.peek():
            return
        if (value := stream.pop()).text in self._flags:
            self._flags[name] = self._flags[value.text]
        elif value.text in ("\\relax", "\\undefined"):
            self._macros.pop(name, None)
        else:
            self._define(
                name, self._macros.get(value.text) or Macro((value._replace(is_final=True),))
            )

    def _flag(self, _: Token) -> None:
        self._flags[self._stream.word()] = False

    def _environment(self, token: Token) -> None:
        self._stream.take("*")
        name = self._stream.word()
        maker = DEFINERS["\\NewDocumentCommand" if "Document" in token.text else "\\newcommand"]
        opening, closing = maker(self._stream, token), self._stream.argument()
        self._define_environment(name, opening, closing)

    def _whole_environment(self, token: Token) -> None:
        """One text, in which `\\BODY` stands for what the environment holds."""
        name = self._stream.word()
        whole = macros.command(self._stream, token)
        for place in [k for k, part in enumerate(whole.body) if part.text == "\\BODY"][:1]:
            opening = replace(whole, body=whole.body[:place])
            self._define_environment(name, opening, whole.body[place + 1 :])

    def _define_environment(self, name: str, opening: Macro, closing: Sequence[Token]) -> None:
        if opening.is_plain and Macro(tuple(closing)).is_plain and "proof" not in name:
            self._define(f"\\begin{{{name}}}", opening)
            self._define(f"\\end{{{name}}}", Macro(tuple(closing)))

    def _theorem(self, _: Token) -> None:
        self._stream.take("*")
        self._stream.optional()
        name, _counter = self._stream.word(), self._stream.optional()
        self.theorems[name] = self._stream.word()

    def _declared_theorem(self, _: Token) -> None:
        before, name = self._stream.optional(), self._stream.word()
        options = spelled(before or self._stream.optional() or ())
        title = re.search(r"\b(?:name|title)\s*=[\s{]*([^,}]+)", options)
        self.theorems[name] = title[1] if title else name.capitalize()

    def _input(self, token: Token) -> None:
        self._stream.optional()
        stream, is_braced = self._stream, self._stream.peek() == "{"
        folder = self._folder
        if token.text.endswith("import"):
            folder = (token.source.path.parent if "sub" in token.text else folder) / stream.word()
        name = stream.argument()
        while not is_braced and len(stream.peek()) == 1:
            if (following := stream.pop()).spaced or following.text in "{}":
                stream.push([following])
                break
            name.append(following)
        written = "".join(
            spelled(macro.body)
            if (macro := self._macros.get(part.text))
            else spelled([part])
            if part.text.startswith("\\") or not part.spaced
            else f" {part.text}"
            for part in name
        ).strip(' "')
        paths = (
            self._inside(start / f"{written}{suffix}", token)
            for start in (folder, token.source.path.parent)
            for suffix in (".tex", "")[written.endswith(".tex") :]
        )
        if (path := next(filter(os.path.isfile, paths), None)) is None:
            if token.text == "\\InputIfFileExists":
                return
            raise InputError(
                f"there is no file {written}; add it, or remove this line", token.location
            )
        if path.resolve() in map(Path.resolve, self._open):
            raise InputError(
                f"{path.name} is already being read, so it inputs itself", token.location
            )
        self._spend(len(self.files.get(path, ())), token)
        self._enter(path)

    def _packages(self, token: Token) -> None:
        """Those that are not beside the paper are LaTeX's own."""
        self._stream.optional()
        for name in reversed(self._stream.word().split(",")):
            path = self._inside(self._folder / f"{name.strip()}.sty", token)
            if os.path.isfile(path) and path not in self.files:
                self._enter(path)

    def _inside(self, path: Path, token: Token) -> Path:
        if not Path(os.path.realpath(path)).is_relative_to(self._folder.resolve()):
            cause = f"{path.name} is outside the paper's folder, where no file is read; move it in"
            raise InputError(cause, token.location)
        return Path(os.path.normpath(path))

    def _enter(self, path: Path) -> None:
        if path not in self.files:
            self.files[path] = []  # it is reached, even if it cannot be read
            source = Source.read(path)
            self.files[path] = [*tokens(source), Token(END_OF_FILE, source, 0, 0)]
        self._open += [path] * bool(self.files[path])
        self._stream.push(self.files[path])
