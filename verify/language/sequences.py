"""An algorithm in Python: loops, sequences and draws, as a `.claims` file has them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from verify.language.blocks import repeated
from verify.language.properties import Property
from verify.logic.errors import InputError
from verify.logic.programs import Loop, arity, sequence
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.terms import Term, TermLike, Var, as_term
from verify.logic.vocabulary import algorithms
from verify.logic.vocabulary.logic import all_of
from verify.logic.vocabulary.operators import OPERATOR, adjoint


@dataclass(frozen=True, eq=False)
class Sequence:
    """`x[k]` and `g[k, j]` are its elements."""

    variable: Var

    def __getitem__(self, indices: TermLike | tuple[TermLike, ...]) -> Term:
        listed = indices if isinstance(indices, tuple) else (indices,)
        if len(listed) != arity(self.variable):
            raise InputError(f"the number of indices of this sequence is {arity(self.variable)}")
        return self.variable(*listed)

    def __iter__(self) -> Iterator[Term]:
        raise InputError("a sequence has no last element; write total(low, high, lambda k: x[k])")


class Algorithm(ABC):
    """The part of a scope that writes the lines of an algorithm, in order."""

    _assumptions: list[Term]

    @abstractmethod
    def variable(self, name: str, sort: Sort, *properties: Property) -> Var: ...

    def operator(self, name: str, *properties: Property) -> Var:
        """A map from vectors to vectors: `operator("F", monotone, lipschitz(L))`."""
        return self.variable(name, OPERATOR, *properties)

    def matrix(self, name: str, *properties: Property) -> tuple[Var, Var]:
        """A matrix and its transpose, each applied as `A(x)`."""
        own, turned = self.operator(name, *properties), self.operator(f"transpose({name})")
        self._assumptions.append(adjoint(own, turned))
        return own, turned

    def sequence(self, name: str, sort: Sort = VEC, *, indices: int = 1) -> Sequence:
        """Its elements are given by `declare`, `define` and `draw`."""
        wanted = sequence(name, indices, sort)
        return Sequence(self.variable(wanted.name, wanted.sort))

    @contextmanager
    def loop(self, name: str, low: TermLike, high: TermLike | None = None) -> Iterator[Var]:
        """The lines inside hold for each index from low to high, or from low on."""
        loop = Loop(Var(name, REAL), as_term(low), None if high is None else as_term(high))
        before = len(self._assumptions)
        yield loop.index
        self._assumptions[before:] = [repeated(loop, self._assumptions[before:])]

    def declare(self, element: Term, *properties: Property) -> None:
        self._assumptions += [algorithms.declares(element), *(has(element) for has in properties)]

    def define(self, element: Term, value: TermLike) -> None:
        self._assumptions.append(algorithms.defines(element, as_term(value, element.sort)))

    def draw(
        self,
        element: Term,
        *,
        mean: TermLike | None = None,
        variance: TermLike | None = None,
        second_moment: TermLike | None = None,
        uniform: tuple[TermLike, TermLike] | None = None,
        bernoulli: TermLike | None = None,
    ) -> None:
        """Each property holds given all earlier draws."""
        stated = [
            None if mean is None else algorithms.has_mean(as_term(mean, VEC)),
            None if variance is None else algorithms.has_variance(variance),
            None if second_moment is None else algorithms.has_second_moment(second_moment),
            None if uniform is None else algorithms.has_uniform(*uniform),
            None if bernoulli is None else algorithms.has_bernoulli(bernoulli),
        ]
        properties = all_of(*(has for has in stated if has is not None))
        self._assumptions.append(algorithms.draws(element, properties))
