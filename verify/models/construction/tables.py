"""Sequences, families and other functions that are made a value at a time."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from fractions import Fraction

from verify.kernel.normal import normal
from verify.logic.sorts import BOOL, REAL
from verify.logic.substitution import replaced, substitute
from verify.logic.terms import App, Num, Op, Term, Var, is_op, subterms
from verify.models.construction import patterns
from verify.models.construction.draft import Draft
from verify.models.construction.numbers import indices_of
from verify.models.construction.recipes import Recipe, Request
from verify.models.linear import Bound
from verify.models.scalars import coordinate
from verify.witness.evaluation import FiniteSpace, Table, Value

SHORTEST, LONGEST = 4, 12  # the last index at which a sequence without an end has its own value
FAR = Fraction(10**6)  # an index that stands for all those after the listed ones
POINTS_LISTED = 3  # in a table on an infinite space, beside the points of the instance


@dataclass(frozen=True, eq=False)
class Rule:
    """Where the guards hold of the index, the body holds of the member at that index."""

    source: Term
    guards: frozenset[Term]
    body: Term


def table(request: Request) -> Recipe:
    family = request.variable
    domain, codomain = family.sort.parts
    index, member = Var(f"{family.name}@", domain), Var(f"{family.name}[]", codomain)
    rules = [rule for c in request.conditions for rule in _rules(c, family, index, member)]
    spans = [indices_of([g for g in rule.guards if family not in g.free], index) for rule in rules]
    limits = request.about("tends")
    recurrent = any(family in part.free for rule in rules for part in (rule.body, *rule.guards))
    on_a_range = all(spans) and any(is_op(rule.source, "forall") for rule in rules)

    def member_at(draft: Draft, at: Value, earlier: Sequence[tuple[Value, Value]]) -> Value:
        if not rules:
            return request.ask(member, frozenset()).make(draft)
        with ExitStack() as known:
            known.enter_context(draft.letting(index, at))
            if recurrent and earlier:
                known.enter_context(draft.letting(family, Table(tuple(earlier), earlier[0][1])))
            active = [r.body for r in rules if all(draft.truth(guard) for guard in r.guards)]
            return request.ask(member, frozenset(active)).make(draft)

    def arguments(draft: Draft) -> list[Value]:
        meaning = draft.meaning(domain)
        if isinstance(meaning, FiniteSpace):
            return list(meaning.points)
        if meaning == BOOL:
            return [False, True]
        if domain == REAL:
            listed = {at for span in spans if span for at in span(draft)}
            if not on_a_range or recurrent or not listed:
                last = min(max(draft.largest_count + 1, SHORTEST), LONGEST)
                listed.update(map(Fraction, range(last + 1)))
            if not on_a_range and draft.tape.one_in(2):
                listed.add(coordinate(draft.tape))
            return sorted(listed)
        more = [request.ask(index, frozenset()).make(draft) for _ in range(POINTS_LISTED)]
        known = draft.points.get(meaning, ())[-LONGEST:]
        return list(dict.fromkeys([*known, *more])) if domain.kind != "Fun" else []

    def make(draft: Draft) -> Value:
        entries: list[tuple[Value, Value]] = []
        # Repeats matter: many bounds are attained when all the members agree.
        alike = not recurrent and all(index not in rule.body.free for rule in rules)
        repeat = alike and len({rule.guards for rule in rules}) <= 1 and draft.tape.one_in(10)
        for at in arguments(draft):
            same = repeat and entries and (on_a_range or not any(r.guards for r in rules))
            entries.append((at, entries[0][1] if same else member_at(draft, at, entries)))
        if limits and codomain.kind not in ("Fun", "Dist"):
            default = draft.value(limits[0].args[1])
        elif entries and (on_a_range or isinstance(draft.meaning(domain), FiniteSpace)):
            default = entries[0][1]
        else:
            beyond = FAR if domain == REAL else request.ask(index, frozenset()).make(draft)
            default = member_at(draft, beyond, entries)
        return Table(tuple(entry for entry in entries if entry[1] is not default), default)

    groups: dict[frozenset[Term], set[Term]] = {}
    for rule in rules:
        groups.setdefault(rule.guards, set()).add(rule.body)
    inner = {guards: request.ask(member, frozenset(bodies)) for guards, bodies in groups.items()}
    missed = {rule.source for rule in rules if rule.body not in set(inner[rule.guards].serves)}
    served = [rule.source for rule in rules if rule.source not in missed]
    automatic = [c for c in request.conditions if _holds_of_tables(c)]
    hints = [
        hint for each in inner.values() for hint in each.hints if not hint.free & {index, family}
    ]
    return Recipe(make, [*served, *limits, *automatic], hints=hints)


def _holds_of_tables(condition: Term) -> bool:
    """A table has finitely many values."""
    return is_op(condition, "bounded", "has_sup", "converges", "measurable", "integrable")


def _rules(condition: Term, family: Var, index: Var, member: Var) -> list[Rule]:
    """What the condition asks of single members. Where several occur, it asks it of the last."""
    if is_op(condition, "forall") and condition.args[0].sort.parts[0] == index.sort:
        variable, body = patterns.opened(condition.args[0])
        ((guards, body),) = patterns.guarded(body)
        offsets = _offsets(body, family, variable)
        if offsets:
            last = max(offsets, key=offsets.__getitem__)
            shift = {variable: normal(index - Num(offsets[last])) if offsets[last] else index}
            body, *moved = (
                normal(substitute(part, shift))
                for part in (replaced(body, {last: member}), *guards)
            )
            if offsets[last]:
                moved.append(Op("integer", index))
            return [Rule(condition, frozenset(moved), body)]
        return []
    uses = [t for t in subterms(condition) if isinstance(t, App) and t.function is family]
    if len(uses) == 1 and uses[0].argument.free <= condition.free - {family}:
        body = normal(replaced(condition, {uses[0]: member}))
        if family not in body.free:
            return [Rule(condition, frozenset([index == uses[0].argument]), body)]
    return []


def _offsets(body: Term, family: Var, variable: Var) -> dict[Term, Fraction]:
    """The members family(variable + n) that occur, each with its n."""
    found: dict[Term, Fraction] = {}
    for term in subterms(body):
        if isinstance(term, App) and term.function is family:
            if term.argument is variable:
                found[term] = Fraction(0)
            elif variable.sort == REAL:
                match patterns.affine(term.argument, variable):
                    case Bound(slope=Num(1), offset=Num(offset)):
                        found[term] = offset
    return found
