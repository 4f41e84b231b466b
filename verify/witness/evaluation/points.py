"""Operations on points of any sort. A number serves as a vector of dimension 1."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from operator import add, sub

from verify.kernel.errors import Undecided
from verify.kernel.numbers import Number, Real, same, signs, tame
from verify.witness.evaluation import algebra, profiles
from verify.witness.evaluation.truth import attempt, every
from verify.witness.evaluation.values import Law, Pair, Point, Value


def coordinates(v: Value) -> tuple[Number, ...]:
    return v if type(v) is tuple else (v,)


def shaped(entries: Sequence[Number], like: Value) -> Value:
    return tuple(entries) if type(like) is tuple else entries[0]


def plus(u: Value, v: Value) -> Value:
    return tuple(map(tame, map(add, u, v))) if type(u) is tuple else tame(u + v)


def minus(u: Value, v: Value) -> Value:
    return tuple(map(tame, map(sub, u, v))) if type(u) is tuple else tame(u - v)


def times(a: Value, b: Value) -> Value:
    if type(a) is tuple:
        a, b = b, a
    return tuple([tame(a * entry) for entry in b]) if type(b) is tuple else tame(a * b)


def dot(u: Value, v: Value) -> Number:
    return tame(algebra.dot(coordinates(u), coordinates(v)))


def square(v: Value) -> Number:
    entries = coordinates(v)
    squares = (x * x if type(x) is Fraction else profiles.power(x, profiles.TWO) for x in entries)
    return tame(algebra.total(squares))


def norm(v: Value) -> Number:
    first, *others = coordinates(v)
    return profiles.root_of_squares(square(v)) if others else profiles.absolute(first)


def distance(x: Value, y: Value) -> Number:
    if type(x) is Point:
        return Fraction(x.space.distances[x.index][y.index])
    if type(x) is Pair:
        return distance(x.first, y.first) + distance(x.second, y.second)
    return norm(minus(x, y))


def distance_power(x: Value, y: Value, exponent: Number) -> Number:
    """The distance to a power, without the root where that cancels."""
    if type(x) is tuple and len(x) > 1:
        return profiles.power(square(minus(x, y)), exponent / profiles.TWO)
    return profiles.power(distance(x, y), exponent)


def is_plain(x: Value) -> bool:
    """Whether Python's == and hash tell this value from the other plain ones."""
    if type(x) is tuple:
        return all(type(entry) is Fraction for entry in x)
    if type(x) is Pair:
        return is_plain(x.first) and is_plain(x.second)
    return type(x) in (Fraction, Point, bool)


def equal(x: Value, y: Value) -> bool:
    if type(x) is Fraction or isinstance(x, Real):
        return same(x, y)
    if type(x) is tuple:
        return every(lambda pair: same(*pair), zip(x, y, strict=True))
    if type(x) is Pair:
        return every(lambda pair: equal(*pair), [(x.first, y.first), (x.second, y.second)])
    if type(x) is Law:
        return _equal_laws(x, y)
    if type(x) in (bool, Point):
        return bool(x == y)
    if x is y:
        return True
    raise Undecided("functions cannot be compared here")


def _equal_laws(first: Law, second: Law) -> bool:
    atoms = (*first.atoms, *second.atoms)
    if all(is_plain(point) and type(weight) is Fraction for point, weight in atoms):
        return dict(first.atoms) == dict(second.atoms)

    def agree(at: Value) -> bool:
        first_mass, second_mass = (
            algebra.total(weight for point, weight in law.atoms if equal(point, at))
            for law in (first, second)
        )
        return same(first_mass, second_mass)

    def stray(at: Value, weight: Number, other: Law) -> bool:
        apart = all(attempt(equal, at, point) is False for point, _ in other.atoms)
        return apart and signs(weight)[0] > 0

    pairs = ((first, second), (second, first))
    if any(stray(*atom, other) for one, other in pairs for atom in one.atoms):
        return False
    return every(agree, (point for point, _ in atoms))
