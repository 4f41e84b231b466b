"""What the declared classes of functions and sets say about the points that a claim mentions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations
from math import inf
from typing import Literal

from verify.deadline import Deadline
from verify.kernel.facts import calculus, logic
from verify.kernel.theorem import Theorem, specialise, unfold
from verify.logic.classes import CLASSES
from verify.logic.programs import spine
from verify.logic.terms import App, Lam, Num, Op, Term, conjuncts, is_op, subterms
from verify.prove.ground import SIDE_STEPS, prove_from
from verify.prove.rules import by_logic, detach, instance
from verify.store import lemmas

# What can be known of a function, besides its classes.
AT_A_POINT = ("minimises", "is_subgradient")


@dataclass(frozen=True, eq=False)
class Sample:
    """A point with a slope there. `reason` says that it is a subgradient, or else the gradient."""

    point: Term
    slope: Term
    reason: Theorem


def instances(
    known: Sequence[Theorem], goal: Term, *, pairs: Literal["few", "all"], apart: bool = False
) -> list[Theorem]:
    """Quantifier-free consequences. "few" pairs a point with its neighbours and the minimiser.

    `apart` states smoothness and strong convexity in separate inequalities, as textbooks do. They
    say less, but a loose bound follows from them with simpler weights.
    """
    terms = list(subterms(goal, *(t.conclusion for t in known), under_binders=False))
    declared: dict[Term, list[Theorem]] = defaultdict(list)
    for theorem in known:
        if is_op(theorem.conclusion, *CLASSES, *AT_A_POINT):
            declared[theorem.conclusion.args[0]].append(theorem)
    found: list[Theorem] = []
    for f, facts in declared.items():
        if f.sort.parts[1].kind == "Real" and f.sort.parts[0].kind in ("Real", "Vec"):
            found += _Function(f, facts, known, terms).consequences(pairs == "few", apart)
        else:
            found += _distances(f, facts, terms)
    found += _projections(known, terms)
    found += _across_displacements(known)
    parts = {part: t for t in found for part in conjuncts(t.conclusion)}
    return [by_logic(part, theorem) for part, theorem in parts.items()]


def is_property(formula: Term) -> bool:
    return is_op(formula, *CLASSES, *AT_A_POINT)


def joins_classes(known: Iterable[Theorem]) -> bool:
    return {"strongly_convex", "smooth"} <= {theorem.conclusion.name for theorem in known}


def values_alone(known: Sequence[Theorem], goal: Term) -> list[Theorem]:
    """The signs of the classes' constants, and that no value is below a minimum."""
    terms = list(subterms(goal, *(t.conclusion for t in known), under_binders=False))
    found = [
        _lemma(lemma, fact.conclusion.args, fact)
        for fact in known
        if is_op(fact.conclusion, *CLASSES)
        for lemma in CLASSES[fact.conclusion.name].outright
    ]
    for fact in (fact for fact in known if is_op(fact.conclusion, "minimises")):
        f, best = fact.conclusion.args
        found += [_lemma("least_value", [f, best, x], fact) for x in _arguments(f, terms)]
    return [by_logic(part, theorem) for theorem in found for part in conjuncts(theorem.conclusion)]


def _lemma(name: str, values: Sequence[Term], *premises: Theorem) -> Theorem:
    return detach(instance(lemmas.theorem(f"{lemmas.PREFIX}convexity.{name}"), *values), *premises)


def _arguments(f: Term, terms: Sequence[Term]) -> list[Term]:
    """The points at which a function or its gradient is taken, earlier iterates first."""
    if isinstance(f, Lam):  # its values are written out, and show the points in its parts
        inner = subterms(*terms)
        uses = (t for t in inner if isinstance(t, App) or is_op(t, "grad"))
        parts = (t.args[1] for t in uses if spine(t.args[0])[0] in f.free)
        points = [x for x in parts if x.sort == f.variable.sort]
        own = [t.args[1] for t in terms if is_op(t, "grad") and t.args[0] is f]
        return list(dict.fromkeys([*(x for x in points if is_closed(x)), *own]))
    taken = (t for t in terms if (isinstance(t, App) or is_op(t, "grad")) and t.args[0] is f)
    return list(dict.fromkeys(t.args[1] for t in taken))


def is_closed(term: Term) -> bool:
    """Whether a part of a normal term means something outside the binders around it."""
    return not any(variable.name.startswith("#") for variable in term.free)


def _by_definition(fact: Theorem, points: Sequence[Term]) -> Iterator[Theorem]:
    """Each part of the class's definition, at all the points in every order."""
    definition = unfold(fact.conclusion)
    for part in conjuncts(definition.conclusion.args[1]):
        whole, count = by_logic(part, definition, fact), 0
        while is_op(part, "forall") and isinstance(part.args[0], Lam):
            part, count = part.args[0].body, count + 1
        for chosen in permutations(points, count):
            yield specialise(whole, *chosen) if chosen else whole


def _distances(f: Term, facts: Sequence[Theorem], terms: Sequence[Term]) -> Iterator[Theorem]:
    points = _arguments(f, terms)
    for fact in facts:
        if is_op(fact.conclusion, "lipschitz"):
            yield _lemma("lipschitz_constant", fact.conclusion.args, fact)
            for k, x in enumerate(points):
                for y in points[:k]:
                    yield _lemma("lipschitz_bound", [*fact.conclusion.args, x, y], fact)


def named_projections(known: Iterable[Theorem]) -> dict[Term, Theorem]:
    """Those that are said to equal a point that is written without one, with that equation."""
    equations = (t for t in known if is_op(t.conclusion, "eq"))
    return {
        t.conclusion.args[0]: t
        for t in equations
        if is_op(t.conclusion.args[0], "project") and not is_op(t.conclusion.args[1], "project")
    }


def _projections(known: Sequence[Theorem], terms: Sequence[Term]) -> Iterator[Theorem]:
    named = named_projections(known)
    for fact in known:
        if is_op(fact.conclusion, "convex_set"):
            region = fact.conclusion.args[0]
            own = [t for t in terms if is_op(t, "project") and t.args[0] is region]
            members = _arguments(region, terms)
            # Under its name a projection is one point, where its equation would make it two.
            names = {p: named[p].conclusion.args[1] for p in own if p in named}
            inside = {t.conclusion for t in known}
            names = {p: name for p, name in names.items() if region(name) in inside}
            for p in own:
                for y in dict.fromkeys([*(q for q in own if q not in names), *members]):
                    if p not in names:
                        yield detach(instance(calculus.projection, *p.args, y), fact)
                    elif y is not names[p]:
                        rule = lemmas.theorem(f"{lemmas.PREFIX}operators.named_projection")
                        yield detach(instance(rule, *p.args, names[p], y), fact, named[p])


def displacements(known: Sequence[Theorem]) -> list[Theorem]:
    """The equations of the line searches, with their unknown step sizes."""
    meanings = [(t, unfold(t.conclusion)) for t in known if is_op(t.conclusion, "displaced")]
    return [by_logic(meaning.conclusion.args[1], meaning, fact) for fact, meaning in meanings]


def _across_displacements(known: Sequence[Theorem]) -> Iterator[Theorem]:
    """What is orthogonal to the directions of a line search is orthogonal to its move."""
    orthogonal: dict[Term, dict[Term, Theorem]] = defaultdict(dict)
    for fact in known:
        match fact.conclusion:
            case Op("eq", (Op("dot", (slope, direction)), Num(0))):
                orthogonal[slope][direction] = fact
    for same in displacements(known):
        end, (start, move) = same.conclusion.args[0], same.conclusion.args[1].args
        directions = _directions(move)
        for slope, facts in orthogonal.items():
            if all(direction in facts for direction in directions):
                premises = [same, *(facts[direction] for direction in directions)]
                goal = Op("dot", slope, end - start) == 0
                yield from filter(
                    None, [prove_from(premises, goal, Deadline(inf).within(SIDE_STEPS))]
                )


def _directions(move: Term) -> list[Term]:
    inside = subterms(move, into=lambda term: is_op(term, "add"))
    return [
        term.args[1] if is_op(term, "mul") else term for term in inside if not is_op(term, "add")
    ]


class _Function:
    def __init__(
        self, f: Term, facts: Sequence[Theorem], known: Sequence[Theorem], terms: Sequence[Term]
    ) -> None:
        self.f, self.known, self.terms = f, known, terms
        self.facts: dict[str, list[Theorem]] = {name: [] for name in (*CLASSES, *AT_A_POINT)}
        for fact in facts:
            self.facts[fact.conclusion.name].append(fact)
        # What the classes imply outright: convexity, a gradient, the signs of the constants.
        self.basics = [
            _lemma(lemma, fact.conclusion.args, fact)
            for name, record in sorted(CLASSES.items(), key=lambda item: not item[1].has_gradient)
            for lemma in record.outright
            for fact in self.facts[name]
        ]
        self.premises = [*self.facts["convex"], *self.basics]
        self.premises += [t for t in known if t.conclusion is Op("differentiable", f)]
        self.convex = bool(self.facts["convex"] or self.facts["strongly_convex"])
        self.has_gradient = bool(self.facts["smooth"]) or any(
            is_op(t.conclusion, "differentiable") for t in self.premises
        )
        self.minimisers = {t.conclusion.args[1]: t for t in self.facts["minimises"]}

    def consequences(self, few: bool, apart: bool) -> Iterator[Theorem]:
        yield from self.basics
        yield from self._clashes()
        for name in (name for name, record in CLASSES.items() if record.like):
            for fact in self.facts[name]:
                yield from _by_definition(fact, _arguments(self.f, self.terms))
        if self.convex or self.facts["is_subgradient"]:
            yield from self._convex(few, apart)
        if not self.convex:
            yield from self._not_convex(few)

    def _clashes(self) -> Iterator[Theorem]:
        for strong in self.facts["strongly_convex"]:
            for name, lemma in (
                ("smooth", "curvatures_are_ordered"),
                ("lipschitz", "lipschitz_is_not_strongly_convex"),
            ):
                for other in self.facts[name]:
                    yield _lemma(lemma, [*strong.conclusion.args, _constant(other)], strong, other)

    def _convex(self, few: bool, apart: bool) -> Iterator[Theorem]:
        f, samples = self.f, self._subgradients()
        for smooth in self.facts["smooth"][:1]:
            # A smooth function has one slope at a point, so one sample there is enough.
            first = {sample.point: sample for sample in reversed(samples)}
            mentioned = {t.args[1] for t in self.terms if is_op(t, "grad") and t.args[0] is f}
            for s in samples:
                repeated = s.point in mentioned or sum(o.point is s.point for o in samples) > 1
                if repeated and s.slope is not Op("grad", f, s.point):
                    values = [f, _constant(smooth), s.point, s.slope]
                    yield _lemma("subgradient_is_gradient", values, smooth, s.reason)
            samples = [sample for sample in samples if first[sample.point] is sample]
        if not self.facts["smooth"]:
            for best, fact in self.minimisers.items():
                if Op("grad", f, best) in set(self.terms) and self.has_gradient:
                    yield detach(instance(calculus.fermat, f, best), fact, *self.premises)
        for bound in self.facts["lipschitz"]:
            for s in samples:
                values = [f, _constant(bound), s.point, s.slope]
                yield _lemma("subgradient_is_bounded", values, bound, s.reason)
        strong = self.facts["strongly_convex"]
        for a, b in self._pairs(samples, few):
            values, reasons = [a.point, a.slope, b.point, b.slope], (a.reason, b.reason)
            for smooth in self.facts["smooth"]:
                L = _constant(smooth)
                for fact in () if apart else strong:
                    constants = [f, _constant(fact), L]
                    yield _lemma("strongly_cocoercive", constants + values, fact, smooth, *reasons)
                if apart or not strong:
                    yield _lemma("cocoercive", [f, L, *values], smooth, *reasons)
        if (apart and strong) or self._may_degenerate():
            for a, b in self._pairs(samples, few):
                values = [a.point, a.slope, b.point]
                for fact in strong:
                    yield _lemma("above_parabola", [f, _constant(fact), *values], fact, a.reason)
                if not strong:
                    yield _lemma("above_plane", [f, *values], a.reason)

    def _not_convex(self, few: bool) -> Iterator[Theorem]:
        f, points = self.f, self._points()
        yield from _distances(f, self.facts["lipschitz"], self.terms)
        for best, fact in self.minimisers.items():
            yield from (_lemma("least_value", [f, best, x], fact) for x in points if x is not best)
        for smooth in self.facts["smooth"]:
            L = _constant(smooth)
            for best, fact in self.minimisers.items():
                yield detach(instance(calculus.fermat, f, best), fact, *self.basics)
                for x in points:
                    yield _lemma("step_stays_above_minimum", [f, L, best, x], smooth, fact)
            for bound in self.facts["lipschitz"]:
                for x in points:
                    yield _lemma("gradient_is_bounded", [f, _constant(bound), L, x], bound, smooth)
            degenerate = self._may_degenerate()
            for a, b in self._pairs([Sample(x, Op("grad", f, x), smooth) for x in points], few):
                values = [f, L, a.point, a.slope, b.point, b.slope]
                yield _lemma("smooth_interpolation", values, smooth)
                if degenerate:
                    yield _lemma("between_parabolas", [f, L, a.point, b.point], smooth)

    def _points(self) -> list[Term]:
        return list(dict.fromkeys([*self.minimisers, *_arguments(self.f, self.terms)]))

    def _subgradients(self) -> list[Sample]:
        f = self.f
        reasons = [_lemma("zero_is_subgradient", [f, x], t) for x, t in self.minimisers.items()]
        for p in self.terms if self.convex else ():
            if is_op(p, "prox") and p.args[0] is f and (positive := self._shown(p.args[1] > 0)):
                rule = instance(calculus.proximal_point, *p.args)
                reasons.append(detach(rule, positive, *self.premises))
        reasons += self.facts["is_subgradient"]
        covered = {reason.conclusion.args[1] for reason in reasons}
        mentioned = {t.args[1] for t in self.terms if is_op(t, "grad") and t.args[0] is f}
        for x in self._points() if self.convex else ():
            is_wanted = x not in covered or (x in mentioned and not self.facts["smooth"])
            if self.has_gradient and is_wanted:
                reasons.append(_lemma("gradient_is_subgradient", [f, x], *self.premises))
            elif x not in covered:
                some = detach(instance(calculus.subgradient_exists, f, x), *self.premises)
                reasons.append(detach(instance(logic.choice, some.conclusion.args[0]), some))
        order = {term: k for k, term in enumerate(self.terms)}
        samples = [Sample(r.conclusion.args[1], r.conclusion.args[2], r) for r in reasons]
        return sorted(samples, key=lambda sample: order.get(sample.point, -1))

    def _pairs(self, samples: Sequence[Sample], few: bool) -> list[tuple[Sample, Sample]]:
        if not few:
            return list(permutations(samples, 2))
        best = [sample for sample in samples if sample.point in self.minimisers]
        others = [sample for sample in samples if sample.point not in self.minimisers]
        chosen = [*pairwise(others), *pairwise(best), *((a, b) for a in best for b in others)]
        return [ordered for a, b in chosen for ordered in ((a, b), (b, a))]

    def _may_degenerate(self) -> bool:
        """Where the curvature has no room, interpolation loses sight of the function's values."""
        floors = [_constant(fact) for fact in self.facts["strongly_convex"]] or [Num(0)]
        return not any(
            self._shown(_constant(smooth) > floor)
            for smooth in self.facts["smooth"]
            for floor in floors
        )

    def _shown(self, condition: Term) -> Theorem | None:
        facts = [
            t for t in (*self.known, *self.basics) if not is_op(t.conclusion, *CLASSES, *AT_A_POINT)
        ]
        return prove_from(facts, condition, Deadline(inf).within(SIDE_STEPS), effort="quick")


def _constant(fact: Theorem) -> Term:
    return fact.conclusion.args[1]
