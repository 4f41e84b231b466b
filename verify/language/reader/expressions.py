"""From the syntax tree of an expression to a term."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from lark import Token

from verify.language.reader import calls
from verify.language.reader.advice import comma_advice, no_operand, unknown_name
from verify.language.reader.calls import NOUNS, SET, SIGNATURES, fitted
from verify.language.reader.characters import plain_name
from verify.language.reader.context import RESERVED, Context
from verify.language.reader.limits import MAX_INDEX, MAX_NESTING, MAX_STEPS, Budget
from verify.language.reader.sizes import Sizes, literal
from verify.language.reader.syntax import Node, Refusal
from verify.logic.errors import InputError
from verify.logic.sorts import BOOL, REAL, VEC, Sort
from verify.logic.terms import Op, Term, as_term
from verify.logic.vocabulary.logic import all_of

# The cost of reading a node again for another step of a range, in the units of `Budget`.
REPEAT_WORK = 20

_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "div", "^": "pow", "**": "pow"}
_RELATIONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_OPERATORS = {**_ARITHMETIC, **_RELATIONS, "≠": "ne", "≤": "le", "≥": "ge"}
_FOLDS = {"sum": "add", "min": "min", "max": "max"}


@contextmanager
def located(at: Node | Token) -> Iterator[None]:
    """Give a place to the errors that have none."""
    try:
        yield
    except InputError as error:
        raise Refusal(error.cause, at) from None


class Expressions:
    """Each rule of the grammar has a method here, named after it."""

    def __init__(self, context: Context, budget: Budget) -> None:
        self._context, self._budget = context, budget
        self._sizes = Sizes(budget)
        self._indices: dict[str, Term] = {}
        self._nesting = 0

    def term(self, node: Node) -> Term:
        rule: Callable[..., Term] = getattr(self, f"_{node.data}")
        self._nesting += 1
        try:
            if self._nesting > MAX_NESTING:
                raise InputError(f"operators may be nested at most {MAX_NESTING} deep")
            self._budget.spend(REPEAT_WORK if self._indices else 0)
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
            raise Refusal(f"expected {NOUNS[sort]}{example}, not {NOUNS[term.sort]}", node)
        return term

    def certain(self, node: Node, sort: Sort) -> Term:
        """A term in which every random vector is under an `E`."""
        term = self.of_sort(node, sort)
        if draws := self._context.draws(term):
            cause = f"{draws[0].name} is random, so it and what depends on it must be inside E(…)"
            raise Refusal(cause, self._first_random(node))
        return term

    def steps(self, span: Node | None) -> Iterator[None]:
        """Give the index of a range each of its values in turn. No range is one step."""
        if span is None:
            yield
            return
        token, *ends = span.children
        index = plain_name(token)
        if index in self._indices:
            raise Refusal(f"{index} is the index of an outer range; choose another name", token)
        with located(token):
            self._context.require_unused(index)
        low, high = map(self._integer, ends)
        if low > high:
            raise Refusal("this range is empty; its first end must not exceed its last", ends[0])
        if high - low >= MAX_STEPS:
            raise Refusal(f"a range may have at most {MAX_STEPS:,} steps", ends[1])
        for value in range(low, high + 1):
            self._indices[index] = as_term(value)
            with located(token):
                self._budget.spend(REPEAT_WORK)
            yield
        del self._indices[index]

    def target(self, token: Token, index: Node | None) -> str:
        """A name such as `x`, or `x[3]` for an element of a sequence."""
        name = plain_name(token)
        if name in RESERVED:
            raise Refusal(f"{name} is a reserved word; choose another name", token)
        if name in self._indices:
            raise Refusal(f"{name} is the index of this range; choose another name", token)
        return name if index is None else f"{name}[{self._integer(index)}]"

    def _known(self) -> set[str]:
        return {*self._context.names, *self._indices}

    def _integer(self, node: Node) -> int:
        value = self._sizes.of(self.term(node)).exact
        if value is None or value.denominator != 1:
            raise Refusal("expected a fixed whole number, such as 10 or the N of let N = 10", node)
        if abs(value) > MAX_INDEX:
            raise Refusal(f"an index may be at most {MAX_INDEX:,} in size", node)
        return int(value)

    def _first_random(self, node: Node) -> Node:
        pending = [node]
        while pending:
            part = pending.pop()
            if part.data == "name":
                term = self._context.names.get(plain_name(part.children[0]))
                if term is not None and self._context.draws(term):
                    return part
            elif part.children[0] != "E":
                pending += [child for child in part.children[::-1] if not isinstance(child, str)]
        return node

    def _operation(self, name: str, at: Token, left: Term, right: Term) -> Term:
        for operand in (left, right):
            if operand.sort not in (REAL, VEC):
                raise Refusal(no_operand(operand, at), at)
        if name in ("add", "sub", "eq", "ne"):
            left, right = fitted(left, right.sort), fitted(right, left.sort)
        if name == "pow" and right.sort == VEC:
            raise Refusal("an exponent is a number, not a vector", at)
        if name in ("le", "lt", "ge", "gt") and right.sort == VEC:
            left = right  # so that the error is the one about ordering vectors
        try:
            term = Op(name, left, right)
            self._sizes.of(term)
        except InputError as error:
            raise Refusal(error.cause, at) from None
        return term

    def _disjunction(self, *parts: Node) -> Term:
        return Op("or", *[self.of_sort(part, BOOL) for part in parts])

    def _conjunction(self, *parts: Node) -> Term:
        return Op("and", *[self.of_sort(part, BOOL) for part in parts])

    def _denial(self, _: Token, operand: Node) -> Term:
        return ~self.of_sort(operand, BOOL)

    def _comparison(self, *parts: Any) -> Term:
        sides = [self.term(part) for part in parts[::2]]
        links = zip(parts[1::2], sides, sides[1:], strict=False)
        return all_of(*[self._operation(_OPERATORS[sign], sign, a, b) for sign, a, b in links])

    def _membership(self, point: Node, name: Token) -> Term:
        region = self._name(name)
        if region.sort != SET:
            raise Refusal(f"{name} is {NOUNS[region.sort]}, not a set", name)
        return region(self.of_sort(point, VEC))

    def _sum(self, first: Node, *rest: Any) -> Term:
        term = self.term(first)
        for sign, operand in zip(rest[::2], rest[1::2], strict=True):
            term = self._operation(_OPERATORS[sign], sign, term, self.term(operand))
        return term

    _product = _sum

    def _power(self, base: Node, sign: Token, exponent: Node) -> Term:
        term = self.term(base)
        if term.sort == VEC and exponent.data == "name" and exponent.children[0] in ("T", "t"):
            raise Refusal("a vector has no transpose here; write dot(x, y) for x^T y", sign)
        return self._operation("pow", sign, term, self.term(exponent))

    def _sign(self, sign: Token, operand: Node) -> Term:
        term = self.term(operand)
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

    def _name(self, token: Token) -> Term:
        name = plain_name(token)
        term = self._indices.get(name, self._context.names.get(name))
        if term is None:
            raise Refusal(unknown_name(name, self._known()), token)
        return term

    def _element(self, token: Token, index: Node) -> Term:
        names = self._context.names
        if token == "E" and self._context.laws and "E" not in names:
            inner = self.term(index)
            if self._context.draws(inner):
                return calls.expectation([inner], self._context)
        prefix = f"{plain_name(token)}["
        if (name := self.target(token, index)) in names:
            return names[name]
        if known := [other for other in names if other.startswith(prefix)]:
            raise InputError(f"{name} is not defined; so far there are {known[0]} to {known[-1]}")
        raise InputError(f"{name} is not defined; start a sequence with let {prefix}0] = …")

    def _call(self, token: Token, arguments: Node) -> Term:
        name, context = plain_name(token), self._context
        declared = self._indices.get(name, context.names.get(name))
        is_mean = name == "E" and bool(context.laws)
        if declared is None and name not in SIGNATURES and not is_mean:
            raise InputError(unknown_name(name, self._known(), called=True))
        terms = [self.term(argument) for argument in arguments.children]
        try:
            if declared is not None:
                return calls.applied(name, declared, terms)
            if is_mean:
                return calls.expectation(terms, context)
            term = calls.built_in(name, terms[:2] if name in _FOLDS else terms, context)
            for further in terms[2:] if name in _FOLDS else ():
                self._sizes.of(term)
                term = calls.built_in(name, [term, further], context)
        except InputError as error:
            raise InputError(error.cause + comma_advice(arguments.children)) from None
        return term

    def _fold(self, token: Token, body: Node, span: Node) -> Term:
        if token not in _FOLDS:
            raise InputError(f"only sum, min and max take a range, not {token}")
        term, *rest = [self.term(body) for _ in self.steps(span)]
        if term.sort not in ((REAL, VEC) if token == "sum" else (REAL,)):
            raise Refusal(f"cannot take the {token} of {NOUNS[term.sort]}", body)
        for further in rest:
            term = self._operation(_FOLDS[token], token, term, further)
        return term

    def _gradient(self, _: Token, function: Token, point: Node) -> Term:
        return calls.built_in("grad", [self._name(function), self.term(point)], self._context)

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
