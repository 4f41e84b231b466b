"""With the parameters fixed, constraints become linear in numbers and a Gram matrix."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from verify.cones import Array
from verify.logic.sorts import REAL, VEC
from verify.logic.terms import Num, Term, Var, is_op, subterms
from verify.models.rationals import rational
from verify.refute import numbers
from verify.refute.formulas import Unsupported, bottom_up

# A coefficient this much smaller than the terms that it came from is a rounding error.
CANCELLED = 1e-13
# Half of the guesses are 1. The logarithm of the others has this standard deviation.
GUESS_SPREAD = 1.5


@dataclass(frozen=True, eq=False)
class Row:
    """A form, which lists a constant, the numbers and the Gram entries, compared with zero.

    The relation is "le", "lt", "eq", or "edge" for a "le" that need not survive rounding.
    """

    relation: str
    form: Array
    is_target: bool = False


@dataclass(eq=False)
class Root:
    """The number in `column` is the square root of a form, which is expected near `guess`."""

    column: int
    square: Array
    guess: float = 1.0


class Linearisation:
    """The rows of a conjunction of atoms, some of them sufficient rather than equivalent.

    A minimum, a maximum or a root is a further number. Where a larger value of it would help a
    row it is bounded above, and where a smaller one would, below. One of those bounds is not
    convex: there it takes one branch, or a tangent. Any other subterm that is not linear has one
    of its arguments pinned to a guess.
    """

    def __init__(
        self,
        atoms: Sequence[tuple[Term, bool]],
        given: Mapping[Term, float],
        definitions: Mapping[Var, Term],
        random: Random,
    ) -> None:
        parts = [*subterms(*(atom for atom, _ in atoms), *definitions.values())]
        free = [p for p in parts if isinstance(p, Var) and p not in given and p not in definitions]
        self.vectors = [v for v in free if v.sort == VEC]
        self.scalars = [v for v in free if v.sort == REAL]
        extra = sum(is_op(p, "min", "max", "abs", "sqrt", "norm") for p in parts)
        self.start = 1 + len(self.scalars) + extra  # the column of the first Gram entry
        self.first, self.second = np.tril_indices(len(self.vectors))
        self._halves = np.where(self.first == self.second, 0.5, 1.0)
        self.width = self.start + len(self._halves)
        self._random, self._definitions, self._used = random, definitions, 1 + len(self.scalars)
        self._known: dict[Term, Any] = dict(given)
        self._known.update(zip(self.vectors, np.eye(len(self.vectors)), strict=True))
        self._known.update({v: self._unit(1 + k) for k, v in enumerate(self.scalars)})
        self._extras: list[Root | tuple[int, float, Array, Array]] = []
        self._roots: dict[bytes, Array] = {}
        self._guesses: dict[bytes, float] = {}
        self.rows: list[Row] = []
        self.capped: list[Root] = []  # at most the root
        self.propped: list[Root] = []  # at least the root
        for atom, is_target in atoms:
            self._add(atom, is_target)
        self._bound_extras()

    def _unit(self, column: int) -> Array:
        form = np.zeros(self.width)
        form[column] = 1.0
        return form

    def _form(self, value: float | Array) -> Array:
        return value * self._unit(0) if isinstance(value, float) else value

    def _add(self, atom: Term, is_target: bool) -> None:
        if is_op(atom, "le", "lt", "eq") and atom.args[0].sort == REAL:
            left, right = (self._form(self._value(side)) for side in atom.args)
            self.rows.append(Row(atom.name, self._squared(_difference(right, left)), is_target))

    def _squared(self, form: Array) -> Array:
        """a·√p + b·√q has the sign of a|a|·p + b|b|·q, and a constant is a multiple of √1."""
        squares = {r.column: r.square for r in self._extras if isinstance(r, Root)}
        columns = [int(k) for k in np.flatnonzero(form)] if squares else []
        if len(columns) > 2 or not any(columns) or any(k and k not in squares for k in columns):
            return form
        parts = [form[k] * abs(form[k]) * squares.get(k, self._unit(0)) for k in columns]
        return _difference(parts[0], -parts[1]) if len(parts) == 2 else parts[0]

    def _value(self, term: Term) -> Any:
        return bottom_up(term, self._known, self._step)

    def _step(self, term: Term) -> Any:
        if isinstance(term, Num):
            return float(term.value)
        if isinstance(term, Var):
            return self._value(self._definitions[term])
        if is_op(term, "zero"):
            return np.zeros(len(self.vectors))
        if is_op(term, "ite"):
            raise Unsupported("a case distinction")
        name, args = term.name, [self._known[arg] for arg in term.args]
        if term.sort == VEC:
            args = [
                a if t.sort == VEC else self._pinned(a)
                for t, a in zip(term.args, args, strict=True)
            ]
            return _LINEAR[name](*args)
        if term.args[0].sort == VEC:
            product = self._dot(args[0], args[-1])
            return product if name == "dot" else self._root(product)
        if all(isinstance(arg, float) for arg in args):
            return float(numbers.ON_NUMBERS[name](*map(rational, args)))
        match name:
            case "add" | "sub" | "neg":
                return _LINEAR[name](*map(self._form, args))
            case "mul" | "dot":
                return self._product(*args)
            case "pow" if term.args[1] is Num(2):
                return self._product(args[0], args[0])
            case "div":
                return args[0] * (1 / self._pinned(args[1]))
            case "sqrt":
                return self._root(args[0])
            case "abs" | "norm":
                return self._extreme(-1.0, args[0], -args[0])
            case "min" | "max":
                return self._extreme(1.0 if name == "min" else -1.0, *map(self._form, args))
        return float(numbers.ON_NUMBERS[name](*(rational(self._pinned(a)) for a in args)))

    def _dot(self, u: Array, v: Array) -> Array:
        form = np.zeros(self.width)
        i, j = self.first, self.second
        form[self.start :] = (u[i] * v[j] + u[j] * v[i]) * self._halves
        return form

    def _product(self, a: Any, b: Any) -> Any:
        if isinstance(a, float) or isinstance(b, float):
            return a * b
        if (root := self._root_of(a)) and root is self._root_of(b):
            return a[root.column] * b[root.column] * root.square
        return a * self._pinned(b)

    def _pinned(self, value: Any) -> float:
        """A guess at the value of a form, which a new row imposes."""
        if isinstance(value, float):
            return value
        if not value[1:].any():
            return float(value[0])
        if (key := value.tobytes()) not in self._guesses:
            guess = self._random.choice((1.0, math.exp(self._random.gauss(0, GUESS_SPREAD))))
            if root := self._root_of(value):
                self.rows.append(Row("eq", root.square - self._form(guess**2)))
                root.guess, guess = guess, guess * float(value[root.column])
            else:
                guess *= self._random.choice((1, 1, 1, -1))
                self.rows.append(Row("eq", value - self._form(guess)))
            self._guesses[key] = guess
        return self._guesses[key]

    def _root_of(self, form: Array) -> Root | None:
        """The root of which the form is a multiple."""
        roots = (extra for extra in self._extras if isinstance(extra, Root))
        return next((r for r in roots if form[r.column] and np.count_nonzero(form) == 1), None)

    def _root(self, square: Array) -> Any:
        if not square[1:].any():
            return float(numbers.root(rational(square[0])))
        if (key := square.tobytes()) not in self._roots:
            self._extras.append(Root(self._used, square))
            self._roots[key] = self._unit(self._used)
            self._used += 1
        return self._roots[key]

    def _extreme(self, sign: float, a: Array, b: Array) -> Array:
        """The minimum, or with sign -1 the maximum."""
        self._extras.append((self._used, sign, a, b))
        self._used += 1
        return self._unit(self._used - 1)

    def _bound_extras(self) -> None:
        forms = [row.form for row in self.rows]
        forms += [-row.form for row in self.rows if row.relation == "eq"]
        for extra in reversed(self._extras):
            column = extra.column if isinstance(extra, Root) else extra[0]
            signs = {float(np.sign(form[column])) for form in forms}
            if isinstance(extra, Root):
                self.capped += [extra] * (1 in signs)
                self.propped += [extra] * (-1 in signs)
                forms += [sign * extra.square for sign in signs]
                continue
            _, sign, a, b = extra
            bounds = [sign * (side - self._unit(column)) for side in (a, b)]
            new = bounds * (sign in signs) + [-self._random.choice(bounds)] * (-sign in signs)
            self.rows += [Row("edge", form) for form in new]
            forms += new

    def tangents(self) -> list[Row]:
        """A root is concave, so a number above its tangent is above it."""
        return [
            Row("edge", self._unit(r.column) - (r.square / r.guess + self._form(r.guess)) / 2)
            for r in self.propped
        ]


def symmetric(entries: Array, order: int) -> Array:
    """The symmetric matrix with this lower triangle, or one for each row of such entries."""
    matrix = np.zeros((*entries.shape[:-1], order, order), entries.dtype)
    i, j = np.tril_indices(order)
    matrix[..., i, j] = matrix[..., j, i] = entries
    return matrix


def _difference(a: Array, b: Array) -> Array:
    difference = a - b
    difference[abs(difference) < CANCELLED * (abs(a) + abs(b))] = 0.0
    return difference


_LINEAR: dict[str, Any] = {
    "add": np.add,
    "sub": _difference,
    "neg": np.negative,
    "mul": np.multiply,
    "div": np.divide,
}
