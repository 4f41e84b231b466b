"""Stand-ins for what the searches cannot vary: operators, minimisers of sums, and `for all`.

Each gives a plainer claim whose witnesses are candidates for the real one, which the kernel checks.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product

from verify.kernel.definedness import defined
from verify.kernel.obligation import choices
from verify.logic.claims import Claim
from verify.logic.classes import CLASSES, for_instances
from verify.logic.errors import InputError
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.substitution import apply, substitute
from verify.logic.terms import App, Lam, Num, Op, Term, Var, conjuncts, is_op, rebuild, subterms
from verify.logic.vocabulary.arithmetic import ZERO, dot, maximum, norm
from verify.logic.vocabulary.functions import CHOICES, argmin, project
from verify.logic.vocabulary.logic import TRUE, all_of
from verify.logic.vocabulary.operators import OPERATOR
from verify.models.functions import W
from verify.refute.formulas import Unsupported, summands as terms_of
from verify.refute.gradients import gradient
from verify.refute.problem import FUNCTION, SET
from verify.witness.evaluation.values import Formula, Witness
from verify.witness.steps import decided

MAX_INSTANCES = 36  # of one `for all`
MAX_BLOCKS = 12  # each needs a dimension of its own
FAR = 10**6
_SAMPLES = [
    Num(n) / d for n, d in ((0, 1), (1, 1), (1, 2), (1, 4), (1, 10), (2, 1), (-1, 1), (100, 1))
]


@dataclass(frozen=True, eq=False)
class Candidate:
    """`formulas` stand for variables of the real claim, and `images` for its choices."""

    claim: Claim
    real: Claim
    formulas: Mapping[Var, Term]
    images: Mapping[Var, Var]
    least: Sequence[Term] = ()  # the minimisers, as formulas in the stand-ins
    balls: Sequence[tuple[Term, Term]] = ()  # the centre and radius of each set's stand-in

    @property
    def has_ball(self) -> bool:
        """A projection on a ball is no polynomial, so the solvers would only lose time."""
        return bool(self.balls)

    def witness(self, found: Witness) -> Witness:
        values = {v: found.values[v] for v in self.real.variables if v not in self.formulas}
        for variable, formula in self.formulas.items():
            values[variable] = Formula(formula, {v: found.values[v] for v in formula.free})
        values |= {v: found.values[w] for v, w in self.images.items() if w in found.values}
        return Witness(values, found.dimension)


def candidates(claim: Claim) -> list[Candidate]:
    """The plainest first. A claim that needs no stand-in is its own only candidate."""
    parts = list(subterms(*claim.assumptions, claim.conclusion))
    operators = [v for v in claim.variables if v.sort == OPERATOR]
    summed = [
        part.args[0] for part in parts if _needs_curvature(part) and type(part.args[0]) is Lam
    ]
    summands = [
        v for v in claim.variables if v.sort == FUNCTION and any(v in f.free for f in summed)
    ]
    is_plain = not any(is_op(p, "forall", "checked", "argmin_on") for p in parts)
    is_plain &= not any(_is_trivial(part) or for_instances(part) is not part for part in parts)
    is_other = any(v.sort not in (REAL, VEC, FUNCTION, SET, OPERATOR) for v in claim.variables)
    if is_other or (is_plain and not operators and not summed):
        same = {variable: variable for variable in choices(claim).values()}
        return [Candidate(claim, claim, {}, same)]
    is_sum = not any(is_op(part, "mul", "div") for part in subterms(*summed))
    ways = [(summands, kept, False) for kept in (None, *summands[: 2 * is_sum])]
    # An equation between gradients is linear in the tilt of a quadratic, and so can be solved.
    equations = [part for part in parts if is_op(part, "eq") and part.args[0] is not part.args[1]]
    implicit = dict.fromkeys(p.args[0] for p in subterms(*equations) if is_op(p, "grad"))
    own = [f for f in implicit if isinstance(f, Var) and not summands]
    ways += [([f], None, flat) for flat in (True, False) for f in own]
    found = []
    for (plain, kept, flat), turning in product(ways, (False, True) if operators else (False,)):
        with suppress(Unsupported, InputError):
            found.append(_Relaxation(claim, plain, kept, flat, turning).candidate())
    return found


class _Relaxation:
    """The `summands` become round quadratics, or `flat`. Or one is `kept`, and the others vanish.

    An operator is a multiple of the identity and a shift, and if `turning`, also a rotation.
    """

    def __init__(
        self, claim: Claim, summands: list[Var], kept: Var | None, flat: bool, turning: bool
    ) -> None:
        self._claim, self._kept, self._done = claim, kept, dict[Term, Term]()
        self._unknowns: list[Var] = []
        self._conditions: list[Term] = []
        self._formulas: dict[Var, Term] = {}
        # Of each stand-in: its least and greatest eigenvalue, and the square of its rotation.
        self._spectra: dict[Term, tuple[Term, Term, Term]] = {}
        for f in (f for f in summands if f is not kept):
            if kept is not None:
                self._stand_in(f, Num(0), (Num(0), Num(0), Num(0)))
            else:
                a = Num(0) if flat else self._new(f, "curvature", REAL)
                centre = self._new(f, "tilt", VEC)
                self._stand_in(f, a / 2 * norm(W) ** 2 + dot(centre, W), (a, a, Num(0)))
        self._facts = facts = conjuncts(all_of(*claim.assumptions))
        ranged = subterms(*(part for part in facts if is_op(part, "forall")))
        self._balls: dict[Term, tuple[Term, Term]] = {
            v: self._ball(v) for v in ranged if isinstance(v, Var) and v.sort == SET
        }
        turned = {part.args[1]: part.args[0] for part in facts if is_op(part, "adjoint")}
        self._blocks: set[Term] = set()
        for blocks in filter(None, map(_partition, facts)):
            self._split(blocks, turning)
        for variable in claim.variables:
            if variable.sort == OPERATOR and variable not in {*turned, *self._blocks}:
                is_symmetric = any(part is Op("symmetric", variable) for part in facts)
                other = next((b for b, a in turned.items() if a is variable), None)
                self._operator(variable, other, is_symmetric, turning)

    def _new(self, owner: Term, role: str, sort: Sort) -> Var:
        self._unknowns.append(Var(f"{owner.name} {role}.{role}", sort))
        return self._unknowns[-1]

    def _ball(self, region: Var) -> tuple[Term, Term]:
        """The kernel decides a `for all` over a set only if that is bounded."""
        centre, radius = self._new(region, "centre", VEC), self._new(region, "radius", REAL)
        self._formulas[region] = Lam(W, norm(W - centre) ** 2 <= radius**2)
        self._conditions.append(radius > 0)
        return centre, radius

    def _stand_in(self, variable: Term, body: Term, spectrum: tuple[Term, Term, Term]) -> None:
        self._formulas[Var(variable.name, variable.sort)] = Lam(W, body)
        self._spectra[variable] = spectrum

    def _split(self, blocks: list[Term], turning: bool) -> None:
        """The first block has what the others leave. They are empty, or if `turning`, lines."""
        rest: Term = W
        axes: list[Term] = []
        for block in blocks[1:]:
            axis: Term = self._new(block, "axis", VEC) if turning else ZERO
            for other in axes if turning else ():
                axis -= dot(axis, other) / norm(other) ** 2 * other
            axes.append(axis)
            part = dot(W, axis) / norm(axis) ** 2 * axis if turning else 0 * W
            self._conditions += [norm(axis) ** 2 > 0] if turning else []
            self._stand_in(block, part, (Num(0), Num(int(turning)), Num(0)))
            rest -= part
        self._stand_in(blocks[0], rest, (Num(int(not turning)), Num(1), Num(0)))
        self._blocks.update(blocks)

    def _operator(self, own: Var, other: Term | None, is_symmetric: bool, turning: bool) -> None:
        a = self._new(own, "a", REAL)
        rest = ZERO
        spectrum: tuple[Term, Term, Term] = (a, a, Num(0))
        if turning:
            p = self._new(own, "p", VEC)
            if is_symmetric:
                rest, spectrum = dot(W, p) * p, (a, a + norm(p) ** 2, Num(0))
            else:
                q = self._new(own, "q", VEC)
                area = norm(p) ** 2 * norm(q) ** 2 - dot(p, q) ** 2
                rest, spectrum = dot(W, p) * q - dot(W, q) * p, (a, a, area)
        body = a * W + rest if turning else a * W
        if other is not None:
            self._stand_in(other, a * W - rest if turning else body, spectrum)
        elif not is_symmetric:
            body += self._new(own, "shift", VEC)
        self._stand_in(own, body, spectrum)

    def candidate(self) -> Candidate:
        claim = self._claim
        is_missing = any(is_op(part, "checked") for part in subterms(claim.conclusion))
        conclusion = Num(1) <= 0 if is_missing else self._plain(claim.conclusion)
        assumed = [self._plain(part) for part in self._facts if not is_op(part, "forall")]
        points = [*_points(conclusion, *assumed)][::-1]
        ranging = (part for part in self._facts if is_op(part, "forall"))
        for part in (part for part in ranging if not (part.free and part.free <= self._blocks)):
            assumed += map(self._plain, islice(self._instances(part, points), MAX_INSTANCES))
        assumed = [formula for formula in assumed if formula.free.isdisjoint(self._formulas)]
        images = {v: self._plain(term) for term, v in choices(claim).items()}
        own = [variable for variable in claim.variables if variable not in self._formulas]
        relaxed = Claim(
            (*own, *self._unknowns), (*assumed, *dict.fromkeys(self._conditions)), conclusion
        )
        named: dict[Term, Var] = {**{v: v for v in self._unknowns}, **choices(relaxed)}
        kept = {v: named[image] for v, image in images.items() if image in named}
        least = [images[v] for term, v in choices(claim).items() if term.name == "argmin"]
        return Candidate(relaxed, claim, self._formulas, kept, least, [*self._balls.values()])

    def _instances(self, formula: Term, points: list[Term]) -> Iterator[Term]:
        """At the points of the claim, at one further point, and at the ends of a set."""
        if is_op(formula, "implies") and decided(formula.args[0]) is False:
            return
        if is_op(formula, "implies") and is_op(formula.args[1], "forall"):
            inner = self._instances(formula.args[1], points)
            yield from (Op("implies", formula.args[0], instance) for instance in inner)
            return
        if not (is_op(formula, "forall") and isinstance(predicate := formula.args[0], Lam)):
            yield formula
            return
        values: list[Term] = [*_SAMPLES] if predicate.variable.sort == REAL else []
        if predicate.variable.sort == VEC:
            bound, far = predicate.variable, self._direction()
            uses = [
                p for p in subterms(predicate.body) if isinstance(p, App) and p.argument is bound
            ]
            sets = [p.function for p in uses if p.sort.kind == "Bool"]
            if not sets and (f := _bounded_below(predicate)):
                yield apply(predicate, argmin(f[0]))
                return
            ends = [project(sets[0], sign * FAR * far) for sign in (1, -1)] if sets else []
            values = ends or [far, FAR * far, ZERO, *points[:3]]
        for value in values:
            yield from self._instances(apply(predicate, value), points)

    def _direction(self) -> Term:
        direction = Var("any.direction", VEC)
        if direction not in set(self._unknowns):
            self._unknowns.append(direction)
            self._conditions.append(norm(direction) ** 2 >= 1)
        return direction

    def _plain(self, root: Term) -> Term:
        for term in subterms(root, under_binders=False, skip=self._done.__contains__):
            args = term.args if isinstance(term, Lam) else tuple(self._done[a] for a in term.args)
            self._done[term] = self._step(term, args)
        return self._done[root]

    def _step(self, term: Term, args: tuple[Term, ...]) -> Term:
        first = args[0] if args else term
        if _is_trivial(term):  # it asks only that the side is defined
            return all_of(*(c for c in defined(first) if is_op(c, "ne", "lt", "le", "gt", "ge")))
        formula = self._formulas.get(first, first) if isinstance(first, Var) else first
        if isinstance(term, App) and isinstance(formula, Lam):
            return self._plain(apply(formula, args[1]))
        if first in self._balls and is_op(term, "project", "convex_set"):
            centre, radius = self._balls[first]
            away = args[-1] - centre if term.name == "project" else None
            return TRUE if away is None else centre + radius / maximum(radius, norm(away)) * away
        if not isinstance(term, Op) or not args or first.sort not in (FUNCTION, OPERATOR):
            return args[1] if is_op(term, "checked") else rebuild(term, args)
        if isinstance(first, Lam) or first in self._spectra:
            return self._of_a_formula(term.name, first, args[1:])
        if term.name == "argmin_on":
            return self._plain(project(args[1], argmin(first)))
        return rebuild(term, args)

    def _of_a_formula(self, name: str, function: Term, rest: tuple[Term, ...]) -> Term:
        if function.sort == OPERATOR:
            return (
                _of_an_operator(name, self._spectra[function], rest)
                if function in self._spectra
                else TRUE
            )
        record = CLASSES.get(name)
        needs_slope = name == "grad" or (record and record.bounds == "lipschitz")
        if self._kept in function.free and not needs_slope:
            return self._of_the_kept(name, rest)

        def slope(at: Term) -> Term:
            return substitute(gradient(self._plain(function(W)), W), {W: at})

        if name in ("grad", "subgrad"):
            return slope(rest[0])
        if function in self._spectra:
            a = self._spectra[function][0]
        else:
            along = self._direction()
            a = dot(slope(along) - slope(ZERO), along) / norm(along) ** 2
        if name in ("argmin", "argmin_on"):
            self._conditions.append(a > 0)
            return project(rest[0], -slope(ZERO) / a) if rest else -slope(ZERO) / a
        if name == "prox":
            return (rest[1] - rest[0] * slope(ZERO)) / (1 + rest[0] * a)
        return record.quadratic(a, slope(ZERO), *rest) if record else TRUE

    def _of_the_kept(self, name: str, rest: tuple[Term, ...]) -> Term:
        """As if the function were the one summand that is kept. Often it is."""
        if name in (*CHOICES, "prox") and self._kept is not None:
            return self._plain(Op(name, self._kept, *rest))
        return TRUE


def _of_an_operator(
    name: str, spectrum: tuple[Term, Term, Term], constants: tuple[Term, ...]
) -> Term:
    low, high, turn = spectrum
    match name, constants:
        case "monotone", _:
            return low >= 0
        case "strongly_monotone", (mu,):
            return (mu >= 0) & (mu <= low)
        case "lipschitz", (L,):
            within = [-L <= low, high <= L]
            return all_of(L >= 0, *within, *([] if turn is Num(0) else [low**2 + turn <= L**2]))
        case "cocoercive", (b,):
            return (b >= 0) & (low >= 0) & (b * (low**2 + turn) <= low)
        case "eigenvalues", (mu, L):
            return (mu <= low) & (high <= L)
    return TRUE


def _partition(formula: Term) -> list[Term]:
    """The operators, if the formula says that they add up to the identity."""
    match formula:
        case Op("forall", (Lam(u, Op("eq", (Op("add", _) as total, same))),)) if same is u:
            parts = [part for _, part in terms_of(total, depth=MAX_BLOCKS)]
            if all(isinstance(part, App) and part.argument is u for part in parts):
                return [part.args[0] for part in parts]
    return []


def _needs_curvature(term: Term) -> bool:
    if is_op(term, *CLASSES):
        return CLASSES[term.name].bounds in ("convexity", "smoothness")
    return is_op(term, *CHOICES, "prox")


def _is_trivial(formula: Term) -> bool:
    return is_op(formula, "eq") and formula.args[0] is formula.args[1]


def _bounded_below(predicate: Lam) -> list[Term]:
    match predicate.body:
        case Op("le", (bound, App(f, _))) | Op("ge", (App(f, _), bound)):
            return [] if predicate.variable in bound.free else [f]
    return []


def _points(*formulas: Term) -> Iterator[Term]:
    used = (
        p.args[1]
        for p in subterms(*formulas, under_binders=False)
        if type(p) is App or is_op(p, "grad")
    )
    return iter(dict.fromkeys(point for point in used if point.sort == VEC))
