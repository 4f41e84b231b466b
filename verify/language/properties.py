"""Classes of functions that take a constant, written as in a declaration or as in a formula."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias, overload

from verify.logic.symbols import Argument, Symbol
from verify.logic.terms import Term, TermLike
from verify.logic.vocabulary import functions, operators

Property: TypeAlias = Callable[[Term], Term]


@dataclass(frozen=True)
class ClassMaker:
    """`smooth(f, L)` is a formula, and `smooth(L)` the property that a declaration gives to f."""

    symbol: Symbol

    def __post_init__(self) -> None:
        alone = "With the constant alone, it is the property that a declaration gives a function."
        object.__setattr__(self, "__doc__", f"{self.symbol.__doc__}\n\n{alone}")

    @overload
    def __call__(self, constant: TermLike, /) -> Property: ...

    @overload
    def __call__(self, function: Argument, constant: TermLike, /) -> Term: ...

    def __call__(self, *arguments: Argument) -> Property | Term:
        if len(arguments) == 1:
            return lambda function: self.symbol(function, *arguments)
        return self.symbol(*arguments)


lipschitz = ClassMaker(functions.lipschitz)
smooth = ClassMaker(functions.smooth)
strongly_convex = ClassMaker(functions.strongly_convex)
weakly_convex = ClassMaker(functions.weakly_convex)
strongly_monotone = ClassMaker(operators.strongly_monotone)
cocoercive = ClassMaker(operators.cocoercive)
