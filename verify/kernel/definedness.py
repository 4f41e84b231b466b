"""Where a term is defined. The logic is total, so claims carry these conditions explicitly.

A formula is true, false or undefined, and the connectives are those of Kleene's strong logic: a
part that settles the whole does so even if another part is undefined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from verify.kernel.branch import Branch
from verify.kernel.normal import normal
from verify.logic.sorts import REAL
from verify.logic.substitution import apply, fresh, reduced, substitute
from verify.logic.terms import App, Lam, Op, Term, conjuncts, is_op, rebuild, subterms
from verify.logic.vocabulary.analysis import eventually, just_below
from verify.logic.vocabulary.arithmetic import between
from verify.logic.vocabulary.logic import all_of, any_of, forall, implies
from verify.logic.vocabulary.probability import almost_surely

_OF_A_LAW = ("E", "almost_surely", "bind", "push", "integrable", "measurable")
_COMPOUND = ("and", "or", "not", "implies", "forall", "exists")


def holds(formula: Term) -> Term:
    """The formula is defined and true."""
    return _bound(formula, True)


def possible(formula: Term) -> Term:
    """The formula is true or undefined. That is all that a proof may take from a premise."""
    return _bound(formula, False)


def _bound(formula: Term, surely: bool) -> Term:
    key = "holds" if surely else "possible"
    if key not in formula.memo:
        formula.memo[key] = _translated(formula, surely)
    result: Term = formula.memo[key]
    return result


def _translated(formula: Term, surely: bool) -> Term:
    match formula:
        case App(function, _) if isinstance(reduced(function), Lam):
            conditions, formula = tuple(of_arguments(formula)), _bound(reduced(formula), surely)
        case Op("or", parts) if surely:
            return _either([conjuncts(holds(part)) for part in parts], formula)
        case Op("and" | "or", parts):
            return rebuild(formula, tuple([_bound(part, surely) for part in parts]))
        case Op("not", (part,)) if is_op(reduced(part), *_COMPOUND):
            return ~_bound(part, not surely)
        case Op("implies", (premise, conclusion)):
            return implies(_bound(premise, not surely), _bound(conclusion, surely))
        case Op("forall" | "exists" as quantifier, (Lam(variable, body),)):
            return Op(quantifier, Lam(variable, _bound(body, surely)))
        case _:
            conditions = defined(formula)
    if surely or not conditions:
        return all_of(*conditions, formula)
    return implies(all_of(*conditions), formula)


def _either(sides: list[list[Term]], written: Term) -> Term:
    """One of these conjunctions holds. The conditions that all of them have come first."""
    asserted = [set(conjuncts(part)) for part in written.args]
    added = [set(side) - own for side, own in zip(sides, asserted, strict=True)]
    if not any(added):
        return written
    shared = set.intersection(*added)
    rest = (all_of(*(part for part in side if part not in shared)) for side in sides)
    return all_of(*dict.fromkeys(part for part in sides[0] if part in shared), any_of(*rest))


def defined(term: Term) -> tuple[Term, ...]:
    """The conditions under which a term is defined, inner ones first."""
    if "defined" not in term.memo:
        # A function has to be defined only where it is used, so it is left to what uses it.
        inner = subterms(*term.args, skip=lambda p: p.sort.kind == "Fun" or "defined" in p.memo)
        for part in (*inner, term):
            part.memo["defined"] = tuple(dict.fromkeys(_conditions(part)))
    conditions: tuple[Term, ...] = term.memo["defined"]
    return conditions


def _conditions(term: Term) -> Iterator[Term]:
    match term:
        case Lam(variable, body):
            yield from (forall(variable, condition) for condition in defined(body))
        case App(function, _) if isinstance(reduced(function), Lam):
            yield from (*defined(reduced(term)), *of_arguments(term))
        case App(function, argument):
            yield from (*defined(function), *defined(argument))
        case Op("implies", (premise, conclusion)):
            yield from _guarded(~holds(conclusion), defined(premise))
            yield from _guarded(possible(premise), defined(conclusion))
        case Op("and" | "or" as connective, parts):
            unsettled = [possible(part) if connective == "and" else ~holds(part) for part in parts]
            for k, part in enumerate(parts):
                if conditions := defined(part):
                    yield from _guarded(all_of(*unsettled[:k], *unsettled[k + 1 :]), conditions)
        case Op("ite", (test, then, otherwise)):
            yield from (*defined(test), *_guarded(test, defined(then)))
            yield from _guarded(~test, defined(otherwise))
        case Op("recurse" | "iterate", (step, count, start)):
            yield from (*defined(count), *defined(start), *_domain(term))
            yield from _along_the_orbit(term.name, step, count, start)
        case Op(name, (law, function, *others)) if name in _OF_A_LAW:
            yield from (*defined(law), *_wherever(partial(almost_surely, law), function))
            yield from (*(c for other in others for c in defined(other)), *_domain(term))
        case Op("tends" | "converges" | "lim", (sequence, *others)):
            yield from _wherever(eventually, sequence)
            yield from (*(c for other in others for c in defined(other)), *_domain(term))
        case Op("tends_left" | "lim_left", (function, end, *others)):
            yield from (*defined(end), *_wherever(partial(just_below, end), function))
            yield from (*(c for other in others for c in defined(other)), *_domain(term))
        case Op("integral" | "integrable_on", (low, high, function)):
            yield from (*defined(low), *defined(high))
            yield from (*_wherever(partial(_between_ends, low, high), function), *_domain(term))
        case Op(_, args):
            for position, arg in enumerate(args):
                region = term.symbol.regions.get(position)
                yield from (
                    defined(arg) if region is None else _on(term.symbol.at(region, args), arg)
                )
            yield from _domain(term)


def of_arguments(term: Term) -> Iterator[Term]:
    """The conditions of the arguments that `reduced` puts in, whether or not they are used."""
    if isinstance(term, App) and isinstance(function := reduced(term.function), Lam):
        yield from of_arguments(term.function)
        # The body of a function only has to be defined where the function is used.
        written_out = isinstance(reduced(term.argument), Lam)
        yield from of_arguments(term.argument) if written_out else defined(term.argument)
        yield from of_arguments(apply(function, term.argument))


def _domain(term: Op) -> list[Term]:
    if term.symbol.domain is None:
        return []
    conditions = conjuncts(term.symbol.at(term.symbol.domain, term.args))
    return [condition for condition in conditions if not Branch().value(normal(condition))]


def _guarded(guard: Term, conditions: Iterable[Term]) -> list[Term]:
    return [implies(guard, condition) for condition in conditions]


def _on(region: Term, function: Term) -> list[Term]:
    x = fresh("x", function.sort.parts[0], region.free | function.free)
    return [forall(x, condition, where=region(x)) for condition in defined(function(x))]


def _wherever(quantifier: Callable[[Term], Term], function: Term) -> Iterator[Term]:
    """The conditions of a function that is used almost surely, in the end or on a range."""
    yield from of_arguments(function)
    if not isinstance(written := reduced(function), Lam):
        yield from defined(written)
        return
    x = written.variable
    for condition in defined(written.body):
        yield quantifier(Lam(x, condition)) if x in condition.free else forall(x, condition)


def _between_ends(low: Term, high: Term, predicate: Term) -> Term:
    x = fresh("x", REAL, low.free | high.free | predicate.free)
    forth, back = (
        forall(x, apply(predicate, x), where=(a <= x) & (x <= b))
        for a, b in ((low, high), (high, low))
    )
    return forth if Branch().value(normal(low <= high)) else forth & implies(high < low, back)


def _along_the_orbit(name: str, step: Term, count: Term, start: Term) -> Iterator[Term]:
    """A recursion uses its step only at the states that it passes through."""
    taken = step.free | count.free | start.free
    n, state = fresh("n", REAL, taken), fresh("state", start.sort, taken)
    for condition in defined(step(n, state) if name == "recurse" else step(state)):
        at_state = substitute(condition, {state: Op(name, step, n, start)})
        yield forall(n, at_state, where=between(n, 0, count - 1))
