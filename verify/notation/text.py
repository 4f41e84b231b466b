"""Terms and claims as plain text. What a `.claims` file can say is printed as it is written."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from types import MappingProxyType

from verify.logic.claims import Claim
from verify.logic.sorts import BOOL, REAL, VEC, Dist, Sort
from verify.logic.terms import Lam, Op, Term, Var
from verify.notation.layout import Declaration, layout, let_names
from verify.notation.printing import INDICES, Level, Piece, Printer, by_sort, decimal, digits
from verify.notation.pseudocode import KEYWORDS, Row, is_line, parameters, property_name

_KEYWORDS = {**KEYWORDS, Dist(VEC): "random"}
_FOLDS = {"total": "sum", "prod": "prod", "least": "min", "greatest": "max"}
_ARITHMETIC = {
    "add": (" + ", Level.SUM),
    "sub": (" - ", Level.SUM),
    "mul": ("*", Level.PRODUCT),
    "div": ("/", Level.PRODUCT),
}
_SETS = {"Real": "ℝ", "Vec": "ℝⁿ", "Bool": "{true, false}"}
_SPELLINGS = {"subgrad": "grad", "zero": "0", "argmin_on": "argmin", "expect": "E"}


def text(term: Term, names: Mapping[Term, str] = MappingProxyType({})) -> str:
    """The term on one line. `names` gives the parts to show by name, as `let_names` does."""
    printer = _Text([term], names)
    return printer.lines(term) if is_line(term) else printer.formula(term)


def claim_text(claim: Claim) -> str:
    """The claim in the lines of a `.claims` file, the last of which is `claim: conclusion`."""
    return _lines(claim, _Text([*claim.variables, claim.conclusion], let_names(claim)))


def unsorted_text(claim: Claim, *, is_definition: bool) -> str:
    """Without the sorts of quantifiers, as a report of version 0.1 holds it."""
    if is_definition:
        return "".join(f"{n} = {_Unsorted([term], {}).formula(term)}" for n, term in claim.lets)
    return _lines(claim, _Unsorted([*claim.variables, claim.conclusion], let_names(claim)))


def _lines(claim: Claim, printer: _Text) -> str:
    parts = layout(claim)
    return "\n".join(
        [
            *map(printer.declaration, parts.declarations),
            *(f"let {printer.definition(name, term)}" for name, term in parts.definitions),
            *map(printer.lines, parts.assumptions),
            f"claim: {printer.formula(claim.conclusion)}",
        ]
    )


def _set(sort: Sort) -> str:
    """The sort as the set that it stands for."""
    if sort.kind == "Dist":
        return f"distributions on {_factor(sort.parts[0])}"
    if not sort.parts:
        return _SETS.get(sort.kind, sort.name)
    return (" × " if sort.kind == "Pair" else " → ").join(map(_factor, sort.parts))


def _factor(sort: Sort) -> str:
    return f"({_set(sort)})" if sort.parts else _set(sort)


class _Text(Printer):
    relations = MappingProxyType(
        {"eq": "==", "ne": "!=", "le": "<=", "lt": "<", "ge": ">=", "gt": ">"}
    )
    connectives = MappingProxyType({"and": "and", "or": "or"})

    def declaration(self, declared: Declaration) -> str:
        names = ", ".join(variable.name for variable in declared.variables)
        properties = [
            f"{has.name}({', '.join(map(self.formula, has.args[1:]))})".removesuffix("()")
            for has in declared.properties
        ]
        properties = ["convex" if has == "convex_set" else has for has in properties]
        sort = declared.sort
        if sort in _KEYWORDS:
            line = f"{'integer' if declared.integer else _KEYWORDS[sort]} {names}"
        elif sort.kind == "Dist":
            line = f"distribution {names} on {_set(sort.parts[0])}"
        elif sort.kind != "Fun":
            line = f"point {names} in {_set(sort)}"
        elif sort.parts[1] == BOOL:
            line = f"set {names} in {_set(sort.parts[0])}"
        else:
            line, properties = f"function {names}", [_set(sort), *properties]
        return f"{line}: {', '.join(properties)}" if properties else line

    def lines(self, term: Term) -> str:
        return "\n".join("    " * depth + line for depth, line in self.algorithm(term))

    def row(self, row: Row) -> str:
        term, listed = row.term, ", ".join(map(self._property, row.properties))
        if row.loop:
            return f"for {self._range(row.loop.index.name, term, self.formula)}:"
        if term.name == "defines":
            variables, body = parameters(term.args[1])
            marked = ", ".join("real " * (v.sort == REAL) + v.name for v in variables)
            left = self.formula(term.args[0]) + (f"({marked})" if variables else "")
            return f"let {left} = {self.formula(body)}"
        if not is_line(term):
            return f"assume {self.formula(term)}"
        keyword = "random" if term.name == "draws" else _KEYWORDS.get(term.args[0].sort, "function")
        return f"{keyword} {self.formula(term.args[0])}" + (f": {listed}" if listed else "")

    def _property(self, has: Term) -> str:
        constants = has.args if has.name.startswith("has_") else has.args[1:]
        listed = (".." if has.name == "has_uniform" else ", ").join(map(self.formula, constants))
        return property_name(has) + (f"({listed})" if constants else "")

    @staticmethod
    def _range(index: str, term: Term, show: Callable[[Term], str]) -> str:
        low, *high = map(show, term.args[:-1])
        return f"{index} in {low}..{high[0]}" if high else f"{index} >= {low}"

    def element(self, name: str, indices: str) -> str:
        return f"{name}[{indices}]"

    def name(self, name: str) -> str:
        return name

    def bracket(self, source: str) -> str:
        return f"({source})"

    def where(self, body: str, definitions: Sequence[str]) -> str:
        return f"{body} where {'; '.join(definitions)}"

    def number(self, value: Fraction) -> Piece:
        if value < 0:
            source, level = self.number(-value)
            return Piece(f"-{source}", min(level, Level.SIGN))
        if short := decimal(value):
            return Piece(f"{short[0]}e{short[1]}" if short[1] else short[0])
        return Piece(f"{digits(value.numerator)}/{digits(value.denominator)}", Level.PRODUCT)

    def function(self, term: Lam) -> Piece:
        variables, body = self.parameters(term)
        bound = self.bind(variables)
        names = ", ".join(bound.values())
        names = self.bracket(names) if len(bound) > 1 else names
        return Piece(f"{names} ↦ {self.under(bound, body).source}", Level.BINDER)

    def operation(self, term: Op) -> Piece:
        match term.name, term.args:
            case name, (left, right) if name in _ARITHMETIC:
                sign, level = _ARITHMETIC[name]
                second = self.within(self.piece(right), Level(level + 1))
                second = self.bracket(second) if second.startswith("-") else second
                return Piece(self.within(self.piece(left), level) + sign + second, level)
            case "neg", (operand,):
                return Piece(f"-{self.at(operand, Level.POWER)}", Level.SIGN)
            case "pow", (base, exponent):
                return Piece(
                    f"{self.at(base, Level.ATOM)}^{self.at(exponent, Level.ATOM)}", Level.POWER
                )
            case "not", (operand,):
                return Piece(f"not {self.at(operand, Level.NOT)}", Level.NOT)
            case "implies" | "eq" | "ne", (left, right):
                word = {"implies": "implies", "eq": "iff", "ne": "xor"}[term.name]
                sides = self.at(left, Level.OR), self.at(right, Level.OR)
                return Piece(f" {word} ".join(sides), Level.IMPLIES)
            case "ite", args:
                test, then, otherwise = [self.at(arg, Level.OR) for arg in args]
                return Piece(f"{then} if {test} else {otherwise}", Level.BINDER)
            case "pair", args:
                return Piece(self.bracket(self.listed(args)))
            case "between", args:
                index, low, high = [self.at(arg, Level.SUM) for arg in args]
                return Piece(f"{index} in {low}..{high}", Level.RELATION)
            case "min" | "max" as name, args:
                while self.is_open(args[0], name):
                    args = (*args[0].args, *args[1:])
                return Piece(f"{name}({self.listed(args)})")
            case "forall" | "exists" as name, _:
                bound, body = self.quantified(term)
                source = f"{name} {self._sorted(bound)}: {self.under(bound, body).source}"
                return Piece(source, Level.BINDER)
        name = _SPELLINGS.get(term.name, term.name)
        return Piece(
            self._binding(term) or (f"{name}({self.listed(term.args)})" if term.args else name)
        )

    def _sorted(self, bound: Mapping[Var, str]) -> str:
        """Bound variables with their sorts: `real a, b, vector x`."""
        groups = ((sort, ", ".join(names)) for sort, names in by_sort(bound))
        return ", ".join(
            f"{_KEYWORDS[sort]} {names}" if sort in (REAL, VEC) else f"{names} in {_factor(sort)}"
            for sort, names in groups
        )

    def _binding(self, term: Op) -> str:
        """An operation that binds a variable, or nothing for any other."""
        match term.name, term.args:
            case "each" | "onward", (*_, function):
                index, body = self.binder(function, INDICES)
                return f"{self.within(body, Level.OR)} for {self._range(index, term, self.at)}"
            case "expect_given", (body, step):
                return f"E({self.at(body)} given {self.at(step)})"
            case "sum" | "series" | "total" | "prod" | "least" | "greatest", (*ends, function):
                low, high, *_ = [*(self.at(end, Level.SUM) for end in ends), "∞"]
                index, body = self.binder(function, INDICES)
                word = _FOLDS.get(term.name, "sum")
                return f"{word}({self.within(body, Level.OR)} for {index} in {low}..{high})"
            case "integral", (start, stop, function):
                variable, body = self.binder(function)
                span = f"{variable} from {self.at(start)} to {self.at(stop)}"
                return f"integral({self.within(body, Level.OR)} for {span})"
            case "E", (law, function):
                if drawn := self.drawn(term):
                    return f"E({self.under(*drawn).source})"
                variable, body = self.binder(function)
                return f"E({self.within(body, Level.OR)} for {variable} ~ {self.at(law)})"
            case "sup" | "inf", _:
                bound, guard, body = self.extremum(term)
                variable = self._sorted(bound)
                condition = f" if {guard.source}" if guard else ""
                return f"{term.name}({self.within(body, Level.OR)} for {variable}{condition})"
            case "lim", (function,):
                index, body = self.binder(function, "n m k")
                return f"lim({self.within(body, Level.OR)} as {index} → ∞)"
            case "lim_left", (function, end):
                variable, body = self.binder(function)
                return f"lim({self.within(body, Level.OR)} as {variable} ↑ {self.at(end)})"
        return ""


class _Unsorted(_Text):
    def _sorted(self, bound: Mapping[Var, str]) -> str:
        return ", ".join(bound.values())
