"""Whether a changed statement is at least as strong as it was.

Any true statement implies any other, so implication is no guide. A bound is as strong if the old
assumptions give the new ones and its slack is no larger. Those are claims, and are proved as such.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from verify.kernel.normal import normal
from verify.kernel.obligation import choices
from verify.language.paper import Section
from verify.language.restating import is_about, is_constant, says, summands
from verify.logic.claims import Claim, Entry
from verify.logic.errors import InputError, Location
from verify.logic.programs import program_of
from verify.logic.sorts import REAL
from verify.logic.substitution import apply, fresh, reduced, substitute
from verify.logic.terms import Op, Term, Var, conjuncts, is_op
from verify.logic.vocabulary.logic import all_of
from verify.notation.layout import let_names
from verify.notation.text import text
from verify.runner.checking import check_paper
from verify.runner.loading import Paper
from verify.runner.tasks import Settings

# Of the new links, so many are tried in place of one old link.
MAX_CANDIDATES = 4


@dataclass(frozen=True)
class _Need:
    """One of the claims has to be proved, or else the `doubt` stands."""

    doubt: str
    claims: Sequence[Claim] = ()


def doubts(changed: Mapping[str, tuple[Claim, Claim]], settings: Settings) -> dict[str, str]:
    """For each old and new statement, why the new one may be weaker; nothing if it is not."""
    needs = {id: _needs_of(old, new) for id, (old, new) in changed.items()}
    section, names = Section(""), dict[Claim, str]()
    for claim in (claim for own in needs.values() for need in own for claim in need.claims):
        names[claim] = str(len(names))
        section.add(Entry(names[claim], "claim", claim, Location("")))
    verdicts = {o.id: o.verdict for o in check_paper(Paper([section]), settings)}
    return {
        id: next(
            (n.doubt for n in own if all(verdicts[names[c]] != "proved" for c in n.claims)), ""
        )
        for id, own in needs.items()
    }


def _needs_of(old: Claim, new: Claim) -> list[_Need]:
    if program_of(old) or program_of(new):
        return _of_algorithms(old, new)

    try:
        return list(_needs(old, _renamed(new, old)))
    except InputError:
        return [_Need("a variable has changed its sort")]


def _of_algorithms(old: Claim, new: Claim) -> list[_Need]:
    """Lines run in order, so those of two versions cannot be assumed together."""
    lines = [[formula.digest for formula in claim.assumptions] for claim in (old, new)]
    if lines[0] != lines[1] or set(old.variables) != set(new.variables):
        return [_Need("its algorithm or its assumptions have changed, and these are not compared")]
    if old.conclusion is new.conclusion:
        return []
    if choices(new).keys() - choices(old).keys():
        return [_Need("it now speaks of another minimiser or subgradient")]
    bounds = old.conclusion, new.conclusion
    if not all(is_op(b, "le") and b.args[0] is old.conclusion.args[0] for b in bounds):
        return [_Need("it is no longer a bound on the same quantity")]
    lower = Claim(old.variables, old.assumptions, bounds[1].args[1] <= bounds[0].args[1])
    return [_Need("the new bound is not shown to be at most the old one", (lower,))]


def _needs(old: Claim, new: Claim) -> Iterator[_Need]:
    if any(term.name == "argmin" and term not in choices(old) for term in choices(new)):
        yield _Need("it now assumes that a minimiser exists")
    variables = tuple(dict.fromkeys((*old.variables, *new.variables)))
    both = Claim(variables, old.assumptions, old.conclusion, (*old.lets, *new.lets))
    yield from _given(both, _bearing_on(new, old))
    yield from _concluded(both, new.conclusion)


def _given(old: Claim, assumptions: Sequence[Term]) -> Iterator[_Need]:
    known = conjuncts(normal(all_of(*old.assumptions)))
    for link in conjuncts(all_of(*assumptions)):
        if not (set(conjuncts(normal(link))) <= set(known) or says(known, normal(link))):
            doubt = f"the old assumptions are not shown to give {text(link, let_names(old))}"
            yield _Need(doubt, [Claim(old.variables, old.assumptions, link)])


def _concluded(old: Claim, conclusion: Term) -> Iterator[_Need]:
    links = [reduced(link) for link in conjuncts(conclusion)]
    kept = conjuncts(normal(conclusion))
    for link in map(reduced, conjuncts(old.conclusion)):
        if set(conjuncts(normal(link))) <= set(kept) or says(kept, normal(link)):
            continue
        doubt = f"nothing is shown to be as tight as {text(link, let_names(old))}"
        alike = [other for other in links if other.name == link.name]
        if is_op(link, "implies") and len(alike) == 1:
            inner = Claim(old.variables, (*old.assumptions, link.args[0]), link.args[1], old.lets)
            yield from _given(inner, alike[0].args[:1])
            yield from _concluded(inner, alike[0].args[1])
        elif is_op(link, "forall") and [other.args[0].sort for other in alike] == [
            link.args[0].sort
        ]:
            x = fresh("x", link.args[0].sort.parts[0], old.variables)
            inner = Claim((*old.variables, x), old.assumptions, apply(link.args[0], x), old.lets)
            yield from _concluded(inner, apply(alike[0].args[0], x))
        else:
            rivals = [o for o in links if is_about(o, link) and not is_constant(o)]
            rivals.sort(key=lambda other: set(other.args).isdisjoint(link.args))
            for slack, strict in _slacks(link) or [(link, False)]:
                tighter = [
                    Claim(
                        old.variables,
                        (*old.assumptions, rival),
                        _no_larger(own, slack, strictly=strict and not own_strict),
                    )
                    for rival in rivals[:MAX_CANDIDATES]
                    for own, own_strict in _slacks(rival)
                    if slack is not link
                ]
                yield _Need(doubt, tighter)


def _no_larger(new: Term, old: Term, *, strictly: bool) -> Term:
    """Dividing a loose bound through shrinks its slack too, so one term has to fix the scale."""
    same_scale = summands(normal(new)).items() & summands(normal(old)).items()
    bound = new < old if strictly else new <= old
    return bound if same_scale else bound & (new == old)


def _slacks(link: Term) -> list[tuple[Term, bool]]:
    """What the link says is not negative, and whether it says more."""
    match link:
        case Op("le" | "lt" as name, (low, high)) | Op("ge" | "gt" as name, (high, low)):
            return [(high - low, name in ("lt", "gt"))]
        case Op("eq", (left, right)) if left.sort == REAL:
            return [(left - right, False), (right - left, False)]
    return []


def _bearing_on(new: Claim, old: Claim) -> list[Term]:
    """The assumptions, less those that are only about new variables which nothing else mentions."""
    reached = new.conclusion.free | set(old.variables)
    while more := [a.free for a in new.assumptions if a.free & reached and not a.free <= reached]:
        reached = reached.union(*more)
    return [assumption for assumption in new.assumptions if assumption.free <= reached]


def _renamed(new: Claim, old: Claim) -> Claim:
    """Variables that have gone are matched, in order, with those that have come."""
    gone, come = (
        [v for v in one.variables if v not in set(other.variables)]
        for one, other in ((old, new), (new, old))
    )
    if not gone or [v.sort for v in gone] != [v.sort for v in come]:
        return new
    names: dict[Var, Var] = dict(zip(come, gone, strict=True))
    return Claim(
        tuple(names.get(variable, variable) for variable in new.variables),
        tuple(substitute(assumption, names) for assumption in new.assumptions),
        substitute(new.conclusion, names),
    )
