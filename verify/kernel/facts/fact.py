"""One textbook fact."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from verify.kernel.errors import require
from verify.logic.claims import Claim
from verify.logic.terms import Term, Var
from verify.logic.vocabulary.logic import all_of, forall, implies

_HOME = f"{__package__}."


@dataclass(frozen=True, eq=False)
class Fact:
    """For all `variables`, `given` implies `then`. Clauses of one theorem share its `title`."""

    title: str
    variables: Sequence[Var]
    given: Sequence[Term] = field(default=(), kw_only=True)
    then: Term = field(kw_only=True)

    @cached_property
    def name(self) -> str:
        """`topic.name`, after the variable that holds it."""
        modules = {name: module for name, module in sys.modules.items() if name.startswith(_HOME)}
        return next(
            f"{topic.removeprefix(_HOME)}.{name}"
            for topic, module in modules.items()
            for name, member in vars(module).items()
            if member is self
        )

    @cached_property
    def statement(self) -> Term:
        body = implies(all_of(*self.given), self.then) if self.given else self.then
        statement = forall(self.variables, body)
        require(not statement.free, f"{self.title} has a free variable")
        return statement

    @property
    def claim(self) -> Claim:
        return Claim(tuple(self.variables), tuple(self.given), self.then)
