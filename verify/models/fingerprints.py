"""Terms at one arbitrary instance, which shows at a glance those that are equal by algebra."""

from __future__ import annotations

from collections.abc import Sequence
from hashlib import blake2b

from verify.kernel.normal import normal
from verify.logic.programs import spine
from verify.logic.sorts import VEC
from verify.logic.substitution import apply
from verify.logic.terms import App, Num, Op, Term, Var, operands

_PRIME = 2**61 - 1
_DIMENSION = 4
Print = tuple[int, ...]


def fingerprint(term: Term, depth: int = 0) -> Print:
    """A normal term's value modulo a prime, with every unknown function replaced by a hash."""
    key = f"fingerprint{depth}"
    if key not in term.memo:
        for part in (*operands(term, lambda part: key in part.memo), term):
            part.memo[key] = tuple(number % _PRIME for number in _fingerprint(part, depth))
    known: Print = term.memo[key]
    return known


def _fingerprint(term: Term, depth: int) -> Sequence[int]:
    def of(part: Term) -> Print:
        return fingerprint(part, depth)

    def dot(u: Term, v: Term) -> int:
        return sum(a * b for a, b in zip(of(u), of(v), strict=True)) % _PRIME

    if term.sort.kind == "Fun":
        local = Var(f"!{depth}", term.sort.parts[0])
        return fingerprint(normal(apply(term, local)), depth + 1)
    match term:
        case Num(value):
            return [value.numerator * pow(value.denominator, _PRIME - 2, _PRIME)]
        case Op("zero"):
            return [0] * _DIMENSION
        case Op("add" | "sub" as name, (a, b)):
            return [x + y if name == "add" else x - y for x, y in zip(of(a), of(b), strict=True)]
        case Op("neg", (a,)):
            return [-x for x in of(a)]
        case Op("mul", (a, b)):
            return [of(a)[0] * x for x in of(b)]
        case Op("div", (a, b)):
            return [x * pow(of(b)[0], _PRIME - 2, _PRIME) for x in of(a)]
        case Op("dot", (a, b)):
            return [dot(a, b)]
        case Op("pow", (Op("norm" | "abs", (v,)), Num(n))) if n % 2 == 0:
            return [pow(dot(v, v), int(n) // 2 % (_PRIME - 1), _PRIME)]
        case Op("pow", (a, Num(n))) if n.denominator == 1:
            return [pow(of(a)[0], int(n) % (_PRIME - 1), _PRIME)]
        case Op("norm" | "abs", (v,)):
            return _hashed(term, dot(v, v))
        case Op("dist", args):
            return _hashed(term, sorted(map(of, args)))
        case App():
            head, arguments = spine(term)
            return _hashed(term, head.name, [of(part) for part in (*head.args, *arguments)])
    return _hashed(term, [of(arg) for arg in term.args])


def _hashed(term: Term, *content: object) -> list[int]:
    digest = blake2b(repr((term.name, content)).encode(), digest_size=8 * _DIMENSION).digest()
    return [int.from_bytes(digest[8 * k : 8 * k + 8]) for k in range(_DIMENSION)][
        : _DIMENSION if term.sort == VEC else 1
    ]
