"""The elements of sequences in a term, and their indices."""

from __future__ import annotations

from fractions import Fraction

from verify.kernel.algorithms import DEFINED
from verify.kernel.normal import normal
from verify.logic.affine import ONE, affine, tidy
from verify.logic.programs import Element, arity, spine
from verify.logic.sorts import REAL
from verify.logic.terms import Num, Term, Var, subterms
from verify.prove.walks import is_closed


def is_plain(formula: Term) -> bool:
    """Whether it is about declared numbers alone."""
    return all(variable.sort == REAL for variable in formula.free)


def count_of(head: Term) -> int:
    """The number of indices of a sequence, of its flag, or of a sequence of choices."""
    return arity(Var(head.name.removesuffix(DEFINED), head.sort)) if isinstance(head, Var) else 0


def as_element(term: Term) -> Element | None:
    """A sequence at all its indices. A random one still lacks its outcome."""
    head, indices = spine(term)
    is_one = isinstance(head, Var) and 0 < count_of(head) == len(indices)
    return (head, indices) if is_one and isinstance(head, Var) else None


def elements_in(*terms: Term) -> list[Term]:
    return [part for part in subterms(*terms) if as_element(part) and is_closed(part)]


def indexed(*terms: Term) -> list[Term]:
    """The elements, also under a sum, and the rows of a table."""
    return [p for p in subterms(*terms) if 0 < len(spine(p)[1]) <= count_of(spine(p)[0])]


def is_flag(formula: Term) -> bool:
    return spine(formula)[0].name.endswith(DEFINED)


def split(index: Term) -> tuple[Term, Fraction]:
    """`k + 2` is the base k, and the offset 2."""
    offset = affine(index).get(ONE, Fraction(0))
    return normal(tidy(index - Num(offset))), offset


def offset_of(element: Term) -> int:
    """That of its first index."""
    return int(split(spine(element)[1][0])[1])
