"""From terms to polynomials. Vectors enter through their Gram matrix, so no dimension is fixed.

Whatever is not arithmetic is an *atom*, and so is the dot product of two vector atoms. An atom
named as a parameter may occur in denominators; any other is an unknown. The choice affects which
terms can be lifted and how fast, never what a lifted term means.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.kernel.errors import require
from verify.kernel.polynomials import Monomial, Polynomial
from verify.logic.sorts import REAL, VEC
from verify.logic.terms import Num, Op, Term, is_op, subterms

# Higher powers stay atoms: multiplying them out would cost more than any proof gains.
MAX_EXPANDED_POWER = 64


class Lifting:
    """Lifts normal terms. A lifted term has the term's value wherever no `divisors` vanish.

    `rewrites` maps atoms to terms known to equal them. Scalar unknowns are numbered 0, 1, … and
    vector atoms -1, -2, …, so each monomial of a vector starts with its one vector atom.
    """

    def __init__(self, parameters: Sequence[Term], rewrites: Mapping[Term, Term]) -> None:
        self.parameters = tuple(parameters)
        self.ring = fmpq_mpoly_ctx.get(("p", max(1, len(parameters))), "degrevlex")
        self.atoms: dict[int, Term] = {}
        self.divisors: list[fmpq_mpoly] = []
        self._one = self.ring.constant(1)
        self._generators = dict(zip(parameters, self.ring.gens(), strict=False))
        self._rewrites = rewrites
        self._rewriting: set[Term] = set()
        self._lifted: dict[Term, Polynomial] = {}
        self._gram: dict[tuple[int, int], Polynomial] = {}
        self._counts = {REAL: 0, VEC: 0}

    def __call__(self, term: Term) -> Polynomial:
        if term not in self._lifted:
            require(term.sort in (REAL, VEC), "only numbers and vectors can be lifted")
            for part in (*subterms(term, skip=self._is_no_open_operation), term):
                if part not in self._lifted:
                    self._lifted[part] = self._lift(part)
        return self._lifted[term]

    def _is_no_open_operation(self, term: Term) -> bool:
        return term in self._lifted or not is_op(term, "add", "sub", "neg", "mul", "div")

    def constant(self, value: Fraction | int) -> Polynomial:
        number = self.ring.constant(fmpq(value.numerator, value.denominator))
        return Polynomial({(): number} if value else {}, self._one)

    def dot(self, left: Polynomial, right: Polynomial) -> Polynomial:
        groups: dict[int, tuple[fmpq_mpoly, list[tuple[Monomial, fmpq_mpoly]]]] = {}
        groups[0] = (self._one, [])
        for m, c in left.terms.items():
            for n, d in right.terms.items():
                entry = self._gram_entry(m[0], n[0])
                key = 0 if entry.denominator is self._one else id(entry)
                terms = groups.setdefault(key, (entry.denominator, []))[1]
                for k, e in entry.terms.items():
                    terms.append((tuple(sorted(m[1:] + n[1:] + k)), c * d * e))
        below = left.denominator * right.denominator
        parts = [Polynomial.collect(terms, below * own) for own, terms in groups.values()]
        return parts[0] if len(parts) == 1 else Polynomial.total(parts)

    def _lift(self, term: Term) -> Polynomial:
        match term:
            case Num(value):
                return self.constant(value)
            case Op("zero"):
                return self.constant(0)
            case Op("add", (a, b)):
                return self(a) + self(b)
            case Op("sub", (a, b)):
                return self(a) - self(b)
            case Op("neg", (a,)):
                return -self(a)
            case Op("mul", (a, b)):
                return self(a) * self(b)
            case Op("div", (a, b)):
                return self._divide(self(a), self(b))
            case Op("dot", (a, b)):
                return self.dot(self(a), self(b))
            case Op("pow", (base, Num(n))) if n.denominator == 1 and abs(n) <= MAX_EXPANDED_POWER:
                power = self._power(base, abs(n.numerator))
                return power if n >= 0 else self._divide(self.constant(1), power)
        return self._atom(term)

    def _divide(self, numerator: Polynomial, divisor: Polynomial) -> Polynomial:
        quotient = numerator / divisor
        if not divisor.numerator.is_constant() and divisor.numerator not in self.divisors:
            self.divisors.append(divisor.numerator)
        return quotient

    def _power(self, base: Term, exponent: int) -> Polynomial:
        match base:
            case Op("norm", (v,)) if exponent % 2 == 0:
                factor, exponent = self.dot(self(v), self(v)), exponent // 2
            case Op("abs", (a,)) if exponent % 2 == 0:
                factor = self(a)
            case _:
                factor = self(base)
        result = factor if exponent else self.constant(1)
        for _ in range(exponent - 1):
            result = result * factor
        return result

    def _gram_entry(self, i: int, j: int) -> Polynomial:
        key = (i, j) if i <= j else (j, i)
        if key not in self._gram:
            self._gram[key] = self._atom(gram_atom(self.atoms[i], self.atoms[j]))
        return self._gram[key]

    def _atom(self, atom: Term) -> Polynomial:
        if atom in self._rewrites:
            require(atom not in self._rewriting, "the rewrites go round in a circle")
            self._rewriting.add(atom)
            try:
                return self(self._rewrites[atom])
            finally:
                self._rewriting.remove(atom)
        if atom.sort == REAL and atom in self._generators:
            return Polynomial({(): self._generators[atom]}, self._one)
        count = self._counts[atom.sort]
        self._counts[atom.sort] += 1
        number = count if atom.sort == REAL else -1 - count
        self.atoms[number] = atom
        return Polynomial({(number,): self._one}, self._one)


def gram_atom(u: Term, v: Term) -> Term:
    """The atom that stands for the dot product of two vector atoms, in either order."""
    return Op("dot", u, v) if u.digest <= v.digest else Op("dot", v, u)
