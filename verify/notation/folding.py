"""A named function that a term has written out, by its name again."""

from __future__ import annotations

from collections.abc import Iterable

from verify.kernel.normal import normal
from verify.logic.terms import Lam, Num, Op, Term, Var, rebuild, subterms


def folded(term: Term, named: Iterable[Term]) -> Term:
    """Each instance of the body of a named function becomes that function at its arguments."""
    functions = [f for f in named if isinstance(f, Lam)]
    done: dict[Term, Term] = {}
    for part in subterms(term, skip=frozenset(functions).__contains__):
        call = _as_call(part, functions) if isinstance(part, Op) else None
        inner = tuple(done.get(arg, arg) for arg in part.args)
        done[part] = rebuild(part, inner) if call is None else call
    return done.get(term, term)


def _as_call(part: Term, functions: Iterable[Lam]) -> Term | None:
    for function in functions:
        parameters, body = [function.variable], function.body
        while isinstance(body, Lam):
            parameters.append(body.variable)
            body = body.body
        pattern, values = normal(body), dict[Var, Term]()
        # A body without a binder is short, and so easily met by chance.
        if pattern.name != part.name or not any(isinstance(p, Lam) for p in subterms(pattern)):
            continue
        if _fits(pattern, normal(part), parameters, values) and len(values) == len(parameters):
            call = function(*(values[parameter] for parameter in parameters))
            if normal(call) is normal(part):
                return call
    return None


def _fits(pattern: Term, term: Term, parameters: list[Var], values: dict[Var, Term]) -> bool:
    if isinstance(pattern, Var) and any(pattern is parameter for parameter in parameters):
        return pattern.sort == term.sort and values.setdefault(pattern, term) is term
    match pattern, term:
        case Op("sub", (rest, Num(shift))), Num(value):
            return _fits(rest, Num(value + shift), parameters, values)
    if pattern.free.isdisjoint(parameters):
        return pattern is term
    alike = type(pattern) is type(term) and pattern.name == term.name
    pairs = zip(pattern.args, term.args, strict=False)
    return alike and all(_fits(p, t, parameters, values) for p, t in pairs)
