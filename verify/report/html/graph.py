"""The dependency graph: which results each checked proof uses, laid out in layers."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter

from verify.outcomes.results import Outcome, Run
from verify.report.html.marks import Mark, mark, name

# In pixels. The labels are set in a monospaced font, so their widths are known.
WIDTH, MARGIN, HEIGHT, LETTER, PADDING = 1100, 8, 24, 6.7, 30
GAP, ROW_GAP, LAYER_GAP, CORNER, TIP = 8, 12, 34, 7, 5
LONGEST_LABEL = 32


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

    @property
    def curve(self) -> str:
        top, bottom = self.user.y + HEIGHT, self.used.y
        start, end, middle = self.user.x, self.used.x, (top + bottom) // 2
        return f"M{start} {top}C{start} {middle} {end} {middle} {end} {bottom - TIP}"


@dataclass(frozen=True)
class Graph:
    """`apart` is the height at which the nodes with no edge begin, if there are both kinds."""

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    height: int
    apart: int | None
    width: int = WIDTH


def direct_uses(run: Run) -> dict[str, list[str]]:
    """For each entry, those of the run that its checked proof uses."""
    ids = {outcome.id for outcome in run.outcomes}
    return {
        o.id: [o.same_as] if o.same_as in ids else [id for id in o.standing.depends_on if id in ids]
        for o in run.outcomes
    }


def beneath(id: str, uses: Mapping[str, Sequence[str]], stop_at: Container[str] = ()) -> list[str]:
    """All that an entry rests on, but nothing that is only reached through `stop_at`."""
    found = list(dict.fromkeys(uses[id]))
    for used in found:
        found += [] if used in stop_at else [other for other in uses[used] if other not in found]
    return found


def graph(run: Run, shown: Sequence[Outcome]) -> Graph:
    """An edge passes through a result's own steps. A step that another borrows is a node."""
    uses = direct_uses(run)
    owners = {outcome.id: outcome.result or outcome.id for outcome in run.outcomes}
    needed = {id for o in shown for id in (o.id, *beneath(o.id, uses))}
    borrowed = (used for id in needed for used in uses[id] if owners[used] != owners[id])
    ids = frozenset((*borrowed, *(outcome.id for outcome in shown)))
    by_id = {outcome.id: outcome for outcome in run.outcomes if outcome.id in ids}
    below = {id: [used for used in beneath(id, uses, ids) if used in ids] for id in by_id}
    implied = {id: {far for near in below[id] for far in beneath(near, below)} for id in below}
    below = {id: [used for used in below[id] if used not in implied[id]] for id in below}
    used = {id for others in below.values() for id in others}
    linked = [id for id in by_id if below[id] or id in used]
    any_result = any(outcome.kind == "result" for outcome in shown)
    alone = [o for o in shown if o.id not in linked and (o.kind == "result" or not any_result)]

    nodes: dict[str, Node] = {}
    y = MARGIN

    def place(outcomes: Sequence[Outcome], *, spread: bool) -> None:
        nonlocal y
        for row in _rows(outcomes):
            nodes.update((node.id, node) for node in _placed(row, y, spread=spread))
            y += HEIGHT + ROW_GAP
        y += LAYER_GAP - ROW_GAP

    def under_its_users(id: str) -> float:
        xs = [node.x for user, node in nodes.items() if id in below[user]]
        return sum(xs) / len(xs) if xs else WIDTH

    for layer in _layers({id: below[id] for id in linked}):
        place([by_id[id] for id in sorted(layer, key=under_its_users)], spread=True)
    apart = y if linked and alone else None
    if alone:
        y += MARGIN if linked else 0
        place(alone, spread=False)
    edges = (Edge(nodes[id], nodes[other]) for id in linked for other in below[id])
    return Graph(tuple(nodes.values()), tuple(edges), y - LAYER_GAP + MARGIN, apart)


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


def _label(outcome: Outcome) -> str:
    whole = name(outcome)
    return whole if len(whole) <= LONGEST_LABEL else whole[: LONGEST_LABEL - 1] + "…"


def _width(outcome: Outcome) -> int:
    return round(LETTER * len(_label(outcome))) + PADDING


def _rows(outcomes: Sequence[Outcome]) -> Iterator[list[Outcome]]:
    row: list[Outcome] = []
    for outcome in outcomes:
        if sum(_width(other) + GAP for other in (*row, outcome)) > WIDTH - 2 * MARGIN:
            yield row
            row = []
        row.append(outcome)
    yield row


def _placed(row: Sequence[Outcome], y: int, *, spread: bool) -> Iterator[Node]:
    widths = list(map(_width, row))
    gap = (WIDTH - sum(widths)) // (len(row) + 1) if spread else GAP
    left = gap
    for outcome, width in zip(row, widths, strict=True):
        yield Node(outcome.id, _label(outcome), mark(outcome), left + width // 2, y, width)
        left += width + gap
