"""Symbols: the constants of the logic, each with its sorts, its domain and perhaps a definition."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from verify.logic.errors import InputError, SortError
from verify.logic.glossary import MEANINGS
from verify.logic.sorts import REAL, VEC, Sort
from verify.logic.substitution import fresh, sort_variables, substitute, substitute_sorts
from verify.logic.terms import SYMBOLS, Lam, Op, Term, TermLike, Var, as_term

Argument: TypeAlias = "TermLike | Callable[..., TermLike]"

_ADVICE: dict[tuple[object, ...], str] = {
    ("mul", VEC, VEC): "cannot multiply two vectors; write dot(x, y)",
    ("pow", VEC, REAL): "cannot raise a vector to a power; write norm(x)^2",
    ("abs", VEC): "abs takes a number; write norm(x) for a vector",
    **{
        (order, VEC, other): "vectors have no order; compare their norms, or use =="
        for order in ("le", "lt", "ge", "gt")
        for other in (VEC, REAL)
    },
    **{("div", other, VEC): "cannot divide by a vector" for other in (VEC, REAL)},
    **{
        (name, *sorts): f"cannot {verb} a number and a vector"
        for name, verb in (("add", "add"), ("sub", "subtract"), ("eq", "equate"), ("ne", "compare"))
        for sorts in ((VEC, REAL), (REAL, VEC))
    },
}


@dataclass(frozen=True, eq=False)
class Symbol:
    """Calling a symbol builds a term. A Python function may stand for a function argument.

    `meaning` is the definition; a symbol without one is primitive, and known through cited facts.
    `domain` says where the symbol is defined. `regions[k]` is the set on which the function in
    argument k is used, and so has to be defined; without an entry it is used everywhere.
    All three are terms in `parameters`. `latex` is a template with #1, #2, … for the arguments.
    """

    name: str
    parameters: tuple[Var, ...]
    result: Sort
    meaning: Term | None = None
    domain: Term | None = None
    regions: Mapping[int, Term] = field(default_factory=dict)
    latex: str = ""
    variadic: bool = False
    _results: dict[tuple[Sort, ...], Sort] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        if self.name in SYMBOLS:
            raise InputError(f"the symbol {self.name} exists already")
        if len({parameter.name for parameter in self.parameters}) < len(self.parameters):
            raise InputError(f"the parameters of {self.name} need distinct names")
        sorts = frozenset[Sort]().union(*(p.sort.variables() for p in self.parameters))
        for term in (self.meaning, self.domain, *self.regions.values()):
            if term is not None and not term.free <= set(self.parameters):
                raise InputError(f"the definition of {self.name} has a free variable")
            if term is not None and not sort_variables(term) <= sorts:
                raise InputError(f"the definition of {self.name} has a free sort variable")
        SYMBOLS[self.name] = self
        object.__setattr__(self, "__doc__", described(self.name, self.parameters))

    def __call__(self, *arguments: Argument) -> Term:
        terms = [argument for argument in arguments if isinstance(argument, Term)]
        if len(terms) == len(arguments):
            return Op(self.name, *terms)
        expected = self._expected(len(arguments))
        instances: dict[Sort, Sort] = {}
        for sort, argument in zip(expected, arguments, strict=True):
            if isinstance(argument, Term):
                sort.match(argument.sort, instances)
        terms = []
        for sort, argument in zip(expected, arguments, strict=True):
            known = sort.replace(instances)
            if callable(argument) and not isinstance(argument, Term):
                terms.append(function(argument, *domains(known)))
            else:
                terms.append(as_term(argument, instances.get(sort)))
            sort.match(terms[-1].sort, instances)
        return Op(self.name, *terms)

    def result_sort(self, sorts: tuple[Sort, ...]) -> Sort:
        if sorts not in self._results:
            self._results[sorts] = self.result.replace(self._instances(sorts))
        return self._results[sorts]

    def at(self, template: Term, args: Sequence[Term]) -> Term:
        """The meaning, domain or a region of this symbol, for these arguments."""
        instances = self._instances(tuple(arg.sort for arg in args))
        values = {Var(p.name, arg.sort): arg for p, arg in zip(self.parameters, args, strict=True)}
        return substitute(substitute_sorts(template, instances), values)

    def _expected(self, count: int) -> list[Sort]:
        sorts = [parameter.sort for parameter in self.parameters]
        if self.variadic and count >= len(sorts):
            return sorts[:1] * count
        if count != len(sorts):
            raise SortError(f"{self.name} takes {len(sorts)} argument(s), not {count}")
        return sorts

    def _instances(self, sorts: tuple[Sort, ...]) -> dict[Sort, Sort]:
        if self.name == "mul" and sorts == (VEC, REAL):
            return {}
        expected = self._expected(len(sorts))
        instances: dict[Sort, Sort] = {}
        if all(wanted.match(sort, instances) for wanted, sort in zip(expected, sorts, strict=True)):
            return instances
        wanted, given = (", ".join(map(str, group)) for group in (expected, sorts))
        mismatch = f"{self.name} takes ({wanted}), not ({given})"
        raise SortError(_ADVICE.get((self.name, *sorts), mismatch))


def described(name: str, parameters: Sequence[Var]) -> str:
    """The docstring of a symbol: its arguments with their sorts, and its meaning."""
    call = f"{name}({', '.join(parameter.name for parameter in parameters)})"
    sorts = ", ".join(f"{parameter.name}: {parameter.sort}" for parameter in parameters)
    return f"{call}: {MEANINGS.get(name, 'a symbol of the logic')}.\n\n{sorts}"


def domains(sort: Sort) -> list[Sort]:
    return [sort.parts[0], *domains(sort.parts[1])] if sort.kind == "Fun" else []


def function(body: Callable[..., TermLike], *sorts: Sort) -> Term:
    """The term for a Python function of terms: `function(lambda w: norm(w)**2, VEC)`."""
    code = body.__code__
    names = code.co_varnames[: code.co_argcount - len(body.__defaults__ or ())]
    if len(names) > len(sorts):
        raise SortError(f"expected a function of {len(sorts)} argument(s), not {len(names)}")
    # While the body is built, its variables have names that nothing else can have.
    token = object()
    hidden = [Var(f"{n}@{id(token)}", sort) for n, sort in zip(names, sorts, strict=False)]
    term = as_term(body(*hidden))
    for name, variable in reversed(list(zip(names, hidden, strict=True))):
        bound = fresh(name, variable.sort, term.free)
        term = Lam(bound, substitute(term, {variable: bound}))
    return term


def define(
    name: str,
    parameters: Sequence[Var],
    meaning: Term | Sort,
    *,
    domain: Term | None = None,
    regions: Mapping[int, Term] | None = None,
    latex: str = "",
) -> Symbol:
    """A symbol with a closed, non-recursive definition, or a primitive one of the given sort."""
    body, sort = (meaning, meaning.sort) if isinstance(meaning, Term) else (None, meaning)
    return Symbol(name, tuple(parameters), sort, body, domain, regions or {}, latex)


def variables(names: str, sort: Sort) -> list[Var]:
    """A variable of this sort for each of the names, which spaces part."""
    return [Var(name, sort) for name in names.split()]
