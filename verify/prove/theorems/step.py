"""One inequality about a few steps: write them out, and hand them to the searches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

from verify.deadline import Deadline
from verify.kernel.errors import KernelError
from verify.kernel.theorem import Theorem
from verify.logic.affine import ONE
from verify.logic.programs import arity
from verify.logic.sorts import REAL
from verify.logic.terms import App, Num, Term, is_op, subterms
from verify.prove import abstraction, handover, interpolation, strategies
from verify.prove.atoms.inventory import atoms_in
from verify.prove.budget import Strategy, first_proof
from verify.prove.goal import Goal
from verify.prove.ground import prove_from
from verify.prove.interpolation import with_classes
from verify.prove.theorems import averaging, classes
from verify.prove.theorems.algebra import is_heavy, linear
from verify.prove.theorems.averaging import needed
from verify.prove.theorems.premises import Pointwise, Written, efforts
from verify.prove.theorems.scope import Scope
from verify.prove.theorems.unfolding import Unfolding
from verify.prove.walks import has_vectors, is_closed, outside_binders

# Of the time that is left: for all the searches at one depth, and of that for one of them.
STEP_SHARE, SEARCH_SHARE = 0.65, 0.6
# Work, as `Deadline.within` counts it: for one search in a first round, in which most candidates
# are wrong, and for arithmetic after the squares have failed.
BRIEF, AFTERWARDS = 3_000, 4_000
# The same for plain arithmetic ahead of the squares, and where those alone should do.
GLANCE, FIRST_GLANCE = 1_200, 150
# The squares need the definitions of these. `classes.of_numbers` serves the other functions.
ROUGH = ("abs", "ite", "norm", "sqrt")


@dataclass(frozen=True)
class Step:
    """A `thorough` one goes on where the semidefinite search, and a little arithmetic, fail."""

    thorough: bool = False
    everything: bool = False  # whether facts count that have nothing in common with the goal
    depths: tuple[int | None, ...] = (0, 1)

    def __call__(self, scope: Scope, goal: Term) -> Theorem | None:
        if not is_op(goal, "le", "lt", "eq", "not", "or", "false"):
            return scope.shared.routine(scope, goal)
        seen = set[object]()
        has_lemmas = any(rule.is_lemma for rule in scope.rules)
        for depth in (None, *self.depths) if has_lemmas else self.depths:
            unfolding = Unfolding(scope, [goal, *scope.facts], depth)
            with suppress(KernelError):
                close = partial(self._close, unfolding, goal, seen)
                if found := scope.by_rewriting(goal, unfolding, close):
                    return found
        return None

    def _close(
        self, unfolding: Unfolding, stated: Term, seen: set[object], goal: Term
    ) -> Theorem | None:
        written = Written(unfolding, stated, goal, everything=self.everything)
        attempt, budget = _Attempt(self, written, seen), unfolding.scope.deadline.share(STEP_SHARE)
        if written.law:
            return attempt.in_the_mean(written.law, goal, unfolding.scope.deadline)
        if written.depth is None:
            return attempt.by_lemmas(budget)
        is_new = attempt.is_new(goal, attempt.facts)
        return first_proof(_SEARCHES, attempt, budget) if is_new else None


def _is_polynomial(formula: Term) -> bool:
    return not any(is_op(atom, *ROUGH) for atom in atoms_in(formula))


@dataclass(frozen=True, eq=False)
class _Attempt:
    """`seen` has the questions that were put in vain, at this depth or another."""

    step: Step
    written: Written
    seen: set[object]

    @property
    def goal(self) -> Term:
        return self.written.goal

    @cached_property
    def facts(self) -> list[Theorem]:
        return self.written.facts(few=not self.step.thorough)

    @cached_property
    def lengths(self) -> list[Theorem]:
        return [*filter(None, classes.of_lengths(self.written.gathering, self.goal))]

    @cached_property
    def family(self) -> tuple[Term, ...]:
        """The range of the first sum about vectors that does not run along a recursion."""
        program = self.written.scope.shared.program
        pieces = program.pieces.items() if program else ()
        stepping = {v.name for v, own in pieces if len(own) > 1 and arity(v) == 1}
        for total in filter(has_vectors, outside_binders("sum", self.goal)):
            along = (
                p for p in subterms(total) if isinstance(p, App) and p.function.name in stepping
            )
            if all(map(is_closed, along)):
                return total.args[:2]
        return ()

    @property
    def is_bound(self) -> bool:
        return is_op(self.goal, "le", "lt", "false")

    @property
    def is_for_squares_alone(self) -> bool:
        return self.is_bound and has_vectors(self.goal) and _is_polynomial(self.goal)

    def is_new(self, kind: object, facts: Sequence[Theorem]) -> bool:
        size = len(self.seen)
        self.seen.add((kind, frozenset(fact.conclusion for fact in facts)))
        return len(self.seen) > size

    def _brief(self, time: Deadline, steps: int = BRIEF) -> Deadline:
        return time if self.step.thorough else time.within(steps)

    def _by_squares(self, facts: Sequence[Theorem], goal: Term, time: Deadline) -> Theorem | None:
        if _is_polynomial(goal):
            return handover.directly(facts, goal, self._brief(time))
        return prove_from(facts, goal, self._brief(time), effort="squares")

    def quickly(self, time: Deadline) -> Theorem | None:
        facts = [*self.facts, *interpolation.values_alone(self.facts, self.goal)]
        steps = FIRST_GLANCE if self.is_for_squares_alone else GLANCE
        time = time.within(steps) if has_vectors(self.goal) else self._brief(time)
        return prove_from(facts, self.goal, time, effort="quick")

    def with_lengths(self, time: Deadline) -> Theorem | None:
        """With a number in the place of each length, and none of the facts about other lengths."""
        lengths = {atom for atom in atoms_in(self.goal) if is_op(atom, "norm")}
        kept = [
            fact
            for fact in (*with_classes(self.facts, self.goal, "few"), *self.lengths)
            if {a for a in atoms_in(fact.conclusion) if is_op(a, *ROUGH)} <= lengths
        ]
        return handover.directly(kept, self.goal, self._brief(time))

    def by_squares(self, time: Deadline) -> Theorem | None:
        for pairs in efforts(self.goal, self.written.gathering):
            facts = with_classes(self.facts, self.goal, pairs)
            if self.is_new(("squares", self.goal), facts) and (
                found := self._by_squares(facts, self.goal, time.share(SEARCH_SHARE))
            ):
                return found
        return None

    def over_a_family(self, time: Deadline) -> Theorem | None:
        with suppress(KernelError):
            return self.in_the_mean(self.family, self.goal, time)
        return None

    def by_arithmetic(self, time: Deadline) -> Theorem | None:
        facts = with_classes(self.facts, self.goal, "all")
        return prove_from(facts, self.goal, time.within(AFTERWARDS), effort="normal")

    def by_lemmas(self, time: Deadline) -> Theorem | None:
        """As a recurrence in numbers, of which each stands for a term about vectors."""
        facts = [fact for fact in self.facts if is_op(fact.conclusion, "le", "lt", "eq", "not")]
        parts = subterms(self.goal, *(fact.conclusion for fact in facts), under_binders=False)
        sides = (side for part in parts if is_op(part, "le", "lt") for side in part.args)
        atoms = [
            *dict.fromkeys(a for side in sides for a in linear(side, is_heavy) if a is not ONE)
        ]
        signs = (self.written.scope.arithmetic(a >= 0) for a in atoms if is_op(a, "pow", "norm"))

        def prover(premises: Sequence[Theorem], plain: Term) -> Theorem | None:
            found = prove_from(premises, plain, time.within(GLANCE), effort="quick")
            found = found or self._by_squares(premises, plain, time.share(SEARCH_SHARE))
            last = self._brief(time.share(SEARCH_SHARE), AFTERWARDS)
            return found or prove_from(premises, plain, last, effort="normal")

        return abstraction.for_any(atoms, [*facts, *filter(None, signs)], self.goal, prover)

    def in_the_mean(self, over: tuple[Term, ...], goal: Term, time: Deadline) -> Theorem | None:
        scope = self.written.scope
        if is_op(goal, "eq") and goal.args[0].sort == REAL:
            both = (self.in_the_mean(over, a <= b, time) for a, b in (goal.args, goal.args[::-1]))
            return scope.arithmetic(goal, map(needed, both))
        if not is_op(goal, "le") or (len(over) == 2 and not scope.side(over[0] <= over[1])):
            return None
        if not isinstance(over[0], App):
            facts = self.written.gathering.about()
            if found := prove_from(facts, goal, time.within(GLANCE), effort="quick"):
                return found
        point = Pointwise(self.written, over, goal)
        sign = next(filter(None, self._signs(point, time)), None)
        return sign and point.raised(sign)

    def _signs(self, point: Pointwise, time: Deadline) -> Iterator[Theorem | None]:
        """Attempts at the sign of the gap's mean."""
        mean, gap = point.mean, point.gap
        if self.written.depth == 0 and point.is_sure:
            each = mean.inner.show(Num(0) <= gap, self.step)
            yield each and mean.sign(gap, [each])
        for facts, extra in point.premises(efforts(gap, point.gathering)):
            if self.is_new((gap, *extra), facts):
                own = self._brief(time.share(STEP_SHARE * SEARCH_SHARE))
                yield averaging.prove(mean, gap, facts, extra, own)


_SEARCHES: tuple[Strategy[_Attempt], ...] = (
    Strategy("quick arithmetic", SEARCH_SHARE, lambda _: True, _Attempt.quickly),
    Strategy("Cauchy and Schwarz", SEARCH_SHARE, lambda a: a.lengths, _Attempt.with_lengths),
    Strategy("squares", 1, lambda a: a.is_bound, _Attempt.by_squares),
    Strategy("the mean over a sum", 1, lambda a: a.family, _Attempt.over_a_family),
    Strategy(
        "arithmetic",
        1,
        lambda a: not (a.step.thorough or a.is_for_squares_alone),
        _Attempt.by_arithmetic,
    ),
    Strategy(
        "all that a claim gets",
        1,
        lambda a: a.step.thorough,
        lambda a, time: strategies.prove(Goal(a.goal, a.facts.copy), time),
    ),
)
