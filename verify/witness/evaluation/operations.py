"""The value of a term, from the values of its parts.

The logic is total, and so is this: a result is the term's value in every model that extends the
witness. Definedness is not decided here, but by evaluating the conditions of `kernel.definedness`.
A symbol without an entry here is evaluated through its definition.
"""

from __future__ import annotations

from collections.abc import Callable

from verify.kernel import numbers
from verify.kernel.errors import Imprecise, Tie, Undecided
from verify.kernel.numbers import ONE, ZERO, at_most, less
from verify.logic.sorts import BOOL, VEC
from verify.logic.substitution import fresh
from verify.logic.terms import App, Lam, Num, Op, Term
from verify.witness.evaluation import (
    classes,
    forms,
    integrals,
    laws,
    points,
    profiles,
    quantifiers,
    recurrences,
    sequences,
)
from verify.witness.evaluation.interpolation import Polytope
from verify.witness.evaluation.scopes import Closure, Lookup, Scope, unfolded
from verify.witness.evaluation.truth import attempt, every, some
from verify.witness.evaluation.values import Pair, Value


def _limit_if_any(sequence: Value) -> Value | None:
    try:
        return recurrences.limit(sequence)
    except Undecided:
        return sequences.limit(sequence)


def _limit(sequence: Value) -> Value:
    if (found := _limit_if_any(sequence)) is None:
        raise Undecided("the sequence has no limit")
    return found


# Symbols that need only the values of all their arguments.
FUNCTIONS: dict[str, Callable[..., Value]] = {
    "true": lambda: True,
    "false": lambda: False,
    "not": lambda p: not p,
    "pair": Pair,
    "fst": lambda z: z.first,
    "snd": lambda z: z.second,
    "le": at_most,
    "lt": less,
    "ge": lambda a, b: at_most(b, a),
    "gt": lambda a, b: less(b, a),
    "integer": forms.is_integer,
    "add": points.plus,
    "sub": points.minus,
    "neg": lambda v: points.times(-ONE, v),
    "mul": points.times,
    "div": lambda v, a: points.times(numbers.reciprocal(a), v),
    "abs": profiles.absolute,
    "min": profiles.minimum,
    "max": profiles.maximum,
    "ceil": numbers.ceil,
    "sqrt": lambda a: profiles.power(a, numbers.HALF),
    "exp": profiles.EXP,
    "log": profiles.log,
    "dot": lambda u, v: points.square(u) if u is v else points.dot(u, v),
    "norm": points.norm,
    "dist": points.distance,
    "huber": profiles.huber,
    "squared_hinge": lambda t: profiles.HALF_SQUARE(ONE - t),
    "logistic": lambda t: profiles.SOFTPLUS(-t),
    "recurse": sequences.recurse,
    "lim": _limit,
    "converges": lambda a: _limit_if_any(a) is not None,
    "tends": lambda a, to: (found := _limit_if_any(a)) is not None and points.equal(found, to),
    "lim_left": sequences.limit_from_left,
    "tends_left": lambda a, at, to: points.equal(sequences.limit_from_left(a, at), to),
    "integrable_on": integrals.integrable_on,
    "integral": integrals.integral,
    "convex": lambda f: classes.shape(f).convex(ZERO),
    "strongly_convex": classes.strongly_convex,
    "smooth": classes.smooth,
    "lipschitz": classes.lipschitz,
    "holder": classes.holder,
    "differentiable": lambda f: classes.shape(f).differentiable,
    "grad": lambda f, x: classes.shape(f).gradient(x),
    "is_subgradient": lambda f, x, g: classes.shape(f).is_subgradient(x, g),
    "minimises": classes.minimises,
    "minimises_on": classes.minimises_on,
    "prox": classes.prox,
    "convex_set": lambda region: classes.convex_set(region) is not None,
    "closed": lambda region: classes.convex_set(region) is not None,
    "project": lambda region, x: classes.convex_set(region).project(x),
    "discrete": lambda law: True,
    "measurable": lambda law, f: True,
    "integrable": lambda law, f, order: less(ZERO, order),
    "moment": lambda law, order: less(ZERO, order),
    "E": laws.expectation,
    "dirac": laws.dirac,
    "bind": laws.bind,
    "push": laws.push,
    "product": laws.product,
    "finite": laws.finite,
}
# Symbols that also need to know the sort that their first argument ranges over.
BINDERS: dict[str, Callable[..., Value]] = {
    "forall": quantifiers.forall,
    "exists": quantifiers.exists,
    "choose": quantifiers.choose,
    "sup": quantifiers.sup,
    "has_sup": quantifiers.has_sup,
    "bounded": quantifiers.bounded,
    "complete": quantifiers.complete,
}
# Where the analysis of a formula fails, enumeration or a probe may yet decide the definition.
RETRIED = frozenset(
    ("convex", "strongly_convex", "lipschitz", "holder", "is_subgradient", "minimises")
) | {"convex_set", "has_sup"}
# For these the analysis has looked at better points than blind probes would.
PROBED = frozenset(("convex", "strongly_convex", "lipschitz"))


def compute(scope: Scope, term: Term) -> Value:
    try:
        if isinstance(term, Op):
            function = FUNCTIONS.get(term.name)
            if function is not None:
                return function(*map(scope.value, term.args))
            return _special(scope, term)
        if isinstance(term, App):
            applied = scope.value(term.function)
            if isinstance(applied, Lookup) and not applied.entries:  # whatever the argument is
                return applied.default
            return applied(scope.value(term.argument))
    except Undecided as doubt:
        if isinstance(term, Op) and term.name in RETRIED:
            return _retry(scope, term, doubt)
        if isinstance(doubt, Tie) and not _keeps_ties(term):
            raise Imprecise(*doubt.args) from None
        raise
    if isinstance(term, Num):
        return term.value
    if isinstance(term, Lam):
        return Closure(term, scope)
    raise Undecided(f"{term.name} has no value")


def _retry(scope: Scope, term: Op, doubt: Undecided) -> Value:
    try:
        if term.name in PROBED and attempt(classes.shape, scope.value(term.args[0])) is not None:
            raise doubt
        return scope.value(unfolded(term))
    except Imprecise:
        raise
    except Undecided:
        raise (Imprecise if isinstance(doubt, Imprecise) else Undecided)(*doubt.args) from None


def _keeps_ties(term: Term) -> bool:
    """Whether a tie inside the term, if it is an equality, makes the term true."""
    negates = term.name in ("not", "ite") or (term.name == "eq" and term.args[0].sort == BOOL)
    return term.sort == BOOL and not negates


def _special(scope: Scope, term: Op) -> Value:
    value, args = scope.value, term.args
    match term.name:
        case "pow":
            return _power(scope, *args)
        case "and":
            return every(value, args)
        case "or":
            return some(value, args)
        case "implies":
            return some(value, _as_disjunction(term))
        case "eq":
            return _equal(scope, *args)
        case "ite":
            return value(args[1] if value(args[0]) else args[2])
        case "zero":
            return scope.world.origin(VEC)
        case "sum":
            return sequences.summation(scope.world.origin(term.sort), *map(value, args))
        case "W":
            scope.world.effort.spend(laws.routes(*map(value, args)))
            return laws.wasserstein(*map(value, args))
        case "diameter" if isinstance(region := value(args[0]), Polytope):
            return region.is_within(value(args[1]))
        case "almost_surely" if attempt(value, unfolded(term)) is None:
            if attempt(value, Op("forall", args[1])):  # whatever the law is
                return True
        case name if name in BINDERS:
            return BINDERS[name](scope, args[0].sort.parts[0], *map(value, args))
    return value(unfolded(term))


def _as_disjunction(implication: Term) -> tuple[Term, Term]:
    if "negated premise" not in implication.memo:
        implication.memo["negated premise"] = ~implication.args[0]
    return implication.memo["negated premise"], implication.args[1]


def _equal(scope: Scope, left: Term, right: Term) -> bool:
    if left is right:
        return True
    if left.sort.kind == "Fun":
        x = fresh("x", left.sort.parts[0], left.free | right.free)
        return bool(scope.value(Op("forall", Lam(x, left(x) == right(x)))))
    return points.equal(scope.value(left), scope.value(right))


def _power(scope: Scope, base: Term, exponent: Term) -> Value:
    """The square of a root skips the root, and so stays exact."""
    order = scope.value(exponent)
    if order == 2:
        match base:
            case Op("norm" | "abs", (v,)):
                return points.square(scope.value(v))
            case Op("sqrt", (a,)) if attempt(at_most, ZERO, scope.value(a)):
                return scope.value(a)
    return profiles.power(scope.value(base), order)
