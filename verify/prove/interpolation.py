"""What the declared classes of functions and sets say about the points that a claim mentions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import Literal, TypeAlias

from verify.deadline import Deadline
from verify.kernel.facts import calculus
from verify.kernel.theorem import Theorem
from verify.logic.programs import spine
from verify.logic.terms import App, Lam, Num, Op, Term, conjuncts, is_op, subterms
from verify.prove import classes
from verify.prove.ground import SIDE_STEPS, prove_from
from verify.prove.rules import by_logic, detach, instance, meaning, parts_in
from verify.prove.walks import is_closed, leaves, points_of
from verify.store import lemmas

# "few" pairs a point with its neighbours and the minimiser. So does "apart", but without the
# lemmas that join two classes, as textbooks do. Those of each class say less, but a loose bound
# follows from them with simpler weights.
Pairs: TypeAlias = Literal["apart", "few", "all"]


def with_classes(known: Sequence[Theorem], goal: Term, pairs: Pairs) -> list[Theorem]:
    """What is known, and then its consequences without quantifiers."""
    terms = list(subterms(goal, *(t.conclusion for t in known), under_binders=False))
    declared: dict[Term, list[Theorem]] = defaultdict(list)
    for theorem in known:
        if classes.is_property(theorem.conclusion):
            declared[theorem.conclusion.args[0]].append(theorem)
    found: list[Theorem] = []
    for f, facts in declared.items():
        function = classes.Function(facts, _arguments(f, terms), known, terms)
        found += function.consequences(few=pairs != "all", apart=pairs == "apart")
    found += _projections(known, terms)
    found += _across_displacements(known)
    parts = {part: t for t in found for part in conjuncts(t.conclusion)}
    return [*known, *(by_logic(part, theorem) for part, theorem in parts.items())]


def joins_classes(known: Iterable[Theorem]) -> bool:
    """Whether "apart" can make a difference."""
    names = {theorem.conclusion.name for theorem in known}
    return any(group <= names for group in classes.joined())


def values_alone(known: Sequence[Theorem], goal: Term) -> list[Theorem]:
    """The signs of the classes' constants, and that no value is below a minimum."""
    terms = list(subterms(goal, *(t.conclusion for t in known), under_binders=False))
    found = [basic for fact in known for basic in classes.outright(fact)]
    for fact in (fact for fact in known if is_op(fact.conclusion, "minimises")):
        f, best = fact.conclusion.args
        found += [classes.applied("least_value", [f, best, x], fact) for x in _arguments(f, terms)]
    return [part for theorem in found for part in parts_in(theorem)]


def _arguments(f: Term, terms: Sequence[Term]) -> list[Term]:
    """The points at which a function or its gradient is taken, earlier iterates first."""
    if isinstance(f, Lam):  # its values are written out, and show the points in its parts
        inner = subterms(*terms)
        uses = (t for t in inner if isinstance(t, App) or is_op(t, "grad"))
        parts = (t.args[1] for t in uses if spine(t.args[0])[0] in f.free)
        points = [x for x in parts if x.sort == f.variable.sort]
        own = [t.args[1] for t in terms if is_op(t, "grad") and t.args[0] is f]
        return list(dict.fromkeys([*(x for x in points if is_closed(x)), *own]))
    return points_of(f, terms)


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
    return [same for t in known if is_op(t.conclusion, "displaced") for same in meaning(t)]


def _across_displacements(known: Sequence[Theorem]) -> Iterator[Theorem]:
    """What is orthogonal to the directions of a line search is orthogonal to its move."""
    orthogonal: dict[Term, dict[Term, Theorem]] = defaultdict(dict)
    for fact in known:
        match fact.conclusion:
            case Op("eq", (Op("dot", (slope, direction)), Num(0))):
                orthogonal[slope][direction] = fact
    for same in displacements(known):
        end, (start, move) = same.conclusion.args[0], same.conclusion.args[1].args
        summands = leaves(lambda term: is_op(term, "add"), move)
        directions = [term.args[1] if is_op(term, "mul") else term for term in summands]
        for slope, facts in orthogonal.items():
            if all(direction in facts for direction in directions):
                premises = [same, *(facts[direction] for direction in directions)]
                goal = Op("dot", slope, end - start) == 0
                if found := prove_from(premises, goal, Deadline(inf).within(SIDE_STEPS)):
                    yield found
