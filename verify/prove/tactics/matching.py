"""Matching patterns against normal terms. A wrong match costs time, never soundness.

Variables and sort variables whose names start with "?" are the holes of a pattern. A hole applied
to bound variables stands for any term in them, so `λx. ?a * ?f(x)` fits `λw. 2 * norm(w)`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from verify.kernel.normal import normal
from verify.logic.programs import spine
from verify.logic.sorts import VEC, Sort
from verify.logic.substitution import apply, replaced, substitute, substitute_sorts
from verify.logic.terms import Lam, Op, Term, Var, subterms


def is_hole(term: Term) -> bool:
    return isinstance(term, Var) and term.name.startswith("?")


def holes(term: Term) -> frozenset[str]:
    return frozenset(variable.name for variable in term.free if is_hole(variable))


@dataclass(frozen=True, eq=False)
class Binding:
    values: dict[str, Term] = field(default_factory=dict)
    sorts: dict[Sort, Sort] = field(default_factory=lambda: {VEC: VEC})

    def fill(self, pattern: Term) -> Term:
        """The pattern with what is known put in."""
        chosen = {sort: to for sort, to in self.sorts.items() if sort.name.startswith("?")}
        if not chosen and holes(pattern).isdisjoint(self.values):
            return pattern
        pattern = substitute_sorts(pattern, chosen)
        known = {v: self.values[v.name] for v in pattern.free if v.name in self.values}
        return normal(substitute(pattern, known))


def match(pattern: Term, term: Term, binding: Binding) -> Binding | None:
    if isinstance(pattern, Op) and pattern.name != term.name:
        return None
    result = Binding(dict(binding.values), dict(binding.sorts))
    pending: list[tuple[Term, Term]] = [(pattern, term)]
    # ?f(?x) or ?f(2 * x) has many solutions, so it waits until the rest has had its say.
    postponed: list[tuple[Term, Term]] = []
    opened = 0
    while pending or postponed:
        last_resort = not pending
        pattern, term = pending.pop() if pending else postponed.pop(0)
        if not _fit_sorts(pattern.sort, term.sort, result.sorts):
            return None
        head, arguments = spine(pattern)
        if is_hole(head) and head.name in result.values:
            pattern = result.fill(pattern)
            head, arguments = spine(pattern)
        if pattern is term:
            continue
        if is_hole(head) and _distinct_locals(arguments):
            value = _abstracted(term, arguments, result.sorts)
            if value is None or not _fit_sorts(head.sort, value.sort, result.sorts):
                return None
            result.values[head.name] = value
        elif is_hole(head) and not last_resort:
            postponed.append((pattern, term))
        elif is_hole(head) and (value := _around(term, arguments, result)) is not None:
            if not _fit_sorts(head.sort, value.sort, result.sorts):
                return None
            result.values[head.name] = value
        elif isinstance(pattern, Lam):
            opened += 1
            name, domain = f"!{opened}", term.sort.parts[0]
            body = apply(pattern, Var(name, pattern.variable.sort))
            pending.append((body, apply(term, Var(name, domain))))
        elif type(pattern) is not type(term) or pattern.name != term.name:
            return None
        elif len(pattern.args) == len(term.args):
            pending += reversed(list(zip(pattern.args, term.args, strict=True)))
        else:
            return None
    return result


def _fit_sorts(pattern: Sort, actual: Sort, sorts: dict[Sort, Sort]) -> bool:
    if pattern.name.startswith("?"):
        return pattern.match(actual, sorts)
    return (pattern.kind, pattern.name) == (actual.kind, actual.name) and all(
        _fit_sorts(mine, theirs, sorts)
        for mine, theirs in zip(pattern.parts, actual.parts, strict=True)
    )


def _is_local(term: Term) -> bool:
    return isinstance(term, Var) and term.name.startswith("!")


def _distinct_locals(arguments: Sequence[Term]) -> bool:
    return all(map(_is_local, arguments)) and len(set(arguments)) == len(arguments)


def _abstracted(term: Term, locals_: Sequence[Term], sorts: dict[Sort, Sort]) -> Term | None:
    for local in reversed(locals_):
        term = Lam(Var(local.name, local.sort.replace(sorts)), term)
    return None if any(map(_is_local, term.free)) else normal(term)


def _around(term: Term, arguments: Sequence[Term], binding: Binding) -> Term | None:
    """The function that gives `term` from a known argument, such as fst(z), wherever it stands."""
    argument = binding.fill(arguments[0])
    if len(arguments) > 1 or holes(argument) or argument not in set(subterms(term)):
        return None
    gap = Var("!gap", argument.sort)
    return _abstracted(replaced(term, {argument: gap}), [gap], {})
