"""Reading the update of a method: its step size, and the point that its momentum leaves still."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.kernel.normal import normal
from verify.logic.affine import constant
from verify.logic.programs import spine
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import substitute
from verify.logic.terms import Num, Term, Var, is_op
from verify.prove.theorems.algebra import (
    Linear,
    is_zero,
    linear,
    nonzero,
    shifted,
    simplified,
    written,
)
from verify.prove.theorems.elements import elements_in
from verify.prove.theorems.rules import Rule


def steps(rules: Sequence[Rule], k: Var) -> dict[Term, Term]:
    """The vectors that step k gives, with their formulas."""
    own = (rule.at_step(k).args for rule in rules if len(rule.indices) == 1)
    return {element: value for element, value in own if element.sort == VEC}


def _updates(rules: Sequence[Rule], k: Var) -> dict[Term, Term]:
    """Without their projections and proximal maps."""
    return {
        element: value.args[-1] if is_op(value, "project", "prox") else value
        for element, value in steps(rules, k).items()
    }


def step_sizes(rules: Sequence[Rule], k: Var) -> Iterator[tuple[Term, int, Term]]:
    """For x[k + offset] = x[k + offset − 1] − η·g: the sequence, the offset, and η."""
    for element, value in _updates(rules, k).items():
        head, (index, *_) = spine(element)
        others = [c for a, c in linear(value).items() if spine(a)[0] is not head]
        if others and (offset := constant(index - k)) is not None:
            yield head, int(offset), simplified(-others[0])


def steady_points(rules: Sequence[Rule], k: Var) -> Iterator[tuple[Term, Term]]:
    """x[k], and x[k] + c·d, which only gradients move. d is the method's velocity at step k.

    Without gradients, x gains a·d and d shrinks by a factor b, so c(k) = a(k) + b(k)·c(k + 1).
    """
    updates = _updates(rules, k)
    heads = {spine(element)[0] for element in updates}

    def coasting(term: Term) -> Linear:
        while (form := linear(term)).keys() & updates.keys():
            term = written({updates.get(atom, atom): c for atom, c in form.items()}, VEC)
        return nonzero({atom: c for atom, c in form.items() if spine(atom)[0] in heads})

    state = [*dict.fromkeys(a for value in updates.values() for a in coasting(value))]
    for x in [
        *dict.fromkeys([*state, *(head(k, *rest) for head, (_, *rest) in map(spine, updates))])
    ]:
        for y in (y for y in state if y is not x and constant(spine(x)[1][0] - k) == 0):
            after, other = coasting(shifted(x, k, 1)), coasting(shifted(y, k, 1))
            a, keeps = after.get(y, Num(0)), after.get(x, Num(0))
            is_point = is_zero(a + keeps - 1)
            if is_zero(a) or not (is_point or is_zero(keeps - 1)):
                continue
            b = simplified(other.get(y, Num(0)) - a if is_point else other.get(y, Num(0)))
            for c in _solutions(a, b, k):
                ahead = x + c * (y - x if is_point else y)
                yield x, y if is_point and c is Num(1) else normal(ahead)


def _solutions(a: Term, b: Term, k: Var) -> Iterator[Term]:
    """A constant, a line through two steps, or a sequence that the method itself keeps."""
    (a1, b1), (a2, b2) = ([substitute(t, {k: Num(n)}) for t in (a, b)] for n in (1, 2))
    rows = [(n - (n + 1) * q, 1 - q, p) for n, p, q in ((1, a1, b1), (2, a2, b2))]
    (p, q, r), (s, t, u) = rows
    line = ((r * t - q * u) * k + (p * u - r * s)) / (p * t - q * s)
    own = [element for element in elements_in(b) if element.sort == REAL]
    tries = [a / (1 - b), line, *own, *(1 - e for e in own), *(e - 1 for e in own)]
    fitting = (c for c in map(simplified, tries) if is_zero(c - a - b * shifted(c, k, 1)))
    return iter([*dict.fromkeys(fitting)][:1])
