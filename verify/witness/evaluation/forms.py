"""Numbers that depend on unknowns: polynomials in coordinates and in profiles of other forms.

Evaluating a function at a form gives its formula with every definition, sum and table resolved.
A comparison of forms is true or false only if it is so for all values of the unknowns.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, reduce
from math import prod
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from verify.kernel import numbers
from verify.kernel.errors import Undecided
from verify.kernel.numbers import HALF, ONE, ZERO, Number, Real, is_zero, signs
from verify.witness.evaluation.algebra import eliminated, total
from verify.witness.evaluation.truth import attempt

MAX_TERMS = 2000  # a product of forms can square their size
MAX_DEGREE = 16
MAX_CORNER_SIDES = 8  # a box has 2^sides corners

Range: TypeAlias = tuple[Number | None, Number | None]  # None is no bound
# No two generators have one `order`, so a product of them is written in only one way.
_serials = itertools.count()
_atoms: WeakValueDictionary[object, Atom] = WeakValueDictionary()


@dataclass(eq=False)
class Coordinate:
    """An unknown real in `range`, without the ends that are `open`.

    If `exceptions` is a set, a table may add values to it, and then treat the unknown as different
    from them. Whoever made the unknown has to look at those values separately.
    """

    range: Range = (None, None)
    open: tuple[bool, bool] = (False, False)
    whole: bool = False
    exceptions: set[Number] | None = None
    order: int = field(default_factory=_serials.__next__)

    @property
    def form(self) -> Form:
        return Form({(self,): ONE})


@dataclass(frozen=True)
class Profile:
    """A continuous real function. `slopes` and `curvature` bound its first two derivatives."""

    name: str
    parameter: Number
    value: Callable[[Number], Number] = field(compare=False)
    derivative: Callable[[Number], Number] = field(compare=False)
    range: Range = field(default=(None, None), compare=False)
    slopes: Range = field(default=(None, None), compare=False)
    curvature: Range = field(default=(None, None), compare=False)

    def __call__(self, x: Number) -> Number:
        """A form has to lie in the domain for all values of its unknowns."""
        if not isinstance(x, Form):
            return self.value(x)
        atom = _atoms.setdefault((self, frozenset(x.terms.items())), Atom(self, x))
        return Form({(atom,): ONE})

    @property
    def rises(self) -> bool:
        return self.slopes[0] is not None and signs(self.slopes[0])[0] >= 0


@dataclass(eq=False)
class Atom:
    """A profile of a form. Calling the profile makes one, and equal ones are one object."""

    profile: Profile
    inner: Form
    order: int = field(default_factory=_serials.__next__)

    @property
    def open(self) -> tuple[bool, bool]:
        name = self.profile.name
        positive = name == "exponential" or (name == "power" and self.inner.signs()[0] > 0)
        return positive and is_zero(self.range[0]), False

    @cached_property
    def range(self) -> Range:
        if not self.profile.rises:
            return self.profile.range
        ends = (least(self.inner), greatest(self.inner))
        values = [None if end is None else attempt(self.profile.value, end) for end in ends]
        low, high = (a if b is None else b for a, b in zip(self.profile.range, values, strict=True))
        return low, high


Generator: TypeAlias = Coordinate | Atom
Monomial: TypeAlias = tuple[Generator, ...]


class Form(Real):
    """A polynomial that is not constant."""

    __slots__ = ("terms",)

    def __init__(self, terms: Mapping[Monomial, Number]) -> None:
        self.terms = terms

    def __add__(self, other: Number) -> Number:
        terms = dict(self.terms)
        for monomial, c in terms_of(other).items():
            terms[monomial] = terms[monomial] + c if monomial in terms else c
        return polynomial(terms)

    def __mul__(self, other: Number) -> Number:
        if not isinstance(other, Form):
            return polynomial({monomial: c * other for monomial, c in self.terms.items()})
        if len(self.terms) * len(other.terms) > MAX_TERMS:
            raise Undecided("the formula is too large to analyse")
        terms: dict[Monomial, Number] = {}
        for (first, c), (second, d) in itertools.product(self.terms.items(), other.terms.items()):
            monomial = tuple(sorted(first + second, key=lambda generator: generator.order))
            if len(monomial) > MAX_DEGREE:
                raise Undecided("the formula is of too high a degree to analyse")
            terms[monomial] = terms[monomial] + c * d if monomial in terms else c * d
        return polynomial(terms)

    def signs(self) -> tuple[int, int]:
        return _least_sign(self), -_least_sign(-self)

    def doubt(self, *, tie: bool = False) -> Undecided:
        return Undecided("the answer may depend on a variable that has infinitely many values")

    def single(self) -> tuple[Number, Any] | None:
        """The coefficient and the atom, if the form is a multiple of one atom."""
        (monomial, c), *others = self.terms.items()
        alone = not others and len(monomial) == 1 and isinstance(monomial[0], Atom)
        return (c, monomial[0]) if alone else None


def polynomial(terms: Mapping[Monomial, Number]) -> Number:
    kept = {monomial: c for monomial, c in terms.items() if not is_zero(c)}
    return Form(kept) if any(kept) else kept.get((), ZERO)


def terms_of(x: Number) -> Mapping[Monomial, Number]:
    return x.terms if isinstance(x, Form) else {(): x}


def generators(*forms: Number) -> list[Generator]:
    """All the coordinates and atoms, inner ones first."""
    found: dict[Generator, None] = {}

    def visit(x: Number) -> None:
        for generator in itertools.chain(*terms_of(x)):
            if generator not in found:
                if isinstance(generator, Atom):
                    visit(generator.inner)
                found[generator] = None

    for form in forms:
        visit(form)
    return list(found)


def line(x: Number) -> tuple[Coordinate, Number, Number] | None:
    """The unknown, slope and intercept of a form that is affine in a single unknown."""
    match [monomial for monomial in terms_of(x) if monomial]:
        case [(Coordinate() as unknown,)]:
            return unknown, x.terms[unknown,], x.terms.get((), ZERO)
    return None


def substituted(x: Number, values: Mapping[Any, Number]) -> Number:
    """The polynomial, at values for all of its own generators."""
    return total(prod((values[g] for g in m), start=c) for m, c in terms_of(x).items())


def least(x: Number) -> Number | None:
    """A lower bound for all values of the unknowns. Atoms count as independent unknowns."""
    if not isinstance(x, Form):
        return x
    linear = all(len(monomial) < 2 for monomial in x.terms)
    methods = (_termwise,) if linear else (_termwise, _by_squares, _at_corners)
    bounds = [bound for method in methods if (bound := attempt(method, x)) is not None]
    return reduce(numbers.maximum, bounds) if bounds else None


def greatest(x: Number) -> Number | None:
    bound = least(-x)
    return None if bound is None else -bound


def _least_sign(x: Form) -> int:
    bound = least(x)
    if bound is None:
        return -1
    if is_zero(bound) and all(len(monomial) < 2 for monomial in x.terms):
        pulls = ((m[0], numbers.sign(c)) for m, c in x.terms.items() if m)
        return int(any(pull and generator.open[pull < 0] for generator, pull in pulls))
    return signs(bound)[0]


def _termwise(x: Number) -> Number | None:
    bounds = []
    for monomial, c in terms_of(x).items():
        end = _monomial_range(monomial)[numbers.sign(c) < 0] if monomial else ONE
        if end is None:
            return None
        bounds.append(c * end)
    return total(bounds)


def _monomial_range(monomial: Monomial) -> Range:
    if len(monomial) == 1:
        return monomial[0].range
    lows, highs = zip(*(generator.range for generator in monomial), strict=True)
    if all(low is not None and signs(low)[0] >= 0 for low in lows):
        return prod(lows), None if None in highs else prod(highs)
    return ZERO if all(monomial.count(g) % 2 == 0 for g in monomial) else None, None


def _by_squares(x: Form) -> Number | None:
    """Minimise exactly over the generators of the quadratic part, as if they were unbounded."""
    squared = dict.fromkeys(g for monomial in x.terms if len(monomial) == 2 for g in monomial)
    index, last = {generator: i for i, generator in enumerate(squared)}, len(squared)
    matrix = [[ZERO] * (last + 1) for _ in range(last + 1)]
    others = {}
    for monomial, c in x.terms.items():
        if len(monomial) <= 2 and all(generator in index for generator in monomial):
            i, j, *_ = (*(index[generator] for generator in monomial), last, last)
            matrix[i][j] = matrix[j][i] = c if i == j else c * HALF
        else:
            others[monomial] = c
    corner, rest = eliminated(matrix, last), _termwise(polynomial(others))
    return None if corner is None or rest is None else corner[0][0] + rest


def _at_corners(x: Form) -> Number | None:
    """A polynomial that is concave in each generator is least at a corner of their box."""
    sides = {generator: generator.range for monomial in x.terms for generator in monomial}
    if len(sides) > MAX_CORNER_SIDES or any(None in side for side in sides.values()):
        return None
    for monomial, c in x.terms.items():
        if len(set(monomial)) < len(monomial) and (len(monomial) > 2 or signs(c)[1] > 0):
            return None
    return -reduce(numbers.maximum, (-substituted(x, corner) for corner in corners(sides)))


def corners(sides: Mapping[Any, Range]) -> Iterator[dict[Any, Number]]:
    return (dict(zip(sides, ends, strict=True)) for ends in itertools.product(*sides.values()))


def is_integer(x: Number) -> bool:
    if not isinstance(x, Form):
        return numbers.is_integer(x)
    if all(type(c) is Fraction and c.denominator == 1 for c in x.terms.values()) and all(
        isinstance(generator, Coordinate) and generator.whole for generator in generators(x)
    ):
        return True
    raise x.doubt()
