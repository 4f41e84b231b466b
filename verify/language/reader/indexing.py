"""Ranges and sequences, in the two ways in which a context can be read.

While all ends and indices are fixed numbers, ranges are written out, and `x[3]` is a name like any
other. Otherwise the context is an algorithm: a range is a loop, and a sequence one variable.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from verify.language.blocks import repeated
from verify.language.reader.context import Context, Symbolic
from verify.language.reader.limits import MAX_INDEX, MAX_STEPS, Budget
from verify.language.reader.sizes import Sizes
from verify.language.reader.syntax import Node, Refusal
from verify.logic.errors import InputError
from verify.logic.ordering import is_whole
from verify.logic.programs import Loop, arity, sequence, spine
from verify.logic.sorts import REAL, VEC, Dist, Sort
from verify.logic.terms import Lam, Op, Term, Var, as_term
from verify.logic.vocabulary.algorithms import declares, defines, draws
from verify.logic.vocabulary.arithmetic import norm
from verify.logic.vocabulary.logic import all_of
from verify.logic.vocabulary.probability import E, mean, moment

# The cost of reading a node again for another step of a range, in the units of `Budget`.
REPEAT_WORK = 20

T = TypeVar("T")
# A term, and where it is written.
Written = tuple[Term, Node]
_FOLDS = {"sum": "add", "prod": "mul", "min": "min", "max": "max"}
_OVER_A_LOOP = {"sum": "total", "prod": "prod", "min": "least", "max": "greatest"}
FOLDS = tuple(_FOLDS)


class WrittenOut:
    def __init__(self, context: Context, budget: Budget) -> None:
        self.context, self.budget, self.sizes = context, budget, Sizes(budget)

    @contextmanager
    def binding(self, values: dict[str, Term]) -> Iterator[None]:
        """Names that last for one step of a range, or for the body of a definition."""
        before = self.context.bound
        self.context.bound = before | values
        self.context.has_bound |= any(isinstance(value, Var) for value in values.values())
        yield
        self.context.bound = before

    def lines(
        self, index: str, ends: Sequence[Written], body: Callable[[], list[Term]]
    ) -> list[Term]:
        return [line for lines in self._repeated(index, ends, body) for line in lines]

    def fold(
        self, word: str, index: str, ends: Sequence[Written], body: Callable[[], Term]
    ) -> Term:
        term, *rest = self._repeated(index, ends, body)
        for further in rest:
            self.sizes.of(term := Op(_FOLDS[word], term, further))
        return term

    def element(self, name: str, indices: Sequence[Written]) -> Term:
        names, prefix = self.context.names, f"{name}["
        if (full := self._name(name, indices)) in names:
            return names[full]
        if known := [other for other in names if other.startswith(prefix)]:
            raise InputError(f"{full} is not defined; so far there are {known[0]} to {known[-1]}")
        raise InputError(f"{full} is not defined; start a sequence with let {prefix}0] = …")

    def declare(self, name: str, indices: Sequence[Written], sort: Sort) -> Term:
        return self.context.declare(self._name(name, indices), sort)

    def define(self, name: str, indices: Sequence[Written], value: Term) -> Term:
        """Returns what the name then stands for."""
        self.context.let(self._name(name, indices), value)
        return value

    def draw(self, name: str, indices: Sequence[Written], properties: Sequence[Term]) -> None:
        """A random vector that is independent of the others."""
        if any(has.name in ("has_uniform", "has_bernoulli") for has in properties):
            raise Symbolic
        law = self.context.declare(self._name(name, indices), Dist(VEC))
        means = [has.args[0] for has in properties if has.name == "has_mean"]
        drawn = Var(law.name, VEC)
        spread = {
            "has_variance": E(
                law, Lam(drawn, norm(drawn - (means[0] if means else mean(law))) ** 2)
            ),
            "has_second_moment": E(law, Lam(drawn, norm(drawn) ** 2)),
        }
        bounds = (spread[has.name] <= has.args[0] for has in properties if has.name in spread)
        for formula in (moment(law, 2), *(mean(law) == value for value in means), *bounds):
            self.context.assume(formula)

    def mean(self, term: Term, given: Written | None) -> Term:
        if given:
            raise Symbolic
        for draw in reversed(self.context.draws(term)):
            term = Op("E", self.context.laws[draw], Lam(draw, term))
        return term

    @property
    def has_draws(self) -> bool:
        return bool(self.context.laws)

    def _repeated(self, index: str, ends: Sequence[Written], body: Callable[[], T]) -> list[T]:
        low, *high = map(self._integer, ends)
        if not high or low > high[0]:
            raise Symbolic
        if high[0] - low >= MAX_STEPS:
            raise Refusal(f"a range may have at most {MAX_STEPS:,} steps", ends[1][1])
        results = []
        for value in range(low, high[0] + 1):
            self.budget.spend(REPEAT_WORK)
            with self.binding({index: as_term(value)}):
                results.append(body())
        return results

    def _name(self, name: str, indices: Sequence[Written]) -> str:
        return f"{name}[{', '.join(str(self._integer(i)) for i in indices)}]" if indices else name

    def _integer(self, written: Written) -> int:
        value = self.sizes.of(self.whole(written)).exact
        if value is None:
            raise Symbolic
        if abs(value) > MAX_INDEX:
            raise Refusal(f"an index may be at most {MAX_INDEX:,} in size", written[1])
        return int(value)

    def whole(self, written: Written) -> Term:
        term, value = written[0], self.sizes.of(written[0]).exact
        if value.denominator == 1 if value is not None else is_whole(term, self.context.integers):
            return term if value is None else as_term(value)
        cause = "expected a whole number, such as 10, or the T of integer T"
        raise Refusal(cause, written[1])


class Algorithmic(WrittenOut):
    def __init__(self, context: Context, budget: Budget) -> None:
        super().__init__(context, budget)
        self._drawn: set[Term] = set()

    def lines(
        self, index: str, ends: Sequence[Written], body: Callable[[], list[Term]]
    ) -> list[Term]:
        loop, lines = self._looping(index, ends, body)
        return [repeated(loop, lines)] if lines else []

    def fold(
        self, word: str, index: str, ends: Sequence[Written], body: Callable[[], Term]
    ) -> Term:
        loop, term = self._looping(index, ends, body)
        if loop.high is None:
            raise Refusal(f"a {word} needs both ends of its range, as in for k in 1..T", ends[0][1])
        return Op(_OVER_A_LOOP[word], loop.low, loop.high, Lam(loop.index, term))

    def element(self, name: str, indices: Sequence[Written]) -> Term:
        if (variable := self._sequence(name, indices)) is None:
            raise InputError(
                f"{name} is no sequence; start one with vector {name}[0] or let {name}[0] = …"
            )
        numbers, transposes = [*map(self.whole, indices)], self.context.transposes
        if variable in transposes:
            transposes[variable(*numbers)] = transposes[variable](*numbers)
            transposes[transposes[variable](*numbers)] = variable(*numbers)
        return variable(*numbers)

    def declare(self, name: str, indices: Sequence[Written], sort: Sort) -> Term:
        if not indices:
            return self.context.declare(self._single(name), sort)
        self.context.assume(declares(target := self._target(name, indices, sort)))
        return target

    def define(self, name: str, indices: Sequence[Written], value: Term) -> Term:
        if indices:
            self.context.assume(defines(target := self._target(name, indices, value.sort), value))
            return target
        if self.context.bound:  # a name for this step alone
            self.context.require_unused(name)
            self.context.bound[name] = value
        else:
            self.context.let(name, value)
        return value

    def draw(self, name: str, indices: Sequence[Written], properties: Sequence[Term]) -> None:
        is_number = any(has.name in ("has_uniform", "has_bernoulli") for has in properties)
        sort = REAL if is_number else VEC
        if indices:
            target = self._target(name, indices, sort)
        else:
            target = self.context.declare(self._single(name), sort)
        if is_number:
            self.context.integers.add(spine(target)[0])
        self._drawn.add(target)
        self.context.assume(draws(target, all_of(*properties)))

    def mean(self, term: Term, given: Written | None) -> Term:
        return Op("expect_given", term, self.whole(given)) if given else Op("expect", term)

    @property
    def has_draws(self) -> bool:
        return bool(self._drawn)

    def _looping(
        self, index: str, ends: Sequence[Written], body: Callable[[], T]
    ) -> tuple[Loop, T]:
        low, *high = map(self.whole, ends)
        loop = Loop(Var(index, REAL), low, high[0] if high else None)
        self.context.integers.add(loop.index)
        with self.binding({index: loop.index}):
            result = body()
        self.context.integers.remove(loop.index)
        return loop, result

    def _single(self, name: str) -> str:
        for index in list(self.context.bound)[:1]:
            raise InputError(
                f"{name} would be declared anew for each {index}; write {name}[{index}]"
            )
        return name

    def _sequence(self, name: str, indices: Sequence[Written]) -> Term | None:
        names = self.context.names
        found = next((names[n] for n in names if n.startswith(f"{name}[")), None)
        if found is not None and arity(found) != len(indices):
            raise InputError(f"{name} has another number of indices above: {arity(found)}")
        return found

    def _target(self, name: str, indices: Sequence[Written], sort: Sort) -> Term:
        wanted = sequence(name, len(indices), sort)
        if (variable := self._sequence(name, indices)) is None:
            variable = self.context.declare(wanted.name, wanted.sort)
        if variable is not wanted:
            raise InputError(f"this element of {name} is of another kind than the earlier ones")
        return variable(*map(self.whole, indices))
