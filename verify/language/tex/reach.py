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

    Two kinds go without saying. One is a sign where no lower bound is printed, as `0 < η` beside
    `∀ η ≤ 1/L`. The other ties a whole number to another that is not printed, as `t < T` beside
    `∀ t ≥ 0`.
    """
    said = [part for formula in printed for part in conjuncts(formula) if name in part.free]
    unsaid = integers - {name}.union(*(part.free for part in said))
    has_a_floor, is_a_count = any(_is_a_floor(part, name) for part in said), name in integers
    signs = [] if has_a_floor or name.sort != REAL else [name >= 1 if is_a_count else name > 0]

    def is_understood(limit: Term) -> bool:
        is_by_a_size = is_a_count and not limit.free.isdisjoint(unsaid)
        return is_by_a_size or any(_gives(own, limit, integers) for own in (*said, *signs))

    parts = (part for formula in assumed for part in conjuncts(formula))
    return not all(is_understood(part) for part in parts if _limits(part, name))


def _limits(formula: Term, name: Term) -> bool:
    """An assumption with vectors or functions rather says what those are, unless it is a bound."""
    if isinstance(formula, App):
        return formula.argument is name
    if _room(formula) is not None and name in set(formula.args):
        return True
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
