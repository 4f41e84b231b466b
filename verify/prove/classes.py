"""The lemmas that `logic/classes.py` names for the classes of one function, at its points."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, combinations, pairwise, permutations, product
from math import inf

from verify.deadline import Deadline
from verify.kernel.facts import calculus
from verify.kernel.theorem import Theorem, specialise
from verify.logic.classes import CLASSES, Lemma
from verify.logic.terms import Op, Term, conjuncts, is_op
from verify.prove.ground import SIDE_STEPS, prove_from
from verify.prove.rules import by_logic, chosen, detach, instance, meaning
from verify.prove.walks import leading_sorts
from verify.store import lemmas

TOPIC = f"{lemmas.PREFIX}convexity."
# What can be known of a function, besides its classes, and what that says of any function.
AT_A_POINT = ("minimises", "is_subgradient")
OF_ANY_FUNCTION = (Lemma("above_plane"), Lemma("least_value", unless_convex=True))


def is_property(formula: Term) -> bool:
    return is_op(formula, *CLASSES, *AT_A_POINT)


def applied(name: str, values: Iterable[Term], *premises: Theorem) -> Theorem:
    return detach(instance(lemmas.theorem(TOPIC + name), *values), *premises)


def outright(fact: Theorem) -> list[Theorem]:
    """What membership alone implies: convexity, a gradient, the sign of the constant."""
    record = CLASSES.get(fact.conclusion.name)
    return [applied(name, fact.conclusion.args, fact) for name in record.outright] if record else []


def joined() -> list[set[str]]:
    """The groups of classes for which one lemma takes the place of those for each."""
    rules = (_rule(lemma) for record in CLASSES.values() for lemma in record.lemmas)
    return [{has.name for has in rule.classes} for rule in rules if rule.joins]


@dataclass(frozen=True, eq=False)
class _Rule:
    """What a lemma's statement asks for. `slopes` has the variable for the slope at a point."""

    lemma: Lemma
    variables: Sequence[Term]
    classes: Sequence[Term]
    points: Sequence[Term]
    slopes: Mapping[Term, Term]
    at_subgradients: bool
    at_a_minimiser: bool

    @property
    def joins(self) -> bool:
        return len(self.classes) > 1 and bool(self.lemma.replaces)


@cache
def _rule(lemma: Lemma) -> _Rule:
    claim = lemmas.compiled(TOPIC + lemma.name).claim
    classes, slopes = [has for has in claim.assumptions if is_op(has, *CLASSES)], {}
    for assumption in claim.assumptions:
        match assumption:
            case Op("is_subgradient", (_, x, g)) | Op("eq", (Op("grad", (_, x)), g)):
                slopes[x] = g
    taken = {*slopes.values(), *(constant for has in classes for constant in has.args)}
    points = [variable for variable in claim.variables[1:] if variable not in taken]
    heads = {assumption.name for assumption in claim.assumptions}
    return _Rule(
        lemma,
        claim.variables,
        classes,
        points,
        slopes,
        "is_subgradient" in heads,
        "minimises" in heads,
    )


@dataclass(frozen=True, eq=False)
class _Sample:
    """A point. Its slope is the subgradient that `reason` speaks of, or else the gradient."""

    point: Term
    reason: Theorem | None = None


class Function:
    """`facts` are its properties, and `arguments` the points at which the `terms` take it."""

    def __init__(
        self,
        facts: Sequence[Theorem],
        arguments: Sequence[Term],
        known: Sequence[Theorem],
        terms: Sequence[Term],
    ) -> None:
        self.f, self.known, self.terms = facts[0].conclusion.args[0], known, terms
        self.facts: dict[str, dict[Term, Theorem]] = defaultdict(dict)
        self.basics: list[Theorem] = []
        for fact in facts:
            self.facts[fact.conclusion.name][fact.conclusion] = fact
        for name in sorted(CLASSES, key=lambda name: not CLASSES[name].has_gradient):
            for fact in self._all(name):
                self._follow(fact)
        self.convex, self.gradient = self._all("convex")[:1], self._all("differentiable")[:1]
        self.minimisers = {fact.conclusion.args[1]: fact for fact in self._all("minimises")}
        self.arguments, self.points = arguments, list(dict.fromkeys([*self.minimisers, *arguments]))
        self.mentioned = {t.args[1] for t in terms if is_op(t, "grad") and t.args[0] is self.f}
        self.one_slope = [
            (record.one_slope, fact)
            for name, record in CLASSES.items()
            for fact in self._all(name)
            if record.one_slope
        ][:1]

    def consequences(self, *, few: bool, apart: bool) -> Iterator[Theorem]:
        yield from self.basics
        for name in (name for name, record in CLASSES.items() if record.like):
            for fact in self._all(name):
                yield from self._by_definition(fact)
        yield from self._gradients()
        for rule, facts in self._uses(apart=apart):
            for samples in self._choices(rule, few=few):
                yield self._instance(rule, facts, samples)

    def _all(self, name: str) -> list[Theorem]:
        return list(self.facts[name].values())

    def _follow(self, fact: Theorem) -> None:
        for basic in outright(fact):
            self.basics.append(basic)
            for part in conjuncts(basic.conclusion):
                if is_property(part) and part not in self.facts[part.name]:
                    self.facts[part.name][part] = by_logic(part, basic)
                    self._follow(self.facts[part.name][part])

    def _by_definition(self, fact: Theorem) -> Iterator[Theorem]:
        """Each part of the class's definition, at all the points in every order."""
        for part in meaning(fact):
            for points in permutations(self.arguments, len(leading_sorts(part.conclusion))):
                yield specialise(part, *points) if points else part

    def _gradients(self) -> Iterator[Theorem]:
        """Where the slopes that the lemmas speak of do not tell the gradient."""
        for name, fact in self.one_slope:
            times = Counter(sample.point for sample in self._subgradients)
            for reason in (sample.reason for sample in self._subgradients if sample.reason):
                _, x, slope = reason.conclusion.args
                if (x in self.mentioned or times[x] > 1) and slope is not Op("grad", self.f, x):
                    yield applied(name, [*fact.conclusion.args, x, slope], fact, reason)
        if self.convex and self.one_slope:
            return  # zero is the slope at a minimiser already
        for best, fact in self.minimisers.items():
            if self.gradient and (self.one_slope or best in self.mentioned):
                yield detach(instance(calculus.fermat, self.f, best), fact, *self.gradient)

    def _uses(self, *, apart: bool) -> list[tuple[_Rule, Sequence[Theorem]]]:
        """The lemmas that are not replaced, each with the memberships that it assumes."""
        records = (CLASSES[name] for name in reversed(CLASSES) if self.facts[name])
        uses = [
            (rule, facts)
            for rule in map(_rule, chain(*(record.lemmas for record in records), OF_ANY_FUNCTION))
            if not (rule.lemma.unless_convex and self.convex) and not (apart and rule.joins)
            if self._subgradients or not rule.at_subgradients
            for facts in product(*(self._all(has.name) for has in rule.classes))
        ]
        needless = {name for rule, _ in uses for name in rule.lemma.replaces}
        for rule, facts in uses:
            if rule.lemma.with_room and rule.lemma.name not in needless:
                weaker, room = rule.lemma.with_room
                if self._shown(room(*(c for fact in facts for c in fact.conclusion.args[1:]))):
                    needless.add(weaker)
        return [(rule, facts) for rule, facts in uses if rule.lemma.name not in needless]

    def _choices(self, rule: _Rule, *, few: bool) -> Iterable[Sequence[_Sample]]:
        samples = self._subgradients if rule.at_subgradients else [*map(_Sample, self.points)]
        if self.one_slope:
            first = {sample.point: sample for sample in reversed(samples)}
            samples = [sample for sample in samples if first[sample.point] is sample]
        best = [sample for sample in samples if sample.point in self.minimisers]
        others = [sample for sample in samples if sample.point not in self.minimisers]
        count = len(rule.points)
        if rule.lemma.is_symmetric:
            return (some[::-1] for some in combinations(samples, count))
        if rule.at_a_minimiser:
            rests = list(permutations(samples, count - 1))
            return ((a, *rest) for a in best for rest in rests if all(a is not b for b in rest))
        if few and count == 2:
            near = [*pairwise(others), *pairwise(best), *product(best, others)]
            return (ordered for pair in near for ordered in (pair, pair[::-1]))
        return permutations(samples, count)

    def _instance(
        self, rule: _Rule, facts: Sequence[Theorem], samples: Sequence[_Sample]
    ) -> Theorem:
        values = {rule.variables[0]: self.f}
        for has, fact in zip(rule.classes, facts, strict=True):
            values.update(zip(has.args, fact.conclusion.args, strict=True))
        reasons = [self.minimisers[samples[0].point]] if rule.at_a_minimiser else []
        for x, sample in zip(rule.points, samples, strict=True):
            values[x] = sample.point
            if x in rule.slopes and sample.reason:
                values[rule.slopes[x]] = sample.reason.conclusion.args[2]
                reasons.append(sample.reason)
            elif x in rule.slopes:
                values[rule.slopes[x]] = Op("grad", self.f, sample.point)
        return applied(rule.lemma.name, map(values.__getitem__, rule.variables), *facts, *reasons)

    @cached_property
    def _subgradients(self) -> list[_Sample]:
        f, convex = self.f, self.convex
        if not (convex or self.facts["is_subgradient"]):
            return []
        reasons = [applied("zero_is_subgradient", [f, x], t) for x, t in self.minimisers.items()]
        for p in self.terms if convex else ():
            if is_op(p, "prox") and p.args[0] is f and (positive := self._shown(p.args[1] > 0)):
                rule = instance(calculus.proximal_point, *p.args)
                reasons.append(detach(rule, positive, *convex))
        reasons += self._all("is_subgradient")
        covered = {reason.conclusion.args[1] for reason in reasons}
        for x in self.points if convex else ():
            if self.gradient and (x not in covered or (x in self.mentioned and not self.one_slope)):
                reasons.append(applied("gradient_is_subgradient", [f, x], *convex, *self.gradient))
            elif x not in covered:
                some = detach(instance(calculus.subgradient_exists, f, x), *convex)
                reasons.append(chosen(some))
        order = {term: k for k, term in enumerate(self.terms)}
        samples = [_Sample(reason.conclusion.args[1], reason) for reason in reasons]
        return sorted(samples, key=lambda sample: order.get(sample.point, -1))

    def _shown(self, condition: Term) -> Theorem | None:
        facts = [fact for fact in (*self.known, *self.basics) if not is_property(fact.conclusion)]
        return prove_from(facts, condition, Deadline(inf).within(SIDE_STEPS), effort="quick")
