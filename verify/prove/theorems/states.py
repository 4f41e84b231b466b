"""What a method carries from one step to the next, and the terms that its potential may have."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations_with_replacement

from verify.kernel.normal import normal
from verify.logic.affine import ONE, constant
from verify.logic.programs import spine
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply
from verify.logic.terms import App, Op, Term, is_op, subterms
from verify.prove.theorems import momentum
from verify.prove.theorems.algebra import (
    Linear,
    is_heavy,
    linear,
    shifted,
)
from verify.prove.theorems.elements import as_element, elements_in, offset_of
from verify.prove.theorems.forms import at_outcome, form_of, inner_product, mean_of, without_mean
from verify.prove.theorems.target import Target
from verify.prove.walks import is_closed

MAX_VECTORS = 5  # of a quadratic form


class State:
    """The state at step k, where the goal is read too."""

    def __init__(self, target: Target) -> None:
        self.target, self.scope, self.k = target, target.scope, target.k
        self.steps = momentum.steps(target.updates, self.k)
        given = {spine(target)[0] for target in self.steps}
        read = map(at_outcome, elements_in(*self.steps.values()))
        self.carried = [e for e in read if spine(e)[0] in given and e not in self.steps]
        self.left = form_of(target.at(target.goal.args[0]))
        self.own = [atom for atom in self.left if self.k in atom.free and not _has_fold(atom)]

    def shifts(self) -> list[int]:
        """By which the state ends with the elements of the goal, or comes after the last step."""
        newest: dict[Term, int] = {}
        for element in (e for e in self.carried if self.k in e.free):
            head, offset = spine(element)[0], offset_of(element)
            newest[head] = max(offset, newest.get(head, offset))
        own = (e for e in elements_in(*self.own) if spine(e)[0] in newest and self.k in e.free)
        found = sorted({offset_of(e) - newest[spine(e)[0]] for e in own})[-1:]
        program = self.scope.shared.program
        for line in program.lines if program else ():
            last = line.loops[0].high if line.loops and line.kind == "defines" else None
            if last is not None and (after := constant(last + 1 - self.target.size)) is not None:
                is_state = any(spine(line.target)[0].name == head.name for head in newest)
                found += [int(after)] * is_state
        return [*dict.fromkeys(found or [0])]

    def stated(self) -> list[Linear]:
        """The two sides of the goal, and what comes again in a lemma one step later."""
        found = [*self.target.bound_at_each_step()]
        if self.own:
            found.append({a: c for a, c in self.left.items() if a is not ONE and not _has_fold(a)})
        for fact in (fact for fact in self.scope.facts if is_op(fact, "le")):
            gap = fact.args[1] - fact.args[0]
            if is_heavy(gap) and self.target.size in fact.args[0].free:  # about the last step
                found.append(form_of(self.target.at(gap, everywhere=True)))
        known = {atom for form in found for atom in form}
        lemmas = [self.target.stated(rule, 0) for rule in self.scope.rules]
        atoms = [*dict.fromkeys(a for form in lemmas for a in form if self.k in a.free)]
        again = [a for a in atoms if shifted(a, self.k, 1) in set(atoms) and a not in known]
        return found + [{atom: ONE} for atom in again if is_heavy(atom)]

    def terms(self, shift: int, *, slopes: bool) -> list[Linear]:
        """Values above the minimum, and inner products: with `slopes`, of gradients too."""
        state = [shifted(e, self.k, shift) for e in self.carried if e.sort == VEC]
        state += [at_outcome(e) for e in elements_in(*self.own) if at_outcome(e).sort == VEC]
        state = sorted(dict.fromkeys(state), key=self._rank)
        points = [element for element in state if spine(element)[0] in self._moving_points]
        moving = [point for point in points if self.k in point.free]
        vectors = [*self._vectors_of_the_goal()]
        vectors += [
            point - anchor for point in points[:1] for anchor in self.target.fixed_points[:1]
        ]
        vectors += [point - points[0] for point in points[1:]]
        vectors += [element for element in state if element not in set(points)]
        vectors += [slope for point in moving for slope in self._slopes(point)] if slopes else []
        values = [
            form_of(mean_of(apply(fact.args[0], point) - apply(fact.args[0], fact.args[-1])))
            for fact in self.scope.facts
            if is_op(fact, "minimises", "minimises_on")
            for point in (moving if slopes else moving[:1])
        ]
        pairs = combinations_with_replacement(_independent(vectors)[:MAX_VECTORS], 2)
        products = [inner_product(u, v) for u, v in pairs]
        return values + [{atom: ONE} for atom in products if self.k in atom.free]

    def _rank(self, element: Term) -> tuple[bool, bool, int]:
        """The sequence of the goal comes first, and its newest element before the others."""
        heads, moves = {spine(e)[0] for e in elements_in(*self.own)}, self.k in element.free
        return not moves, spine(element)[0] not in heads, -offset_of(element) if moves else 0

    def _vectors_of_the_goal(self) -> Iterator[Term]:
        for atom in self.own:
            inner = without_mean(atom)
            if is_op(inner, "pow") and is_op(inner.args[0], "norm"):
                yield inner.args[0].args[0]

    @cached_property
    def _uses(self) -> list[Term]:
        """Where an operator, a function or its gradient is taken, or a point is projected."""
        inside = [*self.steps.values(), *map(without_mean, self.own)]
        return [
            part
            for part in subterms(*inside)
            if (isinstance(part, App) or is_op(part, "grad", "prox", "project"))
            and part.args[-1].sort == VEC
            and is_closed(part)
        ]

    @cached_property
    def _moving_points(self) -> set[Term]:
        """The sequences of points, as against directions: a function is taken at a mean of them."""
        places = [use.args[-1] for use in self._uses]
        places += [v for v in self._vectors_of_the_goal() if v.free & {*self.target.fixed_points}]
        forms = [linear(place) for place in places]
        found = {spine(next(iter(form)))[0] for form in forms if form}
        found |= {head for a in self.target.initial for head, _ in self.target.starts(a).values()}
        for rule in (rule for rule in self.scope.rules if rule.is_definition):
            target, value = rule.conclusion.args
            if (start := self.target.start(value)) and start[0] in found:
                found.add(spine(target)[0])
        return found

    def _slopes(self, point: Term) -> Iterator[Term]:
        """Less their value at the solution, where that is no 0. A fixed point's is the point."""
        equations = [fact.args for fact in self.scope.facts if is_op(fact, "eq")]
        for use in self._uses:
            function = use.args[0]
            if use.sort != VEC or is_op(use, "prox", "project") or self.k in function.free:
                continue
            slope = Op("grad", function, point) if is_op(use, "grad") else function(point)
            fixed = (a for a, b in equations if isinstance(a, App) and a.argument is b)
            yield point - slope if any(a.args[0] is function for a in fixed) else slope


def _has_fold(term: Term) -> bool:
    """Along the steps. A sum over the summands of a function is a value like any other."""
    elements = (part for part in subterms(term) if as_element(part) and not is_closed(part))
    return any(at_outcome(element).sort in (REAL, VEC) for element in elements)


def _independent(vectors: list[Term]) -> list[Term]:
    """Those that bring in a vector which none before them has."""
    seen, kept = set[Term](), list[Term]()
    for vector in map(normal, vectors):
        atoms = linear(vector).keys()
        kept += [] if atoms <= seen else [vector]
        seen |= atoms
    return kept
