"""Comparisons of norms, squared as one would on paper. They are then linear in the Gram matrix."""

from __future__ import annotations

from dataclasses import replace

from verify.kernel.certificate import Signed, Sum, Value
from verify.kernel.polynomials import Monomial
from verify.language.terms import Num
from verify.search.sdp.algebra import linear_term
from verify.search.sdp.problem import Problem, Row
from verify.search.sdp.region import ONE, Undecided, over, times
from verify.search.simplex import Sign


def squared(problem: Problem) -> Problem | None:
    """The problem without first powers of roots; None if it has none.

    A root is a non-negative unknown whose square an equation gives. A row that compares one with
    another, or with a parameter, is squared. Other rows with a first power are left out.
    """
    signs = {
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
    rows: list[Row] = []
    for row in problem.rows:
        if roots.keys().isdisjoint(row.terms):
            rows.append(row)
        elif len(row.terms) <= 2 and row.terms.keys() <= {(), *roots}:
            conjugate = _conjugate(row, roots, problem)
            rows += [row * conjugate] if conjugate else []
    return replace(problem, rows=tuple(rows), roots=frozenset(n for (n,) in roots))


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
        try:
            size = region.signed(2 * c, strict=False)
        except Undecided:
            continue
        if size.poly == -2 * c:
            root: Signed = ONE
            if monomial:
                sign = roots[monomial]
                unit = region.signed(sign.terms[monomial], strict=True)
                root = over(times(sign.scale, *sign.hypotheses), unit.proof)
            total = Sum((times(row.scale, *row.hypotheses), times(size.proof, root)))
            return Row(terms, row.sign, (total,))
    return None
