"""Terms and claims as plain text. What a `.claims` file can say is printed as it is written."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from types import MappingProxyType

from verify.logic.claims import Claim
from verify.logic.sorts import BOOL, REAL, VEC, Dist, Fun, Sort
from verify.logic.terms import Op, Term, Var
from verify.logic.vocabulary.algorithms import LOOPS
from verify.notation.layout import OF_DRAWS, Declaration, Row, is_line, let_names
from verify.notation.printing import Level, Piece, Printer, by_sort, decimal, digits

_KEYWORDS = {
    REAL: "real",
    VEC: "vector",
    Fun(VEC, REAL): "function",
    Fun(VEC, BOOL): "set",
    Fun(VEC, VEC): "operator",
    Dist(VEC): "random",
}
_BINDERS = {"total": "sum", "series": "sum", "least": "min", "greatest": "max", "lim_left": "lim"}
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


def released_text(claim: Claim, *, is_definition: bool) -> str:
    """As a report of version 0.1 holds it: no quantifier has a sort, and no map is an operator."""
    if is_definition:
        return "".join(f"{n} = {_Released([term], {}).formula(term)}" for n, term in claim.lets)
    return _lines(claim, _Released([*claim.variables, claim.conclusion], let_names(claim)))


def _lines(claim: Claim, printer: _Text) -> str:
    parts = printer.claim(claim)
    lets = (f"let {definition}" for definition in parts.definitions)
    return "\n".join([*parts.declarations, *lets, *parts.hypotheses, f"claim: {parts.conclusion}"])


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
    keywords: Mapping[Sort, str] = _KEYWORDS
    relations = MappingProxyType(
        {"eq": "==", "ne": "!=", "le": "<=", "lt": "<", "ge": ">=", "gt": ">"}
    )
    connectives = MappingProxyType(
        {"and": "and", "or": "or", "implies": "implies", "eq": "iff", "ne": "xor"}
    )
    ends = Level.SUM
    phrases = MappingProxyType(
        {
            "bracket": "({})",
            "function": "{} ↦ {}",
            "forall": "forall {}: {}",
            "exists": "exists {}: {}",
            "where": "{} where {}",
            "next definition": "; ",
            **dict.fromkeys(("sum", "total", "prod", "least", "greatest", "each"), "{} in {}..{}"),
            "series": "{} in {}..∞",
            "integral": "{} from {} to {}",
            "lim": "{} → ∞",
            "lim_left": "{} ↑ {}",
            "E": "{} ~ {}",
            "such that": "{} if {}",
            "mean": "E({})",
            "onward": "{} >= {}",
            "loop": "for {}:",
            "indent": "    ",
            "let": "let {} = {}",
            "assume": "assume {}",
        }
    )

    def declaration(self, declared: Declaration) -> str:
        names = ", ".join(variable.name for variable in declared.variables)
        properties = list(map(self._property, declared.properties))
        sort = declared.sort
        if sort in self.keywords:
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
        return "\n".join(self.algorithm(term))

    def introduction(self, row: Row) -> str:
        target, listed = row.term.args[0], ", ".join(map(self._property, row.properties))
        keyword = "random" if row.term.name == "draws" else _KEYWORDS.get(target.sort, "function")
        return f"{keyword} {self.formula(target)}" + (f": {listed}" if listed else "")

    def _property(self, has: Term) -> str:
        """That of a draw leaves out its subject."""
        constants = has.args if has.name in OF_DRAWS else has.args[1:]
        listed = (".." if has.name == "has_uniform" else ", ").join(map(self.formula, constants))
        name = "convex" if has.name == "convex_set" else OF_DRAWS.get(has.name, has.name)
        return name + (f"({listed})" if constants else "")

    def parameter(self, variable: Var) -> str:
        return "real " * (variable.sort == REAL) + variable.name

    def element(self, name: str, indices: str) -> str:
        return f"{name}[{indices}]"

    def name(self, name: str) -> str:
        return name

    def magnitude(self, value: Fraction) -> Piece:
        if short := decimal(value):
            return Piece(f"{short[0]}e{short[1]}" if short[1] else short[0])
        return Piece(f"{digits(value.numerator)}/{digits(value.denominator)}", Level.PRODUCT)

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
            case "ite", args:
                test, then, otherwise = [self.at(arg, Level.OR) for arg in args]
                return Piece(f"{then} if {test} else {otherwise}", Level.BINDER)
            case "pair", args:
                return Piece(self.bracket(self.listed(args)))
            case "between", args:
                index, low, high = [self.at(arg, Level.SUM) for arg in args]
                return Piece(f"{index} in {low}..{high}", Level.RELATION)
            case "min" | "max" as name, _:
                return Piece(f"{name}({self.listed(self.flattened(term))})")
            case "expect_given", (body, step):
                return Piece(f"E({self.at(body)} given {self.at(step)})")
        name = _SPELLINGS.get(term.name, term.name)
        return Piece(f"{name}({self.listed(term.args)})" if term.args else name)

    def with_sorts(self, bound: Mapping[Var, str]) -> str:
        """`real a, b, vector x`."""
        groups = ((sort, ", ".join(names)) for sort, names in by_sort(bound))
        return ", ".join(
            f"{_KEYWORDS[sort]} {names}" if sort in (REAL, VEC) else f"{names} in {_factor(sort)}"
            for sort, names in groups
        )

    def binding(self, name: str, variable: str, head: str, body: Piece) -> Piece:
        word = "as" if name in ("lim", "lim_left") else "for"
        inner = f"{self.within(body, Level.OR)} {word} {head}"
        return Piece(inner if name in LOOPS else f"{_BINDERS.get(name, name)}({inner})")


class _Released(_Text):
    keywords = MappingProxyType({s: word for s, word in _KEYWORDS.items() if word != "operator"})

    def with_sorts(self, bound: Mapping[Var, str]) -> str:
        return ", ".join(bound.values())
