"""From symbols to the syntax tree of `.claims`: sums, products, powers, brackets and names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from verify.language.reader.limits import MAX_BRACKETS
from verify.language.reader.syntax import Node
from verify.language.tex import pieces
from verify.language.tex.commands import BRACKETS, WORDS
from verify.language.tex.limits import MAX_FACTORS, MAX_MATRIX_FACTORS
from verify.language.tex.names import Letter, Meaning, Names, Reference, letter_of
from verify.language.tex.pieces import Matrix, Piece, Unreadable, Value, call, is_a, plain, tree
from verify.language.tex.runs import Symbols, is_a_number, split
from verify.language.tex.symbols import Symbol, written
from verify.logic.sorts import BOOL, REAL, VEC

_ADVICE = {
    "…": "dots leave the terms to be guessed; write a sum or a product with its range",
    "∞": "every number is finite, so ∞ cannot be read",
    "⟩": "this ⟩ closes no bracket",
    **{sign: f"this {sign} closes no bracket" for sign in ")]}"},
    **dict.fromkeys("^_", "this script follows nothing that could take it"),
}
_SIGNS = {"·": "·", "*": "×", "×": "×", "/": "/"}
FOLDS = {"∑": "sum", "∏": "prod", "min": "min", "max": "max", "inf": "min", "sup": "max"}
_BARS = ("|", "‖", "|(", "‖(")


class Formula:
    """Reads one run of symbols. `at` is the place of the error if there are none."""

    def __init__(self, symbols: Symbols, at: Symbol, names: Names, depth: int = 0) -> None:
        self.symbols = [s for s in symbols if not (s.width or s.kind in ("row", "label"))]
        self.names, self.position, self._at, self._depth = names, 0, at, depth
        self._bar = ""  # the bar that would close the innermost one that is open
        self._sizes: set[int] = set()  # where two bars have turned out to open no norm
        self.last_factor = 0  # how many names had been used before it

    def whole(self) -> Piece:
        piece = self.sum()
        if (left := self.next) is not None:
            raise self.unexpected(left)
        return piece

    def inner(self, symbols: Symbols, at: Symbol) -> Self:
        return type(self)(symbols, at, self.names, self._depth)

    def number(self, symbols: Symbols, at: Symbol) -> Node:
        return plain(self.inner(symbols, at).whole(), REAL).node

    @property
    def next(self) -> Symbol | None:
        return self.symbols[self.position] if self.position < len(self.symbols) else None

    def sees(self, *signs: str) -> bool:
        return self.next is not None and self.next.is_(*signs)

    def take(self) -> Symbol:
        if (symbol := self.next) is None:
            raise Unreadable(
                "a term is missing here", self.symbols[-1] if self.symbols else self._at
            )
        self.position += 1
        return symbol

    def scripts(self) -> list[Symbol]:
        found = []
        while self.sees("^", "_"):
            found.append(self.take())
        return found

    def unexpected(self, symbol: Symbol) -> Unreadable:
        if symbol.kind == "fault":
            return Unreadable(symbol.text, symbol)
        return Unreadable(_ADVICE.get(symbol.text, f"{symbol.text[0]} cannot stand here"), symbol)

    def sum(self) -> Piece:
        piece = self.signed()
        while self.sees("+", "-"):
            piece = self.plus_a_term(piece)
        return piece

    def plus_a_term(self, piece: Piece) -> Piece:
        sign = self.take()
        return pieces.added(piece, sign, self.signed() if sign.is_("+") else self.product())

    def signed(self) -> Piece:
        if not self.sees("+", "-"):
            return self.product()
        sign = self.take()
        negated = pieces.token(sign.text, sign)
        return pieces.mapped(self.product(), lambda node: tree("sign", negated, node))

    def product(self) -> Piece:
        return pieces.product(self.factors())

    def factors(
        self, reach: int | None = None, first: tuple[int, Piece] | None = None
    ) -> list[tuple[str, Piece]]:
        """Past the `reach` of its index, what a sum or a minimum takes ends at the next one.

        The `first` factor, with its start, may have been read already.
        """
        start, piece = first or (self.position, self.factor())
        starts, factors = [start], [("", piece)]
        while self.sees(*_SIGNS) or self.sees_a_factor:
            following = self.position + self.sees(*_SIGNS)
            if reach is not None and self.position >= reach and self._folds(following):
                break
            sign = _SIGNS[self.take().text] if self.sees(*_SIGNS) else ""
            if not sign:
                self._refuse_one_number()
            starts.append(self.position)
            since = len(self.names.used)
            factors.append((sign, self.factor()))
            self.last_factor = since
            if sign == "/":
                self.refuse_a_tail(starts[-1], "divisor")
            if not sign and is_a(factors[-1][1], REAL):
                before = self.symbols[starts[-2] : starts[-1]]
                self._refuse_an_argument(before, self.symbols[starts[-1] : self.position])
            if factors[-2][0] == "/" and (sign == "/" or not (sign or is_a(factors[-1][1], VEC))):
                a, b, c = self._shown(starts)
                readings = f"({a}/{b}){sign or '·'}{c} or {a}/({b}{sign or '·'}{c})"
                raise Unreadable(f"this may be {readings}; write it with \\frac", factors[-2][1].at)
        return factors

    def _folds(self, place: int) -> bool:
        first, below = [*self.symbols[place : place + 2], None, None][:2]
        return bool(first and below and first.text in FOLDS and below.kind == "script")

    def refuse_a_tail(self, start: int, what: str) -> None:
        """What has been read since `start` may end at a dot or a slash that a sum has taken."""
        if self._folds(start) or self.symbols[start].is_("𝔼"):
            for sign in split(self.symbols[start : self.position], *_SIGNS)[1]:
                raise Unreadable(f"the {what} may end here or go on; add brackets", sign)

    def _shown(self, starts: list[int]) -> list[str]:
        """The last three factors."""
        spans = zip(starts[-3:], [*starts[-2:], self.position], strict=True)
        return [written(self.symbols[start:end]).rstrip("/·×*") for start, end in spans]

    def _refuse_an_argument(self, before: Symbols, factor: Symbols) -> None:
        """Nobody puts brackets around a single factor, as in w(t) or (3)."""
        if _is_enclosed_alone(factor) or self._may_be_an_index(before, factor):
            cause = "this may be a factor, an argument or a label"
            raise Unreadable(rf"{cause}; put \cdot before a factor", factor[0])

    def _may_be_an_index(self, before: Symbols, factor: Symbols) -> bool:
        """As in w(t + 1), where w is a number and also a sequence."""
        letter, names = letter_of(before), self.names
        inside = [symbol.text for symbol in factor if symbol.kind == "name"]
        is_whole = all(name in names.bound or names.is_integer(name) for name in inside)
        is_both = letter and not letter.scripts and names.sequence(letter)
        return bool(is_both and factor[0].is_("(") and inside and is_whole)

    def _refuse_one_number(self) -> None:
        before, after = self.symbols[self.position - 1 : self.position + 1]
        is_mixed = after.kind == "fraction" and all(written(p).isdecimal() for p in after.parts)
        ends_in_a_digit = before.kind == "script" and written(before.parts[0]).isdecimal()
        rest = self.symbols[self.position : self.position + 3]
        is_scientific = re.match(r"e[-+]?\d", "".join(" " * s.at.spaced + s.text for s in rest))
        if (before.kind == "number" and (is_mixed or is_scientific)) or (
            after.kind == "number" and (before.kind == "number" or ends_in_a_digit)
        ):
            raise Unreadable(r"this may be one number or a product; add \cdot or braces", after)

    @property
    def sees_a_factor(self) -> bool:
        if (symbol := self.next) is None or symbol.is_(self._bar):
            return False
        ends = ("+", "-", ",", ";", "given", "|)", "‖)", *_SIGNS, *BRACKETS.values())
        return not (symbol.is_(*ends) or symbol.kind == "relation")

    def factor(self) -> Piece:
        symbol = self.take()
        self.names.work += 1
        if self.names.work > MAX_FACTORS:
            raise Unreadable("the reach of these sums is too hard to tell; add brackets", symbol)
        if self._depth > MAX_BRACKETS:
            raise Unreadable(f"a formula may be nested at most {MAX_BRACKETS} deep", symbol)
        self._depth += 1
        piece = self.powers(self._atom(symbol), self.scripts())
        self._depth -= 1
        return piece

    def powers(self, piece: Piece, scripts: Symbols) -> Piece:
        for script in scripts:
            word = written(script.parts[0])
            if word == "+" and is_a(piece, REAL):
                zero = pieces.number("0", script).node
                piece = Value(call("max", script, plain(piece).node, zero), REAL, piece.at)
            elif script.is_("_"):
                raise Unreadable(f"{pieces.described(piece)} takes no subscript here", script)
            elif word == "⊤" or (word in ("T", "'") and not is_a(piece, REAL)):
                piece = pieces.transposed(piece)
            elif isinstance(piece, Matrix):
                if not (word.isdecimal() and len(word) < 3 and 0 < int(word) <= MAX_MATRIX_FACTORS):
                    raise Unreadable("a matrix takes only a small fixed power, such as 2", script)
                piece = pieces.product([("", piece)] * int(word))
            elif piece.at.kind in ("name", "accent") and _is_enclosed_alone(script.parts[0]):
                cause = "in brackets, this may be an index or a power"
                raise Unreadable(f"{cause}; declare a sequence, or drop them", script)
            else:
                exponent = self.number(script.parts[0], script)
                node = pieces.combined(plain(piece, REAL).node, "^", exponent, script)
                piece = Value(node, REAL, piece.at)
        return piece

    def bracketed(self, opening: Symbol) -> Symbols:
        """What stands between this bracket, which has been taken, and its partner."""
        start, depth = self.position, 1
        while (symbol := self.next) is not None:
            self.position += 1
            depth += symbol.is_(*BRACKETS) - symbol.is_(*BRACKETS.values())
            if depth == 0 and symbol.is_(BRACKETS[opening.text]):
                return self.symbols[start : self.position - 1]
            if depth == 0:
                raise Unreadable(f"expected {BRACKETS[opening.text]}, not {symbol.text}", symbol)
        cause = f"this {opening.text} is never closed; add {BRACKETS[opening.text]}"
        raise Unreadable(cause, opening)

    def listed(self, opening: Symbol, *commas: str) -> list[Piece]:
        parts, _ = split(self.bracketed(opening), ",", *commas)
        return [self.inner(part, opening).whole() for part in parts]

    def arguments(self, function: Symbol) -> list[Piece]:
        if not self.sees("(", "[", "{"):
            raise Unreadable(f"{function.text} needs its argument in brackets", function)
        return self.listed(self.take(), ";")

    def operator(self, symbol: Symbol) -> Piece:
        """One that starts with a sign, such as a sum."""
        raise self.unexpected(symbol)

    def undeclared(self, letter: Letter) -> Piece:
        raise self.names.unknown(letter)

    def _atom(self, symbol: Symbol) -> Piece:
        match symbol.kind, symbol.parts:
            case "number", _:
                return pieces.number(symbol.text, symbol)
            case "fraction", parts:
                above, below = (self.inner(part, symbol).whole() for part in parts)
                return pieces.divided(above, below, symbol)
            case "root", (part,):
                return Value(call("sqrt", symbol, self.number(part, symbol)), REAL, symbol)
            case "braces", (part,):
                return self._braced(part, symbol)
            case "name" | "text" | "accent", _:
                return self.named(symbol)
        if symbol.is_("(", "[", "{"):
            return replace(self.inner(self.bracketed(symbol), symbol).whole(), at=symbol)
        if symbol.is_("⟨"):
            sides = self.listed(symbol, ";", "given")
            if len(sides) != 2:
                raise Unreadable("an inner product needs two vectors, with a comma", symbol)
            return Value(
                call("dot", symbol, *(plain(side, VEC).node for side in sides)), REAL, symbol
            )
        return self._barred(symbol) if symbol.is_(*_BARS) else self.operator(symbol)

    def _braced(self, part: Symbols, at: Symbol) -> Piece:
        """In print, the script after the braces belongs to the last thing inside."""
        inner = self.inner(part, at)
        if inner.symbols[-1].is_("‖", "‖)", "|", "|)"):
            inner.symbols += self.scripts()
        first, piece = inner.symbols[0], inner.factor()
        if inner.next or first.is_("𝔼", "∑", "∏") or f"\\{first.text}" in WORDS:
            cause = "braces do not show, so this power may be of the whole or of its last part"
            raise Unreadable(f"{cause}; write round brackets", at)
        return piece

    def _barred(self, opening: Symbol) -> Piece:
        bar, start = opening.text[0], self.position
        if bar == "|" and self.sees("|", "|(") and start not in self._sizes:
            self.take()
            inside = self._to_the_bar(opening)
            if is_a(inside, VEC) and self.sees("|", "|)"):
                self.take()
                return self._norm(inside, opening)
            self.position = start
            self._sizes.add(start)
        inside = self._to_the_bar(opening)
        if bar == "‖":
            return self._norm(inside, opening)
        if is_a(inside, VEC):
            cause = "single bars on a vector may be its norm or the sizes of its coordinates"
            raise Unreadable(rf"{cause}; write \|x\| for the norm", opening)
        return Value(call("abs", opening, plain(inside, REAL).node), REAL, opening)

    def _to_the_bar(self, opening: Symbol) -> Piece:
        bar, outer = opening.text[0], self._bar
        is_paired = opening.text != bar and any(s.is_(f"{bar})") for s in self.symbols)
        self._bar = "" if is_paired else bar
        inside = self.sum()
        self._bar = outer
        if not self.sees(bar, f"{bar})"):
            raise (
                self.unexpected(self.next)
                if self.next
                else Unreadable(f"this {bar} is never closed", opening)
            )
        self.take()
        return inside

    def _norm(self, inside: Piece, at: Symbol) -> Piece:
        scripts = self.scripts()
        for script in scripts:
            if script.is_("_") and written(script.parts[0]) != "2":
                raise Unreadable("only the Euclidean norm can be read", script)
        norm = Value(call("norm", at, plain(inside, VEC).node), REAL, at)
        return self.powers(norm, [script for script in scripts if script.is_("^")])

    def letter(self, first: Symbol) -> Letter:
        if (letter := letter_of([first, *self.scripts()])) is None:
            cause = "an accent has to stand on one letter" if first.kind == "accent" else ""
            raise Unreadable(cause or f'the words "{first.text}" cannot be read', first)
        return letter

    def named(self, first: Symbol) -> Piece:
        letter = self.letter(first)
        if member := self.member(letter):
            function, point = member
            node = tree("element_call", *function.node.children, tree("arguments", point))
            return Value(node, function.sort.parts[1], first)
        found = self.names.find(letter, is_operand_next=self.sees_a_factor)
        if (found := found or self._indexed_in_brackets(letter)) is None:
            return self.undeclared(letter)
        meaning, value = found.meaning, self.value(found, first)
        if meaning.is_matrix:
            turned = call("transpose", first, value.node)
            matrix = Matrix(
                lambda x: pieces.combined(value.node, "*", x, first),
                lambda x: pieces.combined(turned, "*", x, first),
                first,
            )
            return self.powers(matrix, found.powers)
        if meaning.sort.kind != "Fun" or meaning.sort.parts[1] == BOOL:
            return self.powers(value, found.powers)
        for script in found.powers:
            cause = f"a power of {meaning.name} may repeat it or multiply its values"
            raise Unreadable(f"{cause}; put the power after its argument", script)
        return self._applied(value) if self.sees_a_factor else value

    def member(self, letter: Letter) -> tuple[Value, Node] | None:
        """The function and the point of f(x; i) or f(x, i), where f is a family."""
        family, start = self.names.sequence(letter), self.position
        if not (family and family.sort.kind == "Fun" and family.indices == 1):
            return None
        single = self.names.single(family.name)
        if letter.scripts or not self.sees("(") or (single and single.sort != family.sort):
            return None
        parts, _ = split(self.bracketed(self.take()), ",", ";")
        if len(parts) != 2 or family.sort.parts[1].kind == "Fun":
            self.position = start
            return None
        point = plain(self.inner(parts[0], letter.at).whole(), VEC)
        return self.value(Reference(family, parts[1:]), letter.at), point.node

    def _indexed_in_brackets(self, letter: Letter) -> Reference | None:
        """x(k), where x is a sequence and nothing else."""
        sequence = self.names.sequence(letter)
        if not (sequence and sequence.sort in (REAL, VEC) and self.sees("(")):
            return None
        index = Symbol("script", "_", letter.at.at, (self.bracketed(self.take()),))
        indexed = replace(letter, scripts=(index, *letter.scripts))
        return self.names.find(indexed, is_operand_next=False)

    def value(self, found: Reference, at: Symbol) -> Value:
        meaning, name = found.meaning, pieces.token(found.meaning.name, at)
        listed = tree("indices", *(self.number(index, at) for index in found.indices))
        if meaning.formula:
            node = tree("instance", name, meaning.formula.node, meaning.parameters, listed)
        else:
            node = tree("element", name, listed) if found.indices else tree("name", name)
        return Value(node, meaning.sort, at)

    def _applied(self, function: Value) -> Value:
        """An operator needs no brackets, as in Tx."""
        is_bare = function.sort.parts == (VEC, VEC) and not self.sees("(", "[", "{")
        arguments = [self.factor()] if is_bare else self.arguments(function.at)
        sort, nodes = function.sort, []
        for argument in arguments:
            if sort.kind == "Fun":
                nodes.append(plain(argument, sort.parts[0]).node)
                sort = sort.parts[1]
        if sort.kind == "Fun" or len(nodes) < len(arguments):
            cause = f"{function.at.text} is declared with another number of arguments"
            raise Unreadable(cause, function.at)
        rule = "call" if function.node.data == "name" else "element_call"
        listed = tree("arguments", *nodes)
        return Value(tree(rule, *function.node.children, listed), sort, function.at)

    def uses(self, bound: Sequence[Meaning], since: int) -> bool:
        return any(meaning in bound for meaning in self.names.used[since:])


def _is_enclosed_alone(symbols: Symbols) -> bool:
    """Whether it is one letter or number in round brackets."""
    inside = symbols[1:-1]
    is_single = letter_of(inside) or is_a_number(inside)
    return bool(is_single) and symbols[0].is_("(") and symbols[-1].is_(")")
