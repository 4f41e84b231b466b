"""A witness for an algorithm as a run: a row for each step, and the bound as the steps go on."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from verify.kernel.errors import KernelError
from verify.kernel.numbers import enclose
from verify.logic.claims import Claim
from verify.logic.programs import program_of
from verify.logic.terms import Term, Var, is_op
from verify.notation.showing import show
from verify.outcomes.plots import Plot, Series
from verify.witness.evaluation import Evaluator, Undecided, Witness, examine
from verify.witness.unrolling import at_sizes_of, sizes

MAX_ROWS = 64
# As `witness/steps.py` names an element: x[3], g[0, 1], or g[0] after 2.1 in a tree of draws.
_ELEMENT = re.compile(
    r"(?P<name>[^\[]+)\[(?P<step>-?\d+)(?P<rest>[^\]]*)\](?: after (?P<node>.*))?"
)


def table(claim: Claim, witness: Witness) -> tuple[tuple[str, ...], ...]:
    """The headings, then the rows. A branch lists which outcome each draw so far has had."""
    written = at_sizes_of(claim, witness.values)
    evaluator = Evaluator(witness)
    examine(written, evaluator)
    cells: dict[tuple[int, str], dict[str, str]] = {}
    own = [(variable.name, variable) for variable in written.variables]
    for name, term in (*own, *written.lets):
        found = _ELEMENT.fullmatch(name)
        if (
            found
            and term.sort.kind != "Fun"
            and not name.startswith(("mean of", "noise of", "odds of"))
        ):
            with suppress(Undecided):
                value = show(evaluator.value(term), witness.dimension)
                row = cells.setdefault((int(found["step"]), found["node"] or ""), {})
                row[f"{found['name']}[k{found['rest']}]"] = value
    columns = [*dict.fromkeys(column for row in cells.values() for column in row)]
    is_tree = any(node for _, node in cells)
    places = sorted(cells, key=lambda place: (place[0], len(place[1]), place[1]))
    rows = [
        (str(step), *[node] * is_tree, *(cells[step, node].get(column, "") for column in columns))
        for step, node in places[:MAX_ROWS]
    ]
    more = [("…",) * len(rows[0])] if len(places) > MAX_ROWS else []
    return (("k", *["branch"] * is_tree, *columns), *rows, *more) if rows else ()


def plot(claim: Claim, witness: Witness) -> Plot | None:
    """Both sides of the claim for each number of steps up to the witness's."""
    program = program_of(claim)
    ends = [line.loops[0].high for line in program.lines if line.loops] if program else []
    own = [size for size in sizes(claim) if size in set(claim.variables)]
    own.sort(key=lambda size: not any(end is not None and size in end.free for end in ends[-1:]))
    if not own or not is_op(claim.conclusion, "le", "lt"):
        return None
    points = list(_sides(claim, witness, own[0]))
    if len(points) < 2 or points[-1][0] != witness.values[own[0]]:
        return None
    xs, small, large = zip(*points, strict=True)
    return Plot(
        "The run against the bound",
        own[0].name,
        tuple(map(float, xs)),
        Series("left side", small),
        (Series("right side", large),),
        witness=len(xs) - 1,
    )


def _sides(claim: Claim, witness: Witness, size: Var) -> Iterator[tuple[int, float, float]]:
    for count in range(int(witness.values[size]) + 1):
        with suppress(KernelError, Undecided, KeyError, OverflowError):
            values = {**witness.values, size: Fraction(count)}
            written = at_sizes_of(claim, values)
            is_whole = count == witness.values[size]
            kept = values if is_whole else {v: values[v] for v in written.variables}
            evaluator = Evaluator(Witness(kept, witness.dimension))
            if examine(written, evaluator).status in ("holds", "fails"):
                small, large = (_number(evaluator, side) for side in written.conclusion.args)
                yield count, small, large


def _number(evaluator: Evaluator, term: Term) -> float:
    return float(enclose(evaluator.value(term)).approximately(12))
