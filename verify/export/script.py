"""One Coq file in the making, and terms as its proofs spell them, with nothing to infer."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import TypeAlias, TypeVar

from verify.export.limits import PROBABILITY, Uncovered
from verify.export.vocabulary import in_order, member, word, written_out
from verify.logic.sorts import BOOL, REAL, VEC, Sort
from verify.logic.terms import App, Lam, Num, Op, Term, Var, is_op, subterms

T = TypeVar("T", bound=Term)
# Coq's text, a term, or the first of several applied to the rest. Only what is used gets written.
Code: TypeAlias = "str | Term | tuple[Code, ...]"

# A longer term gets a name, so that a file grows as the terms do in memory and not as trees.
MOST_WORDS = 20
# Coq takes quadratic time to read a numeral.
MAX_DIGITS = 2000

_VARIABLE = re.compile(r"\bv\d+\b")
_ON_NUMBERS = {"add": "Rplus", "sub": "Rminus", "neg": "Ropp", "mul": "Rmult", "div": "Rdiv"}
_PLAIN = {"le": "Rle", "lt": "Rlt", "not": "not", "true": "True", "false": "False"}


def halves(formula: Term) -> tuple[Term, Term]:
    """A conjunction or disjunction as Coq has it: the first part, and the others."""
    first, *others = formula.args
    return first, Op(formula.name, *others) if others[1:] else others[0]


def _tails(term: Term) -> list[Term]:
    """What `halves` makes of a term again and again, from the shortest up to the term itself."""
    starts = range(len(term.args) - 2, 0, -1) if is_op(term, "and", "or") else ()
    return [*(Op(term.name, *term.args[start:]) for start in starts), term]


def whole(number: int) -> str:
    if abs(number) >= 10**MAX_DIGITS:
        raise Uncovered(f"it needs a number of more than {MAX_DIGITS:,} digits")
    return str(number) if number >= 0 else f"({number})"


def ratio(value: Fraction) -> str:
    return f"{whole(value.numerator)} {whole(value.denominator)}"


def in_turn(terms: Iterable[T]) -> list[T]:
    """In an order that is the same in every process."""
    return sorted(terms, key=lambda term: term.digest)


def sorts_in(*terms: Term) -> frozenset[Sort]:
    for part in subterms(*terms, skip=lambda part: "sort variables" in part.memo):
        inner = (arg.memo["sort variables"] for arg in part.args)
        part.memo["sort variables"] = part.sort.variables().union(*inner)
    return frozenset[Sort]().union(*(term.memo["sort variables"] for term in terms))


class Script:
    """Every name in it is made up here, so no text of a user's reaches a proof.

    Without a module, it only spells terms out, and abbreviates none.
    """

    def __init__(self, module: str = "") -> None:
        self.module = module
        self.commands: list[str] = []
        self.ending = ""
        self.requires: dict[str, Script] = {}
        self.mentioned: set[Term] = set()
        self._names: dict[tuple[str, object], str] = {}
        self._texts: dict[Term, str] = {}
        self._stated: dict[str, str] = {}

    def name(self, letter: str, of: object) -> str:
        return self._names.setdefault((letter, of), f"{letter}{len(self._names)}")

    def once(self, command: str) -> str:
        """Add a command that has `{0}` for its name, unless it is there, and give the name."""
        if command not in self._stated:
            self._stated[command] = f"c{len(self._stated)}"
            self.commands.append(command.format(self._stated[command]))
        return self._stated[command]

    def about_numerals(self, formula: Term, tactics: str = "lra.") -> str:
        return self.once(f"Lemma {{0}} : {Script().text(formula)}. Proof. {tactics} Qed.")

    def text(self, code: Code) -> str:
        words, pending = [], [code]
        while pending:
            if isinstance(code := pending.pop(), tuple):
                spaced = [part for each in reversed(code) for part in (each, " ")]
                pending += [")", *spaced[:-1], "("]
            elif isinstance(code, str):
                words.append(code)
            else:
                self.mentioned.add(code)
                words.append(self._term(code))
        return "".join(words)

    def type(self, sort: Sort) -> str:
        if sort.kind == "Fun":
            return f"({self.type(sort.parts[0])} -> {self.type(sort.parts[1])})"
        if sort.kind == "Pair":
            return f"(prod {self.type(sort.parts[0])} {self.type(sort.parts[1])})"
        if sort.kind == "Dist":
            raise Uncovered(PROBABILITY)
        if sort.kind == "Space":
            return f"(point {self.name('M', sort)})"
        return {BOOL: "Prop", REAL: "R", VEC: "(vector E)"}.get(sort) or self.name("A", sort)

    def member(self, sort: Sort) -> str:
        """That of an instance is the instance of that of a sort variable."""
        return member(sort, self.type, self._plain_member)

    def _plain_member(self, sort: Sort) -> str:
        if sort.kind == "Space":
            return f"(some_point {self.name('M', sort)})"
        return {REAL: "(IZR 0)", VEC: "(@zero E)"}.get(sort) or self.name("a", sort)

    def instance(self, variable: Sort, sort: Sort) -> list[str]:
        """What stands for a sort variable: a space, or else a structure and what is known of it."""
        if variable == VEC:
            return ["E" if sort == VEC else "Line"]
        if variable.kind == "Set":
            return [self.type(sort), self.member(sort)]
        if sort.kind == "Space":
            return [self.name("M", sort), self.name("metric", sort)]
        if sort.kind == "Pair":
            raise Uncovered("the Coq library has no distance between pairs")
        (space,) = self.instance(VEC, sort)
        return [f"(by_norm {space})", f"(norm_is_metric {space})"]

    def parameters(
        self, sorts: frozenset[Sort], variables: Iterable[Var] = (), needs: Iterable[str] = ()
    ) -> dict[str, str]:
        """The name and type of each. `needs` are what is asked of the space."""
        found: dict[str, str] = {}
        for sort in in_order(sorts):
            name, *about = self.instance(sort, sort)
            if sort == VEC:
                found |= {name: "Space"} | {f"is_{need}": f"{need} {name}" for need in needs}
            elif sort.kind == "Set":
                found |= {name: "Type", about[0]: name}
            else:
                found |= {name: "Distance", about[0]: f"is_metric {name}"}
        return found | {self.name("v", v): self.type(v.sort) for v in in_turn(variables)}

    def _term(self, term: Term) -> str:
        for part in subterms(term, skip=self._texts.__contains__):
            if part is term or not isinstance(part, Lam):  # a quantifier spells its own function
                for each in _tails(part):
                    text = self._spelt(each)
                    is_long = self.module and text.count(" ") > MOST_WORDS + len(each.free)
                    self._texts[each] = self._abbreviated(each, text) if is_long else text
        return self._texts[term]

    def _abbreviated(self, term: Term, text: str) -> str:
        """Terms that differ only in their variables share a name, so Coq compares them at once."""
        numbered = {v: f"x{k}" for k, v in enumerate(dict.fromkeys(_VARIABLE.findall(text)))}
        types = {self.name("v", v): self.type(v.sort) for v in in_turn(term.free)}
        sorts, free = self.parameters(sorts_in(term)), [v for v in numbered if v in types]
        taken = binders(sorts | {numbered[v]: types[v] for v in free})
        body = _VARIABLE.sub(lambda match: numbered[match[0]], text)
        return f"({' '.join([self.once(f'Definition {{0}} {taken} := {body}.'), *sorts, *free])})"

    def _spelt(self, term: Term) -> str:
        match term:
            case Var():
                return self.name("v", term)
            case Num(value):
                above, below = (f"(IZR {whole(n)})" for n in value.as_integer_ratio())
                return above if value.denominator == 1 else f"(Rdiv {above} {below})"
            case Lam(variable, body):
                return f"(fun {self._binder(variable)} => {self._term(body)})"
            case App(function, argument):
                return f"({self._term(function)} {self._term(argument)})"
            case Op("forall", (Lam(variable, body),)):
                return f"(forall {self._binder(variable)}, {self._term(body)})"
            case Op("forall", (predicate,)):
                return (
                    f"(forall x : {self.type(predicate.sort.parts[0])}, {self._term(predicate)} x)"
                )
            case Op("implies", (premise, conclusion)):
                return f"({self._term(premise)} -> {self._term(conclusion)})"
            case Op("and" | "or" as name):
                return f"({name} {' '.join(map(self._term, halves(term)))})"
            case Op("mul", (vector, number)) if vector.sort == VEC:
                return self._term(number * vector)
            case Op() if head := self._head(term):
                return f"({' '.join([head, *map(self._term, term.args)])})"
        assert isinstance(term, Op)
        return self._term(written_out(term))

    def _binder(self, variable: Var) -> str:
        return f"{self.name('v', variable)} : {self.type(variable.sort)}"

    def _head(self, term: Op) -> str | None:
        name, chosen = term.name, dict[Sort, Sort]()
        if name in _ON_NUMBERS or name == "zero":
            return _ON_NUMBERS[name] if term.sort == REAL else f"@{name} E"
        if name == "choose":
            return f"@choose {self.type(term.sort)} {self.member(term.sort)}"
        logical = {"eq": "eq", "exists": "ex", "pair": "pair", "fst": "fst", "snd": "snd"}
        if (known := _PLAIN.get(name) or logical.get(name) or word(name)) is None:
            return None
        for parameter, argument in zip(term.symbol.parameters, term.args, strict=True):
            parameter.sort.match(argument.sort, chosen)
        sorts = [self.instance(v, chosen[v])[0] for v in in_order(frozenset(chosen))]
        return " ".join([f"@{known}", *sorts]) if sorts else known


def binders(parameters: dict[str, str]) -> str:
    return " ".join(f"({name} : {type})" for name, type in parameters.items())
