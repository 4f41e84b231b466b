"""Norms and distances."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations, product

from verify.kernel.facts import reals
from verify.kernel.normal import normal
from verify.logic.sorts import VEC
from verify.logic.terms import Num, Op, Term, conjuncts, is_op, subterms
from verify.prove.arithmetic import laurent
from verify.prove.arithmetic.laurent import ONE, Poly, Unliftable, Vector
from verify.prove.atoms.hints import Hint, at
from verify.prove.atoms.inventory import MAX_RELATED, Inventory

# The triangle inequality is stated for a vector that is a combination of at most this many others.
MAX_SIDES = 4


def _basics(inventory: Inventory) -> Iterator[Hint]:
    for atom in inventory.named("norm"):
        yield from at("reals.length", *atom.args)
    for atom in inventory.named("dist"):
        yield from at(reals.metric, *atom.args)


def _laws(inventory: Inventory) -> Iterator[Hint]:
    vectors = [atom.args[0] for atom in inventory.named("norm", 0)[:MAX_RELATED]]
    for w, parts in _combinations(inventory, vectors):
        yield from _triangle(w, parts)
    for term in subterms(*inventory.formulas, under_binders=False):
        sides = term.args if is_op(term, "dot") and term.args[0] is not term.args[1] else ()
        if any(_same_atoms(inventory, side, v) for side in sides for v in vectors):
            yield from at("reals.cauchy_schwarz", *sides)
    yield from _detours(inventory)


def _detours(inventory: Inventory) -> Iterator[Hint]:
    """The triangle inequality of a metric. Among few points, one leg may be a new distance."""
    distances = [atom.args for atom in inventory.named("dist", 0)[: 2 * MAX_RELATED]]
    linked = {frozenset(ends) for ends in distances}
    points = dict.fromkeys(point for ends in distances for point in ends)
    needed = 1 if len(points) <= MAX_SIDES + 1 else 2
    for (x, z), y in product(distances, points):
        legs = {frozenset((x, y)), frozenset((y, z))}
        if y is not x and y is not z and len(legs & linked) >= needed:
            yield from at(reals.triangle, x, y, z)


def _bounds(inventory: Inventory) -> Iterator[Hint]:
    for first, second in inventory.pairs("norm"):
        yield from at("reals.cauchy_schwarz", *first.args, *second.args)
        yield from at("reals.length_order", *first.args, *second.args)


def _triangle(w: Term, parts: Sequence[tuple[Term, Term]]) -> Iterator[Hint]:
    """For w = Σ factor·vector."""
    (s, u), *others = parts
    if not others:
        yield from at("reals.scaled_length", w, s, _size(s), u)
        return
    t, v = others[0]
    if len(others) > 1:
        t, v = Num(1), normal(reduce(Term.__add__, [factor * vector for factor, vector in others]))
        yield from _triangle(v, others)
    yield from at("reals.triangle", w, s, _size(s), u, t, _size(t), v)


def _size(factor: Term) -> Term:
    return Num(abs(factor.value)) if isinstance(factor, Num) else abs(factor)


def _same_atoms(inventory: Inventory, u: Term, v: Term) -> bool:
    try:
        return inventory.algebra.vector(u).keys() == inventory.algebra.vector(v).keys()
    except Unliftable:
        return False


def _combinations(
    inventory: Inventory, vectors: Sequence[Term]
) -> Iterator[tuple[Term, list[tuple[Term, Term]]]]:
    """Each vector as a combination of as few others as can be, given the stated equations."""
    algebra = inventory.algebra
    stated = [part for formula in inventory.formulas[1:] for part in conjuncts(formula)]
    gaps = [e.args[0] - e.args[1] for e in stated if is_op(e, "eq") and e.args[0].sort == VEC]
    try:
        zeros = _echelon([algebra.vector(gap) for gap in gaps], [])
        # Each vector is tagged with its own norm, which records how it is combined.
        tagged = {v: _reduced({**algebra.vector(v), Op("norm", v): ONE}, zeros) for v in vectors}
        for w in vectors:
            used: list[set[Term]] = []
            others = [v for v in vectors if v is not w]
            for count in range(MAX_SIDES + 1):
                for chosen in combinations(others, count):
                    if any(smaller <= set(chosen) for smaller in used):
                        continue
                    rest = _reduced(tagged[w], _echelon([tagged[v] for v in chosen], []))
                    if all(key.sort != VEC for key in rest):
                        used.append(set(chosen))
                        factors = [laurent.scaled(rest.get(Op("norm", v), {}), -1) for v in chosen]
                        parts = list(zip(map(algebra.term, factors), chosen, strict=True))
                        yield w, parts or [(Num(0), w)]
    except Unliftable:
        return


def _echelon(
    vectors: Sequence[Vector], basis: list[tuple[Term, Vector]]
) -> list[tuple[Term, Vector]]:
    """Pivots, each with a vector that has it once. Only single terms are divided by."""
    for vector in vectors:
        rest = _reduced(vector, basis)
        pivots = [key for key, c in rest.items() if key.sort == VEC and len(c) == 1]
        if pivots:
            pivot = min(pivots, key=lambda key: laurent.degree(*rest[key]))
            inverse = laurent.raised(rest[pivot], -1)
            basis.append((pivot, {key: laurent.times(inverse, c) for key, c in rest.items()}))
    return basis


def _reduced(vector: Vector, basis: Sequence[tuple[Term, Vector]]) -> Vector:
    for pivot, row in basis:
        if pivot in vector:
            factor: Poly = vector[pivot]
            changed = {
                k: laurent.minus(vector.get(k, {}), laurent.times(factor, c))
                for k, c in row.items()
            }
            vector = {key: c for key, c in (vector | changed).items() if c}
    return vector


RULES = (_basics, _laws, _bounds)
