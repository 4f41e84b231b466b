"""Dimensional analysis: the products of parameters that could be the weight of a term."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import product as every

import numpy as np

from verify.logic.affine import combined
from verify.logic.programs import spine
from verify.logic.sorts import REAL, VEC
from verify.logic.terms import Lam, Num, Op, Term, Var, is_op
from verify.prove.sdp.algebra import Array
from verify.prove.theorems.algebra import product
from verify.prove.walks import ARITHMETIC, remembered

# The power of each basic unit. Each sequence, function and declared number has one of its own.
Unit = dict[Term, Fraction]

MAX_EXPONENT = 2
MAX_FACTORS = 6


class Units:
    """What the formulas say about units, since they add and compare only like with like."""

    def __init__(self, formulas: Sequence[Term]) -> None:
        self._unit = remembered(self._new, lambda term: is_op(term, *ARITHMETIC))
        self._trivial: list[Unit] = []
        for formula in formulas:
            self._unit(formula)

    def products(self, factors: Sequence[Term], wanted: Sequence[Term]) -> list[list[Term]]:
        """For each wanted term, the products of the factors that have its unit, the least first."""
        factors = factors[:MAX_FACTORS]
        free = self._coordinates([*factors, *wanted])
        span = range(-MAX_EXPONENT, MAX_EXPONENT + 1)
        tries = sorted(every(span, repeat=len(factors)), key=lambda e: (sum(map(abs, e)), -sum(e)))
        units = np.array(tries) @ free[: len(factors)]
        return [
            [
                product(Fraction(1), dict(zip(factors, tries[place], strict=True)))
                for place in np.flatnonzero(np.abs(units - own).sum(axis=1) < 1e-6)[:20]
            ]
            for own in free[len(factors) :]
        ]

    def _coordinates(self, terms: Sequence[Term]) -> Array:
        """Of the terms' units, in which those that the formulas equate are equal."""
        units = [self._unit(term) or {} for term in terms]
        keys = [*dict.fromkeys(key for unit in (*units, *self._trivial) for key in unit)]
        own, trivial = (
            np.array([[unit.get(key, 0) for key in keys] for unit in each], float)
            for each in (units, [{}, *self._trivial])
        )
        spectrum, axes = np.linalg.eigh(trivial.T @ trivial)
        return np.asarray(own @ axes[:, spectrum < 1e-8])

    def _new(self, term: Term) -> Unit | None:
        """None for 0, which has any unit."""
        match term:
            case Num(0) | Op("zero"):
                return None
            case Num():
                return {}
            case Op("add" | "sub" | "le" | "lt" | "eq" | "min" | "max", parts):
                return self._alike(*map(self._unit, parts))
            case Op("ite", (_, a, b)):
                return self._alike(self._unit(a), self._unit(b))
            case Op("mul" | "dot" | "div" as name, (a, b)):
                return _combined((self._unit(a), 1), (self._unit(b), -1 if name == "div" else 1))
            case Op("pow", (a, Num(n))):
                return _combined((self._unit(a), n))
            case Op("sqrt", (a,)):
                return _combined((self._unit(a), Fraction(1, 2)))
            case Op("pow" | "exp" | "log", parts):
                return self._alike({}, *map(self._unit, parts))
            case Op("neg" | "not" | "abs" | "norm" | "prox" | "project", (*_, a)):
                return self._unit(a)
            case Op("E" | "sum" | "least" | "greatest", (*_, Lam(_, body))):
                return self._unit(body)
        if term.sort not in (REAL, VEC) or term.name.startswith("#"):
            return {}
        if is_op(term, "grad"):
            return {Var(f"slope {spine(term.args[0])[0].digest}", VEC): Fraction(1)}
        return {spine(term)[0]: Fraction(1)}

    def _alike(self, *units: Unit | None) -> Unit | None:
        known = [unit for unit in units if unit is not None]
        self._trivial += filter(None, (_combined((known[0], 1), (u, -1)) for u in known[1:]))
        return known[0] if known else None


def _combined(*parts: tuple[Unit | None, Fraction | int]) -> Unit | None:
    known = [(power, unit) for unit, power in parts if unit is not None]
    return combined(*known) if len(known) == len(parts) else None
