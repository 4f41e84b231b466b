"""Writing out definitions, and expectations over distributions with a few unknown atoms."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import add, sub

from verify.logic.sorts import BOOL, REAL, VEC, Dist
from verify.logic.substitution import apply, reduced, substitute
from verify.logic.terms import App, Lam, Num, Op, Term, Var, as_term, is_op, rebuild, subterms
from verify.logic.vocabulary.arithmetic import norm
from verify.logic.vocabulary.functions import project
from verify.logic.vocabulary.logic import TRUE, all_of, pair
from verify.refute.formulas import Unsupported
from verify.refute.gradients import gradient
from verify.witness.evaluation import laws
from verify.witness.evaluation.values import Value

_KEPT = frozenset(
    {"true", "false", "not", "and", "or", "implies", "ite", "integer"}
    | {"eq", "ne", "le", "lt", "ge", "gt", "zero", "add", "sub", "neg", "mul", "div", "pow"}
    | {"abs", "min", "max", "ceil", "sqrt", "exp", "log", "dot", "norm"}
)
_ORACLES = frozenset({"grad", "subgrad", "argmin", "prox", "project"})
_UNFOLDED = frozenset(
    {"natural", "between", "huber", "squared_hinge", "logistic", "mean", "deviation", "sigma"}
    | {"displaced"}
)
# True of every finite law. For `convex_set`: the searches only offer convex sets.
_GRANTED = frozenset({"moment", "integrable", "measurable", "discrete", "convex_set"})
# A sum or a recursion of a fixed length is written out up to this many terms.
MAX_UNROLLED = 200


class Expansion:
    """Rewrites terms without binders. `variables` has atoms and weights in place of each law."""

    def __init__(self, variables: Sequence[Var], atoms: int) -> None:
        self.variables: list[Var] = []
        self.conditions: list[Term] = []
        self._laws: dict[Term, list[tuple[Term, Term]]] = {}
        self._done: dict[Term, Term] = {}
        for variable in variables:
            if variable.sort in (Dist(VEC), Dist(REAL)):
                self._add_law(variable, atoms)
            else:
                self.variables.append(variable)

    def _add_law(self, law: Var, count: int) -> None:
        points = [Var(f"{law.name} atom {k}", law.sort.parts[0]) for k in range(count)]
        weights = [Var(f"{law.name} weight {k}", REAL) for k in range(count - 1)]
        rest = reduce(sub, weights, as_term(1))
        self.variables += [*weights, *points]
        self.conditions += [Num(0) < weight for weight in (*weights, rest)]
        self._laws[law] = list(zip(points, [*weights, rest], strict=True))

    def value(self, variable: Var, values: Mapping[Term, Value]) -> Value:
        """The value of a variable of the claim, given those of `variables`."""
        if variable not in self._laws:
            return values[variable]
        *first, (last, _) = self._laws[variable]
        atoms = [(values[point], values[weight]) for point, weight in first]
        return laws.law([*atoms, (values[last], 1 - sum(weight for _, weight in atoms))])

    def expand(self, term: Term) -> Term:
        for part in subterms(term, under_binders=False, skip=self._done.__contains__):
            if part not in self._done:
                self._done[part] = self._step(part)
        return self._done[term]

    def _step(self, term: Term) -> Term:
        if not term.args or term.sort.kind in ("Fun", "Dist"):
            return term
        args = tuple([self._done[arg] for arg in term.args])
        if isinstance(term, App):
            return self._application(*args)
        first = args[0]
        if term.name in _KEPT and all(arg.sort in (BOOL, REAL, VEC) for arg in args):
            return rebuild(term, args)
        if term.name == "pair" or (term.name in _ORACLES and isinstance(first, Var)):
            return rebuild(term, args)
        if term.name in _UNFOLDED and isinstance(term, Op) and term.symbol.meaning is not None:
            return self.expand(term.symbol.at(term.symbol.meaning, args))
        if term.name in _GRANTED:
            return TRUE
        match term.name:
            case "dist" if first.sort in (REAL, VEC):
                return norm(first - args[1])
            case "fst" | "snd" if is_op(first, "pair"):
                return first.args[term.name == "snd"]
            case "grad" if args[1].sort == VEC:
                point = Var(f"point {len(self._done)}", VEC)
                slope = gradient(self._application(first, point), point)
                return substitute(slope, {point: args[1]})
            case "E":
                parts = [w * self._application(args[1], x) for x, w in self._atoms(first)]
                return reduce(add, parts)
            case "almost_surely":
                return all_of(*(self._application(args[1], x) for x, _ in self._atoms(first)))
            case "sum" if indices := range(_count(first), _count(args[1]) + 1):
                return reduce(add, [self._application(args[2], Num(k)) for k in indices])
            case "iterate":
                steps = range(_count(args[1]))
                return reduce(lambda x, _: self._application(first, x), steps, args[2])
        raise Unsupported(term.name)

    def _application(self, function: Term, argument: Term) -> Term:
        if isinstance(function := reduced(function), Lam):
            return self.expand(apply(function, argument))
        if not isinstance(function, Var):
            raise Unsupported("a function that is neither a variable nor written out")
        if function.sort.parts[1] == BOOL and argument.sort == VEC:
            return project(function, argument) == argument
        return App(function, argument)

    def _atoms(self, law: Term) -> list[tuple[Term, Term]]:
        match law:
            case Var() if law in self._laws:
                return self._laws[law]
            case Op("dirac", (point,)):
                return [(self.expand(point), Num(1))]
            case Op("push", (source, function)):
                return [(self._application(function, x), w) for x, w in self._atoms(source)]
            case Op("product", (left, right)):
                others = self._atoms(right)
                return [(pair(x, y), v * w) for x, v in self._atoms(left) for y, w in others]
        raise Unsupported("a distribution that is not built from variables")


def _count(term: Term) -> int:
    if isinstance(term, Num) and term.value.denominator == 1 and term.value <= MAX_UNROLLED:
        return int(term.value)
    raise Unsupported("a length that is not a small number")
