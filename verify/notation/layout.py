"""A claim arranged for display: its declarations, definitions, and the rows of its algorithm."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from verify.logic.claims import Claim
from verify.logic.programs import Loop, arity
from verify.logic.sorts import REAL, Sort
from verify.logic.terms import Lam, Op, Term, Var, conjuncts, is_op, subterms
from verify.logic.vocabulary.algorithms import LOOPS, PIECES
from verify.notation.typography import Spelling

# What a draw may be said to have, with the word that a `.claims` file has for it.
OF_DRAWS = {
    f"has_{word}": word for word in ("mean", "variance", "second_moment", "uniform", "bernoulli")
}


@dataclass(frozen=True, eq=False)
class Declaration:
    """Variables of one sort. Each property is an assumption whose first argument is declared."""

    variables: tuple[Var, ...]
    sort: Sort
    integer: bool = False
    properties: tuple[Op, ...] = ()


@dataclass(frozen=True, eq=False)
class Layout:
    declarations: tuple[Declaration, ...]
    definitions: tuple[tuple[str, Term], ...]  # each after those that it mentions
    assumptions: tuple[Term, ...]


class Row(NamedTuple):
    """A loop, or a line. A declaration has the `properties` that the next lines give it."""

    depth: int
    term: Term
    loop: Loop | None = None
    properties: tuple[Term, ...] = ()


def let_names(claim: Claim) -> dict[Term, str]:
    """The name of each `let`, for the printers. A term with several names keeps its first."""
    names: dict[Term, str] = {}
    for name, term in claim.lets:
        if term.args:
            names.setdefault(term, name)
    return names | look_alikes(claim.variables, names.values())


def look_alikes(variables: Iterable[Var], lets: Iterable[str]) -> dict[Term, str]:
    """The variables under their own names, if two names would be typeset alike.

    Among the names that a printer is given, they let it spell each the same in every formula.
    """
    own: dict[Term, str] = {variable: variable.name for variable in variables}
    return own if Spelling([*own.values(), *lets]).has_look_alikes else {}


def layout(claim: Claim) -> Layout:
    """Variables and definitions that the claim never mentions are left out."""
    used = set(subterms(*claim.assumptions, claim.conclusion))
    names = {term: name for term, name in let_names(claim).items() if term.args and term in used}
    integers: set[Term] = set()
    properties: dict[Term, list[Op]] = {}
    others = []
    for formula in dict.fromkeys(claim.assumptions):
        if is_op(formula, "integer") and isinstance(formula.args[0], Var):
            integers.add(formula.args[0])
        elif isinstance(formula, Op) and _is_property(formula):
            properties.setdefault(formula.args[0], []).append(formula)
        else:
            others.append(formula)
    given = {part.args[0] for part in others if is_op(part, "draws")}
    given |= {v for v in claim.variables if v.name.startswith("?")}  # a hole is not declared
    groups = groupby(
        (v for v in claim.variables if v in used and v not in given and not arity(v)),
        key=lambda v: (v.sort, v in integers, v.name if v in properties else ""),
    )
    declarations = []
    for (sort, integer, _), group in groups:
        variables = tuple(group)
        has = tuple(properties.get(variables[0], ()))
        declarations.append(Declaration(variables, sort, integer, has))
    definitions = tuple((names[term], term) for term in subterms(*names) if term in names)
    return Layout(tuple(declarations), definitions, tuple(others))


def _is_property(formula: Op) -> bool:
    """Whether the formula reads as an adjective of a function or a law, as `smooth(f, L)` does."""
    if not formula.args or formula.symbol.latex or is_line(formula):
        return False
    subject, *constants = formula.args
    return (
        isinstance(subject, Var)
        and subject.sort.kind in ("Fun", "Dist")
        and not is_op(formula, "forall", "exists")
        and all(constant.sort == REAL for constant in constants)
    )


def is_line(term: Term) -> bool:
    return is_op(term, *PIECES) or (is_op(term, *LOOPS) and isinstance(term.args[-1], Lam))


def rows(term: Term, depth: int = 0) -> Iterator[Row]:
    if not (is_op(term, *LOOPS) and is_line(term)):
        yield Row(depth, term, None, tuple(conjuncts(term.args[1])) if is_op(term, "draws") else ())
        return
    loop, body = Loop.opened(term)
    yield Row(depth, term, loop)
    parts = conjuncts(body)
    while parts:
        part, has = parts.pop(0), list[Term]()
        while is_op(part, "declares") and parts and _describes(parts[0], part.args[0]):
            has.append(parts.pop(0))
        yield from [Row(depth + 1, part, None, tuple(has))] if has else rows(part, depth + 1)


def _describes(formula: Term, subject: Term) -> bool:
    is_about = isinstance(formula, Op) and bool(formula.args) and formula.args[0] is subject
    return (
        is_about
        and subject.sort.kind == "Fun"
        and not is_line(formula)
        and formula.name != "adjoint"
    )
