"""Terms: immutable, well-sorted trees that keep the form in which they were written.

Equal trees are one object, so compare terms with `is`; `==` builds an equation. Sets and dicts of
terms work as usual, but `term in some_list` does not. A term shares its subterms and can be
exponentially larger as a tree than in memory, so a function that walks one must memoise.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from hashlib import blake2b
from typing import Any, Protocol, Self, TypeAlias, cast
from weakref import WeakValueDictionary

from verify.display import shown
from verify.logic.errors import InputError, SortError
from verify.logic.sorts import REAL, VEC, Fun, Sort

TermLike: TypeAlias = "Term | int | float | Fraction"

# A float with more digits than this is the residue of a division, not something that was typed.
MAX_FLOAT_DIGITS = 13


class Signature(Protocol):
    """What a term knows of its symbol. `symbols.Symbol` explains each part."""

    @property
    def parameters(self) -> tuple[Var, ...]: ...
    @property
    def meaning(self) -> Term | None: ...
    @property
    def domain(self) -> Term | None: ...
    @property
    def regions(self) -> Mapping[int, Term]: ...
    @property
    def latex(self) -> str: ...
    def __call__(self, *arguments: TermLike) -> Term: ...
    def result_sort(self, sorts: tuple[Sort, ...]) -> Sort: ...
    def at(self, template: Term, args: Sequence[Term]) -> Term: ...


SYMBOLS: dict[str, Signature] = {}
_interned: WeakValueDictionary[tuple[object, ...], Term] = WeakValueDictionary()


def _operator(name: str, *, reflected: bool = False) -> Callable[[Term, TermLike], Term]:
    def method(self: Term, other: TermLike) -> Term:
        return SYMBOLS[name](other, self) if reflected else SYMBOLS[name](self, other)

    return method


class Term:
    """A variable, a number, a symbol with its arguments, an application or a function."""

    __slots__ = ("__weakref__", "args", "depth", "digest", "free", "memo", "name", "sort")

    name: str
    sort: Sort
    args: tuple[Term, ...]
    free: frozenset[Var]
    depth: int
    digest: int  # structural, the same in every process: it orders terms reproducibly
    memo: dict[str, Any]  # results of pure functions of this term

    @classmethod
    def _make(cls, name: str, sort: Sort, args: tuple[Term, ...], **fields: object) -> Self:
        key = (cls, name, sort, *map(id, args))
        known = _interned.get(key)
        if known is not None:
            return cast("Self", known)
        term = object.__new__(cls)
        label = f"{cls.__name__} {name} {[arg.digest for arg in args] or sort}"
        digest = int.from_bytes(blake2b(label.encode(), digest_size=8).digest()) >> 3
        depth = 1 + max((arg.depth for arg in args), default=0)
        fields.update(name=name, sort=sort, args=args, digest=digest, depth=depth, memo={})
        for field, value in fields.items():
            object.__setattr__(term, field, value)
        object.__setattr__(term, "free", term._free_variables())
        _interned[key] = term
        return term

    def _free_variables(self) -> frozenset[Var]:
        free: frozenset[Var] = frozenset()
        for arg in self.args:
            free = arg.free if free <= arg.free else free | arg.free
        return free

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("terms are immutable")

    def __hash__(self) -> int:
        return self.digest

    def __bool__(self) -> bool:
        raise InputError(
            "a formula has no Python truth value; write (a < b) & (b < c) for a < b < c, "
            "and & | ~ for and, or, not"
        )

    def __repr__(self) -> str:
        return shown("term_text", self)

    def _repr_latex_(self) -> str:
        return f"${shown('term_latex', self)}$"

    def __call__(self, *arguments: TermLike) -> Term:
        result = self
        for argument in arguments:
            expected = result.sort.parts[0] if result.sort.kind == "Fun" else None
            result = App(result, as_term(argument, expected))
        return result

    def __eq__(self, other: TermLike) -> Term:  # type: ignore[override]
        return SYMBOLS["eq"](self, other)

    def __ne__(self, other: TermLike) -> Term:  # type: ignore[override]
        return SYMBOLS["ne"](self, other)

    def __neg__(self) -> Term:
        return SYMBOLS["neg"](self)

    def __abs__(self) -> Term:
        return SYMBOLS["abs"](self)

    def __invert__(self) -> Term:
        return SYMBOLS["not"](self)

    __add__, __radd__ = _operator("add"), _operator("add", reflected=True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", reflected=True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", reflected=True)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", reflected=True)
    __pow__, __rpow__ = _operator("pow"), _operator("pow", reflected=True)
    __lt__, __le__, __gt__, __ge__ = map(_operator, ("lt", "le", "gt", "ge"))
    __and__, __or__ = _operator("and"), _operator("or")


class Var(Term):
    """Var(name, sort): a variable."""

    __slots__ = ()
    __match_args__ = ("name",)

    def __new__(cls, name: str, sort: Sort) -> Self:
        return cls._make(name, sort, ())

    def _free_variables(self) -> frozenset[Var]:
        return frozenset([self])


class Num(Term):
    """Num(value): an integer or a fraction as a term."""

    __slots__ = ("value",)
    __match_args__ = ("value",)
    value: Fraction

    def __new__(cls, value: Fraction | int) -> Self:
        value = Fraction(value)
        return cls._make(f"{value.numerator:x}/{value.denominator:x}", REAL, (), value=value)


class Op(Term):
    """A symbol of the vocabulary with all its arguments. Binders take a `Lam`."""

    __slots__ = ()
    __match_args__ = ("name", "args")

    def __new__(cls, name: str, *args: Term) -> Self:
        return cls._make(name, SYMBOLS[name].result_sort(tuple(arg.sort for arg in args)), args)

    @property
    def symbol(self) -> Signature:
        return SYMBOLS[self.name]


class App(Term):
    __slots__ = ("argument", "function")
    __match_args__ = ("function", "argument")
    function: Term
    argument: Term

    def __new__(cls, function: Term, argument: Term) -> Self:
        if function.sort.kind != "Fun":
            raise SortError(f"a {function.sort} is not a function; write * for a product")
        domain, result = function.sort.parts
        if argument.sort != domain:
            raise SortError(f"this function takes a {domain}, not a {argument.sort}")
        return cls._make("", result, (function, argument), function=function, argument=argument)


class Lam(Term):
    """Lam(variable, body): the function that takes the variable to the body."""

    __slots__ = ("body", "variable")
    __match_args__ = ("variable", "body")
    variable: Var
    body: Term

    def __new__(cls, variable: Var, body: Term) -> Self:
        if not isinstance(variable, Var):
            raise SortError("only a variable can be bound")
        sort = Fun(variable.sort, body.sort)
        return cls._make("", sort, (variable, body), variable=variable, body=body)

    def _free_variables(self) -> frozenset[Var]:
        return self.body.free - {self.variable}


def as_term(value: TermLike, expected: Sort | None = None) -> Term:
    """A Python number as one would write it; 0 is the zero vector where a vector is expected."""
    if isinstance(value, Term):
        return value
    if isinstance(value, bool) or not isinstance(value, int | float | Fraction):
        raise SortError(f"expected a term or a number, not the {type(value).__name__} {value!r}")
    if value == 0 and expected == VEC:
        return Op("zero")
    if value < 0:
        return Op("neg", as_term(-value))
    if isinstance(value, float):
        if not value < float("inf") or float(f"{value:.{MAX_FLOAT_DIGITS}g}") != value:
            raise InputError(f"the float {value!r} is no short decimal; write Fraction(1, 3) for ⅓")
        return Num(Fraction(repr(value)))
    if value.denominator == 1:
        return Num(value)
    return Op("div", Num(value.numerator), Num(value.denominator))


def rebuild(term: Term, args: tuple[Term, ...]) -> Term:
    """`term` with other children."""
    if all(new is old for new, old in zip(args, term.args, strict=True)):
        return term
    if isinstance(term, Lam):
        return Lam(cast("Var", args[0]), args[1])
    return App(*args) if isinstance(term, App) else Op(term.name, *args)


def subterms(
    *roots: Term,
    under_binders: bool = True,
    skip: Callable[[Term], bool] | None = None,
    into: Callable[[Term], bool] | None = None,
) -> Iterator[Term]:
    """Every distinct subterm once, children before parents, left to right.

    A term for which `skip` holds is left out, and so are those that only it leads to. One that the
    walk does not go `into` counts as a leaf. This is the one walk: whatever is computed from the
    leaves up is a loop over it, and so needs no stack however deep the term is.
    """
    seen: set[Term] = set()
    pending = [(root, False) for root in reversed(roots)]
    while pending:
        term, expanded = pending.pop()
        if expanded:
            yield term
        elif term not in seen and not (skip and skip(term)):
            seen.add(term)
            pending.append((term, True))
            if (under_binders or not isinstance(term, Lam)) and (into is None or into(term)):
                pending.extend((arg, False) for arg in reversed(term.args))


def operands(term: Term, is_done: Callable[[Term], bool]) -> Iterator[Term]:
    """The numbers and vectors beneath a term that are not done, children before parents.

    A walk that remembers its results takes these first, and so never recurses far: sums and
    iterates are the only terms that get deep.
    """
    return subterms(*term.args, skip=lambda part: part.sort not in (REAL, VEC) or is_done(part))


def is_op(term: Term, *names: str) -> bool:
    return isinstance(term, Op) and term.name in names


def conjuncts(formula: Term) -> list[Term]:
    """The parts of a nested conjunction, in order."""
    parts, pending = [], [formula]
    while pending:
        if is_op(part := pending.pop(), "and", "true"):
            pending.extend(reversed(part.args))
        else:
            parts.append(part)
    return parts
