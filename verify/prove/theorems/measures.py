"""That a random term is settled by the past, and that it is integrable. The user says neither."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product

from verify.kernel import theorem as kernel
from verify.kernel.algorithms import OUTCOMES
from verify.kernel.certificate import Cases, Clash
from verify.kernel.facts import calculus, logic, measure
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.affine import ONE
from verify.logic.classes import CLASSES
from verify.logic.sorts import REAL, VEC
from verify.logic.substitution import apply, replaced
from verify.logic.terms import App, Lam, Num, Op, Term, Var, is_op, subterms
from verify.logic.vocabulary.arithmetic import ZERO, dot, norm
from verify.logic.vocabulary.functions import convex, lipschitz, smooth
from verify.logic.vocabulary.probability import E, borel, integrable
from verify.prove.rules import by_logic, for_all
from verify.prove.theorems import functions
from verify.prove.theorems.draws import Draw, draw_of, draws_in, is_draw
from verify.prove.theorems.gathering import Gathering
from verify.prove.theorems.scope import Scope, Tactic, lemma
from verify.prove.theorems.unfolding import Unfolding, definition
from verify.prove.walks import is_closed

TWO = Num(2)


def _opened(scope: Scope, function: Term, goal: Term) -> tuple[Var, Term]:
    outcome = scope.fresh("ω", OUTCOMES, goal)
    return outcome, normal(apply(function, outcome))


def _is_known(scope: Scope, goal: Term) -> Theorem | None:
    past, function = goal.args
    w, body = _opened(scope, function, goal)
    if w not in body.free:
        return scope.use("conditioning.known_constant", past, body)
    closed = [part for part in subterms(body) if w in part.free and is_closed(part)]
    elements = [part for part in closed if isinstance(part, App) and part.argument is w]
    part = next(iter([*elements, *(p for p in closed if is_op(p, "sum"))]), None)
    if part is None or (part is body and not is_op(body, "sum")):
        return None
    if part is body:
        j = scope.fresh("j", REAL, body)
        terms = Lam(j, Lam(w, apply(body.args[2], j)))
        return scope.use("conditioning.known_sum", past, *body.args[:2], terms)
    value = scope.fresh("a", part.sort, body)
    rest = Lam(value, Lam(w, replaced(body, {part: value})))
    return scope.use("conditioning.known_through", past, Lam(w, part), rest)


def _is_measurable(scope: Scope, goal: Term) -> Theorem | None:
    return scope.use("conditioning.borel_is_measurable", *goal.args)


def _almost_surely(scope: Scope, goal: Term) -> Theorem | None:
    return scope.use("integrability.surely", *goal.args)


def _is_integrable(scope: Scope, goal: Term) -> Theorem | None:
    law, function, order = goal.args
    if law.sort.parts[0] != OUTCOMES:
        return None
    w, body = _opened(scope, function, goal)
    found = next(filter(None, _Integrable(scope, law, w, order).attempts(body)), None)
    return found and by_logic(goal, found)


class _Integrable:
    def __init__(self, scope: Scope, law: Term, w: Var, order: Term) -> None:
        self.scope, self.law, self.w, self.order = scope, law, w, order

    def _use(self, name: str, *values: Term) -> Theorem | None:
        return self.scope.use(f"integrability.{name}", self.law, *values, self.order)

    def _as(self, same: Theorem, scope: Scope | None = None) -> Theorem | None:
        """The left side of an equation is integrable if the right is."""
        sides = (Lam(self.w, side) for side in same.conclusion.args)
        values, given = (self.law, *sides, self.order), [for_all(same, self.w)]
        return (scope or self.scope).use("conditioning.same_integrable", *values, given=given)

    def attempts(self, body: Term) -> Iterator[Theorem | None]:
        scope, law, w, order = self.scope, self.law, self.w, self.order
        own = Lam(w, body)
        if w not in body.free:
            yield scope.use(measure.constant_is_integrable, law, body, order)
            return
        if isinstance(law, App):
            yield scope.use(
                "conditioning.known_is_integrable", law.function, own, law.argument, order
            )
        for draw in draws_in(scope, w, body):
            if draw.ends:
                terms = draw.family(scope, body)
                values = (draw.value, *draw.ends, Lam(terms.variable, Lam(w, terms.body)), order)
                yield scope.use(measure.piecewise_is_integrable, law, *values)
        if isinstance(body, App) and body.argument is w:
            yield from self._element(body)
        else:
            yield from self._by_parts(body)

    def _by_parts(self, body: Term) -> Iterator[Theorem | None]:
        scope, law, w, use = self.scope, self.law, self.w, self._use
        of, u = partial(Lam, w), scope.fresh("u", VEC, body)
        match body:
            case Op("add" | "sub" as name, (a, b)):
                yield use("of_sum" if name == "add" else "of_difference", of(a), of(b))
            case Op("neg" | "norm" | "abs" as name, (a,)):
                yield use("of_negative" if name == "neg" else "of_norm", of(a))
            case Op("mul", (a, b)) if w not in a.free:
                yield use("of_multiple", a, of(b))
            case Op("mul", (a, b)) if w not in b.free:
                yield use("of_coefficient", of(a), b)
            case Op("mul", (a, b)):
                yield scope.use(measure.product_is_integrable, law, of(a), of(b), self.order)
            case Op("div", (a, b)) if w not in b.free:
                yield use("of_quotient", of(a), b)
            case Op("dot", (a, b)) if w in a.free and w in b.free:
                yield use("of_dot", of(a), of(b))
            case Op("dot", (a, b)):
                yield use("of_coordinate", *((of(a), b) if w in a.free else (of(b), a)))
            case Op("pow", (Op("norm", (a,)), Num() as power)):
                yield use("of_norm_power", of(a), power)
            case Op("pow", (a, Num(2))):
                yield use("of_square", of(a))
            case Op("sum", (low, high, terms)) if w not in (low + high).free:
                j = scope.fresh("j", REAL, body)
                yield use("of_finite_sum", low, high, Lam(j, of(apply(terms, j))))
            case Op("ite", (test, a, b)) if w not in test.free:
                cases = [self._in_the_case(body, *case) for case in ((test, a), (~test, b))]
                if cases[0] and cases[1]:
                    goal = normal(integrable(law, of(body), self.order))
                    yield kernel.certify([cases[0], cases[1]], goal, Cases(test, Clash(), Clash()))
            case Op("E", (App(past, at), inner)) if (
                at is w and w not in inner.free and self.order is ONE and body.sort == REAL
            ):
                yield scope.use("conditioning.tower", law, past, inner, of(body))
            case Op("E", _) if body.sort == VEC:
                if same := scope.converted(body, Unfolding(scope, [body], 0)):
                    yield self._as(same)
            case Op("project" | "prox" as name, (*rest, point)) if all(
                w not in r.free for r in rest
            ):
                rule = "projection" if name == "project" else "prox"
                if short := scope.use(f"operators.{rule}_is_lipschitz", *rest):
                    scope.note(short)
                    yield use("of_lipschitz", of(point), Lam(u, Op(name, *rest, u)), ONE)
            case Op("grad", (f, point)) if w not in f.free:
                if fact := functions.modulus(scope, f, smooth):
                    yield use("of_gradient", of(point), *scope.note(fact).conclusion.args)
            case App(f, point) if w not in f.free and point.sort == VEC:
                yield from self._value(f, point)

    def _in_the_case(self, choice: Term, case: Term, value: Term) -> Theorem | None:
        assumed = kernel.assume(case)
        same = by_logic(choice == value, assumed, lemma(logic.conditional, *choice.args))
        found = self._as(same, self.scope.plus(assumed))
        return found and kernel.discharge(case, found)

    def _value(self, f: Term, point: Term) -> Iterator[Theorem | None]:
        scope, w, at = self.scope, self.w, Lam(self.w, point)
        for name, record in CLASSES.items():
            for fact in functions.declared(scope, f, name) if record.integrability else ():
                yield self._use(record.integrability, at, *scope.note(fact).conclusion.args)
        if f.sort.parts[1] != REAL or self.order is not ONE or not scope.side(convex(f)):
            return
        for bound in self._upper_bounds(f, point):
            values = (self.law, f, at, Lam(w, bound.conclusion.args[1]))
            yield scope.use("conditioning.convex_below", *values, given=[for_all(bound, w)])

    def _upper_bounds(self, f: Term, point: Term) -> Iterator[Theorem]:
        """For a convex function: from a subgradient at the point, or from a known inequality."""
        scope, value = self.scope, f(point)
        yield from scope.bounds(value)
        slopes = [t for t in _about(scope, value) if is_op(t.conclusion, "is_subgradient")]
        written = definition(scope, point) if isinstance(point, App) else None
        near = written.conclusion.args[1] if written else point
        if (
            is_op(near, "prox")
            and near.args[0] is f
            and (own := scope.use(calculus.proximal_point, *near.args))
        ):
            slopes.append(own)
        for slope in slopes:
            g, x, s = slope.conclusion.args
            if g is f and (x is point or x is near):
                plane = scope.use("convexity.above_plane", f, x, s, ZERO, given=[slope])
                facts = [t for t in (plane, written) if t]
                if bound := scope.arithmetic(value <= f(ZERO) + dot(s, x), facts):
                    yield bound

    def _element(self, body: App) -> Iterator[Theorem | None]:
        scope, law, w, own = self.scope, self.law, self.w, body.function
        if self.order is ONE:
            yield scope.use(measure.lower_order, law, own, ONE, TWO)
        if written := definition(scope, body):
            yield self._as(written)
        if written or self.order is not TWO or not scope.side(borel(own)):
            return
        if is_draw(scope, body) and (draw := draw_of(scope, own, w)):
            yield from (moment(scope, law, draw, *bound) for bound in draw.bounds)
        for fact in _lengths(scope, body):
            match fact.conclusion:
                case Op("le", (Op("pow", (Op("norm", (v,)), Num(2))), bound)) if v is body:
                    yield self._dominated(body, bound, fact)
                case Op("le", (Op("pow", (Op("norm", (Op("sub", (v, z)),)), Num(2))), bound)):
                    if v is body:
                        yield self._dominated(body, 2 * bound + 2 * norm(z) ** 2, fact)

    def _dominated(self, vector: Term, size: Term, fact: Theorem) -> Theorem | None:
        below = self.scope.arithmetic(norm(vector) ** 2 <= size, [fact], "squares")
        values = (self.law, Lam(self.w, vector), Lam(self.w, size))
        given = [for_all(below, self.w)] if below else []
        return below and self.scope.use("conditioning.dominated_square", *values, given=given)


def moment(
    scope: Scope, law: Term, draw: Draw, bound: Theorem, centre: Term | None
) -> Theorem | None:
    """That a draw is square-integrable, and the bound on its mean square under this law."""
    rule, about = ("second_moment", []) if centre is None else ("variance", [centre])
    values = (Lam(draw.at, term) for term in (*about, bound.conclusion.args[1]))
    given = [for_all(bound, draw.at)]
    return scope.use(f"conditioning.{rule}", law, draw.past, draw.value, *values, given=given)


def _about(scope: Scope, term: Term) -> list[Theorem]:
    gathering = Gathering(Unfolding(scope, [term], None), lemmas=False)
    gathering.about(term)
    return list(gathering.facts.values())


def _lengths(scope: Scope, vector: Term) -> list[Theorem]:
    """The facts about a vector, with the bounds that it has as a subgradient or as a mean."""
    facts = _about(scope, vector)
    for fact in [fact for fact in facts if is_op(fact.conclusion, "is_subgradient")]:
        f, x, s = fact.conclusion.args
        for bound in functions.declared(scope, f, lipschitz.name):
            short = scope.follow("convexity.subgradient_is_bounded", bound, x, s, given=[fact])
            facts += [short] if short else []
    return [*facts, *bounded_means(scope, facts)]


def bounded_means(scope: Scope, facts: list[Theorem]) -> Iterator[Theorem]:
    """A mean is no longer than the draw is: in the mean square, or surely."""
    bounds = [fact for fact in facts if is_op(fact.conclusion, "le")]
    for fact, other in product(facts, bounds):
        match fact.conclusion:
            case Op("eq", (Op("E", (App() as law, value)) as mean, m)) if mean.sort == VEC:
                left, size = other.conclusion.args
                if is_op(left, "E") and left is normal(E(law, lambda y, g=value: norm(g(y)) ** 2)):
                    short = scope.use("conditioning.mean_is_shorter", law, value)
                elif left is norm(value(law.argument)) ** 2 and law.argument not in size.free:
                    short = scope.use("conditioning.mean_in_ball", law, value, size)
                else:
                    continue
                found = short and scope.arithmetic(norm(m) ** 2 <= size, [short, fact, other])
                yield from filter(None, [found])


TACTICS: dict[str, Tactic] = {
    "known": _is_known,
    "measurable": _is_measurable,
    "almost_surely": _almost_surely,
    "integrable": _is_integrable,
}
