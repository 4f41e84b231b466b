"""Quadratic equations in two integers, whose smallest solution can be beyond any search."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.logic.sorts import REAL
from verify.logic.terms import Num, Term, Var, as_term, conjuncts, is_op, subterms
from verify.models.linear import excess
from verify.models.rationals import rational
from verify.refute import numbers
from verify.refute.problem import Problem

# The members of a family of solutions that are tried.
MEMBERS = (0, 1, -1, 2, -2, 3, 5, 10, 30)
PELL_MULTIPLES = 24
# sympy factors the coefficients and expands continued fractions, and cannot be interrupted.
MAX_FACTORED_BITS, MAX_BITS = 64, 24


def solutions(problem: Problem) -> Iterator[Problem]:
    """The problem at some solutions of each such equation."""
    for atom in (atom for formula in problem.formulas for atom in conjuncts(formula)):
        if is_op(atom, "eq") and len(atom.free) == 2 and atom.free <= problem.integers:
            unknowns = sorted(atom.free, key=lambda v: v.name)
            polynomial = _polynomial(excess(atom), unknowns)
            if polynomial is not None and polynomial.total_degree() == 2:
                for pair in _solve(polynomial):
                    yield problem.given(
                        *(v == as_term(k) for v, k in zip(unknowns, pair, strict=True))
                    )


def _polynomial(term: Term, unknowns: list[Var]) -> fmpq_mpoly | None:
    ring = fmpq_mpoly_ctx.get(("x", "y"))
    known: dict[Term, Any] = dict(zip(unknowns, ring.gens(), strict=True))
    for part in subterms(term):
        args = [known[arg] for arg in part.args]
        if isinstance(part, Num):
            known[part] = ring.constant(rational(part.value))
        elif is_op(part, "add", "sub", "neg") and part.sort == REAL:
            known[part] = numbers.ON_NUMBERS[part.name](*args)
        elif is_op(part, "mul") or (is_op(part, "pow") and part.args[1] is Num(2)):
            known[part] = args[0] * args[part.name == "mul"]
        elif is_op(part, "div") and args[1].total_degree() == 0:
            known[part] = args[0] / args[1]
        if part not in known or known[part].total_degree() > 2:
            return None
    result: fmpq_mpoly = known[term]
    return result


def _solve(polynomial: fmpq_mpoly) -> list[tuple[int, ...]]:
    """Some solutions, the smallest first."""
    discriminant = polynomial[1, 1] ** 2 - 4 * polynomial[2, 0] * polynomial[0, 2]
    factorises = discriminant > 0 and isinstance(numbers.root(discriminant), fmpq)
    is_pell = discriminant > 0 and not factorises
    if max(c.height_bits() for c in polynomial.coeffs()) > (
        MAX_FACTORED_BITS if factorises else MAX_BITS
    ):
        return []
    import sympy

    x, y = sympy.symbols("x y", integer=True)
    terms = (numbers.fraction(c) * x ** int(i) * y ** int(j) for (i, j), c in polynomial.terms())
    equation = sympy.Poly(sum(terms), x, y).clear_denoms()[1].as_expr()
    try:
        pairs = list(_pell(equation) if is_pell else _families(equation, (x, y)))
    except (NotImplementedError, TypeError, ValueError):
        return []
    found = {tuple(map(int, pair)) for pair in pairs if all(k.is_Integer for k in pair)}
    return sorted(found, key=lambda pair: (sum(map(abs, pair)), [-k for k in pair]))


def _pell(equation: Any) -> Iterator[Any]:
    """Through X² − D·Y² = N. sympy's general solver spends many seconds on the whole family."""
    from sympy import Matrix
    from sympy.solvers.diophantine.diophantine import diop_DN, find_DN, transformation_to_DN

    (D, N), (linear, shift) = find_DN(equation), transformation_to_DN(equation)
    ((t, u),) = diop_DN(D, 1)
    for X, Y in diop_DN(D, N):
        for _ in range(PELL_MULTIPLES):
            yield from (linear * Matrix(pair) + shift for pair in product((X, -X), (Y, -Y)))
            X, Y = t * X + D * u * Y, u * X + t * Y


def _families(equation: Any, unknowns: tuple[Any, Any]) -> Iterator[Any]:
    from sympy import diophantine, sympify

    for family, member in product(diophantine(equation, syms=unknowns), MEMBERS):
        parts = map(sympify, family)
        yield [part.subs(dict.fromkeys(part.free_symbols, member)) for part in parts]
