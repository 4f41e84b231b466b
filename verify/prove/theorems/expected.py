"""An expectation, worked out: linearity, what the past settles, and a draw's mean."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from verify.kernel.algorithms import OUTCOMES
from verify.kernel.errors import KernelError
from verify.kernel.facts import measure
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem, generalise
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply
from verify.logic.terms import App, Lam, Op, Term, conjuncts, is_op
from verify.logic.vocabulary.arithmetic import dot
from verify.prove.theorems import batches, noise
from verify.prove.theorems.algebra import linear_in, times, total
from verify.prove.theorems.averaging import Mean
from verify.prove.theorems.draws import draws_in
from verify.prove.theorems.scope import Equations, Scope, Tactic
from verify.prove.walks import outside_binders


def worked_out(scope: Scope, term: Term, equations: Equations) -> Theorem | None:
    """One step towards a combination of what is not random, and of the means of atoms.

    A sum of numbers leaves its expectation, and a drawn vector gives way to its mean.
    """
    law, function = term.args
    if law.sort.parts[0] != OUTCOMES:
        return None
    mean = Mean.of(scope, (law,), term)
    if not mean.varies(body := mean.body(term)):
        return scope.use(measure.normalised, law, body)
    if term.sort == VEC and isinstance(law, App):
        if any(draw.past is law.function for draw in draws_in(mean.inner, mean.at, body)):
            return None  # the draw's own line, which has to stay as it is
        if held := scope.use("conditioning.known_vector", law.function, function, law.argument):
            return held
    if same := mean.inner.converted(body, equations):
        written = Lam(mean.at, same.conclusion.args[1])
        return scope.use("expectation.congruent", *term.args, written, given=[mean.always(same)])
    with suppress(KernelError):
        return _by_linearity(mean, body) or (_by_its_mean(mean, body) if term.sort == VEC else None)
    return None


def _by_linearity(mean: Mean, body: Term) -> Theorem | None:
    def use(name: str, *parts: Term) -> Theorem | None:
        return mean.outer.use(f"expectation.of_{name}", *mean.over, *parts)

    of = partial(Lam, mean.at)
    match body:
        case Op("add" | "sub" as name, (a, b)):
            return use("sum" if name == "add" else "difference", of(a), of(b))
        case Op("neg", (a,)):
            return use("negative", of(a))
        case Op("mul", (a, b)) if not mean.varies(a):
            return use("multiple", a, of(b))
        case Op("div", (a, b)) if not mean.varies(b):
            return use("quotient", of(a), b)
        case Op("sum", (low, high, terms)) if body.sort == REAL:
            j = mean.inner.fresh("j", REAL, body)
            return use("finite_sum", low, high, Lam(j, of(apply(terms, j))))
    return None


def _by_its_mean(mean: Mean, drawn: Term) -> Theorem | None:
    """A vector that acts as another against every fixed vector has the same expectation."""
    c = mean.inner.fresh("c", VEC, drawn)
    if (fact := _along(mean, along := dot(drawn, c))) is None:
        return None
    form = linear_in(c, mean.body(fact.conclusion.args[1]))
    middle = total(times(weight, atom.args[0]) for atom, weight in form.items())
    each = mean.restated(along == dot(middle, c), fact)
    values = (*mean.over, Lam(mean.at, drawn), Lam(mean.at, middle))
    return mean.outer.use("means.same_coordinates", *values, given=[generalise(c, each)])


def _along(mean: Mean, product: Term) -> Theorem | None:
    """The mean of an inner product, with a draw or a coin averaged out."""
    for relation, proof in batches.on_average(mean, [product]).items():
        if relation.args[0] is product:
            return proof()
    for draw in draws_in(mean.inner, mean.at, product):
        if draw.is_coin:
            return noise.picked(mean, draw, product)
    return None


def by_lengths(scope: Scope, goal: Term, close: Tactic) -> Theorem | None:
    """From ‖E v‖ ≤ E‖v‖ and (E‖v‖)² ≤ E‖v‖², and so also from a bound on the mean square."""
    facts: dict[Term, Theorem] = {}
    w = scope.fresh("ω", OUTCOMES, goal)
    for term in (t for t in outside_binders("E", goal) if t.args[0].sort.parts[0] == OUTCOMES):
        if is_op(body := normal(apply(term.args[1], w)), "norm") and (
            fact := scope.use("means.of_length", term.args[0], Lam(w, body.args[0]))
        ):
            facts[term] = fact
    found = scope.arithmetic(goal, facts.values(), "normal") if facts else None
    small, large = goal.args
    if found or small not in facts or not is_op(goal, "le"):
        return found
    square = conjuncts(facts[small].conclusion)[-1].args[1]
    bound = scope.show((large >= 0) & (square <= large**2), close)
    return bound and scope.arithmetic(goal, [facts[small], bound], "normal")
