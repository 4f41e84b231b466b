"""From the syntax tree of an expression to a term."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from lark import Token

from verify.language import holes
from verify.language.reader import calls, matrices
from verify.language.reader.advice import comma_advice, no_operand, unknown_name
from verify.language.reader.calls import SET, SIGNATURES, fitted, noun
from verify.language.reader.characters import plain_name
from verify.language.reader.context import RESERVED, Symbolic
from verify.language.reader.indexing import FOLDS, REPEAT_WORK, Written, WrittenOut
from verify.language.reader.limits import MAX_NESTING, MAX_RANGES
from verify.language.reader.sizes import literal
from verify.language.reader.syntax import Node, Refusal
from verify.logic.errors import InputError
from verify.logic.programs import spine
from verify.logic.sorts import BOOL, REAL, VEC, Sort
from verify.logic.substitution import replaced
from verify.logic.terms import Op, Term, Var, is_op, subterms
from verify.logic.vocabulary.arithmetic import integer
from verify.logic.vocabulary.functions import is_subgradient
from verify.logic.vocabulary.logic import all_of, forall, implies

_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "div", "^": "pow", "**": "pow"}
_RELATIONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_OPERATORS = {**_ARITHMETIC, **_RELATIONS, "≠": "ne", "≤": "le", "≥": "ge"}


@contextmanager
def located(at: Node | Token) -> Iterator[None]:
    """Give a place to the errors that have none."""
    try:
        yield
    except InputError as error:
        raise (error if error.location else Refusal(error.cause, at)) from None


class Expressions:
    """Each rule of the grammar has a method here, named after it."""

    def __init__(self, indexing: WrittenOut) -> None:
        self.indexing, self._context = indexing, indexing.context
        self._budget, self._sizes = indexing.budget, indexing.sizes
        self._nesting = 0

    def term(self, node: Node) -> Term:
        rule: Callable[..., Term] = getattr(self, f"_{node.data}")
        self._nesting += 1
        try:
            if self._nesting > MAX_NESTING + 1:  # the innermost is no operator
                raise InputError(f"operators may be nested at most {MAX_NESTING} deep")
            self._budget.spend(REPEAT_WORK if self._context.bound else 0)
            term = rule(*node.children)
            self._sizes.of(term)
        except InputError as error:
            raise Refusal(error.cause, node) from None
        self._nesting -= 1
        return term

    def of_sort(self, node: Node, sort: Sort) -> Term:
        term = fitted(self.term(node), sort)
        if term.sort != sort:
            example = " that is true or false, such as a <= b" if sort == BOOL else ""
            raise Refusal(f"expected {noun(sort)}{example}, not {noun(term.sort)}", node)
        return term

    def formula(self, node: Node) -> Term:
        """A statement. One with a random vector outside every `E` belongs to an algorithm."""
        term = self.of_sort(node, BOOL)
        if self._context.draws(term):
            raise Symbolic
        return term

    def over(self, ranges: Sequence[Node], body: Callable[[], list[Term]]) -> list[Term]:
        """The lines of the body for each step of the ranges. A `for all` goes innermost."""
        if not ranges:
            return body()
        if len(ranges) > MAX_RANGES:
            raise Refusal(f"a line may end with at most {MAX_RANGES} ranges", ranges[MAX_RANGES])
        first, *rest = sorted(ranges, key=lambda node: node.data == "quantifier")
        if first.data == "quantifier":
            return self._for_all(lambda: self.over(rest, body), *first.children)
        with located(first):
            return self.indexing.lines(*self._range(first), lambda: self.over(rest, body))

    def new_name(self, token: Token) -> str:
        """For an index, a parameter or a quantified variable."""
        name = plain_name(token)
        if name in self._context.bound:
            raise Refusal(f"{name} is the index of an outer range; choose another name", token)
        with located(token):
            self._context.require_unused(name)
        return name

    def target(self, token: Token, indices: Node | None) -> tuple[str, list[Written]]:
        """A name such as `x`, with the indices of an element such as `x[3]`."""
        name = plain_name(token)
        if name in RESERVED:
            raise Refusal(f"{name} is a reserved word; choose another name", token)
        if name in self._context.bound:
            raise Refusal(f"{name} is the index of this range; choose another name", token)
        return name, self.written(indices.children if indices else ())

    def written(self, nodes: Sequence[Node]) -> list[Written]:
        return [(self.term(node), node) for node in nodes]

    def _range(self, node: Node) -> tuple[str, list[Written]]:
        token, *ends = node.children
        return self.new_name(token), self.written(ends)

    def _for_all(
        self, body: Callable[[], list[Term]], kind: Token, names: Node, region: Node | None
    ) -> list[Term]:
        sort = VEC if kind == "vector" else REAL
        bound = [Var(self.new_name(token), sort) for token in names.children]
        whole = bound if kind == "integer" else []
        guards = [integer(variable) for variable in whole]
        if region and sort != VEC:
            raise Refusal("only a vector lies in a set; write a condition with implies", region)
        guards += [self.of_sort(region, SET)(variable) for variable in bound] if region else []
        self._context.integers.update(whole)
        with self.indexing.binding({variable.name: variable for variable in bound}):
            formula = all_of(*body())
        self._context.integers.difference_update(whole)
        # A subgradient at a point that the line ranges over is any one of them.
        while slopes := [
            p for p in subterms(formula) if is_op(p, "subgrad") and not p.free.isdisjoint(bound)
        ]:
            if not calls.has(spine(slopes[0].args[0])[0], "is_convex", self._context):
                cause = "here grad ranges over the subgradients, which only a convex function has"
                raise Refusal(f"{cause}; say so first, as in assume F is convex", kind)
            bound.append(Var(f"slope{len(bound)}", VEC))
            guards.append(is_subgradient(*slopes[0].args, bound[-1]))
            formula = replaced(formula, {slopes[0]: bound[-1]})
        if any(is_op(p, "argmin", "argmin_on") and p.free & {*bound} for p in subterms(formula)):
            raise Refusal("a minimiser cannot depend on the variable of a for all", kind)
        return [forall(bound, formula, where=all_of(*guards) if guards else None)]

    def _known(self) -> set[str]:
        return {*self._context.names, *self._context.bound}

    def _operation(self, name: str, at: Token, left: Term, right: Term) -> Term:
        with located(at):
            term = matrices.combined(name, left, right, self._context)
            self._sizes.of(term := _combined(name, at, left, right) if term is None else term)
        return term

    def _disjunction(self, *parts: Node) -> Term:
        return Op("or", *[self.of_sort(part, BOOL) for part in parts])

    def _conjunction(self, *parts: Node) -> Term:
        return Op("and", *[self.of_sort(part, BOOL) for part in parts])

    def _implication(self, premise: Node, conclusion: Node) -> Term:
        return implies(self.of_sort(premise, BOOL), self.of_sort(conclusion, BOOL))

    def _denial(self, _: Token, operand: Node) -> Term:
        return ~self.of_sort(operand, BOOL)

    def _comparison(self, *parts: Any) -> Term:
        sides = [self.term(part) for part in parts[::2]]
        links = zip(parts[1::2], sides, sides[1:], strict=False)
        return all_of(*[self._operation(_OPERATORS[sign], sign, a, b) for sign, a, b in links])

    def _membership(self, point: Node, name: Node) -> Term:
        region = self.term(name)
        if region.sort != SET:
            raise Refusal(f"{name.children[0]} is {noun(region.sort)}, not a set", name)
        return region(self.of_sort(point, VEC))

    def _sum(self, first: Node, *rest: Any) -> Term:
        term = self.term(first)
        for sign, operand in zip(rest[::2], rest[1::2], strict=True):
            term = self._operation(_OPERATORS[sign], sign, term, self.term(operand))
        return term

    _product = _sum

    def _power(self, base: Node, sign: Token, exponent: Node) -> Term:
        term = self.term(base)
        if exponent.data == "name" and exponent.children[0] in ("T", "t"):
            if term.sort == VEC:
                raise Refusal("a vector has no transpose here; write dot(x, y) for x^T y", sign)
            if term in self._context.transposes:
                raise Refusal("write transpose(A) for the transpose of a matrix", sign)
        return self._operation("pow", sign, term, self.term(exponent))

    def _sign(self, sign: Token, operand: Node) -> Term:
        term = self.term(operand)
        if term in self._context.transposes:
            return self._operation("mul", sign, -literal("1"), term) if sign == "-" else term
        if term.sort not in (REAL, VEC):
            raise Refusal(no_operand(term, sign), sign)
        return -term if sign == "-" else term

    def _superscript(self, base: Node, raised: Token) -> Term:
        exponent = literal(unicodedata.normalize("NFKC", raised.lstrip("⁻")))
        exponent = -exponent if raised.startswith("⁻") else exponent
        return self._operation("pow", raised, self.term(base), exponent)

    def _root(self, _: Token, operand: Node) -> Term:
        return calls.built_in("sqrt", [self.term(operand)], self._context)

    def _number(self, written: Token) -> Term:
        return literal(written)

    def _hole(self, written: Token) -> Term:
        return holes.hole(plain_name(written.removeprefix(holes.MARK)))

    def _name(self, token: Token) -> Term:
        name = plain_name(token)
        if (term := self._context.lookup(name)) is None:
            if f"{name}[]" in self._context.names:
                raise Refusal(f"{name} is a sequence; write an element, such as {name}[k]", token)
            raise Refusal(unknown_name(name, self._known()), token)
        return term

    def _is_mean(self, token: Token) -> bool:
        return token == "E" and self.indexing.has_draws and self._context.lookup("E") is None

    def _element(self, token: Token, indices: Node) -> Term:
        is_own = any(name.startswith("E[") for name in self._context.names)
        if self._is_mean(token) and len(indices.children) == 1:
            inner = self.term(indices.children[0])
            if self._context.draws(inner) or not (is_own or self._context.laws):
                return self._mean([inner])
        return self.indexing.element(*self.target(token, indices))

    def _element_call(self, token: Token, indices: Node, arguments: Node) -> Term:
        terms = [self.term(argument) for argument in arguments.children]
        return calls.applied(f"{token}[…]", self._element(token, indices), terms)

    def _mean(self, arguments: Sequence[Term], given: Written | None = None) -> Term:
        if len(arguments) != 1 or arguments[0].sort not in (REAL, VEC):
            raise InputError("E takes one number or vector; write E(norm(g)^2) <= s")
        return self.indexing.mean(arguments[0], given)

    def _conditional(
        self, token: Token, inner: Node, step: Node, require: Callable[..., None] | None = None
    ) -> Term:
        """A display may `require` something of the term and the step, in their context."""
        if not self._is_mean(token):
            raise InputError("given belongs in an expectation over draws, as in E(x[k+1] given k)")
        term = self._mean([self.term(inner)], *self.written([step]))
        if require:
            require(self._context, *term.args)
        return term

    def _call(self, token: Token, arguments: Node) -> Term:
        name, context = plain_name(token), self._context
        declared, is_fold = context.lookup(name), name in ("min", "max")
        if declared is None and name not in (*SIGNATURES, "if") and not self._is_mean(token):
            raise InputError(unknown_name(name, self._known(), called=True))
        terms = [self.term(argument) for argument in arguments.children]
        try:
            if declared is not None:
                return calls.applied(name, declared, terms)
            if name in ("E", "if"):
                return self._mean(terms) if name == "E" else calls.choice(terms)
            term = calls.built_in(name, terms[:2] if is_fold else terms, context)
            for further in terms[2:] if is_fold else ():
                self._sizes.of(term)
                term = calls.built_in(name, [term, further], context)
        except InputError as error:
            raise InputError(error.cause + comma_advice(arguments.children)) from None
        return term

    def _fold(self, token: Token, body: Node, span: Node) -> Term:
        if token not in FOLDS:
            raise InputError(f"only sum, prod, min and max take a range, not {token}")

        def summand() -> Term:
            term = self.term(body)
            if term.sort not in ((REAL, VEC) if token == "sum" else (REAL,)):
                raise Refusal(f"cannot take the {token} of {noun(term.sort)}", body)
            return term

        return self.indexing.fold(token, *self._range(span), summand)

    def _instance(self, _: Token, formula: Node, parameters: Sequence[str], at: Node) -> Term:
        """An element of a sequence that a display has defined by a formula, with no range."""
        with self.indexing.binding(dict(zip(parameters, map(self.term, at.children), strict=True))):
            return self.term(formula)

    def _gradient(self, _: Token, function: Node, point: Node) -> Term:
        return calls.built_in("grad", [self.term(function), self.term(point)], self._context)

    def _angles(self, _: Token, left: Node, right: Node) -> Term:
        return calls.built_in("dot", [self.term(left), self.term(right)], self._context)

    def _norm(self, _: Token, operand: Node, __: Token) -> Term:
        return calls.built_in("norm", [self.term(operand)], self._context)

    def _bars(self, _: Token, operand: Node, __: Token) -> Term:
        """|a| is an absolute value, and ||x|| a norm."""
        if operand.data != "bars":
            return calls.built_in("abs", [self.term(operand)], self._context)
        inner = self.term(operand.children[1])
        return calls.built_in("norm" if inner.sort == VEC else "abs", [inner], self._context)


def _combined(name: str, sign: Token, left: Term, right: Term) -> Term:
    for operand in (left, right):
        if operand.sort not in (REAL, VEC):
            raise InputError(no_operand(operand, sign))
    if name in ("add", "sub", "eq", "ne"):
        left, right = fitted(left, right.sort), fitted(right, left.sort)
    if name == "pow" and right.sort == VEC:
        raise InputError("an exponent is a number, not a vector")
    if name in ("le", "lt", "ge", "gt") and right.sort == VEC:
        left = right  # so that the error is the one about ordering vectors
    return Op(name, left, right)
