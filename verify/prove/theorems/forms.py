"""A bound as a linear form in its terms about vectors, or in their expectations."""

from __future__ import annotations

from itertools import combinations_with_replacement

from verify.kernel.algorithms import LAW, OUTCOME, OUTCOMES
from verify.kernel.normal import normal
from verify.logic.affine import ONE
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply
from verify.logic.terms import Lam, Num, Op, Term, is_op, subterms
from verify.logic.vocabulary.arithmetic import dot, norm
from verify.logic.vocabulary.probability import E
from verify.prove.theorems.algebra import (
    Linear,
    added,
    factored,
    is_heavy,
    linear,
    linear_in,
    nonzero,
    simplified,
    times,
    written,
)
from verify.prove.theorems.elements import as_element
from verify.prove.walks import has


def form_of(term: Term) -> Linear:
    """Without any vector, the parts are elements and sums."""
    return nonzero(_spread(linear(normal(term), is_heavy if is_heavy(term) else _has_state)))


def _has_state(term: Term) -> bool:
    return term.name != "prod" and any(as_element(p) or is_op(p, "sum") for p in subterms(term))


def _spread(form: Linear) -> Linear:
    """With the weights taken out of an expectation, and out of an inner product with a sum."""
    return added((p, times(c, own)) for atom, c in form.items() for p, own in _inside(atom).items())


def _inside(atom: Term) -> Linear:
    if is_op(atom, "E") and atom.args[0] is LAW and atom.sort == REAL:
        parts = _spread(linear_in(OUTCOME, without_mean(atom)))
        return {mean_of(part): weight for part, weight in parts.items()}
    if is_op(atom, "dot") and has(atom, "sum"):
        return linear(atom, is_heavy, expand=True)
    return {atom: ONE}


def mean_of(term: Term) -> Term:
    return normal(E(LAW, Lam(OUTCOME, term)) if OUTCOME in term.free else term)


def without_mean(atom: Term) -> Term:
    return normal(apply(atom.args[1], OUTCOME)) if is_op(atom, "E") else atom


def at_outcome(element: Term) -> Term:
    is_random = element.sort.kind == "Fun" and element.sort.parts[0] == OUTCOMES
    return element(OUTCOME) if is_random else element


def with_squares(form: Linear) -> Linear:
    """With a square completed wherever that leaves fewer terms, as a paper would write it."""
    form = nonzero(form)
    pairs = {atom: pair for atom in form if (pair := _vectors(without_mean(atom)))}
    for square, (u, same) in pairs.items():
        crossed = {a: v if w is u else w for a, (w, v) in pairs.items() if (w is u) != (v is u)}
        if u is not same or not crossed:
            continue
        shares = {v: simplified(form[atom] / (2 * form[square])) for atom, v in crossed.items()}
        rest = {a: c for a, c in form.items() if a is not square and a not in crossed}
        for v, w in combinations_with_replacement(shares, 2):
            atom = next((a for a, pair in pairs.items() if {*pair} == {v, w}), inner_product(v, w))
            share = (1 if v is w else 2) * form[square] * shares[v] * shares[w]
            rest[atom] = rest.get(atom, Num(0)) - share
        whole = linear(u + written(shares, VEC))
        vector = written(dict(sorted(whole.items(), key=lambda p: factored(p[1])[0] < 0)), VEC)
        rest[inner_product(vector, vector)] = form[square]
        divides = any(n < 0 for share in shares.values() for n in factored(share)[1].values())
        if not divides and len(nonzero(rest)) < len(form) - 1:
            return with_squares(rest)
    return form


def _vectors(atom: Term) -> tuple[Term, Term] | None:
    match atom:
        case Op("dot", (u, v)):
            return u, v
        case Op("pow", (Op("norm", (u,)), Num(2))):
            return u, u
    return None


def inner_product(u: Term, v: Term) -> Term:
    return mean_of(norm(u) ** 2 if u is v else dot(u, v))
