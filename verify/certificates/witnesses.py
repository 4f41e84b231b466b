"""Witnesses as JSON, as text for people, and from the Python values of an example.

Nothing here is trusted: the kernel checks every witness before it uses one.
"""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from verify.certificates.examples import from_example
from verify.certificates.terms import TermTable, dump_sort, earlier, load_sort, load_terms, reading
from verify.kernel.errors import KernelError
from verify.kernel.evaluation import (
    FiniteSpace,
    Formula,
    Hull,
    Interpolant,
    Law,
    Pair,
    Point,
    Sample,
    Surd,
    Table,
    Value,
    Witness,
)
from verify.kernel.evaluation.numbers import Real, enclose
from verify.kernel.evaluation.scopes import Closure
from verify.language.sorts import Sort
from verify.language.substitution import substitute
from verify.language.terms import Term, Var, as_term

__all__ = ["describe", "dump", "from_example", "load", "show"]

MAX_SHOWN_BITS = 200  # a longer fraction is shown by its first digits
SHOWN_DIGITS = 12


def dump(witness: Witness) -> dict[str, object]:
    terms = TermTable()
    sorts = list(witness.spaces)

    def variables(values: Mapping[Var, Value]) -> list[object]:
        return [[terms.add(variable), encode(value)] for variable, value in values.items()]

    def encode(value: Value) -> object:
        match value:
            case None | bool():
                return value
            case int() | Fraction():
                # Decimal converts integers of any length, where str refuses long ones.
                text = str(Decimal(value.numerator))
                return text if value.denominator == 1 else f"{text}/{Decimal(value.denominator)}"
            case tuple():
                return [encode(entry) for entry in value]
            case Point(space, index):
                return {"point": [[witness.spaces[sort] for sort in sorts].index(space), index]}
            case Formula(term, values):
                return {"formula": [terms.add(term), variables(values)]}
        for name, (kind, fields) in _RECORDS.items():
            if type(value) is kind:
                return {name: [encode(getattr(value, field)) for field in fields]}
        raise KernelError(f"a {type(value).__name__} cannot be stored in a witness")

    spaces = [
        [dump_sort(sort), dump_sort(space) if isinstance(space, Sort) else encode(space.distances)]
        for sort, space in witness.spaces.items()
    ]
    values = variables(witness.values)
    return {"dimension": witness.dimension, "spaces": spaces, "values": values, "terms": terms.rows}


_RECORDS: dict[str, tuple[Any, tuple[str, ...]]] = {
    kind.__name__.lower(): (kind, kind.__match_args__)
    for kind in (Pair, Law, Table, Sample, Interpolant, Hull, Surd)
}


def load(data: Any) -> Witness:
    """Raises `KernelError` for data of the wrong shape. Wrong values are for the kernel to find."""
    spaces: dict[Sort, Any] = {}

    def variables(rows: Any) -> dict[Any, Value]:
        return {earlier(terms, variable): decode(value) for variable, value in rows}

    def decode(item: object) -> Value:
        match item:
            case None | bool():
                return item
            case str():
                numerator, _, denominator = item.partition("/")
                return Fraction(_integer(numerator), _integer(denominator or "1"))
            case list():
                return tuple(map(decode, item))
            case {"point": [space, int(index)]}:
                return Point(earlier(list(spaces.values()), space), index)
            case {"formula": [term, values]}:
                return Formula(earlier(terms, term), variables(values))
            case {"surd": [list(roots)]}:
                return Surd(tuple((_integer(radicand), decode(c)) for radicand, c in roots))
            case dict():
                ((name, fields),) = item.items()
                return _RECORDS[name][0](*map(decode, fields))
        raise KernelError("the stored witness holds something that is not a value")

    with reading():
        terms = load_terms(data["terms"])
        for sort, space in data["spaces"]:
            finite = isinstance(space, list)
            spaces[load_sort(sort)] = FiniteSpace(decode(space)) if finite else load_sort(space)
        return Witness(variables(data["values"]), data["dimension"], spaces)


def _integer(text: str) -> int:
    if not text.removeprefix("-").isdecimal():
        raise KernelError("the stored witness holds something that is not a number")
    return int(Decimal(text))


def describe(witness: Witness) -> dict[str, str]:
    """Each space and each variable by name, with its value in words."""
    spaces = {sort.name: _show_space(space) for sort, space in witness.spaces.items()}
    return spaces | {variable.name: show(value) for variable, value in witness.values.items()}


def _show_space(space: FiniteSpace | Sort) -> str:
    if isinstance(space, Sort):
        return "the real numbers" if space.kind == "Real" else "the vectors"
    apart = [
        f"d({show(a)}, {show(b)}) = {show(space.distances[a.index][b.index])}"
        for a in space.points
        for b in space.points[a.index + 1 :]
    ]
    listed = f"{{{', '.join(map(show, space.points))}}}"
    return f"{listed} with {', '.join(apart)}" if apart else listed


def show(value: Value) -> str:
    """A value of a witness, or one that the evaluator returned."""
    match value:
        case bool():
            return str(value).lower()
        case int() | Fraction() if (
            max(map(int.bit_length, value.as_integer_ratio())) <= MAX_SHOWN_BITS
        ):
            return str(value)
        case Surd(roots):
            return " + ".join(_show_root(*root) for root in roots).replace("+ -", "- ")
        case int() | Fraction() | Real():
            return f"≈ {enclose(value).approximately(SHOWN_DIGITS)}"
        case tuple():
            return f"({', '.join(map(show, value))})"
        case Pair(first, second):
            return show((first, second))
        case Point(_, index):
            return f"p{index}"
        case Law(atoms):
            return " + ".join(f"{'' if w == 1 else show(w) + '·'}δ[{show(x)}]" for x, w in atoms)
        case Formula(term, values):
            return _show_formula(term, values)
        case Closure():
            return repr(value.term)
        case Table(entries, default):
            rows = [f"{show(argument)} ↦ {show(result)}" for argument, result in entries]
            return f"{{{'; '.join([*rows, f'else {show(default)}'])}}}"
        case Hull(points):
            return f"the convex hull of {', '.join(map(show, points))}"
        case Interpolant():
            return _show_interpolant(value)
    return "a function"


def _show_root(radicand: int, coefficient: Fraction) -> str:
    for factor in range(2, 100):  # the kernel has no need to take squares out of a radicand
        while radicand % factor**2 == 0:
            radicand, coefficient = radicand // factor**2, coefficient * factor
    if radicand == 1:
        return show(coefficient)
    prefix = "" if coefficient == 1 else "-" if coefficient == -1 else f"{show(coefficient)}*"
    return f"{prefix}sqrt({show(radicand)})"


def _show_formula(term: Term, values: Mapping[Var, Value]) -> str:
    numbers = {
        v: as_term(x)
        for v, x in values.items()
        if type(x) in (int, Fraction) and v.sort.kind == "Real"
    }
    term = substitute(term, numbers)
    others = [f"{v.name} = {show(x)}" for v, x in values.items() if v in term.free]
    return f"{term!r} with {', '.join(others)}" if others else repr(term)


def _show_interpolant(data: Interpolant) -> str:
    mu, smoothness, lipschitz = data.convexity, data.smoothness, data.lipschitz
    properties = [
        *([] if mu is None else ["convex" if mu == 0 else f"{show(mu)}-strongly convex"]),
        *([] if smoothness is None else [f"{show(smoothness)}-smooth"]),
        *([] if lipschitz is None else [f"{show(lipschitz)}-Lipschitz"]),
    ]
    has_gradients = mu is not None or smoothness is not None
    samples = "; ".join(
        f"at {show(sample.point)} value {show(sample.value)}"
        + (f" and gradient {show(sample.gradient)}" if has_gradients else "")
        for sample in data.samples
    )
    return " ".join(filter(None, ["a", ", ".join(properties), f"function with, {samples}"]))
