"""Functions that are written out, and matrices: their classes and gradients, from their parts."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

from verify.kernel import theorem as kernel
from verify.kernel.facts import calculus
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.affine import ONE
from verify.logic.classes import CLASSES, FunctionClass
from verify.logic.sorts import REAL, VEC, Fun
from verify.logic.substitution import apply, replaced
from verify.logic.symbols import Symbol
from verify.logic.terms import App, Lam, Num, Op, Term, Var, conjuncts, is_op, rebuild
from verify.logic.vocabulary.arithmetic import ZERO
from verify.logic.vocabulary.functions import (
    convex,
    differentiable,
    grad,
    lipschitz,
    strongly_convex,
)
from verify.logic.vocabulary.operators import adjoint
from verify.prove.classes import outright
from verify.prove.rules import by_logic, for_all, show_each
from verify.prove.theorems.algebra import linear_in, simplified
from verify.prove.theorems.rules import Rule
from verify.prove.theorems.scope import Scope
from verify.prove.walks import flattened, remembered

# The classes that pass from the parts of a function to the whole, with a constant.
CLOSED = [record for record in CLASSES.values() if record.closure[0]]

Parts: TypeAlias = Callable[[Term], Theorem | None]


def declared(scope: Scope, subject: Term, *names: str) -> Iterator[Theorem]:
    """What is assumed of a function or an operator, with one of these symbols."""

    def about(rule: Rule) -> Term | None:
        return rule.conclusion.args[0] if is_op(rule.conclusion, *names) else None

    yield from (t for f, t in scope.facts.items() if is_op(f, *names) and f.args[0] is subject)
    yield from (t for t in scope.instances(about, subject) if t.conclusion.args[0] is subject)


def transpose(scope: Scope, matrix: Term) -> Theorem | None:
    """`adjoint(matrix, …)`, if the operator is a matrix."""
    for fact in declared(scope, matrix, "symmetric", "adjoint"):
        if fact.conclusion.name == "adjoint":
            return fact
        return scope.note(by_logic(adjoint(matrix, matrix), fact, kernel.unfold(fact.conclusion)))
    for formula in tuple(scope.facts):
        if is_op(formula, "adjoint") and formula.args[1] is matrix:
            found = scope.use("operators.transposed", *formula.args)
            return found and scope.note(found)
    return None


def linearity(scope: Scope, matrix: Term, point: Term) -> Theorem | None:
    """The matrix at a sum or a multiple, as the sum or multiple of its values."""
    if not is_op(point, "add", "sub", "neg", "mul", "div", "zero"):
        return None
    if (turned := transpose(scope, matrix)) is None:
        return None
    parts: tuple[Term, ...] = (Num(0), point, Num(0), point)  # the point is a·u + b·v
    match point:
        case Op("add" | "sub" as name, (u, v)):
            parts = (ONE, u, Num(1 if name == "add" else -1), v)
        case Op("neg", (u,)):
            parts = (Num(-1), u, Num(0), u)
        case Op("mul", (a, u)) | Op("div", (u, a)):
            parts = (a if point.name == "mul" else 1 / a, u, Num(0), u)
    value = rebuild(point, tuple(matrix(arg) if arg.sort == VEC else arg for arg in point.args))
    found = scope.follow("operators.linear", turned, *parts, point)
    return found and scope.arithmetic(matrix(point) == value, [found])


def _by_parts(
    scope: Scope, function: Term, rule: Callable[[Var, Term, Parts], Theorem | None], *terms: Term
) -> Theorem | None:
    """`rule` gets the variable, the body at it, and a way to ask the same about a part of that."""
    if function.sort != Fun(VEC, REAL):  # the lemmas are about no other
        return None
    w = scope.fresh("w", VEC, function, *terms)

    def is_inner(part: Term) -> bool:
        return part.sort == REAL and w in part.free and is_op(part, "add", "sub")

    of: Parts = remembered(lambda part: rule(w, part, of), is_inner)
    return of(normal(apply(function, w)))


def modulus(scope: Scope, function: Term, symbol: Symbol) -> Theorem | None:
    """That the function is in one of the `CLOSED` classes, with whatever constant is found."""
    return _by_parts(scope, function, partial(_modulus, scope, CLASSES[symbol.name]))


def _modulus(scope: Scope, record: FunctionClass, w: Var, body: Term, of: Parts) -> Theorem | None:
    function, (kind, defining) = normal(Lam(w, body)), record.closure
    if found := next(declared(scope, function, record.symbol.name), None):
        return found
    if record.is_convex and (plain := next(declared(scope, function, convex.name), None)):
        return scope.follow("closure.of_convex", plain)
    match body:
        case _ if not isinstance(function, Lam):
            return None
        case Op("add", (a, b)) if (first := of(a)) and (second := of(b)):
            return scope.follow(
                f"closure.{kind}_sum", first, *second.conclusion.args, given=[second]
            )
        case Op("mul" | "div", _) if multiple := _as_a_multiple(body, w):
            found = of(multiple[0])
            return found and scope.follow(f"closure.{kind}_multiple", found, multiple[1], function)
        case Op("sum", _) if w in body.free:
            return _of_a_total(scope, body, w, record)
    # By the definition. A multiple of the squared norm gives the constant.
    constant = simplified(2 * linear_in(w, body, expand=True).get(Op("dot", w, w), Num(0)))
    return scope.use(f"closure.{defining}", function, constant)


def _as_a_multiple(body: Term, w: Var) -> tuple[Term, Term] | None:
    """The one factor that has the variable, and the others."""
    own = [factor for factor in flattened(body, "mul", "div") if w in factor.free]
    if len(own) != 1:
        return None
    hole = Var("the factor", REAL)
    form = linear_in(hole, replaced(body, {own[0]: hole}))
    return (own[0], form[hole]) if hole in form else None


def _of_a_total(scope: Scope, total: Term, w: Var, record: FunctionClass) -> Theorem | None:
    low, high, terms = total.args
    inner, j, inside = scope.at_an_index(*total.args)
    each = modulus(inner, member := normal(Lam(w, apply(terms, j))), record.symbol)
    if each is None or j in (constant := each.conclusion.args[1]).free:
        return None
    given = [for_all(each, j, inside)]
    for sign in outright(each):
        always = for_all(by_logic(constant >= 0, sign), j, inside)
        given += filter(None, [scope.arithmetic(constant >= 0, [kernel.specialise(always, low)])])
    return scope.use(
        f"closure.{record.closure[0]}_total", low, high, Lam(j, member), constant, given=given
    )


def gradient(scope: Scope, function: Term, x: Term) -> Theorem | None:
    """`differentiable(function)` and `grad(function, x) == …`, by the rules of calculus."""
    return _by_parts(scope, function, partial(_gradient, scope, x), x)


def equation_in(theorem: Theorem) -> Theorem:
    """Of the two parts that `gradient` gives."""
    return by_logic(conjuncts(theorem.conclusion)[-1], theorem)


def _gradient(scope: Scope, x: Term, w: Var, body: Term, of: Parts) -> Theorem | None:
    function = normal(Lam(w, body))
    slope = grad(function, x)
    if not isinstance(function, Lam):
        exists = scope.side(differentiable(function))
        return exists and by_logic(exists.conclusion & (slope == slope), exists)
    if is_op(body, "sum") and w in body.free:
        low, high, terms = body.args
        j = scope.fresh("j", REAL, body)
        return scope.use("gradients.term_by_term", low, high, Lam(j, Lam(w, apply(terms, j))), x)
    rules, parts = _one_rule(scope, body, w, x)
    if not rules or (inner := show_each(parts, of)) is None:
        return None
    if (proved := show_each(rules, lambda rule: scope.use(*rule, given=inner))) is None:
        return None
    equations = [equation_in(theorem) for theorem in (proved[-1], *map(scope.note, inner))]
    own, *slopes = (equation.conclusion for equation in equations)
    value = replaced(own.args[1], {each.args[0]: each.args[1] for each in slopes})
    same = scope.arithmetic(slope == value, equations)
    return same and by_logic(differentiable(function) & same.conclusion, *proved, same)


def _one_rule(
    scope: Scope, body: Term, w: Var, x: Term
) -> tuple[list[tuple[Any, ...]], list[Term]]:
    """The lemmas for the outermost operation, and the parts that they need."""

    def pair(name: str, exists: str, *values: Term) -> list[tuple[Any, ...]]:
        return [
            (f"gradients.{exists}_is_differentiable", *values),
            (f"gradients.of_{name}", *values, x),
        ]

    match body:
        case _ if w not in body.free:
            return pair("constant", "constant", body), []
        case Op("add", (a, b)):
            return [(calculus.sum_rule, Lam(w, a), Lam(w, b), x)], [a, b]
        case Op("sub", (a, b)):
            return pair("difference", "difference", Lam(w, a), Lam(w, b)), [a, b]
        case Op("neg", (a,)):
            return pair("negative", "negative", Lam(w, a)), [a]
        case Op("mul", (a, b)) if w not in a.free:
            return [(calculus.scale_rule, a, Lam(w, b), x)], [b]
        case Op("div", (a, b)) if w not in b.free:
            return pair("quotient", "quotient", Lam(w, a), b), [a]
        case Op("dot", (a, b)) if (a is w and w not in b.free) or (b is w and w not in a.free):
            return pair("linear" if a is w else "mirrored", "linear", b if a is w else a), []
        case Op("dot", (a, App(matrix, b))) if a is b is w and transpose(scope, matrix):
            for fact in declared(scope, matrix, "eigenvalues"):
                return [("operators.quadratic_form", *fact.conclusion.args, x)], []
        case Op("pow", (Op("norm", (v,)), Num(2))) if v is w:
            return pair("square", "square"), []
        case Op("pow", (Op("norm", (Op("sub", (v, z)),)), Num(2))) if w not in z.free:
            if v is w:
                return pair("squared_distance", "squared_distance", z), []
            if isinstance(v, App) and v.argument is w and (turned := transpose(scope, v.function)):
                for fact in declared(scope, v.function, lipschitz.name):
                    values = (*turned.conclusion.args, fact.conclusion.args[1], z, x)
                    return [("operators.squared_residual", *values)], []
    return [], []


def membership(scope: Scope, goal: Term) -> Theorem | None:
    """Being `convex`, `differentiable` or in a `CLOSED` class, from what implies it."""
    function = goal.args[0]
    if is_op(goal, differentiable.name):
        stronger = (
            name for name, record in CLASSES.items() if record.has_gradient and record.outright
        )
        for fact in declared(scope, function, *stronger):
            return by_logic(goal, *outright(fact))
        found = gradient(scope, function, ZERO) if isinstance(function, Lam) else None
        return found and by_logic(goal, found)
    if is_op(goal, convex.name):
        own = modulus(scope, function, strongly_convex)
        return own and by_logic(goal, *outright(own))
    own = modulus(scope, function, CLASSES[goal.name].symbol)
    return own and scope.arithmetic(goal, [own])


def in_lowest_terms(scope: Scope, fact: Theorem) -> Theorem:
    """A class with its constant simplified: `(1/n)*(n*L)` is L."""
    constant = fact.conclusion.args[1]
    simple = simplified(constant)
    same = None if simple is constant else scope.identity(constant == simple)
    return scope.rewritten(fact, {constant: same}.get)
