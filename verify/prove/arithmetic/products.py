"""Products of hypotheses and squares that might cancel the goal: a Positivstellensatz by LP.

All products up to some degree would be far too many. Instead each term of the goal asks for
products with the opposite term, whose other terms ask in their turn. Those that bring in the
fewest new monomials come first. Positive atoms may also divide, which cancels common factors.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from heapq import heappop, heappush
from itertools import count
from typing import TypeAlias

from flint import fmpq

from verify.deadline import Deadline
from verify.prove import simplex
from verify.prove.arithmetic import laurent, rows
from verify.prove.arithmetic.laurent import UNIT, Poly, degree, powers
from verify.prove.arithmetic.linear import Linear
from verify.prove.arithmetic.rows import Row
from verify.prove.simplex import Sign

# The prices that order the search. Only their proportions matter.
STEP_PRICE = 2  # any product but a hypothesis as it stands
NEW_MONOMIAL_PRICE = 1  # a term that nothing is yet known to cancel
FOLLOWING_PRICE = 3  # and for each of those, going on to ask for what cancels them
SIGNED_PRICE = 8  # asking for a term that its own sign supplies
DEGREE_PRICE = 1  # each atom in the multiplier
RAISING_PRICE = 2  # multiplying a row so that its constant term is the wanted one
FACTOR_PRICE = 3  # each hypothesis after the first
ASIDE_PRICE = 9  # starting from a hypothesis instead of the goal
# At most one longer row goes into a product: more would seldom cancel.
MAX_FACTOR_TERMS = 8
MAX_FACTORS = 4
# Rows may be looked at this many times for each product that is asked for.
LOOKS_PER_PRODUCT = 40

Want: TypeAlias = tuple[int, bool]  # a monomial, and whether it is to have a positive coefficient


class Products:
    """A growing linear programme. `focus` has a starting price for the rows that matter most."""

    def __init__(self, linear: Linear, focus: Mapping[Row, int], *, aside: bool = True) -> None:
        self.linear = linear
        self.chosen = [row for row in _distinct(linear.rows) if row.poly or row.sign]
        self._known = {monomial for row in self.chosen for monomial in row.poly}
        self._factors = [row for row in self.chosen if self._is_factor(row)]
        self._short = [
            row for row in self._factors if row.sign and len(row.poly) <= MAX_FACTOR_TERMS
        ]
        self._long = [r for r in self._factors if r.sign and len(r.poly) > MAX_FACTOR_TERMS]
        self._compound: dict[frozenset[tuple[Row, int]], Row] = {}
        self._invertible = set(linear.nonzero) | {
            atom for m in self._known for atom, exponent in powers(m).items() if exponent < 0
        }
        self._magnitude = cache(linear.magnitude)
        self._directions: dict[int, int | None] = {}
        self._queue: list[tuple[int, int, int, Want | tuple[Row, int]]] = []
        self._tickets = count()
        self._asked: set[tuple[Want, int]] = set()
        self._offered: dict[tuple[Row, int], int] = {}
        self._taken: set[tuple[Row, int]] = set()
        self._squares: set[tuple[int, fmpq]] = set()
        self._looks = 0
        for row in self.chosen:
            if aside and len(row.poly) > 1:
                self._ask_for(row.poly, row.sign, ASIDE_PRICE)
        for row, price in focus.items():
            self._ask_for(row.poly, row.sign, price)

    def refute(self, size: int, deadline: Deadline) -> Row | None:
        """An absurd row, if there is one among the `size` cheapest products."""
        before = len(self.chosen)
        while self._queue and len(self._taken) < size and self._looks < size * LOOKS_PER_PRODUCT:
            if deadline.passed:
                return None
            price, _, factors, (subject, detail) = heappop(self._queue)
            if isinstance(subject, Row):
                self._take(subject, detail, price)
            else:
                self._answer((subject, bool(detail)), factors, price)
        if len(self.chosen) == before:
            return None
        weights = simplex.conflict([(row.poly, row.sign) for row in self.chosen], deadline.left)
        if weights is None:
            return None
        return rows.combination([(weights[i], self.chosen[i]) for i in sorted(weights)])

    def _is_factor(self, row: Row) -> bool:
        """The sign of a monomial is in every multiplier already."""
        if len(row.poly) != 1 or row.sign is Sign.ZERO:
            return bool(row.poly)
        ((monomial, coefficient),) = row.poly.items()
        return self.linear.sign_of(monomial) != (1 if coefficient > 0 else -1, row.sign)

    def _ask_for(self, poly: Poly, sign: Sign, price: int) -> None:
        for monomial, coefficient in poly.items():
            for up in (True, False) if sign is Sign.ZERO else (coefficient < 0,):
                if ((monomial, up), 1) not in self._asked or price < ASIDE_PRICE:
                    relief = SIGNED_PRICE * (self._direction(monomial) == (2 * up - 1))
                    heappush(self._queue, (price + relief, next(self._tickets), 1, (monomial, up)))

    def _answer(self, want: Want, factors: int, price: int) -> None:
        """Offer the products of this many hypotheses that have the wanted term."""
        if (want, factors) in self._asked:
            return
        self._asked.add((want, factors))
        if factors < MAX_FACTORS:
            later = price + FACTOR_PRICE * factors + STEP_PRICE
            heappush(self._queue, (later, next(self._tickets), factors + 1, want))
        monomial, up = want
        if factors == 1:
            for row in self._factors:
                self._offer_multiples(row, monomial, up, price)
            for row, shift in self._completing_squares(monomial, up):
                self._offer(row, shift, price)
        else:
            for parts in self._splittings(monomial, factors, 0, self._short + self._long):
                key = frozenset((row, parts.count(row)) for row in parts)
                if key not in self._compound:
                    self._compound[key] = rows.product(parts)
                self._offer_multiples(self._compound[key], monomial, up, price, dividing=False)

    def _splittings(
        self, monomial: int, factors: int, start: int, among: Sequence[Row]
    ) -> Iterator[tuple[Row, ...]]:
        """Hypotheses that each supply a part of the monomial."""
        if not factors:
            yield ()
            return
        size = degree(monomial)
        for index in range(start, len(among) if size >= factors else 0):
            row = among[index]
            self._looks += 1
            for part in row.poly:
                if part and degree(monomial - part) + degree(part) == size:
                    for rest in self._splittings(
                        monomial - part,
                        factors - 1,
                        index if index < len(self._short) else 0,
                        self._short,
                    ):
                        yield (row, *rest)

    def _offer_multiples(
        self, row: Row, monomial: int, up: bool, price: int, *, dividing: bool = True
    ) -> None:
        self._looks += 1
        for own, coefficient in row.poly.items():
            shift = monomial - own
            if not dividing and degree(shift) + degree(own) != degree(monomial):
                continue
            if row.sign is Sign.ZERO:
                fits = all(k > 0 or a in self._invertible for a, k in powers(shift).items())
            else:
                fits = self._direction(shift) == (1 if up == (coefficient > 0) else -1)
            if fits:
                self._offer(row, shift, price + RAISING_PRICE * (not own))

    def _offer(self, row: Row, shift: int, price: int) -> None:
        if (row, shift) in self._taken:
            return
        self._looks += 1
        price += STEP_PRICE + DEGREE_PRICE * degree(shift) if shift else 1
        if price < self._offered.get((row, shift), price + 1):
            self._offered[row, shift] = price
            price += NEW_MONOMIAL_PRICE * self._loose_ends(row, shift)
            heappush(self._queue, (price, next(self._tickets), 0, (row, shift)))

    def _loose_ends(self, row: Row, shift: int) -> int:
        """The terms of a product that neither another row nor their own sign could cancel yet."""
        direction = self._direction(shift) if row.sign else None
        return sum(
            not direction or self._direction(own + shift) != (-direction if c > 0 else direction)
            for own, c in row.poly.items()
            if own + shift not in self._known
        )

    def _take(self, factor: Row, shift: int, price: int) -> None:
        if (factor, shift) in self._taken:
            return
        self._taken.add((factor, shift))
        if not shift:
            row = factor
        elif factor.sign is Sign.ZERO:
            row = rows.multiple(self.linear.algebra, {shift: UNIT}, factor)
        else:
            row = rows.product([self._magnitude(shift), factor])
        if shift or factor not in self._factors:
            self.chosen.append(row)
        price += FOLLOWING_PRICE * self._loose_ends(factor, shift)
        for monomial in row.poly:
            if monomial not in self._known:
                self._known.add(monomial)
                if self._direction(monomial) is not None:
                    self.chosen.append(self._magnitude(monomial))
        self._ask_for(row.poly, row.sign, price)

    def _completing_squares(self, monomial: int, up: bool) -> Iterator[tuple[Row, int]]:
        """Squares u·(1 - c·v)² with the wanted term in the middle, and with known ends."""
        for end in [m for m in self._known if m < monomial and 2 * monomial - m in self._known]:
            ratio = monomial - end
            below = sum(min(k, 0) * laurent.variable(a) for a, k in powers(ratio).items())
            shift = end + 2 * below
            if (direction := self._direction(shift)) is None:
                continue
            for size in self._proportions(end, monomial):
                c = size * direction * (1 if up else -1)
                if (ratio, c) not in self._squares:
                    self._squares.add((ratio, c))
                    base = {-below: UNIT, ratio - below: c}
                    yield rows.square(self.linear.algebra, base), shift

    def _proportions(self, end: int, middle: int) -> list[fmpq]:
        """1, and the coefficients that complete the square in some hypothesis."""
        found = {UNIT: None}
        for row in self._factors:
            if middle in row.poly:
                if end in row.poly:
                    found[abs(row.poly[middle] / (2 * row.poly[end]))] = None
                if 2 * middle - end in row.poly:
                    found[abs(2 * row.poly[2 * middle - end] / row.poly[middle])] = None
        return list(found)

    def _direction(self, monomial: int) -> int | None:
        """The sign of a monomial that may serve as a multiplier."""
        if monomial not in self._directions:
            found = self.linear.sign_of(monomial)
            allowed = all(k > 0 or a in self._invertible for a, k in powers(monomial).items())
            self._directions[monomial] = found[0] if found and allowed else None
        return self._directions[monomial]


def _distinct(candidates: Sequence[Row]) -> list[Row]:
    """Of rows that differ only by a factor and a constant term, the one that says most."""
    best: dict[object, tuple[tuple[fmpq, int], Row]] = {}
    for row in candidates:
        varying = {m: c for m, c in row.poly.items() if m}
        unit = abs(varying[max(varying)]) if varying else UNIT
        slack = row.poly.get(0, 0 * UNIT) / unit
        # The sign of a monomial stays, as it stands for the monomial in products.
        alone = row.sign is Sign.ZERO or len(varying) <= 1 >= len(row.poly)
        key = (
            row.sign is Sign.ZERO,
            alone and str(slack),
            *sorted((m, str(c / unit)) for m, c in varying.items()),
        )
        if key not in best or (slack, -row.sign) < best[key][0]:
            best[key] = (slack, -row.sign), row
    return [row for _, row in best.values()]
