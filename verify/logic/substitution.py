"""Substitution for variables and for sort variables, without capture."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from verify.logic.errors import SortError
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.terms import App, Lam, Num, Op, Term, Var, is_op, rebuild, subterms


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
    done = dict(values)

    def walk(term: Term) -> Term:
        if term not in done:
            if isinstance(term, Lam) and term.variable in involved:
                bound = fresh(term.variable.name, term.variable.sort, involved | term.free)
                done[term] = Lam(bound, walk(apply(term, bound)))
            else:
                done[term] = rebuild(term, tuple([walk(arg) for arg in term.args]))
        return done[term]

    involved = frozenset[Var]().union(*(part.free for part in (*values, *values.values())))
    return walk(term) if values else term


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
    done: dict[Term, Term] = {}

    def walk(term: Term) -> Term:
        if term not in done:
            done[term] = convert(term)
        return done[term]

    def convert(term: Term) -> Term:
        if isinstance(term, Var):
            return Var(term.name, term.sort.replace(instances))
        if is_op(term, "zero"):
            return Num(0) if instances.get(VEC) == REAL else Op("zero")
        if isinstance(term, Lam) and any(v.name == term.variable.name for v in term.free):
            bound = fresh(term.variable.name, term.variable.sort, term.free)
            return walk(Lam(bound, apply(term, bound)))
        return rebuild(term, tuple([walk(arg) for arg in term.args]))

    return walk(term)


def reduced(term: Term) -> Term:
    """Apply a function that is written out at the head of the term."""
    if isinstance(term, App) and isinstance(function := reduced(term.function), Lam):
        return reduced(apply(function, term.argument))
    return term
