"""What plain text and LaTeX share: the structure, names for bound variables, and abbreviations."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from itertools import chain, count, groupby, pairwise
from typing import ClassVar, NamedTuple

from verify.kernel.algorithms import OUTCOMES
from verify.logic.claims import Claim
from verify.logic.programs import arity, spine
from verify.logic.sorts import Sort
from verify.logic.substitution import apply
from verify.logic.terms import App, Lam, Num, Op, Term, Var, is_op, subterms
from verify.logic.vocabulary.algorithms import LOOPS
from verify.notation.layout import Declaration, Row, is_line, layout, rows

# A formula of more nodes than this fills a screen, so its repeated parts get names.
MAX_PLAIN_SIZE = 400
# A name saves nothing for a part of fewer nodes.
MIN_ABBREVIATED_SIZE = 8
# Deeper parts get names too, which keeps printing within Python's recursion limit.
MAX_HEIGHT = 80
# A decimal with more digits than this is shown as a fraction, if that is shorter.
MAX_DECIMAL_DIGITS = 20

_LETTERS = {
    "Real": "t s r a b c",
    "Vec": "x y z u v w",
    "Fun": "f g h phi psi",
    "Dist": "X Y Z mu nu",
    "Pair": "z w",
    "Bool": "p q",
}
_FOLDS = ("sum", "series", "total", "prod", "least", "greatest")
# The letters that these binders choose from, for a variable that has no name of the user's.
_INDICES = {**dict.fromkeys((*_FOLDS, *LOOPS), "i j k n m"), "lim": "n m k"}
_BINDERS = (*_INDICES, "integral", "E", "lim_left", "sup", "inf")


class Level(IntEnum):
    """How tightly a piece holds together."""

    BINDER = 0
    IMPLIES = 1
    OR = 2
    AND = 3
    NOT = 4
    RELATION = 5
    SUM = 6
    PRODUCT = 7
    SIGN = 8
    POWER = 9
    ATOM = 10


class Piece(NamedTuple):
    source: str
    level: Level = Level.ATOM


class ClaimParts(NamedTuple):
    """Each string can stand alone."""

    declarations: tuple[str, ...]
    definitions: tuple[str, ...]
    hypotheses: tuple[str, ...]
    conclusion: str


@dataclass
class _Scope:
    """The body of a binder, with the abbreviations that mention its variables."""

    bound: dict[Var, str]
    abbreviated: dict[Term, None] = field(default_factory=dict)


class Printer(ABC):
    """Prints the terms in `roots` and their parts, so that one name means one thing in all."""

    relations: ClassVar[Mapping[str, str]]
    connectives: ClassVar[Mapping[str, str]]
    phrases: ClassVar[Mapping[str, str]]  # with a {} for each part
    ends: ClassVar[Level]  # how tightly those of a sum's range have to hold together

    def __init__(self, roots: Sequence[Term], names: Mapping[Term, str]) -> None:
        self._names: dict[Term, str] = {}
        for term, name in names.items():
            # The kernel leaves its normal form on a term, and its theorems hold that form.
            for form in (term, term.memo.get("normal", term)):
                if form.args:
                    self._names.setdefault(form, name)
        self._taken = {*names.values(), *(v.name for root in roots for v in root.free)}
        self._given = names
        self._drawn: set[Var] = set()
        self._short: dict[Term, str] = {}
        self._scopes: list[_Scope] = []

    @abstractmethod
    def name(self, name: str) -> str: ...

    @abstractmethod
    def magnitude(self, value: Fraction) -> Piece: ...

    @abstractmethod
    def operation(self, term: Op) -> Piece: ...

    @abstractmethod
    def binding(self, name: str, variable: str, head: str, body: Piece) -> Piece:
        """A sum or the like. The head is the phrase that says what its variable ranges over."""

    @abstractmethod
    def element(self, name: str, indices: str) -> str: ...

    @abstractmethod
    def with_sorts(self, bound: Mapping[Var, str]) -> str:
        """Bound variables with their sorts."""

    @abstractmethod
    def declaration(self, declared: Declaration) -> str: ...

    @abstractmethod
    def introduction(self, row: Row) -> str:
        """The line of an algorithm that declares or draws an element."""

    @abstractmethod
    def lines(self, term: Term) -> str:
        """An assumption, which may be a part of an algorithm."""

    def phrase(self, name: str, *parts: str) -> str:
        return self.phrases[name].format(*parts)

    def bracket(self, source: str) -> str:
        return self.phrase("bracket", source)

    def parameter(self, variable: Var) -> str:
        return self.name(variable.name)

    def claim(self, claim: Claim) -> ClaimParts:
        parts = layout(claim)
        return ClaimParts(
            tuple(map(self.declaration, parts.declarations)),
            tuple(self.definition(name, term) for name, term in parts.definitions),
            tuple(map(self.lines, parts.assumptions)),
            self.formula(claim.conclusion),
        )

    def algorithm(self, term: Term) -> list[str]:
        """Its lines, indented. An index keeps its own name throughout."""
        return [self.phrase("indent") * row.depth + self._row(row) for row in rows(term)]

    def _row(self, row: Row) -> str:
        term = row.term
        if row.loop:
            index, ends = self.name(row.loop.index.name), map(self.formula, term.args[:-1])
            return self.phrase("loop", self.phrase(term.name, index, *ends))
        if term.name == "defines":
            variables, body = parameters(term.args[1])
            listed = self.bracket(", ".join(map(self.parameter, variables))) if variables else ""
            return self.phrase("let", self.formula(term.args[0]) + listed, self.formula(body))
        if is_line(term):
            return self.introduction(row)
        return self.phrase("assume", self.formula(term))

    def formula(self, term: Term) -> str:
        self._abbreviate(term)
        return self._scoped({}, lambda: self.piece(term)).source

    def definition(self, name: str, term: Term) -> str:
        """`name = term`, or `name(x) = body` for a function."""
        self._abbreviate(term, opened=True)
        if not isinstance(term, Lam):
            return f"{self.name(name)} = {self._scoped({}, lambda: self._written(term)).source}"
        variables, body = self._parameters(term)
        bound = self._bind(variables)
        value = self._scoped({}, lambda: self._under(bound, body))
        listed = self.bracket(", ".join(map(self.name, bound.values())))
        return f"{self.name(name)}{listed} = {value.source}"

    def at(self, term: Term, level: Level = Level.BINDER) -> str:
        """The term, in brackets unless it holds together at this level."""
        return self.within(self.piece(term), level)

    def within(self, piece: Piece, level: Level) -> str:
        return piece.source if piece.level >= level else self.bracket(piece.source)

    def listed(self, terms: Sequence[Term]) -> str:
        return ", ".join([self.at(term) for term in terms])

    def piece(self, term: Term) -> Piece:
        scope = self._home(term)
        if isinstance(term, Var):
            return Piece(self.name(scope.bound.get(term, term.name)))
        if self._has_let(term):
            return Piece(self.name(self._names[term]))
        if term in self._short:
            scope.abbreviated[term] = None
            return Piece(self.name(self._short[term]))
        applied = self._applied(term)
        return self._written(term) if applied is term else self.piece(applied)

    def _applied(self, term: Term) -> Term:
        """`(x ↦ x^2)(y)` reads better as `y^2`, if the argument is small and nothing is lost."""
        if isinstance(term, App) and not self._is_named(term):
            function, argument = self._applied(term.function), term.argument
            if isinstance(function, Lam) and not self._is_named(function):
                is_small = not any(part.args for part in argument.args)
                if not argument.args or (is_small and function.variable in function.body.free):
                    return self._applied(apply(function, argument))
        return term

    def _is_open(self, term: Term, *operations: str) -> bool:
        """Whether the term is one of these operations, and is shown as such and not by a name."""
        return is_op(term, *operations) and not self._is_named(term)

    def flattened(self, term: Term) -> tuple[Term, ...]:
        """The arguments of `min(min(a, b), c)` are a, b and c."""
        args = term.args
        while len(args) > 1 and self._is_open(args[0], term.name):
            args = (*args[0].args, *args[1:])
        return args

    def _is_named(self, term: Term) -> bool:
        return term in self._short or self._has_let(term)

    def _parameters(self, function: Lam) -> tuple[list[Var], Term]:
        variables, body = [function.variable], function.body
        while isinstance(body, Lam) and not self._is_named(body):
            if body.variable in set(variables):
                break
            variables.append(body.variable)
            body = body.body
        return variables, body

    def _opened(self, function: Term) -> tuple[Var, Term]:
        """A variable, and the value of the function there."""
        if isinstance(function, Lam) and not self._is_named(function):
            return function.variable, function.body
        variable = Var(f"#{len(self._scopes)}#", function.sort.parts[0])
        return variable, App(function, variable)

    def _quantified(self, term: Op) -> tuple[dict[Var, str], Term]:
        """The variables of a run of like quantifiers, and what follows them."""
        variable, body = self._opened(term.args[0])
        variables = [variable]
        while self._is_open(body, term.name):
            variable, inner = self._opened(body.args[0])
            if variable in set(variables):
                break
            variables, body = [*variables, variable], inner
        return self._bind(variables), body

    def _drawn_in(self, term: Op) -> tuple[dict[Var, str], Term] | None:
        """The variables and the body of an expectation whose laws are named as their draws are."""
        bound: dict[Var, str] = {}
        body: Term = term
        while not self._home(term).bound and (body is term or self._is_open(body, "E")):
            law, (variable, inner) = body.args[0], self._opened(body.args[1])
            if not isinstance(law, Var) or law.name != variable.name or variable in bound:
                break
            bound[variable], body = law.name, inner
        self._drawn.update(bound)
        return (bound, body) if bound else None

    def _bind(self, variables: Sequence[Var], letters: str = "") -> dict[Var, str]:
        """Names for bound variables that hide nothing. The user's own are kept where possible."""
        taken = self._taken.union(*(scope.bound.values() for scope in self._scopes))
        bound = {}
        for variable in variables:
            bound[variable] = next(n for n in _candidates(variable, letters) if n not in taken)
            taken.add(bound[variable])
        return bound

    def _under(self, bound: dict[Var, str], body: Term) -> Piece:
        return self._scoped(bound, lambda: self.piece(body))

    def _binder(self, term: Op) -> Piece:
        if term.name == "E" and (drawn := self._drawn_in(term)):
            return Piece(self.phrase("mean", self._under(*drawn).source))
        *others, function = reversed(term.args) if term.name == "lim_left" else term.args
        variable, body = self._opened(function)
        bound = self._bind([variable], _INDICES.get(term.name, ""))
        name = self.name(bound[variable])
        if term.name in ("sup", "inf"):
            (member, condition), head = self._opened(others[0]), self.with_sorts(bound)
            if not is_op(condition, "true"):
                guard = self._under({member: bound[variable]}, condition)
                head = self.phrase("such that", head, guard.source)
        else:
            level = self.ends if term.name in _FOLDS else Level.BINDER
            head = self.phrase(term.name, name, *(self.at(end, level) for end in others))
        return self.binding(term.name, name, head, self._under(bound, body))

    def _has_let(self, term: Term) -> bool:
        """A binder hides a `let` that mentions its variable, unless that is a random vector."""
        return term in self._names and all(
            variable in self._drawn
            for scope in self._scopes
            for variable in term.free.intersection(scope.bound)
        )

    def _home(self, term: Term) -> _Scope:
        """The innermost scope that binds a variable of the term."""
        for scope in reversed(self._scopes):
            if not term.free.isdisjoint(scope.bound):
                return scope
        return self._scopes[0]

    def _scoped(self, bound: dict[Var, str], body: Callable[[], Piece]) -> Piece:
        scope = _Scope(bound)
        self._scopes.append(scope)
        piece = body()
        written: dict[Term, str] = {}
        while waiting := [term for term in scope.abbreviated if term not in written]:
            written.update((term, self._written(term).source) for term in waiting)
        self._scopes.pop()
        if not written:
            return piece
        ordered = sorted(written, key=lambda term: int(self._short[term][1:]))
        definitions = [f"{self.name(self._short[term])} = {written[term]}" for term in ordered]
        listed = self.phrase("next definition").join(definitions)
        return Piece(self.phrase("where", piece.source, listed), Level.BINDER)

    def _written(self, term: Term) -> Piece:
        match term:
            case Num(value):
                size = self.magnitude(abs(value))
                return Piece(f"-{size.source}", min(size.level, Level.SIGN)) if value < 0 else size
            case Lam():
                return self._function(term)
            case App():
                return self._call(term)
            case Op("E", (law, function)) if law.sort.parts[0] == OUTCOMES:
                body, step = self._opened(function)[1], spine(law)[1][1:2]
                return self.operation(
                    Op("expect_given", body, *step) if step else Op("expect", body)
                )
            case Op("checked", (_, value)):
                return self.piece(value)
            case Op("and" | "or" as name, parts):
                return self._connective(name, parts)
            case Op(name, (left, _)) if name in self.relations and left.sort.kind != "Bool":
                return self._chain([term])
            case Op("implies" | "eq" | "ne" as name, parts):
                sides = (self.at(part, Level.OR) for part in parts)
                return Piece(f" {self.connectives[name]} ".join(sides), Level.IMPLIES)
            case Op("forall" | "exists" as name):
                bound, body = self._quantified(term)
                source = self.phrase(name, self.with_sorts(bound), self._under(bound, body).source)
                return Piece(source, Level.BINDER)
            case Op(name) if name in _BINDERS:
                return self._binder(term)
            case Op():
                return self.operation(term)
        return self.piece(term)

    def _function(self, term: Lam) -> Piece:
        variables, body = self._parameters(term)
        bound = self._bind(variables)
        names = ", ".join(map(self.name, bound.values()))
        names = self.bracket(names) if len(bound) > 1 else names
        return Piece(self.phrase("function", names, self._under(bound, body).source), Level.BINDER)

    def _call(self, term: App) -> Piece:
        function, arguments = term.function, [term.argument]
        while isinstance(function, App) and not self._is_named(function):
            arguments.insert(0, function.argument)
            function = function.function
        arguments = [argument for argument in arguments if argument.sort != OUTCOMES]
        if indices := arity(function):
            family = family_name(self._given.get(function, function.name))
            name, rest = self.element(family, self.listed(arguments[:indices])), arguments[indices:]
            return Piece(name + (self.bracket(self.listed(rest)) if rest else ""))
        if not arguments:
            return self.piece(function)
        return Piece(self.at(function, Level.ATOM) + self.bracket(self.listed(arguments)))

    def _connective(self, name: str, parts: Sequence[Term]) -> Piece:
        if name == "and" and self._is_chain(parts):
            return self._chain(parts)
        level = Level.AND if name == "and" else Level.OR
        shown = [self.at(part, Level(level + 1)) for part in parts]
        return Piece(f" {self.connectives[name]} ".join(shown), level)

    def _is_chain(self, parts: Sequence[Term]) -> bool:
        return any(
            all(self._is_open(p, *names) and p.args[0].sort.kind != "Bool" for p in parts)
            for names in (("le", "lt", "eq"), ("ge", "gt", "eq"))
        ) and all(first.args[1] is second.args[0] for first, second in pairwise(parts))

    def _chain(self, links: Sequence[Term]) -> Piece:
        source = self.at(links[0].args[0], Level.SUM)
        for link in links:
            source += f" {self.relations[link.name]} {self.at(link.args[1], Level.SUM)}"
        return Piece(source, Level.RELATION)

    def _abbreviate(self, root: Term, *, opened: bool = False) -> None:
        """Choose the parts that are shown by a short name."""
        bound = _bound_in(root)

        def is_named(part: Term) -> bool:
            is_hidden = not part.free.isdisjoint(bound) or (opened and part is root)
            return part in self._names and not is_hidden

        parts = list(subterms(root, into=lambda part: not is_named(part)))
        named = set(filter(is_named, parts))
        uses = Counter(arg for part in parts if part not in named for arg in part.args)
        size: dict[Term, int] = {}
        for part in parts:
            size[part] = 1 if part in named else 1 + sum(size[arg] for arg in part.args)
        too_large = size[root] > MAX_PLAIN_SIZE
        unused = (name for number in count(1) if (name := f"t{number}") not in self._taken)
        height: dict[Term, int] = {}
        for part in parts:
            args = () if part in named else part.args
            size[part] = 1 + sum(size[arg] for arg in args)
            height[part] = 1 + max((height[arg] for arg in args), default=0)
            repeated = too_large and uses[part] > 1 and size[part] >= MIN_ABBREVIATED_SIZE
            if part not in named and (repeated or height[part] > MAX_HEIGHT) and part is not root:
                self._short[part] = self._short.get(part) or next(unused)
                self._taken.add(self._short[part])
            if part in named or part in self._short:
                size[part] = height[part] = 1


def _bound_in(root: Term) -> frozenset[Var]:
    for part in subterms(root, skip=lambda part: "bound" in part.memo):
        inner = frozenset[Var]().union(*(arg.memo["bound"] for arg in part.args))
        part.memo["bound"] = inner | {part.variable} if isinstance(part, Lam) else inner
    bound: frozenset[Var] = root.memo["bound"]
    return bound


def family_name(name: str) -> str:
    """Of a sequence. One of choices has a name that no user could have taken."""
    return name.partition("[")[0].partition("@")[0]


def parameters(value: Term) -> tuple[list[Var], Term]:
    """The variables of a function that is written out, and its body."""
    found: list[Var] = []
    while isinstance(value, Lam):
        found, value = [*found, value.variable], value.body
    return found, value


def by_sort(bound: Mapping[Var, str]) -> Iterator[tuple[Sort, list[str]]]:
    """The names of bound variables, in runs of one sort."""
    for sort, variables in groupby(bound, key=lambda variable: variable.sort):
        yield sort, [bound[variable] for variable in variables]


def _candidates(variable: Var, letters: str) -> Iterator[str]:
    if variable.name[:1].isalpha() and "@" not in variable.name:
        return (variable.name + "'" * primes for primes in count())
    plain = (letters or _LETTERS.get(variable.sort.kind, _LETTERS["Vec"])).split()
    return chain(plain, (f"{plain[0]}{number}" for number in count(1)))


def digits(number: int) -> str:
    """`str(number)`, without Python's limit on its length."""
    return f"{Decimal(number):f}"


def decimal(value: Fraction) -> tuple[str, int] | None:
    """A non-negative number as a mantissa and a power of ten, if it is a decimal worth showing."""
    places = value.denominator.bit_length()
    scaled, remainder = divmod(value.numerator * 10**places, value.denominator)
    if remainder:
        return None
    if not scaled:
        return "0", 0
    written = digits(scaled)
    figures = written.rstrip("0")
    fraction = len(digits(value.numerator)) + len(digits(value.denominator))
    if len(figures) > max(MAX_DECIMAL_DIGITS, fraction):
        return None
    last = len(written) - len(figures) - places
    first = last + len(figures) - 1
    if first < -4 or last > 6:  # zeros that the eye would have to count
        return f"{Decimal(f'{figures}e{last - first}'):f}", first
    return f"{Decimal(f'{figures}e{last}'):f}", 0
