"""Declarations: a variable, and the assumptions that its kind and its properties stand for."""

from __future__ import annotations

from lark import Token

from verify.language.reader.advice import OTHER_PROPERTIES, comma_advice
from verify.language.reader.calls import FUNCTION, SET
from verify.language.reader.context import Context
from verify.language.reader.expressions import Expressions, located
from verify.language.reader.syntax import Node, Refusal, nearest
from verify.logic.classes import CLASSES
from verify.logic.errors import InputError
from verify.logic.sorts import REAL, VEC, Dist, Sort
from verify.logic.terms import Lam, Op, Term, Var
from verify.logic.vocabulary.arithmetic import integer, norm
from verify.logic.vocabulary.functions import convex_set
from verify.logic.vocabulary.probability import E, mean, moment

_SORTS = {
    "real": REAL,
    "integer": REAL,
    "vector": VEC,
    "function": FUNCTION,
    "set": SET,
    "random": Dist(VEC),
}
# The properties of the other kinds, with the usual name and the sort of any argument.
_PROPERTIES: dict[str, dict[str, tuple[str, Sort] | None]] = {
    "set": {"convex": None},
    "random": {"mean": ("m", VEC), "variance": ("s", REAL)},
}

Properties = list[tuple[str, tuple[Term, ...]]]


def declare(node: Node, context: Context, expressions: Expressions) -> None:
    kind, targets, listed, span = node.children
    for _ in expressions.steps(span):
        properties = (
            [_property(kind, has, expressions) for has in listed.children] if listed else []
        )
        for target in targets.children:
            name = expressions.target(*target.children)
            with located(target):
                variable = context.declare(name, _SORTS[kind])
                for formula in _assumptions(kind, variable, properties):
                    context.assume(formula)
            context.classes[variable] = {name for name, _ in properties}


def _property(kind: Token, node: Node, expressions: Expressions) -> tuple[str, tuple[Term, ...]]:
    name, listed = node.children
    classes = {word: (c.constant, REAL) if c.constant else None for word, c in CLASSES.items()}
    if (known := classes if kind == "function" else _PROPERTIES.get(kind)) is None:
        raise Refusal(f"{kind} takes no properties; put a condition on an assume line", name)
    usages = {word: f"{word}({takes[0]})" if takes else word for word, takes in known.items()}
    if name not in known:
        hint = nearest(name, known) or f"; write one of {', '.join(usages.values())}"
        hint = f"; {OTHER_PROPERTIES[name]}" if name in OTHER_PROPERTIES else hint
        raise Refusal(f"unknown property {name}{hint}", name)
    arguments, takes = listed.children if listed else [], known[name]
    if len(arguments) != bool(takes):
        count = "one argument" if takes else "no argument"
        cause = f"{name} takes {count}; write {usages[name]}{comma_advice(arguments)}"
        raise Refusal(cause, name)
    return str(name), (expressions.certain(arguments[0], takes[1]),) if takes else ()


def _assumptions(kind: str, variable: Var, properties: Properties) -> list[Term]:
    match kind:
        case "integer":
            return [integer(variable)]
        case "function":
            return [Op(name, variable, *arguments) for name, arguments in properties]
        case "set" if not properties:
            raise InputError(f"only convex sets are supported; write set {variable.name}: convex")
        case "set":
            return [convex_set(variable)]
        case "random":
            return _moments(variable, properties)
    return []


def _moments(law: Var, properties: Properties) -> list[Term]:
    means = [value for name, (value,) in properties if name == "mean"]
    draw = Var(law.name, VEC)
    spread = E(law, Lam(draw, norm(draw - (means[0] if means else mean(law))) ** 2))
    return [
        moment(law, 2),
        *(mean(law) == value for value in means),
        *(spread <= value for name, (value,) in properties if name == "variance"),
    ]
