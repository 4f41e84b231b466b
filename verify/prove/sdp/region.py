"""The region of the parameters, and proofs that a polynomial keeps its sign on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, combinations_with_replacement, product as choices

from verify.deadline import Deadline
from verify.kernel.certificate import Signed, Square
from verify.logic.terms import Term
from verify.models.rationals import as_fraction
from verify.prove.sdp.algebra import Poly, Ring, as_term, complexity, values_at, variables_of
from verify.prove.sdp.bounds import ONE, Bound, distinct, number, over, times, vanishing, weighted
from verify.prove.sdp.radicals import Radicals
from verify.prove.sdp.sampling import Samples, sample
from verify.prove.sdp.solver import check_time

# An exact linear programme with more products than this takes longer than a case split.
MAX_PRODUCTS = 2000
# How far the degree of a sign proof may exceed that of the polynomial.
EXTRA_DEGREE = 2
# A value this close to zero may have the wrong sign in floating point.
ROUNDING = 1e-9


class Undecided(Exception):
    """The sign of `factor` is needed and not known."""

    def __init__(self, factor: Poly, *, strict: bool) -> None:
        self.factor, self.strict = factor, strict


@dataclass(frozen=True, eq=False)
class Region:
    """Where the `bounds` hold and the `equations` vanish. `names` are the ring's generators.

    A proof's value may differ from its polynomial by a multiple of the equations.
    """

    ring: Ring
    names: tuple[Term, ...]
    deadline: Deadline
    bounds: tuple[Bound, ...] = ()
    equations: tuple[Poly, ...] = ()
    _signs: dict[tuple[str, bool], Bound | None] = field(default_factory=dict, init=False)

    def given(self, *bounds: Bound) -> Region:
        wider = distinct([*self.bounds, *bounds])
        if set(wider) == set(self.bounds):
            return self
        region = replace(self, bounds=wider)
        region._signs.update((key, bound) for key, bound in self._signs.items() if bound)
        return region

    @cached_property
    def samples(self) -> Samples | None:
        """None if the region seems to have no interior."""
        if any(a.poly == -b.poly for a, b in combinations(self.reduced_bounds, 2)):
            return None
        return sample([bound.poly for bound in self.bounds], self.equations, self.ring.nvars())

    def term(self, poly: Poly) -> Term:
        return as_term(poly, self.names)

    def simplify(self, poly: Poly) -> Poly:
        """The remainder on division by the equations."""
        while self.equations:
            before = poly
            for equation in self.equations:
                poly = poly % equation
            if poly == before:
                break
        return poly

    def monomials(self, variables: set[int], degree: int) -> Iterator[list[tuple[int, ...]]]:
        """The monomials up to each degree in turn, without those that the equations rewrite."""
        found: list[tuple[int, ...]] = []
        for size in range(degree + 1 if variables else 1):
            for chosen in combinations_with_replacement(sorted(variables), size):
                powers = tuple(chosen.count(index) for index in range(self.ring.nvars()))
                monomial = self.ring.from_dict({powers: 1})
                if self.simplify(monomial) == monomial:
                    found.append(powers)
            yield list(found)

    def sign(self, factor: Poly, *, strict: bool) -> Bound | None:
        """A bound on `factor` or on its negative."""
        key = str(factor), strict
        if key not in self._signs:
            self._signs[key] = self._find_sign(factor, strict)
        return self._signs[key]

    def signed(self, poly: Poly, *, strict: bool) -> Bound:
        """A bound on `poly` or on its negative, factor by factor. Raises `Undecided`."""
        if poly.is_constant():
            size = abs(poly.leading_coefficient())
            return Bound(self.ring.constant(size), number(as_fraction(size)), size != 0)
        constant, factors = poly.factor()
        value, proofs = self.ring.constant(abs(constant)), [number(abs(as_fraction(constant)))]
        for factor, power in factors:
            if power % 2 == 0 and not strict:
                value *= factor**power
                proofs += [Square(self.term(factor))] * (power // 2)
                continue
            bound = self.sign(factor, strict=strict)
            if bound is None:
                raise Undecided(factor, strict=strict)
            value *= bound.poly**power
            proofs += [bound.proof] * power
        return Bound(value, times(*proofs), strict)

    def never_zero(self, poly: Poly) -> bool:
        return all(self.sign(factor, strict=True) for factor, _ in poly.factor()[1])

    def edge_of(self, factor: Poly) -> Poly:
        """A bound of the region that vanishes where the factor does, or else the factor itself.

        The zeros of a non-negative factor may be a mere corner, which its equation does not show.
        """
        if factor.total_degree() > 1 and self.sign(factor, strict=False):
            weak = [replace(b, strict=True) for b in self.reduced_bounds if not b.strict]
            edges = [b for b in weak if [power for _, power in b.poly.factor()[1]] == [1]]
            for supposed in (*([edge] for edge in edges), *([edges] if len(edges) > 1 else [])):
                if self.given(*supposed).sign(factor, strict=True):
                    return supposed[0].poly
        return factor

    def absurdity(self) -> Signed | None:
        """A positive expression whose value is zero, if the region is seen to be empty."""
        variables = variables_of(bound.poly for bound in self.bounds)
        highest = max((int(bound.poly.total_degree()) for bound in self.bounds), default=0)
        for degree in range(1, 2 * highest + EXTRA_DEGREE):
            products = self._products(variables, degree)
            if products is None:
                break
            weights = vanishing([(bound.poly, bound.strict) for bound in products])
            if weights is not None:
                return weighted(products, weights).proof
        return None

    @cached_property
    def reduced_bounds(self) -> tuple[Bound, ...]:
        """The bounds, without factors that others show to be non-zero."""
        bounds = list(self.bounds)
        for index in sorted(range(len(bounds)), key=lambda i: bounds[i].poly.total_degree()):
            for known in bounds:
                while (
                    known.strict
                    and 0 < known.poly.total_degree() < bounds[index].poly.total_degree()
                ):
                    bound = bounds[index]
                    quotient, remainder = divmod(bound.poly, known.poly)
                    if not remainder.is_zero():
                        break
                    bounds[index] = Bound(quotient, over(bound.proof, known.proof), bound.strict)
        return distinct(bounds)

    def _find_sign(self, factor: Poly, strict: bool) -> Bound | None:
        for bound in self.reduced_bounds:
            ratio = abs(factor.leading_coefficient() / bound.poly.leading_coefficient())
            if bound.poly * ratio in (factor, -factor) and bound.strict >= strict:
                proof = times(number(as_fraction(ratio)), bound.proof)
                return Bound(bound.poly * ratio, proof, bound.strict)
        if self.radicals.suits(factor):
            return self.radicals.sign(factor)
        if strict and ((weak := self.sign(factor, strict=False)) is None or weak.strict):
            return weak
        return self._search([weak.poly] if strict and weak else self._plausible(factor), strict)

    @cached_property
    def radicals(self) -> Radicals:
        return Radicals(self.equations, self.bounds, self.names, self.simplify)

    def opposite(self, bound: Bound) -> Bound | None:
        """A proof that the bound can only hold with equality."""
        return self._search([-bound.poly], False)

    def _search(self, candidates: list[Poly], strict: bool) -> Bound | None:
        for extra, poly in choices(range(EXTRA_DEGREE + 1), candidates):
            degree, variables = int(poly.total_degree()) + extra, variables_of([poly])
            for squares in [(), *filter(None, [self._likely_squares(poly)])]:
                products = self._products(variables, degree, squares)
                if products and (found := self._combine(poly, products, extra, strict)):
                    return found
        return None

    def _likely_squares(self, poly: Poly) -> tuple[Bound, ...]:
        """A zero inside the region needs a square: of a slope, or of a double root on an edge."""
        bases = []
        for index in sorted(variables_of([poly])):
            if poly.degrees()[index] == 2:
                bases.append(poly.derivative(index))
            for bound in self.reduced_bounds:
                if bound.poly.degrees()[index] == 1:
                    _, factors = poly.resultant(bound.poly, index).factor()
                    bases += [factor for factor, power in factors if power > 1]
        parts = (factor for base in bases for factor, _ in base.factor()[1])
        changing = (factor for factor in parts if not self._plausible(factor))
        return distinct(Bound(base**2, Square(self.term(base)), False) for base in changing)

    def _plausible(self, factor: Poly) -> list[Poly]:
        """Those of ±factor that are negative at no sample."""
        positive = variables_of(b.poly for b in self.bounds if b.poly in self.ring.gens())
        if variables_of([factor]) <= positive and min(factor.coeffs()) > 0:
            return [factor]
        if self.samples is None:
            return [factor, -factor]
        values = values_at(factor, self.samples.inner)
        return [factor * sign for sign in (1, -1) if (sign * values).min() > -ROUNDING]

    def _combine(self, poly: Poly, products: list[Bound], extra: int, strict: bool) -> Bound | None:
        """Solve (Σ strict products)·poly = Σ products, with non-negative weights."""
        below = [b for b in products if b.strict and b.poly.total_degree() <= extra]
        columns = [(bound.poly, strict and bound.strict) for bound in products]
        columns += [(self.simplify(-poly * bound.poly), not strict) for bound in below]
        weights = vanishing(columns)
        if weights is None:
            return None
        count = len(products)
        lower = {index - count: weight for index, weight in weights.items() if index >= count}
        if not lower:
            return None
        size = lower[min(lower)]
        divisor = weighted(below, {index: weight / size for index, weight in lower.items()})
        upper = weighted(products, {i: w / size for i, w in weights.items() if i < count})
        return Bound(poly, over(upper.proof, divisor.proof), upper.strict)

    def _products(
        self, variables: set[int], degree: int, squares: Sequence[Bound] = ()
    ) -> list[Bound] | None:
        """Products of the bounds that bear on these variables; None if there are too many."""
        check_time(self.deadline)
        products = [Bound(self.ring.constant(1), ONE, True)]
        for generator in (*self._generators(variables), *squares):
            step = int(generator.poly.total_degree())
            for known in products:  # grows as it goes, which yields the powers
                if known.poly.total_degree() + step <= degree:
                    proof = times(known.proof, generator.proof)
                    strict = known.strict and generator.strict
                    products.append(Bound(known.poly * generator.poly, proof, strict))
                if len(products) > MAX_PRODUCTS:
                    return None
        products.sort(key=lambda bound: bound.poly.total_degree())
        return [Bound(self.simplify(b.poly), b.proof, b.strict) for b in products]

    def linked(self, variables: set[int]) -> set[int]:
        """These variables, and all that the region ties to them."""
        groups = [variables_of([p]) for p in (*self.equations, *(b.poly for b in self.bounds))]
        while (wider := variables.union(*(g for g in groups if g & variables))) != variables:
            variables = wider
        return variables

    def _generators(self, variables: set[int]) -> Iterator[Bound]:
        variables = self.linked(variables)
        alone: set[int] = set()
        for bound in self.reduced_bounds:
            own = variables_of([bound.poly])
            if own & variables:
                yield bound
            if complexity(bound.poly) == (1, 1):
                alone |= own
        for index in sorted(variables - alone):
            yield Bound(self.ring.gen(index) ** 2, Square(self.names[index]), False)
