"""Terms and claims as LaTeX mathematics, for amsmath and amssymb. No dollar signs are added."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from types import MappingProxyType
from typing import TypeVar

from verify.logic.claims import Claim
from verify.logic.classes import CLASSES
from verify.logic.sorts import BOOL, Sort
from verify.logic.terms import Num, Op, Term, Var, is_op, subterms
from verify.logic.vocabulary.algorithms import LOOPS, PIECES
from verify.notation.layout import OF_DRAWS, Declaration, Row, is_line, let_names
from verify.notation.printing import (
    ClaimParts,
    Level,
    Piece,
    Printer,
    by_sort,
    decimal,
    digits,
)
from verify.notation.typography import Spelling, name_latex, word_latex

T = TypeVar("T")

_CONSTANTS = {"zero": "0", "true": r"\text{true}", "false": r"\text{false}"}
_SETS = {"Real": r"\mathbb{R}", "Vec": r"\mathbb{R}^n", "Bool": r"\{\text{true}, \text{false}\}"}
_ADJECTIVES = {
    **{name: record.adjective for name, record in CLASSES.items()},
    "convex_set": r"\text{closed, convex and not empty}",
    "moment": r"\text{with a finite moment of order }#1",
}
_PLACEHOLDER = re.compile(r"#(\d)")
# The text around a placeholder in a template that sets its argument apart with no brackets.
_OPENS = re.compile(r"(\{|\(|\[|,|\||\\langle|\\lceil|\\lfloor) ?$")
_CLOSES = re.compile(r" ?(\}(?![\^_])|\)|\]|,|\\right|\\\})")
# Templates that can take a power as they are: in brackets, a call, or a letter with a subscript.
_ENCLOSED = re.compile(r"\\left.*\\right\S*|\(.*\)|.*\\right\)|[^ ^]+_(\{[^ ^]+\}|\w)")


def latex(term: Term, names: Mapping[Term, str] = MappingProxyType({})) -> str:
    """The term as a formula. `names` gives the parts to show by name, as `let_names` does."""
    return _Latex([term], names).lines(term)


def claim_parts(claim: Claim) -> ClaimParts:
    return _Latex([*claim.variables, claim.conclusion], let_names(claim)).claim(claim)


def claim_latex(claim: Claim) -> str:
    return as_array(claim_parts(claim))


def as_array(parts: ClaimParts) -> str:
    """The whole claim, with a row for each part."""
    groups = parts.declarations, parts.definitions, parts.hypotheses, (parts.conclusion,)
    rows = [rf"\text{{{word}}} & \displaystyle {formula}" for word, formula in introduced(groups)]
    return _array("rl", rows) if rows[1:] else parts.conclusion


def _array(columns: str, rows: Iterable[str]) -> str:
    return rf"\begin{{array}}{{{columns}}} " + r" \\ ".join(rows) + r" \end{array}"


def introduced(groups: Iterable[Iterable[T]]) -> list[tuple[str, T]]:
    """The declarations, definitions, hypotheses and conclusion, each with its opening word."""
    return [
        ("and" if position else word, formula)
        for word, formulas in zip(("for all", "with", "if", "then"), groups, strict=True)
        for position, formula in enumerate(formulas)
    ]


class _Latex(Printer):
    relations = MappingProxyType(
        {"eq": "=", "ne": r"\neq", "le": r"\leq", "lt": "<", "ge": r"\geq", "gt": ">"}
    )
    connectives = MappingProxyType(
        {
            "and": r"\;\land\;",
            "or": r"\;\lor\;",
            "implies": r"\;\Rightarrow\;",
            "eq": r"\;\Leftrightarrow\;",
            "ne": r"\;\oplus\;",
        }
    )
    ends = Level.BINDER
    phrases = MappingProxyType(
        {
            "bracket": r"\left({}\right)",
            "function": r"{} \mapsto {}",
            "forall": r"\forall {} :\; {}",
            "exists": r"\exists {} :\; {}",
            "where": r"{} \quad\text{{where}}\quad {}",
            "next definition": r",\quad ",
            "each": r"{} = {}, \dots, {}",
            "onward": r"{} \geq {}",
            **dict.fromkeys(("sum", "total"), r"\sum_{{{} = {}}}^{{{}}}"),
            "series": r"\sum_{{{} = {}}}^{{\infty}}",
            "prod": r"\prod_{{{} = {}}}^{{{}}}",
            "least": r"\min_{{{1} \leq {0} \leq {2}}}",
            "greatest": r"\max_{{{1} \leq {0} \leq {2}}}",
            "integral": r"\int_{{{1}}}^{{{2}}}",
            "lim": r"\lim_{{{} \to \infty}}",
            "lim_left": r"\lim_{{{} \uparrow {}}}",
            "E": r"\mathbb{{E}}_{{{} \sim {}}}",
            "such that": r"{} \,:\, {}",
            "mean": r"\mathbb{{E}}\left[{}\right]",
            "loop": r"\text{{for }} {} :",
            "indent": r"\quad ",
            "let": "{} = {}",
            "assume": r"\text{{assume }} {}",
        }
    )

    def __init__(self, roots: Sequence[Term], names: Mapping[Term, str]) -> None:
        super().__init__(roots, names)
        self._spelling = Spelling(self._taken)

    def declaration(self, declared: Declaration) -> str:
        names = ", ".join(self.name(variable.name) for variable in declared.variables)
        sort = declared.sort
        if sort.kind != "Fun":
            source = rf"{names} \in " + (r"\mathbb{Z}" if declared.integer else _set(sort))
        elif sort.parts[1] == BOOL:
            source = rf"{names} \subseteq {_set(sort.parts[0])}"
        else:
            source = f"{names} : {_set(sort)}"
        return r",\ ".join([source, *map(self._adjective, declared.properties)])

    def lines(self, term: Term) -> str:
        if not is_line(term) or (
            term.name in LOOPS and not any(is_op(p, *PIECES) for p in subterms(term))
        ):
            return self.formula(term)
        shown = self.algorithm(term)
        return _array("l", shown) if shown[1:] else shown[0]

    def introduction(self, row: Row) -> str:
        target = row.term.args[0]
        if row.term.name == "draws":
            first = rf"\text{{draw }} {self.formula(target)}"
        else:
            sign = ":" if target.sort.kind == "Fun" else r"\in"
            first = f"{self.formula(target)} {sign} {_set(target.sort)}"
        return r",\ ".join([first, *map(self._adjective, row.properties)])

    def element(self, name: str, indices: str) -> str:
        own = self.name(name)
        return f"{{{own}}}_{{{indices}}}" if "_" in own else f"{own}_{{{indices}}}"

    def name(self, name: str) -> str:
        return self._spelling(name)

    def magnitude(self, value: Fraction) -> Piece:
        match decimal(value):
            case mantissa, 0:
                return Piece(mantissa)
            case "1", exponent:
                return Piece(f"10^{{{exponent}}}", Level.POWER)
            case mantissa, exponent:
                return Piece(rf"{mantissa} \cdot 10^{{{exponent}}}", Level.PRODUCT)
        return _fraction(digits(value.numerator), digits(value.denominator))

    def operation(self, term: Op) -> Piece:
        match term.name, term.args:
            case "add" | "sub" as name, (left, right):
                first, second = self.piece(left), self._unsigned(self.piece(right), Level.PRODUCT)
                sign = "+" if name == "add" else "-"
                return Piece(f"{self.within(first, Level.SUM)} {sign} {second}", Level.SUM)
            case "mul", (left, right):
                return self._product(self.piece(left), self.piece(right))
            case "div", (left, right):
                return _fraction(self.at(left), self.at(right))
            case "neg", (operand,):
                return Piece(
                    f"-{self._unsigned(self.piece(operand), Level.PRODUCT)}", Level.PRODUCT
                )
            case "pow", (base, exponent):
                return Piece(f"{self.at(base, Level.ATOM)}^{{{self.at(exponent)}}}", Level.POWER)
            case "not", (operand,):
                return Piece(rf"\lnot {self.at(operand, Level.ATOM)}", Level.NOT)
            case "ite", args:
                test, then, otherwise = [self.at(arg) for arg in args]
                rows = rf"{then} & \text{{if }} {test} \\ {otherwise} & \text{{otherwise}}"
                return Piece(rf"\begin{{cases}} {rows} \end{{cases}}", Level.BINDER)
            case "min" | "max" | "exp" | "log" as name, _:
                return Piece(rf"\{name}{self.bracket(self.listed(self.flattened(term)))}")
        return self._symbol(term)

    def with_sorts(self, bound: Mapping[Var, str]) -> str:
        return r",\ ".join(
            rf"{', '.join(map(self.name, names))} \in {_set(sort)}"
            for sort, names in by_sort(bound)
        )

    def binding(self, name: str, variable: str, head: str, body: Piece) -> Piece:
        if name in LOOPS:
            return Piece(rf"{body.source} \quad\text{{for }} {head}", Level.BINDER)
        if name == "E":
            return Piece(rf"{head}\left[{body.source}\right]")
        sign = rf"\{name}_{{{head}}}" if name in ("sup", "inf") else head
        ending = rf" \, d{{{variable}}}" if name == "integral" else ""
        return Piece(f"{sign} {self._unsigned(body, Level.PRODUCT)}{ending}", Level.SUM)

    def _symbol(self, term: Op) -> Piece:
        template = term.symbol.latex
        if not template:
            name = _CONSTANTS.get(term.name) or word_latex(term.name)
            return Piece(name + self.bracket(self.listed(term.args)) if term.args else name)
        source = _filled(template, [self.piece(arg) for arg in term.args], self)
        if term.sort == BOOL:
            return Piece(source, Level.RELATION)
        if _ENCLOSED.fullmatch(template):
            return Piece(source)
        return Piece(source, Level.SUM if " " in template else Level.POWER)

    def _product(self, left: Piece, right: Piece) -> Piece:
        first, second = self.within(left, Level.PRODUCT), self._unsigned(right, Level.PRODUCT)
        # Side by side, 2 and 3 would read as 23, and 2 and ½ as 2½.
        numeral = second[0].isdigit() or second.startswith(r"\frac")
        return Piece(first + (r" \cdot " if numeral else r" \, ") + second, Level.PRODUCT)

    def _unsigned(self, piece: Piece, level: Level) -> str:
        signed = piece.source.startswith("-")
        return self.bracket(piece.source) if signed else self.within(piece, level)

    def _adjective(self, has: Term) -> str:
        if has.name in OF_DRAWS:
            listed = r", \dots, ".join(map(self.formula, has.args))
            return rf"\text{{{OF_DRAWS[has.name].replace('_', ' ')} }} {listed}"
        constants = [
            Piece(
                self.formula(arg), Level.ATOM if isinstance(arg, Num) or not arg.args else Level.SUM
            )
            for arg in has.args[1:]
        ]
        if has.name in _ADJECTIVES:
            return _filled(_ADJECTIVES[has.name], constants, self)
        listed = ", ".join(constant.source for constant in constants)
        return word_latex(has.name) + (self.bracket(listed) if constants else "")


def _filled(template: str, arguments: Sequence[Piece], printer: Printer) -> str:
    """A template with its arguments, in brackets where the template does not set them apart."""

    def argument(found: re.Match[str]) -> str:
        piece, before, after = arguments[int(found[1]) - 1], template[: found.start()], found.end()
        is_script = before.endswith(("^{", "_{")) and template.startswith("}", after)
        if is_script or (_OPENS.search(before) and _CLOSES.match(template, after)):
            return piece.source
        is_member = template.startswith(r" \in", after)
        return printer.within(piece, Level.SUM if is_member else Level.ATOM)

    return _PLACEHOLDER.sub(argument, template)


def _fraction(numerator: str, denominator: str) -> Piece:
    return Piece(rf"\frac{{{numerator}}}{{{denominator}}}", Level.POWER)


def _set(sort: Sort) -> str:
    if sort.kind == "Dist":
        return rf"\mathcal{{P}}\left({_set(sort.parts[0])}\right)"
    if not sort.parts:
        return _SETS.get(sort.kind) or name_latex(sort.name)
    first, second = (
        rf"\left({_set(part)}\right)" if part.kind in ("Fun", "Pair") else _set(part)
        for part in sort.parts
    )
    return rf"{first} \times {second}" if sort.kind == "Pair" else rf"{first} \to {second}"
