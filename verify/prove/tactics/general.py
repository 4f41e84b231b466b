"""General statements (facts, lemmas, earlier steps) and their instances."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import Self

from verify.kernel import theorem as kernel
from verify.kernel.facts import Fact
from verify.kernel.normal import normal
from verify.kernel.obligation import obligation
from verify.kernel.theorem import Theorem
from verify.logic.claims import Claim
from verify.logic.errors import SortError
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.substitution import apply, sort_variables, substitute_sorts
from verify.logic.symbols import Argument, domains, function
from verify.logic.terms import Lam, Op, Term, Var, as_term, conjuncts, is_op, subterms
from verify.prove.rules import instance
from verify.prove.tactics.matching import Binding, holes, is_hole
from verify.prove.walks import leading_sorts
from verify.store.lemmas import PREFIX, Compiled, compiled


@dataclass(frozen=True, eq=False)
class Form:
    """A statement opened for matching, with holes for the variables that were not given."""

    values: tuple[Term, ...]
    guards: tuple[Term, ...]
    conclusions: tuple[Term, ...]
    on_the_line: bool = False  # whether ℝ stands for the statement's ℝⁿ

    @cached_property
    def wanted(self) -> frozenset[str]:
        return frozenset[str]().union(*map(holes, self.values))


class General:
    """A proved statement. Call it with values for some of its variables, by position or by name.

    The variables left out are found by matching against the goal.
    """

    def __init__(
        self, statement: Term, theorem: Callable[[], Theorem], names: Sequence[str] = ()
    ) -> None:
        self.statement = normal(statement)
        self.names = tuple(names)
        self.closed = bool(names)  # only a closed statement can be used at other sorts
        self.given: Mapping[int, Argument] = {}
        self._theorem = cache(theorem)

    @staticmethod
    def of(theorem: Theorem) -> General:
        return General(theorem.conclusion, lambda: theorem)

    @staticmethod
    def of_claim(claim: Claim, theorem: Theorem) -> General:
        names = [variable.name for variable in obligation(claim).variables]
        return General(theorem.conclusion, lambda: theorem, names)

    @property
    def theorem(self) -> Theorem:
        return self._theorem()

    def __call__(self, *values: Argument, **named: Argument) -> Self:
        if unknown := sorted(set(named) - set(self.names)):
            raise SortError(f"no variable {unknown[0]}; there are {', '.join(self.names)}")
        given = {**self.given, **{self.names.index(name): named[name] for name in named}}
        free = [k for k in range(len(given) + len(values)) if k not in given]
        chosen = copy(self)
        chosen.given = {**given, **dict(zip(free, values, strict=False))}
        for cached in ("forms", "_fixed"):
            vars(chosen).pop(cached, None)
        return chosen

    def at(self, *values: Argument) -> Theorem:
        """The instance for these values of all the leading variables."""
        chosen = self(*values)
        return chosen.instance(chosen.forms[0], Binding())

    def instance(self, form: Form, binding: Binding) -> Theorem:
        # The values need not tell: w ↦ b is differentiable for a number b, whatever w is.
        theorem = self.theorem
        if form.on_the_line:
            theorem = kernel.instantiate(theorem, (VEC, REAL))
        return instance(theorem, *(binding.fill(value) for value in form.values))

    @cached_property
    def sorts(self) -> list[Sort]:
        return leading_sorts(self.statement)

    @property
    def surplus(self) -> list[Argument]:
        """Values for quantifiers that stand behind a premise."""
        return [value for k, value in sorted(self.given.items()) if k >= len(self.sorts)]

    @cached_property
    def _fixed(self) -> tuple[dict[int, Term], dict[Sort, Sort]]:
        """The given values as terms, and the sorts that they settle."""
        values: dict[int, Term] = {}
        sorts = {} if self.closed else {sort: sort for sort in sort_variables(self.statement)}
        for k in sorted(self.given, key=lambda k: not isinstance(self.given[k], Term)):
            if k < len(self.sorts):
                value, expected = self.given[k], self.sorts[k].replace(sorts)
                if callable(value) and not isinstance(value, Term):
                    value = function(value, *domains(expected))
                values[k] = term = normal(as_term(value, expected))
                if not self.sorts[k].match(term.sort, sorts):
                    name = self.names[k] if k < len(self.names) else f"value {k + 1}"
                    raise SortError(f"{name} has to be a {expected}, not a {term.sort}")
        return values, sorts

    @cached_property
    def forms(self) -> list[Form]:
        """One form for each choice of sorts that changes how the statement is written."""
        values, sorts = self._fixed
        measured = {t.args[0].sort for t in subterms(self.statement) if is_op(t, "dist")}
        options: dict[Sort, tuple[Sort, ...]] = {}
        for sort in sorted(sort_variables(self.statement) - set(sorts)):
            hole = sort._replace(name=f"?{sort.name}")
            options[sort] = (
                (VEC, REAL) if sort == VEC else (hole, VEC, REAL) if sort in measured else (hole,)
            )
        given = [values.get(k) for k in range(len(self.sorts))]
        return [
            _opened(self.statement, sorts | dict(zip(options, choice, strict=True)), given)
            for choice in product(*options.values())
        ]


def _opened(statement: Term, sorts: dict[Sort, Sort], given: list[Term | None]) -> Form:
    formula, values = substitute_sorts(statement, sorts), list[Term]()
    for k, value in enumerate(given):
        predicate = formula.args[0]
        values.append(Var(f"?{k}", predicate.sort.parts[0]) if value is None else value)
        formula = apply(predicate, values[-1])
    formula, guards = normal(formula), []
    while is_op(formula, "implies"):
        guards += conjuncts(formula.args[0])
        formula = formula.args[1]
    return Form(tuple(values), tuple(guards), tuple(conjuncts(formula)), sorts.get(VEC) == REAL)


def exposed(formula: Term, depth: int = 0) -> Iterator[Term]:
    """The simple parts of a formula, with throwaway holes for the variables bound inside it."""
    if is_op(formula, "forall", "exists"):
        hole = Var(f"?inner{depth}", formula.args[0].sort.parts[0])
        yield from exposed(normal(apply(formula.args[0], hole)), depth + 1)
    elif is_op(formula, "and", "or", "not", "implies"):
        for part in reversed(formula.args) if formula.name == "implies" else formula.args:
            yield from exposed(part, depth)
    elif not is_hole(formula):
        yield formula


def sides(relation: Callable[[Term], Term], sort: Sort) -> tuple[str, Term, Term]:
    """Split `lambda x: a <= b` or `lambda x: a == b` into "le" or "eq" and two functions."""
    match normal(function(relation, sort)):
        case Lam(point, Op("le" | "eq" as order, (left, right))):
            return order, Lam(point, left), Lam(point, right)
    raise SortError("expected a relation with <=, >= or ==")


@cache
def as_general(source: Fact | Compiled) -> General:
    names = [variable.name for variable in source.claim.variables]
    if isinstance(source, Fact):
        return General(source.statement, lambda: kernel.cite(source.name), names)
    return General(source.obligation.formula, lambda: source.theorem, names)


def use(fact: Fact, *values: Argument, **named: Argument) -> General:
    """A cited fact, with values for some of its variables, by position or by name."""
    return as_general(fact)(*values, **named) if values or named else as_general(fact)


def use_lemma(name: str, *values: Argument) -> General:
    """The general lemma `topic.name`, at the values given."""
    return as_general(compiled(PREFIX + name))(*values)
