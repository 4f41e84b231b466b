"""The gradient of a function that is written out, in terms of those of the functions it uses."""

from __future__ import annotations

from collections.abc import Iterator

from verify.logic.sorts import VEC
from verify.logic.terms import App, Num, Op, Term, Var, as_term, is_op, subterms
from verify.logic.vocabulary.arithmetic import ZERO, dot, exp, norm
from verify.logic.vocabulary.functions import grad
from verify.refute.formulas import Unsupported


def gradient(body: Term, variable: Var) -> Term:
    """By the chain rule, from the outside in. `body` is a number without binders."""
    weights = {body: as_term(1)}
    for term in reversed(list(subterms(body))):
        if term in weights and term is not variable and variable in term.free:
            for part, weight in _shares(term, weights[term], variable):
                if variable in part.free:
                    weights[part] = weights[part] + weight if part in weights else weight
    return weights.get(variable, ZERO)


def _shares(term: Term, weight: Term, variable: Var) -> Iterator[tuple[Term, Term]]:
    """What a change of each part adds to the body, if a change of `term` adds `weight` times it."""

    def times(factor: Term) -> Term:
        return dot(weight, factor) if weight.sort == factor.sort == VEC else weight * factor

    match term:
        case Op("add" | "sub" as name, (a, b)):
            yield from ((a, weight), (b, weight if name == "add" else -weight))
        case Op("neg", (a,)):
            yield a, -weight
        case Op("mul" | "dot", (a, b)):
            yield from ((a, times(b)), (b, times(a)))
        case Op("div", (a, b)):
            yield from ((a, weight / b), (b, -times(term) / b))
        case Op("pow", (a, b)) if is_op(a, "norm") and b is Num(2):
            yield a.args[0], 2 * weight * a.args[0]
        case Op("pow", (a, b)) if variable not in b.free:
            yield a, weight * b * a ** (b - 1)
        case Op("norm", (a,)):
            yield a, weight / norm(a) * a
        case Op("exp", (a,)):
            yield a, weight * exp(a)
        case Op("log", (a,)):
            yield a, weight / a
        case App(Var() as f, point):
            yield point, weight * grad(f, point)
        case _:
            raise Unsupported(f"the gradient of {term.name}")
