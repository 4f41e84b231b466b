"""A dependency graph in layers. An arrow has a lane in each layer that it passes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from statistics import fmean
from typing import TypeAlias

from verify.outcomes.results import Outcome, Run
from verify.outcomes.wording import cited_as
from verify.report.errata import Uses, beneath
from verify.report.html.marks import Mark, mark

# In pixels. The labels are set in a monospaced font, so their widths are known.
WIDTH, MARGIN, HEIGHT, LETTER, PADDING = 1100, 8, 24, 6.7, 30
GAP, ROW_GAP, LAYER_GAP, CORNER, TIP = 8, 12, 40, 7, 5
LONGEST_LABEL = 28
SWEEPS = 4  # of the layers, down and up again, to put each node near its neighbours

# A node's id, or the lane that the arrows to a node share in a layer above it.
Slot: TypeAlias = str | tuple[str]


@dataclass(frozen=True)
class Node:
    """`x` is its centre and `y` its top."""

    id: str
    label: str
    mark: Mark
    x: int
    y: int
    width: int

    @property
    def outline(self) -> str:
        """An SVG path."""
        w, h, c = self.width, HEIGHT, CORNER
        left, r = self.x - w // 2, h // 2
        return {
            "box": f"M{left} {self.y}h{w}v{h}h{-w}z",
            "pill": f"M{left + r} {self.y}h{w - h}a{r} {r} 0 0 1 0 {h}h{h - w}"
            f"a{r} {r} 0 0 1 0 {-h}z",
            "hexagon": f"M{left + c} {self.y}h{w - 2 * c}l{c} {r}l{-c} {r}h{2 * c - w}l{-c} {-r}z",
            "slant": f"M{left + c} {self.y}h{w - c}l{-c} {h}h{c - w}z",
        }[self.mark.shape]


@dataclass(frozen=True)
class Edge:
    user: Node
    used: Node
    lanes: tuple[tuple[int, int], ...]  # the x and the top of each, downwards

    @property
    def curve(self) -> str:
        """It bends only between the layers."""
        x, y = self.user.x, self.user.y + HEIGHT
        path = f"M{x} {y}"
        for lane, top in self.lanes:
            path += f"C{x} {(y + top) // 2} {lane} {(y + top) // 2} {lane} {top}v{HEIGHT}"
            x, y = lane, top + HEIGHT
        end, middle = self.used.x, (y + self.used.y) // 2
        return f"{path}C{x} {middle} {end} {middle} {end} {self.used.y - TIP}"


@dataclass(frozen=True)
class Graph:
    """`apart` is the height at which the nodes with no edge begin, if there are both kinds."""

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    height: int
    apart: int | None
    width: int


def graph(run: Run, shown: Sequence[Outcome], uses: Uses, in_steps: Mapping[str, int]) -> Graph:
    """`in_steps` counts the errors among the steps of each result."""
    below = _direct(run, shown, uses)
    used = {id for others in below.values() for id in others}
    linked = {id: below[id] for id in below if below[id] or id in used}
    any_result = any(outcome.kind == "result" for outcome in shown)
    alone = [o.id for o in shown if o.id not in linked and (o.kind == "result" or not any_result)]
    labels = {id: _label(run, id, in_steps.get(id, 0)) for id in below}

    def size(slot: Slot) -> int:
        return round(LETTER * len(labels[slot])) + PADDING if isinstance(slot, str) else 0

    layers = _ordered(_layers(linked), linked)
    width = max([WIDTH, *(sum(size(slot) + GAP for slot in layer) + GAP for layer in layers)])
    nodes, lanes, y = dict[str, Node](), dict[Slot, list[tuple[int, int]]](), MARGIN

    def place(row: Sequence[Slot], gap: float) -> None:
        left = gap
        for slot in row:
            x = round(left + size(slot) / 2)
            if isinstance(slot, str):
                nodes[slot] = Node(slot, labels[slot], mark(run[slot]), x, y, size(slot))
            else:
                lanes.setdefault(slot, []).append((x, y))
            left += size(slot) + gap

    for layer in layers:
        place(layer, (width - sum(map(size, layer))) / (len(layer) + 1))
        y += HEIGHT + LAYER_GAP
    apart = y if linked and alone else None
    y += MARGIN if apart else 0
    for row in _rows(alone, size, width):
        place(row, GAP)
        y += HEIGHT + ROW_GAP
    pairs = ((id, other) for id in linked for other in linked[id])
    edges = tuple(
        Edge(
            nodes[a], nodes[b], tuple(lane for lane in lanes.get((b,), ()) if lane[1] > nodes[a].y)
        )
        for a, b in pairs
    )
    height = max((node.y + HEIGHT for node in nodes.values()), default=0) + MARGIN
    return Graph(tuple(nodes.values()), edges, height, apart, width)


def _direct(run: Run, shown: Sequence[Outcome], uses: Uses) -> dict[str, list[str]]:
    """What each node uses, through its own steps, without the arrows that others imply.

    A step that another result borrows is a node. An arrow that would close a circle is left out.
    """
    owners = {outcome.id: outcome.result or outcome.id for outcome in run.outcomes}
    needed = {id for o in shown for id in (o.id, *beneath(o.id, uses))}
    borrowed = (used for id in needed for used in uses[id] if owners[used] != owners[id])
    ids = frozenset((*borrowed, *(outcome.id for outcome in shown)))
    below: dict[str, list[str]] = {o.id: [] for o in run.outcomes if o.id in ids}
    for id in below:
        for used in beneath(id, uses, ids):
            if used in ids and used != id and id not in beneath(used, below):
                below[id].append(used)
    implied = {id: {far for near in below[id] for far in beneath(near, below)} for id in below}
    return {id: [used for used in below[id] if used not in implied[id]] for id in below}


def _ordered(layers: Sequence[Sequence[str]], below: Uses) -> list[list[Slot]]:
    """With the lanes, and each slot near the mean place of its neighbours."""
    depth = {id: k for k, layer in enumerate(layers) for id in layer}
    slots: list[list[Slot]] = [list(layer) for layer in layers]
    links: list[list[tuple[Slot, Slot]]] = [[] for _ in layers]  # from each layer to the next
    for user in below:
        for used in below[user]:
            previous: Slot = user
            for k in range(depth[user] + 1, depth[used]):
                slots[k] += [] if (used,) in slots[k] else [(used,)]
                links[k - 1].append((previous, (used,)))
                previous = (used,)
            links[depth[used] - 1].append((previous, used))

    def align(k: int, fixed: int, pairs: Sequence[tuple[Slot, Slot]]) -> None:
        there, here = (
            {s: (n + 0.5) / len(slots[j]) for n, s in enumerate(slots[j])} for j in (fixed, k)
        )
        pulls: dict[Slot, list[float]] = {}
        for other, slot in pairs:
            pulls.setdefault(slot, []).append(there[other])
        slots[k].sort(key=lambda slot: fmean(pulls.get(slot, [here[slot]])))

    for _ in range(SWEEPS):
        for k in reversed(range(len(slots) - 1)):
            align(k, k + 1, [(lower, upper) for upper, lower in links[k]])
        for k in range(1, len(slots)):
            align(k, k - 1, links[k - 1])
    return slots


def _layers(below: Mapping[str, Sequence[str]]) -> list[list[str]]:
    """From the top. A node lies just under its lowest user, or just over what it uses."""
    order = list(TopologicalSorter(below).static_order())
    heights: dict[str, int] = {}
    for id in order:
        heights[id] = 1 + max((heights[used] for used in below[id]), default=-1)
    for id in reversed(order):
        above = [heights[user] - 1 for user in below if id in below[user]]
        heights[id] = min(above, default=heights[id])
    levels = sorted(set(heights.values()), reverse=True)
    return [[id for id in below if heights[id] == level] for level in levels]


def _label(run: Run, id: str, errors: int) -> str:
    whole = cited_as(run, id).strip("“”")
    label = whole if len(whole) <= LONGEST_LABEL else whole[: LONGEST_LABEL - 1] + "…"
    return f"{label} !{errors}" if errors else label


def _rows(ids: Sequence[str], size: Callable[[str], int], width: int) -> Iterator[list[str]]:
    row: list[str] = []
    for id in ids:
        if sum(size(other) + GAP for other in (*row, id)) > width - 2 * MARGIN:
            yield row
            row = []
        row.append(id)
    yield row
