"""A potential with terms that the bound does not show, found by a semidefinite programme.

It is the goal's left side plus Σ wᵢ·termᵢ, where each weight is a polynomial in k times products
of the parameters. The numbers in the weights are chosen so that, at sample values of k and the
parameters, it starts below the bound, falls with each step, and its added terms are at least 0.
The exact search then has to confirm that. See Taylor and Bach, "Stochastic first-order methods:
non-asymptotic and computer-aided analyses via potential functions" (2019).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from verify.kernel.errors import KernelError
from verify.kernel.normal import normal
from verify.logic.affine import ONE
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply, substitute
from verify.logic.terms import Num, Term, Var, is_op, subterms
from verify.logic.vocabulary.arithmetic import between
from verify.prove.sdp.algebra import Array
from verify.prove.theorems import numerics
from verify.prove.theorems.algebra import Linear, added, factored, shifted, times, total, written
from verify.prove.theorems.elements import is_plain
from verify.prove.theorems.forms import form_of, with_squares
from verify.prove.theorems.numerics import Form, Reading
from verify.prove.theorems.potentials import Potential, itself
from verify.prove.theorems.premises import relaxed
from verify.prove.theorems.scope import Scope
from verify.prove.theorems.states import State
from verify.prove.theorems.target import Target
from verify.prove.theorems.units import Units
from verify.prove.theorems.weights import Implication, simplest

# The steps past the first at which the programme is posed.
STEPS = (0, 1, 2, 4, 9, 25, 80)
# Of the parameters, in one weight.
MAX_PRODUCTS = 6
MAX_DEGREE = 3
# Beyond this many vectors in one step, a programme takes seconds.
MAX_SIZE = 14


def templates(target: Target, depth: int) -> Iterator[Template]:
    """The smallest first. A step may look `depth` steps back."""
    state, seen = State(target), set[tuple[int, ...]]()
    base, stated = itself(target), state.stated()
    if depth == 0 and any(rule.is_lemma for rule in target.scope.rules) and stated:
        yield Template(target, base, stated, None)
    for slopes in (False, True):
        for shift in state.shifts():
            terms = state.terms(shift, slopes=slopes)
            atoms = {atom for form in terms for atom in form}
            terms += [form for form in stated if not form.keys() <= atoms]
            if terms and (key := tuple(hash(written(form)) for form in terms)) not in seen:
                seen.add(key)
                yield Template(target, base, terms, depth)


class _Unknown(NamedTuple):
    """The number before product·k^power·term. One of low rank is likelier to be needed."""

    term: int
    product: Term
    power: int
    rank: int


@dataclass(frozen=True, eq=False)
class _Question:
    """Whether the gap is at least 0, given the premises, at each value of the step."""

    gap: Term
    premises: list[Term]
    scope: Scope
    step: Var


def _ask(scope: Scope, goal: Term, step: Var, depth: int | None) -> _Question:
    tidied, _ = scope.written(normal(goal), scope.tidy)
    return _Question(*relaxed(scope, tidied, depth), scope, step)


@dataclass(frozen=True, eq=False)
class Template:
    target: Target
    base: Potential
    terms: Sequence[Linear]
    depth: int | None

    @property
    def any(self) -> Potential:
        """With all the elements that the one which is found may have."""
        return Potential(self.base.value + self._added(self._weights[0], 0), self.base.bound)

    @cached_property
    def _weights(self) -> list[list[Var]]:
        """Those at step k, and those at the next."""
        return [[Var(f"weight {n} {i}", REAL) for i in range(len(self.terms))] for n in (0, 1)]

    def _added(self, weights: Sequence[Term], shift: int) -> Term:
        parts = (w * written(form) for w, form in zip(weights, self.terms, strict=True))
        return shifted(total(parts), self.target.k, shift)

    def solved(self, start: int, least: int) -> Iterator[Potential]:
        """Those that fall from the step `start`, and give the goal from the size `least`."""
        with suppress(KernelError, np.linalg.LinAlgError):
            with np.errstate(all="ignore"):
                unknowns, implications = self._posed(start, least)
            ranks, time = [unknown.rank for unknown in unknowns], self.target.scope.deadline
            for numbers in simplest(implications, ranks, time.share(0.6)) if implications else ():
                yield self._with(numbers, unknowns)

    def _posed(self, start: int, least: int) -> tuple[list[_Unknown], list[Implication]]:
        k, base = self.target.k, self.base
        now, later = (self._added(weights, n) for n, weights in enumerate(self._weights))
        small, large = base.step(k).args
        rate = ONE if base.rate is None else base.rate
        size, scope = self.target.size, self.target.scope
        a_step = scope.assuming(normal(between(k, start, size - 1)))
        falls = _ask(a_step, small + later <= large + rate * now, k, self.depth)
        begins = _ask(scope, substitute(base.value + now <= base.bound, {k: Num(start)}), k, 0)
        at_last = scope.assuming(normal(Num(least) <= size))
        suffices = _ask(at_last, substitute(Num(0) <= now, {k: size}), size, self.depth or 0)
        unknowns = self._unknowns(falls, begins)
        if not unknowns:
            return [], []
        most = max(sum(i == place for i, *_ in unknowns) for place in range(len(self.terms)))
        count = max(len(STEPS) + 4, 3 * most // 2)
        posed = (
            (falls, [start + STEPS[n % len(STEPS)] for n in range(count)]),
            (begins, [start] * (count // 2 if any(u.product.free for u in unknowns) else 1)),
            (suffices, [least + STEPS[n % len(STEPS)] for n in range(count)]),
        )
        each = [list(self._implications(question, steps, unknowns)) for question, steps in posed]
        return unknowns, [one for some in each for one in some] if all(each) else []

    def _with(self, numbers: Sequence[Fraction], unknowns: Sequence[_Unknown]) -> Potential:
        k, base = self.target.k, self.base
        parts = [
            (atom, times(own, Num(number) * product * (k**power if power else ONE)))
            for number, (place, product, power, _) in zip(numbers, unknowns, strict=True)
            for atom, own in self.terms[place].items()
            if number
        ]
        value = added(form_of(base.value).items(), parts)
        return Potential(written(with_squares(value)), base.bound, base.rate)

    @cached_property
    def _degree(self) -> int:
        """That in k of the goal's own weights. Those of a sum's terms add up."""
        k, degrees = self.target.k, [0]

        def degree(weight: Term) -> int:
            return sum(n for factor, n in factored(weight)[1].items() if k in factor.free)

        for atom, weight in form_of(self.base.value).items():
            degrees.append(degree(weight) - is_op(atom, "least"))
            if is_op(atom, "sum") and k in atom.args[1].free:
                terms = map(degree, form_of(apply(atom.args[2], k)).values())
                degrees += [own + 1 for own in terms if own > 0]
        return min(max(degrees), MAX_DEGREE)

    def _unknowns(self, *questions: _Question) -> list[_Unknown]:
        formulas = [part for each in questions for part in (each.gap, *each.premises)]
        factors = self._factors(questions[0])
        options = Units(formulas).products(factors, self._weights[0])
        names = numerics.parameters([*formulas, *(factor <= 0 for factor in factors)])
        read = Reading({name: np.array(1.1 + np.log(2 + n)) for n, name in enumerate(names)})
        found = []
        for place, products in enumerate(options):
            distinct = {round(float(read(p)[()]), 9): p for p in reversed(products)}
            kept = [p for p in products if any(p is q for q in distinct.values())][:MAX_PRODUCTS]
            found += [
                _Unknown(place, product, power, rank // 2 + rank % 2 + (power > self._degree))
                for rank, product in enumerate(kept)
                for power in range(self._degree + 1 + (self._degree == 1))
            ]
        return found

    def _factors(self, question: _Question) -> list[Term]:
        """The parameters, and their roots, that weigh vectors or values in a step."""
        scope, found = question.scope, dict[Term, None]()
        for part in subterms(question.gap, *question.premises, under_binders=False):
            if is_op(part, "mul", "div") and not is_plain(part):
                for leaf in subterms(*filter(is_plain, part.args)):
                    is_one = type(leaf) is Var or is_op(leaf, "sqrt")
                    if is_one and leaf.free <= scope.shared.declared - scope.integers and leaf.free:
                        found[leaf] = None
        return list(found)

    def _implications(
        self, question: _Question, steps: list[int], unknowns: list[_Unknown]
    ) -> Iterator[Implication]:
        k, weights = question.step, [w for each in self._weights for w in each]
        formulas = [question.gap <= 0, *question.premises, *(p <= 0 for _, p, *_ in unknowns)]
        names = [name for name in numerics.parameters(formulas) if name not in set(weights)]
        values = numerics.sample(names, question.premises, question.scope.integers, k, steps)
        if values is None:
            return
        # The first axis is the sample. Along the second, no weight is 1, and then each in turn.
        single: dict[Term, Array] = dict(zip(weights, np.eye(len(weights) + 1)[1:], strict=True))
        read = Reading({name: value[:, None] for name, value in values.items()} | single)
        bounds, equations, vanishing = _rows(read, question.premises)
        layout = _Layout([read(question.gap), *bounds, *equations], vanishing, len(values[k]))
        if layout.size > MAX_SIZE:
            return
        gap = layout.matrices(read(question.gap), len(weights) + 1)
        parts, index = gap[:, 1:] - gap[:, :1], values[k][:, None, None]
        columns = [
            np.reshape(read(product)[()], (-1, 1, 1))
            * (index**n * parts[:, i] + (index + 1) ** n * parts[:, i + len(self.terms)])
            for i, product, n, _ in unknowns
        ]
        goals = np.stack([gap[:, 0], *columns], axis=1)
        rows = [layout.stacked(forms) for forms in (bounds, equations)]
        for own in zip(goals, rows[0], rows[1], layout.vectors(vanishing), strict=True):
            if all(np.isfinite(part).all() for part in own):
                yield Implication(*own, layout.size)


def _rows(read: Reading, premises: Sequence[Term]) -> tuple[list[Form], list[Form], list[Form]]:
    """What is at least 0, the numbers that are 0, and the vectors that are."""
    bounds: list[Form] = [{(): np.array(1.0)}]
    equations, vanishing = list[Form](), list[Form]()
    for formula in (formula for formula in premises if is_op(formula, "le", "lt", "eq")):
        small, large = formula.args
        if small.sort in (REAL, VEC) and (form := read(large - small)).keys() - {()}:
            own = equations if small.sort == REAL else vanishing
            (own if formula.name == "eq" else bounds).append(form)
    return bounds, equations, vanishing


class _Layout:
    """The place in a matrix of each vector, and after those of each number."""

    def __init__(self, forms: Sequence[Form], vanishing: Sequence[Form], samples: int) -> None:
        keys = [*dict.fromkeys(key for form in (*forms, *vanishing) for key in form)]
        vectors = dict.fromkeys(atom for key in keys for atom in key if atom.sort == VEC)
        numbers = [key for key in keys if all(atom.sort == REAL for atom in key)]
        self.size, self.samples = len(vectors), samples
        self.places = {key: n for n, key in enumerate([*((v,) for v in vectors), *numbers])}

    def matrices(self, form: Form, count: int = 1) -> Array:
        found = np.zeros((self.samples, count, len(self.places), len(self.places)))
        for key, c in form.items():
            i, j = (
                self.places[part]
                for part in (zip(key, strict=True) if len(key) == 2 else (key, key))
            )
            found[..., i, j] += c / 2
            found[..., j, i] += c / 2
        return found

    def stacked(self, forms: Sequence[Form]) -> Array:
        return np.concatenate([self.matrices({}, 0), *map(self.matrices, forms)], axis=1)

    def vectors(self, forms: Sequence[Form]) -> Array:
        return np.diagonal(self.stacked(forms), axis1=2, axis2=3)[..., : self.size].copy()
