"""A named function that a term has written out, by its name again."""

from __future__ import annotations

from collections.abc import Iterable

from verify.kernel.normal import normal
from verify.logic.terms import Lam, Num, Op, Term, Var, rebuild, subterms
from verify.notation.printing import parameters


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
        variables, body = parameters(function)
        pattern = normal(body)
        # A body without a binder is short, and so easily met by chance.
        if pattern.name != part.name or not any(isinstance(p, Lam) for p in subterms(pattern)):
            continue
        values = _fitted(pattern, normal(part), set(variables))
        if values and len(values) == len(variables):
            call = function(*(values[variable] for variable in variables))
            if normal(call) is normal(part):
                return call
    return None


def _fitted(pattern: Term, term: Term, variables: set[Var]) -> dict[Var, Term] | None:
    """The values of the variables that make the pattern the term."""
    values: dict[Var, Term] = {}
    pending, seen = [(pattern, term)], set[tuple[Term, Term]]()
    while pending:
        if (pair := pending.pop()) in seen:
            continue
        seen.add(pair)
        match pair:
            case Var() as variable, part if variable in variables:
                if variable.sort != part.sort or values.setdefault(variable, part) is not part:
                    return None
            case Op("sub", (rest, Num(shift))), Num(value):
                pending.append((rest, Num(value + shift)))
            case own, part if own.free.isdisjoint(variables):
                if own is not part:
                    return None
            case own, part if type(own) is type(part) and own.name == part.name:
                pending += zip(own.args, part.args, strict=False)
            case _:
                return None
    return values
