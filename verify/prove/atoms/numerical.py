"""Rational bounds on exp, log and powers at numerical points, which the mpmath oracle confirms."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor

from verify.kernel import theorem as kernel
from verify.kernel.oracles import mpmath as oracle
from verify.logic.terms import Num, Op, Term
from verify.models.rationals import as_fraction
from verify.prove.arithmetic.linear import Linear
from verify.prove.atoms.hints import Hint, at
from verify.prove.atoms.inventory import Inventory

# Significant digits: few for a proof that reads well, and many if those do not serve.
ROUGH, FINE = 5, 24
# Beyond this a value has too many digits for a linear programme, and so has its inverse.
LARGEST = Fraction(10**300)
# Points are taken from this range, with the least of these denominators that gives a new one.
LARGEST_POINT = Fraction(64)
DENOMINATORS = (10, 100, 1000)


def enclosure(atom: Term, digits: int = ROUGH) -> Iterator[Hint]:
    """For a term without variables."""
    if (ends := _bounds(atom, digits)) is not None:
        formula = (Num(ends[0]) <= atom) & (atom <= Num(ends[1]))
        yield Hint(formula, lambda: kernel.consult("mpmath", formula))


def refinements(
    inventory: Inventory, linear: Linear, points: dict[Term, list[Fraction]]
) -> Iterator[Hint]:
    """The tangent near the point of the linear programme, and the chords to earlier `points`."""
    for head, near, chord in (
        ("exp", "exponentials.exp_near", "exponentials.exp_chord"),
        ("log", "exponentials.log_near", "exponentials.log_chord"),
    ):
        for atom in inventory.named(head, 0):
            if not atom.free or (poly := inventory.poly(atom.args[0])) is None:
                continue
            value = max(-LARGEST_POINT, min(as_fraction(linear.value(poly)), LARGEST_POINT))
            earlier = points.setdefault(atom, [])
            candidates = [value.limit_denominator(limit) for limit in DENOMINATORS]
            if head == "log":
                candidates = [
                    c if c > 0 else min(earlier, default=Fraction(2)) / 2 for c in candidates
                ]
            if (point := next((c for c in candidates if c not in earlier), None)) is None:
                continue
            ends = {c: _bounds(Op(head, Num(c)), ROUGH) for c in (point, *earlier)}
            known = {c: bounds for c, bounds in ends.items() if bounds is not None}
            yield from enclosure(Op(head, Num(point)))
            yield from at(near, *atom.args, point, *known[point])
            below = max((c for c in earlier if c < point), default=point)
            above = min((c for c in earlier if c > point), default=point)
            side = 1 if head == "exp" else 0
            for c, d in ((below, point), (point, above)):
                yield from (
                    at(chord, *atom.args, c, d, known[c][side], known[d][side]) if c < d else ()
                )
            earlier.append(point)


def _bounds(term: Term, digits: int) -> tuple[Fraction, Fraction] | None:
    try:
        low, high = oracle.enclosure(term)
    except ArithmeticError:
        return None
    size = max(abs(low), abs(high))
    if size and not 1 / LARGEST < size < LARGEST:
        return None
    step = Fraction(10) ** (len(str(size.numerator)) - len(str(size.denominator)) - digits)
    return floor(low / step) * step, ceil(high / step) * step
