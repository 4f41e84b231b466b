"""Where a term is defined. The logic is total, so claims carry these conditions explicitly."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from verify.kernel.branch import Branch
from verify.kernel.normal import normal
from verify.logic.sorts import REAL
from verify.logic.substitution import apply, fresh, reduced, substitute
from verify.logic.terms import App, Lam, Op, Term, conjuncts, rebuild
from verify.logic.vocabulary.arithmetic import between
from verify.logic.vocabulary.logic import all_of, forall, implies


def holds(formula: Term) -> Term:
    """The formula is defined and true. A premise is like an assumption: undefined, it fails."""
    match formula:
        case App(function, _) if isinstance(reduced(function), Lam):
            return all_of(*of_arguments(formula), holds(reduced(formula)))
        case Op("and" | "implies", parts):
            return rebuild(formula, tuple([holds(part) for part in parts]))
        case Op("forall" | "exists" as quantifier, (Lam(variable, body),)):
            return Op(quantifier, Lam(variable, holds(body)))
    return all_of(*defined(formula), formula)


def defined(term: Term) -> tuple[Term, ...]:
    """The conditions under which a term is defined, inner ones first."""
    if "defined" not in term.memo:
        term.memo["defined"] = tuple(dict.fromkeys(_conditions(term)))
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
            yield from (*defined(premise), *_guarded(premise, defined(conclusion)))
        case Op("ite", (test, then, otherwise)):
            yield from (*defined(test), *_guarded(test, defined(then)))
            yield from _guarded(~test, defined(otherwise))
        case Op("recurse" | "iterate", (step, count, start)):
            yield from (*defined(count), *defined(start), *_domain(term))
            yield from _along_the_orbit(term.name, step, count, start)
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


def _along_the_orbit(name: str, step: Term, count: Term, start: Term) -> Iterator[Term]:
    """A recursion uses its step only at the states that it passes through."""
    taken = step.free | count.free | start.free
    n, state = fresh("n", REAL, taken), fresh("state", start.sort, taken)
    for condition in defined(step(n, state) if name == "recurse" else step(state)):
        at_state = substitute(condition, {state: Op(name, step, n, start)})
        yield forall(n, at_state, where=between(n, 0, count - 1))
