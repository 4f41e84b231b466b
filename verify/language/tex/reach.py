"""Whether a ∀ over a declared name reaches further than the assumptions on that name."""

from __future__ import annotations

from collections.abc import Sequence, Set

from verify.kernel.normal import normal
from verify.logic.affine import affine, constant
from verify.logic.ordering import is_whole
from verify.logic.sorts import REAL
from verify.logic.terms import App, Op, Term, conjuncts, is_op


def is_narrowed(
    name: Term, printed: Sequence[Term], assumed: Sequence[Term], integers: Set[Term]
) -> bool:
    """Whether an assumption may keep the name from a value that the printed conditions allow.

    Two kinds go without saying. One is a fixed lower bound where none is printed, as `0 < η` beside
    `∀ η ≤ 1/L`. The other is a bound by a size that is not printed, as `t < T` beside `∀ t ≥ 0`.
    """
    said = [part for formula in printed for part in conjuncts(formula) if name in part.free]
    mentioned = {name}.union(*(part.free for part in said))
    has_a_floor = any(_is_a_floor(part, name) for part in said)
    for part in (part for formula in assumed for part in conjuncts(formula)):
        is_fixed_floor = _is_a_floor(part, name) and part.free == {name}
        is_understood = (is_fixed_floor and not has_a_floor) or (part.free & integers) - mentioned
        is_repeated = any(_gives(own, part, integers) for own in said)
        if _limits(part, name) and not (is_understood or is_repeated):
            return True
    return False


def _limits(formula: Term, name: Term) -> bool:
    """An assumption that also has vectors or functions rather says what those are."""
    if isinstance(formula, App):
        return formula.argument is name
    is_about_numbers = all(other.sort == REAL for other in formula.free - {name})
    return name in formula.free and is_about_numbers and not is_op(formula, "integer")


def _room(formula: Term) -> Term | None:
    match formula:
        case Op("le" | "lt", (small, large)) | Op("ge" | "gt", (large, small)):
            return large - small
    return None


def _is_a_floor(formula: Term, name: Term) -> bool:
    return (room := _room(formula)) is not None and affine(room).get(name, 0) > 0


def _gives(premise: Term, formula: Term, integers: Set[Term]) -> bool:
    """The same formula, or a bound that is tighter by a number."""
    tight, loose = _room(premise), _room(formula)
    if tight is None or loose is None or (spare := constant(normal(loose - tight))) is None:
        return premise is formula
    if is_op(premise, "lt", "gt"):
        if not is_whole(tight, set(integers)):
            return spare >= 0
        spare += 1
    return spare > 0 if is_op(formula, "lt", "gt") else spare >= 0
