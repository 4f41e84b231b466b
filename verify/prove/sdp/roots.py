"""Comparisons of norms, squared as one would on paper. They are then linear in the Gram matrix."""

from __future__ import annotations

from dataclasses import replace

from verify.kernel.certificate import Signed, Sum, Value
from verify.kernel.polynomials import Monomial
from verify.logic.terms import Num
from verify.prove.sdp.algebra import linear_term
from verify.prove.sdp.bounds import Bound, number, over, times
from verify.prove.sdp.problem import Problem, Row
from verify.prove.sdp.region import Undecided
from verify.prove.simplex import Sign


def squared(problem: Problem) -> tuple[Problem, bool] | None:
    """The problem without first powers of roots, and whether it says as much; None without roots.

    A root is a non-negative unknown whose square an equation gives. A row that compares one with
    another, or with a parameter, is squared. Other rows with a first power are left out.
    """
    signs: dict[Monomial, Row] = {
        monomial: row
        for row in problem.rows
        for monomial, c in row.terms.items()
        if len(row.terms) == len(monomial) == 1 and row.sign is not Sign.ZERO
        if c.is_constant() and c.leading_coefficient() > 0
    }
    defined = {m for row in problem.rows if row.sign is Sign.ZERO for m in row.terms}
    roots = {monomial: row for monomial, row in signs.items() if monomial * 2 in defined}
    if not roots:
        return None
    if bounds := [bound for row in problem.rows if (bound := _above_a_root(row, roots, problem))]:
        problem = replace(problem, region=problem.region.given(*bounds))
    rows: list[Row] = []
    others = [row for row in problem.rows if row.sign is Sign.POSITIVE or row not in roots.values()]
    for row in others:
        if roots.keys().isdisjoint(row.terms):
            rows.append(row)
        elif len(row.terms) <= 2 and row.terms.keys() <= {(), *roots}:
            conjugate = _conjugate(row, roots, problem)
            rows += [row * conjugate] if conjugate else []
    simpler = replace(problem, rows=tuple(rows), roots=frozenset(n for (n,) in roots))
    return simpler, len(rows) == len(others)


def _conjugate(row: Row, roots: dict[Monomial, Row], problem: Problem) -> Row | None:
    """For a row a − b with b ≥ 0, the row a + b = (a − b) + 2b. For a strict row a, itself."""
    if len(row.terms) == 1 and row.sign is Sign.POSITIVE:
        return row
    region = problem.region
    for monomial, c in row.terms.items():
        terms = {**row.terms, monomial: -c}
        if row.sign is Sign.ZERO:
            parts = [(c, problem.names[m[0]] if m else Num(1)) for m, c in terms.items()]
            return Row(terms, Sign.ZERO, (), Value(linear_term(parts, region.names)))
        if subtracted := _subtracted(row, monomial, roots, problem):
            return Row(terms, row.sign, (Sum((row.proof, times(number(2), subtracted))),))
    return None


def _above_a_root(row: Row, roots: dict[Monomial, Row], problem: Problem) -> Bound | None:
    """What is at least a root is not negative."""
    if len(row.terms) == 2 and () in row.terms and not row.terms[()].is_constant():
        monomial = max(row.terms)
        if monomial in roots and (subtracted := _subtracted(row, monomial, roots, problem)):
            return Bound(row.terms[()], Sum((row.proof, subtracted)), row.sign is Sign.POSITIVE)
    return None


def _subtracted(
    row: Row, monomial: Monomial, roots: dict[Monomial, Row], problem: Problem
) -> Signed | None:
    """The negative of one term of a row, if that is known to be non-negative."""
    try:
        size = problem.region.signed(row.terms[monomial], strict=False)
    except Undecided:
        return None
    if size.poly != -row.terms[monomial]:
        return None
    if not monomial:
        return size.proof
    unit = problem.region.signed(roots[monomial].terms[monomial], strict=True)
    return times(size.proof, over(roots[monomial].proof, unit.proof))
