"""Witnesses as JSON.

Nothing here is trusted: the kernel checks every witness before it uses one.
"""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from verify.kernel.errors import KernelError
from verify.logic.sorts import Sort
from verify.logic.terms import Var
from verify.store.terms import TermTable, dump_sort, earlier, load_sort, load_terms, reading
from verify.witness.evaluation import (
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
