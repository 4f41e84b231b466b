"""Laws, couplings, weights, and contractions of laws."""

from __future__ import annotations

from fractions import Fraction

from verify.kernel import numbers
from verify.kernel.normal import normal
from verify.logic.sorts import REAL, VEC, Fun
from verify.logic.terms import App, Lam, Num, Op, Term, Var, conjuncts, is_op, subterms
from verify.logic.vocabulary.functions import lipschitz
from verify.logic.vocabulary.logic import ite
from verify.logic.vocabulary.probability import mixture, push
from verify.models import measures, scalars
from verify.models.construction import patterns
from verify.models.construction.draft import Draft, Unmet
from verify.models.construction.numbers import limit_of, narrowed, rounded
from verify.models.construction.recipes import Recipe, Request
from verify.models.linear import Bound
from verify.models.scalars import ONE, ZERO
from verify.witness.evaluation import Formula, Law, Table, Value
from verify.witness.evaluation.laws import product

MAX_WEIGHTS = 50


def automatic(request: Request) -> list[Term]:
    """The conditions that every law with finitely many atoms meets."""
    return request.about("moment", "discrete", "integrable", "measurable")


def law(request: Request) -> Recipe | None:
    """Atoms that meet the almost sure conditions, then moved to a given mean and spread."""
    unknown = request.variable
    if unknown.sort.kind != "Dist":
        return None
    atom = Var(f"{unknown.name}[]", unknown.sort.parts[0])
    sure = {
        c: conjuncts(normal(c.args[1](atom)))
        for c in request.about("almost_surely")
        if unknown not in c.args[1].free
    }
    atoms = request.ask(atom, frozenset(part for parts in sure.values() for part in parts))
    served = [c for c, parts in sure.items() if set(parts) <= set(atoms.serves)]
    centred = _mean(request)
    spreads = _spreads(request) if atom.sort in (REAL, VEC) and not sure else {}

    def make(draft: Draft) -> Value:
        made = measures.finite_law(draft.tape, lambda: atoms.make(draft))
        if not centred and not spreads:
            return made
        centre = draft.value(centred[1]) if centred else measures.mean(made)
        if not spreads:
            return measures.affine_image(made, ONE, centre)
        factor = _stretch(draft, unknown, made, centre, *next(iter(spreads.values())))
        return measures.affine_image(made, factor, centre)

    return Recipe(make, [*automatic(request), *served, *(centred or ())[:1], *list(spreads)[:1]])


def _mean(request: Request) -> tuple[Term, Term] | None:
    """The condition that fixes the mean, and the mean."""
    unknown = request.variable
    if unknown.sort.parts[0] not in (REAL, VEC):
        return None
    x = Var("x", unknown.sort.parts[0])
    for mean in (Op("mean", unknown), normal(Op("E", unknown, Lam(x, x)))):
        for condition in request.conditions:
            bound = patterns.bound_through(condition, unknown, mean)
            if bound and bound.relation == "eq":
                return condition, normal(bound.edge)
    return None


def _spreads(request: Request) -> dict[Term, tuple[Term, Bound]]:
    """Bounds on a second moment or its root, each with the term that it bounds."""
    found = {}
    for condition in request.conditions:
        for term in subterms(condition, under_binders=False):
            root = term.args[0] if is_op(term, "pow") and term.args[1] is Num(2) else term
            second = is_op(term, "E") and term.sort == REAL and _is_square(term.args[1])
            if second or is_op(root, "sigma", "deviation"):
                bound = patterns.bound_through(condition, request.variable, term)
                if bound and root.args[0] is request.variable:
                    found[condition] = (term, bound)
    return found


def _is_square(function: Term) -> bool:
    match function:
        case Lam(_, Op("pow", (_, Num(2)))):
            return True
        case Lam(_, Op("dot" | "mul", (first, second))):
            return first is second
    return False


def _stretch(
    draft: Draft, unknown: Var, made: Law, centre: Value, term: Term, bound: Bound
) -> Value:
    """The factor that brings the term into its bound. Its square is affine in a second moment."""
    power = 2 if is_op(term, "sigma", "deviation") else 1

    def moment(factor: Fraction) -> Value:
        with draft.letting(unknown, measures.affine_image(made, factor, centre)):
            return numbers.power(draft.value(term), Fraction(power))

    least, unit = moment(ZERO), moment(ONE)
    allowed = narrowed(draft, [limit_of(bound)], numbers.sqrt(least) if power == 2 else least)[0]
    if numbers.is_zero(unit - least):
        return ONE
    factor = numbers.sqrt((scalars.real_in(draft.tape, allowed) ** power - least) / (unit - least))
    return factor if bound.relation == "eq" else rounded(factor, -1 if allowed.high else 1)


def coupling(request: Request) -> Recipe | None:
    unknown = request.variable
    own = request.about("coupling")
    if not own or any(unknown in marginal.free for marginal in own[0].args[1:]):
        return None
    orders = [term.args[0] for term in subterms(*request.conditions) if is_op(term, "W")]
    known = frozenset[Var]().union(*(c.free for c in request.conditions)) - {unknown}
    orders = [order for order in orders if order.free <= known]

    def make(draft: Draft) -> Value:
        tape, (first, second) = draft.tape, map(draft.value, own[0].args[1:])
        kind = tape.pick(("best", "best", "corner", "independent", "nearly best"))
        if kind == "corner":
            return measures.corner_coupling(measures.shuffled(tape, first), second)
        if kind == "independent":
            return product(first, second)
        order = draft.value(orders[0]) if orders else Fraction(tape.pick((1, 2)))
        best = measures.best_coupling(first, second, order)
        if kind == "best":
            return best
        stray = tape.pick((Fraction(1, 2), Fraction(1, 10), Fraction(1, 1000)))
        return measures.mixture([(best, 1 - stray), (product(first, second), stray)])

    return Recipe(make, [own[0], *automatic(request)])


def weights(request: Request) -> Recipe | None:
    own = request.about("weights", at=1)
    if not own:
        return None
    count = own[0].args[0]

    def make(draft: Draft) -> Value:
        size = draft.value(count)
        if type(size) is not Fraction or not 1 <= size <= MAX_WEIGHTS:
            raise Unmet
        masses = measures.weights(draft.tape, int(size), with_zeros=True)
        return Table(tuple((Fraction(i), mass) for i, mass in enumerate(masses, 1)), ZERO)

    return Recipe(make, own[:1], hints=[Op("integer", count), normal(count >= 1)])


def contraction_of_laws(request: Request) -> Recipe | None:
    """A map of laws: a push-forward, or one that forgets its argument with some probability."""
    unknown = request.variable
    source, target = unknown.sort.parts
    if source.kind != "Dist" or target.kind != "Dist":
        return None
    rates = {c: rate for c in request.conditions if (rate := _contraction(c, unknown))}
    phi, limit = Var(f"{unknown.name}.map", Fun(*source.parts, *target.parts)), Var("rate", REAL)
    maps = request.ask(phi, frozenset([lipschitz(phi, limit)] if rates else []))
    fixed = request.ask(Var(f"{unknown.name}.law", target), frozenset())
    D, rest, kept = Var("D", source), Var("rest", target), Var("kept", REAL)
    pushing = Lam(D, push(D, phi))

    def make(draft: Draft) -> Value:
        order, rate = map(draft.value, next(iter(rates.values()))) if rates else (ONE, ONE)
        for condition in rates:
            if is_op(condition, "forall"):  # no evaluation covers all laws
                draft.vouch(condition)
        if source == target and draft.tape.one_in(2):
            share = min(rounded(numbers.power(rate, order), -1), ONE)
            mixed = mixture(
                2, lambda i: ite(i == 1, kept, 1 - kept), lambda i: ite(i == 1, D, rest)
            )
            return Formula(Lam(D, mixed), {kept: share, rest: fixed.make(draft)})
        with draft.letting(limit, rounded(rate, -1)):
            return Formula(pushing, {phi: maps.make(draft)})

    return Recipe(make, list(rates)[:1])


def _contraction(condition: Term, operator: Var) -> tuple[Term, Term] | None:
    """The order and the rate in W(order, p(X), p(Y)) ≤ rate·W(order, X, Y), perhaps under ∀."""
    match patterns.inside(condition):
        case Op("le", (Op("W", (order, App(f, X), App(g, Y))), Op("mul", (rate, before)))):
            fixed = (order.free | rate.free) <= condition.free - {operator}
            if f is g is operator and before is Op("W", order, X, Y) and fixed:
                return order, rate
    return None
