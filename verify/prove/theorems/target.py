"""The bound that a potential has to give, and what becomes of its terms at step k."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from verify.kernel.normal import normal
from verify.logic.affine import ONE, tidy
from verify.logic.programs import spine
from verify.logic.sorts import VEC
from verify.logic.substitution import replaced, substitute
from verify.logic.terms import Num, Term, Var, is_op, rebuild, subterms
from verify.prove.theorems.algebra import (
    Linear,
    factored,
    part_in,
    product,
    shifted,
    simplified,
    times,
)
from verify.prove.theorems.elements import as_element
from verify.prove.theorems.forms import at_outcome, form_of, mean_of, without_mean
from verify.prove.theorems.rules import Rule
from verify.prove.theorems.scope import Scope
from verify.prove.walks import remembered


def powers_in(term: Term, size: Var) -> list[Term]:
    """The powers, products and exponentials that have the size in their exponent or their end."""
    powers = (p for p in subterms(term, under_binders=False) if is_op(p, "pow", "prod", "exp"))
    return [power for power in powers if size in power.args[power.name != "exp"].free]


class Target:
    """The goal `small <= large`, in which `size` counts the steps. `gap` is small less large."""

    def __init__(self, scope: Scope, goal: Term, size: Var, k: Var) -> None:
        self.scope, self.goal, self.size, self.k = scope, goal, size, k
        self.updates = [rule for rule in scope.rules if rule.is_definition and rule.holes]
        # A step size that depends on the number of steps keeps that number.
        formulas = (rule.conclusion.args[1] for rule in self.updates)
        self.is_tuned = size in set(subterms(*formulas, skip=lambda p: bool(as_element(p))))
        small, large = goal.args
        self.gap, self.powers = form_of(small - large), powers_in(large, size)

    def at(self, term: Term, shift: int = 0, *, everywhere: bool = False) -> Term:
        """With k for the size. The ends of sums and the coefficients are `shift` steps further.

        The least and the greatest term of a range stay those of the whole range. With a tuned
        step, the coefficients keep the size, unless it is to move `everywhere`.
        """

        def is_inner(part: Term) -> bool:
            return self.size in part.free and not (
                is_op(part, "least", "greatest") or as_element(part)
            )

        def moved(part: Term) -> Term:
            if as_element(part):
                return normal(substitute(part, {self.size: self.k}))
            if part is self.size and (everywhere or not self.is_tuned):
                return normal(tidy(self.k + shift))
            if not is_inner(part):
                return part
            args = [*map(of, part.args)]
            if is_op(part, "sum", "prod", "pow") and self.size in part.args[1].free:
                args[1] = tidy(self.at(part.args[1], shift, everywhere=True))
            return normal(rebuild(part, tuple(args)))

        of = remembered(moved, is_inner)
        return of(term)

    # The starting values

    def start(self, term: Term) -> tuple[Term, int] | None:
        """The sequence of which the term is a starting value, and its index."""
        if (element := as_element(term)) and term.sort.kind != "Fun":
            head, (*outer, index) = element
            patterns = (spine(e) for rule in self.scope.rules for e in rule.patterns)
            is_state = any(own is head and indices[-1].free for own, indices in patterns)
            return (head(*outer), int(index.value)) if is_state and isinstance(index, Num) else None
        name, _, rest = term.name.partition("[")
        if isinstance(term, Var) and rest[:-1].lstrip("-").isdecimal():
            own = next((v for v in self.scope.variables if v.name == f"{name}[]"), None)
            return None if own is None else (own, int(rest[:-1]))
        return None

    def starts(self, term: Term) -> dict[Term, tuple[Term, int]]:
        return {part: start for part in subterms(term) if (start := self.start(part))}

    def is_initial(self, atom: Term) -> bool:
        return bool(self.starts(atom)) and self.size not in atom.free

    @cached_property
    def initial(self) -> list[Term]:
        return [atom for atom in self.gap if self.is_initial(atom)]

    @cached_property
    def fixed_points(self) -> list[Term]:
        """The points of the goal that are no starting values, and the minimisers."""
        own = (v for v in sorted(self.goal.free, key=hash) if v.sort == VEC and not self.start(v))
        least = (f.args[1] for f in self.scope.facts if is_op(f, "minimises"))
        return [*dict.fromkeys([*own, *least])]

    def state(self, head: Term, offset: int) -> Term:
        return at_outcome(head(normal(tidy(self.k + offset))))

    def read_at(self, atom: Term, offset: int = 0) -> Term:
        """An atom of the bound, with the state at a step in the place of the starting values."""
        if not self.is_initial(atom):
            return atom
        starts = self.starts(atom)
        offset -= min(index for _, index in starts.values())
        states = {part: self.state(head, offset + index) for part, (head, index) in starts.items()}
        return mean_of(replaced(atom, states))

    def bound_at_each_step(self) -> Iterator[Linear]:
        """What the bound owes to the start, with the state at step k in its place."""
        form = form_of(self.goal.args[1])
        for first in [atom for atom in form if self.is_initial(atom)][:1]:
            unit = self.unit(form[first])
            ratios = self._floored({atom: simplified(c / unit) for atom, c in form.items()})
            yield {self.read_at(a): c for a, c in ratios.items() if self.size not in (a * c).free}

    def unit(self, weight: Term) -> Term:
        """A weight without the number of summands, which belongs to their mean."""
        counts = self.scope.integers - {self.size}
        number, factors = factored(weight)
        return product(number, {f: n for f, n in factors.items() if f not in counts})

    def _floored(self, form: Linear) -> Linear:
        """Of its plain number, only the multiples of the lower bound of some function are kept."""
        if ONE not in form:
            return form
        bounds = (r.conclusion.args[0] for r in self.scope.rules if is_op(r.conclusion, "le"))
        floors = {bound: Num(0) for bound in bounds if type(bound) is Var}
        return form | {ONE: simplified(form[ONE] - substitute(form[ONE], floors))}

    # The gap, step by step

    @cached_property
    def scaled(self) -> Linear:
        """So that the starting term, or else a sum, has a weight that is free of the size."""
        sums = (a for a in self.gap for p in subterms(a) if is_op(p, "sum") and self.size in p.free)
        for atom in (*([] if self.is_tuned else self.initial), *sums):
            unit = part_in({self.size}, self.gap[atom])
            return {a: simplified(c / unit) for a, c in self.gap.items()}
        for atom in (atom for atom in self.gap if is_op(atom, "least")):
            count = atom.args[1] - atom.args[0] + 1
            return {a: simplified(c * count) for a, c in self.gap.items()}
        return self.gap

    def moving(self, form: Linear, shift: int = 0) -> Linear:
        """At step k. With a tuned step, what the bound does not owe to the start grows evenly."""
        if not self.is_tuned:
            return {self.at(a, shift): self.at(c, shift) for a, c in form.items()}
        share, owed = normal((self.k + shift) / self.size), self.owed(form)
        moving = {
            self.at(a, shift): simplified(c - owed[a]) if a in owed else c
            for a, c in form.items()
            if not self.is_initial(a)
        }
        return {a: c if self.k in a.free else times(share, c) for a, c in moving.items()}

    def owed(self, form: Linear) -> Linear:
        """The least values that go with the values at the start."""
        large = form_of(self.goal.args[1])
        for first in [atom for atom in self.initial if atom in large][:1]:
            owed = self._floored(
                {a: c for a, c in large.items() if a in form and not self.starts(a)}
            )
            return {a: c * self.scaled[first] / large[first] for a, c in owed.items()}
        return {}

    def stated(self, rule: Rule, shift: int) -> Linear:
        """A lemma's left side less its right, at a step. Conditional means become plain ones."""
        is_recurrence = len(rule.patterns) > 1 and len(rule.holes) == 1
        is_of_a_step = (rule.is_lemma or is_recurrence) and len(rule.indices) == 1
        if not (is_of_a_step and is_op(rule.conclusion, "le")):
            return {}
        small, large = shifted(rule.at_step(self.k), self.k, shift).args
        return {mean_of(without_mean(atom)): c for atom, c in form_of(small - large).items()}
