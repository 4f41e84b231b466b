"""Terms as rows of JSON. A row refers to earlier rows by number, so shared subterms stay shared."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, TypeVar

from verify.kernel.errors import KernelError, require
from verify.logic.claims import Claim
from verify.logic.errors import InputError
from verify.logic.sorts import BOOL, REAL, VEC, Dist, Fun, Pair, Set, Sort, Space
from verify.logic.terms import App, Lam, Num, Op, Term, Var, subterms

T = TypeVar("T")


@contextmanager
def reading() -> Iterator[None]:
    """Report data of the wrong shape as the kernel reports a wrong step."""
    try:
        yield
    except (
        ArithmeticError,
        AttributeError,
        InputError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise KernelError(f"the stored data is damaged: {error}") from error


def earlier(rows: Sequence[T], index: object) -> T:
    if type(index) is not int or not 0 <= index < len(rows):
        raise KernelError("the stored data refers to a row that is not there")
    return rows[index]


def dump_sort(sort: Sort) -> object:
    if sort.parts:
        return [sort.kind, *map(dump_sort, sort.parts)]
    return [sort.kind, sort.name] if sort.name else sort.kind


def load_sort(data: object) -> Sort:
    match data:
        case "Bool" | "Real" | "Vec":
            return {"Bool": BOOL, "Real": REAL, "Vec": VEC}[data]
        case ["Space" | "Set" as kind, str(name)]:
            return Space(name) if kind == "Space" else Set(name)
        case ["Fun" | "Pair" as kind, first, second]:
            return (Fun if kind == "Fun" else Pair)(load_sort(first), load_sort(second))
        case ["Dist", points]:
            return Dist(load_sort(points))
    raise KernelError("the stored data holds something that is not a sort")


class TermTable:
    """Collects terms; `rows` is what gets stored."""

    def __init__(self) -> None:
        self.rows: list[object] = []
        self._numbers: dict[Term, int] = {}

    def add(self, term: Term) -> int:
        for part in subterms(term, skip=self._numbers.__contains__):
            self._numbers[part] = len(self.rows)
            self.rows.append(self._row(part))
        return self._numbers[term]

    def add_claim(self, claim: Claim) -> list[object]:
        parts = (list(map(self.add, terms)) for terms in (claim.variables, claim.assumptions))
        return [*parts, self.add(claim.conclusion), [[n, self.add(t)] for n, t in claim.lets]]

    def _row(self, term: Term) -> object:
        if isinstance(term, Num):
            return str(term.value)
        if isinstance(term, Var):
            return ["var", term.name, dump_sort(term.sort)]
        head = (
            "apply" if isinstance(term, App) else "lambda" if isinstance(term, Lam) else term.name
        )
        return [head, *[self._numbers[arg] for arg in term.args]]


def packed(value: Term | Claim) -> list[object]:
    """With a table of its own, for `unpacked_term` or `unpacked_claim`."""
    table = TermTable()
    return [table.rows, table.add_claim(value) if isinstance(value, Claim) else table.add(value)]


def unpacked_term(data: Any) -> Term:
    rows, row = data
    return earlier(load_terms(rows), row)


def unpacked_claim(data: Any) -> Claim:
    rows, claim = data
    return load_claim(claim, load_terms(rows))


def load_claim(data: Any, terms: Sequence[Term]) -> Claim:
    with reading():
        variables, assumptions, conclusion, lets = data
        declared = [earlier(terms, row) for row in variables]
        return Claim(
            tuple(variable for variable in declared if isinstance(variable, Var)),
            tuple(earlier(terms, row) for row in assumptions),
            earlier(terms, conclusion),
            tuple((str(name), earlier(terms, row)) for name, row in lets),
        )


def load_terms(rows: Any) -> list[Term]:
    terms: list[Term] = []
    with reading():
        require(isinstance(rows, list), "the stored terms are not a list")
        for row in rows:
            terms.append(_load_row(row, terms))
    return terms


def _load_row(row: object, terms: list[Term]) -> Term:
    match row:
        case str():
            numerator, _, denominator = row.partition("/")
            return Num(Fraction(int(numerator), int(denominator or 1)))
        case ["var", str(name), sort]:
            return Var(name, load_sort(sort))
        case ["apply", function, argument]:
            return App(earlier(terms, function), earlier(terms, argument))
        case ["lambda", bound, body] if isinstance(variable := earlier(terms, bound), Var):
            return Lam(variable, earlier(terms, body))
        case [str(name), *args]:
            return Op(name, *(earlier(terms, arg) for arg in args))
    raise KernelError("the stored data holds something that is not a term")
