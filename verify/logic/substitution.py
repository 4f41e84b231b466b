"""Substitution for variables and for sort variables, without capture."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from verify.logic.errors import SortError
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.terms import App, Lam, Num, Term, Var, is_op, rebuild, subterms


def fresh(name: str, sort: Sort, avoid: Iterable[Var]) -> Var:
    """A variable called `name`, primed until no variable in `avoid` has its name."""
    taken = {variable.name for variable in avoid}
    while name in taken:
        name += "'"
    return Var(name, sort)


def substitute(term: Term, values: Mapping[Var, Term]) -> Term:
    """Replace free variables, all at once."""
    if any(variable.sort != value.sort for variable, value in values.items()):
        raise SortError("a variable can only be replaced by a term of its own sort")
    done: dict[Term, Term] = {variable: values[variable] for variable in values}

    def is_settled(part: Term) -> bool:
        return part in done or part.free.isdisjoint(values)

    for part in subterms(term, under_binders=False, skip=is_settled):
        if isinstance(part, Lam):
            done[part] = _under_binder(part, values)
        else:
            done[part] = rebuild(part, tuple([done.get(arg, arg) for arg in part.args]))
    return done.get(term, term)


def _under_binder(term: Lam, values: Mapping[Var, Term]) -> Term:
    inner = {variable: value for variable, value in values.items() if variable in term.free}
    incoming = frozenset[Var]().union(*(value.free for value in inner.values()))
    bound = term.variable
    if bound in incoming:
        bound = inner[term.variable] = fresh(bound.name, bound.sort, incoming | term.free)
    return Lam(bound, substitute(term.body, inner))


def replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace whole subterms, outermost first, except where a binder has one of their variables."""
    if not values:
        return term
    done = dict(values)
    involved = frozenset[Var]().union(*(part.free for part in (*values, *values.values())))

    def captures(part: Term) -> bool:
        return isinstance(part, Lam) and part.variable in involved

    for part in subterms(term, skip=done.__contains__, into=lambda part: not captures(part)):
        if isinstance(part, Lam) and captures(part):
            done[part] = replaced(_renamed(part, involved | part.free), values)
        else:
            done[part] = rebuild(part, tuple([done[arg] for arg in part.args]))
    return done[term]


def _renamed(function: Lam, avoid: Iterable[Var]) -> Lam:
    bound = fresh(function.variable.name, function.variable.sort, avoid)
    return Lam(bound, apply(function, bound))


def apply(function: Term, argument: Term) -> Term:
    """`function(argument)`, with one step of β-reduction if the function is written out."""
    if isinstance(function, Lam):
        return substitute(function.body, {function.variable: argument})
    return App(function, argument)


def sort_variables(term: Term) -> frozenset[Sort]:
    sorts = {part.sort for part in subterms(term)}
    return frozenset[Sort]().union(*(sort.variables() for sort in sorts))


def substitute_sorts(term: Term, instances: Mapping[Sort, Sort]) -> Term:
    """Replace sort variables. Bound variables that would merge with others are renamed."""
    for variable, instance in instances.items():
        if not variable.admits(instance):
            raise SortError(f"{variable} cannot stand for {instance}")
    if all(variable == instance for variable, instance in instances.items()):
        return term

    def would_merge(part: Term) -> bool:
        return isinstance(part, Lam) and any(v.name == part.variable.name for v in part.free)

    done: dict[Term, Term] = {}
    for part in subterms(term, into=lambda part: not would_merge(part)):
        if isinstance(part, Var):
            done[part] = Var(part.name, part.sort.replace(instances))
        elif is_op(part, "zero"):
            done[part] = Num(0) if instances.get(VEC) == REAL else part
        elif isinstance(part, Lam) and would_merge(part):
            done[part] = substitute_sorts(_renamed(part, part.free), instances)
        else:
            done[part] = rebuild(part, tuple([done[arg] for arg in part.args]))
    return done[term]


def reduced(term: Term) -> Term:
    """Apply a function that is written out at the head of the term."""
    if isinstance(term, App) and isinstance(function := reduced(term.function), Lam):
        return reduced(apply(function, term.argument))
    return term
