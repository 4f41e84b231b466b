"""What holds on average: that a draw acts as its mean, and how far it strays from it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from verify.kernel.facts import measure
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.sorts import REAL, VEC, Fun
from verify.logic.substitution import apply
from verify.logic.terms import App, Lam, Term, is_op, subterms
from verify.logic.vocabulary.analysis import summation
from verify.logic.vocabulary.arithmetic import between, dot, norm
from verify.logic.vocabulary.probability import known
from verify.prove.theorems import functions, measures
from verify.prove.theorems.algebra import linear, simplified, times
from verify.prove.theorems.averaging import Mean, OnAverage, needed
from verify.prove.theorems.draws import Draw, draws_in
from verify.prove.theorems.scope import Scope
from verify.prove.walks import ARITHMETIC, is_closed, leaves, outside_binders


def vector_atoms(formulas: Sequence[Term]) -> list[Term]:
    """The vectors whose inner products the formulas are about."""
    names = (*ARITHMETIC, "le", "lt", "eq", "pow", "dot", "norm")
    ends = leaves(lambda part: part.sort != VEC and is_op(part, *names), *formulas)
    return sorted({atom for end in ends if end.sort == VEC for atom in linear(end)}, key=hash)


def centre(scope: Scope, low: Term, high: Term, terms: Term) -> tuple[Term, list[Theorem]]:
    """The mean of a family of vectors: the gradient of a defined function, where it is one."""
    whole, count = normal(summation(low, high, terms)), high - low + 1
    points = [p.args[1] for p in subterms(terms) if is_op(p, "grad") and is_closed(p.args[1])]
    stated = (*scope.facts, *(rule.conclusion for rule in scope.rules), scope.shared.conclusion)
    for f in (part for part in subterms(*stated) if isinstance(part, Lam)) if points else ():
        is_defined = f.sort == Fun(VEC, REAL) and not any(v.name[0] in "#?" for v in f.free)
        if is_defined and (slope := functions.gradient(scope, f, points[0])):
            gradient, value = (equation := functions.equation_in(slope)).conclusion.args
            if (form := linear(value)).keys() == {whole}:
                return times(simplified(1 / (form[whole] * count)), gradient), [equation]
    return normal(whole / count), []


def _dot_of_mean(scope: Scope, low: Term, high: Term, terms: Term, y: Term) -> Theorem:
    """The mean of ⟨termsⱼ, y⟩ is ⟨centre, y⟩."""
    middle, facts = centre(scope, low, high, terms)
    rule = needed(scope.use("means.range_dot", low, high, terms, y))
    return needed(scope.arithmetic(rule.conclusion.args[0] == dot(middle, y), [rule, *facts]))


def over_a_range(mean: Mean, formulas: Sequence[Term]) -> OnAverage:
    low, high = mean.over
    found: OnAverage = {}
    atoms = vector_atoms(formulas)
    varying = {u: normal(Lam(mean.at, u)) for u in atoms if mean.varies(u)}
    for total in (a for a in atoms if is_op(a, "sum") and not mean.varies(a)):
        if mean.is_own(total):
            varying.setdefault(normal(apply(total.args[2], mean.at)), total.args[2])
    for u, terms in varying.items():
        middle = centre(mean.outer, low, high, terms)[0]
        is_used = set(vector_atoms([middle])) <= set(atoms)
        for y in (y for y in atoms if not mean.varies(y)) if is_used else ():
            found[normal(dot(u, y) == dot(middle, y))] = partial(
                _dot_of_mean, mean.outer, low, high, terms, y
            )
    return found


def picked(mean: Mean, draw: Draw, body: Term, simpler: Theorem | None = None) -> Theorem | None:
    """`E(body) == E(…)`, with an index or a coin averaged out. `simpler` rewrites the result."""
    w, family, inner = mean.at, draw.family(mean.inner, body), draw.averaged(mean.inner, body)
    if simpler:
        goal = inner.conclusion.args[0] == simpler.conclusion.args[1]
        inner = needed(mean.inner.arithmetic(goal, [inner, simpler]))
    terms, result = Lam(family.variable, Lam(w, family.body)), Lam(w, inner.conclusion.args[1])
    values = (*mean.over, draw.past, draw.value, *(draw.ends or ()), terms, result)
    return mean.outer.use("conditioning.picked", *values, given=[mean.always(inner)])


def of_sums(mean: Mean, formulas: Sequence[Term]) -> OnAverage:
    """A sum over the range of an index that is drawn is so many times the term at that index."""
    found: OnAverage = {}
    sums = [total for total in outside_binders("sum", *formulas) if total.sort == REAL]
    for draw, total in product(draws_in(mean.inner, mean.at, *formulas), sums):
        low, high, terms = total.args
        if draw.ends and low is draw.ends[0] and high is draw.ends[1]:
            term = normal(apply(terms, draw.value(mean.at)))
            found[normal(term == total / (high - low + 1))] = partial(picked, mean, draw, term)
    return found


def of_draws(mean: Mean, formulas: Sequence[Term]) -> OnAverage:
    scope, w = mean.outer, mean.at
    found: OnAverage = {}
    atoms = vector_atoms(formulas)
    acting = [(u, *own) for u in atoms if mean.varies(u) for own in means_of(mean, u)]
    others = vector_atoms([*formulas, *(middle for _, _, middle in acting)])
    for u, past, middle in acting:
        for y in others:
            if y is not u and scope.side(known(past, Lam(w, y))):
                found[normal(dot(u, y) == dot(middle, y))] = partial(unbiased, mean, u, y)
    for draw in draws_in(mean.inner, w, *atoms):
        for bound, about in draw.bounds:
            g = draw.value(w)
            spread = norm(g if about is None else g - about) ** 2 <= bound.conclusion.args[1]
            found[normal(spread)] = partial(
                measures.moment, scope, mean.over[0], draw, bound, about
            )
    return found | _of_expected_vectors(mean, others) | of_conditional_means(mean, formulas)


def _of_expected_vectors(mean: Mean, atoms: Sequence[Term]) -> OnAverage:
    """Against a vector that is not random, any other acts as its expectation."""
    found: OnAverage = {}
    fixed = [atom for atom in atoms if not mean.varies(atom)]
    for m, y in product((a for a in fixed if is_op(a, "E") and a.args[0] is mean.over[0]), fixed):
        acts = normal(dot(apply(m.args[1], mean.at), y) == dot(m, y))
        found[acts] = partial(_along, mean, acts, m, y)
    return found


def _along(mean: Mean, acts: Term, expected: Term, y: Term) -> Theorem:
    return mean.restated(acts, mean.outer.use(measure.coordinate, *expected.args, y))


def of_conditional_means(mean: Mean, formulas: Sequence[Term]) -> OnAverage:
    w, use = mean.at, partial(mean.outer.use, "conditioning.tower", *mean.over)
    found: OnAverage = {}
    for term in outside_binders("E", *formulas):
        law, inner = term.args
        if isinstance(law, App) and law.argument is w and term.sort == REAL and w not in inner.free:
            found[normal(apply(inner, w) == term)] = partial(use, law.function, inner, Lam(w, term))
    return found


def means_of(mean: Mean, u: Term) -> Iterator[tuple[Term, Term]]:
    """For a drawn vector, or one that a drawn index picks: the past, and its mean given that."""
    for draw in draws_in(mean.inner, mean.at, u):
        if draw.mean and u is draw.value(mean.at):
            yield draw.past, draw.mean.conclusion.args[1]
        elif draw.ends and (terms := _family(mean, draw, u)) is not None:
            yield draw.past, centre(mean.inner, *draw.ends, terms)[0]


def _family(mean: Mean, draw: Draw, u: Term) -> Term | None:
    """The vector for each value of a uniform index, if the past settles those."""
    if draw.is_coin or not draw.ends:
        return None
    terms = draw.family(mean.inner, u)
    inside = mean.inner.assuming(between(terms.variable, *draw.ends))
    return normal(terms) if inside.side(known(draw.past, Lam(mean.at, terms.body))) else None


def unbiased(mean: Mean, u: Term, y: Term) -> Theorem | None:
    """`E⟨u, y⟩ == E⟨its mean, y⟩`."""
    w = mean.at
    for draw in draws_in(mean.inner, w, u):
        if draw.mean and u is draw.value(w):
            values = (draw.past, draw.value, Lam(w, draw.mean.conclusion.args[1]), Lam(w, y))
            return mean.outer.use(
                "conditioning.unbiased", *mean.over, *values, given=[mean.always(draw.mean)]
            )
        if draw.ends and (terms := _family(mean, draw, u)) is not None:
            return picked(mean, draw, dot(u, y), _dot_of_mean(mean.inner, *draw.ends, terms, y))
    return None
