"""A statement as a person reads it, with the user's names."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import count, groupby

from verify.export.limits import PROBABILITY, Uncovered
from verify.export.script import sorts_in, whole
from verify.export.statement import Statement
from verify.export.vocabulary import NUMERIC, defined_words, in_order, member, word, written_out
from verify.language.reader.characters import plain_name
from verify.logic.sorts import BOOL, REAL, VEC, Sort
from verify.logic.terms import App, Lam, Num, Op, Term, Var, conjuncts, is_op, subterms

# Coq's keywords, the words that a search for cheating looks for, and those that statements use.
_RESERVED = """_ as at by cofix else end exists exists2 fix for forall fun IF if in let match mod
return then using where with Axiom CoFixpoint Definition Fixpoint Hypothesis Parameter Prop SProp
Set Theorem Type Variable Eval Inline Admitted admit Conjecture real Space Distance zero dot norm
lazymatch multimatch dist True False fst snd prod some_point Proofs Signs"""
MAX_NAME = 60

# Coq's level of each operator, and the loosest that may stand to its left and right.
_INFIX = {
    "implies": ("->", 99, 98, 200),
    "or": ("\\/", 85, 79, 79),
    "and": ("/\\", 80, 79, 79),
    **{
        n: (s, 70, 69, 69)
        for n, s in {"eq": "=", "ne": "<>", "le": "<=", "lt": "<", "ge": ">=", "gt": ">"}.items()
    },
    "add": ("+", 50, 50, 49),
    "sub": ("-", 50, 50, 49),
    "mul": ("*", 40, 40, 34),
    "div": ("/", 40, 40, 34),
    "pow": ("^", 30, 29, 29),
}
_ARGUMENT, _APPLIED, _LOOSEST = 9, 10, 200


class Names:
    """Hands out plain ASCII identifiers, each once, and as near as can be to those asked for."""

    def __init__(self, *, for_files: bool = False) -> None:
        self._for_files = for_files
        self._taken = {*_RESERVED.split(), *NUMERIC.values(), *defined_words()}

    def new(self, wanted: str) -> str:
        letters = map(plain_name, unicodedata.normalize("NFKD", wanted))
        foreign = r"[^A-Za-z0-9_]+" if self._for_files else r"[^A-Za-z0-9_']+"
        stem = "_".join(filter(None, re.split(foreign, "".join(letters))))[:MAX_NAME]
        stem = stem if stem[:1].isalpha() else f"x{stem}"
        stem = stem.lower() if self._for_files else stem
        name = next(
            n for k in count() if (n := f"{stem}_{k + 1}" if k else stem) not in self._taken
        )
        self._taken.add(name)
        return name


class Printer:
    def __init__(self, statement: Statement) -> None:
        self._statement, self._pool = statement, Names()
        self._names: dict[Term | Sort, str] = {}
        # The text and the level of each term, by those of its variables that are bound.
        self._texts: dict[tuple[Term, frozenset[Var]], tuple[str, int]] = {}
        self._lines: list[str] = []
        for variable in statement.variables:
            self._name(variable)
        for term, name in statement.lets.items():
            self._names.setdefault(term, self._pool.new(name))

    def text(self, needs: Sequence[str]) -> str:
        statement, lines = self._statement, self._lines
        for sort in in_order(sorts_in(statement.formula)):
            name = self._type(sort)
            lines.append(
                {
                    "Vec": f"forall {name} : Space,"
                    + "".join(f" {need} {name} ->" for need in needs),
                    "Space": f"forall {name} : Distance, is_metric {name} ->",
                    "Set": f"forall ({name} : Type) ({self._member(sort)} : {name}),",
                }[sort.kind]
            )
        if statement.variables:
            lines.append(f"forall {self._binders(statement.variables)},")
        for hypothesis in statement.hypotheses:
            self._say(hypothesis, 98, " ->")
        *parts, last = conjuncts(statement.conclusion) or [statement.conclusion]
        self._term(statement.conclusion, _LOOSEST, frozenset())  # so that its lets come first
        for part in parts:
            self._say(part, 79, " /\\")
        self._say(last, 79 if parts else _LOOSEST, ".")
        return "\n".join(f"  {line}" for line in lines)

    def _say(self, formula: Term, level: int, end: str) -> None:
        remark = "  (* side condition *)" * (formula in self._statement.conditions)
        text = self._term(formula, level, frozenset())
        self._lines.append(f"{text}{remark}{end}" if end == "." else f"{text}{end}{remark}")

    def _name(self, variable: Var) -> str:
        if variable not in self._names:
            wanted = re.sub(r"@[0-9a-f]+", "", variable.name).replace("#", "u")
            wanted = re.sub(r"^index (\d)$", r"i\1", wanted)
            self._names[variable] = self._pool.new(wanted)
        return self._names[variable]

    def _type(self, sort: Sort, *, inner: bool = False) -> str:
        if sort.kind == "Dist":
            raise Uncovered(PROBABILITY)
        if sort.parts:
            first, second = (
                self._type(p, inner=k == 0 or sort.kind == "Pair") for k, p in enumerate(sort.parts)
            )
            text = f"{first} -> {second}" if sort.kind == "Fun" else f"prod {first} {second}"
            return f"({text})" if inner else text
        if sort.is_variable and sort not in self._names:
            self._names[sort] = self._pool.new(sort.name or "E")
        return {REAL: "real", BOOL: "Prop"}.get(sort) or self._names[sort]

    def _member(self, sort: Sort) -> str:
        return member(sort, self._type, self._plain_member)

    def _plain_member(self, sort: Sort) -> str:
        if sort.kind == "Set":
            return self._name(Var(f"some {sort.name}", sort))
        if sort.kind == "Space":
            return f"(some_point {self._type(sort)})"
        return "0" if sort == REAL else f"(zero : {self._type(sort)})"

    def _binders(self, variables: Iterable[Var]) -> str:
        groups = groupby(variables, key=lambda variable: variable.sort)
        return " ".join(
            f"({' '.join(map(self._name, group))} : {self._type(sort)})" for sort, group in groups
        )

    def _term(self, term: Term, level: int, bound: frozenset[Var]) -> str:
        def is_done(part: Term) -> bool:
            return (part, bound & part.free) in self._texts

        for part in subterms(term, under_binders=False, skip=is_done):
            self._texts[part, bound & part.free] = self._named(part, bound & part.free)
        text, own = self._texts[term, bound & term.free]
        return text if own <= level else f"({text})"

    def _named(self, term: Term, bound: frozenset[Var]) -> tuple[str, int]:
        """A let is stated when it is first met, and serves where its variables mean the same."""
        text, level = self._parts(term, bound)
        if bound or term not in self._statement.lets:
            return text, level
        self._lines.append(f"let {self._names[term]} := {text} in")
        return self._names[term], 0

    def _parts(self, term: Term, bound: frozenset[Var]) -> tuple[str, int]:
        def applied(head: str, args: Iterable[Term]) -> tuple[str, int]:
            return " ".join([head, *(self._term(arg, _ARGUMENT, bound) for arg in args)]), _APPLIED

        match term:
            case Var():
                return self._name(term), 0
            case Num(value):
                above, below = map(whole, value.as_integer_ratio())
                return (above, 0) if below == "1" else (f"{above} / {below}", 40)
            case App(function, argument):
                return applied(self._term(function, _APPLIED, bound), [argument])
            case Lam():
                return self._binding("fun", " =>", term, bound)
            case Op("forall" | "exists" as name, (predicate,)):
                if not isinstance(predicate, Lam):
                    point = Var("a point", predicate.sort.parts[0])
                    predicate = Lam(point, predicate(point))
                return self._binding(name, ",", predicate, bound)
            case Op("true" | "false" as name):
                return name.title(), 0
            case Op("zero"):
                return self._member(VEC), 0
            case Op("not", (inner,)):
                return f"~ {self._term(inner, _APPLIED, bound)}", 75
            case Op("neg", (inner,)):
                return "- " + ("(0)" if inner is Num(0) else self._term(inner, 34, bound)), 35
            case Op("mul", (vector, number)) if vector.sort == VEC:
                return self._parts(number * vector, bound)
            case Op(name, (first, *others)) if name in _INFIX:
                sign, own, left, right = _INFIX[name]
                parts = [
                    self._term(first, left, bound),
                    *(self._term(o, right, bound) for o in others),
                ]
                return f" {sign} ".join(parts), own
            case Op("pair", args):
                return f"({', '.join(self._term(arg, 99, bound) for arg in args)})", 0
            case Op("choose", args):
                return applied(f"choose {self._member(term.sort)}", args)
            case Op(name, args) if head := name if name in ("fst", "snd") else word(name):
                return applied(head, args)
        assert isinstance(term, Op)
        return self._parts(written_out(term), bound)

    def _binding(
        self, head: str, mark: str, function: Lam, bound: frozenset[Var]
    ) -> tuple[str, int]:
        variables, body = [function.variable], function.body
        while isinstance(
            inner := body.args[0] if is_op(body, head) else body if head == "fun" else None, Lam
        ):
            variables, body = [*variables, inner.variable], inner.body
        text = self._term(body, _LOOSEST, bound.union(variables))
        return f"{head} {self._binders(variables)}{mark} {text}", _LOOSEST
