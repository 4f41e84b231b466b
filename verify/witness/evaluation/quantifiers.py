"""∀, ∃, choice and suprema.

A finite range is enumerated. On an infinite one, ∀ is confirmed by evaluating its body at an
unknown and denied by a counterexample among a few probes; ∃ is the other way round.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

from verify.kernel.errors import Undecided
from verify.kernel.numbers import HALF, ONE, ZERO, at_most, is_exact, less, same
from verify.logic.sorts import BOOL, REAL, VEC, Sort
from verify.logic.terms import Var
from verify.witness.evaluation import classes, extremes, points, profiles
from verify.witness.evaluation.forms import Form, generators, greatest
from verify.witness.evaluation.regions import Region
from verify.witness.evaluation.scopes import Closure, Lookup, Scope, World
from verify.witness.evaluation.truth import attempt, every, some
from verify.witness.evaluation.values import FiniteSpace, Pair, Value

PROBES = (ZERO, ONE, -ONE, HALF, Fraction(3), Fraction(1, 1000), Fraction(1000), Fraction(-1000))
MAX_BORROWED_PROBES = 4  # values of other variables; nested quantifiers multiply the probes


class Range:
    """The points of a sort that lie in a region."""

    def __init__(self, scope: Scope, sort: Sort, region: Region) -> None:
        self.scope, self.sort, self.region = scope, scope.world.resolve(sort), region
        members = region.members
        self.members = _all_points(scope.world, self.sort) if members is None else members

    def cover(self) -> Iterator[Value]:
        """Values, with unknowns in them, that between them stand for every point.

        Use each value before asking for the next: its use may add exceptions to it.
        """
        if self.region.couplings is not None:
            yield self.region.couplings.generic
        elif self.sort == REAL:
            unknown = self.region.unknown()
            yield unknown.form
            yield from list(unknown.exceptions or ())
        else:
            yield from _generic(self.scope.world, self.sort)

    def probes(self, predicate: Value) -> Iterator[Value]:
        if self.region.couplings is not None:
            yield from self.region.couplings.probes(predicate)
        if self.sort == REAL:
            ends = [end for end in self.region.unknown().range if end is not None]
            yield from (*ends, *(end + step for end in ends for step in (ONE, -ONE)))
            yield from [sum(ends) * HALF] if len(ends) == 2 else []
        yield from _probes(self.scope.world, self.sort)
        yield from itertools.islice(_values_of(self.scope, self.sort), MAX_BORROWED_PROBES)

    def all(self, predicate: Value, answer: bool) -> bool:
        """Whether the predicate has this answer at every point of an infinite range."""
        seen = []

        def test(x: Value) -> bool:
            return bool(predicate(x) == answer)

        def confirmed(x: Value) -> bool:
            seen.append(x)
            return test(x)

        # Of the cover, only the exceptions are sure to be points: an unknown may stand for none.
        if attempt(every, confirmed, self.cover()):
            return True
        probes = itertools.chain(filter(is_exact, seen), self.probes(predicate))
        if any(attempt(test, x) is False for x in probes):
            return False
        raise Undecided(f"a quantifier ranges over infinitely many values of {self.sort}")


def forall(scope: Scope, sort: Sort, predicate: Value) -> bool:
    if isinstance(predicate, Closure) and predicate.term.variable not in predicate.term.body.free:
        return bool(predicate.scope.value(predicate.term.body))
    where = Range(scope, sort, Region.of_premises(predicate))
    if where.members is not None:
        return every(predicate, where.members)
    if sort == VEC and isinstance(predicate, Closure):
        for way in (extremes.at_corners, extremes.at_the_minimiser, extremes.by_tangents):
            if (answer := attempt(way, predicate)) is not None:
                return bool(answer)
    return where.all(predicate, True)


def exists(scope: Scope, sort: Sort, predicate: Value) -> bool:
    where = Range(scope, sort, Region.of(predicate))
    if where.members is not None:
        return some(predicate, where.members)
    return not where.all(predicate, False)


def choose(scope: Scope, sort: Sort, predicate: Value) -> Value:
    found = list(filter(predicate, Range(scope, sort, Region.of(predicate)).members or ()))
    if not found or not all(points.equal(found[0], other) for other in found[1:]):
        raise Undecided("a choice is only known where there is just one")
    return found[0]


def sup(scope: Scope, sort: Sort, predicate: Value, function: Value) -> Value:
    where = Range(scope, sort, Region.of(predicate))
    if where.members is not None:
        values = [function(x) for x in where.members if predicate(x)]
    elif where.region.couplings is not None:
        return where.region.couplings.sup(predicate, function)
    else:
        top = attempt(_maximiser, function)
        if top is not None and attempt(predicate, top):
            return function(top)
        keys = [key for key, _ in function.entries] if isinstance(function, Lookup) else []
        inside = (x for x in (*keys, *where.probes(predicate)) if attempt(predicate, x))
        values = [value for x in inside if (value := attempt(function, x)) is not None]
    if not values:
        raise Undecided("no point of the set is known")
    best = reduce(profiles.maximum, values)

    def below(x: Value) -> bool:
        return attempt(predicate, x) is False or at_most(function(x), best)

    if where.members is None and not every(below, where.cover()):
        raise Undecided("the supremum is not attained at a known point")
    return best


def has_sup(scope: Scope, sort: Sort, predicate: Value, function: Value) -> bool:
    if not exists(scope, sort, predicate):
        return False
    where = Range(scope, sort, Region.of(predicate))
    if where.members is None and not attempt(_bounded_above, where, function):
        sup(scope, sort, predicate, function)
    return True


def bounded(scope: Scope, sort: Sort, function: Value) -> bool:
    where = Range(scope, sort, Region())
    if where.members is not None or isinstance(function, Lookup):
        return True
    for x in where.cover():
        for entry in points.coordinates(function(x)):
            if greatest(entry) is None or greatest(-entry) is None:
                return _unbounded_polynomial(entry, x)
    return True


def complete(scope: Scope, sort: Sort, predicate: Value, d: Value) -> bool:
    """A finite metric space is complete, and so is a closed set under the usual distance."""
    where = Range(scope, sort, Region.of(predicate))
    if where.members is None:
        classes.convex_set(predicate)
        x, y = (scope.world.unknown(sort)[1] for _ in range(2))
        if not attempt(same, d(x)(y), points.distance(x, y)):
            raise Undecided("the distance is not the usual one")
        return True

    def is_metric(triple: tuple[Value, ...]) -> bool:
        x, y, z = triple
        if points.equal(x, y):
            return same(d(x)(y), ZERO)
        apart = less(ZERO, d(x)(y)) and same(d(x)(y), d(y)(x))
        return apart and (points.equal(y, z) or at_most(d(x)(z), d(x)(y) + d(y)(z)))

    members = list(filter(predicate, where.members))
    return bool(members) and every(is_metric, itertools.product(members, repeat=3))


def _unbounded_polynomial(entry: Form, x: Value) -> bool:
    own = generators(*points.coordinates(x))
    if all(g in own for g in generators(entry)) and all(map(is_exact, entry.terms.values())):
        return False
    raise Undecided("the formula does not show whether the function is bounded")


def _bounded_above(where: Range, function: Value) -> bool:
    return all(greatest(function(x)) is not None for x in where.cover())


def _maximiser(function: Value) -> Value:
    if not isinstance(function, Closure):
        raise Undecided("the function has no formula")
    return function.shape.with_result(-function.shape.result).minimiser


def _all_points(world: World, sort: Sort) -> list[Value] | None:
    if sort.kind == "Pair":
        first, second = (_all_points(world, part) for part in sort.parts)
        return None if first is None or second is None else _pairs(first, second)
    if isinstance(space := world.spaces.get(sort), FiniteSpace):
        return list(space.points)
    return [False, True] if sort == BOOL else None


def _generic(world: World, sort: Sort) -> list[Value]:
    if sort in (REAL, VEC):
        return [world.unknown(sort)[1]]
    if sort.kind == "Pair" and sort.is_metric and all(_is_known(world, sort)):
        return _pairs(*(_generic(world, part) for part in sort.parts))
    # A variable with this value is undecided wherever it is used.
    return _all_points(world, sort) or [Undecided(f"an arbitrary {sort} cannot be evaluated")]


def _is_known(world: World, sort: Sort) -> Iterator[bool]:
    return (part == VEC or part in world.spaces for part in sort.variables())


def _probes(world: World, sort: Sort) -> list[Value]:
    if sort == VEC:
        return [(a, *(a * a * HALF,) * (world.dimension - 1)) for a in PROBES]
    if sort.kind == "Pair":
        return _pairs(*(_probes(world, part)[:3] for part in sort.parts))
    return list(PROBES) if sort == REAL else _all_points(world, sort) or []


def _pairs(firsts: list[Value], seconds: list[Value]) -> list[Value]:
    return [Pair(first, second) for first in firsts for second in seconds]


def _values_of(scope: Scope | None, sort: Sort) -> Iterator[Value]:
    while scope is not None:
        for term, value in list(scope.memo.items()):
            if isinstance(term, Var) and scope.world.resolve(term.sort) == sort:
                yield from () if isinstance(value, Undecided) else [value]
        scope = scope.parent
