"""All that the searches are given for one goal whose steps are written out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.kernel.theorem import Theorem
from verify.logic.programs import spine
from verify.logic.sorts import REAL, VEC
from verify.logic.terms import App, Lam, Num, Op, Term, subterms
from verify.logic.vocabulary.logic import all_of
from verify.prove import interpolation
from verify.prove.interpolation import Pairs, with_classes
from verify.prove.theorems import averaging, batches, classes, measures, noise
from verify.prove.theorems.averaging import Mean, OnAverage
from verify.prove.theorems.draws import draws_in
from verify.prove.theorems.gathering import Gathering
from verify.prove.theorems.lowering import Lowering
from verify.prove.theorems.scope import Scope
from verify.prove.theorems.unfolding import Unfolding
from verify.prove.walks import has, outside_binders


def efforts(goal: Term, gathering: Gathering) -> list[Pairs]:
    """A bound on values seldom needs smoothness and strong convexity joined, and is easier so."""
    is_joined = interpolation.joins_classes(gathering.facts.values())
    has_values = any(
        isinstance(p, App) and (p.sort, p.argument.sort) == (REAL, VEC) for p in subterms(goal)
    )
    return ["apart", "few", "all"] if is_joined and has_values else ["few", "all"]


class Written:
    """The `goal` that an unfolding has made of the `stated` one, and the facts that bear on it.

    With no depth, the steps are known only through the lemmas. With `everything`, the facts also
    count that have nothing in common with the goal.
    """

    def __init__(self, unfolding: Unfolding, stated: Term, goal: Term, *, everything: bool = False):
        self.scope, self.depth = unfolding.scope, unfolding.depth
        self.stated, self.goal = stated, goal
        self.gathering = Gathering(unfolding, points=self.depth is not None)
        self.gathering.add(*(self.scope.facts.values() if everything else ()))
        self.gathering.about(goal, before=[stated])
        means = outside_binders("E", goal)
        if not means and has(goal, "E"):
            means = outside_binders("E", *self.gathering.facts)
        self.law = means[-1].args[:1] if means else ()  # of its means, if it has any

    def facts(self, *, few: bool = True) -> list[Theorem]:
        """Without the inequalities of the declared classes, which `with_classes` adds."""
        if self.depth is None:
            return _by_lemmas(self.gathering, self.gathering.about(), self.goal)
        self.gathering.add(*measures.bounded_means(self.scope, [*self.gathering.facts.values()]))
        classes.extend(self.gathering, few=few)
        return self.gathering.about()


def _by_lemmas(gathering: Gathering, facts: list[Theorem], goal: Term) -> list[Theorem]:
    facts = [*facts, *filter(None, classes.of_numbers(gathering))]
    return [*facts, *interpolation.values_alone(facts, goal)]


class Pointwise:
    """A goal about means, as `0 <= gap` at one outcome or index. `known` holds on average."""

    def __init__(self, written: Written, over: tuple[Term, ...], goal: Term) -> None:
        self.written, self.goal = written, goal
        self.mean = mean = Mean.of(written.scope, over, goal)
        unfolding = Unfolding(mean.inner, [written.stated, *written.scope.facts], written.depth)
        outer = written.gathering.facts
        unfolding.meet(*map(mean.body, mean.within(goal, *outer)))
        self.lowering = Lowering(mean, unfolding)
        self.gap, self._equations = self.lowering.gap(goal)
        # Given the past, a bound is a draw's own, and over a range a sum's sign follows anew.
        is_plain_law = mean.is_law and not isinstance(over[0], App)
        self.known = self.lowering.of_facts(outer.values() if is_plain_law else ())
        self.gathering = Gathering(unfolding)
        self.gathering.about(self.gap, *self.known, before=[written.stated])

    @property
    def is_sure(self) -> bool:
        """Whether no draw and no other mean has a part, so that it should hold at each outcome."""
        mean, facts = self.mean, (f for f in self.gathering.facts if not _is_of_a_draw(f))
        if not mean.is_law or self.known or any(draws_in(mean.inner, mean.at, self.gap)):
            return False
        return not any(has(formula, "E") for formula in (self.gap, *facts))

    def raised(self, sign: Theorem) -> Theorem | None:
        """The goal, from the sign of the gap's mean."""
        facts = [sign, self.mean.value(self.gap), *self._equations()]
        return self.mean.outer.arithmetic(self.goal, facts, "normal")

    def premises(self, efforts: Sequence[Pairs]) -> Iterator[tuple[list[Theorem], OnAverage]]:
        """What holds at the one point, and what holds on average."""
        mean, gap, gathering = self.mean, self.gap, self.gathering
        facts = gathering.about()
        if self.written.depth is None:
            facts = self._usable(_by_lemmas(gathering, facts, Num(0) <= gap))
            towers = noise.of_conditional_means(mean, [gap, *(fact.conclusion for fact in facts)])
            own = (r for r in towers if not any(draws_in(mean.inner, mean.at, r.args[0])))
            yield facts, self.known | self.lowering.written({r: towers[r] for r in own})
            return
        surely = (fact for batch in batches.batches_in(mean, [gap]) for fact in batch.surely())
        gathering.add(*measures.bounded_means(mean.inner, [*gathering.facts.values()]), *surely)
        classes.extend(gathering)
        yield from map(self._with_classes, efforts)

    def _with_classes(self, pairs: Pairs) -> tuple[list[Theorem], OnAverage]:
        mean, extra = self.mean, dict(self.known)
        # A sum brings in its term at the index, and that brings in its class.
        for _ in range(2):
            marks = all_of(Num(0) <= self.gap, *extra)
            facts = self._usable(with_classes(self.gathering.about(*extra), marks, pairs))
            formulas = [self.gap, *extra, *(fact.conclusion for fact in facts)]
            sums = self.lowering.written(noise.of_sums(mean, formulas)) if mean.is_law else {}
            if sums.keys() <= extra.keys():
                break
            extra |= sums
        more = (batches.on_average if mean.is_law else noise.over_a_range)(mean, formulas)
        return facts, extra | self.lowering.written(more)

    def _usable(self, facts: Sequence[Theorem]) -> list[Theorem]:
        return averaging.usable(self.mean, [t for t in facts if not _is_of_a_draw(t.conclusion)])


def relaxed(scope: Scope, stated: Term, depth: int | None) -> tuple[Term, list[Term]]:
    """A bound's right side less its left, written out, and all that the searches would be given.

    For a bound on means, these are at one outcome, and some hold only on average.
    """
    unfolding = Unfolding(scope, [stated, *scope.facts], depth)
    goal, _ = scope.written(stated, unfolding)
    if (written := Written(unfolding, stated, goal)).law:
        point = Pointwise(written, written.law, goal)
        ((facts, extra),) = point.premises(["all"])
        return point.gap, [*(fact.conclusion for fact in facts), *extra]
    facts = written.facts() if depth is None else with_classes(written.facts(), goal, "all")
    return goal.args[1] - goal.args[0], [fact.conclusion for fact in facts]


def _is_of_a_draw(formula: Term) -> bool:
    """Whether the formula is a draw's property, which `noise` puts to use."""
    match formula:
        case Op("eq", (Op("E", _) as mean, _)):
            return mean.sort == VEC
        case Op("le", (Op("E", (App(past, _), Lam(_, Op("pow", (Op("norm", _), _))))), _)):
            return any(place is not Num(0) for place in spine(past)[1][2:])
    return False
