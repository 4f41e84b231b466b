"""A witness from the Python values that an author writes in `example(…)`."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from fractions import Fraction
from typing import Any

from verify.kernel.errors import KernelError
from verify.kernel.obligation import choices
from verify.logic.claims import Claim
from verify.logic.errors import InputError, SortError
from verify.logic.sorts import BOOL, REAL, VEC, Sort
from verify.logic.substitution import apply, sort_variables
from verify.logic.symbols import domains, function
from verify.logic.terms import Lam, Term, Var
from verify.logic.vocabulary.arithmetic import dot
from verify.logic.vocabulary.logic import all_of
from verify.notation.printing import parameters
from verify.witness.evaluation import FiniteSpace, Formula, Law, Pair, Point, Table, Value, Witness


def from_example(claim: Claim, example: Mapping[str, object]) -> Witness:
    """See docs/witnesses.md for the ways to write each sort. Raises `KernelError` on a misfit.

    A variable that the example leaves out is 0, or the like of 0 in its sort. A name that the claim
    does not have is ignored, so that one example can serve the claims of a whole result.
    """
    variables = [*claim.variables, *choices(claim).values()]
    if example and not any(variable.name in example for variable in variables):
        raise KernelError(f"the claim has no variable {next(iter(example))}")
    statement = all_of(*claim.assumptions, claim.conclusion)
    sorts = sort_variables(statement).union(*(v.sort.variables() for v in variables)) - {VEC}
    written = [(example[v.name], v.sort) for v in variables if v.name in example]
    lengths = [pair for value, sort in written for pair in _vector_lengths(value, sort)]
    vectorial = {sort for sort, _ in lengths}
    spaces = {
        sort: _space(example.get(sort.name), VEC if sort in vectorial else REAL, variables, sort)
        for sort in sorted(sorts)
    }
    builder = _Builder(max((length for _, length in lengths), default=1), spaces)
    try:
        for variable in variables:
            if variable.name in example or variable in set(claim.variables):
                builder.values[variable] = builder.build(example.get(variable.name), variable.sort)
    except (InputError, TypeError, ValueError) as error:
        raise KernelError(
            f"the example's value for {variable.name} does not fit: {error}"
        ) from error
    return Witness(builder.values, builder.dimension, spaces)


def _space(given: Any, default: Sort, variables: list[Var], sort: Sort) -> FiniteSpace | Sort:
    if given is None or any(variable.name == sort.name for variable in variables):
        return default
    if isinstance(given, FiniteSpace | Sort):
        return given
    if isinstance(given, int):
        return FiniteSpace.discrete(given)
    try:
        return FiniteSpace(tuple(tuple(Fraction(str(d)) for d in row) for row in given))
    except (TypeError, ValueError) as error:
        raise KernelError(f"the example's {sort.name} is no table of distances") from error


def _vector_lengths(value: Any, sort: Sort) -> list[tuple[Sort, int]]:
    if isinstance(value, Mapping) and sort.kind in ("Dist", "Fun"):
        parts = [(key, sort.parts[0]) for key in value]
        parts += [(result, sort.parts[1]) for result in value.values() if sort.kind == "Fun"]
    elif isinstance(value, list) and sort.kind in ("Dist", "Fun"):
        parts = [(entry, sort.parts[-1]) for entry in value]
    elif isinstance(value, tuple) and sort.kind == "Pair":
        parts = list(zip(value, sort.parts, strict=False))
    elif isinstance(value, tuple) and sort.parts:
        parts = [(value, sort.parts[-1])]
    else:
        return [(sort, len(value))] if isinstance(value, tuple) else []
    return [pair for part in parts for pair in _vector_lengths(*part)]


class _Builder:
    def __init__(self, dimension: int, spaces: Mapping[Sort, FiniteSpace | Sort]) -> None:
        self.dimension, self.spaces = dimension, spaces
        self.aliases = {sort: space for sort, space in spaces.items() if isinstance(space, Sort)}
        self.values: dict[Var, Value] = {}

    def build(self, value: Any, sort: Sort) -> Value:
        """None is the default value of the sort."""
        sort = sort.replace(self.aliases)
        if is_dataclass(value):
            return value
        if isinstance(value, Term) and sort.kind != "Fun" and value.sort == REAL != sort:
            return self._from_number(value, sort)
        if isinstance(value, Term) or callable(value):
            return self._formula(value, sort)
        match sort.kind, value:
            case "Real", _:
                return Fraction(repr(value)) if isinstance(value, float) else Fraction(value or 0)
            case "Bool", _:
                return bool(value)
            case "Vec", tuple():
                return tuple(self.build(entry, REAL) for entry in value)
            case "Pair", _:
                first, second = value or (None, None)
                return Pair(self.build(first, sort.parts[0]), self.build(second, sort.parts[1]))
            case "Dist", list():
                weight = Fraction(1, len(value))
                return Law(tuple((self.build(point, sort.parts[0]), weight) for point in value))
            case "Dist", Mapping():
                return Law(self._entries(value, sort.parts[0], REAL))
            case "Fun", list():
                return self.build(dict(enumerate(value, start=1)), sort)
            case "Fun", Mapping():
                default = value.get(
                    ...,
                    None
                    if sort.parts[1] in (REAL, VEC, BOOL)
                    else next(iter(value.values()), None),
                )
                return Table(self._entries(value, *sort.parts), self.build(default, sort.parts[1]))
            case "Fun", _:
                constant = Var("c", sort.parts[1])
                term = Lam(Var("x", sort.parts[0]), constant)
                return Formula(term, {constant: self.build(value, constant.sort)})
        return self._from_number(value, sort)

    def _from_number(self, value: Any, sort: Sort) -> Value:
        if sort == VEC:
            return (self.build(value, REAL), *(Fraction(0),) * (self.dimension - 1))
        if sort.kind == "Dist":
            return Law(((self.build(value, sort.parts[0]), Fraction(1)),))
        space = self.spaces.get(sort)
        if not isinstance(space, FiniteSpace):
            raise ValueError(f"expected a {sort}")
        return Point(space, value or 0)

    def _entries(self, table: Any, keys: Sort, results: Sort) -> tuple[tuple[Value, Value], ...]:
        rows = ((key, result) for key, result in table.items() if key is not ...)
        return tuple((self.build(key, keys), self.build(result, results)) for key, result in rows)

    def _formula(self, value: Any, sort: Sort) -> Formula:
        term: Term = value if isinstance(value, Term) else _function(value, sort)
        units = {
            Var(f"e{i + 1}", VEC): tuple(Fraction(i == j) for j in range(self.dimension))
            for i in range(self.dimension)
        }
        known = units | self.values
        if unknown := sorted(variable.name for variable in term.free - known.keys()):
            raise ValueError(f"{', '.join(unknown)} has no value at this point of the example")
        return Formula(
            term, {variable: known[variable] for variable in known if variable in term.free}
        )


def _function(body: Any, sort: Sort) -> Term:
    """A function that is written for numbers acts on the first coordinate of a vector."""
    sorts, unit = domains(sort), Var("e1", VEC)
    with suppress(SortError):
        if (term := function(body, *sorts)).sort == sort:
            return term
    on_numbers = function(body, *(REAL if domain == VEC else domain for domain in sorts))
    bound = [Var(v.name, own) for v, own in zip(parameters(on_numbers)[0], sorts, strict=False)]
    term, result = on_numbers, sort
    for variable in bound:
        term = apply(term, dot(unit, variable) if variable.sort == VEC else variable)
        result = result.parts[1]
    term = term * unit if result == VEC else term
    for variable in reversed(bound):
        term = Lam(variable, term)
    return term
