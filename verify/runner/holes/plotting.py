"""A hole's value as a curve, where it is a formula in the declared numbers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction

from verify.kernel.errors import KernelError
from verify.logic.claims import Claim
from verify.logic.sorts import REAL
from verify.logic.terms import Term, Var, conjuncts, subterms
from verify.notation.showing import show
from verify.outcomes.plots import Plot, Series
from verify.outcomes.results import Check, Run
from verify.store import witnesses
from verify.store.terms import unpacked_claim, unpacked_term
from verify.witness.evaluation import Evaluator, Undecided, Value, Witness

POINTS = 48
# The curve goes at most this many times the instance's value, or 1, away from it.
REACH = 4
BISECTIONS = 12


def curves(run: Run) -> dict[str, Plot]:
    return {outcome.id: plot for outcome in run if (plot := curve(outcome.check))}


def curve(check: Check) -> Plot | None:
    """Against the number that is declared last. The others stay as at the proof's instance."""
    if not (check.hole and check.hole.value and check.instance):
        return None
    claim, value = unpacked_claim(check.statement.data), unpacked_term(check.hole.data)
    known = witnesses.load(check.instance.data).values
    numbers = {v: known[v] for v in claim.variables if v.sort == REAL and v in known}
    for moving in [v for v in numbers if v in value.free and type(numbers[v]) is Fraction][::-1]:
        height = _height(claim, value, numbers, moving)
        start: Fraction = numbers[moving]
        low, high = (
            _end(height, start, way * REACH * max(abs(start), Fraction(1))) for way in (-1, 1)
        )
        xs = (low + (high - low) * Fraction(k, POINTS) for k in range(POINTS + 1))
        points = {float(x): y for x in xs if (y := height(x)) is not None}
        if len(points) > POINTS // 2:
            others = (v for v in numbers if v in value.free and v is not moving)
            fixed = ", ".join(f"{v.name} = {show(numbers[v])}" for v in others)
            title = f"{check.hole.name} as {moving.name} moves{fixed and ', at '}{fixed}"
            series = Series(check.hole.value.text, tuple(points.values()))
            return Plot(title, moving.name, tuple(points), series, (), y_label=check.hole.name)
    return None


def _height(
    claim: Claim, value: Term, numbers: dict[Var, Value], moving: Var
) -> Callable[[Fraction], float | None]:
    """The value wherever the assumptions on the numbers hold, apart from any that has the value."""
    links = (link for whole in claim.assumptions for link in conjuncts(whole))
    conditions: Sequence[Term] = [
        link for link in links if link.free <= numbers.keys() and value not in set(subterms(link))
    ]

    def height(x: Fraction) -> float | None:
        with suppress(Undecided, KernelError, OverflowError):
            evaluator = Evaluator(Witness({**numbers, moving: x}))
            if all(map(evaluator.holds, conditions)):
                return float(evaluator.value(value))
        return None

    return height


def _end(height: Callable[[Fraction], float | None], start: Fraction, step: Fraction) -> Fraction:
    """How far towards start + step the value goes on."""
    for _ in range(BISECTIONS):
        step /= 2
        start += step if height(start + step) is not None else 0
    return start
