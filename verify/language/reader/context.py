"""What has been declared and assumed since the last `context` line."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from verify.language.blocks import apart
from verify.language.holes import hole_of, holes_in, is_hole, name_of
from verify.language.reader.limits import MAX_ASSUMPTIONS, MAX_POINTS, MAX_VARIABLES, Budget
from verify.language.reader.source import KEYWORDS
from verify.logic.claims import Claim
from verify.logic.errors import InputError
from verify.logic.sorts import VEC, Dist, Sort
from verify.logic.terms import App, Term, Var, is_op, subterms

FUNCTIONS = (
    *("dot", "norm", "abs", "sqrt", "exp", "log", "min", "max"),
    *("grad", "argmin", "prox"),
)
_PROPERTIES = ("convex", "strongly_convex", "smooth", "lipschitz")
RESERVED = frozenset((*KEYWORDS, *FUNCTIONS, *_PROPERTIES, "and", "or", "not"))


class Symbolic(Exception):
    """The context cannot be written out step by step, and has to be read as an algorithm."""


class Context:
    """A random vector is two variables of one name: its law, and the draw that `E` binds.

    `classes` has the properties of each function and family, and `transposes` those of the
    matrices. `bound` has the indices and parameters that are in force.
    """

    def __init__(self, title: str, budget: Budget) -> None:
        self.title = title
        self.names: dict[str, Term] = {}
        self.bound: dict[str, Term] = {}
        self.has_bound = False  # whether any variable was ever bound
        self.classes: defaultdict[Term, set[str]] = defaultdict(set)
        self.transposes: dict[Term, Term] = {}
        self.integers: set[Term] = set()
        self.laws: dict[Var, Var] = {}
        self._budget = budget
        self._variables: list[Var] = []
        self.assumptions: list[Term] = []
        self._holes: set[Var] = set()  # those of the assumptions
        self._collecting: list[list[Term]] = []
        self._lets: dict[Term, tuple[int, str]] = {}
        self._assumed: set[Term] = set()  # every subterm of an assumption
        self._assumed_lets: set[Term] = set()
        self._assumed_points: defaultdict[Term, set[Term]] = defaultdict(set)

    def lookup(self, name: str) -> Term | None:
        return self.bound.get(name, self.names.get(name))

    def require_unused(self, name: str) -> None:
        if name in RESERVED:
            raise InputError(f"{name} is a reserved word; choose another name")
        if name in self.names:
            raise InputError(f"{name} is declared twice; rename one, or start a new context")

    def declare(self, name: str, sort: Sort) -> Var:
        self.require_unused(name)
        _require_room(self._variables, MAX_VARIABLES, "variables")
        name = str(name)  # not the parser's token, which would show in a witness
        variable = self.names[name] = Var(name, sort)
        self._variables.append(variable)
        if sort == Dist(VEC):
            draw = self.names[name] = Var(name, VEC)
            self.laws[draw] = variable
        return variable

    def let(self, name: str, value: Term) -> None:
        self.require_unused(name)
        self.names[name] = value
        self._lets.setdefault(value, (len(self.names), name))
        if value in self._assumed:
            self._assumed_lets.add(value)

    def collected(self, action: Callable[[], object]) -> list[Term]:
        """What the action would assume."""
        self._collecting.append([])
        action()
        return self._collecting.pop()

    def assume(self, formula: Term) -> None:
        if self._collecting:
            self._collecting[-1].append(formula)
            return
        _require_room(self.assumptions, MAX_ASSUMPTIONS, "assumptions")
        parts = self._new_parts([formula])
        self._assumed_points.update(self._points(parts))
        self._assumed |= parts
        self._assumed_lets.update(part for part in parts if part in self._lets)
        self.assumptions.append(formula)
        self._holes.update(filter(is_hole, formula.free))

    def claim(self, conclusion: Term, extra: Sequence[Term] = ()) -> Claim:
        """A claim carries only the lets that it uses, so that it does not grow with the file."""
        parts = self._new_parts([conclusion, *extra])
        self._points(parts)
        used = self._assumed_lets.union(part for part in parts if part in self._lets)
        lets = tuple(
            (self._lets[term][1], term) for term in sorted(used, key=self._lets.__getitem__)
        )
        variables = (
            *self._variables,
            *sorted({*self._holes, *holes_in(conclusion, *extra)}, key=name_of),
        )
        claim = Claim(variables, (*self.assumptions, *extra), conclusion, lets)
        hole_of(claim)
        return claim if self.laws or not self.has_bound else apart(claim)

    def draws(self, term: Term) -> list[Var]:
        """The independent random vectors that are free in a term, by name."""
        return sorted(self.laws.keys() & term.free, key=lambda v: v.name) if self.laws else []

    def _new_parts(self, formulas: Sequence[Term]) -> set[Term]:
        """The subterms that no assumption has."""
        parts = set(subterms(*formulas, skip=self._assumed.__contains__))
        self._budget.spend(len(parts))
        return parts

    def _points(self, parts: set[Term]) -> dict[Term, set[Term]]:
        """Where the functions in these parts are used, there or in an assumption."""
        points: dict[Term, set[Term]] = {}
        for function, point in _uses(parts):
            if function not in points:
                points[function] = set(self._assumed_points[function])
            points[function].add(point)
        crowded = sorted(f.name for f, used in points.items() if len(used) > MAX_POINTS)
        if crowded:
            name = crowded[0] or "a function"
            raise InputError(
                f"a claim may use {name} at no more than {MAX_POINTS} different points"
            )
        return points


def _uses(parts: set[Term]) -> Iterator[tuple[Term, Term]]:
    for part in parts:
        if isinstance(part, App) or is_op(part, "grad", "subgrad"):
            yield part.args[0], part.args[1]
        elif is_op(part, "prox", "project", "argmin"):
            yield part.args[0], part


def _require_room(items: Sequence[Term], limit: int, what: str) -> None:
    if len(items) >= limit:
        raise InputError(f"a context may have at most {limit:,} {what}; start a new context")
