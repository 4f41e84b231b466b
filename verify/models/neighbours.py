"""Statements that differ a little from a claim. If none can be refuted, its check shows nothing."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from verify.logic.claims import Claim
from verify.logic.sorts import REAL, VEC
from verify.logic.terms import Lam, Num, Op, Term, conjuncts, is_op, rebuild

Change = Literal["reversed", "perturbed", "hypothesis dropped"]

MAX_PERTURBED = 12  # the outermost places of each relation
_OPPOSITE = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt"}


@dataclass(frozen=True, eq=False)
class Neighbour:
    change: Change
    claim: Claim


def neighbours(claim: Claim) -> Iterator[Neighbour]:
    """No neighbour is the plain negation, which any instance at all would refute."""
    for conclusion in _at_relations(claim.conclusion, _reversed):
        yield Neighbour("reversed", replace(claim, conclusion=conclusion))
    for conclusion in _at_relations(claim.conclusion, _perturbed):
        yield Neighbour("perturbed", replace(claim, conclusion=conclusion))
    hypotheses = [part for assumption in claim.assumptions for part in conjuncts(assumption)]
    for dropped in reversed(hypotheses):
        kept = tuple(other for other in hypotheses if other is not dropped)
        yield Neighbour("hypothesis dropped", replace(claim, assumptions=kept))


def _at_relations(formula: Term, change: Callable[[Term], Iterator[Term]]) -> Iterator[Term]:
    """The formula with one of the relations that it asserts changed."""
    if not (isinstance(formula, Lam) or is_op(formula, "and", "or", "implies", "forall", "exists")):
        yield from change(formula)
        return
    for position in range(len(formula.args)):
        if position > 0 or not (isinstance(formula, Lam) or is_op(formula, "implies")):
            changed = _at_relations(formula.args[position], change)
            yield from (_with(formula, position, part) for part in changed)


def _reversed(relation: Term) -> Iterator[Term]:
    if is_op(relation, *_OPPOSITE):
        yield Op(_OPPOSITE[relation.name], *relation.args)
    elif isinstance(relation, Op) and len(relation.args) > 1 and not is_op(relation, "eq", "ne"):
        *rest, first, second = relation.args
        if first.sort == second.sort and first is not second:
            yield Op(relation.name, *rest, second, first)


def _perturbed(relation: Term) -> Iterator[Term]:
    """One coefficient doubled or halved, or a 0 made 1, from the outside in."""
    for path in islice(_places(relation), MAX_PERTURBED):
        old = path[-1][0].args[path[-1][1]]
        for new in [Num(1)] if old is Num(0) else [2 * old, old / 2]:
            for parent, position in reversed(path):
                new = _with(parent, position, new)
            yield new


def _places(root: Term) -> Iterator[tuple[tuple[Term, int], ...]]:
    """Paths to numbers and vectors, breadth first. A choice has to stay as it is written."""
    pending: deque[tuple[Term, tuple[tuple[Term, int], ...]]] = deque([(root, ())])
    seen = {root}
    while pending:
        term, path = pending.popleft()
        for position, arg in enumerate(term.args):
            if arg not in seen and not (isinstance(term, Lam) and position == 0):
                seen.add(arg)
                if arg.sort in (REAL, VEC) and not is_op(arg, "zero"):
                    yield (*path, (term, position))
                if not is_op(arg, "argmin", "subgrad"):
                    pending.append((arg, (*path, (term, position))))


def _with(term: Term, position: int, part: Term) -> Term:
    return rebuild(term, (*term.args[:position], part, *term.args[position + 1 :]))
