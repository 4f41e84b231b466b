"""Formulas as MathML that is small, breaks across lines, and can hold no markup of a user's."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from html import unescape
from itertools import groupby
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from verify.outcomes.results import Formula
from verify.outcomes.wording import printable

LONGEST_LATEX = 4_000  # characters; nobody reads more as mathematics, and it is slow to convert
LONGEST_TEXT = 4_000  # `verify explain` has the whole of a longer formula

_TOKENS = {"mi", "mn", "mo", "mtext"}
_LAYOUT = {"msub", "msup", "msubsup", "mfrac", "msqrt", "mroot", "mover", "munder", "munderover"}
_LAYOUT |= {"mtable", "mtr", "mtd"}
_BREAKS_BEFORE = set("=≠≤<≥>∧∨⇒⇔+−")
_RELATIONS = set("~∼∈⊆→↦↑:")  # the converter takes some of these for letters
_BRACKETS = set("()[]{}|‖⟨⟩⌈⌉⌊⌋")
_MARKUP = re.compile(r"(<m(?:i|n|o|text)\b[^<]*<[^>]*>|<wbr>|<[^>]*/>)|(<[^/][^>]*>)|(</[^>]*>)")
_CLOSING = set(")]⟩⌉")
LONGEST_PIECE = 20  # in tokens; about what a phone shows on one line
_TOKEN = re.compile(r"(<m(?:i|n|o|text)\b[^<]*<[^>]*>)")
_LIMITS_BELOW = {"msub": "munder", "msubsup": "munderover"}
_THIN = "0.167em"  # the style sheet's width for a bare <mspace>


def typeset(formula: Formula) -> Markup:
    """MathML in place, which needs no script."""
    pieces = mathml(formula.latex)
    return Markup("<span>{}</span>").format(pieces) if pieces else _as_text(formula)


def marked(formula: Formula, other: Formula) -> Markup:
    """As `typeset`, with a mark on each token that the other formula lacks."""
    own, theirs = (_TOKEN.split(mathml(one.latex)) for one in (formula, other))
    matcher = SequenceMatcher(None, own[1::2], theirs[1::2], autojunk=False)
    if not own[1::2] or not theirs[1::2] or matcher.ratio() <= 0.5:
        return typeset(formula)
    for kind, start, end, _, _ in matcher.get_opcodes():
        for k in range(start, end) if kind != "equal" else ():
            own[2 * k + 1] = re.sub(r"^<\w+", r"\g<0> class=changed", own[2 * k + 1])
    return Markup(f"<span>{''.join(own)}</span>")


class Packer:
    """Formulas as text, which the script replaces by MathML from one table of shared `parts`.

    Hypotheses and the lines of a proof repeat their subterms so often that this takes a fraction
    of the room. A part is a piece of markup, or the numbers of the earlier parts that it joins.
    """

    def __init__(self) -> None:
        self._numbers: dict[str | tuple[int, ...], int] = {}

    @property
    def parts(self) -> list[str | tuple[int, ...]]:
        return list(self._numbers)

    def __call__(self, formula: Formula) -> Markup:
        if not (pieces := mathml(formula.latex)):
            return _as_text(formula)
        unclosed: list[list[int]] = [[]]
        for atom, opening, closing in _MARKUP.findall(pieces):
            unclosed += [[]] if opening else []
            unclosed[-1].append(self._number(atom or opening or closing))
            if closing:
                element = self._number(tuple(unclosed.pop()))
                unclosed[-1].append(element)
        number = self._number(tuple(unclosed[0]))
        return Markup("<span data-f={}>{}</span>").format(number, shortened(formula.text))

    def _number(self, part: str | tuple[int, ...]) -> int:
        return self._numbers.setdefault(part, len(self._numbers))


def _as_text(formula: Formula) -> Markup:
    return Markup("<code>{}</code>").format(shortened(formula.text))


def shortened(text: str) -> str:
    return printable(text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + " …")


@cache
def mathml(latex: str) -> Markup:
    """Empty if it cannot be typeset. Browsers do not break a formula, so it comes in pieces."""
    if not 0 < len(latex) <= LONGEST_LATEX:
        return Markup()
    try:
        row = convert_to_element(latex)
        while len(row) == 1 and row[0].tag == "mrow":
            row = row[0]
        return Markup("<wbr>".join(f"<math>{piece}</math>" for piece in _pieces(_opened(row))))
    except Exception:  # the converter's errors share no class, and a stored outline is any text
        return Markup()


def _opened(row: Element) -> list[Element]:
    """With each long bracket spliced in, so that a line may break inside it."""
    elements = []
    for element in row:
        if element.tag == "mrow" and sum(e.tag in _TOKENS for e in element.iter()) > LONGEST_PIECE:
            for part in element:
                part.attrib.pop("stretchy", None)
            elements += _opened(element)
        else:
            elements.append(element)
    return elements


def _pieces(row: Sequence[Element]) -> Iterator[str]:
    start, opening = 0, ""
    for index, element in enumerate(row):
        after_operand = index > start and row[index - 1].tag != "mo"
        after_operand |= index > start and _text(row[index - 1]) in _CLOSING
        if index - start > LONGEST_PIECE // 2 and _text(row[index - 1]) in (",", ":", "↦"):
            yield opening + _row(row[start:index])
            start, opening = index, ""
        elif element.tag == "mo" and _text(element) in _BREAKS_BEFORE and after_operand:
            yield opening + _row(row[start:index])
            start, opening = index + 1, f"<mo form=infix>{escape(_text(element))}</mo>"
    yield opening + _row(row[start:])


def _row(elements: Sequence[Element]) -> str:
    """Upright letters that follow each other are one word."""
    parts = []
    for upright, group in groupby(elements, lambda e: e.get("mathvariant") == "normal"):
        if upright:
            parts.append(f"<mtext>{escape(''.join(map(_text, group)))}</mtext>")
        else:
            parts += (_element(e) + "<mspace/>" * _is_operator_name(e) for e in group)
    return "".join(parts)


def _is_operator_name(element: Element) -> bool:
    """Such as min or sup, perhaps with a subscript."""
    base = element[0] if element.tag in _LIMITS_BELOW else element
    return base.tag == "mo" and _text(base).replace(" ", "").isalpha()


def _element(element: Element) -> str:
    """Only the tags and attributes that are written here can reach the page."""
    tag, text = element.tag, _text(element)
    if tag == "mspace":
        return "<mspace/>" if element.get("width") == _THIN else "<mspace class=wide />"
    if tag in _TOKENS:
        if element.get("mathvariant") == "normal":
            tag = "mtext"
        elif text in _BRACKETS and element.get("stretchy") != "true":
            return f"<mo stretchy=false>{text}</mo>"
        elif text in _RELATIONS:
            tag, text = "mo", text.replace("~", "∼")
        elif _is_operator_name(element):  # as an operator it would get the space of a relation
            tag = "mtext"
        elif tag == "mo" and text in "∇*′":
            return f"<mtext>{text.replace('*', '∗')}</mtext>"
        return f"<{tag}>{escape(text)}</{tag}>"
    if tag in _LIMITS_BELOW and (_is_operator_name(element) or _text(element[0]) == "∑"):
        tag = _LIMITS_BELOW[tag]
    if tag in _LAYOUT:
        inner = _row(list(element)) if tag in ("mtd", "msqrt") else "".join(map(_element, element))
        return f"<{tag}>{inner}</{tag}>"
    return _element(element[0]) if len(element) == 1 else f"<mrow>{_row(list(element))}</mrow>"


def _text(element: Element) -> str:
    return printable(unescape(element.text or ""))
