"""Connectives, equality, quantifiers, choice and pairs."""

from __future__ import annotations

from collections.abc import Sequence

from verify.logic.sorts import BOOL, Fun, Pair, Set
from verify.logic.symbols import Symbol, define, variables
from verify.logic.terms import Lam, Op, Term, Var

_A, _B = Set("A"), Set("B")
_p, _q = variables("p q", BOOL)
_x, _y = variables("x y", _A)
_P, _z, _b = Var("P", Fun(_A, BOOL)), Var("z", Pair(_A, _B)), Var("b", _B)

TRUE = define("true", [], BOOL)()
FALSE = define("false", [], BOOL)()
define("not", [_p], BOOL)
Symbol("and", (_p, _q), BOOL, variadic=True)
Symbol("or", (_p, _q), BOOL, variadic=True)
implies = define("implies", [_p, _q], BOOL)
define("eq", [_x, _y], BOOL)  # between formulas: if and only if
define("ne", [_x, _y], ~(_x == _y))
define("forall", [_P], BOOL)
define("exists", [_P], BOOL)
ite = define("ite", [_p, _x, _y], _A)
choose = define("choose", [_P], _A, domain=Op("exists", _P))
pair = define("pair", [_x, _b], Pair(_A, _B), latex="(#1, #2)")
fst = define("fst", [_z], _A, latex="{#1}_1")
snd = define("snd", [_z], _B, latex="{#1}_2")


def all_of(*formulas: Term) -> Term:
    """The formula that holds if each of these does."""
    return Op("and", *formulas) if len(formulas) > 1 else formulas[0] if formulas else TRUE


def any_of(*formulas: Term) -> Term:
    """The formula that holds if at least one of these does."""
    return Op("or", *formulas) if len(formulas) > 1 else formulas[0] if formulas else FALSE


def _quantified(quantifier: str, bound: Var | Sequence[Var], body: Term) -> Term:
    for variable in reversed([bound] if isinstance(bound, Var) else bound):
        body = Op(quantifier, Lam(variable, body))
    return body


def forall(bound: Var | Sequence[Var], body: Term, *, where: Term | None = None) -> Term:
    """The body holds for all values of the variables at which `where` holds."""
    return _quantified("forall", bound, body if where is None else implies(where, body))


def exists(bound: Var | Sequence[Var], body: Term, *, where: Term | None = None) -> Term:
    """The body holds for some values of the variables at which `where` holds."""
    return _quantified("exists", bound, body if where is None else where & body)
