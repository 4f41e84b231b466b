"""Simple numbers p for which each of some inequalities, affine in p, follows from its premises.

One semidefinite programme holds them all. It prefers few and small numbers, which are then rounded
one at a time.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from verify.cones import Cone, minimise
from verify.deadline import Deadline
from verify.prove.sdp.algebra import Array

# A violation has the price 1. A number has the first when it is asked whether there is a solution,
# and the second when a sparse one is sought. A multiplier has the third.
TOKEN_PRICE, NUMBER_PRICE, MULTIPLIER_PRICE = 1e-7, 1e-4, 1e-9
# A violation below this is rounding error. A tight bound then leaves the numbers three digits.
TOLERANCE = 1e-6
# The numbers below one of these shares of the greatest are tried as 0 together.
NEGLIGIBLE = (0.03, 0.001)
# A direction in which all the matrices are this small is rounding error.
UNSEEN = 1e-11
BALANCING_ROUNDS, SPARSE_ROUNDS = 8, 2
DENOMINATORS = (1, 2, 4, 8, 3, 16, 6, 5, 32, 12, 10, 9, 64)
# A number this close to a fraction with such a denominator is likely to be that fraction.
CLOSE, SIMPLE = 2e-3, 4
# A choice is a poor one if the other numbers have to grow so many times to make up for it.
MAX_GROWTH = 2
MAX_TRIES = 7  # at rounding one number
ITERATIONS = 60


@dataclass(frozen=True)
class Implication:
    """Where the `bounds` are at least 0 and the `equations` are 0, so is goal[0] + Σ pᵢ·goal[i].

    Each is a symmetric matrix: first the Gram matrix of `size` vectors, then numbers on the
    diagonal. `vanishing` are combinations of the vectors that are 0.
    """

    goal: Array
    bounds: Array
    equations: Array
    vanishing: Array
    size: int

    def packed(self) -> tuple[Array, int]:
        """A column for each matrix, well scaled: the numbers, then the Gram matrix of a basis."""
        rows, n = np.concatenate([self.goal, self.bounds, self.equations]), self.size
        basis = linalg.null_space(self.vanishing) if len(self.vanishing) else np.eye(n)
        grams = basis.T @ rows[:, :n, :n] @ basis
        numbers = np.diagonal(rows, axis1=1, axis2=2)[:, n:]
        for _ in range(BALANCING_ROUNDS):
            scale = _inverse(np.sqrt((grams**2).sum(axis=(1, 2)) + (numbers**2).sum(axis=1)))
            numbers = numbers * _inverse(np.linalg.norm(numbers * scale[:, None], axis=0))
            # This drops the directions that nothing sees, such as a shift of all points.
            side_by_side = np.hstack([*(grams * scale[:, None, None])])
            axes, sizes, _ = np.linalg.svd(side_by_side, full_matrices=False)
            turn = axes[:, sizes > UNSEEN] / np.sqrt(sizes[sizes > UNSEEN])
            grams = turn.T @ grams @ turn
        i, j = np.tril_indices(grams.shape[1])
        flat = np.hstack([numbers, grams[:, i, j] * np.where(i == j, 1, np.sqrt(2))])
        lengths = np.linalg.norm(flat, axis=1)
        own = lengths[: len(self.goal)]
        lengths[: len(self.goal)] = max(own[0], np.quantile(own, 0.8)) or own.max()
        return (flat * _inverse(lengths)[:, None]).T, grams.shape[1]


def _inverse(sizes: Array) -> Array:
    return 1 / np.where(sizes > 1e-12, sizes, 1)


class _Programme:
    """Its unknowns are p, then the violation, then the multipliers of each implication."""

    def __init__(self, implications: Sequence[Implication], deadline: Deadline) -> None:
        self.deadline, count = deadline, len(implications[0].goal)
        goals, slack, premises, signed = [], [], [], []
        self.cones: list[Cone] = []
        for each in implications:
            columns, size = each.packed()
            i, j = np.tril_indices(size)
            numbers = len(columns) - len(i)
            goals.append(columns[:, :count])
            slack.append(np.concatenate([np.zeros(numbers), i == j]))
            premises.append(sparse.csc_matrix(columns[:, count:]))
            signed += [True] * len(each.bounds) + [False] * len(each.equations)
            self.cones += [("Zero", numbers), ("PSDTriangle", size)]
        self.goal = np.vstack(goals)
        self.rest = sparse.hstack([-np.concatenate(slack)[:, None], sparse.block_diag(premises)])
        is_signed = np.array([True, *signed])
        self.signs = -sparse.identity(len(is_signed), format="csr")[is_signed]
        self.prices = np.array([1, *(MULTIPLIER_PRICE * np.array(signed))])

    def solve(self, fixed: dict[int, Fraction], prices: Array) -> tuple[Array, float]:
        """The cheapest p with these entries, and its violation."""
        p = np.array([float(fixed.get(i, 0)) for i in range(len(prices))])
        free = [i for i in range(len(p)) if i not in fixed]
        if self.deadline.passed:
            return p, np.inf
        # Each free entry is the difference of two unknowns that are at least 0.
        own = self.goal[:, 1:][:, free]
        signs = sparse.block_diag([-sparse.identity(2 * len(free)), self.signs])
        matrix = sparse.vstack([sparse.hstack([np.hstack([-own, own]), self.rest]), signs])
        right = np.concatenate([self.goal @ [1, *p], np.zeros(signs.shape[0])])
        cost = np.concatenate([prices[free], prices[free], self.prices])
        cones: list[Cone] = [*self.cones, ("Nonnegative", signs.shape[0])]
        if (found := minimise(cost, matrix, right, cones, self.deadline, ITERATIONS)) is None:
            return p, np.inf
        x, count = found.x, len(free)
        p[free] = x[:count] - x[count : 2 * count]
        return p, max(x[2 * count], found.residual)


@dataclass(frozen=True, eq=False)
class _Solution:
    programme: _Programme
    prices: Array
    fixed: dict[int, Fraction]
    p: Array

    @property
    def free(self) -> list[int]:
        return [i for i in range(len(self.p)) if i not in self.fixed]

    def fixing(self, tries: Iterable[dict[int, Fraction]]) -> _Solution | None:
        """The first of these entries that leave a solution."""
        for fixed in (self.fixed | more for more in tries):
            p, violation = self.programme.solve(fixed, TOKEN_PRICE * self.prices)
            is_tame = not self.fixed or np.abs(p).sum() <= MAX_GROWTH * (np.abs(self.p).sum() + 1)
            if violation < TOLERANCE and is_tame:
                return replace(self, fixed=fixed, p=p)
        return None

    def without(self, masks: Iterable[NDArray[np.bool_]]) -> _Solution:
        tries = ({i: Fraction(0) for i in self.free if mask[i]} for mask in masks)
        return self.fixing(filter(None, tries)) or self

    def sparse(self) -> _Solution:
        """By least absolute values, reweighted."""
        share = np.ones(len(self.p))
        for _ in range(SPARSE_ROUNDS):
            p, _ = self.programme.solve(self.fixed, NUMBER_PRICE * self.prices / (share + 0.1))
            share = np.abs(p) / max(np.abs(p).max(), 1e-9)
        return self.without(share < least for least in NEGLIGIBLE)

    def rounded(self) -> list[Fraction] | None:
        if not self.free:
            return [self.fixed[i] for i in range(len(self.p))]
        at_once = {i: _around(self.p[i])[0] for i in self.free if _is_simple(self.p[i])}
        greatest = max(self.free, key=lambda i: abs(self.p[i]) * (1 + 9 * (i in at_once)))
        singly = [{greatest: value} for value in _around(self.p[greatest])]
        if not (rest := self.fixing([at_once] * (len(at_once) == len(self.free) > 1) + singly)):
            return None
        return rest.without([np.abs(rest.p) < NEGLIGIBLE[0] * np.abs(rest.p).max()]).rounded()


def simplest(
    implications: Sequence[Implication], ranks: Sequence[int], deadline: Deadline
) -> Iterator[list[Fraction]]:
    """A number of higher rank is used only if those of lower rank do not suffice.

    The sparsest solution comes first. It has the least room, and may hold at the samples alone.
    """
    rank, programme = np.array(ranks), _Programme(implications, deadline)
    if some := _Solution(programme, 1 + 0.3 * rank, {}, 0.0 * rank).fixing([{}]):
        plain = some.without(rank > most for most in sorted({*ranks}))
        first = (sparse := plain.sparse()).rounded()
        yield from [first] if first else []
        second = None if sparse is plain else plain.rounded()
        yield from [second] if second and second != first else []


def _is_simple(value: float) -> bool:
    return abs(_around(value)[0] - value) <= CLOSE


def _around(value: float) -> list[Fraction]:
    """Fractions on either side, the simplest first, unless a simple one all but equals it."""
    ends = (Fraction(end(value * d), d) for d in DENOMINATORS for end in (round, floor, ceil))
    every = [*dict.fromkeys(ends)]
    is_same = [each for each in every if abs(each - value) <= CLOSE]
    first = [each for each in is_same if each.denominator <= SIMPLE][:1]
    return [*dict.fromkeys([*first, *every[:MAX_TRIES], *is_same[:1]])]
