"""Search with z3, in coordinates. It finds exact edges and tiny margins in small problems."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import islice
from operator import add, mul, neg, sub
from typing import Any

import z3
from flint import fmpq

from verify.deadline import Deadline
from verify.kernel import numbers as exact
from verify.kernel.normal import normal
from verify.logic.sorts import BOOL, VEC
from verify.logic.terms import Num, Term, Var, is_op
from verify.models.rationals import rational
from verify.refute import numbers
from verify.refute.formulas import Unsupported, bottom_up, polarised
from verify.refute.judge import Judge
from verify.refute.problem import Problem
from verify.refute.program import Program
from verify.witness.evaluation.values import Value, Witness

# z3 does not finish on more real unknowns or higher powers than this.
MAX_COORDINATES, MAX_POWER = 48, 64
# An algebraic number is approximated to so many digits, and replaced by some of its convergents.
DIGITS, CONVERGENTS = 40, (0, 1, 2, 4, 8, 16, 32)


class Search:
    """For a problem without functions or sets. Roots are exact; exp, log and other powers are
    unknowns with a few true bounds, so that a model may be spurious."""

    def __init__(self, problem: Problem, dimension: int, judge: Judge) -> None:
        self._problem, self._dimension, self._judge = problem, dimension, judge
        self._context = z3.Context()
        self._known: dict[Term, Any] = {}
        self._facts: list[Any] = []
        self._coordinates: list[Any] = []
        rank = 0
        for unknown in problem.unknowns:
            if unknown.sort == VEC:  # a rotation puts the k-th vector in the first k coordinates
                rank = min(rank + 1, dimension)
                zeros = [self._number(Fraction(0))] * (dimension - rank)
                self._known[unknown] = [*(self._unknown(False) for _ in range(rank)), *zeros]
            else:
                self._known[unknown] = self._unknown(unknown in problem.integers)
        if len(self._coordinates) > MAX_COORDINATES:
            raise Unsupported("too many coordinates")
        self._facts += [self._formula(formula) for formula in problem.formulas]
        self.exhausted = False  # whether z3 says that there is no solution in this dimension

    def run(self, deadline: Deadline) -> Witness | None:
        model = self._model([], deadline)
        if model is None:
            return None
        program = Program(self._problem, self._dimension, literal=True)
        first, fixed = model, list[Any]()
        while model is not None:
            genome = program.genome_of(self._values(model, _approximation))
            if program.solves(genome) and (w := self._judge.submit(program, genome)):
                return w
            model = self._more_rational(model, fixed, deadline)
        return self._with_roots(first)

    def _model(self, extra: list[Any], deadline: Deadline) -> Any:
        if deadline.passed:
            return None
        solver = z3.Solver(ctx=self._context)
        solver.set(timeout=max(1, int(1000 * deadline.left)))
        solver.add(*self._facts, *extra)
        try:
            answer = solver.check()
        except z3.Z3Exception as error:
            if "canceled" in str(error):  # how some tactics report the end of their time
                return None
            raise
        if answer == z3.unknown and "mem" in solver.reason_unknown():
            raise MemoryError(f"z3: {solver.reason_unknown()}")
        self.exhausted |= answer == z3.unsat and not extra
        return solver.model() if answer == z3.sat else None

    def _more_rational(self, model: Any, fixed: list[Any], deadline: Deadline) -> Any:
        """A model in which one more irrational coordinate is rational."""
        for coordinate in self._coordinates:
            if z3.is_algebraic_value(value := model.eval(coordinate, model_completion=True)):
                near = list(
                    islice(numbers.convergents(_approximation(value)), max(CONVERGENTS) + 1)
                )
                for guess in (near[k] for k in CONVERGENTS if k < len(near)):
                    equation = coordinate == self._number(numbers.fraction(guess))
                    if (found := self._model([*fixed, equation], deadline.share(0.3))) is not None:
                        fixed.append(equation)
                        return found
        return None

    def _with_roots(self, model: Any) -> Witness | None:
        """Some equations have no rational solution, and the kernel takes square roots."""
        values = self._values(model, _surd)
        parts = (part for v in values.values() for part in (v if isinstance(v, tuple) else [v]))
        if any(part is None for part in parts):
            return None
        return self._judge.submit_values(self._problem, values, {}, self._dimension)

    def _values(self, model: Any, convert: Any) -> dict[Var, Any]:
        values: dict[Var, Any] = {}
        for v in self._problem.unknowns:
            found = [convert(model.eval(p, model_completion=True)) for p in _listed(self._known[v])]
            values[v] = tuple(found) if v.sort == VEC else found[0]
        return values

    def _unknown(self, whole: bool) -> Any:
        name = f"x{len(self._coordinates)}"
        unknown = z3.ToReal(z3.Int(name, self._context)) if whole else z3.Real(name, self._context)
        self._coordinates.append(unknown)
        return unknown

    def _auxiliary(self) -> Any:
        return z3.Real(f"a{len(self._known)}-{len(self._facts)}", self._context)

    def _number(self, value: Fraction) -> Any:
        return z3.RealVal(str(rational(value)), self._context)

    def _formula(self, formula: Term) -> Any:
        if is_op(formula, "and", "true", "or", "false"):
            join = z3.And if formula.name in ("and", "true") else z3.Or
            return join(*map(self._formula, formula.args), self._context)
        if is_op(formula, "not"):
            return z3.Not(self._formula(formula.args[0]))
        if is_op(formula, "integer"):
            if isinstance(number := formula.args[0], Var) and number in self._problem.integers:
                return z3.BoolVal(True, self._context)
            return z3.IsInt(self._term(number))
        left, right = map(self._term, formula.args)
        if formula.args[0].sort == VEC:
            return z3.And(*(a == b for a, b in zip(left, right, strict=True)))
        return getattr(left, f"__{formula.name}__")(right)

    def _term(self, term: Term) -> Any:
        if (found := bottom_up(term, self._known, self._step)) is None:
            found = self._known[term] = self._scalar(term)
        return found

    def _step(self, term: Term) -> Any:
        """A norm waits until it is used, since its square needs no root."""
        if term.sort == VEC:
            return self._vector(term)
        return None if is_op(term, "norm") else self._scalar(term)

    def _vector(self, term: Term) -> list[Any]:
        if is_op(term, "zero"):
            return [self._number(Fraction(0))] * self._dimension
        args = [self._formula(polarised(a)) if a.sort == BOOL else self._term(a) for a in term.args]
        columns = [a if isinstance(a, list) else [a] * self._dimension for a in args]
        return list(map(_OPERATIONS[term.name], *columns))

    def _scalar(self, term: Term) -> Any:
        if isinstance(folded := normal(term) if not term.free else term, Num):
            return self._number(folded.value)
        if is_op(term, "ite"):
            return z3.If(self._formula(polarised(term.args[0])), *map(self._term, term.args[1:]))
        exponent = normal(term.args[1]) if is_op(term, "pow") else None
        if (
            isinstance(exponent, Num)
            and max(map(abs, exponent.value.as_integer_ratio())) <= MAX_POWER
        ):
            return self._power(term.args[0], exponent.value)
        args = [self._term(arg) for arg in term.args]
        if is_op(term, "dot", "norm"):
            u, v = _listed(args[0]), _listed(args[-1])
            if term.name == "norm" and len(u) == 1:
                return _OPERATIONS["abs"](u[0])
            product = reduce(add, map(mul, u, v))
            return product if term.name == "dot" else self._root(product, 2)
        if term.name == "sqrt":
            return self._root(args[0], 2)
        if term.name in _OPERATIONS:
            return _OPERATIONS[term.name](*args)
        value = self._auxiliary()
        self._facts += _bounds(term.name, value, *args)
        return value

    def _power(self, base: Term, exponent: Fraction) -> Any:
        if is_op(base, "norm") and exponent % 2 == 0:
            parts = _listed(self._term(base.args[0]))
            value, exponent = reduce(add, map(mul, parts, parts)), exponent / 2
        else:
            value = self._term(base)
        if exponent.denominator > 1:
            value = self._root(value, exponent.denominator)
        result = reduce(mul, [value] * abs(exponent.numerator), self._number(Fraction(1)))
        return result if exponent >= 0 else 1 / result

    def _root(self, value: Any, degree: int) -> Any:
        root = self._auxiliary()
        self._facts += [root >= 0, reduce(mul, [root] * degree) == value]
        return root


_OPERATIONS: dict[str, Any] = {
    "add": add,
    "sub": sub,
    "neg": neg,
    "mul": mul,
    "div": lambda a, b: a / b,
    "ite": z3.If,
    "abs": lambda a: z3.If(a >= 0, a, -a),
    "min": lambda a, b: z3.If(a <= b, a, b),
    "max": lambda a, b: z3.If(a <= b, b, a),
    "ceil": lambda a: -z3.ToReal(z3.ToInt(-a)),
}


def _bounds(name: str, value: Any, x: Any, exponent: Any = None) -> Iterator[Any]:
    if name == "exp":
        yield from (value > 0, value >= 1 + x, value * (1 - x) <= 1)
    elif name == "log":
        yield from (value <= x - 1, x * value >= x - 1)
    else:
        yield z3.Implies(x > 0, value > 0)
        yield z3.Implies(z3.Or(x == 1, exponent == 0), value == 1)
        yield z3.Implies(exponent == 1, value == x)
        yield z3.Implies(z3.And(x == 0, exponent > 0), value == 0)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _approximation(value: Any) -> fmpq:
    if z3.is_algebraic_value(value):
        value = value.approx(DIGITS)
    return fmpq(value.as_string())


def _surd(value: Any) -> Value:
    """A rational, or the root of a quadratic as the kernel writes it; None for anything else."""
    if not z3.is_algebraic_value(value):
        return numbers.fraction(_approximation(value)) if z3.is_rational_value(value) else None
    if len(coefficients := value.poly()) != 3:
        return None
    c, b, a = (numbers.fraction(_approximation(part)) for part in coefficients)
    middle = -b / (2 * a)
    side = 1 if numbers.fraction(_approximation(value)) > middle else -1
    return middle + Fraction(side) * exact.sqrt(middle * middle - c / a)
