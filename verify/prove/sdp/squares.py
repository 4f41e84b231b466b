"""Write a symmetric matrix of polynomials as a sum of weighted squares, exactly."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from verify.prove.sdp.algebra import Form, Poly, common_factor, complexity, primitive
from verify.prove.sdp.region import Region

# The upper triangle of a symmetric matrix.
Upper: TypeAlias = dict[tuple[int, int], Poly]


@dataclass(frozen=True, eq=False)
class WeightedSquare:
    """above/below · (Σ combination[i]·basis[i])². The weight's sign is yet to be shown."""

    above: Poly
    below: Poly
    combination: Form


def decomposed(upper: Upper, region: Region) -> list[WeightedSquare] | None:
    """LDLᵀ without fractions. None if a row has a zero diagonal entry and is not zero."""
    squares: list[WeightedSquare] = []
    above = below = region.ring.constant(1)  # what is left is the matrix times above/below
    upper = _simplified(upper, region)
    while upper:
        rows: dict[int, Form] = {i: {} for i, j in upper if i == j}
        for (i, j), entry in upper.items():
            if i not in rows or j not in rows:
                return None
            rows[i][j] = rows[j][i] = entry
        index, row = _pivot(rows, region)
        # Among roots of numbers, the digits of the entries would otherwise double at each pivot.
        if not row[index].is_constant() and (unit := region.radicals.inverse(rows[index][index])):
            row = {j: region.simplify(entry * unit) for j, entry in sorted(rows[index].items())}
        lead, common = row[index], rows[index][index] / row[index]
        squares.append(WeightedSquare(*_reduced(above * common, below * lead), row))
        upper = {at: e for at, e in upper.items() if index not in at}
        if not lead.is_one():
            upper = {at: entry * lead for at, entry in upper.items()}
        others = sorted(row.keys() - {index})
        for position, i in enumerate(others):
            for j in others[position:]:
                change = rows[index][i] * row[j]
                upper[i, j] = upper[i, j] - change if (i, j) in upper else -change
        upper = _simplified(upper, region)
        shared = common_factor(upper.values(), region.ring) if upper else lead
        if not shared.is_one():
            upper = {at: entry / shared for at, entry in upper.items()}
        above, below = _reduced(above * shared, below * lead)
    return squares


def _simplified(upper: Upper, region: Region) -> Upper:
    entries = ((at, region.simplify(entry)) for at, entry in upper.items())
    return {at: entry for at, entry in entries if not entry.is_zero()}


def _pivot(rows: dict[int, Form], region: Region) -> tuple[int, Form]:
    """The simplest row whose square needs no divisor that may vanish, with a monic pivot."""
    order = sorted(rows, key=lambda i: (complexity(rows[i][i]), len(rows[i]), i))
    if not rows[order[0]][order[0]].is_constant():
        leads = {index: primitive(rows[index])[index] for index in order}
        order.sort(key=lambda index: complexity(leads[index]))
        order = [next((index for index in order if region.never_zero(leads[index])), order[0])]
    index = order[0]
    row = primitive(rows[index])
    size = row[index].leading_coefficient()
    return index, {j: entry / size for j, entry in sorted(row.items())}


def _reduced(above: Poly, below: Poly) -> tuple[Poly, Poly]:
    common = above.gcd(below) * below.leading_coefficient()
    return above / common, below / common
