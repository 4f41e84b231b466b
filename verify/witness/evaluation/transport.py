"""The transportation problem, solved exactly. Each answer is checked against its dual."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

from verify.kernel.errors import Undecided

Plan = dict[tuple[int, int], Fraction]


def transport(
    supply: Sequence[Fraction], demand: Sequence[Fraction], costs: Sequence[Sequence[Fraction]]
) -> tuple[Fraction, Plan]:
    """The least cost of moving the supply to the demand, and a plan that attains it."""
    mass = math.lcm(*(weight.denominator for weight in (*supply, *demand)))
    unit = math.lcm(*(cost.denominator for row in costs for cost in row))
    sent, needed = ([int(weight * mass) for weight in side] for side in (supply, demand))
    prices = [[cost.numerator * (unit // cost.denominator) for cost in row] for row in costs]
    if sum(sent) != sum(needed):
        raise Undecided("the masses differ")
    flow, u, v = _solve(sent, needed, prices)

    cost = sum(amount * prices[i][j] for j, into in enumerate(flow) for i, amount in into.items())
    dual = sum(a * b for a, b in zip((*u, *v), (*sent, *needed), strict=True))
    if not (
        cost == dual
        and all(u[i] + v[j] <= price for i, row in enumerate(prices) for j, price in enumerate(row))
        and all(amount > 0 for into in flow for amount in into.values())
        and [sum(into.values()) for into in flow] == needed
        and [sum(into.get(i, 0) for into in flow) for i in range(len(sent))] == sent
    ):
        raise Undecided("the transport plan is not shown to be optimal")
    plan = {(i, j): Fraction(a, mass) for j, into in enumerate(flow) for i, a in into.items()}
    return Fraction(cost, mass * unit), plan


def _solve(
    supply: list[int], demand: list[int], costs: list[list[int]]
) -> tuple[list[dict[int, int]], list[int], list[int]]:
    """Successive shortest paths. `flow[j][i]` goes from source i to sink j; u and v are duals."""
    sinks, wanted = range(len(demand)), list(demand)
    flow: list[dict[int, int]] = [{} for _ in sinks]
    u, v = [0] * len(supply), [min(row[j] for row in costs) for j in sinks]
    for source, left in enumerate(supply):
        while left:
            # Dijkstra's search, forwards along any edge and backwards along one with flow.
            frontier = {j: (costs[source][j] - u[source] - v[j], source) for j in sinks}
            reached: dict[int, tuple[int, int]] = {}
            rows = {source: (0, -1)}
            while True:
                j = min(frontier, key=frontier.__getitem__)
                length, _ = reached[j] = frontier.pop(j)
                if wanted[j]:
                    break
                for i in flow[j].keys() - rows.keys():
                    rows[i] = (length, j)
                    for k, best in frontier.items():
                        if (through := length + costs[i][k] - u[i] - v[k]) < best[0]:
                            frontier[k] = (through, i)
            for i, (distance, _) in rows.items():
                u[i] += length - distance
            for k, (distance, _) in reached.items():
                v[k] -= length - distance

            forwards, backwards = [(reached[j][1], j)], []
            while (i := forwards[-1][0]) != source:
                backwards.append((i, k := rows[i][1]))
                forwards.append((reached[k][1], k))
            amount = min(left, wanted[j], *(flow[k][i] for i, k in backwards))
            left, wanted[j] = left - amount, wanted[j] - amount
            for edges, change in ((forwards, amount), (backwards, -amount)):
                for i, k in edges:
                    flow[k][i] = flow[k].get(i, 0) + change
                    if not flow[k][i]:
                        del flow[k][i]
    return flow, u, v
