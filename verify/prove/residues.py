"""Non-linear equations in integers: cases on remainders, or on the values of a bounded one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from itertools import product
from math import prod

from flint import fmpq, fmpq_mpoly

from verify.deadline import Deadline
from verify.kernel import theorem as kernel
from verify.kernel.branch import Branch
from verify.kernel.certificate import (
    Certificate,
    Contradiction,
    Given,
    Product,
    Rewrite,
    Sum,
    Value,
)
from verify.kernel.errors import KernelError
from verify.kernel.facts import reals
from verify.kernel.lifting import Lifting
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.sorts import REAL
from verify.logic.substitution import substitute
from verify.logic.terms import Num, Term, Var, as_term, is_op
from verify.logic.vocabulary.arithmetic import ceil, integer
from verify.logic.vocabulary.logic import FALSE, any_of
from verify.models.rationals import as_fraction
from verify.prove import rules
from verify.prove.ground import prove_from

# Squares are told apart by 3, 4, 5 and 8, and cubes by 7 and 9.
MODULI = (2, 3, 4, 5, 7, 8, 9)
# Each case is a small proof of its own, of some hundredths of a second.
MAX_CASES = 81
# An integer is enumerated if its size is provably at most this.
MAX_SIZE = 12


@dataclass(frozen=True, eq=False)
class _Equation:
    """`polynomial` has coprime whole coefficients, and is `scale` times left side minus right.

    So many `premises` give the relation; any further ones belong to cases.
    """

    relation: Term
    variables: tuple[Var, ...]
    polynomial: fmpq_mpoly
    scale: Fraction
    premises: int


def prove(known: Sequence[Theorem], goal: Term, deadline: Deadline) -> Theorem | None:
    """By contradiction, if that gives a non-linear equation between integer variables."""
    denial = normal(~goal)
    premises = [*known, kernel.assume(denial)]
    for equation in _equations(premises):
        absurd = _by_remainders(premises, equation, deadline)
        if absurd := absurd or _by_values(premises, equation, deadline):
            return rules.by_logic(goal, kernel.discharge(denial, absurd))
    return None


def _equations(premises: Sequence[Theorem]) -> Iterator[_Equation]:
    branch = Branch((premise.conclusion, True) for premise in premises)
    for relation, truth in branch.relations():
        variables = tuple(sorted(relation.free, key=lambda variable: variable.name))
        whole = all(v.sort == REAL and branch.value(integer(v)) for v in variables)
        if not (truth and whole and is_op(relation, "eq") and relation.args[0].sort == REAL):
            continue
        lift = Lifting(variables, {})
        try:
            value = lift(relation.args[0] - relation.args[1])
        except KernelError:  # it divides by something that is no polynomial
            continue
        is_polynomial = value.terms and not value.has_unknowns and not lift.divisors
        if is_polynomial and value.numerator.total_degree() > 1:
            content = reduce(fmpq.gcd, map(abs, value.numerator.coeffs()))
            scale = as_fraction(value.denominator.leading_coefficient() / content)
            yield _Equation(relation, variables, value.numerator / content, scale, len(premises))


def _by_remainders(
    premises: Sequence[Theorem], equation: _Equation, deadline: Deadline
) -> Theorem | None:
    """With a modulus at which the equation has no solution."""
    terms = list(equation.polynomial.terms())
    for modulus in MODULI:
        # A variable whose coefficients are all multiples of the modulus needs no cases.
        ranges = [
            range(modulus if any(powers[i] and int(c) % modulus for powers, c in terms) else 1)
            for i in range(len(equation.variables))
        ]
        if prod(map(len, ranges)) <= MAX_CASES and all(
            int(equation.polynomial(*point)) % modulus for point in product(*ranges)
        ):
            return _Remainders(equation, modulus, ranges, deadline).refute((), premises)
    return None


@dataclass(frozen=True, eq=False)
class _Remainders:
    """Each variable with cases is written as modulus·q − r, where q = ⌈variable/modulus⌉."""

    equation: _Equation
    modulus: int
    ranges: Sequence[range]
    deadline: Deadline

    def refute(self, chosen: tuple[int, ...], premises: Sequence[Theorem]) -> Theorem | None:
        if len(chosen) == len(self.ranges):
            return self._stepped_over(chosen, premises)
        variable, remainders = self.equation.variables[len(chosen)], self.ranges[len(chosen)]
        if len(remainders) == 1:
            return self.refute((*chosen, 0), premises)
        quotient = ceil(variable / self.modulus)
        whole = rules.by_logic(integer(quotient), rules.instance(reals.archimedes, *quotient.args))
        cases = {
            variable == self.modulus * quotient - r: partial(self.refute, (*chosen, r))
            for r in remainders
        }
        is_integer = rules.by_logic(integer(variable), *premises)
        return _by_cases([*premises, whole], [is_integer], cases, self.deadline)

    def _stepped_over(self, chosen: Sequence[int], premises: Sequence[Theorem]) -> Theorem | None:
        """The polynomial is its constant plus a multiple of the modulus, which steps over 0."""
        polynomial, modulus = self.equation.polynomial, self.modulus
        atoms, values = list[Term](), []
        for variable, unknown, r, cases in zip(
            self.equation.variables, polynomial.context().gens(), chosen, self.ranges, strict=True
        ):
            atoms.append(ceil(variable / modulus) if len(cases) > 1 else variable)
            values.append(modulus * unknown - r if len(cases) > 1 else unknown)
        terms = dict(polynomial.compose(*values).terms())
        constant = int(terms.pop((0,) * len(atoms)))
        multiple: Term = Num(0)
        for powers, coefficient in terms.items():
            factors = (atom for atom, k in zip(atoms, powers, strict=True) for _ in range(k))
            multiple += reduce(Term.__mul__, factors, as_term(int(coefficient) // modulus))
        goal = modulus * multiple == -constant
        fractional = _restated(premises, self.equation, self.equation.scale, goal)
        whole = rules.by_logic(integer(multiple), *premises)
        gap = rules.instance(reals.discrete, -constant // modulus, multiple)
        return prove_from([fractional, whole, gap], FALSE, self.deadline, effort="quick")


def _by_values(
    premises: Sequence[Theorem], equation: _Equation, deadline: Deadline
) -> Theorem | None:
    """With a case for each value of one variable that is bounded."""

    def refute(variable: Var, value: int, case: Sequence[Theorem]) -> Theorem | None:
        rest = substitute(equation.relation, {variable: Num(value)})
        reduced = _restated(case, equation, Fraction(1), rest)
        return prove_from([*case, reduced], FALSE, deadline, effort="normal")

    for variable in equation.variables:
        small = (-MAX_SIZE <= variable) & (variable <= MAX_SIZE)
        if bounds := prove_from(premises, small, deadline, effort="normal"):
            values = range(-MAX_SIZE, MAX_SIZE + 1)
            cases = {variable == value: partial(refute, variable, value) for value in values}
            is_integer = rules.by_logic(integer(variable), *premises)
            return _by_cases(premises, [is_integer, bounds], cases, deadline)
    return None


def _restated(
    premises: Sequence[Theorem], equation: _Equation, scale: Fraction, goal: Term
) -> Theorem:
    """The goal, which is the equation times `scale` once the cases' values are put in."""
    difference = Sum((Given(goal), Product((Value(Num(-scale)), Given(equation.relation)))))
    certificate: Certificate = Contradiction((), (), difference)
    for case in premises[equation.premises :]:
        if is_op(case.conclusion, "eq"):
            certificate = Rewrite(case.conclusion, certificate)
    return kernel.certify(premises, goal, certificate)


def _by_cases(
    premises: Sequence[Theorem],
    reasons: Sequence[Theorem],
    cases: Mapping[Term, Callable[[Sequence[Theorem]], Theorem | None]],
    deadline: Deadline,
) -> Theorem | None:
    """A contradiction, from one in each case. The `reasons` show that there is no other case."""
    excluded = []
    for case, refute in cases.items():
        if (absurd := refute([*premises, kernel.assume(case)])) is None:
            return None
        excluded.append(kernel.discharge(case, absurd))
    cover = prove_from(reasons, any_of(*cases), deadline, effort="normal")
    return cover and rules.by_logic(FALSE, cover, *excluded)
