"""Polynomials with negative powers, the search's own picture of what the kernel lifts.

A monomial is one integer whose signed digits are the exponents of the atoms, so monomials multiply
by `+` and divide by `-`. Each irreducible divisor that is a sum gets an atom of its own, so that
every quotient is such a polynomial.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.kernel.lifting import MAX_EXPANDED_POWER, gram_atom
from verify.logic.sorts import VEC
from verify.logic.terms import Num, Op, Term, is_op, subterms
from verify.models.rationals import as_fraction, rational

Poly: TypeAlias = dict[int, fmpq]
Vector: TypeAlias = dict[Term, Poly]  # a coefficient for each vector atom

DIGIT_BITS = 24
# A product with more pairs of terms than this is of no use to a linear programme.
MAX_PRODUCT_SIZE = 200_000

UNIT = fmpq(1)
ONE: Poly = {0: UNIT}


class Unliftable(Exception):
    """The term divides by zero, or is too large to multiply out."""


def variable(atom: int) -> int:
    return 1 << (DIGIT_BITS * atom)


@lru_cache(maxsize=1 << 16)
def powers(monomial: int) -> dict[int, int]:
    """The exponent of each atom that occurs."""
    found, half = {}, 1 << (DIGIT_BITS - 1)
    while monomial:
        atom = ((monomial & -monomial).bit_length() - 1) // DIGIT_BITS
        found[atom] = ((monomial >> (DIGIT_BITS * atom)) + half) % (2 * half) - half
        monomial -= found[atom] * variable(atom)
    return found


@lru_cache(maxsize=1 << 16)
def degree(monomial: int) -> int:
    return sum(map(abs, powers(monomial).values()))


def atoms_of(poly: Iterable[int]) -> list[int]:
    return sorted({atom for monomial in poly for atom in powers(monomial)})


def content(poly: Poly) -> int:
    """The monomial with the least exponent of each atom."""
    return sum(min(powers(m).get(a, 0) for m in poly) * variable(a) for a in atoms_of(poly))


def scaled(poly: Poly, factor: fmpq | int, monomial: int = 0) -> Poly:
    return {m + monomial: c * factor for m, c in poly.items()}


def total(parts: Iterable[Poly]) -> Poly:
    rest = iter(parts)
    result = dict(next(rest, {}))  # a copy hashes no monomial again, which a long sum would feel
    for part in rest:
        for m, c in part.items():
            result[m] = result[m] + c if m in result else c
    return result if all(result.values()) else {m: c for m, c in result.items() if c}


def minus(left: Poly, right: Poly) -> Poly:
    return total([left, scaled(right, -1)])


def times(left: Poly, right: Poly) -> Poly:
    if len(left) * len(right) > MAX_PRODUCT_SIZE:
        raise Unliftable
    return total(scaled(right, c, m) for m, c in left.items())


def raised(poly: Poly, exponent: int) -> Poly:
    """Only a single term has negative powers."""
    if len(poly) == 1:
        return {m * exponent: c**exponent for m, c in poly.items()}
    return reduce(times, [poly] * exponent, ONE)


def substituted(poly: Poly, atom: int, value: Poly) -> Poly:
    groups: dict[int, Poly] = {}
    for m, c in poly.items():
        exponent = powers(m).get(atom, 0)
        groups.setdefault(exponent, {})[m - exponent * variable(atom)] = c
    return total(times(raised(value, k), rest) for k, rest in groups.items())


def factored(poly: Poly) -> tuple[Poly, list[tuple[Poly, int]]]:
    """A single term and the irreducible sums, with multiplicities, whose product is `poly`."""
    common = content(poly)
    poly = scaled(poly, 1, -common)
    atoms = atoms_of(poly)
    if not atoms:
        return scaled(poly, 1, common), []
    constant, factors = _to_flint(poly, atoms).factor()
    return {common: constant}, [(_from_flint(factor, atoms), int(k)) for factor, k in factors]


def divided(poly: Poly, divisor: Poly) -> Poly | None:
    """The quotient, if there is no remainder."""
    if not set(atoms_of(divisor)) <= set(atoms := atoms_of(poly)) or not atoms:
        return None
    above, below = content(poly), content(divisor)
    plain = _to_flint(scaled(poly, 1, -above), atoms)
    quotient, remainder = divmod(plain, _to_flint(scaled(divisor, 1, -below), atoms))
    return scaled(_from_flint(quotient, atoms), 1, above - below) if remainder.is_zero() else None


def _to_flint(poly: Poly, atoms: Sequence[int]) -> fmpq_mpoly:
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)), "degrevlex")
    return ring.from_dict({tuple(powers(m).get(a, 0) for a in atoms): c for m, c in poly.items()})


def _from_flint(poly: fmpq_mpoly, atoms: Sequence[int]) -> Poly:
    return {
        sum(int(k) * variable(atom) for atom, k in zip(atoms, exponents, strict=True)): c
        for exponents, c in poly.terms()
    }


def is_expanded(term: Term) -> bool:
    """Whether the term is a power that lifting multiplies out."""
    match term:
        case Op("pow", (_, Num(n))):
            return n.denominator == 1 and abs(n) <= MAX_EXPANDED_POWER
    return False


def operands(term: Term) -> tuple[Term, ...]:
    """The terms from which this one is lifted. An even power takes no norm or absolute value."""
    if is_op(term, "add", "sub", "neg", "mul", "div", "dot"):
        return term.args
    match term:
        case Op("pow", (base, Num(n))) if is_expanded(term):
            return base.args if is_op(base, "norm", "abs") and n % 2 == 0 else (base,)
    return ()


def is_operation(term: Term) -> bool:
    """Whether the term is lifted from its own children."""
    return bool(inside := operands(term)) and inside[0] is term.args[0]


class Algebra:
    """Numbers the atoms of one problem, and lifts its normal terms.

    `definitions` gives the sum for which a divisor's atom stands. `divisors[term]` are the atoms
    that must not vanish if the lifted term is to mean anything.
    """

    def __init__(self) -> None:
        self.atoms: list[Term] = []
        self.definitions: dict[int, Poly] = {}
        self.divisors: dict[Term, frozenset[int]] = {}
        self.inverted: set[int] = set()
        # What other modules have worked out for this problem, whichever case they were in.
        self.comparisons: dict[tuple[Term, bool], Any] = {}  # of the `rows` built on this algebra
        self.factorisations: dict[object, tuple[Poly, list[tuple[Poly, int]]]] = {}
        self._numbers: dict[Term, int] = {}
        self._scalars: dict[Term, Poly] = {}
        self._vectors: dict[Term, Vector] = {}

    def scalar(self, term: Term) -> Poly:
        if term not in self._scalars:
            self._lift(term)
        return self._scalars[term]

    def vector(self, term: Term) -> Vector:
        if term not in self._vectors:
            self._lift(term)
        return self._vectors[term]

    def dot(self, left: Vector, right: Vector) -> Poly:
        return total(
            scaled(times(c, d), 1, variable(self.number(gram_atom(u, v))))
            for u, c in left.items()
            for v, d in right.items()
        )

    def number(self, atom: Term) -> int:
        if atom not in self._numbers:
            self._numbers[atom] = len(self.atoms)
            self.atoms.append(atom)
        return self._numbers[atom]

    def term(self, poly: Poly) -> Term:
        """A normal term that lifts to the polynomial."""
        result: Term | None = None
        for m, c in sorted(poly.items(), key=lambda item: (item[1] < 0, item[0])):
            if result is None:
                result = self._product(m, c)
            else:
                result = Op("add" if c > 0 else "sub", result, self._product(m, abs(c)))
        return Num(0) if result is None else result

    def expanded(self, poly: Poly) -> tuple[Poly, int]:
        """A numerator without the divisors' own atoms, and the monomial that is its denominator."""
        defined = [atom for atom in atoms_of(poly) if atom in self.definitions]
        lowest = powers(content(poly)) if defined else {}
        below = -sum(min(lowest.get(atom, 0), 0) * variable(atom) for atom in defined)
        poly = scaled(poly, 1, below)
        for atom in defined:
            poly = substituted(poly, atom, self.definitions[atom])
        return poly, below

    def _product(self, monomial: int, coefficient: fmpq) -> Term:
        above, below = list[Term](), list[Term]()
        for atom, exponent in powers(monomial).items():
            # The kernel would read norm(v)^2 as dot(v, v), so such powers are written out.
            base, count = self.atoms[atom], abs(exponent)
            plain = 1 < count <= MAX_EXPANDED_POWER and base.name not in ("norm", "abs")
            (above if exponent > 0 else below).extend([base**count] if plain else [base] * count)
        if coefficient != 1 or not above:
            above.insert(0, Num(as_fraction(coefficient)))
        product = reduce(Term.__mul__, above)
        return product / reduce(Term.__mul__, below) if below else product

    def _lift(self, root: Term) -> None:
        for term in subterms(root, skip=self.divisors.__contains__, into=is_operation):
            met: set[int] = set()
            if term.sort == VEC:
                self._vectors[term] = {v: c for v, c in self._vector(term, met).items() if c}
            else:
                self._scalars[term] = self._scalar(term, met)
            self.divisors[term] = frozenset(
                met.union(*map(self.divisors.__getitem__, operands(term)))
            )

    def _scalar(self, term: Term, met: set[int]) -> Poly:
        if isinstance(term, Num):
            return {0: rational(term.value)} if term.value else {}
        match term.name if isinstance(term, Op) else "", term.args:
            case "add", (a, b):
                return total([self.scalar(a), self.scalar(b)])
            case "sub", (a, b):
                return minus(self.scalar(a), self.scalar(b))
            case "neg", (a,):
                return scaled(self.scalar(a), -1)
            case "mul", (a, b):
                return times(self.scalar(a), self.scalar(b))
            case "div", (a, b):
                return times(self.scalar(a), self._inverse(self.scalar(b), met))
            case "dot", (a, b):
                return self.dot(self.vector(a), self.vector(b))
            case "pow", (_, Num(n)) if is_expanded(term):
                (base,), count = operands(term), abs(n.numerator)
                if base.sort == VEC:
                    power = raised(self.dot(self.vector(base), self.vector(base)), count // 2)
                else:
                    power = raised(self.scalar(base), count)
                return power if n >= 0 else self._inverse(power, met)
        return {variable(self.number(term)): UNIT}

    def _vector(self, term: Term, met: set[int]) -> Vector:
        match term.name if isinstance(term, Op) else "", term.args:
            case "zero", ():
                return {}
            case "add" | "sub" as name, (a, b):
                result, combine = dict(self.vector(a)), 1 if name == "add" else -1
                for v, c in self.vector(b).items():
                    result[v] = total([result.get(v, {}), scaled(c, combine)])
                return result
            case "neg", (a,):
                return {v: scaled(c, -1) for v, c in self.vector(a).items()}
            case "mul", (a, b):
                factor = self.scalar(a)
                return {v: times(factor, c) for v, c in self.vector(b).items()}
            case "div", (a, b):
                factor = self._inverse(self.scalar(b), met)
                return {v: times(factor, c) for v, c in self.vector(a).items()}
        return {term: ONE}

    def _inverse(self, divisor: Poly, met: set[int]) -> Poly:
        """The atoms by which it divides are added to `met`."""
        numerator, below = self.expanded(divisor)
        if not numerator:
            raise Unliftable
        single, sums = factored(numerator)
        ((monomial, coefficient),) = single.items()
        for factor, multiplicity in sums:
            atom = self.number(self.term(factor))
            self.definitions[atom] = factor
            monomial += multiplicity * variable(atom)
        met.update(powers(monomial))
        self.inverted.update(powers(monomial))
        return {below - monomial: 1 / coefficient}
