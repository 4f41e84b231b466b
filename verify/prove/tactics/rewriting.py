"""Replacing equals by equals under binders, and spotting functions that only look different."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from hashlib import blake2b

from verify.kernel.facts import logic
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.sorts import VEC
from verify.logic.substitution import apply, fresh, replaced
from verify.logic.terms import App, Lam, Num, Op, Term, Var
from verify.prove.rules import detach, instance
from verify.prove.tactics.matching import spine

_PRIME = 2**61 - 1
_DIMENSION = 4
Print = tuple[int, ...]


def rewritten(term: Term, equation: Theorem) -> Theorem:
    """⊢ term == the term with the equation's left side replaced by its right."""
    left, right = equation.conclusion.args
    gap = fresh("gap", left.sort, term.free | left.free)
    context = Lam(gap, replaced(term, {left: gap}))
    return detach(instance(logic.congruence, context, left, right), equation)


def lookalikes(terms: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """Each term with the first one that seems equal to it by algebra, at any depth."""
    first: dict[tuple[object, ...], Term] = {}
    for term in terms:
        earliest = first.setdefault((term.sort, fingerprint(term)), term)
        if earliest is not term:
            yield term, earliest


def fingerprint(term: Term, depth: int = 0) -> Print:
    """The term's value modulo a prime, with every unknown function replaced by a hash."""
    key = f"fingerprint{depth}"
    if key not in term.memo:
        term.memo[key] = tuple(number % _PRIME for number in _fingerprint(term, depth))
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
