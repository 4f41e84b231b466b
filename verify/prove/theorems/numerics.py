"""Formulas in floating point, at sample values of their parameters. These only guess."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from verify.logic.sorts import REAL
from verify.logic.terms import Num, Op, Term, Var, is_op, subterms
from verify.prove.sdp.algebra import Array
from verify.prove.walks import ARITHMETIC, leaves, remembered

# The coefficient of the constant `()`, of a number or vector `(a,)`, and of ⟨u, v⟩ as `(u, v)`.
Form: TypeAlias = dict[tuple[Term, ...], Array]

POOL = 20_000
# The share by which a bound is met, at the samples that are chosen for that.
EDGES = (0.04, 0.999, 0.95)
# Standard deviations of the logarithm of a parameter.
SPREADS = (1, 1, 2.5)
# The values of a whole number other than the step. The last leaves room for every step.
COUNTS = (1, 2, 3, 5, 10, 100, 100, 100)
_FUNCTIONS: dict[str, Callable[..., Array]] = {
    "pow": np.power,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
}
_OPERATIONS = (*ARITHMETIC, *_FUNCTIONS)


class Reading:
    """Terms as forms of degree two in their vectors. What does not fit is an unknown of its own."""

    def __init__(self, values: Mapping[Term, Array]) -> None:
        self._values = dict(values)
        self._of = remembered(self._form, lambda t: is_op(t, *_OPERATIONS) and t not in values)

    def __call__(self, term: Term) -> Form:
        return self._of(term)

    def number(self, term: Term) -> Array | None:
        form = self(term)
        return form[()] if form.keys() == {()} else None

    def _form(self, term: Term) -> Form:
        match term:
            case _ if term in self._values:
                return {(): self._values[term]}
            case Num(value):
                return {(): np.array(float(value))}
            case Op("zero"):
                return {}
            case Op("add", (a, b)):
                return _sum([*self(a).items(), *self(b).items()])
            case Op("sub", (a, b)):
                return _sum([*self(a).items(), *((key, -c) for key, c in self(b).items())])
            case Op("neg", (a,)):
                return {key: -c for key, c in self(a).items()}
            case Op("mul", (a, b)) if any(self.number(part) is not None for part in (a, b)):
                return _product(self(a), self(b))
            case Op("div", (a, b)) if (divisor := self.number(b)) is not None:
                return {key: c / divisor for key, c in self(a).items()}
            case Op("dot", (a, b)):
                return _product(self(a), self(b))
            case Op("pow", (Op("norm", (v,)), Num(2))):
                return _product(self(v), self(v))
            case Op(name, parts) if name in _FUNCTIONS:
                numbers = [self.number(part) for part in parts]
                if all(number is not None for number in numbers):
                    return {(): _FUNCTIONS[name](*numbers)}
        return {(term,): np.array(1.0)}


def _sum(parts: Iterable[tuple[tuple[Term, ...], Array]]) -> Form:
    found: Form = {}
    for key, c in parts:
        found[key] = found[key] + c if key in found else c
    return found


def _product(left: Form, right: Form) -> Form:
    return _sum(
        (tuple(sorted(a + b, key=hash)), c * d) for a, c in left.items() for b, d in right.items()
    )


def parameters(formulas: Sequence[Term]) -> list[Term]:
    """The declared numbers, and the elements and sums of sequences of numbers."""
    inner = (*_OPERATIONS, "le", "lt", "eq", "not", "dot", "norm")
    return [
        leaf
        for leaf in leaves(lambda part: is_op(part, *inner), *formulas)
        if leaf.sort == REAL
        and type(leaf) is not Num
        and all(part.sort == REAL or _is_of_numbers(part) for part in subterms(leaf))
    ]


def _is_of_numbers(term: Term) -> bool:
    return term.sort.kind == "Fun" and all(part == REAL for part in term.sort.parts)


def sample(
    names: Sequence[Term],
    formulas: Sequence[Term],
    integers: frozenset[Term],
    k: Var,
    steps: Sequence[int],
) -> dict[Term, Array] | None:
    """Values that meet the formulas about them alone, one set for each of the steps.

    Most are near the edge of some bound or far from it, where a potential has least room.
    """
    random = np.random.default_rng(0)
    pool: dict[Term, Array] = {
        name: random.choice(COUNTS, POOL) * 1.0
        if name in integers
        else np.exp(random.normal(-0.3, random.choice(SPREADS, POOL)))
        for name in names
    }
    pool[k] = np.resize(np.array(steps, dtype=float), POOL)
    for formula in (formula for formula in formulas if is_op(formula, "eq")):
        for name, other in (formula.args, formula.args[::-1]):
            if name in pool and (value := Reading(pool).number(other)) is not None:
                pool[name] = np.broadcast_to(value, POOL)
                break
    read, inside, slacks = Reading(pool), np.full(POOL, True), list[Array]()
    for formula in formulas:
        relation = formula.args[0] if is_op(formula, "not") else formula
        if is_op(relation, "le", "lt") and relation.args[0].sort == REAL:
            small, large = map(read.number, relation.args[:: 1 if relation is formula else -1])
            if small is not None and large is not None:
                inside &= small <= large + 1e-12
                slack = (large - small) / (abs(large) + abs(small))
                slacks += [slack] if not formula.free <= integers and np.ptp(slack) > 0.5 else []
    chosen = []
    for place in range(len(steps)):
        if len(own := np.flatnonzero(inside & (np.arange(POOL) % len(steps) == place))):
            is_edge = place % 4 < 3
            slack = slacks[place // 4 % len(slacks)][own] if slacks else np.zeros(1)
            chosen.append(own[abs(slack - EDGES[place % 4]).argmin() if is_edge else 0])
    return {name: values[chosen] for name, values in pool.items()} if chosen else None
