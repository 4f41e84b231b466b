"""A goal for every number of steps: by a potential, or as its own invariant."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from verify.kernel import theorem as kernel
from verify.kernel.branch import Branch
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.affine import ONE, constant, tidy
from verify.logic.programs import spine
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply, substitute
from verify.logic.terms import Lam, Num, Term, Var, conjuncts, is_op, subterms
from verify.logic.vocabulary.logic import any_of
from verify.notation.text import text
from verify.prove.rules import for_all
from verify.prove.theorems import restating, standing
from verify.prove.theorems.algebra import is_zero
from verify.prove.theorems.elements import elements_in, indexed
from verify.prove.theorems.potentials import Potential, guesses
from verify.prove.theorems.scope import Scope, Tactic, lemma
from verify.prove.theorems.step import Step
from verify.prove.theorems.target import Target
from verify.prove.theorems.unfolding import FOLDS, Unfolding
from verify.prove.walks import has, has_vectors, is_closed

# A size at which the ends of the ranges are told apart, to see where an element is given.
SAMPLE = 120


def sizes(scope: Scope, goal: Term) -> list[Var]:
    """The whole numbers that count steps: in an index, at the end of a sum, in a power."""
    elements = indexed(goal)
    counting = [index for element in elements for index in reversed(spine(element)[1])]
    counting += [p.args[1] for p in reversed(list(subterms(goal))) if is_op(p, *FOLDS, "pow")]
    found = [v for term in counting for v in sorted(term.free, key=hash) if v in scope.integers]
    loops = standing.recursions(scope.shared.program) if scope.shared.program else ()
    ends = {v for _, loop in loops if loop.high is not None for v in loop.high.free}
    steps = [v for v in found if v in ends or any(v in e.free for e in elements)]
    return sorted(dict.fromkeys(steps or found), key=lambda size: size not in ends)


@dataclass(frozen=True, eq=False)
class Induction:
    scope: Scope
    goal: Term
    size: Var
    step: Step

    def attempts(self) -> Iterator[Theorem | None]:
        scope, first = self.scope, standing.least(self.scope, self.size)
        if first is None:
            return
        k = scope.fresh("k", REAL, self.goal)
        target = Target(scope, self.goal, self.size, k) if is_op(self.goal, "le", "lt") else None
        potentials = {
            (p.value.digest, p.bound.digest): p for p in (guesses(target) if target else ())
        }.values()
        starts = [(p, start) for p in potentials if (start := self._start(p, k, first)) is not None]
        own = target.at(self.goal) if target else substitute(self.goal, {self.size: k})
        if has(own, "least", "greatest"):
            own = substitute(self.goal, {self.size: k})
        # A recurrence in numbers mostly has its bound as its invariant.
        is_first = not any(p.sort == VEC or is_op(p, *FOLDS) for p in subterms(self.goal))
        for extra in range(3):
            as_it_is = self.along(Lam(k, own), Num(first + extra), self.size)
            yield self._from(first + extra, as_it_is) if is_first else None
            for potential, start in (
                (p, start + (extra + p.delay) % 2) for p, start in starts if extra < 2
            ):
                if start <= first + 1:
                    yield self._from(start, self._by_potential(potential, k, start))
            yield None if is_first else self._from(first + extra, as_it_is)
            if target and extra < 2 and not self.step.thorough:
                yield from self._by_found_potentials(target, first, extra)

    def _by_found_potentials(
        self, target: Target, first: int, extra: int
    ) -> Iterator[Theorem | None]:
        is_whole = self.size in self.scope.shared.declared or target.initial
        if not (is_whole and has_vectors(self.goal)):
            return
        from verify.prove.theorems import lyapunov  # which loads a solver

        k, sure = target.k, replace(self, step=Step(thorough=True))
        for template in lyapunov.templates(target, depth=extra):
            start = None if self.scope.deadline.passed else self._start(template.any, k, first)
            if start is not None and start + extra <= first + 1:
                start += extra
                for found in template.solved(start, max(first, start)):
                    yield self._from(start, sure._by_potential(found, k, start))

    def _from(self, start: int, later: Tactic) -> Theorem | None:
        """The sizes below the start, one at a time."""

        def close(scope: Scope, goal: Term) -> Theorem | None:
            if goal is not self.goal:
                return self.step(scope, goal)
            if (value := standing.least(scope, self.size)) is None or value >= start:
                return later(scope, goal)
            return scope.by_cases(goal, self.size, Num(value), close)

        return close(self.scope, self.goal)

    def _start(self, potential: Potential, k: Var, first: int) -> int | None:
        """The first step at which the potential's elements are given, if the last has them."""
        program, terms = self.scope.shared.program, potential.value - potential.bound
        values: dict[Var, Term] = {
            v: Num(SAMPLE if v in self.scope.shared.declared or v is self.size else SAMPLE // 2)
            for v in self.scope.variables
            if v in self.scope.integers
        }
        pieces = {v.name: own for v, own in program.pieces.items()} if program else {}
        is_inner = self.size not in self.scope.shared.declared  # a step, which ends before a size

        def is_given(n: int) -> bool:
            at = values | {k: Num(n)}
            for element in (e for e in elements_in(terms) if k in e.free):
                head, indices = spine(substitute(element, at))
                own = [substitute(piece.gives(indices), at) for piece in pieces.get(head.name, ())]
                if own and Branch().value(normal(any_of(*own))) is False:
                    return False
            folds = [
                p
                for p in subterms(terms)
                if is_op(p, "sum", "prod") and is_closed(p.args[1] - p.args[0])
            ]
            return all((constant(substitute(p.args[1] - p.args[0], at)) or 0) >= -1 for p in folds)

        start = next((n for n in range(min(first, 0) - 1, first + 2) if is_given(n)), None)
        if start is not None and self._is_singular(substitute(terms, {k: Num(start)})):
            start += 1
        if start is not None and start < min(first, 0) and is_given(start - 1):
            start = first
        return start if is_inner or is_given(SAMPLE) else None

    @staticmethod
    def _is_singular(term: Term) -> bool:
        parts = subterms(normal(term))
        return any(is_op(part, "log", "div") and is_zero(part.args[-1]) for part in parts)

    def _by_potential(self, potential: Potential, k: Var, start: int) -> Tactic:
        value, bound, rate = potential.value, potential.bound, potential.rate
        if rate is None:
            first = normal(
                substitute(value - bound if bound is not Num(0) else value, {k: Num(start)})
            )
            bound = first if bound is Num(0) else bound + first
        values = (
            Lam(k, value),
            Lam(k, bound),
            Lam(k, ONE if rate is None else rate),
            Num(start),
            self.size,
        )

        def close(scope: Scope, goal: Term) -> Theorem | None:
            rule = lemma("steps.by_potential", *values)
            *_, base, sign, change = conjuncts(rule.conclusion.args[0])
            reached = rule.conclusion.args[1]
            note = f"the potential {text(value)}"
            last = scope.assuming(reached).show(goal, self.step)
            if last is None:
                return self._failed(f"{note} does not give the claim")
            first = scope.side(base) if rate is None else scope.show(base, self.step)
            if first is None or not (signs := scope.show(sign, self.step)):
                return self._failed(f"{note} is not shown to start below the bound")
            if (falls := self._falls(scope, change, potential, k)) is None:
                return self._failed(f"{note} is not shown to fall", potential, k)
            found = scope.use("steps.by_potential", *values, given=[first, signs, falls])
            return found and kernel.modus_ponens(kernel.discharge(reached, last), found)

        return close

    def _falls(self, scope: Scope, change: Term, potential: Potential, k: Var) -> Theorem | None:
        """The step as a paper has it, without the value at the start, which cancels."""
        guard, wanted = kernel.specialise(kernel.assume(change), k).conclusion.args
        inner = scope.assuming(guard)
        one_step = normal(potential.step(k))
        squared = restating.squared(one_step) if has(one_step, "sqrt") else one_step
        squared = restating.cleared(inner, squared)
        found = inner.show(squared, self.step)
        if found and squared is not one_step:
            exact = inner.arithmetic(one_step, [found], "normal")
            found = exact or inner.show(one_step, self.step)
        if found is None:
            return None
        unfolding = Unfolding(inner, [wanted], None)
        facts = [inner.rewritten(found, unfolding)]
        divisors = [
            p.args[1] for p in subterms(potential.bound) if is_op(p, "div") and k in p.args[1].free
        ]
        facts += filter(None, (inner.side(part > 0) for part in divisors if is_op(part, "pow")))
        for part in (part for part in divisors if is_op(part, "prod")):
            facts += filter(None, [inner.side(apply(part.args[2], tidy(part.args[1] + 1)) > 0)])
            facts += islice(filter(None, Induction(inner, part > 0, k, Step()).attempts()), 1)
        found = inner.by_rewriting(
            wanted, unfolding, lambda goal: inner.arithmetic(goal, facts, "normal")
        )
        return found and for_all(found, k, guard)

    def along(self, invariant: Term, first: Term, last: Term) -> Tactic:
        """The goal, from an invariant of the steps in a range."""
        values, start = (invariant, first, last), text(first)

        def close(scope: Scope, goal: Term) -> Theorem | None:
            *_, base, onward = conjuncts(lemma("steps.by_induction", *values).conclusion.args[0])
            if (begun := scope.show(base, self.step)) is None:
                return self._failed(f"the claim is not shown for {self.size.name} = {start}")
            if (step := scope.show(onward, self.step)) is None:
                return self._failed(
                    f"the claim is not shown to pass from k to k + 1, for k >= {start}"
                )
            always = scope.use("steps.by_induction", *values, given=[begun, step])
            end = always and kernel.specialise(always, last)
            inside = end and scope.side(end.conclusion.args[0])
            return (
                end
                and inside
                and scope.plus(kernel.modus_ponens(end, inside)).show(goal, self.step)
            )

        return close

    def _failed(
        self, note: str, potential: Potential | None = None, k: Var | None = None
    ) -> Theorem | None:
        if potential and k is not None:
            note += f"; a claim such as {text(potential.step(k))} would do, offered by using"
        if not self.scope.deadline.passed:
            self.scope.shared.notes.append(note)
        return None
