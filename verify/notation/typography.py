"""Names in LaTeX: eta is η, x1 is x₁, and no name can smuggle in a command."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

_GREEK = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
    "sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi "
    "Psi Omega ell"
)
_CHARACTERS = dict(zip(_GREEK.split(), "αβγδεεζηθικλμνξπρστυφφχψωΓΔΘΛΞΠΣΥΦΨΩℓ", strict=True))
# Each name that stands for a letter, with LaTeX's name for that letter and with its character.
_COMMANDS = {name: name for name in _CHARACTERS} | {"lam": "lambda", "eps": "varepsilon"}
LETTERS = {name: _CHARACTERS[command] for name, command in _COMMANDS.items()}
_ACCENTS = {"bar": r"\bar", "hat": r"\hat", "tilde": r"\tilde"}
_MARKS = {"star": "*", "plus": "+", "minus": "-"}
_COMBINING = {"\u0304": "_bar", "\u0302": "_hat", "\u0303": "_tilde"}
_SEQUENCE = re.compile(r"\[,*\]$")
_NAME = re.compile(
    r"(?P<stem>[A-Za-z]+)(?P<digits>[0-9]*)(?P<suffixes>(?:_[A-Za-z0-9]+)*)(?P<primes>'*)"
    r"(?:\[(?P<index>[-+0-9A-Za-z', ]+)\])?"
)


class _Look(NamedTuple):
    base: str
    below: str = ""
    above: str = ""


class Spelling:
    """Typesets names so that no two look alike, as `lam` and `lambda` or `x1` and `x[1]` would.

    Of two such names the longer keeps its look, and the other is set upright as it is typed. A name
    that is first met later, such as that of a bound variable, gives way to all before it.
    """

    def __init__(self, names: Iterable[str]) -> None:
        stems = {name: _SEQUENCE.sub("", name) for name in names}
        self._sequences = {_look(stem) for name, stem in stems.items() if name != stem}
        ordered = sorted(sorted(stems.values(), reverse=True), key=len)
        self._owners = {_look(name): name for name in ordered}
        self._given = ordered

    def __call__(self, name: str) -> str:
        return word_latex(name) if self._gives_way(name) else name_latex(name)

    @property
    def has_look_alikes(self) -> bool:
        return any(map(self._gives_way, self._given))

    def _gives_way(self, name: str) -> bool:
        look = _look(name)
        could_be_an_index = look.below and "mathrm" not in look.below and not name.endswith("]")
        if could_be_an_index and look._replace(below="") in self._sequences:
            return True
        return self._owners.setdefault(look, name) != name


def name_latex(name: str) -> str:
    """A variable's name as one atom, which can take a power or a subscript."""
    base, below, above = _look(name)
    source = f"{base}_{{{below}}}" if below else base
    return f"{{{source}^{{{above}}}}}" if above else source


@cache
def _look(name: str) -> _Look:
    if name.startswith("?"):
        return _Look(rf"{{\mathord{{?}}{name_latex(name.lstrip('?'))}}}")
    if name.startswith("transpose(") and name.endswith(")"):
        return _Look(name_latex(name.removeprefix("transpose(")[:-1]), above=r"\top")
    spelled = "".join(_COMBINING.get(c, c) for c in unicodedata.normalize("NFD", name))
    parts = _NAME.fullmatch(spelled)
    if parts is None:
        return _Look(word_latex(name))
    suffixes = parts["suffixes"].split("_")[1:]
    if not _is_letter(parts["stem"]) and not {*suffixes} <= {*_ACCENTS, *_MARKS}:
        return _Look(word_latex(name))
    base = _stem(parts["stem"])
    below, above = [parts["digits"]], r"\prime" * len(parts["primes"])
    for suffix in suffixes:
        if suffix in _ACCENTS:
            base = f"{_ACCENTS[suffix]}{{{base}}}"
        elif suffix in _MARKS:
            above += _MARKS[suffix]
        else:
            below.append(suffix if suffix.isdigit() else _stem(suffix))
    return _Look(base, ",".join(filter(None, [*below, parts["index"]])), above)


def word_latex(word: str) -> str:
    """Upright text. A character that LaTeX would act on, or lacks, is shown by its code."""
    shown = (
        c if re.fullmatch(r"[A-Za-z0-9'\[\] -]", c) else r"\_" if c == "_" else f"(U+{ord(c):04X})"
        for c in word
    )
    return rf"\mathrm{{{''.join(shown)}}}"


def _is_letter(stem: str) -> bool:
    return len(stem) == 1 or stem in _COMMANDS


def _stem(stem: str) -> str:
    if stem in _COMMANDS:
        return rf"\{_COMMANDS[stem]}"
    return stem if len(stem) == 1 else word_latex(stem)
