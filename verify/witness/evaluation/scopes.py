"""Where variables get their values, and the functions that terms and tables denote."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from verify.kernel.errors import Undecided
from verify.kernel.numbers import ZERO, is_exact
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.terms import Lam, Op, Term, Var, subterms
from verify.witness.evaluation.forms import Coordinate, line
from verify.witness.evaluation.points import equal, is_plain
from verify.witness.evaluation.shapes import Shape
from verify.witness.evaluation.truth import attempt
from verify.witness.evaluation.values import FiniteSpace, Law, Value

# Deeper terms are evaluated from the leaves up, which spares Python's stack.
MAX_RECURSIVE_DEPTH = 60


class Exhausted(Exception):
    """The effort is spent. Unlike `Undecided`, this ends the evaluation at once."""


@contextmanager
def within_limits() -> Iterator[None]:
    try:
        yield
    except Exhausted:
        raise Undecided("the evaluation takes too many steps") from None
    except RecursionError:
        raise Undecided("the term is nested too deeply") from None


@dataclass
class Effort:
    """The steps that are left: each term evaluated, function applied and atom made is one."""

    left: int

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise Exhausted


@dataclass(frozen=True, eq=False)
class World:
    """The meaning of the sorts, and of the terms: `compute` is the evaluator's one step."""

    dimension: int
    spaces: Mapping[Sort, FiniteSpace | Sort]
    compute: Callable[[Scope, Term], Value]
    effort: Effort
    aliases: dict[Sort, Sort] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.aliases.update({a: b for a, b in self.spaces.items() if isinstance(b, Sort)})

    def resolve(self, sort: Sort) -> Sort:
        return sort.replace(self.aliases) if self.aliases else sort

    def origin(self, sort: Sort) -> Value:
        return (ZERO,) * self.dimension if sort == VEC else ZERO

    def unknown(self, sort: Sort) -> tuple[list[Coordinate], Value]:
        """An arbitrary number or vector, and its coordinates."""
        sort = self.resolve(sort)
        if sort not in (REAL, VEC):
            raise Undecided(f"a {sort} has no coordinates")
        unknowns = [Coordinate() for _ in range(self.dimension if sort == VEC else 1)]
        return unknowns, tuple(x.form for x in unknowns) if sort == VEC else unknowns[0].form


class Scope:
    """One bound variable, or at the root all the free ones, and the terms evaluated so far.

    A term is evaluated once, in the outermost scope that gives a value to all its variables.
    """

    __slots__ = ("memo", "parent", "variable", "world")

    def __init__(
        self,
        world: World,
        memo: dict[Term, Value],
        parent: Scope | None = None,
        variable: Var | None = None,
    ) -> None:
        self.world, self.memo, self.parent, self.variable = world, memo, parent, variable

    def bind(self, variable: Var, value: Value) -> Scope:
        return Scope(self.world, {variable: value}, self, variable)

    def value(self, term: Term) -> Value:
        scope = self if self.parent is None else self._home(term)
        result = scope.memo.get(term)
        if result is None:
            if term.depth > MAX_RECURSIVE_DEPTH and not isinstance(term, Lam):
                for part in subterms(*term.args, skip=scope._is_within_reach):
                    attempt(scope.value, part)
            try:
                result = scope.world.compute(scope, term)
            except Undecided as doubt:
                result = doubt
            scope.memo[term] = result
            scope.world.effort.spend(len(result.atoms) if type(result) is Law else 1)
        if isinstance(result, Undecided):
            raise result.with_traceback(None)
        return result

    def _home(self, term: Term) -> Scope:
        scope = self
        while scope.parent is not None and scope.variable not in term.free:
            scope = scope.parent
        return scope

    def _is_within_reach(self, term: Term) -> bool:
        is_shallow = term.depth <= MAX_RECURSIVE_DEPTH or term.sort.kind == "Fun"
        return is_shallow or term in self._home(term).memo


class Closure:
    """The function that a λ-term denotes in a scope."""

    def __init__(self, term: Lam, scope: Scope) -> None:
        self.term, self.scope = term, scope
        self.orbits: dict[Value, list[Value]] = {}  # of `recurse`, by starting state
        self._results: dict[Value, Value] = {}

    def __call__(self, argument: Value) -> Value:
        self.scope.world.effort.spend(1)
        result = self._results.get(argument)
        if result is None:
            result = self.scope.bind(self.term.variable, argument).value(self.term.body)
            self._results[argument] = result
        return result

    @cached_property
    def shape(self) -> Shape:
        world = self.scope.world
        if world.resolve(self.term.body.sort) not in (REAL, VEC):
            raise Undecided("the function's values have no coordinates")
        unknowns, argument = world.unknown(self.term.variable.sort)
        return Shape(unknowns, argument, self(argument))


class Lookup:
    """The function of a `Table`: the first entry that fits, else the default."""

    def __init__(self, entries: list[tuple[Value, Value]], default: Value) -> None:
        self.entries, self.default = entries, default
        self._plain = dict(reversed(entries)) if all(is_plain(x) for x, _ in entries) else None

    def __call__(self, argument: Value) -> Value:
        if isinstance(argument, Undecided):
            raise argument
        if self._plain is not None and is_plain(argument):
            return self._plain.get(argument, self.default)
        if self._plain is not None and (affine := line(argument)) is not None:
            unknown, slope, intercept = affine
            if unknown.exceptions is not None and is_exact(slope) and is_exact(intercept):
                unknown.exceptions.update((key - intercept) / slope for key in self._plain)
                return self.default
        return next((result for key, result in self.entries if equal(key, argument)), self.default)


def unfolded(term: Op) -> Term:
    if term.symbol.meaning is None:
        raise Undecided(f"{term.name} cannot be evaluated")
    if "unfolded" not in term.memo:
        term.memo["unfolded"] = term.symbol.at(term.symbol.meaning, term.args)
    meaning: Term = term.memo["unfolded"]
    return meaning
