"""The values of a witness as a person would write them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from decimal import Context, Decimal
from fractions import Fraction

from verify.kernel.numbers import Real, enclose
from verify.logic.classes import CLASSES
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.substitution import (
    fresh,
    replaced,
    sort_variables,
    substitute,
    substitute_sorts,
)
from verify.logic.symbols import Symbol
from verify.logic.terms import Num, Term, Var, as_term, is_op, subterms
from verify.logic.vocabulary.arithmetic import ZERO
from verify.logic.vocabulary.functions import convex, lipschitz, smooth, strongly_convex
from verify.notation.text import text
from verify.notation.tidying import tidied
from verify.witness.evaluation import (
    FiniteSpace,
    Formula,
    Hull,
    Interpolant,
    Law,
    Pair,
    Point,
    Surd,
    Table,
    Value,
    Witness,
)
from verify.witness.evaluation.scopes import Closure

MAX_SHOWN_BITS = 200  # a longer fraction is shown by its first digits
SHOWN_DIGITS = 12

# Functions that a witness may bring in although its claim never mentions them.
_MEANINGS = {
    "huber": "huber(t) = t^2/2 if abs(t) <= 1 else abs(t) - 1/2",
    "squared_hinge": "squared_hinge(t) = max(1 - t, 0)^2/2",
    "logistic": "logistic(t) = log(1 + exp(-t))",
}


def describe(witness: Witness) -> dict[str, str]:
    """Each space and each variable by name, with its value in words."""
    spaces = {sort.name: _space(space) for sort, space in witness.spaces.items()}
    values = witness.values.items()
    return spaces | {variable.name: show(value, witness.dimension) for variable, value in values}


def show(value: Value, dimension: int | None = None) -> str:
    """A value of a witness, or one that the evaluator returned. A vector of ℝ¹ is its number."""

    def part(inner: Value) -> str:
        return show(inner, dimension)

    match value:
        case bool():
            return str(value).lower()
        case int() | Fraction() if _is_short(value):
            return str(value)
        case Surd(roots):
            return " + ".join(_root(*root) for root in roots).replace("+ -", "- ")
        case int() | Fraction() if (decimal := _rounded(value)) == value:
            return f"{decimal:e}"
        case int() | Fraction() | Real():
            return f"≈ {enclose(value).approximately(SHOWN_DIGITS)}"
        case tuple():
            return part(value[0]) if len(value) == 1 else f"({', '.join(map(part, value))})"
        case Pair(first, second):
            return part((first, second))
        case Point(_, index):
            return f"p{index}"
        case Law(atoms):
            return " + ".join(f"{'' if w == 1 else part(w) + '·'}δ[{part(x)}]" for x, w in atoms)
        case Formula(term, values):
            return _formula(term, values, dimension)
        case Closure():
            return text(value.term)
        case Table():
            return _table(value, dimension)
        case Hull(points):
            return f"the convex hull of {', '.join(map(part, points))}"
        case Interpolant():
            return _interpolant(value)
    return "a function"


def _is_short(value: Value) -> bool:
    """Whether the value is a rational number that is written out in full."""
    return type(value) in (int, Fraction) and all(
        part.bit_length() <= MAX_SHOWN_BITS for part in value.as_integer_ratio()
    )


def _rounded(value: int | Fraction) -> Decimal:
    return Context(SHOWN_DIGITS).divide(*value.as_integer_ratio()).normalize()


def _space(space: FiniteSpace | Sort) -> str:
    if isinstance(space, Sort):
        return "the real numbers" if space.kind == "Real" else "the vectors"
    apart = [
        f"d({show(a)}, {show(b)}) = {show(space.distances[a.index][b.index])}"
        for a in space.points
        for b in space.points[a.index + 1 :]
    ]
    listed = f"{{{', '.join(map(show, space.points))}}}"
    return f"{listed} with {', '.join(apart)}" if apart else listed


def _root(radicand: int, coefficient: Fraction) -> str:
    for factor in range(2, 100):  # the kernel has no need to take squares out of a radicand
        while radicand % factor**2 == 0:
            radicand, coefficient = radicand // factor**2, coefficient * factor
    if radicand == 1:
        return show(coefficient)
    prefix = "" if coefficient == 1 else "-" if coefficient == -1 else f"{show(coefficient)}*"
    return f"{prefix}sqrt({show(radicand)})"


def _table(table: Table, dimension: int | None) -> str:
    """Rows that repeat the default are left out. With none left, the function is constant."""
    default = show(table.default, dimension)
    results = ((show(x, dimension), show(y, dimension)) for x, y in table.entries)
    rows = [f"{argument} ↦ {result}" for argument, result in results if result != default]
    if not rows:
        return f"_ ↦ {default}"
    shown = f"{{{'; '.join([*rows, f'otherwise {default}'])}}}"
    for note in (f", where {meaning}" for meaning in _MEANINGS.values()):  # once, after all rows
        if shown.count(f"{note};") + shown.count(f"{note}}}") > 1:
            shown = shown.replace(f"{note};", ";").replace(f"{note}}}", "}") + note
    return shown


def _formula(term: Term, values: Mapping[Var, Value], dimension: int | None) -> str:
    """Numbers are written into the formula; other constants follow it."""
    if dimension == 1 and VEC in sort_variables(term):
        line = {VEC: REAL}
        term = substitute_sorts(term, line)
        values = {
            Var(v.name, v.sort.replace(line)): x[0] if isinstance(x, tuple) else x
            for v, x in values.items()
        }
    written: dict[Var, Term] = {}
    constants: dict[Var, Value] = {}
    for variable, value in values.items():
        if variable.sort == REAL and _is_short(value):
            written[variable] = as_term(value)
        elif variable.sort == VEC and all(type(x) in (int, Fraction) and not x for x in value):
            written[variable] = ZERO
        else:  # a model qualifies its names, as in `loss[1].centre`
            written[variable] = own = fresh(variable.name.split(".")[-1], variable.sort, constants)
            constants[own] = value
    term = _with_fractions(tidied(substitute(term, written)))
    notes = [f"{v.name} = {show(x, dimension)}" for v, x in constants.items() if v in term.free]
    parts = list(subterms(term))
    notes += [meaning for name, meaning in _MEANINGS.items() if any(is_op(p, name) for p in parts)]
    return f"{text(term)}, where {' and '.join(notes)}" if notes else text(term)


def _with_fractions(term: Term) -> Term:
    """1/2 and not 0.5, as the other values are written."""
    numbers = (part for part in subterms(term) if isinstance(part, Num))
    quotients: dict[Term, Term] = {
        number: Num(number.value.numerator) / number.value.denominator
        for number in numbers
        if number.value.denominator != 1
    }
    return replaced(term, quotients)


def _interpolant(data: Interpolant) -> str:
    has_gradients = data.convexity is not None or data.smoothness is not None
    convexity = convex if data.convexity == 0 else strongly_convex
    constants = {convexity: data.convexity, smooth: data.smoothness, lipschitz: data.lipschitz}
    properties = [_adjective(*member) for member in constants.items() if member[1] is not None]
    samples = "; ".join(
        f"value {show(sample.value)}"
        + (f" and gradient {show(sample.gradient)}" if has_gradients else "")
        + f" at {show(sample.point)}"
        for sample in data.samples
    )
    return " ".join(filter(None, ["a", ", ".join(properties), f"function with {samples}"]))


def _adjective(symbol: Symbol, constant: Value) -> str:
    """That of the class's record, without its LaTeX."""
    words = re.sub(r"\\text\{(.*?)\}", r"\1", CLASSES[symbol.name].adjective)
    return words.replace("#1", show(constant))
