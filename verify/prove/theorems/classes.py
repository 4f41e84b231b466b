"""What operators, matrices, sets and defined functions say about the points of one step."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations, permutations, product

from verify.kernel import theorem as kernel
from verify.kernel.facts import calculus
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.logic.classes import CLASSES
from verify.logic.sorts import BOOL, VEC, Fun
from verify.logic.substitution import apply
from verify.logic.terms import Lam, Num, Op, Term, Var, is_op, subterms
from verify.logic.vocabulary.functions import convex, lipschitz, smooth
from verify.logic.vocabulary.operators import OPERATOR
from verify.prove import interpolation
from verify.prove.rules import chosen, detach, meaning
from verify.prove.theorems import functions
from verify.prove.theorems.algebra import is_heavy, linear
from verify.prove.theorems.elements import is_plain
from verify.prove.theorems.gathering import Gathering
from verify.prove.theorems.scope import Scope
from verify.prove.walks import has, is_closed, points_of

MONOTONE = ("monotone", "strongly_monotone", "cocoercive")


def extend(gathering: Gathering, *, few: bool = True) -> None:
    """Add what `interpolation` needs in order to treat these as it does declared functions."""
    sources = (_composites, _defined_functions, _sets, _diameters, _subgradients)
    for source in (*sources, partial(_operators, few=few), _between_points, of_numbers):
        gathering.add(*source(gathering))


def _closed(gathering: Gathering) -> list[Term]:
    return [term for term in gathering.terms if is_closed(term)]


def _defined_functions(gathering: Gathering) -> Iterator[Theorem | None]:
    scope, terms = gathering.scope, _closed(gathering)
    uses = [
        t for t in terms if is_op(t, "grad", "prox", "minimises", "minimises_on", "is_subgradient")
    ]
    for function in dict.fromkeys(t.args[0] for t in uses if isinstance(t.args[0], Lam)):
        own = [use for use in uses if use.args[0] is function]
        is_mean = has(function, "sum")
        if is_mean or any(is_op(use, "prox", "is_subgradient", "minimises_on") for use in own):
            yield from _classes(scope, function)
        for use in (use for use in own if is_op(use, "grad", "minimises")):
            slope = None if is_mean else functions.gradient(scope, *use.args)
            yield slope and scope.note(slope)
            if use.name == "minimises" and (slope or is_mean):
                yield scope.use(calculus.fermat, *use.args)


def _classes(scope: Scope, function: Term) -> Iterator[Theorem | None]:
    for record in functions.CLOSED:
        if fact := functions.modulus(scope, function, record.symbol):
            fact = functions.in_lowest_terms(scope, fact)
            is_flat = record.is_convex and fact.conclusion.args[1] is Num(0)
            yield scope.side(convex(function)) if is_flat else fact


def _composites(gathering: Gathering) -> Iterator[Theorem | None]:
    """These come first, since they bring in the gradient of the smooth part."""
    scope = gathering.scope
    for use in [term for term in _closed(gathering) if is_op(term, "minimises")]:
        function = use.args[0]
        if isinstance(function, Lam) and use.args[1].sort == VEC and not has(function, "sum"):
            yield None if functions.gradient(scope, *use.args) else _composite(scope, *use.args)


def _composite(scope: Scope, function: Term, best: Term) -> Theorem | None:
    w = scope.fresh("w", VEC, function)
    if is_op(body := normal(apply(function, w)), "add"):
        f, h = (normal(Lam(w, part)) for part in body.args)
        if fact := functions.modulus(scope, f, smooth):
            return scope.follow("operators.composite_optimality", fact, h, best)
    return None


def _members(gathering: Gathering, region: Term, *others: Term) -> dict[Term, Theorem]:
    """The points that are known to lie in a set, among its own and those of the other functions."""
    terms = _closed(gathering)
    named = interpolation.named_projections(gathering.facts.values())
    twice = {p for p, same in named.items() if region(same.conclusion.args[1]) in gathering.facts}
    projected = [term for term in terms if is_op(term, "project") and term not in twice]
    points = [*projected, *(x for f in (*others, region) for x in points_of(f, terms))]
    return {x: inside for x in points if (inside := gathering.scope.side(region(x)))}


def _sets(gathering: Gathering) -> Iterator[Theorem | None]:
    scope = gathering.scope
    for fact in [f for f in gathering.facts if is_op(f, "minimises_on")]:
        f, region, best = fact.args
        yield scope.use("operators.minimiser_is_inside", *fact.args)
        classes = [h for h in gathering.facts if is_op(h, *CLASSES) and h.args[0] is f]
        # With these, the slope at the minimiser says more than a value at a further point would.
        by_slope = {smooth.name, convex.name} <= {each.name for each in classes}
        valued = set(points_of(f, _closed(gathering)))
        parts = [g for g in f.free if g.sort == f.sort] if isinstance(f, Lam) else []
        for x in (x for x in _members(gathering, region, f, *parts) if x is not best):
            if x in valued or not by_slope:
                yield scope.use("operators.least_on", *fact.args, x)
            for each in classes:
                if rule := CLASSES[each.name].on_a_set:
                    yield scope.follow(f"operators.{rule}", gathering.facts[each], region, best, x)


def _diameters(gathering: Gathering) -> Iterator[Theorem]:
    for region in [term for term in _closed(gathering) if term.sort == Fun(VEC, BOOL)]:
        for fact in functions.declared(gathering.scope, region, "diameter"):
            inside = _members(gathering, region)
            sign, always = meaning(fact)
            yield sign
            for x, y in combinations(inside, 2):
                yield detach(kernel.specialise(always, x, y), inside[x], inside[y])


def _subgradients(gathering: Gathering) -> Iterator[Theorem | None]:
    """A line about all subgradients also speaks of the points at which only a value is used."""
    scope, terms = gathering.scope, _closed(gathering)
    guards = (guard for rule in scope.rules for guard in rule.guards)
    ranged = (g.args[0] for g in guards if is_op(g, "is_subgradient") and type(g.args[2]) is Var)
    for f in [f for f in dict.fromkeys(ranged) if f in gathering.terms]:
        known = (t for s, t in gathering.facts.items() if is_op(s, "is_subgradient"))
        covered = {scope.note(t).conclusion.args[1] for t in known if t.conclusion.args[0] is f}
        for x in (x for x in points_of(f, terms) if x not in covered):
            if some := scope.use(calculus.subgradient_exists, f, x):
                yield scope.note(chosen(some))


def _operators(gathering: Gathering, *, few: bool) -> Iterator[Theorem | None]:
    scope, terms = gathering.scope, _closed(gathering)
    for operator in [term for term in terms if term.sort == OPERATOR]:
        points = points_of(operator, terms)
        if turned := functions.transpose(scope, operator):
            others = points_of(turned.conclusion.args[1], terms)
            yield from _matrix(gathering, turned, points, others, few=few)
            continue
        for fact in functions.declared(scope, operator, lipschitz.name, *MONOTONE):
            pairs = [*combinations(points, 2)]
            if fact.conclusion.name == lipschitz.name:
                yield scope.follow("convexity.lipschitz_constant", fact)
                yield from (scope.follow("operators.lipschitz_squared", fact, *at) for at in pairs)
                continue
            for part in meaning(fact):
                is_general = is_op(part.conclusion, "forall")
                yield from (kernel.specialise(part, *at) for at in pairs) if is_general else [part]


def _matrix(
    gathering: Gathering, turned: Theorem, points: list[Term], others: list[Term], *, few: bool
) -> Iterator[Theorem | None]:
    """Its bounds hold at every vector. Those at its points and their differences mostly suffice.

    With two matrices that is a lot, and `few` takes only the differences of like points.
    """
    scope, (matrix, other) = gathering.scope, turned.conclusion.args
    kinds = ("eigenvalues", lipschitz.name)
    matrices = {
        f.args[0]
        for f in gathering.facts
        if is_op(f, *kinds) and functions.transpose(scope, f.args[0])
    }
    vectors = [*points, *(x - y for x, y in combinations(points, 2))]
    if few and len(matrices) > 1 and (alike := _differences(points)):
        vectors, points, others = alike, alike, _differences(others)
    pairs = combinations(points, 2) if matrix is other else ((x, y) for x in points for y in others)
    for x, y in pairs if matrix.digest <= other.digest else ():
        yield scope.follow("operators.across", turned, x, y)
    for fact in functions.declared(scope, matrix, "eigenvalues"):
        for x in vectors:
            yield scope.follow("operators.spectrum", fact, x, given=[turned])
            yield scope.follow("operators.rayleigh", fact, x)
    for own, partner, rule in ((matrix, other, "bounded"), (other, matrix, "transpose_is_bounded")):
        for fact in functions.declared(scope, own, lipschitz.name):
            for x in vectors:
                values = (own, partner, fact.conclusion.args[1], x)
                yield scope.use(f"operators.{rule}", *values, given=[fact, turned])


def _differences(points: list[Term]) -> list[Term]:
    """Of two points that are images under one matrix, or under none."""

    def maps(point: Term) -> list[int]:
        return [part.digest for part in subterms(point) if part.sort == OPERATOR]

    return [x - y for x, y in combinations(points, 2) if maps(x) == maps(y)]


def _between_points(gathering: Gathering) -> Iterator[Theorem | None]:
    for formula, fact in gathering.facts.items():
        if is_op(formula, *CLASSES) and (rule := CLASSES[formula.name].between):
            for x, y in permutations(points_of(formula.args[0], _closed(gathering)), 2):
                yield gathering.scope.follow(f"operators.{rule}", fact, x, y)


def of_numbers(gathering: Gathering) -> Iterator[Theorem | None]:
    """What the squares need to know of logarithms, roots and the like."""
    scope, logs = gathering.scope, [term for term in _closed(gathering) if is_op(term, "log")]
    for a, b in permutations(logs, 2):
        if scope.side((a.args[0] > 0) & (b.args[0] > 0)):
            tangent = a - b <= (a.args[0] - b.args[0]) / b.args[0]
            yield scope.arithmetic(tangent, effort="normal")
    for formula, fact in tuple(gathering.facts.items()):
        match formula:
            case Op("le", (Op("least", _) as least, length)) if least**2 in gathering.terms:
                sign = gathering.facts.get(normal(least >= 0))
                yield sign and scope.arithmetic(least**2 <= length**2, [fact, sign], "normal")
    for term in _closed(gathering):
        if is_op(term, "exp"):
            yield scope.arithmetic(1 + term.args[0] <= term, effort="normal")
        if is_op(term, "sqrt") and is_plain(term) and scope.side(term.args[0] > 0):
            yield scope.side((term > 0) & (term**2 == term.args[0]))
        for part in term.args if is_op(term, "min", "max") else ():
            yield scope.arithmetic(part <= term if term.name == "max" else term <= part)


def of_lengths(gathering: Gathering, goal: Term) -> Iterator[Theorem | None]:
    """Cauchy and Schwarz, for a length in the bound and each vector that is known to be short."""
    if not is_op(goal, "le") or any(is_op(a, "norm") for a in linear(goal.args[0], is_heavy)):
        return
    lengths = [atom for atom in linear(goal.args[1], is_heavy) if is_op(atom, "norm")]
    bounds = [
        (formula.args[0].args[0], formula.args[1], fact)
        for formula, fact in gathering.facts.items()
        if is_op(formula, "le") and is_op(formula.args[0], "norm") and is_plain(formula.args[1])
    ]
    for length, (v, bound, fact) in product(lengths, bounds):
        for sign in (1, -1):
            wanted = sign * Op("dot", length.args[0], v) <= bound * length
            yield gathering.scope.arithmetic(wanted, [fact], "normal")
