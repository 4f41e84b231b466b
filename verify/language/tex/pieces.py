"""Syntax trees that know their sort, which is what gives juxtaposition its meaning."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lark import Token, Tree

from verify.language.reader.calls import noun
from verify.language.reader.limits import MAX_DEPTH
from verify.language.reader.syntax import Node
from verify.language.tex.limits import MAX_MATRIX_FACTORS
from verify.language.tex.symbols import Symbol
from verify.logic.errors import InputError
from verify.logic.sorts import REAL, VEC, Sort

Action = Callable[[Node], Node]


class Unreadable(InputError):
    def __init__(self, cause: str, at: Symbol) -> None:
        super().__init__(cause, at.at.location)


@dataclass(frozen=True)
class Value:
    """A transposed vector is a row, and its `node` is the vector."""

    node: Node
    sort: Sort
    at: Symbol
    is_row: bool = False


@dataclass(frozen=True)
class Matrix:
    """What it does to a vector, and what its transpose does. So I needs no declaration."""

    action: Action
    transposed: Action
    at: Symbol
    size: int = 1  # how many products it takes
    terms: int = 1  # how often it names the vector

    def __post_init__(self) -> None:
        if max(self.size, self.terms) > MAX_MATRIX_FACTORS:
            cause = f"multiplied out, a matrix may have at most {MAX_MATRIX_FACTORS} factors"
            raise Unreadable(cause, self.at)


Piece = Value | Matrix


def token(text: str, at: Symbol) -> Token:
    """Tokens of two types are never equal, and names have to be."""
    return Token("NAME", text, start_pos=at.at.start)


def tree(rule: str, *children: Any) -> Node:
    return Tree(rule, list(children))


def call(name: str, at: Symbol, *arguments: Node) -> Node:
    return tree("call", token(name, at), tree("arguments", *arguments))


def combined(left: Node, sign: str, right: Node, at: Symbol) -> Node:
    """Flat where it can be, so that a long sum is not a deep one."""
    rule = "power" if sign == "^" else "sum" if sign in "+-" else "product"
    before = left.children if left.data == rule != "power" else [left]
    if len(before) > 2 * MAX_DEPTH:
        raise Unreadable(f"a {rule} may have at most {MAX_DEPTH:,} parts; add brackets", at)
    return tree(rule, *before, token(sign, at), right)


def number(text: str, at: Symbol) -> Value:
    return Value(tree("number", token(text, at)), REAL, at)


def described(piece: Piece) -> str:
    if isinstance(piece, Matrix):
        return "a matrix"
    return "a transposed vector" if piece.is_row else noun(piece.sort)


def is_a(piece: Piece, sort: Sort) -> bool:
    return isinstance(piece, Value) and piece.sort == sort and not piece.is_row


def plain(piece: Piece, *sorts: Sort) -> Value:
    """The piece as a number or a vector, or as one of the sorts given."""
    for sort in sorts or (REAL, VEC):
        if isinstance(piece, Value) and is_a(piece, sort):
            return piece
    if isinstance(piece, Value) and VEC in sorts and piece.node.children == ["0"]:
        return replace(piece, sort=VEC)
    wanted = " or ".join(map(noun, sorts or (REAL, VEC)))
    raise Unreadable(f"expected {wanted} here, not {described(piece)}", piece.at)


def mapped(piece: Piece, change: Action) -> Piece:
    """With a linear change, such as a sign or a factor."""
    if isinstance(piece, Value):
        return replace(piece, node=change(piece.node))
    return replace(
        piece,
        action=lambda x: change(piece.action(x)),
        transposed=lambda x: change(piece.transposed(x)),
    )


def transposed(piece: Piece) -> Piece:
    if isinstance(piece, Matrix):
        return replace(piece, action=piece.transposed, transposed=piece.action)
    if piece.sort != VEC:
        raise Unreadable(f"{described(piece)} has no transpose", piece.at)
    return replace(piece, is_row=not piece.is_row)


def added(left: Piece, sign: Symbol, right: Piece) -> Piece:
    if isinstance(left, Matrix) and isinstance(right, Matrix):

        def both(first: Action, second: Action) -> Action:
            return lambda x: combined(first(x), sign.text, second(x), sign)

        actions = both(left.action, right.action), both(left.transposed, right.transposed)
        return Matrix(*actions, left.at, left.size + right.size, left.terms + right.terms)
    if isinstance(left, Matrix) or isinstance(right, Matrix) or left.is_row != right.is_row:
        raise Unreadable(f"cannot add {described(left)} and {described(right)}", sign)
    sort = VEC if VEC in (left.sort, right.sort) else REAL
    left, right = (side if side.is_row else plain(side, sort) for side in (left, right))
    return replace(left, node=combined(left.node, sign.text, right.node, sign), sort=sort)


def divided(piece: Piece, divisor: Piece, at: Symbol) -> Piece:
    below = plain(divisor, REAL).node
    return mapped(piece, lambda above: combined(above, "/", below, at))


def product(factors: Sequence[tuple[str, Piece]]) -> Piece:
    """Each factor comes with the sign before it: nothing, a dot, a cross or a slash."""
    for factor in [f for _, f in factors if _awaits_a_vector(f)][MAX_MATRIX_FACTORS:]:
        cause = f"a product may have at most {MAX_MATRIX_FACTORS} matrices and transposed vectors"
        raise Unreadable(cause, factor.at)
    (_, result), *rest = factors
    while rest:
        sign, factor = rest[0]
        is_dot = sign == "·" and is_a(result, VEC) and any(is_a(f, VEC) for _, f in rest)
        if sign == "/":
            result, count = divided(result, factor, factor.at), 1
        elif is_dot and sum(is_a(f, VEC) and s == "·" for s, f in rest) > 1:
            raise Unreadable("either dot may be the inner product; add brackets", factor.at)
        elif is_dot or _awaits_a_vector(result):
            count = _through_a_vector(rest, 0) or 1
            result = _times(transposed(result) if is_dot else result, product(rest[:count]))
        else:
            count = _through_a_vector(rest, 1) if _awaits_a_vector(factor) else 1
            result = _times(result, product(rest[: count or 1]))
        rest = rest[count or 1 :]
    return result


def _awaits_a_vector(piece: Piece) -> bool:
    return isinstance(piece, Matrix) or piece.is_row


def _through_a_vector(factors: Sequence[tuple[str, Piece]], start: int) -> int:
    """How many factors reach the first vector that no row among them takes; 0 if none does."""
    rows = 0
    for count, (sign, factor) in enumerate(factors[start:], start + 1):
        if sign == "/" and count == start + 1:
            return 0
        rows += (isinstance(factor, Value) and factor.is_row) - is_a(factor, VEC)
        if rows < 0:
            return count
    return 0


def _times(left: Piece, right: Piece) -> Piece:
    at = right.at
    match left, right:
        case Value(factor, sort, _, False), _ if sort == REAL:
            scaled = mapped(right, lambda node: combined(factor, "*", node, at))
            return replace(scaled, at=left.at)
        case Value(row, _, _, True), Value(zero) if zero.children == ["0"]:
            return Value(call("dot", at, row, zero), REAL, left.at)
        case _, Value(factor, sort, _, False) if sort == REAL:
            return mapped(left, lambda node: combined(node, "*", factor, at))
        case Matrix() as first, Matrix() as second:
            return Matrix(
                lambda x: first.action(second.action(x)),
                lambda x: second.transposed(first.transposed(x)),
                first.at,
                max(a.size + a.terms * b.size for a, b in ((first, second), (second, first))),
                first.terms * second.terms,
            )
        case Matrix() as matrix, Value(vector, sort, _, False) if sort == VEC:
            return Value(matrix.action(vector), VEC, left.at)
        case Value(row, _, _, True), Matrix() as matrix:
            return Value(matrix.transposed(row), VEC, left.at, is_row=True)
        case Value(row, _, _, True), Value(vector, sort, _, False) if sort == VEC:
            return Value(call("dot", at, row, vector), REAL, left.at)
    advice = r"; write \langle x, y \rangle" * (is_a(left, VEC) and is_a(right, VEC))
    raise Unreadable(f"cannot multiply {described(left)} by {described(right)}{advice}", at)
